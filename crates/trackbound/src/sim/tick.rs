//! One tick, phase by phase.

use super::host::View;
use super::racer::prefetch_after;
use super::{Event, Filter, Host, Input, Simulation};
use crate::vehicle::{Controls, World};

impl<H: Host> Simulation<H> {
    /// Runs one tick.
    pub fn tick(&mut self) {
        self.begin_tick();
        self.host.advance(self.gravity, self.dt() as f32);
        self.end_tick();
    }

    /// The part of a tick that comes before the engine's own step, which must then be one of [`dt`](Self::dt) seconds.
    /// Vehicles get their velocities, and trains move.
    pub fn begin_tick(&mut self) {
        self.events.clear();
        self.events.append(&mut self.refusals);
        self.host.prepare();
        self.is_held = self.countdown() > 0.0;
        self.step(self.is_held);
        self.pair();
        self.ticks += 1;
        self.shift_terrain();
        self.run_trains();
    }

    /// The part of a tick that comes after the engine's own step.
    pub fn end_tick(&mut self) {
        self.move_platforms();
        self.settle(self.is_held);
    }

    pub(super) fn shift_terrain(&mut self) {
        let time = self.time();
        for (id, prop) in self.props.iter().filter(|(_, prop)| prop.is_shifting()) {
            if let Some(solid) = prop.waves_at(time) {
                self.host.reshape_prop(*id, &solid);
            }
        }
    }

    /// They get the next tick's velocities before the wheels look, so that no rider is a tick behind.
    fn move_platforms(&mut self) {
        let time = self.time();
        let dt = self.dt();
        for (id, prop) in self.props.iter() {
            if let Some(body) = prop.platform_at(time, dt) {
                self.host.write(*id, &body);
            }
        }
    }

    fn step(&mut self, is_held: bool) {
        let dt = self.dt();
        let bare = World::new(&self.tracks).with_gravity(self.gravity);
        self.field.survey(&self.racers);
        for index in 0..self.racers.len() {
            prefetch_after(&self.racers, index);
            let racer = &mut self.racers[index];
            let Some(body) = self.host.read(racer.body_id) else { continue };
            let id = racer.id;
            let mut tell = |event| self.events.push((id, event));
            let view = View(&self.host, racer.body_id);
            let world = bare.with_surroundings(&view);
            if body.is_sound() {
                racer.body = body
            } else {
                tell(Event::Refused(Input::Body))
            }
            let controls = if is_held {
                Controls::default().with_brake(1.0).with_hover(racer.controls.hover)
            } else {
                let start =
                    racer.needs_putting(&world, dt).map(|start| self.field.make_room(index, start, &self.tracks));
                if start.is_some_and(|start| racer.put_back(&start, &world, dt) == Ok(true)) {
                    tell(Event::Respawn {});
                }
                racer.drive(&self.tracks, &self.field.near(index, racer, &self.tracks), dt);
                racer.controls
            };

            let mut body = racer.body;
            let request = racer.vehicle.step(&mut body, controls, &world, dt as f32);
            self.host.write(racer.body_id, &body);
            for push in request.pushes().iter() {
                self.host.push(push);
            }
            racer.wanted = Filter { track_mesh: request.meets_track_mesh(), look_ahead: 0.0 };
            if let Some(bumper) = &racer.bumper {
                self.pairs.add(index, bumper, &body, dt as f32);
            }
        }
    }

    fn pair(&mut self) {
        self.pairs.drain(|pair, closing| {
            for index in pair {
                let wanted = &mut self.racers[index].wanted;
                wanted.look_ahead = wanted.look_ahead.max(closing);
            }
        });
        for racer in self.racers.iter_mut().filter(|racer| racer.filter != racer.wanted) {
            racer.filter = racer.wanted;
            self.host.filter(racer.body_id, racer.filter);
        }
    }

    fn settle(&mut self, is_held: bool) {
        let dt = self.dt();
        let bare = World::new(&self.tracks).with_gravity(self.gravity);
        let is_off = is_held && self.countdown() == 0.0;
        for index in 0..self.racers.len() {
            prefetch_after(&self.racers, index);
            let racer = &mut self.racers[index];
            let Some(moved) = self.host.read(racer.body_id) else { continue };
            let mut body = moved;
            racer.vehicle.settle(&mut body, &bare.with_surroundings(&View(&self.host, racer.body_id)));
            if body != moved {
                self.host.write(racer.body_id, &body);
            }
            let id = racer.id;
            let mut tell = |event| self.events.push((id, event));
            racer.score(body, &bare, dt, &mut tell);
            if !is_held {
                racer.keep_time(&self.tracks, &self.rules, dt, tell);
            } else if is_off {
                tell(Event::Start {});
            }
        }
    }
}
