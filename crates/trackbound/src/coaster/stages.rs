//! Takes a train through the sections that it meets: onto them, to a stop, away, and off them.

use std::ops::RangeInclusive;

use super::device::{Engaged, STOP_MARGIN, STOP_TOLERANCE, Stage};
use super::excursion::Excursion;
use super::{Device, Event, Ride};
use crate::track::Network;

/// A train that comes back onto a section at under this many m/s only rocks at its end, as one does on a lift that is too short.
const ROCKING: f64 = 0.5;

impl Ride {
    /// Notes the sections that a train comes onto and leaves, as it `sweeps` this much of its path.
    pub(super) fn engage(&mut self, tracks: &Network, index: usize, sweeps: &RangeInclusive<f64>) {
        for section in 0..self.signals.sections.len() {
            let placed = &self.signals.sections[section];
            let train = &mut self.trains[index];
            let found = train.path.find(tracks, placed.track, (placed.from, placed.to), sweeps);
            match (found, train.engaged.iter().position(|engaged| engaged.section == section)) {
                (Some((from, to)), Some(known)) => (train.engaged[known].from, train.engaged[known].to) = (from, to),
                (Some(stretch), None) => self.enter(index, section, stretch),
                (None, Some(known)) => self.leave(index, known),
                (None, None) => {}
            }
        }
    }

    fn enter(&mut self, index: usize, section: usize, (from, to): (f64, f64)) {
        let device = &self.signals.sections[section].section;
        let train = &self.trains[index];
        let way = match device.kind {
            Device::EndStop => (from - train.level.at).signum(),
            Device::Lift => 1.0,
            _ => {
                if train.speed < 0.0 {
                    -1.0
                } else {
                    1.0
                }
            }
        };
        let is_returning = train.speed < 0.0 && device.holds() && train.is_solid() && !train.claims.has(section);
        let stage = match device.kind {
            Device::Station if train.passes[section] >= device.run_throughs.unwrap_or(0) => Stage::Arriving,
            // One that rocks back onto the end of a section has already been let past that.
            _ if device.holds() && train.speed >= 0.0 && train.level.at <= to => Stage::Held,
            _ => Stage::Clear,
        };
        if is_returning {
            let is_rocking = train.speed > -ROCKING;
            if !is_rocking && self.trains.iter().any(|other| other.is_solid() && other.claims.has(section)) {
                self.overrun(index, section);
            }
            self.trains[index].claims.blocks.push((section, None));
        }
        self.trains[index].engaged.push(Engaged { section, from, to, way, stage });
        self.events.push((self.trains[index].id, Event::Entered(section)));
    }

    fn leave(&mut self, index: usize, which: usize) {
        let train = &mut self.trains[index];
        let Engaged { section, to, stage, .. } = train.engaged.remove(which);
        let placed = &mut self.signals.sections[section];
        let way = (train.level.at - to).signum();
        train.passes[section] += u32::from(stage != Stage::Leaving);
        train.claims.switches.retain(|&switch| switch != section);
        if way > 0.0 {
            train.claims.leave(section);
        }
        if let (Some(blade), Some(pattern)) = (&mut placed.blade, &placed.section.pattern)
            && train.is_solid()
            && way == blade.facing
        {
            blade.turns += 1;
            blade.wanted = pattern[blade.turns % pattern.len()];
        }
        if stage == Stage::Overrun && placed.section.kind == Device::Station {
            self.end_excursion(index, section);
            self.begin_excursion(index, section, way < 0.0);
        }
        self.events.push((self.trains[index].id, Event::Exited(section)));
    }

    /// Moves a train on through the stages of each section that can hold it.
    pub(super) fn signal(&mut self, tracks: &Network, index: usize) {
        for which in 0..self.trains[index].engaged.len() {
            let train = &self.trains[index];
            let engaged = train.engaged[which];
            let speed = train.speed;
            let section = engaged.section;
            let room = engaged.room(train.level.at, 0.5 * train.settings().length());
            let device = &self.signals.sections[section].section;
            let is_station = device.kind == Device::Station;
            let is_backwards = device.drive_speed() < 0.0;
            self.trains[index].engaged[which].stage = match engaged.stage {
                Stage::Arriving if speed == 0.0 && room <= STOP_TOLERANCE => self.arrive(index, section),
                Stage::Dwelling(until) if self.time < until => engaged.stage,
                Stage::Dwelling(_) | Stage::Due if is_backwards || self.is_clear(tracks, index, section) => {
                    self.begin_excursion(index, section, is_backwards);
                    self.events.push((self.trains[index].id, Event::Dispatched(section)));
                    Stage::Leaving
                }
                Stage::Dwelling(_) => Stage::Due,
                Stage::Held | Stage::Overrun
                    if !(is_station && engaged.stage == Stage::Overrun) && self.is_clear(tracks, index, section) =>
                {
                    Stage::Clear
                }
                Stage::Overrun if is_station && speed == 0.0 => self.arrive(index, section),
                Stage::Arriving | Stage::Held if room < -STOP_MARGIN => {
                    self.overrun(index, section);
                    Stage::Overrun
                }
                stage => stage,
            };
        }
    }

    /// Whether a train may pass the end of a section. It claims the next block if it can.
    fn is_clear(&mut self, tracks: &Network, index: usize, section: usize) -> bool {
        let placed = &self.signals.sections[section];
        let train = &self.trains[index];
        !train.is_solid()
            || train.claims.may_pass(section)
            || self.signals.claim(tracks, &mut self.trains, index, (placed.track, placed.to), Some(section)).is_some()
    }

    fn arrive(&mut self, index: usize, section: usize) -> Stage {
        let train = &mut self.trains[index];
        let station = &self.signals.sections[section].section;
        train.passes.fill(0);
        // SplitMix64, which gives the same dwells on every machine.
        self.dice = self.dice.wrapping_add(0x9e37_79b9_7f4a_7c15 * u64::from(train.is_solid()));
        let mix = |bits: u64, (shift, factor): (u32, u64)| (bits ^ (bits >> shift)).wrapping_mul(factor);
        let bits = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)].into_iter().fold(self.dice, mix);
        let dwell =
            station.dwell.unwrap_or(20.0) + station.dwell_spread.unwrap_or(0.0) * (bits as f64 / u64::MAX as f64);
        self.events.push((train.id, Event::Arrived(section)));
        self.end_excursion(index, section);
        Stage::Dwelling(self.time + dwell)
    }

    /// Notes that a train sets off from a `station`.
    fn begin_excursion(&mut self, index: usize, station: usize, is_backwards: bool) {
        let train = &mut self.trains[index];
        train.lap.has_left = true;
        train.excursion = Excursion::new(Some(station), train.level.at, train.place(), is_backwards);
    }

    /// Notes that a train has come to a `station`. That may end its lap, or show that it has stalled.
    fn end_excursion(&mut self, index: usize, station: usize) {
        let train = &mut self.trains[index];
        let placed = &self.signals.sections[station];
        let within_station = placed.to - placed.from + train.settings().length();
        if train.excursion.station == Some(station) && train.excursion.has_stalled(within_station) {
            train.tally.stalls += 1;
            self.events.push((train.id, Event::RolledBack(station)));
        } else if train.lap.home == Some(station) && train.lap.has_left {
            self.end_lap(index, self.time);
        }
    }

    pub(super) fn overrun(&mut self, index: usize, section: usize) {
        self.trains[index].tally.overruns += 1;
        self.events.push((self.trains[index].id, Event::Overran(section)));
    }
}
