//! These scenes set vehicles against each other and against the host's own bodies. They test the host's collisions, its
//! collision filters and its raycasts.

use std::f32::consts::{PI, TAU};

use trackbound::STANDARD_GRAVITY;
use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::{Cue, Driver, Script};
use trackbound::scene::{Movement, Prop, Solid};
use trackbound::track::Section;
use trackbound::vehicle::{Body, Settings};

use crate::trial::*;
use crate::{Bench, roads};

/// The `grip` car's centre of mass is here when it rests on level ground at the origin.
const REST_POSITION: Vec3 = vec3(0.0, RIDE_HEIGHT, 0.0);

/// Checks that a car bounces when 200 kg is dropped on it, and then sags by the load over its springs' stiffness.
pub fn a_crate_sags_a_car<B: Bench>() {
    let sag = 200.0 * STANDARD_GRAVITY / (1200.0 * (TAU * 2.0).powi(2));
    let load = Prop::new(Solid::Box(vec3(1.0, 0.5, 1.0)), Vec3::Y * 1.6).with_movement(Movement::Free { mass: 200.0 });
    let mut error = Maximum::default();
    let mut sag_over_bounce = Maximum::default();
    for hz in TICK_RATES {
        let parked =
            coasting_entrant(&Settings::grip(), REST_POSITION, Quat::IDENTITY, Vec3::ZERO).with_driver(Driver::Brake);
        let mut trial =
            Trial::<B>::new(stage_with_props([Prop::new(Solid::Plane, Vec3::ZERO), load.clone()]), [parked], hz);
        let mut deepest = 0.0_f32;
        trial.watch(1.5, |trial, racer| deepest = deepest.max(-trial.ride_error(racer)));
        trial.run(4.0);
        sag_over_bounce.record(sag / deepest, hz);
        error.record((-trial.ride_error(trial.bench.racer(0)) / sag - 1.0).abs(), hz);
    }
    assert_within_limits([
        ("share of error in the sag", error, 0.25),
        ("sag over the bounce", sag_over_bounce, 1.0 / 1.8),
    ]);
}

/// Runs ten pairs of cars that close at 60 m/s, with their centres `apart` metres to the side of each other. Each pair
/// meets at a different phase of a tick, on a course that is along no axis. It returns each pair's bodies after a second,
/// with their positions and velocities in the axes that the pair's first car started with.
fn run_oncoming_pairs<B: Bench>(apart: f32, hz: f64) -> Vec<[Body; 2]> {
    let course = Quat::from_rotation_y(0.6);
    let entrant = |at: Vec3, yaw: Quat| {
        coasting_entrant(
            &lossless_car(&[]),
            course * at + REST_POSITION,
            course * yaw,
            course * yaw * Vec3::NEG_Z * 30.0,
        )
    };
    let pair = |phase: u8| {
        let lane = Vec3::X * 15.0 * (f32::from(phase) - 5.0);
        let gap = 20.0 + 0.21 * f32::from(phase);
        [entrant(lane, Quat::IDENTITY), entrant(lane + vec3(apart, 0.0, -gap), Quat::from_rotation_y(PI))]
    };
    let mut trial = Trial::<B>::new(stage_with_track(&roads::field()), (0..10).flat_map(pair), hz);
    let trial = &*trial.run(1.0);
    let to_course = course.conjugate();
    let in_course_axes =
        |body: Body| Body { position: to_course * body.position, velocity: to_course * body.velocity, ..body };
    (0..10).map(|pair| [0, 1].map(|index| in_course_axes(trial.body(2 * pair + index)))).collect()
}

/// Checks that two cars that close head on at 60 m/s stop each other.
pub fn cars_that_meet_head_on_do_not_pass_through<B: Bench>() {
    let mut overlap = Maximum::default();
    let mut speed = Maximum::default();
    for hz in TICK_RATES {
        for [first, second] in run_oncoming_pairs::<B>(0.0, hz) {
            overlap.record(second.position.z - first.position.z, hz);
            speed.record(first.velocity.length().max(second.velocity.length()), hz);
        }
    }
    assert_within_limits([("past each other, m", overlap, 0.0), ("speed after, m/s", speed, 5.0)]);
}

/// Checks that two cars that pass 0.2 m apart keep their velocities.
pub fn a_near_miss_is_no_hit<B: Bench>() {
    let mut kick = Maximum::default();
    for hz in TICK_RATES {
        for [first, _] in &run_oncoming_pairs::<B>(2.0, hz) {
            kick.record((first.velocity + Vec3::Z * 30.0).abs().max_element(), hz);
        }
    }
    assert_within_limits([("kick, m/s", kick, 1e-3)]);
}

/// Checks that a car that runs into one of three times its weight, with a bounce of a half, leaves each with the velocity
/// that the conservation of momentum gives.
pub fn a_bump_goes_by_weight_and_bounce<B: Bench>() {
    let light = lossless_car(&[("bumps.bounce", 0.5)]);
    let heavy = lossless_car(&[("bumps.bounce", 0.5), ("bumps.weight", 3.0)]);
    let mut error = Maximum::default();
    for hz in TICK_RATES {
        let ahead = coasting_entrant(&heavy, REST_POSITION.with_z(-10.0), Quat::IDENTITY, Vec3::ZERO);
        let mut trial = Trial::<B>::new(stage_with_track(&roads::field()), [rolling(&light, 20.0), ahead], hz);
        trial.run(1.0);
        for (index, expected) in [-2.5, 7.5].into_iter().enumerate() {
            error.record((trial.body(index).forward_speed() - expected).abs(), hz);
        }
    }
    assert_within_limits([("error in the speed, m/s", error, 0.05)]);
}

/// Checks that a car at 80 m/s feels no joins in 500 m of level colliders that are each 2 m long.
pub fn a_flat_road_in_short_pieces_has_no_joins<B: Bench>() {
    let piece = |index: u16| Prop::new(Solid::Box(vec3(8.0, 1.0, 2.0)), vec3(0.0, -0.5, -2.0 * f32::from(index)));
    let mut jolt = Maximum::default();
    let mut lifted = Maximum::default();
    let mut loss = Maximum::default();
    for hz in TICK_RATES {
        let fast = coasting_entrant(&lossless_car(&[]), REST_POSITION.with_z(-5.0), Quat::IDENTITY, Vec3::NEG_Z * 80.0);
        Trial::<B>::new(stage_with_props((0..260).map(piece)), [fast], hz).watch(6.25, |_, racer| {
            jolt.record(racer.body().velocity.y.abs(), hz);
            lifted.record(racer.vehicle().wheels().filter(|wheel| wheel.load == 0.0).count() as f32, hz);
            loss.record((racer.body().velocity.length() / 80.0 - 1.0).abs(), hz);
        });
    }
    assert_within_limits([
        ("vertical speed, m/s", jolt, 0.01),
        ("lifted wheels", lifted, 0.0),
        ("share of speed lost", loss, 1e-4),
    ]);
}

/// Checks that a car at 100 m/s does not tunnel through a wall 0.2 m thick, nor feel a post that it misses by 0.2 m.
pub fn a_wall_stops_a_fast_car_and_a_post_beside_it_does_not<B: Bench>() {
    let wall = Prop::new(Solid::Box(vec3(60.0, 40.0, 0.2)), vec3(0.0, 0.0, -80.0));
    let post = Prop::new(Solid::Box(vec3(0.2, 6.0, 0.2)), vec3(1.2 + 0.25, 0.0, -30.0));
    let mut beyond = Maximum::default();
    let mut kick = Maximum::default();
    for hz in TICK_RATES {
        let fast = |phase: u8| {
            coasting_entrant(
                &lossless_car(&[]),
                REST_POSITION + vec3(0.25, 0.0, 0.43 * f32::from(phase)),
                Quat::IDENTITY,
                Vec3::NEG_Z * 100.0,
            )
            .with_ghost(true)
        };
        let mut trial = Trial::<B>::new(
            stage_with_track(&roads::field()).with_prop(wall.clone()).with_prop(post.clone()),
            (0..8).map(fast),
            hz,
        );
        trial.watch(0.6, |_, racer| kick.record(racer.body().velocity.distance(Vec3::NEG_Z * 100.0), hz));
        trial.watch(1.0, |_, racer| beyond.record(-80.0 - racer.body().position.z, hz));
    }
    assert_within_limits([("middle past the wall, m", beyond, 0.0), ("kick from the post, m/s", kick, 1e-3)]);
}

/// Checks that a car with its mass off centre turns at the same rate at the origin and 580 m away.
pub fn steering_is_the_same_far_from_the_origin<B: Bench>() {
    let settings = lossless_car(&[("centre_of_mass.x", 0.2), ("centre_of_mass.z", -0.3)]);
    let mut turn = Cue::at(0.0);
    turn.steer = Some(0.5);
    let mut difference = Maximum::default();
    for hz in TICK_RATES {
        let [near, far] = [Vec3::ZERO, vec3(500.0, 20.0, -300.0)].map(|ground| {
            let turning = coasting_entrant(&settings, ground + REST_POSITION, Quat::IDENTITY, Vec3::NEG_Z * 20.0);
            let turning = turning.with_script(Script::new(&[turn]).unwrap()).with_driver(Driver::Script);
            Trial::<B>::new(stage_with_props([slab(ground, Quat::IDENTITY)]), [turning], hz)
                .run(2.0)
                .body(0)
                .angular_velocity
                .y
        });
        difference.record((far / near - 1.0).abs(), hz);
    }
    assert_within_limits([("share of the yaw rate", difference, 0.01)]);
}

/// Checks that a parked car keeps its place for a whole round trip of a platform that slides, climbs and turns.
pub fn a_platform_carries_a_parked_car<B: Bench>() {
    let movement = Movement::Platform { travel: vec3(20.0, 6.0, 0.0), period: 20.0, spin: 0.5 };
    let deck = Prop::new(Solid::Box(vec3(20.0, 1.0, 20.0)), Vec3::NEG_Y * 0.5).with_movement(movement);
    let mut slip = Maximum::default();
    for hz in TICK_RATES {
        let parked = coasting_entrant(&lossless_car(&[]), REST_POSITION.with_x(5.0), Quat::IDENTITY, Vec3::ZERO)
            .with_driver(Driver::Brake);
        let mut trial = Trial::<B>::new(stage_with_props([deck.clone()]), [parked], hz);
        let on_deck = |car: Body, time| {
            let pose = deck.platform_at(time, 1.0).unwrap();
            pose.rotation.conjugate() * (car.position - pose.position)
        };
        let before = on_deck(trial.run(2.0).body(0), 2.0);
        let after = on_deck(trial.run(20.0).body(0), 22.0);
        slip.record(before.distance(after), hz);
    }
    assert_within_limits([("slip, m", slip, 0.002)]);
}

/// Checks that a car parks at the right height on a height field and on a ramp, which slope differently along each axis.
pub fn props_are_where_their_numbers_say<B: Bench>() {
    let field = Solid::HeightField([40.0, 20.0].into(), vec![vec![3.0, 5.0], vec![1.0, 3.0]]);
    let mut error = Maximum::default();
    for (solid, height) in [(field, 3.0 + 0.25 + 0.4), (Solid::Ramp(vec3(30.0, 2.0, 20.0)), 1.4)] {
        for hz in TICK_RATES {
            let parked =
                coasting_entrant(&lossless_car(&[]), vec3(5.0, height + 0.4, -4.0), Quat::IDENTITY, Vec3::ZERO)
                    .with_driver(Driver::Brake);
            let mut trial = Trial::<B>::new(stage_with_props([Prop::new(solid.clone(), Vec3::ZERO)]), [parked], hz);
            error.record((trial.run(3.0).body(0).position.y - height - RIDE_HEIGHT).abs(), hz);
        }
    }
    assert_within_limits([("height, m", error, 0.015)]);
}

/// Checks that a track's mesh tips an overturned car that falls on its edge. The car's centre is just past the edge and
/// not over the road, so only the mesh can meet its hull.
pub fn a_wreck_lands_on_a_tracks_mesh<B: Bench>() {
    let road = roads::line(trackbound::glam::DVec3::NEG_Z * 50.0, Section::flat(12.0), false);
    let settings = lossless_car(&[("air.levelling", 0.0), ("righting.frequency", 0.0)]);
    let mut seconds_per_radian = Maximum::default();
    for hz in TICK_RATES {
        let on_its_roof = coasting_entrant(
            &settings,
            vec3(7.2, 1.5, 0.0),
            Quat::from_rotation_y(0.5 * PI) * Quat::from_rotation_z(PI),
            Vec3::ZERO,
        );
        let mut spin = 0.0_f32;
        Trial::<B>::new(stage_with_track(&road), [on_its_roof], hz)
            .watch(0.8, |_, racer| spin = spin.max(racer.body().angular_velocity.length()));
        seconds_per_radian.record(spin.recip(), hz);
    }
    assert_within_limits([("seconds for each radian of its tumble", seconds_per_radian, 1.0)]);
}
