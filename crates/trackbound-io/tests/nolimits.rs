//! NoLimits 2's track splines.

use std::f64::consts::TAU;

use trackbound::track::{Kind, Track};
use trackbound_io::Document;

/// This share of a level circle of radius 20 m, banked by 30°, in rows that are `step` metres apart.
fn export(share: f64, step: f64) -> String {
    let names = ["Pos", "Front", "Left", "Up"].map(|name| format!("\"{name}X\"\t\"{name}Y\"\t\"{name}Z\""));
    let row = |index: usize| {
        let (sin, cos) = (index as f64 * step / 20.0).sin_cos();
        let (lean, level) = 30_f64.to_radians().sin_cos();
        let numbers = [
            -20.0 * cos,
            5.0,
            -20.0 * sin,
            sin,
            -0.0,
            -cos,
            -cos * level,
            lean,
            -sin * level,
            cos * lean,
            level,
            sin * lean,
        ];
        format!("\r\n{}\t{}", index + 1, numbers.map(|number| format!("{number:.6}")).join("\t"))
    };
    format!("\"No.\"\t{}{}", names.join("\t"), (0..=(share * 20.0 * TAU / step) as usize).map(row).collect::<String>())
}

fn read(text: &str) -> Track {
    let document = Document::parse("ride.csv", text).unwrap();
    assert_eq!(document.warnings().count(), 0);
    document.build().unwrap().tracks.tracks()[0].clone()
}

/// Six decimals at 5 cm would give curvature that is 2% noise.
#[test]
fn rounding_does_not_reach_the_curvature_at_any_spacing() {
    for step in [0.05, 0.5] {
        let track = read(&export(0.8, step));
        assert!(track.kind() == Kind::Coaster && !track.is_closed());
        for distance in (50..950).map(|tenths| f64::from(tenths) * 0.1) {
            let frame = track.frame(distance);
            assert!(
                (track.curvature(distance).length() * 20.0 - 1.0).abs() < 0.003,
                "at {distance} m, rows {step} m apart"
            );
            assert!((frame.position.with_y(0.0).length() - 20.0).abs() < 0.005 && (frame.right.y + 0.5).abs() < 1e-3);
        }
    }
}

#[test]
fn it_is_a_circuit_if_it_ends_within_a_step_of_its_start() {
    for step in [0.05, 0.0500005, 20.0 * TAU / 1_000.000_1, 0.7] {
        let track = read(&export(1.0, step));
        assert!(track.is_closed() && (track.length() - 20.0 * TAU).abs() < 0.03, "{step}: {}", track.length());
    }
    assert!(!read(&export(0.998, 0.05)).is_closed());
}

#[test]
fn rows_that_are_out_of_order_are_refused_with_their_line() {
    let text = export(0.1, 0.5);
    let mut lines: Vec<&str> = text.lines().collect();
    lines.swap(5, 9);
    let error = Document::parse("ride.csv", &lines.join("\n")).unwrap_err();
    assert!(error.line() == Some(6) && error.to_string().contains("out of order"), "{error}");
}

/// An element that runs straight from the origin to this `z`, as it is written.
fn straight_element(z: &str) -> String {
    let vertex = |z: &str| format!("<vertex><x>0</x><y>0.0</y><z>{z}</z></vertex>");
    format!("<element>{}{}</element>", vertex("0"), vertex(z))
}

#[test]
fn each_element_of_a_file_is_a_track() {
    let text = format!("<root>{}{}</root>", straight_element("30"), straight_element("-50"));
    let stage = Document::parse("ride.nl2elem", &text).unwrap().build().unwrap();
    let lengths: Vec<f64> = stage.tracks.tracks().iter().map(|track| track.length().round()).collect();
    assert_eq!(lengths, [30.0, 50.0]);
}

#[test]
fn a_thousands_separator_in_an_element_is_not_taken_for_a_decimal_comma() {
    let error = Document::parse("ride.nl2elem", &straight_element("1,260")).unwrap_err();
    assert!(error.cause().contains("no thousands separator"), "{error}");
}
