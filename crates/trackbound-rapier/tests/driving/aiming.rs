//! Aiming a jump, and levelling to where it will end.

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::layout::{Layout, Piece, Site};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid};
use trackbound::track::{Detail, Section, Track};
use trackbound::vehicle::{Controls, State};

use crate::rig::*;
use crate::roads;

/// A craft with no losses that has flown for a second from high up, level at 50 m/s.
fn flown(controls: Controls, hz: f64) -> Rig {
    let mut rig =
        Rig::off_road(&preset("hover").lossless(), free(Vec3::Y * 500.0, Quat::IDENTITY, Vec3::NEG_Z * 50.0), hz);
    rig.drive(controls).run(1.0);
    rig
}

#[test]
fn a_hovercraft_glides_and_dives_by_its_share_of_the_weight_and_gains_no_energy() {
    for hz in TICK_RATES {
        for (pitch, weights) in [(0.0, 1.0), (1.0, 0.4), (-0.25, 1.5)] {
            let rig = flown(Controls::default().with_pitch(pitch), hz);
            let drop = 500.0 - rig.body().position.y;
            assert_near(drop, 0.5 * weights * G, 0.02, format_args!("the drop with a pitch of {pitch} at {hz} Hz"));
            assert_near(rig.speed().powi(2), 2500.0 + 2.0 * G * drop, 0.002, "the energy");
        }
    }
}

#[test]
fn a_hovercraft_strafes_in_the_air_up_to_its_strafe_speed() {
    for hz in TICK_RATES {
        let mut rig = flown(Controls::default().with_strafe(-1.0), hz);
        assert_near(rig.body().position.x, -(10.0 - 0.5 * 10.0 * 10.0 / 12.0), 0.01, format_args!("{hz} Hz"));
        assert_near(rig.run(2.0).body().velocity.x, -10.0, 0.01, "the sideways speed");
    }
}

/// A flat run into a ramp of this `radius` that ends going straight up.
fn quarter_pipe(radius: f64) -> Track {
    let pieces = [Piece::straight(6.0), Piece::pitch(90_f64.to_radians(), radius).with_ease(0.0), Piece::straight(0.3)];
    Layout::on(Site::default().with_section(Section::flat(8.0)), &pieces).unwrap().builder().build().unwrap()
}

/// The board used to level to the horizon, and come down on its tail.
#[test]
fn a_board_that_leaves_a_vertical_ramp_comes_back_down_it_on_its_wheels() {
    for hz in TICK_RATES {
        for (radius, speed) in [(3.0, 9.0), (3.0, 10.0), (4.5, 12.0)] {
            for is_mesh in [false, true] {
                let ramp = quarter_pipe(radius);
                let board = preset("board").lossless();
                let mut rig = Rig::new(&ramp, &board, on_road(2.0, 0.0, speed), hz);
                if is_mesh {
                    let mesh = roads::mesh_prop(&ramp.mesh(Detail::Rings(120)).unwrap());
                    let start = trackbound::vehicle::Start::Free(rig.body());
                    rig = Rig::off_road(&board, start, hz).with_prop(mesh);
                }
                rig.until(3.0, |rig| rig.vehicle().state() == State::Air && rig.body().position.y > radius as f32);
                rig.until(5.0, |rig| rig.body().position.y < 0.15);
                let figures =
                    format!("{radius} m at {speed} m/s, {hz} Hz, mesh {is_mesh}: {:?} {}", rig.tally(), rig.speed());
                println!("{figures}");
                assert!(
                    rig.tally().hull_strikes == 0 && rig.speed() > 0.9 * speed && rig.body().up().y > 0.9,
                    "{figures}"
                );
            }
        }
    }
}

#[test]
fn a_jump_levels_to_the_slope_that_it_will_land_on_and_not_to_a_wall_in_its_way() {
    let slope = Quat::from_rotation_x(-0.5);
    for hz in TICK_RATES {
        for name in ["kart", "hover"] {
            let entrant = Entrant::new(preset(name), free(Vec3::ZERO, Quat::IDENTITY, vec3(0.0, 5.0, -25.0)));
            let jump = || Rig::of([], [entrant.clone().with_driver(Driver::Coast)], hz);
            let mut rig = jump().with_slab(Vec3::NEG_Y * 3.0, slope);
            assert!(rig.run(2.0).body().up().angle_between(slope * Vec3::Y) < 0.05, "{name} at {hz} Hz");
            assert_eq!(rig.vehicle().state(), State::Air);

            let mut rig = jump().with_prop(Prop::new(Solid::Box(vec3(100.0, 200.0, 1.0)), Vec3::NEG_Z * 60.0));
            assert!(rig.run(2.0).body().up().y > 0.999, "{name} at {hz} Hz");
        }
    }
}
