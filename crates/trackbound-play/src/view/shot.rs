//! Taking the picture that `--screenshot` asks for.

use std::error::Error;
use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use trackbound_io::{FileKind, Output};
use trackbound_tools::edit::{HZ, Session};

use crate::game::Game;

/// The last so many ticks each get a frame that is not drawn, in which the camera falls into place and tyres leave marks.
const RUN_UP: u64 = 45;
/// So many frames are then drawn, for every mesh to reach the graphics card.
const DRAWN: u64 = 3;

/// A picture that is yet to be taken.
#[derive(Resource)]
pub struct Shot {
    output: Option<Output>,
    /// How many ticks of the run-up there are to run.
    ticks: u64,
    /// How many frames are left until the picture.
    frames: u64,
}

impl Shot {
    /// Starts the file, and runs the game up to just before `seconds`. With `force` it may replace any file.
    pub fn new(path: &Path, game: &mut Game, seconds: f64, force: bool) -> Result<Self, String> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
            return Err(format!("--screenshot: {} must end in .png", path.display()));
        }
        let mut output = Output::create(path).map_err(|error| error.to_string())?;
        if !force {
            output =
                output.replacing_only(FileKind::Screenshot).map_err(|error| format!("{error}; --force replaces it"))?;
        }
        let ticks = (seconds * HZ).round() as u64;
        game.playback.is_automatic = true;
        for _ in RUN_UP..ticks {
            game.attempt(Session::tick);
        }
        game.playback.is_paused = true;
        Ok(Self { output: Some(output), ticks: ticks.min(RUN_UP), frames: RUN_UP + DRAWN })
    }
}

pub fn take(mut commands: Commands, mut shot: ResMut<Shot>, mut game: ResMut<Game>, mut camera: Single<&mut Camera>) {
    commands.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / HZ)));
    camera.is_active = (1..=DRAWN).contains(&shot.frames);
    let Some(frames) = shot.frames.checked_sub(1) else { return };
    shot.frames = frames;
    if (DRAWN..DRAWN + shot.ticks).contains(&frames) {
        game.attempt(Session::tick);
    }
    game.playback.is_paused = true;
    if frames == 0 {
        commands.spawn(Screenshot::primary_window()).observe(save);
    }
}

fn save(captured: On<ScreenshotCaptured>, mut shot: ResMut<Shot>, mut exit: MessageWriter<AppExit>) {
    let Some(output) = shot.output.take() else { return };
    match write_png(&captured.image, output) {
        Ok(()) => exit.write(AppExit::Success),
        Err(error) => {
            eprintln!("error: {error}");
            exit.write(AppExit::error())
        }
    };
}

fn write_png(image: &Image, output: Output) -> Result<(), Box<dyn Error>> {
    let picture = image.clone().try_into_dynamic()?.to_rgb8();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgb);
    // This is how a later screenshot knows that it may replace this one.
    encoder.add_text_chunk("Software".to_owned(), "Trackbound".to_owned())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&picture)?;
    writer.finish()?;
    Ok(output.finish(&bytes)?)
}
