//! The text of every tag that has crossed the interface. It is kept until the program ends, so that a wheel can point to it.

use std::ffi::CStr;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use fnv::FnvHashMap;
use trackbound::sim::Simulation;
use trackbound::vehicle::Surface;

use crate::boundary::{Flat, Text, c_string};

#[derive(Default)]
struct Tags {
    texts: Vec<&'static CStr>,
    /// The number of each tag, which is its place among the texts, from 1.
    numbers: FnvHashMap<Box<str>, u64>,
}

fn tags() -> MutexGuard<'static, Tags> {
    static TAGS: LazyLock<Mutex<Tags>> = LazyLock::new(Mutex::default);
    TAGS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The number by which a host knows a `tag`. No tag is 0.
pub fn number_of(tag: Option<&str>) -> u64 {
    let Some(tag) = tag else { return 0 };
    let mut tags = tags();
    if let Some(&number) = tags.numbers.get(tag) {
        return number;
    }
    tags.texts.push(Box::leak(c_string(tag).into_boxed_c_str()));
    let number = tags.texts.len() as u64;
    tags.numbers.insert(tag.into(), number);
    number
}

/// The lasting text of a `tag`.
pub fn text_of(tag: Option<&str>) -> Text {
    text_of_number(number_of(tag))
}

/// The lasting text of the tag of a `surface`, which may be that of a road, a prop or one of the game's shapes.
pub fn text_of_surface<H>(sim: &Simulation<H>, surface: Option<Surface>) -> Text {
    match (surface, surface.and_then(|surface| sim.tag(surface))) {
        (Some(Surface::Host { tag, .. }), None) => text_of_number(tag),
        (_, tag) => text_of(tag),
    }
}

fn text_of_number(number: u64) -> Text {
    let index = usize::try_from(number).ok().and_then(|number| number.checked_sub(1));
    index.and_then(|index| tags().texts.get(index).copied()).map_or(Text::ZERO, Text::of)
}
