//! Every ride ends by itself, and a deadlock, a stall, a lap and a distance mean what they say.

use serde_json::Value;

use crate::checks::only;
use crate::desk::Desk;

const TICK_RATES: [u32; 4] = [30, 60, 120, 240];
/// An open track that begins with a station, to which a test adds pieces, sections and a train.
const STATION: &str = "[[track]]\nkind = 'coaster'\npieces = [{ straight = 40, name = 'station' }";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn message(fault: &Value) -> &str {
    fault["message"].as_str().unwrap()
}

fn endings(run: &Value) -> Vec<&str> {
    run["vehicles"].as_array().unwrap().iter().map(|train| train["ending"].as_str().unwrap()).collect()
}

#[test]
fn three_trains_in_three_blocks_are_a_deadlock_that_is_named_with_its_trains_and_blocks() {
    let desk = Desk::new();
    let scene = desk.take("rides/three-trains.toml");
    for hz in TICK_RATES {
        let run = desk.json(&format!("run {scene} --hz {hz}"));
        assert!(
            endings(&run) == ["deadlock"; 3] && run["capacity"].is_null() && number(&run["seconds"]) < 30.0,
            "{run}"
        );
    }
    let said = String::from_utf8(desk.run(&format!("run {scene}")).stdout).unwrap();
    let faults = desk.faults(scene);
    assert_eq!(faults.len(), 1);
    for text in [&said, message(&only(&faults, "deadlock", 19.0))] {
        let names = ["deadlock", "coaster 1", "coaster 2", "coaster 3", "the station", "the lift", "the block brake"];
        assert!(names.iter().all(|name| text.contains(name)), "{text}");
    }
}

#[test]
fn a_train_that_rolls_back_into_its_station_has_stalled_and_has_no_lap_or_capacity() {
    let desk = Desk::new();
    let circuit = desk.take("rides/no-lift.toml");
    let hill = "{ hill = 25, length = 160 }, { straight = 50 }]\nride = [{ kind = 'station', from = 'station', dwell = 1, speed = 5 }]";
    desk.write("open.toml", &format!("{STATION}, {hill}"));
    for (scene, hz) in [circuit, "open.toml"].into_iter().flat_map(|scene| TICK_RATES.map(|hz| (scene, hz))) {
        let run = desk.json(&format!("run {scene} --hz {hz} --laps 3"));
        assert!(endings(&run) == ["stalled"] && run["vehicles"][0]["laps"] == 0 && run["capacity"].is_null(), "{run}");
        let faults = desk.faults(&format!("{scene} --hz {hz}"));
        assert!(
            faults.len() == 1 && faults[0]["kind"] == "stall" && faults[0]["piece"]["kind"] == "hill",
            "{faults:?}"
        );
    }
}

#[test]
fn a_train_behind_one_that_stalls_stops_and_the_fault_is_the_stall() {
    let desk = Desk::new();
    let scene = desk.read(desk.take("rides/three-trains.toml")).replacen("[[vehicle]]\npreset = \"coaster\"\n", "", 1);
    desk.write("a.toml", &scene.replace("hill + 84", "hill + 60"));
    let run = desk.json("run a.toml");
    assert!(!endings(&run).contains(&"finished") && run["capacity"].is_null(), "{run}");
    let faults = desk.faults("a.toml");
    assert!(faults.len() == 1 && faults[0]["cure"].as_str().unwrap().starts_with("make its lift run"), "{faults:?}");
}

#[test]
fn a_block_that_is_shorter_than_its_train_is_named_and_the_length_that_is_asked_for_cures_it() {
    let desk = Desk::new();
    let scene = desk.take("rides/short-block.toml");
    let faults = desk.faults(scene);
    let fault = only(&faults, "short_block", 31.0);
    assert!(
        faults.len() == 1 && message(&fault).contains("6 m long, which is shorter than its train of 20 m"),
        "{fault}"
    );
    let end = fault["cure"].as_str().unwrap().split(' ').find_map(|word| word.parse::<f64>().ok()).unwrap();
    desk.write("cured.toml", &desk.read(scene).replace("\"hill + 6\"", &end.to_string()));
    assert_eq!(desk.faults("cured.toml"), Vec::<Value>::new());
}

/// It is sent off at 6 m/s, is clear of the station after 30 m, and loses that speed in 6² / (2 × 0.03 g) = 61 m more.
#[test]
fn a_train_that_is_sent_off_backwards_stalls_where_it_gets_to() {
    let desk = Desk::new();
    let fault = only(&desk.faults(desk.take("rides/backwards-stall.toml")), "stall", 133.0);
    assert!(message(&fault).contains("after rolling 91 m backwards"), "{fault}");
}

#[test]
fn a_station_that_launches_only_slows_a_train_that_arrives() {
    let desk = Desk::new();
    let scene = desk.take("rides/launching-station.toml");
    for hz in TICK_RATES {
        let rows = desk.telemetry(&format!("run {scene} --hz {hz}"));
        let is_arriving = |&row: &usize| rows["velocity"][row] < 0.0 && rows["distance"][row] < 70.0;
        let speeds: Vec<f64> = (0..rows["time"].len()).filter(is_arriving).map(|row| rows["speed"][row]).collect();
        assert!(speeds[0] > 10.0 && speeds.is_sorted_by(|earlier, later| later <= earlier), "at {hz} Hz");
    }
}

#[test]
fn a_shuttle_laps_by_its_spike_for_as_long_as_it_is_asked_to() {
    let desk = Desk::new();
    let scene = desk.take("rides/launching-station.toml");
    let run = desk.json(&format!("run {scene} --laps 60"));
    assert!(endings(&run) == ["finished"] && run["vehicles"][0]["laps"] == 60, "{run}");
    assert!(number(&run["vehicles"][0]["odometer"]) > 60.0 * 2.0 * 60.0 && number(&run["capacity"]) > 0.0, "{run}");
    assert_eq!(desk.faults(scene), Vec::<Value>::new());
}

#[test]
fn a_long_dwell_is_not_taken_for_being_stuck() {
    let desk = Desk::new();
    let scene = desk.read(desk.take("rides/three-trains.toml")).replacen("[[vehicle]]\npreset = \"coaster\"\n", "", 1);
    desk.write("a.toml", &scene.replace("dwell = 15", "dwell = 900"));
    assert_eq!(endings(&desk.json("run a.toml --hz 30")), ["finished"; 2]);
}

#[test]
fn each_train_is_reported_as_it_was_when_it_finished() {
    let desk = Desk::new();
    let length = number(&desk.json("info coaster")["tracks"][0]["length"]);
    for train in desk.json("run coaster --laps 2")["vehicles"].as_array().unwrap() {
        assert!(train["laps"] == 2 && (number(&train["travelled"]) - 2.0 * length).abs() < 0.1, "{train}");
    }
}

/// A dip of depth d and length L is d·(4t(1 − t))³ deep at the share t. Its middle bends by 24·d/L², so at 57 m/s, and with
/// the 0.4 m that the train has dropped, the seat feels 1 + (57² + 2 g d) × 24 d / (L² g) = 17.27 g.
#[test]
fn the_peaks_of_g_are_the_same_at_every_tick_rate() {
    let desk = Desk::new();
    let scene = desk.take("rides/peak-g.toml");
    for hz in [10, 30, 47, 60, 120, 240] {
        let train = &desk.json(&format!("run {scene} --lossless --hz {hz}"))["vehicles"][0];
        let [least, most] = [0, 1].map(|end| number(&train["seats"][0]["g_vertical"][end]));
        assert!((least + 11.9).abs() < 0.06 && (most - 17.27).abs() < 0.06, "{least} to {most} at {hz} Hz");
        assert!((number(&train["peak_g"]) - most).abs() < 1e-6);
    }
}

#[test]
fn a_coasters_loop_shifts_by_the_room_that_a_train_needs() {
    let desk = Desk::new();
    let scene = desk.take("rides/loop-shift.toml");
    let rows = desk.telemetry(&format!("run {scene}"));
    assert!((rows["x"].last().unwrap() - 3.0).abs() < 1e-3);
    let run = desk.json(&format!("run {scene}"));
    let sideways =
        run["vehicles"][0]["seats"].as_array().unwrap().iter().flat_map(|seat| seat["g_lateral"].as_array().unwrap());
    assert!(sideways.map(number).all(|g| g.abs() < 0.4), "{run}");
    assert_eq!(desk.faults(scene), Vec::<Value>::new());
}

/// The manual's circuit, with these `sections` after its station, and what `follows` its track.
fn circuit(sections: &str, follows: &str) -> String {
    format!(
        "[[track]]\nkind = 'coaster'\nname = 'main'\npieces = [{{ straight = 25, name = 'station' }}, \
         {{ hill = 25, length = 160, name = 'hill' }}, {{ turn = 180, radius = 30, bank = 45 }}, \
         {{ straight = 180, name = 'back' }}, {{ close = 20, name = 'home' }}]\n\
         ride = [{{ kind = 'station', from = 'station' }}, {sections}, \
         {{ kind = 'block_brake', from = 'back + 140', to = 'home', speed = 5 }}, {{ kind = 'tyres', from = 'home', speed = 4 }}]\n\
         {follows}"
    )
}

const LIFT: &str = "{ kind = 'lift', from = 'hill', to = 'hill + 84' }";
const TRAIN: &str = "[[vehicle]]\npreset = 'coaster'\n";

fn kinds(desk: &Desk) -> Vec<String> {
    desk.faults("a.toml").iter().map(|fault| fault["kind"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_stall_on_a_branch_is_a_fault_though_the_train_gets_home_by_the_other_way() {
    let branch = "[[track]]\nkind = 'coaster'\nname = 'high'\nsplit = { track = 'main', at = 'back + 5' }\n\
        merge = { track = 'main', at = 'back + 135' }\npieces = [{ straight = 5 }, { hill = 20, length = 110 }, { close = 30 }]\n";
    let sections = format!("{LIFT}, {{ kind = 'switch', at = 'back + 5', pattern = [true, false] }}");
    let desk = Desk::new();
    desk.write("a.toml", &circuit(&sections, &format!("{branch}{TRAIN}")));
    assert!(desk.faults("a.toml").iter().any(|fault| fault["kind"] == "stall" && fault["track"] == "high"));
}

#[test]
fn a_crash_into_an_end_stop_is_an_overrun_and_a_train_that_stays_there_blocks_the_others() {
    let siding = "[[track]]\nkind = 'coaster'\nsplit = { track = 'main', at = 'back + 20' }\n\
        pieces = [{ straight = 10 }, { turn = -20, radius = 80 }, { straight = 60 }]\nride = [{ kind = 'end_stop', at = 'end' }]\n";
    let sections = format!("{LIFT}, {{ kind = 'switch', at = 'back + 20', pattern = [false, true] }}");
    let desk = Desk::new();
    desk.write("a.toml", &circuit(&sections, &format!("{siding}{TRAIN}{TRAIN}")));
    let kinds = kinds(&desk);
    assert!(["overrun", "deadlock"].iter().all(|kind| kinds.contains(&kind.to_string())), "{kinds:?}");
}

#[test]
fn a_train_that_hangs_at_the_end_of_a_short_lift_has_stopped_there() {
    let desk = Desk::new();
    desk.write("a.toml", &circuit(&LIFT.replace("84", "55"), &TRAIN.repeat(2)));
    for hz in [30, 60, 120, 240] {
        let run = desk.json(&format!("run a.toml --hz {hz}"));
        let train = &run["vehicles"][0];
        assert!(train["ending"] == "stopped" && train["overruns"] == 0, "{train}");
        assert!(run["seconds"].as_f64().unwrap() < 120.0, "{run}");
    }
}

#[test]
fn a_braked_train_is_held_against_the_machinery() {
    let desk = Desk::new();
    desk.write("a.toml", &circuit(LIFT, TRAIN));
    assert_eq!(desk.json("run a.toml --driver brake")["vehicles"][0]["odometer"], 0.0);
}

#[test]
fn two_coasters_carry_twice_as_many_as_one() {
    let desk = Desk::new();
    let one = circuit(LIFT, &format!("{TRAIN}track = 'main'\n"));
    let other = one.replace("name = 'main'", "name = 'other'\nposition = [500, 0, 0]").replace("'main'", "'other'");
    let [single, double] = [one.clone(), one + &other].map(|scene| {
        desk.write("a.toml", &scene);
        desk.json("run a.toml")["capacity"].as_f64().unwrap()
    });
    assert!((double / single - 2.0).abs() < 1e-6, "{double} and {single}");
}
