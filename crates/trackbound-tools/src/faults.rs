//! The faults of a scene, for a person or for a program.

use serde_json::{Value, json};
use trackbound::check::Fault;
use trackbound::track::{LaidPiece, Network, Track, TrackId};

use crate::wording::{count, printable};

/// A person is shown this many faults.
const MOST_SHOWN: usize = 40;

/// What [`check`](trackbound::check::check) found in one scene.
#[derive(Clone, Copy, Debug)]
pub struct FaultList<'a> {
    /// The scene's name.
    pub name: &'a str,
    /// The tracks that the faults are on.
    pub tracks: &'a Network,
    /// The faults, in the order that they were found in.
    pub faults: &'a [Fault],
}

impl FaultList<'_> {
    /// Every fault, as `trackbound check --json` prints them.
    pub fn to_json(&self) -> Value {
        let track_name = |id: TrackId| self.tracks.get(id).map(Track::name);
        let piece = |piece: &LaidPiece| json!({ "number": piece.index + 1, "kind": piece.kind, "name": piece.name });
        let fault = |fault: &Fault| {
            json!({
                "kind": fault.kind.name(),
                "track": track_name(fault.track),
                "distance": fault.distance,
                "piece": fault.piece.as_ref().map(piece),
                "position": self.tracks.get(fault.track).map(|track| track.position(fault.distance)),
                "message": fault.message,
                "cure": fault.cure,
                "speed": fault.speed,
                "other": fault.other.map(|(id, distance)| json!({ "track": track_name(id), "distance": distance })),
            })
        };
        json!({ "name": self.name, "faults": self.faults.iter().map(fault).collect::<Vec<_>>() })
    }

    /// The faults as lines of text, each with its cure. A long list is cut short, and then ends with the advice on
    /// `how_to_list_all`.
    pub fn describe(&self, how_to_list_all: &str) -> String {
        let found = if self.faults.is_empty() { "no faults".to_owned() } else { count(self.faults.len(), "fault") };
        let mut lines = vec![format!("{}: {found}", printable(self.name))];
        for fault in self.faults.iter().take(MOST_SHOWN) {
            let what = format!("{} {}: {}", kind_in_words(fault), fault.whereabouts(self.tracks), fault.message);
            lines.push(printable(&what));
            lines.push(format!("  cure: {}", printable(&fault.cure)));
        }
        if self.faults.len() > MOST_SHOWN {
            lines.push(format!("and {} more; {how_to_list_all}", self.faults.len() - MOST_SHOWN));
        }
        lines.join("\n")
    }
}

/// The name of a `fault`'s kind, with spaces between its words.
pub(crate) fn kind_in_words(fault: &Fault) -> String {
    fault.kind.name().replace('_', " ")
}
