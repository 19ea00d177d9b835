//! What follows from a vehicle's settings, worked out once.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::laws::steering::Rack;
use super::wheels::Mounts;
use super::{HullShape, Settings, Wheel};
use crate::math::PlaneFitter;

/// The density of air at sea level, in kg/m³.
pub(super) const AIR: f32 = 1.225;
/// A wheel carries weight at rest if its up is within this cosine of the vehicle's.
const BEARS: f32 = 0.7;

/// Positions are in the vehicle's frame, from its centre of mass.
#[derive(Clone, Debug)]
pub(crate) struct Chassis {
    pub mounts: Vec<Mount>,
    pub fours: Vec<Mounts>,
    pub has_bars: bool,
    /// The inverse of the moments of inertia per unit mass.
    pub inv_inertia: Vec3,
    /// Accelerations over speed squared, in 1/m.
    pub drag: f32,
    pub downforce: f32,
    /// The height of the centre of mass at rest on the flat.
    pub ride_height: f32,
    /// The sideways acceleration that would tip it if it did not lean, in g.
    pub tipping: f32,
    /// Where the wheels that bear are.
    pub scatter: PlaneFitter,
    pub rack: Rack<f32>,
    /// The z of the point that does not slip in a slow turn.
    pub pivot: f32,
    /// The slip angle that each g takes, of the steered tyres and of the others.
    pub slip_per_g: [f32; 2],
    /// The mean radius of the driven wheels.
    pub drive_radius: f32,
    pub hull: HullShape,
    /// The furthest that the hull or a wheel reaches.
    pub radius: f32,
    /// How much more a curved surface strays from its tangent plane under the hull than under the wheels.
    pub overhang: f32,
}

/// Where a wheel is, and its share of each of the vehicle's totals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mount {
    pub anchor: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    /// The share of the mass that its spring and tyre are sized for, and 1 if it carries that at rest or else 0.
    pub share: f32,
    pub preload: f32,
    pub drive: f32,
    pub brake: f32,
    pub handbrake: f32,
    /// What scales its tyre's stiffness when it rolls forwards, and backwards.
    pub stiffness: [f32; 2],
    /// The wheel opposite, and the share of the mass whose spring the bar between them is as stiff as.
    pub partner: Option<usize>,
    pub bar: f32,
}

impl Chassis {
    pub fn new(settings: &Settings) -> Self {
        let wheels = &settings.wheels;
        let anchors: Vec<Vec3> = wheels.iter().map(|wheel| wheel.position - settings.centre_of_mass).collect();
        let weights = weights(wheels, &anchors);
        let part = |of: fn(&Wheel) -> f32, wheel: &Wheel| of(wheel) / wheels.iter().map(of).sum::<f32>().max(1e-9);
        let grip = Trend::of(wheels, &anchors, &weights, |wheel| wheel.grip);
        let (wheelbase, pivot) = Trend::of(wheels, &anchors, &weights, |wheel| wheel.steer).steering();
        let mount = |index: usize| {
            let wheel = &wheels[index];
            let partner = opposite(wheels, index);
            let up = wheel.up.normalize();
            let right = wheel.forward.cross(wheel.up).normalize();
            let bar =
                |other: usize| 0.25 * (wheel.anti_roll + wheels[other].anti_roll) * (weights[index] + weights[other]);
            Mount {
                anchor: anchors[index],
                forward: up.cross(right),
                right,
                up,
                share: if weights[index] > 0.0 { weights[index] } else { 1.0 / wheels.len() as f32 },
                preload: f32::from(weights[index] > 0.0),
                drive: part(|wheel| wheel.drive, wheel),
                brake: part(|wheel| wheel.brake, wheel),
                handbrake: part(|wheel| wheel.handbrake, wheel),
                stiffness: [wheel.grip, grip.mirrored(wheel.grip, anchors[index].z)],
                partner,
                bar: partner.map_or(0.0, bar),
            }
        };
        let mounts: Vec<Mount> = (0..wheels.len()).map(mount).collect();
        let total = |of: fn(&Wheel, &Mount) -> f32| {
            wheels.iter().zip(&mounts).map(|(wheel, mount)| of(wheel, mount)).sum::<f32>()
        };
        let slip_per_g = |steered: bool| {
            let wheel = wheels.iter().find(|wheel| (wheel.steer > 0.0) == steered);
            1.0 / (settings.tyres.stiffness * wheel.map_or(1.0, |wheel| wheel.grip.max(0.01)))
        };
        let hull = settings.hull_shape();
        let corner = hull.centre.abs() + 0.5 * hull.size();
        let spread = mounts.iter().map(|mount| mount.anchor.xz().abs()).fold(Vec2::splat(1e-3), Vec2::max);
        let reaches = wheels.iter().zip(&mounts).map(|(wheel, mount)| mount.anchor.length() + wheel.radius);
        let ride_height = total(|wheel, mount| mount.preload * (wheel.radius - mount.anchor.y))
            / total(|_, mount| mount.preload).max(1.0);
        Self {
            fours: Mounts::in_fours(wheels, &mounts),
            has_bars: mounts.iter().any(|mount| mount.bar > 0.0),
            inv_inertia: settings.mass / settings.inertia(),
            drag: 0.5 * AIR * settings.drag_area / settings.mass,
            downforce: 0.5 * AIR * settings.downforce_area / settings.mass,
            ride_height,
            scatter: PlaneFitter::new(mounts.iter().filter(|mount| mount.preload > 0.0).map(|mount| mount.anchor.xz())),
            tipping: tipping(&mounts, ride_height),
            rack: Rack::new(settings, wheelbase),
            pivot,
            slip_per_g: [true, false].map(slip_per_g),
            drive_radius: total(|wheel, mount| wheel.radius * mount.drive).max(1e-3),
            hull,
            radius: reaches.fold(corner.length(), f32::max),
            overhang: (corner.xz() / spread).length_squared().min(100.0),
            mounts,
        }
    }
}

/// The sideways acceleration that lifts the inner wheels of a rigid vehicle, in g.
fn tipping(mounts: &[Mount], ride_height: f32) -> f32 {
    let bearing = || mounts.iter().filter(|mount| mount.preload > 0.0);
    let furthest = |side: f32| bearing().map(|mount| side * mount.anchor.x).fold(0.0, f32::max);
    let stance: f32 = bearing().map(|mount| mount.share * mount.anchor.x.abs()).sum();
    stance.min(furthest(-1.0)).min(furthest(1.0)) / ride_height.max(1e-3)
}

/// The wheel at the other end of an axle.
fn opposite(wheels: &[Wheel], index: usize) -> Option<usize> {
    let here = wheels[index].position;
    let mirrored = here.with_x(-here.x);
    (0..wheels.len()).find(|&other| other != index && wheels[other].position.distance(mirrored) < 0.1 * here.x.abs())
}

/// Each wheel's share of the weight at rest.
fn weights(wheels: &[Wheel], anchors: &[Vec3]) -> Vec<f32> {
    let is_upright = |wheel: &Wheel| wheel.up.normalize().y > BEARS;
    let bears = |wheel: &Wheel| is_upright(wheel) || !wheels.iter().any(is_upright);
    let bearing: Vec<Vec3> =
        wheels.iter().zip(anchors).filter(|(wheel, _)| bears(wheel)).map(|(_, anchor)| *anchor).collect();
    let mut shares = weight_shares(&bearing).into_iter();
    wheels.iter().map(|wheel| bears(wheel).then(|| shares.next()).flatten().unwrap_or(0.0)).collect()
}

/// The most even shares of the weight that balance about the centre of mass, so that any vehicle rests level.
pub(super) fn weight_shares(anchors: &[Vec3]) -> Vec<f32> {
    let scatter = PlaneFitter::new(anchors.iter().map(|anchor| anchor.xz()));
    let least = 0.01 / anchors.len() as f32;
    let shares: Vec<f32> = anchors.iter().map(|anchor| scatter.share(anchor.xz()).max(least)).collect();
    let total: f32 = shares.iter().sum();
    shares.iter().map(|share| share / total).collect()
}

/// The straight line that best fits some setting of the wheels to their z.
struct Trend {
    z: f32,
    mean: f32,
    slope: f32,
}

impl Trend {
    fn of(wheels: &[Wheel], anchors: &[Vec3], weights: &[f32], part: fn(&Wheel) -> f32) -> Self {
        let weighted = |of: &dyn Fn(f32, f32) -> f32| -> f32 {
            (0..wheels.len()).map(|i| weights[i] * of(anchors[i].z, part(&wheels[i]))).sum()
        };
        let z = weighted(&|z, _| z);
        let mean = weighted(&|_, value| value);
        let slope = weighted(&|at, value| (at - z) * (value - mean)) / weighted(&|at, _| (at - z) * (at - z)).max(1e-9);
        Self { z, mean, slope }
    }

    /// The (wheelbase, pivot), if this is the trend of the steering.
    fn steering(&self) -> (f32, f32) {
        // A vehicle that cannot turn still needs a length to steer by.
        if self.slope < -1e-3 { (-1.0 / self.slope, self.z - self.mean / self.slope) } else { (1.0, self.z) }
    }

    /// A wheel's `grip` with the trend turned round. Stiffer tyres at the rear keep a car straight, but backwards
    /// they lead, and past 50 m/s the least nudge would spin it.
    fn mirrored(&self, grip: f32, z: f32) -> f32 {
        (grip - 2.0 * self.slope.max(0.0) * (z - self.z)).max(0.1 * grip)
    }
}
