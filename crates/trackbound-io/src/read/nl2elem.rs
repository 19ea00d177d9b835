//! NoLimits 2's element: B-spline control points, and rolls at fractions of the line's length.

use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::events::Event;
use trackbound::curve::{Curve, MAX_POINTS, Nurbs};
use trackbound::glam::{DVec3, dvec3};
use trackbound::scene::{Point, TrackEntry};
use trackbound::track::Kind;

use super::bezier::Span;
use super::{Import, Origin, number};
use crate::Error;
use crate::source::Source;

/// The deepest that tags may nest.
const MOST_DEPTH: usize = 64;
/// Ends that are this near, in metres, make a circuit; and a roll that is this near a point is put on it.
const NEAR: f64 = 0.002;
/// The tags of a vertex or a roll that are read.
const FIELDS: [&str; 8] = ["x", "y", "z", "ux", "uy", "uz", "coord", "strict"];

/// A `vertex` or a `roll`.
#[derive(Clone, Copy)]
struct Entry {
    /// The byte at which it starts.
    start: usize,
    /// The position, or the up.
    vector: DVec3,
    /// For a vertex, 1 if it is strict. For a roll, its share of the way along.
    mark: f64,
}

/// The entries of one `element`.
#[derive(Default)]
struct Element {
    vertices: Vec<Entry>,
    rolls: Vec<Entry>,
}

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

fn add(source: &Arc<Source>, name: Option<String>, element: Element, import: &mut Import) -> Result<(), Error> {
    let Element { vertices, mut rolls } = element;
    if vertices.len() < 2 {
        let cause = format!("an element needs at least 2 <vertex> tags, and this has {}", vertices.len());
        return Err(source.error_in_line(vertices.first().map_or(0, |vertex| vertex.start), cause));
    }
    rolls.sort_by(|a, b| a.mark.total_cmp(&b.mark));
    let (points, starts) = lay(&spans(source, &vertices)?, &rolls);
    let mut entry = TrackEntry::default();
    let meets = vertices.len() > 3 && vertices[0].vector.distance(vertices[vertices.len() - 1].vector) < NEAR;
    entry.kind = Some(Kind::Coaster);
    entry.closed = Some(meets);
    entry.points = points;
    if let (true, [first, .., last]) = (meets, entry.points.as_mut_slice()) {
        last.at = first.at;
    }
    import.add(name, entry, Origin::new(source, vertices[0].start, starts))
}

/// Each element that has vertices, and last of all whatever comes after them.
fn elements(source: &Source) -> Result<Vec<Element>, Error> {
    source.at_most(0, MAX_POINTS, "points", source.text.matches("<vertex").count())?;
    let mut reader = Reader::from_str(&source.text);
    let mut elements = Vec::new();
    let mut element = Element::default();
    let mut decimal_mark = None;
    let mut open = Vec::<usize>::new();
    let mut fields = [None; FIELDS.len()];
    let mut text = String::new();
    loop {
        let at = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(_)) => {
                open.push(at);
                text.clear();
                source.at_most(at, MOST_DEPTH, "tags inside each other", open.len())?;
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
                    fields[index] = Some(field(FIELDS[index], text.trim()).map_err(blame)?);
                } else if name == "vertex" || name == "roll" {
                    let is_roll = name == "roll";
                    let list = if is_roll { &mut element.rolls } else { &mut element.vertices };
                    list.push(entry(start, is_roll, std::mem::take(&mut fields)).map_err(blame)?);
                    source.at_most(start, MAX_POINTS, "points", list.len())?;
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
                let cause: String = error.to_string().chars().take(200).collect();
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
            "this has a {mark:?} where earlier numbers have a {usual:?}: use one decimal mark, and no thousands separator"
        )),
    }
}

fn field(name: &str, text: &str) -> Result<f64, String> {
    match (name, text.to_lowercase().as_str()) {
        ("strict", "true" | "1") => Ok(1.0),
        ("strict", "false" | "0" | "") => Ok(0.0),
        ("strict", _) => Err("strict: expected true or false".to_owned()),
        // Some exporters write numbers as their user's language does.
        _ => number(&text.replacen(',', ".", 1)).map_err(|cause| format!("{name}: {cause}")),
    }
}

fn entry(start: usize, is_roll: bool, fields: [Option<f64>; FIELDS.len()]) -> Result<Entry, String> {
    let need = |index: usize| fields[index].ok_or_else(|| format!("there is no <{}> in this", FIELDS[index]));
    let first = if is_roll { 3 } else { 0 };
    let vector = dvec3(need(first)?, need(first + 1)?, need(first + 2)?);
    let mark = if is_roll { need(6)? } else { fields[7].unwrap_or(0.0) };
    if !(-1e-3..=1.001).contains(&mark) {
        return Err(format!("coord: {mark} is outside the range 0 to 1"));
    }
    Ok(Entry { start, vector, mark })
}

/// Between strict vertices, the line is a clamped uniform B-spline. Each span comes with a byte to blame.
fn spans(source: &Source, vertices: &[Entry]) -> Result<Vec<(Span, usize)>, Error> {
    let mut spans = Vec::new();
    let mut first = 0;
    for last in (1..vertices.len()).filter(|&index| vertices[index].mark == 1.0 || index + 1 == vertices.len()) {
        let run = &vertices[std::mem::replace(&mut first, last)..=last];
        let controls: Vec<DVec3> = run.iter().map(|vertex| vertex.vector).collect();
        if controls.iter().all(|control| control.distance(controls[0]) < NEAR) {
            continue;
        }
        let blame = |error: trackbound::Error| {
            let index = if let [_, trackbound::Key::Index(index), ..] = error.path() { *index } else { 0 };
            source.error_in_line(run[index].start, error.cause())
        };
        let curve = Nurbs::b_spline(&controls, 3, false).map_err(blame)?;
        spans.extend((0..curve.spans()).map(|index| {
            let [from, to] = [0.0, 1.0].map(|t| curve.sample(index, t));
            let controls = [from.position + from.velocity / 3.0, to.position - to.velocity / 3.0];
            (Span([from.position, controls[0], controls[1], to.position]), run[index + 1].start)
        }));
    }
    if spans.is_empty() {
        Err(source.error_in_line(vertices[0].start, "all the vertices are in one place"))
    } else {
        Ok(spans)
    }
}

/// The spans as points, with one at each roll.
fn lay(spans: &[(Span, usize)], rolls: &[Entry]) -> (Vec<Point>, Vec<usize>) {
    let lengths: Vec<f64> = spans.iter().map(|(span, _)| span.length_to(1.0)).collect();
    let total = lengths.iter().sum::<f64>();
    let mut rolls = rolls.iter().peekable();
    let mut points = Vec::new();
    let mut starts = vec![spans[0].1];
    let mut before = 0.0;
    let mut first = None;
    while let Some(roll) = rolls.next_if(|roll| roll.mark * total < NEAR) {
        first = Some(roll.vector);
        starts[0] = roll.start;
    }
    for ((span, start), length) in spans.iter().zip(lengths) {
        let mut from = 0.0;
        let mut laid = 0.0;
        while let Some(roll) = rolls.next_if(|roll| roll.mark * total - before < length - NEAR) {
            let along = roll.mark * total - before;
            if along > laid + NEAR {
                let to = span.fraction_at(along);
                span.lay([from, to], &mut points).up = Some(roll.vector);
                from = to;
                laid = along;
                starts.push(roll.start);
            }
        }
        before += length;
        let roll = rolls.next_if(|roll| roll.mark.min(1.0) * total < before + NEAR);
        span.lay([from, 1.0], &mut points).up = roll.map(|roll| roll.vector);
        starts.push(roll.map_or(*start, |roll| roll.start));
    }
    points[0].up = first;
    (points, starts)
}
