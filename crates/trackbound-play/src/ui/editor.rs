//! The panel of the track editor.

use std::thread::JoinHandle;

use bevy_egui::egui::{self, Key, Modifiers, Ui};
use toml_edit::{InlineTable, Item, Value};
use trackbound::check::{Fault, check};
use trackbound::layout::Transition;
use trackbound::scene::{Gravity, Model, TrackEntry};
use trackbound::track::Kind;
use trackbound_rapier::RapierHost;

use super::ALARM;
use super::canvas::{Lock, TOOLS};
use super::graph::{Change, Graph, editable};
use super::menu::is_pressed;
use super::tuning::drag;
use crate::text::{as_number, number};
use crate::view::Viewpoint;
use crate::{Game, HZ, Profile};

const ANY: std::ops::RangeInclusive<f64> = -1e6..=1e6;
/// What a new piece may be.
const PIECES: [&str; 9] = [
    "{ straight = 40 }",
    "{ turn = 90, radius = 50, bank = 20 }",
    "{ pitch = 15, radius = 60 }",
    "{ hill = 6, length = 80 }",
    "{ dip = 4, length = 80 }",
    "{ loop = 12, shift = 4 }",
    "{ corkscrew = 1, length = 90, radius = 2.5 }",
    "{ roll = 90, length = 60 }",
    "{ forces = \"time\", vertical = [{ to = 2, over = 1 }, { to = 1, over = 1 }] }",
];

#[derive(Default)]
pub struct Editor {
    pub track: usize,
    pub point: Option<usize>,
    /// One of the [`TOOLS`], or `None` to move points.
    pub tool: Option<usize>,
    pub lock: Lock,
    /// Where the point that is being dragged began.
    pub grabbed: Option<bevy::math::Vec3>,
    pub faults: Vec<Fault>,
    /// The revision that was last sent to be checked, and that check while it runs.
    checking: (Option<u64>, Option<JoinHandle<Vec<Fault>>>),
    profile: (Option<u64>, Option<Profile>),
}

impl Editor {
    /// Brings the graphs and the faults up to date. Faults take a whole lap to find, so they come later unless it `waits`.
    pub fn keep_up(&mut self, game: &Game, waits: bool) {
        if self.profile.0.replace(game.revision) != Some(game.revision) {
            self.profile.1 = Profile::of(&game.stage);
        }
        if let Some(check) = self.checking.1.take_if(|check| waits || check.is_finished()) {
            self.faults = check.join().unwrap_or_default();
        }
        if self.checking.1.is_none() && self.checking.0.replace(game.revision) != Some(game.revision) {
            let mut stage = game.stage.clone();
            stage.trains.retain(|train| !train.ghost);
            self.checking.1 =
                Some(std::thread::spawn(move || check(&stage, RapierHost::new(), HZ).unwrap_or_default()));
        }
        self.track = self.track.min(game.stage.tracks.tracks().len().saturating_sub(1));
        self.point.take_if(|&mut point| point >= game.draft.text().count(&format!("track.{}.points", self.track)));
    }

    /// The chosen track's entry, if that is one of the text's own.
    pub fn entry<'a>(&self, game: &'a Game) -> Option<&'a TrackEntry> {
        let entries = &game.document.scene().track;
        entries.get(self.track).filter(|_| entries.len() == game.draft.text().count("track"))
    }

    pub fn path(&self, rest: &str) -> String {
        format!("track.{}.{rest}", self.track)
    }

    pub fn panel(&mut self, ui: &mut Ui, game: &mut Game, viewpoint: &mut Viewpoint) {
        let [can_undo, can_redo] = game.draft.can_retrace();
        let redoes =
            is_pressed(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || is_pressed(ui, Modifiers::COMMAND, Key::Y);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            if ui.add_enabled(can_undo, egui::Button::new("Undo")).clicked()
                || is_pressed(ui, Modifiers::COMMAND, Key::Z)
            {
                game.retrace(false);
            }
            if ui.add_enabled(can_redo, egui::Button::new("Redo")).clicked() || redoes {
                game.retrace(true);
            }
            if ui.button("See it all").clicked() {
                viewpoint.frame(&game.stage.tracks);
            }
            let tracks = game.stage.tracks.tracks();
            if tracks.len() > 1 {
                egui::ComboBox::from_id_salt("track").show_index(ui, &mut self.track, tracks.len(), |index| {
                    tracks.get(index).map_or("", |it| it.name())
                });
            }
        });
        ui.weak("Right-drag turns the view, middle-drag or Shift slides it, and the wheel zooms.");
        let Some(entry) = self.entry(game).cloned() else {
            ui.label(
                "There is no track here to edit. To edit those of a file with many curves, open that file itself.",
            );
            return;
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.tools(ui, entry.kind());
            section(ui, "Faults", |ui| self.list_faults(ui));
            if !game.stage.trains.is_empty() {
                section(ui, "The train", |ui| physics(ui, game));
            }
            if !entry.points.is_empty() {
                section(ui, "Points", |ui| self.points(ui, game, &entry));
            }
            if !entry.pieces.is_empty() {
                section(ui, "Pieces", |ui| self.pieces(ui, game, &entry));
            }
            for (title, key) in [("Zones", "zones"), ("Ride sections", "ride")] {
                let list = self.path(key);
                if game.draft.text().count(&list) > 0 {
                    section(ui, title, |ui| {
                        (0..game.draft.text().count(&list)).for_each(|index| numbers(ui, game, &list, index))
                    });
                }
            }
        });
    }

    fn tools(&mut self, ui: &mut Ui, kind: Kind) {
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.tool, None, "Move");
            for (index, tool) in TOOLS.iter().enumerate().filter(|(_, tool)| tool.kind == kind) {
                ui.selectable_value(&mut self.tool, Some(index), tool.name)
                    .on_hover_text("Drag along the track to lay it");
            }
        });
        self.tool.take_if(|&mut tool| TOOLS[tool].kind != kind);
    }

    fn list_faults(&self, ui: &mut Ui) {
        if self.faults.is_empty() {
            ui.weak(if self.checking.1.is_some() { "Checking…" } else { "None" });
        }
        for (fault, number) in self.faults.iter().zip(1..=20) {
            let piece = fault.piece.as_ref().map(|piece| format!(", in {piece}")).unwrap_or_default();
            ui.colored_label(ALARM, format!("{number}. At {:.0} m{piece}: {}", fault.distance, fault.message))
                .on_hover_text(&fault.cure);
        }
    }

    fn points(&mut self, ui: &mut Ui, game: &mut Game, entry: &TrackEntry) {
        let list = self.path("points");
        if game.draft.text().count(&list) == 0 {
            ui.label("These are in another file. Open that one to edit them.");
            return;
        }
        ui.horizontal_wrapped(|ui| {
            ui.label("Drag in");
            for (lock, name) in Lock::ALL {
                ui.selectable_value(&mut self.lock, lock, name);
            }
        });
        let Some((index, point)) = self.point.and_then(|index| Some((index, entry.points.get(index)?))) else {
            ui.weak("Drag a point to move it. Double-click the track to add one.");
            return;
        };
        let path = format!("{list}.{index}");
        let at = point.at.to_array();
        ui.horizontal(|ui| {
            ui.label(format!("Point {}", index + 1));
            for axis in 0..3 {
                if let Some(new) = drag(ui, ["x", "y", "z"][axis], at[axis], ANY, 0.2) {
                    game.edit(|text| {
                        text.set_position(&path, std::array::from_fn(|it| if it == axis { new } else { at[it] }))
                    });
                }
            }
        });
        ui.horizontal(|ui| {
            let width = ("width", point.width.or(entry.width).unwrap_or(12.0), "m");
            for (key, old, unit) in [("bank", point.bank.unwrap_or(0.0), "°")]
                .into_iter()
                .chain((entry.kind() == Kind::Road).then_some(width))
            {
                let new = (drag(ui, key, old, ANY, 0.2), ui.weak(unit)).0;
                if let Some(new) = new {
                    game.edit(|text| text.set_on_point(&path, key, new));
                }
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Add one after").clicked() {
                let before = index.checked_sub(1).map_or(point.at, |before| entry.points[before].at);
                let at = entry.points.get(index + 1).map_or(2.0 * point.at - before, |next| next.at.midpoint(point.at));
                self.add_point(game, index + 1, at.to_array());
            }
            if ui.button("Delete").clicked()
                || (!ui.ctx().egui_wants_keyboard_input() && is_pressed(ui, Modifiers::NONE, Key::Delete))
            {
                game.edit(|text| text.remove(&list, index));
            }
        });
    }

    /// It has the bank and the width that are midway between its neighbours'.
    pub fn add_point(&mut self, game: &mut Game, index: usize, at: [f64; 3]) {
        let Some(entry) = self.entry(game) else { return };
        let sides = [index.saturating_sub(1), index.min(entry.points.len() - 1)].map(|side| &entry.points[side]);
        let midway = |of: [Option<f64>; 2], plain: f64| {
            of[0].or(of[1]).map(|_| of[0].unwrap_or(plain).midpoint(of[1].unwrap_or(plain)))
        };
        let keys = [
            ("bank", midway(sides.map(|it| it.bank), 0.0)),
            ("width", midway(sides.map(|it| it.width), entry.width.unwrap_or(12.0))),
        ];
        let mut point =
            InlineTable::from_iter([("at", Value::from_iter(at.map(|part| number((part * 100.0).round() / 100.0))))]);
        point.extend(keys.into_iter().filter_map(|(key, value)| Some((key, number(value?)))));
        game.edit(|text| text.insert(&self.path("points"), index, point.into()));
        self.point = Some(index);
    }

    fn pieces(&mut self, ui: &mut Ui, game: &mut Game, entry: &TrackEntry) {
        let list = self.path("pieces");
        for (index, piece) in entry.pieces.iter().enumerate() {
            numbers(ui, game, &list, index);
            let channels = [
                ("vertical", &piece.vertical),
                ("lateral", &piece.lateral),
                ("roll_rate", &piece.roll_rate),
                ("pitch_rate", &piece.pitch_rate),
                ("yaw_rate", &piece.yaw_rate),
            ];
            for (name, changes) in channels.into_iter().filter(|(_, changes)| !changes.is_empty()) {
                ui.push_id(index, |ui| channel(ui, game, (&format!("{list}.{index}.{name}"), name), changes));
            }
        }
    }

    pub fn ride_graphs(&self, ui: &mut Ui, game: &Game) {
        let Some(profile) = &self.profile.1 else { return };
        let lap = profile.speeds[0].last().map_or(f64::INFINITY, |last| last[0].max(1.0));
        egui::Panel::bottom("ride").show(ui, |ui| {
            ui.add_space(4.0);
            let graphs = [
                Graph::of(ui, 70.0, &profile.speeds, &["speed, m/s", "with no losses"]),
                Graph::of(ui, 80.0, &profile.forces, &["vertical g", "lateral", "longitudinal"]),
            ];
            if let Some(train) = game.sim.ride().trains().first() {
                for graph in &graphs {
                    graph.cursor(train.travelled() % (lap + 1.0));
                }
            }
        });
    }
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(egui::RichText::new(title).strong()).default_open(true).show_unindented(ui, contents);
}

/// The friction and the drag of every train, and the gravity.
fn physics(ui: &mut Ui, game: &mut Game) {
    let train = game.stage.trains[0].settings;
    let scene = game.document.scene();
    let trains: Vec<usize> =
        (0..scene.vehicle.len()).filter(|&index| matches!(scene.vehicle[index].model(), Ok(Model::Train(_)))).collect();
    let gravity = if let Gravity::Down(strength) = scene.gravity { Some(strength) } else { None };
    ui.horizontal_wrapped(|ui| {
        for (key, old, step) in [("friction", train.friction, 2e-4), ("drag", train.drag, 1e-5)] {
            let Some(new) = drag(ui, key, old, 0.0..=10.0, step) else { continue };
            game.edit(|text| {
                if text.count("vehicle") == 0 {
                    text.insert("vehicle", 0, InlineTable::from_iter([("preset", "coaster")]).into());
                }
                for index in &trains {
                    text.set_number(&format!("vehicle.{index}.set.{key}"), new);
                }
            });
            if game.is_tuned() {
                game.tune(key, new.into());
            }
        }
        let new = gravity.and_then(|old| drag(ui, "gravity", old, 0.0..=100.0, 0.01));
        if let Some(new) = new {
            game.edit(|text| text.set_number("gravity", new));
        }
    });
}

/// One table of a list, with a box for each of its numbers, and a menu to add a piece after it or to take it away.
fn numbers(ui: &mut Ui, game: &mut Game, list: &str, index: usize) {
    let table = game.draft.text().get(&format!("{list}.{index}")).and_then(Item::as_table_like);
    let keys: Vec<(String, Item)> =
        table.into_iter().flat_map(|table| table.iter()).map(|(key, item)| (key.to_owned(), item.clone())).collect();
    ui.horizontal_wrapped(|ui| {
        ui.menu_button((index + 1).to_string(), |ui| {
            if ui.button("Delete").clicked() {
                game.edit(|text| text.remove(list, index));
            }
            for piece in
                PIECES.into_iter().filter(|_| list.ends_with("pieces")).filter_map(|piece| piece.parse::<Value>().ok())
            {
                let name = piece.as_inline_table().and_then(|table| table.iter().next()).map_or("", |first| first.0);
                if ui.button(format!("Add after it: {name}")).clicked() {
                    game.edit(|text| text.insert(list, index + 1, piece));
                }
            }
        });
        for (key, item) in &keys {
            if let Some(old) = as_number(item) {
                let new = drag(ui, key, old, ANY, 0.05);
                if let Some(new) = new {
                    game.edit(|text| text.set_number(&format!("{list}.{index}.{key}"), (new * 100.0).round() / 100.0))
                }
            } else if let Some(word) = item.as_str().map(str::to_owned).or(item.as_bool().map(|flag| flag.to_string()))
            {
                ui.weak(if ["name", "kind"].contains(&key.as_str()) { word } else { format!("{key} {word}") });
            }
        }
    });
}

/// One channel of a force-designed piece. A handle is the end of a change: when that is, and what it leads to.
fn channel(ui: &mut Ui, game: &mut Game, (path, name): (&str, &str), changes: &[Transition]) {
    let mut handles = Vec::new();
    let mut line = Vec::new();
    let mut last = [0.0, f64::from(name == "vertical")];
    for change in changes {
        let next = [last[0] + change.over, change.to.unwrap_or(last[1])];
        let between = |t: f64| [last[0] + t * change.over, last[1] + (next[1] - last[1]) * change.ease.at(t)];
        line.extend((0..=24).map(|step| between(f64::from(step) / 24.0)));
        handles.push(next);
        last = between(1.0);
    }
    let over = |index: usize, at: f64| {
        ((at - index.checked_sub(1).map_or(0.0, |before| handles[before][0])).max(0.05) * 100.0).round() / 100.0
    };
    match editable(ui, name, &line, &handles, [0.0, -1.0]) {
        Some(Change::Move(index, [at, to])) => game.edit(|text| {
            text.set_number(&format!("{path}.{index}.over"), over(index, at));
            text.set_number(&format!("{path}.{index}.to"), to);
        }),
        Some(Change::Add([at, to])) => {
            let index = handles.partition_point(|handle| handle[0] < at);
            game.edit(|text| {
                text.insert(
                    path,
                    index,
                    InlineTable::from_iter([("to", number(to)), ("over", number(over(index, at)))]).into(),
                )
            });
        }
        Some(Change::Remove(index)) => game.edit(|text| text.remove(path, index)),
        None => {}
    }
}
