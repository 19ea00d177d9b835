//! What went wrong for the trains: stalls, overruns and loads past the comfort limits.

use super::{Fault, FaultKind, Speeds, stations};
use crate::coaster::{Device, Discomfort, Event, Load, Ride, Train, TrainId};
use crate::scene::Stage;
use crate::sim::{Host, Simulation};
use crate::track::TrackId;

/// Track that stays within this many metres of one height is level.
const LEVEL: f64 = 0.05;

/// How one train fared.
pub(super) struct Outing {
    /// The furthest that it travelled, and where that was.
    furthest: (f64, (TrackId, f64)),
    overruns: Vec<Fault>,
}

impl Outing {
    pub fn new(train: &Train) -> Self {
        Self { furthest: (0.0, train.place()), overruns: Vec::new() }
    }

    pub fn watch(&mut self, ride: &Ride, index: usize, speeds: &mut Speeds) {
        let train = &ride.trains()[index];
        speeds.note(train.place(), train.speed().abs());
        if train.travelled() > self.furthest.0 {
            self.furthest = (train.travelled(), train.place());
        }
        for (_, event) in ride.events().iter().filter(|(id, _)| id.0 == index) {
            let (what, cure) = match *event {
                Event::Overran(_) => (
                    "runs through a section that should have held it".to_owned(),
                    "lengthen the section, or trim the speed before it",
                ),
                Event::Collided(_) => ("hits another train".to_owned(), "put a block between them, or run fewer"),
                Event::Exited(section) => {
                    let Some(meant) = missed_trim(ride, section, train.speed().abs()) else { continue };
                    (
                        format!("leaves a trim at {:.1} m/s, and not at {meant:.1}", train.speed().abs()),
                        "lengthen the trim, or raise its `deceleration`",
                    )
                }
                _ => continue,
            };
            let fault = Fault::new(FaultKind::Overrun, train.place(), format!("{} {what}", train.name()), cure);
            self.overruns.extend((self.overruns.len() < 100).then_some(fault));
        }
    }
}

/// The speed that a `section` is set to, if it is a trim that has left a train much faster.
fn missed_trim(ride: &Ride, section: usize, speed: f64) -> Option<f64> {
    /// As a share, and in m/s: a slope may add that much in the tick of leaving.
    const SLACK: (f64, f64) = (0.1, 1.0);

    let (section, ..) = ride.sections().nth(section)?;
    section.speed.filter(|meant| section.kind == Device::Trim && speed > meant * (1.0 + SLACK.0) + SLACK.1)
}

pub(super) fn faults<H: Host>(
    stage: &Stage,
    sim: &Simulation<H>,
    outings: Vec<Outing>,
    is_home: impl Fn(usize) -> bool,
) -> Vec<Fault> {
    let is_in_section = |(id, distance): (TrackId, f64)| {
        let mut ranges = stage
            .sections
            .iter()
            .filter(|section| section.0 == id)
            .filter_map(|section| section.1.locate(&stage.tracks.tracks()[id.0]).ok());
        ranges.any(|(from, to)| (from..=to).contains(&distance))
    };
    // One that was told to brake, or sent backwards, was never meant to get round.
    let has_stalled =
        |&index: &usize| !is_home(index) && stage.trains[index].brake == 0.0 && stage.trains[index].speed >= 0.0;
    let (held, mut stalled): (Vec<usize>, Vec<usize>) =
        (0..outings.len()).filter(has_stalled).partition(|&index| is_in_section(outings[index].furthest.1));
    // A train that stands in a section is waiting for one that has stalled, or has come to the end of its track.
    if stalled.is_empty() {
        let is_early = |&index: &usize| {
            outings[index].furthest.0 < 1.0
                || stage.tracks.tracks()[outings[index].furthest.1.0.0].is_closed()
                || sim.ride().trains()[index].place() != outings[index].furthest.1
        };
        stalled.extend(held.into_iter().find(is_early));
    }
    let stalls =
        stalled.into_iter().filter_map(|index| stall(stage, &stage.trains[index].name, outings[index].furthest));
    let discomforts = (0..outings.len()).flat_map(|index| {
        let mut worst: Vec<Discomfort> =
            sim.comfort(TrainId(index)).into_iter().flat_map(|watch| watch.faults()).collect();
        worst.sort_by(|a, b| (b.g - b.limit).total_cmp(&(a.g - a.limit)));
        worst.into_iter().map(move |load| discomfort(&stage.trains[index].name, load))
    });
    stalls.chain(discomforts).chain(outings.iter().flat_map(|outing| outing.overruns.iter().cloned())).collect()
}

/// Coming to rest on the level run-out of an open track is no stall.
fn stall(stage: &Stage, name: &str, (travelled, place): (f64, (TrackId, f64))) -> Option<Fault> {
    let track = &stage.tracks.tracks()[place.0.0];
    let rise =
        |distance: f64| (track.position(place.1) - track.position(distance)).dot(stage.gravity.normalize_or_zero());
    let ahead = || stations(track, 1.0).map(|on| place.1 + on).filter(|&at| track.is_closed() || at <= track.length());
    if travelled >= 1.0 && !track.is_closed() && ahead().all(|at| rise(at).abs() < LEVEL) {
        return None;
    }
    let top = ahead()
        .take_while(|&at| rise(at) > -LEVEL)
        .max_by(|&a, &b| rise(a).total_cmp(&rise(b)))
        .filter(|&top| rise(top) > LEVEL);
    let (message, cure) = match top {
        _ if travelled < 1.0 => {
            (" before it has started".to_owned(), "give it a `speed`, a lift or a launch".to_owned())
        }
        Some(top) => {
            let (short, top) = (rise(top), track.wrap(top));
            (
                format!(", {short:.1} m below the top at {top:.0} m"),
                "lower that hill, or give it a lift or a launch".to_owned(),
            )
        }
        None => (" on the level".to_owned(), "slope the track there, or give it a launch".to_owned()),
    };
    Some(Fault::new(FaultKind::Stall, place, format!("{name} stalls{message}"), cure))
}

fn discomfort(name: &str, Discomfort { car, load, g, duration, limit, place }: Discomfort) -> Fault {
    let cure = match load {
        Load::IntoSeat => "open the bend, or take it more slowly",
        Load::OutOfSeat => "flatten the crest, or take it more slowly",
        Load::Left | Load::Right => "change the bank, or open the bend",
        Load::Launch | Load::Braking => "spread the change of speed over more track",
    };
    let message = format!(
        "car {} of {name} feels {g:.1} g {load} for {duration:.1} s, and the comfort limit is {limit:.1}",
        car + 1
    );
    Fault::new(FaultKind::Comfort, place, message, cure)
}
