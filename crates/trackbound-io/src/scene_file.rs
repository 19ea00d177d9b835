//! The scene file: TOML, key for key as in [`Scene`].

use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};
use trackbound::curve::MAX_POINTS;
use trackbound::scene::Scene;
use trackbound::{Cause, Key};

use crate::Error;
use crate::source::Source;

/// Ends the message for what may be a Windows path.
pub(crate) const BACKSLASH: &str =
    "; between double quotes a backslash is an escape, so write a path with / or in single quotes";
const MOST_MEGABYTES: usize = 64;
/// The keys whose lists of numbers are not vectors, or are checked elsewhere.
const OF_ANY_LENGTH: [&str; 5] = ["knots", "heights", "set", "passes", "sectors"];

pub(crate) fn located(source: &Source, error: &toml::de::Error) -> Error {
    let is_escape = ["escape", "unicode"].iter().any(|word| error.message().contains(word));
    let span = error.span().unwrap_or(0..0);
    let cause = in_our_words(error.message()) + if is_escape { BACKSLASH } else { pasted(source, span.clone()) };
    source.error(span, cause)
}

/// Ends the message for an error at `span`, if that has something in it that came with text pasted from a page.
fn pasted(source: &Source, span: Range<usize>) -> &'static str {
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

/// TOML takes much longer to read than a table, and more memory. So what is too large is refused before it is parsed.
pub(crate) fn check_size(text: &str) -> Result<(), Cause> {
    let lists = || text.bytes().filter(|&byte| byte == b'[').count();
    match text.len() {
        bytes if bytes > MOST_MEGABYTES << 20 => {
            Err(Cause::TooLarge { what: "MB for a scene or a vehicle", limit: MOST_MEGABYTES })
        }
        _ if lists() > MAX_POINTS => Err(Cause::TooLarge { what: "points and lists in a scene", limit: MAX_POINTS }),
        _ => Ok(()),
    }
}

/// A newer format may have keys that this release has not heard of, and its number is the better thing to report.
pub(crate) fn parse(
    source: &Source,
    check_format: fn(u32) -> Result<(), trackbound::Error>,
) -> Result<Spanned<DeTable<'_>>, Error> {
    check_size(&source.text).map_err(|cause| source.error_in_line(0, cause))?;
    let table = DeTable::parse(&source.text).map_err(|error| located(source, &error))?;
    if let Some(format) = table.get_ref().get("format")
        && let Some(number) = format.get_ref().as_integer().and_then(|number| number.as_str().parse().ok())
    {
        check_format(number).map_err(|error| source.error(format.span(), &error).because(&error))?;
    }
    Ok(table)
}

pub(crate) fn deserialize<'a, T: Deserialize<'a>>(source: &Source, table: Spanned<DeTable<'a>>) -> Result<T, Error> {
    T::deserialize(Deserializer::from(table)).map_err(|error| located(source, &error))
}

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

/// The TOML library fills a vector from the start of a list and drops the rest, which would hide a decimal comma.
fn overlong_vector(value: &Spanned<DeValue>) -> Option<Range<usize>> {
    let is_number = |item: &Spanned<DeValue>| item.get_ref().is_integer() || item.get_ref().is_float();
    match value.get_ref() {
        DeValue::Array(items) if items.len() > 3 && is_number(&items[0]) => Some(value.span()),
        DeValue::Array(items) => items.iter().find_map(overlong_vector),
        DeValue::Table(table) => table
            .iter()
            .filter(|(key, _)| !OF_ANY_LENGTH.contains(&key.get_ref().as_ref()))
            .find_map(|(_, value)| overlong_vector(value)),
        _ => None,
    }
}

/// Serde speaks of Rust's types, and a file's author of keys and numbers.
fn in_our_words(message: &str) -> String {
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
        ("expected usize", "expected a whole number"),
        ("expected i8", "expected 1 or -1"),
        ("expected u32", "expected a whole number"),
        ("expected a sequence", "expected a list"),
        ("invalid type: sequence", "invalid type: list"),
        ("invalid type: map", "invalid type: table"),
    ];
    let message: String = message.chars().take(600).collect();
    let message = words.iter().fold(message, |message, (theirs, ours)| message.replace(theirs, ours));
    message.split_once("expected struct").map_or(message.clone(), |(found, _)| format!("{found}expected a table"))
}

/// The bytes of the value at `path`, or of the nearest thing that holds it.
pub(crate) fn span_of(source: &Source, path: &[Key]) -> Range<usize> {
    let Ok(table) = DeTable::parse(&source.text) else { return 0..0 };
    deepest(&Spanned::new(0..0, DeValue::Table(table.into_inner())), path).1
}

/// Follows `path` as far as it goes, and returns how many keys were left over with the span that it reached.
fn deepest(value: &Spanned<DeValue>, path: &[Key]) -> (usize, Range<usize>) {
    let here = (path.len(), value.span());
    match (value.get_ref(), path) {
        (DeValue::Array(items), [Key::Index(index), rest @ ..]) => {
            items.get(*index).map_or(here, |item| deepest(item, rest))
        }
        // A quoted key such as "engine.power" is several keys of the path.
        (DeValue::Table(table), _) => {
            let followed = table.iter().filter_map(|(key, inner)| {
                let same = |(name, step): &(&str, &Key)| step.to_string() == *name;
                let matched = key.get_ref().split('.').zip(path).take_while(same).count();
                let is_whole = matched == path.len() || matched == key.get_ref().split('.').count();
                (matched > 0 && is_whole).then(|| deepest(inner, &path[matched..]))
            });
            followed.min_by_key(|found| found.0).unwrap_or(here)
        }
        _ => here,
    }
}
