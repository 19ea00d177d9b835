//! The panel of a vehicle's settings.

use bevy_egui::egui::{self, RichText, Ui};
use trackbound::{Setting, Value};
use trackbound_tools::edit::{FileAction, SettingCurve, SettingGroup, SettingShape};

use super::dialog::Dialogs;
use super::graph::{self, Series};
use super::theme::number_box;
use crate::game::Game;
use crate::view::Viewpoint;

/// The prefixes of the groups that start unfolded.
const OPEN_GROUPS: [&str; 2] = ["", "engine"];
/// The number that is added to an empty list of gear ratios.
const FIRST_RATIO: f64 = 3.0;

pub fn panel(ui: &mut Ui, game: &mut Game, dialogs: &mut Dialogs, search: &mut String, viewpoint: &mut Viewpoint) {
    let samples: Vec<_> = game.recent_readings().enumerate().map(|(tick, &reading)| (tick as f64, reading)).collect();
    graph::show(ui, [Series::speed("speed, m/s", &samples)], None);
    graph::show(ui, Series::g_forces(&samples), None);
    ui.horizontal(|ui| {
        ui.checkbox(&mut viewpoint.shows_forces, "Show forces");
        if ui.button("Save the vehicle…").clicked() {
            dialogs.ask_where_to_write(FileAction::SaveVehicle, game);
        }
    });
    ui.add(egui::TextEdit::singleline(search).hint_text("Search the settings").desired_width(f32::INFINITY));

    let Some(model) = game.model() else { return };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for group in SettingGroup::list(&model, search) {
            egui::CollapsingHeader::new(group.title())
                .default_open(OPEN_GROUPS.contains(&group.prefix.as_str()))
                .open((!search.is_empty()).then_some(true))
                .show(ui, |ui| group_rows(ui, game, &group));
        }
    });
}

fn group_rows(ui: &mut Ui, game: &mut Game, group: &SettingGroup) {
    for setting in &group.settings {
        if let Some(value) = ui.push_id(&setting.key, |ui| row(ui, &group.label(setting), setting)).inner {
            // An error from the last tuning no longer holds.
            game.notice = None;
            game.attempt(|session| session.tune(&setting.key, value));
        }
    }
}

/// Draws a `setting` with its meaning, and gives its new value if it was changed.
fn row(ui: &mut Ui, label: &str, setting: &Setting) -> Option<Value> {
    let is_curve = SettingShape::of(setting) == SettingShape::Curve;
    let line = ui.horizontal_wrapped(|ui| {
        ui.label(label).on_hover_text(format!("{}\n{}", setting.key, setting.meaning));
        let new = if is_curve { None } else { value_widget(ui, setting, &setting.value) };
        ui.weak(setting.unit);
        new
    });
    let meaning = setting.meaning.replace(['`', '[', ']'], "");
    ui.add(egui::Label::new(RichText::new(meaning).small().weak()).wrap());
    if is_curve { curve_widget(ui, label, setting) } else { line.inner }
}

/// Draws a `value`, which is a `setting`'s own or an item of that, and gives the new value if it was changed.
fn value_widget(ui: &mut Ui, setting: &Setting, value: &Value) -> Option<Value> {
    match value {
        &Value::Flag(mut flag) => ui.checkbox(&mut flag, "").changed().then_some(flag.into()),
        &Value::Number(number) => number_widget(ui, setting, number).map(Value::Number),
        Value::Text(word) => choice_widget(ui, setting.choices, word).map(Value::from),
        Value::List(items) => list_widget(ui, setting, items).map(Value::List),
        _ => None,
    }
}

fn number_widget(ui: &mut Ui, setting: &Setting, number: f64) -> Option<f64> {
    /// The least that a pixel of a drag changes a whole number by.
    const WHOLE_STEP: f64 = 0.1;
    /// A pixel of a drag changes a zero by this much, and any other number by a share of itself.
    const ZERO_STEP: f64 = 0.005;
    const LEAST_STEP: f64 = 1e-6;

    let range = setting.range.clone();
    if SettingShape::of(setting) == SettingShape::Whole {
        return number_box(ui, "", number, range, WHOLE_STEP).map(f64::round);
    }
    number_box(ui, "", number, range, if number == 0.0 { ZERO_STEP } else { LEAST_STEP })
}

fn choice_widget(ui: &mut Ui, choices: &[&'static str], chosen: &str) -> Option<&'static str> {
    let mut clicked = None;
    for &choice in choices {
        if ui.selectable_label(choice == chosen, choice).clicked() {
            clicked = Some(choice);
        }
    }
    clicked
}

/// Draws a vector or a list. One that may grow has buttons to add an item and to take the last away.
fn list_widget(ui: &mut Ui, setting: &Setting, items: &[Value]) -> Option<Vec<Value>> {
    let mut new = items.to_vec();
    for item in &mut new {
        if let Some(changed) = value_widget(ui, setting, item) {
            *item = changed;
        }
    }
    if SettingShape::of(setting) == SettingShape::GrowableList {
        if ui.small_button("+").clicked() {
            new.push(items.last().cloned().unwrap_or(FIRST_RATIO.into()));
        }
        if ui.small_button("-").clicked() {
            new.pop();
        }
    }
    (new != items).then_some(new)
}

fn curve_widget(ui: &mut Ui, label: &str, setting: &Setting) -> Option<Value> {
    let curve = SettingCurve::of(setting);
    let title = if curve.points.is_empty() { "double-click to add points" } else { label };
    let edit = graph::edit(ui, title, &curve.points, &curve.points, curve.far_corner)?;
    Some(curve.edited(edit))
}
