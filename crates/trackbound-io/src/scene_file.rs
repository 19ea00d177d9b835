//! The scene file: TOML, key for key as in [`Scene`].

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};
use trackbound::curve::MAX_POINTS;
use trackbound::scene::Scene;
use trackbound::{Cause, Key};

use crate::Error;
use crate::source::{MEGABYTE, Source};

/// The hint that ends the message for what may be a Windows path.
pub(crate) const BACKSLASH_HINT: &str =
    "; between double quotes a backslash is an escape, so write a path with / or in single quotes";
/// The size of the largest scene or vehicle file, in megabytes.
const MAX_MEGABYTES: usize = 64;
/// A message from the TOML library is cut to this many characters.
const MAX_MESSAGE_LENGTH: usize = 600;
/// The number of components in a vector.
const VECTOR_LENGTH: usize = 3;
/// The keys whose lists of numbers are not vectors, or are checked elsewhere.
const OF_ANY_LENGTH: [&str; 5] = ["knots", "heights", "set", "passes", "sectors"];

/// Turns an error of the TOML library into one that quotes the line, with a hint if the cause is a common one.
pub(crate) fn locate_error(source: &Source, error: &toml::de::Error) -> Error {
    let is_escape = ["escape", "unicode"].iter().any(|word| error.message().contains(word));
    let span = error.span().unwrap_or(0..0);
    let hint = if is_escape { BACKSLASH_HINT } else { paste_hint(source, span.clone()) };
    let cause = reword(error.message()) + hint;
    source.error(span, cause)
}

/// The hint for an error at `span`, if the text there seems to have been pasted from a web page. Otherwise it is empty.
fn paste_hint(source: &Source, span: Range<usize>) -> &'static str {
    let text = &source.text;
    let start = text.floor_char_boundary(span.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let blamed = &text[start..text.ceil_char_boundary(span.end.max(start + 1))];
    if text[line_start..].starts_with("```") {
        "; take out the ``` lines, which are Markdown and not TOML"
    } else if blamed.contains('\u{a0}') {
        "; there is a no-break space here, so type an ordinary one in its place"
    } else if blamed.contains(['“', '”', '‘', '’']) {
        "; there are curly quotes here, so type straight ones in their place"
    } else {
        ""
    }
}

/// Refuses TOML that is too large, before it is parsed. TOML takes much more time and memory to read than a table.
pub(crate) fn check_size(text: &str) -> Result<(), Cause> {
    if text.len() > MAX_MEGABYTES * MEGABYTE {
        return Err(Cause::TooLarge { what: "MB for a scene or a vehicle", limit: MAX_MEGABYTES });
    }
    let lists = text.bytes().filter(|&byte| byte == b'[').count();
    if lists > MAX_POINTS {
        return Err(Cause::TooLarge { what: "points and lists in a scene", limit: MAX_POINTS });
    }
    Ok(())
}

/// Parses TOML and checks its `format` first. A newer format may have keys that this release has not heard of, and its
/// number is the better thing to report.
pub(crate) fn parse(
    source: &Source,
    check_format: fn(u32) -> Result<(), trackbound::Error>,
) -> Result<Spanned<DeTable<'_>>, Error> {
    check_size(&source.text).map_err(|cause| source.error_in_line(0, cause))?;
    let table = DeTable::parse(&source.text).map_err(|error| locate_error(source, &error))?;
    if let Some(format) = table.get_ref().get("format")
        && let Some(number) = format.get_ref().as_integer().and_then(|number| number.as_str().parse().ok())
    {
        check_format(number).map_err(|error| source.error(format.span(), &error).because(&error))?;
    }
    Ok(table)
}

/// Deserialises a parsed `table`, and blames any error on its line in `source`.
pub(crate) fn deserialize<'a, T: Deserialize<'a>>(source: &Source, table: Spanned<DeTable<'a>>) -> Result<T, Error> {
    T::deserialize(Deserializer::from(table)).map_err(|error| locate_error(source, &error))
}

/// Parses a scene file, without reading the files that it names.
pub(crate) fn read(source: &Source) -> Result<Scene, Error> {
    let table = parse(source, Scene::check_format)?;
    if let Some(span) = table.get_ref().values().find_map(overlong_vector) {
        return Err(source.error(span, "expected three numbers, and there are more"));
    }
    let scene: Scene = deserialize(source, table)?;
    if scene.track.is_empty() && scene.vehicle.is_empty() && scene.prop.is_empty() {
        return Err(source.error_in_line(0, "the scene is empty: it has no [[track]], [[prop]] or [[vehicle]]"));
    }
    Ok(scene)
}

/// Warns of each `rotation` that is a list. That is read as a heading, a pitch and a bank, but its author may well mean
/// angles about X, Y and Z.
pub(crate) fn listed_rotations(source: &Source) -> Vec<Error> {
    const WARNING: &str = "a list is read as a heading, a pitch and a bank, and not as angles about X, Y and Z; \
                           name each angle, as in `rotation = { heading = 90 }`";

    let Ok(table) = DeTable::parse(&source.text) else { return Vec::new() };
    let entries = table.get_ref().values().filter_map(|list| list.get_ref().as_array()).flatten();
    let rotations = entries.filter_map(|entry| entry.get_ref().get("rotation"));
    rotations.filter(|value| value.get_ref().is_array()).map(|list| source.error(list.span(), WARNING)).collect()
}

/// Finds a list of over three numbers inside `value`. The TOML library fills a vector from the start of a list and
/// drops the rest, which would hide a decimal comma.
fn overlong_vector(value: &Spanned<DeValue>) -> Option<Range<usize>> {
    let is_number = |item: &Spanned<DeValue>| item.get_ref().is_integer() || item.get_ref().is_float();
    match value.get_ref() {
        DeValue::Array(items) if items.len() > VECTOR_LENGTH && is_number(&items[0]) => Some(value.span()),
        DeValue::Array(items) => items.iter().find_map(overlong_vector),
        DeValue::Table(table) => table
            .iter()
            .filter(|(key, _)| !OF_ANY_LENGTH.contains(&key.get_ref().as_ref()))
            .find_map(|(_, value)| overlong_vector(value)),
        _ => None,
    }
}

/// Rewords a `message` from Serde, which speaks of Rust's types, in terms of a file's keys and numbers.
fn reword(message: &str) -> String {
    let words = [
        (
            "cannot recurse further; max recursion depth met",
            "this is past the limit of 80 lists and tables inside each other",
        ),
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        ("unknown variant", "unknown word"),
        ("a sequence of 3 f64 values", "three numbers"),
        ("a sequence of 3 f32 values", "three numbers"),
        ("expected f64", "expected a number"),
        ("expected f32", "expected a number"),
        ("expected an array of length 3", "expected three numbers"),
        ("expected usize", "expected a whole number"),
        ("expected i8", "expected 1 or -1"),
        ("expected u32", "expected a whole number"),
        ("expected a sequence", "expected a list"),
        ("invalid type: sequence", "invalid type: list"),
        ("invalid type: map", "invalid type: table"),
    ];
    let mut message: String = message.chars().take(MAX_MESSAGE_LENGTH).collect();
    for (theirs, ours) in words {
        message = message.replace(theirs, ours);
    }
    match message.split_once("expected struct") {
        Some((found, _)) => format!("{found}expected a table"),
        None => message,
    }
}

/// The bytes of the value at `path`, or of the nearest thing that holds it.
pub(crate) fn span_of(source: &Source, path: &[Key]) -> Range<usize> {
    let Ok(table) = DeTable::parse(&source.text) else { return 0..0 };
    follow_path(&Spanned::new(0..0, DeValue::Table(table.into_inner())), path).span
}

/// The value that is reached by following a path of keys as far as it goes.
struct PathMatch {
    /// The number of keys at the end of the path that could not be followed.
    keys_left: usize,
    /// The bytes of the value that was reached.
    span: Range<usize>,
}

/// Follows `path` into `value` as far as it goes.
fn follow_path(value: &Spanned<DeValue>, path: &[Key]) -> PathMatch {
    let here = PathMatch { keys_left: path.len(), span: value.span() };
    match (value.get_ref(), path) {
        (DeValue::Array(items), [Key::Index(index), rest @ ..]) => {
            items.get(*index).map_or(here, |item| follow_path(item, rest))
        }
        (DeValue::Table(table), _) => {
            let mut matches = Vec::new();
            for (key, inner) in table {
                // A quoted key such as "engine.power" is several keys of the path.
                let names = key.get_ref().split('.');
                let matched = names.clone().zip(path).take_while(|(name, step)| step.to_string() == *name).count();
                let is_whole = matched == path.len() || matched == names.count();
                if matched > 0 && is_whole {
                    matches.push(follow_path(inner, &path[matched..]));
                }
            }
            matches.into_iter().min_by_key(|found| found.keys_left).unwrap_or(here)
        }
        _ => here,
    }
}
