//! What a game did in a recording, for a person or for a program.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use trackbound_io::{RecordedAct, Recording};

use crate::wording::{count, printable, stopwatch};

/// A person is shown this many acts.
const MOST_SHOWN: usize = 20;
/// A program is given this many acts. The counts are of them all.
const MOST_LISTED: usize = 10_000;
/// A person is shown this many characters of an act's details.
const LONGEST_DETAILS: usize = 90;

/// A recording's acts, apart from its controls.
pub(crate) struct ActList {
    /// How often a player's controls changed.
    pub control_changes: usize,
    /// How many acts there are of each name.
    pub counts: BTreeMap<String, usize>,
    /// The first acts. Each has its `tick`, its `time`, its name as `act`, and the parameters of its call.
    pub first: Vec<Map<String, Value>>,
}

impl ActList {
    pub fn of(recording: &Recording) -> Self {
        let mut list =
            Self { control_changes: recording.control_changes(), counts: BTreeMap::new(), first: Vec::new() };
        for act in recording.acts().map(fields) {
            *list.counts.entry(name(&act).to_owned()).or_default() += 1;
            if list.first.len() < MOST_LISTED {
                list.first.push(act);
            }
        }
        list
    }

    /// A line that counts the acts, and then one for each of the first few.
    pub fn lines(&self) -> Vec<String> {
        let controls = format!("{} of controls", count(self.control_changes, "change"));
        let total: usize = self.counts.values().sum();
        if total == 0 {
            return vec![format!("{controls}, and no other act")];
        }
        let kinds: Vec<String> = self.counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
        let mut lines = vec![format!("{controls}, and {}: {}", count(total, "other act"), kinds.join(", "))];
        lines.extend(self.first.iter().take(MOST_SHOWN).map(describe));
        if total > MOST_SHOWN {
            lines.push(format!("  and {} more", total - MOST_SHOWN));
        }
        lines
    }
}

/// An act as JSON. It goes by way of text, so that an `f32` keeps its shortest digits.
fn fields(recorded: RecordedAct) -> Map<String, Value> {
    let text = serde_json::to_string(&recorded.act).unwrap_or_default();
    let mut fields: Map<String, Value> = serde_json::from_str(&text).unwrap_or_default();
    fields.entry("act").or_insert_with(|| json!("other"));
    fields.insert("tick".to_owned(), json!(recorded.tick));
    fields.insert("time".to_owned(), json!(recorded.time));
    fields
}

fn name(act: &Map<String, Value>) -> &str {
    act["act"].as_str().unwrap_or_default()
}

/// An `act` as a line of text: when, what, to whom, and as much of the rest as fits.
fn describe(act: &Map<String, Value>) -> String {
    const FIRST: [&str; 3] = ["call", "racer", "train"];
    const HEADING: [&str; 3] = ["act", "tick", "time"];

    let mut parameters: Vec<_> = act.iter().filter(|(key, _)| !HEADING.contains(&key.as_str())).collect();
    parameters.sort_by_key(|(key, _)| !FIRST.contains(&key.as_str()));
    let details: Vec<String> = parameters.iter().map(|(key, value)| format!("{key} {value}")).collect();
    let mut details = printable(&details.join(", "));
    if let Some((end, _)) = details.char_indices().nth(LONGEST_DETAILS) {
        details.replace_range(end.., "...");
    }
    format!("  {}  {}: {details}", stopwatch(act["time"].as_f64().unwrap_or_default()), name(act))
}
