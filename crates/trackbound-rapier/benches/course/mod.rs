//! The circuit that cars are timed on.

use std::f64::consts::TAU;

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Kind, Mark, Place, Section, Track, TrackId};
use trackbound::vehicle::Start;

pub const HZ: f64 = 60.0;
pub const WIDTH: f64 = 14.0;
/// Cars start at this speed, in m/s.
pub const SPEED: f32 = 30.0;

/// About 3 km of bends and hills, banked into the bends. It has barriers of this height, in metres.
pub fn circuit(kind: Kind, barrier: f64) -> Result<Track, trackbound::Error> {
    let point = |index: u8| {
        let angle = TAU * f64::from(index) / 120.0;
        let radius = 440.0 + 70.0 * (3.0 * angle).sin() + 20.0 * (5.0 * angle).cos();
        dvec3(radius * angle.cos(), 9.0 * (4.0 * angle).sin(), radius * angle.sin())
    };
    let curve = Spline::new(&(0..120).map(point).collect::<Vec<DVec3>>(), true)?;
    let bank = |index: u8| {
        let [before, here, after] = [119, 0, 1].map(|on| point((index + on) % 120));
        -2.0 * (here - before).normalize().cross((after - here).normalize()).y
    };
    let marks = (0..120).map(|index| Mark::at(index.into()).with_bank(bank(index)));
    let section = Section::flat(WIDTH).with_barriers(barrier, barrier);
    Track::builder(&curve).with_kind(kind).with_section(section).with_marks(marks).build()
}

/// The distances of so many cars, spread evenly round it.
pub fn spread_out(track: &Track, count: usize) -> impl Iterator<Item = f64> + use<> {
    let spacing = track.length() / count as f64;
    (0..count).map(move |car| car as f64 * spacing)
}

pub fn start(distance: f64) -> Start {
    Start::OnTrack { track: TrackId(0), place: Place::new(distance, 0.0, 0.0), speed: SPEED }
}
