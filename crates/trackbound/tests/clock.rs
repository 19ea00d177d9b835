//! From frames to ticks.

use trackbound::sim::{Clock, Latch, Skip};
use trackbound::vehicle::Controls;

#[test]
fn ticks_and_the_blend_add_up_to_the_time_that_has_passed() {
    for (hz, frames) in
        [30.0, 60.0, 120.0, 240.0].into_iter().flat_map(|hz| [24.0, 60.0, 144.0].map(|frames| (hz, frames)))
    {
        let mut clock = Clock::new(hz).unwrap();
        let mut ticks = 0;
        for frame in 1..=10_000 {
            let due = clock.advance(1.0 / frames);
            ticks += due;
            assert!((f64::from(ticks) + f64::from(clock.blend()) - f64::from(frame) * hz / frames).abs() < 1e-4);
            assert!(hz != frames || due == 1);
        }
    }
}

#[test]
fn a_long_frame_is_not_caught_up_and_a_bad_one_is_refused() {
    let mut clock = Clock::new(60.0).unwrap();
    assert_eq!((clock.advance(5.1), clock.skipped()), (6, Some(Skip::Long(5.0))));
    for seconds in [f64::NAN, f64::INFINITY, -1.0] {
        assert_eq!((clock.advance(seconds), clock.skipped()), (0, Some(Skip::Refused)));
    }
    assert_eq!((clock.advance(1.0 / 60.0), clock.skipped()), (1, None));
    assert!(Clock::new(f64::NAN).is_err());
}

#[test]
fn every_press_between_ticks_reaches_the_vehicle_once() {
    let mut latch = Latch::default();
    for shift in [1, 1, 0, 1, 0, -1, 0] {
        latch.sample(Controls::default().with_shift(shift).with_jump(shift < 0).with_steer(0.25));
    }
    let ticks: Vec<Controls> = (0..6).map(|_| latch.take()).collect();
    assert_eq!(ticks.iter().map(|controls| controls.shift).collect::<Vec<_>>(), [1, 0, 1, -1, 0, 0]);
    assert!(
        ticks.iter().filter(|controls| controls.jump).count() == 1
            && ticks.iter().all(|controls| controls.steer == 0.25)
    );
    latch.sample(Controls::default().with_jump(true).with_strafe(0.7));
    assert!(
        (0..3).map(|_| latch.take()).all(|controls| controls.jump && controls.strafe == 0.7),
        "what is held stays held"
    );
}
