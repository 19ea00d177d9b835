//! The plain table, and NoLimits 2's. A circuit's last row repeats its first.

use trackbound::Error;
use trackbound::track::{Kind, Track};

use super::{joined, parts, stations};

/// Fewer decimals would be felt as roughness at speed.
const DECIMALS: i32 = 8;
/// The least distance between the rows of a NoLimits 2 table, in metres.
const LEAST_ROW_SPACING: f64 = 0.02;
/// The greatest distance between the rows of a NoLimits 2 table, in metres.
const GREATEST_ROW_SPACING: f64 = 0.5;

/// The text of a `track`'s plain `.csv` table.
pub(super) fn plain(track: &Track) -> Result<String, Error> {
    let stations = stations::gentle(track)?;
    let is_lopsided =
        stations.iter().map(|&at| track.section(at)).any(|section| (section.left - section.right).abs() > 1e-6);
    let widths: &[&str] = match track.kind() {
        Kind::Road | Kind::Guide if is_lopsided => &[",width", ",width_left", ",width_right"],
        Kind::Road | Kind::Guide => &[",width"],
        _ => &[],
    };
    let row = |&distance: &f64| {
        let frame = track.frame(distance);
        let section = track.section(distance);
        let sizes = [section.width(), section.left, section.right].into_iter().take(widths.len());
        joined(parts([frame.position, frame.up]).chain(sizes), DECIMALS, ",") + "\n"
    };
    Ok(format!("x,y,z,up_x,up_y,up_z{}\n{}", widths.concat(), stations.iter().map(row).collect::<String>()))
}

/// The text of a `track`'s NoLimits 2 table.
pub(super) fn nolimits(track: &Track) -> Result<String, Error> {
    let names = ["Pos", "Front", "Left", "Up"].map(|name| format!("\t\"{name}X\"\t\"{name}Y\"\t\"{name}Z\"")).concat();
    let row = |(index, distance): (usize, f64)| {
        let frame = track.frame(distance);
        let cells = parts([frame.position, frame.forward, -frame.right, frame.up]).map(|part| format!("\t{part:.6}"));
        format!("{}{}\n", index + 1, cells.collect::<String>())
    };
    let stations = stations::even(
        track,
        stations::shortest_gentle(track)?.clamp(LEAST_ROW_SPACING.min(track.length() / 5000.0), GREATEST_ROW_SPACING),
    )?;
    Ok(format!("\"No.\"{names}\n{}", stations.into_iter().enumerate().map(row).collect::<String>()))
}
