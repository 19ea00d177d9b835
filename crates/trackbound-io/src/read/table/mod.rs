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
mod path;
mod position;
mod row;

use std::sync::Arc;

use trackbound::scene::{Axis, Point, TrackEntry};

use super::{Import, Origin, up};
use crate::Error;
use crate::source::Source;
use cells::Line;
use gather::Table;
use head::Head;
use header::{Layout, UP, not_used};
use row::Row;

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
    for (name, mut lines) in parted.unwrap_or_else(|| vec![(name, table.rows.clone())]) {
        let mut track = read_track(table, &lines, &mut row)?;
        if header.layout == Layout::Plain {
            if header.is_log {
                path::drop_standstills(&mut lines, &mut track.points);
            }
            if let Some(cause) = path::in_degrees(&track.points) {
                import.warn(|| source.error_in_line(start, cause));
            }
        }
        if let Some((at, cause)) = path::jump(&lines, &track.points) {
            import.warn(|| source.error_in_line(at, cause));
        }
        let mut origin = Origin::new(source, start, lines.iter().map(|line| line.start).collect());
        if matches!(header.layout, Layout::Plain | Layout::NoLimits) && track.up.is_none() {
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
