//! Gravity, friction and drag.

use trackbound::coaster::TrainId;
use trackbound::layout::Piece;
use trackbound::track::Track;

use crate::yard::*;

fn hills() -> Track {
    let humps =
        [Piece::hill(30.0, 200.0), Piece::vertical_loop(12.0), Piece::dip(25.0, 120.0), Piece::helix(1.0, 30.0, 9.0)];
    laid(&[&humps[..], &humps[..]].concat())
}

/// The energy is also worked out from the cars' own poses.
#[test]
fn with_no_losses_it_keeps_its_energy() {
    let track = hills();
    for (hz, cars) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 1), (hz, 9)]) {
        let mut yard = Yard::new(&track, &[], hz).with(train(cars, 0.0, 0.0), 0.0, 35.0);
        let height = |yard: &Yard| {
            yard.cars().iter().map(|car| car.seat.y).sum::<f64>() / f64::from(cars) + yard.speed().powi(2) / (2.0 * G)
        };
        let first = height(&yard);
        yard.until(|yard| {
            assert_within(height(yard), first, 1e-9, format_args!("{cars} cars at {hz} Hz"));
            yard.train().has_run_off()
        });
        assert!(yard.distance() > 1000.0 && yard.train().tally().laps == 1);
    }
}

#[test]
fn with_losses_its_energy_never_rises_as_it_stalls_rocks_and_comes_to_rest() {
    let valley = laid(&[Piece::hill(30.0, 150.0), Piece::hill(40.0, 150.0)]);
    for hz in TICK_RATES {
        for (settings, speed) in
            [(train(6, 0.03, 1e-4), 8.0), (train(1, 0.01, 0.0), 0.0), (train(3, 0.002, 0.02), -3.0)]
        {
            let mut yard = Yard::new(&valley, &[], hz).with(settings, 100.0, speed);
            let mut last = yard.energy();
            let mut way = 1.0;
            let mut turns = 0;
            yard.until(|yard| {
                assert!(yard.energy() <= last + 1e-13, "it gained {} m at {hz} Hz", yard.energy() - last);
                turns += u32::from(yard.speed() * way < 0.0);
                last = yard.energy();
                way = if yard.speed() == 0.0 { way } else { yard.speed() };
                yard.speed() == 0.0 && yard.train().acceleration() == 0.0
            });
            let rest = yard.distance();
            assert!(turns > 3 && yard.run(10.0).distance() == rest, "{turns} turns at {hz} Hz");
        }
    }
}

#[test]
fn at_rest_on_a_slope_gentler_than_its_friction_it_does_not_move_at_all() {
    for (hz, sine) in TICK_RATES.into_iter().flat_map(|hz| [0.0, 0.0299, -0.0299, 0.0301].map(|sine| (hz, sine))) {
        let mut yard = Yard::new(&slope(sine), &[], hz).with(train(6, 0.03, 1e-4), 100.0, 0.0);
        assert_eq!(yard.run(20.0).distance() == 100.0, sine < 0.03, "on {sine} at {hz} Hz");
    }
}

#[test]
fn it_stops_in_the_closed_forms_distance_either_way() {
    for hz in TICK_RATES {
        for (speed, drag) in [(20.0, 1e-4), (-40.0, 2e-3), (30.0, 0.0), (60.0, 0.5), (1e-4, 1e-4_f64)] {
            let expected = match drag {
                0.0 => speed * speed / (2.0 * 0.03 * G),
                _ => (drag * speed * speed / (0.03 * G)).ln_1p() / (2.0 * drag),
            };
            let mut yard = Yard::new(&slope(0.0), &[], hz).with(train(6, 0.03, drag), 10_000.0, speed);
            let gone = yard.until(|yard| yard.speed() == 0.0).train().travelled();
            assert_within(gone, expected.copysign(speed), 1e-7, format_args!("from {speed} m/s at {hz} Hz"));
        }
    }
}

/// From rest, v = V·tanh(V·k·t), where V = √(g(sin θ − μ)/k) is the terminal speed.
#[test]
fn its_speed_down_a_slope_is_the_closed_forms() {
    for (hz, drag) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 1e-4), (hz, 0.01)]) {
        let terminal = (G * (0.3 - 0.03) / drag).sqrt();
        let mut yard = Yard::new(&slope(0.3), &[], hz).with(train(4, 0.03, drag), 50.0, 0.0);
        yard.until(|yard| {
            let expected = terminal * (terminal * drag * yard.time).tanh();
            assert_within(yard.speed(), expected, 1e-9 * expected, format_args!("at {hz} Hz"));
            assert_within(yard.train().acceleration(), G * 0.27 - drag * expected * expected, 1e-7, "the acceleration");
            yard.time > 60.0
        });
    }
}

/// Up, friction helps gravity, and down it hinders: v² comes back as (sin θ − μ)/(sin θ + μ) of itself.
#[test]
fn losses_oppose_it_on_the_way_back_too() {
    for hz in TICK_RATES {
        let mut yard = Yard::new(&slope(-0.2), &[], hz).with(train(6, 0.03, 0.0), 100.0, 20.0);
        let up = G * 0.23;
        let down = G * 0.17;
        assert_within(yard.run(15.0).speed(), -down * (15.0 - 20.0 / up), 1e-8, format_args!("at {hz} Hz"));
    }
}

#[test]
fn a_game_can_push_it_brake_it_and_set_its_speed() {
    let mut yard = Yard::new(&slope(0.0), &[], 60.0).with(train(1, 0.0, 0.0), 100.0, 0.0);
    yard.ride.set_effort(TrainId(0), 2.0, 0.0);
    assert_within(yard.run(5.0).distance(), 125.0, 1e-9, "the push");
    yard.ride.set_effort(TrainId(0), f64::NAN, 4.0);
    yard.ride.set_speed(TrainId(0), -8.0);
    assert_within(yard.run(5.0).distance(), 117.0, 1e-9, "the brake");
}
