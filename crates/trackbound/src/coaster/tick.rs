//! One tick of a ride.

use super::device::{Drive, STOP_MARGIN, Stage};
use super::glide::{Forces, glide};
use super::path::gap;
use super::{Device, Event, Ride};
use crate::track::Network;

impl Ride {
    /// Runs every train for `dt` seconds. If that is not between a microsecond and a second, it does nothing.
    pub fn tick(&mut self, tracks: &Network, dt: f64) {
        self.events.clear();
        if !(1e-6..=1.0).contains(&dt) {
            return;
        }
        self.signals.move_switches(&self.trains);
        for index in 0..self.trains.len() {
            self.trains[index].before = self.trains[index].motion();
            if self.trains[index].run_off {
                self.trains[index].speed = 0.0;
                self.trains[index].acceleration = 0.0;
            } else {
                self.advance(tracks, index, dt);
            }
        }
        self.time += dt;
        if self.trains.len() > 1 {
            self.collide(tracks);
        }
    }

    /// Finds the sections that a new train starts on.
    pub(super) fn board(&mut self, tracks: &Network, index: usize) {
        self.engage(tracks, index, &self.trains[index].stands());
        let train = &mut self.trains[index];
        let half = 0.5 * train.settings().length();
        for engaged in &mut train.engaged {
            if engaged.room(train.level.at, half) < -STOP_MARGIN {
                engaged.stage = Stage::Clear;
            } else if train.speed == 0.0 && self.signals.sections[engaged.section].section.kind == Device::Station {
                engaged.stage = Stage::Arriving;
            }
        }
        train.lap.home = train.engaged.iter().find(|engaged| engaged.stage == Stage::Arriving).map(|at| at.section);
        train.level = train.level_at(tracks, train.level.at);
        let forces = self.forces(index, 1e-3);
        let train = &mut self.trains[index];
        train.acceleration = forces.acceleration(train.speed, train.level.gradient);
        train.before = train.motion();
    }

    fn advance(&mut self, tracks: &Network, index: usize, dt: f64) {
        /// No train gains more speed than this in a second, in m/s².
        const HARDEST: f64 = 1000.0;

        let train = &mut self.trains[index];
        let before = (train.level, train.speed);
        let stands = train.stands();
        train.path.lead_on(tracks, &self.signals.switches, stands.clone(), (train.speed.abs() + HARDEST * dt) * dt);
        let moved = (train.speed + 0.5 * train.acceleration * dt) * dt;
        self.engage(tracks, index, &(stands.start() + moved.min(0.0)..=stands.end() + moved.max(0.0)));
        self.signal(tracks, index);

        let forces = self.forces(index, dt);
        let train = &mut self.trains[index];
        (train.level, train.speed) = glide(|at| train.level_at(tracks, at), before, &forces, dt);
        train.acceleration = forces.acceleration(train.speed, train.level.gradient);
        self.buffer(tracks, index, before);
        self.score(tracks, index, before.0.at, dt);
        self.follow_excursion(tracks, index);
    }

    /// Gravity aside, what acts on a train in this tick.
    fn forces(&self, index: usize, dt: f64) -> Forces {
        let train = &self.trains[index];
        let settings = train.settings();
        let (push, brake) = train.effort;
        let own = Forces {
            push,
            friction: settings.friction * train.gravity.length() + brake,
            drag: settings.drag,
            ratchet: false,
        };
        if train.engaged.is_empty() {
            return own;
        }
        let at = train.level.at;
        let speed = train.speed;
        let half = 0.5 * settings.length();
        let gradient = train.level.gradient;
        let free = speed + own.acceleration(speed, gradient) * dt;
        let mut drive = Drive { at, half, speed, dt, free, wanted: free, clamp: 0.0, ratchet: false };
        let sections =
            || train.engaged.iter().map(|engaged| (engaged, &self.signals.sections[engaged.section].section));
        // A train that was set down with its brake on is held against any motor that is no stronger.
        let own_brake = brake.min(train.entrant.brake);
        for (engaged, section) in sections().filter(|(_, section)| own_brake == 0.0 || section.drive() > own_brake) {
            drive.push(engaged, section, train.passes[engaged.section]);
        }
        for (engaged, section) in sections() {
            drive.brake(engaged, section);
        }
        drive.add_to(own, gradient)
    }

    /// Keeps a train's tally, after a move from `before`.
    fn score(&mut self, tracks: &Network, index: usize, before: f64, dt: f64) {
        let train = &mut self.trains[index];
        train.tally.top_speed = train.tally.top_speed.max(train.speed.abs());
        train.path.unwind(tracks, train.level.at);
        let (id, distance) = train.place();
        let moved = train.level.at - before;
        train.tally.odometer += moved.abs();
        let Some(track) = tracks.get(id).filter(|_| moved != 0.0) else { return };
        let passed = |beyond: f64| self.time + dt * (1.0 - beyond / moved.abs());
        if self.has_ends && !track.is_closed() && !(0.0..=track.length()).contains(&distance) {
            train.run_off = true;
            if distance > 0.0 {
                self.end_lap(index, passed(distance - track.length()));
            }
        } else if train.lap.home.is_none() && id == train.entrant.track {
            // Where it began is no crossing, however it rocks about it.
            let beyond = gap(track, train.entrant.distance, distance, moved.signum());
            let crosses = |&beyond: &f64| beyond < moved.abs() && (train.travelled().abs() - beyond).abs() > 1e-6;
            if let Some(beyond) = beyond.filter(crosses) {
                train.lap.crossings += moved.signum() as i64;
                if train.lap.crossings > i64::from(train.tally.laps) {
                    self.end_lap(index, passed(beyond));
                }
            }
        }
    }

    pub(super) fn end_lap(&mut self, index: usize, now: f64) {
        let train = &mut self.trains[index];
        let time = now - std::mem::replace(&mut train.lap.began, now);
        train.tally.laps += 1;
        train.tally.best_lap = Some(train.tally.best_lap.map_or(time, |best| best.min(time)));
        self.events.push((self.trains[index].id, Event::Lap { time }));
    }
}
