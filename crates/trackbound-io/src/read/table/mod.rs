//! Tracks from tables: the plain table, the race circuits of TU Munich, and NoLimits 2's track splines.

mod cells;
mod circuit;
mod grid;
mod nolimits;
mod number;

use std::sync::Arc;

use trackbound::scene::{Point, TrackEntry};

use super::{Import, Origin};
use crate::Error;
use crate::source::Source;
use circuit::{EDGES, RIBBON, SURVEY};
use grid::{Grid, Layout, Row};

const PLAIN: Layout = Layout {
    required: &["x", "y", "z"],
    optional: &["up_x", "up_y", "up_z", "bank", "width", "width_left", "width_right"],
    spare: &[],
};

/// The columns of a table with no header, by how many there are.
const UNHEADED: [&str; 2] = ["x y z", "no posx posy posz frontx fronty frontz leftx lefty leftz upx upy upz"];

pub(super) fn read(source: &Arc<Source>, import: &mut Import) -> Result<(), Error> {
    let grid = Grid::find(source, &[&nolimits::LAYOUT, &EDGES, &RIBBON, &SURVEY, &PLAIN], &UNHEADED)?;
    let (mut track, mut starts, mut fronts, mut across) = (TrackEntry::default(), Vec::new(), Vec::new(), Vec::new());
    let point: &mut dyn FnMut(&Row) -> Result<Point, Error> = match *grid.layout {
        PLAIN => &mut plain_point,
        SURVEY => &mut circuit::survey_point,
        RIBBON => &mut circuit::ribbon_point,
        EDGES => &mut |row| circuit::edges_point(row, &mut across),
        _ => &mut |row| nolimits::point(row, &mut fronts),
    };
    grid.for_each_row(|row| {
        starts.push(row.start);
        point(row).map(|point| track.points.push(point))
    })?;
    let finished = match *grid.layout {
        PLAIN => Ok(()),
        SURVEY | RIBBON | EDGES => circuit::finish(&mut track, &across),
        _ => nolimits::finish(&mut track, &fronts),
    };
    finished.map_err(|(row, cause)| source.error_in_line(starts[row], cause))?;
    grid.unused.iter().for_each(|name| {
        import.warn(|| source.error_in_line(grid.header, format!("the column {name:?} is not used")));
    });
    import.add(None, track, Origin::new(source, grid.header, starts))
}

fn plain_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(row.vector(["x", "y", "z"])?);
    let up = ["up_x", "up_y", "up_z"];
    point.up = up.iter().any(|name| row.get(name).is_some()).then(|| row.vector(up)).transpose()?;
    (point.bank, point.width) = (row.get("bank"), row.get("width"));
    (point.left, point.right) = (row.get("width_left"), row.get("width_right"));
    Ok(point)
}
