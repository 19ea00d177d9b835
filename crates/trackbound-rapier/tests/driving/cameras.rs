//! The chase camera among walls, ceilings and posts.

use trackbound::glam::{Vec3, vec3};
use trackbound::scene::{Movement, Prop, Solid};
use trackbound::view::{CameraTarget, ChaseCamera, ChaseSettings};

use crate::rig::*;

/// Where the camera is in each frame of so many `seconds`, and where it would be with nothing in its way.
fn eyes(rig: &mut Rig, seconds: f64) -> Vec<[Vec3; 2]> {
    let settings = ChaseSettings::default();
    let [mut careful, mut blind] = [ChaseCamera::default(); 2];
    let mut eyes = Vec::new();
    rig.watch(seconds, |rig| {
        let target = CameraTarget::of_racer(rig.racer(), rig.sim.tracks(), 1.0);
        let dt = rig.sim.dt() as f32;
        let (eye, _) = careful.follow_among(&target, &settings, dt, |probe| rig.sim.host().first_ground(probe));
        eyes.push([eye, blind.follow(&target, &settings, dt).0]);
    });
    eyes
}

#[test]
fn it_stays_in_front_of_a_wall_and_goes_back_to_its_place_as_the_car_leaves_that() {
    for (hz, name) in TICK_RATES.into_iter().flat_map(|hz| ["grip", "kart"].map(|name| (hz, name))) {
        let settings = preset(name);
        let face = 0.5 * settings.overall_size().z + 0.3;
        let wall = Prop::new(Solid::Box(vec3(30.0, 10.0, 0.1)), vec3(0.0, 5.0, face + 0.05));
        let mut rig = Rig::on_plane(&settings, 0.0, hz).with_prop(wall).with_controls(throttle(1.0));
        let eyes = eyes(&mut rig, 4.0);
        assert!(eyes[0][1].z > face && eyes.iter().all(|[eye, _]| eye.z < face - 0.25), "{name} at {hz} Hz");
        let [eye, free] = eyes[eyes.len() - 1];
        assert!(eye.distance(free) < 0.01, "{eye} and {free} for {name} at {hz} Hz");
    }
}

#[test]
fn it_keeps_under_the_roof_of_a_tunnel() {
    for hz in TICK_RATES {
        let roof = Prop::new(Solid::Box(vec3(10.0, 4.0, 60.0)), vec3(0.0, 4.5, -50.0));
        let eyes = eyes(&mut Rig::on_plane(&preset("grip"), 25.0, hz).with_prop(roof), 5.0);
        let is_in_roof = |eye: Vec3| (-80.0..-20.0).contains(&eye.z) && eye.y > 2.5;
        assert!(eyes.iter().any(|&[_, free]| is_in_roof(free)), "at {hz} Hz");
        assert_eq!(eyes.iter().find(|&&[eye, _]| is_in_roof(eye)), None, "at {hz} Hz");
    }
}

#[test]
fn it_does_not_move_for_a_post_or_a_loose_crate() {
    let post = Prop::new(Solid::Box(vec3(0.2, 8.0, 0.2)), vec3(0.0, 4.0, 4.0));
    let loose =
        Prop::new(Solid::Box(Vec3::splat(3.0)), vec3(0.0, 1.5, 5.0)).with_movement(Movement::Free { mass: 90.0 });
    for prop in [post, loose] {
        let eyes = eyes(&mut Rig::on_plane(&preset("grip"), 0.0, 60.0).with_prop(prop), 0.5);
        assert!(eyes.iter().all(|[eye, free]| eye == free));
    }
}
