//! One vehicle against a track. These fail if the host moves a body by anything but the velocities that it was given.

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

fn strikes(racer: &Racer) -> f32 {
    racer.tally().hull_strikes as f32
}

/// For a minute on 20°, on a track and on the host's ground, facing any way.
pub fn a_car_parks_on_a_slope<B: Bench>() {
    let tilt = Quat::from_rotation_x(-20_f32.to_radians());
    let [mut creep] = Worst::of();
    // The slab lies over the half of the track that is to the right.
    let step = tilt * vec3(1000.0, 5.0, 0.0);
    let stage = on(&roads::slope(20.0)).with_prop(slab(step, tilt));
    let parked = |ground: Vec3| {
        [(0.0_f32, 10.0), (37.0, 16.0), (90.0, 22.0), (250.0, 28.0)].map(|(heading, z)| {
            let rotation = tilt * Quat::from_rotation_y(heading.to_radians());
            let position = tilt * (ground + vec3(0.0, RIDE_HEIGHT, z));
            free(&Settings::grip(), position, rotation, Vec3::ZERO).with_driver(Driver::Brake)
        })
    };
    for hz in TICK_RATES {
        let grounds = [Vec3::X * -9.0, vec3(9.0, 5.0, 0.0)].into_iter().take(if B::HAS_PROPS { 2 } else { 1 });
        let mut trial = Trial::<B>::new(stage.clone(), grounds.flat_map(parked), hz);
        let before: Vec<_> = trial.run(3.0).racers().map(|racer| racer.body().position).collect();
        let after = trial.run(60.0).racers().map(|racer| racer.body().position);
        for (after, before) in after.zip(before) {
            creep.note(after.distance(before), hz);
        }
    }
    judge([("creep, m", creep, 1e-3)]);
}

/// Of radius 20 m, at 10 to 300 m/s, forwards and backwards.
pub fn a_car_holds_both_sides_of_a_loop<B: Bench>() {
    let speeds: Vec<f32> =
        [10.0, 30.0, 60.0, 100.0, 200.0, 300.0].into_iter().flat_map(|speed| [speed, -speed]).collect();
    let coasting = |&speed: &f32| {
        let start = Start::OnTrack { track: TrackId(0), place: Place::default(), speed };
        Entrant::new(car(&[]), start).with_driver(Driver::Coast).with_ghost(true)
    };
    let [mut error, mut loss, mut faults] = Worst::of();
    for (hz, outside) in TICK_RATES.into_iter().flat_map(|hz| [(hz, true), (hz, false)]) {
        let hoop = roads::hoop(20.0, outside, Section::default(), true);
        let mut trial = Trial::<B>::new(on(&hoop), speeds.iter().map(coasting), hz);
        trial.watch(5.0, |trial, racer| error.note(trial.ride_error(racer).abs(), hz));
        for (racer, speed) in trial.racers().zip(&speeds) {
            loss.note((racer.body().velocity.length() / speed.abs() - 1.0).abs(), hz);
            faults.note(strikes(racer) + f32::from(racer.vehicle().state() != State::Magnet), hz);
        }
    }
    judge([("ride error, m", error, 0.005), ("share of speed lost", loss, 2e-4), ("strikes and falls", faults, 0.0)]);
}

/// Up to 45° askew, at up to 20 m/s inwards and 60 m/s along, it is on all its wheels in 0.5 s.
pub fn a_wall_catches_a_car<B: Bench>() {
    let [mut error, mut lean, mut faults] = Worst::of();
    for (radius, outside) in [(2000.0, true), (25.0, true), (25.0, false)] {
        let wall = roads::hoop(radius, outside, Section::flat(200.0), true);
        let thrown = |case: u8| {
            // Steps of unrelated sizes fill a cube evenly.
            let [at, about, askew, inwards, along] =
                [2.0, 3.0, 5.0, 7.0, 11.0].map(|n| (f32::from(case) * f32::sqrt(n)).fract());
            let frame = wall.surface(Place::new(f64::from(at) * wall.length().min(4000.0), 0.0, 3.3));
            let tilt = Quat::from_axis_angle(Quat::from_rotation_y(TAU * about) * Vec3::X, askew * 45_f32.to_radians());
            let velocity =
                frame.forward.as_vec3() * (120.0 * along - 60.0) - frame.up.as_vec3() * (1.0 + 19.0 * inwards);
            free(&car(&[]), frame.position.as_vec3(), frame.rotation().as_quat() * tilt, velocity).with_ghost(true)
        };
        for hz in TICK_RATES {
            Trial::<B>::new(on(&wall), (0..50).map(thrown), hz).run(0.5).watch(0.3, |trial, racer| {
                let up = racer.place(trial.bench.tracks()).map_or(Vec3::NAN, |place| wall.surface(place).up.as_vec3());
                let lifted = racer.vehicle().wheels().filter(|wheel| wheel.load == 0.0).count();
                error.note(trial.ride_error(racer).abs(), hz);
                lean.note(racer.body().up().angle_between(up).to_degrees(), hz);
                faults.note(strikes(racer) + lifted as f32, hz);
            });
        }
    }
    judge([("ride error, m", error, 0.03), ("lean, degrees", lean, 2.0), ("strikes and lifted wheels", faults, 0.0)]);
}

/// Over a track and over the host's ground. The g is taken from the positions too, so that nothing can hide from it.
pub fn a_hovercraft_takes_a_drop_of_400_metres<B: Bench>() {
    let [mut depth, mut peak, mut rest, mut faults] = Worst::of();
    let stage = on(&roads::street()).with_prop(slab(Vec3::X * 1020.0, Quat::IDENTITY));
    let height = |craft: &Settings| Vehicle::new(craft.clone()).unwrap().ride_height();
    let dropped = |(name, x, z)| {
        let craft = Settings::preset(name).unwrap();
        free(&craft, vec3(x, height(&craft) + 400.0, z), Quat::IDENTITY, Vec3::ZERO)
    };
    let crafts =
        [("hover", 0.0, 0.0), ("maglev", 0.0, 20.0), ("hover", 40.0, 0.0), ("maglev", 40.0, 20.0)].map(dropped);
    let crafts = crafts[..if B::HAS_PROPS { 4 } else { 2 }].to_vec();
    for hz in TICK_RATES {
        let mut trial = Trial::<B>::new(stage.clone(), crafts.clone(), hz);
        let mut heights = Vec::new();
        trial.watch(16.8, |_, racer| {
            let y = racer.body().position.y;
            let down = racer.body().rotation.conjugate() * Vec3::NEG_Y;
            let hull = racer.vehicle().settings().hull_shape();
            depth.note(hull.centre.dot(down) + hull.half.dot(down.abs()) - y, hz);
            heights.push(y);
        });
        for (index, racer) in trial.racers().enumerate() {
            let low: Vec<_> = heights.iter().skip(index).step_by(crafts.len()).filter(|&&y| y < 30.0).collect();
            let by_place =
                low.windows(3).map(|y| (y[0] - 2.0 * y[1] + y[2]) * (hz * hz) as f32 / STANDARD_GRAVITY + 1.0);
            peak.note(by_place.fold(racer.tally().peak_g, f32::max), hz);
            rest.note((racer.body().position.y - height(racer.vehicle().settings())).abs(), hz);
            faults.note(strikes(racer), hz);
        }
    }
    judge([
        ("hull's depth, m", depth, -0.09),
        ("peak, g", peak, 10.5),
        ("error at rest, m", rest, 1e-3),
        ("strikes", faults, 0.0),
    ]);
}

/// At 5° and 40 m/s.
pub fn a_graze_with_no_friction_keeps_its_speed<B: Bench>() {
    let settings = car(&[("barriers.restitution", 0.3), ("barriers.friction", 0.0)]);
    let yaw = Quat::from_rotation_y(-5_f32.to_radians());
    let [mut loss, mut gain, mut hits] = Worst::of();
    for hz in TICK_RATES {
        let aimed = free(&settings, Vec3::Y * RIDE_HEIGHT, yaw, yaw * Vec3::NEG_Z * 40.0);
        let mut trial = Trial::<B>::new(on(&roads::street()), [aimed], hz);
        let speed = trial.run(3.0).body(0).velocity.length();
        loss.note(40.0 - speed, hz);
        gain.note(speed - 40.0, hz);
        hits.note(trial.bench.racer(0).tally().barrier_hits.abs_diff(1) as f32, hz);
    }
    judge([("speed lost, m/s", loss, 0.2), ("speed gained, m/s", gain, 0.0), ("hits other than one", hits, 0.0)]);
}

/// A board, a car and a hovercraft each drop onto a level rail at 25 m/s, ride it and fly off its end.
pub fn a_grind_keeps_its_speed<B: Bench>() {
    let line = Polyline::new(&[DVec3::Y * 2.0, dvec3(0.0, 2.0, -60.0)], false).unwrap();
    let rail = on(&Track::builder(&line).with_kind(Kind::Rail).build().unwrap())
        .with_prop(Prop::new(Solid::Plane, Vec3::ZERO));
    let [mut change, mut astray, mut short] = Worst::of();
    for (name, hz) in ["board", "grip", "hover"].into_iter().flat_map(|name| TICK_RATES.map(|hz| (name, hz))) {
        let settings = Settings::preset(name).unwrap().lossless().with_grinder(true);
        let to_feet = settings.feet - settings.centre_of_mass;
        let dropping = free(&settings, vec3(0.1, 2.6, -1.0) - to_feet, Quat::IDENTITY, vec3(0.0, -4.0, -25.0));
        let mut before = 0.0;
        let mut ridden = 0.0;
        let mut reached = 0.0_f32;
        Trial::<B>::new(rail.clone(), [dropping], hz).watch(2.5, |_, racer| {
            let speed = racer.body().velocity.length();
            let feet = racer.body().position + racer.body().rotation * to_feet;
            if racer.vehicle().state() != State::Grind {
                before = speed;
                return;
            }
            ridden += 1.0 / hz;
            reached = -feet.z + speed / hz as f32;
            change.note((speed / before - 1.0).abs(), hz);
            if ridden > 0.5 {
                astray.note(feet.truncate().distance([0.0, 2.0].into()), hz);
            }
        });
        short.note(60.0 - reached, hz);
    }
    judge([
        ("share of speed changed", change, 1e-3),
        ("feet off the rail, m", astray, 1e-3),
        ("short of the end, m", short, 1e-3),
    ]);
}
