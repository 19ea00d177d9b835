//! `check` on tracks that were made to have each fault.

use serde_json::Value;

use crate::desk::Desk;

const COASTING: &str = "--driver coast --lossless";
/// From 100 m along, a loop whose top is at `top`.
const LOOP: &str = "pieces = [{ straight = 100 }, { loop = 20, name = 'loop' }, { straight = 100 }]";

/// The faults of one `[[track]]` with these keys.
fn faults(desk: &Desk, track: &str, flags: &str) -> Vec<Value> {
    desk.write("a.toml", &format!("[[track]]\n{track}"));
    desk.faults(&format!("a.toml {flags}"))
}

/// Asserts that there is one fault of a `kind`, within 5 m of a distance, and gives it.
#[track_caller]
pub fn only(faults: &[Value], kind: &str, distance: f64) -> Value {
    let found: Vec<_> = faults.iter().filter(|fault| fault["kind"] == kind).collect();
    let is_there = found.len() == 1 && (found[0]["distance"].as_f64().unwrap() - distance).abs() < 5.0;
    assert!(is_there && found[0]["cure"].as_str().unwrap().len() > 10, "one {kind} at {distance} m: {faults:#?}");
    found[0].clone()
}

/// The middle of the named piece of the last track that was checked.
fn middle(desk: &Desk, piece: &str) -> f64 {
    let names = &desk.json("info a.toml")["tracks"][0]["names"];
    0.5 * (names[piece].as_f64().unwrap() + names[format!("{piece}.end")].as_f64().unwrap())
}

#[test]
fn the_built_in_scenes_and_the_templates_are_clean() {
    let desk = Desk::new();
    let templates = ["road", "magnet", "hover", "grind", "coaster"].map(|kind| {
        desk.json(&format!("new {kind} --template {kind}"));
        let ending = desk.json(&format!("run {kind}.toml"))["vehicles"][0]["ending"].clone();
        assert_eq!(ending, if kind == "grind" { "stopped" } else { "finished" }, "{kind}");
        format!("{kind}.toml")
    });
    for scene in trackbound_io::BUILT_IN.iter().map(|scene| scene.0.to_owned()).chain(templates) {
        assert_eq!(desk.json(&format!("check {scene}"))["faults"], Value::Array(Vec::new()), "{scene}");
    }
}

#[test]
fn a_kink_is_found_whether_it_was_rounded_or_kept() {
    let desk = Desk::new();
    let corner = "line = 'polyline'\npoints = [[0, 0, 0], [0, 0, -120], [60, 0, -220]]";
    assert_eq!(faults(&desk, corner, "").len(), 1, "the arc's own ends are no fault");
    only(&faults(&desk, corner, ""), "kink", 120.0);
    only(&faults(&desk, &format!("{corner}\ncorner_radius = 0"), ""), "kink", 120.0);
    assert!(faults(&desk, &format!("{corner}\nkind = 'rail'"), "").is_empty());
}

#[test]
fn a_kink_in_a_table_is_found_at_any_spacing() {
    for (spacing, degrees) in [(0.5, 5.0_f64), (2.0, 10.0), (5.0, 40.0), (10.0, 40.0)] {
        let point = |step: i32| {
            let on = f64::from(step) * spacing;
            let (sin, cos) = if step > 0 { degrees.to_radians().sin_cos() } else { (0.0, 1.0) };
            format!("[{}, 0, {}],", on * sin, -on * cos)
        };
        let found = faults(&Desk::new(), &format!("points = [{}]", (-30..30).map(point).collect::<String>()), "");
        only(&found, "kink", 30.0 * spacing);
        assert!(found.iter().all(|fault| fault["kind"] != "sudden_curvature"), "{found:#?}");
    }
}

#[test]
fn a_crest_on_a_circuits_seam_is_one_fault_and_every_gearbox_gets_up_to_it() {
    let point = |step: i32| {
        let on = f64::from(step.min(300 - step)) * 5.0;
        let angle = f64::from(step) * std::f64::consts::TAU / 300.0;
        format!("[{}, {}, {}],", 240.0 * angle.cos(), 4.0 * (-on * on / 800.0).exp(), 240.0 * angle.sin())
    };
    for vehicle in ["grip", "fast", "hover"] {
        let mut found = faults(
            &Desk::new(),
            &format!("points = [{}]", (0..300).map(point).collect::<String>()),
            &format!("--vehicle {vehicle}"),
        );
        found.retain(|fault| fault["kind"] == "crest");
        let distance = found[0]["distance"].as_f64().unwrap();
        assert!(found.len() == 1 && !(5.0..1503.0).contains(&distance), "{found:#?}");
    }
}

#[test]
fn a_bend_with_no_easing_is_sudden() {
    let desk = Desk::new();
    let bend = "pieces = [{ straight = 150 }, { turn = 90, radius = 60, ease = 0.01 }]";
    only(&faults(&desk, bend, ""), "sudden_curvature", 150.0);
    assert!(faults(&desk, &bend.replace("0.01", "30"), "").is_empty());
    // The same, as points 2 m apart.
    let point = |step: i32| match f64::from(step) * 2.0 - 150.0 {
        on if on < 0.0 => format!("[0, 0, {}],", -on),
        on => format!("[{}, 0, {}],", 60.0 - 60.0 * (on / 60.0).cos(), -60.0 * (on / 60.0).sin()),
    };
    only(
        &faults(&desk, &format!("points = [{}]", (0..130).map(point).collect::<String>()), ""),
        "sudden_curvature",
        150.0,
    );
}

#[test]
fn a_road_that_is_wider_than_its_bend_folds() {
    let desk = Desk::new();
    let found = faults(
        &desk,
        "width = 20\npieces = [{ straight = 80 }, { turn = 60, radius = 8, name = 'bend' }, { straight = 80 }]",
        "",
    );
    only(&found, "fold", middle(&desk, "bend"));
}

/// It goes out along −Z, round three quarters of a circle, and back across itself at z = −60.
#[test]
fn a_crossing_needs_headroom() {
    let desk = Desk::new();
    let crossing = |kind: &str, rise: f64| {
        let pieces = format!(
            "[{{ straight = 100 }}, {{ turn = 270, radius = 40, ease = 0.01, rise = {rise} }}, {{ straight = 90 }}]"
        );
        let mut found = faults(&desk, &format!("kind = '{kind}'\npieces = {pieces}"), "");
        found.retain(|fault| !fault["other"].is_null());
        found
    };
    for kind in ["road", "coaster"] {
        let other = only(&crossing(kind, 0.0), "overlap", 60.0)["other"]["distance"].as_f64().unwrap();
        assert!((other - (140.0 + 60.0 * std::f64::consts::PI)).abs() < 5.0, "{other}");
        assert!(only(&crossing(kind, 1.5), "headroom", 60.0)["message"].as_str().unwrap().contains("1.5 m"));
        only(&crossing(kind, -1.5), "headroom", other);
        assert!(crossing(kind, 4.0).is_empty() && crossing(kind, 1.5).len() == 1);
    }
}

#[test]
fn roads_that_meet_at_a_junction_or_run_side_by_side_do_not_overlap() {
    let main = "name = 'main'\npoints = [[0, 0, 0], [0, 0, -600]]\n[[track]]\npoints = [[-12, 0, 0], [-12, 0, -600]]\n[[track]]";
    let lane = "split = { track = 'main', at = 100 }\nmerge = { track = 'main', at = 500 }\npoints = [[25, 0, -300]]";
    assert_eq!(faults(&Desk::new(), &format!("{main}\n{lane}"), ""), Vec::<Value>::new());
    only(
        &faults(
            &Desk::new(),
            &format!("{main}\npoints = [[6, -30, -200], [6, 30, -200]]\nwidth = 4\nmagnet = true"),
            "",
        ),
        "overlap",
        200.0,
    );
}

/// The speed at a `distance` of a car that coasts from `speed`, and whether it has left the ground by 20 m further on.
fn coast(desk: &Desk, flags: &str, speed: f64, distance: f64) -> (f64, bool) {
    let columns = desk.telemetry(&format!("run a.toml {COASTING} {flags} --speed {speed}"));
    let row = |distance: f64| columns["distance"].iter().position(|&at| at > distance).unwrap();
    let has_flown = desk.read("out.csv").lines().take(row(distance + 20.0)).any(|line| line.contains(",air,"));
    (columns["speed"][row(distance)], has_flown)
}

#[test]
fn a_crests_lift_off_speed_is_that_of_the_simulation() {
    let desk = Desk::new();
    let crests = [
        "{ pitch = -30, radius = 50 }",
        "{ pitch = -30, radius = 200 }",
        "{ pitch = -8, radius = 40 }",
        "{ pitch = -30, radius = 30, ease = 0.01 }",
    ];
    for (crest, vehicle) in
        crests.into_iter().zip(["hover", "fast", "heavy", "bouncy"]).chain(crests.map(|crest| (crest, "grip")))
    {
        let crest = crest.replace('}', ", name = 'crest' }");
        let track = format!("rotation.pitch = 12\npieces = [{{ straight = 30 }}, {crest}, {{ straight = 300 }}]");
        for hz in [30, 60, 120, 240] {
            let flags = format!("--vehicle {vehicle} --hz {hz} --start 5");
            let found = faults(&desk, &track, &format!("{COASTING} {flags} --speed 90"));
            let top = middle(&desk, "crest");
            let predicted = only(&found, "crest", top)["speed"].as_f64().unwrap();
            let [mut slow, mut fast] = [15.0, 90.0];
            for _ in 0..9 {
                let speed = 0.5 * (slow + fast);
                *(if coast(&desk, &flags, speed, top).1 { &mut fast } else { &mut slow }) = speed;
            }
            let simulated = coast(&desk, &flags, fast, top).0;
            assert!((predicted / simulated - 1.0).abs() < 0.01, "{crest}, {flags}: {predicted}, and not {simulated}");
        }
    }
}

/// A crest of radius 50 m unloads a car at √(gR).
#[test]
fn a_crest_is_judged_flat_out_and_a_magnet_cures_it() {
    let desk = Desk::new();
    let hill = "pieces = [{ straight = 200 }, { pitch = 25, radius = 150 }, { pitch = -50, radius = 50, name = 'crest' }, { pitch = 25, radius = 150 }]";
    let speed = only(&faults(&desk, hill, "--set downforce_area=0"), "crest", middle(&desk, "crest"))["speed"]
        .as_f64()
        .unwrap();
    assert!((speed / (9.80665_f64 * 50.0).sqrt() - 1.0).abs() < 0.03, "{speed}");
    assert_eq!(faults(&desk, hill, "--magnet"), Vec::<Value>::new());
}

#[test]
fn a_dip_bottoms_a_car_out_from_some_speed() {
    let desk = Desk::new();
    let dip = "rotation.pitch = -8\npieces = [{ straight = 60 }, { pitch = 16, radius = 30, name = 'dip' }, { straight = 60 }]";
    let speed = only(&faults(&desk, dip, &format!("{COASTING} --speed 45")), "dip", middle(&desk, "dip"))["speed"]
        .as_f64()
        .unwrap();
    assert!((15.0..45.0).contains(&speed), "{speed}");
    assert!(faults(&desk, dip, &format!("{COASTING} --speed 5")).iter().all(|fault| fault["kind"] != "dip"));
}

#[test]
fn a_loop_needs_the_speed_that_holds_a_car_over_its_top() {
    let desk = Desk::new();
    for flags in [&format!("{COASTING} --speed 31"), &format!("{COASTING} --speed 15"), "--set engine.force=3000"] {
        let found = faults(&desk, LOOP, flags);
        let speed = only(&found, "loop", middle(&desk, "loop"))["speed"].as_f64().unwrap();
        assert!((speed / (9.80665_f64 * 20.0).sqrt() - 1.0).abs() < 0.03 && found.len() == 1, "{found:#?}");
    }
    assert_eq!(faults(&desk, LOOP, "--speed 25"), Vec::<Value>::new());
    only(
        &faults(&desk, "pieces = [{ straight = 100 }, { roll = 360, length = 200 }, { straight = 50 }]", ""),
        "loop",
        200.0,
    );
}

/// From a level edge, a car that drops 5 m crosses 30 m at 29.7 m/s. Its wheels reach a little further.
#[test]
fn a_jump_needs_the_speed_that_carries_a_car_across() {
    let desk = Desk::new();
    let jump = "pieces = [{ straight = 100 }, { straight = 30, rise = -5 }, { straight = 200 }]\nzones = [{ from = 100, to = 130, gap = true }]";
    let found = faults(&desk, jump, &format!("{COASTING} --speed 12"));
    assert!(
        (24.0..30.0).contains(&only(&found, "jump", 100.0)["speed"].as_f64().unwrap()) && found.len() == 1,
        "{found:#?}"
    );
    assert_eq!(faults(&desk, jump, &format!("{COASTING} --speed 32")), Vec::<Value>::new());
    assert_eq!(faults(&desk, jump, ""), Vec::<Value>::new(), "the driver does not brake for the line's dip in the gap");
}

#[test]
fn a_jump_that_only_a_flying_lap_clears_is_a_jump_and_gives_the_speed_of_the_first() {
    let track = "zones = [{ from = 'air', gap = true }]
        pieces = [
          { straight = 12 }, { pitch = 12, radius = 80, ease = 5 },
          { pitch = -24, radius = 90, ease = 0, name = 'air' }, { pitch = 12, radius = 200, ease = 5 },
          { straight = 300 }, { turn = 180, radius = 60 }, { straight = 640 }, { close = 60 },
        ]";
    let found = faults(&Desk::new(), track, "");
    let message = only(&found, "jump", 34.0)["message"].as_str().unwrap().to_owned();
    assert!(message.contains("on its first lap") && found.iter().all(|fault| fault["kind"] != "lost"), "{found:#?}");
}

/// A train of 10 m is on it for 30 m, in which 6 m/s² takes 30 m/s down to 23.2.
#[test]
fn a_trim_that_is_too_short_is_an_overrun() {
    let trim = |speed: u8| {
        format!(
            "kind = 'coaster'\npieces = [{{ straight = 300 }}]\nride = [{{ kind = 'trim', from = 100, to = 120, speed = {speed} }}]"
        )
    };
    for hz in [30, 60, 120, 240] {
        let flags = format!("--lossless --start 20 --speed 30 --set cars=4 --set car_spacing=2.5 --hz {hz}");
        let found = faults(&Desk::new(), &trim(10), &flags);
        assert!(only(&found, "overrun", 125.0)["message"].as_str().unwrap().contains("at 23.2 "), "{found:#?}");
        assert_eq!(faults(&Desk::new(), &trim(25), &flags), Vec::<Value>::new());
    }
}

#[test]
fn a_train_or_a_car_stalls_where_its_speed_is_spent() {
    let desk = Desk::new();
    let climb = "rotation.pitch = 30\npieces = [{ straight = 100 }]";
    for vehicle in ["coaster", "grip"] {
        let found = faults(&desk, climb, &format!("{COASTING} --vehicle {vehicle} --start 10 --speed 20"));
        only(&found, "stall", 10.0 + 400.0 / 9.80665);
    }
    assert!(faults(&desk, climb, "--vehicle coaster --start 10 --speed 35").is_empty());
}

#[test]
fn a_seat_past_its_limits_is_found_where_it_goes_over() {
    let desk = Desk::new();
    let bend =
        "kind = 'coaster'\npieces = [{ straight = 100 }, { turn = 180, radius = 20, ease = 10 }, { straight = 30 }]";
    only(&faults(&desk, bend, "--lossless --speed 28"), "comfort", 107.0);
    assert!(faults(&desk, bend, "--lossless --speed 15").is_empty());
}

#[test]
fn what_nothing_foresees_is_still_found_by_riding() {
    let road = "barriers = false\npieces = [{ straight = 200 }, { turn = 180, radius = 60 }, { straight = 100 }]\n\
        zones = [{ from = 150, to = 200, boost = 60 }]";
    only(&faults(&Desk::new(), road, ""), "lost", 244.0);
}
