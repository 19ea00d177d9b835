//! The edits that an editor's tools make to a track, and to its trains.

use toml_edit::{InlineTable, Value};
use trackbound::glam::{DAffine3, DVec3};
use trackbound::host::Rewind;
use trackbound::scene::TrackEntry;
use trackbound::track::{Section, TrackId};

use super::lineup::is_train;
use super::text::written_number;
use super::{NewPiece, Session, StretchTool};
use crate::Error;
use crate::wording::rounded;

/// What is placed by hand is written with this many decimals.
pub(super) const HAND_DECIMALS: i32 = 2;
/// A drag leaves an axis as it was written if it moves along that by less than this share of its length.
const OFF_AXIS_SHARE: f64 = 1e-3;
/// The shortest stretch that a tool lays, in metres.
const SHORTEST_STRETCH: f64 = 2.0;

impl<H: Rewind + Default> Session<H> {
    /// The entry of a `track`. It is `None` if a file of several curves has left the tracks and the text out of step.
    pub fn track_entry(&self, track: TrackId) -> Option<&TrackEntry> {
        let entries = &self.document.scene().track;
        entries.get(track.0).filter(|_| entries.len() == self.draft.text().count("track"))
    }

    /// A `track`'s entry, and the transform from its points to the world, if those points are in the scene's own text.
    fn own_points(&self, track: TrackId) -> Result<(&TrackEntry, DAffine3), Error> {
        let has_own_points = self.draft.text().count(&points_path(track)) > 0;
        let entry = self.track_entry(track).filter(|_| has_own_points).ok_or(Error::NotInText)?;
        Ok((entry, entry.placement()?))
    }

    /// Where each of a `track`'s points is in the world. The list is empty unless they are in the scene's own text.
    pub fn world_points(&self, track: TrackId) -> Vec<DVec3> {
        let Ok((entry, placement)) = self.own_points(track) else { return Vec::new() };
        entry.points.iter().map(|point| placement.transform_point3(point.at)).collect()
    }

    /// Moves a `track`'s point, which is being dragged `from` one place in the world `to` another.
    ///
    /// The new position is rounded to a centimetre. An axis that the drag is not along keeps its number.
    ///
    /// # Errors
    /// If the text has no such point, or the track would be wrong.
    pub fn drag_point(&mut self, track: TrackId, index: usize, from: DVec3, to: DVec3) -> Result<(), Error> {
        let (entry, placement) = self.own_points(track)?;
        let missing = || Error::NoSuchItem { list: points_path(track), index, count: entry.points.len() };
        let old = entry.points.get(index).ok_or_else(missing)?.at;
        let to = placement.inverse().transform_point3(to);
        let shift = to - placement.inverse().transform_point3(from);
        let is_off_axis = |axis: usize| shift[axis].abs() < OFF_AXIS_SHARE * shift.length();
        let new = [0, 1, 2].map(|axis| if is_off_axis(axis) { old[axis] } else { rounded(to[axis], HAND_DECIMALS) });
        self.edit(|text| text.set_position(&format!("{}.{index}", points_path(track)), new))
    }

    /// Adds a point to a `track` at a `distance` along it, and gives the point's index.
    ///
    /// # Errors
    /// If the track's points are not in the text, or the track would be wrong.
    pub fn add_point_at(&mut self, track: TrackId, distance: f64) -> Result<usize, Error> {
        let (_, placement) = self.own_points(track)?;
        let baked = self.stage.tracks.get(track).ok_or(Error::NotInText)?;
        // Each point is sought about its gap further on than the last, as a track may pass near itself.
        let mut reached = 0.0;
        let is_passed = |point: &DVec3| {
            reached = baked.place_near(*point, reached + baked.position(reached).distance(*point)).distance;
            reached < distance
        };
        let index = 1 + self.world_points(track).into_iter().skip(1).take_while(is_passed).count();
        self.insert_point(track, index, placement.inverse().transform_point3(baked.position(distance)))
    }

    /// Adds a point midway from a `track`'s point to the next, or beyond the last, and gives the new point's index.
    ///
    /// # Errors
    /// If the text has no such point, or the track would be wrong.
    pub fn add_point_after(&mut self, track: TrackId, index: usize) -> Result<usize, Error> {
        let points = &self.own_points(track)?.0.points;
        let here = points.get(index).ok_or(Error::NotInText)?.at;
        let at = match points.get(index + 1) {
            Some(next) => here.midpoint(next.at),
            None => 2.0 * here - points[index.saturating_sub(1)].at,
        };
        self.insert_point(track, index + 1, at)
    }

    /// Inserts a point `at` a place in the track's own frame, with a bank and a width midway between its neighbours'.
    fn insert_point(&mut self, track: TrackId, index: usize, at: DVec3) -> Result<usize, Error> {
        let (entry, _) = self.own_points(track)?;
        let before = &entry.points[index.saturating_sub(1)];
        let after = entry.points.get(index).unwrap_or(before);
        let at = at.to_array().map(|coordinate| written_number(rounded(coordinate, HAND_DECIMALS)));
        let mut point = InlineTable::from_iter([("at", Value::from_iter(at))]);
        if let Some(bank) = midway(before.bank, after.bank, 0.0) {
            point.insert("bank", written_number(bank));
        }
        let track_width = entry.width.unwrap_or(Section::default().width());
        if let Some(width) = midway(before.width, after.width, track_width) {
            point.insert("width", written_number(width));
        }
        self.edit(|text| text.insert(&points_path(track), index, point.into()))?;
        Ok(index)
    }

    /// Lays a `tool`'s zone, strip or ride section on a `track`, `from` one distance `to` another. Under 2 m, it lays nothing.
    ///
    /// # Errors
    /// If the track is not in the text, or cannot have such a stretch there.
    pub fn add_stretch(&mut self, track: TrackId, tool: StretchTool, from: f64, to: f64) -> Result<(), Error> {
        let baked = self.track_entry(track).and(self.stage.tracks.get(track)).ok_or(Error::NotInText)?;
        if baked.ahead(from, to) < SHORTEST_STRETCH {
            return Ok(());
        }
        let stretch = format!("{{ {}, from = {}, to = {} }}", tool.keys, from.floor(), to.floor()).parse()?;
        self.edit(|text| text.insert(&format!("track.{}.{}", track.0, tool.list), usize::MAX, stretch))
    }

    /// Inserts a `piece` into a `track`'s layout, at an `index`.
    ///
    /// # Errors
    /// If the track cannot have that piece there.
    pub fn add_piece(&mut self, track: TrackId, index: usize, piece: NewPiece) -> Result<(), Error> {
        let piece = format!("{{ {} }}", piece.keys).parse()?;
        self.edit(|text| text.insert(&format!("track.{}.pieces", track.0), index, piece))
    }

    /// Writes a setting of every train into the scene's text. If the trains are tuned, the tuning follows.
    ///
    /// # Errors
    /// If trains have no such setting, or the `value` is wrong.
    pub fn set_on_trains(&mut self, key: &str, value: f64) -> Result<(), Error> {
        let entries = &self.document.scene().vehicle;
        let trains: Vec<usize> = (0..entries.len()).filter(|&index| is_train(&entries[index])).collect();
        self.edit(|text| {
            if text.count("vehicle") == 0 {
                text.insert("vehicle", 0, InlineTable::from_iter([("preset", "coaster")]).into());
            }
            for index in trains {
                text.set_number(&format!("vehicle.{index}.set.{key}"), value);
            }
        })?;
        if self.tuning.is_some() { self.tune(key, value.into()) } else { Ok(()) }
    }
}

/// The path of a `track`'s points in a scene's text.
fn points_path(track: TrackId) -> String {
    format!("track.{}.points", track.0)
}

/// The value midway between two neighbours' values, which have a `default`. It is `None` if neither has its own.
fn midway(before: Option<f64>, after: Option<f64>, default: f64) -> Option<f64> {
    before.or(after)?;
    Some(before.unwrap_or(default).midpoint(after.unwrap_or(default)))
}
