//! Lines on the globe, from GeoJSON maps and GPX logs.
//!
//! A reader gives [`Way`]s. They are chained into lines, projected to metres, and tidied into tracks.

mod chain;
mod geojson;
mod gpx;
mod laps;
mod projection;
mod tidy;

use std::sync::Arc;

use trackbound::curve::MAX_POINTS;
use trackbound::glam::DVec3;
use trackbound::scene::{Point, TrackEntry};

use super::{Import, MAX_CURVES, Origin, matches_pattern};
use crate::Error;
use crate::source::Source;
use projection::{LocalMap, Position};

/// Curves that come within this many metres of a file's first position share it as their origin, so that they line up
/// whichever of them is chosen.
const SAME_SITE: f64 = 10_000.0;
/// No position may be further than this from the origin, in metres.
const MAX_REACH: f64 = 1_000_000.0;

/// One line of a file, or a chain of them.
#[derive(Clone, Debug, Default)]
struct Way {
    name: Option<String>,
    /// The positions along the line. There are at least two.
    positions: Vec<Position>,
    /// Whether the positions were logged by a receiver, and not drawn on a map.
    is_log: bool,
    /// Whether the file says that the line is driven only the way that it runs.
    is_one_way: bool,
    /// Whether the file says that the line is a pit lane.
    is_pit_lane: bool,
    /// The byte at which the line starts, or 0 if that is not known.
    start: usize,
}

/// Reads the lines of a GeoJSON file into `import`, as tracks.
pub(super) fn read_geojson(source: &Arc<Source>, import: &mut Import) -> Result<(), Error> {
    let ways = geojson::ways(source, import)?;
    source.check_limit(0, MAX_CURVES, "curves", ways.len())?;
    let first = ways[0].positions[0];
    let mut lines = chain::chained(ways.clone());
    // A name may be that of some ways which became part of a longer line.
    if let Some(wanted) = &import.wanted
        && !lines.iter().any(|line| import.may_be_wanted(line.name.as_deref().unwrap_or_default()))
    {
        let is_named = |way: &Way| way.name.as_deref().is_some_and(|name| matches_pattern(wanted, name));
        lines.extend(chain::chained(ways.into_iter().filter(is_named).collect()));
    }
    add_lines(source, first, lines, import)
}

/// Reads the tracks and the routes of a GPX file into `import`, as tracks.
pub(super) fn read_gpx(source: &Arc<Source>, import: &mut Import) -> Result<(), Error> {
    let ways = gpx::ways(source, import)?;
    add_lines(source, ways[0].positions[0], ways, import)
}

/// Projects those of the `lines` that may be chosen, and adds each to `import`. The file begins at the position `first`.
fn add_lines(source: &Arc<Source>, first: Position, lines: Vec<Way>, import: &mut Import) -> Result<(), Error> {
    let names = super::unique_names(lines.iter().map(|line| line.name.clone()));
    let is_wanted = |name: &str| import.wanted.as_deref().is_none_or(|wanted| matches_pattern(wanted, name));
    let chosen: Vec<_> = lines.iter().zip(&names).filter(|(_, name)| lines.len() == 1 || is_wanted(name)).collect();
    let Some((leader, _)) = chosen.first() else {
        let wanted = import.wanted.as_deref().unwrap_or_default();
        let unknown = trackbound::Error::unknown("curve", wanted, names.iter().map(String::as_str));
        return Err(Error::of_file(&source.path, unknown));
    };
    let is_near = |line: &Way, origin: Position| line.positions.iter().any(|at| at.distance(origin) < SAME_SITE);
    let origin = if is_near(leader, first) { first } else { leader.positions[0] };
    let of_site = lines.iter().filter(|line| is_near(line, origin)).flat_map(|line| &line.positions);
    let map = LocalMap::new(origin, of_site.filter_map(|at| at.altitude).reduce(f64::min).unwrap_or(0.0));

    for (line, name) in chosen {
        if let Some(far) = line.positions.iter().find(|at| at.distance(origin) > MAX_REACH) {
            let cause = format!(
                "{name:?} has a position at latitude {} and longitude {}, which is over {} km from the first; \
                 remove it, or choose the curves of one place with `--curve` (in a scene, `curve`)",
                far.latitude,
                far.longitude,
                MAX_REACH / 1000.0
            );
            return Err(line.error(source, cause));
        }
        let points = map.project_line(&line.positions);
        check_size(source, line, &points)?;
        match track_of(source, line, points, import) {
            Some(entry) => import.add(Some(name.clone()), entry, Origin::new(source, line.start, Vec::new()))?,
            None => import.warn(|| line.error(source, format!("{name:?} stays in one place, so it is left out"))),
        }
    }
    if import.curves.is_empty() {
        return Err(lines[0].error(source, "the line stays in one place, so it makes no track"));
    }
    Ok(())
}

/// Refuses a `line` whose `points` would pass the limit once its long steps are divided.
fn check_size(source: &Source, line: &Way, points: &[DVec3]) -> Result<(), Error> {
    source.check_limit(line.start, MAX_POINTS, "points", (tidy::length(points) / tidy::STRAIGHT_STEP) as usize)
}

/// The track of a `line` through these `points`, which is one lap if the line goes round several times. There is none
/// if the line does not move.
fn track_of(source: &Source, line: &Way, points: Vec<DVec3>, import: &mut Import) -> Option<TrackEntry> {
    let mut points = if line.is_log { tidy::without_standstills(&points) } else { tidy::without_repeats(points) };
    if points.len() < 2 {
        return None;
    }
    let noise = if line.is_log { tidy::noise(&points) } else { 0.0 };
    let is_drawn_as_ring = !line.is_log && line.is_ring();
    let closed = match laps::typical_lap(&points).filter(|_| !is_drawn_as_ring) {
        Some(lap) => {
            if lap.count > 1 || lap.leaves_much_out {
                import.warn(|| line.error(source, &lap));
            }
            points = lap.points;
            true
        }
        None => laps::close(&mut points, line.is_log),
    };
    if line.is_log {
        tidy::smooth_heights(&mut points, closed);
    } else {
        points = tidy::with_rounded_corners(&points, closed);
    }
    let mut entry = TrackEntry::default();
    entry.points = tidy::with_straights(&points, closed, line.is_log).into_iter().map(Point::at).collect();
    entry.closed = Some(closed);
    entry.smooth = Some(tidy::tolerance(noise));
    Some(entry)
}

impl Way {
    /// The keys of the places where the line starts and ends.
    fn ends(&self) -> [projection::Node; 2] {
        [self.positions[0].node(), self.positions[self.positions.len() - 1].node()]
    }

    /// Whether the line ends where it starts, and goes round something on its way.
    fn is_ring(&self) -> bool {
        let [start, end] = self.ends();
        start == end && self.positions.len() > 3
    }

    /// Makes an error about the line, which quotes its start if that is known.
    fn error(&self, source: &Source, cause: impl ToString) -> Error {
        if self.start == 0 { Error::of_file(&source.path, cause) } else { source.error_in_line(self.start, cause) }
    }
}
