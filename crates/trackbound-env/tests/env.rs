//! What an agent sees and is given, against closed forms.

use std::f32::consts::{FRAC_PI_2, TAU};

use trackbound::scene::Overrides;
use trackbound_env::{Course, Drive, Lineup, Observation, Options, RaceEnv, Step};
use trackbound_io::Document;
use trackbound_rapier::RapierHost;
use trackbound_tools::load;
use trackbound_tools::run::Goal;

const TICK_RATES: [f64; 4] = [30.0, 60.0, 120.0, 240.0];
const RADIUS: f32 = 60.0;
const HALF_WIDTH: f32 = 6.0;
/// A range finder takes strides of this many metres.
const STRIDE: f32 = 2.0;
/// A stride strays from the arc of the inner edge by this many metres, with a millimetre more for the ring's spline.
const SAGITTA: f32 = STRIDE * STRIDE / (8.0 * (RADIUS - HALF_WIDTH)) + 1e-3;

fn course(text: &str) -> Course {
    let mut document = Document::parse("course.toml", text).unwrap();
    let stage = load::build(&mut document, &Overrides::default()).unwrap();
    Course::new(document.scene(), &stage).unwrap()
}

/// A level circuit that turns right, or with a `way` of −1 left.
fn ring(way: f32) -> Course {
    let point = |index: u8| {
        let (sin, cos) = (TAU * f32::from(index) / 96.0).sin_cos();
        [RADIUS * cos, 0.0, way * RADIUS * sin]
    };
    let points: Vec<_> = (0..96).map(point).collect();
    course(&format!("vehicle = [{{}}]\n[[track]]\nclosed = true\nwidth = 12\npoints = {points:?}"))
}

fn reset(course: Course, count: usize, options: Options) -> (RaceEnv, Step) {
    let mut env = RaceEnv::new(vec![course], &Lineup::of(count), options).unwrap();
    let mut step = Step::default();
    env.reset(None, &mut step).unwrap();
    (env, step)
}

/// The reading of a `name` in a `row`, in metres, seconds and radians.
fn reading(env: &RaceEnv, step: &Step, row: usize, name: &str) -> f32 {
    let names = env.columns().names();
    let column = names.iter().position(|own| own == name).unwrap();
    step.observations[row * names.len() + column] * env.columns().units()[column]
}

/// How far a ray goes inside the ring from a `radius`, at an `angle` from the way of the road towards the centre.
fn range_in_ring(radius: f32, angle: f32) -> f32 {
    let nearest = radius * angle.sin();
    let half_chord = |edge: f32| (edge.powi(2) - (radius * angle.cos()).powi(2)).sqrt();
    let to_inner = nearest - half_chord(RADIUS - HALF_WIDTH);
    if to_inner > 0.0 { to_inner } else { nearest + half_chord(RADIUS + HALF_WIDTH) }
}

#[test]
fn range_finders_meet_a_rings_edges_where_its_circles_are() {
    let degrees = [-170.0_f32, -90.0, -40.0, -5.0, 0.0, 8.0, 45.0, 90.0, 180.0];
    for way in [1.0, -1.0] {
        let mut options = Options::default();
        options.observations = vec![Observation::Motion, Observation::RangeFinders];
        options.range_finder_degrees = degrees.into();
        let (mut env, mut step) = reset(ring(way), 40, options);
        for _ in 0..5 {
            env.step(&[0.5, 0.6].repeat(40), &mut step).unwrap();
        }
        for (row, angle) in (0..40).flat_map(|row| degrees.map(|angle| (row, angle))) {
            let radius = RADIUS - way * reading(&env, &step, row, "offset");
            let inwards = way * (reading(&env, &step, row, "heading") + angle.to_radians());
            let expected = range_in_ring(radius, inwards);
            let found = reading(&env, &step, row, &format!("range_{angle}"));
            assert!((found - expected).abs() < STRIDE, "{found} m against {expected} at {angle}°");
            let radius_at = |range: f32| (radius - range * inwards.sin()).hypot(range * inwards.cos());
            let miss = radius_at(found) - radius_at(expected);
            assert!(miss.abs() < SAGITTA, "the ray at {angle}° ends {miss} m from the edge");
        }
    }
}

#[test]
fn a_range_finder_follows_the_road_over_a_loop() {
    let text = "vehicle = [{ start = 45 }]\n[[track]]\nmagnet = true\n\
                points = [[0, 0, 0], [0, 0, -50], [0, 20, -75], [0, 45, -50], [0, 45, 0]]\nroll = 'transport'";
    let mut options = Options::default();
    options.random_start = false;
    options.observations = vec![Observation::RangeFinders];
    let (env, step) = reset(course(text), 1, options);
    assert_eq!(reading(&env, &step, 0, "range_0"), 100.0);
    let expected = HALF_WIDTH / 15.0_f32.to_radians().sin();
    assert!((reading(&env, &step, 0, "range_15") - expected).abs() < 0.02);
}

#[test]
fn the_road_ahead_turns_by_its_length_over_its_radius_even_past_the_start_line() {
    for way in [1.0, -1.0] {
        let mut options = Options::default();
        options.look_ahead = vec![-30.0, 10.0, 200.0, 900.0];
        let (env, step) = reset(ring(way), 64, options.clone());
        for (row, metres) in (0..64).flat_map(|row| options.look_ahead.iter().map(move |metres| (row, metres))) {
            let turn = reading(&env, &step, row, &format!("turn_{metres}"));
            assert!((turn - way * metres / RADIUS).abs() < 0.001, "{turn} rad in {metres} m");
            assert!(reading(&env, &step, row, &format!("dip_{metres}")).abs() < 0.001);
        }
    }
}

#[test]
fn a_road_that_rises_to_the_vertical_dips_by_a_quarter_turn() {
    let text = "vehicle = [{ start = 10 }]\n[[track]]\nmagnet = true\nroll = 'transport'\n\
                pieces = [{ straight = 30 }, { pitch = 90, radius = 30 }, { straight = 200 }]";
    let mut options = Options::default();
    options.random_start = false;
    let (env, step) = reset(course(text), 1, options);
    assert!((reading(&env, &step, 0, "dip_200") - FRAC_PI_2).abs() < 0.001);
}

#[test]
fn rewards_add_up_to_their_weights_times_what_a_coasting_car_does() {
    let text = "[[vehicle]]\nstart = 50\nspeed = 20\noffset = -2\n\
                set = { drag_area = 0, tyres.rolling_friction = 0, engine.braking = 0 }\n\
                [[track]]\npoints = [[0, 0, 0], [0, 0, -900]]";
    for hz in TICK_RATES {
        let mut options = Options::default();
        options.hz = hz;
        options.ticks_per_step = hz as u32 / 10;
        options.random_start = false;
        options.rewards.progress = 0.5;
        options.rewards.time = -3.0;
        options.rewards.offset = -0.25;
        let (mut env, mut step) = reset(course(text), 1, options);
        let mut total = 0.0;
        for _ in 0..50 {
            env.step(&[0.0, 0.0], &mut step).unwrap();
            total += step.rewards[0];
        }
        let expected = 5.0 * (0.5 * 20.0 - 3.0 - 0.25 * 2.0);
        assert!((total - expected).abs() < 0.01, "{total} at {hz} Hz");
    }
}

#[test]
fn no_random_start_is_over_a_gap_or_on_a_wall_that_would_not_hold_it() {
    let text = "vehicle = [{}]\n[[track]]\nroll = 'transport'\nzones = [{ from = 100, to = 200, gap = true }]\n\
                pieces = [{ straight = 300 }, { pitch = 90, radius = 30 }, { straight = 300 }]";
    let mut options = Options::default();
    options.start_speed = 0.0;
    options.actions = vec![trackbound::fleet::Control::Brake];
    let (mut env, mut step) = reset(course(text), 200, options);
    for _ in 0..30 {
        env.step(&[1.0; 200], &mut step).unwrap();
    }
    let bodies: Vec<_> = (0..200).map(|row| *env.racer(row).unwrap().body()).collect();
    assert!(bodies.iter().all(|body| body.velocity.length() < 0.1));
    assert!(bodies.iter().any(|body| body.position.z > -100.0) && bodies.iter().any(|body| body.position.z < -200.0));
}

#[test]
fn an_agent_sees_in_a_host_what_it_sees_in_the_fleet() {
    for hz in TICK_RATES {
        let mut options = Options::default();
        options.hz = hz;
        options.ticks_per_step = hz as u32 / 10;
        options.random_start = false;
        options.observations.push(Observation::RangeFinders);
        let (mut env, mut step) = reset(ring(1.0), 1, options);
        let mut drive = Drive::<RapierHost>::new(env.agent(), &ring(1.0), Goal::laps(1)).unwrap();
        for _ in 0..20 {
            env.step(&[1.0, 0.1], &mut step).unwrap();
            drive.step(&[1.0, 0.1]).unwrap();
        }
        assert!(reading(&env, &step, 0, "forward_speed") > 8.0);
        for (hosted, own) in drive.observe().unwrap().iter().zip(&step.observations) {
            assert!((hosted - own).abs() < 0.01, "{hosted} against {own} at {hz} Hz");
        }
    }
}
