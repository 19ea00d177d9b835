//! The panel of the track editor.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Key, Modifiers, Ui};
use trackbound::scene::{Gravity, TrackEntry};
use trackbound::track::{Kind, Section};
use trackbound_tools::edit::{Field, NEW_PIECES, STRETCH_TOOLS, SceneText, Session, TableValue};
use trackbound_tools::wording::rounded;

use super::graph;
use super::preview::Preview;
use super::selection::{DragLock, Selection};
use super::theme::{ALARM, is_pressed, number_box};
use crate::game::Game;
use crate::view::Viewpoint;

/// The range of a number that the scene itself will judge.
const ANY: RangeInclusive<f64> = -1e6..=1e6;
/// The least that a pixel of a drag changes a point's position, bank or width by.
const POINT_STEP: f64 = 0.2;
/// The least that a pixel of a drag changes a number of a piece, a zone or a ride section by.
const TABLE_STEP: f64 = 0.05;
/// A point that the graph of every channel shows, so that there is room to drag a force below zero.
const CHANNEL_CORNER: [f64; 2] = [0.0, -1.0];

pub fn panel(ui: &mut Ui, game: &mut Game, selection: &mut Selection, preview: &Preview, viewpoint: &mut Viewpoint) {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        history_buttons(ui, game);
        if ui.button("See it all").clicked() {
            viewpoint.frame(&game.stage().tracks);
        }
        let tracks = game.stage().tracks.tracks();
        if tracks.len() > 1 {
            let name = |index: usize| tracks.get(index).map_or("", |track| track.name());
            egui::ComboBox::from_id_salt("track").show_index(ui, &mut selection.track.0, tracks.len(), name);
        }
    });
    ui.weak("Right-drag turns the view, middle-drag or Shift slides it, and the wheel zooms.");
    let Some(entry) = game.track_entry(selection.track).cloned() else {
        ui.label("There is no track here to edit. To edit those of a file with many curves, open that file itself.");
        return;
    };
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        tool_buttons(ui, selection, entry.kind());
        section(ui, "Faults", |ui| fault_list(ui, preview));
        if !game.stage().trains.is_empty() {
            section(ui, "The train", |ui| train_numbers(ui, game));
        }
        if !entry.points.is_empty() {
            section(ui, "Points", |ui| point_controls(ui, game, selection, &entry));
        }
        if !entry.pieces.is_empty() {
            section(ui, "Pieces", |ui| piece_rows(ui, game, selection, &entry));
        }
        stretch_rows(ui, game, "Zones", &selection.path("zones"));
        stretch_rows(ui, game, "Strips", &selection.path("strips"));
        stretch_rows(ui, game, "Ride sections", &selection.path("ride"));
    });
}

/// Changes the scene's text, and tells the user if that is refused.
fn edit(game: &mut Game, change: impl FnOnce(&mut SceneText)) {
    game.attempt(|session| session.edit(change));
}

/// Draws some `contents` under a `title` that folds them away.
fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(true).show_unindented(ui, contents);
}

fn history_buttons(ui: &mut Ui, game: &mut Game) {
    // The shortcut with Shift is asked for first, since the one without would match it too.
    let is_redo_pressed =
        is_pressed(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || is_pressed(ui, Modifiers::COMMAND, Key::Y);
    let is_undo_pressed = is_pressed(ui, Modifiers::COMMAND, Key::Z);
    if ui.add_enabled(game.draft().can_undo(), egui::Button::new("Undo")).clicked() || is_undo_pressed {
        game.attempt(Session::undo);
    }
    if ui.add_enabled(game.draft().can_redo(), egui::Button::new("Redo")).clicked() || is_redo_pressed {
        game.attempt(Session::redo);
    }
}

/// Draws a button for each tool that suits a `kind` of track.
fn tool_buttons(ui: &mut Ui, selection: &mut Selection, kind: Kind) {
    ui.horizontal_wrapped(|ui| {
        ui.selectable_value(&mut selection.tool, None, "Move");
        for tool in STRETCH_TOOLS.into_iter().filter(|tool| tool.kind == kind) {
            let button = ui.selectable_value(&mut selection.tool, Some(tool), tool.name);
            button.on_hover_text("Drag along the track to lay it");
        }
    });
}

fn fault_list(ui: &mut Ui, preview: &Preview) {
    if preview.faults().is_empty() {
        ui.weak(if preview.is_checking() { "Checking…" } else { "None" });
    }
    for (fault, number) in preview.faults().iter().zip(1..) {
        let piece = fault.piece.as_ref().map(|piece| format!(", in {piece}")).unwrap_or_default();
        let text = format!("{number}. At {:.0} m{piece}: {}", fault.distance, fault.message);
        ui.colored_label(ALARM, text).on_hover_text(&fault.cure);
    }
}

/// Draws the friction and the drag of every train, and the gravity.
fn train_numbers(ui: &mut Ui, game: &mut Game) {
    let train = game.stage().trains[0].settings;
    ui.horizontal_wrapped(|ui| {
        for (key, old, least_step) in [("friction", train.friction, 2e-4), ("drag", train.drag, 1e-5)] {
            if let Some(new) = number_box(ui, key, old, 0.0..=10.0, least_step) {
                game.attempt(|session| session.set_on_trains(key, new));
            }
        }
        if let Gravity::Down(old) = game.document().scene().gravity
            && let Some(new) = number_box(ui, "gravity", old, 0.0..=100.0, 0.01)
        {
            edit(game, |text| text.set_number("gravity", new));
        }
    });
}

/// Draws how points are dragged, and the numbers and the buttons of the chosen one.
fn point_controls(ui: &mut Ui, game: &mut Game, selection: &mut Selection, entry: &TrackEntry) {
    let list = selection.path("points");
    if game.draft().text().count(&list) == 0 {
        ui.label("These are in another file. Open that one to edit them.");
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.label("Drag in");
        for (lock, name) in DragLock::ALL {
            ui.selectable_value(&mut selection.lock, lock, name);
        }
    });
    let Some(index) = selection.point.filter(|&index| index < entry.points.len()) else {
        ui.weak("Drag a point to move it. Double-click the track to add one.");
        return;
    };
    point_numbers(ui, game, &format!("{list}.{index}"), entry, index);
    ui.horizontal(|ui| {
        if ui.button("Add one after").clicked()
            && let Some(new) = game.attempt(|session| session.add_point_after(selection.track, index))
        {
            selection.point = Some(new);
        }
        let is_delete_pressed = !ui.ctx().egui_wants_keyboard_input() && is_pressed(ui, Modifiers::NONE, Key::Delete);
        if ui.button("Delete").clicked() || is_delete_pressed {
            edit(game, |text| text.remove(&list, index));
        }
    });
}

/// Draws the position, the bank and the width of an `entry`'s point, which is at this `path` in the text.
fn point_numbers(ui: &mut Ui, game: &mut Game, path: &str, entry: &TrackEntry, index: usize) {
    let point = &entry.points[index];
    ui.horizontal(|ui| {
        ui.label(format!("Point {}", index + 1));
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let mut position = point.at.to_array();
            if let Some(new) = number_box(ui, name, position[axis], ANY, POINT_STEP) {
                position[axis] = new;
                edit(game, |text| text.set_position(path, position));
            }
        }
    });
    ui.horizontal(|ui| {
        let mut field = |key: &str, old: f64, unit: &str| {
            if let Some(new) = number_box(ui, key, old, ANY, POINT_STEP) {
                edit(game, |text| text.set_on_point(path, key, new));
            }
            ui.weak(unit);
        };
        field("bank", point.bank.unwrap_or(0.0), "°");
        if entry.kind().is_driven() {
            field("width", point.width.or(entry.width).unwrap_or(Section::default().width()), "m");
        }
    });
}

/// Draws each piece of a layout, with a graph for each channel of one that is designed by its forces.
fn piece_rows(ui: &mut Ui, game: &mut Game, selection: &Selection, entry: &TrackEntry) {
    for index in 0..entry.pieces.len() {
        table_row(ui, game, &selection.path("pieces"), index, |ui, game| {
            for piece in NEW_PIECES.into_iter().filter(|piece| piece.suits(entry.kind())) {
                if ui.button(format!("Add after it: {}", piece.name)).clicked() {
                    game.attempt(|session| session.add_piece(selection.track, index + 1, piece));
                }
            }
        });
        for channel in game.channels(selection.track, index) {
            let draw = |ui: &mut Ui| graph::edit(ui, channel.name, &channel.line, &channel.handles, CHANNEL_CORNER);
            if let Some(change) = ui.push_id(index, draw).inner {
                game.attempt(|session| session.edit_channel(&channel, change));
            }
        }
    }
}

/// Draws the zones, the strips or the ride sections in the `list` at a path, if it has any.
fn stretch_rows(ui: &mut Ui, game: &mut Game, title: &str, list: &str) {
    let count = game.draft().text().count(list);
    if count > 0 {
        section(ui, title, |ui| {
            for index in 0..count {
                table_row(ui, game, list, index, |_, _| {});
            }
        });
    }
}

/// Draws one table of a `list`, with a box for each of its numbers. Its menu has "Delete", and any `more_items`.
fn table_row(ui: &mut Ui, game: &mut Game, list: &str, index: usize, more_items: impl FnOnce(&mut Ui, &mut Game)) {
    let path = format!("{list}.{index}");
    let fields = game.draft().text().fields(&path);
    ui.horizontal_wrapped(|ui| {
        ui.menu_button((index + 1).to_string(), |ui| {
            if ui.button("Delete").clicked() {
                game.attempt(|session| session.remove_item(list, index));
            }
            more_items(ui, game);
        });
        for Field { key, label, value, is_solved, .. } in fields {
            let Some(value) = value else { continue };
            match value {
                TableValue::Number(_) if is_solved => _ = ui.weak(label),
                TableValue::Number(old) => {
                    if let Some(new) = number_box(ui, &label, old, ANY, TABLE_STEP) {
                        edit(game, |text| text.set_number(&format!("{path}.{key}"), rounded(new, 2)));
                    }
                }
                TableValue::Word(word) if key == "name" || key == "kind" => _ = ui.weak(word),
                TableValue::Word(word) => _ = ui.weak(format!("{key} {word}")),
            }
        }
    });
}
