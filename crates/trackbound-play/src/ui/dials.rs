//! What is written over the world while driving.

use bevy_egui::egui::{self, Align2, Color32, RichText, Sense, Stroke, Ui, vec2};
use trackbound::sim::Racer;

use super::{ACCENT, ALARM, SHADE};
use crate::Game;
use crate::input::HELP;

/// A dark card in a corner of what the panels have left.
fn card(ui: &Ui, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let at = corner.pos_in_rect(&ui.available_rect_before_wrap().shrink(12.0));
    egui::Area::new(egui::Id::new(corner)).pivot(corner).fixed_pos(at).interactable(false).show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        egui::Frame::new().fill(SHADE).corner_radius(8).inner_margin(10).show(ui, contents);
    });
}

fn clock(seconds: Option<f64>) -> RichText {
    let text = seconds
        .map(|seconds| (seconds * 100.0).round() as u64)
        .map(|time| format!("{}:{:02}.{:02}", time / 6000, time / 100 % 60, time % 100));
    RichText::new(text.unwrap_or_else(|| "-".to_owned())).monospace().size(15.0)
}

pub fn draw(ui: &Ui, game: &Game, shows_help: bool, shows_pause: bool) {
    if let Some(reading) = game.reading() {
        card(ui, Align2::RIGHT_BOTTOM, |ui| {
            _ = ui.horizontal(|ui| (g_meter(ui, reading), ui.vertical(|ui| speed(ui, game, reading[0]))))
        });
    }
    if let Some(racer) = game.racer().filter(|racer| racer.timing().is_some()) {
        card(ui, Align2::LEFT_TOP, |ui| race(ui, game, racer));
    }
    if shows_help {
        card(ui, Align2::LEFT_BOTTOM, |ui| {
            egui::Grid::new("help").spacing([12.0, 0.0]).min_row_height(15.0).show(ui, |ui| {
                for [action, keys, buttons] in HELP {
                    _ = (ui.label(*action), ui.colored_label(ACCENT, *keys), ui.weak(*buttons));
                    ui.end_row();
                }
            });
        });
    }
    let is_wrong_way = game.racer().and_then(Racer::laps).is_some_and(|(_, laps)| laps.is_wrong_way());
    let banner = match game.sim.countdown() {
        _ if game.is_paused && shows_pause => Some("Paused".to_owned()),
        0.0 => is_wrong_way.then(|| "Wrong way".to_owned()),
        seconds => Some(seconds.ceil().to_string()),
    };
    if let Some(text) = banner {
        card(ui, Align2::CENTER_TOP, |ui| _ = ui.label(RichText::new(text).size(40.0).color(ACCENT)));
    }
}

/// The last news, or the last error, until it is dismissed.
pub fn notice(ui: &Ui, game: &mut Game) {
    let Some((text, is_error)) = game.notice.clone() else { return };
    let room = ui.available_rect_before_wrap().shrink(12.0);
    egui::Area::new("notice".into())
        .order(egui::Order::Tooltip)
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(room.right_top())
        .show(ui.ctx(), |ui| {
            egui::Frame::new().fill(SHADE).corner_radius(8).inner_margin(10).show(ui, |ui| {
                ui.set_max_width(420.0);
                let label = egui::Label::new(RichText::new(text).color(if is_error { ALARM } else { Color32::WHITE }))
                    .sense(Sense::click());
                game.notice.take_if(|_| ui.add(label).on_hover_text("Click to dismiss").clicked());
            });
        });
}

fn speed(ui: &mut Ui, game: &Game, speed: f64) {
    ui.label(RichText::new(format!("{:3.0}", speed * 3.6)).monospace().size(42.0).color(Color32::WHITE));
    let vehicle = game.racer().map(Racer::vehicle);
    ui.label(format!("km/h   {}", vehicle.map_or("rail", |vehicle| vehicle.state().name())));
    if let Some((gear, rpm)) = vehicle.and_then(|vehicle| vehicle.gear().zip(vehicle.rpm())) {
        ui.colored_label(
            ACCENT,
            format!("{}   {rpm:.0} rpm", if gear < 0 { "Reverse".to_owned() } else { format!("Gear {gear}") }),
        );
    }
}

/// The dot goes where the rider is thrown. Each ring is 1 g, and the number is the vertical g.
fn g_meter(ui: &mut Ui, [_, vertical, lateral, longitudinal]: [f64; 4]) {
    const RING: f32 = 17.0;

    let (rect, _) = ui.allocate_exact_size(vec2(4.0 * RING + 8.0, 4.0 * RING + 18.0), Sense::hover());
    let centre = rect.center() - vec2(0.0, 7.0);
    let painter = ui.painter();
    for g in [1.0, 2.0] {
        painter.circle_stroke(centre, g * RING, Stroke::new(1.0, Color32::GRAY));
    }
    let thrown = vec2(-lateral as f32, longitudinal as f32);
    painter.circle_filled(centre + thrown * RING * (2.0 / thrown.length()).min(1.0), 4.5, ACCENT);
    painter.text(
        rect.center_bottom(),
        Align2::CENTER_BOTTOM,
        format!("{:.1} g", (vertical * 10.0).round() / 10.0 + 0.0),
        egui::FontId::monospace(12.0),
        Color32::WHITE,
    );
}

fn race(ui: &mut Ui, game: &Game, player: &Racer) {
    let Some(timing) = player.timing() else { return };
    let lap = game
        .sim
        .rules()
        .laps
        .map_or(format!("Lap {}", timing.laps() + 1), |all| format!("Lap {} of {all}", all.min(timing.laps() + 1)));
    ui.label(RichText::new(lap).size(20.0).color(ACCENT));
    egui::Grid::new("times").show(ui, |ui| {
        let finish = player.finish_time().map(|time| ("Finished", Some(time)));
        for (name, time) in [("Time", Some(timing.running())), ("Last", timing.last()), ("Best", timing.best())]
            .into_iter()
            .chain(finish)
        {
            _ = (ui.label(name), ui.label(clock(time)));
            ui.end_row();
        }
    });
    let standings = game.sim.standings();
    for (racer, place) in standings
        .iter()
        .filter_map(|&id| game.sim.racer(id))
        .zip(1..=12)
        .filter(|_| game.opponents() > 0 || game.sim.rules().laps.is_some())
    {
        let is_player = racer.id() == player.id();
        ui.colored_label(
            if is_player { ACCENT } else { Color32::LIGHT_GRAY },
            format!("{place:2}  {}", if is_player { "You" } else { racer.name() }),
        );
    }
}
