//! All the lines that one kind of vehicle has along one track.

use std::sync::{Arc, OnceLock};

use super::corridor::{Corridor, Pin};
use super::jump::{Lip, take_off_speeds};
use super::lane::{Lane, LanePoint};
use super::limits::{BEST_EFFORT, Limits};
use super::line::{Blend, Effort, Line};
use super::racing_line::{cautious_line, racing_line};
use super::survey::Survey;
use crate::track::{Place, Track, TrackId};

/// Stations are at most this far apart, in metres.
const SPACING: f64 = 2.0;
/// On a narrow track, stations are at most this share of its width apart.
const SPACING_SHARE: f64 = 0.25;
/// Stations are at least this far apart, in metres.
const LEAST_SPACING: f64 = 0.2;
/// A track has its stations closer than usual only for as long as that gives no more than this many.
const MOST_FINE_STEPS: f64 = 10_000.0;
/// A flat road has this many lanes for passing.
const FLAT_LANES: usize = 5;
/// A road that curls has this many lanes for passing, since its surface faces another way in each.
const CURLED_LANES: usize = 13;

/// All that a course depends on.
#[derive(Clone, Debug)]
pub(crate) struct Brief {
    pub track: TrackId,
    pub limits: Limits,
    /// The offset of the lane that the driver keeps to, in metres. A driver who races has none.
    pub lane: Option<f64>,
    pub survey: Option<Arc<Survey>>,
    pub pins: Vec<Pin>,
}

impl Brief {
    /// Whether two briefs differ in nothing but the offsets of their lanes.
    pub fn has_same_road(&self, other: &Self) -> bool {
        let survey = |brief: &Self| brief.survey.as_ref().map(Arc::as_ptr);
        (self.track, self.limits, self.lane.is_some(), survey(self), &self.pins)
            == (other.track, other.limits, other.lane.is_some(), survey(other), &other.pins)
    }

    fn corridor(&self, track: &Track) -> Corridor {
        let hazards = self.survey.as_ref().filter(|_| self.lane.is_none()).map(|survey| survey.hazards.as_slice());
        Corridor::new(track, steps_on(track), &self.limits, hazards.unwrap_or_default(), &self.pins)
    }

    /// The points of the line that has an offset at each distance. On a guide, they lie on the real ground.
    fn points(&self, track: &Track, offset_at: impl Fn(f64) -> f64) -> Vec<LanePoint> {
        let count = steps_on(track);
        let step = track.length() / count as f64;
        let point = |index: usize| {
            let distance = index as f64 * step;
            let mut point = LanePoint::on(track, distance, step, &offset_at);
            let place = Place::new(distance, point.offset, 0.0);
            if let Some(ground) = self.survey.as_ref().and_then(|survey| survey.ground(track, place)) {
                point.lay_on(&ground);
            }
            point
        };
        (0..=count).map(point).collect()
    }

    /// The points of the line that has one of these `offsets` at each station.
    fn points_at(&self, track: &Track, offsets: &[f64]) -> Vec<LanePoint> {
        let per_metre = (offsets.len() - 1) as f64 / track.length();
        self.points(track, |distance| offsets[(track.wrap(distance) * per_metre).round() as usize])
    }

    fn line(&self, track: &Track, points: &[LanePoint], lips: &[Lip]) -> Line {
        Line::new(points, track.length() / (points.len() - 1) as f64, track.is_closed(), &self.limits, lips)
    }
}

/// How many steps there are between the stations of any line on a track.
pub(crate) fn steps_on(track: &Track) -> usize {
    let for_width = if track.kind().is_driven() { SPACING_SHARE * track.section(0.0).width() } else { SPACING };
    let spacing = for_width.max(track.length() / MOST_FINE_STEPS).clamp(LEAST_SPACING, SPACING);
    (track.length() / spacing).ceil().max(4.0) as usize
}

/// The lanes in which a driver passes others, and what is in their way.
#[derive(Debug)]
pub(crate) struct Lanes {
    /// The lanes, at even shares of the room from its left to its right.
    lines: Vec<Line>,
    pub corridor: Corridor,
}

impl Lanes {
    /// The lane that is a `share` of the way across the room, from 0 at its left.
    #[inline]
    pub fn at(&self, share: f32, effort: Effort) -> Blend<'_> {
        let position = share * (self.lines.len() - 1) as f32;
        let left = (position as usize).min(self.lines.len() - 2);
        Blend { lines: [&self.lines[left], &self.lines[left + 1]], share: position - left as f32, effort }
    }
}

/// The lines that follow from a [`Brief`].
#[derive(Debug)]
pub(crate) struct Course {
    pub brief: Brief,
    /// The driver's lane, or else the racing line.
    best: Line,
    /// The line of a driver who races with no skill.
    cautious: Option<Line>,
    /// The jumps, in order. Only a driver who races aims them.
    pub lips: Vec<Lip>,
    /// These are made when a driver first meets traffic. Drivers who keep to different lanes share them.
    lanes: Arc<OnceLock<Lanes>>,
}

impl Course {
    /// The course for a `brief`. It shares what it can with a course that has the [`same_road`](Brief::has_same_road).
    pub fn new(track: &Track, brief: Brief, same_road: Option<&Self>) -> Self {
        let lanes = same_road.map(|course| course.lanes.clone()).unwrap_or_default();
        if let Some(offset) = brief.lane {
            let lane = Lane { offset, margin: brief.limits.margin() };
            let best = brief.line(track, &brief.points(track, |distance| lane.offset_at(track, distance)), &[]);
            return Self { brief, best, cautious: None, lips: Vec::new(), lanes };
        }
        let corridor = brief.corridor(track);
        let offsets = racing_line(track, &corridor);
        let points = brief.points_at(track, &offsets);
        let mut best = brief.line(track, &points, &[]);
        let lips = aim_jumps(track, &points, &best, &brief.limits);
        if !lips.is_empty() {
            best = brief.line(track, &points, &lips);
        }
        let cautious = brief.line(track, &brief.points_at(track, &cautious_line(track, &corridor, &offsets)), &lips);
        Self { brief, best, cautious: Some(cautious), lips, lanes }
    }

    /// The driver's own line, a share of the way from the best to the cautious one.
    #[inline]
    pub fn own_line(&self, caution: f32, effort: Effort) -> Blend<'_> {
        match &self.cautious {
            Some(cautious) => Blend { lines: [&self.best, cautious], share: caution, effort },
            None => Blend { lines: [&self.best; 2], share: 0.0, effort },
        }
    }

    /// The lanes for passing, on the course's `track`.
    #[inline]
    pub fn lanes(&self, track: &Track) -> &Lanes {
        self.lanes.get_or_init(|| {
            let corridor = self.brief.corridor(track);
            let step = track.length() / (corridor.room.len() - 1) as f64;
            let curls = (0..corridor.room.len()).any(|index| track.section(step * index as f64).curl != 0.0);
            let count = if curls { CURLED_LANES } else { FLAT_LANES };
            let lane = |lane: usize| {
                let share = lane as f64 / (count - 1) as f64;
                let offsets: Vec<f64> =
                    corridor.room.iter().map(|[left, right]| left + (right - left) * share).collect();
                self.brief.line(track, &self.brief.points_at(track, &offsets), &self.lips)
            };
            Lanes { lines: (0..count).map(lane).collect(), corridor }
        })
    }

    /// The index of the station that is nearest to a `distance` on the track.
    #[inline]
    pub fn station_at(&self, distance: f64) -> usize {
        let (index, along) = self.best.locate(distance);
        index + usize::from(along > 0.5)
    }

    /// How many steps there are between the stations.
    pub fn steps(&self) -> usize {
        self.best.stations.len() - 1
    }
}

/// The speeds for each gap that the `line` through some `points` goes over.
fn aim_jumps(track: &Track, points: &[LanePoint], line: &Line, limits: &Limits) -> Vec<Lip> {
    /// The jumps past this many are taken as they come.
    const MOST_JUMPS: usize = 200;

    let step = track.length() / (points.len() - 1) as f64;
    let line = Blend { lines: [line; 2], share: 0.0, effort: Effort::new(BEST_EFFORT) };
    let is_lip = |&station: &usize| !points[station].conditions.gap && points[station + 1].conditions.gap;
    let aim = |station: usize| {
        let is_solid = |&distance: &f64| !track.conditions(Place::new(distance, points[station].offset, 0.0)).gap;
        let tenths = (0..10).map(|tenth| step * (station as f64 + 0.1 * f64::from(tenth)));
        let edge = tenths.take_while(is_solid).last()?;
        let lip = track.surface(Place::new(edge, points[station].offset, 0.0));
        Some(Lip { station, speeds: take_off_speeds(&lip, track, edge, &line, limits)? })
    };
    (0..points.len() - 1).filter(is_lip).take(MOST_JUMPS).filter_map(aim).collect()
}
