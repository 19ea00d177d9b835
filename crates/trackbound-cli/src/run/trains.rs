//! What a run's report says of a train, besides what it says of any vehicle.

use serde::Serialize;
use trackbound::GForce;
use trackbound::coaster::{Discomfort, Load, TrainId};
use trackbound::sim::Ending;

use super::Sim;
use crate::output::{count, plain};

/// A person is shown this many faults of comfort.
const MOST_SHOWN: usize = 4;

#[derive(Serialize)]
pub struct Riding {
    /// The metres that it rode, forwards and backwards alike.
    pub odometer: f64,
    /// What kept it from going on, as sentences for a person.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hold_ups: Vec<String>,
    overruns: u32,
    collisions: u32,
    /// From the front.
    seats: Vec<Seat>,
    /// The furthest over its limit first.
    discomfort: Vec<Fault>,
}

/// The least and the greatest that a car felt.
#[derive(Serialize)]
struct Seat {
    g_vertical: [f64; 2],
    g_lateral: [f64; 2],
    g_longitudinal: [f64; 2],
}

#[derive(Serialize)]
struct Fault {
    /// From 1.
    car: u32,
    load: Load,
    g: f64,
    duration: f64,
    limit: f64,
    track: String,
    distance: f64,
}

impl Riding {
    /// How a train has fared so far. Its run may have an `ending`.
    pub fn of(sim: &Sim, id: TrainId, ending: Option<Ending>) -> Option<Self> {
        let record = sim.ride().trains().get(id.0)?.tally();
        let watch = sim.comfort(id)?;
        let seat = |range: [GForce<f64>; 2]| Seat {
            g_vertical: range.map(|g| g.vertical),
            g_lateral: range.map(|g| g.lateral),
            g_longitudinal: range.map(|g| g.longitudinal),
        };
        let fault = |Discomfort { car, load, g, duration, limit, place, .. }| {
            let track = sim.tracks().get(place.0)?.name().to_owned();
            Some(Fault { car: car + 1, load, g, duration, limit, track, distance: place.1 })
        };
        let mut discomfort: Vec<Fault> = watch.faults().filter_map(fault).collect();
        discomfort.sort_by(|a, b| (b.g - b.limit).total_cmp(&(a.g - a.limit)));
        let seats = watch.ranges().map(seat).collect();
        let hold_ups = ending.map(|ending| hold_ups(sim, id, ending)).unwrap_or_default();
        Some(Self {
            odometer: record.odometer,
            hold_ups,
            overruns: record.overruns,
            collisions: record.collisions,
            seats,
            discomfort,
        })
    }

    /// The least and the most of one reading, in any seat.
    fn range(&self, of: fn(&Seat) -> [f64; 2]) -> String {
        let widen = |all: [f64; 2], seat: [f64; 2]| [all[0].min(seat[0]), all[1].max(seat[1])];
        // Adding 0 to a rounded number takes the sign off a negative zero.
        let [least, most] =
            self.seats.iter().map(of).fold([f64::MAX, f64::MIN], widen).map(|g| (g * 10.0).round() / 10.0 + 0.0);
        format!("{least:.1} to {most:.1}")
    }

    pub fn vertical(&self) -> String {
        self.range(|seat| seat.g_vertical)
    }

    pub fn describe(&self) -> Vec<String> {
        let [up, side, along] =
            [self.vertical(), self.range(|seat| seat.g_lateral), self.range(|seat| seat.g_longitudinal)];
        let faults = count(self.discomfort.len() as u64, "load");
        let mut lines: Vec<String> = self.hold_ups.iter().map(|hold_up| format!("  {}", plain(hold_up))).collect();
        lines.extend([
            format!("  seats      {up} g vertical, {side} lateral, {along} longitudinal"),
            format!(
                "  comfort    {}",
                if self.discomfort.is_empty() { "within the limits".to_owned() } else { faults + " past the limits" }
            ),
        ]);
        lines.extend(self.discomfort.iter().take(MOST_SHOWN).map(
            |Fault { car, load, g, duration, limit, distance, .. }| {
                format!(
                    "    at {distance:.0} m, car {car}: {g:.1} g {load} for {duration:.1} s, and the limit is {limit:.1}"
                )
            },
        ));
        let mishaps = [(self.overruns, "overrun"), (self.collisions, "collision")].map(|(n, noun)| count(n, noun));
        lines.extend((self.overruns + self.collisions > 0).then(|| format!("  {}", mishaps.join(", "))));
        lines
    }
}

/// What kept a train with this `ending` from going on.
fn hold_ups(sim: &Sim, id: TrainId, ending: Ending) -> Vec<String> {
    let ride = sim.ride();
    match (ending, ride.train(id)) {
        (Ending::Stalled, Some(train)) => {
            let (_, distance) = train.furthest().place;
            vec![format!("it stalled at {distance:.0} m")]
        }
        (Ending::Finished | Ending::Reversed, _) => Vec::new(),
        (_, Some(train)) => match ride.wait(sim.tracks(), id) {
            Some(wait) => vec![ride.describe(&wait)],
            None => vec![format!("it got as far as {:.0} m", train.furthest().place.1)],
        },
        (_, None) => Vec::new(),
    }
}
