//! These scenes set vehicles among loose and moving things. They test that the host describes a loose body with what it
//! rests on, and says when a vehicle has been knocked.

use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::Driver;
use trackbound::scene::{Movement, Prop, Solid, Wave};
use trackbound::vehicle::Settings;

use crate::Bench;
use crate::trial::*;

/// Returns a loose box of this `size` and `mass`, which stands on level ground at `x` and `z`.
fn loose_box(size: Vec3, mass: f32, x: f32, z: f32) -> Prop {
    Prop::new(Solid::Box(size), vec3(x, 0.5 * size.y, z)).with_movement(Movement::Free { mass })
}

/// Checks that a block of 2 kg under one wheel lifts and tilts a car no more than the same block does when it is fixed.
pub fn debris_does_not_throw_a_car<B: Bench>() {
    let mut extra_rise = Maximum::default();
    let mut extra_tilt = Maximum::default();
    for hz in TICK_RATES {
        let block = loose_box(vec3(0.3, 0.1, 0.3), 2.0, 0.8, -10.0);
        let [loose, fixed] = [block.clone(), block.with_movement(Movement::Fixed)].map(|block| {
            let mut trial =
                Trial::<B>::new(stage_with_props([ground(), block]), [rolling(&Settings::grip(), 12.0)], hz);
            let mut rise = 0.0_f32;
            let mut most_tilt = 0.0_f32;
            trial.watch(2.0, |_, racer| {
                rise = rise.max(racer.body().position.y - RIDE_HEIGHT);
                most_tilt = most_tilt.max(tilt(racer));
            });
            (rise, most_tilt)
        });
        extra_rise.record(loose.0 - fixed.0, hz);
        extra_tilt.record(loose.1 - fixed.1, hz);
    }
    assert_within_limits([
        ("rise beyond the fixed block's, m", extra_rise, 0.002),
        ("tilt beyond it, degrees", extra_tilt, 0.1),
    ]);
}

/// Checks that a braked car stands still on a loose slab of 50 kg, and on one of 2 kg.
pub fn a_car_stands_still_on_a_loose_slab<B: Bench>() {
    let mut wander = Maximum::default();
    let mut speed = Maximum::default();
    for mass in [50.0, 2.0] {
        for hz in TICK_RATES {
            let slab = loose_box(vec3(3.0, 0.2, 5.0), mass, 0.0, 0.0);
            let position = Vec3::Y * (RIDE_HEIGHT + 0.2);
            let parked =
                coasting_entrant(&Settings::grip(), position, Quat::IDENTITY, Vec3::ZERO).with_driver(Driver::Brake);
            Trial::<B>::new(stage_with_props([ground(), slab]), [parked], hz).run(2.0).watch(5.0, |_, racer| {
                wander.record(racer.body().position.distance(position), hz);
                speed.record(racer.body().velocity.length(), hz);
            });
        }
    }
    assert_within_limits([("distance from its place, m", wander, 0.01), ("speed, m/s", speed, 0.001)]);
}

/// Checks that a hovercraft which touches a crate at 2 m/s pushes it, and neither rises nor speeds up.
pub fn a_hovercraft_pushes_a_crate<B: Bench>() {
    let mut rise = Maximum::default();
    let mut speed = Maximum::default();
    for settings in [Settings::maglev().lossless(), Settings::hover().lossless()] {
        for hz in TICK_RATES {
            let stage = stage_with_props([ground(), loose_box(Vec3::splat(2.0), 50.0, 0.0, -5.0)]);
            Trial::<B>::new(stage, [rolling(&settings, 2.0)], hz).watch(4.0, |_, racer| {
                rise.record(racer.body().position.y - racer.vehicle().ride_height(), hz);
                speed.record(racer.body().velocity.length(), hz);
            });
        }
    }
    assert_within_limits([("rise, m", rise, 0.01), ("speed, m/s", speed, 2.01)]);
}

/// Checks that a truck which runs into eight cars at 28 m/s throws none of them, nor itself, a metre up.
pub fn a_pile_up_stays_on_the_floor<B: Bench>() {
    let standing = |index: u8| {
        let position = vec3(1.2 * f32::from(index % 2), RIDE_HEIGHT, -20.0 - 4.2 * f32::from(index));
        coasting_entrant(&Settings::grip(), position, Quat::from_rotation_y(-0.5 * f32::from(index)), Vec3::ZERO)
    };
    let mut rise = Maximum::default();
    for hz in TICK_RATES {
        let truck = coasting_entrant(&Settings::heavy(), vec3(0.3, 0.9, 0.0), Quat::IDENTITY, Vec3::NEG_Z * 28.0);
        Trial::<B>::new(stage_with_props([ground()]), (0..8).map(standing).chain([truck]), hz)
            .watch(5.0, |_, racer| rise.record(racer.body().position.y - racer.vehicle().ride_height(), hz));
    }
    assert_within_limits([("rise, m", rise, 1.0)]);
}

/// Checks that a skateboard stays on top of ground that moves in waves 3 m from trough to crest.
pub fn a_board_stays_on_moving_waves<B: Bench>() {
    let wave = Wave::new(1.5, 10.0, 0.0, 2.0);
    let sea = Prop::new(Solid::Waves([60.0, 60.0].into(), vec![wave]), Vec3::ZERO);
    // The ground is a grid of eight cells to a wave, whose chords cut under each crest by this much.
    let chord_error = (wave.height * (1.0 - (std::f64::consts::PI / 8.0).cos())) as f32;
    let mut depth = Maximum::default();
    for hz in TICK_RATES {
        let dropped =
            coasting_entrant(&Settings::board(), Vec3::Y * 2.7, Quat::IDENTITY, Vec3::ZERO).with_driver(Driver::Brake);
        let mut time = 0.0;
        Trial::<B>::new(stage_with_props([sea.clone()]), [dropped], hz).watch(6.0, |_, racer| {
            time += hz.recip();
            let position = racer.body().position;
            let phase = std::f64::consts::TAU * f64::from(-position.z) / wave.length - wave.rate * time;
            depth.record((wave.height * phase.sin()) as f32 - position.y, hz);
        });
    }
    assert_within_limits([("centre under the surface, m", depth, chord_error)]);
}

/// Checks that a vehicle at 60 m/s shares its momentum with a thin panel of its own mass, however far it goes in a tick,
/// and that it leaves alone one which it misses by a hand's breadth.
pub fn a_fast_hull_strikes_only_the_loose_body_in_its_way<B: Bench>() {
    const SPEED: f32 = 60.0;
    const MISS: f32 = 0.1;
    let mut kept = Maximum::default();
    let mut lost = Maximum::default();
    for settings in [Settings::grip().lossless(), Settings::board().lossless()] {
        let hull = settings.hull_shape();
        let size = vec3(2.0, 2.0 * (hull.centre.y + RIDE_HEIGHT), 0.1);
        for hz in TICK_RATES {
            let speed_past = |x: f32, z: f32| {
                let stage = stage_with_props([ground(), loose_box(size, settings.mass, x, z)]);
                let mut speed = SPEED;
                Trial::<B>::new(stage, [rolling(&settings, SPEED)], hz)
                    .watch(0.3, |_, racer| speed = -racer.body().velocity.z);
                speed
            };
            for z in [-10.0, -10.5, -11.0, -11.5] {
                kept.record(speed_past(0.0, z) / SPEED, hz);
                lost.record(SPEED - speed_past(0.5 * (size.x + hull.size().x) + MISS, z), hz);
            }
        }
    }
    assert_within_limits([("share of the speed kept", kept, 0.65), ("speed lost in a miss, m/s", lost, 0.05)]);
}
