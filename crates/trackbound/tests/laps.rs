//! Counting and timing laps, with no vehicle.

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::race::{Checkpoints, Gate, Laps, Route};
use trackbound::track::{Track, TrackId};

fn route(closed: bool) -> Route {
    let corners = [DVec3::ZERO, dvec3(140.0, 0.0, 0.0), dvec3(140.0, 0.0, 140.0), dvec3(0.0, 0.0, 140.0)];
    Route::along(TrackId(0), &Track::builder(&Spline::new(&corners, closed).unwrap()).build().unwrap())
}

/// Moves `metres` at 20 m/s in ticks of `dt`, and returns the times of the laps that ended.
fn go(laps: &mut Laps, route: &Route, metres: f64, dt: f64) -> Vec<f64> {
    let step = (20.0 * dt).copysign(metres);
    let tick = |_| laps.advance(route, Some(route.wrap(laps.distance() + step)), step.abs(), dt);
    (0..(metres / step).ceil() as u32).filter_map(tick).collect()
}

#[test]
fn laps_are_timed_to_a_fraction_of_a_tick() {
    for (closed, count) in [(true, 3), (false, 1)] {
        let route = route(closed);
        for hz in [30.0, 60.0, 120.0, 240.0] {
            let times = go(&mut Laps::new(&route, 0.0), &route, 3.5 * route.length(), 1.0 / hz);
            assert_eq!(times.len(), count);
            assert!(times.iter().all(|time| (time - route.length() / 20.0).abs() < 1e-6), "{times:?} at {hz} Hz");
        }
    }
}

#[test]
fn reversing_over_the_line_and_crossing_it_again_is_no_lap() {
    let route = route(true);
    let mut laps = Laps::new(&route, 0.0);
    let first = go(&mut laps, &route, route.length() + 1.0, 0.02);
    go(&mut laps, &route, -6.0, 0.02);
    go(&mut laps, &route, 20.0, 0.02);
    assert_eq!((laps.timing().laps(), laps.timing().best()), (1, Some(first[0])));
}

#[test]
fn turning_up_on_another_stretch_is_no_progress() {
    let route = route(true);
    let mut laps = Laps::new(&route, 0.0);
    laps.advance(&route, Some(250.0), 1.0, 0.02);
    assert_eq!(laps.travelled(), 0.0);
}

#[test]
fn a_short_cut_earns_nothing_however_far_it_drives_on() {
    let route = route(true);
    let mut laps = Laps::new(&route, 0.0);
    go(&mut laps, &route, 50.0, 0.02);
    for _ in 0..75 {
        laps.advance(&route, None, 0.4, 0.02);
    }
    for step in 0..1100 {
        assert_eq!(laps.advance(&route, Some(route.wrap(150.0 + 0.4 * f64::from(step))), 0.4, 0.02), None);
    }
    assert!(laps.has_cut() && (laps.travelled() - 50.0).abs() < 1e-9);
    laps.advance(&route, Some(45.0), 0.4, 0.02);
    assert!(!laps.has_cut() && go(&mut laps, &route, route.length(), 0.02).len() == 1);
}

#[test]
fn a_jump_counts_for_the_road_that_it_flies_over() {
    let (route, mut laps) = (route(true), Laps::new(&route(true), 0.0));
    for _ in 0..200 {
        laps.advance(&route, None, 0.4, 0.02);
    }
    laps.advance(&route, Some(85.0), 0.4, 0.02);
    assert_eq!(laps.travelled(), 85.0);
}

#[test]
fn sectors_are_timed_from_a_line_that_the_grid_is_behind() {
    let route = route(true);
    for hz in [30.0, 60.0, 120.0, 240.0] {
        let mut laps = Laps::from_line(&route, 10.0, 40.0, &[340.0, 140.0, 140.1]);
        let times = go(&mut laps, &route, route.length() + 31.0, 1.0 / hz);
        let expected = [130.0, 0.1, 199.9, route.length() - 300.0].map(|metres| metres / 20.0);
        assert!(
            laps.timing()
                .sectors()
                .iter()
                .zip(expected)
                .all(|(time, expected)| (time.unwrap() - expected).abs() < 1e-6)
        );
        assert!(times.len() == 1 && (times[0] - (route.length() + 30.0) / 20.0).abs() < 1e-6, "{times:?}");
        assert!((laps.progress() - laps.travelled() + 30.0).abs() < 1e-9);
    }
}

#[test]
fn going_back_ten_metres_is_the_wrong_way_until_it_turns_again() {
    let (route, mut laps) = (route(true), Laps::new(&route(true), 0.0));
    for (metres, is_wrong) in [(30.0, false), (-9.0, false), (-2.0, true), (-40.0, true), (1.0, true), (2.0, false)] {
        go(&mut laps, &route, metres, 0.02);
        assert_eq!(laps.is_wrong_way(), is_wrong, "after {metres} m");
    }
}

#[test]
fn gates_count_only_in_order_forwards_and_within_their_radius() {
    let gates = [10.0, 10.5, 30.0].map(|x| Gate::new(dvec3(x, 50.0, 0.0), DVec3::X * 7.0, 2.0));
    let mut checkpoints = Checkpoints::new(&gates);
    let mut fly = |from: f64, to: f64, z: f64| {
        let lap = checkpoints.advance(&gates, [from, to].map(|x| dvec3(x, 50.0, z)), 1.0);
        (lap, checkpoints.timing().sector())
    };
    assert_eq!([fly(20.0, 40.0, 0.0), fly(20.0, 0.0, 0.0), fly(0.0, 20.0, 2.1)], [(None, 0); 3]);
    assert_eq!([fly(0.0, 20.0, 1.9), fly(20.0, 60.0, 0.0)], [(None, 2), (Some(4.25), 0)]);
}
