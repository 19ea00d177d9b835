//! A `BufferedHost` keeps its ids, its commands and its copies of bodies as its docs say, with no engine behind it.

use std::cell::Cell;

use trackbound::glam::{Quat, Vec3};
use trackbound::host::{BodyId, BufferedHost, Command, Hit, Probe, Queries, Scenery};
use trackbound::race::Entrant;
use trackbound::scene::{Prop, Solid, Stage};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Network, TrackId};
use trackbound::vehicle::{Body, Controls, Settings, Start};
use trackbound_conformance::roads;

const HZ: f64 = 60.0;
const CAR: RacerId = RacerId(0);

// With no engine at all, vehicles still meet the tracks.
trackbound_conformance::tests! { Simulation<BufferedHost>:
    a_car_holds_both_sides_of_a_loop
    a_wall_catches_a_car
    a_graze_with_no_friction_keeps_its_speed
}

/// Returns a `grip` car that stands this many metres along the first track.
fn car_at(distance: f64) -> Entrant {
    Entrant::new(Settings::grip(), Start::at(TrackId(0), distance))
}

/// Returns a simulation of one car on a straight road, at full throttle.
fn one_car() -> Simulation<BufferedHost> {
    let stage = Stage::new(Network::new([roads::street()])).with_entrant(car_at(10.0));
    let mut sim = Simulation::new(BufferedHost::new(), stage, HZ).unwrap();
    sim.set_controls(CAR, Controls::default().with_throttle(1.0));
    sim
}

fn run_for_a_second(sim: &mut Simulation<BufferedHost>) {
    for _ in 0..HZ as u32 {
        sim.tick();
    }
}

fn car_id(sim: &Simulation<BufferedHost>) -> BodyId {
    sim.racers()[0].body_id()
}

fn car_body(sim: &Simulation<BufferedHost>) -> Body {
    *sim.racers()[0].body()
}

/// Offers the dirty bodies to an engine that takes them all or none, and returns their ids.
fn offer_bodies(sim: &mut Simulation<BufferedHost>, is_taken: bool) -> Vec<BodyId> {
    let mut offered = Vec::new();
    sim.host_mut().write_bodies(|id, _| {
        offered.push(id);
        is_taken
    });
    offered
}

#[test]
fn a_chosen_id_names_the_next_body_and_no_other() {
    let mut sim = one_car();
    assert_eq!(car_id(&sim), BufferedHost::FIRST_ID);

    sim.host_mut().set_next_id(BodyId(7));
    let chosen = sim.add_racer(car_at(20.0)).unwrap();
    assert_eq!(sim.racer(chosen).unwrap().body_id(), BodyId(7));

    let ball = Prop::new(Solid::Ball(1.0), Vec3::ZERO);
    sim.host_mut().set_next_id(BodyId(8));
    assert_eq!(sim.add_prop(ball.clone()).unwrap(), BodyId(8));
    assert_eq!(sim.add_prop(ball).unwrap(), BodyId(BufferedHost::FIRST_ID.0 + 1));
}

#[test]
fn commands_wait_in_order_until_they_are_drained() {
    let mut sim = one_car();
    let id = car_id(&sim);
    sim.set_ghost(CAR, true);
    sim.remove_racer(CAR);
    let commands: Vec<_> = sim.host_mut().drain_commands().collect();
    let [
        Command::ClearTracks,
        Command::AddTrack(_),
        Command::AddVehicle { id: added, ghost: false, .. },
        Command::ReshapeVehicle { id: reshaped, ghost: true, .. },
        Command::Remove(removed),
    ] = commands[..]
    else {
        panic!("{commands:?}")
    };
    assert_eq!([added, reshaped, removed], [id; 3]);
    assert_eq!(sim.host_mut().drain_commands().len(), 0);
    assert_eq!(sim.host().bodies().count(), 0);
}

#[test]
fn a_dirty_body_is_kept_and_offered_until_the_engine_takes_it() {
    let mut sim = one_car();
    let id = car_id(&sim);
    let ours = car_body(&sim);
    let engines = Body { position: Vec3::Y * 100.0, ..ours };

    assert_eq!(offer_bodies(&mut sim, false), [id]);
    sim.host_mut().read_bodies(|_, _| Some(engines));
    assert_eq!(sim.host().body(id).unwrap().body, ours);

    assert_eq!(offer_bodies(&mut sim, true), [id]);
    assert_eq!(offer_bodies(&mut sim, true), []);
    sim.host_mut().read_bodies(|_, _| None);
    assert_eq!(sim.host().body(id).unwrap().body, ours);
    sim.host_mut().read_bodies(|_, _| Some(engines));
    assert_eq!(sim.host().body(id).unwrap().body, engines);

    sim.set_body(CAR, ours);
    sim.host_mut().read_bodies(|_, _| Some(engines));
    assert_eq!(sim.host().body(id).unwrap().body, ours);
}

#[test]
fn a_suspended_racer_goes_on_as_if_no_time_had_passed() {
    let mut unbroken = one_car();
    run_for_a_second(&mut unbroken);
    run_for_a_second(&mut unbroken);

    let mut sim = one_car();
    let id = car_id(&sim);
    run_for_a_second(&mut sim);
    offer_bodies(&mut sim, true);
    let before = car_body(&sim);
    let suspended = sim.host_mut().suspend(id).unwrap();
    assert_eq!(sim.host_mut().drain_commands().len(), 0);
    assert_eq!(sim.host_mut().suspend(id), None);
    run_for_a_second(&mut sim);
    assert_eq!(car_body(&sim), before);

    sim.host_mut().resume(id, suspended);
    assert_eq!(offer_bodies(&mut sim, true), [id]);
    run_for_a_second(&mut sim);
    assert_eq!(car_body(&sim), car_body(&unbroken));
    assert_eq!(sim.racers()[0].laps().unwrap().1.distance(), unbroken.racers()[0].laps().unwrap().1.distance());
}

#[test]
fn a_rewind_brings_back_the_bodies_and_the_next_id() {
    let mut sim = one_car();
    run_for_a_second(&mut sim);
    let snapshot = sim.snapshot();
    let play_on = |sim: &mut Simulation<BufferedHost>| {
        run_for_a_second(sim);
        let first_body = car_body(sim);
        sim.remove_racer(CAR);
        sim.add_racer(car_at(500.0)).unwrap();
        run_for_a_second(sim);
        (first_body, car_id(sim), sim.hash())
    };
    let first_time = play_on(&mut sim);

    sim.restore(&snapshot);
    let ids: Vec<_> = sim.host().bodies().map(|(id, _)| id).collect();
    assert_eq!(ids, [BufferedHost::FIRST_ID]);
    assert_eq!(play_on(&mut sim), first_time);
}

#[test]
fn with_no_engine_a_car_falls_through_a_prop_and_no_commands_pile_up() {
    let start = Start::standing(&Settings::grip(), Vec3::ZERO, Vec3::NEG_Z).unwrap();
    let stage = Stage::new(Network::default())
        .with_prop(Prop::new(Solid::Plane, Vec3::ZERO))
        .with_entrant(Entrant::new(Settings::grip().lossless(), start));
    let mut sim = Simulation::new(BufferedHost::new(), stage, HZ).unwrap();
    run_for_a_second(&mut sim);

    // A second of free fall gives g, and each tick may round that by an epsilon.
    let error = car_body(&sim).velocity.y / -trackbound::STANDARD_GRAVITY - 1.0;
    assert!(error.abs() <= HZ as f32 * f32::EPSILON, "{error}");
    assert_eq!(sim.host_mut().drain_commands().len(), 0);
}

/// This engine has nothing in it, and counts the probes that it is asked for.
#[derive(Default)]
struct Misses(Cell<u32>);

impl Queries for Misses {
    fn probe(&self, _: BodyId, _: &Probe) -> Option<Hit> {
        self.0.set(self.0.get() + 1);
        None
    }
}

/// Returns how many probes a falling car casts in one tick, when the engine is said to have this `scenery`.
fn probes_in_a_tick(scenery: Scenery) -> u32 {
    let falling = Body { position: Vec3::Y * 10.0, rotation: Quat::IDENTITY, ..Body::default() };
    let stage = Stage::new(Network::default()).with_entrant(Entrant::new(Settings::grip(), Start::Free(falling)));
    let mut sim = Simulation::new(BufferedHost::new(), stage, HZ).unwrap();
    sim.host_mut().set_scenery(scenery);
    let misses = Misses::default();
    sim.begin_tick_with(&misses);
    sim.end_tick_with(&misses);
    misses.0.get()
}

#[test]
fn plainer_scenery_takes_fewer_probes() {
    let [empty, plain, magnetic] = [Scenery::Empty, Scenery::Plain, Scenery::Magnetic].map(probes_in_a_tick);
    assert!(empty == 0 && empty < plain && plain < magnetic, "{empty}, {plain} and {magnetic} probes");
}

#[test]
fn a_vehicle_with_a_gravity_of_its_own_falls_by_that() {
    for hz in [30.0, 60.0, 120.0, 240.0] {
        let mut sim = Simulation::new(BufferedHost::new(), Stage::new(Network::default()), hz).unwrap();
        let entrant = Entrant::new(Settings::grip().lossless(), Start::Free(Body::default())).with_ghost(true);
        for gravity in [Some(Vec3::X * 3.0), Some(Vec3::NAN), None] {
            let id = sim.add_racer(entrant.clone()).unwrap();
            let body = sim.racer(id).unwrap().body_id();
            sim.host_mut().set_gravity(body, gravity);
        }
        for _ in 0..hz as u32 {
            sim.tick();
        }
        for (racer, gravity) in sim.racers().iter().zip([Vec3::X * 3.0, sim.gravity(), sim.gravity()]) {
            assert!(racer.body().position.distance(0.5 * gravity) < 1e-3, "{:?} at {hz} Hz", racer.body());
        }
    }
}
