//! Roads from ribbon meshes.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;

use trackbound::glam::{DVec3, dvec3};
use trackbound::track::{Mesh, Place, Track};
use trackbound_io::{Document, Error, Format};

/// A circuit with hills and banked bends, whose width changes.
const CIRCUIT: &str = "[[track]]\nclosed = true\npoints = [[0, 0, 0], { at = [80, 15, 10], bank = 30, width = 16 }, \
                       [110, 0, 90], { at = [30, 20, 130], bank = -20, width = 8 }, [-40, 5, 60]]";
/// An open road through a loop and a corkscrew, which ends on its side.
const STUNTS: &str = "[[track]]\npieces = [{ straight = 80 }, { loop = 25 }, { turn = 90, radius = 60, bank = 40 }, \
                      { corkscrew = 1, length = 200 }, { roll = 90, length = 80 }]";
/// A circuit that rolls through a whole turn in each lap.
const TWISTED: &str = "[[track]]\npieces = [{ roll = 360, length = 200 }, { close = 50 }]";
const HALF_PIPE: &str =
    "[[track]]\nsection = { half_pipe = 6 }\npieces = [{ straight = 50 }, { turn = 60, radius = 90 }]";

fn built(scene: &str) -> Track {
    Document::parse("a.toml", scene).unwrap().build().unwrap().tracks.tracks()[0].clone()
}

fn read(name: &str, bytes: impl AsRef<[u8]>, curve: Option<&str>) -> Result<Document, Error> {
    Document::from_bytes(name, bytes.as_ref(), curve, |_| Err(std::io::ErrorKind::NotFound.into()))
}

fn road(name: &str, bytes: impl AsRef<[u8]>, curve: Option<&str>) -> Track {
    let [track] = read(name, bytes, curve).unwrap().build().unwrap().tracks.tracks().to_vec().try_into().unwrap();
    track
}

/// A `mesh` as OBJ, with its faces in a random order, three vertices for each, and one face in five turned over.
fn scrambled(mesh: &Mesh) -> String {
    let mut dice = fastrand::Rng::with_seed(7);
    let mut triangles = mesh.triangles.clone();
    dice.shuffle(&mut triangles);
    let mut text = String::new();
    for corners in triangles {
        for [x, y, z] in corners.map(|corner| mesh.positions[corner as usize]) {
            writeln!(text, "v {x:.6} {y:.6} {z:.6}").unwrap();
        }
        text += if dice.u8(..5) == 0 { "f -1 -2 -3\n" } else { "f -3 -2 -1\n" };
    }
    text
}

/// An OBJ object of quads, `along` by `across`, whose corners are `at` shares of the way in each direction.
fn grid(name: &str, along: i32, across: i32, at: impl Fn(f64, f64) -> DVec3) -> String {
    let mut text = format!("o {name}\n");
    for (row, column) in (0..along).flat_map(|row| (0..across).map(move |column| (row, column))) {
        for (on, over) in [(0, 0), (0, 1), (1, 1), (1, 0)] {
            let corner = at(f64::from(row + on) / f64::from(along), f64::from(column + over) / f64::from(across));
            writeln!(text, "v {:.6} {:.6} {:.6}", corner.x, corner.y, corner.z).unwrap();
        }
        text += "f -4 -3 -2 -1\n";
    }
    text
}

/// A level strip 10 m wide and 100 m long.
fn strip(along: f64, across: f64) -> DVec3 {
    dvec3(10.0 * across, 0.0, -100.0 * along)
}

/// A ring of 50 m radius, whose surface rolls by so many `half_turns` in a lap.
fn ring(half_turns: f64) -> impl Fn(f64, f64) -> DVec3 {
    move |along, across| {
        let (rise, run) = (half_turns * PI * along).sin_cos();
        let offset = 10.0 * (across - 0.5);
        dvec3((TAU * along).cos(), 0.0, -(TAU * along).sin()) * (50.0 + offset * run) + DVec3::Y * offset * rise
    }
}

/// The mesh was within 1 cm of the `original`, so the `copy` must be too at its line and its edges. A centimetre at each
/// edge of the narrowest road is 2 cm of width, and 0.15° of bank.
#[track_caller]
fn assert_same_road(copy: &Track, original: &Track) {
    assert_eq!(copy.is_closed(), original.is_closed());
    let mut worst = [0.0_f64; 3];
    for distance in (0..=2000).map(|step| original.length() * f64::from(step) / 2000.0) {
        let frame = original.frame(distance);
        let there = copy.project(frame.position).place.distance;
        let found = copy.frame(there);
        let widening = copy.section(there).width() - original.section(distance).width();
        let errors =
            [found.position.distance(frame.position), widening.abs(), found.up.angle_between(frame.up).to_degrees()];
        worst = [0, 1, 2].map(|index| worst[index].max(errors[index]));
    }
    println!("position, width and bank are within {worst:?}");
    assert!(worst[0] <= 0.01 && worst[1] <= 0.02 && worst[2] <= 0.15, "{worst:?}");
}

#[test]
fn a_road_comes_back_from_its_own_glb_with_its_start_and_its_direction() {
    for scene in [CIRCUIT, STUNTS, TWISTED, HALF_PIPE] {
        let original =
            built(&format!("{scene}\n{}", if scene == HALF_PIPE { "" } else { "strips = [{ kind = 'kerb' }]" }));
        let copy = road("a.glb", Format::Gltf.write(std::slice::from_ref(&original)).unwrap(), Some("road"));
        assert_same_road(&copy, &original);
        assert!(copy.position(20.0).distance(original.position(20.0)) < 0.01);
    }
}

#[test]
fn a_road_comes_back_from_an_obj_whose_faces_are_split_shuffled_and_turned_over() {
    for scene in [CIRCUIT, STUNTS, TWISTED, HALF_PIPE] {
        let original = built(scene);
        assert_same_road(&road("a.obj", scrambled(&original.road_mesh(0.01).unwrap()), None), &original);
    }
}

#[test]
fn a_ring_of_quads_gives_its_circle_width_and_twist_however_many_are_across() {
    for across in [1, 2, 5] {
        let track = road("a.obj", grid("Ring", 120, across, ring(2.0)), None);
        assert!(track.is_closed() && (track.length() - TAU * 50.0).abs() < 0.01, "{}", track.length());
        for distance in (0..300).map(f64::from) {
            assert!((track.section(distance).width() - 10.0).abs() < 1e-3);
            assert!((track.twist(distance).abs() * track.length() - TAU).abs() < 0.01 * TAU);
        }
    }
}

#[test]
fn a_ribbon_whose_edges_have_different_numbers_of_vertices_is_still_a_road() {
    let text = "v 0 0 0\nv 10 0 0\nv 10 0 -100\nv 0 0 -100\nv 0 0 -70\nv 0 0 -20\nf 1 2 6\nf 2 5 6\nf 2 3 5\nf 3 4 5\n";
    let track = road("a.obj", text, None);
    assert!(track.surface(Place::new(40.0, 5.0, 1.0)).position.distance(dvec3(10.0, 1.0, -40.0)) < 1e-6);
    assert!((track.length() - 100.0).abs() < 1e-6 && (track.section(40.0).width() - 10.0).abs() < 1e-6);
}

#[test]
fn a_ribbon_faces_the_sky_whichever_way_its_faces_do_and_one_on_its_edge_gets_a_warning() {
    let facing_down = road("a.obj", grid("a", 9, 1, |along, across| strip(along, 1.0 - across)), None);
    assert!(facing_down.frame(50.0).up.y > 0.999);
    let wall = read("a.obj", grid("a", 9, 1, |along, across| dvec3(0.0, 10.0 * across, -100.0 * along)), None).unwrap();
    assert!(wall.warnings().any(|warning| warning.cause().contains("on its edge")));
}

#[test]
fn a_ribbon_that_is_written_twice_is_one_road() {
    assert_eq!(read("a.obj", include_str!("files/ribbon.obj").repeat(2), None).unwrap().scene().track.len(), 1);
}

#[test]
fn the_road_of_a_level_is_found_by_its_name_or_chosen() {
    let level = grid("Runway", 4, 1, strip) + &grid("Road.001", 60, 1, ring(0.0));
    assert!(road("a.obj", &level, None).is_closed());
    assert!(!road("a.obj", &level, Some("Run*")).is_closed());
    assert!(read("a.obj", &level, Some("Runaway")).unwrap_err().cause().contains("\"Runway\""));

    // A curve in the file comes first, unless the mesh is asked for.
    let with_curve = format!("{level}o Line\nv 0 0 0\nv 0 0 -7\nl -2 -1\n");
    assert!((road("a.obj", &with_curve, None).length() - 7.0).abs() < 1e-6);
    assert!(road("a.obj", &with_curve, Some("Road.001")).is_closed());
}

#[test]
fn a_scene_takes_a_glb_as_a_tracks_file_and_a_bare_one_is_a_road_only_if_it_is_nothing_else() {
    let glb = |keys: &str| Format::Gltf.write(&[built(&format!("{CIRCUIT}\n{keys}"))]).unwrap();
    let scene = Document::from_bytes("a.toml", b"[[track]]\nfile = 'a.glb'\nmagnet = true", None, |_| Ok(glb("")));
    assert_same_road(&scene.unwrap().build().unwrap().tracks.tracks()[0], &built(CIRCUIT));

    assert_same_road(&road("a.glb", glb("barriers = false"), None), &built(CIRCUIT));
    let level = read("a.glb", glb(""), None).unwrap();
    assert_eq!((level.scene().track.len(), level.scene().prop.len()), (0, 1));
}

#[test]
fn a_mesh_that_is_no_ribbon_is_refused_with_the_reason_and_the_other_way_in() {
    let also = |at: fn(f64, f64) -> DVec3| grid("a", 10, 1, strip) + &grid("", 10, 1, at).replace("o \n", "");
    let tetrahedron = ["v 0 0 0", "v 9 0 0", "v 0 0 9", "v 0 9 0", "f 1 2 3", "f 1 2 4", "f 1 3 4", "f 2 3 4"];
    let with_hole = |text: String| {
        let faces: Vec<&str> = text.split_inclusive("f -4 -3 -2 -1\n").collect();
        [&faces[..4], &faces[5..]].concat().concat()
    };
    let tube = |along: f64, across: f64| dvec3((TAU * across).cos(), (TAU * across).sin(), -100.0 * along);
    let cases = [
        (tetrahedron.join("\n"), "closed solid"),
        (grid("a", 60, 1, ring(1.0)), "Möbius"),
        (with_hole(grid("a", 60, 3, ring(0.0))), "a hole"),
        (grid("a", 8, 8, |along, across| dvec3(90.0 * across, 0.0, -100.0 * along)), "twice as long"),
        (grid("a", 8, 8, tube), "twice as long"),
        (also(|along, across| dvec3(10.0 + 100.0 * along, 0.0, -40.0 - 10.0 * across)), "forks"),
        (also(|along, across| dvec3(10.0 * across, 100.0 * along, -50.0)), "more than two faces"),
        (grid("a", 9, 4, |along, across| strip(along, across) + DVec3::Y * (TAU * across).sin()), "neither flat"),
        ("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3".to_owned(), "neither a ring"),
        ("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3".to_owned(), "no area"),
    ];
    for (text, reason) in cases {
        let error = read("a.obj", text, None).unwrap_err();
        assert!(
            error.cause().contains(reason) && error.cause().contains("kind = \"mesh\""),
            "{error}, and not {reason}"
        );
    }
}

#[test]
fn no_tangle_of_triangles_panics() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut roads = 0;
    for _ in 0..3000 {
        let corners: Vec<DVec3> = (0..14).map(|_| dvec3(dice.f64(), dice.f64(), dice.f64()).round()).collect();
        let rows = dice.i32(1..7);
        let text = grid("a", rows, 1, |along, across| {
            let row = (along * f64::from(rows)).round();
            corners[2 * row as usize + across as usize] + dvec3(across, 0.0, row * f64::from(rows % 3))
        });
        roads += usize::from(read("a.obj", text, None).and_then(|document| document.build()).is_ok());
    }
    assert!((1..3000).contains(&roads), "{roads} of the tangles were roads");
}
