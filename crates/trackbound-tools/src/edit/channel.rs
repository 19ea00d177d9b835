//! The channels of a force-designed piece, as curves with handles to drag.

use toml_edit::InlineTable;
use trackbound::host::Rewind;
use trackbound::layout::{Basis, Forces, Transition};
use trackbound::scene::{Amount, TransitionEntry};
use trackbound::track::TrackId;

use super::text::written_number;
use super::track::HAND_DECIMALS;
use super::{CurveEdit, SceneText, Session};
use crate::Error;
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
    /// The channel's steps, as the scene gives them.
    steps: Vec<TransitionEntry>,
}

impl<H: Rewind + Default> Session<H> {
    /// Each channel that has a step, in the piece at an `index` of a `track`. What is left free is drawn as it was solved.
    pub fn channels(&self, track: TrackId, index: usize) -> Vec<Channel> {
        let solved = self.stage().tracks.get(track).and_then(|track| track.pieces().get(index)?.forces.as_deref());
        let Some((entry, solved)) = self.track_entry(track).zip(solved) else { return Vec::new() };
        let Some(piece) = entry.pieces.get(index) else { return Vec::new() };
        let Forces { basis, vertical, lateral, roll_rate, pitch_rate, yaw_rate, .. } = solved;
        let stretch = entry.scale.filter(|_| *basis == Basis::Distance).unwrap_or(1.0);
        let rate = stretch.to_degrees();
        // Each has the factor back to the file's unit, and the value that it has on level, straight track.
        let channels = [
            ("vertical", &piece.vertical, vertical, 1.0, 1.0),
            ("lateral", &piece.lateral, lateral, 1.0, 0.0),
            ("roll_rate", &piece.roll_rate, roll_rate, rate, 0.0),
            ("pitch_rate", &piece.pitch_rate, pitch_rate, rate, 0.0),
            ("yaw_rate", &piece.yaw_rate, yaw_rate, rate, 0.0),
        ];
        let used = channels.into_iter().filter(|(_, steps, ..)| !steps.is_empty());
        let channel = |(name, steps, solved, unit, start): (_, &Vec<TransitionEntry>, &Vec<Transition>, f64, f64)| {
            let path = format!("track.{}.pieces.{index}.{name}", track.0);
            let mut channel = Channel { name, line: Vec::new(), handles: Vec::new(), path, steps: steps.clone() };
            for step in solved {
                channel.draw(step.to.map(|to| to * unit), step.over / stretch, |share| step.ease.at(share), start);
            }
            channel
        };
        used.map(channel).collect()
    }

    /// Makes an `edit` of a `channel`'s handles. A drag changes no number that is solved for.
    ///
    /// # Errors
    /// If it drags a handle that has no other number, or makes the scene wrong.
    pub fn edit_channel(&mut self, channel: &Channel, edit: CurveEdit) -> Result<(), Error> {
        if let CurveEdit::Move(index, _) = edit
            && channel.steps.get(index).is_some_and(|step| !has_own_duration(step) && !has_own_goal(step))
        {
            return Err(Error::SolvedHandle);
        }
        self.edit(|text| channel.apply(edit, text))
    }
}

impl Channel {
    /// Draws one more step, which goes `to` a value `over` some time by an `ease`. The first goes on from `start`.
    fn draw(&mut self, to: Option<f64>, over: f64, ease: impl Fn(f64) -> f64, start: f64) {
        let [time, value] = self.line.last().copied().unwrap_or([0.0, start]);
        let goal = to.unwrap_or(value);
        let shares = (0..=LINES_PER_TRANSITION).map(|step| f64::from(step) / f64::from(LINES_PER_TRANSITION));
        self.line.extend(shares.map(|share| [time + share * over, value + (goal - value) * ease(share)]));
        self.handles.push([time + over, goal]);
    }

    /// Makes an `edit` of the channel's handles in a scene's `text`. A drag changes no number that is solved for.
    pub fn apply(&self, edit: CurveEdit, text: &mut SceneText) {
        let path = &self.path;
        match edit {
            CurveEdit::Move(index, [end, to]) => {
                let Some(step) = self.steps.get(index) else { return };
                if has_own_duration(step) {
                    text.set_number(&format!("{path}.{index}.over"), self.duration(index, end));
                }
                if has_own_goal(step) {
                    text.set_number(&format!("{path}.{index}.to"), rounded(to, HAND_DECIMALS));
                }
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

/// Whether the scene says how long a `step` lasts, and does not leave that to be solved for.
fn has_own_duration(step: &TransitionEntry) -> bool {
    step.over.and_then(Amount::given).is_some()
}

/// Whether the value that a `step` leads to can be set, and is not solved for or held until something.
fn has_own_goal(step: &TransitionEntry) -> bool {
    step.to.map_or(step.until.is_none(), |to| to.given().is_some())
}
