//! The mouse, and the marks, over the world.

use bevy::math::primitives::InfinitePlane3d;
use bevy::math::{Dir3, Vec3};
use bevy::prelude::{Camera, GlobalTransform};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, PointerButton, Pos2, Response, Sense, Stroke, Ui};
use bevy_trackbound::{ToBevy, ToCore};
use trackbound::glam::DAffine3;
use trackbound::track::{Kind, Track, TrackId};

use super::editor::Editor;
use super::{ACCENT, ALARM};
use crate::Game;
use crate::view::Viewpoint;

/// A click takes what is within this many pixels.
const REACH: f32 = 14.0;

/// What a drag keeps to.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Lock {
    /// The level, or from the side the screen.
    #[default]
    Level,
    Screen,
    Axis(Vec3),
}

impl Lock {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Level, "Level"),
        (Self::Screen, "Screen"),
        (Self::Axis(Vec3::X), "X"),
        (Self::Axis(Vec3::Y), "Height"),
        (Self::Axis(Vec3::Z), "Z"),
    ];
}

/// Something that is laid along a track by a drag.
pub struct Tool {
    pub name: &'static str,
    pub kind: Kind,
    /// Its keys, besides where it is.
    keys: &'static str,
}

pub const TOOLS: [Tool; 8] = [
    Tool { name: "Boost", kind: Kind::Road, keys: "boost = 15" },
    Tool { name: "Ice", kind: Kind::Road, keys: "grip = 0.2" },
    Tool { name: "Magnet", kind: Kind::Road, keys: "magnet = true" },
    Tool { name: "Gap", kind: Kind::Road, keys: "gap = true" },
    Tool { name: "Station", kind: Kind::Coaster, keys: "kind = \"station\", dwell = 10" },
    Tool { name: "Lift", kind: Kind::Coaster, keys: "kind = \"lift\", speed = 4" },
    Tool { name: "Launch", kind: Kind::Coaster, keys: "kind = \"launch\", speed = 25" },
    Tool { name: "Brake", kind: Kind::Coaster, keys: "kind = \"trim\", speed = 8" },
];

/// What the panels have left of the window.
pub struct Canvas<'a> {
    camera: (&'a Camera, &'a GlobalTransform),
    response: Response,
    painter: Painter,
}

impl<'a> Canvas<'a> {
    /// It steers the free camera.
    pub fn new(ui: &mut Ui, camera: (&'a Camera, &'a GlobalTransform), viewpoint: &mut Viewpoint) -> Self {
        let rect = ui.available_rect_before_wrap();
        let response = ui.interact(rect, "canvas".into(), Sense::CLICK | Sense::DRAG);
        let (shift, scroll) = ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y));
        let drag = bevy::math::Vec2::from(<[f32; 2]>::from(response.drag_delta())) / ui.ctx().viewport_rect().height();
        let turns = response.dragged_by(PointerButton::Secondary);
        let slides = response.dragged_by(PointerButton::Middle);
        let zoom = if response.hovered() { (-0.003 * scroll).exp() } else { 1.0 };
        viewpoint.steer(drag * f32::from(turns && !shift), drag * f32::from(slides || (turns && shift)), zoom);
        viewpoint.off_centre = <[f32; 2]>::from(ui.ctx().viewport_rect().center() - rect.center()).into();
        Self { camera, response, painter: ui.painter_at(rect) }
    }

    fn place(&self, point: Vec3) -> Option<Pos2> {
        self.camera.0.world_to_viewport(self.camera.1, point).ok().map(|at| egui::pos2(at.x, at.y))
    }

    /// The index of the one of `points` that is nearest to a place on the screen, within a `reach`.
    fn pick(&self, points: impl Iterator<Item = Vec3>, at: Pos2, reach: f32) -> Option<usize> {
        let gaps = points.enumerate().filter_map(|(index, point)| Some((index, self.place(point)?.distance(at))));
        gaps.filter(|gap| gap.1 < reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|gap| gap.0)
    }

    /// The same, as a distance along a track.
    fn pick_along(&self, track: &Track, at: Pos2, reach: f32) -> Option<f64> {
        let distance = |step: usize| track.length() * step as f64 / 2000.0;
        self.pick((0..=2000).map(|step| track.position(distance(step)).to_bevy()), at, reach).map(distance)
    }

    /// How far a point that was at `origin` has been dragged.
    fn shift(&self, origin: Vec3, [from, to]: [Pos2; 2], lock: Lock) -> Option<Vec3> {
        let sight = *self.camera.1.forward();
        let normal = match lock {
            Lock::Level if sight.y.abs() > 0.1 => Vec3::Y,
            Lock::Axis(axis) => sight.reject_from(axis),
            _ => sight,
        };
        let plane = InfinitePlane3d { normal: Dir3::new(normal).ok()? };
        let meet = |at: Pos2| {
            self.camera
                .0
                .viewport_to_world(self.camera.1, bevy::math::vec2(at.x, at.y))
                .ok()?
                .plane_intersection_point(origin, plane)
        };
        let shift = meet(to)? - meet(from)?;
        Some(if let Lock::Axis(axis) = lock { shift.project_onto(axis) } else { shift })
    }

    pub fn edit(&self, ui: &Ui, editor: &mut Editor, game: &mut Game) {
        let id = ui.id().with("press");
        // The place of the press is gone by the frame of the release.
        let press = ui
            .input(|input| input.pointer.press_origin())
            .inspect(|&press| _ = ui.data_mut(|data| data.insert_temp(id, press)));
        let stroke = press
            .or_else(|| ui.data(|data| data.get_temp(id)))
            .zip(self.response.interact_pointer_pos())
            .map(<[Pos2; 2]>::from);
        match editor.tool {
            Some(tool) => stroke.into_iter().for_each(|stroke| _ = self.lay(&TOOLS[tool], stroke, editor, game)),
            None => _ = self.move_points(stroke, editor, game),
        }
        self.mark(editor, game);
    }

    fn move_points(&self, stroke: Option<[Pos2; 2]>, editor: &mut Editor, game: &mut Game) -> Option<()> {
        let (placement, points) = points(editor, game)?;
        let is_dragging = self.response.dragged_by(PointerButton::Primary);
        if self.response.clicked() || (is_dragging && self.response.drag_started()) {
            editor.point = self.pick(points.iter().copied(), stroke?[0], REACH);
            editor.grabbed = editor.point.map(|index| points[index]);
        }
        let to_file = |point: Vec3| placement.inverse().transform_point3(point.to_core().as_dvec3());
        if self.response.double_clicked() && editor.point.is_none() {
            let track = game.stage.tracks.get(TrackId(editor.track))?;
            let distance = self.pick_along(track, stroke?[1], 2.0 * REACH)?;
            let passed = points
                .iter()
                .skip(1)
                .scan(0.0, |hint, point| Some(next_place(track, hint, *point)))
                .take_while(|&at| at < distance)
                .count();
            editor.add_point(game, passed + 1, to_file(track.position(distance).to_bevy()).to_array());
        } else if is_dragging && (self.response.drag_started() || self.response.drag_delta() != egui::Vec2::ZERO) {
            let (index, origin) = editor.point.zip(editor.grabbed)?;
            let old = editor.entry(game)?.points.get(index)?.at;
            let from = to_file(origin);
            let to = to_file(origin + self.shift(origin, stroke?, editor.lock)?);
            // An axis that the drag is not along keeps the number that it was written with.
            let new = std::array::from_fn(|axis| {
                if (to - from)[axis].abs() < 1e-3 * (to - from).length() {
                    old[axis]
                } else {
                    (to[axis] * 100.0).round() / 100.0
                }
            });
            game.edit(|text| text.set_position(&editor.path(&format!("points.{index}")), new));
        }
        Some(())
    }

    fn lay(&self, tool: &Tool, stroke: [Pos2; 2], editor: &Editor, game: &mut Game) -> Option<()> {
        let track = game.stage.tracks.get(TrackId(editor.track)).filter(|_| editor.entry(game).is_some())?;
        let start = self.pick_along(track, stroke[0], 3.0 * REACH)?;
        let end = self.pick_along(track, stroke[1], f32::INFINITY)?;
        let (from, to) = if track.ahead(start, end) > 0.0 { (start, end) } else { (end, start) };
        if self.response.dragged_by(PointerButton::Primary) {
            let line =
                (0..=60).map(|step| track.position(from + track.ahead(from, to) * f64::from(step) / 60.0).to_bevy());
            self.painter.line(line.filter_map(|point| self.place(point)).collect(), Stroke::new(6.0, ACCENT));
        }
        if self.response.drag_stopped_by(PointerButton::Primary) && track.ahead(from, to) >= 2.0 {
            let list = editor.path(if tool.kind == Kind::Road { "zones" } else { "ride" });
            let value = format!("{{ {}, from = {}, to = {} }}", tool.keys, from.floor(), to.floor()).parse().ok()?;
            game.edit(|text| text.insert(&list, usize::MAX, value));
        }
        Some(())
    }

    /// The track's line, which shows from any distance; its points; and the faults.
    fn mark(&self, editor: &Editor, game: &Game) {
        let tracks = &game.stage.tracks;
        if let Some(track) = tracks.get(TrackId(editor.track)) {
            let line: Vec<_> = (0..=600)
                .map(|step| self.place(track.position(track.length() * f64::from(step) / 600.0).to_bevy()))
                .collect();
            for run in line.split(Option::is_none) {
                self.painter
                    .line(run.iter().flatten().copied().collect(), Stroke::new(1.5, Color32::from_rgb(255, 226, 160)));
            }
        }
        let points = points(editor, game).map(|it| it.1).unwrap_or_default();
        let mut last = Pos2::ZERO;
        for (index, at) in points.into_iter().enumerate().filter_map(|(index, point)| Some((index, self.place(point)?)))
        {
            let is_chosen = editor.point == Some(index);
            // A dense track shows more of its points as the camera nears.
            if is_chosen || at.distance(last) > 8.0 {
                self.painter.circle(
                    at,
                    if is_chosen { 7.0 } else { 4.5 },
                    if is_chosen { ACCENT } else { Color32::WHITE },
                    Stroke::new(1.5, Color32::BLACK),
                );
                last = at;
            }
        }
        for (train, frame) in
            game.sim.ride().trains().iter().filter_map(|train| Some((train, train.frame(game.sim.tracks())?)))
        {
            let colour = super::graph::COLOURS[usize::from(train.is_ghost())];
            if let Some(at) = self.place(frame.position.to_bevy()) {
                self.painter.circle_stroke(at, 9.0, Stroke::new(2.0, colour));
            }
        }
        for (fault, number) in editor.faults.iter().zip(1..=20) {
            let Some(at) =
                tracks.get(fault.track).and_then(|track| self.place(track.position(fault.distance).to_bevy()))
            else {
                continue;
            };
            let badge = at - egui::vec2(0.0, 24.0);
            self.painter.line_segment([at, badge], Stroke::new(2.0, ALARM));
            self.painter.circle_filled(badge, 9.0, ALARM);
            self.painter.text(badge, Align2::CENTER_CENTER, number, FontId::proportional(12.0), Color32::BLACK);
        }
    }
}

/// How the chosen track is placed, and its points in the world, if they are in the scene's own text.
fn points(editor: &Editor, game: &Game) -> Option<(DAffine3, Vec<Vec3>)> {
    let entry = editor.entry(game).filter(|_| game.draft.text().count(&editor.path("points")) > 0)?;
    let placement = entry.placement().ok()?;
    Some((placement, entry.points.iter().map(|point| placement.transform_point3(point.at).to_bevy()).collect()))
}

/// The distance of a track's next `point`, which is about its gap from the `last` one's further on.
fn next_place(track: &Track, last: &mut f64, point: Vec3) -> f64 {
    let point = point.to_core().as_dvec3();
    *last = track.place_near(point, *last + track.position(*last).distance(point)).distance;
    *last
}
