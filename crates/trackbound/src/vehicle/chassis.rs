//! What follows from a vehicle's settings, worked out once.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles, vec3};

use super::{Settings, Wheel};

/// The density of air at sea level, in kg/m³.
const AIR: f32 = 1.225;

/// Positions are in the vehicle's frame, from its centre of mass.
#[derive(Clone, Debug)]
pub(super) struct Chassis {
    pub mounts: Vec<Mount>,
    /// The inverse of the moments of inertia per unit mass.
    pub agility: Vec3,
    /// Deceleration over speed squared, in 1/m.
    pub drag: f32,
    /// The height of the centre of mass at rest on the flat.
    pub ride_height: f32,
    /// From the steered wheels to the point that does not slip in a slow turn, over how much they steer.
    pub wheelbase: f32,
    /// The z of that point.
    pub pivot: f32,
    pub hull_centre: Vec3,
    pub hull_half: Vec3,
    /// The furthest that the hull or a wheel reaches.
    pub radius: f32,
    /// How much more a curved surface strays from its tangent plane under the hull than under the wheels.
    pub overhang: f32,
}

/// Where a wheel is, and its share of each of the vehicle's totals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mount {
    pub anchor: Vec3,
    pub weight: f32,
    pub drive: f32,
    pub brake: f32,
    pub handbrake: f32,
    /// What scales its tyre's stiffness when it rolls forwards, and backwards.
    pub stiffness: [f32; 2],
}

impl Chassis {
    pub fn new(settings: &Settings) -> Self {
        let wheels = &settings.wheels;
        let anchors: Vec<Vec3> = wheels.iter().map(|wheel| wheel.position - settings.centre_of_mass).collect();
        let weights = weight_shares(&anchors);
        let share =
            |part: fn(&Wheel) -> f32, wheel: &Wheel| part(wheel) / wheels.iter().map(part).sum::<f32>().max(1e-9);
        let grip = Trend::of(wheels, &anchors, &weights, |wheel| wheel.grip);
        let (wheelbase, pivot) = Trend::of(wheels, &anchors, &weights, |wheel| wheel.steer).steering();
        let mounts: Vec<Mount> = (wheels.iter().zip(anchors).zip(weights))
            .map(|((wheel, anchor), weight)| Mount {
                anchor,
                weight,
                drive: share(|wheel| wheel.drive, wheel),
                brake: share(|wheel| wheel.brake, wheel),
                handbrake: share(|wheel| wheel.handbrake, wheel),
                stiffness: [wheel.grip, grip.mirrored(wheel.grip, anchor.z)],
            })
            .collect();
        let pairs = || wheels.iter().zip(&mounts);
        let (hull_centre, hull_half) = (settings.hull.centre - settings.centre_of_mass, 0.5 * settings.hull.size);
        let corner = hull_centre.abs() + hull_half;
        let spread = mounts.iter().map(|mount| mount.anchor.xz().abs()).fold(Vec2::splat(1e-3), Vec2::max);
        Self {
            agility: settings.mass / settings.inertia(),
            drag: 0.5 * AIR * settings.drag_area / settings.mass,
            ride_height: pairs().map(|(wheel, mount)| wheel.radius - mount.anchor.y).sum::<f32>() / wheels.len() as f32,
            wheelbase,
            pivot,
            hull_centre,
            hull_half,
            radius: pairs().map(|(wheel, mount)| mount.anchor.length() + wheel.radius).fold(corner.length(), f32::max),
            overhang: (corner.xz() / spread).length_squared().min(100.0),
            mounts,
        }
    }

    /// How far the hull reaches along a unit `direction`.
    pub fn hull_extent(&self, direction: Vec3) -> f32 {
        self.hull_centre.dot(direction) + self.hull_half.dot(direction.abs())
    }

    /// The hull's corners, and the middles of its long edges, which meet a crest or the inside of a bend first.
    pub fn hull_points(&self) -> impl Iterator<Item = Vec3> + use<> {
        let (centre, half) = (self.hull_centre, self.hull_half);
        (0..12).map(move |i| centre + half * vec3([-1.0, 1.0][i % 2], [-1.0, 1.0][i / 2 % 2], [-1.0, 0.0, 1.0][i / 4]))
    }
}

impl Settings {
    /// The moments of inertia about the vehicle's own axes through its centre of mass, in kg·m².
    pub fn inertia(&self) -> Vec3 {
        let square = self.hull.size * self.hull.size;
        (square.yzx() + square.zxy()) * (self.mass / 12.0)
    }
}

/// The most even shares of the weight that balance about the centre of mass, so that any vehicle rests level.
fn weight_shares(anchors: &[Vec3]) -> Vec<f32> {
    let even = 1.0 / anchors.len() as f32;
    let middle = anchors.iter().map(|anchor| anchor.xz()).sum::<Vec2>() * even;
    let spokes = || anchors.iter().map(|anchor| anchor.xz() - middle);
    let spread: Mat2 = spokes().map(|spoke| Mat2::from_cols(spoke * spoke.x, spoke * spoke.y)).sum();
    // Wheels in a line cannot balance across it.
    let floor = 1e-6 * (spread.x_axis.x + spread.y_axis.y) + 1e-9;
    let lean = (spread + Mat2::IDENTITY * floor).inverse() * middle;
    let shares: Vec<f32> = spokes().map(|spoke| (even - spoke.dot(lean)).max(0.01 * even)).collect();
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
        let (z, mean) = (weighted(&|z, _| z), weighted(&|_, value| value));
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
