//! The panel of a vehicle's settings.

use std::collections::BTreeMap;

use bevy_egui::egui::{self, DragValue, Ui};
use trackbound::scene::Model;
use trackbound::{Setting, Value};

use super::Desk;
use super::graph::{Change, Graph, editable};
use crate::view::Viewpoint;
use crate::{Errand, Game};

pub(super) fn panel(ui: &mut Ui, game: &mut Game, desk: &mut Desk, viewpoint: &mut Viewpoint) {
    let series = |column: usize| {
        game.readings.iter().enumerate().map(|(tick, reading)| [tick as f64, reading[column]]).collect()
    };
    ui.add_space(6.0);
    Graph::of(ui, 70.0, &[series(0)], &["speed, m/s"]);
    Graph::of(ui, 80.0, &[1, 2, 3].map(series), &["vertical g", "lateral", "longitudinal"]);
    ui.horizontal(|ui| {
        ui.checkbox(&mut viewpoint.shows_forces, "Show forces");
        if ui.button("Save the vehicle…").clicked() {
            desk.dialogs.choose_file(Errand::SaveVehicle, game);
        }
    });
    ui.add(egui::TextEdit::singleline(&mut desk.filter).hint_text("Search the settings").desired_width(f32::INFINITY));
    let filter = desk.filter.to_lowercase();
    let mut groups = BTreeMap::<String, Vec<Setting>>::new();
    for setting in
        settings(game).into_iter().filter(|it| it.key.contains(&filter) || it.meaning.to_lowercase().contains(&filter))
    {
        groups.entry(group_of(&setting.key).to_owned()).or_default().push(setting);
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (group, settings) in &groups {
            let title = match group.as_str() {
                "" => "whole vehicle".to_owned(),
                "wheels" | "thrusters" => format!("all {group}"),
                _ => group.replace("s.", " "),
            };
            let header = egui::CollapsingHeader::new(title).default_open(["", "engine"].contains(&group.as_str()));
            header.open((!filter.is_empty()).then_some(true)).show(ui, |ui| {
                for setting in settings {
                    let name = setting.key[group.len()..].trim_start_matches('.').replace(['_', '.'], " ");
                    if let Some(value) = ui.push_id(&setting.key, |ui| row(ui, &name, setting)).inner {
                        game.tune(&setting.key, value);
                    }
                }
            });
        }
    });
}

/// Every setting, and for each of a wheel's or a thruster's, one that sets them all.
fn settings(game: &Game) -> Vec<Setting> {
    let mut settings = match game.model() {
        Some(Model::Vehicle(settings)) => settings.list(),
        Some(Model::Train(settings)) => settings.list(),
        _ => Vec::new(),
    };
    let of_first = settings.iter().filter(|setting| setting.key.contains(".0.") && !setting.key.ends_with("position"));
    let of_all: Vec<Setting> = of_first.cloned().collect();
    settings.extend(of_all.into_iter().map(|mut setting| (setting.key = setting.key.replace(".0.", "."), setting).1));
    settings
}

/// The first part of a key that has more, with any number that follows it.
fn group_of(key: &str) -> &str {
    let mut dots = key.match_indices('.').map(|(at, _)| at);
    let first = dots.next().unwrap_or(0);
    &key[..dots.next().filter(|&second| key[first + 1..second].parse::<usize>().is_ok()).unwrap_or(first)]
}

/// A box for a number, which drags by a share of itself for each pixel. It gives the new number.
pub fn drag(
    ui: &mut Ui,
    name: &str,
    mut number: f64,
    range: std::ops::RangeInclusive<f64>,
    least_step: f64,
) -> Option<f64> {
    let speed = (0.005 * number.abs()).max(least_step);
    let field = DragValue::new(&mut number)
        .prefix(if name.is_empty() { String::new() } else { format!("{name} ") })
        .range(range)
        .clamp_existing_to_range(false)
        .speed(speed)
        .max_decimals(5)
        .update_while_editing(false);
    ui.add(field).changed().then_some(number)
}

/// Draws a setting, and gives its new value if it was changed.
fn row(ui: &mut Ui, name: &str, setting: &Setting) -> Option<Value> {
    let number = |ui: &mut Ui, value: &Value| {
        let Value::Number(old) = *value else { return None };
        let is_whole = ["cars", "seats", "ground_layers"].contains(&setting.key.as_str());
        let new = drag(
            ui,
            "",
            old,
            setting.range.clone(),
            if is_whole {
                0.1
            } else if old == 0.0 {
                0.005
            } else {
                1e-6
            },
        )?;
        Some(Value::Number(if is_whole { new.round() } else { new }))
    };
    let is_curve = CURVES.iter().any(|ending| setting.key.ends_with(ending));
    let line = ui.horizontal_wrapped(|ui| {
        ui.label(name).on_hover_text(format!("{}\n{}", setting.key, setting.meaning));
        let new = match &setting.value {
            &Value::Flag(mut flag) => ui.checkbox(&mut flag, "").changed().then_some(flag.into()),
            Value::Text(word) => setting
                .choices
                .iter()
                .filter(|&choice| ui.selectable_label(choice == word, *choice).clicked())
                .last()
                .map(|&it| it.into()),
            Value::List(_) if is_curve => None,
            Value::List(items) => list(ui, items, setting, &number),
            value => number(ui, value),
        };
        ui.weak(setting.unit);
        new
    });
    ui.add(egui::Label::new(egui::RichText::new(setting.meaning.replace(['`', '[', ']'], "")).small().weak()).wrap());
    line.inner.or_else(|| is_curve.then(|| curve(ui, name, setting)).flatten())
}

/// The settings that are a [`trackbound::Graph`]. An empty one looks like any other list.
const CURVES: [&str; 3] = ["gears.torque", "slip_grip", "engine.curve"];

/// A vector, or a list that may grow: of gears, or of a hull's corners.
fn list(
    ui: &mut Ui,
    items: &[Value],
    setting: &Setting,
    number: &dyn Fn(&mut Ui, &Value) -> Option<Value>,
) -> Option<Value> {
    let mut new = items.to_vec();
    for item in &mut new {
        let changed = match &*item {
            Value::List(parts) => list(
                ui,
                parts,
                &{
                    let mut vector = setting.clone();
                    vector.key.clear();
                    vector
                },
                number,
            ),
            value => number(ui, value),
        };
        if let Some(changed) = changed {
            *item = changed;
        }
    }
    if setting.key.ends_with("ratios") {
        new.extend(ui.small_button("+").clicked().then(|| items.last().cloned().unwrap_or(3.0.into())));
        if ui.small_button("-").clicked() {
            new.pop();
        }
    }
    (new != items).then_some(Value::List(new))
}

fn curve(ui: &mut Ui, name: &str, setting: &Setting) -> Option<Value> {
    let Value::List(items) = &setting.value else { return None };
    let point = |item: &Value| match item {
        Value::List(pair) => {
            if let [Value::Number(x), Value::Number(y)] = pair[..] {
                Some([x, y])
            } else {
                None
            }
        }
        _ => None,
    };
    let mut points: Vec<[f64; 2]> = items.iter().filter_map(point).collect();
    let reach = if points.len() > 1 {
        [0.0; 2]
    } else if name.contains("torque") {
        [7000.0, 400.0]
    } else {
        [60.0, 1.0]
    };
    let within = |[x, y]: [f64; 2]| [x.clamp(*setting.range.start(), *setting.range.end()), y.max(0.0)];
    match editable(ui, if points.is_empty() { "double-click to add points" } else { name }, &points, &points, reach)? {
        Change::Move(index, to) => {
            let least = index.checked_sub(1).map_or(f64::MIN, |before| points[before][0] + 0.01);
            let most = points.get(index + 1).map_or(f64::MAX, |next| next[0] - 0.01);
            points[index] = within([to[0].max(least).min(most), to[1]]);
        }
        Change::Add(point) => points.insert(points.partition_point(|other| other[0] < point[0]), within(point)),
        Change::Remove(index) => _ = points.remove(index),
    }
    Some(Value::List(points.into_iter().map(|point| Value::List(point.map(Value::from).into())).collect()))
}
