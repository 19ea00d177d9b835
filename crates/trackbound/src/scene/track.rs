//! A track in a scene.

use glam::{DVec3, dvec3};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::curve::{Smoother, Spline, ends_meet};
use crate::error::Allowed;
use crate::track::{Mark, Section, Track};

const WIDTH: Allowed = Allowed(0.001..=10_000.0, "m");

/// What a track is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A surface to drive on.
    #[default]
    Road,
}

/// Which axis is up in a track's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Axis {
    /// As in the library.
    Y,
    /// As in Blender and on maps. (x, y, z) becomes (x, z, −y).
    Z,
}

impl Axis {
    fn to_y_up(self, vector: DVec3) -> DVec3 {
        if self == Self::Z { dvec3(vector.x, vector.z, -vector.y) } else { vector }
    }
}

/// One `[[track]]`. What it leaves out comes from its file, or else from the default given here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TrackEntry {
    /// What vehicles and reports call it.
    pub name: Option<String>,
    /// What it is for.
    pub kind: Kind,
    /// Whether it is a circuit. By default, it is if its ends meet.
    pub closed: Option<bool>,
    /// In metres, wherever a point gives none. 12 by default.
    pub width: Option<f64>,
    /// Whether down is into the road.
    pub magnet: bool,
    /// Whether its edges have barriers. They do by default.
    pub barriers: Option<bool>,
    /// How far smoothing may move a point, in metres. By default the points are followed exactly.
    pub smooth: Option<f64>,
    /// Multiplies the points' positions and widths.
    pub scale: Option<f64>,
    /// Which axis is up in the points. Y by default.
    pub up: Option<Axis>,
    /// A file that holds the points. `trackbound-io` reads it into [`points`](Self::points).
    pub file: Option<String>,
    /// A smooth curve goes through these.
    pub points: Vec<Point>,
}

/// One point of a track.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Point {
    /// In metres.
    pub at: DVec3,
    /// In degrees; 0 by default. Positive lowers the right edge.
    pub bank: Option<f64>,
    /// Which way is up before the bank. If no point says, the track keeps level.
    pub up: Option<DVec3>,
    /// From edge to edge, in metres.
    pub width: Option<f64>,
    /// From the centre line to the left edge, in metres. Half the width by default.
    pub left: Option<f64>,
    /// From the centre line to the right edge, in metres. Half the width by default.
    pub right: Option<f64>,
}

impl Point {
    /// A point that says only where it is.
    pub fn at(at: DVec3) -> Self {
        Self { at, ..Self::default() }
    }

    fn check(&self) -> Result<(), Error> {
        Allowed::COORDINATE.check_all("at", self.at.to_array())?;
        Allowed::DEGREES.check_all("bank", self.bank)?;
        Allowed::DIRECTION.check_all("up", self.up.iter().flat_map(DVec3::to_array))?;
        WIDTH.check_all("width", self.width)?;
        Section::SIDE.check_all("left", self.left)?;
        Section::SIDE.check_all("right", self.right)
    }
}

impl TrackEntry {
    /// Makes it `width` metres wide everywhere, whatever its points say.
    pub fn set_width(&mut self, width: f64) {
        self.width = Some(width);
        self.points.iter_mut().for_each(|point| (point.width, point.left, point.right) = (None, None, None));
    }

    pub(super) fn build(&self, name: String) -> Result<Track, Error> {
        self.check()?;
        let (axis, scale) = (self.up.unwrap_or(Axis::Y), self.scale.unwrap_or(1.0));
        let mut positions: Vec<DVec3> = self.points.iter().map(|point| axis.to_y_up(point.at) * scale).collect();
        let closed = self.closed.unwrap_or_else(|| ends_meet(&positions));
        let mut marks: Vec<Mark> =
            self.points.iter().enumerate().map(|(i, point)| self.mark(i, point, axis, scale)).collect();
        if let Some(tolerance) = self.smooth {
            let smoother = Smoother::new(&positions, closed, tolerance)?;
            positions = smoother.smooth(&positions, tolerance);
            smooth_roll(&smoother, &mut marks, tolerance);
        }
        let curve = Spline::new(&positions, closed)?;
        Track::builder(&curve).with_name(name).with_magnet(self.magnet).with_marks(marks).build()
    }

    fn check(&self) -> Result<(), Error> {
        WIDTH.check_all("width", self.width)?;
        Allowed(1e-6..=1e6, "").check_all("scale", self.scale)?;
        if self.points.is_empty() {
            return Err(match self.file {
                Some(_) => {
                    Error::invalid("this file has not been read: load the scene with trackbound-io").within("file")
                }
                None => Error::invalid("a track needs `points` or a `file`"),
            });
        }
        self.points
            .iter()
            .enumerate()
            .try_for_each(|(i, point)| point.check().map_err(|error| error.within_item("points", i)))
    }

    fn mark(&self, index: usize, point: &Point, axis: Axis, scale: f64) -> Mark {
        let plain = Section::default();
        let width = point.width.map(|width| width * scale).or(self.width).unwrap_or(plain.width());
        let [left, right] = [point.left, point.right].map(|side| side.map_or(0.5 * width, |side| side * scale));
        let section = if self.barriers == Some(false) { plain.with_barriers(0.0, 0.0) } else { plain };
        let mark = Mark::at(index as f64).with_bank(point.bank.unwrap_or(0.0).to_radians());
        Mark { up: point.up.map(|up| axis.to_y_up(up)), ..mark.with_section(section.with_sides(left, right)) }
    }
}

/// Smooths banks and up directions, so far that an edge moves by no more than `tolerance` metres.
fn smooth_roll(smoother: &Smoother, marks: &mut [Mark], tolerance: f64) {
    let sides = marks.iter().filter_map(|mark| mark.section).map(|section| section.left.max(section.right));
    let angle = tolerance / sides.fold(1.0, f64::max);
    let banks: Vec<DVec3> = marks.iter().map(|mark| DVec3::X * mark.bank.unwrap_or(0.0)).collect();
    if banks.iter().any(|bank| *bank != banks[0]) {
        marks.iter_mut().zip(smoother.smooth(&banks, angle)).for_each(|(mark, bank)| mark.bank = Some(bank.x));
    }
    if let Some(ups) = marks.iter().map(|mark| mark.up?.try_normalize()).collect::<Option<Vec<DVec3>>>() {
        marks.iter_mut().zip(smoother.smooth(&ups, angle)).for_each(|(mark, up)| mark.up = Some(up));
    }
}
