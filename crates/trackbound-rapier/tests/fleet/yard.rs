//! Roads and fleets to try things on.

use std::f64::consts::TAU;

use trackbound::curve::Spline;
use trackbound::fleet::{Control, Fleet, Options, Reading};
use trackbound::glam::dvec3;
use trackbound::race::{Driver, Entrant};
use trackbound::track::{Mark, Place, Section, Track, TrackId, Zone};
use trackbound::vehicle::{Settings, Start};

pub const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];

pub const EVERY_CONTROL: [Control; 15] = [
    Control::Throttle,
    Control::Brake,
    Control::Steer,
    Control::Handbrake,
    Control::Boost,
    Control::Pitch,
    Control::Roll,
    Control::Strafe,
    Control::LeftBrake,
    Control::RightBrake,
    Control::Shift,
    Control::Jump,
    Control::Fly,
    Control::Hover,
    Control::Grind,
];

/// A kilometre of tight bends, hills and changing bank and width.
pub fn circuit(zones: impl IntoIterator<Item = Zone>) -> Track {
    let angle = |index: u8| TAU * f64::from(index) / 48.0;
    let point = |index: u8| {
        let (angle, radius) = (angle(index), 140.0 + 40.0 * (3.0 * angle(index)).sin());
        dvec3(radius * angle.cos(), 4.0 * (4.0 * angle).sin(), radius * angle.sin())
    };
    let mark = |index: u8| {
        let section = Section::flat(13.0 + 2.0 * (5.0 * angle(index)).cos()).with_barriers(1.2, 1.2);
        Mark::at(index.into()).with_bank(0.1 + 0.2 * (3.0 * angle(index)).sin()).with_section(section)
    };
    let curve = Spline::new(&(0..48).map(point).collect::<Vec<_>>(), true).unwrap();
    Track::builder(&curve).with_marks((0..48).map(mark)).with_zones(zones).build().unwrap()
}

pub fn start(distance: f64, offset: f64, speed: f32) -> Start {
    Start::OnTrack { track: TrackId(0), place: Place::new(distance, offset, 0.0), speed }
}

pub fn entrant(preset: &str, start: Start, driver: Driver) -> Entrant {
    Entrant::new(Settings::preset(preset).unwrap(), start).with_driver(driver).with_ghost(true)
}

pub fn fleet(track: &Track, options: Options, entrants: impl IntoIterator<Item = Entrant>) -> Fleet {
    let mut fleet = Fleet::new(track.clone(), options).unwrap();
    for entrant in entrants {
        fleet.add(&entrant).unwrap();
    }
    fleet
}

pub fn at_hz(hz: f64) -> Options {
    Options::default().with_hz(hz)
}

/// A row for each vehicle.
pub fn observe<const N: usize>(fleet: &Fleet, columns: [Reading; N]) -> Vec<[f32; N]> {
    let mut rows = vec![[f32::NAN; N]; fleet.len()];
    fleet.observe(&columns, rows.as_flattened_mut()).unwrap();
    rows
}

/// The share of all its steps that were not taken in the lanes.
pub fn share_alone(fleet: &Fleet) -> f64 {
    fleet.steps_alone() as f64 / (fleet.ticks() as f64 * fleet.len() as f64)
}
