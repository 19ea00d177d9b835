//! Changing the world while it runs: its tracks, its gravity, its rules and its tick rate.

use std::sync::Arc;

use glam::DVec3;

use super::saved::Subject;
use super::state::SimulationState;
use super::{Act, Host, Racer, Simulation, clock};
use crate::Error;
use crate::race::{Grid, PlacedSpot, PlanCache, Route, Rules};
use crate::scene::{RaceEntry, Stage};
use crate::track::{Fate, Mesh, TrackId};
use crate::vehicle::{Start, World};

impl<H: Host> Simulation<H> {
    /// Starts again on another `stage`, with ids from 0. What the game itself has put into the host stays there.
    ///
    /// # Errors
    /// As for [`new`](Self::new). What came before the fault is then in place.
    pub fn set_stage(&mut self, mut stage: Stage) -> Result<(), Error> {
        stage.rules.check().map_err(|error| error.within("race"))?;
        stage.comfort.check().map_err(|error| error.within("comfort"))?;
        let mut fresh = SimulationState::new(self.state.terrain.tracks.clone(), stage.gravity, self.state.hz)?;
        fresh.rules = stage.rules.clone();
        fresh.comfort_limits = stage.comfort.clone().into();
        let old = std::mem::replace(&mut self.state, fresh);
        for body in old.racers.iter().flat_map(Racer::body_ids).chain(old.props.iter().map(|(body, _)| *body)) {
            self.host.remove(body);
        }

        let props = std::mem::take(&mut stage.props);
        let entrants = std::mem::take(&mut stage.entrants);
        let trains = std::mem::take(&mut stage.trains);
        self.set_tracks(stage, &[])?;
        for (index, prop) in props.into_iter().enumerate() {
            self.add_prop(prop).map_err(|error| error.within_item("prop", index))?;
        }
        for (index, entrant) in entrants.into_iter().enumerate() {
            self.add_racer(entrant).map_err(|error| error.within_item("vehicle", index))?;
        }
        for (index, train) in trains.into_iter().enumerate() {
            self.add_train(train).map_err(|error| error.within_item("train", index))?;
        }
        self.open_journal();
        Ok(())
    }

    /// Takes the tracks, the ride sections and the meshes of a `stage` in place of its own, and nothing else of it.
    /// `fates` says what becomes of each old track. [Vehicles](crate::vehicle::Vehicle::follow_tracks) and
    /// [trains](crate::coaster::Ride::follow_tracks) go on, and so does a lap of a road that is kept or reshaped.
    ///
    /// # Errors
    /// If a section or a mesh is wrong, or a fate names no track. Nothing is then changed.
    pub fn set_tracks(&mut self, stage: Stage, fates: &[Fate]) -> Result<(), Error> {
        let is_wrong = |(old, fate): (usize, &Fate)| match *fate {
            Fate::Kept(id) => {
                stage.tracks.get(id).map(|new| new.length())
                    != self.state.terrain.tracks.get(TrackId(old)).map(|old| old.length())
            }
            Fate::Reshaped(id) => stage.tracks.get(id).is_none(),
            Fate::Gone => false,
        };
        if let Some(index) = fates.iter().enumerate().position(is_wrong) {
            return Err(Error::invalid("the new tracks have no such track").within_item("fates", index));
        }
        let ride = self.state.ride.follow_tracks(&stage.tracks, &stage.sections, fates)?;
        let mesh = |index: usize| {
            let mesh = stage.collision_mesh(TrackId(index));
            mesh.check().map(|()| mesh).map_err(|error| error.within_item("meshes", index))
        };
        let meshes: Vec<Mesh> = (0..stage.tracks.tracks().len()).map(mesh).collect::<Result<_, _>>()?;

        self.note_unrecordable("the game changed the tracks");
        self.host.clear_tracks();
        for mesh in &meshes {
            self.host.add_track(mesh);
        }
        let old = std::mem::replace(&mut self.state.terrain.tracks, Arc::new(stage.tracks));
        self.state.ride = ride;
        self.scratch.plans = PlanCache::default();
        self.state.spots = self.spots().map(|spot| PlacedSpot::new(spot, &self.state.terrain.tracks)).collect();
        let world = self.state.terrain.world();
        for racer in &mut self.state.racers {
            let before = racer.body;
            racer.vehicle.follow_tracks(&mut racer.body, &old, &world, fates);
            if racer.body != before {
                racer.skip_interpolation();
                self.host.write(racer.body_id, &racer.body);
            }
            racer.trailers.follow_tracks(&racer.body, &old, &world, fates);
            racer.follow_tracks(&world, fates, &self.state.rules, &mut self.scratch.plans);
        }
        self.state.changes.follow_tracks(fates);
        Ok(())
    }

    /// Changes the gravity, in m/s².
    ///
    /// # Errors
    /// If it is out of range. Nothing is then changed.
    pub fn set_gravity(&mut self, gravity: DVec3) -> Result<(), Error> {
        self.collect_ride_acts();
        let old = self.state.ride.gravity();
        self.state.ride.set_gravity(&self.state.terrain.tracks, gravity)?;
        self.note(|| Act::SetGravity { gravity });
        if gravity != old {
            self.state.changes.note(Subject::Gravity, || Act::SetGravity { gravity: old }.into());
        }
        self.state.terrain.gravity = gravity.as_vec3();
        let world = self.state.terrain.world();
        for racer in &mut self.state.racers {
            racer.replan(&world, &mut self.scratch.plans);
        }
        Ok(())
    }

    /// Changes the ticks in a second. The time goes on, and the ticks are counted as if it had always been so.
    ///
    /// # Errors
    /// If it is not from 10 to 10,000. Nothing is then changed.
    pub fn set_hz(&mut self, hz: f64) -> Result<(), Error> {
        clock::check_rate(hz)?;
        if hz != self.state.hz {
            let time = self.time();
            let ratio = hz / self.state.hz;
            for racer in &mut self.state.racers {
                racer.ticks = (racer.ticks as f64 * ratio).round() as u64;
            }
            self.state.hz = hz;
            self.state.ticks = (time * hz).round() as u64;
            self.state.time_remainder = time - self.state.ticks as f64 / hz;
            self.note(|| Act::SetHz { hz });
        }
        Ok(())
    }

    /// Starts a race under new `rules`. The time goes back to 0, and every racer begins its laps afresh from where it is.
    ///
    /// # Errors
    /// If a rule is out of range. Nothing is then changed.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        rules.check()?;
        self.note(|| Act::SetRules { rules: rules.clone() });
        let old = std::mem::replace(&mut self.state.rules, rules);
        if self.state.rules != old {
            self.state.changes.note(Subject::Rules, || Act::SetRules { rules: old }.into());
        }
        self.state.ticks = 0;
        self.state.time_remainder = 0.0;
        let world = self.state.terrain.world();
        for racer in &mut self.state.racers {
            let route = racer.navigator.take().map(|navigator| navigator.route);
            racer.begin_race(racer.vehicle.road_place(), route, &world, &self.state.rules, &mut self.scratch.plans);
            racer.late_start = 0.0;
            racer.remember_gate(world.gravity);
        }
        Ok(())
    }

    /// Starts a `race` among the racers that there are, along the first one's route. The time goes back to 0. If the race has a
    /// grid, they all line up on that, in order of id.
    ///
    /// # Errors
    /// If a rule is out of range, or the race needs a route and the first racer has none.
    pub fn start_race(&mut self, race: &RaceEntry) -> Result<(), Error> {
        let route = self.racers().first().and_then(Racer::laps).map(|(route, _)| route.clone());
        let rules = race.rules(self.tracks(), route.as_ref())?;
        if !race.grid {
            return self.set_rules(rules);
        }
        let route = route.ok_or_else(|| Error::invalid("there is no vehicle with a road to race on").within("grid"))?;
        self.start_from_grid(&route, rules)
    }

    /// Lines the racers up on a [grid](Grid) in order of id, and starts a race along a `route` under new `rules`. The grid is
    /// behind the rules' [line](Rules::line), or with none as near the start of the route as it fits.
    ///
    /// # Errors
    /// If a rule is out of range, or the grid does not fit on the route.
    pub fn start_from_grid(&mut self, route: &Route, mut rules: Rules) -> Result<(), Error> {
        rules.check()?;
        let ids: Vec<_> = self.racers().iter().map(Racer::id).collect();
        let grid = Grid::new(self.racers().iter().map(|racer| racer.vehicle().settings()));
        let line = grid.line(route, rules.line, ids.len())?;
        for (slot, id) in ids.into_iter().enumerate() {
            self.teleport(id, grid.start(self.tracks(), route, line, slot))?;
            self.set_route(id, Some(route.clone()))?;
        }
        rules.line = Some(line);
        self.set_rules(rules)
    }
}

impl Racer {
    /// Takes the racer's route and its start to the new tracks, once its vehicle has followed them.
    fn follow_tracks(&mut self, world: &World, fates: &[Fate], rules: &Rules, plans: &mut PlanCache) {
        match self.navigator.as_ref().and_then(|navigator| navigator.route.follow_tracks(fates)) {
            Some(route) => self.renumber_route(route, world, plans),
            None => self.find_new_route(world, fates, rules, plans),
        }
        if let Start::OnTrack { track, place, speed } = self.start {
            let moved = Fate::of(fates, track).heir().map(|track| Start::OnTrack { track, place, speed });
            let first = || self.laps().map(|(route, _)| route.place(0.0)).map(|(track, at)| Start::at(track, at));
            self.start =
                moved.filter(|start| start.check(world).is_ok()).or_else(first).unwrap_or(Start::Free(self.body));
        }
    }

    /// Takes a `route` that is the old one, on tracks that may have other ids. The driver keeps what it has in mind.
    fn renumber_route(&mut self, route: Route, world: &World, plans: &mut PlanCache) {
        let Some(navigator) = self.navigator.as_mut().filter(|navigator| navigator.route != route) else { return };
        navigator.route = route;
        if let Some(pilot) = &mut navigator.pilot {
            pilot.forget_surveys();
        }
        self.replan(world, plans);
    }

    /// Finds a new route. If that is the old one reshaped, the lap goes on.
    fn find_new_route(&mut self, world: &World, fates: &[Fate], rules: &Rules, plans: &mut PlanCache) {
        let old = self.navigator.take();
        let old_laps = self.competitor.laps.clone();
        let checkpoints = self.checkpoints.take();
        let finish_time = self.finish_time;
        self.begin_race(self.vehicle.road_place(), None, world, rules, plans);
        self.checkpoints = checkpoints;
        self.finish_time = finish_time;
        let Some((old, new)) = old.zip(self.navigator.as_mut()) else { return };
        let only_road =
            |route: &Route| if let [measured] = route.measured_legs() { Some(measured.track) } else { None };
        if only_road(&old.route).and_then(|track| Fate::of(fates, track).heir()) == only_road(&new.route) {
            let distance = self.competitor.laps.distance();
            self.competitor.set_laps(old_laps.carried(&old.route, &new.route, distance, &rules.sectors));
            new.lane = old.lane;
            new.line = old.line * new.route.length() / old.route.length();
            self.replan(world, plans);
        }
    }
}
