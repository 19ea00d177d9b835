//! One tick, phase by phase.

use super::bumps::unit_number;
use super::driving::survey_route;
use super::host::obey;
use super::placing::finish_start;
use super::racer::prefetch_after;
use super::room::make_room;
use super::state::SimulationState;
use super::surroundings::{Answers, HostSurroundings, OwnAnswers};
use super::towing::Around;
use super::{Event, Host, Input, Scratch, Simulation};
use crate::race::{Outlook, PutBack};

impl<H: Host> Simulation<H> {
    /// Runs one tick.
    #[doc(alias = "step", alias = "update")]
    pub fn tick(&mut self) {
        self.begin_tick();
        self.host.advance(self.gravity(), self.dt() as f32);
        self.end_tick();
    }

    /// Runs the part of a tick that comes before the engine's own step, which must then be one of [`dt`](Self::dt)
    /// seconds. Vehicles get their velocities, and trains move.
    pub fn begin_tick(&mut self) {
        self.run_before_host(&OwnAnswers);
    }

    /// Runs the part of a tick that comes after the engine's own step. Vehicles settle, and their laps are timed.
    ///
    /// An engine that gives no turn after its step may call this at the start of the next tick, before
    /// [`begin_tick`](Self::begin_tick). Until then a game may set controls, but must not move or push a racer. It must
    /// read the tick's [events](Self::events) between the two calls, since `begin_tick` clears them.
    pub fn end_tick(&mut self) {
        self.run_after_host(&OwnAnswers);
    }

    /// The stages that come before the engine's step.
    pub(super) fn run_before_host(&mut self, answers: &impl Answers<H>) {
        self.note_tick_begun();
        self.state.events.clear();
        self.state.events.append(&mut self.state.untold);
        self.state.is_counting_down = self.countdown() > 0.0;
        self.host.prepare();
        self.step_racers(answers);
        self.bump_racers(answers);
        self.state.ticks += 1;
        self.reshape_waves();
        self.run_trains();
    }

    /// The stages that come after the engine's step.
    pub(super) fn run_after_host(&mut self, answers: &impl Answers<H>) {
        self.move_platforms();
        self.settle_racers(answers);
        self.note_tick_ended();
    }

    /// Lets each driver work its controls, and gives the host each vehicle's new velocities.
    fn step_racers(&mut self, answers: &impl Answers<H>) {
        let dt = self.dt();
        let time = self.time();
        let SimulationState { terrain, racers, props, events, rules, spots, ride, is_counting_down, .. } =
            &mut self.state;
        let Scratch { field, pairs, plans, .. } = &mut self.scratch;
        let tracks = &*terrain.tracks;
        field.forget();
        for index in 0..racers.len() {
            prefetch_after(racers, index);
            let racer = &mut racers[index];
            let Some(body) = self.host.read(racer.body_id) else { continue };
            let surroundings = HostSurroundings { host: &self.host, answers, vehicle: racer.body_id, props, time };
            let world = surroundings.within(terrain.world());
            if body.is_sound() {
                racer.body = body;
            } else {
                events.push((racer.id, Event::Refused(Input::Body)));
            }

            finish_start(racers, index, &world);
            if !*is_counting_down && let Some(start) = racers[index].next_start(&world, rules, dt) {
                let start = make_room(racers, index, start, &world);
                events.extend(racers[index].endings());
                if racers[index].put_back(&start, &world, dt) == Ok(PutBack::Lost) {
                    events.push((racers[index].id, Event::Respawn {}));
                }
            }

            survey_route(racers, index, &world, plans);
            let mut outlook = Outlook::default();
            if !*is_counting_down && racers[index].pilot().is_some_and(|pilot| pilot.autopilot.is_due(dt as f32)) {
                outlook = Outlook { spots, ..field.outlook(racers, index, ride, tracks) };
            }
            let racer = &mut racers[index];
            let controls = if *is_counting_down {
                racer.vehicle.hold_boost();
                racer.controls_on_grid(dt)
            } else {
                racer.drive(&world, rules, outlook, dt);
                racer.controls
            };

            if !racer.trailers.units.is_empty() {
                let around = Around { answers, terrain, props, time };
                racer.step_with_trailers(index, controls, &around, &mut self.host, pairs, dt as f32);
                continue;
            }
            let mut body = racer.body;
            let request = racer.vehicle.step(&mut body, controls, &world, dt as f32);
            self.host.write(racer.body_id, &body);
            obey(request, racer.body_id, &mut racer.filter, &mut self.host);
            if let Some(bumper) = &racer.bumper {
                pairs.add(unit_number(index, 0), bumper, &body, dt as f32);
            }
        }
    }

    /// Gives each prop whose waves move its shape at the present time.
    pub(super) fn reshape_waves(&mut self) {
        let time = self.time();
        for (id, prop) in self.state.animated_props().filter(|(_, prop)| prop.is_shifting()) {
            if let Some(solid) = prop.waves_at(time) {
                self.host.reshape_prop(*id, &solid);
            }
        }
    }

    /// Gives the platforms the next tick's velocities before the wheels look for ground, so that no rider is a tick behind.
    fn move_platforms(&mut self) {
        let time = self.time();
        let dt = self.dt();
        for (id, prop) in self.state.animated_props() {
            if let Some(body) = prop.platform_at(time, dt) {
                self.host.write(*id, &body);
            }
        }
    }

    /// Settles each vehicle where the host has moved it, and keeps its tally and its laps.
    fn settle_racers(&mut self, answers: &impl Answers<H>) {
        let dt = self.dt();
        let is_countdown_over = self.countdown() == 0.0;
        let time = self.time();
        let SimulationState { terrain, racers, props, events, rules, is_counting_down, .. } = &mut self.state;
        let world = terrain.world();
        for index in 0..racers.len() {
            prefetch_after(racers, index);
            let racer = &mut racers[index];
            let Some(moved) = self.host.read(racer.body_id) else { continue };
            let mut body = moved;
            let surroundings = HostSurroundings { host: &self.host, answers, vehicle: racer.body_id, props, time };
            racer.vehicle.settle(&mut body, &surroundings.within(world));
            if body != moved {
                self.host.write(racer.body_id, &body);
            }

            if !racer.trailers.units.is_empty() {
                racer.settle_trailers(&Around { answers, terrain, props, time }, &mut self.host);
            }

            let id = racer.id;
            let mut tell = |event| events.push((id, event));
            racer.finish_tick(body, &world, dt, &mut tell);
            if !*is_counting_down {
                racer.time_laps(&world, rules, dt, tell);
                continue;
            }
            racer.tell_of_turning_round(&mut tell);
            if is_countdown_over {
                tell(Event::Start {});
            }
        }
    }
}
