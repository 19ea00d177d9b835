//! Limits by duration.

use trackbound::coaster::{Comfort, ComfortWatch, Discomfort, Load};
use trackbound::layout::Piece;
use trackbound::{Graph, Value};

use crate::yard::*;

/// The faults of two cars that feel `g` sideways for `seconds`, 100 m along the track.
fn faults(limits: &Comfort, g: f64, seconds: f64, hz: f64) -> Vec<Discomfort> {
    let radius = 400.0 / (g.abs() * G);
    let turn = Piece::turn((20.0 * seconds / radius).copysign(g), radius).with_ease(0.0);
    let track = laid(&[Piece::straight(100.0), turn, Piece::straight(50.0)]);
    let mut watch = ComfortWatch::new(limits.clone());
    Yard::new(&track, &[], hz).with(train(2, 0.0, 0.0), 0.0, 20.0).until(|yard| {
        watch.watch(yard.train(), &yard.tracks, yard.dt);
        yard.train().has_run_off()
    });
    watch.faults().collect()
}

/// The sideways limit falls from 3 g at 1 s to 2 g at 2 s.
#[test]
fn a_load_is_a_fault_only_if_it_lasts_too_long() {
    let standard = Comfort::standard();
    for hz in TICK_RATES {
        for (g, seconds) in [(2.5, 1.4), (1.9, 30.0), (8.0, 0.1)] {
            assert_eq!(faults(&standard, g, seconds, hz), [], "{g} g for {seconds} s at {hz} Hz");
        }
        for (g, seconds, load) in [(2.5, 2.0, Load::Right), (-2.1, 9.0, Load::Left), (3.5, 0.6, Load::Right)] {
            let found = faults(&standard, g, seconds, hz);
            assert_eq!(found.iter().map(|fault| (fault.car, fault.load)).collect::<Vec<_>>(), [(0, load), (1, load)]);
            assert!(
                (found[0].g - g.abs()).abs() < 0.2 && (100.0..108.0).contains(&found[0].place.1),
                "{found:?} at {hz} Hz"
            );
        }
    }
}

#[test]
fn the_limits_can_be_replaced() {
    let strict = Comfort::standard().with_sideways(Graph(vec![[1.0, 0.5]]));
    assert_eq!(faults(&strict, 1.0, 2.0, 60.0).len(), 2);
    let mut none = Comfort::standard();
    none.set("sideways", Value::List(Vec::new())).unwrap();
    assert_eq!(faults(&none, 6.0, 2.0, 60.0), []);
}
