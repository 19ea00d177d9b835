//! GPX 1.0 and 1.1: tracks that a receiver logged, and routes that were drawn.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use trackbound::curve::MAX_POINTS;

use super::Way;
use super::projection::Position;
use crate::Error;
use crate::read::{Import, MAX_CURVES, MAX_XML_DEPTH, number, shortened};
use crate::source::Source;

/// A track's segment goes on from the one before if it starts within this many metres of that one's end. A receiver
/// starts a new segment when it has lost its signal, as in a tunnel.
const LONGEST_DROPOUT: f64 = 500.0;

/// What has been read of a file so far.
#[derive(Default)]
struct Gpx {
    /// The names of the tags that are open, from the outermost.
    open: Vec<String>,
    /// The lines that have been begun.
    ways: Vec<Way>,
    /// The index of the first of those that belongs to the open track or route.
    first_way: usize,
    /// Whether the next point is the first of a track's segment.
    is_new_segment: bool,
    points: usize,
}

/// The ways of a GPX file, of which there is at least one.
pub(super) fn ways(source: &Source, import: &mut Import) -> Result<Vec<Way>, Error> {
    let mut reader = Reader::from_str(&source.text);
    reader.config_mut().expand_empty_elements = true;
    let mut gpx = Gpx::default();
    loop {
        let start = reader.buffer_position() as usize;
        let blame = |cause: String| source.error_in_line(start, shortened(&cause));
        match reader.read_event().map_err(|error| blame(describe(&error)))? {
            Event::Start(tag) if gpx.wants_text_of(&tag) => {
                let span = reader.read_to_end(tag.name()).map_err(|error| blame(describe(&error)))?;
                gpx.take_text(&source.text[span.start as usize..span.end as usize]).map_err(blame)?;
            }
            Event::Start(tag) => gpx.enter(&tag, start).map_err(blame)?,
            Event::End(_) => _ = gpx.open.pop(),
            Event::Eof => break,
            _ => {}
        }
        source.check_limit(start, MAX_XML_DEPTH, "tags inside each other", gpx.open.len())?;
        source.check_limit(start, MAX_POINTS, "points", gpx.points)?;
        source.check_limit(start, MAX_CURVES, "curves", gpx.ways.len())?;
    }
    if let Some(tag) = gpx.open.last() {
        let cause = format!("the file ends inside <{}>, so it may have been cut short", shortened(tag));
        import.warn(|| Error::of_file(&source.path, cause));
    }
    // A receiver with no fix writes zeros, which are a place in the open sea.
    for log in gpx.ways.iter_mut().filter(|way| way.is_log) {
        log.positions.retain(|position| position.node() != [0, 0]);
    }
    gpx.ways.retain(|way| way.positions.len() > 1);
    if gpx.ways.is_empty() {
        let cause = "there is no line in this; a track needs a <trk> or a <rte> with at least 2 points";
        return Err(Error::of_file(&source.path, cause));
    }
    Ok(gpx.ways)
}

impl Gpx {
    /// The name of the innermost tag that is open.
    fn parent(&self) -> &str {
        self.open.last().map_or("", String::as_str)
    }

    /// Whether a `tag` holds a line's name or a point's elevation.
    fn wants_text_of(&self, tag: &BytesStart) -> bool {
        matches!((self.parent(), tag.local_name().as_ref()), ("trk" | "rte", "name") | ("trkpt" | "rtept", "ele"))
    }

    /// Takes the `text` of a tag that is [wanted](Self::wants_text_of).
    fn take_text(&mut self, text: &str) -> Result<(), String> {
        let text = text.trim();
        let literal = text.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
        let text = literal.map_or_else(|| quick_xml::escape::unescape(text).unwrap_or(text.into()), Into::into);
        if text.trim().is_empty() {
            return Ok(());
        }
        if matches!(self.parent(), "trk" | "rte") {
            for way in &mut self.ways[self.first_way..] {
                way.name = Some(shortened(text.trim()));
            }
        } else if let Some(position) = self.ways.last_mut().and_then(|way| way.positions.last_mut()) {
            let altitude = number(&text).map_err(|cause| format!("ele: {cause}"))?;
            *position = Position::new(position.latitude, position.longitude, Some(altitude))?;
        }
        Ok(())
    }

    /// Opens a `tag` that begins at the byte `start`.
    fn enter(&mut self, tag: &BytesStart, start: usize) -> Result<(), String> {
        let name = tag.local_name().as_ref().to_owned();
        match name.as_str() {
            "trk" | "rte" => {
                self.first_way = self.ways.len();
                self.ways.push(Way { is_log: name == "trk", start, ..Way::default() });
            }
            "trkseg" => self.is_new_segment = true,
            "trkpt" | "rtept" => {
                let position = Position::new(attribute(tag, "lat")?, attribute(tag, "lon")?, None)?;
                self.add_point(position, start)?;
            }
            _ => {}
        }
        self.open.push(name);
        Ok(())
    }

    /// Adds a point to the open line, or begins another with it after a long gap between segments.
    fn add_point(&mut self, position: Position, start: usize) -> Result<(), String> {
        let way = self.ways.last_mut().ok_or("this point is in no <trk> or <rte>")?;
        let is_far = way.positions.last().is_some_and(|last| last.distance(position) > LONGEST_DROPOUT);
        self.points += 1;
        if std::mem::take(&mut self.is_new_segment) && is_far {
            let next = Way { name: way.name.clone(), positions: vec![position], is_log: true, start, ..Way::default() };
            self.ways.push(next);
        } else {
            way.positions.push(position);
        }
        Ok(())
    }
}

/// The XML parser's message for an `error`, with its cause.
fn describe(error: &quick_xml::Error) -> String {
    std::error::Error::source(error).map_or_else(|| error.to_string(), |cause| format!("{error}: {cause}"))
}

/// The number in a `tag`'s attribute of this `name`.
fn attribute(tag: &BytesStart, name: &str) -> Result<f64, String> {
    let found = tag.try_get_attribute(name).map_err(|error| error.to_string())?;
    let found = found.ok_or_else(|| format!("this point has no `{name}`"))?;
    number(&found.value).map_err(|cause| format!("{name}: {cause}"))
}
