//! Counting and timing laps, with no vehicle.

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::race::{Laps, Route};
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
    assert_eq!((laps.count(), laps.best()), (1, Some(first[0])));
}

#[test]
fn turning_up_on_another_stretch_is_no_progress() {
    let route = route(true);
    let mut laps = Laps::new(&route, 0.0);
    laps.advance(&route, Some(250.0), 1.0, 0.02);
    assert_eq!(laps.travelled(), 0.0);
}
