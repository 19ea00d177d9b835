//! A craft on thrusters over the host's terrain.

use trackbound::glam::{Quat, Vec2, Vec3, vec3};
use trackbound::scene::{Prop, Solid, Wave};
use trackbound::vehicle::Settings;

use crate::rig::*;

/// Three crossed sines, 7 to 11 m long and at 7 to 13 rad/s times `haste`, that add up to `height`.
fn crossed(height: f64, haste: f64, seed: u64) -> Vec<Wave> {
    let mut roll = dice(seed);
    let turn = 180.0 * f64::from(roll());
    let wave = |(index, length): (usize, f64)| {
        let heading = turn + 120.0 * index as f64 + 30.0 * f64::from(roll());
        Wave::new(height / 3.0, length, heading, haste * [7.0, 10.0, 13.0][(index + seed as usize) % 3])
    };
    [7.0, 9.0, 11.0].into_iter().enumerate().map(wave).collect()
}

/// The craft is `height` over the origin, and has `run` metres of waves ahead of it.
fn at_sea(settings: &Settings, waves: Vec<Wave>, (height, speed, run): (f32, f32, f32), hz: f64) -> Rig {
    let start = free(Vec3::Y * (ride_height(settings) + height), Quat::IDENTITY, Vec3::NEG_Z * speed);
    let sea = Prop::new(Solid::Waves(Vec2::new(16.0, run + 16.0), waves), Vec3::NEG_Z * 0.5 * run);
    Rig::off_road(settings, start, hz).with_prop(sea)
}

#[test]
fn it_keeps_its_place_and_its_heading_over_moving_waves() {
    for (hz, seed) in TICK_RATES.into_iter().flat_map(|hz| (0..6).map(move |seed| (hz, seed))) {
        let name = if seed < 4 { "hover" } else { "maglev" };
        let mut rig = at_sea(&preset(name), crossed(0.4, 1.0, seed), (0.2, 0.0, 0.0), hz);
        let mut drift = 0.0_f32;
        let mut yaw = 0.0_f32;
        rig.watch(60.0, |rig| {
            drift = drift.max(rig.body().position.with_y(0.0).length());
            yaw = yaw.max(rig.heading().abs());
        });
        assert!(drift < 0.05 && yaw < 0.5 && rig.tally().hull_strikes == 0, "{name} at {hz} Hz: {drift} m, {yaw}°");
    }
}

#[test]
fn it_keeps_its_heading_at_speed_over_moving_waves() {
    for (hz, seed) in TICK_RATES.into_iter().flat_map(|hz| (0..4).map(move |seed| (hz, seed))) {
        let mut rig = at_sea(&preset("hover"), crossed(0.4, 1.0, seed), (0.2, 0.0, 700.0), hz);
        let yaw =
            rig.drive(throttle(1.0)).peak(5.0, Rig::heading).max(rig.drive(throttle(0.0)).peak(6.0, Rig::heading));
        let at = rig.body().position;
        assert!(yaw < 0.5 && at.z < -400.0 && at.x.abs() < 0.009 * -at.z, "{yaw}° and {at} at {hz} Hz");
    }
}

#[test]
fn the_soft_law_lets_ripples_pass_and_both_follow_swells() {
    for hz in TICK_RATES {
        let heave = |name: &str, waves: Vec<Wave>, speed: f32| {
            let mut rig = at_sea(&preset(name).lossless(), waves, (0.0, speed, 11.0 * speed), hz);
            let rest = ride_height(&preset(name));
            rig.run(4.0).peak(6.0, |rig| rig.body().position.y - rest)
        };
        for (waves, speed) in [
            (crossed(0.15, 3.0, 1), 0.0),
            (vec![Wave::new(0.1, 9.0, 0.0, 0.0)], 35.0),
            (vec![Wave::new(0.05, 100.0, 0.0, 22.0)], 0.0),
        ] {
            let [soft, stiff] = ["hover", "maglev"].map(|name| heave(name, waves.clone(), speed));
            assert!(soft < stiff / 3.0, "{soft} m against {stiff} m at {hz} Hz, {speed} m/s");
        }
        for (wave, speed) in [(Wave::new(1.0, 200.0, 0.0, 1.2), 0.0), (Wave::new(1.0, 150.0, 0.0, 0.0), 30.0)] {
            for name in ["hover", "maglev"] {
                assert_near(heave(name, vec![wave], speed), 1.0, 0.1, format_args!("{name} on a swell at {hz} Hz"));
            }
        }
    }
}

#[test]
fn tall_waves_at_speed_neither_touch_it_nor_throw_it() {
    for (hz, seed) in TICK_RATES.into_iter().flat_map(|hz| (0..12).map(move |seed| (hz, seed))) {
        for (name, speed) in [("hover", 150.0), ("hover", 80.0), ("hover", 30.0), ("maglev", 150.0)] {
            let waves = crossed(1.5, if seed == 0 { 1.0 } else { 0.0 }, seed);
            let drop = [0.8, 2.0][seed as usize % 2];
            let mut rig = at_sea(&preset(name).lossless(), waves, (drop, speed, 6.2 * speed), hz);
            let over_crests = rig.peak(6.0, |rig| rig.body().position.y) - 1.5;
            let is_clean = rig.tally().hull_strikes == 0 && rig.speed() > 0.95 * speed;
            assert!(over_crests < 5.0 && is_clean, "{name}, sea {seed}, {hz} Hz: {over_crests} m, {:?}", rig.body());
        }
    }
}

/// It has had no time to learn that the ground is rough.
#[test]
fn it_runs_from_a_plain_onto_tall_waves() {
    for (hz, seed) in TICK_RATES.into_iter().flat_map(|hz| (0..12).map(move |seed| (hz, seed))) {
        let sea = Prop::new(Solid::Waves(Vec2::new(24.0, 600.0), crossed(1.5, 0.0, seed)), Vec3::NEG_Z * 400.0);
        let plain = Prop::new(Solid::Box(vec3(24.0, 2.0, 200.0)), Vec3::NEG_Y);
        let start = free(Vec3::Y * 1.1, Quat::IDENTITY, Vec3::NEG_Z * 150.0);
        let mut rig = Rig::off_road(&preset("hover").lossless(), start, hz).with_prop(plain).with_prop(sea);
        let over_crests = rig.peak(4.0, |rig| rig.body().position.y) - 1.5;
        assert!(over_crests < 5.0 && rig.tally().hull_strikes == 0, "sea {seed} at {hz} Hz: {over_crests} m");
    }
}

#[test]
fn it_takes_hills_at_any_speed() {
    for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| [(hz, "hover"), (hz, "maglev")]) {
        for (speed, height, length) in
            [(20.0, 4.0, 50.0), (60.0, 4.0, 50.0), (60.0, 15.0, 200.0), (150.0, 3.0, 30.0), (150.0, 15.0, 200.0)]
        {
            let hills = vec![Wave::new(height, length, 0.0, 0.0), Wave::new(0.1, 10.0, 40.0, 0.0)];
            let mut rig = at_sea(&preset(name).lossless(), hills, (height as f32, speed, 10.0 * speed), hz);
            rig.run(9.0);
            assert_eq!(rig.tally().hull_strikes, 0, "{name} at {speed} m/s and {hz} Hz");
        }
    }
}

/// Returns the share by which rounding alone may change a figure in `seconds`: one `f32` epsilon in each tick.
fn rounding_share(seconds: f64, hz: f64) -> f32 {
    (seconds * hz) as f32 * f32::EPSILON
}

/// A bridge that clears the hull puts no force on it, so a lossless craft keeps its height and its speed but for rounding.
#[test]
fn it_floats_over_a_block_passes_under_a_bridge_and_is_stopped_by_a_wall() {
    const SECONDS: f64 = 4.0;

    let craft = preset("hover").lossless();
    for (hz, speed) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 10.0), (hz, 60.0)]) {
        let meet = |bottom: f32, top: f32| {
            let block = Prop::new(Solid::Box(vec3(20.0, top - bottom, 6.0)), vec3(0.0, 0.5 * (bottom + top), -speed));
            let mut rig = Rig::on_plane(&craft, speed, hz).with_prop(block);
            (rig.peak(SECONDS, |rig| rig.body().position.y), rig.speed() / speed)
        };
        let block = meet(0.0, 1.5);
        assert!(block.0 < 5.0 && block.1 > 0.9, "{block:?} at {hz} Hz");
        for top in [2.4, 6.0] {
            let (highest, share_of_speed) = meet(2.0, top);
            let rounding = rounding_share(SECONDS, hz);
            let case = format!("under a bridge {top} m tall at {speed} m/s and {hz} Hz");
            assert_near(highest, ride_height(&craft), rounding, format_args!("the height {case}"));
            assert_near(share_of_speed, 1.0, rounding, format_args!("the share of the speed {case}"));
        }
        let wall = meet(0.0, 8.0);
        assert!(wall.0 < 3.0 && wall.1 < 0.3, "{wall:?} at {hz} Hz");
    }
}

/// This swell rises at up to 8 m/s, which at 30 Hz is more than the hull's clearance in one tick.
#[test]
fn a_swell_that_rises_fast_lifts_it_and_never_touches_it() {
    for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| ["hover", "maglev"].map(|name| (hz, name))) {
        for (height, rate) in [(1.0, 8.0), (2.0, 4.0), (0.5, 16.0)] {
            let settings = preset(name);
            assert!(height * rate / 30.0 > f64::from(settings.hover.clearance));
            let mut rig = at_sea(&settings, vec![Wave::new(height, 60.0, 0.0, rate)], (0.0, 0.0, 40.0), hz);
            assert_eq!(rig.run(10.0).tally().hull_strikes, 0, "{name} on {height} m at {rate} rad/s and {hz} Hz");
        }
    }
}
