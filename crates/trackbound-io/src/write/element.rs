//! NoLimits 2's element: one B-spline, with a roll at each of its knots.

use quick_xml::escape::escape;
use trackbound::Error;
use trackbound::glam::DVec3;
use trackbound::track::{Frame, Track};

use super::{Rounded, describe_line, one_line, stations};

/// The least distance between vertices, in metres. They are evenly spaced, so that a roll's `coord` is the same whether
/// it is read as a share of the length or of the vertices.
const LEAST_SPACING: f64 = 0.05;
/// The greatest distance between vertices, in metres.
const GREATEST_SPACING: f64 = 2.0;
/// The control points are found in this many Gauss-Seidel sweeps.
const SWEEPS: u32 = 30;

/// The text of a `track`'s `.nl2elem` file.
pub(super) fn write(track: &Track) -> Result<String, Error> {
    let stations = stations::even(
        track,
        (2.0 * stations::shortest_gentle(track)?).clamp(LEAST_SPACING.min(track.length() / 2000.0), GREATEST_SPACING),
    )?;
    let frames: Vec<Frame> = stations.iter().map(|&distance| track.frame(distance)).collect();
    let vertices = control_points(&frames, stations[1]);
    let tags = |prefix: &str, vector: DVec3| {
        let tag = |(axis, part)| format!("<{prefix}{axis}>{}</{prefix}{axis}>", Rounded { number: part, decimals: 6 });
        "xyz".chars().zip(vector.to_array()).map(tag).collect::<String>()
    };
    let description = [one_line(track.name())].into_iter().chain(describe_line(track)).collect::<Vec<_>>().join(": ");
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?>\n<root>\n  <element>\n".to_owned();
    text += &format!("    <description>{}</description>\n", escape(&description));
    for (index, &vertex) in vertices.iter().enumerate() {
        let is_end = index == 0 || index + 1 == vertices.len();
        text += &format!("    <vertex>{}<strict>{is_end}</strict></vertex>\n", tags("", vertex));
    }
    for (frame, distance) in frames.iter().zip(stations) {
        let up = tags("u", frame.up);
        let right = tags("r", frame.right);
        let coord = Rounded { number: distance / track.length(), decimals: 10 };
        text += &format!("    <roll>{up}{right}<coord>{coord}</coord><strict>false</strict></roll>\n");
    }
    Ok(text + "  </element>\n</root>\n")
}

/// The control points of the clamped B-spline through `frames` that are `step` apart, along the first and the last.
///
/// A uniform one is at (a + 4b + c) / 6 of three controls in a row. Each sweep leaves a third of the error, at the
/// most.
fn control_points(frames: &[Frame], step: f64) -> Vec<DVec3> {
    let mut inner = frames.iter().map(|frame| frame.position).collect::<Vec<_>>();
    let last = frames.len() - 1;
    let out = frames[0].forward * step;
    let home = -frames[last].forward * step;
    for index in (0..SWEEPS).flat_map(|_| 0..=last) {
        let before = if index > 0 { inner[index - 1] } else { inner[1] - 2.0 * out };
        let after = if index < last { inner[index + 1] } else { inner[last - 1] - 2.0 * home };
        inner[index] = (6.0 * frames[index].position - before - after) / 4.0;
    }
    let start = frames[0].position;
    let end = frames[last].position;
    [&[start, start + out / 3.0], &inner[1..last], &[end + home / 3.0, end]].concat()
}
