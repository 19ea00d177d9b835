//! What a game hears and sees when it puts a racer back, holds it on the grid, or enters it late.

use trackbound::glam::Vec3;
use trackbound::prelude::*;
use trackbound::scene::RaceEntry;
use trackbound::sim::Event;
use trackbound::vehicle::Event as VehicleEvent;
use trackbound_proof::start;
use trackbound_rapier::RapierHost;

use crate::TICK_RATES;

type Sim = Simulation<RapierHost>;

const KART: RacerId = RacerId(0);
const ROAD: &str = "
    track = [{ width = 60, pieces = [{ straight = 600 }] }]
    vehicle = [{ preset = 'kart', start = 200, driver = 'player' }]";

/// Runs for so many `seconds`, and gives the events.
fn run(sim: &mut Sim, seconds: f64) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..(seconds * sim.hz()).round() as u32 {
        sim.tick();
        events.extend(sim.events().iter().map(|(_, event)| *event));
    }
    events
}

fn position(sim: &Sim) -> Vec3 {
    sim.racers()[0].body().position
}

fn race(countdown: f64) -> RaceEntry {
    let mut race = RaceEntry::default();
    race.grid = true;
    race.countdown = countdown;
    race
}

/// A game turns its sparks, flames and banners off when it hears of the end.
#[test]
fn whatever_a_reset_cuts_short_is_told_to_have_ended() {
    type Reset = fn(&mut Sim) -> Result<(), trackbound::Error>;
    let resets: [Reset; 4] = [
        |sim| sim.respawn(KART),
        |sim| sim.restart_from_checkpoint(KART),
        |sim| sim.teleport(KART, Start::at(TrackId(0), 50.0)),
        |sim| sim.start_race(&race(3.0)),
    ];
    for (hz, reset) in TICK_RATES.into_iter().flat_map(|hz| resets.map(|reset| (hz, reset))) {
        let mut sim = start(ROAD, hz).unwrap();
        let after_reset = |sim: &mut Sim| {
            reset(sim).unwrap();
            sim.set_controls(KART, Controls::default());
            run(sim, 0.2)
        };
        let count = |events: &[Event], is: fn(&Event) -> bool| events.iter().filter(|event| is(event)).count();
        let back_on_road = |sim: &mut Sim| {
            sim.teleport(KART, Start::at(TrackId(0), 200.0)).unwrap();
            run(sim, 3.0);
        };

        sim.set_controls(KART, Controls::default().with_throttle(1.0));
        run(&mut sim, 3.0);
        sim.set_controls(KART, Controls::default().with_throttle(1.0).with_steer(0.6).with_handbrake(1.0));
        sim.boost(KART, 9.0).unwrap();
        run(&mut sim, 0.9);
        assert!(sim.racers()[0].vehicle().is_drifting());
        let events = after_reset(&mut sim);
        assert_eq!(count(&events, |event| matches!(event, Event::Vehicle(VehicleEvent::DriftEnded { .. }))), 1);
        assert_eq!(count(&events, |event| matches!(event, Event::Vehicle(VehicleEvent::BoostEnded { .. }))), 1);

        back_on_road(&mut sim);
        sim.spin_out(KART, 2.0, 5.0).unwrap();
        run(&mut sim, 0.5);
        let events = after_reset(&mut sim);
        assert_eq!(count(&events, |event| matches!(event, Event::Vehicle(VehicleEvent::Recovered { .. }))), 1);

        back_on_road(&mut sim);
        sim.set_controls(KART, Controls::default().with_throttle(-1.0));
        assert!(run(&mut sim, 4.0).contains(&Event::WrongWay(true)));
        assert!(after_reset(&mut sim).contains(&Event::WrongWay(false)), "at {hz} Hz");
    }
}

#[test]
fn a_reset_button_that_is_pressed_again_costs_nothing_and_is_heard() {
    for hz in TICK_RATES {
        let mut sim = start(ROAD, hz).unwrap();
        let before = position(&sim);
        for _ in 0..3 {
            sim.respawn(KART).unwrap();
            assert!(matches!(run(&mut sim, 1.0)[..], [Event::Respawn { .. }]));
        }
        assert!(position(&sim).distance(before) < 0.1, "{} at {hz} Hz", position(&sim));
    }
}

#[test]
fn the_countdown_holds_a_racer_through_a_reset_and_a_boost_which_then_begins() {
    for hz in TICK_RATES {
        let mut sim = start(ROAD, hz).unwrap();
        sim.start_race(&race(2.0)).unwrap();
        let slot = position(&sim);
        sim.respawn(KART).unwrap();
        sim.boost(KART, 1.0).unwrap();
        run(&mut sim, 2.0);
        assert!(position(&sim).distance(slot) < 0.01, "{} at {hz} Hz", position(&sim));
        assert_eq!((sim.racers()[0].vehicle().boost_left(), sim.race_time()), (1.0, 0.0));
        run(&mut sim, 1.0);
        assert!(sim.racers()[0].body().forward_speed() > 10.0);
    }
}

#[test]
fn a_late_entry_that_finishes_last_in_a_shorter_time_stands_last() {
    for hz in TICK_RATES {
        let mut sim = start(&ROAD.replace("'player'", "'auto'"), hz).unwrap();
        run(&mut sim, 15.0);
        let late =
            sim.add_racer(Entrant::new(Settings::grip(), Start::at(TrackId(0), 350.0)).with_ghost(true)).unwrap();
        run(&mut sim, 25.0);
        let times = [KART, late].map(|id| sim.racer(id).unwrap().finish_time().unwrap());
        assert!(times[1] < times[0] && times[0] < 15.0 + times[1], "{times:?}");
        assert_eq!(sim.standings(), [KART, late]);
        sim.load(&sim.save()).unwrap();
        assert_eq!(sim.standings(), [KART, late]);
    }
}

/// The margins that a driver leaves at the edges used to close a narrow road.
#[test]
fn opponents_squeeze_past_a_vehicle_that_has_stopped_and_wait_if_there_is_no_room() {
    let cases = [("kart", 6, true), ("kart", 8, true), ("grip", 7, true), ("grip", 8, true), ("grip", 4, false)];
    for (hz, (preset, width, has_room)) in TICK_RATES.into_iter().flat_map(|hz| cases.map(|case| (hz, case))) {
        for kind in ["road", "guide"] {
            let scene = format!(
                "track = [{{ kind = '{kind}', width = {width}, pieces = [{{ straight = 2000 }}] }}]
                prop = [{{ kind = 'ground', position = [0, -0.1, 0] }}]
                vehicle = [
                  {{ preset = '{preset}', start = 60, driver = 'brake' }},
                  {{ preset = '{preset}', start = 50, skill = 0.8 }},
                  {{ preset = '{preset}', start = 10, skill = 0.5 }},
                ]"
            );
            let mut sim = start(&scene, hz).unwrap();
            let parked = position(&sim);
            run(&mut sim, 20.0);
            let case = format!("{preset} on a {kind} of {width} m at {hz} Hz");
            for racer in &sim.racers()[1..] {
                assert_eq!(racer.body().position.z < parked.z - 20.0, has_room, "{case}: {}", racer.body().position);
                assert_eq!(racer.tally().respawns, 0, "{case}");
            }
            assert!(position(&sim).distance(parked) < 0.1, "{case}: it was pushed to {}", position(&sim));
        }
    }
}
