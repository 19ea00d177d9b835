//! What the bank is measured from, and placement.

use std::f64::consts::FRAC_PI_2;

use trackbound::glam::{DQuat, DVec3, dvec3};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{AutoBank, Mark, Roll, Track};

use crate::shapes::*;

#[test]
fn a_transported_frame_never_twists_and_a_circuit_spreads_what_is_left() {
    let helix = Helix { radius: 30.0, rise: 60.0, turns: 2.0 };
    let open = Track::builder(&helix).with_roll(Roll::Transport).build().unwrap();
    assert!(peak(&open, 1000, |distance| open.twist(distance).abs()) < 1e-5);
    // It falls behind the level frame by the helix's torsion.
    let torsion = std::f64::consts::TAU * 60.0 / (helix.length() / 2.0).powi(2);
    assert_within(
        degrees(open.frame(100.0).right, road(&helix, 1.0).frame(100.0).right),
        (100.0 * torsion).to_degrees(),
        0.01,
    );

    let circuit = Track::builder(&saddle()).with_roll(Roll::Transport).build().unwrap();
    assert!(circuit.twist(0.0).abs() > 1e-5);
    assert!(peak(&circuit, 1000, |distance| (circuit.twist(distance) - circuit.twist(0.0)).abs()) < 1e-5);
    assert!(degrees_apart(&circuit.frame(-1e-3), &circuit.frame(1e-3)) < 0.01);
}

#[test]
fn up_directions_are_met_at_their_marks() {
    let ups = [DVec3::Y, dvec3(1.0, 1.0, 0.0), DVec3::X, dvec3(0.2, -1.0, 0.0)];
    let curve = spline(&[[0., 0., 0.], [5., 3., -50.], [0., 9., -100.], [-9., 0., -150.]], false);
    let marks = ups.iter().zip(0..).map(|(&up, i)| Mark::at(i.into()).with_up(up).with_name(format!("{i}")));
    let track = Track::builder(&curve).with_marks(marks).build().unwrap();
    for ((_, distance), up) in track.names().zip(ups) {
        let frame = track.frame(distance);
        assert!(degrees(frame.up, up.reject_from(frame.forward).normalize()) < 1e-4);
    }
}

#[test]
fn a_design_speed_banks_a_bend_by_the_closed_form_and_rolls_in_gently() {
    let pieces = [Piece::straight(100.0), Piece::turn(-3.0, 80.0).with_ease(0.0), Piece::hill(30.0, 100.0)];
    let bake = |auto: AutoBank| Layout::new(&pieces).unwrap().builder().with_auto_bank(auto).build().unwrap();
    let bank = |track: &Track, distance: f64| -track.frame(distance).right.y.asin().to_degrees();
    let track = bake(AutoBank::new(30.0));
    assert_within(bank(&track, 220.0), -(30.0 * 30.0 / 80.0 / 9.80665_f64).atan().to_degrees(), 0.01);
    assert!(bank(&track, 50.0).abs() < 1e-9 && track.frame(400.0).up.y > 0.5, "a crest must not flip it");
    assert!(peak(&track, 2000, |distance| 30.0 * track.twist(distance).abs()) < 1.5);
    assert_within(bank(&bake(AutoBank::new(90.0).with_limit(0.5)), 220.0), -0.5_f64.to_degrees(), 0.01);
}

#[test]
fn a_placed_track_is_the_same_track_moved() {
    let position = dvec3(500.0, 20.0, -300.0);
    let rotation = DQuat::from_rotation_z(FRAC_PI_2);
    let plain = road(&saddle(), 12.0);
    let placed = Track::builder(&saddle()).with_placement(position, rotation).build().unwrap();
    for distance in along(&plain, 50).skip(1).take(49) {
        let plain = plain.frame(distance);
        let moved = placed.frame(distance);
        assert!(
            moved.position.abs_diff_eq(position + rotation * plain.position, 1e-9)
                && moved.up.abs_diff_eq(rotation * plain.up, 1e-9)
        );
        assert_within(placed.project(moved.position).place.distance, distance, 1e-6);
    }
}
