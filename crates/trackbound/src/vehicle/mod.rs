//! The motion of a free body: springs, wheels, engine, thrusters, magnet and barriers.
//!
//! A [`Vehicle`] works out velocities, and a host integrates them. [`Simulation`](crate::sim::Simulation) runs that
//! loop for you, but it is short enough to own:
//!
//! ```
//! use trackbound::curve::Spline;
//! use trackbound::glam::dvec3;
//! use trackbound::track::{Network, Track, TrackId};
//! use trackbound::vehicle::{Controls, Settings, Start, Vehicle, World};
//!
//! let curve = Spline::new(&[dvec3(0.0, 0.0, 0.0), dvec3(0.0, 0.0, -500.0)], false)?;
//! let tracks = Network::new([Track::builder(&curve).build()?]);
//! let world = World::new(&tracks);
//! let mut car = Vehicle::new(Settings::grip())?;
//! let mut body = car.start(&Start::at(TrackId(0), 0.0), &world)?;
//!
//! let dt = 1.0 / 60.0;
//! for _ in 0..180 {
//!     car.step(&mut body, Controls::default().with_throttle(1.0), &world, dt);
//!     body = body.advanced(dt); // your physics engine's step goes here
//!     car.settle(&mut body, &world);
//! }
//! assert!(body.velocity.length() > 100.0 / 3.6); // 100 km/h within three seconds
//! # Ok::<(), trackbound::Error>(())
//! ```

mod adhesion;
mod air;
mod barrier;
mod body;
mod chassis;
mod controls;
mod drift;
pub(crate) mod drive;
mod floor;
mod grinding;
pub(crate) mod hover;
pub(crate) mod hull;
pub(crate) mod laws;
pub(crate) mod magnet;
#[cfg(feature = "fleet")]
pub(crate) mod memory;
pub(crate) mod pair;
pub(crate) mod parking;
mod restage;
mod row;
mod sense;
mod settings;
mod settle;
mod sketch;
mod spot;
mod start;
pub(crate) mod step;
mod tuned;
pub(crate) mod wheels;
mod wings;
pub(crate) mod world;

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::Vec3;

pub use body::Body;
pub(crate) use chassis::Chassis;
pub use controls::{Controls, Scales};
pub use hover::ThrusterState;
pub(crate) use hull::HullShape;
pub use hull::MAX_HULL_POINTS;
pub(crate) use pair::{Bumper, Pairs};
pub use settings::{
    Air, Barriers, Brakes, Drift, Engine, Gears, Helm, Hover, Hull, Law, MAX_THRUSTERS, MAX_WHEELS, Magnet, PRESETS,
    Pid, Righting, Settings, Spring, Stability, Steering, Thruster, Tyres, Wheel, Wings,
};
pub use sketch::{Stroke, StrokeKind};
pub use start::Start;
pub use wheels::WheelState;
pub(crate) use world::{BodyId, Carrier, Hit, Probe, Push, Request, Surroundings};
pub use world::{Event, Surface, World};

use crate::Error;
use crate::grind::Grinder;
use crate::math::cache::{LINE, prefetch};
use crate::track::{MAX_OVERLAP, Network, Place, SurfaceProjection, TrackId, ZoneId, ZoneWatch};

/// What holds a vehicle up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum State {
    /// A wheel or the hull is on the ground, or a thruster reaches it.
    Ground,
    /// A magnetic road has hold of it.
    Magnet,
    /// Nothing does.
    Air,
    /// Its wings do, or would if it were fast enough.
    Fly,
    /// A rail does.
    Grind,
}

impl State {
    /// Its name in telemetry.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ground => "ground",
            Self::Magnet => "magnet",
            Self::Air => "air",
            Self::Fly => "fly",
            Self::Grind => "grind",
        }
    }
}

/// One tick's events. There is room to leave as many zones as can overlap and enter as many more.
#[derive(Clone, Debug, Default)]
struct Events(ArrayVec<Event, { 2 * MAX_OVERLAP + 8 }>);

impl Events {
    fn push(&mut self, event: Event) {
        _ = self.0.try_push(event);
    }
}

/// A vehicle's settings and the little that it remembers between ticks. The host keeps its [`Body`].
#[derive(Clone, Debug)]
// In this order, so that what every tick needs can be fetched in one piece: that ends with the length of `events`.
#[repr(C)]
pub struct Vehicle {
    /// These two seldom change, so a copy shares them.
    settings: Arc<Settings>,
    chassis: Arc<Chassis>,
    tuned: tuned::Tuned,
    corners: wheels::Corners,
    sensed: sense::Sensed,
    bend: Option<magnet::Bend>,
    aim: Option<grinding::Aim>,
    /// The controls of the last tick, and the tangent of the steering angle that they gave.
    last: Controls,
    steer: f32,
    /// How the track's normal under the vehicle turned in the last tick, in radians per second.
    road_turn: Vec3,
    scales: Scales,
    gearbox: drive::Gearbox,
    drifting: laws::slide::Drifting<f32>,
    flying: bool,
    hovering: bool,
    /// Whether it is in the air by its own jump, and how many seconds it has been off its wheels on the ground.
    leaping: bool,
    lying: f32,
    /// The velocity that the step held back, for settling to add.
    owed: Vec3,
    hold: Option<parking::ParkingAnchor>,
    adhesion: adhesion::Adhesion,
    /// How long it is since a wheel carried a load, in seconds.
    aloft: f32,
    scrape: barrier::Scrape,
    hull_quiet: step::ContactTimer,
    barrier_quiet: step::ContactTimer,
    /// What boost zones gave it in the last tick, for this one to apply, in m/s².
    boost: f32,
    events: Events,
    zones: ZoneWatch,
    request: Request,
    grinder: Grinder,
    craft: hover::Craft,
}

impl Vehicle {
    /// A vehicle that is nowhere yet. [Start](Self::start) it, or just step it with a body of your own.
    ///
    /// # Errors
    /// If a setting is out of range. After that, nothing that the vehicle does can fail.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            chassis: Chassis::new(&settings).into(),
            tuned: tuned::Tuned::new(&settings),
            corners: wheels::Corners::new(settings.wheels.len()),
            sensed: sense::Sensed::default(),
            road_turn: Vec3::ZERO,
            scales: Scales::default(),
            last: Controls::default(),
            steer: 0.0,
            gearbox: drive::Gearbox::default(),
            drifting: Default::default(),
            flying: false,
            hovering: settings.wheels.is_empty(),
            craft: hover::Craft::new(&settings),
            grinder: Grinder::new(settings.grind)?,
            aim: None,
            leaping: false,
            lying: 0.0,
            owed: Vec3::ZERO,
            hold: None,
            adhesion: adhesion::Adhesion::default(),
            aloft: 0.0,
            bend: None,
            scrape: barrier::Scrape::default(),
            hull_quiet: step::ContactTimer::default(),
            barrier_quiet: step::ContactTimer::default(),
            zones: ZoneWatch::default(),
            boost: 0.0,
            events: Events::default(),
            request: Request::default(),
            settings: settings.into(),
        })
    }

    /// Uses another's copy of its settings, if they are equal.
    pub(crate) fn share_settings(&mut self, other: &Self) {
        if self.settings == other.settings {
            self.settings = other.settings.clone();
            self.chassis = other.chassis.clone();
        }
    }

    /// Starts fetching what a tick needs of it.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(self, std::mem::offset_of!(Self, events) + LINE);
        prefetch(&self.zones, 2 * LINE);
        prefetch(&self.request, LINE);
        prefetch(&self.grinder, 2 * LINE);
    }

    /// The same for what it keeps elsewhere. That has to be looked up, so it is best done a while after.
    #[inline(always)]
    pub(crate) fn prefetch_parts(&self) {
        self.corners.prefetch();
    }

    /// What it was made from.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes what it is, between any two ticks. If the mass, the hull or the centre of mass changes, so must the
    /// host's body: [`Simulation::set_settings`](crate::sim::Simulation::set_settings) does both.
    ///
    /// # Errors
    /// If a setting is out of range. Nothing is then changed.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.check()?;
        self.chassis = Chassis::new(&settings).into();
        self.tuned = tuned::Tuned::new(&settings);
        self.corners.resize(settings.wheels.len());
        self.craft.refit(&settings);
        self.grinder.set_settings(settings.grind)?;
        self.settings = settings.into();
        self.sensed.pose = None;
        self.set_mode(&self.last.clone());
        self.keep_gear();
        Ok(())
    }

    /// The height of its centre of mass at rest on the flat, in metres: on its thrusters, while it hovers.
    #[inline]
    pub fn ride_height(&self) -> f32 {
        if self.hovering { self.craft.ride_height } else { self.chassis.ride_height }
    }

    /// The controls of its last step.
    pub fn controls(&self) -> Controls {
        self.last
    }

    /// What the game multiplies it by.
    pub fn scales(&self) -> Scales {
        self.scales
    }

    /// Sets them, until they are set again.
    pub fn set_scales(&mut self, scales: Scales) {
        self.scales = scales.in_range();
    }

    /// What holds it up.
    pub fn state(&self) -> State {
        match &self.sensed {
            _ if self.grinder.place().is_some() => State::Grind,
            _ if self.flying => State::Fly,
            sensed if sensed.plane.is_some() => State::Magnet,
            sensed if sensed.on_ground || self.hull_quiet.is_recent() => State::Ground,
            _ => State::Air,
        }
    }

    /// Where its centre of mass is, if that is over a road or a gap in one, or on a rail.
    pub fn place(&self) -> Option<(TrackId, Place)> {
        let height = self.settings.centre_of_mass.y - self.settings.feet.y;
        let on_rail = self.grinder.place().map(|(track, distance)| (track, Place::new(distance, 0.0, height.into())));
        on_rail.or_else(|| self.road_place())
    }

    pub(crate) fn road_place(&self) -> Option<(TrackId, Place)> {
        self.foot().map(|(track, foot)| (track, foot.place))
    }

    /// Whether a wheel or a thruster is on a road.
    pub fn is_on_road(&self) -> bool {
        self.sensed.on_track && self.foot().is_some()
    }

    /// What happened to it since its last step began.
    pub fn events(&self) -> &[Event] {
        &self.events.0
    }

    /// The zones that its centre of mass is in.
    pub fn zones(&self) -> &[ZoneId] {
        self.zones.inside()
    }

    /// The mean height of its wheels' or thrusters' anchors above the ground, less its value at rest on the flat, in metres.
    ///
    /// If one has no ground in reach, it is measured from the nearest track. With no track either, it is `None`.
    pub fn ride_error(&self, body: &Body, tracks: &Network) -> Option<f32> {
        self.grinder.place().map(|_| 0.0).or_else(|| self.mean_error(|_, height| height)).or_else(|| {
            let spot = spot::Spot::search(self.sensed.spot, tracks, body.position, f32::INFINITY)?;
            Some(self.ride_error_at(&spot, tracks.get(spot.track)?, body))
        })
    }

    /// The foot of its centre of mass, if that is over a road or a gap in one.
    pub(crate) fn foot(&self) -> Option<(TrackId, &SurfaceProjection)> {
        self.sensed.spot.as_ref().filter(|spot| spot.above).map(|spot| (spot.track, &spot.foot))
    }

    /// What follows from its settings.
    pub(crate) fn chassis(&self) -> &Chassis {
        &self.chassis
    }

    /// Of its hull, in metres.
    pub(crate) fn size(&self) -> Vec3 {
        self.chassis.hull.size()
    }

    /// Drops all that it remembers of where it was.
    fn forget(&mut self) {
        self.corners.forget();
        (self.sensed, self.road_turn, self.hold, self.bend, self.scrape) = Default::default();
        (self.hull_quiet, self.barrier_quiet, self.boost) = Default::default();
        (self.drifting, self.leaping, self.lying, self.owed, self.adhesion, self.aloft) = Default::default();
        self.craft.forget();
        self.grinder = self.grinder.fresh();
        self.aim = None;
        self.zones.teleport();
    }
}
