//! Which way a rider goes along the rail that it catches.

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, dvec3};
use trackbound::track::Rail;

use crate::park::*;
use crate::shapes::along;

#[test]
fn a_slight_drift_decides_when_there_is_no_facing() {
    for (hz, drift) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 0.1), (hz, -0.1)]) {
        let grind = Skater::new([level(1.0)], lossless(), hz).launch([0.5, 0.5, 0.0], [drift, -1.0, 0.0]).catch(1.0);
        assert!(grind.unwrap().tangent.abs_diff_eq(DVec3::X * drift.signum(), 1e-9), "{drift} at {hz} Hz");
    }
}

/// Heading for the nearer end, or comparing with the chord, is wrong on half of such a rail.
#[test]
fn it_follows_the_tangent_where_it_lands_however_the_rail_was_drawn() {
    let arc = |is_reversed: bool| {
        let angles = (0..=18).map(|i| f64::from(if is_reversed { 18 - i } else { i }) * 15_f64.to_radians());
        let points: Vec<_> = angles.map(|angle| dvec3(angle.cos(), 0.0, angle.sin()) * 5.0).collect();
        rail(&Spline::new(&points, false).unwrap())
    };
    for drawings in [[arc(false), arc(true)], [rail(&s_bend(false)), rail(&s_bend(true))]] {
        for (hz, drawn) in TICK_RATES.into_iter().flat_map(|hz| drawings.iter().map(move |drawn| (hz, drawn))) {
            let mut skater = Skater::new([drawn.clone()], lossless(), hz);
            for (distance, way) in along(&drawings[0], 200).skip(2).take(197).flat_map(|at| [(at, 1.0), (at, -1.0)]) {
                let frame = drawings[0].frame(distance);
                let velocity = frame.forward * (2.0 * way) + frame.right * 0.5 - DVec3::Y * 3.0;
                let grind = skater.launch(frame.position - velocity * 0.21, velocity).catch(0.3).unwrap();
                assert!(grind.velocity.dot(frame.forward * way) > 3.0, "{distance} m, going {way}, at {hz} Hz");
            }
        }
    }
}

#[test]
fn the_facing_decides_a_straight_drop() {
    let drawings = [[[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]], [[5.0, 0.0, 0.0], [-5.0, 0.0, 0.0]]];
    for (hz, corners) in TICK_RATES.into_iter().flat_map(|hz| drawings.map(|corners| (hz, corners))) {
        let mut skater = Skater::new([bar(&corners)], lossless(), hz);
        skater.rider.facing = DVec3::NEG_X;
        for drift in [0.0, 1e-6, -1e-6] {
            skater.launch([0.0, 1.0, 0.0], [drift, -4.0, 0.0]).run(0.5);
            assert!(skater.rider.position.abs_diff_eq(DVec3::NEG_X, 1e-5), "{drift} on {corners:?} at {hz} Hz");
        }
    }
}

#[test]
fn with_no_facing_either_it_goes_downhill() {
    for (hz, rise) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 1.0), (hz, -1.0)]) {
        let mut skater = Skater::new([bar(&[[-5.0, -rise, 0.0], [5.0, rise, 0.0]])], lossless(), hz);
        assert!(skater.launch([0.0, 1.0, 0.0], [0.1 * rise, -4.0, 0.0]).catch(1.0).unwrap().tangent.y < 0.0);
    }
}

/// Here the whole velocity has a backward part along the rail.
#[test]
fn a_steep_landing_on_an_upslope_goes_on_up() {
    for hz in TICK_RATES {
        let mut skater = Skater::new([bar(&[[-10.0, -5.0, 0.0], [10.0, 5.0, 0.0]])], lossless(), hz);
        assert!(skater.launch([-0.2, 1.0, 0.0], [2.0, -10.0, 0.0]).catch(1.0).unwrap().velocity.y > 3.0);
    }
}

#[test]
fn a_pole_is_ridden_up_or_down_as_the_rider_was_going() {
    for (hz, climb) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 4.0), (hz, -4.0)]) {
        let mut skater = Skater::new([bar(&[[0.0, -20.0, 0.0], [0.0, 20.0, 0.0]])], lossless(), hz);
        let grind = skater.launch([-1.0, 0.0, 0.0], [5.0, climb, 0.0]).catch(1.0).unwrap();
        assert!(grind.velocity.y * climb > 0.0 && grind.up.is_normalized() && grind.up.y.abs() < 1e-9);
    }
}

#[test]
fn a_one_way_rail_is_not_caught_against_its_way() {
    let one_way = rail_with(&polyline(&[[-9.0, 0.0, 0.0], [9.0, 0.0, 0.0]]), Rail::default().with_one_way(true));
    for hz in TICK_RATES {
        let mut skater = Skater::new([one_way.clone()], lossless(), hz);
        skater.rider.facing = DVec3::NEG_X;
        assert_eq!(skater.launch([0.0, 1.0, 0.0], [-3.0, -4.0, 0.0]).catch(1.0), None);
        for drift in [3.0, 0.0] {
            assert!(skater.launch([0.0, 1.0, 0.0], [drift, -4.0, 0.0]).catch(1.0).unwrap().velocity.x > 3.9);
        }
    }
}
