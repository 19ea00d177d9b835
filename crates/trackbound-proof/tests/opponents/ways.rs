//! Finding the way: jumps, branches, gates, and all that is on the road.

use trackbound::glam::{DVec3, Vec3, dvec3, vec3};
use trackbound::race::Spot;
use trackbound::scene::{Prop, Solid};
use trackbound::sim::{Event, RacerId};
use trackbound::track::TrackId;
use trackbound::vehicle::{Start, State};

use crate::*;

/// A straight of 600 m down −Z. Its keys may go on.
const STRAIGHT: &str = "[[track]]\nwidth = 14\npieces = [{ straight = 600 }]\n";
const RACER: &str = "[[vehicle]]\nskill = 1\n";

/// A road that goes a long way round, and a branch that cuts across.
const FORK: &str = "[[track]]
name = 'main'
width = 24
pieces = [
  { straight = 150 }, { straight = 20, name = 'fork' }, { turn = -60, radius = 60 }, { turn = 120, radius = 60 },
  { turn = -60, radius = 60 }, { straight = 60, name = 'join' }, { straight = 200 },
]
[[track]]
width = 16
split = { track = 'main', at = 'fork' }
merge = { track = 'main', at = 'join + 40' }
pieces = [{ straight = 30 }, { close = 60 }]
";

/// The nearest that the first racer's middle comes to a `point` in a clean lap, on the level and in metres.
fn nearest_to(sim: &mut Sim, point: DVec3) -> f64 {
    let mut nearest = f64::MAX;
    let watch = |sim: &mut Sim| {
        let [from, to] = [0.0, 1.0].map(|blend| (sim.racers()[0].pose(blend).0.as_dvec3() - point).with_y(0.0));
        let share = (-from.dot(to - from) / from.distance_squared(to).max(1e-9)).clamp(0.0, 1.0);
        nearest = nearest.min(from.lerp(to, share).length());
    };
    assert!(lap_watching(sim, watch).is_some());
    assert_eq!(mishaps(&sim.racers()[0]), 0, "at {} Hz", sim.hz());
    nearest
}

#[test]
fn a_craft_at_200_metres_a_second_dives_onto_the_next_road() {
    let scene = "[[track]]
        name = 'a'
        magnet = true
        width = 30
        pieces = [{ straight = 400 }, { pitch = 5, radius = 300 }]
        [[track]]
        name = 'b'
        magnet = true
        width = 30
        position = [0, -10, -550]
        pieces = [{ straight = 300 }, { turn = 40, radius = 900 }, { straight = 900 }]
        [[vehicle]]
        preset = 'hover'
        speed = 200
        skill = 1
        route = [{ track = 'a' }, { track = 'b' }]
        set = { engine.force = 30000, engine.power = 7e6, drag_area = 0.6, steering.cornering = 150, brakes.force = 40000 }";
    for hz in TICK_RATES {
        assert!(clean_lap(scene, hz) < 12.0, "at {hz} Hz");
    }
}

/// Flat out, a car would fly past the short landing and into the bend.
#[test]
fn a_car_slows_for_a_jump_that_it_would_overshoot() {
    let scene = "[[track]]
        pieces = [
          { straight = 400 }, { pitch = 8, radius = 200 }, { pitch = -16, radius = 60, ease = 0, name = 'air' },
          { pitch = 8, radius = 400 }, { straight = 40 }, { turn = 90, radius = 50 }, { straight = 50 },
        ]
        zones = [{ from = 'air', gap = true }]
        [[vehicle]]\n";
    for (hz, skill) in TICK_RATES.into_iter().flat_map(|hz| [(hz, 0), (hz, 1)]) {
        let mut sim = start(&format!("{scene}skill = {skill}"), hz);
        let mut flight = 0.0;
        lap_watching(&mut sim, |sim| flight += f64::from(sim.racers()[0].vehicle().state() == State::Air) / hz)
            .unwrap();
        assert!(flight > 0.3 && mishaps(&sim.racers()[0]) == 0, "{flight} s with {skill} at {hz} Hz");
    }
}

#[test]
fn a_skilled_driver_takes_the_quicker_branch_and_a_novice_does_not() {
    for (hz, preset) in TICK_RATES.into_iter().flat_map(|hz| [(hz, "hover"), (hz, "grip")]) {
        let takes_branch = |skill: f32| {
            let mut sim = start(&format!("{FORK}[[vehicle]]\npreset = '{preset}'\nskill = {skill}"), hz);
            nearest_to(&mut sim, dvec3(0.0, 0.0, -270.0)) < 10.0
        };
        assert!(takes_branch(1.0) && !takes_branch(0.0), "{preset} at {hz} Hz");
    }
}

#[test]
fn it_keeps_to_the_long_way_if_a_gate_is_there() {
    let tracks = stage(FORK).tracks;
    let [middle, end] = [300.0, tracks.tracks()[0].length() - 20.0].map(|distance| tracks.tracks()[0].frame(distance));
    let gate = |at: &trackbound::track::Frame| {
        format!("{{ position = {:?}, facing = {:?}, radius = 12 }}", at.position.to_array(), at.forward.to_array())
    };
    for hz in TICK_RATES {
        clean_lap(&format!("race.gates = [{}, {}]\n{FORK}{RACER}", gate(&middle), gate(&end)), hz);
    }
}

#[test]
fn it_goes_through_gates_on_the_road_beside_it_and_with_no_road() {
    let gates = |places: &[[i32; 2]]| {
        let gate = |[x, z]: &[i32; 2]| format!("{{ position = [{x}, 1, {z}], facing = [0, 0, -1], radius = 2.5 }}");
        format!(
            "race.gates = [{}]\n[[prop]]\nkind = 'ground'\n",
            places.iter().map(gate).collect::<Vec<_>>().join(", ")
        )
    };
    let scenes = [
        gates(&[[5, -100], [-5, -180], [5, -260], [0, -500]]) + STRAIGHT + RACER,
        gates(&[[0, -100], [40, -300], [3, -550]]) + STRAIGHT + "barriers = false\n" + RACER,
        gates(&[[30, -60], [-40, -150], [0, 40]]) + RACER + "position = [0, 0.4, 0]",
    ];
    for (hz, scene) in TICK_RATES.into_iter().flat_map(|hz| scenes.iter().map(move |scene| (hz, scene))) {
        assert!(clean_lap(scene, hz) < 60.0, "{scene} at {hz} Hz");
    }
}

#[test]
fn it_goes_round_a_box_a_crate_a_hole_and_ice_and_over_a_pad() {
    let in_the_way = [
        "[[prop]]\nkind = 'box'\nposition = [0, 1.5, -300]\nsize = [3, 3, 60]\n",
        "[[prop]]\nkind = 'crate'\nmass = 200\nposition = [0, 0.5, -300]\nsize = [3, 1, 1]\n",
        "zones = [{ from = 290, to = 310, offsets = [-1.5, 1.5], gap = true }]\n",
        "zones = [{ from = 290, to = 310, offsets = [-1.5, 1.5], grip = 0.1 }]\n",
    ];
    for hz in TICK_RATES {
        for thing in in_the_way {
            let miss = nearest_to(&mut start(&format!("{STRAIGHT}{thing}{RACER}"), hz), dvec3(0.0, 0.0, -300.0));
            assert!(miss > 2.4, "{thing} at {hz} Hz: {miss} m");
        }
        let pad = "zones = [{ from = 290, to = 310, offsets = [3, 6], boost = 20 }]\n";
        assert!(nearest_to(&mut start(&format!("{STRAIGHT}{pad}{RACER}"), hz), dvec3(4.5, 0.0, -300.0)) < 1.5);
    }
}

#[test]
fn it_misses_a_box_that_the_game_adds_during_the_race() {
    for hz in TICK_RATES {
        let mut sim = start(&format!("{STRAIGHT}[[prop]]\nkind = 'ground'\nposition = [0, -1, 0]\n{RACER}"), hz);
        run(&mut sim, 2.0);
        sim.add_prop(Prop::new(Solid::Box(Vec3::splat(2.0)), vec3(0.3, 1.0, -300.0))).unwrap();
        assert!(nearest_to(&mut sim, dvec3(0.3, 0.0, -300.0)) > 1.9, "at {hz} Hz");
    }
}

#[test]
fn on_a_guide_it_keeps_off_a_wall_and_off_grass_that_the_guide_runs_over() {
    let props = "[[prop]]\nkind = 'ground'\n[[prop]]\nkind = 'box'\nposition = [-3, 1, -200]\nsize = [9, 2, 40]
        [[prop]]\nkind = 'box'\ngrip = 0.4\nposition = [3, -0.49, -400]\nsize = [9, 1, 40]\n";
    for hz in TICK_RATES {
        let mut sim = start(&format!("{STRAIGHT}kind = 'guide'\n{props}{RACER}"), hz);
        assert!(nearest_to(&mut sim, dvec3(3.0, 0.0, -400.0)) > 5.4, "at {hz} Hz");
    }
}

#[test]
fn it_goes_round_a_train_that_stands_on_the_road_and_waits_for_one_that_crosses() {
    let trains = [
        ("position = [0, 0, -280]\npieces = [{ straight = 60 }]", "start = 30\ndriver = 'brake'"),
        ("points = [{ at = [-100, 0, -300] }, { at = [300, 0, -300] }]", "start = 20\nspeed = 9\nset.cars = 12"),
    ];
    for (hz, (rails, train)) in TICK_RATES.into_iter().flat_map(|hz| trains.map(|train| (hz, train))) {
        let nearest = |racer: &str| {
            let scene = format!(
                "{STRAIGHT}[[track]]\nkind = 'coaster'\n{rails}\n{racer}[[vehicle]]\npreset = 'coaster'\n{train}"
            );
            let mut nearest = f64::MAX;
            let watch = |sim: &mut Sim| {
                let car = sim.racers()[0].body().position.as_dvec3();
                nearest = sim.ride().trains()[0]
                    .poses(sim.tracks(), 0.0)
                    .map(|pose| pose.position.distance(car))
                    .fold(nearest, f64::min);
            };
            lap_watching(&mut start(&scene, hz), watch).unwrap();
            nearest
        };
        let [racing, blind] = [RACER, "[[vehicle]]\n"].map(nearest);
        assert!(racing > 2.0 && blind < 2.0, "{rails} at {hz} Hz: {racing} m, and {blind} m with no skill");
    }
}

#[test]
fn it_seeks_one_spot_and_avoids_another() {
    let [item, mine] = [dvec3(4.5, 0.5, -200.0), dvec3(0.0, 0.0, -450.0)];
    for hz in TICK_RATES {
        let [to_item, to_mine] = [item, mine].map(|point| {
            let mut sim = start(&format!("{STRAIGHT}{RACER}"), hz);
            sim.set_spots(&[Spot::seek(item, 1.0), Spot::avoid(mine, 1.5)]).unwrap();
            nearest_to(&mut sim, point)
        });
        assert!(to_item < 1.0 && to_mine > 2.4, "{to_item} m and {to_mine} m at {hz} Hz");
    }
}

/// A teleport is no short cut, so the racer is carried across by its body.
#[test]
fn a_race_may_allow_a_short_cut_within_a_sector_but_not_past_its_end() {
    for (short_cuts, to, counts) in [(false, 280.0, false), (true, 280.0, true), (true, 320.0, false)] {
        let scene = format!(
            "race = {{ sectors = [300], short_cuts = {short_cuts} }}\n{STRAIGHT}[[vehicle]]\ndriver = 'coast'\nstart = 20\nspeed = 5"
        );
        let mut sim = start(&scene, 60.0);
        run(&mut sim, 0.5);
        let body = *sim.racers()[0].body();
        let position = body.position.with_z(-to);
        sim.set_body(RacerId(0), trackbound::vehicle::Body { position, ..body });
        sim.tick();
        let is_told = sim.events().iter().any(|(_, event)| matches!(event, Event::ShortCut { .. }));
        let (_, laps) = sim.racers()[0].laps().unwrap();
        assert_eq!((laps.travelled() > 200.0, is_told), (counts, !counts), "{short_cuts} to {to}");
    }
}

#[test]
fn two_that_respawn_at_once_stand_apart_and_none_is_put_in_a_prop() {
    let wall = "[[prop]]\nkind = 'box'\nposition = [0, 1.5, -110]\nsize = [3, 3, 60]\n";
    let parked = "[[vehicle]]\ndriver = 'brake'\nstart = 20\n";
    for hz in TICK_RATES {
        let mut sim = start(&format!("{STRAIGHT}{wall}{parked}offset = -5\n{parked}offset = 5"), hz);
        for (id, offset) in [(0, -5.0), (1, 5.0)] {
            let place = trackbound::track::Place::new(110.0, offset, 0.0);
            sim.teleport(RacerId(id), Start::OnTrack { track: TrackId(0), place, speed: 0.0 }).unwrap();
        }
        run(&mut sim, 0.5);
        sim.respawn(RacerId(0)).and(sim.respawn(RacerId(1))).unwrap();
        run(&mut sim, 1.0);
        let [first, second] = [0, 1].map(|index| sim.racers()[index].body().position);
        let is_clear = |at: Vec3| at.y < 0.5 && (at.x.abs() > 2.4 || at.z > -78.0);
        assert!(first.distance(second) > 2.5 && is_clear(first) && is_clear(second), "{first} and {second} at {hz} Hz");
    }
}
