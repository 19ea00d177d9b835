//! Tracks from tables: the plain table, the race circuits of TU Munich, and NoLimits 2's track splines.

mod grid;
mod nolimits;
mod number;

use trackbound::glam::{DVec3, dvec3};
use trackbound::scene::{Axis, Point, TrackEntry};
use trackbound::{Cause, Key};

use crate::Error;
use crate::source::Source;
use grid::{Grid, Layout, Row};

/// Surveyed circuits are noisy. Smoothing moves a point by at most this many metres, inside the survey's own 0.25.
const SURVEY_ERROR: f64 = 0.2;

const PLAIN: Layout = Layout { required: &["x", "y", "z"], optional: &["up_x", "up_y", "up_z", "bank", "width"] };
const CIRCUIT: Layout =
    Layout { required: &["x_m", "y_m", "w_tr_right_m", "w_tr_left_m"], optional: &["z_m", "banking_rad"] };

/// Where each point of a track came from.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub source: Source,
    pub warnings: Vec<Error>,
    /// The bytes at which the header and each point's line start.
    header: usize,
    starts: Vec<usize>,
}

impl Rows {
    /// Finds the line of an error at `path` inside the track.
    pub fn locate(&self, path: &[Key], cause: &Cause) -> Error {
        let (start, field) = match path {
            [_, Key::Index(point), field @ ..] => (self.starts.get(*point), field.last()),
            _ => (None, path.last().filter(|key| key.to_string() != "points")),
        };
        let field = field.map(Key::to_string).filter(|field| field != "at").map(|field| field + ": ");
        self.source.error_in_line(*start.unwrap_or(&self.header), format!("{}{cause}", field.unwrap_or_default()))
    }
}

pub(crate) fn read(source: Source) -> Result<(TrackEntry, Rows), Error> {
    let grid = Grid::find(&source, &[&nolimits::LAYOUT, &CIRCUIT, &PLAIN])?;
    let mut track = TrackEntry::default();
    let is_circuit = *grid.layout == CIRCUIT;
    if is_circuit {
        (track.closed, track.smooth, track.up) = (Some(true), Some(SURVEY_ERROR), Some(Axis::Z));
    }
    let (mut starts, mut fronts) = (Vec::new(), Vec::new());
    grid.for_each_row(|row| {
        track.points.push(match *grid.layout {
            CIRCUIT => circuit_point(row),
            PLAIN => plain_point(row),
            _ => nolimits::point(row, &mut fronts),
        }?);
        starts.push(row.start);
        Ok(())
    })?;
    if *grid.layout == nolimits::LAYOUT {
        nolimits::finish(&mut track, &fronts).map_err(|(row, cause)| source.error_in_line(starts[row], cause))?;
    }
    let (header, warnings) = (grid.header, grid.warnings);
    Ok((track, Rows { source, warnings, header, starts }))
}

fn plain_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(row.vector(["x", "y", "z"])?);
    let up = ["up_x", "up_y", "up_z"];
    point.up = up.iter().any(|name| row.get(name).is_some()).then(|| row.vector(up)).transpose()?;
    (point.bank, point.width) = (row.get("bank"), row.get("width"));
    Ok(point)
}

fn circuit_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(dvec3(row.need("x_m")?, row.need("y_m")?, row.get("z_m").unwrap_or(0.0)));
    let bank = row.get("banking_rad").unwrap_or(0.0);
    // These widths are seen from above.
    let over_surface = |name: &str| row.need(name).map(|width| Some(width / libm::cos(bank)));
    (point.left, point.right) = (over_surface("w_tr_left_m")?, over_surface("w_tr_right_m")?);
    point.bank = Some(bank.to_degrees());
    Ok(point)
}

impl Row<'_> {
    fn vector(&self, [x, y, z]: [&str; 3]) -> Result<DVec3, Error> {
        Ok(dvec3(self.need(x)?, self.need(y)?, self.need(z)?))
    }
}
