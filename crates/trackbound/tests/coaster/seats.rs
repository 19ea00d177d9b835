//! What each seat feels.

use std::f64::consts::TAU;

use trackbound::GRAVITY;
use trackbound::layout::{Layout, Piece};
use trackbound::track::{Drawn, Heartline, Kind};

use crate::yard::*;

#[test]
fn a_banked_turn_gives_the_closed_forms_g() {
    let bank = 0.6_f64;
    let lean = 400.0 / 40.0 / G;
    let track = laid(&[Piece::turn(TAU, 40.0).with_bank(bank)]);
    for hz in TICK_RATES {
        let mut yard = Yard::new(&track, &[], hz).with(train(5, 0.0, 0.0), 100.0, 20.0);
        for car in yard.run(1.0).cars() {
            assert_within(car.g_force.vertical, bank.cos() + lean * bank.sin(), 2e-3, "the vertical");
            assert_within(car.g_force.lateral, lean * bank.cos() - bank.sin(), 2e-3, "the lateral");
            assert_within(car.g_force.longitudinal, 0.0, 1e-6, "the longitudinal");
        }
    }
}

/// The g comes from the geometry, so the seat's own path through the ticks is an independent check of it.
#[test]
fn the_g_at_a_heartline_is_that_of_the_seats_path() {
    let pieces =
        [Piece::hill(8.0, 90.0), Piece::corkscrew(1.0, 70.0, 3.0), Piece::vertical_loop(9.0), Piece::roll(TAU, 50.0)];
    let layout = Layout::new(&pieces).unwrap();
    for drawn in [Drawn::Rails, Drawn::Heartline] {
        let track =
            layout.builder().with_kind(Kind::Coaster).with_heartline(Heartline::new(1.2, drawn)).build().unwrap();
        let mut yard = Yard::new(&track, &[], 60.0).with(train(3, 0.02, 1e-3), 10.0, 30.0);
        let mut rows = Vec::new();
        let mut squares = Vec::new();
        yard.until(|yard| {
            rows.push(yard.cars()[2]);
            yard.train().has_run_off()
        });
        for [before, car, after] in rows.windows(3).map(|rows| [rows[0], rows[1], rows[2]]) {
            let felt = ((before.seat + after.seat - 2.0 * car.seat) * 3600.0 - GRAVITY) / G;
            let read = car.pose.up * car.g_force.vertical
                + car.pose.right * car.g_force.lateral
                + car.pose.forward * car.g_force.longitudinal;
            assert!(car.seat.abs_diff_eq(car.pose.position + car.pose.up * 1.2, 1e-9));
            squares.push(felt.distance_squared(read));
        }
        let error = (squares.iter().sum::<f64>() / squares.len() as f64).sqrt();
        assert!(error < 0.02, "{error} g rms, drawn on the {drawn:?}");
    }
}

/// On an arc of radius R, cars at angles θ from the train's middle have a mean height of R·cos(φ)·mean(cos θ), where φ
/// is the middle's angle from the top. So the train is faster when an end car is at the top than when its middle is.
#[test]
fn over_a_hill_the_front_and_the_back_are_lighter_than_the_middle() {
    let radius = 30.0;
    let track = laid(&[Piece::pitch(1.0, radius).with_ease(0.0), Piece::pitch(-2.0, radius).with_ease(0.0)]);
    let top = 2.0 * radius;
    let lead = 8.0;
    let mean_cosine = (-4..=4).map(|car| (2.0 * f64::from(car) / radius).cos()).sum::<f64>() / 9.0;
    let height = |middle: f64| radius * mean_cosine * ((middle - top) / radius).cos();
    for hz in TICK_RATES {
        let at_top = [(0, lead), (4, 0.0), (8, -lead)].map(|(car, lead)| {
            let mut yard = Yard::new(&track, &[], hz).with(train(9, 0.0, 0.0), 45.0, 18.0);
            let middle = yard.until(|yard| yard.distance() + lead >= top).distance();
            let square = 18.0 * 18.0 - 2.0 * G * (height(middle) - height(45.0));
            let expected = ((middle + lead - top) / radius).cos() - square / radius / G;
            assert_within(yard.cars()[car].g_force.vertical, expected, 2e-3, format_args!("car {car} at {hz} Hz"));
            yard.cars()[car].g_force
        });
        assert!(at_top[0].vertical.max(at_top[2].vertical) < at_top[1].vertical - 0.05, "{at_top:?}");
        assert!(at_top[0].longitudinal < -0.2 && at_top[2].longitudinal > 0.2, "{at_top:?}");
    }
}
