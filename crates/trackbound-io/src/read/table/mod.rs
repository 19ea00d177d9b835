//! Tracks from tables: the plain table, the race circuits of TU Munich, and NoLimits 2's track splines.
//!
//! A [`Head`] is found first, and its [`header`] says what each column is for. Then the [`Table`]'s lines are gathered,
//! and each is read as a [`Row`] and becomes a point.

mod bare;
mod cells;
mod circuit;
mod gather;
mod head;
mod header;
mod name;
mod nolimits;
mod number;
mod position;
mod row;
mod up;

use std::sync::Arc;

use trackbound::scene::{Axis, Point, TrackEntry};

use super::{Import, Origin};
use crate::Error;
use crate::source::Source;
use cells::Line;
use gather::Table;
use head::Head;
use header::{Layout, UP, not_used};
use row::Row;

/// A step over a blank line is a jump if it is this many times as long as any step between rows that touch.
const JUMP: f64 = 2.0;

pub(super) fn read(source: &Arc<Source>, import: &mut Import) -> Result<(), Error> {
    let mut next = Some(Head::first(source)?);
    let mut count = 0;
    while let Some(head) = next {
        let table;
        (table, next) = Table::gather(source, head)?;
        count += 1;
        let is_alone = count == 1 && next.is_none();
        let name = if is_alone { None } else { Some(format!("{} {count}", source.stem())) };
        read_table(source, &table, name, import)?;
    }
    Ok(())
}

/// Adds the tracks of one `table`. Unless a column names them, there is one, which has this `name`.
fn read_table(source: &Arc<Source>, table: &Table, name: Option<String>, import: &mut Import) -> Result<(), Error> {
    let header = &table.head.header;
    let start = table.head.line.start;
    let mut warnings = header.warnings.clone();
    let mut parted = None;
    if let Some((index, column)) = &header.track {
        parted = table.parted_by(*index);
        if parted.is_none() {
            warnings.extend(not_used(&[column]));
        }
    }
    for warning in warnings {
        import.warn(|| source.error_in_line(start, warning));
    }

    let mut row = Row::new(table)?;
    for (name, lines) in parted.unwrap_or_else(|| vec![(name, table.rows.clone())]) {
        let track = read_track(table, &lines, &mut row)?;
        if let Some((at, jump)) = jump(&lines, &track.points) {
            let cause =
                format!("the line jumps {jump:.0} m to this row; if a new track starts here, put a header above it");
            import.warn(|| source.error_in_line(at, cause));
        }
        let mut origin = Origin::new(source, start, lines.iter().map(|line| line.start).collect());
        if header.layout == Layout::Plain && track.up.is_none() {
            origin.up_doubt = up::doubt(&track.points).map(|cause| Error::of_file(&source.path, cause));
        }
        import.add(name, track, origin)?;
    }
    if let Some((at, cause)) = row.grouped {
        import.warn(|| source.error_in_line(at, cause));
    }
    Ok(())
}

/// The track that these `lines` of a table draw. Each is read into `row`.
fn read_track(table: &Table, lines: &[Line], row: &mut Row) -> Result<TrackEntry, Error> {
    let header = &table.head.header;
    let mut track = TrackEntry::default();
    let mut fronts = Vec::new();
    let mut across = Vec::new();
    for &line in lines {
        row.read(line)?;
        track.points.push(match header.layout {
            Layout::Plain => plain_point(row),
            Layout::NoLimits => nolimits::point(row, &mut fronts),
            Layout::Survey => circuit::survey_point(row),
            Layout::Ribbon => circuit::ribbon_point(row),
            Layout::Edges => circuit::edges_point(row, &mut across),
        }?);
    }
    if header.is_map {
        track.up = Some(Axis::Z);
    }
    let finished = match header.layout {
        Layout::Plain => Ok(()),
        Layout::NoLimits => nolimits::finish(&mut track, &fronts),
        Layout::Survey | Layout::Ribbon | Layout::Edges => circuit::finish(&mut track, &across),
    };
    finished.map_err(|(index, cause)| table.source.error_in_line(lines[index].start, cause))?;
    Ok(track)
}

fn plain_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(row.position()?);
    point.up = row.vector_if_any(UP)?;
    point.bank = row.get("bank");
    point.width = row.get("width");
    point.left = row.get("width_left");
    point.right = row.get("width_right");
    Ok(point)
}

/// The first row that is far from the one before it, with blank lines or comments between them, and how far in metres.
fn jump(lines: &[Line], points: &[Point]) -> Option<(usize, f64)> {
    let step = |to: usize| points[to - 1].at.distance(points[to].at);
    let touches = |to: &usize| lines[to - 1].start + lines[to - 1].text.len() + 1 == lines[*to].start;
    let longest = (1..points.len()).filter(touches).map(step).reduce(f64::max)?;
    // A track needs two points, so none starts at the second row or at the last.
    let to = (2..points.len() - 1).find(|&to| step(to) > JUMP * longest)?;
    Some((lines[to].start, step(to)))
}
