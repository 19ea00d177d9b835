//! `trackbound info` on a vehicle: its spec sheet.

use serde_json::json;
use trackbound::coaster::TrainSettings;
use trackbound::scene::Model;
use trackbound::sim::SpecSheet;
use trackbound::vehicle::Settings;
use trackbound_rapier::RapierHost;

use crate::args::Info;
use crate::failure::Failure;
use crate::input;
use crate::output::{count, plain, short};

pub fn sheet(name: &str, mut model: Model, args: &Info) -> Result<String, Failure> {
    input::set(&mut model, &args.set)?;
    match model {
        Model::Vehicle(settings) => measure(name, &settings, args),
        Model::Train(train) if args.json => {
            Ok(json!({ "name": name, "tracks": [], "vehicles": [train_json(name, &train)] }).to_string())
        }
        Model::Train(train) => Ok(describe_train(name, &train)),
        _ => Ok(plain(name)),
    }
}

pub fn train_json(name: &str, train: &TrainSettings) -> serde_json::Value {
    let TrainSettings { cars, car_spacing, friction, drag, .. } = *train;
    json!({ "name": name, "cars": cars, "car_spacing": car_spacing, "riders": cars * train.seats, "friction": friction, "drag": drag })
}

pub fn describe_train(name: &str, train: &TrainSettings) -> String {
    let cars = count(train.cars, "car");
    let riders = count(train.cars * train.seats, "rider");
    format!("{}: a train of {cars}, {:.1} m long, for {riders}", plain(name), train.length())
}

fn measure(name: &str, settings: &Settings, args: &Info) -> Result<String, Failure> {
    // The settings have been checked, which leaves the tick rate.
    let sheet = SpecSheet::measure(settings, RapierHost::new, args.hz).map_err(Failure::of_option)?;
    if args.json {
        let vehicle = json!({
            "name": name,
            "mass": short(settings.mass),
            "wheels": settings.wheels.len(),
            "thrusters": settings.thrusters.len(),
            "zero_to_100": sheet.zero_to_100.map(short),
            "top_speed": short(sheet.top_speed),
            "braking_distance": sheet.braking_distance.map(short),
            "cornering_g": short(sheet.cornering),
            "turning_circle": sheet.turning_circle.map(short),
            "tips": sheet.tips,
        });
        return Ok(json!({ "name": name, "tracks": [], "vehicles": [vehicle] }).to_string());
    }
    let figure =
        |value: Option<f32>, unit: &str| value.map_or("never".to_owned(), |value| format!("{value:.1} {unit}"));
    let supports = [(settings.wheels.len(), "wheel"), (settings.thrusters.len(), "thruster")];
    let supports: Vec<_> = supports.iter().filter(|(n, _)| *n > 0).map(|&(n, noun)| count(n as u64, noun)).collect();
    let lines = [
        format!("{}: {} kg on {}", plain(name), settings.mass, supports.join(" and ")),
        format!("  0-100 km/h      {}", figure(sheet.zero_to_100, "s")),
        format!("  top speed       {:.1} m/s ({:.0} km/h)", sheet.top_speed, sheet.top_speed * 3.6),
        format!("  100-0 km/h      {}", figure(sheet.braking_distance, "m")),
        format!("  cornering       {:.2} g", sheet.cornering),
        format!("  turning circle  {}", figure(sheet.turning_circle, "m")),
        format!("  at the limit    it {}", if sheet.tips { "tips before it slides" } else { "slides before it tips" }),
    ];
    Ok(lines.join("\n"))
}
