//! Vehicles against each other and against the host's own bodies. These try its collisions, its filters and its probes.

use std::f32::consts::{PI, TAU};

use trackbound::STANDARD_GRAVITY;
use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::{Cue, Driver, Script};
use trackbound::scene::{Movement, Prop, Solid};
use trackbound::track::Section;
use trackbound::vehicle::{Body, Settings};

use crate::trial::*;
use crate::{Bench, roads};

const STANDING: Vec3 = vec3(0.0, RIDE_HEIGHT, 0.0);

/// 200 kg is dropped on it. It bounces, and then sags by the load over its springs' stiffness.
pub fn a_crate_sags_a_car<B: Bench>() {
    let sag = 200.0 * STANDARD_GRAVITY / (1200.0 * (TAU * 2.0).powi(2));
    let load = Prop::new(Solid::Box(vec3(1.0, 0.5, 1.0)), Vec3::Y * 1.6).with_movement(Movement::Free { mass: 200.0 });
    let [mut error, mut flatness] = Worst::of();
    for hz in TICK_RATES {
        let parked = free(&Settings::grip(), STANDING, Quat::IDENTITY, Vec3::ZERO).with_driver(Driver::Brake);
        let mut trial = Trial::<B>::new(among([Prop::new(Solid::Plane, Vec3::ZERO), load.clone()]), [parked], hz);
        let mut deepest = 0.0_f32;
        trial.watch(1.5, |trial, racer| deepest = deepest.max(-trial.ride_error(racer))).run(4.0);
        flatness.note(sag / deepest, hz);
        error.note((-trial.ride_error(trial.bench.racer(0)) / sag - 1.0).abs(), hz);
    }
    judge([("share of error in the sag", error, 0.25), ("sag over the bounce", flatness, 1.0 / 1.8)]);
}

/// Ten pairs of cars meet at 60 m/s with their middles `apart`, each at another phase of a tick, on a course that is along
/// no axis. Each pair's bodies are given in the frame that its first started in.
fn meetings<B: Bench>(apart: f32, hz: f64) -> Vec<[Body; 2]> {
    let course = Quat::from_rotation_y(0.6);
    let entrant =
        |at: Vec3, yaw: Quat| free(&car(&[]), course * at + STANDING, course * yaw, course * yaw * Vec3::NEG_Z * 30.0);
    let pair = |phase: u8| {
        let lane = Vec3::X * 15.0 * (f32::from(phase) - 5.0);
        let gap = 20.0 + 0.21 * f32::from(phase);
        [entrant(lane, Quat::IDENTITY), entrant(lane + vec3(apart, 0.0, -gap), Quat::from_rotation_y(PI))]
    };
    let mut trial = Trial::<B>::new(on(&roads::field()), (0..10).flat_map(pair), hz);
    let trial = &*trial.run(1.0);
    let back = course.conjugate();
    let seen = |body: Body| Body { position: back * body.position, velocity: back * body.velocity, ..body };
    (0..10).map(|pair| [0, 1].map(|index| seen(trial.body(2 * pair + index)))).collect()
}

/// They close at 60 m/s, and stop each other.
pub fn cars_that_meet_head_on_do_not_pass_through<B: Bench>() {
    let [mut overlap, mut speed] = Worst::of();
    for hz in TICK_RATES {
        for [first, second] in meetings::<B>(0.0, hz) {
            overlap.note(second.position.z - first.position.z, hz);
            speed.note(first.velocity.length().max(second.velocity.length()), hz);
        }
    }
    judge([("past each other, m", overlap, 0.0), ("speed after, m/s", speed, 5.0)]);
}

/// They pass 0.2 m apart.
pub fn a_near_miss_is_no_hit<B: Bench>() {
    let [mut kick] = Worst::of();
    for hz in TICK_RATES {
        for [first, _] in &meetings::<B>(2.0, hz) {
            kick.note((first.velocity + Vec3::Z * 30.0).abs().max_element(), hz);
        }
    }
    judge([("kick, m/s", kick, 1e-3)]);
}

/// At 80 m/s over 500 m of colliders that are 2 m long.
pub fn a_flat_road_in_short_pieces_has_no_joins<B: Bench>() {
    let piece = |index: u16| Prop::new(Solid::Box(vec3(8.0, 1.0, 2.0)), vec3(0.0, -0.5, -2.0 * f32::from(index)));
    let [mut jolt, mut lifted, mut loss] = Worst::of();
    for hz in TICK_RATES {
        let fast = free(&car(&[]), STANDING.with_z(-5.0), Quat::IDENTITY, Vec3::NEG_Z * 80.0);
        Trial::<B>::new(among((0..260).map(piece)), [fast], hz).watch(6.25, |_, racer| {
            jolt.note(racer.body().velocity.y.abs(), hz);
            lifted.note(racer.vehicle().wheels().filter(|wheel| wheel.load == 0.0).count() as f32, hz);
            loss.note((racer.body().velocity.length() / 80.0 - 1.0).abs(), hz);
        });
    }
    judge([("vertical speed, m/s", jolt, 0.01), ("lifted wheels", lifted, 0.0), ("share of speed lost", loss, 1e-4)]);
}

/// At 100 m/s, a wall 0.2 m thick is not passed through, and a post that is missed by 0.2 m is not felt.
pub fn a_wall_stops_a_fast_car_and_a_post_beside_it_does_not<B: Bench>() {
    let wall = Prop::new(Solid::Box(vec3(60.0, 40.0, 0.2)), vec3(0.0, 0.0, -80.0));
    let post = Prop::new(Solid::Box(vec3(0.2, 6.0, 0.2)), vec3(1.2 + 0.25, 0.0, -30.0));
    let [mut beyond, mut kick] = Worst::of();
    for hz in TICK_RATES {
        let fast = |phase: u8| {
            free(&car(&[]), STANDING + vec3(0.25, 0.0, 0.43 * f32::from(phase)), Quat::IDENTITY, Vec3::NEG_Z * 100.0)
                .with_ghost(true)
        };
        let mut trial =
            Trial::<B>::new(on(&roads::field()).with_prop(wall.clone()).with_prop(post.clone()), (0..8).map(fast), hz);
        trial.watch(0.6, |_, racer| kick.note(racer.body().velocity.distance(Vec3::NEG_Z * 100.0), hz));
        trial.watch(1.0, |_, racer| beyond.note(-80.0 - racer.body().position.z, hz));
    }
    judge([("middle past the wall, m", beyond, 0.0), ("kick from the post, m/s", kick, 1e-3)]);
}

/// With its mass off centre, at the origin and 580 m away.
pub fn steering_is_the_same_far_from_the_origin<B: Bench>() {
    let settings = car(&[("centre_of_mass.x", 0.2), ("centre_of_mass.z", -0.3)]);
    let mut turn = Cue::at(0.0);
    turn.steer = Some(0.5);
    let [mut difference] = Worst::of();
    for hz in TICK_RATES {
        let [near, far] = [Vec3::ZERO, vec3(500.0, 20.0, -300.0)].map(|ground| {
            let turning = free(&settings, ground + STANDING, Quat::IDENTITY, Vec3::NEG_Z * 20.0);
            let turning = turning.with_script(Script::new(&[turn]).unwrap()).with_driver(Driver::Script);
            Trial::<B>::new(among([slab(ground, Quat::IDENTITY)]), [turning], hz).run(2.0).body(0).angular_velocity.y
        });
        difference.note((far / near - 1.0).abs(), hz);
    }
    judge([("share of the yaw rate", difference, 0.01)]);
}

/// It slides, climbs and turns, for a whole round trip.
pub fn a_platform_carries_a_parked_car<B: Bench>() {
    let ride = Movement::Platform { travel: vec3(20.0, 6.0, 0.0), period: 20.0, spin: 0.5 };
    let deck = Prop::new(Solid::Box(vec3(20.0, 1.0, 20.0)), Vec3::NEG_Y * 0.5).with_movement(ride);
    let [mut slip] = Worst::of();
    for hz in TICK_RATES {
        let parked = free(&car(&[]), STANDING.with_x(5.0), Quat::IDENTITY, Vec3::ZERO).with_driver(Driver::Brake);
        let mut trial = Trial::<B>::new(among([deck.clone()]), [parked], hz);
        let [before, after] = [(2.0, 2.0), (20.0, 22.0)].map(|(seconds, time)| {
            let deck = deck.platform_at(time, 1.0).unwrap();
            deck.rotation.conjugate() * (trial.run(seconds).body(0).position - deck.position)
        });
        slip.note(before.distance(after), hz);
    }
    judge([("slip, m", slip, 0.002)]);
}

/// A car parks on a height field and on a ramp that slope in different ways along each axis.
pub fn props_are_where_their_numbers_say<B: Bench>() {
    let field = Solid::HeightField([40.0, 20.0].into(), vec![vec![3.0, 5.0], vec![1.0, 3.0]]);
    let [mut error] = Worst::of();
    for (solid, height) in [(field, 3.0 + 0.25 + 0.4), (Solid::Ramp(vec3(30.0, 2.0, 20.0)), 1.4)] {
        for hz in TICK_RATES {
            let parked =
                free(&car(&[]), vec3(5.0, height + 0.4, -4.0), Quat::IDENTITY, Vec3::ZERO).with_driver(Driver::Brake);
            let mut trial = Trial::<B>::new(among([Prop::new(solid.clone(), Vec3::ZERO)]), [parked], hz);
            error.note((trial.run(3.0).body(0).position.y - height - RIDE_HEIGHT).abs(), hz);
        }
    }
    judge([("height, m", error, 0.015)]);
}

/// A car whose middle is just past a road's edge is not over the road, so only the mesh can meet its hull, and tip it off.
pub fn a_wreck_lands_on_a_tracks_mesh<B: Bench>() {
    let road = roads::line(trackbound::glam::DVec3::NEG_Z * 50.0, Section::flat(12.0), false);
    let settings = car(&[("air.levelling", 0.0), ("righting.frequency", 0.0)]);
    let [mut calm] = Worst::of();
    for hz in TICK_RATES {
        let on_its_roof = free(
            &settings,
            vec3(7.2, 1.5, 0.0),
            Quat::from_rotation_y(0.5 * PI) * Quat::from_rotation_z(PI),
            Vec3::ZERO,
        );
        let mut spin = 0.0_f32;
        Trial::<B>::new(on(&road), [on_its_roof], hz)
            .watch(0.8, |_, racer| spin = spin.max(racer.body().angular_velocity.length()));
        calm.note(spin.recip(), hz);
    }
    judge([("seconds for each radian of its tumble", calm, 1.0)]);
}
