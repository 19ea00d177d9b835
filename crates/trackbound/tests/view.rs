//! The cameras, the key ramps and the default meshes.

use std::f32::consts::TAU;

use trackbound::glam::{Quat, Vec3};
use trackbound::vehicle::{Controls, PRESETS, Settings};
use trackbound::view::{CameraTarget, ChaseCamera, ChaseSettings, Colour, KeyRamps, hull_mesh, wheel_mesh};

const FRAME_RATES: [f32; 4] = [30.0, 60.0, 120.0, 240.0];

/// The angle from straight behind the origin to where the `eye` is, seen from above, in radians.
fn bearing(eye: Vec3) -> f32 {
    eye.x.atan2(eye.z)
}

/// The camera eases exponentially, so after one lag it has swung 1 − 1/e of the way, at any frame rate.
#[test]
fn the_chase_camera_swings_into_line_at_the_same_pace_at_every_frame_rate() {
    let turn = 0.5;
    let mut settings = ChaseSettings::default();
    settings.lag = 0.2;
    for rate in FRAME_RATES {
        let mut camera = ChaseCamera::default();
        let facing = |yaw: f32| CameraTarget::new(Vec3::ZERO, Quat::from_rotation_y(yaw), Vec3::ZERO);
        let mut eye = camera.follow(&facing(0.0), &settings, rate.recip()).0;
        for _ in 0..(settings.lag * rate).round() as u32 {
            eye = camera.follow(&facing(turn), &settings, rate.recip()).0;
        }
        let expected = turn * (1.0 - (-1.0_f32).exp());
        assert!((bearing(eye) - expected).abs() < 0.01 * turn, "{} rad at {rate} Hz, and not {expected}", bearing(eye));
    }
}

#[test]
fn the_chase_camera_cuts_to_a_target_that_has_been_teleported() {
    let mut camera = ChaseCamera::default();
    let settings = ChaseSettings::default();
    camera.follow(&CameraTarget::new(Vec3::ZERO, Quat::IDENTITY, Vec3::ZERO), &settings, 0.01);
    let far = CameraTarget::new(Vec3::X * 100.0, Quat::from_rotation_y(0.25 * TAU), Vec3::ZERO);
    let (eye, rotation) = camera.follow(&far, &settings, 0.01);
    assert!((bearing(eye - far.position) - 0.25 * TAU).abs() < 1e-3, "{eye}");
    assert!((rotation * Vec3::NEG_Z).x < -0.9, "it looks the way that the target faces");
}

#[test]
fn a_key_steers_fully_in_300_ms_and_lets_go_in_80() {
    for rate in FRAME_RATES {
        let mut ramps = KeyRamps::default();
        let mut seconds_until = |steer: f32| {
            let keys = Controls::default().with_steer(steer);
            let frames = (1..1000).find(|_| (ramps.follow(keys, rate.recip()).steer - steer).abs() < 1e-5).unwrap();
            frames as f32 / rate
        };
        assert!((seconds_until(1.0) - 0.3).abs() < rate.recip(), "{rate} Hz");
        assert!((seconds_until(0.0) - 0.08).abs() < rate.recip(), "{rate} Hz");
    }
}

#[test]
fn each_presets_mesh_is_about_as_long_as_its_hull() {
    for (name, _) in PRESETS {
        let settings = Settings::preset(name).unwrap();
        let mesh = hull_mesh(&settings, Colour::livery(0)).painted;
        assert!(mesh.positions.len().is_multiple_of(3) && mesh.positions.len() == mesh.colours.len(), "{name}");
        let along = || mesh.positions.iter().map(|&[_, _, z]| z);
        let length = along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min);
        let ratio = length / settings.hull_shape().size().z;
        assert!((0.99..1.5).contains(&ratio), "{name}: {ratio}");
    }
}

#[test]
fn a_wheels_mesh_has_its_radius() {
    let positions = wheel_mesh(0.4).painted.positions;
    let radius = positions.iter().map(|&[_, y, z]| y.hypot(z)).fold(0.0, f32::max);
    assert!((radius - 0.4).abs() < 1e-6, "{radius}");
}

/// The values are those of the sRGB standard: 0x80 is 21.586% in linear light.
#[test]
fn a_screen_colour_becomes_linear() {
    let Colour([red, green, blue]) = Colour::hex(0xff8000);
    assert!((red - 1.0).abs() < 1e-6 && (green - 0.21586).abs() < 1e-5 && blue == 0.0);
}
