//! What is written over the world while driving.

use bevy_egui::egui::{self, Align2, Color32, FontId, RichText, Sense, Stroke, Ui, vec2};
use trackbound::race::Timing;
use trackbound::sim::Racer;
use trackbound::vehicle::Vehicle;
use trackbound_tools::edit::Reading;
use trackbound_tools::wording::{KMH_PER_MPS, rounded};

use super::theme::{ACCENT, ALARM, SHADE};
use crate::game::{Game, Notice};
use crate::input::HELP;

/// The gap between a card and the edge of the view, in points.
const CARD_MARGIN: f32 = 12.0;
/// The standings list this many places.
const MOST_PLACES: usize = 12;

/// The dark, rounded frame behind all that is written over the world.
fn card_frame() -> egui::Frame {
    egui::Frame::new().fill(SHADE).corner_radius(8).inner_margin(10)
}

/// An area in a `corner` of what the panels have left of the window.
fn corner_area(ui: &Ui, corner: Align2) -> egui::Area {
    let at = corner.pos_in_rect(&ui.available_rect_before_wrap().shrink(CARD_MARGIN));
    egui::Area::new(egui::Id::new(corner)).pivot(corner).fixed_pos(at)
}

/// Draws some `contents` on a card in a `corner`. The mouse passes through it.
fn card(ui: &Ui, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    corner_area(ui, corner).interactable(false).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        card_frame().show(ui, contents);
    });
}

/// Draws the speed, the g meter, the race and any banner.
pub fn draw(ui: &Ui, game: &Game, is_screenshot: bool) {
    if let Some(reading) = game.reading() {
        card(ui, Align2::RIGHT_BOTTOM, |ui| {
            ui.horizontal(|ui| {
                g_meter(ui, reading);
                ui.vertical(|ui| speedometer(ui, game, reading.speed));
            });
        });
    }
    if let Some(player) = game.racer()
        && let Some(timing) = player.timing()
    {
        card(ui, Align2::LEFT_TOP, |ui| {
            lap_times(ui, game, player, timing);
            standings(ui, game, player);
        });
    }
    if let Some(text) = banner(game, is_screenshot) {
        card(ui, Align2::CENTER_TOP, |ui| _ = ui.label(RichText::new(text).size(40.0).color(ACCENT)));
    }
}

/// The large word or number at the top of the view, if there is one.
fn banner(game: &Game, is_screenshot: bool) -> Option<String> {
    let countdown = game.sim().countdown();
    let is_wrong_way = game.racer().and_then(Racer::laps).is_some_and(|(_, laps)| laps.is_wrong_way());
    if game.playback.is_paused && !is_screenshot {
        Some("Paused".to_owned())
    } else if countdown > 0.0 {
        Some(countdown.ceil().to_string())
    } else {
        is_wrong_way.then(|| "Wrong way".to_owned())
    }
}

/// Draws the list of the keys and the buttons.
pub fn draw_help(ui: &Ui) {
    card(ui, Align2::LEFT_BOTTOM, |ui| {
        egui::Grid::new("help").spacing([12.0, 0.0]).min_row_height(15.0).show(ui, |ui| {
            for &[action, keys, buttons] in HELP {
                ui.label(action);
                ui.colored_label(ACCENT, keys);
                ui.weak(buttons);
                ui.end_row();
            }
        });
    });
}

/// Draws the last news or the last error, until it is clicked.
pub fn draw_notice(ui: &Ui, game: &mut Game) {
    let Some(Notice { text, is_error }) = game.notice.clone() else { return };
    let text = RichText::new(text).color(if is_error { ALARM } else { Color32::WHITE });
    corner_area(ui, Align2::RIGHT_TOP).order(egui::Order::Tooltip).show(ui.ctx(), |ui| {
        card_frame().show(ui, |ui| {
            ui.set_max_width(420.0);
            if ui.add(egui::Label::new(text).sense(Sense::click())).on_hover_text("Click to dismiss").clicked() {
                game.notice = None;
            }
        });
    });
}

fn speedometer(ui: &mut Ui, game: &Game, speed: f64) {
    ui.label(RichText::new(format!("{:3.0}", speed * KMH_PER_MPS)).monospace().size(42.0).color(Color32::WHITE));
    let vehicle = game.racer().map(Racer::vehicle);
    ui.label(format!("km/h   {}", vehicle.map_or("rail", |vehicle| vehicle.state().name())));
    if let Some((gear, rpm)) = vehicle.and_then(|vehicle| vehicle.gear().zip(vehicle.rpm())) {
        let gear = match gear {
            ..0 => "Reverse".to_owned(),
            0 => "Neutral".to_owned(),
            _ => format!("Gear {gear}"),
        };
        ui.colored_label(ACCENT, format!("{gear}   {rpm:.0} rpm"));
    }
    if let Some(tier) = vehicle.map(Vehicle::drift_tier).filter(|&tier| tier > 0) {
        ui.colored_label(ACCENT, format!("Drift tier {tier}"));
    }
    if let Some(seconds) = vehicle.map(Vehicle::boost_left).filter(|&seconds| seconds > 0.0) {
        ui.colored_label(ACCENT, format!("Boost {seconds:.1} s"));
    }
}

/// Draws a dot that goes where the rider is thrown. Each ring is 1 g, and the number is the vertical g.
fn g_meter(ui: &mut Ui, reading: Reading) {
    const POINTS_PER_G: f32 = 17.0;
    const OUTER_RING_G: f32 = 2.0;

    let [vertical, lateral, longitudinal] = reading.g_force;
    let diameter = 2.0 * OUTER_RING_G * POINTS_PER_G;
    let (rect, _) = ui.allocate_exact_size(vec2(diameter + 8.0, diameter + 18.0), Sense::hover());
    let centre = rect.center() - vec2(0.0, 7.0);
    let painter = ui.painter();
    for g in [1.0, OUTER_RING_G] {
        painter.circle_stroke(centre, g * POINTS_PER_G, Stroke::new(1.0, Color32::GRAY));
    }
    let thrown = vec2(-lateral as f32, longitudinal as f32);
    let within_ring = thrown * (OUTER_RING_G / thrown.length()).min(1.0);
    painter.circle_filled(centre + within_ring * POINTS_PER_G, 4.5, ACCENT);
    let text = format!("{:.1} g", rounded(vertical, 1));
    painter.text(rect.center_bottom(), Align2::CENTER_BOTTOM, text, FontId::monospace(12.0), Color32::WHITE);
}

fn lap_times(ui: &mut Ui, game: &Game, player: &Racer, timing: &Timing) {
    let lap = timing.laps() + 1;
    let heading = match game.sim().rules().laps {
        Some(all) => format!("Lap {} of {all}", lap.min(all)),
        None => format!("Lap {lap}"),
    };
    ui.label(RichText::new(heading).size(20.0).color(ACCENT));
    let mut times = vec![("Time", Some(timing.running())), ("Last", timing.last()), ("Best", timing.best())];
    if player.finish_time().is_some() {
        times.push(("Finished", player.finish_time()));
    }
    egui::Grid::new("times").show(ui, |ui| {
        for (name, time) in times {
            ui.label(name);
            ui.label(RichText::new(time.map_or("-".to_owned(), lap_clock)).monospace().size(15.0));
            ui.end_row();
        }
    });
}

/// A time in `seconds`, to a hundredth: "1:07.35".
fn lap_clock(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

/// Draws the order of the field, if there is a race.
fn standings(ui: &mut Ui, game: &Game, player: &Racer) {
    let sim = game.sim();
    if game.lineup().opponents == 0 && sim.rules().laps.is_none() {
        return;
    }
    let racers = sim.standings().into_iter().filter_map(|id| sim.racer(id));
    for (racer, place) in racers.zip(1..=MOST_PLACES) {
        if racer.id() == player.id() {
            ui.colored_label(ACCENT, format!("{place:2}  You"));
        } else {
            ui.colored_label(Color32::LIGHT_GRAY, format!("{place:2}  {}", racer.name()));
        }
    }
}
