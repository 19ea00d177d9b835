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
}

impl Chassis {
    pub fn new(settings: &Settings) -> Self {
        let wheels = &settings.wheels;
        let anchors: Vec<Vec3> = wheels.iter().map(|wheel| wheel.position - settings.centre_of_mass).collect();
        let weights = weight_shares(&anchors);
        let share =
            |part: fn(&Wheel) -> f32, wheel: &Wheel| part(wheel) / wheels.iter().map(part).sum::<f32>().max(1e-9);
        let mounts: Vec<Mount> = (wheels.iter().zip(anchors).zip(weights))
            .map(|((wheel, anchor), weight)| Mount {
                anchor,
                weight,
                drive: share(|wheel| wheel.drive, wheel),
                brake: share(|wheel| wheel.brake, wheel),
                handbrake: share(|wheel| wheel.handbrake, wheel),
            })
            .collect();
        let pairs = || wheels.iter().zip(&mounts);
        let (hull_centre, hull_half) = (settings.hull.centre - settings.centre_of_mass, 0.5 * settings.hull.size);
        let corner = hull_centre.abs() + hull_half;
        let spread = mounts.iter().map(|mount| mount.anchor.xz().abs()).fold(Vec2::splat(1e-3), Vec2::max);
        let (wheelbase, pivot) = steering_geometry(wheels, &mounts);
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

/// The (wheelbase, pivot) of the straight line that best fits each wheel's steering to its z.
fn steering_geometry(wheels: &[Wheel], mounts: &[Mount]) -> (f32, f32) {
    let mean = |of: &dyn Fn(f32, f32) -> f32| -> f32 {
        wheels.iter().zip(mounts).map(|(wheel, mount)| mount.weight * of(mount.anchor.z, wheel.steer)).sum()
    };
    let (z, steer) = (mean(&|z, _| z), mean(&|_, steer| steer));
    let slope = -mean(&|at, turn| (at - z) * (turn - steer)) / mean(&|at, _| (at - z) * (at - z));
    // A vehicle that cannot turn still needs a length to steer by.
    if slope > 1e-3 && slope.is_finite() { (1.0 / slope, z + steer / slope) } else { (1.0, z) }
}
