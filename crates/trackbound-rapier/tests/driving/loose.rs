//! Vehicles that run into loose bodies, and the energy of the two together.

use trackbound::curve::Spline;
use trackbound::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use trackbound::scene::{Movement, Prop, Solid};
use trackbound::track::Track;
use trackbound::vehicle::{PRESETS, Settings};
use trackbound_rapier::RapierHost;
use trackbound_rapier::rapier3d::prelude::*;

use crate::rig::*;

/// Each preset meets this many bodies at each tick rate. `SWEEP_CASES` asks for more.
const CASES: u64 = 6;

/// What came of running into one body.
#[derive(Debug)]
struct Outcome {
    /// The most that the total energy rose, as a share of the vehicle's kinetic energy at the start.
    energy_rise: f32,
    /// The vehicle's greatest tilt, in degrees. A bike's lean is no tilt.
    tilt: f32,
}

/// The kinetic and potential energy of every body that can move, in joules.
fn total_energy(rig: &Rig) -> f32 {
    let bodies = rig.sim.host().world().bodies.iter().filter(|(_, body)| body.is_dynamic());
    bodies.map(|(_, body)| body.kinetic_energy() + body.mass() * G * body.translation().y).sum()
}

fn run_into(settings: &Settings, speed: f32, prop: Prop, hz: f64) -> Outcome {
    let mut rig = Rig::on_plane(settings, speed, hz).with_prop(prop);
    rig.sim.tick();
    let at_start = total_energy(&rig);
    let mass = settings.mass + settings.trailers.iter().map(|trailer| trailer.mass).sum::<f32>();
    let mut outcome = Outcome { energy_rise: 0.0, tilt: 0.0 };
    rig.watch((1.5 + 6.0 / f64::from(speed)).min(5.0), |rig| {
        let rise = (total_energy(rig) - at_start) / (0.5 * mass * speed * speed);
        outcome.energy_rise = outcome.energy_rise.max(rise);
        outcome.tilt = outcome.tilt.max(rig.vehicle().upright(&rig.body()).up().angle_between(Vec3::Y).to_degrees());
    });
    outcome
}

#[test]
fn no_loose_body_adds_energy_or_tilts_a_car_more_than_a_fixed_one() {
    let cases = std::env::var("SWEEP_CASES").map_or(CASES, |count| count.parse().unwrap());
    let mut failures = Vec::new();
    let mut worst = Outcome { energy_rise: 0.0, tilt: 0.0 };
    for (number, (name, _)) in (0..).zip(PRESETS) {
        let mut settings = preset(name).lossless();
        // A bike is meant to fall after a hard blow, whether or not the body is loose.
        settings.bike.crash_speed = 0.0;
        let half = 0.5 * settings.hull_shape().size();
        for (rate, hz) in (0..).zip(TICK_RATES) {
            for case in 0..cases {
                let mut roll = dice(1_000_003 * case + 101 * number + rate + 7);
                roll();
                let mut between = |least: f32, most: f32| least * (most / least).powf(0.5 + 0.5 * roll());
                let speed = between(1.0, 60.0);
                let mass = between(0.5, 500.0);
                let size = vec3(between(0.1, 2.5), between(0.03, 2.0), between(0.1, 2.5));
                let ahead = half.z + 0.5 * size.with_y(0.0).length() + 0.3 + 0.1 * speed;
                let position = vec3(roll() * half.x, 0.5 * size.y, -ahead);
                let fixed = Prop::new(Solid::Box(size), position).with_rotation(Quat::from_rotation_y(3.0 * roll()));
                let loose = run_into(&settings, speed, fixed.clone().with_movement(Movement::Free { mass }), hz);
                let extra_tilt = loose.tilt - run_into(&settings, speed, fixed, hz).tilt;
                worst.energy_rise = worst.energy_rise.max(loose.energy_rise);
                worst.tilt = worst.tilt.max(extra_tilt);
                if loose.energy_rise >= 0.01 || extra_tilt > 2.0 {
                    let body = format!("{mass:.1} kg of {size:.2} at {position:.2}");
                    failures.push(format!(
                        "{name} {case} at {speed:.1} m/s, {hz} Hz, {body}: {loose:?}, {extra_tilt:.1}° more"
                    ));
                }
            }
        }
    }
    println!("the worst energy, and the worst tilt beyond the fixed body's: {worst:?}");
    assert!(failures.is_empty(), "{} cases:\n{}", failures.len(), failures.join("\n"));
}

/// The plank turns on the log, and the car's weight must turn it.
#[test]
fn a_car_tips_a_loose_seesaw_and_drives_off_it() {
    let tip = 0.08_f32;
    for hz in TICK_RATES {
        let log = Prop::new(Solid::Box(vec3(4.0, 0.4, 0.1)), vec3(0.0, 0.2, -9.1));
        let plank = Prop::new(Solid::Box(vec3(3.0, 0.06, 10.0)), vec3(0.0, 0.43, -9.0))
            .with_rotation(Quat::from_rotation_x(tip))
            .with_movement(Movement::Free { mass: 80.0 });
        let mut rig = Rig::on_plane(&car(&[]), 5.0, hz).with_prop(log).with_prop(plank);
        let plank = RapierHost::handle(rig.sim.props()[2].0);
        let mut lowest_pitch = 0.0_f32;
        let mut highest = 0.0_f32;
        rig.watch(5.0, |rig| {
            lowest_pitch = lowest_pitch.min((*rig.sim.host().world().bodies[plank].rotation() * Vec3::NEG_Z).y);
            highest = highest.max(rig.body().position.y - RIDE_HEIGHT);
        });
        assert!(lowest_pitch < -0.8 * tip, "the plank tipped to {lowest_pitch} at {hz} Hz");
        assert!(
            (0.35..0.8).contains(&highest) && rig.body().position.z < -16.0,
            "{highest} m, {:?} at {hz} Hz",
            rig.body()
        );
    }
}

/// The raft floats on a spring, so it sinks by the weight on it over that spring's stiffness.
#[test]
fn a_car_on_a_slab_on_a_raft_weighs_the_raft_down() {
    let stiffness = 2e5;
    for hz in TICK_RATES {
        let slab =
            Prop::new(Solid::Box(vec3(3.0, 0.2, 5.0)), Vec3::Y * 0.1).with_movement(Movement::Free { mass: 100.0 });
        let start = free(Vec3::Y * (RIDE_HEIGHT + 0.2), Quat::IDENTITY, Vec3::ZERO);
        let mut rig = Rig::off_road(&car(&[]), start, hz).with_prop(slab).braked();
        let raft = RigidBodyBuilder::dynamic()
            .translation(Vec3::NEG_Y * 0.5)
            .lock_rotations()
            .gravity_scale(0.0)
            .can_sleep(false);
        let (raft, _) =
            rig.world().insert(raft.linear_damping(8.0), ColliderBuilder::cuboid(4.0, 0.5, 4.0).mass(3000.0));
        rig.watch(8.0, |rig| {
            let raft = &mut rig.world().bodies[raft];
            raft.reset_forces(true);
            raft.add_force(Vec3::NEG_Y * stiffness * (raft.translation().y + 0.5), true);
        });
        let sunk = -0.5 - rig.world().bodies[raft].translation().y;
        assert_near(sunk, 1300.0 * G / stiffness, 0.1, format_args!("the raft's draught at {hz} Hz"));
    }
}

/// Rapier gives a pair of colliders a friction of 0.5 by default.
#[test]
fn a_crate_slides_along_a_track_as_far_as_its_friction_says() {
    const SPEED: f32 = 25.0;
    // A road that weaves has many rings of triangles, and is still flat.
    let point = |index: u8| dvec3(f64::from(index % 2), 0.0, -12.0 * f64::from(index));
    let weave = Spline::new(&(0..10).map(point).collect::<Vec<DVec3>>(), false).unwrap();
    for hz in TICK_RATES {
        let mut rig = Rig::new(&Track::builder(&weave).build().unwrap(), &car(&[]), on_road(100.0, 0.0, 0.0), hz);
        let body = RigidBodyBuilder::dynamic().translation(vec3(0.3, 0.25, -5.0));
        let (slider, _) = rig.world().insert(body, ColliderBuilder::cuboid(0.75, 0.25, 0.75));
        rig.run(0.5).world().bodies[slider].set_linvel(Vec3::NEG_Z * SPEED, true);
        let slid = -5.0 - rig.run(7.0).world().bodies[slider].translation().z;
        assert_near(slid, SPEED * SPEED / (2.0 * 0.5 * G), 0.05, format_args!("the slide at {hz} Hz"));
    }
}
