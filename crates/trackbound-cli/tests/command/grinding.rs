//! The built-in scenes with rails in them.

use crate::desk::Desk;

const TICK_RATES: [u32; 4] = [30, 60, 120, 240];

/// The words that one vehicle has had in a column of the last telemetry, without repeats or blanks.
fn story(desk: &Desk, vehicle: usize, column: &str) -> String {
    let text = desk.read("out.csv");
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let column = rows[0].iter().position(|name| *name == column).unwrap();
    let mut words: Vec<_> = rows.iter().filter(|row| row[1] == vehicle.to_string()).map(|row| row[column]).collect();
    words.dedup();
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

#[test]
fn every_board_in_the_skate_park_rides_its_line() {
    let desk = Desk::new();
    for hz in TICK_RATES {
        let report = desk.json(&format!("run skate-park --hz {hz} --telemetry out.csv"));
        let is_clean = |board: &serde_json::Value| board["ending"] == "stopped" && board["hull_strikes"] == 0;
        assert!(report["vehicles"].as_array().unwrap().iter().all(is_clean), "{report} at {hz} Hz");
        let rails = [0, 1, 2, 3, 4].map(|board| story(&desk, board, "tag"));
        assert_eq!(rails, ["ledge", "kinked", "snake branch", "near far far", "loop"], "{hz} Hz");
    }
}

#[test]
fn the_grand_tour_keeps_its_speed_through_every_change() {
    let desk = Desk::new();
    for hz in TICK_RATES {
        let columns = desk.telemetry(&format!("run grand-tour --hz {hz}"));
        assert_eq!(story(&desk, 0, "state"), "ground magnet ground grind ground fly air ground air ground");
        let at = |seconds: usize| seconds * hz as usize;
        let speeds = &columns["speed"][at(7)..];
        let heights = &columns["height"][at(23)..at(26)];
        assert!(heights.iter().all(|height| *height > 0.8), "it hovers at {hz} Hz");
        assert!(speeds.iter().all(|speed| (39.0..42.0).contains(speed)), "{hz} Hz");
        let jolt = speeds.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
        assert!(jolt < 0.41, "{jolt} m/s in a tick at {hz} Hz");
        assert!(columns["distance"].last().unwrap() > &1620.0);
    }
}
