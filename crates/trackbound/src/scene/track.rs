//! A track in a scene.

use glam::{DAffine3, DQuat, DVec3, dvec3};

use super::section::{Across, Barriers, Shape};
use super::{DesignEntry, EdgeEntry, Line, Link, PieceEntry, Point, RailEntry, ZoneEntry};
use crate::Error;
use crate::coaster::RideSection;
use crate::error::Allowed;
use crate::math::rotation::about;
use crate::track::{Drawn, Kind, Roll};

/// Which axis is up in a track's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Axis {
    /// As in the library.
    Y,
    /// As in Blender and on maps. (x, y, z) becomes (x, z, −y).
    Z,
}

impl Axis {
    pub(super) fn to_y_up(self, vector: DVec3) -> DVec3 {
        if self == Self::Z { dvec3(vector.x, vector.z, -vector.y) } else { vector }
    }
}

/// How something is turned from facing −Z with +Y up, in degrees, and in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Rotation {
    /// To the right.
    pub heading: f64,
    /// Nose up.
    pub pitch: f64,
    /// Right side down.
    pub bank: f64,
}

impl Rotation {
    pub(super) fn build(&self) -> Result<DQuat, Error> {
        let turns = [
            ("heading", self.heading, DVec3::NEG_Y),
            ("pitch", self.pitch, DVec3::X),
            ("bank", self.bank, DVec3::NEG_Z),
        ];
        turns.into_iter().try_fold(DQuat::IDENTITY, |so_far, (key, degrees, axis)| {
            Allowed::DEGREES.check(key, degrees).map_err(|error| error.within("rotation"))?;
            Ok(so_far * about(axis, degrees.to_radians()))
        })
    }
}

/// One `[[track]]`. What it leaves out comes from its file, or else from the default given here.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TrackEntry {
    /// What vehicles, junctions and reports call it.
    pub name: Option<String>,
    /// What it is for. By default a rail if it has a `rail` or an `edge`, and otherwise a road.
    pub kind: Option<Kind>,
    /// Whether it is a circuit. By default, it is if its ends meet.
    pub closed: Option<bool>,
    /// Whether down is into the road.
    pub magnet: bool,
    /// Whether the host gets a mesh of it. It does by default; a game with a collider of its own says not.
    pub mesh: Option<bool>,

    /// In metres, wherever a point or a piece gives none. 12 by default.
    pub width: Option<f64>,
    /// From the centre line to the left edge, likewise.
    pub left: Option<f64>,
    /// From the centre line to the right edge, likewise.
    pub right: Option<f64>,
    /// The shape across, likewise.
    pub section: Option<Shape>,
    /// What stands on the edges, likewise. Barriers by default.
    pub barriers: Option<Barriers>,

    /// What the bank is measured from. The points' `up` by default, if any has one, and otherwise the horizon.
    pub roll: Option<Roll>,
    /// Whether its points' banks, or its file's tilts, are used. They are by default.
    pub banked: Option<bool>,
    /// Banks the bends for this speed, in m/s.
    pub design_speed: Option<f64>,
    /// The most that the design speed banks a bend, in degrees. 80 by default.
    pub max_bank: Option<f64>,
    /// What sharp corners are rounded to, in metres. 0 keeps them. By default it is the road's width, or less if that
    /// is itself the default and would shorten the line.
    pub corner_radius: Option<f64>,

    /// How the line is drawn from the points. By default, as their keys suggest, or else a spline.
    pub line: Option<Line>,
    /// Of a NURBS curve. 3 by default.
    pub degree: Option<usize>,
    /// Of a NURBS curve. Evenly spaced by default.
    pub knots: Option<Vec<f64>>,
    /// How far smoothing may move a point, in metres. By default the points are followed exactly.
    pub smooth: Option<f64>,
    /// How far measured points may be out, in metres. With no `smooth`, they are smoothed by that much, or by less if
    /// that would shrink the bends.
    pub noise: Option<f64>,
    /// Multiplies the lengths in its points or pieces.
    pub scale: Option<f64>,
    /// Which axis is up in the points. Y by default.
    pub up: Option<Axis>,
    /// Where its own origin is in the world, in metres.
    #[cfg_attr(feature = "schema", schemars(with = "Option<[f64; 3]>"))]
    pub position: Option<DVec3>,
    /// How it is turned about that origin.
    pub rotation: Option<Rotation>,

    /// Where it leaves an earlier track. It starts there, along that track.
    pub split: Option<Link>,
    /// Where it joins an earlier track. It ends there, along that track.
    pub merge: Option<Link>,

    /// A file that holds the points. `trackbound-io` reads it into [`points`](Self::points).
    pub file: Option<String>,
    /// The name of a curve in that file, in which one `*` stands for any text. Each curve that is chosen is a track.
    pub curve: Option<String>,
    /// The line is drawn by these…
    #[cfg_attr(feature = "serde", serde(deserialize_with = "super::shorthand::points"))]
    #[cfg_attr(feature = "schema", schemars(schema_with = "super::schema::of_points"))]
    pub points: Vec<Point>,
    /// …or laid from these.
    pub pieces: Vec<PieceEntry>,
    /// …or it runs along a road's edge, and is a rail.
    pub edge: Option<EdgeEntry>,
    /// How it is ground. With this, any kind of track can be.
    pub rail: Option<RailEntry>,
    /// Patches that differ from the rest.
    pub zones: Vec<ZoneEntry>,

    /// How far a coaster's riders' hearts are above its rails, in metres. 0 by default.
    pub heartline: Option<f64>,
    /// Which of the two its line is. By default pieces are the heartline, and points the rails.
    pub drawn: Option<Drawn>,
    /// Its stations, lifts, launches, brakes and switches.
    pub ride: Vec<RideSection>,
    /// The ride that its force-designed pieces are shaped for.
    pub design: Option<DesignEntry>,
}

impl TrackEntry {
    /// What it is for, whether or not it says so.
    pub fn kind(&self) -> Kind {
        self.kind.unwrap_or(if self.edge.is_some() || self.rail.is_some() { Kind::Rail } else { Kind::Road })
    }

    /// From the numbers of its points to the world: its `up`, its `scale`, its `rotation` and its `position` together.
    ///
    /// # Errors
    /// If the rotation is out of range.
    pub fn placement(&self) -> Result<DAffine3, Error> {
        let axis = self.up.unwrap_or(Axis::Y);
        let rotation = self.rotation.unwrap_or_default().build()?;
        let [x, y, z] = DVec3::AXES.map(|unit| rotation * axis.to_y_up(unit) * self.scale.unwrap_or(1.0));
        Ok(DAffine3::from_cols(x, y, z, self.position.unwrap_or_default()))
    }

    /// Makes it `width` metres wide everywhere, whatever its points or pieces say.
    pub fn set_width(&mut self, width: f64) {
        self.width = Some(width);
        self.left = None;
        self.right = None;
        for point in self.points.iter_mut() {
            point.width = None;
            point.left = None;
            point.right = None;
        }
        for piece in self.pieces.iter_mut() {
            piece.width = None;
            piece.left = None;
            piece.right = None;
        }
    }

    /// Measures its bank from this, whatever up directions its points have.
    pub fn set_roll(&mut self, roll: Roll) {
        self.roll = Some(roll);
        for point in self.points.iter_mut().filter(|_| roll != Roll::Up) {
            point.up = None;
        }
    }

    /// Takes away its barriers everywhere, whatever its points, pieces or zones say.
    pub fn remove_barriers(&mut self) {
        self.barriers = Some(Barriers::Standing(false));
        for point in self.points.iter_mut() {
            point.barriers = None;
        }
        for piece in self.pieces.iter_mut() {
            piece.barriers = None;
        }
        for zone in self.zones.iter_mut() {
            zone.barriers = None;
        }
    }

    /// Whether some of its points take the default width. Only a road can be given another.
    pub(super) fn has_default_width(&self) -> bool {
        let is_unsaid = self.across().says_no_width() && self.points.iter().any(|point| point.across().says_no_width());
        is_unsaid || self.kind() != Kind::Road
    }

    pub(super) fn across(&self) -> Across {
        Across { width: self.width, left: self.left, right: self.right, section: self.section, barriers: self.barriers }
    }
}
