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

// A vehicle is four things:
//
// - `model` is all that follows from its settings and the length of a tick.
// - `state` is what it remembers between ticks.
// - `contacts` is the ground that it last found.
// - `pending` is the move that the host is making, which passes from `step` to `settle`.
//
// `step` and `settle` are lists of stages, and the stages are in `sense`, `forces`, `assists`, `collide` and
// `integrate`. A stage never sees the whole vehicle. Its arguments are what it reads and what it writes. The
// stages that make forces hand their work to the `kernel`, which a fleet runs too.
mod assists;
mod body;
pub(crate) mod collide;
#[cfg(feature = "fleet")]
pub(crate) mod compact;
mod contacts;
pub(crate) mod controls;
mod effects;
mod event;
pub(crate) mod forces;
pub(crate) mod hitch;
pub(crate) mod integrate;
pub(crate) mod kernel;
pub(crate) mod laws;
pub(crate) mod loose_body;
pub(crate) mod mobility;
pub(crate) mod model;
pub(crate) mod nearby;
#[cfg(feature = "fleet")]
pub(crate) mod packed;
mod pending;
mod placing;
mod readings;
mod saved;
mod scales;
mod sense;
mod settings;
mod settle;
mod sketch;
pub(crate) mod standing;
mod start;
mod state;
mod step;
mod tick;
pub(crate) mod world;

pub(crate) use assists::held_drift::cornering as drift_cornering;
#[cfg(feature = "fleet")]
pub(crate) use assists::magnet_landing::{HANGING, LANDING_DECELERATION};
pub use body::Body;
pub(crate) use collide::pair::{Bumper, Pairs};
pub use controls::Controls;
pub(crate) use effects::Effects;
pub use event::Event;
pub use forces::hover::ThrusterState;
pub use forces::wheels::WheelState;
pub(crate) use loose_body::LooseBody;
pub(crate) use model::Chassis;
pub use model::hull::MAX_HULL_POINTS;
pub(crate) use nearby::facets::Facets;
pub use readings::State;
pub(crate) use saved::SavedHandling;
pub use scales::Scales;
#[cfg(feature = "fleet")]
pub(crate) use sense::landing::SHORTEST_FLIGHT;
pub use settings::{
    Air, Attack, Barriers, Bike, Brakes, Bumps, Drift, Engine, Gears, Helm, Hover, Hull, Law, MAX_THRUSTERS,
    MAX_TRAILERS, MAX_WHEELS, Magnet, PRESETS, Pid, Righting, Settings, Spring, Stability, Steering, Thruster, Trailer,
    Tyres, Wheel, Wings,
};
pub use sketch::{Stroke, StrokeKind};
pub use start::Start;
pub(crate) use state::SavedState;
pub(crate) use world::{BodyId, Carrier, Hit, Knock, Probe, Push, Request, Surroundings};
pub use world::{Surface, World};

use glam::Vec3;

use crate::Error;
use crate::math::cache::{LINE, prefetch};
use contacts::Contacts;
use event::Events;
use forces::drivetrain::Drivetrain;
use laws::row::Motion;
use model::{Coupling, Model};
use pending::Pending;
use state::VehicleState;

/// A vehicle's settings and the little that it remembers between ticks. The host keeps its [`Body`].
#[derive(Clone, Debug)]
#[doc(alias = "car", alias = "raycast vehicle", alias = "vehicle controller", alias = "hovercraft")]
// The fields keep this order, so that `prefetch` can fetch what every tick needs in one piece.
#[repr(C)]
pub struct Vehicle {
    model: Model,
    contacts: Contacts,
    pending: Pending,
    state: VehicleState,
    /// What the last tick has to tell the game.
    events: Events,
    /// What the last step asks of the host.
    request: Request,
}

impl Vehicle {
    /// A vehicle that is nowhere yet. [Start](Self::start) it, or just step it with a body of your own. It has one body, so
    /// it leaves any [trailers](Settings::trailers) behind: a [`Simulation`](crate::sim::Simulation) tows those.
    ///
    /// # Errors
    /// If a setting is out of range. After that, nothing that the vehicle does can fail.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            contacts: Contacts::new(&settings),
            pending: Pending::default(),
            state: VehicleState::new(&settings)?,
            events: Events::default(),
            request: Request::default(),
            model: Model::new(settings),
        })
    }

    /// Changes the vehicle's settings, between any two ticks. If the mass, the hull or the centre of mass changes, so
    /// must the host's body: [`Simulation::set_settings`](crate::sim::Simulation::set_settings) does both.
    ///
    /// # Errors
    /// If a setting is out of range. Nothing is then changed.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.check()?;
        self.state.resize(&settings)?;
        self.contacts.resize(&settings);
        self.model.set_settings(settings);
        self.assume_controls(self.state.controls);
        Ok(())
    }

    /// Multiplies the vehicle's grip, power, drag and top speed, until the scales are set again.
    pub fn set_scales(&mut self, scales: Scales) {
        self.state.scales = scales.in_range();
    }

    /// Gives the vehicle full [boost](Controls::boost) for so many `seconds`, unless it has longer left of another.
    ///
    /// # Errors
    /// If the time is not from 0 to 1,000 seconds.
    #[doc(alias = "turbo", alias = "power-up")]
    pub fn boost(&mut self, seconds: f32) -> Result<(), Error> {
        self.state.transient.effects.boost(seconds)
    }

    /// Spins the vehicle through so many `turns` to the right in so many `seconds`, as an item does. Meanwhile it slides
    /// on along its course, loses most of its speed, and ignores its controls. Any drift or boost ends.
    ///
    /// # Errors
    /// If the turns are not from −100 to 100, or the time is not from 0.1 to 1,000 seconds.
    pub fn spin_out(&mut self, turns: f32, seconds: f32) -> Result<(), Error> {
        self.state.transient.effects.spin_out(turns, seconds)
    }

    /// Has any timed boost wait through the next step.
    pub(crate) fn hold_boost(&mut self) {
        let effects = &mut self.state.transient.effects;
        effects.is_boost_held = effects.boost_left > 0.0;
    }

    /// The events that end all that the vehicle has told of and is still doing. A [start](Self::start) ends those things.
    pub(crate) fn endings(&self) -> impl Iterator<Item = Event> + use<> {
        let effects = &self.state.transient.effects;
        let is_out_of_control = self.has_fallen() || (self.is_spinning_out() && !effects.is_spin_new);
        let rail = self.state.grinder.place().map(|(track, _)| track);
        let endings = [
            self.is_drifting().then_some(Event::DriftEnded {}),
            (effects.boost_left > 0.0 && !effects.is_boost_new).then_some(Event::BoostEnded {}),
            is_out_of_control.then_some(Event::Recovered {}),
            rail.map(|track| Event::Grind(crate::grind::Event::Released { track, cause: crate::grind::Release::Game })),
        ];
        endings.into_iter().flatten()
    }

    /// Fits the vehicle to its place among a tractor and its trailers.
    pub(crate) fn couple(&mut self, coupling: Coupling) {
        self.model.couple(coupling);
    }

    /// Has the next step add this `change` to the body's motion, as a force of its hitches.
    pub(crate) fn pull(&mut self, change: Motion) {
        self.pending.pull = Some(change);
    }

    /// Adds a `velocity` to a `body` that has been stepped, for the host's next move only.
    pub(crate) fn displace(&mut self, velocity: Vec3, body: &mut Body) {
        if self.pending.rail.is_none() {
            body.velocity += velocity;
            self.pending.displacement += velocity;
        }
    }

    /// Takes `controls` as those of the last tick, so that no button counts as newly pressed in the next.
    pub(crate) fn assume_controls(&mut self, controls: Controls) {
        self.change_mode(&controls);
        self.state.controls = controls;
    }

    /// The part of the vehicle's state that a saved game holds.
    pub(crate) fn save(&self) -> SavedState {
        self.state.save(&self.model.settings)
    }

    /// Takes back the state from a saved game, once the vehicle has been started where it was saved.
    pub(crate) fn load(&mut self, saved: SavedState) {
        self.state.load(saved, &self.model.settings);
        Drivetrain::new(&self.model, self.state.scales).match_revs(&mut self.state.gearbox);
        saved.handling.load_into(&mut self.state);
    }

    /// Uses another vehicle's copy of the settings, if they are equal.
    pub(crate) fn share_settings(&mut self, other: &Self) {
        self.model.share_with(&other.model);
    }

    /// Starts fetching what a tick needs of the vehicle into the processor's cache.
    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        prefetch(self, std::mem::offset_of!(Self, state.zones) + 2 * LINE);
        prefetch(&self.state.grinder, 2 * LINE);
        prefetch(&self.events, LINE);
        prefetch(&self.request, LINE);
    }

    /// Starts fetching the wheels, which are on the heap. Their addresses must be read first, so this is best called a
    /// while after [`prefetch`](Self::prefetch).
    #[inline(always)]
    pub(crate) fn prefetch_wheels(&self) {
        self.contacts.wheels.prefetch();
        self.state.wheels.prefetch();
    }

    /// Drops all that the vehicle remembers of where it was.
    fn reset(&mut self) {
        self.state.reset();
        self.contacts.reset();
        self.pending = Pending::default();
    }

    /// Drops all that the vehicle remembers of hovering.
    fn reset_hover(&mut self) {
        self.state.reset_hover();
        self.contacts.thrusters.reset();
        self.pending.hover = None;
    }
}
