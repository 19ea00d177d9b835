//! The interface's colours, and the small widgets that every panel uses.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Color32, Context, DragValue, Key, Modifiers, Ui};

/// The colour of what is chosen or important.
pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 46);
/// The colour of errors and faults.
pub const ALARM: Color32 = Color32::from_rgb(255, 96, 84);
/// The colour behind all that is written over the world.
pub const SHADE: Color32 = Color32::from_rgba_premultiplied(12, 15, 22, 247);
/// The colours of a graph's series, in order.
pub const SERIES_COLOURS: [Color32; 3] = [ACCENT, Color32::from_rgb(90, 190, 255), Color32::from_rgb(140, 220, 130)];

/// Gives a `context` the playground's look.
pub fn apply(context: &Context) {
    let mut visuals = egui::Visuals::dark();
    visuals.panel_fill = SHADE.to_opaque();
    visuals.override_text_color = Some(Color32::from_gray(225));
    visuals.selection.bg_fill = Color32::from_rgb(150, 92, 10);
    context.set_visuals(visuals);
    context.global_style_mut(|style| style.animation_time = 0.0);
}

/// Whether a shortcut was pressed in this frame. Nothing else then sees it.
pub fn is_pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(modifiers, key))
}

/// Draws a box for a `number`, and gives the new number if it was changed. Each pixel of a drag changes it by a share
/// of itself, and by no less than `least_step`.
pub fn number_box(
    ui: &mut Ui,
    name: &str,
    mut number: f64,
    range: RangeInclusive<f64>,
    least_step: f64,
) -> Option<f64> {
    const SHARE_PER_PIXEL: f64 = 0.005;

    let speed = (SHARE_PER_PIXEL * number.abs()).max(least_step);
    let field = DragValue::new(&mut number)
        .prefix(if name.is_empty() { String::new() } else { format!("{name} ") })
        .range(range)
        .clamp_existing_to_range(false)
        .speed(speed)
        .max_decimals(5)
        .update_while_editing(false);
    ui.add(field).changed().then_some(number)
}
