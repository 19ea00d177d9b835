//! One vehicle in a simulation, and what a game may read of it. What a tick does to it is in `racing.rs`.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::placing::UnfinishedStart;
use super::route::Navigator;
use super::trailers::{Towed, Trailers};
use super::{Filter, RacerId, Tally};
use crate::math::cache::prefetch;
use crate::race::{Checkpoints, Competitor, Driver, Entrant, Laps, Route, Script, SpeedPlan, Temperament, Timing};
use crate::track::{Network, Place};
use crate::vehicle::{Body, BodyId, Bumper, Controls, Start, Vehicle, World};
use crate::{GForce, STANDARD_GRAVITY};

/// The change of velocity in a tick that gravity did not cause, in world space and in g.
pub(super) fn felt_force(before: &Body, after: &Body, gravity: Vec3, dt: f32) -> Vec3 {
    ((after.velocity - before.velocity) * dt.recip() - gravity) * STANDARD_GRAVITY.recip()
}

/// The pose that is the share `blend` of the way from a `previous` one to that of a `body`.
pub(super) fn blended(previous: (Vec3, Quat), body: &Body, blend: f32) -> (Vec3, Quat) {
    let blend = if blend >= 0.0 { blend.min(1.0) } else { 0.0 };
    (previous.0.lerp(body.position, blend), previous.1.lerp(body.rotation, blend))
}

/// One vehicle in a [`Simulation`](super::Simulation), with its driver, its laps and its tally.
#[derive(Clone, Debug)]
// The fields keep this order, so that what every tick needs can be fetched in one piece: that is all before `vehicle`.
#[repr(C)]
pub struct Racer {
    /// The body as it was after the last tick.
    pub(super) body: Body,
    /// The position a tick before that.
    pub(super) previous_position: Vec3,
    /// The rotation a tick before that.
    pub(super) previous_rotation: Quat,
    /// The last tick's [`felt_force`].
    pub(super) felt: Vec3,
    pub(super) controls: Controls,
    /// The shape in which the racer meets others. A ghost has none.
    pub(super) bumper: Option<Bumper>,
    /// How the host collides the racer.
    pub(super) filter: Filter,
    pub(super) id: RacerId,
    pub(super) body_id: BodyId,
    /// How many ticks the racer has been driven for.
    pub(super) ticks: u64,
    pub(super) driver: Driver,
    /// Whether the racer is put back when it is lost. With `None`, it is while the automatic driver has it.
    pub(super) respawns: Option<bool>,
    /// What the last [`Event::WrongWay`](super::Event::WrongWay) said.
    pub(super) was_wrong_way: bool,
    pub(super) script: Arc<Script>,
    /// A start that the racer was given while the host's colliders could not be asked, for the next tick to finish.
    pub(super) unfinished_start: Option<Box<UnfinishedStart>>,
    pub(super) trailers: Trailers,
    pub(super) competitor: Competitor,
    /// The route that the racer follows. In a world with no road it has none.
    pub(super) navigator: Option<Navigator>,
    /// The racer's way through the race's gates, if that has any.
    pub(super) checkpoints: Option<Checkpoints>,
    pub(super) vehicle: Vehicle,
    name: String,
    pub(super) start: Start,
    pub(super) skill: Option<f32>,
    pub(super) temperament: Temperament,
    /// The seconds for which the automatic driver has got nowhere, on its way over open ground to a gate.
    pub(super) stalled_off_road: f32,
    pub(super) finish_time: Option<f64>,
    /// How long after the race's start the racer's own clock began, in seconds.
    pub(super) late_start: f64,
    /// The body to restart from the last gate with. With `None`, the racer restarts from its start.
    pub(super) at_last_gate: Option<Body>,
}

/// Starts fetching the racers that come after the one at `index`. A thousand do not fit in the nearer caches.
#[inline(always)]
pub(super) fn prefetch_after(racers: &[Racer], index: usize) {
    if let Some(later) = racers.get(index + 2) {
        prefetch(later, std::mem::offset_of!(Racer, vehicle));
        later.vehicle.prefetch();
    }
    if let Some(next) = racers.get(index + 1) {
        next.vehicle.prefetch_wheels();
    }
}

impl Racer {
    /// A racer that has no route yet.
    pub(super) fn new(
        entrant: Entrant,
        id: RacerId,
        body_id: BodyId,
        vehicle: Vehicle,
        body: Body,
        world: &World,
    ) -> Self {
        let mut competitor = Competitor::new(Laps::without_route());
        competitor.tally.top_speed = body.velocity.length();
        Self {
            body,
            previous_position: body.position,
            previous_rotation: body.rotation,
            felt: felt_force(&body, &body, world.gravity, 1.0),
            controls: Controls::default(),
            bumper: (!entrant.ghost).then(|| entrant.settings.bumper()),
            filter: Filter::default(),
            id,
            body_id,
            ticks: 0,
            driver: entrant.driver,
            respawns: entrant.respawn,
            was_wrong_way: false,
            script: entrant.script.into(),
            unfinished_start: None,
            trailers: Trailers::default(),
            competitor,
            navigator: None,
            checkpoints: None,
            vehicle,
            name: entrant.name,
            start: entrant.start,
            skill: entrant.skill,
            temperament: entrant.temperament,
            stalled_off_road: 0.0,
            finish_time: None,
            late_start: 0.0,
            at_last_gate: None,
        }
    }

    /// Uses another racer's copy of whatever they have alike. A grid of like cars then fits in the processor's cache.
    pub(super) fn share_with(&mut self, other: &Self) {
        self.vehicle.share_settings(&other.vehicle);
        if self.script == other.script {
            self.script = other.script.clone();
        }
        if let (Some(own), Some(other)) = (&mut self.navigator, &other.navigator)
            && own.route == other.route
        {
            own.route = other.route.clone();
        }
    }

    /// The id that the racer's simulation knows it by.
    pub fn id(&self) -> RacerId {
        self.id
    }

    /// Whether the racer passes through other vehicles.
    pub fn is_ghost(&self) -> bool {
        self.bumper.is_none()
    }

    /// The name that reports give the racer.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Who works the racer's controls.
    pub fn driver(&self) -> Driver {
        self.driver
    }

    /// The skill that the automatic driver races with, if it has one.
    pub fn skill(&self) -> Option<f32> {
        self.skill
    }

    /// How the automatic driver behaves in a race.
    pub fn temperament(&self) -> Temperament {
        self.temperament
    }

    /// The racer's vehicle, with its settings, wheels and events.
    pub fn vehicle(&self) -> &Vehicle {
        &self.vehicle
    }

    /// Where the racer is and how it moves, after the last tick.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The position of the centre of mass and the rotation, for drawing. They are the share `blend` of the way from the
    /// tick before last to the last, as a [`Clock`](super::Clock) gives it. A racer that has been put somewhere else does
    /// not slide there.
    #[doc(alias = "interpolation", alias = "transform")]
    pub fn pose(&self, blend: f32) -> (Vec3, Quat) {
        blended((self.previous_position, self.previous_rotation), &self.body, blend)
    }

    /// The [pose](Self::pose) of the origin that the vehicle's settings are measured from, which is where its model goes.
    pub fn hull_pose(&self, blend: f32) -> (Vec3, Quat) {
        self.vehicle.hull_pose(self.pose(blend))
    }

    /// The [pose](Self::pose) of each wheel's hub in world space, with its steering and its spin about X.
    pub fn wheel_poses(&self, blend: f32) -> impl ExactSizeIterator<Item = (Vec3, Quat)> {
        self.vehicle.wheel_poses(self.pose(blend))
    }

    /// The racer's [trailers](crate::vehicle::Settings::trailers), from the first to the last.
    pub fn trailers(&self) -> &[Towed] {
        &self.trailers.units
    }

    /// The racer's own body, and then those of its trailers.
    pub(super) fn bodies(&self) -> impl Iterator<Item = Body> {
        [self.body].into_iter().chain(self.trailers().iter().map(|trailer| trailer.body))
    }

    /// The host's names for the racer's own body and for those of its trailers.
    pub(super) fn body_ids(&self) -> impl Iterator<Item = BodyId> {
        [self.body_id].into_iter().chain(self.trailers().iter().map(Towed::body_id))
    }

    /// The host's name for the racer's body.
    pub fn body_id(&self) -> BodyId {
        self.body_id
    }

    /// The controls of the last tick.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// The route that the racer races on, and its progress there. In a world with no road it is `None`.
    pub fn laps(&self) -> Option<(&Route, &Laps)> {
        self.navigator.as_ref().map(|navigator| (&navigator.route, &self.competitor.laps))
    }

    /// The racer's laps and sectors: by the race's gates if that has any, and otherwise by its route.
    pub fn timing(&self) -> Option<&Timing> {
        self.checkpoints.as_ref().map(Checkpoints::timing).or(self.laps().map(|(_, laps)| laps.timing()))
    }

    /// The time in which the racer did the race's laps, or an open route, in seconds.
    pub fn finish_time(&self) -> Option<f64> {
        self.finish_time
    }

    /// The plan that the automatic driver has for the leg that the racer is on.
    pub fn plan(&self) -> Option<&SpeedPlan> {
        Some(self.autopilot()?.plan())
    }

    /// What an accelerometer at the centre of mass read over the last tick. Before the first tick it reads as at rest.
    pub fn g_force(&self) -> GForce {
        let felt = self.previous_rotation.lerp(self.body.rotation, 0.5).conjugate() * self.felt;
        GForce { vertical: felt.y, lateral: felt.x, longitudinal: -felt.z }
    }

    /// The acceleration that the [g-force](Self::g_force) is of, in world space and in m/s².
    pub(super) fn acceleration(&self) -> Vec3 {
        self.felt * STANDARD_GRAVITY
    }

    /// The script that [`Driver::Script`] plays.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// What has happened to the racer so far.
    pub fn tally(&self) -> &Tally {
        &self.competitor.tally
    }

    /// The racer's place on the road under it, or else in the terms of the nearest track.
    pub fn place(&self, tracks: &Network) -> Option<Place> {
        let nearest = || tracks.nearest(self.body.position.as_dvec3(), f64::INFINITY).map(|(_, nearest)| nearest.place);
        self.vehicle.place().map(|(_, place)| place).or_else(nearest)
    }

    /// Whether the automatic driver has the racer, and has a road to drive it on. On a rail it can only slide.
    pub(crate) fn is_steered(&self, tracks: &Network) -> bool {
        let is_on_road = |navigator: &Navigator| navigator.is_on_road(&self.competitor.laps, tracks);
        self.driver == Driver::Auto && self.navigator.as_ref().is_some_and(is_on_road)
    }
}
