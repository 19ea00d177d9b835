//! How far behind a ghost a vehicle is, in seconds.

use trackbound::glam::Vec3;

use super::Ghost;

/// A vehicle is on a ghost's path while it is within this many metres of it.
const REACH: f32 = 30.0;
/// The search for the nearest place goes on until the path is this many metres further off than the nearest so far.
const SLACK: f32 = 1.0;
/// A ghost stands still if it moves by less than this many metres from one key to the next.
const STANDING: f32 = 0.02;
/// No search goes further than this many keys from where it began, which is two minutes.
const MOST_KEYS: usize = 2400;

/// The place on one straight piece of a ghost's path that is nearest to a vehicle.
#[derive(Clone, Copy)]
struct Passing {
    /// The number of the key that the piece begins at.
    key: usize,
    /// How far along the piece's line the place is. It is from 0 to 1 if the vehicle is beside the piece.
    share: f32,
    /// The distance from the vehicle to the piece, in metres.
    distance: f32,
    /// The piece's length, in metres.
    length: f32,
}

impl Ghost {
    /// How many seconds later than the ghost a vehicle has got to a `position`, at a `time` on the ghost's clock. It is
    /// negative if the vehicle is ahead, and `None` if it is over 30 m from the ghost's path or beyond either end.
    ///
    /// A path may pass one place many times. The pass is chosen that changes the `last_gap` least, so give it the last
    /// answer. A [`Rival`](super::Rival) does that for you.
    #[doc(alias = "delta", alias = "split")]
    pub fn gap(&self, time: f64, position: Vec3, last_gap: Option<f64>) -> Option<f64> {
        let last_gap = last_gap.unwrap_or(0.0);
        let last_piece = self.key_count().checked_sub(2).filter(|_| (time + last_gap).is_finite())?;
        let expected = self.passing(self.key_before(time - last_gap).min(last_piece), position);
        let nearest = self.nearest_passing(self.first_in_reach(expected.key, position)?, position);
        // A ghost that stands still is at one place for a while, and any gap within that time is as true as the last.
        if expected.length < STANDING
            && expected.distance < nearest.distance + STANDING
            && time - last_gap <= self.duration()
        {
            return Some(last_gap);
        }
        let is_before_start = nearest.key == 0 && nearest.share < 0.0;
        let is_past_end = nearest.key == last_piece && nearest.share > 1.0;
        if is_before_start || is_past_end {
            return None;
        }
        let (began, _) = self.key(nearest.key);
        let (ended, _) = self.key(nearest.key + 1);
        Some(time - began - (ended - began) * f64::from(nearest.share.clamp(0.0, 1.0)))
    }

    /// Where the piece that begins at a `key` passes a `position`.
    fn passing(&self, key: usize, position: Vec3) -> Passing {
        let (_, from) = self.key(key);
        let (_, to) = self.key(key + 1);
        let length = from.distance(to);
        let share = if length > 0.0 { (position - from).dot(to - from) / (length * length) } else { 0.0 };
        Passing { key, share, distance: from.lerp(to, share.clamp(0.0, 1.0)).distance(position), length }
    }

    /// The piece that is within reach of a `position`, and is nearest in time to the one at a `key`.
    fn first_in_reach(&self, key: usize, position: Vec3) -> Option<Passing> {
        let outwards = (0..MOST_KEYS).flat_map(|away| [key.checked_sub(away), Some(key + away + 1)]).flatten();
        let pieces = outwards.filter(|key| key + 1 < self.key_count());
        pieces.map(|key| self.passing(key, position)).find(|passing| passing.distance <= REACH)
    }

    /// The nearest that the path comes to a `position`, on the pass that `first` is part of.
    fn nearest_passing(&self, first: Passing, position: Vec3) -> Passing {
        let mut nearest = first;
        let mut follow = |keys: &mut dyn Iterator<Item = usize>| {
            for passing in keys.take(MOST_KEYS).map(|key| self.passing(key, position)) {
                if passing.distance < nearest.distance {
                    nearest = passing;
                } else if passing.distance > nearest.distance + SLACK {
                    break;
                }
            }
        };
        follow(&mut (first.key + 1..self.key_count() - 1));
        follow(&mut (0..first.key).rev());
        nearest
    }
}
