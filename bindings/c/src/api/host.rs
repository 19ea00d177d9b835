//! A game's own engine as the host
//!
//! A tick goes like this:
//!
//! 1. Take the commands, and obey them.
//! 2. Begin the tick. Take the commands, and obey them.
//! 3. Step the engine by one tick.
//! 4. End the tick. Take the commands, and obey them.
//!
//! Between its beginning and its end, a game may read the simulation and set controls, but may change nothing else.

use trackbound::{host, vehicle};
use trackbound_parry::{self as parry, BodyDefinition};

use super::engine::{Engine, Lent, Mobility};
use super::geometry::Geometry;
use super::math::{Body, BodyId, Extent, Vec3};
use super::simulation::Simulation;
use crate::boundary::*;

/// What one of a simulation's bodies is for.
#[apply(choice)]
pub enum Role {
    /// A vehicle or a trailer. It must have no gravity, damping, gyroscopic torque or limit on its speed, and must not sleep.
    Vehicle,
    /// A prop of the scene's.
    Prop,
    /// A track's mesh, for loose bodies and wrecks to land on.
    Track,
}

/// All that an engine needs to make one of a simulation's bodies. The origin of a vehicle's body is its centre of mass.
#[apply(flat)]
pub struct BodyDef {
    /// The body's shape: a box, a sphere, a convex hull, a mesh or a plane. A vehicle's is its hull, which must not collide with
    /// another vehicle's, since the simulation bumps vehicles itself.
    pub geometry: Geometry,
    /// What the body is for.
    pub role: Choice<Role>,
    /// How the body moves.
    pub mobility: Choice<Mobility>,
    /// Where the shape is from the body's origin, in metres.
    pub offset: Vec3,
    /// The shape's coefficient of friction.
    pub friction: f32,
    /// The mass of a dynamic body, in kg.
    pub mass: f32,
    /// A vehicle's moments of inertia about its own axes, in kg·m². A prop's are those of its shape, and are not given.
    pub inertia: Extent,
    /// Where a vehicle's centre of mass is from the origin of its model, in metres.
    pub centre_of_mass: Vec3,
    pub reserved: Reserved<12>,
}

/// What a command tells an engine to do. An engine should pass over a kind that it does not know.
#[apply(choice)]
pub enum CommandKind {
    /// Make a body of the `def`, with the pose and the velocities of the `state`. A vehicle begins by meeting scenery, and no track.
    Add,
    /// Give the body the shapes and the mass of the `def`, and leave it moving as it is.
    Reshape,
    /// Take the body away.
    Remove,
    /// Put the body at the pose of the `state`.
    Place,
    /// Give the body the velocities of the `state`.
    Move,
    /// Have a vehicle's hull collide as `meets_tracks` and `meets_scenery` say. It always collides with the bodies that move.
    Filter,
    /// Apply the `force` to the body at the `point` for the next step, and wake it. This may be one of the game's own bodies.
    Push,
}

/// Something that an engine must do. Commands must be obeyed in order.
#[apply(flat)]
pub struct Command {
    /// The body that the command is for.
    pub body: BodyId,
    /// The body's definition, or null. It lasts until commands are next taken.
    pub def: Ref<BodyDef>,
    /// What the engine must do, which says what other fields count.
    pub kind: Choice<CommandKind>,
    /// The body's pose and velocities.
    pub state: Body,
    /// The point at which a force acts, in world space.
    pub point: Vec3,
    /// The force, in newtons.
    pub force: Vec3,
    /// Whether the hull collides with the tracks' meshes.
    pub meets_tracks: Flag,
    /// Whether the hull collides with all other fixed colliders. Mostly it does not, as the vehicle keeps itself out of those.
    pub meets_scenery: Flag,
    pub reserved: Reserved<7>,
}

/// One of a simulation's bodies, as an engine now has it.
#[apply(flat)]
pub struct EngineBody {
    /// The body's id.
    pub id: BodyId,
    /// The body's pose and velocities. If they are not finite, or are far too large, that is a bad answer.
    pub state: Unchecked<Body>,
    pub reserved: Reserved<3>,
}

/// Something that an engine's step found pushing a vehicle.
#[apply(flat)]
pub struct Contact {
    /// The vehicle's body.
    pub body: BodyId,
    /// The way that the vehicle is pushed, as a unit vector in world space.
    pub normal: Vec3,
    /// How the other body moves.
    pub other_mobility: Choice<Mobility>,
    pub reserved: Reserved<4>,
}

impl BodyDef {
    fn of(definition: &BodyDefinition, keep: &mut Keep) -> Self {
        let role = match definition.role {
            parry::Role::Vehicle => Role::Vehicle,
            parry::Role::Prop => Role::Prop,
            parry::Role::Track => Role::Track,
        };
        Self {
            geometry: Geometry::of(&definition.geometry, keep),
            role: role.into(),
            mobility: Mobility::from(definition.mobility).into(),
            offset: definition.offset.into(),
            friction: definition.friction,
            mass: definition.mass,
            inertia: definition.inertia.into(),
            centre_of_mass: definition.centre_of_mass.into(),
            ..Flat::ZERO
        }
    }
}

impl Command {
    fn of(command: parry::Command, keep: &mut Keep) -> Self {
        let new = |kind: CommandKind, body: host::BodyId| Self { kind: kind.into(), body: body.0, ..Flat::ZERO };
        let mut def = |definition: &BodyDefinition| {
            let def = BodyDef::of(definition, keep);
            keep.one(def)
        };
        match command {
            parry::Command::Add(id, definition, body) => {
                Self { def: def(&definition), state: body.into(), ..new(CommandKind::Add, id) }
            }
            parry::Command::Reshape(id, definition) => Self { def: def(&definition), ..new(CommandKind::Reshape, id) },
            parry::Command::Remove(id) => new(CommandKind::Remove, id),
            parry::Command::Place(id, body) => Self { state: body.into(), ..new(CommandKind::Place, id) },
            parry::Command::Move(id, body) => Self { state: body.into(), ..new(CommandKind::Move, id) },
            parry::Command::Filter { body, meets_tracks, meets_scenery } => Self {
                meets_tracks: meets_tracks.into(),
                meets_scenery: meets_scenery.into(),
                ..new(CommandKind::Filter, body)
            },
            parry::Command::Push { body, point, force } => {
                Self { point: point.into(), force: force.into(), ..new(CommandKind::Push, body) }
            }
        }
    }
}

/// Each of some `bodies` that makes sense, with its id. The `engine` is blamed for any other.
fn accepted(bodies: &[EngineBody], engine: &Lent) -> impl Iterator<Item = (host::BodyId, vehicle::Body)> {
    bodies.iter().enumerate().filter_map(|(index, body)| {
        let state = engine.accept("bodies", body.state.0.get().map_err(|failure| failure.within_item(index)))?;
        Some((host::BodyId(body.id), state))
    })
}

/// Takes the commands that the engine has yet to obey. With no buffer or a short one, none is taken.
#[apply(export)]
fn tb_host_take_commands(simulation: Handle<Simulation>, commands: Buffer<Command>) -> Outcome {
    let mut game = simulation.lock()?;
    let waiting = game.world.hosted()?.commands();
    if !commands.holds(waiting.len()) {
        return commands.report(waiting.len());
    }
    let mut keep = Keep::new();
    commands.fill(waiting.drain(..).map(|command| Command::of(command, &mut keep)))?;
    game.taken = keep;
    Ok(())
}

/// Runs the part of a tick that comes before the `engine`'s step. `bodies` has each body that a command added and that can move,
/// which is how the game's own pushes reach a vehicle. One that is left out is put where the simulation would have it.
#[apply(export)]
fn tb_host_begin_tick(simulation: Handle<Simulation>, engine: &Engine, bodies: &[EngineBody]) -> Outcome {
    let game = &mut *simulation.lock()?;
    let lent = Lent::new(engine, &mut game.colliders);
    game.world.hosted()?.begin_tick(&lent, accepted(bodies, &lent))?;
    lent.finish()
}

/// Runs the part of a tick that comes after the `engine`'s step, which has left these `bodies` and found these `contacts`.
#[apply(export)]
fn tb_host_end_tick(
    simulation: Handle<Simulation>,
    engine: &Engine,
    bodies: &[EngineBody],
    contacts: &[Contact],
) -> Outcome {
    let contacts = contacts.iter().map(|contact| parry::Contact {
        body: host::BodyId(contact.body),
        other_mobility: contact.other_mobility.get().into(),
        normal: contact.normal.get(),
    });
    let game = &mut *simulation.lock()?;
    let lent = Lent::new(engine, &mut game.colliders);
    game.world.hosted()?.end_tick(&lent, accepted(bodies, &lent), contacts)?;
    let answers = lent.finish();
    game.record();
    answers
}
