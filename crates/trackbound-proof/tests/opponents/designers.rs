//! What a game can tell its drivers, and that a race stays the same when it is run again.

use trackbound::glam::dvec3;
use trackbound::race::{Driver, Spot, Temperament};
use trackbound::sim::RacerId;
use trackbound::vehicle::Scales;

use crate::*;

/// A grid on the circuit, with one `[[vehicle]]` for each of these keys.
fn grid(vehicles: &[impl AsRef<str>]) -> String {
    let entries: String = vehicles.iter().map(|keys| format!("[[vehicle]]\n{}\n", keys.as_ref())).collect();
    format!("race.grid = true\n{CIRCUIT}{entries}")
}

fn progress(racer: &Racer) -> f64 {
    racer.laps().unwrap().1.progress()
}

/// The controls with which a driver of some `skill` goes round by itself with its speed `scale`d, for so many `seconds`.
fn player_who_has(skill: f32, scale: f32, hz: f64, seconds: f64) -> Vec<trackbound::vehicle::Controls> {
    let mut sim = start(&grid(&[format!("skill = {skill}")]), hz);
    sim.set_scales(RacerId(0), Scales::default().with_speed(scale));
    let tick = |_| {
        sim.tick();
        sim.racers()[0].controls()
    };
    (0..(seconds * hz) as u32).map(tick).collect()
}

#[test]
fn a_rubber_band_holds_the_field_near_a_slow_player_and_a_fast_one() {
    const BAND: f64 = 150.0;

    for (hz, (skill, scale)) in TICK_RATES.into_iter().flat_map(|hz| [(hz, (0.0, 0.25)), (hz, (1.0, 1.0))]) {
        let controls = player_who_has(skill, scale, hz, 120.0);
        let widest_gap = |band: &str| {
            let opponents = [0.6, 0.5, 0.4, 0.3, 0.2].map(|skill| format!("skill = {skill}\n{band}"));
            let mut sim = start(&grid(&[&["driver = 'player'\nghost = true".to_owned()][..], &opponents].concat()), hz);
            sim.set_scales(RacerId(0), Scales::default().with_speed(scale));
            let mut widest = 0.0_f64;
            for &controls in &controls {
                sim.set_controls(RacerId(0), controls);
                sim.tick();
                let player = progress(&sim.racers()[0]);
                widest = sim.racers().iter().map(|racer| (progress(racer) - player).abs()).fold(widest, f64::max);
            }
            assert!(
                sim.racers().iter().all(|racer| racer.tally().respawns == 0) && progress(&sim.racers()[0]) > 1500.0
            );
            widest
        };
        let [held, free] = [&format!("temperament.rubber_band = {BAND}"), ""].map(widest_gap);
        println!("a player of skill {skill} at {hz} Hz: within {held:.0} m with a band, and {free:.0} m without");
        assert!(held < BAND && free > 3.0 * BAND, "{held} m and {free} m of a player of skill {skill} at {hz} Hz");
    }
}

#[test]
fn mistakes_cost_time_and_come_again_with_the_same_seed() {
    for hz in TICK_RATES {
        let time = |mistakes: u32, seed: u32| {
            lap(&mut start(
                &grid(&[format!("skill = 0.5\ntemperament = {{ mistakes = {mistakes}, seed = {seed} }}")]),
                hz,
            ))
        };
        let mean = |mistakes: u32| (0..8).map(|seed| time(mistakes, seed)).sum::<f64>() / 8.0;
        let [none, few, many] = [0, 4, 16].map(mean);
        assert!(none < few && few < many, "{none}, {few} and {many} s at {hz} Hz");
        assert!(time(10, 1) == time(10, 1) && time(10, 1) != time(10, 2), "at {hz} Hz");
    }
}

#[test]
fn an_aggressive_driver_holds_off_a_quicker_one_for_longer() {
    for hz in TICK_RATES {
        let [mild, bold] = [0, 1].map(|aggression| {
            let mut sim = start(
                &grid(&[format!("skill = 0.7\ntemperament.aggression = {aggression}"), "skill = 0.9".to_owned()]),
                hz,
            );
            while progress(&sim.racers()[1]) < progress(&sim.racers()[0]) + 5.0 && sim.time() < 60.0 {
                sim.tick();
            }
            sim.time()
        });
        assert!(mild < 10.0 && bold > mild + 3.0, "{mild} s and {bold} s at {hz} Hz");
    }
}

#[test]
fn a_driver_boosts_to_pass_for_no_longer_than_it_has_earned() {
    for (hz, allowance) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 0.0), (hz, 6.0)]) {
        let mut sim = start(
            &grid(&[0.0, 0.2, 0.4, 0.6, 1.0].map(|skill| format!("skill = {skill}\ntemperament.boost = {allowance}"))),
            hz,
        );
        let mut seconds = [0.0; 5];
        while sim.time() < 60.0 {
            sim.tick();
            for (seconds, racer) in seconds.iter_mut().zip(sim.racers()) {
                *seconds += f64::from(racer.controls().boost) / hz;
            }
        }
        let most = seconds.into_iter().fold(0.0, f64::max);
        assert!(most <= allowance && (most > 0.0) == (allowance > 0.0), "{seconds:?} of {allowance} s at {hz} Hz");
    }
}

#[test]
fn skill_can_change_on_every_tick_with_no_new_plan_and_no_mishap() {
    for hz in TICK_RATES {
        let mut sim = start(&grid(&["skill = 1"]), hz);
        let vary = |sim: &mut Sim| sim.set_skill(RacerId(0), Some(0.5 + 0.5 * (sim.time() as f32).sin())).unwrap();
        let time = lap_watching(&mut sim, vary).unwrap();
        let [slowest, quickest] = ["skill = 0", "skill = 1"].map(|skill| clean_lap(&grid(&[skill]), hz));
        assert!((quickest..slowest).contains(&time) && mishaps(&sim.racers()[0]) == 0, "{time} s at {hz} Hz");
    }
}

#[test]
fn values_out_of_range_are_refused_by_name() {
    let mut sim = start(&grid(&["skill = 1"]), 60.0);
    let refusal = sim.set_temperament(RacerId(0), Temperament::default().with_aggression(f32::NAN)).unwrap_err();
    assert!(refusal.to_string().starts_with("aggression: "), "{refusal}");
    let refusal =
        sim.set_spots(&[Spot::seek(dvec3(0.0, 0.0, 0.0), 1.0), Spot::avoid(dvec3(0.0, 0.0, 0.0), -1.0)]).unwrap_err();
    assert!(refusal.to_string().starts_with("spots[1].radius: ") && sim.spots().len() == 0, "{refusal}");
    let refusal = Document::parse("a.toml", &grid(&["temperament.mistakes = 99"]))
        .and_then(|scene| scene.build())
        .unwrap_err()
        .to_string();
    assert!(refusal.starts_with("a.toml, line 9: ") && refusal.contains("temperament.mistakes"), "{refusal}");
}

/// A pack with all that a game can give it, some seconds into its race.
fn busy_race(seconds: f64) -> (String, Sim) {
    let vehicles = (0..8)
        .map(|slot| format!("skill = {}\ntemperament = {{ mistakes = 6, rubber_band = 200 }}", f64::from(slot) / 7.0));
    let scene =
        grid(&vehicles.collect::<Vec<_>>()) + "[[prop]]\nkind = 'box'\nposition = [-6, 1, -120]\nsize = [2, 2, 2]";
    let mut sim = start(&scene, 60.0);
    sim.set_driver(RacerId(0), Driver::Player);
    sim.set_spots(&[Spot::seek(dvec3(140.0, 0.0, -250.0), 1.0)]).unwrap();
    sim.set_skill(RacerId(1), Some(0.9))
        .and(sim.set_temperament(RacerId(2), Temperament::default().with_aggression(1.0)))
        .unwrap();
    run(&mut sim, seconds);
    (scene, sim)
}

#[test]
fn a_rollback_gives_the_same_bits() {
    for seconds in [0.0, 3.33, 9.0] {
        let (_, mut sim) = busy_race(seconds);
        let snapshot = sim.snapshot();
        let hash = run(&mut sim, 6.0).hash();
        sim.set_spots(&[]).and(sim.set_skill(RacerId(3), None)).unwrap();
        run(&mut sim, 1.0).restore(&snapshot);
        assert_eq!(run(&mut sim, 6.0).hash(), hash, "from {seconds} s");
    }
}

#[test]
fn a_saved_game_keeps_what_each_driver_has_in_mind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.toml");
    for seconds in [3.33, 6.0, 9.0] {
        let (scene, mut first) = busy_race(seconds);
        trackbound_io::write_saved_game(&path, &first.save()).unwrap();
        let [mut second, mut third] = [(); 2].map(|()| start(&scene, 60.0));
        for sim in [&mut second, &mut third] {
            sim.load(&trackbound_io::read_saved_game(&path).unwrap()).unwrap();
            assert_eq!(sim.save(), first.save());
        }
        assert_eq!(run(&mut second, 1.0).hash(), run(&mut third, 1.0).hash());
        for (was, is) in run(&mut first, 1.0).racers().iter().zip(second.racers()) {
            assert!(was.body().position.distance(is.body().position) < 0.3, "{} from {seconds} s", was.id().0);
        }
    }
}
