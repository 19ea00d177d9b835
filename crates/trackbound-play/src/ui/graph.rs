//! Graphs to read, and graphs to drag.

use bevy_egui::egui::{self, Color32, FontId, Rect, RichText, Sense, Ui, Vec2};
use egui_plot::{AxisHints, GridInput, Line, Plot, PlotBounds, PlotPoint, VLine, uniform_grid_spacer};
use trackbound_tools::edit::{CurveEdit, Reading};

use super::theme::{ACCENT, SERIES_COLOURS};

/// The height of a graph to read, in points.
const READING_HEIGHT: f32 = 64.0;
/// The height of a graph to drag, in points.
const CURVE_HEIGHT: f32 = 96.0;
/// The width of the numbers beside a graph, in points. It keeps graphs that are above each other in line.
const AXIS_WIDTH: f32 = 26.0;
/// The lines of a grid are at least this many points apart.
const LEAST_GRID_GAP: f32 = 16.0;
/// Lines that are nearer than this many points are drawn fainter.
const GRID_FADE_GAP: f32 = 300.0;
/// The size of the square in which a handle can be grabbed, in points.
const HANDLE_SIZE: f32 = 14.0;
/// The room that is left round a curve, as a share of its size.
const CURVE_MARGIN: Vec2 = Vec2::splat(0.1);

/// One line of a graph.
pub struct Series {
    pub name: &'static str,
    pub points: Vec<[f64; 2]>,
}

impl Series {
    /// The speed in some `samples`, each of which has its place on the horizontal axis.
    pub fn speed(name: &'static str, samples: &[(f64, Reading)]) -> Self {
        Self { name, points: samples.iter().map(|(x, reading)| [*x, reading.speed]).collect() }
    }

    /// The three loads in some `samples`.
    pub fn g_forces(samples: &[(f64, Reading)]) -> [Self; 3] {
        let names = ["vertical g", "lateral", "longitudinal"];
        let points = |axis: usize| samples.iter().map(|(x, reading)| [*x, reading.g_force[axis]]).collect();
        [0, 1, 2].map(|axis| Self { name: names[axis], points: points(axis) })
    }
}

/// A plot that the mouse can neither move nor zoom.
fn fixed_plot<'a>(name: &str, height: f32) -> Plot<'a> {
    Plot::new(name)
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .grid_spacing(LEAST_GRID_GAP..=GRID_FADE_GAP)
        .x_grid_spacer(uniform_grid_spacer(round_steps))
        .y_grid_spacer(uniform_grid_spacer(round_steps))
        .custom_x_axes(vec![small_labels(AxisHints::new_x())])
        .custom_y_axes(vec![small_labels(AxisHints::new_y()).min_thickness(AXIS_WIDTH)])
}

/// An axis with small numbers on every line of the grid.
fn small_labels(axis: AxisHints<'_>) -> AxisHints<'_> {
    axis.tick_label_font(FontId::proportional(10.0)).label_spacing(0.0..=LEAST_GRID_GAP)
}

/// The step between the lines of a grid: 1, 2 or 5 times a power of ten. The plot's own steps are powers of ten, which
/// leave a low graph with no number but 0.
fn round_steps(grid: GridInput) -> [f64; 3] {
    let power = 10_f64.powf(grid.base_step_size.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|digit| digit * power);
    [steps.into_iter().find(|&step| step >= grid.base_step_size).unwrap_or(10.0 * power); 3]
}

/// Draws up to three `series` on one scale, under their names. A `cursor` marks a place on the horizontal axis.
pub fn show<const N: usize>(ui: &mut Ui, series: [Series; N], cursor: Option<f64>) {
    ui.horizontal(|ui| {
        for (series, colour) in series.iter().zip(SERIES_COLOURS) {
            ui.label(RichText::new(series.name).small().color(colour));
        }
    });
    let plot = fixed_plot(series[0].name, READING_HEIGHT).show_axes([false, true]).show_grid([false, true]);
    plot.include_x(0.0).include_y(0.0).include_y(1.0).set_margin_fraction(egui::vec2(0.0, 0.1)).show(ui, move |plot| {
        // The first series is drawn last, so that it is on top.
        for (series, colour) in series.into_iter().zip(SERIES_COLOURS).rev() {
            plot.line(Line::new(series.name, series.points).color(colour));
        }
        if let Some(x) = cursor {
            plot.vline(VLine::new("", x).color(Color32::WHITE));
        }
    });
}

/// Draws a `line` with `handles` to drag, and gives what was done to them. A double click adds one, and a right click
/// takes one away. The graph always shows the point `far_corner`.
pub fn edit(
    ui: &mut Ui,
    name: &str,
    line: &[[f64; 2]],
    handles: &[[f64; 2]],
    far_corner: [f64; 2],
) -> Option<CurveEdit> {
    let id = ui.id().with(name);
    let bounds = steady_bounds(ui, id, line.iter().chain([&far_corner]));
    ui.label(RichText::new(name).small().color(ACCENT));
    let points = line.to_vec();
    let plot = fixed_plot(name, CURVE_HEIGHT).sense(Sense::click()).show_x(false).show_y(false).show(ui, move |plot| {
        plot.set_plot_bounds(bounds);
        plot.line(Line::new("", points).color(ACCENT));
    });
    let value_under_pointer = |response: &egui::Response| {
        let value = plot.transform.value_from_position(response.interact_pointer_pos()?);
        Some([value.x, value.y])
    };

    let mut edit = None;
    if plot.response.double_clicked() {
        edit = value_under_pointer(&plot.response).map(CurveEdit::Add);
    }
    for (index, &[x, y]) in handles.iter().enumerate() {
        let centre = plot.transform.position_from_point(&PlotPoint::new(x, y));
        let area = Rect::from_center_size(centre, Vec2::splat(HANDLE_SIZE));
        let handle = ui.interact(area, id.with(index), Sense::click_and_drag());
        ui.painter().circle_filled(centre, if handle.hovered() { 6.0 } else { 4.0 }, Color32::WHITE);
        if handle.drag_delta() != Vec2::ZERO {
            edit = value_under_pointer(&handle).map(|to| CurveEdit::Move(index, to));
        } else if handle.secondary_clicked() {
            edit = Some(CurveEdit::Remove(index));
        }
        handle.on_hover_text(format!("{x:.2}, {y:.2}"));
    }
    edit
}

/// Bounds that hold some `points` and the unit square. They stay as they were during a drag, or the point under the
/// pointer would run away.
fn steady_bounds<'a>(ui: &Ui, id: egui::Id, points: impl Iterator<Item = &'a [f64; 2]>) -> PlotBounds {
    let mut fitted = PlotBounds::from_min_max([0.0, 0.0], [1.0, 1.0]);
    for &[x, y] in points {
        fitted.extend_with(&PlotPoint::new(x, y));
    }
    fitted.add_relative_margin_x(CURVE_MARGIN);
    fitted.add_relative_margin_y(CURVE_MARGIN);
    let is_dragging = ui.input(|input| input.pointer.any_down());
    ui.data_mut(|data| {
        let bounds = data.get_temp_mut_or(id, fitted);
        if !is_dragging {
            *bounds = fitted;
        }
        *bounds
    })
}
