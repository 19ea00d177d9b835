//! A game that follows the five steps gets what it would get if the simulation owned its engine.

use trackbound::glam::{Quat, Vec2, Vec3, vec3};
use trackbound::host::Host;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Movement, Prop, Solid, Stage, Wave};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::Network;
use trackbound::vehicle::{Body, Controls, Settings, Start};
use trackbound_conformance::{Bench, roads};
use trackbound_rapier::RapierHost;

use crate::game::Game;

const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
const CAR: RacerId = RacerId(0);
/// The `grip` car's centre of mass is here when it rests on level ground at the origin.
const REST_POSITION: Vec3 = vec3(0.0, 0.35, 0.0);

/// Returns a braked `grip` car that starts at rest in this pose.
fn car_at(position: Vec3, rotation: Quat) -> Entrant {
    let body = Body { position, rotation, ..Body::default() };
    Entrant::new(Settings::grip(), Start::Free(body)).with_driver(Driver::Brake)
}

/// Returns a stage with no track, and a car that stands on the `ground`.
fn car_on(ground: Prop) -> Stage {
    Stage::new(Network::default()).with_prop(ground).with_entrant(car_at(REST_POSITION, Quat::IDENTITY))
}

fn plane() -> Prop {
    Prop::new(Solid::Plane, Vec3::ZERO)
}

/// Twins run one stage twice: in a simulation that owns its Rapier world, and in a game that owns it.
struct Twins {
    hosted: Simulation<RapierHost>,
    game: Game,
}

impl Twins {
    fn new(stage: &Stage, hz: f64) -> Self {
        Self { hosted: Bench::new(stage.clone(), hz), game: Game::new(stage.clone(), hz) }
    }

    /// Runs both for `seconds`, and asserts that every tick gives them the same events and the same bits in each body.
    #[track_caller]
    fn assert_equal_for(&mut self, seconds: f64) {
        let hz = self.hosted.hz();
        for _ in 0..(seconds * hz).round() as u32 {
            self.hosted.tick();
            self.game.tick();
            let when = format!("in tick {} at {hz} Hz", self.hosted.ticks());
            for (buffered, hosted) in self.game.sim.racers().iter().zip(self.hosted.racers()) {
                assert_eq!(buffered.body(), hosted.body(), "{when}");
            }
            assert_eq!(self.game.sim.scene_hash(), self.hosted.scene_hash(), "{when}");
            assert_eq!(self.game.sim.events(), self.hosted.events(), "{when}");
        }
    }
}

/// If the engine is not given its props before the first tick, the wheels find nothing and the car falls for that tick.
#[test]
fn a_car_stands_on_a_prop_from_its_first_tick() {
    for hz in TICK_RATES {
        Twins::new(&car_on(plane()), hz).assert_equal_for(1.0);
    }
}

#[test]
fn a_hull_that_lands_on_a_prop_tells_of_the_strike() {
    let on_its_roof = car_at(Vec3::Y, Quat::from_rotation_z(std::f32::consts::PI));
    let stage = Stage::new(Network::default()).with_prop(plane()).with_entrant(on_its_roof);
    for hz in TICK_RATES {
        let mut twins = Twins::new(&stage, hz);
        twins.assert_equal_for(1.0);
        assert!(twins.game.racer(0).tally().hull_strikes > 0, "{hz} Hz");
    }
}

#[test]
fn wheels_push_a_loose_raft() {
    let raft = Prop::new(Solid::Box(vec3(6.0, 1.0, 40.0)), Vec3::NEG_Y * 0.5);
    let raft = raft.with_movement(Movement::Free { mass: 3000.0 });
    let stage = car_on(raft).with_prop(Prop::new(Solid::Plane, Vec3::NEG_Y));
    for hz in TICK_RATES {
        let mut twins = Twins::new(&stage, hz);
        twins.hosted.set_controls(CAR, Controls::default().with_throttle(1.0));
        twins.game.sim.set_controls(CAR, Controls::default().with_throttle(1.0));
        twins.assert_equal_for(1.0);
    }
}

#[test]
fn moving_waves_reshape_the_ground_in_every_tick() {
    let swell = Wave::new(0.1, 10.0, 30.0, 3.0);
    let sea = Prop::new(Solid::Waves(Vec2::splat(20.0), vec![swell]), Vec3::ZERO);
    assert!(sea.is_shifting());
    for hz in TICK_RATES {
        Twins::new(&car_on(sea.clone()), hz).assert_equal_for(1.0);
    }
}

/// Changes the car's mass, throws it, adds a second car in its way, and takes the track from under them.
fn disturb<H: Host>(sim: &mut Simulation<H>) {
    let position = sim.racers()[0].body().position;
    sim.set_settings(CAR, Settings::grip().with_mass(2000.0)).unwrap();
    sim.push(CAR, Vec3::NEG_Z * 40_000.0, position);
    sim.add_racer(car_at(position + Vec3::NEG_Z * 8.0, Quat::IDENTITY)).unwrap();
    sim.add_prop(plane()).unwrap();
    sim.set_tracks(Stage::new(Network::default()), &[]).unwrap();
}

#[test]
fn changes_between_ticks_reach_the_engine() {
    let stage = Stage::new(Network::new([roads::street()])).with_entrant(car_at(REST_POSITION, Quat::IDENTITY));
    for hz in TICK_RATES {
        let mut twins = Twins::new(&stage, hz);
        twins.assert_equal_for(0.5);
        disturb(&mut twins.hosted);
        disturb(&mut twins.game.sim);
        twins.assert_equal_for(1.0);
        assert!(twins.game.racer(1).body().position.z < -9.0, "the second car was not hit at {hz} Hz");

        twins.hosted.remove_racer(CAR);
        twins.game.sim.remove_racer(CAR);
        twins.assert_equal_for(0.5);
        let world = twins.game.engine.rapier.world();
        assert_eq!(world.colliders.len(), twins.hosted.host().world().colliders.len());
    }
}

/// A platform gets its next velocity while the tick ends, when the engine still has the last one. Wheels that went by the
/// engine's would be a tick behind. The twins may differ only by rounding, which can move a body by an epsilon of the
/// platform's travel in each tick.
#[test]
fn wheels_see_a_platforms_velocity_before_the_engine_has_it() {
    const TRAVEL: f32 = 20.0;

    let movement = Movement::Platform { travel: Vec3::Y * TRAVEL, period: 10.0, spin: 0.5 };
    let lift = Prop::new(Solid::Box(vec3(20.0, 1.0, 20.0)), vec3(5.0, -0.5, 0.0)).with_movement(movement);
    for hz in TICK_RATES {
        let Twins { mut hosted, mut game } = Twins::new(&car_on(lift.clone()), hz);
        let mut gap = 0.0_f32;
        for _ in 0..hz as u32 {
            hosted.tick();
            game.tick();
            gap = gap.max(game.racer(0).body().position.distance(hosted.racers()[0].body().position));
        }
        let rounding = TRAVEL * f32::EPSILON * hz as f32;
        let figures = format!("{gap} m apart at {hz} Hz, and the limit is {rounding}");
        println!("{figures}");
        assert!(gap <= rounding, "{figures}");
    }
}
