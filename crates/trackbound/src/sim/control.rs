//! What a game may do to a racer between any two ticks: parked, sliding, in the air or on a magnet.

use std::collections::BTreeMap;

use glam::Vec3;

use super::room::make_room;
use super::saved::{Original, Subject};
use super::{Act, Event, Host, Input, Racer, RacerId, Simulation};
use crate::race::{Competitor, Driver, Route, Script};
use crate::scene::Model;
use crate::vehicle::{Body, Controls, Scales, Settings, Start};
use crate::{Error, Value};

pub(super) fn no_such_racer() -> Error {
    Error::invalid("there is no such racer")
}

pub(super) fn find(racers: &mut [Racer], id: RacerId) -> Option<&mut Racer> {
    super::index_of(racers, id).map(|index| &mut racers[index])
}

impl<H> Simulation<H> {
    /// Hands a racer to the [player](Driver::Player), with these controls until they are set again. An axis that is not
    /// finite is [refused](Event::Refused).
    pub fn set_controls(&mut self, id: RacerId, controls: Controls) {
        let Some(racer) = find(&mut self.state.racers, id) else { return };
        let (controls, is_spoilt) = controls.made_finite();
        if racer.driver != Driver::Player || racer.controls != controls {
            racer.driver = Driver::Player;
            racer.controls = controls;
            self.note(|| Act::SetControls { racer: id, controls });
        }
        self.refuse(id, Input::Controls, is_spoilt);
    }

    /// Notes an `input` for the next tick to tell of, if it `is_spoilt`.
    fn refuse(&mut self, id: RacerId, input: Input, is_spoilt: bool) {
        let refusal = (id, Event::Refused(input));
        if is_spoilt && !self.state.untold.contains(&refusal) {
            self.state.untold.push(refusal);
        }
    }
}

impl<H: Host> Simulation<H> {
    /// Hands a racer to any driver, as when a player has finished or left.
    pub fn set_driver(&mut self, id: RacerId, driver: Driver) {
        if let Some(racer) = find(&mut self.state.racers, id).filter(|racer| racer.driver != driver) {
            racer.driver = driver;
            racer.replan(&self.state.terrain.world(), &mut self.scratch.plans);
            self.note(|| Act::SetDriver { racer: id, driver });
        }
    }

    /// Gives a racer a new [script](crate::race::Entrant::script), which begins now.
    pub fn set_script(&mut self, id: RacerId, script: Script) {
        if let Some(racer) = find(&mut self.state.racers, id) {
            let old = std::mem::replace(&mut racer.script, script.clone().into());
            racer.ticks = 0;
            let undo = || Act::SetScript { racer: id, script: Script::clone(&old).into() }.into();
            self.state.changes.note(Subject::Script(id), undo);
            self.note(|| Act::SetScript { racer: id, script: script.into() });
        }
    }

    /// Says whether a racer is [put back](crate::race::Entrant::respawn) when it is lost.
    pub fn set_respawn(&mut self, id: RacerId, respawn: bool) {
        if let Some(racer) = find(&mut self.state.racers, id).filter(|racer| racer.respawns != Some(respawn)) {
            racer.respawns = Some(respawn);
            self.note(|| Act::SetRespawn { racer: id, respawn });
        }
    }

    /// Makes a racer a [ghost](crate::race::Entrant::ghost), or solid.
    pub fn set_ghost(&mut self, id: RacerId, ghost: bool) {
        if let Some(racer) = find(&mut self.state.racers, id).filter(|racer| racer.is_ghost() != ghost) {
            racer.bumper = (!ghost).then(|| racer.vehicle.settings().bumper());
            self.host.reshape_vehicle(racer.body_id, racer.vehicle.settings(), ghost);
            self.note(|| Act::SetGhost { racer: id, ghost });
        }
    }

    /// Begins a racer's laps afresh from where it is: on a `route`, or with `None` on the nearest road.
    ///
    /// # Errors
    /// If there is no such racer, or the route was made for other tracks.
    pub fn set_route(&mut self, id: RacerId, route: Option<Route>) -> Result<(), Error> {
        if let Some(route) = &route {
            route.check(&self.state.terrain.tracks)?;
        }
        let race_time = self.race_time();
        let racer = find(&mut self.state.racers, id).ok_or_else(no_such_racer)?;
        let world = self.state.terrain.world();
        let old_route = racer.laps().map(|(route, _)| route.clone());
        racer.late_start = race_time;
        racer.begin_race(racer.vehicle.road_place(), route.clone(), &world, &self.state.rules, &mut self.scratch.plans);
        racer.remember_gate(world.gravity);
        if racer.laps().map(|(route, _)| route) != old_route.as_ref() {
            self.state.changes.note(Subject::Route(id), || Act::SetRoute { racer: id, route: old_route }.into());
        }
        self.note(|| Act::SetRoute { racer: id, route });
        Ok(())
    }

    /// Sets a racer's pose and velocities. A body that is not finite is [refused](Event::Refused).
    pub fn set_body(&mut self, id: RacerId, body: Body) {
        if self.write_body(id, body) {
            self.note(|| Act::SetBody { racer: id, body });
        }
    }

    /// Sets a racer's pose and velocities, and says whether it took them.
    fn write_body(&mut self, id: RacerId, body: Body) -> bool {
        let Some(racer) = find(&mut self.state.racers, id) else { return false };
        let body = body.normalized();
        if body.is_sound() {
            racer.previous_position += body.position - racer.body.position;
            racer.body = body;
            racer.unfinished_start = None;
            self.host.write(racer.body_id, &body);
        }
        self.refuse(id, Input::Body, !body.is_sound());
        body.is_sound()
    }

    /// Puts a racer back at the last place where it could stand, as for a player's reset button. During the countdown, it
    /// stays where it is.
    ///
    /// # Errors
    /// If there is no such racer, or it has no route.
    pub fn respawn(&mut self, id: RacerId) -> Result<(), Error> {
        let index = self.index_of(id).ok_or_else(no_such_racer)?;
        if self.countdown() > 0.0 {
            return Ok(());
        }
        let mut competitor = self.state.racers[index].competitor.clone();
        competitor.forgive_if_safe();
        self.respawn_as(index, competitor)?;
        self.note(|| Act::Respawn { racer: id });
        Ok(())
    }

    /// Puts the racer at an `index` back at the last safe place of a `competitor`, which becomes its record. If there is no
    /// such place, nothing is changed.
    pub(super) fn respawn_as(&mut self, index: usize, mut competitor: Competitor) -> Result<(), Error> {
        let world = self.state.terrain.world();
        let racer = &self.state.racers[index];
        let start = racer.navigator.as_ref().and_then(|navigator| competitor.respawn_start(&navigator.route, &world));
        let start = start.ok_or_else(|| {
            Error::invalid("it has no road to be put back on; give the level a guide, or teleport it")
        })?;
        start.suits(racer.vehicle.settings(), &world)?;
        let with_room = make_room(&self.state.racers, index, start, &world);
        let racer = &mut self.state.racers[index];
        let endings = racer.endings();
        racer.competitor = competitor;
        racer.put_back(&with_room, &world, 1.0 / self.state.hz)?;
        self.state.untold.extend(endings.chain([(racer.id, Event::Respawn {})]));
        self.host.write(racer.body_id, &racer.body);
        self.fit_start(index, start, true);
        Ok(())
    }

    /// Gives a racer an `impulse` in N·s at a `point`, both in world space.
    #[doc(alias = "apply_impulse")]
    pub fn push(&mut self, id: RacerId, impulse: Vec3, point: Vec3) {
        let Some(racer) = self.racer(id) else { return };
        let mut body = racer.body;
        let settings = racer.vehicle.settings();
        let twist = body.rotation.conjugate() * (point - body.position).cross(impulse);
        body.velocity += impulse / settings.mass;
        body.angular_velocity += body.rotation * (twist / settings.inertia());
        if self.write_body(id, body) {
            self.note(|| Act::Push { racer: id, impulse, point });
        }
    }

    /// Multiplies a racer's grip, power, drag and top speed, until they are set again.
    pub fn set_scales(&mut self, id: RacerId, scales: Scales) {
        if let Some(racer) = find(&mut self.state.racers, id) {
            let in_range = scales.in_range();
            if racer.vehicle.scales() != in_range {
                racer.vehicle.set_scales(in_range);
                self.note(|| Act::SetScales { racer: id, scales: in_range });
            }
            self.refuse(id, Input::Scales, !scales.is_finite());
        }
    }

    /// Changes a racer's settings. It stays where it is, at the speed that it has. This also hitches and unhitches
    /// [trailers](Settings::trailers).
    ///
    /// # Errors
    /// If there is no such racer, or a setting is out of range. Nothing is then changed.
    pub fn set_settings(&mut self, id: RacerId, settings: Settings) -> Result<(), Error> {
        let racer = find(&mut self.state.racers, id).ok_or_else(no_such_racer)?;
        let old = racer.vehicle.settings().clone();
        racer.vehicle.set_settings(settings)?;
        let new = racer.vehicle.settings();
        if (new.mass, new.centre_of_mass, &new.hull) != (old.mass, old.centre_of_mass, &old.hull) {
            racer.body.position += racer.body.rotation * (new.centre_of_mass - old.centre_of_mass);
            racer.bumper = racer.bumper.map(|_| new.bumper());
            self.host.reshape_vehicle(racer.body_id, new, racer.is_ghost());
            self.host.write(racer.body_id, &racer.body);
        }
        let world = self.state.terrain.world();
        racer.trailers.fit(&mut racer.vehicle, &racer.body, &world, &mut self.host)?;
        racer.replan(&world, &mut self.scratch.plans);
        let new = Model::Vehicle(racer.vehicle.settings().clone().into());
        if *racer.vehicle.settings() != old {
            self.state.changes.note(Subject::Settings(id), || Original::Settings(old.clone().into()));
        }
        self.note(|| Act::SetSettings { racer: id, changes: new.changes_from(&Model::Vehicle(old.into())) });
        Ok(())
    }

    /// Makes `changes` to a racer's settings, by their keys in a vehicle file.
    pub(super) fn change_settings(&mut self, id: RacerId, changes: BTreeMap<String, Value>) -> Result<(), Error> {
        let mut settings = self.racer(id).ok_or_else(no_such_racer)?.vehicle.settings().clone();
        settings.set("", Value::Table(changes))?;
        self.set_settings(id, settings)
    }

    /// Puts a racer somewhere else, with its springs at rest. Its lap goes on from there.
    ///
    /// # Errors
    /// If there is no such racer, or the start fails its [check](Start::check).
    pub fn teleport(&mut self, id: RacerId, start: Start) -> Result<(), Error> {
        let index = self.index_of(id).ok_or_else(no_such_racer)?;
        let racer = &mut self.state.racers[index];
        let endings = racer.endings();
        racer.teleport(&start, &self.state.terrain.world())?;
        self.state.untold.extend(endings);
        self.host.write(racer.body_id, &racer.body);
        self.fit_start(index, start, false);
        self.note(|| Act::Teleport { racer: id, start });
        Ok(())
    }
}
