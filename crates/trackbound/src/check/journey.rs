//! How one vehicle fared on the ride, and what went wrong for it.

use glam::{DVec3, Vec3};

use super::flight::{BOUNCING, Flight};
use super::{Fault, FaultKind, collision};
use crate::race::{Driver, Script};
use crate::sim::{Ending, Event, Host, Racer, Simulation};
use crate::track::{Network, Place, Track, TrackId};
use crate::vehicle::{self, State};

/// No more than this many mishaps, or leaps, are kept for one vehicle.
const MOST_KEPT: usize = 10_000;
/// A wheel may still be on the road this many metres after the vehicle's middle has left it.
const OVERHANG: f64 = 4.0;
/// Only the first mishap within this many metres is kept, since one leads to more.
const STRETCH: f64 = 100.0;
/// A vehicle that has landed is under control again once it is no faster than this many times its plan.
const UNDER_CONTROL: f32 = 1.02;
/// A vehicle has stalled if it got no further than a place on a climb where it had slowed to this many m/s.
const STALLED: f64 = 1.0;
/// A slope counts as a climb to stall on if its sine is over this.
const CLIMB: f64 = 0.1;
/// A boost has a part in a mishap that comes within this many metres after it.
const AFTER_BOOST: u32 = 100;

/// Something that went wrong on the ride.
#[derive(Clone, Copy, PartialEq)]
enum Mishap {
    PutBack,
    Fell,
    Stuck,
    HullStrike,
    BarrierHit,
}

/// The last moment at which a vehicle was on a road.
#[derive(Clone, Copy)]
struct RoadContact {
    place: (TrackId, f64),
    /// How far the vehicle had travelled, in metres.
    travelled: f64,
    /// The vehicle's speed, in m/s.
    speed: f64,
    /// The sine of the road's slope there.
    climb: f64,
}

/// Watches one vehicle on the ride, and keeps what goes wrong for it.
#[derive(Clone, Default)]
pub(super) struct VehicleMonitor {
    /// Where the vehicle was last on a road, since it was last put down.
    last: Option<RoadContact>,
    /// Where the vehicle got furthest on a road, since it was last put down.
    furthest: Option<RoadContact>,
    is_off_road: bool,
    /// The vehicle's velocity before the last tick, in m/s.
    velocity: Vec3,
    /// The jump that the vehicle has yet to recover from.
    flight: Option<Flight>,
    /// The seconds since that jump landed.
    since_landing: f64,
    /// The distances at which the vehicle left a road and came back to it, each time.
    leaps: Vec<(TrackId, [f64; 2])>,
    /// Where the vehicle left the road for good without getting over anything.
    falls: Vec<RoadContact>,
    pub mishaps: Vec<Fault>,
}

impl VehicleMonitor {
    /// A monitor for a `racer` that has yet to move.
    pub fn new<H>(racer: &Racer, sim: &Simulation<H>) -> Self {
        Self { mishaps: collision::shared_start(racer, sim).into_iter().collect(), ..Self::default() }
    }

    /// Notes the tick that a `racer` has just had.
    pub fn watch<H: Host>(&mut self, racer: &Racer, sim: &Simulation<H>) {
        let events = || sim.events().iter().filter(|(id, _)| *id == racer.id()).map(|(_, event)| event);
        if events().any(|event| matches!(event, Event::Respawn {})) {
            self.lose(Mishap::PutBack, racer, sim.tracks());
        } else if racer.is_steered(sim.tracks())
            && let Some(fault) = collision::crash(racer, self.velocity, sim)
        {
            self.keep(fault, sim.tracks());
        }
        self.follow_flight(racer, sim);
        self.follow_road(racer, sim);
        self.velocity = racer.body().velocity;
        // A script may mean to scrape along, and a vehicle that coasts does not steer.
        if !racer.is_steered(sim.tracks()) {
            return;
        }
        for event in events() {
            match event {
                Event::Vehicle(vehicle::Event::HullStrike { .. }) => {
                    self.note(Mishap::HullStrike, self.last, racer, sim.tracks())
                }
                Event::Vehicle(vehicle::Event::BarrierHit { .. }) => {
                    self.note(Mishap::BarrierHit, self.last, racer, sim.tracks())
                }
                _ => {}
            }
        }
    }

    /// Notes how a `racer`'s run has ended.
    pub fn end(&mut self, racer: &Racer, ending: Ending, tracks: &Network) {
        match ending {
            Ending::Finished => {}
            Ending::Fell => self.lose(Mishap::Fell, racer, tracks),
            _ if racer.is_steered(tracks) && self.mishaps.is_empty() => self.lose(Mishap::Stuck, racer, tracks),
            _ => {}
        }
    }

    /// Notes where a `racer` is on the road, and any leap that has brought it back there.
    fn follow_road<H>(&mut self, racer: &Racer, sim: &Simulation<H>) {
        let vehicle = racer.vehicle();
        let Some((track, place)) = vehicle.place().filter(|_| vehicle.is_on_road() && vehicle.state() != State::Grind)
        else {
            self.is_off_road = true;
            return;
        };
        if let Some(RoadContact { place: (left_track, left_at), .. }) = self.last
            && self.is_off_road
            && left_track == track
            && self.leaps.len() < MOST_KEPT
            && !aims_jumps(racer)
        {
            self.leaps.push((track, [left_at, place.distance]));
        }
        let now = RoadContact {
            place: (track, place.distance),
            travelled: racer.laps().map_or(0.0, |(_, laps)| laps.travelled()),
            speed: racer.body().velocity.length().into(),
            climb: -racer.body().forward().dot(sim.gravity().normalize_or_zero()) as f64,
        };
        self.is_off_road = false;
        self.last = Some(now);
        let has_been_further = self.furthest.is_some_and(|furthest| furthest.travelled >= now.travelled);
        if !has_been_further {
            self.furthest = Some(now);
        }
    }

    /// Begins a flight when a `racer` is in the air over a gap, and ends it once the racer is under control again.
    fn follow_flight<H>(&mut self, racer: &Racer, sim: &Simulation<H>) {
        let vehicle = racer.vehicle();
        let body = racer.body();
        let is_over_gap = vehicle.place().is_some_and(|(id, place)| sim.tracks().tracks()[id.0].conditions(place).gap);
        let is_in_flight = self.flight.is_some_and(|flight| flight.landing.is_none());
        if is_over_gap
            && vehicle.state() == State::Air
            && !is_in_flight
            && let Some(last) = self.last
        {
            self.flight = Some(Flight::new(last.place, body));
            self.since_landing = 0.0;
        }
        let Some(flight) = &mut self.flight else { return };
        flight.watch(vehicle, body, self.velocity, sim.tracks(), -sim.gravity().as_dvec3().normalize_or(DVec3::NEG_Y));
        if flight.landing.is_some() {
            self.since_landing += sim.dt();
            let limit = racer.plan().zip(vehicle.place()).map(|(plan, (_, place))| plan.speed(place.distance));
            let is_slow_enough = limit.is_none_or(|limit| body.velocity.length() <= UNDER_CONTROL * limit);
            if self.since_landing > BOUNCING && vehicle.is_on_road() && is_slow_enough {
                self.flight = None;
            }
        }
    }

    /// Notes a `mishap` that the vehicle does not drive on from.
    fn lose(&mut self, mishap: Mishap, racer: &Racer, tracks: &Network) {
        let has_crossed = self.flight.is_some_and(|flight| flight.has_crossed());
        self.note(mishap, self.furthest, racer, tracks);
        if !has_crossed && self.falls.len() < MOST_KEPT {
            self.falls.extend(self.furthest);
        }
        self.last = None;
        self.furthest = None;
        self.flight = None;
    }

    /// Keeps the fault for a `mishap` that happened `at` a place, or else where the `racer` is on its route.
    fn note(&mut self, mishap: Mishap, at: Option<RoadContact>, racer: &Racer, tracks: &Network) {
        let on_route = || racer.laps().map(|(route, laps)| route.place(laps.distance()));
        let Some(place) = at.map(|at| at.place).or_else(on_route) else { return };
        let fault = match self.flight.filter(Flight::has_crossed) {
            Some(flight) => self.bad_landing(mishap, &flight, racer, tracks),
            None => self.stall(racer).unwrap_or_else(|| mishap.fault(racer, place, tracks)),
        };
        self.keep(fault, tracks);
    }

    /// The fault of a `racer` that ran out of speed on a climb, and has got no further since.
    fn stall(&self, racer: &Racer) -> Option<Fault> {
        let furthest = self.furthest.filter(|furthest| furthest.speed < STALLED && furthest.climb > CLIMB)?;
        Some(Fault::stall_on_climb(racer.name(), furthest.place, libm::asin(furthest.climb.min(1.0))))
    }

    /// Adds a `fault` to the mishaps, unless there is one near it.
    fn keep(&mut self, fault: Fault, tracks: &Network) {
        let Some(track) = tracks.get(fault.track) else { return };
        let is_near =
            |known: &Fault| known.track == fault.track && track.ahead(known.distance, fault.distance).abs() < STRETCH;
        match self.mishaps.iter().position(is_near) {
            None if self.mishaps.len() < MOST_KEPT => self.mishaps.push(fault),
            // A scrape by which the vehicle is then lost is only the beginning of that loss.
            Some(known) if fault.kind == FaultKind::Lost && self.mishaps[known].kind.is_scrape() => {
                self.mishaps[known] = fault
            }
            _ => {}
        }
    }

    /// The fault of a jump whose `flight` got across, and still ended in a `mishap`.
    fn bad_landing(&self, mishap: Mishap, flight: &Flight, racer: &Racer, tracks: &Network) -> Fault {
        let is_impact = mishap == Mishap::HullStrike && self.since_landing <= BOUNCING;
        let (what, cure) = match flight.landing.filter(|_| is_impact) {
            Some(_) if flight.sinks_at.is_some() => (
                format!(
                    "takes off at {:.1} m/s and comes down short, so its hull hits the far edge",
                    flight.take_off_speed
                ),
                flight.shorten(&tracks.tracks()[flight.lip.0.0]),
            ),
            Some(landing) => (
                format!(
                    "lands at {:.0} m so hard that its hull strikes: it comes down at {:.1} m/s, \
                     and at {:.0}° to the road",
                    landing.place.1,
                    landing.speed,
                    landing.angle.to_degrees()
                ),
                format!(
                    "slope the road down by {:.0}° where it lands, or lower the ramp",
                    landing.angle.to_degrees().max(1.0)
                ),
            ),
            None => flight.lack_of_room(&tracks.tracks()[flight.lip.0.0], racer.plan()),
        };
        let lap = racer.timing().map_or(0, |timing| timing.laps()) + 1;
        Fault::new(FaultKind::Jump, flight.lip, format!("on lap {lap}, {} {what}", racer.name()), cure)
    }

    /// The speed in m/s at which the vehicle left the road at the `edge` of a gap and never got across, if it did.
    pub fn fell_short_at(&self, track: &Track, id: TrackId, edge: f64) -> Option<f64> {
        let is_there = |fall: &&RoadContact| fall.place.0 == id && track.ahead(edge, fall.place.1).abs() < OVERHANG;
        self.falls.iter().find(is_there).map(|fall| fall.speed)
    }

    /// Whether the vehicle got past the `edge` of a gap without touching the road there, or that jump's fault has been
    /// found.
    pub fn has_judged(&self, track: &Track, id: TrackId, edge: f64) -> bool {
        let is_over = |[from, to]: [f64; 2]| track.ahead(from, edge) > -OVERHANG && track.ahead(edge, to) > OVERHANG;
        let is_its_fault = |fault: &Fault| {
            fault.kind == FaultKind::Jump && fault.track == id && track.ahead(edge, fault.distance).abs() < STRETCH
        };
        self.leaps.iter().any(|&(track, ends)| track == id && is_over(ends)) || self.mishaps.iter().any(is_its_fault)
    }
}

impl Mishap {
    /// The fault to report for this mishap of a `racer` at a `place`.
    fn fault(self, racer: &Racer, place: (TrackId, f64), tracks: &Network) -> Fault {
        const LOST: &str = "look for a steep bank, an open edge or something in the way";

        let speed = racer.body().velocity.length();
        let (kind, what, cure) = match self {
            Self::PutBack => (FaultKind::Lost, "comes off or is stuck, and is put back".to_owned(), LOST),
            Self::Fell => (FaultKind::Lost, "falls off".to_owned(), LOST),
            Self::Stuck => (FaultKind::Lost, "gets no further".to_owned(), LOST),
            Self::HullStrike => (
                FaultKind::HullStrike,
                format!("strikes the ground with its hull at {speed:.1} m/s"),
                "smooth the road there, clear what lies on it, or raise `hull.centre.y`",
            ),
            Self::BarrierHit => (
                FaultKind::BarrierHit,
                format!("hits a barrier at {speed:.1} m/s"),
                "widen the road or open the bend there, or choose a slower vehicle",
            ),
        };
        let (id, distance) = place;
        let track = &tracks.tracks()[id.0];
        let is_boost = |metres| track.conditions(Place::new(distance - f64::from(metres), 0.0, 0.0)).boost > 0.0;
        let cure = if self != Self::Stuck && (0..AFTER_BOOST).any(is_boost) {
            format!("weaken the `boost` before it or move that further back, or {cure}")
        } else {
            cure.to_owned()
        };
        Fault::new(kind, place, format!("{} {what}", racer.name()), cure)
    }
}

/// Whether a `racer` has a driver who aims its jumps. Its leaps say nothing of a player who comes flat out.
fn aims_jumps(racer: &Racer) -> bool {
    racer.driver() == Driver::Auto && racer.skill().is_some() && *racer.script() == Script::default()
}
