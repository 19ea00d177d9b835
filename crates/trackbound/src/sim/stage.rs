//! Changing the world while it runs: its tracks, its gravity, its rules and its tick rate.

use std::sync::Arc;

use glam::DVec3;

use super::race::Race;
use super::{Host, Racer, Simulation, clock};
use crate::Error;
use crate::coaster::Ride;
use crate::race::{Plans, Respawn, Route, Rules};
use crate::scene::Stage;
use crate::track::{Fate, Mesh, Network, TrackId};
use crate::vehicle::{Start, World};

impl<H: Host> Simulation<H> {
    /// Starts again on another `stage`, with ids from 0. What the game itself has put into the host stays there.
    ///
    /// # Errors
    /// As for [`new`](Self::new). What came before the fault is then in place.
    pub fn set_stage(&mut self, mut stage: Stage) -> Result<(), Error> {
        stage.rules.check().map_err(|error| error.within("race"))?;
        stage.comfort.check().map_err(|error| error.within("comfort"))?;
        self.ride = Ride::new(&Network::default(), &[], stage.gravity)?;
        let bodies = self.racers.drain(..).map(|racer| racer.body_id).chain(self.props.iter().map(|prop| prop.0));
        for body in bodies {
            self.host.remove(body);
        }
        (self.props, self.ticks, self.time_over, self.spawned, self.events, self.refusals) = Default::default();
        self.gravity = stage.gravity.as_vec3();
        self.rules = stage.rules.clone();
        self.comfort = (stage.comfort.clone(), Vec::new());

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
        Ok(())
    }

    /// Takes the tracks, the ride sections and the meshes of a `stage` in place of its own, and nothing else of it.
    /// `fates` says what becomes of each old track. [Vehicles](crate::vehicle::Vehicle::follow_tracks) and
    /// [trains](Ride::follow_tracks) go on, and so does a lap of a road that is kept or reshaped.
    ///
    /// # Errors
    /// If a section or a mesh is wrong, or a fate names no track. Nothing is then changed.
    pub fn set_tracks(&mut self, stage: Stage, fates: &[Fate]) -> Result<(), Error> {
        let is_wrong = |(old, fate): (usize, &Fate)| match *fate {
            Fate::Kept(id) => {
                stage.tracks.get(id).map(|new| new.length()) != self.tracks.get(TrackId(old)).map(|old| old.length())
            }
            Fate::Reshaped(id) => stage.tracks.get(id).is_none(),
            Fate::Gone => false,
        };
        if let Some(index) = fates.iter().enumerate().position(is_wrong) {
            return Err(Error::invalid("the new tracks have no such track").within_item("fates", index));
        }
        let ride = self.ride.follow_tracks(&stage.tracks, &stage.sections, fates)?;
        let mesh = |index: usize| {
            let mesh = stage.collision_mesh(TrackId(index));
            mesh.check().map(|()| mesh).map_err(|error| error.within_item("meshes", index))
        };
        let meshes: Vec<Mesh> = (0..stage.tracks.tracks().len()).map(mesh).collect::<Result<_, _>>()?;

        self.host.clear_tracks();
        for mesh in meshes.iter() {
            self.host.add_track(mesh);
        }
        let old = std::mem::replace(&mut self.tracks, Arc::new(stage.tracks));
        self.ride = ride;
        self.plans = Plans::default();
        let world = World::new(&self.tracks).with_gravity(self.gravity);
        for racer in &mut self.racers {
            let before = racer.body;
            racer.vehicle.follow_tracks(&mut racer.body, &old, &world, fates);
            if racer.body != before {
                racer.before = (racer.body.position, racer.body.rotation);
                self.host.write(racer.body_id, &racer.body);
            }
            racer.follow_tracks(&world, fates, (&self.rules, &mut self.plans));
        }
        Ok(())
    }

    /// Changes the gravity, in m/s².
    ///
    /// # Errors
    /// If it is out of range. Nothing is then changed.
    pub fn set_gravity(&mut self, gravity: DVec3) -> Result<(), Error> {
        self.ride.set_gravity(&self.tracks, gravity)?;
        self.gravity = gravity.as_vec3();
        let world = World::new(&self.tracks).with_gravity(self.gravity);
        for racer in self.racers.iter_mut() {
            racer.replan(&world, &mut self.plans);
        }
        Ok(())
    }

    /// Changes the ticks in a second. The time goes on, and the ticks are counted as if it had always been so.
    ///
    /// # Errors
    /// If it is not from 10 to 10,000. Nothing is then changed.
    pub fn set_hz(&mut self, hz: f64) -> Result<(), Error> {
        clock::check_rate(hz)?;
        if hz != self.hz {
            let time = self.time();
            let ratio = hz / self.hz;
            for racer in self.racers.iter_mut() {
                racer.ticks = (racer.ticks as f64 * ratio).round() as u64;
            }
            self.hz = hz;
            self.ticks = (time * hz).round() as u64;
            self.time_over = time - self.ticks as f64 / hz;
        }
        Ok(())
    }

    /// Starts a race under new `rules`. The time goes back to 0, and every racer begins its laps afresh from where it is.
    ///
    /// # Errors
    /// If a rule is out of range. Nothing is then changed.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        rules.check()?;
        self.rules = rules;
        self.ticks = 0;
        self.time_over = 0.0;
        let world = World::new(&self.tracks).with_gravity(self.gravity);
        for racer in &mut self.racers {
            let route = racer.race.take().map(|race| race.route);
            racer.enter(racer.vehicle.road_place(), route, &world, (&self.rules, &mut self.plans));
        }
        Ok(())
    }
}

impl Racer {
    /// Takes its race along, once its vehicle has followed the tracks.
    fn follow_tracks(&mut self, world: &World, fates: &[Fate], (rules, plans): (&Rules, &mut Plans)) {
        let old = self.race.take();
        let kept = old.as_ref().and_then(|race| race.route.follow_tracks(fates));
        match old.zip(Some(kept)) {
            Some((race, Some(route))) => {
                let is_renumbered = route != race.route;
                let mind = race.autopilot().map(|autopilot| autopilot.mind());
                self.race = Some(Race { route, ..race });
                if is_renumbered {
                    self.replan(world, plans);
                    let autopilots = self.race.iter_mut().flat_map(|race| &mut race.autopilots);
                    for autopilot in autopilots {
                        autopilot.set_mind(mind.unwrap_or_default());
                    }
                }
            }
            lost => self.enter_again(lost.map(|lost| lost.0), world, fates, (rules, plans)),
        }
        if let Start::OnTrack { track, place, speed } = self.start {
            let moved = Fate::of(fates, track).heir().map(|track| Start::OnTrack { track, place, speed });
            let first = || self.laps().map(|(route, _)| route.place(0.0)).map(|(track, at)| Start::at(track, at));
            self.start =
                moved.filter(|start| start.check(world).is_ok()).or_else(first).unwrap_or(Start::Free(self.body));
        }
    }

    /// Finds a new route. If that is the heir of its `old` one, the lap goes on.
    fn enter_again(&mut self, old: Option<Race>, world: &World, fates: &[Fate], (rules, plans): (&Rules, &mut Plans)) {
        let by_gates = self.checkpoints.take();
        let finish_time = self.finish_time;
        self.enter(self.vehicle.road_place(), None, world, (rules, plans));
        self.checkpoints = by_gates;
        self.finish_time = finish_time;
        let Some((old, race)) = old.zip(self.race.as_mut()) else { return };
        let road = |route: &Route| if let [stint] = route.stints() { Some(stint.track) } else { None };
        if road(&old.route).and_then(|track| Fate::of(fates, track).heir()) == road(&race.route) {
            race.laps = old.laps.carried((&old.route, &race.route), race.laps.distance(), &rules.sectors);
            race.respawn = Respawn::new(&race.laps);
            race.lane = old.lane;
            self.replan(world, plans);
        }
    }
}
