//! What an engine has been told of a simulation's bodies, and what it has yet to be told.

use std::collections::BTreeMap;
use std::sync::Arc;

use trackbound::glam::Vec3;
use trackbound::host::{self, BodyId, BufferedHost, Filter};
use trackbound::vehicle::{Body, Settings};

use super::{BodyDefinition, Command, Mobility, Role};
use crate::{Geometry, Shape, shapes};

/// The ids of tracks' meshes count down from this one. Those of vehicles and props count up to meet it.
const FIRST_TRACK_ID: u64 = u64::MAX - 1;

/// One body that the engine has been told to make.
#[derive(Clone)]
pub(super) struct Entry {
    pub definition: Arc<BodyDefinition>,
    pub shape: Shape,
    /// The body as the engine last had it.
    pub body: Body,
    /// Whether a vehicle's hull meets tracks and scenery, as the engine was last told.
    meets: [bool; 2],
    /// The part of a vehicle's velocity that the engine has not been given. It is added to the engine's when that is next read.
    pub held_back: Vec3,
    /// The part of a vehicle's angular velocity that the engine has not been given.
    pub held_back_spin: Vec3,
}

impl Entry {
    fn new(definition: BodyDefinition, shape: Shape, body: Body) -> Self {
        let meets = meets(Filter::default());
        Self { definition: definition.into(), shape, body, meets, held_back: Vec3::ZERO, held_back_spin: Vec3::ZERO }
    }

    /// Takes the engine's `body`, and gives it with all that was held back.
    pub fn read(&mut self, body: Body) -> Body {
        self.body = body;
        let velocity = body.velocity + std::mem::take(&mut self.held_back);
        Body { velocity, angular_velocity: body.angular_velocity + std::mem::take(&mut self.held_back_spin), ..body }
    }

    fn of_vehicle(settings: &Settings, body: Body) -> Self {
        let (hull, _) = shapes::hull(settings);
        Self::new(BodyDefinition::of_vehicle(settings), Shape::plain(Some(hull)), body)
    }
}

/// Whether a hull that has this `filter` meets tracks and scenery.
fn meets(filter: Filter) -> [bool; 2] {
    [filter.track_mesh, !filter.skips_scenery]
}

/// The simulation's bodies as the engine has them, once it has obeyed the commands that wait.
#[derive(Clone, Default)]
pub(super) struct Ledger {
    /// Each body, by the number of its id.
    pub entries: BTreeMap<u64, Entry>,
    pub commands: Vec<Command>,
    /// How many tracks' meshes there have ever been.
    tracks_added: u64,
}

impl Ledger {
    /// Takes all that a `host` has for the engine, in a simulation whose ticks last `dt` seconds. `is_by_game` says whether it comes
    /// of what the game has done between two ticks.
    pub fn follow(&mut self, host: &mut BufferedHost, dt: f32, is_by_game: bool) {
        self.follow_commands(host);
        host.write_bodies(|id, body| {
            self.write(id, body, is_by_game);
            true
        });
        for (id, copy) in host.bodies() {
            let Some(entry) = self.entries.get_mut(&id.0) else { continue };
            let [meets_tracks, meets_scenery] = meets(copy.filter);
            if std::mem::replace(&mut entry.meets, meets(copy.filter)) != entry.meets {
                self.commands.push(Command::Filter { body: id, meets_tracks, meets_scenery });
            }
        }
        // As an impulse, a push would all land in the engine's first substep, and rattle a light body on the ground.
        let push = |push: host::Push| Command::Push { body: push.body, point: push.point, force: push.impulse / dt };
        self.commands.extend(host.drain_pushes().map(push));
    }

    /// Takes the bodies that a `host` has added, reshaped and removed.
    fn follow_commands(&mut self, host: &mut BufferedHost) {
        for command in host.drain_commands() {
            self.follow_command(command);
        }
    }

    fn follow_command(&mut self, command: host::Command) {
        match command {
            host::Command::AddTrack(mesh) if mesh.triangles.is_empty() => {}
            host::Command::AddTrack(mesh) => {
                let shape = Shape::plain(shapes::triangles(&mesh));
                let id = BodyId(FIRST_TRACK_ID - self.tracks_added);
                self.tracks_added += 1;
                self.add(id, Entry::new(BodyDefinition::of_track(mesh), shape, Body::default()));
            }
            host::Command::ClearTracks => self.remove_where(|_, entry| entry.definition.role == Role::Track),
            host::Command::AddVehicle { id, settings, body, .. } => {
                self.add(id, Entry::of_vehicle(&settings, body));
            }
            host::Command::ReshapeVehicle { id, settings, .. } => {
                let Entry { definition, shape, .. } = Entry::of_vehicle(&settings, Body::default());
                self.reshape(id, |entry| (entry.definition, entry.shape) = (definition, shape));
            }
            host::Command::AddProp { id, prop, tag } => {
                let body = Body { position: prop.position, rotation: prop.rotation, ..Body::default() };
                self.add(id, Entry::new(BodyDefinition::of_prop(&prop), Shape::of_prop(&prop, tag), body));
            }
            host::Command::ReshapeProp { id, solid } => self.reshape(id, |entry| {
                Arc::make_mut(&mut entry.definition).geometry = Geometry::of_solid(&solid);
                entry.shape.solid = shapes::solid(&solid);
            }),
            host::Command::Remove(id) => self.remove_where(|own, _| own == id),
            _ => {}
        }
    }

    fn add(&mut self, id: BodyId, entry: Entry) {
        self.commands.push(Command::Add(id, entry.definition.clone(), entry.body));
        self.entries.insert(id.0, Entry { meets: meets(Filter::default()), ..entry });
    }

    fn reshape(&mut self, id: BodyId, change: impl FnOnce(&mut Entry)) {
        if let Some(entry) = self.entries.get_mut(&id.0) {
            change(entry);
            self.commands.push(Command::Reshape(id, entry.definition.clone()));
        }
    }

    fn remove_where(&mut self, is_gone: impl Fn(BodyId, &Entry) -> bool) {
        let gone = self.entries.extract_if(.., |&id, entry| is_gone(BodyId(id), entry));
        self.commands.extend(gone.map(|(id, _)| Command::Remove(BodyId(id))));
    }

    /// Gives the engine whatever of a `body` it does not have.
    fn write(&mut self, id: BodyId, body: &Body, is_by_game: bool) {
        let Some(entry) = self.entries.get_mut(&id.0) else { return };
        let is_placed = body.position != entry.body.position || body.rotation != entry.body.rotation;
        if is_by_game && !is_placed && entry.definition.role == Role::Vehicle {
            // The game may have pushed the engine's body too, and new velocities would undo that.
            entry.held_back = body.velocity - entry.body.velocity;
            entry.held_back_spin = body.angular_velocity - entry.body.angular_velocity;
            return;
        }
        if is_by_game {
            entry.held_back = Vec3::ZERO;
            entry.held_back_spin = Vec3::ZERO;
        }
        let body = Body { velocity: body.velocity - entry.held_back, ..*body };
        let old = std::mem::replace(&mut entry.body, body);
        if is_placed {
            self.commands.push(Command::Place(id, body));
        }
        let has_changed = body.velocity != old.velocity || body.angular_velocity != old.angular_velocity;
        // Some engines have no velocity for a kinematic body, which must then be moved on by each step.
        if has_changed || entry.definition.mobility == Mobility::Kinematic {
            self.commands.push(Command::Move(id, body));
        }
    }

    /// Tells the engine to become as it was for an `earlier` ledger.
    pub fn restore(&mut self, earlier: &Self) {
        // An id that has been used again may be another kind of body's.
        let kind = |Entry { definition, .. }: &Entry| {
            (definition.role, definition.mobility, (definition.role == Role::Prop).then_some(definition.mass))
        };
        self.remove_where(|id, entry| earlier.entries.get(&id.0).map(kind) != Some(kind(entry)));
        for (&id, old) in &earlier.entries {
            let id = BodyId(id);
            let Some(entry) = self.entries.get(&id.0) else {
                self.add(id, old.clone());
                continue;
            };
            if !Arc::ptr_eq(&entry.definition, &old.definition) {
                self.reshape(id, |entry| (entry.definition, entry.shape) = (old.definition.clone(), old.shape.clone()));
            }
            // The game may have moved the body since the engine's last step, so the ledger's own copy cannot be trusted.
            if old.definition.role != Role::Track {
                self.commands.push(Command::Place(id, old.body));
            }
            if old.definition.mobility != Mobility::Fixed {
                self.commands.push(Command::Move(id, old.body));
            }
            self.entries.entry(id.0).and_modify(|entry| *entry = Entry { meets: entry.meets, ..old.clone() });
        }
    }
}
