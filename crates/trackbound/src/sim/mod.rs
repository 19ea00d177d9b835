//! Runs vehicles, drivers and laps inside a physics engine, one tick at a time.
//!
//! A tick has four phases:
//!
//! 1. **Step.** Each vehicle turns its controls into new velocities.
//! 2. **Pair.** Vehicles that are about to hit each other are told to look ahead.
//! 3. The [`Host`] integrates and collides.
//! 4. **Settle.** Each vehicle corrects a pose that the host pushed into the road or a barrier.

mod clock;
mod control;
mod event;
mod field;
mod finish;
mod host;
mod race;
mod racer;
mod saved;
mod snapshot;
mod spec;
mod tick;
mod trains;

use std::hash::Hasher;
use std::sync::Arc;

use glam::Vec3;

pub use clock::{Clock, Latch, Skip};
pub use event::{Event, Input};
use field::Field;
pub use finish::{Ending, Finish};
pub use host::{Filter, Host};
use race::Race;
pub use racer::{Racer, Record};
pub use saved::SavedGame;
pub use snapshot::{Rewind, Snapshot};
pub use spec::SpecSheet;

use crate::Error;
use crate::error::Allowed;
use crate::race::{Checkpoints, Entrant, Plans, Route, Rules, Style};
use crate::rail::{Comfort, ComfortWatch, Ride};
use crate::scene::{Movement, Prop, Stage};
use crate::track::{Detail, Kind, Mesh, Network, Track, TrackId};
use crate::vehicle::{Body, BodyId, Pairs, Start, Surface, Vehicle, World};

/// It goes up with any change to what the same inputs give. A recording can only be run again under its own.
pub const PHYSICS_VERSION: u32 = 1;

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
    props: Arc<Vec<(BodyId, Prop)>>,
    rules: Rules,
    field: Field,
    plans: Plans,
    pairs: Pairs,
    events: Vec<(RacerId, Event)>,
    /// What was refused since the last tick, for the next to tell of.
    refusals: Vec<(RacerId, Event)>,
}

impl<H: Host> Simulation<H> {
    /// Puts a `stage` into `host`, to run at `hz` ticks a second.
    ///
    /// # Errors
    /// If `hz` is not from 10 to 10,000, the gravity, a mesh or a prop is out of range, or an entrant cannot be [spawned](Self::spawn).
    pub fn new(mut host: H, stage: Stage, hz: f64) -> Result<Self, Error> {
        let Stage { tracks, gravity, entrants, trains, sections, comfort, props: given, mut meshes, rules } = stage;
        clock::check_rate(hz)?;
        rules.check().map_err(|error| error.within("race"))?;
        let ride = Ride::new(&tracks, &sections, gravity)?;
        comfort.check().map_err(|error| error.within("comfort"))?;
        let (gravity, comfort) = (gravity.as_vec3(), (comfort, Vec::new()));
        for (index, track) in tracks.tracks().iter().enumerate() {
            let mesh = meshes.remove(&TrackId(index)).unwrap_or_else(|| collision_mesh(track));
            mesh.check().map_err(|error| error.within_item("meshes", index))?;
            host.add_track(&mesh);
        }
        let (racers, props, plans, pairs, events, refusals, field) = Default::default();
        let mut simulation = Self {
            host,
            tracks,
            gravity,
            hz,
            ticks: 0,
            racers,
            ride,
            comfort,
            props,
            rules,
            field,
            plans,
            pairs,
            events,
            refusals,
        };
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
        Arc::make_mut(&mut self.props).push((id, prop));
        Ok(id)
    }

    /// Adds a vehicle.
    ///
    /// # Errors
    /// If a setting or the start is out of range.
    pub fn spawn(&mut self, entrant: Entrant) -> Result<RacerId, Error> {
        let world = World::new(&self.tracks).with_gravity(self.gravity);
        Allowed(0.0..=1.0, "").check_all("skill", entrant.skill)?;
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
            let on_branch = || Some(route.locate_on_branch(&self.tracks, (track, place.distance), 0.0)?.0);
            let distance = route.locate(&self.tracks, (track, place.distance), 0.0).or_else(on_branch).unwrap_or(0.0);
            Race::new(route, distance, entrant.skill.map_or(Style::Lane(place.offset), Style::Racing), &self.rules)
        });
        let id = self.host.spawn(&entrant.settings, &body, entrant.ghost);
        let mut racer = Racer::new(entrant, id, vehicle, body, race, &world);
        racer.checkpoints = (!self.rules.gates.is_empty()).then(|| Checkpoints::new(&self.rules.gates));
        racer.replan(&world, &mut self.plans);
        self.racers.push(racer);
        Ok(RacerId(self.racers.len() - 1))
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

    /// The rules of the race.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The seconds until the racers are let go, or 0.
    pub fn countdown(&self) -> f64 {
        ((self.rules.countdown * self.hz).round() - self.ticks as f64).max(0.0) / self.hz
    }

    /// The ticks in a second.
    pub fn hz(&self) -> f64 {
        self.hz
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

    /// A digest of every bit of the pose and velocities of every vehicle, train and moving prop. Runs that have parted ways differ in it.
    pub fn hash(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        let props = self
            .props
            .iter()
            .filter(|(_, prop)| prop.movement != Movement::Fixed)
            .filter_map(|(id, _)| self.host.read(*id));
        for Body { position, rotation, velocity, angular_velocity } in
            self.racers.iter().map(|racer| racer.body).chain(props)
        {
            let vectors = [position, velocity, angular_velocity].into_iter().flat_map(|vector| vector.to_array());
            vectors.chain(rotation.to_array()).for_each(|number| hasher.write(&number.to_le_bytes()));
        }
        for train in self.ride.trains() {
            [train.travelled(), train.velocity()].iter().for_each(|number| hasher.write(&number.to_le_bytes()));
        }
        hasher.finish()
    }
}
