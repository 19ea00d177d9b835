//! Block signalling, and the switches that a train has been promised.
//!
//! A block runs from the end of one section that can hold a train to the end of the next, and is known by that next
//! one. A train claims a block before it enters it, and gives it up once its tail has left.

use super::path::{MOST_LEGS, Spot, Switches, gap};
use super::{Device, RideSection, Train};
use crate::Error;
use crate::track::{Network, TrackId};

/// A switch must be this near a junction, in metres.
const NEAR: f64 = 1.0;

/// A section, and where it is.
#[derive(Clone, Debug)]
pub(super) struct Placed {
    pub section: RideSection,
    pub track: TrackId,
    pub from: f64,
    pub to: f64,
    pub blade: Option<Blade>,
}

/// The moving part of a switch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blade {
    pub junction: usize,
    /// The way that a train goes when it has a choice.
    pub facing: f64,
    /// How many trains it has steered, and how it is to lie once no train has claimed it.
    pub turns: usize,
    pub wanted: bool,
}

impl Placed {
    pub fn new(tracks: &Network, id: TrackId, section: &RideSection) -> Result<Self, Error> {
        let track = tracks.get(id).ok_or_else(|| Error::invalid("there is no such track"))?;
        let (from, to) = section.locate(track)?;
        let placed = Self { section: section.clone(), track: id, from, to, blade: None };
        if section.kind != Device::Switch {
            return Ok(placed);
        }
        let ends = tracks.junctions().iter().enumerate().flat_map(|(i, at)| [(i, at.from, 1.0), (i, at.to, -1.0)]);
        let is_here = |&(_, end, _): &(usize, Spot, f64)| end.0 == id && track.ahead(from, end.1).abs() < NEAR;
        let lost = || Error::invalid("no track splits from this one, or merges with it, here").within("from");
        let (junction, (_, at), facing) = ends.into_iter().find(is_here).ok_or_else(lost)?;
        let wanted = section.pattern.as_ref().is_some_and(|pattern| pattern[0]);
        Ok(Self { from: at, to: at, blade: Some(Blade { junction, facing, turns: 0, wanted }), ..placed })
    }
}

/// What is a train's alone.
#[derive(Clone, Debug, Default)]
pub(super) struct Claims {
    /// Each block, with the section that let it in.
    pub blocks: Vec<(usize, Option<usize>)>,
    pub switches: Vec<usize>,
}

impl Claims {
    pub fn has(&self, block: usize) -> bool {
        self.blocks.iter().any(|claim| claim.0 == block)
    }

    pub fn may_pass(&self, section: usize) -> bool {
        self.blocks.iter().any(|claim| claim.1 == Some(section))
    }

    /// Its tail has passed the end of a section. With only one block on a circuit, that is also the next.
    pub fn leave(&mut self, section: usize) {
        self.blocks.retain(|claim| claim.0 != section || claim.1 == Some(section));
    }
}

/// A ride's sections, with how its switches lie.
#[derive(Clone, Debug, Default)]
pub(super) struct Signals {
    pub sections: Vec<Placed>,
    pub switches: Switches,
}

impl Signals {
    /// The block that begins just past a spot, and how far off it ends. It calls `passed` with each switch on the way.
    /// Track that leads to no holding section is one more block, numbered after the sections.
    pub fn block_after(&self, tracks: &Network, mut spot: Spot, mut passed: impl FnMut(usize)) -> (usize, f64) {
        const PAST: f64 = 1e-6;

        let mut gone = 0.0;
        for leg in 0..MOST_LEGS {
            let Some(track) = tracks.get(spot.0) else { break };
            let turning = self.switches.next(tracks, spot, 1.0, if leg == 0 { -PAST } else { 0.0 });
            let here = self.sections.iter().enumerate().filter(|(_, placed)| placed.track == spot.0);
            let ahead =
                here.filter_map(|(index, placed)| Some((index, placed, gap(track, spot.1 + PAST, placed.to, 1.0)?)));
            let ahead = ahead.filter(|found| turning.is_none_or(|turning| found.2 <= turning.0));
            let end = ahead.clone().filter(|found| found.1.section.holds()).min_by(|a, b| a.2.total_cmp(&b.2));
            let switches = ahead.filter(|found| found.1.blade.is_some() && end.is_none_or(|end| found.2 <= end.2));
            for found in switches {
                passed(found.0);
            }
            match (end, turning) {
                (Some((index, _, gap)), _) => return (index, gone + gap + PAST),
                (None, Some((gap, onward))) => (gone, spot) = (gone + gap, onward),
                (None, None) => break,
            }
        }
        (self.sections.len() + spot.0.0, f64::INFINITY)
    }

    /// Gives train number `index` the block after a spot, with its switches, if no other train has any of them. It
    /// returns how far off that block ends.
    pub fn claim(
        &self,
        tracks: &Network,
        trains: &mut [Train],
        index: usize,
        spot: Spot,
        by: Option<usize>,
    ) -> Option<f64> {
        let others = || trains.iter().enumerate().filter(|(other, train)| *other != index && train.is_solid());
        let mut is_free = true;
        let is_taken = |switch: usize| others().any(|(_, train)| train.claims.switches.contains(&switch));
        let (block, length) = self.block_after(tracks, spot, |switch| is_free &= !is_taken(switch));
        if !is_free || others().any(|(_, train)| train.claims.has(block)) {
            return None;
        }
        let claims = &mut trains[index].claims;
        claims.blocks.push((block, by));
        self.block_after(tracks, spot, |switch| claims.switches.push(switch));
        Some(length)
    }

    /// Moves each switch that no train has claimed to where it is wanted.
    pub fn move_switches(&mut self, trains: &[Train]) {
        for (index, blade) in
            self.sections.iter().enumerate().filter_map(|(index, placed)| Some((index, placed.blade?)))
        {
            let thrown = &mut self.switches.thrown[blade.junction];
            if *thrown != blade.wanted
                && !trains.iter().any(|train| train.is_solid() && train.claims.switches.contains(&index))
            {
                *thrown = blade.wanted;
            }
        }
    }

    pub fn has_blocks(&self) -> bool {
        self.sections.iter().any(|placed| placed.section.holds())
    }
}
