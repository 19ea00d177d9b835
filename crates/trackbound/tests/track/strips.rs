//! Kerbs, verges and run-off beside a road.

use std::collections::HashMap;
use std::f64::consts::{FRAC_PI_2, PI};

use trackbound::glam::{DVec3, Vec3, dvec3};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{
    Junction, MAX_STRIPS, Mark, Mesh, Network, Part, Place, Section, Side, Strip, StripSide, Track, TrackId, Warning,
    Zone,
};

use crate::shapes::*;

/// A kerb 1 m wide and 5 cm high, 3 m of verge and 10 m of run-off. On a 12 m road they end at 7, 10 and 20 m.
fn usual_strips() -> [Strip; 3] {
    [Strip::verge(), Strip::run_off(), Strip::kerb()]
}

/// A level road 200 m long, from the origin along −Z, and 12 m wide.
fn straight_with(strips: impl IntoIterator<Item = Strip>, zones: impl IntoIterator<Item = Zone>) -> Track {
    Layout::new(&[Piece::straight(200.0)]).unwrap().builder().with_strips(strips).with_zones(zones).build().unwrap()
}

/// A twisted circuit, with a kerb that runs over its start.
fn twisted() -> Track {
    let marks = [Mark::at(0.0).with_bank(0.0), Mark::at(2.0).with_bank(0.9)];
    let strips = [Strip::verge(), Strip::kerb().with_height(0.1).with_stretch(300.0, 120.0)];
    Track::builder(&saddle()).with_marks(marks).with_strips(strips).build().unwrap()
}

/// The height of the usual kerb at an `offset`: ramps 25 cm wide on each side of a flat top.
fn kerb_height(offset: f64) -> f64 {
    (0.2 * (0.5 - (offset.abs() - 6.5).abs())).clamp(0.0, 0.05)
}

fn area(mesh: &Mesh) -> f64 {
    let corner = |index: u32| Vec3::from(mesh.positions[index as usize]).as_dvec3();
    let facing_up = |&[a, b, c]: &[u32; 3]| 0.5 * (corner(b) - corner(a)).cross(corner(c) - corner(a)).y;
    mesh.triangles.iter().map(facing_up).sum()
}

#[test]
fn kerbs_lie_next_to_the_road_and_other_strips_follow_in_order() {
    let track = straight_with(usual_strips(), []);
    let expected = [(5.9, None, 1.0), (6.5, Some(2), 0.9), (7.1, Some(0), 0.6), (19.9, Some(1), 0.5)];
    for (reach, strip, grip) in expected {
        for offset in [-reach, reach] {
            let place = Place::new(100.0, offset, 0.0);
            assert_eq!((track.conditions(place).strip, track.conditions(place).grip), (strip, grip));
            assert!(track.is_between_edges(place));
            assert_eq!(track.is_on_road_proper(place), strip.is_none());
        }
    }
    assert!(!track.is_between_edges(Place::new(100.0, 20.1, 0.0)));
    assert_eq!((track.section(0.0).width(), track.outer_section(0.0).width()), (12.0, 40.0));
}

#[test]
fn the_surface_projections_and_rays_all_find_a_kerbs_height() {
    let tracks = Network::new([straight_with(usual_strips(), [])]);
    let track = &tracks.tracks()[0];
    for offset in (-800..800).map(|centimetres| f64::from(centimetres) / 100.0 + 0.003) {
        let height = kerb_height(offset);
        let slope = (kerb_height(offset + 1e-4) - height) / 1e-4;
        let normal = dvec3(-slope, 1.0, 0.0).normalize();
        let surface = track.surface(Place::new(50.0, offset, 0.0));
        assert_within(surface.position.y, height, 1e-9);
        assert!(degrees(surface.up, normal) < 1e-4);

        let above = dvec3(offset, 1.0, -50.0);
        for projection in [track.project(above), track.project_near(above, 49.0)] {
            assert_within(projection.place.height, 1.0 - height, 1e-6);
            assert_within(projection.surface.position.y, height, 1e-6);
        }
        assert_within(track.place_near(above, 49.0).height, 1.0 - height, 1e-6);

        let hit = tracks.cast_ray(above, DVec3::NEG_Y, 5.0).unwrap();
        assert_within(hit.travel, 1.0 - height, 1e-5);
        assert!(degrees(hit.normal, normal) < 0.01, "{hit:?}");
    }
}

#[test]
fn a_low_ray_meets_a_kerbs_ramp_and_a_ball_rests_on_its_corner() {
    let tracks = Network::new([straight_with(usual_strips(), [])]);
    let low = tracks.cast_ray(dvec3(0.0, 0.02, -50.0), DVec3::X, 50.0).unwrap();
    assert_within(low.travel, 6.0 + 0.02 / 0.2, 1e-4);
    let ball = tracks.cast_sphere(dvec3(6.22, 2.0, -50.0), DVec3::NEG_Y, 5.0, 0.3).unwrap();
    assert_within(2.0 - ball.travel, 0.05 + (0.3_f64.powi(2) - 0.03_f64.powi(2)).sqrt(), 1e-5);
    let high = tracks.cast_ray(dvec3(0.0, 0.5, -50.0), DVec3::NEG_X, 50.0).unwrap();
    assert_eq!(high.part, Part::Barrier(Side::Left));
    assert_within(high.travel, 20.0, 1e-5);
}

/// The rays come in at a slant, from both sides and both ends. A projection is good to 0.5 mm.
#[test]
fn rays_and_projections_come_back_to_their_places_on_a_twisted_tapering_kerb() {
    let tracks = Network::new([twisted()]);
    let track = &tracks.tracks()[0];
    let on_tapers = (0..400).flat_map(|step| [298.0, 118.0].map(|start| start + f64::from(step) / 100.0));
    for (case, distance) in along(track, 2000).chain(on_tapers).enumerate() {
        let offset = (5.8 + (case % 29) as f64 * 0.0501) * if case % 2 == 0 { 1.0 } else { -1.0 };
        let place = Place::new(distance, offset, 0.4);
        let found = track.project(track.surface(place).position).place;
        let apart = dvec3(track.ahead(found.distance, distance), found.offset - offset, found.height - 0.4);
        assert!(apart.length() < 5e-4, "{found:?} for {place:?}");

        let target = track.surface(Place { height: 0.0, ..place });
        let lean = target.right * ((case % 3) as f64 - 1.0) * 0.5 + target.forward * ((case % 5) as f64 - 2.0) * 0.3;
        let back = (target.up + lean).normalize();
        let hit = tracks.cast_ray(target.position + back, -back, 5.0).unwrap();
        assert!((hit.travel - 1.0).abs() < 1e-3, "{hit:?} for {place:?}");
    }
}

#[test]
fn a_strip_over_a_stretch_has_half_its_width_at_each_end_and_the_barrier_follows_it() {
    let run_off = Strip::run_off().with_side(StripSide::Right).with_stretch(50.0, 150.0).with_taper(20.0);
    let tracks = Network::new([straight_with([run_off], [])]);
    for (distance, edge) in [(39.0, 6.0), (50.0, 11.0), (61.0, 16.0), (139.0, 16.0), (150.0, 11.0), (161.0, 6.0)] {
        let from = dvec3(0.0, 0.5, -distance);
        assert_within(tracks.cast_ray(from, DVec3::X, 50.0).unwrap().travel, edge, 1e-3);
        assert_within(tracks.cast_ray(from, DVec3::NEG_X, 50.0).unwrap().travel, 6.0, 1e-3);
    }
}

#[test]
fn two_strips_that_meet_end_to_end_keep_the_barrier_straight() {
    let grass = Strip::verge().with_stretch(0.0, 100.0);
    let track = straight_with([grass, Strip::run_off().with_width(3.0).with_stretch(100.0, "end")], []);
    assert!(peak(&track, 2000, |distance| (track.outer_section(distance).right - 9.0).abs()) < 1e-9);
}

#[test]
fn the_inside_and_the_outside_of_a_bend_follow_the_way_that_it_turns() {
    let pieces = [Piece::turn(FRAC_PI_2, 60.0).with_name("right"), Piece::turn(-FRAC_PI_2, 60.0).with_name("left")];
    let strips = ["right", "left"].into_iter().flat_map(|bend| {
        [Strip::kerb().with_side(StripSide::Inside), Strip::verge().with_side(StripSide::Outside)]
            .map(|strip| strip.with_stretch(bend, format!("{bend}.end").as_str()))
    });
    let track = Layout::new(&pieces).unwrap().builder().with_strips(strips).build().unwrap();
    let strip_at = |at: &str, offset| track.conditions(Place::new(track.locate(at).unwrap(), offset, 0.0)).strip;
    assert_eq!([strip_at("right + 50", 6.5), strip_at("right + 50", -6.5)], [Some(0), Some(1)]);
    assert_eq!([strip_at("left + 50", -6.5), strip_at("left + 50", 6.5)], [Some(2), Some(3)]);
}

#[test]
fn strips_are_narrowed_inside_a_tight_bend_and_the_road_is_not() {
    let circle = Helix { radius: 15.0, rise: 0.0, turns: 1.0 };
    let track = Track::builder(&circle).with_strips(usual_strips()).build().unwrap();
    for distance in along(&track, 100) {
        assert!((0.89 * 15.0..=0.9 * 15.0).contains(&track.outer_section(distance).right));
        assert_eq!((track.section(distance).right, track.outer_section(distance).left), (6.0, 20.0));
    }
    assert!(matches!(track.warnings(), [Warning::StripsNarrowed { side: Side::Right, .. }]));
}

#[test]
fn a_zone_changes_a_strips_surface_only_if_its_offsets_were_chosen_to_reach_it() {
    let ice = Zone::new(0.0, 50.0).with_grip(0.1).with_boost(5.0).with_tag("ice");
    let puddle = Zone::new(50.0, 100.0).with_offsets(5.0..=9.0).with_grip(0.2);
    let track = straight_with(usual_strips(), [ice, puddle, Zone::new(100.0, 120.0).with_gap()]);
    let on_verge = |distance| track.conditions(Place::new(distance, 8.0, 0.0));
    assert_eq!((on_verge(25.0).grip, on_verge(25.0).boost, on_verge(25.0).tagged), (0.6, 0.0, None));
    assert_eq!(on_verge(75.0).grip, 0.2);
    assert!(on_verge(110.0).gap);
    assert!(Network::new([track]).cast_ray(dvec3(6.5, 1.0, -110.0), DVec3::NEG_Y, 5.0).is_none());
}

/// A taper is symmetric about a strip's end, so the strip's area is its width times its length.
#[test]
fn each_tag_is_a_mesh_that_faces_up_and_has_its_strips_area() {
    let kerb = Strip::kerb().with_side(StripSide::Left).with_stretch(20.0, 60.0);
    let strips = [Strip::verge().with_tag("grass"), kerb.clone(), kerb.with_stretch(70.0, 80.0)];
    let track = straight_with(strips, [Zone::new(100.0, 120.0).with_gap()]);
    let meshes = track.strip_meshes(0.001).unwrap();
    assert_eq!(meshes.iter().map(|strip| strip.material.as_str()).collect::<Vec<_>>(), ["grass", "kerb"]);
    // Each of the eight tapering borders is 4 m long, and within the tolerance.
    assert_within(area(&meshes[0].mesh), 2.0 * 3.0 * 180.0, 8.0 * 4.0 * 0.001);
    assert_within(area(&meshes[1].mesh), 50.0, 8.0 * 4.0 * 0.001);
}

#[test]
fn a_mesh_with_strips_is_within_its_tolerance_and_open_only_along_the_tops_of_its_barriers() {
    let tracks = Network::new([twisted()]);
    let track = &tracks.tracks()[0];
    for strip in track.strip_meshes(0.01).unwrap() {
        for corners in &strip.mesh.triangles {
            let sum: Vec3 = corners.iter().map(|&index| Vec3::from(strip.mesh.positions[index as usize])).sum();
            assert!(track.project(sum.as_dvec3() / 3.0).place.height.abs() <= 0.01, "{}", strip.material);
        }
    }
    let mesh = track.collision_mesh().welded();
    let mut uses = HashMap::new();
    for &[a, b, c] in &mesh.triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *uses.entry([from.min(to), from.max(to)]).or_insert(0) += 1;
        }
    }
    for vertex in uses.iter().filter(|&(_, &count)| count != 2).flat_map(|(edge, _)| edge) {
        let place = track.project(Vec3::from(mesh.positions[*vertex as usize]).as_dvec3()).place;
        assert!((place.height - 1.2).abs() < 1e-3, "there is a crack at {place:?}");
    }
}

#[test]
fn strips_and_barriers_keep_off_the_other_road_at_a_fork() {
    let with_strips = |pieces: &[Piece]| Layout::new(pieces).unwrap().builder().with_strips(usual_strips()).build();
    let main = with_strips(&[Piece::straight(300.0)]).unwrap();
    let branch = with_strips(&[Piece::turn(0.4, 150.0), Piece::straight(200.0)]).unwrap();
    let fork = Junction::new((TrackId(0), 0.0), (TrackId(1), 0.0));
    let tracks = Network::new([main, branch]).with_junctions([fork]).unwrap();
    for (track, other) in [(0, 1), (1, 0)].map(|(own, other)| (&tracks.tracks()[own], &tracks.tracks()[other])) {
        for distance in along(track, 300).filter(|&distance| (2.0..250.0).contains(&distance)) {
            for offset in [-5.5, 0.0, 5.5] {
                let frame = track.surface(Place::new(distance, offset, 0.02));
                assert!(tracks.cast_ray(frame.position, frame.forward, 1.0).is_none(), "at {distance} m");
                let on_other = other.project(frame.position).place;
                assert!(other.conditions(on_other).strip.is_none(), "{on_other:?}");
            }
        }
        assert_eq!(track.outer_section(track.length()).width(), 40.0);
    }
}

#[test]
fn a_bad_strip_is_refused_by_its_key() {
    let refusal = |section: Section, strips: Vec<Strip>| {
        let line = spline(&[[0.0; 3], [0.0, 0.0, -100.0]], false);
        Track::builder(&line).with_section(section).with_strips(strips).build().unwrap_err().to_string()
    };
    let cases = [
        (vec![Strip::verge().with_width(f64::NAN)], "width"),
        (vec![Strip::verge().with_height(0.1)], "only a kerb"),
        (vec![Strip::kerb().with_height(0.3)], "at most 0.25 m"),
        (vec![Strip::kerb().with_grip(-1.0)], "grip"),
        (vec![Strip::kerb().with_taper(0.0)], "taper"),
        (vec![Strip::kerb().with_tag("")], "tag"),
        (vec![Strip::kerb().with_stretch(60.0, 40.0)], "before it begins"),
        (vec![Strip::kerb().with_stretch("bend", "end")], "bend"),
        (vec![Strip::kerb().with_side(StripSide::Inside)], "neither way"),
        (vec![Strip::verge(); 9], "side by side"),
        (vec![Strip::verge(); MAX_STRIPS + 1], "strips"),
    ];
    for (strips, words) in cases {
        let message = refusal(Section::default(), strips);
        assert!(message.contains("strips") && message.contains(words), "{message}");
    }
    assert!(refusal(Section::flat(12.0).with_curl(PI), vec![Strip::verge()]).contains("overhang"));
}

#[test]
fn a_strip_continues_the_crown_of_a_road() {
    let line = spline(&[[0.0; 3], [0.0, 0.0, -100.0]], false);
    let crowned = Section::flat(12.0).with_curl(-12.0 / 40.0);
    let tracks =
        Network::new([Track::builder(&line).with_section(crowned).with_strips(usual_strips()).build().unwrap()]);
    let hit = tracks.cast_ray(dvec3(18.0, 1.0, -50.0), DVec3::NEG_Y, 20.0).unwrap();
    assert_within(hit.point.y, (40.0_f64.powi(2) - 18.0_f64.powi(2)).sqrt() - 40.0, 1e-5);
}
