//! Pieces laid end to end.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use trackbound::glam::{DVec3, dvec3};
use trackbound::layout::{Layout, Piece, Site};
use trackbound::track::{Frame, Section, Track};

use crate::shapes::*;

fn end(track: &Track) -> Frame {
    track.frame(track.length())
}

fn middle(track: &Track) -> Frame {
    track.frame(0.5 * track.length())
}

/// A clothoid of length l into a radius r shifts the arc inwards by l²/24r − l⁴/2688r³, and its middle back by
/// l/2 − l³/240r².
#[test]
fn a_turn_is_a_clothoid_an_arc_and_a_clothoid() {
    let radius = 60.0_f64;
    let ease = 20.0_f64;
    let track = laid(&[Piece::turn(FRAC_PI_2, radius).with_ease(ease).with_bank(0.5)]);
    let shift = ease.powi(2) / (24.0 * radius) - ease.powi(4) / (2688.0 * radius.powi(3));
    let side = radius + shift + ease / 2.0 - ease.powi(3) / (240.0 * radius.powi(2));
    assert!(end(&track).position.abs_diff_eq(dvec3(side, 0.0, -side), 1e-4), "{:?}", end(&track));
    assert_within(track.length(), FRAC_PI_2 * radius + ease, 1e-6);
    for distance in along(&track, 300) {
        let expected = (distance.min(track.length() - distance) / ease).min(1.0) / radius;
        assert_within(track.curvature(distance).length(), expected, 1e-4);
    }
    assert_within(middle(&track).right.y, -0.5_f64.sin(), 1e-6);
    assert!(end(&track).up.abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn hills_dips_and_helices_reach_their_heights() {
    for (piece, height) in [(Piece::hill(15.0, 120.0), 15.0), (Piece::dip(9.0, 120.0), -9.0)] {
        let track = laid(&[piece]);
        assert!(middle(&track).position.abs_diff_eq(dvec3(0.0, height, -60.0), 1e-4));
        assert!(end(&track).position.abs_diff_eq(dvec3(0.0, 0.0, -120.0), 1e-9));
    }
    let helix = laid(&[Piece::helix(-2.0, 30.0, 24.0)]);
    assert!((end(&helix).position.y - 24.0).abs() < 1e-9 && end(&helix).forward.abs_diff_eq(DVec3::NEG_Z, 1e-9));
    assert!(peak(&helix, 2000, |distance| helix.frame(distance).right.y.abs()) < 1e-4);
    assert!(helix.curvature(100.0).dot(helix.frame(100.0).right) < 0.0, "a negative helix turns left");
}

#[test]
fn a_loop_is_upside_down_at_its_radius_and_clears_its_own_entry() {
    let track = laid(&[Piece::vertical_loop(20.0).with_shift(0.0)]);
    assert!(middle(&track).up.abs_diff_eq(DVec3::NEG_Y, 1e-6));
    assert_within(track.curvature(0.5 * track.length()).length(), 1.0 / 20.0, 1e-4);
    assert!(end(&track).position.y.abs() < 1e-9 && end(&track).up.abs_diff_eq(DVec3::Y, 1e-9));

    let track = laid(&[Piece::vertical_loop(20.0)]);
    let entry = along(&track, 400).take(130);
    let exit = along(&track, 400).skip(270);
    let entry: Vec<DVec3> = entry.map(|distance| track.frame(distance).position).collect();
    let gaps = exit
        .flat_map(|at| entry.iter().map(move |point| (*point, at)))
        .map(|(point, at)| point.distance(track.frame(at).position));
    assert!(gaps.fold(f64::MAX, f64::min) > 12.0);
}

#[test]
fn a_corkscrew_faces_its_axis_and_a_roll_stays_on_its_line() {
    let track = laid(&[Piece::corkscrew(1.0, 150.0, 6.0)]);
    for frame in along(&track, 200).map(|distance| track.frame(distance)) {
        let to_axis = dvec3(0.0, 6.0, frame.position.z) - frame.position;
        assert!((to_axis.length() - 6.0).abs() < 1e-4 && degrees(frame.up, to_axis / 6.0) < 2.5, "{frame:?}");
    }
    let track = laid(&[Piece::roll(PI, 80.0), Piece::straight(80.0)]);
    assert!(track.frame(40.0).up.abs_diff_eq(DVec3::X, 1e-6) && end(&track).up.abs_diff_eq(DVec3::NEG_Y, 1e-9));
    assert!(peak(&track, 100, |distance| track.frame(distance).position.truncate().length()) < 1e-9);
}

#[test]
fn a_track_that_goes_straight_down_keeps_its_heading() {
    let track = laid(&[Piece::turn(FRAC_PI_2, 40.0), Piece::pitch(-FRAC_PI_2, 30.0), Piece::straight(100.0)]);
    assert!(end(&track).forward.abs_diff_eq(DVec3::NEG_Y, 1e-9) && end(&track).up.abs_diff_eq(DVec3::X, 1e-6));
}

#[test]
fn no_join_has_a_step_in_curvature_or_twist_and_the_last_piece_closes() {
    let pieces = [
        Piece::straight(60.0).with_rise(5.0),
        Piece::vertical_loop(18.0),
        Piece::turn(-2.0, 50.0).with_bank(-0.7).with_section(Section::flat(16.0)),
        Piece::hill(10.0, 100.0),
        Piece::corkscrew(-1.0, 120.0, 5.0),
        Piece::helix(1.0, 40.0, 20.0),
        Piece::roll(2.0, 70.0),
        Piece::pitch(0.3, 60.0),
        Piece::close(50.0),
    ];
    let named: Vec<Piece> = pieces.into_iter().zip(0..).map(|(piece, i)| piece.with_name(format!("{i}"))).collect();
    let track = laid(&named);
    assert!(track.is_closed() && track.names().count() == 18 && track.warnings().is_empty());
    for (name, join) in track.names() {
        let [before, after] = [join - 1e-3, join + 1e-3];
        assert!(track.curvature(before).distance(track.curvature(after)) < 1e-4, "at {name}");
        assert!((track.twist(before) - track.twist(after)).abs() < 1e-4, "at {name}");
        assert!(degrees_apart(&track.frame(before), &track.frame(after)) < 0.01, "at {name}");
    }
    assert_eq!(track.section(-1e-3).width().round(), 12.0);
}

#[test]
fn closing_takes_the_short_way_and_finds_one_from_anywhere() {
    let half_oval = [Piece::straight(100.0), Piece::turn(PI, 40.0), Piece::straight(100.0)];
    let oval = laid(&[&half_oval[..], &[Piece::close(40.0)]].concat());
    assert_within(oval.length(), 200.0 + 2.0 * (PI * 40.0 + 20.0), 1e-3);
    let whole = [Piece::straight(100.0), Piece::turn(PI, 40.0), Piece::straight(100.0), Piece::turn(PI, 40.0)];
    assert!(
        laid(&whole).is_closed()
            && laid(&[&whole[..], &[Piece::close(9.0)]].concat()).length() == laid(&whole).length()
    );

    for length in [0.01, 5.0, 60.0, 900.0] {
        for angle in (1..12).map(|step| TAU * f64::from(step) / 11.0 - PI) {
            let track =
                laid(&[Piece::straight(length).with_rise(0.1 * length), Piece::turn(angle, 30.0), Piece::close(30.0)]);
            let bend =
                peak(
                    &track,
                    500,
                    |distance| if distance > 2.0 * length { track.curvature(distance).length() } else { 0.0 },
                );
            assert!(track.is_closed() && bend < 1.05 / 30.0, "{length} m, {angle}: {bend}");
        }
    }
}

#[test]
fn wrong_pieces_are_refused_by_number() {
    let refusal = |pieces: &[Piece]| Layout::new(pieces).unwrap_err().to_string();
    assert!(refusal(&[Piece::straight(5.0), Piece::turn(1.0, f64::NAN)]).starts_with("pieces[1].radius: NaN"));
    assert!(refusal(&[Piece::close(9.0), Piece::straight(5.0)]).starts_with("pieces[0]: only the last"));
    assert!(
        refusal(&[Piece::straight(6e5), Piece::straight(6e5)])
            .starts_with("pieces[1]: this is past the limit of 1000 km")
    );
    assert!(refusal(&[]).contains("at least one"));
}

#[test]
fn a_section_that_a_layout_could_not_use_is_refused() {
    let pieces = [Piece::straight(100.0)];
    let error = Layout::new(&pieces).unwrap().builder().with_section(Section::road(20.0)).build().unwrap_err();
    assert!(error.to_string().contains("Site::with_section"), "{error}");
    let layout = Layout::on(Site::default().with_section(Section::road(20.0)), &pieces).unwrap();
    assert_eq!(layout.builder().build().unwrap().section(50.0), Section::flat(20.0).with_barriers(1.2, 1.2));
}

#[test]
fn a_loop_shifts_by_a_roads_width_or_by_a_trains_whenever_the_kind_is_given() {
    use trackbound::layout::Site;
    use trackbound::track::Kind;

    let pieces = [Piece::straight(30.0), Piece::vertical_loop(8.0).with_name("loop"), Piece::straight(30.0)];
    let unknown = Layout::new(&pieces).unwrap();
    let known = Layout::on(Site::default().with_kind(Kind::Coaster), &pieces).unwrap();
    let builders =
        [(unknown.builder(), 19.0), (unknown.builder().with_kind(Kind::Coaster), 3.0), (known.builder(), 3.0)];
    for (builder, shift) in builders {
        let track = builder.build().unwrap();
        assert!((track.position(track.length()).x - shift).abs() < 1e-6);
        let piece = track.piece_at(50.0).unwrap();
        assert_eq!(piece.to_string(), "piece 2 (loop \"loop\")");
        assert_eq!([piece.from, piece.to], ["loop", "loop.end"].map(|name| track.locate(name).unwrap()));
    }
}
