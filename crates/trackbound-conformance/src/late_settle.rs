//! This scene settles each tick at the start of the next, as a game must if its engine gives it no turn after the step.
//!
//! One car drives the same programme on each course. It speeds up, jumps and lands, all of which have closed forms. Then
//! it weaves and brakes, and there it only has to match a run whose ticks are whole.

use std::f32::consts::TAU;

use trackbound::STANDARD_GRAVITY;
use trackbound::glam::{Quat, Vec3, vec3};
use trackbound::race::Entrant;
use trackbound::scene::{Movement, Prop, Solid, Stage};
use trackbound::sim::{Racer, Tally};
use trackbound::track::{Place, Section, TrackId};
use trackbound::vehicle::{Body, Controls, Settings, Start};

use crate::trial::*;
use crate::{SplitTick, roads};

/// The car starts at this speed, in m/s. Round the loop, that takes 2 g.
const START_SPEED: f32 = 20.0;
/// The loop has this radius, in metres.
const LOOP_RADIUS: f32 = 20.0;
/// The throttle opens steadily towards this share, which is within the tyres' grip and the engine's power.
const MOST_THROTTLE: f32 = 0.5;
/// The throttle closes at this time, in seconds.
const COAST_AT: f32 = 1.0;
/// The jump button is down for the one tick that starts at this time, in seconds.
const JUMP_AT: f32 = 1.5;
/// The car has landed and its springs are at rest by this time, in seconds. It then begins to weave and brake.
const WEAVE_AT: f32 = 4.0;
/// The run ends at this time, in seconds.
const END_AT: f32 = 6.0;
/// The steering swings to this share of its lock while the car weaves.
const WEAVE_STEER: f32 = 0.3;
/// The brake is on by this share while the car weaves.
const WEAVE_BRAKE: f32 = 0.2;

/// A course is a stage with the car on it.
struct Course {
    stage: Stage,
    ground: Ground,
}

/// The ground is the shape that the car drives on.
#[derive(Clone, Copy)]
enum Ground {
    InsideLoop,
    OutsideLoop,
    Level,
}

impl Ground {
    /// Returns how many metres a `car`'s centre of mass is above where it would rest, when it is at this `position`.
    ///
    /// At rest the centre is level with the hubs, and half way between the axles. On a loop that is the middle of a chord
    /// of the circle that the hubs follow.
    fn lift(self, car: &Settings, position: Vec3) -> f32 {
        let half_wheelbase = car.wheels[0].position.z.abs();
        let rest_radius = |hub_radius: f32| (hub_radius.powi(2) - half_wheelbase.powi(2)).sqrt();
        let radius = position.with_x(0.0).length();
        match self {
            Self::InsideLoop => rest_radius(LOOP_RADIUS - RIDE_HEIGHT) - radius,
            Self::OutsideLoop => radius - rest_radius(LOOP_RADIUS + RIDE_HEIGHT),
            Self::Level => position.y - RIDE_HEIGHT,
        }
    }
}

/// Returns the inside and the outside of a magnetic loop, a level road and, if the bench `has_props`, a moving deck.
fn courses(car: &Settings, has_props: bool) -> Vec<Course> {
    let on_track = Start::OnTrack { track: TrackId(0), place: Place::default(), speed: START_SPEED };
    let in_loop = |outside| {
        let hoop = roads::hoop(LOOP_RADIUS.into(), outside, Section::default(), true);
        stage_with_track(&hoop).with_entrant(Entrant::new(car.clone(), on_track))
    };
    let on_level = coasting_entrant(car, Vec3::Y * RIDE_HEIGHT, Quat::IDENTITY, Vec3::NEG_Z * START_SPEED);
    let mut courses = vec![
        Course { stage: in_loop(false), ground: Ground::InsideLoop },
        Course { stage: in_loop(true), ground: Ground::OutsideLoop },
        Course { stage: stage_with_track(&roads::street()).with_entrant(on_level.clone()), ground: Ground::Level },
    ];
    if has_props {
        // The deck slides across the car's path. The car reaches the loose beam just after it begins to weave.
        let sliding = Movement::Platform { travel: Vec3::X, period: 20.0, spin: 0.0 };
        let deck = Prop::new(Solid::Box(vec3(100.0, 1.0, 400.0)), Vec3::NEG_Y * 0.5).with_movement(sliding);
        let loose = Movement::Free { mass: 100.0 };
        let beam = Prop::new(Solid::Box(vec3(12.0, 1.0, 1.0)), vec3(0.0, 0.5, -97.0)).with_movement(loose);
        let stage = stage_with_props([deck, beam]).with_entrant(on_level);
        courses.push(Course { stage, ground: Ground::Level });
    }
    courses
}

/// Returns how many ticks run in `seconds`.
fn ticks_in(seconds: f32, hz: f64) -> usize {
    (f64::from(seconds) * hz).round() as usize
}

/// Returns the player's controls for a `tick`. The throttle and the steering differ from each tick to the next.
fn controls_for(tick: usize, hz: f64) -> Controls {
    let time = (tick as f64 / hz) as f32;
    if tick < ticks_in(COAST_AT, hz) {
        Controls::default().with_throttle(MOST_THROTTLE * time / COAST_AT)
    } else if tick < ticks_in(WEAVE_AT, hz) {
        Controls::default().with_jump(tick == ticks_in(JUMP_AT, hz))
    } else {
        Controls::default().with_steer(WEAVE_STEER * (TAU * time).sin()).with_brake(WEAVE_BRAKE)
    }
}

/// A sample is what a game sees of the car once a tick has ended.
#[derive(PartialEq)]
struct Sample {
    body: Body,
    tally: Tally,
}

impl Sample {
    fn of(racer: &Racer) -> Self {
        Self { body: *racer.body(), tally: *racer.tally() }
    }
}

/// Drives the programme with whole ticks, and returns a sample of each.
fn drive_whole_ticks<B: SplitTick>(stage: Stage, hz: f64) -> Vec<Sample> {
    let mut bench = B::new(stage, hz);
    let mut samples = Vec::new();
    for tick in 0..ticks_in(END_AT, hz) {
        bench.set_controls(0, controls_for(tick, hz));
        bench.tick();
        samples.push(Sample::of(bench.racer(0)));
    }
    samples
}

/// Drives the programme with each tick's controls set before the last tick has ended, and returns a sample of each tick.
fn drive_settling_late<B: SplitTick>(stage: Stage, hz: f64) -> Vec<Sample> {
    let mut bench = B::new(stage, hz);
    let mut samples = Vec::new();
    bench.set_controls(0, controls_for(0, hz));
    for tick in 0..ticks_in(END_AT, hz) {
        bench.begin_tick_and_step();
        bench.set_controls(0, controls_for(tick + 1, hz));
        // The engine's next tick starts here.
        bench.end_tick();
        samples.push(Sample::of(bench.racer(0)));
    }
    samples
}

/// Checks that a car drives exactly the same if each tick ends at the start of the next, after the game has set new controls.
///
/// The car speeds up, jumps, lands and weaves, on both sides of a magnetic loop, on a level road, and on a moving deck where
/// it hits a loose beam. It must also gain the speed that its engine's impulse gives, jump to its set height, and come back
/// to its ride height. The engine must give the same bits for the same inputs.
pub fn a_late_settle_changes_nothing<B: SplitTick>() {
    let car = lossless_car(&[]);
    let mut differences = Maximum::default();
    let mut speed_error = Maximum::default();
    let mut jump_error = Maximum::default();
    let mut ride_error = Maximum::default();
    let mut strikes = Maximum::default();
    for course in courses(&car, B::HAS_PROPS) {
        for hz in TICK_RATES {
            let whole = drive_whole_ticks::<B>(course.stage.clone(), hz);
            let late = drive_settling_late::<B>(course.stage.clone(), hz);
            differences.record(whole.iter().zip(&late).filter(|(whole, late)| whole != late).count() as f32, hz);

            // A tick of throttle adds F·dt/m. The error is counted in ticks of the widest throttle, so that controls
            // which come a tick late show at every rate.
            let speed_per_throttle = car.engine.force / car.mass / hz as f32;
            let before_jump = ticks_in(JUMP_AT, hz);
            let throttle_sum: f32 = (0..before_jump).map(|tick| controls_for(tick, hz).throttle).sum();
            let gain = late[before_jump - 1].body.velocity.length() - START_SPEED;
            speed_error.record((gain / speed_per_throttle - throttle_sum).abs() / MOST_THROTTLE, hz);

            let lift = |sample: &Sample| course.ground.lift(&car, sample.body.position);
            let before_weave = &late[..ticks_in(WEAVE_AT, hz)];
            let apex = before_weave.iter().map(lift).fold(f32::MIN, f32::max);
            jump_error.record((apex - car.jump_height).abs(), hz);

            let landed = &before_weave[before_weave.len() - 1];
            ride_error.record(lift(landed).abs(), hz);
            strikes.record(landed.tally.hull_strikes as f32, hz);
        }
    }

    // The highest sample is within half a tick of the apex, and in that time the car falls by g·dt²/8.
    let missed_apex = STANDARD_GRAVITY / (8.0 * TICK_RATES[0].powi(2)) as f32;
    assert_within_limits([
        ("ticks that differ", differences, 0.0),
        ("error in the speed gained, ticks of throttle", speed_error, 0.5),
        ("error in the jump's height, m", jump_error, LOOP_RIDE_ERROR + missed_apex),
        ("ride error after landing, m", ride_error, LOOP_RIDE_ERROR),
        ("strikes", strikes, 0.0),
    ]);
}
