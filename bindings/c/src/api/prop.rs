//! Props and rays
//!
//! A game gives the embedded world its colliders as props.

use trackbound::host::Host;
use trackbound::scene::{Movement, Prop};
use trackbound::sim::{self, Racer};
use trackbound_rapier::{Thing, cast_ray};

use super::geometry::ShapeDef;
use super::math::{Body, NONE, Pose, PropId, Vec3, VehicleId};
use super::simulation::Simulation;
use crate::boundary::*;
use crate::game::{change, read};
use crate::tags;

/// Describes a prop. It is fixed, unless it has a mass or a period.
#[apply(flat)]
pub struct PropDef {
    /// The prop's shape and its ground. A box's edges are not rounded, and a convex hull's radius must be 0. A capsule or a
    /// cylinder is made of triangles, with 32 sides.
    pub shape: ShapeDef,
    /// Where the prop's origin is.
    pub pose: Pose,
    /// The mass in kg of a box or a sphere that moves as it is pushed.
    pub mass: f32,
    /// The time in seconds of the round trip of a platform, which moves whatever is in the way. It goes by the
    /// simulation's time, and is at its pose when that is 0.
    pub period: f32,
    /// The vector from a platform's position to its far end, in metres.
    pub travel: Vec3,
    /// A platform's rate of turn to the right about the vertical, in rad/s.
    pub turn_rate: f32,
    pub reserved: Reserved<7>,
}

/// The kind of thing that a ray has met.
#[apply(choice)]
pub enum RayTarget {
    /// The ray met nothing.
    Nothing,
    /// The ray met a road, or its barriers or its strips.
    Track,
    /// The ray met the hull of a vehicle or of its trailer.
    Vehicle,
    /// The ray met a prop.
    Prop,
}

/// Where a ray first meets something.
#[apply(flat)]
pub struct RayHit {
    /// The tag of a prop's ground there, or null. The text lasts as long as the library.
    pub tag: LastingText,
    /// The kind of thing that the ray met.
    pub target: Choice<RayTarget>,
    /// The id of that track, vehicle or prop, or -1.
    pub id: i32,
    /// How far the ray went, in metres.
    pub distance: f32,
    /// The point that was met, in metres.
    pub point: Vec3,
    /// The unit normal there. It is zero if the ray began inside what it met.
    pub normal: Vec3,
    pub reserved: Reserved<5>,
}

impl PropDef {
    fn to_prop(self) -> Outcome<Prop> {
        self.shape.check_triangle_grounds()?;
        let opaque = || Failure::invalid("a prop cannot be opaque").within("kind");
        let geometry = self.shape.geometry.get()?.ok_or_else(opaque)?;
        let grounds = self.shape.grounds.get();
        let surfaces = grounds.iter().map(|ground| ground.to_surface()).collect();
        let solid = geometry.to_solid(surfaces, self.shape.triangle_grounds.get())?;
        let mut prop = Prop::new(solid, self.pose.position.get()).with_rotation(self.pose.rotation.get());
        prop.movement = match (self.mass, self.period) {
            (_, 0.0) if self.turn_rate != 0.0 || self.travel.get() != Vec3::ZERO.get() => {
                return Err(Failure::invalid("a platform that travels or turns needs one").within("period"));
            }
            (0.0, 0.0) => Movement::Fixed,
            (mass, 0.0) => Movement::Free { mass },
            (0.0, period) => {
                Movement::Platform { travel: self.travel.get(), period: period.into(), spin: self.turn_rate.into() }
            }
            _ => return Err(Failure::invalid("give a mass or a period, and not both")),
        };
        if let (Some(ground), []) = (grounds.first(), self.shape.triangle_grounds.get()) {
            prop.grip = ground.grip;
            prop.rolling_drag = ground.rolling_drag;
            prop.magnet = ground.is_magnetic.get();
            prop.tag = ground.tag.get().map(str::to_owned);
        }
        Ok(prop)
    }
}

/// Adds a prop: a level's mesh, a height field, a wall, a crate or a platform.
#[apply(export)]
fn tb_simulation_add_prop(simulation: Handle<Simulation>, def: &PropDef, prop: Out<PropId>) -> Outcome {
    let built = def.to_prop().map_err(|failure| failure.within("def"))?;
    let mut game = simulation.lock()?;
    change!(game, |sim| sim.add_prop(built))?;
    prop.write(read!(game, |sim| sim.prop_ids()).last().map_or(NONE, |id| id.0 as PropId))
}

/// Finds the first road, prop or vehicle that a ray meets within `reach` metres, in the embedded world. It passes through the
/// vehicle to `skip`, unless that is -1.
#[apply(export)]
fn tb_simulation_cast_ray(
    simulation: Handle<Simulation>,
    origin: Vec3,
    direction: Vec3,
    reach: f32,
    skip: VehicleId,
    hit: Out<RayHit>,
) -> Outcome {
    let mut game = simulation.lock()?;
    let skip = (skip != NONE).then(|| game.racer(skip).map(Racer::id)).transpose()?;
    let direction =
        direction.wide().try_normalize().ok_or_else(|| Failure::invalid("this is zero").within("direction"))?;
    let sim = game.world.embedded()?;
    let Some(found) = cast_ray(sim, origin.get(), direction.as_vec3(), reach, skip) else {
        return hit.write(RayHit { id: NONE, ..Flat::ZERO });
    };
    let (target, id) = match found.thing {
        Thing::Track(id) => (RayTarget::Track, id.0),
        Thing::Racer(id) => (RayTarget::Vehicle, id.0),
        Thing::Prop(id) => (RayTarget::Prop, id.0),
    };
    hit.write(RayHit {
        tag: tags::text_of_surface(sim, found.surface),
        target: target.into(),
        id: id as i32,
        distance: found.distance,
        point: found.point.into(),
        normal: found.normal.into(),
        ..Flat::ZERO
    })
}

/// Takes the prop away.
#[apply(export)]
fn tb_prop_remove(simulation: Handle<Simulation>, prop: PropId) -> Outcome {
    let mut game = simulation.lock()?;
    game.prop_body(prop)?;
    change!(game, |sim| sim.remove_prop(sim::PropId(prop as usize)));
    Ok(())
}

/// Gives the prop's pose and velocities.
#[apply(export)]
fn tb_prop_get_body(simulation: Handle<Simulation>, prop: PropId, body: Out<Body>) -> Outcome {
    let game = simulation.lock()?;
    let id = game.prop_body(prop)?;
    body.write(read!(game, |sim| sim.host().read(id)).unwrap_or_default())
}

/// Gives a prop that is no platform the pose and the velocities of a `body`, in the embedded world. A fixed prop takes only the pose.
#[apply(export)]
fn tb_prop_set_body(simulation: Handle<Simulation>, prop: PropId, body: &Body) -> Outcome {
    let mut game = simulation.lock()?;
    game.prop_body(prop)?;
    Ok(game.world.embedded()?.set_prop_body(sim::PropId(prop as usize), body.get()?)?)
}

/// Gives a loose prop an `impulse` in N·s at a `point`, both in world space, in the embedded world.
#[apply(export)]
fn tb_prop_push(simulation: Handle<Simulation>, prop: PropId, impulse: Vec3, point: Vec3) -> Outcome {
    let mut game = simulation.lock()?;
    game.prop_body(prop)?;
    Ok(game.world.embedded()?.push_prop(sim::PropId(prop as usize), impulse.get(), point.get())?)
}
