//! Notices a line whose up is probably Z, in a file that does not say.
//!
//! Read with Y up, a road that was measured with Z up stands on its edge like a wall. So does a loop that was drawn
//! from the side, which has to be told apart from it.

use trackbound::glam::DVec3;
use trackbound::scene::Point;

/// Slopes are taken over chords of at least this share of the line, so that noise is no slope.
const CHORD: f64 = 0.002;
/// No ordinary road has a slope with this sine, which is 30°.
const STEEP: f64 = 0.5;
/// A line is in doubt only if more than this share of it is steep.
const MAX_STEEP_SHARE: f64 = 0.05;
/// A slab that stands on its edge is this many times as high and as long as it is thick.
const SLAB: f64 = 2.0;
/// A slab on its edge is no more than this many times as long as it is high. A coaster that goes out and back is
/// longer.
const LONGEST_SLAB: f64 = 3.0;
/// No ride is taller than this, in metres.
const TALLEST: f64 = 200.0;
/// A side view ends at least this share of its height away from where it began.
const MIN_PROGRESS: f64 = 0.25;
/// Up directions whose mean has less than this much of +Z show that Z is not up.
const MOSTLY: f64 = 0.7;

/// The warning for `points` that lie far more naturally with Z up than with Y up.
pub(super) fn z_up_warning(points: &[Point]) -> Option<String> {
    let chords = chords(points);
    let length: f64 = chords.iter().map(|chord| chord.length()).sum();
    let steep_share = |up: DVec3| {
        let steep = chords.iter().filter(|chord| chord.dot(up).abs() > STEEP * chord.length());
        steep.map(|chord| chord.length()).sum::<f64>() / length
    };
    let lowest = points.iter().map(|point| point.at).reduce(DVec3::min)?;
    let highest = points.iter().map(|point| point.at).reduce(DVec3::max)?;
    let size = highest - lowest;

    let is_steep = steep_share(DVec3::Y) > MAX_STEEP_SHARE;
    let lies_flat = steep_share(DVec3::Z) == 0.0 || stands_on_edge(size);
    if !(is_steep && lies_flat) || is_side_view(&chords, size.y) || ups_rule_out_z(points) {
        return None;
    }
    Some(format!(
        "Z seems to be up: the line is {:.0} m high with Y up, and {:.0} m with Z up; give `--up z`, or `--up y` \
         if it is meant to be so steep (in a scene, `up = \"z\"`)",
        size.y, size.z
    ))
}

/// Whether a line that fills a box of this `size` is a slab on its edge with Y up, or is far too tall.
fn stands_on_edge(size: DVec3) -> bool {
    let is_slab = size.x > SLAB * size.z && size.x < LONGEST_SLAB * size.y;
    size.y > SLAB * size.z && (is_slab || size.y > TALLEST)
}

/// The steps along the line, with those that are short joined together.
fn chords(points: &[Point]) -> Vec<DVec3> {
    let steps = || points.windows(2).map(|pair| pair[1].at - pair[0].at);
    let shortest = CHORD * steps().map(DVec3::length).sum::<f64>();
    let mut chords = Vec::new();
    let mut chord = DVec3::ZERO;
    for step in steps() {
        chord += step;
        if chord.length() > shortest {
            chords.push(std::mem::take(&mut chord));
        }
    }
    chords
}

/// Whether, with Y up, the line is a loop or a hill of a ride's `height`, which is entered and left going onwards.
fn is_side_view(chords: &[DVec3], height: f64) -> bool {
    let progress = chords.iter().sum::<DVec3>().with_y(0.0);
    let onwards = progress.normalize_or_zero();
    let goes_onwards = |chord: &DVec3| chord.dot(onwards) >= chord.y.abs();
    let ends_go_onwards = chords.first().is_some_and(goes_onwards) && chords.last().is_some_and(goes_onwards);
    height <= TALLEST && progress.length() >= MIN_PROGRESS * height && ends_go_onwards
}

/// Whether the points have up directions, and those are not mostly +Z.
fn ups_rule_out_z(points: &[Point]) -> bool {
    let ups: Vec<DVec3> = points.iter().filter_map(|point| point.up?.try_normalize()).collect();
    ups.iter().map(|up| up.z).sum::<f64>() < MOSTLY * ups.len() as f64
}
