//! The menus, the panels and the dials.

mod canvas;
mod dialog;
mod dials;
mod editor;
mod gap;
mod graph;
mod menu;
mod preview;
mod selection;
mod theme;
mod tuning;

use bevy::prelude::*;
use bevy::window::{FileDragAndDrop, WindowCloseRequested};
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui};
use trackbound_tools::edit::Session;

use crate::game::{Game, Mode};
use crate::view::{Shot, Viewpoint};
use canvas::Canvas;
use dialog::{Departure, Dialogs};
use preview::Preview;
use selection::Selection;

/// The width that the side panel starts with, in points.
const PANEL_WIDTH: f32 = 310.0;
/// The scene's files are looked at this often, in seconds.
const WATCH_INTERVAL: f64 = 0.3;

pub fn plugin(app: &mut App) {
    app.add_plugins(EguiPlugin::default());
    app.init_resource::<UiState>();
    app.add_systems(EguiPrimaryContextPass, draw);
    app.add_systems(Update, (handle_window_events, update_title, watch_files));
}

/// What the interface remembers from frame to frame.
#[derive(Resource, Default)]
struct UiState {
    dialogs: Dialogs,
    selection: Selection,
    preview: Preview,
    /// The text that the settings are searched for.
    search: String,
    hides_help: bool,
    has_theme: bool,
}

fn draw(
    mut contexts: EguiContexts,
    mut state: ResMut<UiState>,
    mut game: ResMut<Game>,
    mut viewpoint: ResMut<Viewpoint>,
    camera: Single<(&Camera, &GlobalTransform)>,
    shot: Option<Res<Shot>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let UiState { dialogs, selection, preview, search, hides_help, has_theme } = &mut *state;
    let game = &mut *game;
    let is_screenshot = shot.is_some();
    if !*has_theme {
        theme::apply(context);
        *has_theme = true;
    }
    let whole = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let ui = &mut egui::Ui::new(context.clone(), "window".into(), whole);

    egui::Panel::top("menu").show(ui, |ui| menu::bar(ui, game, dialogs, &mut viewpoint, hides_help));
    let side = egui::Panel::right("panel").default_size(PANEL_WIDTH);
    match game.mode() {
        Mode::Drive => {}
        Mode::Tune => _ = side.show(ui, |ui| tuning::panel(ui, game, dialogs, search, &mut viewpoint)),
        Mode::Edit => {
            preview.update(game, is_screenshot);
            selection.drop_what_is_gone(game);
            side.show(ui, |ui| editor::panel(ui, game, selection, preview, &mut viewpoint));
            preview.draw_ride_graphs(ui, game);
        }
    }
    let (camera, camera_transform) = *camera;
    let canvas = Canvas::new(ui, camera, camera_transform);
    canvas.steer_camera(ui, &mut viewpoint);
    if game.mode() == Mode::Edit {
        canvas.edit(ui, game, selection);
        canvas.draw_marks(game, selection, preview.faults());
    } else {
        dials::draw(ui, game, is_screenshot);
        gap::draw(ui, game);
    }
    if game.mode() == Mode::Drive && !*hides_help && !is_screenshot {
        dials::draw_help(ui);
    }
    if !ui.input(|input| input.pointer.any_down()) {
        game.attempt(Session::end_edit);
    }
    dials::draw_notice(ui, game);
    dialogs.draw(context, game);
    Ok(())
}

/// Opens a file that is dropped on the window, and quits when that is closed.
fn handle_window_events(
    mut state: ResMut<UiState>,
    mut game: ResMut<Game>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut close_requests: MessageReader<WindowCloseRequested>,
    mut exit: MessageWriter<AppExit>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            state.dialogs.depart(Departure::Open(path_buf.clone()), &mut game);
        }
    }
    if close_requests.read().count() > 0 {
        state.dialogs.depart(Departure::Quit, &mut game);
    }
    if state.dialogs.has_quit {
        exit.write(AppExit::Success);
    }
}

fn update_title(game: Res<Game>, mut window: Single<&mut Window>) {
    let name = game.document().scene().name.replace(char::is_control, " ");
    let unsaved_mark = if game.unsaved().is_empty() { "" } else { "*" };
    let title = format!("{name}{unsaved_mark} - {:?} - Trackbound", game.mode());
    if window.title != title {
        window.title = title;
    }
}

fn watch_files(mut game: ResMut<Game>, time: Res<Time<Real>>, mut next_look: Local<f64>) {
    if time.elapsed_secs_f64() > *next_look {
        *next_look = time.elapsed_secs_f64() + WATCH_INTERVAL;
        game.watch_files();
    }
}
