//! Many cars or hovercraft on one road, with no physics engine, for reinforcement learning and for searching for
//! tunings. It needs the `fleet` feature.
//!
//! ```
//! use trackbound::curve::Spline;
//! use trackbound::fleet::{Control, Fleet, Options, Reading};
//! use trackbound::glam::dvec3;
//! use trackbound::race::{Driver, Entrant};
//! use trackbound::track::{Track, TrackId};
//! use trackbound::vehicle::{Settings, Start};
//!
//! let curve = Spline::new(&[dvec3(0.0, 0.0, 0.0), dvec3(0.0, 0.0, -500.0)], false)?;
//! let mut fleet = Fleet::new(Track::builder(&curve).build()?, Options::default())?;
//! let car = Entrant::new(Settings::grip(), Start::at(TrackId(0), 20.0)).with_driver(Driver::Player);
//! for _ in 0..1000 {
//!     fleet.add(&car)?;
//! }
//!
//! // A row for each car: each presses the throttle a little harder than the last.
//! let throttles: Vec<f32> = (0..1000).map(|car| car as f32 / 1000.0).collect();
//! fleet.control(&[Control::Throttle], &throttles)?;
//! fleet.run(180);
//!
//! let mut seen = vec![0.0; 2 * 1000];
//! fleet.observe(&[Reading::Progress, Reading::ForwardSpeed], &mut seen)?;
//! assert!(seen[0].abs() < 0.001 && seen[2 * 999] > 40.0);
//! # Ok::<(), trackbound::Error>(())
//! ```
//!
//! Vehicles are stepped side by side, in the widest SIMD lanes that the processor has. They may scrape a barrier, fly and
//! land there. One that tumbles, leaves the road or crosses a pipe takes its own [step](Vehicle::step) until that is over,
//! which is many times as slow. The results have the same bits for any lanes and any threads.

#[cfg(target_arch = "x86_64")]
mod avx;
mod batch;
mod bends;
mod buttons;
mod chunk;
mod control;
mod driver;
mod edges;
mod episode;
mod events;
mod flight;
mod hover;
mod lanes;
mod model;
mod range;
mod reading;
mod review;
mod ride;
mod road;
mod roster;
mod scalar;
mod space;
mod state;
mod suitability;
mod travel;
mod wheels;
mod workers;

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

pub use control::Control;
pub use episode::{Ending, Episode};
pub use events::FleetEvent;
pub use reading::Reading;

use crate::error::{Allowed, refuse_any};
use crate::race::plan::course::steps_on;
use crate::race::{Route, Style};
use crate::sim::check_rate;
use crate::track::{Kind, Network, Track, TrackId};
use crate::vehicle::{Vehicle, World};
use crate::{Error, GRAVITY};
use driver::{LanePlan, LanePlans};

/// How a fleet runs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The ticks in a second. The default is 60.
    pub hz: f64,
    /// The gravity, in m/s².
    pub gravity: Vec3,
    /// How many threads step the fleet. With 1, the thread that calls does it all. With 0, the default, rayon's current
    /// pool does, which has every core.
    pub threads: usize,
    /// The most vehicles to step side by side: AVX-512 has 16 lanes, AVX2 has 8, and every other processor
    /// and WebAssembly have 4. The default is all that the processor has.
    pub lanes: usize,
    /// Whether the fleet keeps [events](Fleet::events). By default it does not, since a long run has very many.
    pub events: bool,
    /// What makes a vehicle [done](Fleet::done).
    pub episode: Episode,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            hz: 60.0,
            gravity: GRAVITY.as_vec3(),
            threads: 0,
            lanes: usize::MAX,
            events: false,
            episode: Episode::default(),
        }
    }
}

impl Options {
    /// Sets the [tick rate](Self::hz).
    #[must_use]
    pub const fn with_hz(self, hz: f64) -> Self {
        Self { hz, ..self }
    }

    /// Sets the [gravity](Self::gravity).
    #[must_use]
    pub const fn with_gravity(self, gravity: Vec3) -> Self {
        Self { gravity, ..self }
    }

    /// Sets the [threads](Self::threads).
    #[must_use]
    pub const fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the most [lanes](Self::lanes).
    #[must_use]
    pub const fn with_lanes(self, lanes: usize) -> Self {
        Self { lanes, ..self }
    }

    /// Sets whether the fleet keeps [events](Self::events).
    #[must_use]
    pub const fn with_events(self, events: bool) -> Self {
        Self { events, ..self }
    }

    /// Sets what ends an [episode](Self::episode).
    #[must_use]
    pub const fn with_episode(self, episode: Episode) -> Self {
        Self { episode, ..self }
    }
}

/// What all the vehicles of a fleet stand on.
#[derive(Clone, Copy, Default, PartialEq)]
struct Layout {
    hovers: bool,
    supports: usize,
}

/// What all of a fleet shares.
struct Course {
    /// The fleet's one track, as a network.
    tracks: Network,
    road: road::Road,
    route: Route,
    /// How many steps any plan for the road has.
    plan_steps: f32,
    gravity: Vec3,
    hz: f64,
    dt: f32,
    layout: Layout,
}

impl Course {
    fn track(&self) -> &Track {
        &self.tracks.tracks()[0]
    }

    fn world(&self) -> World<'_> {
        World::new(&self.tracks).with_gravity(self.gravity)
    }
}

/// What one vehicle is, and how the automatic driver drives it. Vehicles that are alike share it.
struct SharedModel {
    vehicle: Arc<Vehicle>,
    /// The automatic driver's style, if that has the vehicle.
    style: Option<Style>,
    plan: Option<Arc<LanePlan>>,
    extents: model::Extents<f32>,
    suits_lanes: bool,
    has_wings: bool,
    /// Whether the vehicle has both wheels and thrusters.
    has_both: bool,
}

/// Vehicles on one road, which pass through each other. They may differ in every setting, but all have the same number
/// of wheels or of thrusters.
#[doc(alias = "batch", alias = "vector environment", alias = "reinforcement learning", alias = "SIMD")]
pub struct Fleet {
    course: Course,
    chunks: Vec<Box<dyn chunk::Chunk>>,
    workers: workers::Workers,
    most_lanes: usize,
    keeps_events: bool,
    episode: Episode,
    last_model: Option<Arc<roster::CachedModel>>,
    /// What the last vehicle without the automatic driver shares, and what the last with it does.
    last_shared: [Option<Arc<SharedModel>>; 2],
    plans: LanePlans,
    ticks: u64,
    steps_alone: u64,
}

impl Fleet {
    /// An empty fleet on a `track`, which a [`Start`](crate::vehicle::Start) knows as `TrackId(0)`.
    ///
    /// # Errors
    /// If the track is not a road, or an option is out of range.
    pub fn new(track: Track, options: Options) -> Result<Self, Error> {
        let Options { hz, gravity, threads, lanes, events, episode } = options;
        refuse_any(&[("track", track.kind() != Kind::Road)], "a fleet needs a road")?;
        check_rate(hz).and(Allowed::GRAVITY.check_all("gravity", gravity.to_array()))?;
        episode.check().map_err(|error| error.within("episode"))?;
        let workers = workers::Workers::new(threads).map_err(|error| error.within("threads"))?;
        let course = Course {
            road: road::Road::new(&track),
            route: Route::along(TrackId(0), &track),
            plan_steps: steps_on(&track) as f32,
            tracks: Network::new([track]),
            gravity,
            hz,
            dt: hz.recip() as f32,
            layout: Layout::default(),
        };
        Ok(Self {
            course,
            chunks: Vec::new(),
            workers,
            most_lanes: lanes,
            keeps_events: events,
            episode,
            last_model: None,
            last_shared: [None, None],
            plans: LanePlans::default(),
            ticks: 0,
            steps_alone: 0,
        })
    }

    /// Runs one tick.
    pub fn tick(&mut self) {
        self.run(1);
    }

    /// Runs so many `ticks`. It gives the same as running them one by one, and the threads wait for each other only once.
    pub fn run(&mut self, ticks: u32) {
        let ticks = self.ticks + 1..self.ticks + 1 + u64::from(ticks);
        let course = &self.course;
        let run = |chunk: &mut Box<dyn chunk::Chunk>| chunk.run(ticks.clone(), course);
        self.steps_alone += match self.workers.is_idle(self.chunks.len()) {
            true => self.chunks.iter_mut().map(run).sum::<u64>(),
            false => self.workers.work(|| self.chunks.par_iter_mut().with_max_len(1).map(run).sum::<u64>()),
        };
        self.ticks = ticks.end - 1;
    }

    /// How many vehicles the fleet has.
    pub fn len(&self) -> usize {
        self.chunks.last().map_or(0, |last| (self.chunks.len() - 1) * chunk::CHUNK_SIZE + last.scalars().len())
    }

    /// Whether the fleet has no vehicles.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// The fleet's road.
    pub fn track(&self) -> &Track {
        self.course.track()
    }

    /// The fleet's road as a network, which is what a [`Racer`](crate::sim::Racer) asks for.
    pub fn tracks(&self) -> &Network {
        &self.course.tracks
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The simulated time, in seconds.
    pub fn time(&self) -> f64 {
        self.ticks as f64 / self.course.hz
    }

    /// How many vehicles the fleet steps side by side, or 0 while it has none.
    pub fn lanes(&self) -> usize {
        self.chunks.first().map_or(0, |chunk| chunk.lanes())
    }

    /// How many steps the vehicles have taken outside the lanes. If the fleet is slow, this is likely to be why.
    pub fn steps_alone(&self) -> u64 {
        self.steps_alone
    }
}

impl std::fmt::Debug for Fleet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fleet").field("len", &self.len()).field("ticks", &self.ticks).finish_non_exhaustive()
    }
}
