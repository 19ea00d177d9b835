//! These scenes set vehicles among a level's fixed scenery: walls, kerbs and meshes. They test that the host describes its
//! colliders as facets, and leaves the hull's contact with them to the vehicle.

use std::f32::consts::{PI, TAU};

use trackbound::STANDARD_GRAVITY;
use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid, Stage};
use trackbound::sim::Racer;
use trackbound::track::{Kind, Section, Track, TrackId};
use trackbound::vehicle::{Settings, Start};

use crate::trial::*;
use crate::{Bench, roads};

/// A wall's face is this far to the right of the origin, in metres, as is the barrier of [`roads::street`].
const WALL_FACE: f32 = 6.0;
/// Cars run into a wall at each of these angles, in degrees.
const WALL_ANGLES: [f32; 6] = [2.0, 5.0, 15.0, 30.0, 45.0, 60.0];
/// Cars run into a wall at each of these speeds, in m/s.
const WALL_SPEEDS: [f32; 4] = [8.0, 25.0, 60.0, 100.0];

/// Returns a wall of triangles 1 m across, whose top is 2 m high and leans away by `lean` metres.
fn mesh_wall(lean: f32) -> Prop {
    roads::mesh_prop(&roads::grid_mesh(240, 2, |along, up| {
        vec3(WALL_FACE + 0.5 * lean * up as f32, up as f32, 20.0 - along as f32)
    }))
}

/// Returns a wall of boxes 2 m long, of which every other one stands out by a centimetre.
fn wall_of_boxes() -> impl Iterator<Item = Prop> {
    (0..120_u8).map(|index| {
        let middle = vec3(WALL_FACE + 0.5 - 0.01 * f32::from(index % 2), 1.0, 20.0 - 2.0 * f32::from(index));
        Prop::new(Solid::Box(vec3(1.0, 2.0, 2.0)), middle)
    })
}

/// Runs a car into whatever a `stage` has at [`WALL_FACE`], at each angle and speed. It returns each car's speed after
/// that, its greatest tilt in degrees, and its count of barrier hits.
fn run_into_wall<B: Bench>(stage: Stage, hz: f64) -> Vec<(f32, f32, u32)> {
    /// Each car reaches the wall after about this many seconds.
    const APPROACH: f32 = 0.05;

    let car = lossless_car(&[]);
    let aimed = |(degrees, speed): (f32, f32)| {
        let yaw = Quat::from_rotation_y(-degrees.to_radians());
        let reach = (yaw.conjugate() * Vec3::X).abs().dot(0.5 * car.hull.size);
        let velocity = yaw * Vec3::NEG_Z * speed;
        let position = vec3(WALL_FACE - reach - 0.02 - velocity.x * APPROACH, RIDE_HEIGHT, 0.0);
        coasting_entrant(&car, position, yaw, velocity).with_ghost(true)
    };
    let cases = WALL_ANGLES.into_iter().flat_map(|degrees| WALL_SPEEDS.map(|speed| aimed((degrees, speed))));
    let mut trial = Trial::<B>::new(stage, cases, hz);
    let mut tilts = vec![0.0_f32; trial.racers().count()];
    for _ in 0..(0.6 * hz) as u32 {
        trial.bench.tick();
        for (most, racer) in tilts.iter_mut().zip(trial.racers()) {
            *most = most.max(tilt(racer));
        }
    }
    let outcome = |(racer, tilt): (&Racer, f32)| (racer.body().velocity.length(), tilt, racer.tally().barrier_hits);
    trial.racers().zip(tilts).map(outcome).collect()
}

/// Checks that a wall leaves a car the speed that a track's barrier does, and keeps it level, at 2° to 60° and up to
/// 100 m/s. The wall is one box, a row of uneven boxes, a mesh, and a mesh that leans by 20°.
pub fn any_wall_is_a_barrier<B: Bench>() {
    let one_box = Prop::new(Solid::Box(vec3(1.0, 4.0, 400.0)), vec3(WALL_FACE + 0.5, 0.0, -150.0));
    let walls: [Vec<Prop>; 4] = [vec![one_box], wall_of_boxes().collect(), vec![mesh_wall(0.0)], vec![mesh_wall(0.73)]];
    let mut speed_error = Maximum::default();
    let mut most_tilt = Maximum::default();
    let mut untold = Maximum::default();
    for hz in TICK_RATES {
        let at_barrier = run_into_wall::<B>(stage_with_track(&roads::street()), hz);
        for wall in &walls {
            let stage = stage_with_props(wall.iter().cloned().chain([ground()]));
            for ((speed, tilt, hits), (expected, _, expected_hits)) in
                run_into_wall::<B>(stage, hz).iter().zip(&at_barrier)
            {
                speed_error.record((speed / expected - 1.0).abs(), hz);
                most_tilt.record(*tilt, hz);
                untold.record(f32::from(*hits == 0 && *expected_hits > 0 && *speed != *expected), hz);
            }
        }
    }
    assert_within_limits([
        ("share of error in the speed left", speed_error, 0.1),
        ("tilt, degrees", most_tilt, 10.0),
        ("hits with no event", untold, 0.0),
    ]);
}

/// Checks that a car steps up a kerb of two thirds of its wheels' radius, and that one as high as its hubs is a wall.
pub fn a_car_steps_up_a_kerb_and_not_a_wall<B: Bench>() {
    const SPEEDS: [f32; 4] = [6.0, 12.0, 25.0, 60.0];

    let car = lossless_car(&[]);
    let radius = car.wheels[0].radius;
    let run = |height: f32, hz: f64| {
        let step = Prop::new(Solid::Box(vec3(20.0, 2.0 * height, 400.0)), Vec3::NEG_Z * 204.0);
        let cars = SPEEDS.map(|speed| rolling(&car, speed).with_ghost(true));
        let mut trial = Trial::<B>::new(stage_with_props([ground(), step]), cars, hz);
        trial.run(3.0);
        trial
    };
    let mut extra_loss = Maximum::default();
    let mut gain = Maximum::default();
    let mut height_error = Maximum::default();
    let mut past_wall = Maximum::default();
    for hz in TICK_RATES {
        let height = radius * 2.0 / 3.0;
        for (racer, speed) in run(height, hz).racers().zip(SPEEDS) {
            // The climb itself takes g·h from each kilogram.
            let after_climb = (speed * speed - 2.0 * STANDARD_GRAVITY * height).sqrt();
            extra_loss.record(1.0 - racer.body().velocity.length() / after_climb, hz);
            gain.record(racer.body().velocity.length() / after_climb - 1.0, hz);
            height_error.record((racer.body().position.y - RIDE_HEIGHT - height).abs(), hz);
        }
        for racer in run(radius, hz).racers() {
            past_wall.record(-4.0 - (racer.body().position.z - 0.5 * car.hull.size.z), hz);
        }
    }
    assert_within_limits([
        ("share of speed lost, beyond the climb", extra_loss, 0.1),
        ("share of speed gained", gain, 0.005),
        ("error in the height on top, m", height_error, 0.001),
        ("nose past the wall, m", past_wall, 0.0),
    ]);
}

/// Checks that a car which enters a loop of 20 m at 60 m/s loses only the speed that its climb takes, when the loop is a
/// mesh of 48 or 128 facets.
pub fn a_loop_of_triangles_keeps_its_speed<B: Bench>() {
    const RADIUS: f32 = 20.0;
    const SPEED: f32 = 60.0;

    let mut speed_error = Maximum::default();
    let mut strikes = Maximum::default();
    for facets in [48, 128] {
        // The loop stops short of its own entry.
        let hoop = roads::mesh_prop(&roads::grid_mesh(facets * 3 / 4, 1, |along, across| {
            let (sin, cos) = (TAU * along as f32 / facets as f32).sin_cos();
            vec3(12.0 * across as f32 - 6.0, RADIUS * (1.0 - cos), -10.0 - RADIUS * sin)
        }));
        for hz in TICK_RATES {
            let mut trial =
                Trial::<B>::new(stage_with_props([ground(), hoop.clone()]), [rolling(&lossless_car(&[]), SPEED)], hz);
            let mut top = trial.body(0);
            trial.watch(f64::from((10.0 + 1.3 * PI * RADIUS) / SPEED), |_, racer| {
                top = if racer.body().position.y > top.position.y { *racer.body() } else { top };
            });
            let expected = (SPEED * SPEED - 4.0 * STANDARD_GRAVITY * (RADIUS - RIDE_HEIGHT)).sqrt();
            speed_error.record((top.velocity.length() / expected - 1.0).abs(), hz);
            strikes.record(trial.bench.racer(0).tally().hull_strikes as f32, hz);
        }
    }
    assert_within_limits([("share of error in the speed at the top", speed_error, 0.02), ("strikes", strikes, 0.0)]);
}

/// Checks that an overturned car slides across a floor of triangles as far as its friction says.
pub fn a_wreck_slides_across_a_mesh_without_catching<B: Bench>() {
    const SPEED: f32 = 20.0;

    let floor =
        roads::mesh_prop(&roads::grid_mesh(80, 12, |along, across| vec3(across as f32 - 6.3, 0.0, 9.0 - along as f32)));
    let car = lossless_car(&[("air.levelling", 0.0), ("righting.frequency", 0.0)]);
    let roof = car.hull.centre.y + 0.5 * car.hull.size.y - car.centre_of_mass.y;
    let mut error = Maximum::default();
    let mut bounce = Maximum::default();
    for hz in TICK_RATES {
        let wreck = coasting_entrant(&car, Vec3::Y * (roof + 0.005), Quat::from_rotation_z(PI), Vec3::NEG_Z * SPEED);
        let mut trial = Trial::<B>::new(stage_with_props([floor.clone()]), [wreck], hz);
        trial.watch(5.0, |_, racer| bounce.record((racer.body().position.y - roof).abs(), hz));
        let expected = SPEED * SPEED / (2.0 * car.hull.friction * STANDARD_GRAVITY);
        error.record((-trial.body(0).position.z / expected - 1.0).abs(), hz);
    }
    assert_within_limits([("share of error in the distance", error, 0.02), ("height off the floor, m", bounce, 0.01)]);
}

/// Checks that a car and a hovercraft which start on a guide stand on the sloping mesh 1.5 m above it, or below it.
pub fn a_start_on_a_guide_stands_on_the_real_ground<B: Bench>() {
    /// The ground rises by this much for each metre to the right.
    const CAMBER: f32 = 0.1;

    let line =
        trackbound::curve::Spline::new(&[Vec3::ZERO, Vec3::NEG_Z * 60.0].map(|end| end.as_dvec3()), false).unwrap();
    let guide = Track::builder(&line).with_kind(Kind::Guide).with_section(Section::flat(8.0)).build().unwrap();
    let normal = vec3(-CAMBER, 1.0, 0.0).normalize();
    let mut error = Maximum::default();
    for level in [-1.5, 1.5] {
        let slope = roads::mesh_prop(&roads::grid_mesh(20, 4, |along, across| {
            let x = 4.0 * across as f32 - 8.0;
            vec3(x, level + CAMBER * x, 5.0 - 4.0 * along as f32)
        }));
        for hz in TICK_RATES {
            let parked = |(settings, distance)| {
                Entrant::new(settings, Start::at(TrackId(0), distance)).with_driver(Driver::Brake)
            };
            let entrants = [(Settings::grip(), 10.0), (Settings::hover(), 30.0)].map(parked);
            Trial::<B>::new(stage_with_track(&guide).with_prop(slope.clone()), entrants, hz).watch(1.0, |_, racer| {
                let height = (racer.body().position - Vec3::Y * level).dot(normal);
                error.record((height - racer.vehicle().ride_height()).abs(), hz);
            });
        }
    }
    assert_within_limits([("error in the ride height, m", error, 0.02)]);
}
