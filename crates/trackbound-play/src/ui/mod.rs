//! The menus, the panels and the dials.

mod canvas;
mod dialog;
mod dials;
mod editor;
mod graph;
mod menu;
mod tuning;

use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowCloseRequested};
use bevy_egui::egui::{self, Color32};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};
use dialog::{Dialogs, Leaving};

use crate::view::{Shot, Viewpoint};
use crate::{Game, Mode};

const ACCENT: Color32 = Color32::from_rgb(255, 176, 46);
const ALARM: Color32 = Color32::from_rgb(255, 96, 84);
/// Behind all that is written over the world.
const SHADE: Color32 = Color32::from_rgba_premultiplied(12, 15, 22, 247);

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default()).init_resource::<Desk>();
    app.add_systems(EguiPrimaryContextPass, draw).add_systems(Update, (heed_window, watch_files));
}

/// What the interface remembers.
#[derive(Resource, Default)]
struct Desk {
    dialogs: Dialogs,
    editor: editor::Editor,
    /// What the settings are searched for.
    filter: String,
    hides_help: bool,
    is_styled: bool,
}

fn draw(
    mut contexts: EguiContexts,
    (mut desk, mut game, mut viewpoint): (ResMut<Desk>, ResMut<Game>, ResMut<Viewpoint>),
    camera: Single<(&Camera, &GlobalTransform)>,
    shot: Option<Res<Shot>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let desk = &mut *desk;
    let game = &mut *game;
    if !std::mem::replace(&mut desk.is_styled, true) {
        let mut visuals = egui::Visuals::dark();
        visuals.panel_fill = SHADE.to_opaque();
        visuals.override_text_color = Some(Color32::from_gray(225));
        visuals.selection.bg_fill = Color32::from_rgb(150, 92, 10);
        context.set_visuals(visuals);
        context.global_style_mut(|style| style.animation_time = 0.0);
    }
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut egui::Ui::new(context.clone(), "window".into(), whole);

    egui::Panel::top("menu").show(ui, |ui| menu::bar(ui, game, desk, &mut viewpoint));
    let side = egui::Panel::right("panel").default_size(310.0);
    match game.mode {
        Mode::Drive => {}
        Mode::Tune => _ = side.show(ui, |ui| tuning::panel(ui, game, desk, &mut viewpoint)),
        Mode::Edit => {
            desk.editor.keep_up(game, shot.is_some());
            side.show(ui, |ui| desk.editor.panel(ui, game, &mut viewpoint));
            desk.editor.ride_graphs(ui, game);
        }
    }
    let canvas = canvas::Canvas::new(ui, *camera, &mut viewpoint);
    if game.mode == Mode::Edit {
        canvas.edit(ui, &mut desk.editor, game);
    } else {
        dials::draw(ui, game, !desk.hides_help && game.mode == Mode::Drive && shot.is_none(), shot.is_none());
    }
    if !ui.input(|input| input.pointer.any_down()) {
        game.end_edit();
    }
    dials::notice(ui, game);
    desk.dialogs.draw(context, game);
    Ok(())
}

fn heed_window(
    (mut desk, mut game): (ResMut<Desk>, ResMut<Game>),
    mut window: Single<&mut Window>,
    (mut drops, mut closings): (MessageReader<FileDragAndDrop>, MessageReader<WindowCloseRequested>),
    mut exit: MessageWriter<AppExit>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            desk.dialogs.leave(Leaving::For(path_buf.clone()), &mut game);
        }
    }
    if closings.read().count() > 0 {
        desk.dialogs.leave(Leaving::Quit, &mut game);
    }
    if desk.dialogs.has_quit {
        exit.write(AppExit::Success);
    }
    let name = game.document.scene().name.replace(char::is_control, " ");
    let star = if !game.unsaved().is_empty() { "*" } else { "" };
    let title = format!("{name}{star} - {:?} - Trackbound", game.mode);
    if window.title != title {
        window.title = title;
    }
}

fn watch_files(mut game: ResMut<Game>, time: Res<Time<Real>>, mut due: Local<f64>) {
    /// In seconds.
    const INTERVAL: f64 = 0.3;

    if time.elapsed_secs_f64() > *due {
        *due = time.elapsed_secs_f64() + INTERVAL;
        game.watch_files();
    }
}
