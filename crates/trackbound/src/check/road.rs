//! What a road's crests, dips, loops and climbs do to one vehicle.
//!
//! The road's shape says where to look, and a short trial of the vehicle itself says what happens there.

use super::cure::{self, MARGIN};
use super::journey::VehicleMonitor;
use super::pace::{Pace, Station};
use super::trial::{AccelerationTable, Trial};
use super::{Fault, FaultKind, TopSpeeds, all_tracks};
use crate::race::{Driver, Entrant};
use crate::scene::Stage;
use crate::track::{Kind, Place, Track, TrackId};
use crate::vehicle::{Controls, Event, Start, State, Vehicle, World};
use crate::{Error, STANDARD};

/// A trial is given up once it has gone this many ticks without gaining a metre.
const MOST_TICKS_STUCK: u32 = 10_000;
/// A crest or a dip begins where it changes the load by this share of the vehicle's weight.
const BEND_BEGINS: f64 = 0.15;
/// A crest or a dip is tried if it changes the load by this share of the vehicle's weight.
const WORTH_TRYING: f64 = 0.5;
/// A crest or a dip is tried only as far as a slope of this sine.
const STEEPEST_TRIED: f64 = 0.8;
/// A dip that gets steeper than this sine is part of a loop.
const LOOP_SINE: f64 = 0.7;
/// A trial counts from this many metres before the crest, the dip or the ramp that it tries.
pub(super) const RUN_IN: f64 = 4.0;
/// A trial counts until this many seconds after the crest or the dip that it tries.
const RUN_OUT: f64 = 0.3;
/// A trial starts this many seconds earlier than it counts.
const LEAD: f64 = 2.0;
/// On a slope of less than this, a coasting vehicle has only come to rest.
const LEVEL: f64 = 0.02;
/// A trial is no slower than this, in m/s.
pub(super) const CRAWL: f64 = 2.0;
/// A speed is found to within this many halvings.
const HALVINGS: u32 = 10;
/// No more than this many crests, dips or gaps of one road are tried.
pub(super) const MOST_TRIED: usize = 2000;
/// A measure is at its peak wherever it is within this share of its greatest.
const PLATEAU: f64 = 0.02;
/// A wheel has bottomed out once it has used this share of its travel.
const BOTTOMED: f32 = 0.99;
/// A loop that needs this many m/s or more over its top is one that no speed will clear.
const FASTEST_LOOP: f64 = 300.0;

/// An entrant's faults on the road that it starts on, or on `all` roads. Its `monitor` says what the real ride found.
pub(super) fn faults(
    stage: &Stage,
    entrant: &Entrant,
    monitor: &VehicleMonitor,
    all: bool,
    hz: f64,
    speeds: &mut TopSpeeds,
) -> Result<Vec<Fault>, Error> {
    let world = World::new(&stage.tracks).with_gravity(stage.gravity.as_vec3());
    let mut trial = Trial::new(&entrant.settings, world, hz)?;
    trial.vehicle.start(&entrant.start, &world)?;
    let vehicle = trial.vehicle.clone();
    let is_driven = matches!(entrant.driver, Driver::Auto | Driver::Player);
    let Start::OnTrack { track: home, place, speed } = entrant.start else { return Ok(Vec::new()) };
    if !is_driven && entrant.driver != Driver::Coast {
        return Ok(Vec::new());
    }
    let mut acceleration = AccelerationTable::new(&entrant.settings, f32::from(is_driven))?;
    let mut faults = Vec::new();
    let is_ridden = |&(id, track): &(TrackId, &Track)| {
        track.kind() == Kind::Road && (id == home || (all && is_driven)) && (is_driven || speed >= 0.0)
    };
    for (id, track) in all_tracks(&stage.tracks).filter(is_ridden) {
        let mut leads = stage.tracks.junctions().iter().filter(|junction| junction.to == (id, 0.0));
        let entry = leads.find_map(|junction| speeds.at(junction.from.0, junction.from.1)).unwrap_or(0.0);
        let (start, offset, start_speed) =
            if id == home { (place.distance, place.offset, speed.max(0.0).into()) } else { (0.0, 0.0, entry) };
        let mut pace = Pace { world: &world, vehicle: &vehicle, acceleration: &mut acceleration, is_driven };
        let Some((stations, plan)) = pace.along(id, start, offset, start_speed) else { continue };
        for station in &stations {
            speeds.note((id, track.wrap(station.distance)), station.speed);
        }
        let name = &entrant.name;
        let mut road = Road {
            id,
            track,
            stations: &stations,
            trial: &mut trial,
            acceleration: &mut acceleration,
            name,
            is_driven,
        };
        faults.extend([road.crests(), road.dips(), road.loops_and_climbs(), road.jumps(monitor, &plan)].concat());
    }
    Ok(faults)
}

/// One road, and the vehicle that is tried on it.
pub(super) struct Road<'a, 'w> {
    pub id: TrackId,
    pub track: &'a Track,
    pub stations: &'a [Station],
    pub trial: &'a mut Trial<'w>,
    acceleration: &'a mut AccelerationTable,
    /// The name that messages give the vehicle.
    pub name: &'a str,
    /// Whether the vehicle is flat out. Otherwise it coasts.
    pub is_driven: bool,
}

/// Each stretch of stations that all pass a `test`.
fn runs(stations: &[Station], test: impl Fn(&Station) -> bool + Copy) -> impl Iterator<Item = &[Station]> {
    stations.chunk_by(move |a, b| test(a) == test(b)).filter(move |run| test(&run[0]))
}

/// Whether the slope at a `station`, up or down, is steeper than this `sine` under standard gravity.
fn is_steep(station: &Station, sine: f64) -> bool {
    station.climb.abs() > sine * STANDARD
}

/// The middle of where a `measure` is greatest.
fn peak(run: &[Station], measure: impl Fn(&Station) -> f64) -> Station {
    let most = run.iter().map(&measure).fold(f64::MIN, f64::max);
    let plateau: Vec<_> = run.iter().filter(|station| measure(station) >= most - PLATEAU * most.abs()).collect();
    *plateau.get(plateau.len() / 2).copied().unwrap_or(&run[0])
}

/// The least value between two at which something `happens`, given that it does at the higher.
pub(super) fn bisect(mut low: f64, mut high: f64, mut happens: impl FnMut(f64) -> bool) -> f64 {
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        if happens(middle) {
            high = middle;
        } else {
            low = middle;
        }
    }
    high
}

impl<'a> Road<'a, '_> {
    /// A fault `at` a station of this road.
    pub(super) fn fault(&self, kind: FaultKind, at: &Station, message: String, cure: String) -> Fault {
        Fault::new(kind, (self.id, self.track.wrap(at.distance)), message, cure)
    }

    /// The words that say at what `speed` the vehicle gets to a place.
    pub(super) fn arriving(&self, speed: f64) -> String {
        format!("{} it gets there at {speed:.1} m/s", if self.is_driven { "flat out" } else { "coasting" })
    }

    /// Takes the vehicle over a `run` at its pace times `scale`, until `done` is true of it or it is `past` the end by
    /// so many metres. It says whether it was done.
    pub(super) fn drive(
        &mut self,
        run: &[Station],
        past: f64,
        scale: f64,
        done: impl Fn(&Vehicle) -> bool,
    ) -> Option<bool> {
        let pace = |distance: f64| {
            let index =
                self.stations.partition_point(|station| station.distance < distance).min(self.stations.len() - 1);
            (self.stations[index].offset, (scale * self.stations[index].speed).max(CRAWL))
        };
        // The vehicle comes in as it really would, with its springs still moving from whatever was before.
        let begins = run[0].distance - RUN_IN;
        let lead = LEAD * scale * run[0].speed;
        let before = &self.stations[..self.stations.partition_point(|station| station.distance < begins)];
        let run_in = before.iter().rev().take_while(|at| at.distance > begins - lead && !at.is_gap && at.weight > 0.0);
        let earliest = if self.track.is_closed() { f64::MIN } else { 0.0 };
        let latest = if self.track.is_closed() { f64::MAX } else { self.track.length() - RUN_IN };
        let mut distance = run_in.last().map_or(begins, |at| (at.distance + RUN_IN).min(begins)).max(earliest);
        let end = (run[run.len() - 1].distance + past).min(latest);
        let put = |trial: &mut Trial, at: f64| {
            let (offset, speed) = pace(at);
            trial.start(self.id, Place::new(self.track.wrap(at), offset, 0.0), speed)
        };
        put(self.trial, distance)?;
        let mut furthest = distance;
        let mut ticks_stuck = 0;
        while distance < end {
            ticks_stuck = if distance > furthest + 1.0 { 0 } else { ticks_stuck + 1 };
            if ticks_stuck == 0 {
                furthest = distance;
            } else if ticks_stuck > MOST_TICKS_STUCK {
                return None;
            }
            self.trial.tick(Controls::default())?;
            // An earlier crest has a fault of its own.
            if distance < begins && self.trial.vehicle.state() == State::Air {
                distance = begins;
                put(self.trial, distance)?;
            }
            let (_, place) = self.trial.vehicle.place().filter(|&(id, _)| id == self.id)?;
            if self.track.conditions(place).gap {
                break;
            } else if distance >= begins && done(&self.trial.vehicle) {
                return Some(true);
            }
            distance += self.track.ahead(distance, place.distance);
            let (offset, speed) = pace(distance);
            self.trial.guide(self.track, place, offset, speed);
        }
        Some(false)
    }

    /// The least speed at a `place` at which something `happens` on a run, if it does at the vehicle's own pace.
    fn threshold(&mut self, run: &[Station], place: &Station, happens: impl Fn(&Vehicle) -> bool) -> Option<f64> {
        let mut happens = |scale: f64| self.drive(run, RUN_OUT * scale * place.speed, scale, &happens) == Some(true);
        if !happens(1.0) {
            return None;
        }
        // Each halving of the speed is tried first, so that the answer is as close for a far lower one.
        let halvings = std::iter::successors(Some(1.0), |high| Some(0.5 * high)).take(6);
        let scale = match halvings.take_while(|&high| happens(high)).last() {
            Some(high) => bisect(0.5 * high, high, happens),
            None => 1.0,
        };
        Some((place.speed * scale).max(CRAWL))
    }

    /// The crests if the `sign` is −1, or else the dips, each with its sharpest place.
    fn bends(&self, sign: f64) -> Vec<(&'a [Station], Station)> {
        let change = move |station: &Station| sign * station.dip * station.speed * station.speed / STANDARD;
        let is_in = |station: &Station| {
            change(station) > BEND_BEGINS * station.weight.max(0.0) / STANDARD + 0.01
                && !station.is_gap
                && station.weight > 0.0
                && !is_steep(station, STEEPEST_TRIED)
        };
        let is_worth =
            |run: &&[Station]| run.iter().any(|station| change(station) * STANDARD > WORTH_TRYING * station.weight);
        let sharpest = |run: &[Station]| peak(run, |station| sign * station.dip);
        runs(self.stations, is_in).filter(is_worth).map(|run| (run, sharpest(run))).take(MOST_TRIED).collect()
    }

    /// The cure for a crest or a dip that is `sharpest` at one place of a `run`, and is safe up to a `speed`.
    ///
    /// The load goes by the speed squared over the radius. But a gentler bend is a longer one, over which the vehicle
    /// gains more speed, so the two are worked out in turn.
    fn open_out(&mut self, verb: &str, run: &[Station], sharpest: &Station, speed: f64) -> String {
        const ROUNDS: u32 = 4;

        let radius = sharpest.dip.abs().recip();
        let distance = self.track.wrap(sharpest.distance);
        let piece = self.track.piece_at(distance);
        let length = piece.map_or(run[run.len() - 1].distance - run[0].distance, |piece| piece.to - piece.from);
        let fastest = run.iter().map(|station| station.speed).fold(0.0, f64::max);
        let mut factor: f64 = 1.0;
        for _ in 0..ROUNDS {
            let reached = self.acceleration.speed_after(fastest, factor * length).max(fastest);
            factor = (MARGIN * reached / speed).powi(2);
        }
        cure::open_out(piece, verb, radius, factor * radius)
    }

    /// The faults of the crests that throw the vehicle. The ramp of a jump is meant to, and is left out.
    fn crests(&mut self) -> Vec<Fault> {
        let gaps: Vec<f64> = runs(self.stations, |station| station.is_gap).map(|gap| gap[0].distance).collect();
        let mut crests = self.bends(-1.0);
        crests.retain(|(run, _)| {
            let next = gaps.get(gaps.partition_point(|&gap| gap < run[0].distance));
            next.is_none_or(|gap| gap - run[run.len() - 1].distance > RUN_IN)
        });
        let fault = |(run, top): (&[Station], Station)| {
            let speed = self.threshold(run, &top, |vehicle| vehicle.state() == State::Air)?;
            let message = format!(
                "a crest throws {} off: it lifts off at {speed:.1} m/s, and {}",
                self.name,
                self.arriving(top.speed)
            );
            let weightless = (-top.weight / top.dip).sqrt();
            let cure = self.open_out("flatten", run, &top, speed.min(weightless)) + ", or give it a magnet";
            Some(self.fault(FaultKind::Crest, &top, message, cure).with_speed(Some(speed)))
        };
        let mut faults: Vec<Fault> = crests.into_iter().filter_map(fault).collect();
        // A crest that only comes into play while the vehicle is still in the air from the last is no more news.
        faults.dedup_by(|later, last| {
            later.speed > last.speed && Some(self.track.ahead(last.distance, later.distance).abs()) < last.speed
        });
        faults
    }

    /// The faults of the dips that bottom the vehicle out. No loop can be taken without running out of spring, so there
    /// only the hull counts.
    fn dips(&mut self) -> Vec<Fault> {
        let dips = self.bends(1.0);
        let fault = |(run, bottom): (&[Station], Station)| {
            let is_loop = run.iter().any(|station| is_steep(station, LOOP_SINE));
            let bottom = if is_loop { peak(run, Station::load) } else { bottom };
            let is_bottomed = |vehicle: &Vehicle| {
                let mut wheels = vehicle.wheels().zip(&vehicle.settings().wheels);
                vehicle.events().iter().any(|event| matches!(event, Event::HullStrike {}))
                    || (!is_loop
                        && wheels.any(|(state, wheel)| state.travel >= BOTTOMED * wheel.travel && wheel.travel > 0.0))
            };
            let speed = self.threshold(run, &bottom, is_bottomed)?;
            let message =
                format!("a dip bottoms {} out from {speed:.1} m/s, and {}", self.name, self.arriving(bottom.speed));
            let cure = self.open_out("open", run, &bottom, speed) + ", or stiffen the springs";
            Some(self.fault(FaultKind::Dip, &bottom, message, cure).with_speed(Some(speed)))
        };
        dips.into_iter().filter_map(fault).collect()
    }

    /// The faults of loops and climbs. A climb that the vehicle stalls on is a loop's fault, if it leads into one.
    fn loops_and_climbs(&self) -> Vec<Fault> {
        let fault = |run: &[Station]| {
            let is_stuck = |at: &&Station| at.speed == 0.0 && (at.climb > LEVEL * at.weight || self.is_driven);
            let stall = run.iter().filter(|at| at.distance > self.stations[0].distance).find(is_stuck);
            if run.iter().all(|station| station.weight >= 0.0) {
                let stall = stall?;
                let place = (self.id, self.track.wrap(stall.distance));
                return Some(Fault::stall_on_climb(self.name, place, libm::atan2(stall.climb, stall.weight)));
            }
            let falls_off = run.iter().any(|station| station.weight < 0.0 && station.load() < 0.0);
            if stall.is_none() && !falls_off {
                return None;
            }
            let top = peak(run, |station| -station.weight);
            let needed = (-top.weight / (top.dip + top.downforce)).sqrt();
            let speed = (0.0..FASTEST_LOOP).contains(&needed).then_some(needed);
            let arriving =
                if stall.is_some() { "it stalls on the way up".to_owned() } else { self.arriving(top.speed) };
            let (message, cure) = match speed.filter(|&speed| speed > top.speed) {
                Some(speed) => (
                    format!("cannot clear a loop: it needs {speed:.1} m/s over the top, and {arriving}"),
                    "tighten it, put a `boost` before it, or give it a magnet",
                ),
                None => (
                    "falls off where the road is upside down".to_owned(),
                    "give it a magnet, or more of a bend to press into",
                ),
            };
            Some(
                self.fault(FaultKind::Loop, &top, format!("{} {message}", self.name), cure.to_owned())
                    .with_speed(speed),
            )
        };
        runs(self.stations, |at| !at.is_held && !at.is_gap && (at.weight < 0.0 || at.climb > 0.0))
            .filter_map(fault)
            .collect()
    }
}
