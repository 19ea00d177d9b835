//! A vehicle's spec sheet, and a train's.

use serde_json::{Value, json};
use trackbound::coaster::TrainSettings;
use trackbound::host::Host;
use trackbound::scene::Model;
use trackbound::sim::SpecSheet;
use trackbound::vehicle::Settings;

use crate::Error;
use crate::wording::{KMH_PER_MPS, count, printable, widened};

/// What a vehicle does on a test track, or the size of a train.
#[derive(Clone, Debug)]
pub struct VehicleInfo {
    name: String,
    model: Model,
    /// The results of the tests. A train has none.
    sheet: Option<SpecSheet>,
}

impl VehicleInfo {
    /// Drives a `model` through the tests of a [`SpecSheet`] at `hz` ticks a second, each in a new host.
    ///
    /// # Errors
    /// If the tick rate is out of range.
    pub fn measure<H: Host>(name: &str, model: Model, new_host: impl Fn() -> H, hz: f64) -> Result<Self, Error> {
        let sheet = match &model {
            Model::Vehicle(settings) => Some(SpecSheet::measure(settings, new_host, hz).map_err(Error::of_start)?),
            _ => None,
        };
        Ok(Self { name: name.to_owned(), model, sheet })
    }

    /// The figures, as `trackbound info --json` prints them.
    pub fn to_json(&self) -> Value {
        let vehicle = match (&self.model, &self.sheet) {
            (Model::Vehicle(settings), Some(sheet)) => sheet_to_json(&self.name, settings, sheet),
            (Model::Train(train), _) => train_to_json(&self.name, train),
            _ => json!({ "name": self.name }),
        };
        json!({ "name": self.name, "tracks": [], "vehicles": [vehicle] })
    }

    /// The figures as lines of text.
    pub fn describe(&self) -> String {
        match (&self.model, &self.sheet) {
            (Model::Vehicle(settings), Some(sheet)) => describe_sheet(&self.name, settings, sheet),
            (Model::Train(train), _) => describe_train(&self.name, train),
            _ => printable(&self.name),
        }
    }
}

pub(super) fn train_to_json(name: &str, train: &TrainSettings) -> Value {
    json!({
        "name": name,
        "cars": train.cars,
        "car_spacing": train.car_spacing,
        "riders": train.cars * train.seats,
        "friction": train.friction,
        "drag": train.drag,
    })
}

pub(super) fn describe_train(name: &str, train: &TrainSettings) -> String {
    let cars = count(train.cars, "car");
    let riders = count(train.cars * train.seats, "rider");
    format!("{}: a train of {cars}, {:.1} m long, for {riders}", printable(name), train.length())
}

fn sheet_to_json(name: &str, settings: &Settings, sheet: &SpecSheet) -> Value {
    json!({
        "name": name,
        "mass": widened(settings.mass),
        "wheels": settings.wheels.len(),
        "thrusters": settings.thrusters.len(),
        "trailers": settings.trailers.len(),
        "zero_to_100": sheet.zero_to_100.map(widened),
        "top_speed": widened(sheet.top_speed),
        "braking_distance": sheet.braking_distance.map(widened),
        "cornering_g": widened(sheet.cornering),
        "turning_circle": sheet.turning_circle.map(widened),
        "tips": sheet.tips,
    })
}

fn describe_sheet(name: &str, settings: &Settings, sheet: &SpecSheet) -> String {
    let figure =
        |value: Option<f32>, unit: &str| value.map_or("never".to_owned(), |value| format!("{value:.1} {unit}"));
    let supports = [(settings.wheels.len(), "wheel"), (settings.thrusters.len(), "thruster")];
    let supports: Vec<_> = supports.into_iter().filter(|&(n, _)| n > 0).map(|(n, noun)| count(n, noun)).collect();
    let towed_mass: f32 = settings.trailers.iter().map(|trailer| trailer.mass).sum();
    let towing = match settings.trailers.len() {
        0 => String::new(),
        trailers => format!(", towing {} of {towed_mass} kg", count(trailers, "trailer")),
    };
    let lines = [
        format!("{}: {} kg on {}{towing}", printable(name), settings.mass, supports.join(" and ")),
        format!("  0-100 km/h      {}", figure(sheet.zero_to_100, "s")),
        format!("  top speed       {:.1} m/s ({:.0} km/h)", sheet.top_speed, sheet.top_speed * KMH_PER_MPS as f32),
        format!("  100-0 km/h      {}", figure(sheet.braking_distance, "m")),
        format!("  cornering       {:.2} g", sheet.cornering),
        format!("  turning circle  {}", figure(sheet.turning_circle, "m")),
        format!("  at the limit    it {}", if sheet.tips { "tips before it slides" } else { "slides before it tips" }),
    ];
    lines.join("\n")
}
