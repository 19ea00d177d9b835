//! Car against car. The conformance scenes have solid ones.

use std::f32::consts::PI;

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::{Driver, Entrant};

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
