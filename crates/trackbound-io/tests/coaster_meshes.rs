//! A coaster's styles, its supports and its levels of detail.

use trackbound::glam::{DVec3, Vec3};
use trackbound::scene::Stage;
use trackbound::view::{support_mesh, supports};
use trackbound_io::{BUILT_IN, Document, Export, Format};

const STYLES: [&str; 4] = ["tube", "box", "truss", "ladder"];

fn stage(text: &str) -> Stage {
    Document::parse("a.toml", text).unwrap().build().unwrap()
}

fn straight(style: &str, heartline: f64) -> Stage {
    stage(&format!(
        "[[track]]\nkind = 'coaster'\nstyle = '{style}'\nheartline = {heartline}\ndrawn = 'rails'\npieces = [{{ straight = 60 }}]"
    ))
}

#[test]
fn each_style_keeps_its_spine_away_from_the_riders() {
    let mut depths = Vec::new();
    for style in STYLES {
        for heartline in [1.1_f64, -1.1] {
            let mesh = straight(style, heartline).tracks.tracks()[0].mesh(0.01).unwrap();
            let towards_riders = mesh.positions.iter().map(|position| f64::from(position[1]) * heartline.signum());
            assert!(towards_riders.clone().all(|height| height < 0.071), "{style} with a heartline of {heartline}");
            depths.push(towards_riders.fold(0.0, f64::min));
            for corners in &mesh.triangles {
                let [a, b, c] = corners.map(|corner| Vec3::from(mesh.positions[corner as usize]));
                assert!((b - a).cross(c - a).dot(mesh.normals[corners[0] as usize].into()) >= 0.0, "{style}");
            }
        }
    }
    for (found, expected) in depths.into_iter().zip([0.68, 0.68, 0.82, 0.82, 0.87, 0.87, 0.07, 0.07]) {
        assert!((found + expected).abs() < 0.01, "{found}, and not {expected} m deep");
    }
}

#[test]
fn a_wider_tolerance_gives_a_lighter_mesh() {
    for style in STYLES {
        let stage = straight(style, 1.1);
        let counts =
            [0.005, 0.1, 1.0].map(|tolerance| stage.tracks.tracks()[0].mesh(tolerance).unwrap().triangles.len());
        assert!(counts[0] > counts[1] && counts[1] > 2 * counts[2], "{style}: {counts:?}");
    }
}

#[test]
fn supports_hold_every_stretch_and_stay_out_of_the_riders_way() {
    let looper = BUILT_IN.iter().find(|scene| scene.0 == "looper").unwrap().1;
    for (heartline, train, half_width) in
        [(1.1_f64, "", 0.8), (-1.1, "", 0.8), (0.2, "set.seat_places = [[-1.8, 0, 0], [1.8, 0, 0]]", 2.6)]
    {
        let stage =
            stage(&format!("{}{train}", looper.replace("heartline = 1.1", &format!("heartline = {heartline}"))));
        let track = &stage.tracks.tracks()[0];
        let all = supports(&stage);
        assert!(all.iter().all(|support| support.foot.y.abs() < 1e-9));
        let mut held: Vec<f64> = all.iter().map(|support| track.project(support.top).place.distance).collect();
        held.sort_by(f64::total_cmp);
        let widest = held.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        assert!(widest < 35.0, "{widest} m with no support, at a heartline of {heartline}");

        let members = all.iter().flat_map(|support| support.members());
        let points: Vec<DVec3> =
            members.flat_map(|[from, to]| (0..=100).map(move |step| from.lerp(to, f64::from(step) / 100.0))).collect();
        for frame in (0..track.length() as u32).map(|metres| track.frame(metres.into())) {
            let is_in_reach = |point: &&DVec3| {
                let from_heart = **point - frame.position;
                let [along, across, up] = [frame.forward, frame.right, frame.up].map(|axis| from_heart.dot(axis));
                along.abs() < 0.5 && across.abs() < half_width && up.abs() < f64::min(1.0, heartline.abs())
            };
            assert_eq!(points.iter().find(is_in_reach), None, "at a heartline of {heartline}");
        }
    }
}

#[test]
fn a_gltf_file_has_the_supports_only_if_they_are_asked_for() {
    let stage = stage("[[track]]\nkind = 'coaster'\nposition = [0, 9, 0]\npieces = [{ straight = 60 }]");
    let mut export = Export::default();
    let without = Format::Gltf.write_with(stage.tracks.tracks(), &export).unwrap();
    export.supports = Some(&stage);
    let with = Format::Gltf.write_with(stage.tracks.tracks(), &export).unwrap();
    assert!(with.len() > without.len() + 32 * support_mesh(&supports(&stage), 0.01).unwrap().positions.len());
    assert_eq!([with, without].map(|bytes| String::from_utf8_lossy(&bytes).contains("\"supports\"")), [true, false]);
}

#[test]
fn a_support_stands_on_the_first_fixed_prop_under_it() {
    let stage = stage(
        "[[track]]\nkind = 'coaster'\nposition = [0, 12, 0]\npieces = [{ straight = 96 }]
         [[prop]]\nkind = 'ground'\nposition = [0, -5, 0]
         [[prop]]\nkind = 'box'\nsize = [10, 1, 20]\nposition = [0, 6, -24]
         [[prop]]\nkind = 'crate'\nsize = [10, 1, 20]\nposition = [0, 6, -72]\nmass = 100",
    );
    let all = supports(&stage);
    assert_eq!(all.len(), 13);
    for support in all {
        let ground = if (support.foot.z + 24.0).abs() < 10.0 { 6.5 } else { -5.0 };
        assert!((support.foot.y - ground).abs() < 1e-4, "{support:?}");
    }
}
