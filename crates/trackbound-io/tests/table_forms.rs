//! Tables as other programs and other people write them: their numbers, their names, their labels and their axes.

use std::f64::consts::TAU;

use trackbound::glam::{DVec3, Vec3Swizzles, dvec3};
use trackbound::scene::Axis;
use trackbound::track::{Kind, Track};
use trackbound_io::Document;

/// An open road that climbs 3.5 m. Straight from point to point, it is 2,067 m long.
const ROAD: [[f64; 3]; 5] =
    [[0.0, 0.0, 0.0], [0.5, 1.25, -400.5], [130.25, 2.5, -800.75], [480.5, 0.5, -1260.25], [1100.5, 3.5, -1500.5]];

fn parse(text: &str) -> Document {
    Document::parse("road.csv", text).unwrap_or_else(|error| panic!("{error}, in:\n{text}"))
}

fn tracks(text: &str) -> Vec<Track> {
    parse(text).build().unwrap_or_else(|error| panic!("{error}, in:\n{text}")).tracks.tracks().to_vec()
}

/// The points of the first track, as they were read.
fn points(text: &str) -> Vec<[f64; 3]> {
    parse(text).scene().track[0].points.iter().map(|point| point.at.to_array()).collect()
}

fn warnings(text: &str) -> String {
    parse(text).warnings().map(|warning| format!("{warning}\n")).collect()
}

#[track_caller]
fn assert_refused(text: &str, words: &str) {
    let error = Document::parse("road.csv", text).and_then(|document| document.build()).expect_err(text);
    assert!(error.cause().contains(words), "{error}, in:\n{text}");
}

/// The rows of [`ROAD`], each made by `row` from its index and its `x,y,z`.
fn rows(row: impl Fn(usize, String) -> String) -> String {
    ROAD.iter().enumerate().map(|(index, [x, y, z])| row(index, format!("{x},{y},{z}")) + "\n").collect()
}

fn road_under(header: &str) -> String {
    format!("{header}\n{}", rows(|_, row| row))
}

/// A table with this `header`, of a line that is sampled at `count` even shares of the way from 0 up to 1.
fn sampled(header: &str, count: u32, at: impl Fn(f64) -> DVec3) -> String {
    let row = |index: u32| {
        let point = at(f64::from(index) / f64::from(count));
        format!("{:.3},{:.3},{:.3}\n", point.x, point.y, point.z)
    };
    format!("{header}\n{}", (0..count).map(row).collect::<String>())
}

/// A point of a circuit on a map, whose length is 341 m.
fn on_circuit(share: f64) -> DVec3 {
    let radius = 341.0 / TAU;
    dvec3(radius * (TAU * share).cos(), radius * (TAU * share).sin(), 0.0)
}

#[test]
fn thousands_are_read_in_any_locale_once_a_number_shows_the_decimal_mark() {
    let tables = [
        "x,y,z\n0,0,0\n\"1,100\",3.5,\"-1,500.5\"\n",
        "x;y;z\n0;0;0\n1.100;3,5;-1.500,5\n",
        "x;y;z\n0;0;0\n1 100;3,5;-1\u{a0}500,5\n",
        "x;y;z\n0;0;0\n1\u{202f}100;3,5;−1\u{202f}500,5\n",
        "x;y;z\n0;0;0\n1'100;3.5;-1’500.5\n",
        "0,0,0\n\"1,100\",3.5,\"-1,500.5\"\n",
        "x,y,z,\"a, b\"\n0,0,0\n\"1,100\",3.5,\"-1,500.5\"\n",
        "0\t0\t0\n1,100\t3.5\t-1,500.5\n",
    ];
    for text in tables {
        assert_eq!(points(text)[1], [1100.0, 3.5, -1500.5], "{text}");
    }
    assert!(warnings(tables[0]).contains("\"1,100\" is read as 1100"));
    assert_refused("x;y;z\n0;0.5;0\n11,25;0;0\n", "decimal mark is '.'");
    assert_refused("x,y,z\n0,0,0\n0,0,-1,260\n", "needs quotes");
}

#[test]
fn a_number_that_may_have_thousands_or_decimals_is_refused_and_each_cure_works() {
    let text = "x,y,z\n0,0,0\n0,1,-400\n130,2,-800\n480,0,\"-1,260\"\n\"1,100\",3,\"-1,500\"\n";
    assert_refused(text, "may be -1260, with a thousands separator, or -1.26,");
    assert_refused(text, "as \"-1,260.0\" or as \"-1,2600\"");
    let road = &tracks(&text.replace("-1,260", "-1,260.0"))[0];
    assert!(!road.is_closed() && (road.length() - 2081.0).abs() < 1.0, "{}", road.length());
    assert_eq!(points(&text.replace("-1,260", "-1,2600"))[4], [1.1, 3.0, -1.5]);
    assert_refused("x;y;z\n0;0;-800\n0;0;-1.260\n", "may be -1260");
    assert_refused("x\ty\tz\n0\t0\t0\n0\t0\t1,500\n", "may be 1500");
}

#[test]
fn three_decimals_are_not_taken_for_thousands() {
    for text in ["x,y,z\n0,0,-200\n1.125,2,-3.250\n", "x;y;z\n0;0;0\n1,125;2;-3,250\n", "0 0 0\n1.125 2 -3.250\n"] {
        assert_eq!(points(text)[1], [1.125, 2.0, -3.25], "{text}");
    }
}

#[test]
fn a_header_that_only_numbers_its_columns_is_no_point() {
    for header in
        ["0,1,2", "1,2,3", "V1,V2,V3", "Column 1,Column 2,Column 3", "P[0],P[1],P[2]", "Points:0,Points:1,Points:2"]
    {
        assert_eq!(points(&road_under(header)), ROAD, "{header}");
    }
    assert!(warnings(&road_under("0,1,2")).contains("only numbers the columns"));
    assert_eq!(points(&format!(",0,1,2\n{}", rows(|index, row| format!("{},{row}", 5 * index)))), ROAD);
    assert_eq!(points("x,y,z\n0,1,2\n0,1,50\n")[0], [0.0, 1.0, 2.0]);
    assert_eq!(points("1,2,3\n4,2,60\n")[0], [1.0, 2.0, 3.0]);
}

#[test]
fn labels_and_an_index_need_no_header() {
    let tables = [
        rows(|index, row| if index == 0 { row + ",start" } else { row }),
        rows(|index, row| if index == 2 { row + ",turn 1" } else { row }),
        rows(|index, row| if index == 0 { format!("start,{row}") } else { format!(",{row}") }),
        rows(|index, row| format!("P{index},{row}")),
        rows(|index, row| format!("12:00:0{index},{row}")),
        rows(|index, row| format!("{index},{row}")),
        rows(|index, row| format!("{},{row},ok", index + 1)),
        rows(|index, row| if index == 0 { row + ",start line" } else { row }).replace(',', " "),
        road_under("# x y z"),
        road_under("Stage 12 2024"),
        road_under("# x and y are in metres"),
    ];
    for text in tables {
        assert_eq!(points(&text), ROAD, "{text}");
    }
}

#[test]
fn a_bad_first_row_is_not_taken_for_a_title() {
    for first in ["0,oops,0", "0,0,oops", "0,0", "n/a,n/a,0", "0,0,0 m", "0,0,0,7"] {
        assert_eq!(Document::parse("road.csv", &road_under(first)).unwrap_err().line(), Some(1), "{first}");
    }
    assert_refused("distance,speed\n0,1\n10,3\n20,4\n", "nor the names");
}

#[test]
fn each_table_of_a_file_is_a_track() {
    let first = "0,0,0\n0,0,-100\n0,0,-200\n";
    let second = "300,0,0\n300,0,-50\n300,0,-100\n";
    let files = [
        format!("x,y,z\n{first}\nx,y,z\n{second}"),
        format!("x,y,z\n{first}x,y,z\n{second}"),
        format!("# x,y,z\n{first}# X, Y, Z\n{second}"),
        format!("Main\nx,y,z\n{first}\n2nd track\nz;x\n0;300\n-100;300\n"),
        format!("{first}\nx,y,z\n{second}"),
        format!("0,1,2\n{first}0,1,2\n{second}"),
        "track,x,y,z\nmain,0,0,0\npit,300,0,0\nmain,0,0,-200\npit,300,0,-100\n".to_owned(),
    ];
    for text in &files {
        let ends: Vec<DVec3> = tracks(text).iter().map(|track| track.position(track.length()).round()).collect();
        assert_eq!(ends, [dvec3(0.0, 0.0, -200.0), dvec3(300.0, 0.0, -100.0)], "{text}");
    }
    assert_eq!(tracks(&files[0])[1].name(), "road 2");
    assert_eq!(tracks(&files[6])[1].name(), "pit");
    assert!(warnings(&format!("x,y,z\n{first}\n{second}")).contains("line 6: the line jumps 361 m"));
    assert_eq!(warnings(&format!("x,y,z\n{first}\n0,0,-300\n0,0,-400\n")), "");
}

#[test]
fn a_position_may_have_any_prefix_suffix_or_unit_of_ours() {
    let names = [
        "pos_@",
        "Position.@",
        "@ [m]",
        "WorldPos@",
        "worldpos@",
        "@_m",
        "@ (metres)",
        "@-coord",
        "p@",
        "Location (@)",
        "m_worldPosition@",
        "field.pose.position.@",
        "@_ref_m",
        "car_@",
    ];
    for name in names {
        let header = ["X", "Y", "Z"].map(|axis| name.replace('@', axis)).join(",");
        for header in [header.to_lowercase(), header.to_uppercase(), header] {
            assert_eq!(points(&road_under(&header)), ROAD, "{header}");
            assert_eq!(tracks(&road_under(&header))[0].kind(), Kind::Road);
        }
    }
    assert_eq!(points(&road_under("x [m],y [m],z [m]").replace(',', " ")), ROAD);
}

#[test]
fn other_vectors_are_not_taken_for_the_position() {
    let under = |header: &str| format!("{header}\n{}", rows(|_, row| format!("7,8,9,{row}")));
    assert_eq!(points(&under("VelocityX,VelocityY,VelocityZ,PositionX,PositionY,PositionZ")), ROAD);
    assert_eq!(points(&under("vx,vy,vz,car_x,car_y,car_z")), ROAD);
    assert_refused(&under("x1,y1,z1,x2,y2,z2"), "either `x1` or `x2`");
    assert_refused(&road_under("vel_x,vel_y,vel_z"), "none of these columns is a position");
    assert_refused(&road_under("lat,lon,ele"), "project them to metres");
    assert_refused(&under("Latitude,Longitude,t,ax,ay,az"), "project them to metres");
}

#[test]
fn units_in_the_header_or_under_it_are_converted() {
    let row = "\n0,0,0,0\n1000,10,-2,0.5\n";
    for header in ["x (mm),y [ft],z_km,bank_rad", "x,y,z,bank\nmm,ft,km,rad"] {
        let document = parse(&format!("{header}{row}"));
        let point = &document.scene().track[0].points[1];
        assert!(point.at.abs_diff_eq(dvec3(1.0, 3.048, -2000.0), 1e-12), "{header}");
        assert!((point.bank.unwrap() - 0.5_f64.to_degrees()).abs() < 1e-12);
    }
    assert_refused(&road_under("x (px),y (px),z (px)"), "give a `scale`");
    assert_refused(&format!("x,y,z,bank (%){row}"), "deg or rad");
}

#[test]
fn a_table_of_two_axes_is_level() {
    let without_third = |text: String| text.replace(",0.000\n", "\n");
    let race_line = sampled("# s_m; x_m; y_m; vx_mps", 60, on_circuit).replace(',', ";").replace('\n', "\n1;");
    let tables = [
        sampled("x,y,t", 60, on_circuit),
        sampled("x,z,yaw", 60, on_circuit),
        without_third(sampled("# x_m,y_m", 60, on_circuit)),
        without_third(sampled("", 60, on_circuit)),
        race_line.trim_end_matches("1;").to_owned(),
    ];
    for text in &tables {
        let track = &tracks(text)[0];
        assert!(track.is_closed() && (track.length() - 341.0).abs() < 0.1, "{text}");
        assert!((0..341).all(|distance| track.position(distance.into()).y == 0.0));
    }
    // North is −Z, so that a map is not mirrored.
    assert!(tracks(&tables[0])[0].position(80.0).z < -50.0);
}

#[test]
fn a_height_beside_two_axes_is_used_or_named() {
    for header in ["x,y,elevation", "Easting,Northing,Height (m)", "x,y,alt"] {
        let track = &tracks(&format!("{header}\n0,0,0\n0,100,5\n"))[0];
        assert!(track.position(track.length()).abs_diff_eq(dvec3(0.0, 5.0, -100.0), 1e-9), "{header}");
    }
    assert_eq!(points(&road_under("x,height,z")), ROAD);
    for header in ["x,y,zz", "x,y,pos_z", "x,y,gps_altitude"] {
        assert_refused(&road_under(header), "there is no column `z`");
    }
}

#[test]
fn a_line_that_was_measured_with_z_up_names_the_flag() {
    let hilly = |share: f64| 10.0 * on_circuit(share) + DVec3::Z * 50.0 * (3.0 * TAU * share).sin();
    let coaster = |share: f64| on_circuit(share) + DVec3::Z * 15.0 * (3.0 * TAU * share).sin();
    let tables = [
        "x,y,z\n0,0,0\n0.5,400.5,0\n130.25,800.75,0\n480.5,1260.25,0\n1100.5,1500.5,0\n".to_owned(),
        sampled("x,y,z", 60, on_circuit),
        sampled("x,y,z", 60, |share| 0.1 * on_circuit(share)),
        sampled("pos_x,pos_y,pos_z", 3000, |share| hilly(2.5 * share)),
        sampled("", 200, coaster),
        sampled("x,y,z", 200, |share| dvec3(5000.0 * share, 600.0 * (1.0 - (TAU * share).cos()), 90.0 * share)),
        "x,y,z,up_x,up_y,up_z\n0,0,0,0,0,1\n0,100,0,0,0,1\n".to_owned(),
    ];
    for text in &tables {
        assert_refused(text, "`--up z`");
        for axis in [Axis::Y, Axis::Z] {
            let mut document = parse(text);
            document.scene_mut().track[0].up = Some(axis);
            assert!(document.build().is_ok() && document.warnings().count() == 0);
        }
    }
}

#[test]
fn a_scene_that_names_such_a_line_still_opens_and_is_warned() {
    let table = sampled("x,y,z", 60, on_circuit);
    for (keys, count) in [("", 1), ("up = 'z'", 0)] {
        let scene = format!("[[track]]\nfile = 'road.csv'\n{keys}");
        let document = Document::from_bytes("a.toml", scene.as_bytes(), None, |_| Ok(table.clone().into())).unwrap();
        assert!(document.build().is_ok());
        assert_eq!(document.warnings().filter(|warning| warning.cause().contains("up = \"z\"")).count(), count);
    }
}

#[test]
fn loops_hills_and_coasters_with_y_up_are_not_doubted() {
    let looped = |share: f64| {
        let angle = TAU * (2.0 * share - 0.5).clamp(0.0, 1.0);
        let along = 250.0 * ((share - 0.25).min(0.0) + (share - 0.75).max(0.0));
        dvec3(along + 20.0 * angle.sin(), 20.0 * (1.0 - angle.cos()), 0.5 * angle)
    };
    let out_and_back = |share: f64| {
        let angle = TAU * share;
        dvec3(200.0 * angle.cos(), 20.0 * (4.0 * angle).sin().powi(2) * angle.sin().powi(2), 10.0 * angle.sin())
    };
    let tables = [
        sampled("x,y,z", 200, looped),
        sampled("x,y,z", 200, |share| looped(share).with_z(0.0)),
        sampled("x,y,z", 60, |share| dvec3(0.0, on_circuit(share).y, on_circuit(share).x)),
        sampled("x,y,z", 400, out_and_back),
        sampled("x,y,z", 200, |share| dvec3(0.0, 150.0 * share, 0.0) + 0.2 * on_circuit(3.0 * share).xzy()),
        "x,y,z\n0,40,0\n20,38,0\n50,5,0\n100,0,0\n".to_owned(),
    ];
    for text in tables {
        assert_eq!(warnings(&text), "", "{text}");
    }
}

#[test]
fn a_table_with_no_header_and_an_empty_column_is_not_flattened_in_silence() {
    assert!(warnings("0,0,\n150,1.5,\n300,3,\n").contains("a column is empty"));
    assert_eq!(warnings("0,0\n150,1.5\n300,3\n"), "");
}

#[test]
fn rows_as_numpy_r_pandas_matlab_and_unity_print_them_are_the_same_road() {
    let spaced = |row: String| row.replace(',', " ");
    for text in [
        format!("# t x y z\n{}", rows(|index, row| format!("{index}.5,{row}"))),
        format!("\"x\" \"y\" \"z\"\n{}", rows(|index, row| format!("\"{}\" {}", index + 1, spaced(row)))),
        format!("   x  y  z\n{}", rows(|index, row| format!("{index}  {}", spaced(row)))),
        format!("% x y z\n{}", rows(|_, row| spaced(row))),
        rows(|_, row| format!("({})", row.replace(',', ", "))),
        format!("pos_x,pos_y,pos_z,x,y,z,w\n{}", rows(|_, row| format!("{row},0,0,0,1"))),
        road_under("pos_x,pos_y,z"),
    ] {
        assert_eq!(points(&text), ROAD, "{text}");
    }
    assert_eq!(parse(&road_under("easting,northing,z")).scene().track[0].up, Some(Axis::Z));
}

#[test]
fn a_unit_may_be_spelt_out_or_stand_in_a_comment() {
    assert_eq!(points(&road_under("x_centimeters,y_centimeters,z_centimeters"))[4][0], 1100.5 * 0.01);
    assert_eq!(points(&road_under("# x,y,z\n# ft,ft,ft"))[4][0], 1100.5 * 0.3048);
}

#[test]
fn what_may_be_misread_is_warned_of() {
    let level = |share: f64| on_circuit(share).xzy();
    let ring = sampled("", 60, level);
    let far_ring = sampled("", 60, |share| level(share) + DVec3::X * 1000.0);
    let degrees = "X,Y\n5.9728,50.4400\n5.9738,50.4401\n5.9748,50.4410\n";
    assert!(warnings(&format!("Exported,2024,5,17{ring}")).contains("a title or a count"));
    assert!(warnings(&format!("x,y,z{ring}{}", far_ring.trim_start())).contains("a new track"));
    assert!(warnings("x;y;z\n3.200;0;3.000\n3.400;0;3.100\n").contains("thousands separator"));
    assert!(warnings(degrees).contains("longitude"));
    assert_eq!(warnings(&format!("x,y,z{ring}")), "");

    let upright =
        sampled("", 60, on_circuit).replace('\n', ",0,0,1\n").replacen(",0,0,1", "PosX,PosY,PosZ,UpX,UpY,UpZ", 1);
    assert_refused(&upright, "--up z");
    let obj = sampled("o ring", 60, on_circuit).replace(',', " ").trim_end().replace('\n', "\nv ");
    assert!(Document::parse("ring.obj", &obj).unwrap().warnings().any(|warning| warning.cause().contains("--up z")));
}

/// It stands and shakes by a millimetre for a second, drives 100 m at 60 Hz, and shakes again.
#[test]
fn the_standstills_of_a_log_are_no_part_of_its_line() {
    let row = |tick: u32| {
        let shake = f64::from(tick % 2) * 0.001;
        let metres = 0.5 * f64::from(tick.clamp(60, 260) - 60);
        format!("{},0,0,{}\n", f64::from(tick) / 60.0, shake - metres)
    };
    let track = &tracks(&format!("time,x,y,z\n{}", (0..600).map(row).collect::<String>()))[0];
    assert!((track.length() - 100.0).abs() < 0.002 && track.warnings().is_empty(), "{}", track.length());
}
