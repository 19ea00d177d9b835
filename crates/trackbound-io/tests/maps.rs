//! Tracks from GeoJSON maps and GPX logs.

use std::f64::consts::{PI, TAU};

use serde_json::{Value, json};
use trackbound::glam::{DVec3, dvec3};
use trackbound::track::Track;
use trackbound_io::Document;

/// The equatorial radius of WGS 84, in metres.
const A: f64 = 6_378_137.0;
/// The square of WGS 84's eccentricity.
const E2: f64 = 0.006_694_379_990_141_3;

/// The radius of the parallel at a `latitude` in degrees, in metres.
fn parallel_radius(latitude: f64) -> f64 {
    A * latitude.to_radians().cos() / (1.0 - E2 * latitude.to_radians().sin().powi(2)).sqrt()
}

/// The radius of curvature of the meridian at a `latitude` in degrees, in metres.
fn meridian_radius(latitude: f64) -> f64 {
    A * (1.0 - E2) / (1.0 - E2 * latitude.to_radians().sin().powi(2)).powf(1.5)
}

/// The longitude and the latitude of a place some metres `east` and `north` of one in the Alps.
fn place(east: f64, north: f64) -> [f64; 2] {
    let latitude = 47.0 + (north / meridian_radius(47.0)).to_degrees();
    [9.0 + (east / parallel_radius(latitude)).to_degrees(), latitude]
}

/// The place at an `angle` anticlockwise from east, on a circle of this `radius`.
fn on_circle(radius: f64, angle: f64) -> [f64; 2] {
    place(radius * angle.cos(), radius * angle.sin())
}

/// An arc of a circle of 200 m radius, `from` one whole number of degrees `to` another.
fn arc(from: i32, to: i32) -> Vec<[f64; 2]> {
    let degrees = (0..=(to - from).abs()).map(|step| from + step * (to - from).signum());
    degrees.map(|degrees| on_circle(200.0, f64::from(degrees % 360).to_radians())).collect()
}

fn line(coordinates: impl serde::Serialize) -> Value {
    json!({ "type": "LineString", "coordinates": coordinates })
}

fn feature(properties: Value, geometry: Value) -> Value {
    json!({ "type": "Feature", "properties": properties, "geometry": geometry })
}

fn collection(features: &[Value]) -> String {
    json!({ "type": "FeatureCollection", "features": features }).to_string()
}

fn read(text: &str, curve: Option<&str>) -> Result<Document, trackbound_io::Error> {
    Document::from_bytes("map", text.as_bytes(), curve, |_| Err(std::io::ErrorKind::NotFound.into()))
}

fn tracks(text: impl ToString, curve: Option<&str>) -> Vec<Track> {
    read(&text.to_string(), curve).unwrap().build().unwrap().tracks.tracks().to_vec()
}

fn track(text: impl ToString) -> Track {
    let [track] = tracks(text, None).try_into().unwrap();
    track
}

#[track_caller]
fn assert_length(track: &Track, expected: f64, share: f64) {
    assert!((track.length() - expected).abs() <= share * expected, "{} m, and not {expected} m", track.length());
}

/// Whether a track turns left at its middle, as one does that runs anticlockwise on a map.
fn turns_left(track: &Track) -> bool {
    let middle = 0.5 * track.length();
    track.curvature(middle).dot(track.frame(middle).right) < 0.0
}

/// A log of these fixes, each of which is a longitude, a latitude and an altitude.
fn gpx(fixes: impl IntoIterator<Item = [f64; 3]>) -> String {
    let point =
        |[lon, lat, ele]: [f64; 3]| format!("<trkpt lat=\"{lat:.7}\" lon=\"{lon:.7}\"><ele>{ele:.1}</ele></trkpt>\n");
    format!(
        "<gpx version=\"1.1\"><trk><trkseg>\n{}</trkseg></trk></gpx>",
        fixes.into_iter().map(point).collect::<String>()
    )
}

/// The map is out by d²/6R², which is under a millionth within 15 km.
#[test]
fn lengths_are_those_on_the_ellipsoid_anywhere_on_the_globe() {
    for latitude in [0.0, 47.0, -33.0, 78.0, -89.0] {
        let along_meridian = track(line([[20.0, latitude - 0.05], [20.0, latitude + 0.05]]));
        assert_length(&along_meridian, meridian_radius(latitude) * 0.1_f64.to_radians(), 1e-6);

        for middle in [-70.0, 180.0] {
            let longitude = |step: i32| (middle + f64::from(step) / 1000.0 + 180.0).rem_euclid(360.0) - 180.0;
            let along_parallel = track(line(Vec::from_iter((-50..=50).map(|step| [longitude(step), latitude]))));
            assert_length(&along_parallel, parallel_radius(latitude) * 0.1_f64.to_radians(), 1e-6);
        }
    }
    // A degree of the meridian from the equator is 110,574.389 m, and one of the equator 111,319.491 m.
    assert_length(&track(line([[0.0, 0.0], [0.0, 1.0]])), 110_574.389, 1e-6);
    assert_length(&track(line([[0.0, 0.0], [1.0, 0.0]])), 111_319.491, 1e-6);
}

/// A ring of 720 chords is shorter than its circle by 3 parts in a million.
#[test]
fn a_ring_round_the_pole_is_a_circle() {
    let ring = track(line(Vec::from_iter((0..=720).map(|step| [f64::from(step) / 2.0 - 180.0, 89.995]))));
    assert!(ring.is_closed() && turns_left(&ring));
    assert_length(&ring, TAU * parallel_radius(89.995), 1e-5);
}

#[test]
fn north_is_forward_east_is_right_and_the_lowest_altitude_is_the_ground() {
    let corners = [(0.0, 0.0, Some(710.0)), (0.0, 200.0, None), (0.0, 400.0, Some(700.0)), (300.0, 400.0, Some(730.0))];
    let track = track(line(
        corners.map(|(east, north, altitude)| json!([place(east, north)[0], place(east, north)[1], altitude])),
    ));
    for (distance, expected) in
        [(0.0, dvec3(0.0, 10.0, 0.0)), (200.0, dvec3(0.0, 5.0, -200.0)), (1e9, dvec3(300.0, 30.0, -400.0))]
    {
        assert!(track.position(distance).distance(expected) < 0.1, "{} and not {expected}", track.position(distance));
    }
}

#[test]
fn every_geometry_that_holds_a_ring_gives_the_same_circuit() {
    let ring = arc(0, 360);
    let geometries = [
        line(&ring),
        line(&ring[..360]),
        json!({ "type": "Polygon", "coordinates": [ring] }),
        json!({ "type": "MultiPolygon", "coordinates": [[ring]] }),
        json!({ "type": "MultiLineString", "coordinates": [arc(0, 100), arc(360, 200), arc(100, 200)] }),
        json!({ "type": "GeometryCollection", "geometries": [{ "type": "Point", "coordinates": [9, 47] }, line(&ring)] }),
        feature(Value::Null, line(&ring)),
    ];
    for geometry in geometries {
        let circuit = track(&geometry);
        assert!(circuit.is_closed() && turns_left(&circuit), "{}", geometry["type"]);
        assert_length(&circuit, TAU * 200.0, 1e-4);
    }
}

/// Rounding a right angle to 12 m saves (2 − π/2) × 12 m. Smoothing by a metre may save up to 2π m more in a lap.
#[test]
fn a_block_of_streets_has_corners_that_a_road_can_take_and_keeps_the_altitudes_at_its_joins() {
    let text = include_str!("files/ways.geojson");
    let [circuit] = tracks(text, Some("circuit")).try_into().unwrap();
    let sides = 0.003_f64.to_radians() * parallel_radius(47.001) + 0.002_f64.to_radians() * meridian_radius(47.001);
    assert!((circuit.length() - (2.0 * sides - 4.0 * (2.0 - 0.5 * PI) * 12.0)).abs() < TAU, "{}", circuit.length());
    assert_eq!(circuit.warnings(), []);
    assert!((circuit.position(0.5 * circuit.length()).y - 4.5).abs() < 0.2);
}

#[test]
fn a_line_that_was_cut_at_the_antimeridian_is_joined_again() {
    let halves = [[[179.99, 0.0], [180.0, 0.0]], [[-180.0, 0.0], [-179.99, 0.0]]];
    assert_length(&track(json!({ "type": "MultiLineString", "coordinates": halves })), A * 0.02_f64.to_radians(), 1e-6);
}

/// The ways are out of order, one is backwards, and the pit lane is longer than the stretch that it leaves out.
fn open_street_map() -> String {
    let way = |name: &str, oneway: &str, points| feature(json!({ "name": name, "oneway": oneway }), line(points));
    collection(&[
        way("Back Straight", "no", arc(270, 180)),
        way("Pit Lane", "yes", vec![arc(0, 0)[0], on_circle(330.0, PI / 4.0), arc(90, 90)[0]]),
        way("Pit Straight", "yes", arc(0, 90)),
        way("Short Cut", "yes", vec![arc(180, 180)[0], arc(270, 270)[0]]),
        way("Last Corner", "yes", arc(270, 360)),
        way("First Corner", "yes", arc(90, 180)),
    ])
}

#[test]
fn the_ways_of_a_map_are_chained_into_the_circuit_without_its_pit_lane_and_short_cut() {
    let all = tracks(open_street_map(), None);
    assert_eq!(all.iter().map(Track::name).collect::<Vec<_>>(), ["circuit", "Pit Lane", "Short Cut"]);
    assert!(all[0].is_closed() && turns_left(&all[0]));
    assert_length(&all[0], TAU * 200.0, 1e-4);

    // A curve is in the same place whether or not it is chosen alone.
    assert_eq!(tracks(open_street_map(), Some("Pit Lane"))[0].position(0.0), all[1].position(0.0));
    // Smoothing may move each end of an open line by a metre.
    assert_length(&tracks(open_street_map(), Some("First Corner"))[0], PI * 100.0, 2.0 / (PI * 100.0));
    assert!(read(&open_street_map(), Some("circus")).unwrap_err().cause().contains("\"circuit\""));
}

#[test]
fn a_file_of_circuits_all_over_the_world_needs_one_to_be_chosen() {
    let far = feature(json!({ "Name": "Far" }), line([[140.0, -37.0], [140.0, -37.001]]));
    let text = collection(&[feature(json!({ "Name": "Near" }), line(arc(0, 360))), far]);
    assert!(read(&text, None).unwrap_err().cause().contains("--curve"));
    assert!(tracks(&text, Some("Far"))[0].position(0.0).length() < 1e-6);
}

/// A lap of this clover is some 2.2 km, and rises and falls by 20 m.
fn clover(angle: f64) -> DVec3 {
    let radius = 300.0 + 80.0 * (3.0 * angle).cos();
    dvec3(radius * angle.cos(), 10.0 * angle.sin(), -radius * angle.sin())
}

/// Noise of 1.5 m on fixes 11 m apart adds 2% to a line's length, and gives it bends of 10 m. The clover's tightest has a
/// radius of 97 m. The first fix is the origin, so the whole track shares its error.
#[test]
fn a_noisy_log_of_several_laps_with_stops_gives_one_smooth_circuit() {
    const NOISE: f64 = 1.5;

    let steps = (0..20_000).map(|step| TAU * f64::from(step) / 20_000.0);
    let length: f64 = steps.map(|angle| clover(angle).distance(clover(angle + TAU / 20_000.0))).sum();
    for seed in 0..10 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let mut normal = || (0..12).map(|_| dice.f64()).sum::<f64>() - 6.0;
        let stops = |step: u32| if step.is_multiple_of(330) { 60 } else { 1 };
        let angles = (0..=700).flat_map(|step| vec![TAU * f64::from(step) / 200.0; stops(step)]);
        let text = gpx(angles.map(clover).map(|at| {
            let [longitude, latitude] = place(at.x + NOISE * normal(), NOISE * normal() - at.z);
            [longitude, latitude, 500.0 + at.y + 2.0 * NOISE * normal()]
        }));
        assert!(read(&text, None).unwrap().warnings().any(|warning| warning.cause().contains("3 whole laps")));
        let circuit = track(&text);
        assert!(circuit.is_closed());
        assert_length(&circuit, length, 0.005);
        for distance in (0..2000).map(f64::from) {
            let radius = 1.0 / circuit.curvature(distance).length();
            assert!(radius > 0.5 * 97.0, "a bend of {radius} m at {distance} m, with seed {seed}");
            assert!(circuit.frame(distance).forward.y.abs() < 0.15, "steep at {distance} m, with seed {seed}");
        }
    }
}

#[test]
fn a_log_of_one_lap_is_a_circuit_even_if_it_stops_short_or_runs_on_and_half_a_lap_is_not() {
    for (last, is_closed) in [(99, true), (100, true), (101, true), (130, true), (50, false)] {
        let fixes = (0..=last).map(|step| on_circle(200.0, TAU * f64::from(step) / 100.0));
        let track = track(gpx(fixes.map(|[longitude, latitude]| [longitude, latitude, 0.0])));
        assert_eq!(track.is_closed(), is_closed, "{last}");
        assert_length(&track, if is_closed { TAU * 200.0 } else { PI * 200.0 }, 1e-3);
    }
}

#[test]
fn a_figure_of_eight_is_one_lap_and_a_spiral_ramp_is_none() {
    let log = |at: fn(f64) -> DVec3| {
        let points = (0..=500).map(|step| at(TAU * f64::from(step) / 200.0));
        track(gpx(points.map(|at| [place(at.x, at.z)[0], place(at.x, at.z)[1], at.y])))
    };
    let eight = log(|angle| dvec3(400.0 * angle.sin(), 0.0, 200.0 * (2.0 * angle).sin()));
    // This lemniscate of Gerono is 6.097 times as long as its half-width.
    assert_length(&eight, 6.097 * 400.0, 0.002);
    assert!(!log(|angle| dvec3(60.0 * angle.cos(), 4.0 * angle, 60.0 * angle.sin())).is_closed());
}

#[test]
fn gpx_has_named_routes_and_tracks_whose_segments_are_joined() {
    let text = r#"<?xml version="1.0"?>
<gpx xmlns="http://www.topografix.com/GPX/1/1"><metadata><name>Not this</name></metadata>
<wpt lat="1" lon="1"><ele>9</ele><name>Nor this</name></wpt>
<rte><name>Up &amp; over</name><rtept lon="0" lat="0.001"/><rtept lat='0.002' lon='0'><name>End</name></rtept></rte>
<trk><name><![CDATA[Log]]></name>
<trkseg><trkpt lat="0" lon="0"/><trkpt lat="0" lon="0.001"/><trkpt lat="0" lon="0.002"/></trkseg>
<trkseg/><trkseg><trkpt lat="0" lon="0.003"><extensions><a:ele>x</a:ele></extensions></trkpt></trkseg></trk>
</gpx>"#;
    let all = tracks(text, None);
    assert_eq!(all.iter().map(Track::name).collect::<Vec<_>>(), ["Up & over", "Log"]);
    assert_length(&all[0], meridian_radius(0.0) * 0.001_f64.to_radians(), 1e-6);
    assert_length(&all[1], A * 0.002_f64.to_radians(), 1e-6);
}

#[test]
fn a_scene_takes_a_map_as_its_file_with_its_own_keys() {
    let scene = b"[[track]]\nfile = 'osm.geojson'\ncurve = 'circuit'\nwidth = 9\nstrips = [{ kind = 'verge' }]";
    let document = Document::from_bytes("scene.toml", scene, None, |_| Ok(open_street_map().into_bytes())).unwrap();
    assert_eq!(document.build().unwrap().tracks.tracks()[0].outer_section(0.0).width(), 15.0);
}

#[test]
fn a_bad_map_is_refused_with_its_line_and_its_cause() {
    let in_line = |coordinates: &str| format!("{{\"type\": \"LineString\",\n\"coordinates\": {coordinates}}}");
    let in_log = |point: &str| format!("<gpx><trk><trkseg><trkpt lat='1' lon='1'/>\n{point}</trkseg></trk></gpx>");
    let cases = [
        (in_line("[[465000, 5200000], [465100, 5200000]]"), Some(2), "WGS 84"),
        (in_line("[[35.3, 138.9], [35.4, 138.9]]"), Some(2), "swapped"),
        (in_line("[[8, 47], [8]]"), Some(2), "no latitude"),
        (in_line("[[8, 47], [8, \"47\"]]"), Some(2), "string"),
        (in_line("[[8, 47], [8, 47.1]"), Some(2), "expected"),
        (in_line("[[[8, 47], [8, 47.1]]]"), None, "brackets"),
        (in_line("[[8, 47]]"), None, "at least 2"),
        (in_line("[[8, 47], [8, 47]]"), None, "one place"),
        (in_line("[[8, 47], [0, 0]]"), None, "1000 km"),
        (in_line(&"[".repeat(1000)), Some(2), "recursion"),
        (collection(&[feature(Value::Null, json!({ "type": "Point", "coordinates": [8, 47] }))]), None, "no line"),
        (in_log("<trkpt lat='1'/>"), Some(2), "`lon`"),
        (in_log("<trkpt lat='1,5' lon='1'/>"), Some(2), "not a number"),
        (in_log("<trkpt lat='91' lon='1'/>"), Some(2), "no latitude"),
        (in_log("<trkpt lat='1' lon='1.1'><ele>NaN</ele></trkpt>"), Some(2), "ele"),
        (in_log("<trkpt lat='1' lon='1.1'>"), Some(2), "trkpt"),
        (in_log(&"<a>".repeat(100)), Some(2), "64"),
        (in_log(""), None, "no line"),
    ];
    for (text, line, words) in cases {
        let error = read(&text, None).unwrap_err();
        assert!(error.line() == line && error.cause().contains(words), "{error}, and not {words}");
    }
}
