//! Gathers what a track is made of, and bakes it.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::channel::{Channel, Keyed};
use super::corner::Bends;
use super::datum::Datum;
use super::line::Line;
use super::narrow::narrow;
use super::section::Profile;
use super::table::Table;
use super::{
    AutoBank, Heartline, Kind, LaidPiece, Mark, Rail, Roll, Section, Strip, Style, Track, Warning, Zone, corner,
};
use crate::Error;
use crate::curve::Curve;
use crate::error::Allowed;
use crate::layout::Design;
use crate::math::rotation::angle_about;
use crate::math::wrap_signed;

/// A track that is not yet baked. Start one with [`Track::builder`].
#[must_use]
pub struct TrackBuilder<'a> {
    curve: &'a dyn Curve,
    name: String,
    section: Section,
    /// What is known of the pieces, if the curve was laid from them. Such a curve is shaped for the sections that its
    /// marks give.
    pub(crate) laid: Option<Laid<'a>>,
    /// Whether nobody chose the track's width. Unless it is given a corner radius, its corners then give way to its
    /// curve.
    pub(crate) has_default_width: bool,
    magnet: bool,
    heartline: Heartline,
    style: Style,
    rail: Option<Rail>,
    marks: Vec<Mark>,
    kind: Option<Kind>,
    roll: Option<Roll>,
    auto_bank: Option<AutoBank>,
    corner_radius: Option<f64>,
    zones: Vec<Zone>,
    strips: Vec<Strip>,
    placement: Placement,
}

/// Where a track's own origin is in the world, and how the track is turned about it.
#[derive(Clone, Copy, PartialEq)]
struct Placement {
    position: DVec3,
    rotation: DQuat,
}

impl Placement {
    const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY };
}

/// What a builder knows of a curve that was laid from pieces.
pub(crate) struct Laid<'a> {
    /// The pieces, whose ends are parameters of the curve and not yet distances.
    pub pieces: Vec<LaidPiece>,
    /// The ride that the pieces were shaped for.
    pub design: Option<Arc<Design>>,
    /// How many of the builder's first marks came with the pieces.
    pub mark_count: usize,
    /// These pieces as a coaster or a rail, if that changes their shape.
    pub as_line: Option<Box<TrackBuilder<'a>>>,
}

impl Track {
    /// Starts a level road along `curve`, with the default [`Section`].
    pub fn builder(curve: &dyn Curve) -> TrackBuilder<'_> {
        TrackBuilder {
            curve,
            name: String::new(),
            section: Section::default(),
            laid: None,
            has_default_width: false,
            magnet: false,
            heartline: Heartline::default(),
            style: Style::default(),
            rail: None,
            marks: Vec::new(),
            kind: None,
            roll: None,
            auto_bank: None,
            corner_radius: None,
            zones: Vec::new(),
            strips: Vec::new(),
            placement: Placement::IDENTITY,
        }
    }
}

impl TrackBuilder<'_> {
    /// Names the track.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the section of a track whose marks give none. A layout gets its own from its `Site` and its pieces, and
    /// refuses another.
    pub fn with_section(self, section: Section) -> Self {
        Self { section, ..self }
    }

    /// Makes the track a magnetic road, on which down is into the surface.
    pub fn with_magnet(self, magnet: bool) -> Self {
        Self { magnet, ..self }
    }

    /// Says where a coaster's riders sit, and which line the curve is.
    pub fn with_heartline(self, heartline: Heartline) -> Self {
        Self { heartline, ..self }
    }

    /// Sets how a coaster's track is built, for its mesh.
    pub fn with_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Lets riders grind the track's line, and says how. That makes the track a rail, unless it is
    /// [given](Self::with_kind) another kind.
    pub fn with_rail(self, rail: Rail) -> Self {
        Self { rail: Some(rail), ..self }
    }

    /// Adds marks, in any order.
    pub fn with_marks(mut self, marks: impl IntoIterator<Item = Mark>) -> Self {
        // Collecting takes a list over, where extending would copy it.
        if self.marks.is_empty() {
            self.marks = marks.into_iter().collect()
        } else {
            self.marks.extend(marks)
        }
        self
    }

    /// Adds zones. Where they overlap, the later one wins.
    pub fn with_zones(mut self, zones: impl IntoIterator<Item = Zone>) -> Self {
        self.zones.extend(zones);
        self
    }

    /// Adds kerbs, verges and run-off beside a road.
    pub fn with_strips(mut self, strips: impl IntoIterator<Item = Strip>) -> Self {
        self.strips.extend(strips);
        self
    }

    /// Says what the track is for. Only a road has a section.
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Says what the bank is measured from. By default that is the marks' up directions if any has one, and
    /// otherwise the horizon. Only [`Roll::Up`] uses those directions.
    pub fn with_roll(self, roll: Roll) -> Self {
        Self { roll: Some(roll), ..self }
    }

    /// Banks the bends for a design speed.
    pub fn with_auto_bank(self, auto_bank: AutoBank) -> Self {
        Self { auto_bank: Some(auto_bank), ..self }
    }

    /// Sets the radius that sharp corners are rounded to, in metres. 0 keeps them. By default it is twice a road's
    /// widest side, 0 for a rail and 10 for a coaster.
    pub fn with_corner_radius(self, radius: f64) -> Self {
        Self { corner_radius: Some(radius), ..self }
    }

    /// Turns the finished track about the origin, and then moves it. What was level is level in the track's own frame.
    pub fn with_placement(self, position: DVec3, rotation: DQuat) -> Self {
        Self { placement: Placement { position, rotation }, ..self }
    }

    /// Bakes the track.
    ///
    /// # Errors
    /// If a value is out of range, a name is unknown or given twice, an up direction lies along the track, or the
    /// curve jumps, turns straight back or is past a limit of size. The error's path counts marks, and spans of the
    /// curve, as `points`.
    pub fn build(mut self) -> Result<Track, Error> {
        if !self.kind().is_driven() {
            self.lay_as_line();
        }
        self.check()?;
        let mut line = Line::new(self.curve)?;
        let mut marks: Vec<PlacedMark> = (self.marks.iter().enumerate())
            .map(|(index, mark)| PlacedMark { index, distance: line.distance_at(self.curve, mark.parameter), mark })
            .collect();
        let mut warnings = self.round_corners(&mut line, &mut marks)?;
        marks.sort_by(|a, b| a.distance.total_cmp(&b.distance));

        let pieces = self.laid.iter().flat_map(|laid| &laid.pieces).map(|piece| placed_piece(piece, &marks)).collect();
        let mut table = self.table(&line, &marks)?;
        let mut profile = self.profile(&line, &marks);
        drop(line);
        warnings.extend(narrow(&table, &mut profile));
        if self.placement != Placement::IDENTITY {
            table.place(self.placement.position, self.placement.rotation.normalize());
        }
        if self.kind() == Kind::Road && profile.is_flat() {
            table.build_simd_rows();
        }
        let names = names(&marks)?;
        let (index, zoning, roadside) = Default::default();
        let kind = self.kind();
        let design = self.laid.as_mut().and_then(|laid| laid.design.take());
        let Self { name, magnet, heartline, style, rail, zones, strips, .. } = self;
        let rail = rail.or_else(|| (kind == Kind::Rail).then(Rail::default)).map(Box::new);
        let mut track = Track {
            name,
            kind,
            table,
            profile,
            index,
            zoning,
            roadside,
            names,
            pieces,
            design,
            magnet,
            heartline,
            style,
            rail,
            warnings,
        };
        track.lay_strips(strips)?;
        let authored = zones.len();
        track.set_zones(zones, authored)?;
        track.warnings.extend(track.reversed_zones());
        Ok(track)
    }

    /// Switches to the shape that the pieces have on a track with no width.
    fn lay_as_line(&mut self) {
        let Some(laid) = &mut self.laid else { return };
        let Some(line) = laid.as_line.take() else { return };
        self.marks.splice(..laid.mark_count, line.marks);
        self.curve = line.curve;
        self.laid = line.laid;
    }

    fn kind(&self) -> Kind {
        self.kind.unwrap_or(if self.rail.is_some() { Kind::Rail } else { Kind::Road })
    }

    fn check(&self) -> Result<(), Error> {
        self.section.check()?;
        if self.laid.is_some() && self.section != Section::default() {
            let cause = "pieces are laid to suit their width, so give this to `Site::with_section` for `Layout::on`";
            return Err(Error::invalid(cause).within("section"));
        }
        Allowed(-100.0..=100.0, "m").check("heartline", self.heartline.height)?;
        self.auto_bank.as_ref().map_or(Ok(()), AutoBank::check)?;
        Allowed(0.0..=100_000.0, "m").check_all("corner_radius", self.corner_radius)?;
        super::check_placement(self.placement.position, self.placement.rotation)?;
        for (index, mark) in self.marks.iter().enumerate() {
            mark.check(self.curve.spans()).map_err(|error| error.within_item("points", index))?;
        }
        Ok(())
    }

    /// Rounds the corners of `line`, moves the `marks` with it, and returns a warning for each corner.
    fn round_corners(&self, line: &mut Line, marks: &mut [PlacedMark]) -> Result<Vec<Warning>, Error> {
        /// A coaster has no width, but its corners are found as if each side were this many metres wide.
        const COASTER_SIDE: f64 = 1.0;
        /// The default radius of a coaster's corners, in metres.
        const COASTER_RADIUS: f64 = 10.0;

        let sections = self.marks.iter().filter_map(|mark| mark.section.as_ref());
        let widest = sections.map(Section::widest_side).reduce(f64::max).unwrap_or(self.section.widest_side());
        let (side, radius) = match self.kind() {
            Kind::Road | Kind::Guide => (widest, 2.0 * widest),
            Kind::Rail => (0.0, 0.0),
            Kind::Coaster => (COASTER_SIDE, COASTER_RADIUS),
        };
        // On a model that is shorter than that radius, every bend would count as a corner.
        let side = if line.extent.length < radius { 0.0 } else { side };
        let radius = self.corner_radius.unwrap_or(radius);
        if radius == 0.0 {
            return Ok(Vec::new());
        }
        let gives_way = self.has_default_width && self.corner_radius.is_none();
        let bends = if gives_way { Bends::AtKinksOf(self.curve) } else { Bends::Any };
        let share = if gives_way { corner::largest_safe_share(line, radius, side, bends)? } else { 1.0 };
        corner::round(line, share * radius, share * side, bends, |moved| {
            for placed in marks.iter_mut() {
                placed.distance = moved.distance(placed.distance);
            }
        })
    }

    /// Bakes the table from the line and its roll: the marks' ups and banks, and any automatic bank.
    fn table(&self, line: &Line, marks: &[PlacedMark]) -> Result<Table, Error> {
        let has_ups = marks.iter().any(|placed| placed.mark.up.is_some());
        let roll = self.roll.unwrap_or(if has_ups { Roll::Up } else { Roll::Level });
        if roll == Roll::Up && !has_ups {
            return Err(Error::invalid("no point has an `up`").within("roll"));
        }
        let datum = if roll == Roll::Level { Datum::level(line) } else { Datum::transported(line) };
        let ups = if roll == Roll::Up { angles_to_ups(line, &datum, marks)? } else { Vec::new() };
        let ups = Channel::of_angles(ups, line.extent);
        let banks = marks.iter().filter_map(|placed| Some((placed.distance, placed.mark.bank?))).collect();
        let unplaced = |auto: AutoBank| auto.with_gravity(self.placement.rotation.conjugate() * auto.gravity);
        let auto = self.auto_bank.map(|auto| unplaced(auto).keys(line, &datum, &ups)).unwrap_or_default();
        Table::new(line, &datum, &[ups, Channel::of_angles(banks, line.extent), Channel::new(auto, 0.0, line.extent)])
    }

    /// The section at every distance. Only a road or a guide has any width.
    fn profile(&self, line: &Line, marks: &[PlacedMark]) -> Profile {
        if !self.kind().is_driven() {
            return Profile::new(&[], &Section::flat(0.0), line.extent);
        }
        let sections: Vec<_> =
            marks.iter().filter_map(|placed| Some((placed.distance, placed.mark.section.as_ref()?))).collect();
        Profile::new(&sections, &self.section, line.extent)
    }
}

/// The distance of each named mark. A name that is given twice is refused.
fn names(marks: &[PlacedMark]) -> Result<BTreeMap<String, f64>, Error> {
    let mut names = BTreeMap::new();
    for (placed, name) in marks.iter().filter_map(|placed| Some((placed, placed.mark.name.as_ref()?))) {
        if names.insert(name.trim().to_owned(), placed.distance).is_some() {
            return Err(Error::invalid("this name is already taken")
                .within("name")
                .within_item("points", placed.index));
        }
    }
    Ok(names)
}

/// A `piece` whose ends were parameters of the curve, with the distances of the `marks` that are there.
fn placed_piece(piece: &LaidPiece, marks: &[PlacedMark]) -> LaidPiece {
    let distance = |parameter: f64| {
        let before = marks.partition_point(|placed| placed.mark.parameter < parameter);
        marks.get(before).or(marks.last()).map_or(0.0, |placed| placed.distance)
    };
    LaidPiece { from: distance(piece.from), to: distance(piece.to), ..piece.clone() }
}

/// A mark whose distance is known.
struct PlacedMark<'a> {
    /// The mark's position in the list that was given, for errors.
    index: usize,
    distance: f64,
    mark: &'a Mark,
}

/// The roll from the datum to each given up direction, going the short way from one to the next.
fn angles_to_ups(line: &Line, datum: &Datum, marks: &[PlacedMark]) -> Result<Vec<Keyed>, Error> {
    /// The least sine of the angle between an up direction and the track.
    const MIN_SINE: f64 = 0.01;

    let mut angle = 0.0;
    let mut keys = Vec::new();
    for (placed, up) in marks.iter().filter_map(|placed| Some((placed, placed.mark.up?))) {
        let (piece, x) = line.find(placed.distance);
        let forward = line.pieces[piece].forward(x);
        let right = forward.cross(up.normalize_or_zero());
        if right.length() < MIN_SINE {
            let cause = "this direction is zero or lies along the track, so it does not say which way is up";
            return Err(Error::invalid(cause).within("up").within_item("points", placed.index));
        }
        angle += wrap_signed(angle_about(forward, datum.at(piece, x).0, right) - angle, TAU);
        keys.push((placed.distance, angle));
    }
    Ok(keys)
}
