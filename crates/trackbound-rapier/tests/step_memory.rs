//! What a hosted vehicle's step asks of the allocator. It is alone in its program, so that no other test is counted.

use peak_alloc::PeakAlloc;
use trackbound::glam::{Vec3, vec3};
use trackbound::host::Host;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid, Stage};
use trackbound::sim::{RacerId, Simulation};
use trackbound::track::{Network, Place, Section, TrackId};
use trackbound::vehicle::{Controls, Scales, Settings, Start};
use trackbound_conformance::roads;
use trackbound_rapier::RapierHost;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const HZ: f64 = 60.0;
const MINUTE: usize = 3600;

/// A ring of road over a plane, with boxes along both of its edges.
fn among_scenery(settings: Settings) -> Simulation<RapierHost> {
    const BOXES_ON_EACH_SIDE: u32 = 100;

    let track = roads::ring(80.0, Section::default());
    let offset = 0.5 * Section::default().width() + 1.5;
    let distances =
        (0..BOXES_ON_EACH_SIDE).map(|index| track.length() * f64::from(index) / f64::from(BOXES_ON_EACH_SIDE));
    let places = distances.flat_map(|distance| [-offset, offset].map(|offset| Place::new(distance, offset, 1.0)));
    let boxes = places.map(|place| Prop::new(Solid::Box(Vec3::splat(2.0)), track.surface(place).position.as_vec3()));
    let stage = boxes
        .fold(Stage::new(Network::new([track.clone()])), Stage::with_prop)
        .with_prop(Prop::new(Solid::Plane, Vec3::NEG_Y * 0.5))
        .with_entrant(Entrant::new(settings, Start::at(TrackId(0), 0.0)).with_driver(Driver::Auto));
    Simulation::new(RapierHost::new(), stage, HZ).unwrap()
}

/// A rolling field of triangles, on which the vehicle goes in circles.
fn on_a_mesh(settings: Settings) -> Simulation<RapierHost> {
    let mesh = roads::grid_mesh(200, 200, |row, column| {
        let [x, z] = [row, column].map(|index| 2.0 * index as f32 - 200.0);
        vec3(x, 0.2 * (0.1 * x).sin(), z)
    });
    let start = Start::facing(Vec3::Y, Vec3::NEG_Z, Vec3::ZERO).unwrap();
    let stage =
        Stage::new(Network::new([])).with_prop(roads::mesh_prop(&mesh)).with_entrant(Entrant::new(settings, start));
    let mut sim = Simulation::new(RapierHost::new(), stage, HZ).unwrap();
    sim.set_controls(RacerId(0), Controls::default().with_throttle(0.3).with_steer(0.8));
    sim
}

/// The most bytes that one `half` of a tick has allocated at once.
fn allocated_by(half: fn(&mut Simulation<RapierHost>), sim: &mut Simulation<RapierHost>) -> usize {
    // After each of its steps, Rapier allocates a new list of the bodies that have changed. This has it do so first.
    let id = sim.racers()[0].body_id();
    let body = sim.host().read(id).unwrap();
    sim.host_mut().write(id, &body);

    MEMORY.reset_peak_usage();
    let before = MEMORY.current_usage();
    half(sim);
    MEMORY.peak_usage() - before
}

/// Changes the scales, as a game may on every tick. With no recorder, nothing is to be kept of that.
fn act_and_begin_tick(sim: &mut Simulation<RapierHost>) {
    let drag = if sim.ticks().is_multiple_of(2) { 1.0 } else { 0.99 };
    sim.set_scales(RacerId(0), Scales::default().with_drag(drag));
    sim.begin_tick();
}

#[test]
fn a_step_takes_nothing_once_it_has_room_for_the_scenery() {
    for preset in ["grip", "hover"] {
        let settings = Settings::preset(preset).unwrap();
        for (world, mut sim) in [("scenery", among_scenery(settings.clone())), ("a mesh", on_a_mesh(settings))] {
            for _ in 0..MINUTE {
                sim.tick();
            }
            let gravity = sim.gravity();
            for tick in 0..MINUTE {
                let before_host = allocated_by(act_and_begin_tick, &mut sim);
                sim.host_mut().advance(gravity, HZ.recip() as f32);
                let after_host = allocated_by(Simulation::end_tick, &mut sim);
                assert_eq!([before_host, after_host], [0, 0], "{preset} on {world}, at tick {tick}");
            }
            let body = sim.racers()[0].body();
            assert!(body.velocity.length() > 5.0 && body.position.y > 0.0, "{preset} on {world} ends as {body:?}");
        }
    }
}
