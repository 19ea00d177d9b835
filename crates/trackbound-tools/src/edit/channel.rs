//! The channels of a force-designed piece, as curves with handles to drag.

use toml_edit::InlineTable;
use trackbound::layout::Transition;
use trackbound::scene::TrackEntry;
use trackbound::track::TrackId;

use super::text::written_number;
use super::track::HAND_DECIMALS;
use super::{CurveEdit, SceneText};
use crate::wording::rounded;

/// Each transition is drawn as this many straight lines.
const LINES_PER_TRANSITION: u32 = 24;
/// The least that a handle can be after the one before it, in the piece's seconds or metres.
const SHORTEST_TRANSITION: f64 = 0.05;

/// One channel of a force-designed piece, such as its vertical force. Each point is a time or a distance, and a value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Channel {
    /// The channel's key in its piece.
    pub name: &'static str,
    /// The curve that the channel follows.
    pub line: Vec<[f64; 2]>,
    /// For each transition, when it ends and the value that it leads to.
    pub handles: Vec<[f64; 2]>,
    /// The path of the channel's list in the scene's text.
    path: String,
}

impl Channel {
    /// Each channel that has a transition, in the piece at an `index` of the `entry` of a `track`.
    pub fn of_piece(track: TrackId, entry: &TrackEntry, index: usize) -> Vec<Self> {
        let Some(piece) = entry.pieces.get(index) else { return Vec::new() };
        // Each has the value that it is drawn from, which is that of level, straight track.
        let channels = [
            ("vertical", &piece.vertical, 1.0),
            ("lateral", &piece.lateral, 0.0),
            ("roll_rate", &piece.roll_rate, 0.0),
            ("pitch_rate", &piece.pitch_rate, 0.0),
            ("yaw_rate", &piece.yaw_rate, 0.0),
        ];
        let used = channels.into_iter().filter(|(_, transitions, _)| !transitions.is_empty());
        let path = |name: &str| format!("track.{}.pieces.{index}.{name}", track.0);
        used.map(|(name, transitions, start)| Self::new(name, path(name), transitions, start)).collect()
    }

    fn new(name: &'static str, path: String, transitions: &[Transition], start: f64) -> Self {
        let mut channel = Self { name, line: Vec::new(), handles: Vec::new(), path };
        let mut time = 0.0;
        let mut value = start;
        for transition in transitions {
            let goal = transition.to.unwrap_or(value);
            let point =
                |share: f64| [time + share * transition.over, value + (goal - value) * transition.ease.at(share)];
            let shares = (0..=LINES_PER_TRANSITION).map(|step| f64::from(step) / f64::from(LINES_PER_TRANSITION));
            channel.line.extend(shares.map(point));
            channel.handles.push([time + transition.over, goal]);
            [time, value] = point(1.0);
        }
        channel
    }

    /// Makes an `edit` of the channel's handles in a scene's `text`.
    pub fn apply(&self, edit: CurveEdit, text: &mut SceneText) {
        let path = &self.path;
        match edit {
            CurveEdit::Move(index, [end, to]) => {
                text.set_number(&format!("{path}.{index}.over"), self.duration(index, end));
                text.set_number(&format!("{path}.{index}.to"), rounded(to, HAND_DECIMALS));
            }
            CurveEdit::Add([end, to]) => {
                let index = self.handles.partition_point(|&[time, _]| time < end);
                let to = written_number(rounded(to, HAND_DECIMALS));
                let over = written_number(self.duration(index, end));
                text.insert(path, index, InlineTable::from_iter([("to", to), ("over", over)]).into());
            }
            CurveEdit::Remove(index) => text.remove(path, index),
        }
    }

    /// How long the transition at an `index` lasts, if it is to have this `end`.
    fn duration(&self, index: usize, end: f64) -> f64 {
        let start = self.handles.iter().take(index).next_back().map_or(0.0, |&[time, _]| time);
        rounded((end - start).max(SHORTEST_TRANSITION), HAND_DECIMALS)
    }
}
