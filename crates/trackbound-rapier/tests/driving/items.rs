//! What a game's items do: a timed boost, a scaled top speed, slow ground, and a spin-out.

use std::f32::consts::TAU;

use trackbound::glam::{DVec3, Vec3};
use trackbound::scene::{Prop, Solid};
use trackbound::track::Section;
use trackbound::vehicle::{Event, Scales};

use crate::rig::*;
use crate::roads;

#[test]
fn a_timed_boost_gives_its_force_for_just_its_time() {
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&car(&[]), 10.0, hz);
        rig.sim.boost(CAR, 0.71).unwrap();
        rig.sim.boost(CAR, 0.2).unwrap();
        let events = rig.listen(2.0);
        assert!(
            matches!(events[..], [Event::BoostStarted { seconds: 0.71, .. }, Event::BoostEnded { .. }]),
            "{events:?}"
        );
        assert_near(rig.speed(), 17.1, 0.001, format_args!("the speed at {hz} Hz"));
        assert!(rig.sim.boost(CAR, f32::NAN).unwrap_err().to_string().starts_with("seconds: "));
    }
}

/// These top speeds are set by an engine's curve, by drag and by gears.
#[test]
fn the_game_scales_the_top_speed_whatever_sets_it() {
    for hz in TICK_RATES {
        for name in ["kart", "trike", "heavy", "hover"] {
            let mut rig = Rig::on_plane(&preset(name), 0.0, hz);
            let mut settled = |scale: f32| {
                rig.sim.set_scales(CAR, Scales::default().with_speed(scale));
                rig.drive(throttle(1.0)).run(90.0).speed()
            };
            let top = settled(1.0);
            for scale in [0.5, 1.3] {
                assert_near(settled(scale), scale * top, 0.01, format_args!("{name} by {scale} at {hz} Hz"));
            }
        }
    }
}

#[test]
fn a_kart_is_slowed_off_the_road_unless_it_boosts() {
    let road = roads::line(DVec3::NEG_Z * 1000.0, Section::flat(12.0), false);
    for hz in TICK_RATES {
        let mut rig = Rig::new(&road, &preset("kart"), on_road(1860.0, 0.0, 25.0), hz)
            .with_prop(Prop::new(Solid::Plane, Vec3::NEG_Y * 0.01));
        rig.sim.set_scales(CAR, Scales::default().with_off_road(0.5));
        let top = rig.drive(throttle(1.0)).run(5.0).speed();
        assert!(top > 24.0);
        rig.until(2.0, |rig| !rig.vehicle().is_on_road());
        assert_near(rig.run(1.2).speed(), 0.5 * top, 0.02, format_args!("the speed on the grass at {hz} Hz"));
        rig.sim.boost(CAR, 1.0).unwrap();
        assert!(rig.run(0.9).speed() > top);
    }
}

/// The turns to the right that a vehicle makes in so many `seconds`.
fn turns_over(rig: &mut Rig, seconds: f64) -> f32 {
    let mut angle = 0.0;
    rig.watch(seconds, |rig| angle -= rig.body().angular_velocity.y * rig.sim.dt() as f32);
    angle / TAU
}

#[test]
fn a_spin_out_makes_its_turns_along_the_course_and_hands_the_vehicle_back() {
    for hz in TICK_RATES {
        for name in ["kart", "grip", "bike", "hover"] {
            let mut rig = Rig::on_plane(&preset(name).lossless(), 20.0, hz);
            rig.run(0.2).sim.spin_out(CAR, -2.0, 1.5).unwrap();
            let turns = turns_over(rig.drive(throttle(1.0).with_steer(1.0)), 1.5);
            assert_near(turns, -2.0, 0.005, format_args!("{name}'s turns at {hz} Hz"));
            assert_near(rig.speed(), 8.0, 0.02, format_args!("{name}'s speed at {hz} Hz"));
            assert!(rig.body().position.x.abs() < 0.1 && !rig.vehicle().is_spinning_out());
            rig.drive(throttle(1.0)).run(1.0);
            assert!(rig.speed() > 12.0 && rig.heading().abs() < 6.0, "{name} at {hz} Hz: {}°", rig.heading());
        }
    }
}

/// The stability aid used to cancel such a spin after 18°.
#[test]
fn a_blow_that_spins_a_car_is_not_undone_by_the_stability_aid() {
    for hz in TICK_RATES {
        for (grip, least) in [(0.0, 1.99), (1.0, 0.5)] {
            let mut rig = Rig::on_plane(&car(&[]), 25.0, hz);
            rig.sim.set_scales(CAR, Scales::default().with_grip(grip));
            rig.nudge(|body| body.angular_velocity.y = -2.0 * TAU);
            let turns = turns_over(&mut rig, 1.0);
            assert!(turns > least, "{turns} turns with a grip of {grip} at {hz} Hz");
        }
    }
}
