//! Speed and up along a rail.

use trackbound::glam::{DVec3, dvec3};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{Mark, Rail, RiderUp, Track};

use crate::park::*;
use crate::shapes::{Helix, assert_within, degrees};

#[test]
fn friction_drag_and_a_push_follow_their_closed_forms() {
    for hz in TICK_RATES {
        let after = |settings, push: f64, seconds: f64| {
            let mut skater = Skater::new([level(500.0)], settings, hz);
            skater.rider.push = push;
            (skater.launch([0.0; 3], [10.0, 0.0, 0.0]).run(seconds).rider.position.x, skater.speed())
        };
        let (stopped, speed) = after(lossless().with_friction(0.2), 0.0, 8.0);
        assert_within(stopped, 100.0 / (2.0 * 0.2 * G), 1e-6);
        assert_eq!(speed, 0.0);
        assert_within(after(lossless().with_drag(0.01), 0.0, 5.0).1, 10.0 / (1.0 + 0.01 * 10.0 * 5.0), 1e-6);
        assert_within(after(lossless().with_push(3.0), 0.5, 4.0).1, 16.0, 1e-9);
        assert_within(after(lossless().with_push(4.0), -1.0, 4.0).0, 12.5, 1e-6);
        assert_within(after(lossless().with_greatest_speed(12.0), 1.0, 4.0).1, 12.0, 1e-9);
    }
}

#[test]
fn a_slow_rider_slides_back_unless_the_rail_is_one_way() {
    let slope = dvec3(0.8, 0.6, 0.0);
    let line = polyline(&[[-40.0, -30.0, 0.0], [40.0, 30.0, 0.0]]);
    for (hz, one_way) in TICK_RATES.into_iter().flat_map(|hz| [(hz, false), (hz, true)]) {
        let mut skater = Skater::new([rail_with(&line, Rail::default().with_one_way(one_way))], lossless(), hz);
        let gone = skater.launch([0.0; 3], slope * 6.0).run(3.0).rider.position.dot(slope);
        assert_within(gone, if one_way { 36.0 / (1.2 * G) } else { 18.0 - 0.3 * G * 9.0 }, 1e-6);
        assert_eq!(skater.story(), "catch 0");
    }
}

#[test]
fn a_loop_keeps_its_energy_and_turns_the_rider_over() {
    let layout = Layout::new(&[Piece::straight(10.0), Piece::vertical_loop(3.0), Piece::straight(10.0)]).unwrap();
    let track = layout.builder().with_kind(trackbound::track::Kind::Rail).build().unwrap();
    for hz in TICK_RATES {
        let mut skater = Skater::new([track.clone()], lossless(), hz);
        let mut least_up = 1.0_f64;
        skater.launch([0.0; 3], [0.0, 0.0, -18.0]).watch(5.0, |skater| {
            assert_within(skater.speed().powi(2) + 2.0 * G * skater.rider.position.y, 324.0, 1e-4);
            least_up = least_up.min(skater.grind.map_or(1.0, |grind| grind.up.y));
        });
        assert!(least_up < -0.98 && skater.story() == "catch 0, end", "{least_up}, {}", skater.story());
    }
}

#[test]
fn a_circuit_is_ridden_for_ever_either_way() {
    let ring = rail(&Helix { radius: 5.0, rise: 0.0, turns: 1.0 });
    for (hz, way) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 1.0), (hz, -1.0)]) {
        let mut skater = Skater::new([ring.clone()], lossless(), hz);
        let grind = skater.launch([-5.0, 0.0, 0.0], [0.0, 0.0, -20.0 * way]).run(10.0).grind.unwrap();
        let angle = 40.0_f64 * way;
        assert!(grind.position.distance(dvec3(angle.cos(), 0.0, angle.sin()) * -5.0) < 1e-3);
        assert!(grind.curvature.abs_diff_eq(-grind.position / 25.0, 2e-3) && skater.story() == "catch 0");
    }
}

#[test]
fn up_follows_the_rails_rule() {
    let ring = Helix { radius: 5.0, rise: 0.0, turns: 1.0 };
    let bank = 20.0_f64;
    let lean = (49.0 / 5.0 / G).atan().to_degrees();
    for (rule, tilt) in [(RiderUp::Rail, bank), (RiderUp::Upright, 0.0), (RiderUp::Lean, lean), (RiderUp::Keep, 0.0)] {
        let marks = [Mark::at(0.0).with_bank(bank.to_radians())];
        let track = Track::builder(&ring).with_marks(marks).with_rail(Rail::default().with_up(rule)).build().unwrap();
        for hz in TICK_RATES {
            let mut skater = Skater::new([track.clone()], lossless(), hz);
            let grind = skater.launch([-5.0, 0.0, 0.0], [0.0, 0.0, -7.0]).run(1.0).grind.unwrap();
            let (sin, cos) = tilt.to_radians().sin_cos();
            assert!(degrees(grind.up, DVec3::Y * cos - grind.position / 5.0 * sin) < 0.2, "{rule:?}: {}", grind.up);
        }
    }
}

#[test]
fn a_pole_is_held_from_the_side_that_it_was_met() {
    let pole = rail_with(&polyline(&[[0.0, 9.0, 0.0], [0.0, -90.0, 0.0]]), Rail::default().with_up(RiderUp::Keep));
    for side in [DVec3::X, DVec3::NEG_X, dvec3(0.6, 0.0, -0.8)] {
        let mut skater = Skater::new([pole.clone()], lossless(), 60.0);
        let grind = skater.launch(side * 2.0, side * -4.0 - DVec3::Y * 3.0).run(1.5).grind.unwrap();
        assert!(degrees(grind.up, side) < 0.01);
        assert_within(grind.velocity.y, -5.0 - G, 1e-6);
    }
}
