//! Which train waits for which, and whether they wait for each other for ever.

use super::device::{Engaged, Phase, STOP_TOLERANCE};
use super::{Ride, Train, TrainId};
use crate::label::label;
use crate::track::Network;

/// A train that is held at a signal. A section is known by its place in the list that made the ride.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wait {
    /// The train that waits.
    pub train: TrainId,
    /// The section that holds the train.
    pub section: usize,
    /// The section that ends the block that the train waits for. It is `None` if that block runs to the end of the
    /// track.
    pub block: Option<usize>,
    /// The train that has claimed the awaited block, or a switch in it.
    pub blocker: TrainId,
}

impl Train {
    /// Whether the train stands at the end of a block, and may not go on until the next is clear.
    pub fn is_held(&self) -> bool {
        self.holder().is_some()
    }

    /// The section that the train is held at.
    fn holder(&self) -> Option<&Engaged> {
        let half = 0.5 * self.settings().length();
        let holds = |engaged: &&Engaged| match engaged.phase {
            Phase::Due | Phase::Overrun => true,
            Phase::Held => engaged.room(self.point.at, half) <= STOP_TOLERANCE,
            _ => false,
        };
        self.engaged.iter().find(holds).filter(|_| self.speed == 0.0)
    }
}

impl Ride {
    /// What a train is waiting for, if it is [held](Train::is_held) because of another.
    pub fn wait(&self, tracks: &Network, train: TrainId) -> Option<Wait> {
        let section = self.train(train)?.holder()?.section;
        let placed = &self.signals.sections[section];
        let mut switches = Vec::new();
        let (block, _) = self.signals.block_after(tracks, (placed.track, placed.to), |switch| switches.push(switch));
        let is_in_the_way = |other: &&Train| {
            let has_switch = other.claims.switches.iter().any(|switch| switches.contains(switch));
            other.id != train && other.is_solid() && (other.claims.has(block) || has_switch)
        };
        let blocker = self.trains.iter().find(is_in_the_way)?.id;
        Some(Wait { train, section, block: (block < self.signals.sections.len()).then_some(block), blocker })
    }

    /// The wait of a train, then that of the train that it waits for, and so on. No train comes twice.
    pub fn queue(&self, tracks: &Network, train: TrainId) -> Vec<Wait> {
        let mut queue: Vec<Wait> = Vec::new();
        let mut next = train;
        while let Some(wait) = self.wait(tracks, next).filter(|_| queue.iter().all(|wait| wait.train != next)) {
            queue.push(wait);
            next = wait.blocker;
        }
        queue
    }

    /// The ring of trains that each wait for the next, if this train is in one or is queued behind one. None of them
    /// will ever move again. The ring begins with its lowest id.
    pub fn deadlock(&self, tracks: &Network, train: TrainId) -> Option<Vec<Wait>> {
        let mut queue = self.queue(tracks, train);
        let last_blocker = queue.last()?.blocker;
        let mut ring = queue.split_off(queue.iter().position(|wait| wait.train == last_blocker)?);
        let first = (0..ring.len()).min_by_key(|&index| ring[index].train)?;
        ring.rotate_left(first);
        Some(ring)
    }

    /// What to call a train in a message: its name, with its number from 1 if that alone does not tell it from the
    /// others.
    pub fn label(&self, train: TrainId) -> String {
        match self.train(train).map_or("", Train::name) {
            "" => format!("train {}", train.0 + 1),
            name => label(name, train.0 + 1, self.trains.iter().map(Train::name)),
        }
    }

    /// What to call a section in a message, such as "the lift at 25 to 109 m".
    pub fn section_label(&self, section: usize) -> String {
        let Some(placed) = self.signals.sections.get(section) else { return "no section".to_owned() };
        let until = if placed.to == placed.from { String::new() } else { format!(" to {:.0}", placed.to) };
        format!("the {} at {:.0}{until} m", placed.section.kind.noun(), placed.from)
    }

    /// A wait, as a sentence for a person.
    pub fn describe(&self, wait: &Wait) -> String {
        let block = match wait.block {
            Some(end) => format!("the block of {}", self.section_label(end)),
            None => "the last block".to_owned(),
        };
        let train = self.label(wait.train);
        let blocker = self.label(wait.blocker);
        format!("{train} waits in {} for {block}, which {blocker} has", self.section_label(wait.section))
    }
}
