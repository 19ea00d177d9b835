//! One vehicle's poses, with no scene and no physics.

use std::path::Path;

use serde::{Deserialize, Serialize};
use trackbound::glam::{Quat, Vec3, Vec4};

use super::envelope::{self, Kind};
use crate::Error;
use crate::source::read_bytes;

const KIND: Kind = Kind { name: "ghost", format: 1 };
/// Keys are this many microseconds apart or more, but for the last.
const SPACING: i64 = 49_000;
/// A time is stored as a whole number of steps, with this many in a second.
const STEPS_PER_SECOND: f64 = 1e6;
/// A position is stored as a whole number of steps, with this many in a metre.
const STEPS_PER_METRE: f64 = 1000.0;
/// Each part of a quaternion is stored as a whole number of steps, with this many in 1.
const ROTATION_STEPS: f32 = 8192.0;
/// A body was teleported, and did not travel, if a move is this many metres longer than those on either side.
const TELEPORT_METRES: f32 = 5.0;

/// The time, the position and the rotation, in steps.
type Key = [i64; 8];

/// A pose at any time of a run, to draw a rival that is not there. Any game can record one, from any body.
///
/// ```
/// # use trackbound::glam::{Quat, Vec3};
/// # use trackbound_io::Ghost;
/// let mut ghost = Ghost::new("best lap");
/// for tick in 0..=600 {
///     ghost.record(f64::from(tick) / 60.0, Vec3::X * tick as f32, Quat::IDENTITY);
/// }
/// let ghost = Ghost::from_bytes("best.ghost", &ghost.to_bytes()?)?;
/// assert!(ghost.pose(2.51).is_some_and(|(position, _)| (position.x - 150.6).abs() < 0.001));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[doc(alias = "ghost car", alias = "time trial")]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ghost {
    name: String,
    keys: Vec<Key>,
}

/// Each part of the keys as a column of second differences, which are small wherever the motion is smooth.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stored {
    name: String,
    columns: [Vec<i64>; 8],
}

/// Whether a file that begins with these bytes is a ghost.
pub(super) fn is_ghost(head: &[u8]) -> bool {
    head.starts_with(&KIND.heading())
}

/// A `time` in seconds, as a key holds it.
fn time_in_steps(time: f64) -> i64 {
    (time * STEPS_PER_SECOND).round() as i64
}

/// A key's position, in metres.
fn position(key: &Key) -> Vec3 {
    Vec3::from_array([1, 2, 3].map(|part| (key[part] as f64 / STEPS_PER_METRE) as f32))
}

/// A key's quaternion, which is only nearly of unit length.
fn rotation(key: &Key) -> Vec4 {
    Vec4::from_array([4, 5, 6, 7].map(|part| key[part] as f32 / ROTATION_STEPS))
}

impl Ghost {
    /// A ghost with no poses yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), keys: Vec::new() }
    }

    /// The ghost's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the ghost's last pose, in seconds.
    pub fn duration(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key[0] as f64 / STEPS_PER_SECOND)
    }

    /// Adds a pose at a `time` in seconds. The ghost keeps 20 a second, to a millimetre. A time that it already has
    /// takes it back to then, as after a rollback. Anything that is not finite is ignored.
    pub fn record(&mut self, time: f64, position: Vec3, rotation: Quat) {
        let is_sound = time.abs() < 1e9 && position.length() < 1e9;
        if !is_sound {
            return;
        }
        let Some(turn) = Vec4::from(rotation).try_normalize() else { return };
        self.forget_from(time);
        let time = time_in_steps(time);
        if matches!(self.keys.as_slice(), [.., before, last] if last[0] - before[0] < SPACING) {
            self.keys.pop();
        }
        let turn = turn * self.keys.last().map_or(1.0, |last| self::rotation(last).dot(turn).signum());
        let [x, y, z] = position.to_array().map(|part| (f64::from(part) * STEPS_PER_METRE).round() as i64);
        let [i, j, k, w] = turn.to_array().map(|part| (part * ROTATION_STEPS).round() as i64);
        self.keys.push([time, x, y, z, i, j, k, w]);
    }

    /// The ghost's position and rotation at a `time` in seconds, or at the nearer end. `None` if it has no poses.
    pub fn pose(&self, time: f64) -> Option<(Vec3, Quat)> {
        let time = time * STEPS_PER_SECOND;
        let last = self.keys.len().checked_sub(1)?;
        let next = self.keys.partition_point(|key| key[0] as f64 <= time);
        let [before, from, to, after] = [0, 1, 2, 3].map(|on| &self.keys[(next + on).saturating_sub(2).min(last)]);
        let span = |a: &Key, b: &Key| (b[0] as f64 - a[0] as f64).max(1.0);
        let [earlier, own, later] = [(before, from), (from, to), (to, after)]
            .map(|(a, b)| (position(b) - position(a)) * (span(from, to) / span(a, b)) as f32);
        let is_teleport = own.length() > TELEPORT_METRES + earlier.length().max(later.length()) && last > 1;
        let t = if is_teleport || from == to { 0.0 } else { ((time - from[0] as f64) / span(from, to)) as f32 };
        // The position follows a cubic, whose slope at each key leans to the move beyond that key.
        let lean = |other: Vec3, is_end: bool| {
            let lean = 0.5 * (other - own);
            if !is_end && lean.length() < 0.5 * TELEPORT_METRES { lean } else { Vec3::ZERO }
        };
        let out = lean(earlier, before == from);
        let home = lean(later, to == after);
        let position = position(from) + own * t + (out * (1.0 - t) - home * t) * (t * (1.0 - t));
        Some((position, Quat::from_vec4(rotation(from).lerp(rotation(to), t).normalize_or(Vec4::W))))
    }

    /// The bytes of the ghost's file.
    ///
    /// # Errors
    /// If the ghost is weeks long.
    pub fn to_bytes(&self) -> Result<Vec<u8>, trackbound::Error> {
        envelope::wrap(KIND, &self.stored())
    }

    /// Reads a ghost from the `bytes` of its file. Errors give the `path`.
    ///
    /// # Errors
    /// If the bytes are not a ghost, or are cut short or altered.
    pub fn from_bytes(path: impl AsRef<Path>, bytes: &[u8]) -> Result<Self, Error> {
        let (_, plain) = envelope::unpack(KIND, path.as_ref(), bytes)?;
        let ghost = postcard::from_bytes(&plain).ok().and_then(Stored::ghost);
        ghost.ok_or_else(|| envelope::damaged(KIND, path.as_ref()))
    }

    /// Reads a ghost's file.
    ///
    /// # Errors
    /// If the file cannot be read, is not a ghost, or is cut short or altered.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_bytes(&path, &read_bytes(path.as_ref())?)
    }

    /// Drops the poses from a `time` in seconds on, and says whether any are left.
    pub(super) fn forget_from(&mut self, time: f64) -> bool {
        self.keys.truncate(self.keys.partition_point(|key| key[0] < time_in_steps(time)));
        !self.keys.is_empty()
    }

    /// How many poses the ghost keeps.
    pub(super) fn key_count(&self) -> usize {
        self.keys.len()
    }

    /// The time in seconds, and the position, of the key at an `index`.
    pub(super) fn key(&self, index: usize) -> (f64, Vec3) {
        (self.keys[index][0] as f64 / STEPS_PER_SECOND, position(&self.keys[index]))
    }

    /// The index of the last key that is not after a `time` in seconds, or else 0.
    pub(super) fn key_before(&self, time: f64) -> usize {
        self.keys.partition_point(|key| key[0] <= time_in_steps(time)).saturating_sub(1)
    }

    /// The ghost in the form that a file holds.
    pub(super) fn stored(&self) -> Stored {
        let column = |part: usize| {
            let difference = |before: &mut i64, value: i64| Some(value.wrapping_sub(std::mem::replace(before, value)));
            self.keys.iter().map(|key| key[part]).scan(0, difference).scan(0, difference).collect()
        };
        Stored { name: self.name.clone(), columns: std::array::from_fn(column) }
    }
}

impl Stored {
    /// The ghost that was stored. `None` if the columns differ in length, are out of order or are out of range.
    pub fn ghost(self) -> Option<Ghost> {
        let sum = |total: &mut i64, change: i64| {
            *total = total.wrapping_add(change);
            Some(*total)
        };
        let columns: [Vec<i64>; 8] = self.columns.map(|column| column.into_iter().scan(0, sum).scan(0, sum).collect());
        let count = columns[0].len();
        let is_sound = columns.iter().all(|column| column.len() == count)
            && columns[0].is_sorted()
            && columns.iter().flatten().all(|part| part.unsigned_abs() < 1 << 52);
        if !is_sound {
            return None;
        }
        let keys = (0..count).map(|index| columns.each_ref().map(|column| column[index])).collect();
        Some(Ghost { name: self.name, keys })
    }
}
