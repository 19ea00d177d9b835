//! NoLimits 2's element: B-spline control points, and rolls at fractions of the line's length.

use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::events::Event;
use trackbound::curve::{Curve, MAX_POINTS, Nurbs};
use trackbound::glam::{DVec3, dvec3};
use trackbound::scene::{Point, TrackEntry};
use trackbound::track::Kind;

use super::bezier::{DEGREE, Span};
use super::{Import, MAX_XML_DEPTH, Origin, number, shortened};
use crate::Error;
use crate::source::Source;

/// Ends that are this near, in metres, make a circuit; and a roll that is this near a point is put on it.
const SAME_POINT: f64 = 0.002;
/// A roll's `coord` may be this far outside the range 0 to 1, from rounding.
const COORD_TOLERANCE: f64 = 1e-3;
/// An element needs at least this many vertices to be a circuit.
const MIN_CIRCUIT_VERTICES: usize = 4;
/// The tags of a vertex or a roll that are read.
const FIELDS: [&str; 8] = ["x", "y", "z", "ux", "uy", "uz", "coord", "strict"];

/// One `<vertex>`, which is a control point of the B-spline.
struct Vertex {
    /// The byte at which the tag starts.
    start: usize,
    /// The position of the control point, in metres.
    position: DVec3,
    /// Whether the line passes through the control point.
    is_strict: bool,
}

/// One `<roll>`, which gives the up direction at a place on the line.
struct Roll {
    /// The byte at which the tag starts.
    start: usize,
    /// The up direction at the roll's place.
    up: DVec3,
    /// The roll's place, as a share of the line's length.
    coord: f64,
}

/// The contents of one `<element>`.
#[derive(Default)]
struct Element {
    /// The element's control points, in order.
    vertices: Vec<Vertex>,
    /// The element's rolls, in the order of the file.
    rolls: Vec<Roll>,
}

/// One span of an element's line, with its place in the file.
struct LocatedSpan {
    /// The shape of the span.
    span: Span,
    /// The byte at which the vertex starts that is blamed for a fault in the span.
    start: usize,
}

/// The numbers that have been read for one vertex or roll.
#[derive(Default)]
struct Fields {
    /// The value of each of the [`FIELDS`] that has been given.
    values: [Option<f64>; FIELDS.len()],
}

impl Fields {
    /// The value of the tag of this `name`, or the message that says it is missing.
    fn require(&self, name: &str) -> Result<f64, String> {
        let index = FIELDS.iter().position(|field| *field == name);
        index.and_then(|index| self.values[index]).ok_or_else(|| format!("there is no <{name}> in this"))
    }

    /// Makes the vertex whose tag starts at the byte `start`.
    fn into_vertex(self, start: usize) -> Result<Vertex, String> {
        let position = dvec3(self.require("x")?, self.require("y")?, self.require("z")?);
        Ok(Vertex { start, position, is_strict: self.require("strict") == Ok(1.0) })
    }

    /// Makes the roll whose tag starts at the byte `start`.
    fn into_roll(self, start: usize) -> Result<Roll, String> {
        let up = dvec3(self.require("ux")?, self.require("uy")?, self.require("uz")?);
        let coord = self.require("coord")?;
        if !(-COORD_TOLERANCE..=1.0 + COORD_TOLERANCE).contains(&coord) {
            return Err(format!("coord: {coord} is outside the range 0 to 1"));
        }
        Ok(Roll { start, up, coord })
    }
}

/// Reads each element of a NoLimits 2 file into `import`, as a track.
pub(super) fn read(source: &Arc<Source>, import: &mut Import) -> Result<(), Error> {
    let mut elements = elements(source)?;
    // What stands outside every <element> is a track only if it has something in it, or nothing else has.
    if elements.len() > 1 {
        elements.pop_if(|rest| rest.vertices.is_empty());
    }
    let is_alone = elements.len() == 1;
    for (index, element) in elements.into_iter().enumerate() {
        let name = if is_alone { None } else { Some(format!("{} {}", source.stem(), index + 1)) };
        add(source, name, element, import)?;
    }
    Ok(())
}

/// Adds one `element` to `import`, as a track of this `name`.
fn add(source: &Arc<Source>, name: Option<String>, element: Element, import: &mut Import) -> Result<(), Error> {
    let Element { vertices, mut rolls } = element;
    if vertices.len() < 2 {
        let cause = format!("an element needs at least 2 <vertex> tags, and this has {}", vertices.len());
        return Err(source.error_in_line(vertices.first().map_or(0, |vertex| vertex.start), cause));
    }
    rolls.sort_by(|a, b| a.coord.total_cmp(&b.coord));
    let (points, starts) = to_points(&spans(source, &vertices)?, &rolls);
    let mut entry = TrackEntry::default();
    let gap = vertices[0].position.distance(vertices[vertices.len() - 1].position);
    let is_circuit = vertices.len() >= MIN_CIRCUIT_VERTICES && gap < SAME_POINT;
    entry.kind = Some(Kind::Coaster);
    entry.closed = Some(is_circuit);
    entry.points = points;
    if is_circuit && let [first, .., last] = entry.points.as_mut_slice() {
        last.at = first.at;
    }
    import.add(name, entry, Origin::new(source, vertices[0].start, starts))
}

/// Parses the XML into each element that has vertices, and last of all whatever comes after them.
fn elements(source: &Source) -> Result<Vec<Element>, Error> {
    source.check_limit(0, MAX_POINTS, "points", source.text.matches("<vertex").count())?;
    let mut reader = Reader::from_str(&source.text);
    let mut elements = Vec::new();
    let mut element = Element::default();
    let mut decimal_mark = None;
    let mut open = Vec::<usize>::new();
    let mut fields = Fields::default();
    let mut text = String::new();
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(_)) => {
                open.push(at);
                text.clear();
                source.check_limit(at, MAX_XML_DEPTH, "tags inside each other", open.len())?;
            }
            Ok(Event::Text(more)) => text += &more,
            Ok(Event::CData(more)) => text += &more,
            Ok(Event::GeneralRef(_)) => text.push('&'),
            Ok(Event::End(tag)) => {
                let start = open.pop().unwrap_or(at);
                let name = tag.local_name().as_ref().to_ascii_lowercase();
                let blame = |cause: String| source.error(start..reader.buffer_position() as usize, cause);
                if let Some(index) = FIELDS.iter().position(|field| *field == name) {
                    check_mark(&text, &mut decimal_mark).map_err(blame)?;
                    fields.values[index] = Some(field(FIELDS[index], text.trim()).map_err(blame)?);
                } else if name == "vertex" {
                    let vertex = std::mem::take(&mut fields).into_vertex(start).map_err(blame)?;
                    element.vertices.push(vertex);
                    source.check_limit(start, MAX_POINTS, "points", element.vertices.len())?;
                } else if name == "roll" {
                    let roll = std::mem::take(&mut fields).into_roll(start).map_err(blame)?;
                    element.rolls.push(roll);
                    source.check_limit(start, MAX_POINTS, "points", element.rolls.len())?;
                } else if name == "element" && !element.vertices.is_empty() {
                    elements.push(std::mem::take(&mut element));
                }
                text.clear();
            }
            Ok(Event::Eof) if open.is_empty() => {
                elements.push(element);
                return Ok(elements);
            }
            Ok(Event::Eof) => return Err(source.error_in_line(at, "the file ends inside a tag: it may be cut short")),
            Ok(_) => {}
            Err(error) => {
                let cause = shortened(&error.to_string());
                return Err(source.error_in_line(reader.error_position() as usize, cause));
            }
        }
    }
}

/// Refuses a number whose decimal mark is not that of the `earlier` ones, since it may be a thousands separator.
fn check_mark(text: &str, earlier: &mut Option<char>) -> Result<(), String> {
    let Some(mark) = text.chars().find(|&letter| letter == '.' || letter == ',') else { return Ok(()) };
    match *earlier.get_or_insert(mark) {
        usual if usual == mark => Ok(()),
        usual => Err(format!(
            "this has a {mark:?} where earlier numbers have a {usual:?}: use one decimal mark, \
             and no thousands separator"
        )),
    }
}

/// Parses the `text` of the tag of this `name` as a number. `strict` becomes 1 or 0.
fn field(name: &str, text: &str) -> Result<f64, String> {
    match (name, text.to_lowercase().as_str()) {
        ("strict", "true" | "1") => Ok(1.0),
        ("strict", "false" | "0" | "") => Ok(0.0),
        ("strict", _) => Err("strict: expected true or false".to_owned()),
        // Some exporters write numbers as their user's language does.
        _ => number(&text.replacen(',', ".", 1)).map_err(|cause| format!("{name}: {cause}")),
    }
}

/// Turns `vertices` into Bézier spans. Between strict vertices, the line is a clamped uniform B-spline.
fn spans(source: &Source, vertices: &[Vertex]) -> Result<Vec<LocatedSpan>, Error> {
    let mut spans = Vec::new();
    let mut first = 0;
    for last in (1..vertices.len()).filter(|&index| vertices[index].is_strict || index + 1 == vertices.len()) {
        let run = &vertices[first..=last];
        first = last;
        let controls: Vec<DVec3> = run.iter().map(|vertex| vertex.position).collect();
        if controls.iter().all(|control| control.distance(controls[0]) < SAME_POINT) {
            continue;
        }
        let blame = |error: trackbound::Error| {
            let index = if let [_, trackbound::Key::Index(index), ..] = error.path() { *index } else { 0 };
            source.error_in_line(run[index].start, error.cause())
        };
        let curve = Nurbs::b_spline(&controls, DEGREE as usize, false).map_err(blame)?;
        for index in 0..curve.spans() {
            let from = curve.sample(index, 0.0);
            let to = curve.sample(index, 1.0);
            let span = Span {
                start: from.position,
                start_control: from.position + from.velocity / DEGREE,
                end_control: to.position - to.velocity / DEGREE,
                end: to.position,
            };
            spans.push(LocatedSpan { span, start: run[index + 1].start });
        }
    }
    if spans.is_empty() {
        Err(source.error_in_line(vertices[0].start, "all the vertices are in one place"))
    } else {
        Ok(spans)
    }
}

/// Turns `spans` into points, with one at each roll. It also returns the byte at which each point's tag starts.
fn to_points(spans: &[LocatedSpan], rolls: &[Roll]) -> (Vec<Point>, Vec<usize>) {
    let lengths: Vec<f64> = spans.iter().map(|locate_error| locate_error.span.length_to(1.0)).collect();
    let total = lengths.iter().sum::<f64>();
    let mut rolls = rolls.iter().peekable();
    let mut points = Vec::new();
    let mut starts = vec![spans[0].start];
    let mut before = 0.0;
    let mut first = None;
    while let Some(roll) = rolls.next_if(|roll| roll.coord * total < SAME_POINT) {
        first = Some(roll.up);
        starts[0] = roll.start;
    }
    for (LocatedSpan { span, start }, length) in spans.iter().zip(lengths) {
        let mut from = 0.0;
        let mut appended = 0.0;
        while let Some(roll) = rolls.next_if(|roll| roll.coord * total - before < length - SAME_POINT) {
            let along = roll.coord * total - before;
            if along > appended + SAME_POINT {
                let to = span.fraction_at(along);
                span.append_part(from, to, &mut points).up = Some(roll.up);
                from = to;
                appended = along;
                starts.push(roll.start);
            }
        }
        before += length;
        let roll = rolls.next_if(|roll| roll.coord.min(1.0) * total < before + SAME_POINT);
        span.append_part(from, 1.0, &mut points).up = roll.map(|roll| roll.up);
        starts.push(roll.map_or(*start, |roll| roll.start));
    }
    points[0].up = first;
    (points, starts)
}
