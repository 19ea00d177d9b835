//! Columns that hold up coasters and rails, and keep clear of the riders.

use glam::{DVec3, dvec2};

use super::markings::steps;
use super::scenery::Scenery;
use crate::Error;
use crate::coaster::Room;
use crate::scene::Stage;
use crate::track::{Detail, Kind, Mesh, Network, Track, TrackId, sides_within};

/// A coaster has a support about every so many metres.
const COASTER_SPACING: f64 = 8.0;
/// The radius of a coaster's supports, in metres.
const COASTER_RADIUS: f64 = 0.2;
/// A rail has a post about every so many metres.
const RAIL_SPACING: f64 = 3.0;
/// The radius of a rail's posts, in metres.
const RAIL_RADIUS: f64 = 0.03;
/// A column that cannot stand under the track stands one of these many metres to its side.
const OUTREACHES: [f64; 6] = [2.0, -2.0, 3.5, -3.5, 5.5, -5.5];
/// An arm first goes straight out from the spine, to this many metres past that and past the riders' room.
const STAND_OFF: f64 = 0.4;
/// A support is tried for room at places this many metres apart.
const PROBE_SPACING: f64 = 0.4;
/// Tracks are looked for within this many metres of a support.
const SEARCH_REACH: f64 = 12.0;
/// A column keeps this many metres clear above a road.
const OVER_ROADS: f64 = 3.0;
/// The ground is taken to be this many metres under the lowest track's rails, if that is below a height of 0.
const UNDER_LOWEST: f64 = 1.0;
/// A prop to stand on is looked for down to this many metres under that ground.
const DEEPEST_FOOTING: f64 = 200.0;

/// A column, and the arm by which it holds a track. All its points are in the world, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// The track that the support holds.
    pub track: TrackId,
    /// Where the support meets the track's spine.
    pub top: DVec3,
    /// Where its arm turns aside.
    pub elbow: DVec3,
    /// The top of its upright column. For a support with no arm, the three points are the same.
    pub head: DVec3,
    /// The bottom of its column.
    pub foot: DVec3,
    /// The radius of its tubes, in metres.
    pub radius: f64,
}

impl Support {
    /// The two ends of each of the support's straight tubes.
    pub fn members(&self) -> impl Iterator<Item = [DVec3; 2]> + use<> {
        [[self.top, self.elbow], [self.elbow, self.head], [self.head, self.foot]]
            .into_iter()
            .filter(|ends| ends[0] != ends[1])
    }
}

/// The supports of a `stage`'s coasters and rails. Each stands on the first fixed prop that is under it. With none, it goes
/// down to a height of 0, or to just under the lowest track if that is lower. One that would stand in the way of any rider,
/// on a road, or with its arm through a prop, is left out.
pub fn supports(stage: &Stage) -> Vec<Support> {
    let tracks = stage.tracks.tracks();
    if tracks.iter().all(|track| track.kind().is_driven()) {
        return Vec::new();
    }
    let rooms = stage.rooms();
    let lowest = |(track, room): (&Track, &Room)| {
        let depth = UNDER_LOWEST - track.heartline().rails_over_line() - room.min.y;
        let heights = steps(0.0..track.length(), RAIL_SPACING).map(|distance| track.position(distance).y);
        heights.fold(f64::MAX, f64::min) - if track.kind() == Kind::Coaster { depth } else { 0.0 }
    };
    let floor = tracks.iter().zip(&rooms).map(lowest).fold(0.0, f64::min);
    let site = Site { tracks: &stage.tracks, rooms: &rooms, scenery: Scenery::of(&stage.props), floor };
    let of_track = |(index, track): (usize, &Track)| {
        let spacing = if track.kind() == Kind::Coaster { COASTER_SPACING } else { RAIL_SPACING };
        steps(0.0..track.length(), spacing)
            .filter_map(|distance| site.support(TrackId(index), distance))
            .collect::<Vec<_>>()
    };
    tracks.iter().enumerate().filter(|(_, track)| !track.kind().is_driven()).flat_map(of_track).collect()
}

/// The mesh of some [`supports`].
///
/// # Errors
/// If the detail is out of range.
pub fn support_mesh(supports: &[Support], detail: impl Into<Detail>) -> Result<Mesh, Error> {
    let tolerance = detail.into().tolerance()?;
    let mut mesh = Mesh::default();
    for support in supports {
        for ends in support.members() {
            mesh.add_bar(ends, DVec3::X, support.radius, sides_within(tolerance, support.radius));
        }
    }
    Ok(mesh)
}

/// What supports stand among.
struct Site<'a> {
    tracks: &'a Network,
    /// The room that trains need on each track.
    rooms: &'a [Room],
    scenery: Scenery<'a>,
    /// The height of the ground where there is no prop, in metres.
    floor: f64,
}

impl Site<'_> {
    /// The plainest support that can hold the track with this `id` at a `distance`, if any can.
    fn support(&self, id: TrackId, distance: f64) -> Option<Support> {
        let track = self.tracks.get(id)?;
        let room = self.rooms[id.0];
        let frame = track.frame(distance);
        let is_coaster = track.kind() == Kind::Coaster;
        let radius = if is_coaster { COASTER_RADIUS } else { RAIL_RADIUS };
        let depth = if is_coaster { track.style().rails().spine_depth } else { 2.0 * RAIL_RADIUS };
        let away = frame.up * track.spine_side();
        let top = frame.point_above(track.heartline().rails_over_line()) + away * depth;
        let aside = frame.forward.cross(DVec3::Y).normalize_or(frame.right);
        let past_spine = if track.spine_side() < 0.0 { -room.min.y } else { room.max.y } - depth;
        let elbow = top + away * (past_spine.max(0.0) + STAND_OFF);
        let arms = OUTREACHES.iter().filter(|_| is_coaster).map(|&outreach| (elbow, elbow + aside * outreach));
        let plain = (away.y < 0.0).then_some((top, top));
        let mut designs = plain.into_iter().chain(arms).map(|(elbow, head)| Support {
            track: id,
            top,
            elbow,
            head,
            foot: self.footing(head),
            radius,
        });
        designs
            .find(|support| support.head.y > support.foot.y && !self.is_arm_blocked(support) && self.is_clear(support))
    }

    /// Where a column stands that has this `head`.
    fn footing(&self, head: DVec3) -> DVec3 {
        let deepest = head.with_y(self.floor.min(head.y) - DEEPEST_FOOTING);
        self.scenery.first_hit(head, deepest).map_or(head.with_y(self.floor), |depth| head - DVec3::Y * depth)
    }

    /// Whether a `support`'s arm passes through a prop.
    fn is_arm_blocked(&self, support: &Support) -> bool {
        let mut arm = support.members().filter(|&[_, to]| to != support.foot);
        arm.any(|[from, to]| self.scenery.first_hit(from, to).is_some())
    }

    fn is_clear(&self, support: &Support) -> bool {
        support.members().all(|[from, to]| {
            let length = from.distance(to);
            let points = steps(0.0..length, PROBE_SPACING).map(|along| from.lerp(to, along / length));
            points
                .filter(|point| point.distance(support.top) > STAND_OFF)
                .all(|point| !self.is_taken(point, support.radius))
        })
    }

    /// Whether a ball of this `radius` at a `point` is in the way of what rides the nearest track.
    fn is_taken(&self, point: DVec3, radius: f64) -> bool {
        let nearest = self.tracks.nearest_where(point, SEARCH_REACH, |_, track| track.kind() != Kind::Rail);
        let Some((id, found)) = nearest.filter(|(_, found)| found.overrun.abs() <= radius) else { return false };
        let track = &self.tracks.tracks()[id.0];
        let Room { min, max } = match track.kind() {
            Kind::Coaster => self.rooms[id.0],
            _ => {
                let section = track.section(found.place.distance);
                Room { min: dvec2(-section.left, 0.0), max: dvec2(section.right, OVER_ROADS) }
            }
        };
        let across = dvec2(found.place.offset, found.place.height - track.heartline().rails_over_line());
        // No rider is behind the spine, even if some sit lower than it to either side.
        let is_behind_spine =
            track.kind() == Kind::Coaster && across.x.abs() < radius && across.y * track.spine_side() > 0.0;
        !is_behind_spine && across.cmpgt(min - radius).all() && across.cmplt(max + radius).all()
    }
}
