//! These scenes set single vehicles on a track. They fail if the host moves a body by anything but the velocities that
//! it was given.

use std::f32::consts::TAU;

use trackbound::STANDARD_GRAVITY;
use trackbound::curve::Polyline;
use trackbound::glam::{DVec3, Quat, Vec3, dvec3, vec3};
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Prop, Solid};
use trackbound::sim::Racer;
use trackbound::track::{Kind, Place, Section, Track, TrackId};
use trackbound::vehicle::{Settings, Start, State, Vehicle};

use crate::trial::*;
use crate::{Bench, roads};

/// Returns how many times a vehicle's hull has struck something.
fn hull_strikes(racer: &Racer) -> f32 {
    racer.tally().hull_strikes as f32
}

/// Checks that a braked car stays put for a minute on a slope of 20°, facing any way, on a track and on the host's ground.
pub fn a_car_parks_on_a_slope<B: Bench>() {
    let tilt = Quat::from_rotation_x(-20_f32.to_radians());
    let mut creep = Maximum::default();
    // The slab lies over the half of the track that is to the right.
    let slab_top = tilt * vec3(1000.0, 5.0, 0.0);
    let stage = stage_with_track(&roads::slope(20.0)).with_prop(slab(slab_top, tilt));
    let parked = |ground: Vec3| {
        [(0.0_f32, 10.0), (37.0, 16.0), (90.0, 22.0), (250.0, 28.0)].map(|(heading, z)| {
            let rotation = tilt * Quat::from_rotation_y(heading.to_radians());
            let position = tilt * (ground + vec3(0.0, RIDE_HEIGHT, z));
            coasting_entrant(&Settings::grip(), position, rotation, Vec3::ZERO).with_driver(Driver::Brake)
        })
    };
    for hz in TICK_RATES {
        let grounds = [Vec3::X * -9.0, vec3(9.0, 5.0, 0.0)].into_iter().take(if B::HAS_PROPS { 2 } else { 1 });
        let mut trial = Trial::<B>::new(stage.clone(), grounds.flat_map(parked), hz);
        let before: Vec<_> = trial.run(3.0).racers().map(|racer| racer.body().position).collect();
        let after = trial.run(60.0).racers().map(|racer| racer.body().position);
        for (after, before) in after.zip(before) {
            creep.record(after.distance(before), hz);
        }
    }
    assert_within_limits([("creep, m", creep, 1e-3)]);
}

/// Checks that a car keeps its ride height and its speed inside and outside a magnetic loop of radius 20 m, at 10 to
/// 300 m/s, forwards and backwards.
pub fn a_car_holds_both_sides_of_a_loop<B: Bench>() {
    let speeds: Vec<f32> =
        [10.0, 30.0, 60.0, 100.0, 200.0, 300.0].into_iter().flat_map(|speed| [speed, -speed]).collect();
    let coasting = |&speed: &f32| {
        let start = Start::OnTrack { track: TrackId(0), place: Place::default(), speed };
        Entrant::new(lossless_car(&[]), start).with_driver(Driver::Coast).with_ghost(true)
    };
    let mut error = Maximum::default();
    let mut loss = Maximum::default();
    let mut faults = Maximum::default();
    for (hz, outside) in TICK_RATES.into_iter().flat_map(|hz| [(hz, true), (hz, false)]) {
        let hoop = roads::hoop(20.0, outside, Section::default(), true);
        let mut trial = Trial::<B>::new(stage_with_track(&hoop), speeds.iter().map(coasting), hz);
        trial.watch(5.0, |trial, racer| error.record(trial.ride_error(racer).abs(), hz));
        for (racer, speed) in trial.racers().zip(&speeds) {
            loss.record((racer.body().velocity.length() / speed.abs() - 1.0).abs(), hz);
            faults.record(hull_strikes(racer) + f32::from(racer.vehicle().state() != State::Magnet), hz);
        }
    }
    assert_within_limits([
        ("ride error, m", error, LOOP_RIDE_ERROR),
        ("share of speed lost", loss, 2e-4),
        ("strikes and falls", faults, 0.0),
    ]);
}

/// Checks that a car thrown at a magnetic wall is on all its wheels in 0.5 s. It arrives tilted by up to 45°, at up to
/// 20 m/s towards the wall and 60 m/s along it.
pub fn a_wall_catches_a_car<B: Bench>() {
    let mut error = Maximum::default();
    let mut lean = Maximum::default();
    let mut faults = Maximum::default();
    for (radius, outside) in [(2000.0, true), (25.0, true), (25.0, false)] {
        let wall = roads::hoop(radius, outside, Section::flat(200.0), true);
        let thrown = |case: u8| {
            // Multiples of the primes' square roots are a low-discrepancy sequence, which covers the cases evenly.
            let sample = |prime: f32| (f32::from(case) * prime.sqrt()).fract();
            let distance = f64::from(sample(2.0)) * wall.length().min(4000.0);
            let tilt_axis = Quat::from_rotation_y(TAU * sample(3.0)) * Vec3::X;
            let tilt_angle = sample(5.0) * 45_f32.to_radians();
            let speed_inwards = 1.0 + 19.0 * sample(7.0);
            let speed_along = 120.0 * sample(11.0) - 60.0;
            let frame = wall.surface(Place::new(distance, 0.0, 3.3));
            let tilt = Quat::from_axis_angle(tilt_axis, tilt_angle);
            let velocity = frame.forward.as_vec3() * speed_along - frame.up.as_vec3() * speed_inwards;
            coasting_entrant(&lossless_car(&[]), frame.position.as_vec3(), frame.rotation().as_quat() * tilt, velocity)
                .with_ghost(true)
        };
        for hz in TICK_RATES {
            Trial::<B>::new(stage_with_track(&wall), (0..50).map(thrown), hz).run(0.5).watch(0.3, |trial, racer| {
                let up = racer.place(trial.bench.tracks()).map_or(Vec3::NAN, |place| wall.surface(place).up.as_vec3());
                let lifted = racer.vehicle().wheels().filter(|wheel| wheel.load == 0.0).count();
                error.record(trial.ride_error(racer).abs(), hz);
                lean.record(racer.body().up().angle_between(up).to_degrees(), hz);
                faults.record(hull_strikes(racer) + lifted as f32, hz);
            });
        }
    }
    assert_within_limits([
        ("ride error, m", error, 0.03),
        ("lean, degrees", lean, 2.0),
        ("strikes and lifted wheels", faults, 0.0),
    ]);
}

/// Checks that a hovercraft ends a fall of 400 m clear of a track, and of the host's ground, at no more than 10.5 g.
/// The g is also worked out from the positions, which shows any move that the vehicle's accelerometer misses.
pub fn a_hovercraft_takes_a_drop_of_400_metres<B: Bench>() {
    let mut depth = Maximum::default();
    let mut peak = Maximum::default();
    let mut rest = Maximum::default();
    let mut faults = Maximum::default();
    let stage = stage_with_track(&roads::street()).with_prop(slab(Vec3::X * 1020.0, Quat::IDENTITY));
    let ride_height = |craft: &Settings| Vehicle::new(craft.clone()).unwrap().ride_height();
    let dropped = |name, x, z| {
        let craft = Settings::preset(name).unwrap();
        coasting_entrant(&craft, vec3(x, ride_height(&craft) + 400.0, z), Quat::IDENTITY, Vec3::ZERO)
    };
    let mut crafts = vec![dropped("hover", 0.0, 0.0), dropped("maglev", 0.0, 20.0)];
    if B::HAS_PROPS {
        crafts.extend([dropped("hover", 40.0, 0.0), dropped("maglev", 40.0, 20.0)]);
    }
    for hz in TICK_RATES {
        let mut trial = Trial::<B>::new(stage.clone(), crafts.clone(), hz);
        let mut heights = Vec::new();
        trial.watch(16.8, |_, racer| {
            let y = racer.body().position.y;
            let down = racer.body().rotation.conjugate() * Vec3::NEG_Y;
            let hull = racer.vehicle().settings().hull_shape();
            depth.record(hull.centre.dot(down) + hull.half.dot(down.abs()) - y, hz);
            heights.push(y);
        });
        for (index, racer) in trial.racers().enumerate() {
            let low: Vec<_> = heights.iter().skip(index).step_by(crafts.len()).filter(|&&y| y < 30.0).collect();
            let g_from_positions =
                low.windows(3).map(|y| (y[0] - 2.0 * y[1] + y[2]) * (hz * hz) as f32 / STANDARD_GRAVITY + 1.0);
            peak.record(g_from_positions.fold(racer.tally().peak_g, f32::max), hz);
            rest.record((racer.body().position.y - ride_height(racer.vehicle().settings())).abs(), hz);
            faults.record(hull_strikes(racer), hz);
        }
    }
    assert_within_limits([
        ("hull's depth, m", depth, -0.09),
        ("peak, g", peak, 10.5),
        ("error at rest, m", rest, 1e-3),
        ("strikes", faults, 0.0),
    ]);
}

/// Checks that a car that grazes a frictionless barrier at 5° and 40 m/s hits it once, and loses almost no speed.
pub fn a_graze_with_no_friction_keeps_its_speed<B: Bench>() {
    let settings = lossless_car(&[("barriers.restitution", 0.3), ("barriers.friction", 0.0)]);
    let yaw = Quat::from_rotation_y(-5_f32.to_radians());
    let mut loss = Maximum::default();
    let mut gain = Maximum::default();
    let mut hits = Maximum::default();
    for hz in TICK_RATES {
        let aimed = coasting_entrant(&settings, Vec3::Y * RIDE_HEIGHT, yaw, yaw * Vec3::NEG_Z * 40.0);
        let mut trial = Trial::<B>::new(stage_with_track(&roads::street()), [aimed], hz);
        let speed = trial.run(3.0).body(0).velocity.length();
        loss.record(40.0 - speed, hz);
        gain.record(speed - 40.0, hz);
        hits.record(trial.bench.racer(0).tally().barrier_hits.abs_diff(1) as f32, hz);
    }
    assert_within_limits([
        ("speed lost, m/s", loss, 0.2),
        ("speed gained, m/s", gain, 0.0),
        ("hits other than one", hits, 0.0),
    ]);
}

/// Checks that a board, a car and a hovercraft each drop onto a level rail at 25 m/s, and keep their speed to its end.
pub fn a_grind_keeps_its_speed<B: Bench>() {
    let line = Polyline::new(&[DVec3::Y * 2.0, dvec3(0.0, 2.0, -60.0)], false).unwrap();
    let rail = stage_with_track(&Track::builder(&line).with_kind(Kind::Rail).build().unwrap())
        .with_prop(Prop::new(Solid::Plane, Vec3::ZERO));
    let mut change = Maximum::default();
    let mut off_rail = Maximum::default();
    let mut shortfall = Maximum::default();
    for (name, hz) in ["board", "grip", "hover"].into_iter().flat_map(|name| TICK_RATES.map(|hz| (name, hz))) {
        let settings = Settings::preset(name).unwrap().lossless().with_grinder(true);
        let to_feet = settings.feet - settings.centre_of_mass;
        let dropping =
            coasting_entrant(&settings, vec3(0.1, 2.6, -1.0) - to_feet, Quat::IDENTITY, vec3(0.0, -4.0, -25.0));
        let mut entry_speed = 0.0;
        let mut seconds_on_rail = 0.0;
        let mut reached = 0.0_f32;
        Trial::<B>::new(rail.clone(), [dropping], hz).watch(2.5, |_, racer| {
            let speed = racer.body().velocity.length();
            let feet = racer.body().position + racer.body().rotation * to_feet;
            if racer.vehicle().state() != State::Grind {
                entry_speed = speed;
                return;
            }
            seconds_on_rail += 1.0 / hz;
            reached = -feet.z + speed / hz as f32;
            change.record((speed / entry_speed - 1.0).abs(), hz);
            if seconds_on_rail > 0.5 {
                off_rail.record(feet.truncate().distance([0.0, 2.0].into()), hz);
            }
        });
        shortfall.record(60.0 - reached, hz);
    }
    assert_within_limits([
        ("share of speed changed", change, 1e-3),
        ("feet off the rail, m", off_rail, 1e-3),
        ("short of the end, m", shortfall, 1e-3),
    ]);
}
