//! The live time gap to the rival.

use bevy_egui::egui::{self, Align2, Color32, RichText, Ui};
use trackbound_tools::wording::signed_seconds;

use super::theme::{ALARM, SHADE};
use crate::game::Game;

/// The colour of a lead.
const AHEAD: Color32 = Color32::from_rgb(140, 220, 130);
/// The gap is drawn this many points below the top of the view.
const MARGIN: f32 = 12.0;

/// Draws the gap at the top of the view, if there is a rival.
pub fn draw(ui: &Ui, game: &Game) {
    let Some(gap) = game.rival().and_then(|rival| rival.gap()) else { return };
    let top = ui.available_rect_before_wrap().center_top() + egui::vec2(0.0, MARGIN);
    let colour = if gap > 0.0 { ALARM } else { AHEAD };
    let area =
        egui::Area::new("gap".into()).pivot(Align2::CENTER_TOP).fixed_pos(top).interactable(false).fade_in(false);
    area.show(ui.ctx(), |ui| {
        egui::Frame::new().fill(SHADE).corner_radius(6).inner_margin(8).show(ui, |ui| {
            let text = RichText::new(format!("Rival {}", signed_seconds(gap))).monospace().size(20.0).color(colour);
            ui.add(egui::Label::new(text).extend());
        });
    });
}
