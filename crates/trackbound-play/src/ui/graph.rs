//! Graphs to read, and graphs to drag.

use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, Response, Sense, Stroke, Ui, emath, pos2, vec2};

use super::ACCENT;

pub const COLOURS: [Color32; 3] = [ACCENT, Color32::from_rgb(90, 190, 255), Color32::from_rgb(140, 220, 130)];

/// A box on the screen with a scale.
pub struct Graph {
    response: Response,
    painter: egui::Painter,
    to_screen: emath::RectTransform,
}

/// The box that holds some points and the origin, with a little to spare.
pub fn extent<'a>(points: impl IntoIterator<Item = &'a [f64; 2]>) -> Rect {
    let mut extent = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    for &[x, y] in points {
        extent.extend_with(pos2(x as f32, y as f32));
    }
    // The legend goes over the top.
    extent.with_min_y(extent.top() - 0.08 * extent.height()).with_max_y(extent.bottom() + 0.28 * extent.height())
}

impl Graph {
    /// Its `legend` names each series, in the order of the [`COLOURS`].
    pub fn new(ui: &mut Ui, height: f32, extent: Rect, legend: &[&str]) -> Self {
        let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), height), Sense::click());
        let inner = response.rect.shrink2(vec2(6.0, 3.0));
        let inner = inner.with_min_x(inner.left() + 26.0);
        let to_screen =
            emath::RectTransform::from_to(extent, Rect::from_min_max(inner.left_bottom(), inner.right_top()));
        painter.rect_filled(response.rect, 4, Color32::from_black_alpha(140));
        let rough = extent.height() * 24.0 / height;
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|digit| digit * 10_f32.powf(rough.log10().floor()))
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(1.0);
        for value in ((extent.top() / step).ceil() as i32..=(extent.bottom() / step) as i32)
            .take(12)
            .map(|line| line as f32 * step)
        {
            let y = (to_screen * pos2(0.0, value)).y;
            painter.hline(inner.x_range(), y, Stroke::new(1.0, Color32::from_gray(if value == 0.0 { 95 } else { 48 })));
            painter.text(
                pos2(inner.left() - 4.0, y),
                Align2::RIGHT_CENTER,
                emath::format_with_minimum_decimals(value.into(), 0),
                FontId::proportional(10.0),
                Color32::GRAY,
            );
        }
        let mut corner = inner.right_top();
        for (name, colour) in legend.iter().zip(COLOURS).rev() {
            corner.x -= painter.text(corner, Align2::RIGHT_TOP, name, FontId::proportional(11.0), colour).width() + 8.0;
        }
        Self { response, painter, to_screen }
    }

    fn place(&self, [x, y]: [f64; 2]) -> Pos2 {
        self.to_screen * pos2(x as f32, y as f32)
    }

    fn value(&self, at: Pos2) -> [f64; 2] {
        let value = self.to_screen.inverse() * at;
        [value.x, value.y].map(f64::from)
    }

    pub fn line(&self, points: &[[f64; 2]], colour: Color32) {
        self.painter.line(points.iter().map(|&point| self.place(point)).collect(), Stroke::new(1.5, colour));
    }

    pub fn cursor(&self, x: f64) {
        self.painter.vline(self.place([x, 0.0]).x, self.response.rect.y_range(), Stroke::new(1.0, Color32::WHITE));
    }

    /// Draws several series on one scale.
    pub fn of(ui: &mut Ui, height: f32, series: &[Vec<[f64; 2]>], legend: &[&str]) -> Self {
        let graph = Self::new(ui, height, extent(series.iter().flatten()), legend);
        for (points, colour) in series.iter().zip(COLOURS).rev() {
            graph.line(points, colour);
        }
        graph
    }
}

/// What the user did to a curve.
pub enum Change {
    Move(usize, [f64; 2]),
    Add([f64; 2]),
    Remove(usize),
}

/// A `line` with `handles` to drag. A double click adds one, and a right click takes one away. It always shows the point
/// `reach`, and keeps its scale during a drag.
pub fn editable(ui: &mut Ui, name: &str, line: &[[f64; 2]], handles: &[[f64; 2]], reach: [f64; 2]) -> Option<Change> {
    let id = ui.id().with(name);
    let fitted = extent(line.iter().chain(&[reach]));
    let fitted = fitted.with_max_x(1.1 * fitted.right());
    let is_dragging = ui.input(|input| input.pointer.any_down());
    let extent = ui.data_mut(|data| {
        let extent = data.get_temp(id).filter(|_| is_dragging).unwrap_or(fitted);
        data.insert_temp(id, extent);
        extent
    });
    let graph = Graph::new(ui, 96.0, extent, &[name]);
    graph.line(line, ACCENT);
    let round = |value: [f64; 2]| value.map(|part| (part * 100.0).round() / 100.0);
    let mut change = graph
        .response
        .interact_pointer_pos()
        .filter(|_| graph.response.double_clicked())
        .map(|at| Change::Add(round(graph.value(at))));
    for (index, &point) in handles.iter().enumerate() {
        let handle = ui.interact(
            Rect::from_center_size(graph.place(point), vec2(14.0, 14.0)),
            id.with(index),
            Sense::click_and_drag(),
        );
        graph.painter.circle_filled(graph.place(point), if handle.hovered() { 6.0 } else { 4.0 }, Color32::WHITE);
        let moved = handle.interact_pointer_pos().filter(|_| handle.drag_delta() != egui::Vec2::ZERO);
        change = moved
            .map(|at| Change::Move(index, round(graph.value(at))))
            .or(handle.secondary_clicked().then_some(Change::Remove(index)))
            .or(change);
        handle.on_hover_text(format!("{:.2}, {:.2}", point[0], point[1]));
    }
    change
}
