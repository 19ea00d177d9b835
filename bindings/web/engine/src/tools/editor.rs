//! The editor's session: playing it, and changing it.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use trackbound::glam::DVec3;
use trackbound::track::TrackId;
use trackbound::{Error, Value};
use trackbound_rapier::RapierHost;
use trackbound_tools::Memory;
use trackbound_tools::edit::{
    CurveEdit, Draft, FileAction, Lineup, NEW_PIECES, STRETCH_TOOLS, Session, SettingCurve, SettingGroup,
};
use wasm_bindgen::prelude::*;

use super::files::{Files, Written};
use crate::drawing::pose_numbers;
use crate::failure::{Failure, Outcome, from_json};
use crate::input::controls_of;
use crate::world::{Owner, World};

pub type EditorSession = Session<RapierHost>;

pub struct Editor {
    pub session: EditorSession,
    files: Arc<Memory>,
}

/// A [`CurveEdit`] as TypeScript writes it.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum HandleEdit {
    Move { index: usize, to: [f64; 2] },
    Add { at: [f64; 2] },
    Remove { index: usize },
}

fn curve_edit(json: &str) -> Outcome<CurveEdit> {
    Ok(match from_json("the curve's edit", json)? {
        HandleEdit::Move { index, to } => CurveEdit::Move(index, to),
        HandleEdit::Add { at } => CurveEdit::Add(at),
        HandleEdit::Remove { index } => CurveEdit::Remove(index),
    })
}

impl World {
    pub(super) fn editor(&mut self) -> Outcome<&mut Editor> {
        match &mut self.owner {
            Owner::Editor(editor) => Ok(editor),
            Owner::Game(_) => Err(Failure::new("this simulation has no editor")),
        }
    }

    pub(super) fn session(&mut self) -> Outcome<&mut EditorSession> {
        Ok(&mut self.editor()?.session)
    }
}

#[wasm_bindgen]
impl World {
    pub fn edit(files: &Files, name: &str) -> Outcome<World> {
        let session = Session::new(Draft::open(files.0.clone(), Path::new(name))?, Lineup::default())?;
        Ok(Self::of(Owner::Editor(Editor { session, files: files.0.clone() }.into())))
    }

    pub fn open_file(&mut self, name: &str) -> Outcome<String> {
        Ok(self.session()?.open_file(Path::new(name))?.name().to_owned())
    }

    pub fn revision(&mut self) -> Outcome<f64> {
        Ok(self.session()?.revision() as f64)
    }

    pub fn play(&mut self, controls: &[f32], seconds: f64) -> Outcome {
        Ok(self.session()?.play(controls_of(controls), seconds)?)
    }

    pub fn rewind(&mut self, seconds: f64) -> Outcome {
        self.session()?.rewind(seconds);
        Ok(())
    }

    pub fn step(&mut self) -> Outcome {
        Ok(self.session()?.tick()?)
    }

    pub fn restart(&mut self) -> Outcome {
        Ok(self.session()?.restart()?)
    }

    pub fn respawn_player(&mut self) -> Outcome {
        Ok(self.session()?.respawn()?)
    }

    pub fn set_playback(&mut self, is_automatic: bool, is_paused: bool, is_slow: bool) -> Outcome {
        let playback = &mut self.session()?.playback;
        playback.is_automatic = is_automatic;
        playback.is_paused = is_paused;
        playback.is_slow = is_slow;
        Ok(())
    }

    pub fn choose_vehicle(&mut self, vehicle: Option<String>) -> Outcome {
        Ok(self.session()?.choose_vehicle(vehicle)?)
    }

    pub fn set_opponents(&mut self, opponents: u32) -> Outcome {
        Ok(self.session()?.set_opponents(opponents)?)
    }

    pub fn set_train_twins(&mut self, has_twins: bool) -> Outcome {
        Ok(self.session()?.set_train_twins(has_twins)?)
    }

    pub fn ghost_pose(&mut self) -> Outcome<Option<Vec<f32>>> {
        Ok(self.session()?.ghost_pose().map(|pose| pose_numbers(pose).into()))
    }

    pub fn tune(&mut self, key: &str, value: &str) -> Outcome {
        Ok(self.session()?.tune(key, from_json::<Value>(key, value)?)?)
    }

    pub fn tune_curve(&mut self, key: &str, edit: &str) -> Outcome {
        let session = self.session()?;
        let groups = session.model().map(|model| SettingGroup::list(&model, key)).unwrap_or_default();
        let setting = groups.iter().flat_map(|group| &group.settings).find(|setting| setting.key == key);
        let setting = setting.ok_or_else(|| Error::unknown("setting", key, []))?;
        Ok(session.tune(key, SettingCurve::of(setting).edited(curve_edit(edit)?))?)
    }

    pub fn text(&mut self) -> Outcome<String> {
        Ok(self.session()?.draft().text().to_string())
    }

    pub fn set_text(&mut self, text: &str) -> Outcome {
        Ok(self.session()?.set_text(text)?)
    }

    pub fn set_number(&mut self, path: &str, value: f64) -> Outcome {
        Ok(self.session()?.edit(|text| text.set_number(path, value))?)
    }

    pub fn set_on_point(&mut self, point: &str, key: &str, value: f64) -> Outcome {
        Ok(self.session()?.edit(|text| text.set_on_point(point, key, value))?)
    }

    pub fn set_on_trains(&mut self, key: &str, value: f64) -> Outcome {
        Ok(self.session()?.set_on_trains(key, value)?)
    }

    pub fn remove_item(&mut self, list: &str, index: usize) -> Outcome {
        Ok(self.session()?.remove_item(list, index)?)
    }

    pub fn drag_point(&mut self, track: usize, index: usize, from_and_to: &str) -> Outcome {
        let (from, to): (DVec3, DVec3) = from_json("the drag", from_and_to)?;
        Ok(self.session()?.drag_point(TrackId(track), index, from, to)?)
    }

    pub fn add_point_at(&mut self, track: usize, distance: f64) -> Outcome<usize> {
        Ok(self.session()?.add_point_at(TrackId(track), distance)?)
    }

    pub fn add_point_after(&mut self, track: usize, index: usize) -> Outcome<usize> {
        Ok(self.session()?.add_point_after(TrackId(track), index)?)
    }

    pub fn add_stretch(&mut self, track: usize, tool: &str, from: f64, to: f64) -> Outcome {
        let found = STRETCH_TOOLS.into_iter().find(|known| known.name == tool);
        let found = found.ok_or_else(|| Error::unknown("tool", tool, STRETCH_TOOLS.map(|known| known.name)))?;
        Ok(self.session()?.add_stretch(TrackId(track), found, from, to)?)
    }

    pub fn add_piece(&mut self, track: usize, index: usize, piece: &str) -> Outcome {
        let found = NEW_PIECES.into_iter().find(|known| known.name == piece);
        let found = found.ok_or_else(|| Error::unknown("piece", piece, NEW_PIECES.map(|known| known.name)))?;
        Ok(self.session()?.add_piece(TrackId(track), index, found)?)
    }

    pub fn edit_channel(&mut self, track: usize, piece: usize, name: &str, edit: &str) -> Outcome {
        let edit = curve_edit(edit)?;
        let session = self.session()?;
        let channels = session.channels(TrackId(track), piece);
        let names = channels.iter().map(|channel| channel.name);
        let channel = channels.iter().find(|channel| channel.name == name);
        let channel = channel.ok_or_else(|| Error::unknown("channel", name, names))?;
        Ok(session.edit_channel(channel, edit)?)
    }

    pub fn end_edit(&mut self) -> Outcome {
        Ok(self.session()?.end_edit()?)
    }

    pub fn undo(&mut self) -> Outcome {
        Ok(self.session()?.undo()?)
    }

    pub fn redo(&mut self) -> Outcome {
        Ok(self.session()?.redo()?)
    }

    pub fn vehicle_file(&mut self) -> Outcome<Written> {
        self.written(FileAction::SaveVehicle, ".written.toml")
    }

    pub fn recording(&mut self) -> Outcome<Written> {
        self.written(FileAction::SaveRecording, ".written.rec")
    }
}

impl World {
    /// The file that an `action` writes. It has this `name` only while it is in the editor's storage.
    fn written(&mut self, action: FileAction, name: &str) -> Outcome<Written> {
        let editor = self.editor()?;
        let omissions = editor.session.write(action, Path::new(name))?;
        Ok(Written { bytes: editor.files.take(Path::new(name)).unwrap_or_default(), omissions })
    }
}
