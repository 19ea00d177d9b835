//! Runs vehicles, drivers and laps inside a physics engine, one tick at a time.
//!
//! A tick has four phases:
//!
//! 1. **Step.** Each vehicle turns its controls into new velocities.
//! 2. **Pair.** Vehicles that are about to hit each other are told to look ahead.
//! 3. The [`Host`] integrates and collides.
//! 4. **Settle.** Each vehicle corrects a pose that the host pushed into the road or a barrier.

mod control;
mod finish;
mod host;
mod race;
mod racer;
mod spec;
mod trains;

use std::hash::Hasher;

use glam::Vec3;

pub use finish::{Ending, Finish};
use host::View;
pub use host::{Filter, Host};
use race::Race;
pub use racer::{Event, Racer, Record};
pub use spec::SpecSheet;

use crate::Error;
use crate::error::Allowed;
use crate::race::{Entrant, Plans, Route};
use crate::rail::{Comfort, ComfortWatch, Ride};
use crate::scene::{Prop, Stage};
use crate::track::{Detail, Kind, Mesh, Network, Track, TrackId};
use crate::vehicle::{Body, BodyId, Pairs, Start, Surface, Vehicle, World};

/// A track's mesh for the host: within 2 cm of the true surface, or coarser if the track is so large that that would
/// take over a million vertices. Vehicles ride the true surface, so only crates can tell.
fn collision_mesh(track: &Track) -> Mesh {
    let within = |tolerance: f64| track.mesh_within(Detail::Tolerance(tolerance), 1_000_000).ok();
    [0.02, 0.2, 2.0, 1000.0].into_iter().find_map(within).unwrap_or_default()
}

/// Props have the tags from this one up, in order. A game's own colliders may use all below it.
const FIRST_PROP: u64 = 1 << 63;

/// Names one racer: its position in the order of spawning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RacerId(pub usize);

/// Tracks and vehicles in a host, at a fixed tick rate.
#[derive(Debug)]
pub struct Simulation<H> {
    host: H,
    tracks: Network,
    gravity: Vec3,
    hz: f64,
    ticks: u64,
    racers: Vec<Racer>,
    ride: Ride,
    /// The limits for a new train, and the watch on each.
    comfort: (Comfort, Vec<ComfortWatch>),
    props: Vec<(BodyId, Prop)>,
    plans: Plans,
    pairs: Pairs,
    events: Vec<(RacerId, Event)>,
}

impl<H: Host> Simulation<H> {
    /// Puts a `stage` into `host`, to run at `hz` ticks a second.
    ///
    /// # Errors
    /// If `hz` is not from 10 to 10,000, the gravity, a mesh or a prop is out of range, or an entrant cannot be [spawned](Self::spawn).
    pub fn new(mut host: H, stage: Stage, hz: f64) -> Result<Self, Error> {
        let Stage { tracks, gravity, entrants, trains, sections, comfort, props: given, mut meshes } = stage;
        Allowed(10.0..=10_000.0, "Hz").check("hz", hz)?;
        let ride = Ride::new(&tracks, &sections, gravity)?;
        comfort.check().map_err(|error| error.within("comfort"))?;
        let (gravity, comfort) = (gravity.as_vec3(), (comfort, Vec::new()));
        for (index, track) in tracks.tracks().iter().enumerate() {
            let mesh = meshes.remove(&TrackId(index)).unwrap_or_else(|| collision_mesh(track));
            mesh.check().map_err(|error| error.within_item("meshes", index))?;
            host.add_track(&mesh);
        }
        let (racers, props, plans, pairs, events) = Default::default();
        let mut simulation =
            Self { host, tracks, gravity, hz, ticks: 0, racers, ride, comfort, props, plans, pairs, events };
        for (index, prop) in given.into_iter().enumerate() {
            simulation.add_prop(prop).map_err(|error| error.within_item("prop", index))?;
        }
        for (index, entrant) in entrants.into_iter().enumerate() {
            simulation.spawn(entrant).map_err(|error| error.within_item("vehicle", index))?;
        }
        for (index, train) in trains.into_iter().enumerate() {
            simulation.add_train(train).map_err(|error| error.within_item("train", index))?;
        }
        Ok(simulation)
    }

    /// Adds a prop.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn add_prop(&mut self, prop: Prop) -> Result<BodyId, Error> {
        prop.check()?;
        let as_now = prop.waves_at(self.time()).map(|solid| Prop { solid, ..prop.clone() });
        let id = self.host.add_prop(as_now.as_ref().unwrap_or(&prop), FIRST_PROP + self.props.len() as u64);
        prop.platform_at(self.time(), self.dt()).inspect(|body| self.host.write(id, body));
        self.props.push((id, prop));
        Ok(id)
    }

    /// Adds a vehicle.
    ///
    /// # Errors
    /// If a setting or the start is out of range.
    pub fn spawn(&mut self, entrant: Entrant) -> Result<RacerId, Error> {
        let world = World::new(&self.tracks).with_gravity(self.gravity);
        let mut vehicle = Vehicle::new(entrant.settings.clone())?;
        let body = vehicle.start(&entrant.start, &world)?;
        let home = match entrant.start {
            Start::OnTrack { track, place, .. } => Some((track, place)),
            Start::Free(_) => self
                .tracks
                .nearest_where(body.position.as_dvec3(), f64::INFINITY, |_, track| track.kind() == Kind::Road)
                .map(|(id, at)| (id, at.place)),
        };
        entrant.route.as_ref().map_or(Ok(()), |route| route.check(&self.tracks))?;
        let race = home.map(|(track, place)| {
            let route = entrant.route.clone().unwrap_or_else(|| Route::along(track, &self.tracks.tracks()[track.0]));
            let distance = route.locate(&self.tracks, (track, place.distance), 0.0).unwrap_or(0.0);
            Race::new(route, distance, place.offset)
        });
        let id = self.host.spawn(&entrant.settings, &body, entrant.ghost);
        let mut racer = Racer::new(entrant, id, vehicle, body, race, &world);
        racer.replan(&world, &mut self.plans);
        self.racers.push(racer);
        Ok(RacerId(self.racers.len() - 1))
    }

    /// Runs one tick.
    pub fn tick(&mut self) {
        self.events.clear();
        self.host.prepare();
        self.step();
        self.pair();
        self.ticks += 1;
        self.shift_terrain();
        self.host.advance(self.gravity, self.dt() as f32);
        self.move_platforms();
        self.settle();
        self.run_trains();
    }

    fn shift_terrain(&mut self) {
        let time = self.time();
        for (id, prop) in self.props.iter().filter(|(_, prop)| prop.is_shifting()) {
            prop.waves_at(time).inspect(|solid| self.host.reshape_prop(*id, solid));
        }
    }

    /// They get the next tick's velocities before the wheels look, so that no rider is a tick behind.
    fn move_platforms(&mut self) {
        let (time, dt) = (self.time(), self.dt());
        for (id, prop) in &self.props {
            prop.platform_at(time, dt).inspect(|body| self.host.write(*id, body));
        }
    }

    fn step(&mut self) {
        let (dt, bare) = (self.dt(), World::new(&self.tracks).with_gravity(self.gravity));
        for (index, racer) in self.racers.iter_mut().enumerate() {
            let Some(body) = self.host.read(racer.id) else { continue };
            let view = View(&self.host, racer.id);
            let world = bare.with_surroundings(&view);
            racer.body = body;
            racer.recover(&world, dt, |event| self.events.push((RacerId(index), event)));
            racer.drive(&self.tracks, dt);

            let mut body = racer.body;
            let request = racer.vehicle.step(&mut body, racer.controls, &world, dt as f32);
            self.host.write(racer.id, &body);
            request.pushes().iter().for_each(|push| self.host.push(push));
            racer.wanted = Filter { track_mesh: request.meets_track_mesh(), look_ahead: 0.0 };
            if let Some(bumper) = &racer.bumper {
                self.pairs.add(index, bumper, &body, dt as f32);
            }
        }
    }

    fn pair(&mut self) {
        self.pairs.drain(|pair, closing| {
            for index in pair {
                let wanted = &mut self.racers[index].wanted;
                wanted.look_ahead = wanted.look_ahead.max(closing);
            }
        });
        for racer in self.racers.iter_mut().filter(|racer| racer.filter != racer.wanted) {
            racer.filter = racer.wanted;
            self.host.filter(racer.id, racer.filter);
        }
    }

    fn settle(&mut self) {
        let (dt, bare) = (self.dt(), World::new(&self.tracks).with_gravity(self.gravity));
        for (index, racer) in self.racers.iter_mut().enumerate() {
            let Some(moved) = self.host.read(racer.id) else { continue };
            let mut body = moved;
            racer.vehicle.settle(&mut body, &bare.with_surroundings(&View(&self.host, racer.id)));
            if body != moved {
                self.host.write(racer.id, &body);
            }
            racer.score(body, &bare, dt, |event| self.events.push((RacerId(index), event)));
        }
    }

    /// Each prop, with the host's name for its body.
    pub fn props(&self) -> &[(BodyId, Prop)] {
        &self.props
    }

    /// The tag of the zone or the prop that a wheel stands on.
    pub fn tag(&self, surface: Surface) -> Option<&str> {
        match surface {
            Surface::Track { track, zone } => self.tracks.get(track)?.zones().get(zone?)?.tag.as_deref(),
            Surface::Host { tag } => {
                self.props.get(usize::try_from(tag.checked_sub(FIRST_PROP)?).ok()?)?.1.tag.as_deref()
            }
        }
    }

    /// Every racer, in order of id.
    pub fn racers(&self) -> &[Racer] {
        &self.racers
    }

    /// The racer with this id.
    pub fn racer(&self, id: RacerId) -> Option<&Racer> {
        self.racers.get(id.0)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[(RacerId, Event)] {
        &self.events
    }

    /// The tracks.
    pub fn tracks(&self) -> &Network {
        &self.tracks
    }

    /// The physics engine.
    pub fn host(&self) -> &H {
        &self.host
    }

    /// The physics engine, to add bodies and colliders of your own.
    pub fn host_mut(&mut self) -> &mut H {
        &mut self.host
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The length of a tick, in seconds.
    pub fn dt(&self) -> f64 {
        1.0 / self.hz
    }

    /// The simulated time, in seconds.
    pub fn time(&self) -> f64 {
        self.ticks as f64 / self.hz
    }

    /// A digest of every bit of every vehicle's and train's pose and velocities. Runs that have parted ways differ in it.
    pub fn hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        for Body { position, rotation, velocity, angular_velocity } in self.racers.iter().map(Racer::body) {
            let vectors = [position, velocity, angular_velocity].into_iter().flat_map(Vec3::to_array);
            vectors.chain(rotation.to_array()).for_each(|number| hasher.write(&number.to_le_bytes()));
        }
        for train in self.ride.trains() {
            [train.travelled(), train.velocity()].iter().for_each(|number| hasher.write(&number.to_le_bytes()));
        }
        hasher.finish()
    }
}
