//! Random input, with every preset on every built-in scene. `SOAK_MINUTES=60 cargo test --release --test soak` is the
//! full hour. It has a process to itself, since it counts the memory.

#[path = "proof/player.rs"]
mod player;

use peak_alloc::PeakAlloc;
use trackbound::glam::Vec3;
use trackbound::scene::{Model, Stage};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Kind, Network, Part, TrackId};
use trackbound::vehicle::{PRESETS, Settings, Start};
use trackbound_io::{BUILT_IN, Document};
use trackbound_rapier::RapierHost;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// A vehicle is put back this often, in ticks: by then it has mostly left the scene.
const LIFE: u64 = 1200;
/// Memory is measured in this many equal spells.
const SPELLS: usize = 24;
/// At its median rate, memory may grow by this many bytes in half of a run.
const MOST_GROWTH: usize = 100_000;

/// The scene with one of each preset where its first vehicle was, or on its track if that is a train.
fn stage(scene: &str) -> Stage {
    let mut document = Document::parse("a.toml", scene).unwrap();
    let first = document.scene().vehicle[0].clone();
    if matches!(first.model().unwrap(), Model::Train(_)) {
        document.scene_mut().track[0].rail = Some(Default::default());
    }
    let mut stage = document.build().unwrap();
    let on_track = || {
        Start::facing(stage.tracks.tracks()[0].position(20.0).as_vec3() + Vec3::Y, Vec3::NEG_Z, Vec3::NEG_Z * 9.0)
            .unwrap()
    };
    let start = stage.entrants.first().map_or_else(on_track, |first| first.start);
    let entrant = |&(name, _): &(&str, &str)| {
        trackbound::race::Entrant::new(Settings::preset(name).unwrap(), start).with_name(name)
    };
    stage.entrants = PRESETS.iter().map(entrant).collect();
    stage
}

/// Somewhere along a road of the scene, or else near the scene's start.
fn restart(tracks: &Network, home: Start, roll: &mut impl FnMut() -> f32) -> Start {
    let id = TrackId((roll().abs() * tracks.tracks().len() as f32) as usize);
    match (home, tracks.get(id).filter(|track| track.kind() == Kind::Road)) {
        (Start::Free(body), _) => {
            Start::facing(body.position + Vec3::new(9.0 * roll(), 2.0, 9.0 * roll()), Vec3::NEG_Z, body.velocity)
                .unwrap()
        }
        (_, Some(track)) => Start::at(id, f64::from(roll().abs()) * track.length()),
        _ => home,
    }
}

/// Whether a move went down through a road's surface, well inside its edges.
fn escapes(tracks: &Network, from: Vec3, to: Vec3) -> bool {
    let travel = (to - from).as_dvec3();
    tracks.cast_ray(from.as_dvec3(), travel, travel.length()).is_some_and(|hit| {
        let track = &tracks.tracks()[hit.track.0];
        let at = hit.place;
        let is_solid = |(on, across): (f64, f64)| {
            let place = trackbound::track::Place::new(at.distance + on, at.offset + across, 0.0);
            (0.0..track.length()).contains(&place.distance)
                && track.is_between_edges(place)
                && !track.conditions(place).gap
        };
        hit.part == Part::Surface
            && travel.dot(track.surface(at).up) < 0.0
            && [(-5.0, -1.5), (5.0, 1.5), (-5.0, 1.5), (5.0, -1.5)].into_iter().all(is_solid)
    })
}

#[test]
fn random_input_gives_no_nan_escape_or_growth() {
    let minutes: u64 = std::env::var("SOAK_MINUTES").map_or(1, |minutes| minutes.parse().unwrap());
    for (name, scene) in BUILT_IN {
        let stage = stage(scene);
        let mut roll = player::dice(minutes);
        let home = stage.entrants[0].start;
        let mut sim = Simulation::new(RapierHost::new(), stage, 60.0).unwrap();
        let mut least_memory = [usize::MAX; SPELLS];
        for tick in 0..minutes * 3600 {
            for index in 0..PRESETS.len() {
                if tick == 0 || (tick + 97 * index as u64).is_multiple_of(LIFE) {
                    let start = restart(sim.tracks(), home, &mut roll);
                    sim.teleport(RacerId(index), start).unwrap();
                }
                sim.set_controls(RacerId(index), player::mashing(index, tick));
            }
            sim.tick();
            for racer in sim.racers() {
                let what = format_args!("{} on {name}, at tick {tick}: {:?}", racer.name(), racer.body());
                assert!(racer.body().is_finite() && racer.tally().peak_g.is_finite(), "{what}");
                assert!(!escapes(sim.tracks(), racer.pose(0.0).0, racer.pose(1.0).0), "an escape by {what}");
            }
            let spell = (SPELLS as u64 * tick / (minutes * 3600)) as usize;
            least_memory[spell] = least_memory[spell].min(MEMORY.current_usage());
        }
        // Room is kept for the most contacts that there have ever been, so memory grows by rare steps. A leak would show in
        // most spells of the second half.
        let mut gains: Vec<usize> =
            least_memory[SPELLS / 2..].windows(2).map(|pair| pair[1].saturating_sub(pair[0])).collect();
        gains.sort_unstable();
        let median_gain = gains[gains.len() / 2];
        println!("{name}: a median gain of {median_gain} bytes, and {} at the end", least_memory[SPELLS - 1]);
        assert!(median_gain * SPELLS / 2 < MOST_GROWTH, "{name}: {least_memory:?} bytes");
    }
}
