//! What a simulation does to a racer: it gives it a route, drives it, puts it back, and times its laps.

use glam::Vec3;

use super::racer::felt_force;
use super::route::Navigator;
use super::trailers::with_room_to_tow;
use super::{Event, Racer, RacerId};
use crate::Error;
use crate::race::respawn::Footing;
use crate::race::{Checkpoints, Driver, Laps, Outlook, PlanCache, PutBack, Route, Rules, Timing};
use crate::track::{Network, Place, Track, TrackId};
use crate::vehicle::{Body, Controls, Event as VehicleEvent, Probe, Start, State, World};

/// A vehicle that may leave the road is not lost while it drives on at over this many m/s.
const ROAMING_SPEED: f32 = 1.0;
/// In a world with no road, a vehicle is lost if it is falling after this many seconds in the air, with no ground under it.
const LONGEST_FALL: f32 = 6.0;
/// That ground is looked for down to this many metres.
const DEEPEST_GROUND: f32 = 10_000.0;

impl Racer {
    /// Begins the racer's laps afresh: on a `route`, or else on the road that it is `on`, or else on the nearest road.
    pub(super) fn begin_race(
        &mut self,
        on: Option<(TrackId, Place)>,
        route: Option<Route>,
        world: &World,
        rules: &Rules,
        plans: &mut PlanCache,
    ) {
        let tracks = world.tracks;
        let nearest_road = || {
            let is_road = |_, track: &Track| track.kind().is_driven();
            let (track, nearest) = tracks.nearest_where(self.body.position.as_dvec3(), f64::INFINITY, is_road)?;
            Some((track, nearest.place))
        };
        if let Some((track, place)) = on.or_else(nearest_road) {
            let route = route.unwrap_or_else(|| Route::along(track, &tracks.tracks()[track.0]));
            let on_branch =
                || route.locate_on_branch(tracks, (track, place.distance), 0.0).map(|(distance, _)| distance);
            let distance = route.locate(tracks, (track, place.distance), 0.0).or_else(on_branch).unwrap_or(0.0);
            let line = rules.line.unwrap_or(distance);
            self.competitor.set_laps(Laps::from_line(&route, distance, line, &rules.sectors));
            self.navigator =
                Some(Navigator { line, gates: rules.gates.as_slice().into(), ..Navigator::new(route, place.offset) });
        } else {
            self.competitor.set_laps(Laps::without_route());
            self.navigator = None;
        }
        self.checkpoints = (!rules.gates.is_empty()).then(|| Checkpoints::new(&rules.gates));
        self.finish_time = None;
        self.replan(world, plans);
    }

    /// Lets the driver work the controls for a tick of `dt` seconds, under some `rules`.
    #[inline]
    pub(super) fn drive(&mut self, world: &World, rules: &Rules, outlook: Outlook, dt: f64) {
        let is_automatic = self.driver == Driver::Auto;
        let driven =
            if is_automatic { self.drive_automatically(world, &rules.gates, outlook, dt as f32) } else { None };
        self.controls = match (self.driver, driven) {
            (Driver::Auto, Some(driven)) => self.script.overlay(driven, self.ticks, dt),
            (Driver::Script | Driver::Auto, _) => self.script.controls(self.ticks, dt),
            (Driver::Player, _) => self.controls,
            (Driver::Brake, _) => Controls::default().with_brake(1.0),
            (Driver::Coast, _) => Controls::default(),
        };
        self.ticks += 1;
    }

    /// The controls that hold the racer still during the countdown, in ticks of `dt` seconds. A player or a script can rev
    /// its engine meanwhile.
    pub(super) fn controls_on_grid(&self, dt: f64) -> Controls {
        let throttle = match self.driver {
            Driver::Player => self.controls.throttle,
            Driver::Script => self.script.controls(self.ticks, dt).throttle,
            Driver::Auto | Driver::Brake | Driver::Coast => 0.0,
        };
        let revs = throttle > 0.0 && self.vehicle.rpm().is_some();
        let held = Controls::default().with_brake(1.0).with_hover(self.controls.hover);
        if revs { held.with_throttle(throttle).with_clutch(1.0) } else { held }
    }

    /// Notes a tick of `dt` seconds. It says where to put the racer, if that is lost, or is an automatic driver that has
    /// finished an open route.
    pub(super) fn next_start(&mut self, world: &World, rules: &Rules, dt: f64) -> Option<Start> {
        if self.navigator.is_none() {
            // A gate that was passed in the air may lead only to the same fall.
            let at_gate = self.at_last_gate.filter(|body| self.checkpoints.is_some() && body.velocity == Vec3::ZERO);
            return self.has_fallen_from_world(world).then(|| at_gate.map_or(self.start, Start::Free));
        }
        let pilot = self.pilot();
        let may_roam =
            (rules.short_cuts && self.driver != Driver::Auto) || pilot.is_some_and(|pilot| pilot.is_on_detour());
        let is_roaming = may_roam && self.vehicle.state() == State::Ground && self.body.forward_speed() > ROAMING_SPEED;
        let is_waiting = pilot.is_some_and(|pilot| pilot.autopilot.state.is_waiting) && self.vehicle.is_on_road();
        let navigator = self.navigator.as_ref().filter(|_| self.unfinished_start.is_none())?;
        let footing = Footing::of(&self.vehicle, &self.body, world);
        let respawns = self.respawns.unwrap_or(self.driver == Driver::Auto);
        match self.competitor.needs_putting_back(footing, self.driver, respawns && !is_roaming && !is_waiting, dt)? {
            PutBack::Finished => Some(self.start),
            // On a rail the automatic driver can only slide, so it is put back there only if the game has asked for that.
            PutBack::Lost if self.respawns.is_none() && !navigator.is_on_road(&self.competitor.laps, world.tracks) => {
                None
            }
            PutBack::Lost => {
                let start = self.competitor.respawn_start(&navigator.route, world);
                if let Some(pilot) = self.pilot_mut() {
                    pilot.shun_branch();
                }
                start
            }
        }
    }

    /// Whether the racer has asked to respawn, and has long been falling with no ground under it.
    fn has_fallen_from_world(&self, world: &World) -> bool {
        let down = world.gravity.normalize_or_zero();
        let is_falling = self.vehicle.state() == State::Air && self.body.velocity.dot(down) > 0.0;
        let ray = Probe::ray(self.body.position, down, DEEPEST_GROUND, self.vehicle.settings().ground_layers);
        let has_fallen_long = is_falling && self.vehicle.air_time() > LONGEST_FALL;
        self.respawns == Some(true) && has_fallen_long && world.surroundings.probe(&ray).is_none()
    }

    /// Starts the vehicle again, and lets its lap go on from there.
    pub(super) fn teleport(&mut self, start: &Start, world: &World) -> Result<(), Error> {
        let start = &with_room_to_tow(*start, self.vehicle.settings(), world.tracks);
        self.body = self.vehicle.start(start, world)?;
        self.trailers.line_up(&self.body, start, world)?;
        self.unfinished_start = None;
        self.skip_interpolation();
        if let Some(navigator) = &mut self.navigator {
            let distance = navigator.nearest_distance(&self.competitor.laps, &self.vehicle, &self.body, world.tracks);
            self.competitor.moved(&navigator.route, distance);
            if let Some(pilot) = &mut navigator.pilot {
                pilot.reset();
            }
        }
        Ok(())
    }

    /// The events that end all that a [teleport](Self::teleport) would cut short.
    pub(super) fn endings(&self) -> impl Iterator<Item = (RacerId, Event)> + use<> {
        let id = self.id;
        self.vehicle.endings().map(move |event| (id, Event::Vehicle(event)))
    }

    /// Has the racer drawn where it now is, and not on the way there.
    pub(super) fn skip_interpolation(&mut self) {
        self.previous_position = self.body.position;
        self.previous_rotation = self.body.rotation;
    }

    /// Puts the racer back at a `start`, for another run or after it was lost, and says which. A tick lasts `dt` seconds.
    pub(super) fn put_back(&mut self, start: &Start, world: &World, dt: f64) -> Result<PutBack, Error> {
        self.teleport(start, world)?;
        let reason = match &self.navigator {
            Some(navigator) => self.competitor.put_back(&navigator.route),
            None => self.competitor.count_respawn(),
        };
        // A script that is over plays again, so that each run is like the first.
        if reason == PutBack::Finished && self.ticks as f64 * dt > self.script.duration() {
            self.ticks = 0;
        }
        Ok(reason)
    }

    /// Takes the settled `body` at the end of a tick, keeps the tally, and passes on the vehicle's events and the
    /// blows to its trailers.
    pub(super) fn finish_tick(&mut self, body: Body, world: &World, dt: f64, mut tell: impl FnMut(Event)) {
        self.felt = felt_force(&self.body, &body, world.gravity, dt as f32);
        self.previous_position = self.body.position;
        self.previous_rotation = self.body.rotation;
        self.body = body;
        let tally = &mut self.competitor.tally;
        tally.top_speed = tally.top_speed.max(body.velocity.length());
        tally.peak_g = tally.peak_g.max(self.felt.length());
        for &event in self.vehicle.events() {
            self.competitor.count(&event);
            tell(Event::Vehicle(event));
        }
        if !self.trailers.units.is_empty() {
            self.trailers.note_tractor(&body);
            let is_blow =
                |event: &&_| matches!(event, VehicleEvent::BarrierHit { .. } | VehicleEvent::HullStrike { .. });
            for &event in self.trailers.units.iter().flat_map(|trailer| trailer.vehicle.events()).filter(is_blow) {
                self.competitor.count(&event);
                tell(Event::Vehicle(event));
            }
        }
    }

    /// Runs the racer's clock for the tick that has just been [finished](Self::finish_tick), and tells of each sector,
    /// lap and race that it ended.
    pub(super) fn time_laps(&mut self, world: &World, rules: &Rules, dt: f64, mut tell: impl FnMut(Event)) {
        let sector_before = self.timing().map_or(0, Timing::sector);
        let mut lap_time = self.advance_along_route(world.tracks, rules, dt, &mut tell);
        if let Some(checkpoints) = &mut self.checkpoints {
            // A race that has gates counts its laps by those.
            let path = [self.previous_position.as_dvec3(), self.body.position.as_dvec3()];
            lap_time = checkpoints.advance(&rules.gates, path, dt);
            if lap_time.is_some() || checkpoints.timing().sector() != sector_before {
                self.remember_gate(world.gravity);
            }
        }
        if let Some(timing) = self.timing().filter(|timing| timing.sectors().len() > 1) {
            let sector_now = if lap_time.is_some() { timing.sectors().len() } else { timing.sector() };
            for index in sector_before..sector_now {
                tell(Event::Sector { index, time: timing.sectors()[index].unwrap_or(0.0) });
            }
        }
        if let Some(time) = lap_time {
            self.end_lap(time, rules, tell);
        }
    }

    /// Takes the racer's laps on to where it now is. If that ends a lap of its route, it returns the lap's time.
    fn advance_along_route(
        &mut self,
        tracks: &Network,
        rules: &Rules,
        dt: f64,
        mut tell: impl FnMut(Event),
    ) -> Option<f64> {
        let navigator = self.navigator.as_mut()?;
        let laps = &mut self.competitor.laps;
        let had_cut = laps.has_cut();
        let position = navigator.locate(laps, &self.vehicle, &self.body, tracks);
        let mut moved = f64::from(self.body.position.distance(self.previous_position));
        if let Some(position) = position {
            // Either end of the move may have been misjudged, and that must not count as a short cut.
            moved += position.uncertainty.max(navigator.uncertainty);
            navigator.uncertainty = position.uncertainty;
        }
        let lap_time = laps.advance(&navigator.route, position.map(|position| position.distance), moved, dt);
        let is_on_detour = navigator.pilot.as_ref().is_some_and(|pilot| pilot.is_on_detour());
        if let Some(position) = position.filter(|_| laps.has_cut() && (rules.short_cuts || is_on_detour)) {
            laps.allow_cut(&navigator.route, position.distance, !rules.gates.is_empty());
        }
        let has_just_cut = laps.has_cut() && !had_cut;
        self.tell_of_turning_round(&mut tell);
        if has_just_cut {
            tell(Event::ShortCut {});
        }
        lap_time
    }

    /// Tells if the racer has begun or stopped going the wrong way, whether by driving or by being put somewhere else.
    pub(super) fn tell_of_turning_round(&mut self, mut tell: impl FnMut(Event)) {
        if self.competitor.laps.is_wrong_way() != self.was_wrong_way {
            self.was_wrong_way = !self.was_wrong_way;
            tell(Event::WrongWay(self.was_wrong_way));
        }
    }

    /// Tells of a lap that has ended in this `time`, and of the finish if it was the race's last.
    fn end_lap(&mut self, time: f64, rules: &Rules, mut tell: impl FnMut(Event)) {
        tell(Event::Lap { time });
        let Some(timing) = self.timing() else { return };
        let has_finished = match rules.laps {
            Some(laps) => timing.laps() >= laps,
            None => self.checkpoints.is_none() && self.competitor.laps.is_finished(),
        };
        if has_finished && self.finish_time.is_none() {
            let time = timing.total();
            self.finish_time = Some(time);
            tell(Event::Finish { time });
        }
    }
}
