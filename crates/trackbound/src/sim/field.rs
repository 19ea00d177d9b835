//! All the racers as drivers see them: who is near whom, and who is winning.

use arrayvec::ArrayVec;

use super::{Racer, RacerId, Simulation};
use crate::race::{Driver, Rival};
use crate::track::Network;

/// A driver minds this many vehicles behind it.
const RIVALS_BEHIND: usize = 3;
/// A driver minds this many vehicles ahead of it.
const RIVALS_AHEAD: usize = 5;

/// The solid racers that are on roads, in order of place. It is made afresh for each tick.
#[derive(Debug, Default)]
pub(super) struct Field {
    rivals: Vec<(usize, Rival)>,
    /// Each racer's place in that list.
    ranks: Vec<Option<usize>>,
}

impl Field {
    pub fn survey(&mut self, racers: &[Racer]) {
        self.rivals.clear();
        self.ranks.clear();
        let solid = || racers.iter().enumerate().filter(|(_, racer)| racer.bumper.is_some());
        if solid().nth(1).is_none() {
            return;
        }
        self.rivals.extend(solid().filter_map(|(index, racer)| Some((index, Rival::of(&racer.vehicle, &racer.body)?))));
        self.rivals.sort_unstable_by(|(i, a), (j, b)| {
            a.track.cmp(&b.track).then(a.distance.total_cmp(&b.distance)).then(i.cmp(j))
        });
        self.ranks.resize(racers.len(), None);
        for (rank, rival) in self.rivals.iter().enumerate() {
            self.ranks[rival.0] = Some(rank);
        }
    }

    /// Those that a racer should mind.
    pub fn near(
        &self,
        index: usize,
        racer: &Racer,
        tracks: &Network,
    ) -> ArrayVec<Rival, { RIVALS_BEHIND + RIVALS_AHEAD }> {
        let Some(&Some(rank)) = self.ranks.get(index).filter(|_| racer.driver == Driver::Auto) else {
            return ArrayVec::new();
        };
        let own = self.rivals[rank].1;
        let track = &tracks.tracks()[self.rivals[rank].1.track.0];
        let [first, end] = [0, 1].map(|next| self.rivals.partition_point(|rival| rival.1.track.0 < own.track.0 + next));
        let others = end - first - 1;
        let steps = (1..=RIVALS_AHEAD.min(others))
            .chain((others + 1).saturating_sub(RIVALS_BEHIND).max(RIVALS_AHEAD + 1)..=others);
        let rivals = steps.map(|on| self.rivals[first + (rank - first + on) % (end - first)].1);
        rivals.filter(|rival| track.ahead(own.distance, rival.distance).abs() < Rival::SIGHT).collect()
    }
}

impl<H> Simulation<H> {
    /// The racers from first to last: those that have finished by their times, and then the rest by how far they have got.
    pub fn standings(&self) -> Vec<RacerId> {
        let key = |racer: &Racer| {
            let by_gates = racer.checkpoints.as_ref().and_then(|checkpoints| {
                let timing = checkpoints.timing();
                let gates = &self.state.rules.gates;
                let left = gates.get(timing.sector())?.position.distance(racer.body.position.as_dvec3());
                Some(f64::from(timing.laps()) * gates.len() as f64 + timing.sector() as f64 + 1.0 / (2.0 + left))
            });
            let progress = by_gates.or(racer.laps().map(|(_, laps)| laps.progress()));
            (racer.finish_time().unwrap_or(f64::INFINITY), -progress.unwrap_or(f64::NEG_INFINITY))
        };
        let mut order: Vec<_> = self.state.racers.iter().map(|racer| (key(racer), racer.id)).collect();
        order.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        order.into_iter().map(|(_, id)| id).collect()
    }

    /// Where a racer is in the [standings](Self::standings), from 1.
    pub fn standing(&self, racer: RacerId) -> Option<usize> {
        self.standings().iter().position(|&id| id == racer).map(|index| index + 1)
    }

    /// Whether there are racers, and all of them have [finished](Racer::finish_time).
    pub fn is_race_over(&self) -> bool {
        !self.state.racers.is_empty() && self.state.racers.iter().all(|racer| racer.finish_time().is_some())
    }
}
