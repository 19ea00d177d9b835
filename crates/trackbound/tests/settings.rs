//! Reaching settings by key, and stepping whatever they allow.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trackbound::Value;
use trackbound::curve::Spline;
use trackbound::glam::{DVec3, Quat, dvec3};
use trackbound::track::{Network, Place, Track, TrackId};
use trackbound::vehicle::{Controls, PRESETS, Settings, Start, Vehicle, World};

#[test]
fn keys_reach_one_wheel_or_all_and_angles_are_in_degrees() {
    let mut car = Settings::grip();
    car.set("steering.lock", 45.0).unwrap();
    car.set("wheels.radius", 0.5).unwrap();
    car.set("wheels.2.radius", 0.6).unwrap();
    assert_eq!(car.steering.lock, std::f32::consts::FRAC_PI_4);
    assert_eq!(car.wheels.iter().map(|wheel| wheel.radius).collect::<Vec<_>>(), [0.5, 0.5, 0.6, 0.5]);
}

#[test]
fn a_refusal_names_the_key_and_changes_nothing() {
    let mut car = Settings::grip();
    let mut refusal = |key: &str, value: Value| car.set(key, value).unwrap_err().to_string();
    assert!(refusal("mass", f64::NAN.into()).starts_with("mass: NaN"));
    assert!(refusal("wheels.1.radius", (-1.0).into()).starts_with("wheels[1].radius: -1 is outside"));
    assert!(refusal("wheels.9.radius", 1.0.into()).contains("only 4"));
    assert!(refusal("power", 1.0.into()).contains("engine.power"));
    assert!(refusal("hull.size", true.into()).contains("three numbers"));
    assert_eq!(car, Settings::grip());
    assert!(Vehicle::new(car.with_mass(0.0)).unwrap_err().to_string().starts_with("mass: "));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1500, ..Default::default() })]

    #[test]
    fn settings_at_the_ends_of_their_ranges_never_give_a_body_that_is_not_finite(
        extremes in prop::collection::vec((any::<prop::sample::Index>(), any::<bool>()), 1..12),
        [throttle, steer, handbrake] in [-1.0_f32..1.0, -1.0_f32..1.0, -3.0_f32..1.0],
        (speed, drop, magnet) in (-100.0_f32..100.0, 0.0..2.0, any::<bool>()),
        (preset, fly, jump) in (prop::sample::select(PRESETS), any::<bool>(), any::<bool>()),
        hz in prop::sample::select(vec![10.0_f32, 60.0, 1000.0]),
    ) {
        let mut settings = Settings::preset(preset.0).unwrap();
        let all = settings.list();
        let mut changes = Vec::new();
        for (index, greatest) in extremes {
            let setting = index.get(&all);
            changes.push((&setting.key, greatest));
            let number = Value::Number(if greatest { *setting.range.end() } else { *setting.range.start() });
            match setting.value {
                Value::Number(_) => settings.set(&setting.key, number).unwrap(),
                Value::List(_) => _ = settings.set(&setting.key, Value::List(vec![number; 3])),
                _ => {}
            }
        }
        let curve = Spline::new(&[DVec3::ZERO, dvec3(30.0, 20.0, -80.0), dvec3(90.0, 0.0, 0.0)], true).unwrap();
        let tracks = Network::new([Track::builder(&curve).with_magnet(magnet).build().unwrap()]);
        let (world, mut car) = (World::new(&tracks), Vehicle::new(settings).unwrap());
        let start = Start::OnTrack { track: TrackId(0), place: Place::new(0.0, 0.0, drop), speed };
        let mut body = car.start(&start, &world).unwrap();
        let controls = Controls::default().with_throttle(throttle).with_steer(steer).with_handbrake(handbrake);
        let controls = controls.with_fly(fly).with_jump(jump).with_pitch(steer).with_boost(handbrake);
        let controls = controls.with_strafe(throttle).with_left_brake(steer);
        for _ in 0..60 {
            car.step(&mut body, controls, &world, 1.0 / hz);
            body.position += body.velocity / hz;
            body.rotation = (Quat::from_scaled_axis(body.angular_velocity / hz) * body.rotation).normalize();
            car.settle(&mut body, &world);
            prop_assert!(body.is_finite(), "{body:?} with {changes:?}");
        }
    }
}

/// `UPDATE_DOCS=1 cargo test` rewrites the table.
#[test]
fn the_manual_lists_every_setting_as_it_is() {
    let row = |setting: &trackbound::Setting| {
        let is_number = matches!(setting.value, Value::Number(_) | Value::List(_));
        let least = setting.range.start();
        let most = setting.range.end();
        let range = if is_number { format!("{least} to {most} {}", setting.unit) } else { String::new() };
        let key = setting.key.replace(".0.", ".");
        format!("| `{key}` | {} | {} | {} |\n", setting.value, range.trim(), setting.meaning)
    };
    let all = Settings::grip().with_thrusters(vec![Default::default()]).with_trailers(vec![Default::default()]).list();
    let is_repeated =
        |key: &str| key.starts_with("trailers.0.hull.") || key.contains("wheels.") && !key.starts_with("wheels.0.");
    let listed = all.iter().filter(|setting| !is_repeated(&setting.key));
    let table: String = listed.map(row).collect();

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/settings.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let (prose, written) = page.split_at(page.rfind("---|\n").unwrap() + 5);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, format!("{prose}{table}")).unwrap();
    } else {
        assert_eq!(written, table);
    }
}
