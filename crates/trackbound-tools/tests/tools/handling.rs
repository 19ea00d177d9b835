//! Karts, bikes and semis in the built-in scenes.

use std::collections::VecDeque;

use trackbound::race::{Driver, Entrant, Route};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Place, Track, TrackId};
use trackbound::vehicle::{Controls, Settings};
use trackbound::view::KeyRamps;
use trackbound_io::Document;
use trackbound_rapier::RapierHost;

const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
const FIRST: RacerId = RacerId(0);

/// A built-in scene whose first vehicle is alone, and is a `preset`.
fn alone_in(scene: &str, preset: &str, hz: f64) -> Simulation<RapierHost> {
    let (_, text) = trackbound_io::BUILT_IN.iter().find(|(name, _)| *name == scene).unwrap();
    let mut stage = Document::parse(scene, text).unwrap().build().unwrap();
    let mut entrant: Entrant = stage.entrants.swap_remove(0);
    entrant.settings = Settings::preset(preset).unwrap();
    stage.entrants = vec![entrant];
    Simulation::new(RapierHost::new(), stage, hz).unwrap()
}

fn laps(sim: &Simulation<RapierHost>) -> u32 {
    sim.racers()[0].timing().unwrap().laps()
}

#[test]
fn the_kart_and_the_bike_lap_a_level_and_a_magnetic_track_and_the_semi_a_level() {
    let runs =
        [("bike", "village"), ("bike", "inversion"), ("kart", "village"), ("kart", "inversion"), ("semi", "village")];
    for hz in TICK_RATES {
        for (preset, scene) in runs {
            let mut sim = alone_in(scene, preset, hz);
            while laps(&sim) == 0 && sim.time() < 300.0 {
                sim.tick();
                assert!(!sim.racers()[0].vehicle().has_fallen(), "{preset} in {scene} at {hz} Hz");
            }
            let tally = sim.racers()[0].tally();
            println!("{preset} in {scene} at {hz} Hz: {:.1} s, {tally:?}", sim.time());
            assert!(laps(&sim) == 1 && tally.respawns == 0, "{preset} in {scene} at {hz} Hz: {tally:?}");
        }
    }
}

/// A player who has only keys, and whose hands are 150 ms behind the eyes.
struct Player {
    uses_drifts: bool,
    /// The player brakes for a bend that would take more cornering than this, in m/s².
    nerve: f32,
    /// The keys that have been chosen and have yet to be pressed.
    in_hand: VecDeque<Controls>,
    ramps: KeyRamps,
}

/// How late the player is, in seconds.
const LATENESS: f64 = 0.15;

/// How sharply the line of a `track` turns to the right at a `distance`, in 1/m.
fn bend(track: &Track, distance: f64) -> f32 {
    let [from, to] = [-4.0, 4.0].map(|on| track.surface(Place::new(track.wrap(distance + on), 0.0, 0.0)).forward);
    (-from.cross(to).y / 8.0) as f32
}

impl Player {
    /// Chooses keys from what is on the screen, and gives the controls that earlier choices make now.
    fn play(&mut self, sim: &Simulation<RapierHost>) -> Controls {
        let racer = &sim.racers()[0];
        let (route, laps): (&Route, _) = racer.laps().unwrap();
        let (TrackId(id), distance) = route.place(laps.distance());
        let track = &sim.tracks().tracks()[id];
        let body = racer.body();
        let speed = body.velocity.length().max(3.0);
        let ahead = |seconds: f32| distance + f64::from(speed * seconds);
        let cornering = |seconds: f32| speed * speed * bend(track, ahead(seconds));

        // The player heads for a point on the middle of the road, and wants the cornering of the arc that reaches it.
        let aim = track.surface(Place::new(track.wrap(ahead(0.75).max(distance + 6.0)), 0.0, 0.0)).position.as_vec3();
        let course = if speed > 3.0 { body.velocity / speed } else { body.forward() };
        let to_aim = (aim - body.position).with_y(0.0);
        let wanted = -2.0 * course.cross(to_aim).y / to_aim.length_squared() * speed * speed;
        let felt = -body.angular_velocity.y * speed;

        // A drift is held while the road goes on turning its way, and takes more cornering than the steering alone.
        let last = self.in_hand.back().copied().unwrap_or_default();
        let side = racer.vehicle().drift_side().map_or(wanted.signum(), |side| side.sign() as f32);
        let least = if last.handbrake > 0.0 { 3.0 } else { 6.0 };
        let drifts = self.uses_drifts && speed > 12.0 && wanted * side > least && cornering(0.6) * side > least;
        let is_too_fast =
            [0.3, 0.6, 0.9].into_iter().any(|seconds| cornering(seconds).abs() > self.nerve * (1.0 + 0.5 * seconds));

        // Tapping a key for a share of the time gives that share of the steering.
        let share = if drifts && racer.vehicle().is_drifting() {
            (wanted - 12.6 * side) / 8.4
        } else {
            (wanted + 0.3 * (wanted - felt)) / 14.0
        };
        let key = if drifts && !racer.vehicle().is_drifting() {
            side
        } else if share.abs() > (sim.time() * 5.0).fract() as f32 * 0.7 + 0.02 || share.abs() > 0.7 {
            share.signum()
        } else {
            0.0
        };
        let keys = Controls::default().with_steer(key).with_handbrake(drifts.into());
        self.in_hand.push_back(keys.with_throttle(if is_too_fast { -1.0 } else { 1.0 }));
        let is_due = self.in_hand.len() as f64 > LATENESS * sim.hz();
        let pressed = if is_due { self.in_hand.pop_front().unwrap() } else { Controls::default() };
        self.ramps.follow(pressed, sim.dt() as f32)
    }
}

/// The seconds that a player takes over two laps of the village from the grid.
fn race_time(uses_drifts: bool, nerve: f32, hz: f64) -> f64 {
    let mut sim = alone_in("village", "kart", hz);
    sim.set_driver(FIRST, Driver::Player);
    let mut player = Player { uses_drifts, nerve, in_hand: VecDeque::new(), ramps: KeyRamps::default() };
    while laps(&sim) < 2 && sim.time() < 200.0 {
        sim.set_controls(FIRST, player.play(&sim));
        sim.tick();
    }
    let hits = sim.racers()[0].tally().barrier_hits;
    println!("{hz} Hz, drifts {uses_drifts}, nerve {nerve}: {:.1} s, {hits} walls hit", sim.time());
    sim.time()
}

/// Each way of driving is given its best time over the same range of nerve, from cautious to never braking.
#[test]
fn a_late_player_with_a_keyboard_laps_the_village_faster_with_drifts_than_without() {
    for hz in TICK_RATES {
        let [plain, drifting] = [false, true].map(|uses_drifts| {
            [10.0, 14.0, 20.0, 1000.0]
                .map(|nerve| race_time(uses_drifts, nerve, hz))
                .into_iter()
                .fold(f64::MAX, f64::min)
        });
        assert!(drifting < plain, "{drifting} s against {plain} at {hz} Hz");
    }
}
