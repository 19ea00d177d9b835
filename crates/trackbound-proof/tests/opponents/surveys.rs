//! Seeded random circuits with jumps, branches, gates and obstacles.
//!
//! `RANDOM_TRACKS=300 cargo test --test opponents surveys -- --nocapture` tries that many. `FIRST_SEED` chooses others.

use std::ops::Range;

use fastrand::Rng;
use trackbound::check::check;
use trackbound::track::Place;
use trackbound::vehicle::PRESETS;

use crate::*;

/// A skateboard is pushed along, and does not race.
const NO_RACER: &str = "board";
const CHECKING_RATE: f64 = 30.0;

fn number(dice: &mut Rng, range: Range<f64>) -> f64 {
    (100.0 * (range.start + dice.f64() * (range.end - range.start))).round() / 100.0
}

/// The tracks of a circuit, with a `ZONES` in place of its holes and pads.
fn road(dice: &mut Rng) -> String {
    let width = number(dice, 11.0..20.0);
    let way = if dice.bool() { 1.0 } else { -1.0 };
    let mut pieces = vec![format!("{{ straight = {} }}", number(dice, 100.0..200.0))];
    let mut zones = String::new();
    let mut branch = String::new();
    if dice.f64() < 0.4 {
        let radius = number(dice, 40.0..70.0);
        let bends =
            [-60.0, 120.0, -60.0].map(|angle| format!("{{ turn = {}, radius = {radius} }}", way * angle)).join(", ");
        pieces.push(format!("{{ straight = 20, name = 'fork' }}, {bends}, {{ straight = 120, name = 'join' }}"));
        branch = format!(
            "[[track]]\nwidth = {}\nsplit = {{ track = 'main', at = 'fork' }}\nmerge = {{ track = 'main', at = 'join + 40' }}\n\
             pieces = [{{ straight = 30 }}, {{ close = 60 }}]\n",
            number(dice, 7.0..11.0)
        );
    }
    for index in 0..dice.u32(2..4) {
        pieces.push(format!("{{ straight = {} }}", number(dice, 60.0..200.0)));
        if dice.f64() < 0.3 {
            let angle = number(dice, 2.0..7.0);
            pieces.push(format!("{{ pitch = {angle}, radius = {}, ease = 25 }}", number(dice, 200.0..400.0)));
            pieces.push(format!(
                "{{ pitch = {}, radius = {}, ease = 0, name = 'air {index}' }}",
                -2.0 * angle,
                number(dice, 30.0..90.0)
            ));
            pieces.push(format!("{{ pitch = {angle}, radius = {}, ease = 25 }}", number(dice, 400.0..700.0)));
            pieces.push(format!("{{ straight = {} }}", number(dice, 200.0..400.0)));
            zones += &format!("{{ from = 'air {index}', gap = true }}, ");
        } else if dice.f64() < 0.3 {
            pieces.push(format!("{{ hill = {}, length = {} }}", number(dice, 0.5..4.0), number(dice, 150.0..300.0)));
        }
        let bank = if dice.bool() { way * number(dice, 2.0..12.0) } else { 0.0 };
        pieces.push(format!(
            "{{ turn = {}, radius = {}, bank = {bank} }}",
            way * number(dice, 50.0..110.0),
            number(dice, 30.0..120.0)
        ));
    }
    pieces.push(format!("{{ close = {} }}", number(dice, 35.0..90.0)));
    format!(
        "[[track]]\nname = 'main'\nwidth = {width}\npieces = [{}]\nzones = [{zones}ZONES]\n{branch}",
        pieces.join(", ")
    )
}

/// The `road` with boxes, balls, crates, holes, pads and gates along it. Each takes up to a quarter of its width.
fn furnished(road: &str, dice: &mut Rng) -> String {
    let tracks = stage(&road.replace("ZONES", "")).tracks;
    let track = &tracks.tracks()[0];
    let width = track.section(0.0).width();
    let is_near_gap = |distance: f64| {
        (-150..60).any(|on| track.conditions(Place::new(track.wrap(distance + f64::from(on)), 0.0, 0.0)).gap)
    };
    let is_near_junction = |distance: f64| {
        tracks
            .junctions()
            .iter()
            .flat_map(|at| [at.from, at.to])
            .any(|(id, at)| id.0 == 0 && (at - distance).abs() < 50.0)
    };
    let [mut props, mut zones, mut gates] = [const { String::new() }; 3];
    let has_gates = dice.bool();
    let mut distance = 60.0;
    while distance < track.length() - 80.0 {
        let size = number(dice, 1.0..0.25 * width);
        let offset = number(dice, -0.4 * width..0.4 * width);
        let at = |height: f64| track.surface(Place::new(distance, offset, height)).position.to_array();
        let patch = format!(
            "from = {distance}, to = {}, offsets = [{}, {}]",
            distance + 3.0 * size,
            offset - 0.5 * size,
            offset + 0.5 * size
        );
        let is_level = track.frame(distance).up.y > 0.999;
        match dice.u32(0..7) {
            _ if is_near_gap(distance) || is_near_junction(distance) => {}
            kind @ (0..3) if is_level || kind < 2 => {
                let kind = ["box", "ball", "crate"][kind as usize];
                let mass = if kind == "crate" { "mass = 300" } else { "" };
                props += &format!(
                    "[[prop]]\nkind = '{kind}'\nposition = {:?}\nsize = {:?}\n{mass}\n",
                    at(0.5 * size),
                    [size; 3]
                );
            }
            3 => zones += &format!("{{ {patch}, gap = true }}, "),
            4 => zones += &format!("{{ {patch}, boost = 10 }}, "),
            _ if has_gates => {
                gates += &format!(
                    "{{ position = {:?}, facing = {:?}, radius = 3 }}, ",
                    at(1.0),
                    track.frame(distance).forward.to_array()
                )
            }
            _ => {}
        }
        distance += number(dice, 90.0..250.0);
    }
    let line = track.frame(track.length() - 5.0);
    let finish = format!(
        "{{ position = {:?}, facing = {:?}, radius = {width} }}",
        line.position.to_array(),
        line.forward.to_array()
    );
    let race = if has_gates { format!("[race]\ngates = [{gates}{finish}]\n") } else { String::new() };
    race + &road.replace("ZONES", &zones) + &props
}

/// A track counts for a preset if its road checks clean before anything is put on it, under the driver that keeps to its lane.
#[test]
fn every_preset_finishes_and_nearly_all_touch_nothing() {
    let count = std::env::var("RANDOM_TRACKS").map_or(6, |count| count.parse().unwrap());
    let first_seed = std::env::var("FIRST_SEED").map_or(0, |seed| seed.parse().unwrap());
    let [mut tracks, mut runs, mut touched, mut unfinished, mut with_jumps] = [0; 5];
    for seed in first_seed.. {
        let dice = &mut Rng::with_seed(seed);
        let road = road(dice);
        if tracks == count {
            break;
        } else if Document::parse("scene.toml", &road.replace("ZONES", ""))
            .and_then(|document| document.build())
            .is_err()
        {
            continue;
        }
        let scene = furnished(&road, dice);
        let runs_before = runs;
        for (name, _) in PRESETS.iter().filter(|(name, _)| *name != NO_RACER) {
            let hz = TICK_RATES[dice.usize(..TICK_RATES.len())];
            let skill = number(dice, 0.0..1.3).min(1.0);
            let vehicle = format!("[[vehicle]]\npreset = '{name}'\n");
            let bare = stage(&(road.replace("ZONES", "") + &vehicle));
            if !check(&bare, RapierHost::new(), CHECKING_RATE).unwrap().is_empty() {
                continue;
            }
            let scene = format!("{scene}{vehicle}skill = {skill}\n");
            let mut sim = start(&scene, hz);
            let mut first_mishap = None;
            let has_finished = lap_watching(&mut sim, |sim| {
                let racer = &sim.racers()[0];
                if first_mishap.is_none() && mishaps(racer) > 0 {
                    first_mishap = Some((sim.time(), *racer.tally()));
                }
            });
            runs += 1;
            with_jumps += u32::from(road.contains("air"));
            touched += u32::from(first_mishap.is_some());
            unfinished += u32::from(has_finished.is_none());
            if first_mishap.is_some() || has_finished.is_none() {
                println!(
                    "seed {seed}, {name} with {skill} at {hz} Hz: a lap of {has_finished:.1?}, and {first_mishap:.1?}"
                );
            }
        }
        tracks += u32::from(runs > runs_before);
    }
    println!(
        "{runs} runs on {tracks} tracks, {with_jumps} of them with jumps: {unfinished} did not finish, and {touched} had a mishap"
    );
    assert!(unfinished == 0 && f64::from(touched) <= 0.03 * f64::from(runs));
}

/// On this road, a trial of the semi's tractor gets stuck on a crest.
#[test]
fn a_check_ends_even_if_a_trial_gets_stuck() {
    let road = road(&mut Rng::with_seed(39)).replace("ZONES", "");
    for preset in ["bike", "semi"] {
        assert!(
            check(&stage(&format!("{road}[[vehicle]]\npreset = '{preset}'")), RapierHost::new(), CHECKING_RATE).is_ok()
        );
    }
}

/// On these tracks a gate stands on the long way round, and overhangs the edge of the branch.
#[test]
fn a_branch_is_not_taken_past_a_gate_that_it_cannot_reach() {
    for seed in [5069, 5294] {
        let dice = &mut Rng::with_seed(seed);
        let road = road(dice);
        clean_lap(&(furnished(&road, dice) + "[[vehicle]]\nskill = 1"), 60.0);
    }
}
