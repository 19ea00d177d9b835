//! `check` on what lies round a track: props, the ground, zones, gates and other stretches.

use serde_json::Value;

use crate::checks::only;
use crate::desk::Desk;

/// The kinds of fault of a straight road, 14 m wide and 300 m long, with one prop that has these `keys`.
fn kinds_with(keys: &str) -> Vec<String> {
    let desk = Desk::new();
    desk.write("a.toml", &format!("[[track]]\nwidth = 14\npieces = [{{ straight = 300 }}]\n[[prop]]\n{keys}"));
    desk.faults("a.toml").iter().map(|fault| fault["kind"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_track_through_a_prop_or_under_the_ground_is_a_fault() {
    let desk = Desk::new();
    let underground = desk.faults(desk.take("check/underground.toml"));
    only(&underground, "obstacle", 15.0);
    // The dip is 3 m deep where 10·(4t(1 − t))³ = 3, which is 21 m into it.
    only(&underground, "underground", 61.0);
    only(&desk.faults(desk.take("check/buried-road.toml")), "underground", 320.0);
    let fault = only(&desk.faults(desk.take("check/prop-on-road.toml")), "obstacle", 148.0);
    assert_eq!(fault["cure"], "move that prop 5 m to the track's right");
}

#[test]
fn any_solid_in_the_way_is_found_however_thin() {
    let in_the_way = [
        "kind = 'box'\nposition = [5.03, 2, -150.4]\nsize = [0.02, 4, 0.02]",
        "kind = 'box'\nposition = [0, 1.8, -150.4]\nsize = [30, 0.02, 0.02]",
        "kind = 'box'\nposition = [8, 0, -150]\nsize = [1, 3, 6]\nrotation.heading = 45",
        "kind = 'ball'\nposition = [8, 1, -150]\nsize = [4, 4, 4]",
        "kind = 'ramp'\nposition = [5, 0, -150]\nsize = [3, 2, 10]\nrotation.heading = 180",
    ];
    for keys in in_the_way {
        assert_eq!(kinds_with(keys), ["obstacle"], "{keys}");
    }
    let hillock = "kind = 'height_field'\nposition = [8, -1, -150]\nsize = [8, 1, 40]\nheights = [[0, 0, 0], [0, 3, 0], [0, 0, 0]]";
    assert_eq!(kinds_with(hillock), ["underground"]);
}

#[test]
fn what_is_beside_a_road_under_it_or_meant_to_be_driven_on_is_no_fault() {
    let harmless = [
        "kind = 'ground'",
        "kind = 'box'\nposition = [0, -1, -150]\nsize = [40, 2, 400]",
        "kind = 'box'\nposition = [7.5, 2, -150]\nsize = [1, 4, 300]",
        "kind = 'box'\nposition = [0, 5, -150]\nsize = [30, 1, 4]",
        "kind = 'box'\nposition = [6, 0.05, -150]\nsize = [2, 0.1, 30]",
        "kind = 'ramp'\nposition = [5, 0, -150]\nsize = [3, 2, 10]",
        "kind = 'crate'\nposition = [5, 0.5, -150]",
        "kind = 'height_field'\nposition = [20, -1, -150]\nsize = [8, 1, 40]\nheights = [[0, 0], [9, 9]]",
    ];
    for keys in harmless {
        assert_eq!(kinds_with(keys), Vec::<String>::new(), "{keys}");
    }
}

#[test]
fn a_zone_that_lies_off_its_road_is_a_fault() {
    let desk = Desk::new();
    let scene = desk.take("check/zone-off-road.toml");
    only(&desk.faults(scene), "zone", 0.0);
    desk.write("a.toml", &desk.read(scene).replace("-7.5", "-6.5"));
    assert_eq!(desk.faults("a.toml"), Vec::<Value>::new());
}

#[test]
fn a_gate_that_the_driver_misses_is_a_fault() {
    let desk = Desk::new();
    let scene = desk.take("check/gates.toml");
    let run = &desk.json(&format!("run {scene}"))["vehicles"][0];
    assert!(run["ending"] == "stuck" && run["laps"] == 0, "{run}");
    assert!(only(&desk.faults(scene), "gate", 190.0)["message"].as_str().unwrap().contains("gate 2"));
    desk.write("a.toml", &desk.read(scene).replacen("[0, 0, -1]", "[0, 0, 1]", 1));
    assert_eq!(only(&desk.faults("a.toml"), "gate", 100.0)["cure"], "turn its `facing` round");
}

#[test]
fn headroom_goes_by_the_height_of_the_vehicle() {
    let desk = Desk::new();
    let scene = desk.take("check/small-headroom.toml");
    assert_eq!(desk.faults(scene), Vec::<Value>::new());
    desk.write("low.toml", &desk.read(scene).replace("rise = 1 ", "rise = 0.2 "));
    assert!(desk.faults("low.toml").iter().any(|fault| fault["kind"] == "headroom"));
}

/// It goes out along −Z, round three quarters of a circle, and back across itself.
#[test]
fn a_crossing_that_is_lifted_as_far_as_it_is_told_has_room() {
    let desk = Desk::new();
    for (rise, last) in [(1.5, ""), (0.0, ""), (0.0, ", bank = 20, ease = 10")] {
        let crossing = |rise: f64| {
            let pieces = format!(
                "{{ straight = 100 }}, {{ turn = 270, radius = 40, rise = {rise} }}, {{ straight = 120{last} }}"
            );
            desk.write("a.toml", &format!("[[track]]\npieces = [{pieces}]"));
            desk.faults("a.toml").into_iter().find(|fault| !fault["other"].is_null())
        };
        let cure = crossing(rise).unwrap()["cure"].as_str().unwrap().to_owned();
        let [at, metres] = cure.split(' ').filter_map(|word| word.parse::<f64>().ok()).collect::<Vec<_>>()[..] else {
            panic!("{cure}")
        };
        assert_eq!(crossing(rise + if at > 100.0 { metres } else { -metres }), None, "{cure}");
    }
}

#[test]
fn a_fault_names_its_piece() {
    let desk = Desk::new();
    let scene = desk.take("check/jump.toml");
    assert_eq!(desk.faults(scene)[0]["piece"], serde_json::json!({ "number": 3, "kind": "pitch", "name": "air" }));
    let said = String::from_utf8(desk.run(&format!("check {scene} --report a.html")).stdout).unwrap();
    assert!(
        said.contains("in piece 3 (pitch \"air\")") && desk.read("a.html").contains("in piece 3 (pitch "),
        "{said}"
    );
}

#[test]
fn a_circuit_that_is_low_over_another_all_the_way_round_is_told_to_rise_for_its_lowest_part() {
    let ring = |heights: [f64; 4]| {
        let points = [[150, 0], [0, 150], [-150, 0], [0, -150]]
            .iter()
            .zip(heights)
            .map(|([x, z], y)| format!("[{x}, {y}, {z}]"));
        format!("[[track]]\nclosed = true\npoints = [{}]\n", points.collect::<Vec<_>>().join(", "))
    };
    let desk = Desk::new();
    let cure = |lift: f64| {
        desk.write("a.toml", &(ring([0.0; 4]) + &ring([2.0, 1.4, 0.8, 1.4].map(|height| height + lift))));
        desk.faults("a.toml").iter().find(|fault| fault["kind"] == "headroom").map(|fault| fault["cure"].to_string())
    };
    let metres = cure(0.0).unwrap().split(' ').filter_map(|word| word.parse().ok()).nth(1).unwrap();
    assert_eq!(cure(metres), None);
}
