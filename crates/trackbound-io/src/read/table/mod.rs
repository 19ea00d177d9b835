//! Tracks from tables: the plain table, the race circuits of TU Munich, and NoLimits 2's track splines.
//!
//! A [`TableStart`] is found first, and its [`header`] says what each column is for. Then the [`Table`]'s lines are
//! gathered, and each is read as a [`Row`] and becomes a point.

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
use gather::{Table, TrackRows};
use head::TableStart;
use header::{Layout, UP, not_used};
use row::Row;

/// A warning or an error about one row of a table.
struct RowMessage {
    /// The byte at which the row's line starts.
    start: usize,
    /// The message for the table's author.
    cause: String,
}

/// A fault in one point of a track, which is found once all its rows have been read.
struct PointError {
    /// The index of the point in its track.
    index: usize,
    /// The message for the table's author.
    cause: &'static str,
}

/// Reads each table of a file into `import`.
pub(super) fn read(source: &Arc<Source>, import: &mut Import) -> Result<(), Error> {
    let mut next = Some(TableStart::first(source)?);
    let mut count = 0;
    while let Some(head) = next {
        let (table, following) = Table::gather(source, head)?;
        next = following;
        count += 1;
        let is_alone = count == 1 && next.is_none();
        let name = if is_alone { None } else { Some(format!("{} {count}", source.stem())) };
        read_table(source, &table, name, import)?;
    }
    Ok(())
}

/// Adds the tracks of one `table` to `import`. Unless a column names them, there is one track, which has this `name`.
fn read_table(source: &Arc<Source>, table: &Table, name: Option<String>, import: &mut Import) -> Result<(), Error> {
    let header = &table.head.header;
    let start = table.head.line.start;
    let mut warnings = header.warnings.clone();
    let mut groups = None;
    if let Some(column) = &header.track {
        groups = table.group_by_column(column.index);
        if groups.is_none() {
            warnings.push(not_used(&[&column.name]));
        }
    }
    for warning in warnings {
        import.warn(|| source.error_in_line(start, warning));
    }

    let mut row = Row::new(table)?;
    let tracks = groups.unwrap_or_else(|| vec![TrackRows { name, lines: table.rows.clone() }]);
    for TrackRows { name, mut lines } in tracks {
        let mut track = read_track(table, &lines, &mut row)?;
        if header.layout == Layout::Plain {
            if header.is_log {
                path::drop_standstills(&mut lines, &mut track.points);
            }
            if let Some(cause) = path::in_degrees(&track.points) {
                import.warn(|| source.error_in_line(start, cause));
            }
        }
        if let Some(jump) = path::jump(&lines, &track.points) {
            import.warn(|| source.error_in_line(jump.start, jump.cause));
        }
        let mut origin = Origin::new(source, start, lines.iter().map(|line| line.start).collect());
        if matches!(header.layout, Layout::Plain | Layout::NoLimits) && track.up.is_none() {
            origin.up_axis_warning = up::z_up_warning(&track.points).map(|cause| Error::of_file(&source.path, cause));
        }
        import.add(name, track, origin)?;
    }
    if let Some(warning) = row.ambiguity_warning {
        import.warn(|| source.error_in_line(warning.start, warning.cause));
    }
    Ok(())
}

/// Reads the track that these `lines` of a table draw. Each line is parsed into `row` in turn.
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
    finished.map_err(|PointError { index, cause }| table.source.error_in_line(lines[index].start, cause))?;
    Ok(track)
}

/// Makes a point from a `row` of a plain table.
fn plain_point(row: &Row) -> Result<Point, Error> {
    let mut point = Point::at(row.position()?);
    point.up = row.vector_if_any(UP)?;
    point.bank = row.get("bank");
    point.width = row.get("width");
    point.left = row.get("width_left");
    point.right = row.get("width_right");
    Ok(point)
}
