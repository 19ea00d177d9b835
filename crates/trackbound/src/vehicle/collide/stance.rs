//! What counts as a wall for a vehicle, and how high a kerb its wheels take.

use glam::Vec3;

use crate::vehicle::contacts::Contacts;
use crate::vehicle::forces::hover::UPRIGHT_COSINE;
use crate::vehicle::model::Model;
use crate::vehicle::state::{Mode, VehicleState};
use crate::vehicle::{Body, Wheel};

/// A surface is a wall if it is steeper than this cosine, which is 53°, both to the world and to the vehicle.
const WALL_COSINE: f32 = 0.6;
/// A hovercraft meets a wall squarely, and may hop over it, if it is at more than this sine to it. It is 65°.
pub(in crate::vehicle) const SQUARE_SINE: f32 = 0.906;
/// A wall that a hovercraft grazes stops it, if it is higher than this share of the ride height.
pub(in crate::vehicle) const HOVER_HEM: f32 = 0.5;
/// A wheel stands on firm ground while it hangs by less than this share of its droop.
pub(in crate::vehicle) const STANDING_DROOP: f32 = 0.25;

/// The two ways that may be up for a vehicle, in world space.
#[derive(Clone, Copy)]
pub(in crate::vehicle) struct Uprights {
    /// The way that the roof faces.
    roof: Vec3,
    /// The normal of the magnet that has hold of the vehicle, or else the way against gravity.
    pub sky: Vec3,
}

impl Uprights {
    pub fn new(contacts: &Contacts, body: &Body, gravity: Vec3) -> Self {
        let sky = contacts.magnet.map_or_else(|| (-gravity).normalize_or(body.up()), |plane| plane.normal);
        Self { roof: body.up(), sky }
    }

    /// Whether a surface that has this `normal` is a wall, and not a floor or a ceiling.
    pub fn is_wall(&self, normal: Vec3) -> bool {
        normal.dot(self.roof).abs().max(normal.dot(self.sky).abs()) < WALL_COSINE
    }
}

/// How a vehicle stands on its ground.
#[derive(Clone, Copy)]
pub(in crate::vehicle) struct Stance {
    pub uprights: Uprights,
    /// The normal of the ground, if a wheel or a thruster reaches any.
    pub ground: Option<Vec3>,
    /// The height in the vehicle's frame up to which the wheels take the scenery, and the hull passes over it.
    pub floor: f32,
    /// The height in the vehicle's frame down to which it meets walls, if its hull's sides end above that.
    pub hem: Option<f32>,
    /// The height of the tallest step that the wheels take, in metres. It is 0 unless the vehicle is upright on them.
    pub step: f32,
    /// The pull of gravity, in m/s².
    pub weight: f32,
    /// Which way is up for a craft that hovers upright. Its cushion lifts it over any ground that it would meet.
    cushion: Option<Vec3>,
}

impl Stance {
    /// The stance of a `body` whose ground is in the `contacts`.
    pub fn new(model: &Model, state: &VehicleState, contacts: &Contacts, body: &Body, gravity: Vec3) -> Self {
        let uprights = Uprights::new(contacts, body, gravity);
        let is_on_wheels = state.mode == Mode::Wheels && contacts.on_ground;
        let can_step = state.mode == Mode::Wheels && (contacts.on_ground || body.up().dot(uprights.sky) > WALL_COSINE);
        let ground = match state.mode {
            Mode::Hover => state.transient.hover.up(),
            Mode::Wheels | Mode::Fly => (body.rotation * contacts.wheels.summed_normal()).normalize_or(uprights.sky),
        };
        let step_of = |wheel: &Wheel| model.settings.barriers.step_up * wheel.radius;
        let floor = if is_on_wheels { step_top(model, contacts, step_of) } else { f32::MIN };
        let is_on_cushion = state.mode == Mode::Hover && contacts.on_ground;
        let hem = match (is_on_cushion, is_on_wheels) {
            (true, _) => (HOVER_HEM - 1.0) * model.ride_height(state.mode),
            (_, true) => step_top(model, contacts, |wheel| tallest_ridden(wheel, step_of(wheel))),
            _ => f32::MIN,
        };
        let bottom_of_sides = model.chassis.hull.rounding - model.chassis.hull.extent(Vec3::NEG_Y);
        Self {
            uprights,
            ground: Some(ground).filter(|_| contacts.on_ground),
            floor,
            hem: (f32::MIN < hem && hem < bottom_of_sides).then_some(hem),
            step: if can_step { model.settings.barriers.step_up * largest_radius(model) } else { 0.0 },
            weight: gravity.length(),
            cushion: Some(ground).filter(|up| state.mode == Mode::Hover && body.up().dot(*up) > UPRIGHT_COSINE),
        }
    }

    /// Whether the vehicle is a craft that hovers upright.
    pub fn is_hovering(&self) -> bool {
        self.cushion.is_some()
    }

    /// The way that a hovering craft's cushion lifts it over ground that has this `normal`, if it does.
    pub fn cushion_over(&self, normal: Vec3) -> Option<Vec3> {
        self.cushion.filter(|up| up.dot(normal) > WALL_COSINE)
    }

    /// The normal of the ground, or in the air the way against gravity.
    pub fn up(&self) -> Vec3 {
        self.ground.unwrap_or(self.uprights.sky)
    }
}

/// The height of the tallest thing that a `wheel` rides over, by its spring or as a `step`, in metres.
pub(in crate::vehicle) fn tallest_ridden(wheel: &Wheel, step: f32) -> f32 {
    step.max(wheel.travel + STANDING_DROOP * wheel.droop)
}

/// The radius of the largest wheel, in metres.
fn largest_radius(model: &Model) -> f32 {
    model.settings.wheels.iter().map(|wheel| wheel.radius).fold(0.0, f32::max)
}

/// The top of the highest step on any wheel's ground, in the vehicle's frame. Each wheel's step has the height `step_of` it.
fn step_top(model: &Model, contacts: &Contacts, step_of: impl Fn(&Wheel) -> f32) -> f32 {
    let step_up = model.settings.barriers.step_up;
    let wheels = model.settings.wheels.iter().zip(&model.chassis.wheels).zip(contacts.wheels.iter());
    let tops = wheels.filter(|((_, mount), _)| mount.preload > 0.0 && step_up > 0.0).filter_map(
        |((wheel, mount), contact)| {
            Some(mount.anchor.y - contact?.height.max(wheel.radius - wheel.travel) + step_of(wheel))
        },
    );
    tops.fold(f32::MIN, f32::max)
}
