//! What holds on any track, from any source.

use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trackbound::curve::{Bezier, Curve, Knot, Nurbs, Polyline, Spline};
use trackbound::glam::{DVec3, dvec3};
use trackbound::layout::{Layout, Piece};
use trackbound::track::{AutoBank, Mark, Network, Place, Roll, Section, Track};

use crate::meshes::corners;
use crate::shapes::*;

fn section() -> impl Strategy<Value = Section> {
    prop_oneof![
        4 => (1.0..9.0, 1.0..9.0).prop_map(|(left, right)| Section::default().with_sides(left, right)),
        1 => (2.0..6.0).prop_map(Section::half_pipe),
        1 => (2.0..5.0).prop_map(Section::inside_pipe),
        1 => (2.0..5.0).prop_map(Section::outside_pipe),
    ]
}

fn vector(reach: f64) -> impl Strategy<Value = DVec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(DVec3::from_array)
}

/// Points that wander round a ring, with some repeated and some handles of no length.
fn drawn() -> impl Strategy<Value = Track> {
    let point = (vector(45.0), vector(10.0), 0..6_u8, -1.5..1.5, section());
    (prop::collection::vec(point, 4..9), 0..5_u8, any::<bool>(), 0..4_u8).prop_map(|(given, source, closed, roll)| {
        let mut knots = Vec::new();
        let mut marks = Vec::new();
        for (i, &(wander, swing, quirk, bank, section)) in given.iter().enumerate() {
            let (sin, cos) = (TAU * i as f64 / given.len() as f64).sin_cos();
            let handle = if quirk == 0 { DVec3::ZERO } else { dvec3(-sin, 0.0, cos) * 40.0 + swing };
            for _ in 0..=u8::from(quirk == 1) {
                marks.push(Mark::at(knots.len() as f64).with_bank(bank).with_section(section));
                knots.push(Knot::smooth(dvec3(cos, 0.0, sin) * 200.0 + wander, handle));
            }
        }
        let points: Vec<DVec3> = knots.iter().map(|knot| knot.at).collect();
        let curve: Box<dyn Curve> = match source {
            0 => Box::new(Polyline::new(&points, closed).unwrap()),
            1 => Box::new(Bezier::new(&knots, closed).unwrap()),
            2 => {
                let curve = Nurbs::b_spline(&points, 2 + usize::from(roll), closed).unwrap();
                for (i, mark) in marks.iter_mut().enumerate() {
                    mark.parameter = curve.parameter_of(i);
                }
                Box::new(curve)
            }
            _ => Box::new(Spline::new(&points, closed).unwrap()),
        };
        let builder = Track::builder(&*curve).with_marks(marks);
        match roll {
            0 => builder.with_roll(Roll::Transport),
            1 => builder.with_auto_bank(AutoBank::new(30.0)),
            _ => builder,
        }
        .build()
        .unwrap()
    })
}

fn pieced() -> impl Strategy<Value = Track> {
    let shape = prop_oneof![
        (40.0..200.0, -10.0..10.0).prop_map(|(length, rise)| Piece::straight(length).with_rise(rise)),
        (0.5..7.0, any::<bool>(), 40.0..90.0, -1.0..1.0).prop_map(|(angle, left, radius, bank): (f64, _, _, _)| {
            Piece::turn(if left { -angle } else { angle }, radius).with_bank(bank)
        }),
        (0.3..3.0, 30.0..90.0).prop_map(|(angle, radius)| Piece::pitch(angle, radius)),
        (-15.0..15.0, 100.0..200.0).prop_map(|(height, length)| Piece::hill(height, length)),
        (20.0..40.0).prop_map(Piece::vertical_loop),
        (-1.0..1.0, 100.0..200.0, 0.0..6.0).prop_map(|(turns, length, radius)| Piece::corkscrew(turns, length, radius)),
    ];
    let piece = (shape, prop::option::weighted(0.3, section()))
        .prop_map(|(piece, section)| section.into_iter().fold(piece, Piece::with_section));
    (prop::collection::vec(piece, 1..6), any::<bool>()).prop_map(|(mut pieces, closed)| {
        pieces.extend(closed.then(|| Piece::close(50.0)));
        Layout::new(&pieces).unwrap().builder().build().unwrap()
    })
}

/// A track that says little of itself when a test fails.
#[derive(Clone)]
struct Any(Track);

impl std::fmt::Debug for Any {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a track of {} m with {:?}", self.0.length(), self.0.warnings())
    }
}

fn any_track() -> impl Strategy<Value = Any> {
    prop_oneof![drawn().prop_map(Any), pieced().prop_map(Any)]
}

/// Places all over a track, edges and ends included.
fn places(track: &Track, count: u32) -> impl Iterator<Item = Place> {
    along(track, count).zip([0.0, 0.37, 1.0, 0.5, 0.02, 0.81, 0.99].into_iter().cycle()).map(|(distance, share)| {
        let section = track.section(distance);
        Place::new(distance, section.width() * share - section.left, 0.0)
    })
}

/// `PROPTEST_CASES=10000 cargo test` tries more.
fn seeded(cases: u32) -> ProptestConfig {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { ProptestConfig::default().cases } else { cases };
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        cases,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn frames_are_orthonormal_and_never_jump(Any(track) in any_track()) {
        for place in places(&track, 700) {
            let [frame, next] = [0.0, 1e-3].map(|on| track.frame(place.distance + on));
            prop_assert!(is_orthonormal(&frame) && is_orthonormal(&track.surface(place)), "{place:?}");
            prop_assert!(degrees_apart(&frame, &next) < 0.1, "{place:?}");
        }
    }

    #[test]
    fn a_point_of_the_surface_projects_to_its_place(Any(track) in any_track(), miss in -2.0..2.0) {
        for place in places(&track, 700) {
            let point = track.surface(place).position;
            let found = track.project_near(point, place.distance + miss).place;
            // Where a pipe's edges meet, they are one place.
            let section = track.section(place.distance);
            let aside = (found.offset - place.offset).abs();
            let aside = if section.curl.abs() > TAU - 1e-3 { aside.min((aside - section.width()).abs()) } else { aside };
            let error = dvec3(track.ahead(place.distance, found.distance), aside, found.height).length();
            prop_assert!(error < 1e-3, "{place:?} came back as {found:?}, in {section:?}");
            prop_assert!(track.project(point).surface.position.distance(point) < 1e-3, "{place:?} in {section:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_ray_at_the_surface_meets_it_or_something_before_it(Any(track) in any_track(), from in vector(30.0), radius in 0.0..2.0) {
        let tracks = Network::new([track.clone()]);
        for place in places(&track, 100).skip(1).take(98) {
            let point = track.surface(Place { offset: 0.98 * place.offset, ..place }).position;
            for radius in [0.0, radius] {
                let impact = tracks.cast_sphere(point + from, -from, 100.0, radius);
                prop_assert!(impact.is_some_and(|impact| impact.travel < (from.length() - radius).max(0.0) + 1e-3), "{place:?}: {impact:?}");
                let impact = impact.unwrap();
                let centre = point + from - from.normalize() * impact.travel;
                prop_assert!(track.surface(impact.place).position.distance(impact.point) < 1e-3);
                prop_assert!(centre.distance(impact.point) < radius + 1e-5);
            }
        }
    }

    #[test]
    fn a_mesh_is_within_its_tolerance(Any(track) in any_track(), tolerance in 0.01..0.2) {
        let mesh = track.road_mesh(tolerance).unwrap();
        for &triangle in &mesh.triangles {
            let ([a, b, c], hint) = (corners(&mesh, triangle), mesh.uvs[triangle[0] as usize][1].into());
            for point in [(a + b) / 2.0, (b + c) / 2.0, (c + a) / 2.0, (a + b + c) / 3.0] {
                let miss = track.project_near(point, hint).surface.position.distance(point);
                prop_assert!(miss <= tolerance, "{miss} m off at {hint} m, in {:?}", track.section(hint));
            }
        }
    }
}
