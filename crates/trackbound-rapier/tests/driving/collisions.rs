//! Car against car.

use std::f32::consts::PI;

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::vehicle::Body;

use crate::rig::*;
use crate::roads;

/// Two cars that meet at 60 m/s with their middles `apart`, on a course that is along no axis. The result is each
/// one's body in the first one's starting frame.
fn meeting(apart: f32, gap: f32, ghosts: bool, hz: f64) -> [Body; 2] {
    let course = Quat::from_rotation_y(0.6);
    let entrant = |at: Vec3, yaw: Quat| {
        let start = free(course * at + Vec3::Y * RIDE_HEIGHT, course * yaw, course * yaw * Vec3::NEG_Z * 30.0);
        Entrant::new(car(&[]), start).with_driver(Driver::Coast).with_ghost(ghosts)
    };
    let pair = [entrant(Vec3::ZERO, Quat::IDENTITY), entrant(vec3(apart, 0.0, -gap), Quat::from_rotation_y(PI))];
    let mut rig = Rig::of([roads::field()], pair, hz);
    rig.run(1.0);
    [0, 1].map(|index| {
        let (body, back) = (*rig.sim.racers()[index].body(), course.conjugate());
        Body { position: back * body.position, velocity: back * body.velocity, ..body }
    })
}

#[test]
fn cars_that_close_at_60_metres_a_second_never_pass_through_each_other() {
    for hz in TICK_RATES {
        for phase in 0..10 {
            let [first, second] = meeting(0.0, 20.0 + 0.21 * phase as f32, false, hz);
            assert!(first.position.z > second.position.z, "they swapped places at {hz} Hz");
            assert!(first.velocity.length().max(second.velocity.length()) < 5.0, "{first:?} at {hz} Hz");
        }
    }
}

#[test]
fn a_near_miss_is_no_hit() {
    for hz in TICK_RATES {
        for phase in 0..10 {
            let [first, _] = meeting(1.8 + 0.2, 20.0 + 0.21 * phase as f32, false, hz);
            assert!(first.velocity.abs_diff_eq(Vec3::NEG_Z * 30.0, 1e-3), "{} at {hz} Hz", first.velocity);
        }
    }
}

#[test]
fn ghosts_pass_through_each_other() {
    let [first, _] = meeting(0.0, 20.0, true, 60.0);
    assert!(first.velocity.abs_diff_eq(Vec3::NEG_Z * 30.0, 1e-3), "{}", first.velocity);
}
