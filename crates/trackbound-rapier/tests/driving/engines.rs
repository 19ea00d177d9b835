//! An engine that revs: its inertia, the clutch, neutral, wheelspin, lock-up and engine braking.

use std::f32::consts::TAU;

use trackbound::Graph;
use trackbound::glam::{Quat, Vec3};
use trackbound::race::Rules;
use trackbound::scene::{Prop, Solid};
use trackbound::vehicle::{Controls, Event, Settings};

use crate::rig::*;

const RPM: f32 = 60.0 / TAU;
const INERTIA: f32 = 0.4;
const MASS: f32 = 850.0;
const RADIUS: f32 = 0.35;

/// The `fast` car with no losses, a known inertia and a flat 500 N·m.
fn plain() -> Settings {
    let mut settings = preset("fast").lossless().with_downforce_area(0.0);
    settings.gears.inertia = INERTIA;
    settings.gears.torque = Graph(vec![[0.0, 500.0]]);
    settings
}

fn on_ice(settings: &Settings, speed: f32, hz: f64) -> Rig {
    let start = free(Vec3::Y * ride_height(settings), Quat::IDENTITY, Vec3::NEG_Z * speed);
    let mut ice = Prop::new(Solid::Plane, Vec3::ZERO);
    ice.grip = 0.1;
    Rig::off_road(settings, start, hz).with_prop(ice)
}

fn rpm(rig: &Rig) -> f32 {
    rig.vehicle().rpm().unwrap()
}

/// Under a torque that falls in a straight line to nothing at N, the revs close on N exponentially. With the throttle shut
/// they fall exponentially too, since the drag is in proportion to them.
#[test]
fn in_neutral_the_revs_rise_and_fall_as_a_flywheels_do() {
    let mut settings = plain();
    settings.gears.torque = Graph(vec![[0.0, 600.0], [12_000.0, 0.0]]);
    settings.engine.braking = 900.0;
    let rising_rate = 600.0 / 12_000.0 * RPM / INERTIA;
    let falling_rate = 900.0 * RADIUS / 3.5 / 9000.0 * RPM / INERTIA;
    for hz in TICK_RATES {
        for free_running in [Controls::default().with_neutral(true), Controls::default().with_clutch(1.0)] {
            let mut rig = Rig::on_plane(&settings, 0.0, hz);
            rig.drive(free_running.with_throttle(1.0)).run(0.5);
            let expected = 12_000.0 - 9000.0 * (-0.5 * rising_rate).exp();
            println!("{hz} Hz: {} rpm, and {expected} by the closed form", rpm(&rig));
            assert_near(rpm(&rig), expected, 0.002, format_args!("the revs at {hz} Hz"));
            assert_near(rpm(rig.run(2.0)), 9000.0, 1e-4, "the limiter");
            assert_near(rpm(rig.drive(free_running).run(2.0)), 9000.0 * (-2.0 * falling_rate).exp(), 0.002, "the fall");
            assert_near(rpm(rig.run(5.0)), 3000.0, 1e-4, "the idle");
            assert!(rig.speed() < 1e-3 && rig.vehicle().gear() == Some((!free_running.neutral).into()));
        }
    }
}

#[test]
fn the_engines_inertia_adds_to_the_mass_by_the_square_of_the_ratio() {
    let leverage = 11.0 / RADIUS;
    for hz in TICK_RATES {
        let gained = Rig::on_plane(&plain(), 12.0, hz).drive(throttle(0.5)).run(1.0).speed() - 12.0;
        assert_near(gained, 250.0 * leverage / (MASS + INERTIA * leverage * leverage), 0.005, format_args!("{hz} Hz"));
    }
}

/// With no matching of the revs, the clutch shares the momentum of the car and the engine between them.
#[test]
fn a_change_down_takes_the_engine_to_the_speed_of_the_new_gear() {
    let [third, second] = [6.1 / RADIUS, 7.9 / RADIUS];
    for hz in TICK_RATES {
        for rev_match in [true, false] {
            let mut settings = plain();
            settings.gears.rev_match = rev_match;
            settings.gears.ratios = vec![7.9, 6.1];
            settings.gears.clutch = 0.5;
            let mut rig = Rig::on_plane(&settings, 30.0, hz);
            rig.drive(Controls::default().with_shift(1)).run(1.0);
            let before = rig.speed();
            rig.drive(Controls::default().with_shift(-1)).run(1.0);
            let shared = before * (MASS + INERTIA * second * third) / (MASS + INERTIA * second * second);
            let expected = if rev_match { before } else { shared };
            println!(
                "{hz} Hz: {} m/s and {} rpm, for {expected} and {}",
                rig.speed(),
                rpm(&rig),
                expected * second * RPM
            );
            assert_near(rig.speed(), expected, 0.002, format_args!("the speed at {hz} Hz"));
            assert_near(rpm(&rig), expected * second * RPM, 0.002, format_args!("the revs at {hz} Hz"));
        }
    }
}

#[test]
fn a_change_down_that_would_pass_the_limiter_is_refused() {
    for hz in TICK_RATES {
        let mut rig = Rig::on_plane(&preset("fast"), 80.0, hz);
        let mut events = Vec::new();
        for _ in 0..6 {
            events.extend(rig.drive(Controls::default().with_shift(-1)).listen(0.1));
            assert!(rpm(rig.drive(Controls::default()).run(0.1)) <= 9000.0);
        }
        assert!(events.iter().any(|event| matches!(event, Event::ShiftRefused { .. })), "{events:?}");
        assert_eq!(rig.vehicle().gear(), Some(5), "{hz} Hz");
    }
}

#[test]
fn engine_braking_grows_with_the_square_of_the_ratio() {
    let mut settings = plain();
    settings.engine.braking = 600.0;
    for hz in TICK_RATES {
        for (shifts, ratio) in [(0, 11.0), (1, 7.9), (2, 6.1)] {
            let mut rig = Rig::on_plane(&settings, 25.0, hz);
            for _ in 0..shifts {
                rig.drive(Controls::default().with_shift(1)).run(0.1).drive(Controls::default()).run(0.1);
            }
            let leverage = ratio / RADIUS;
            let per_speed = 600.0 * RADIUS / 3.5 / 9000.0 * RPM * leverage * leverage;
            let before = rig.run(0.2).speed();
            let rate = (before / rig.run(2.0).speed()).ln() / 2.0;
            assert_near(
                rate,
                per_speed / (MASS + INERTIA * leverage * leverage),
                0.01,
                format_args!("{ratio}, {hz} Hz"),
            );
        }
    }
}

#[test]
fn on_ice_the_engine_revs_and_the_wheels_spin_unless_traction_control_holds_it_back() {
    for hz in TICK_RATES {
        for name in ["fast", "heavy"] {
            let mut settings = preset(name);
            let limiter = settings.gears.limiter;
            let mut rig = on_ice(&settings, 0.0, hz);
            rig.drive(throttle(1.0)).run(1.0);
            let tread = limiter / RPM / settings.gears.ratios[0] * settings.wheels[2].radius;
            assert_near(rpm(&rig), limiter, 0.001, format_args!("{name}'s revs at {hz} Hz"));
            assert_near(rig.wheel(2).skid, tread - rig.speed(), 0.02, format_args!("{name}'s skid at {hz} Hz"));
            let spin = rig.wheel(2).spin;
            assert_near(
                (rig.run(0.5).wheel(2).spin - spin) as f32,
                0.5 * tread / settings.wheels[2].radius,
                0.02,
                "spin",
            );

            settings.gears.traction_control = true;
            let mut aided = on_ice(&settings, 12.0, hz);
            let skid = aided.drive(throttle(1.0)).peak(2.0, |rig| rig.wheel(2).skid);
            assert!(skid < 1.0 && aided.speed() > 12.5, "{name} at {hz} Hz: {skid}, {}", aided.speed());
        }
    }
}

#[test]
fn the_engine_revs_in_the_air_and_on_the_grid() {
    for hz in TICK_RATES {
        let mut rig = Rig::off_road(&preset("fast"), free(Vec3::Y * 100.0, Quat::IDENTITY, Vec3::ZERO), hz);
        assert_near(rpm(rig.drive(throttle(1.0)).run(1.0)), 9000.0, 1e-3, "the revs in the air");

        let mut rig = Rig::on_plane(&preset("fast"), 0.0, hz);
        let mut rules = Rules::default();
        rules.countdown = 2.0;
        rig.sim.set_rules(rules).unwrap();
        assert!(rig.drive(throttle(1.0)).drift_over(1.9) < 1e-3);
        assert_near(rpm(&rig), 9000.0, 1e-3, "the revs on the grid");
        assert!(rig.run(0.3).wheel(2).skid > 5.0 && rig.speed() > 2.0, "{hz} Hz: {:?}", rig.wheel(2));
    }
}

#[test]
fn without_the_aid_the_brake_locks_the_wheels_which_then_neither_steer_nor_stop_as_well() {
    for hz in TICK_RATES {
        let stop = |anti_lock: bool| {
            let mut settings = car(&[("tyres.friction", 1.0), ("wheels.grip", 1.0), ("brakes.force", 40_000.0)]);
            settings.brakes.anti_lock = anti_lock;
            let mut rig = Rig::on_plane(&settings, 30.0, hz);
            let skid = rig.run(0.2).drive(Controls::default().with_brake(1.0)).run(0.5).wheel(0).skid;
            let before = rig.speed();
            let slowing = 2.0 * (before - rig.run(0.5).speed());
            let radius = rig.drive(Controls::default().with_brake(1.0).with_steer(0.3)).radius_over(0.5);
            (skid, slowing, radius.abs())
        };
        let (skid, slowing, radius) = stop(false);
        assert!(skid > 20.0 && radius > 2000.0, "{hz} Hz: {skid} m/s of skid, {radius} m");
        assert_near(slowing, 0.8 * G, 0.01, "the locked deceleration");
        let (skid, slowing, radius) = stop(true);
        assert!(skid < 0.1 && radius < 200.0, "{hz} Hz: {skid} m/s of skid, {radius} m");
        assert_near(slowing, G, 0.01, "the aided deceleration");
    }
}

/// A sound's pitch follows the revs, so they must not leap from one tick to the next.
#[test]
fn the_revs_change_smoothly_through_the_gears() {
    for name in ["heavy", "bike"] {
        let gears = preset(name).gears;
        let mut rig = Rig::on_plane(&preset(name), 0.0, 240.0);
        let mut last = rpm(&rig);
        let mut fastest = 0.0_f32;
        for controls in [throttle(1.0), Controls::default().with_brake(0.5)] {
            rig.drive(controls)
                .watch(20.0, |rig| fastest = fastest.max((rpm(rig) - std::mem::replace(&mut last, rpm(rig))).abs()));
        }
        assert!(fastest < 0.03 * gears.limiter, "{name}: {fastest} rpm in a tick");
    }
}
