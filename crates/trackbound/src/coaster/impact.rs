//! What a train can run into: an end stop, or another train.

use super::device::Engaged;
use super::glide::Level;
use super::{Device, Event, Ride};
use crate::track::Network;

/// A slower train than this, in m/s, rests against an end stop and does not bounce.
const LEAST_BOUNCE: f64 = 0.1;
/// An end stop that is not meant to bounce can take a train at up to this many m/s.
const HARDEST_BUMP: f64 = 3.0;

impl Ride {
    /// Puts a train that has passed an end stop back against it. It was at this (place, speed) `before`.
    pub(super) fn buffer(&mut self, tracks: &Network, index: usize, before: (Level, f64)) {
        for which in 0..self.trains[index].engaged.len() {
            let train = &mut self.trains[index];
            let Engaged { section, from, way, .. } = train.engaged[which];
            let stop = &self.signals.sections[section].section;
            let limit = from - way * 0.5 * train.settings().length();
            if stop.kind != Device::EndStop || way * (train.level.at - limit) <= 0.0 {
                continue;
            }
            let limit = train.level_at(tracks, limit);
            let square = before.1 * before.1 + 2.0 * (before.0.potential - limit.potential);
            let impact = square.clamp(0.0, train.speed * train.speed).sqrt();
            let rebound = if impact > LEAST_BOUNCE { impact * stop.restitution.unwrap_or(0.0) } else { 0.0 };
            train.level = limit;
            train.speed = if rebound > 0.0 { -way * rebound } else { 0.0 };
            train.acceleration = 0.0;
            if impact > LEAST_BOUNCE {
                self.events.push((train.id, Event::Bumped { section, speed: impact }));
            }
            if impact > HARDEST_BUMP && rebound == 0.0 {
                self.overrun(index, section);
            }
        }
    }

    /// Trains that have run into each other go on at their mean speed.
    pub(super) fn collide(&mut self, tracks: &Network) {
        /// A gentler touch than this, in m/s, is one train leaning on another.
        const TOUCH: f64 = 0.5;

        let mut queue = std::mem::take(&mut self.sorted);
        queue.clear();
        for (index, train) in self.trains.iter().enumerate().filter(|(_, train)| train.is_solid()) {
            let (tail, nose) = train.stands().into_inner();
            for leg in train.path.legs.iter().filter(|leg| leg.from < nose && leg.to > tail) {
                let from = tail.max(leg.from) - leg.shift;
                let length = nose.min(leg.to) - tail.max(leg.from);
                let Some(track) = tracks.get(leg.track) else { continue };
                let from = if track.is_closed() { track.wrap(from) } else { from };
                queue.push((leg.track, from, from + length, index));
                if track.is_closed() && from + length > track.length() {
                    queue.push((leg.track, from - track.length(), from + length - track.length(), index));
                }
            }
        }
        queue.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.3.cmp(&b.3)));
        for pair in queue.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].2 > pair[1].1) {
            let Ok([behind, ahead]) = self.trains.get_disjoint_mut([pair[0].3, pair[1].3]) else { continue };
            let closing = behind.speed - ahead.speed;
            let weights = [&behind, &ahead].map(|train| f64::from(train.settings().cars));
            if closing > 0.0 {
                behind.speed -= closing * weights[1] / (weights[0] + weights[1]);
                ahead.speed = behind.speed;
            }
            let first = behind.id;
            for (other, train) in [(ahead.id, behind), (first, ahead)].into_iter().filter(|_| closing > TOUCH) {
                train.tally.collisions += 1;
                self.events.push((train.id, Event::Collided(other)));
            }
        }
        self.sorted = queue;
    }
}
