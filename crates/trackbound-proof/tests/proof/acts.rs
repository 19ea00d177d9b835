//! What a game does to a simulation, in recordings.

use trackbound::coaster::{TrainEntrant, TrainId, TrainSettings};
use trackbound::glam::{Vec2, Vec3, dvec3};
use trackbound::race::{Cue, Gate, Leg, Route, Rules, Script};
use trackbound::scene::{Level, Movement, Prop, Solid, Wave};
use trackbound::sim::{Act, PropId};
use trackbound::track::Mesh;
use trackbound::vehicle::{Body, Scales};
use trackbound::{Error, prelude::*};
use trackbound_io::{Document, Recorder, Recording, Verdict};
use trackbound_proof::{RACE, scenes, start};
use trackbound_rapier::RapierHost;
use trackbound_tools::Replay;

use crate::TICK_RATES;
use crate::player::mashing;

type Sim = Simulation<RapierHost>;

const PLAYER: RacerId = RacerId(5);
const ROAD: TrackId = TrackId(0);

/// A simulation that is being recorded.
struct Game {
    sim: Sim,
    recorder: Recorder,
}

impl Game {
    fn new(scene: &str, hz: f64) -> Self {
        Self::of(scene, start(scene, hz).unwrap())
    }

    fn of(scene: &str, sim: Sim) -> Self {
        Self { recorder: Recorder::new(Document::parse("a.toml", scene).unwrap().scene(), &sim).unwrap(), sim }
    }

    /// Runs for so many `seconds`, and gives the simulation.
    fn run(&mut self, seconds: f64) -> &mut Sim {
        self.play(seconds, |_| ())
    }

    /// Runs for so many `seconds`, and lets the `game` have its way before each tick.
    fn play(&mut self, seconds: f64, mut game: impl FnMut(&mut Sim)) -> &mut Sim {
        for _ in 0..(seconds * self.sim.hz()).round() as u32 {
            game(&mut self.sim);
            self.sim.tick();
            self.recorder.record(&self.sim);
        }
        &mut self.sim
    }

    fn bytes(&self) -> Result<Vec<u8>, Error> {
        self.recorder.clone().finish()
    }

    /// The recording, which must replay to the hash that the game has.
    #[track_caller]
    fn verified(&self) -> Recording {
        let recording = Recording::from_bytes("a.rec", &self.bytes().unwrap()).unwrap();
        let mut last_hash = 0;
        let verdict = recording.replay(RapierHost::new(), |sim| last_hash = sim.hash()).unwrap();
        assert_eq!((verdict, last_hash), (Verdict::Same, self.sim.hash()), "at {} Hz", recording.hz());
        recording
    }
}

fn names(recording: &Recording) -> Vec<String> {
    let json = Replay::run(recording, RapierHost::new(), None).unwrap().to_json();
    json["acts"].as_array().unwrap().iter().map(|act| act["act"].as_str().unwrap().to_owned()).collect()
}

fn shove(sim: &mut Sim, racer: RacerId, impulse: Vec3) {
    sim.push(racer, impulse, sim.racer(racer).unwrap().body().position + Vec3::Z);
}

#[test]
fn a_race_with_items_a_respawn_and_a_changed_setting_replays_to_the_same_hash() {
    for hz in TICK_RATES {
        let mut game = Game::new(RACE, hz);
        let drive = |grip: f32| {
            move |sim: &mut Sim| {
                sim.set_controls(PLAYER, mashing(0, (sim.time() * 60.0) as u64));
                sim.set_scales(PLAYER, Scales::default().with_grip(grip));
            }
        };
        shove(game.play(2.0, drive(1.0)), PLAYER, Vec3::X * 3000.0);
        game.play(1.0, drive(0.3));
        game.play(1.0, drive(1.0)).respawn(PLAYER).unwrap();
        let sim = game.play(1.0, drive(1.0));
        let heavier = sim.racer(PLAYER).unwrap().vehicle().settings().clone().with_mass(1777.7);
        sim.set_settings(PLAYER, heavier).unwrap();
        game.play(1.0, drive(1.0)).boost(PLAYER, 0.5).unwrap();
        game.play(1.0, drive(1.0)).spin_out(RacerId(0), 1.0, 1.0).unwrap();
        let sim = game.play(1.0, drive(1.0));
        sim.set_settings(PLAYER, Settings::semi()).unwrap();
        sim.set_scales(RacerId(1), Scales::default().with_speed(0.5).with_off_road(0.7));
        game.play(2.0, drive(1.0));

        let recording = game.verified();
        let items = ["push", "set_scales", "set_scales", "respawn", "set_settings", "boost", "spin_out"];
        assert_eq!(names(&recording), [&items[..], &["set_settings", "set_scales"]].concat());
        let times: Vec<f64> = recording.acts().map(|act| act.time).collect();
        assert_eq!(times, [2.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 8.0]);
        let Act::SetSettings { changes, .. } = recording.acts().nth(4).unwrap().act else { panic!() };
        assert_eq!(changes.keys().collect::<Vec<_>>(), ["mass"]);
        assert!(recording.control_changes() > 5 && !recording.shares_host());
    }
}

/// A game that makes each call that a racer or the world takes.
fn every_act_on_a_road() -> Game {
    let mut game = Game::new(RACE, 60.0);
    let route = Route::new(game.sim.tracks(), &[Leg::new(ROAD, 10.0, 300.0).with_speed(9.0)]).unwrap();
    let sim = game.run(1.5);
    let saved = sim.save();
    sim.set_skill(RacerId(0), Some(0.9)).unwrap();
    sim.set_skill(RacerId(1), None).unwrap();
    sim.set_temperament(RacerId(0), trackbound::race::Temperament::default().with_mistakes(20.0)).unwrap();
    sim.set_spots(&[trackbound::race::Spot::seek(sim.tracks().tracks()[0].position(200.0), 1.0)]).unwrap();
    let mut cue = Cue::at(0.2);
    cue.steer = Some(0.3);
    cue.over = Some(0.5);
    sim.set_script(RacerId(2), Script::new(&[cue]).unwrap());
    sim.set_respawn(RacerId(3), false);
    sim.set_ghost(RacerId(4), true);
    sim.set_route(RacerId(0), Some(route.clone())).unwrap();
    sim.set_route(RacerId(1), None).unwrap();
    sim.set_controls(PLAYER, Controls::default().with_steer(1.0));
    sim.set_driver(PLAYER, Driver::Auto);
    sim.set_settings(RacerId(0), Settings::preset("trike").unwrap()).unwrap();
    sim.set_scales(RacerId(1), Scales::default().with_power(1.3).with_drag(f32::NAN));
    game.run(0.2).load(&saved).unwrap();

    let sim = game.run(0.2);
    let body = *sim.racers()[2].body();
    sim.set_body(RacerId(2), Body { velocity: Vec3::Y * 3.3, ..body });
    sim.teleport(RacerId(3), Start::at(ROAD, 250.0)).unwrap();
    sim.teleport(RacerId(4), Start::facing(Vec3::Y * 3.0, Vec3::ONE, Vec3::X).unwrap()).unwrap();
    shove(sim, RacerId(3), Vec3::X * 900.0);
    sim.respawn(RacerId(6)).unwrap();
    sim.restart_from_checkpoint(RacerId(1)).unwrap();
    sim.remove_racer(RacerId(7));
    let entrant = Entrant::new(Settings::preset("hover").unwrap(), Start::at(ROAD, 60.0));
    sim.add_racer(entrant.with_name("late").with_route(route).with_skill(0.5)).unwrap();
    let platform = Movement::Platform { travel: Vec3::Y, period: 3.0, spin: 0.1 };
    for (solid, movement) in [
        (Solid::Plane, Movement::Fixed),
        (Solid::Ball(0.5), Movement::Free { mass: 9.0 }),
        (Solid::Box(Vec3::ONE), platform),
        (Solid::Ramp(Vec3::ONE), Movement::Fixed),
        (Solid::HeightField(Vec2::ONE, vec![vec![0.0, 0.1]; 2]), Movement::Fixed),
        (Solid::Waves(Vec2::ONE, vec![Wave::new(0.1, 2.0, 0.0, 1.0)]), Movement::Fixed),
    ] {
        sim.add_prop(Prop::new(solid, Vec3::new(40.0, -9.0, 0.0)).with_movement(movement)).unwrap();
    }
    game.run(0.2).set_gravity(dvec3(0.1, -7.0, 0.0)).unwrap();
    game.run(0.2).set_hz(120.0).unwrap();
    let gate = Gate::new(dvec3(0.0, 0.0, -50.0), dvec3(0.0, 0.0, -1.0), 20.0);
    game.run(0.2).set_rules(Rules::default().with_countdown(0.1).with_laps(3).with_gates([gate])).unwrap();
    game.run(0.5);
    game
}

/// A game that makes each call that a ride takes.
fn every_act_on_a_ride() -> Game {
    let mut game = Game::new(scenes().find(|(name, _)| *name == "coaster").unwrap().1, 60.0);
    let twin = TrainEntrant::new(TrainSettings::default().with_cars(2), ROAD, 200.0).with_ghost(true);
    let second = game.run(0.2).add_train(twin.clone().with_speed(9.0)).unwrap();
    game.play(0.2, |sim| sim.ride_mut().set_effort(second, 2.0, 0.5)).ride_mut().set_speed(second, 12.0);
    game.run(0.2).set_train_settings(second, TrainSettings::default().with_friction(0.2)).unwrap();
    let tracks = game.sim.shared_tracks().clone();
    let ride = game.run(0.2).ride_mut();
    ride.add(&tracks, twin).unwrap();
    ride.set_gravity(&tracks, dvec3(0.0, -5.0, 0.0)).unwrap();
    ride.remove(TrainId(0));
    game.sim.set_gravity(dvec3(0.0, -12.0, 0.0)).unwrap();
    game.run(0.2);
    game
}

#[test]
fn every_call_that_changes_a_simulation_replays() {
    let road = every_act_on_a_road().verified();
    assert_eq!(road.acts().count(), 30);
    assert!((road.time_at(road.ticks()) - 3.0).abs() < 1e-9 && (road.ghosts()[0].duration() - 3.0).abs() < 1e-5);
    assert_eq!((road.ghosts().len(), road.ghosts()[9].name()), (10, "late"));
    assert_eq!(every_act_on_a_ride().verified().acts().count(), 8);
}

/// A prop's tag and a platform's path go by its id, which is no longer its place in the list.
#[test]
fn the_props_after_one_that_is_removed_keep_their_tags_and_their_paths() {
    let scene = "
        prop = [
          { kind = 'platform', position = [50, 0, 0], travel = [0, 9, 0], tag = 'first' },
          { kind = 'platform', position = [0, -1, 0], size = [20, 2, 20], travel = [0, 2, 0], period = 4, tag = 'lift' },
          { kind = 'ground', position = [0, -9, 0], tag = 'last' },
        ]
        vehicle = [{ position = [0, 0.6, 0], driver = 'brake' }]";
    for hz in TICK_RATES {
        let mut game = Game::new(scene, hz);
        game.run(0.5).remove_prop(PropId(0));
        let sim = game.run(1.5);
        let surface = sim.racers()[0].vehicle().wheels().next().unwrap().surface.unwrap();
        assert_eq!((sim.tag(surface), sim.prop_ids()), (Some("lift"), &[PropId(1), PropId(2)][..]));
        let lift = trackbound::host::Host::read(sim.host(), sim.prop(PropId(1)).unwrap().0).unwrap();
        assert!((lift.position.y - 1.0).abs() < 1e-3, "{} at {hz} Hz", lift.position);
        assert_eq!(names(&game.verified()), ["remove_prop"]);
    }
}

const YARD: &str = "
    prop = [
      { kind = 'ground' },
      { kind = 'box', position = [0, 1, -30], size = [20, 2, 1] },
      { kind = 'crate', position = [30, 0.5, 0], size = [1, 1, 1], mass = 20 },
      { kind = 'platform', position = [90, 0, 0], travel = [0, 9, 0] },
    ]
    vehicle = [{ position = [0, 0.6, 0], driver = 'brake' }]";
const WALL: PropId = PropId(1);
const CRATE: PropId = PropId(2);

fn prop_body(sim: &Sim, prop: PropId) -> Body {
    trackbound::host::Host::read(sim.host(), sim.prop(prop).unwrap().0).unwrap()
}

fn at(position: Vec3) -> Body {
    Body { position, ..Body::default() }
}

#[test]
fn a_prop_that_the_game_moves_or_pushes_replays() {
    for hz in TICK_RATES {
        let mut game = Game::new(YARD, hz);
        game.run(0.5).set_prop_body(WALL, at(Vec3::new(0.0, 1.0, -9.0))).unwrap();
        let sim = game.run(3.0);
        sim.push_prop(CRATE, Vec3::Y * 100.0, prop_body(sim, CRATE).position).unwrap();
        assert!((prop_body(sim, CRATE).velocity.y - 100.0 / 20.0).abs() < 1e-3);

        let before = sim.hash();
        assert!(sim.push_prop(WALL, Vec3::Y, Vec3::ZERO).is_err());
        assert!(sim.push_prop(CRATE, Vec3::NAN, Vec3::ZERO).is_err());
        assert!(sim.set_prop_body(PropId(3), at(Vec3::ZERO)).is_err());
        assert!(sim.set_prop_body(PropId(4), at(Vec3::ZERO)).is_err());
        assert_eq!(sim.hash(), before);

        game.run(0.5);
        assert_eq!(names(&game.verified()), ["set_prop_body", "push_prop"]);
    }
}

#[test]
fn a_saved_game_has_a_fixed_prop_where_the_game_put_it_or_else_where_the_scene_does() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("save.toml");
    let shut = Vec3::new(0.0, 1.0, -9.0);
    let mut sim = start(YARD, 60.0).unwrap();
    let untouched = sim.save();
    sim.set_prop_body(WALL, at(shut)).unwrap();
    trackbound_io::write_saved_game(&path, &sim.save()).unwrap();

    let mut edited = start(&YARD.replace("-30", "-50"), 60.0).unwrap();
    edited.load(&trackbound_io::read_saved_game(&path).unwrap()).unwrap();
    assert_eq!(prop_body(&edited, WALL).position, shut);
    edited.load(&untouched).unwrap();
    assert_eq!(prop_body(&edited, WALL).position.z, -50.0);
}

/// A body that is only written to goes on sleeping, wherever it is put.
#[test]
fn a_sleeping_crate_that_is_loaded_into_the_air_falls() {
    for hz in TICK_RATES {
        let mut game = Game::new(YARD, hz);
        game.sim.set_prop_body(CRATE, at(Vec3::new(30.0, 5.0, 0.0))).unwrap();
        let aloft = game.sim.save();
        game.run(8.0).load(&aloft).unwrap();
        assert!(prop_body(game.run(3.0), CRATE).position.y < 0.6, "at {hz} Hz");
    }
}

#[test]
fn a_switch_that_the_game_throws_replays() {
    let scene = "
        [[track]]
        name = 'main'
        kind = 'coaster'
        points = [[0, 0, 0], [0, 0, -200]]
        ride = [{ kind = 'switch', from = 50 }]
        [[track]]
        kind = 'coaster'
        split = { track = 'main', at = 50 }
        pieces = [{ turn = 60, radius = 80 }]
        [[vehicle]]
        preset = 'coaster'
        start = 20
        speed = 20";
    let mut game = Game::new(scene, 60.0);
    game.play(3.0, |sim| sim.ride_mut().set_switch(0, true));
    assert_eq!((game.sim.ride().trains()[0].place().0, game.verified().acts().count()), (TrackId(1), 1));
}

#[test]
fn a_saved_game_keeps_each_switch_where_it_is_and_at_its_place_in_its_pattern() {
    let scene = "
        [[track]]
        name = 'main'
        kind = 'coaster'
        points = [[0, 0, 0], [0, 0, -900]]
        ride = [{ kind = 'switch', from = 200, pattern = [true, false, true] }]
        [[track]]
        kind = 'coaster'
        split = { track = 'main', at = 200 }
        pieces = [{ turn = 30, radius = 80 }, { straight = 700 }]
        [[vehicle]]
        preset = 'coaster'
        start = 180
        speed = 25
        [[vehicle]]
        preset = 'coaster'
        start = 100
        speed = 25
        [[vehicle]]
        preset = 'coaster'
        start = 20
        speed = 25";
    for (hz, seconds) in TICK_RATES.into_iter().flat_map(|hz| [0.8, 2.5, 4.2, 6.0].map(|seconds| (hz, seconds))) {
        let text = trackbound_io::saved_game_text("a.toml", &Game::new(scene, hz).run(seconds).save()).unwrap();
        let mut resumed = Game::new(scene, hz);
        resumed.sim.load(&trackbound_io::parse_saved_game("a.toml", &text).unwrap()).unwrap();
        let tracks: Vec<_> = resumed.run(10.0 - seconds).ride().trains().iter().map(|train| train.place().0).collect();
        assert_eq!(tracks, [1, 0, 1].map(TrackId), "after {seconds} s at {hz} Hz");
    }
}

#[test]
fn a_saved_game_keeps_a_racer_that_the_game_has_made_a_ghost() {
    let mut sim = start(YARD, 60.0).unwrap();
    sim.set_ghost(RacerId(0), true);
    let mut resumed = start(YARD, 60.0).unwrap();
    resumed.load(&sim.save()).unwrap();
    assert!(resumed.racers()[0].is_ghost());
    assert_eq!(resumed.host().world().colliders.len(), sim.host().world().colliders.len());
}

/// The files of format 2 are the recordings of those two games. They are never edited.
#[test]
fn recordings_of_format_2_open_with_all_their_acts() {
    let road = Recording::from_bytes("road.rec", include_bytes!("../files/format-2/road.rec")).unwrap();
    let ride = Recording::from_bytes("ride.rec", include_bytes!("../files/format-2/ride.rec")).unwrap();
    assert_eq!((road.ticks(), road.acts().count(), road.control_changes(), road.ghosts().len()), (222, 28, 1, 10));
    assert_eq!((ride.ticks(), ride.acts().count(), ride.host()), (60, 8, Some("rapier")));
    // A later release may have other physics, but must still be able to do each act.
    for recording in [road, ride] {
        let mut sim = Simulation::new(RapierHost::new(), recording.stage().unwrap(), recording.hz()).unwrap();
        for recorded in recording.acts() {
            sim.apply(recorded.act).unwrap();
        }
    }
}

#[test]
fn acts_count_from_before_the_recorder_and_between_a_tick_and_its_record() {
    let mut sim = start(RACE, 60.0).unwrap();
    sim.set_hz(120.0).unwrap();
    sim.add_racer(Entrant::new(Settings::grip(), Start::at(ROAD, 300.0))).unwrap();
    let mut game = Game::of(RACE, sim);
    game.sim.tick();
    shove(&mut game.sim, PLAYER, Vec3::Y * 500.0);
    game.recorder.record(&game.sim);
    game.run(0.1);
    assert_eq!(names(&game.verified()), ["set_hz", "add_racer", "push"]);
}

#[test]
fn a_rollback_takes_back_the_acts_after_its_snapshot_and_keeps_those_before() {
    let mut game = Game::new(RACE, 60.0);
    shove(game.run(1.5), PLAYER, Vec3::X * 700.0);
    let snapshot = game.sim.snapshot();
    game.sim.respawn(PLAYER).unwrap();
    game.run(0.5).add_racer(Entrant::new(Settings::grip(), Start::at(ROAD, 300.0))).unwrap();
    game.run(0.5).set_tracks(Document::parse("a.toml", RACE).unwrap().build().unwrap(), &[]).unwrap();
    game.run(0.5).restore(&snapshot);
    game.sim.remove_racer(RacerId(0));
    game.run(0.5);
    let recording = game.verified();
    assert_eq!(names(&recording), ["push", "remove_racer"]);
    assert_eq!((recording.ghosts().len(), recording.ghosts()[0].duration()), (9, 1.5));
}

#[test]
fn what_a_recording_cannot_hold_is_an_error_that_names_the_tick() {
    fn stage() -> Stage {
        Document::parse("a.toml", RACE).unwrap().build().unwrap()
    }
    fn add_level(sim: &mut Sim) {
        let triangle = Mesh::new(vec![[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]], vec![[0, 1, 2]]);
        sim.add_prop(Prop::new(Level::from_mesh(&triangle).unwrap().into(), Vec3::X * 99.0)).unwrap();
    }
    fn push_within_a_tick(sim: &mut Sim) {
        sim.begin_tick();
        shove(sim, PLAYER, Vec3::X);
    }
    type Change = fn(&mut Sim);
    let cases: [(Change, &str); 6] = [
        (|sim| sim.set_tracks(stage(), &[]).unwrap(), "changed the tracks"),
        (|sim| sim.set_stage(stage()).unwrap(), "changed the stage"),
        (|sim| *sim.ride_mut() = start(RACE, 60.0).unwrap().ride().clone(), "another in its place"),
        (|sim| sim.tick(), "not recorded"),
        (add_level, "levels"),
        (push_within_a_tick, "`begin_tick` and `end_tick`"),
    ];
    for (spoil, cause) in cases {
        let mut game = Game::new(RACE, 60.0);
        spoil(game.run(0.1));
        game.run(0.1);
        let error = game.bytes().unwrap_err().to_string();
        assert!(error.contains("past tick 6: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_rollback_whose_ticks_were_not_recorded_again_is_an_error() {
    let mut game = Game::new(RACE, 60.0);
    let snapshot = game.run(0.1).snapshot();
    game.run(0.1).restore(&snapshot);
    shove(&mut game.sim, PLAYER, Vec3::X * 700.0);
    for _ in 0..6 {
        game.sim.tick();
    }
    game.run(0.1);
    assert!(game.bytes().unwrap_err().to_string().contains("after a rollback"));
}

#[test]
fn a_simulation_that_never_ticks_keeps_only_so_many_acts() {
    let mut sim = start(RACE, 60.0).unwrap();
    for step in 0..10_000_u16 {
        sim.set_scales(PLAYER, Scales::default().with_grip(f32::from(step % 2)));
    }
    assert!(Game::of(RACE, sim).bytes().unwrap_err().to_string().contains("before the recorder was made"));
}

/// The contents are changed under a right checksum, as only a forger could.
#[test]
fn a_recording_with_forged_acts_is_refused_or_differs() {
    const HEADING: usize = "Trackbound recording\n".len() + size_of::<u32>();

    let bytes = every_act_on_a_road().bytes().unwrap();
    let plain = miniz_oxide::inflate::decompress_to_vec(&bytes[HEADING + 4..bytes.len() - 4]).unwrap();
    let forged = |from: &str, to: &str| {
        let at = plain.windows(from.len()).rposition(|part| part == from.as_bytes()).expect(from);
        let plain = [&plain[..at], to.as_bytes(), &plain[at + from.len()..]].concat();
        let packed = miniz_oxide::deflate::compress_to_vec(&plain, 1);
        let mut bytes = [&bytes[..HEADING], &(packed.len() as u32).to_le_bytes(), &packed].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let outcome = Recording::from_bytes("a.rec", &bytes).and_then(|it| it.replay(RapierHost::new(), |_| ()));
        outcome.map_or_else(|error| error.to_string(), |verdict| format!("{verdict:?}"))
    };
    for (from, to, expected) in [
        ("\"set_ghost\"", "\"set_toast\"", "a.rec: an act after tick 90: unknown variant `set_toast`"),
        ("hz = 120.0", "hz = 000.0", "a.rec: an act after tick 138: "),
        ("hz = 120.0", "hz = 0.000", "a.rec: an act after tick 138: hz"),
        ("length = 290.0", "length = 9e299", "a.rec: an act after tick 114: route[0]"),
        ("length = 290.0", "length =   nan", "a.rec: an act after tick 114: length"),
        ("distance = 250.0", "distance =   inf", "a.rec: an act after tick 114: start"),
        ("impulse = [900.0", "impulse = [  nan", "Differs(115)"),
    ] {
        let outcome = forged(from, to);
        assert!(outcome.starts_with(expected), "{to}: {outcome}");
    }
}
