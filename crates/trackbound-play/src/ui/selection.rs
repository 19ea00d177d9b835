//! What is chosen in the editor.

use bevy::math::Vec3;
use trackbound::track::TrackId;
use trackbound_tools::edit::StretchTool;

use crate::game::Game;

/// The plane or the line that a dragged point keeps to.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum DragLock {
    /// The level plane. When that is seen edge on, it is the screen's plane.
    #[default]
    Level,
    /// The plane that faces the camera.
    Screen,
    /// The line along this axis of the world.
    Axis(Vec3),
}

impl DragLock {
    /// Each lock, with the name of its button.
    pub const ALL: [(Self, &str); 5] = [
        (Self::Level, "Level"),
        (Self::Screen, "Screen"),
        (Self::Axis(Vec3::X), "X"),
        (Self::Axis(Vec3::Y), "Height"),
        (Self::Axis(Vec3::Z), "Z"),
    ];
}

/// The track, the point and the tool that are chosen.
pub struct Selection {
    pub track: TrackId,
    /// The index of the chosen point of that track.
    pub point: Option<usize>,
    /// The tool that a drag lays a stretch with. With `None`, a drag moves a point.
    pub tool: Option<StretchTool>,
    pub lock: DragLock,
    /// Where the point that is being dragged began.
    pub drag_origin: Option<Vec3>,
}

impl Default for Selection {
    fn default() -> Self {
        Self { track: TrackId(0), point: None, tool: None, lock: DragLock::default(), drag_origin: None }
    }
}

impl Selection {
    /// The path of one of the chosen track's keys, in the scene's text.
    pub fn path(&self, key: &str) -> String {
        format!("track.{}.{key}", self.track.0)
    }

    /// Lets go of a track, a point or a tool that no longer fits the scene.
    pub fn drop_what_is_gone(&mut self, game: &Game) {
        let last_track = game.stage().tracks.tracks().len().saturating_sub(1);
        self.track.0 = self.track.0.min(last_track);
        let points = game.draft().text().count(&self.path("points"));
        self.point.take_if(|point| *point >= points);
        let kind = game.track_entry(self.track).map(|entry| entry.kind());
        self.tool.take_if(|tool| Some(tool.kind) != kind);
    }
}
