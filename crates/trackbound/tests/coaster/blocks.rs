//! Stations, signals and switches.

use trackbound::coaster::{Event, TrainEntrant, TrainSettings};
use trackbound::track::TrackId;

use crate::yard::*;

const CIRCUIT: &str = r#"
[[track]]
name = "main"
kind = "coaster"
pieces = [
  { straight = 25, name = "station" },
  { hill = 25, length = 160, name = "hill" },
  { turn = 180, radius = 30 },
  { straight = 50, name = "mid" },
  { straight = 110, name = "back" },
  { straight = 45, name = "brakes" },
  { close = 20, name = "home" },
]
ride = [
  { kind = "station", from = "station", dwell = DWELL },
  { kind = "lift", from = "hill", to = "hill + 84" },
  { kind = "block_brake", from = "mid" },
  { kind = "tyres", from = "back", to = "brakes", speed = 2 },
  { kind = "block_brake", from = "brakes", speed = 4 },
  { kind = "tyres", from = "home", speed = 4 },
  MORE
]
"#;

fn circuit(dwell: &str, more: &str, after: &str, trains: usize, hz: f64) -> Yard {
    let text = CIRCUIT.replace("DWELL", dwell).replace("MORE", more) + after;
    Yard::of_scene(&(text + &"[[vehicle]]\npreset = 'coaster'\n".repeat(trains)), hz)
}

/// The blocks are worked out here from where the cars are, and not from what the signals believe.
#[test]
fn three_trains_run_for_an_hour_and_never_share_a_block() {
    for hz in TICK_RATES {
        let mut yard = circuit("2, dwell_spread = 70", "", "", 3, hz);
        let track = yard.tracks.tracks()[0].clone();
        let ends = ["station.end", "hill + 84", "mid.end", "brakes.end"].map(|name| track.locate(name).unwrap());
        let block = |distance: f64| 1 << (ends.iter().filter(|&&end| track.wrap(distance) > end).count() % 4);
        let mut waits = [false; 4];
        yard.until(|yard| {
            let mut taken = 0_u32;
            for train in yard.ride.trains() {
                let own: u32 = block(train.place().1 - 6.0) | block(train.place().1 + 6.0);
                assert_eq!(taken & own, 0, "at {} s and {hz} Hz", yard.time);
                taken |= own;
                waits[own.ilog2() as usize] = waits[own.ilog2() as usize] || train.speed() == 0.0;
            }
            yard.time >= 3600.0
        });
        assert_eq!(waits, [true; 4], "every section held a train at some time");
        assert!(yard.ride.trains().iter().all(|train| train.tally().laps >= 12 && train.tally().overruns == 0));
        let times = |kind: Event| yard.events.iter().filter(move |event| event.2 == kind).map(|event| event.0);
        let dwells: Vec<f64> =
            times(Event::Dispatched(0)).zip(times(Event::Arrived(0))).map(|(left, came)| left - came).collect();
        assert!(dwells.iter().any(|&dwell| dwell < 25.0) && dwells.iter().any(|&dwell| dwell > 60.0), "{dwells:?}");
    }
}

#[test]
fn a_station_stops_a_train_at_its_end_and_the_capacity_is_its_riders_over_its_lap() {
    let laps = TICK_RATES.map(|hz| {
        let mut yard = circuit("30", "", "", 1, hz);
        let capacity = yard.ride.capacity(&yard.tracks).unwrap();
        assert_eq!(yard.run(29.9).train().travelled(), 0.0);
        let lap = yard.until(|yard| yard.train().tally().laps == 1).train().tally().best_lap.unwrap();
        assert_within(yard.distance(), 25.0 - 6.0 - 0.1, 0.02, "the stop");
        assert_within(capacity, 24.0 * 3600.0 / lap, 0.005 * capacity, "the capacity");
        lap
    });
    assert!(laps.iter().all(|lap| (lap - laps[0]).abs() < 0.2), "{laps:?}");
}

#[test]
fn a_brake_that_is_too_weak_is_reported_and_two_trains_cannot_start_in_one_block() {
    let text = CIRCUIT
        .replace("DWELL", "500")
        .replace("MORE", "")
        .replace("\"mid\" },\n  { kind", "\"mid\", deceleration = 0.5 },\n  { kind");
    let starts = ["station + 15", "brakes + 30", "hill + 20"]
        .map(|at| format!("[[vehicle]]\npreset = 'coaster'\nstart = '{at}'\n"));
    let mut yard = Yard::of_scene(&(text + &starts.concat()), 60.0);
    let crowding = TrainEntrant::new(TrainSettings::default(), TrackId(0), 70.0);
    assert!(
        yard.ride
            .add(&yard.tracks, crowding.clone())
            .unwrap_err()
            .to_string()
            .contains("another train is in this block")
    );
    assert!(yard.ride.add(&yard.tracks, crowding.with_ghost(true)).is_ok());
    assert_eq!(
        yard.run(90.0)
            .events
            .iter()
            .filter(|event| event.2 == Event::Overran(2))
            .map(|event| event.1)
            .collect::<Vec<_>>(),
        [2]
    );
}

const SIDING: &str = r#"
[[track]]
name = "siding"
kind = "coaster"
split = { track = "main", at = "back + 10" }
merge = { track = "main", at = "brakes - 5" }
points = [[52, 0, -80]]
ride = [{ kind = "tyres", from = "start", to = "end", speed = 9 }]
"#;

#[test]
fn a_switch_sends_trains_each_way_in_turn_and_no_car_jumps() {
    for hz in TICK_RATES {
        let mut yard =
            circuit("5", "{ kind = 'switch', at = 'back + 10', pattern = [true, false, false] }", SIDING, 2, hz);
        let mut seats = yard.cars();
        let mut ways = Vec::new();
        let mut straddled = false;
        yard.until(|yard| {
            for (before, after) in seats.iter().zip(yard.cars()) {
                assert!(before.seat.distance(after.seat) < 25.0 * yard.dt, "a jump at {} s, {hz} Hz", yard.time);
            }
            seats = yard.cars();
            straddled |= yard.train().car_place(&yard.tracks, 0).0 != yard.train().car_place(&yard.tracks, 5).0;
            let passed = yard.ride.events().iter().filter(|event| event.1 == Event::Exited(6));
            ways.extend(passed.map(|event| yard.ride.trains()[event.0.0].place().0.0));
            ways.len() == 7
        });
        assert_eq!((ways, straddled), (vec![1, 0, 0, 1, 0, 0, 1], true), "{hz} Hz");
        assert_eq!(yard.count(|event| matches!(event, Event::Collided(_) | Event::Overran(_))), 0);
    }
}

#[test]
fn a_switch_that_the_game_throws_waits_for_a_train_that_is_already_on_its_way() {
    let mut yard = circuit("5", "{ kind = 'switch', at = 'back + 10' }", SIDING, 1, 60.0);
    yard.until(|yard| yard.ride.events().iter().any(|event| event.1 == Event::Entered(3))).ride.set_switch(6, true);
    let mut ways = Vec::new();
    yard.until(|yard| {
        ways.extend(
            yard.ride.events().iter().any(|event| event.1 == Event::Exited(6)).then(|| yard.train().place().0.0),
        );
        ways.len() == 2
    });
    assert_eq!(ways, [0, 1]);
}
