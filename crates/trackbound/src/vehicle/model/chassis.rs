//! What follows from a vehicle's settings, worked out once.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::hull::HullShape;
use super::mount::mount_wheels;
use super::{Coupling, Gearing, QuadMounts, ThrusterLayout, WheelMount};
use crate::math::PlaneFitter;
use crate::vehicle::forces::drivetrain::Drivetrain;
use crate::vehicle::laws::axle::FrontAxle;
use crate::vehicle::laws::steering::Rack;
use crate::vehicle::{Scales, Settings, Wheel};

/// The density of air at sea level, in kg/m³.
pub(crate) const AIR_DENSITY: f32 = 1.225;
/// No hull counts as overhanging its wheels by more than this.
const MOST_OVERHANG: f32 = 100.0;

/// A vehicle's geometry and mass properties. Positions are in the vehicle's frame, from its centre of mass.
#[derive(Clone, Debug)]
pub(crate) struct Chassis {
    pub wheels: Vec<WheelMount>,
    /// The wheels again, four to a group.
    pub quads: Vec<QuadMounts>,
    pub has_anti_roll: bool,
    /// Whether the wheels are all in line, and a rider keeps the vehicle up.
    pub is_bike: bool,
    /// Whether the vehicle is kept from tipping over while it is on the ground.
    pub never_topples: bool,
    /// The inverse of the moments of inertia per unit mass, in 1/m².
    pub inv_inertia: Vec3,
    /// The deceleration from drag, over the speed squared, in 1/m.
    pub drag: f32,
    /// The acceleration from downforce, over the speed squared, in 1/m.
    pub downforce: f32,
    /// The height of the centre of mass at rest on the wheels, in metres.
    pub ride_height: f32,
    /// The sideways acceleration that would tip the vehicle if its springs did not give, in g. For a bike, it is what
    /// the furthest lean can balance.
    pub tipping: f32,
    /// Fits a plane to one reading from each wheel that carries weight.
    pub wheel_fitter: PlaneFitter,
    pub rack: Rack<f32>,
    /// The z of the point that does not slip in a slow turn, in metres.
    pub pivot: f32,
    pub front_axle: FrontAxle<f32>,
    /// The slip angle that each g of cornering takes of the steered tyres, in radians.
    pub steered_slip_per_g: f32,
    /// The slip angle that each g of cornering takes of the unsteered tyres, in radians.
    pub unsteered_slip_per_g: f32,
    pub gearing: Gearing,
    pub coupling: Coupling,
    /// The speed that full throttle holds on the flat, in m/s.
    pub top_speed: f32,
    pub hull: HullShape,
    /// The furthest that the hull or a wheel reaches from the centre of mass, in metres.
    pub radius: f32,
    /// Half the size of the box about the centre of mass that holds the hull, and a sphere for each wheel, in metres.
    pub half_size: Vec3,
    /// How many times further a curved surface strays from its tangent plane under the hull than under the wheels.
    pub overhang: f32,
    pub thrusters: ThrusterLayout,
}

impl Chassis {
    pub(super) fn new(settings: &Settings, coupling: &Coupling) -> Self {
        let (mounts, steering) = mount_wheels(settings, coupling);
        let wheels = || settings.wheels.iter().zip(&mounts);
        let total = |of: fn(&Wheel, &WheelMount) -> f32| wheels().map(|(wheel, mount)| of(wheel, mount)).sum::<f32>();
        let slip_per_g = |is_steered: bool| {
            let wheel = settings.wheels.iter().find(|wheel| (wheel.steer > 0.0) == is_steered);
            1.0 / (settings.tyres.stiffness * wheel.map_or(1.0, |wheel| wheel.grip.max(0.01)))
        };
        let hull = settings.hull_shape();
        let hull_corner = hull.centre.abs() + 0.5 * hull.size();
        let wheel_spread = mounts.iter().map(|mount| mount.anchor.xz().abs()).fold(Vec2::splat(1e-3), Vec2::max);
        let wheel_reaches = wheels().map(|(wheel, mount)| mount.anchor.length() + wheel.radius);
        let bearing = mounts.iter().filter(|mount| mount.preload > 0.0);
        let ride_height = total(|wheel, mount| mount.preload * (wheel.radius - mount.anchor.y))
            / total(|_, mount| mount.preload).max(1.0);
        let is_bike = settings.bike.lean > 0.0 && are_in_line(&mounts, ride_height);
        let own_tipping = if is_bike { libm::tanf(settings.bike.lean) } else { tipping(&mounts, ride_height) };
        let drag = 0.5 * AIR_DENSITY * settings.drag_area / settings.mass;
        let gearing = Gearing::new(settings, total(|wheel, mount| wheel.radius * mount.drive).max(1e-3));
        Self {
            is_bike,
            never_topples: settings.righting.delay == 0.0 && settings.righting.frequency > 0.0,
            quads: QuadMounts::group(settings, &mounts),
            has_anti_roll: mounts.iter().any(|mount| mount.anti_roll > 0.0),
            inv_inertia: settings.mass / settings.inertia(),
            drag,
            downforce: 0.5 * AIR_DENSITY * settings.downforce_area / settings.mass,
            ride_height,
            wheel_fitter: PlaneFitter::new(bearing.map(|mount| mount.anchor.xz())),
            tipping: own_tipping.min(coupling.towed.tipping.unwrap_or(f32::MAX)),
            rack: Rack::new(settings, steering.wheelbase),
            pivot: steering.pivot,
            front_axle: FrontAxle::new(settings, steering.wheelbase, steering.pivot, ride_height),
            steered_slip_per_g: slip_per_g(true),
            unsteered_slip_per_g: slip_per_g(false),
            top_speed: Drivetrain::of(settings, &gearing, Scales::default()).top_speed(drag),
            gearing,
            coupling: *coupling,
            hull,
            radius: wheel_reaches.fold(hull_corner.length(), f32::max),
            half_size: wheels()
                .map(|(wheel, mount)| {
                    (mount.anchor + mount.up * wheel.travel).abs().max((mount.anchor - mount.up * wheel.droop).abs())
                        + wheel.radius
                })
                .fold(hull_corner, Vec3::max),
            overhang: (hull_corner.xz() / wheel_spread).length_squared().min(MOST_OVERHANG),
            thrusters: ThrusterLayout::new(settings),
            wheels: mounts,
        }
    }
}

/// The sideways acceleration that lifts the inner wheels of a rigid vehicle, in g.
fn tipping(mounts: &[WheelMount], ride_height: f32) -> f32 {
    let bearing = || mounts.iter().filter(|mount| mount.preload > 0.0);
    let furthest = |side: f32| bearing().map(|mount| side * mount.anchor.x).fold(0.0, f32::max);
    let half_track: f32 = bearing().map(|mount| mount.share * mount.anchor.x.abs()).sum();
    half_track.min(furthest(-1.0)).min(furthest(1.0)) / ride_height.max(1e-3)
}

/// Whether there are two wheels or more that carry weight, and they are all in one line.
fn are_in_line(mounts: &[WheelMount], ride_height: f32) -> bool {
    /// Wheels are in line if they are no further apart across the vehicle than this share of its ride height.
    const TOLERANCE: f32 = 0.02;

    let across = || mounts.iter().filter(|mount| mount.preload > 0.0).map(|mount| mount.anchor.x);
    let width = across().fold(f32::MIN, f32::max) - across().fold(f32::MAX, f32::min);
    across().count() >= 2 && width <= TOLERANCE * ride_height
}
