//! Wavefront OBJ, with a polyline for each track.

use trackbound::Error;
use trackbound::track::Track;

use super::{describe_line, joined, one_line, parts, stations};

/// The text of an `.obj` file of the `tracks`.
pub(super) fn write(tracks: &[Track]) -> Result<String, Error> {
    let mut text = "# Centre lines from Trackbound, in metres, with Y up\n".to_owned();
    let mut first = 1;
    for track in tracks {
        let stations = stations::gentle(track)?;
        let count = stations.len() - usize::from(track.is_closed());
        text += &format!("o {}\n", one_line(track.name()).replace('\\', "/"));
        text.extend(describe_line(track).map(|line| format!("# {line}\n")));
        text.extend(stations[..count].iter().map(|&at| format!("v {}\n", joined(parts([track.position(at)]), 8, " "))));
        text.extend((1..stations.len()).map(|to| format!("l {} {}\n", first + to - 1, first + to % count)));
        first += count;
    }
    Ok(text)
}
