//! What a recording's file holds, in each of its formats.

use std::path::Path;

use serde::{Deserialize, Serialize};
use trackbound::race::Driver;
use trackbound::sim::{Act, RacerId};
use trackbound::vehicle::Controls;

use super::acts::StoredAct;
use super::envelope::{self, Kind};
use super::{ghost, levels};
use crate::Error;

pub(super) const RECORDING: Kind = Kind { name: "recording", format: 2 };
/// Each tick has two bytes of its hash, which is enough to say where runs part. This many ticks apart, all of it is
/// kept.
pub(super) const FULL_HASH_INTERVAL: u64 = 60;

/// Whether a file that begins with these bytes is a recording.
pub(crate) fn is_recording(head: &[u8]) -> bool {
    head.starts_with(&RECORDING.heading())
}

/// A `hash`, folded into two bytes.
pub(super) fn digest(hash: u64) -> [u8; 2] {
    ((hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48) as u16).to_le_bytes()
}

/// The file's contents, in format 2. If the scene has levels, they follow as an appendix.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Contents {
    /// The [`PHYSICS_VERSION`](trackbound::sim::PHYSICS_VERSION) that the run was made under.
    pub physics: u32,
    /// The [name](trackbound::host::Host::name) of the host that the run was made in.
    pub host: String,
    /// Whether the game had things of its own in the host, or borrowed that to change it.
    pub shares_host: bool,
    /// The tick rate at the start, in Hz.
    pub hz: f64,
    /// The text of a scene file.
    pub scene: String,
    /// The controls and all the other acts, in the order that they were done in.
    pub acts: Vec<StoredAct>,
    /// Two bytes of the hash before the first tick, and after each.
    pub digests: Vec<[u8; 2]>,
    /// The whole hash at every [`FULL_HASH_INTERVAL`] ticks, from the start.
    pub hashes: Vec<[u8; 8]>,
    pub last_hash: [u8; 8],
    pub ghosts: Vec<ghost::Stored>,
}

impl Contents {
    /// Reads the `bytes` of a file of any format, and gives its levels too. Errors give the `path`.
    pub fn read(path: &Path, bytes: &[u8]) -> Result<(Self, Option<levels::Stored>), Error> {
        let (format, plain) = envelope::unpack(RECORDING, path, bytes)?;
        let read = match format {
            1 => envelope::parse::<Format1, _>(&plain).and_then(|(old, levels)| Some((old.migrated()?, levels))),
            _ => envelope::parse::<Self, _>(&plain),
        };
        read.filter(|(contents, _)| contents.is_sound()).ok_or_else(|| envelope::damaged(RECORDING, path))
    }

    fn is_sound(&self) -> bool {
        trackbound::sim::RATES.contains(&self.hz)
            && !self.digests.is_empty()
            && self.hashes.len() == self.digests.len().div_ceil(FULL_HASH_INTERVAL as usize)
            && self.acts.is_sorted_by_key(|act| act.tick)
            && self.acts.last().is_none_or(|act| act.tick < self.digests.len() as u64 - 1)
    }
}

/// The file's contents, in format 1. Its only acts are changes of driver and of controls.
#[derive(Deserialize)]
struct Format1 {
    physics: u32,
    hz: f64,
    scene: String,
    changes: Vec<Change>,
    digests: Vec<[u8; 2]>,
    hashes: Vec<[u8; 8]>,
    last_hash: [u8; 8],
    ghosts: Vec<ghost::Stored>,
}

/// Before a tick, a racer was handed to a driver, with these controls if that is the player.
#[derive(Deserialize)]
struct Change {
    /// The number of that tick, from 1.
    tick: u64,
    racer: usize,
    /// The driver's place in [`DRIVERS`].
    driver: u8,
    controls: Controls,
}

const DRIVERS: [Driver; 5] = [Driver::Auto, Driver::Coast, Driver::Brake, Driver::Player, Driver::Script];

impl Format1 {
    /// Converts this recording of format 1 to format 2. It gives `None` if one of its changes of control is not valid.
    fn migrated(self) -> Option<Contents> {
        let Self { physics, hz, scene, changes, digests, hashes, last_hash, ghosts } = self;
        let act = |Change { tick, racer, driver, controls }| {
            let act = match *DRIVERS.get(usize::from(driver))? {
                Driver::Player => Act::set_controls(RacerId(racer), controls),
                driver => Act::set_driver(RacerId(racer), driver),
            };
            StoredAct::new(tick.checked_sub(1)?, &act).ok()
        };
        let acts = changes.into_iter().map(act).collect::<Option<_>>()?;
        Some(Contents { physics, hz, scene, acts, digests, hashes, last_hash, ghosts, ..Contents::default() })
    }
}
