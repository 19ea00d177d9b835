//! The mouse, and the editor's marks, over the world.

use bevy::math::primitives::InfinitePlane3d;
use bevy::math::{Dir3, Vec2, Vec3};
use bevy::prelude::{Camera, GlobalTransform};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, PointerButton, Pos2, Response, Sense, Stroke, Ui};
use bevy_trackbound::{ToBevy, ToCore};
use trackbound::check::Fault;
use trackbound::glam::DVec3;
use trackbound::track::Track;
use trackbound_tools::edit::StretchTool;

use super::selection::{DragLock, Selection};
use super::theme::{ACCENT, ALARM, SERIES_COLOURS};
use crate::game::Game;
use crate::view::Viewpoint;

/// A click takes a point that is within this many pixels.
const PICK_RADIUS: f32 = 14.0;
/// A track is searched for the pointer at this many places.
const PICK_SAMPLES: u32 = 2000;
/// A whole track's line is drawn in this many pieces.
const TRACK_LINE_PIECES: u32 = 600;
/// A stretch that is being laid is drawn in this many pieces.
const STRETCH_LINE_PIECES: u32 = 60;
/// Points that are nearer than this many pixels are drawn as one. A dense track shows more as the camera nears.
const LEAST_MARK_GAP: f32 = 8.0;
/// The level plane is too near to edge on to drag in if the sine of the camera's pitch is under this.
const LEAST_LEVEL_SINE: f32 = 0.1;
/// Each pixel of scrolling changes the camera's distance by this share.
const ZOOM_PER_PIXEL: f32 = 0.003;
const TRACK_LINE_COLOUR: Color32 = Color32::from_rgb(255, 226, 160);

/// What the panels have left of the window.
pub struct Canvas<'a> {
    camera: &'a Camera,
    camera_transform: &'a GlobalTransform,
    response: Response,
    painter: Painter,
}

/// Where a button went down, and where the pointer is now.
#[derive(Clone, Copy)]
struct Drag {
    start: Pos2,
    end: Pos2,
}

impl<'a> Canvas<'a> {
    pub fn new(ui: &mut Ui, camera: &'a Camera, camera_transform: &'a GlobalTransform) -> Self {
        let rect = ui.available_rect_before_wrap();
        let response = ui.interact(rect, "canvas".into(), Sense::CLICK | Sense::DRAG);
        Self { camera, camera_transform, response, painter: ui.painter_at(rect) }
    }

    /// Turns, slides and zooms the free camera by the mouse, and keeps its middle clear of the panels.
    pub fn steer_camera(&self, ui: &Ui, viewpoint: &mut Viewpoint) {
        let window = ui.ctx().viewport_rect();
        let drag = to_bevy(self.response.drag_delta()) / window.height();
        let is_right_drag = self.response.dragged_by(PointerButton::Secondary);
        let is_shift_held = ui.input(|input| input.modifiers.shift);
        if self.response.dragged_by(PointerButton::Middle) || (is_right_drag && is_shift_held) {
            viewpoint.slide(drag);
        } else if is_right_drag {
            viewpoint.turn(drag);
        }
        if self.response.hovered() {
            viewpoint.zoom((-ZOOM_PER_PIXEL * ui.input(|input| input.smooth_scroll_delta.y)).exp());
        }
        viewpoint.off_centre = to_bevy(window.center() - self.response.rect.center());
    }

    /// Where a `point` of the world is on the screen, if it is in front of the camera.
    fn project(&self, point: DVec3) -> Option<Pos2> {
        let at = self.camera.world_to_viewport(self.camera_transform, point.to_bevy()).ok()?;
        Some(egui::pos2(at.x, at.y))
    }

    /// The index of the one of the `points` that is nearest to a place on the screen, within a `radius`.
    fn pick(&self, points: impl Iterator<Item = DVec3>, at: Pos2, radius: f32) -> Option<usize> {
        let gaps = points.enumerate().filter_map(|(index, point)| Some((index, self.project(point)?.distance(at))));
        let nearest = gaps.filter(|&(_, gap)| gap < radius).min_by(|(_, a), (_, b)| a.total_cmp(b));
        nearest.map(|(index, _)| index)
    }

    /// The distance along a `track` that is nearest to a place on the screen, within a `radius`.
    fn pick_distance(&self, track: &Track, at: Pos2, radius: f32) -> Option<f64> {
        let index = self.pick(line_of(track, 0.0, track.length(), PICK_SAMPLES), at, radius)?;
        Some(track.length() * index as f64 / f64::from(PICK_SAMPLES))
    }

    /// How far a `drag` has moved a point that was at `origin`.
    fn world_shift(&self, origin: Vec3, drag: Drag, lock: DragLock) -> Option<Vec3> {
        let sight = *self.camera_transform.forward();
        let normal = match lock {
            DragLock::Level if sight.y.abs() > LEAST_LEVEL_SINE => Vec3::Y,
            DragLock::Axis(axis) => sight.reject_from(axis),
            _ => sight,
        };
        let plane = InfinitePlane3d { normal: Dir3::new(normal).ok()? };
        let on_plane = |at: Pos2| {
            let ray = self.camera.viewport_to_world(self.camera_transform, to_bevy(at.to_vec2())).ok()?;
            ray.plane_intersection_point(origin, plane)
        };
        let shift = on_plane(drag.end)? - on_plane(drag.start)?;
        Some(if let DragLock::Axis(axis) = lock { shift.project_onto(axis) } else { shift })
    }

    /// The press or the drag that is under way, or that has just ended.
    fn drag(&self, ui: &Ui) -> Option<Drag> {
        // The place of the press is gone by the frame of the release, so it is kept.
        let id = ui.id().with("press");
        if let Some(press) = ui.input(|input| input.pointer.press_origin()) {
            ui.data_mut(|data| data.insert_temp(id, press));
        }
        Some(Drag { start: ui.data(|data| data.get_temp(id))?, end: self.response.interact_pointer_pos()? })
    }

    /// Lets the mouse move and add points, or lay a stretch with the chosen tool.
    pub fn edit(&self, ui: &Ui, game: &mut Game, selection: &mut Selection) {
        let Some(drag) = self.drag(ui) else { return };
        match selection.tool {
            Some(tool) => self.lay_stretch(tool, drag, game, selection),
            None => self.edit_points(drag, game, selection),
        }
    }

    fn edit_points(&self, drag: Drag, game: &mut Game, selection: &mut Selection) {
        let points = game.world_points(selection.track);
        if points.is_empty() {
            return;
        }
        let is_dragging = self.response.dragged_by(PointerButton::Primary);
        if self.response.clicked() || (is_dragging && self.response.drag_started()) {
            selection.point = self.pick(points.iter().copied(), drag.start, PICK_RADIUS);
            selection.drag_origin = selection.point.map(|index| points[index].to_bevy());
        }
        let has_moved = self.response.drag_started() || self.response.drag_delta() != egui::Vec2::ZERO;
        if self.response.double_clicked()
            && selection.point.is_none()
            && let Some(track) = game.stage().tracks.get(selection.track)
            && let Some(distance) = self.pick_distance(track, drag.end, 2.0 * PICK_RADIUS)
        {
            selection.point = game.attempt(|session| session.add_point_at(selection.track, distance));
        } else if is_dragging
            && has_moved
            && let Some((index, origin)) = selection.point.zip(selection.drag_origin)
            && let Some(shift) = self.world_shift(origin, drag, selection.lock)
        {
            let [from, to] = [origin, origin + shift].map(|point| point.to_core().as_dvec3());
            game.attempt(|session| session.drag_point(selection.track, index, from, to));
        }
    }

    /// Shows the stretch that a `drag` covers, and lays it when the button is let go.
    fn lay_stretch(&self, tool: StretchTool, drag: Drag, game: &mut Game, selection: &Selection) {
        let Some(track) = game.stage().tracks.get(selection.track) else { return };
        let Some(start) = self.pick_distance(track, drag.start, 3.0 * PICK_RADIUS) else { return };
        let Some(end) = self.pick_distance(track, drag.end, f32::INFINITY) else { return };
        let (from, to) = if track.ahead(start, end) > 0.0 { (start, end) } else { (end, start) };
        if self.response.dragged_by(PointerButton::Primary) {
            self.draw_line(line_of(track, from, track.ahead(from, to), STRETCH_LINE_PIECES), Stroke::new(6.0, ACCENT));
        }
        if self.response.drag_stopped_by(PointerButton::Primary) {
            game.attempt(|session| session.add_stretch(selection.track, tool, from, to));
        }
    }

    /// Draws the chosen track's line, which shows from any distance; its points; the trains; and the `faults`.
    pub fn draw_marks(&self, game: &Game, selection: &Selection, faults: &[Fault]) {
        let tracks = &game.stage().tracks;
        if let Some(track) = tracks.get(selection.track) {
            self.draw_line(line_of(track, 0.0, track.length(), TRACK_LINE_PIECES), Stroke::new(1.5, TRACK_LINE_COLOUR));
        }
        self.draw_points(&game.world_points(selection.track), selection.point);
        for train in game.sim().ride().trains() {
            if let Some(at) = train.frame(game.sim().tracks()).and_then(|frame| self.project(frame.position)) {
                let colour = SERIES_COLOURS[usize::from(train.is_ghost())];
                self.painter.circle_stroke(at, 9.0, Stroke::new(2.0, colour));
            }
        }
        for (fault, number) in faults.iter().zip(1..) {
            if let Some(at) = tracks.get(fault.track).and_then(|track| self.project(track.position(fault.distance))) {
                self.draw_fault_flag(at, number);
            }
        }
    }

    /// Draws the parts of a `line` that are in front of the camera.
    fn draw_line(&self, line: impl Iterator<Item = DVec3>, stroke: Stroke) {
        let on_screen: Vec<Option<Pos2>> = line.map(|point| self.project(point)).collect();
        for visible in on_screen.split(Option::is_none) {
            self.painter.line(visible.iter().flatten().copied().collect(), stroke);
        }
    }

    fn draw_points(&self, points: &[DVec3], chosen: Option<usize>) {
        let outline = Stroke::new(1.5, Color32::BLACK);
        let mut last_drawn = Pos2::ZERO;
        for (index, &point) in points.iter().enumerate() {
            let Some(at) = self.project(point) else { continue };
            if chosen == Some(index) {
                self.painter.circle(at, 7.0, ACCENT, outline);
            } else if at.distance(last_drawn) > LEAST_MARK_GAP {
                self.painter.circle(at, 4.5, Color32::WHITE, outline);
            } else {
                continue;
            }
            last_drawn = at;
        }
    }

    /// Draws a fault's `number` on a pole that stands `at` a place on the screen.
    fn draw_fault_flag(&self, at: Pos2, number: u32) {
        let top = at - egui::vec2(0.0, 24.0);
        self.painter.line_segment([at, top], Stroke::new(2.0, ALARM));
        self.painter.circle_filled(top, 9.0, ALARM);
        self.painter.text(top, Align2::CENTER_CENTER, number, FontId::proportional(12.0), Color32::BLACK);
    }
}

fn to_bevy(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// The points that part a stretch of a `track` into so many `pieces`. It starts `from` a distance, and has this `length`.
fn line_of(track: &Track, from: f64, length: f64, pieces: u32) -> impl Iterator<Item = DVec3> {
    (0..=pieces).map(move |step| track.position(from + length * f64::from(step) / f64::from(pieces)))
}
