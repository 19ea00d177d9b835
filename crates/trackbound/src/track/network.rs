//! All the tracks of a world.

use glam::{DQuat, DVec3};

use super::cast::Cast;
use super::junction::{self, Overlap};
use super::sweep::Rails;
use super::{Junction, Kind, Projection, Track, TrackHit, Zone, ZoneId};
use crate::Error;
use crate::error::at_most;
use crate::math::Tree;

/// The most junctions that a network may have.
pub const MAX_JUNCTIONS: usize = 10_000;

/// Names one track of a [`Network`]: its position in the list that the network was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
pub struct TrackId(pub usize);

/// What becomes of a track when a world is given a new [`Network`]. A list of fates is in the old network's order, and
/// a track that the list is too short for is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// The track is unchanged, and now has this id.
    Kept(TrackId),
    /// The track with this id takes the old one's place, which has been edited, moved or read again.
    Reshaped(TrackId),
    /// The track has been removed.
    Gone,
}

impl Fate {
    /// What `fates` says of a track.
    pub fn of(fates: &[Self], track: TrackId) -> Self {
        fates.get(track.0).copied().unwrap_or(Self::Gone)
    }

    /// The track's new id, if the track is unchanged.
    pub fn kept(self) -> Option<TrackId> {
        if let Self::Kept(id) = self { Some(id) } else { None }
    }

    /// The track's new id, or the id of the track that takes its place.
    #[doc(alias = "successor", alias = "replacement")]
    pub fn heir(self) -> Option<TrackId> {
        if let Self::Kept(id) | Self::Reshaped(id) = self { Some(id) } else { None }
    }
}

/// Several tracks and their junctions, with one spatial index over them all. Its queries know of gaps.
#[derive(Clone, Debug, Default)]
pub struct Network {
    tracks: Vec<Track>,
    tree: Tree,
    rails: Rails,
    junctions: Vec<Junction>,
    /// For each track, the stretches where it shares ground with another.
    overlaps: Vec<Vec<Overlap>>,
    has_guides: bool,
}

impl Network {
    /// A network of `tracks`, which get their ids in order from 0.
    pub fn new(tracks: impl IntoIterator<Item = Track>) -> Self {
        let tracks: Vec<Track> = tracks.into_iter().collect();
        let tree = Tree::new(tracks.iter().map(Track::bounds));
        let overlaps = vec![Vec::new(); tracks.len()];
        let has_guides = tracks.iter().any(|track| track.kind() == Kind::Guide);
        Self { rails: Rails::new(&tracks), tracks, tree, junctions: Vec::new(), overlaps, has_guides }
    }

    /// Several networks as one. Each network's ids follow on from those of the networks before it.
    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut tracks = Vec::new();
        let mut junctions = Vec::new();
        let mut overlaps = Vec::new();
        for part in parts {
            let first = tracks.len();
            let end = |(id, distance): (TrackId, f64)| (TrackId(first + id.0), distance);
            let overlap = |overlap: &Overlap| Overlap { other: TrackId(first + overlap.other.0), ..overlap.clone() };
            tracks.extend_from_slice(&part.tracks);
            junctions.extend(part.junctions.iter().map(|junction| Junction::new(end(junction.from), end(junction.to))));
            overlaps.extend(part.overlaps.iter().map(|own| own.iter().map(overlap).collect()));
        }
        Self { junctions, overlaps, ..Self::new(tracks) }
    }

    /// These tracks, turned about the origin and then moved to a `position` in metres.
    ///
    /// # Errors
    /// If the position is out of range, or the rotation is not of unit length.
    pub fn placed(&self, position: DVec3, rotation: DQuat) -> Result<Self, Error> {
        super::check_placement(position, rotation)?;
        let mut tracks = self.tracks.clone();
        for track in &mut tracks {
            track.table.place(position, rotation.normalize());
            track.index = super::index::Index::new(track);
        }
        Ok(Self { junctions: self.junctions.clone(), overlaps: self.overlaps.clone(), ..Self::new(tracks) })
    }

    /// Adds junctions, and takes away the barriers and the strips near them that stand on the other road.
    ///
    /// # Errors
    /// If a junction names no track, or its two places are over a metre from each other's tracks.
    pub fn with_junctions(mut self, junctions: impl IntoIterator<Item = Junction>) -> Result<Self, Error> {
        let mut meetings = Vec::new();
        for (index, junction) in junctions.into_iter().enumerate() {
            let Junction { from, to } =
                self.checked(junction).map_err(|error| error.within_item("junctions", index))?;
            self.junctions.push(Junction { from, to });
            if [from, to].iter().all(|(id, _)| self.tracks[id.0].kind().is_driven()) {
                meetings.extend([Junction::new(from, to), Junction::new(to, from)]);
            }
        }
        self.keep_strips_off_roads(&meetings);
        let mut openings = vec![Vec::new(); self.tracks.len()];
        for meeting in &meetings {
            let (id, _) = meeting.from;
            let (overlap, zones) = self.find_overlap(meeting);
            self.overlaps[id.0].push(overlap);
            openings[id.0].extend(zones);
        }
        for (track, zones) in self.tracks.iter_mut().zip(openings).filter(|(_, zones)| !zones.is_empty()) {
            track.add_openings(zones)?;
        }
        Ok(self)
    }

    /// Where the road that a `meeting` is from shares ground with the road that it is to, and the zones that open its
    /// barriers there.
    fn find_overlap(&self, meeting: &Junction) -> (Overlap, Vec<Zone>) {
        let Junction { from: (id, at), to: (other, near) } = *meeting;
        junction::find_overlap(&self.tracks[id.0], at, other, &self.tracks[other.0], near)
    }

    /// Narrows the strips of the road that each of the `meetings` is from, where they would lie on the other road.
    fn keep_strips_off_roads(&mut self, meetings: &[Junction]) {
        let mut cuts = vec![Vec::new(); self.tracks.len()];
        for meeting in meetings {
            let (id, _) = meeting.from;
            let track = &self.tracks[id.0];
            if !track.strips().is_empty() {
                let (overlap, _) = self.find_overlap(meeting);
                cuts[id.0].extend(track.cuts_for_junction(&overlap, &self.tracks[overlap.other.0]));
            }
        }
        for (track, cuts) in self.tracks.iter_mut().zip(cuts).filter(|(_, cuts)| !cuts.is_empty()) {
            track.cut_strips(&cuts);
            track.index = super::index::Index::new(track);
        }
    }

    /// The junction with its distances brought onto their tracks, unless it is one too many or its places do not meet.
    fn checked(&self, junction: Junction) -> Result<Junction, Error> {
        at_most(MAX_JUNCTIONS, "junctions", self.junctions.len() + 1)?;
        let end = |(id, distance): (TrackId, f64)| {
            let track = self.get(id).ok_or_else(|| Error::invalid("there is no such track"))?;
            Ok::<_, Error>((track, track.wrap(track.locate(distance)?)))
        };
        let (from_track, from) = end(junction.from)?;
        let (to_track, to) = end(junction.to)?;
        junction::check(from_track, from, to_track, to)?;
        Ok(Junction::new((junction.from.0, from), (junction.to.0, to)))
    }

    /// The track with this id.
    pub fn get(&self, id: TrackId) -> Option<&Track> {
        self.tracks.get(id.0)
    }

    /// The zone with this id.
    pub fn zone(&self, id: ZoneId) -> Option<&Zone> {
        self.get(id.track)?.zones().get(id.index)
    }

    /// Every track, in order of id.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Every junction.
    pub fn junctions(&self) -> &[Junction] {
        &self.junctions
    }

    /// The id of the first track with this name.
    pub fn find(&self, name: &str) -> Option<TrackId> {
        self.tracks.iter().position(|track| track.name() == name).map(TrackId)
    }

    /// The nearest place on any track, if there is one within `reach` metres of `point`.
    #[doc(alias = "closest point")]
    pub fn nearest(&self, point: DVec3, reach: f64) -> Option<(TrackId, Projection)> {
        self.nearest_where(point, reach, |_, _| true)
    }

    /// The [nearest](Self::nearest) place on any track that `counts`.
    pub fn nearest_where(
        &self,
        point: DVec3,
        reach: f64,
        counts: impl Fn(TrackId, &Track) -> bool,
    ) -> Option<(TrackId, Projection)> {
        let try_track = |index: usize, limit: f64| {
            let track = &self.tracks[index];
            if !counts(TrackId(index), track) {
                return None;
            }
            let (gap_squared, projection) = track.project_within(point, limit, true)?;
            Some((gap_squared, (TrackId(index), projection)))
        };
        self.tree.best(reach * reach, |bounds| bounds.gap_squared(point), try_track).map(|(_, nearest)| nearest)
    }

    /// The first surface or barrier that a ray meets within `reach` metres. `direction` may have any length.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&self, origin: DVec3, direction: DVec3, reach: f64) -> Option<TrackHit> {
        self.cast_sphere(origin, direction, reach, 0.0)
    }

    /// The first surface, edge, barrier or rail that a sphere meets as its centre moves up to `reach` metres from
    /// `origin`. A sphere that starts in contact has travelled 0.
    #[doc(alias = "spherecast", alias = "shape cast", alias = "sweep")]
    pub fn cast_sphere(&self, origin: DVec3, direction: DVec3, reach: f64, radius: f64) -> Option<TrackHit> {
        let is_valid = origin.is_finite() && reach >= 0.0 && (0.0..f64::INFINITY).contains(&radius);
        if !is_valid {
            return None;
        }
        let cast = Cast { origin, direction: direction.try_normalize()?, radius };
        let try_track = |index: usize, reach: f64| {
            let solid = Some(&self.tracks[index]).filter(|track| track.kind() != Kind::Guide)?;
            solid.cast(TrackId(index), &cast, reach)
        };
        self.tree.best(reach.min(f64::MAX), |bounds| cast.span(bounds).0, try_track).map(|(_, impact)| impact)
    }

    /// Whether any track is a guide.
    #[inline]
    pub(crate) fn has_guides(&self) -> bool {
        self.has_guides
    }

    pub(crate) fn rails(&self) -> &Rails {
        &self.rails
    }

    /// The other roads that share ground with a road within `margin` metres of `distance`, each with a hint.
    #[inline]
    pub(crate) fn overlapping(&self, id: TrackId, distance: f64, margin: f64) -> impl Iterator<Item = (TrackId, f64)> {
        self.overlaps[id.0].iter().filter_map(move |Overlap { range, other, other_start, other_rate }| {
            let half = 0.5 * (range.end - range.start);
            let from_middle = self.tracks[id.0].ahead(range.start + half, distance);
            (from_middle.abs() <= half + margin).then_some((*other, other_start + other_rate * (half + from_middle)))
        })
    }
}
