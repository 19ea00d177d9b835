//! Vehicle against vehicle. The conformance scenes have more.

use std::f32::consts::PI;

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::sim::{Event, RacerId};
use trackbound::vehicle::Controls;

use crate::rig::*;
use crate::roads;

#[test]
fn a_car_passes_through_another_while_it_is_a_ghost() {
    let entrant = |z: f32, yaw: Quat| {
        Entrant::new(car(&[]), free(vec3(0.0, RIDE_HEIGHT, z), yaw, yaw * Vec3::NEG_Z * 30.0))
            .with_driver(Driver::Coast)
    };
    for (was, is) in [(true, true), (false, true), (true, false)] {
        let pair = [entrant(0.0, Quat::IDENTITY).with_ghost(was), entrant(-20.0, Quat::from_rotation_y(PI))];
        let mut rig = Rig::of([roads::field()], pair, 60.0);
        rig.run(0.1).sim.set_ghost(CAR, is);
        let velocity = rig.run(1.0).body().velocity;
        assert_eq!(velocity.abs_diff_eq(Vec3::NEG_Z * 30.0, 1e-3), is, "{velocity}");
    }
}

/// Two craft side by side at 40 m/s, whose bumpers are a metre apart. The second is on the right.
fn abreast(hz: f64) -> Rig {
    let entrant =
        |x: f64| Entrant::new(preset("hover").lossless(), on_road(1000.0, x, 40.0)).with_driver(Driver::Coast);
    Rig::of([roads::field()], [entrant(0.0), entrant(3.0)], hz)
}

/// Runs for `seconds`, and gives each bump with the racer that was told of it.
fn bumps(rig: &mut Rig, seconds: f64) -> Vec<(RacerId, Event)> {
    let mut all = Vec::new();
    rig.watch(seconds, |rig| {
        all.extend(rig.sim.events().iter().filter(|(_, event)| matches!(event, Event::Bump { .. })))
    });
    all
}

#[test]
fn both_vehicles_are_told_once_of_a_bump_with_its_point_and_its_impulse() {
    for hz in TICK_RATES {
        let entrant = |z: f32, speed: f32| {
            Entrant::new(car(&[]), free(vec3(0.0, RIDE_HEIGHT, z), Quat::IDENTITY, Vec3::NEG_Z * speed))
                .with_driver(Driver::Coast)
        };
        let mut rig = Rig::of([roads::field()], [entrant(0.0, 20.0), entrant(-10.0, 10.0)], hz);
        let mut told = bumps(&mut rig, 0.7);
        // Pushing the other on is all one contact.
        told.extend(bumps(rig.drive(throttle(0.5)), 2.0));
        told.sort_by_key(|(id, _)| *id);
        assert_eq!(told.len(), 2, "{told:?} at {hz} Hz");
        for ((id, event), way) in told.into_iter().zip([1.0, -1.0]) {
            let Event::Bump { other, point, impulse, speed, is_attacked, .. } = event else { unreachable!() };
            assert!(other.0 == 1 - id.0 && !is_attacked && (speed - 10.0).abs() < 0.01);
            assert!(impulse.abs_diff_eq(Vec3::Z * way * 6000.0, 20.0), "{impulse} at {hz} Hz");
            assert!(point.abs_diff_eq(vec3(0.0, RIDE_HEIGHT, -14.6), 0.02), "{point} at {hz} Hz");
        }
        let gap = rig.body().position.distance(rig.sim.racers()[1].body().position) - 3.6;
        assert!(gap.abs() < 0.02, "{gap} m at {hz} Hz");
    }
}

/// The lunge is at 14 m/s, and has three times the weight, so the rival leaves at three quarters of that.
#[test]
fn a_side_attack_shoves_a_rival_aside_and_leaves_the_attacker_on_its_course() {
    for hz in TICK_RATES {
        let mut rig = abreast(hz);
        let attack = Controls::default().with_strafe(1e-3).with_attack(true);
        let told = bumps(rig.drive(attack), 0.15);
        let (_, Event::Bump { impulse, is_attacked, .. }) = told.iter().find(|(id, _)| *id != CAR).unwrap() else {
            unreachable!()
        };
        assert!(is_attacked);
        assert_near(impulse.x / 700.0, 10.5, 0.04, format_args!("the shove at {hz} Hz"));
        rig.run(0.15);
        assert!(!rig.vehicle().is_attacking() && rig.body().velocity.x.abs() < 0.5, "{:?}", rig.body());

        // Holding the button is one attack, and a press must wait for the recovery.
        let is_attack =
            |event: &trackbound::vehicle::Event| matches!(event, trackbound::vehicle::Event::Attacked { .. });
        assert!(!rig.drive(Controls::default()).run(0.1).drive(attack).listen(2.0).iter().any(is_attack));
        assert!(rig.drive(Controls::default()).run(0.1).drive(attack).listen(0.1).iter().any(is_attack));
    }
}
