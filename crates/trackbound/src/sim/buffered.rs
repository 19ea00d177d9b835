//! A host for a game that owns its physics engine, and cannot lend it.

use fnv::FnvBuildHasher;
use glam::Vec3;
use indexmap::IndexMap;

use super::host::HullContacts;
use super::snapshot::Rewind;
use super::{Filter, Host};
#[cfg(doc)]
use super::{Simulation, queries::Queries};
use crate::scene::{Prop, Solid};
use crate::track::Mesh;
use crate::vehicle::{Body, BodyId, Hit, Knock, Probe, Push, Settings};

/// A host that keeps a copy of an engine's bodies, and a list of what that engine must do.
///
/// The simulation never touches the engine, so this suits an ECS, Godot, Unity, and any engine behind a C interface. A
/// tick goes like this:
///
/// 1. Obey the [commands](Self::drain_commands), so that probes can meet a new prop. Copy the changed bodies out with
///    [`write_bodies`](Self::write_bodies), and the engine's bodies in with [`read_bodies`](Self::read_bodies).
/// 2. Call [`Simulation::begin_tick_with`], with the [`Queries`] that tell of the engine's colliders.
/// 3. Obey the commands and copy the bodies out again. Apply each body's [filter](BufferedBody::filter) and the
///    [pushes](Self::drain_pushes).
/// 4. Step the engine.
/// 5. Copy in the bodies and the [hull contacts](Self::read_hull_contacts), call [`Simulation::end_tick_with`], and copy
///    the bodies out.
///
/// An engine that gives no turn after its step may take the fifth step at the start of the next tick, before the first.
///
/// With no engine at all, just call [`Simulation::tick`]. Vehicles then meet the tracks and each other, and nothing else:
///
/// ```
/// use trackbound::glam::dvec3;
/// use trackbound::host::BufferedHost;
/// use trackbound::prelude::*;
///
/// let line = Spline::new(&[dvec3(0.0, 0.0, 0.0), dvec3(0.0, 0.0, -500.0)], false)?;
/// let stage = Stage::new(Network::new([Track::builder(&line).build()?]));
/// let mut sim = Simulation::new(BufferedHost::new(), stage, 60.0)?;
/// let car = sim.add_racer(Entrant::new(Settings::grip(), Start::at(TrackId(0), 10.0)))?;
/// sim.set_controls(car, Controls::default().with_throttle(1.0));
/// for _ in 0..120 {
///     sim.tick();
/// }
/// assert!(sim.racers()[0].body().position.z < -25.0);
/// # Ok::<(), trackbound::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "mirror", alias = "headless", alias = "command buffer")]
pub struct BufferedHost {
    bodies: IndexMap<BodyId, BufferedBody, FnvBuildHasher>,
    commands: Vec<Command>,
    pushes: Vec<Push>,
    scenery: Scenery,
    /// Whether the game has lent its queries. It does so only for half a tick at a time.
    pub(super) can_probe: bool,
    /// The ids that the game has chosen for the next bodies, with the first last.
    chosen_ids: Vec<BodyId>,
    /// How many ids the host has made up.
    generated_ids: u64,
}

/// A [`BufferedHost`]'s copy of a vehicle's or a prop's body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BufferedBody {
    /// The pose and the velocities.
    pub body: Body,
    /// How the engine must collide a vehicle in this tick.
    pub filter: Filter,
    /// Whether the simulation has changed the body, and the engine has yet to be given it.
    pub is_dirty: bool,
    /// What the engine's last step found touching a vehicle.
    pub contacts: HullContacts,
    /// A vehicle's [own gravity](BufferedHost::set_gravity), in m/s².
    pub gravity: Option<Vec3>,
}

impl BufferedBody {
    /// A `body` that the engine has yet to be given.
    pub fn new(body: Body) -> Self {
        Self { body, filter: Filter::default(), is_dirty: true, contacts: HullContacts::default(), gravity: None }
    }
}

/// What an engine has for probes to meet. Saying so spares the probes that could find nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scenery {
    /// There is no ground but the tracks.
    Empty,
    /// There is ground, and none of it is [magnetic](Hit::magnet).
    Plain,
    /// There may be ground of any kind.
    #[default]
    Magnetic,
}

/// A body or a collider that the engine behind a [`BufferedHost`] must make, change or take away.
///
/// Each stands for the method of [`Host`] that has its name, which says what the engine must do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the parameters of the method that each variant links to")]
pub enum Command {
    /// Make a fixed collider of a track's mesh, as for [`Host::add_track`].
    AddTrack(Mesh),
    /// Take away the collider of every track, as for [`Host::clear_tracks`].
    ClearTracks,
    /// Make a vehicle's body, as for [`Host::add_vehicle`].
    AddVehicle { id: BodyId, settings: Box<Settings>, body: Body, ghost: bool },
    /// Give a vehicle's body the mass and the colliders of new settings, as for [`Host::reshape_vehicle`].
    ReshapeVehicle { id: BodyId, settings: Box<Settings>, ghost: bool },
    /// Make a prop's body, as for [`Host::add_prop`].
    AddProp { id: BodyId, prop: Prop, tag: u64 },
    /// Give a prop a new shape, as for [`Host::reshape_prop`].
    ReshapeProp { id: BodyId, solid: Solid },
    /// Take away a vehicle's or a prop's body, as for [`Host::remove`].
    Remove(BodyId),
}

impl BufferedHost {
    /// The first id that the host makes up. A game may use all below it for its own bodies.
    pub const FIRST_ID: BodyId = BodyId(1 << 63);

    /// A host with no bodies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the next vehicle or prop that is added this `id`, such as that of an entity which the game has made for
    /// it. No other body may have it.
    pub fn set_next_id(&mut self, id: BodyId) {
        self.set_next_ids([id]);
    }

    /// Gives the next bodies that are added these `ids`, in order, in place of any that were chosen before. A vehicle's own
    /// body comes before those of its trailers.
    pub fn set_next_ids(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        self.chosen_ids = ids.into_iter().collect();
        self.chosen_ids.reverse();
    }

    /// Says what the engine has for probes to meet.
    pub fn set_scenery(&mut self, scenery: Scenery) {
        self.scenery = scenery;
    }

    /// Gives one vehicle's body a `gravity` of its own, in m/s², or with `None` the simulation's again. One that is not
    /// finite counts as `None`. A recording does not hold it.
    pub fn set_gravity(&mut self, id: BodyId, gravity: Option<Vec3>) {
        if let Some(copy) = self.bodies.get_mut(&id) {
            copy.gravity = gravity.filter(|gravity| gravity.is_finite());
        }
    }

    /// Every vehicle's and prop's body. The order is the same on every run.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &BufferedBody)> {
        self.bodies.iter().map(|(&id, body)| (id, body))
    }

    /// The body that has this `id`.
    pub fn body(&self, id: BodyId) -> Option<&BufferedBody> {
        self.bodies.get(&id)
    }

    /// Takes a body out, with no command for the engine. The simulation passes over a racer that has no body, so it
    /// keeps its place, its speed and its laps until it is [resumed](Self::resume). A push or a teleport in that time does
    /// not reach the body.
    pub fn suspend(&mut self, id: BodyId) -> Option<BufferedBody> {
        self.bodies.swap_remove(&id)
    }

    /// Puts back a body that was [suspended](Self::suspend), for the engine to be given again.
    pub fn resume(&mut self, id: BodyId, body: BufferedBody) {
        self.bodies.insert(id, BufferedBody { is_dirty: true, ..body });
    }

    /// Copies the engine's bodies in. `read` is given each id with the last copy, and answers with the engine's body, or
    /// with `None` if it has none yet. A [dirty](BufferedBody::is_dirty) body is newer than the engine's, and is kept.
    pub fn read_bodies(&mut self, mut read: impl FnMut(BodyId, &Body) -> Option<Body>) {
        for (&id, copy) in self.bodies.iter_mut().filter(|(_, copy)| !copy.is_dirty) {
            if let Some(body) = read(id, &copy.body) {
                copy.body = body;
            }
        }
    }

    /// Asks of each body what is [touching it](BufferedBody::contacts). Call it after the engine's step.
    pub fn read_hull_contacts(&mut self, mut contacts: impl FnMut(BodyId) -> HullContacts) {
        for (&id, copy) in &mut self.bodies {
            copy.contacts = contacts(id);
        }
    }

    /// Copies each [dirty](BufferedBody::is_dirty) body out. `write` answers whether the engine took it. One that the
    /// engine has not made yet stays dirty, and is offered again.
    pub fn write_bodies(&mut self, mut write: impl FnMut(BodyId, &Body) -> bool) {
        for (&id, copy) in self.bodies.iter_mut().filter(|(_, copy)| copy.is_dirty) {
            copy.is_dirty = !write(id, &copy.body);
        }
    }

    /// Takes the commands that the engine has yet to obey, in order. They pile up until they are taken.
    pub fn drain_commands(&mut self) -> std::vec::Drain<'_, Command> {
        self.commands.drain(..)
    }

    /// Takes the impulses that wheels have given in this tick to the bodies that they stand on. Spread each over the
    /// tick as a force, or a light crate will rattle.
    pub fn drain_pushes(&mut self) -> std::vec::Drain<'_, Push> {
        self.pushes.drain(..)
    }

    /// Keeps a new `body` under the id that the game chose, or else under one that is made up.
    fn insert(&mut self, body: BufferedBody) -> BodyId {
        let id = self.chosen_ids.pop().unwrap_or_else(|| {
            self.generated_ids += 1;
            BodyId(Self::FIRST_ID.0 + self.generated_ids - 1)
        });
        self.bodies.insert(id, body);
        id
    }

    /// Corrects the velocity in a `hit` that the engine found, if the body that was hit is dirty.
    ///
    /// A platform is given its next velocities just before the wheels look for ground, and the engine has yet to hear of
    /// them. With the engine's, every rider would be a tick behind.
    pub(super) fn with_newest_velocity(&self, mut hit: Hit) -> Hit {
        if let Some(carrier) = hit.carrier
            && let Some(copy) = self.bodies.get(&carrier.body)
            && copy.is_dirty
        {
            hit.velocity = copy.body.velocity + copy.body.angular_velocity.cross(hit.point - copy.body.position);
        }
        hit
    }
}

impl Host for BufferedHost {
    fn name(&self) -> &'static str {
        "buffered"
    }

    fn add_track(&mut self, mesh: &Mesh) {
        self.commands.push(Command::AddTrack(mesh.clone()));
    }

    fn clear_tracks(&mut self) {
        self.commands.push(Command::ClearTracks);
    }

    fn add_vehicle(&mut self, settings: &Settings, body: &Body, ghost: bool) -> BodyId {
        let id = self.insert(BufferedBody::new(*body));
        self.commands.push(Command::AddVehicle { id, settings: settings.clone().into(), body: *body, ghost });
        id
    }

    fn reshape_vehicle(&mut self, id: BodyId, settings: &Settings, ghost: bool) {
        self.commands.push(Command::ReshapeVehicle { id, settings: settings.clone().into(), ghost });
    }

    fn remove(&mut self, id: BodyId) {
        self.bodies.swap_remove(&id);
        self.commands.push(Command::Remove(id));
    }

    fn add_prop(&mut self, prop: &Prop, tag: u64) -> BodyId {
        let at_rest = Body { position: prop.position, rotation: prop.rotation, ..Body::default() };
        // The command says where the prop is, so the engine need not be given its body too.
        let id = self.insert(BufferedBody { is_dirty: false, ..BufferedBody::new(at_rest) });
        self.commands.push(Command::AddProp { id, prop: prop.clone(), tag });
        id
    }

    fn reshape_prop(&mut self, id: BodyId, solid: &Solid) {
        self.commands.push(Command::ReshapeProp { id, solid: solid.clone() });
    }

    fn read(&self, id: BodyId) -> Option<Body> {
        self.bodies.get(&id).map(|copy| copy.body)
    }

    fn write(&mut self, id: BodyId, body: &Body) {
        if let Some(copy) = self.bodies.get_mut(&id) {
            copy.body = *body;
            copy.is_dirty = true;
        }
    }

    fn filter(&mut self, id: BodyId, filter: Filter) {
        if let Some(copy) = self.bodies.get_mut(&id) {
            copy.filter = filter;
        }
    }

    fn push(&mut self, push: &Push) {
        self.pushes.push(*push);
    }

    /// Probes find nothing here. They go to the queries that [`Simulation::begin_tick_with`] is given.
    fn probe(&self, _: BodyId, _: &Probe) -> Option<Hit> {
        None
    }

    fn has_ground(&self) -> bool {
        self.can_probe && self.scenery != Scenery::Empty
    }

    fn has_magnet(&self) -> bool {
        self.can_probe && self.scenery == Scenery::Magnetic
    }

    fn is_hull_down(&self, id: BodyId) -> bool {
        self.bodies.get(&id).is_some_and(|copy| copy.contacts.is_down)
    }

    fn knock(&self, id: BodyId) -> Option<Knock> {
        self.bodies.get(&id)?.contacts.knock
    }

    fn gravity(&self, id: BodyId) -> Option<Vec3> {
        self.bodies.get(&id)?.gravity
    }

    /// Stands in for an engine: it moves each body by its velocities, collides nothing, and drops the commands.
    fn advance(&mut self, _gravity: Vec3, dt: f32) {
        self.commands.clear();
        self.pushes.clear();
        for copy in self.bodies.values_mut() {
            copy.body = copy.body.advanced(dt);
            copy.is_dirty = true;
        }
    }
}

/// This rolls back the copies of the bodies. An engine behind them must be rolled back by the game.
impl Rewind for BufferedHost {
    type State = Self;

    fn state(&self) -> Self {
        self.clone()
    }

    fn rewind(&mut self, state: &Self) {
        self.clone_from(state);
    }
}
