//! The time gap to a ghost.

use std::f64::consts::TAU;

use trackbound::glam::{Quat, Vec3};
use trackbound_io::{Ghost, Rival};

use crate::TICK_RATES;

/// The place that is so many `metres` round a figure of eight, whose two circles have a `radius` at the middle of the road.
fn figure_of_eight(radius: f64, metres: f64, height: f32) -> Vec3 {
    let angle = metres / radius;
    let side = if (angle / TAU).floor() % 2.0 == 0.0 { 1.0 } else { -1.0 };
    Vec3::new((side * radius * (1.0 - angle.cos())) as f32, height, (radius * angle.sin()) as f32)
}

fn ghost(seconds: u32, place: impl Fn(f64) -> Vec3) -> Ghost {
    let mut ghost = Ghost::new("");
    for time in (0..=60 * seconds).map(|tick| f64::from(tick) / 60.0) {
        ghost.record(time, place(time), Quat::IDENTITY);
    }
    ghost
}

/// At a share `k` of the rival's speed, the gap after a time t is (1 − k)·t. It grows to more than a whole lap.
#[test]
fn the_gap_is_right_through_crossings_and_over_many_laps() {
    for (hz, share) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 0.6), (hz, 1.2)]) {
        let mut rival = Rival::of_run(ghost(120, |time| figure_of_eight(40.0, 20.0 * time, 0.0)));
        for time in (1..(90.0 * hz) as u32).map(|tick| f64::from(tick) / hz) {
            let gap = rival.update(time, figure_of_eight(40.0, 20.0 * share * time, 3.0)).unwrap();
            assert!((gap - (1.0 - share) * time).abs() < 0.002, "{gap} s at {time} s and {hz} Hz");
        }
    }
}

#[test]
fn there_is_no_gap_on_the_grid_and_none_can_be_measured_off_the_path() {
    let place = |time: f64| Vec3::X * (10.0 * (time - 3.0).max(0.0)) as f32;
    let mut rival = Rival::of_run(ghost(10, place));
    for time in [0.0, 1.0, 2.9] {
        assert_eq!(rival.update(time, Vec3::ZERO), Some(0.0));
    }
    assert!((rival.update(6.0, place(5.0)).unwrap() - 1.0).abs() < 0.001);
    for lost in [Vec3::Y * 99.0, place(11.0), Vec3::NAN] {
        assert_eq!(rival.update(7.0, lost), None);
    }
    assert!((rival.gap().unwrap() - 1.0).abs() < 0.001);
    assert_eq!(Rival::of_lap(Ghost::new("")).update(f64::NAN, Vec3::ZERO), None);
}
