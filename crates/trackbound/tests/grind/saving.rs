//! A grinder in a saved game, and the speed that hopping must not earn.

use trackbound::glam::{DVec3, dvec3};
use trackbound::grind::Grinder;

use crate::park::*;

/// Two parallel rails, with a skater on the first.
fn skater(hz: f64) -> Skater {
    let mut skater = Skater::new([level(200.0), bar(&[[0.0, 0.0, 2.0], [200.0, 0.0, 2.0]])], lossless(), hz);
    skater.launch([1.0, 0.1, 0.0], [3.0, -0.5, 0.0]).catch(1.0).unwrap();
    skater
}

/// Runs a tick in which the skater falls if it is on no rail.
fn fall(skater: &mut Skater) {
    if skater.tick().grind.is_none() {
        let change = skater.rider.gravity * skater.dt;
        skater.rider.position += 0.5 * change * skater.dt;
        skater.rider.velocity += change;
    }
}

#[test]
fn a_loaded_grinder_goes_on_bit_for_bit_from_a_rail_a_hop_or_a_jump() {
    for hz in TICK_RATES {
        let mut first = skater(hz);
        for tick in 0..(3.0 * hz) as u32 {
            first.rider.hop = i8::from(f64::from(tick) > 0.2 * hz);
            first.rider.jump = f64::from(tick) > hz;
            let mut second = Skater { grinder: Grinder::new(lossless()).unwrap(), ..first.clone() };
            second.grinder.load(&first.grinder.save(), &first.tracks).unwrap();
            fall(&mut first);
            fall(&mut second);
            assert_eq!((second.grind, second.grinder.save()), (first.grind, first.grinder.save()));
        }
        assert_eq!(first.story(), "catch 0, hop 1, land, jump, catch 1");
    }
}

#[test]
fn a_grinder_that_was_saved_on_other_tracks_is_refused() {
    let saved = skater(60.0).run(2.0).grinder.save();
    for (tracks, cause) in [(vec![], "riding.track"), (vec![level(2.0)], "riding.distance")] {
        let mut other = Skater::new(tracks, lossless(), 60.0);
        let error = other.grinder.load(&saved, &other.tracks).unwrap_err().to_string();
        assert!(error.starts_with(cause) && !other.grinder.is_grinding(), "{error}");
    }
}

/// Each landing used to turn the speed of the jump into speed along the rail.
#[test]
fn jumping_along_a_level_rail_gains_no_speed() {
    for hz in TICK_RATES {
        let mut skater = skater(hz);
        let speed = skater.speed();
        for _ in 0..(15.0 * hz) as u32 {
            skater.rider.jump = skater.grinder.is_grinding() && !skater.rider.jump;
            fall(&mut skater);
            assert!(skater.grinder.speed().is_none_or(|now| (now - speed).abs() < 1e-9), "at {hz} Hz");
        }
        assert!(skater.story().matches("catch").count() > 12);
    }
}

/// The skater runs at 3 m/s on a ledge, and jumps. Only the drop from the ledge counts: v² = v₀² + 2·g·h.
#[test]
fn a_jump_from_the_ground_earns_only_the_drop_to_the_rail() {
    for (hz, drop) in TICK_RATES.into_iter().flat_map(|hz| [-0.5, 0.0, 2.0].map(|drop| (hz, drop))) {
        let mut skater = Skater::new([level(200.0)], lossless().with_reach(0.1), hz);
        skater.launch([1.0, drop, 0.0], [3.0, 0.0, 0.0]).rider.grounded = true;
        skater.run(0.5).rider.velocity += DVec3::Y * 4.5;
        // It is not to catch the rail on its way up.
        while skater.rider.velocity.y > 0.0 {
            skater.rider.grounded = false;
            skater.grinder.step_if(&skater.rider, &skater.tracks, skater.dt, |_| false);
            skater.rider.position += (skater.rider.velocity + dvec3(0.0, -0.5 * G * skater.dt, 0.0)) * skater.dt;
            skater.rider.velocity.y -= G * skater.dt;
        }
        for _ in 0..(2.0 * hz) as u32 {
            fall(&mut skater);
        }
        let expected = (9.0 + 2.0 * G * f64::max(drop, 0.0)).sqrt();
        let speed = skater.grinder.speed().unwrap();
        assert!((speed - expected).abs() < 1e-6, "{speed} m/s after {drop} m at {hz} Hz");
    }
}
