//! Where a vehicle's wheels are, and each one's share of the weight, the drive and the brakes.

use glam::{Vec3, Vec3Swizzles};

use super::Coupling;
use crate::STANDARD_GRAVITY;
use crate::math::{Lanewise, PlaneFitter, Quad, QuadMask, Vector};
use crate::vehicle::kernel::wheel::WheelModel;
use crate::vehicle::{Settings, Tyres, Wheel};

/// A wheel carries weight at rest if its up is within this cosine of the vehicle's.
const BEARING_COSINE: f32 = 0.7;
/// A hitch is taken to carry, or to hold down, no more than this share of a trailer's weight.
const MOST_ON_HITCH: f32 = 0.9;

/// One wheel's place on the vehicle. Vectors are in the vehicle's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WheelMount {
    /// Where the hub is at rest, from the centre of mass.
    pub anchor: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    /// The share of the mass that the wheel's spring and tyre are sized for.
    pub share: f32,
    /// 1 if the wheel carries its share at rest, and 0 if it carries nothing then, as a side wheel does.
    pub preload: f32,
    /// The wheel's share of the engine's force.
    pub drive: f32,
    /// The wheel's share of the brakes' force.
    pub brake: f32,
    /// The wheel's share of the handbrake's force.
    pub handbrake: f32,
    /// What multiplies the tyre's cornering stiffness while it rolls forwards.
    pub forward_stiffness: f32,
    /// What multiplies the tyre's cornering stiffness while it rolls backwards.
    pub reverse_stiffness: f32,
    /// The wheel at the other end of the axle.
    pub opposite: Option<usize>,
    /// The stiffness of the anti-roll bar to the opposite wheel. It is in the same measure as `share`, which scales the
    /// wheel's own spring, so a bar whose value equals that doubles the axle's stiffness in roll.
    pub anti_roll: f32,
}

impl WheelMount {
    /// What the force kernel reads of the `wheel` that is mounted here.
    pub fn model(&self, wheel: &Wheel, tyres: &Tyres) -> WheelModel<f32> {
        let slip = |scale: f32| (scale * tyres.stiffness * self.share * STANDARD_GRAVITY).max(1e-9).recip();
        WheelModel {
            travel: wheel.travel,
            droop: wheel.droop,
            share: self.share,
            preload: self.preload,
            steer: wheel.steer,
            friction: tyres.friction * wheel.grip,
            forward_slip: slip(self.forward_stiffness),
            reverse_slip: slip(self.reverse_stiffness),
            drive: self.drive,
            brake: self.brake,
            handbrake: self.handbrake,
        }
    }
}

/// The geometry of the steering, which follows from where the steered wheels are.
pub(super) struct SteeringGeometry {
    /// The distance from the steered wheels to the pivot, in metres.
    pub wheelbase: f32,
    /// The z of the point that does not slip in a slow turn, in metres from the centre of mass.
    pub pivot: f32,
}

/// Works out each wheel's mount, and the geometry of the steering.
pub(super) fn mount_wheels(settings: &Settings, coupling: &Coupling) -> (Vec<WheelMount>, SteeringGeometry) {
    let wheels = &settings.wheels;
    let anchors: Vec<Vec3> = wheels.iter().map(|wheel| wheel.position - settings.centre_of_mass).collect();
    let weights = wheel_shares(settings, coupling);
    let share_of = |part: fn(&Wheel) -> f32, wheel| part(wheel) / wheels.iter().map(part).sum::<f32>().max(1e-9);
    let grip = Trend::of(wheels, &anchors, &weights, |wheel| wheel.grip);
    let mount = |index: usize| {
        let wheel = &wheels[index];
        let opposite = opposite(wheels, index);
        let up = wheel.up.normalize();
        let right = wheel.forward.cross(wheel.up).normalize();
        // Both ends of a bar must be as stiff, so each takes the mean of the two wheels' settings and of their weights.
        let anti_roll = |other: usize| {
            let mean_setting = 0.5 * (wheel.anti_roll + wheels[other].anti_roll);
            let mean_weight = 0.5 * (weights[index] + weights[other]);
            mean_setting * mean_weight
        };
        WheelMount {
            anchor: anchors[index],
            forward: up.cross(right),
            right,
            up,
            share: if weights[index] > 0.0 { weights[index] } else { 1.0 / wheels.len() as f32 },
            preload: f32::from(weights[index] > 0.0),
            drive: share_of(|wheel| wheel.drive, wheel),
            brake: share_of(|wheel| wheel.brake, wheel),
            handbrake: share_of(|wheel| wheel.handbrake, wheel),
            forward_stiffness: wheel.grip,
            reverse_stiffness: grip.mirrored(wheel.grip, anchors[index].z),
            opposite,
            anti_roll: opposite.map_or(0.0, anti_roll),
        }
    };
    let steering = Trend::of(wheels, &anchors, &weights, |wheel| wheel.steer).steering_geometry();
    ((0..wheels.len()).map(mount).collect(), steering)
}

/// The wheel at the other end of an axle.
fn opposite(wheels: &[Wheel], index: usize) -> Option<usize> {
    /// The opposite wheel may be out of place by this share of the distance from the middle.
    const TOLERANCE: f32 = 0.1;

    let here = wheels[index].position;
    let mirrored = here.with_x(-here.x);
    let is_opposite = |other: usize| wheels[other].position.distance(mirrored) < TOLERANCE * here.x.abs();
    (0..wheels.len()).find(|&other| other != index && is_opposite(other))
}

/// Each wheel's share of the vehicle's own weight at rest. They come to less than 1 where a hitch ahead carries some of that,
/// and to more where a trailer rests on the vehicle.
pub(super) fn wheel_shares(settings: &Settings, coupling: &Coupling) -> Vec<f32> {
    let wheels = &settings.wheels;
    let is_upright = |wheel: &Wheel| wheel.up.normalize().y > BEARING_COSINE;
    let bears = |wheel: &Wheel| is_upright(wheel) || !wheels.iter().any(is_upright);
    let anchors = wheels.iter().filter(|wheel| bears(wheel)).map(|wheel| wheel.position - settings.centre_of_mass);
    let load = (coupling.load / settings.mass).max(-MOST_ON_HITCH);
    let mut moment = (settings.hitch - settings.centre_of_mass) * load;
    let mut whole = 1.0 + load;
    if let Some(rest) = coupling.rest {
        // A trailer's axles share their load evenly, and the hitch takes what a lever about their middle leaves.
        let middle = anchors.clone().map(|anchor| anchor.z).sum::<f32>() / anchors.clone().count().max(1) as f32;
        let on_hitch =
            ((middle - moment.z / whole) / (middle - rest.z).max(1e-3)).clamp(-MOST_ON_HITCH, MOST_ON_HITCH) * whole;
        moment -= rest * on_hitch;
        whole -= on_hitch;
    }
    let mut shares = weight_shares(&anchors.map(|anchor| anchor - moment / whole).collect::<Vec<_>>()).into_iter();
    wheels.iter().map(|wheel| if bears(wheel) { whole * shares.next().unwrap_or(0.0) } else { 0.0 }).collect()
}

/// The most even shares of the weight that balance about the centre of mass, so that any vehicle rests level.
pub(super) fn weight_shares(anchors: &[Vec3]) -> Vec<f32> {
    let fitter = PlaneFitter::new(anchors.iter().map(|anchor| anchor.xz()));
    let least = 0.01 / anchors.len() as f32;
    let shares: Vec<f32> = anchors.iter().map(|anchor| fitter.share(anchor.xz()).max(least)).collect();
    let total: f32 = shares.iter().sum();
    shares.iter().map(|share| share / total).collect()
}

/// The straight line that best fits one setting of the wheels against their z.
struct Trend {
    mean_z: f32,
    mean_value: f32,
    slope: f32,
}

impl Trend {
    fn of(wheels: &[Wheel], anchors: &[Vec3], weights: &[f32], setting: fn(&Wheel) -> f32) -> Self {
        let total_weight = weights.iter().sum::<f32>().max(1e-9);
        let weighted_mean = |of: &dyn Fn(f32, f32) -> f32| -> f32 {
            (0..wheels.len()).map(|i| weights[i] * of(anchors[i].z, setting(&wheels[i]))).sum::<f32>() / total_weight
        };
        let mean_z = weighted_mean(&|z, _| z);
        let mean_value = weighted_mean(&|_, value| value);
        let covariance = weighted_mean(&|z, value| (z - mean_z) * (value - mean_value));
        let variance = weighted_mean(&|z, _| (z - mean_z) * (z - mean_z));
        Self { mean_z, mean_value, slope: covariance / variance.max(1e-9) }
    }

    /// The geometry of the steering, if this is the trend of how far each wheel steers.
    fn steering_geometry(&self) -> SteeringGeometry {
        if self.slope < -1e-3 {
            SteeringGeometry { wheelbase: -1.0 / self.slope, pivot: self.mean_z - self.mean_value / self.slope }
        } else {
            // A vehicle that cannot turn still needs a length to steer by.
            SteeringGeometry { wheelbase: 1.0, pivot: self.mean_z }
        }
    }

    /// The `grip` of a wheel at `z`, with the trend turned round. Stiffer tyres at the rear keep a car straight, but in
    /// reverse they lead, and past 50 m/s the least nudge would spin it.
    fn mirrored(&self, grip: f32, z: f32) -> f32 {
        (grip - 2.0 * self.slope.max(0.0) * (z - self.mean_z)).max(0.1 * grip)
    }
}

/// What a step needs of four [`Wheel`]s and their [`WheelMount`]s, in SIMD lanes. A lane with no wheel repeats the last
/// lane that has one.
#[derive(Clone, Debug)]
pub(crate) struct QuadMounts {
    /// The lanes that have a wheel.
    pub exists: QuadMask,
    pub anchor: Vector<Quad>,
    pub forward: Vector<Quad>,
    pub right: Vector<Quad>,
    pub up: Vector<Quad>,
    pub radius: Quad,
    pub wheel: WheelModel<Quad>,
    /// The lanes whose wheel has a [`slip_grip`](Wheel::slip_grip) curve.
    pub has_curve: QuadMask,
}

impl QuadMounts {
    /// Groups all the wheels in fours.
    pub(super) fn group(settings: &Settings, mounts: &[WheelMount]) -> Vec<Self> {
        let quads = settings.wheels.chunks(4).zip(mounts.chunks(4));
        quads.map(|(wheels, mounts)| Self::new(wheels, mounts, &settings.tyres)).collect()
    }

    fn new(wheels: &[Wheel], mounts: &[WheelMount], tyres: &Tyres) -> Self {
        let wheel = |lane: usize| &wheels[lane.min(wheels.len() - 1)];
        let mount = |lane: usize| &mounts[lane.min(mounts.len() - 1)];
        let mut model = WheelModel::<Quad>::default();
        for lane in 0..4 {
            model.set_lane(lane, &mount(lane).model(wheel(lane), tyres));
        }
        Self {
            exists: QuadMask::from_fn(|lane| lane < wheels.len()),
            anchor: Vector::from_fn(|lane| mount(lane).anchor),
            forward: Vector::from_fn(|lane| mount(lane).forward),
            right: Vector::from_fn(|lane| mount(lane).right),
            up: Vector::from_fn(|lane| mount(lane).up),
            radius: Quad::from_fn(|lane| wheel(lane).radius),
            wheel: model,
            has_curve: QuadMask::from_fn(|lane| lane < wheels.len() && !wheels[lane].slip_grip.0.is_empty()),
        }
    }
}
