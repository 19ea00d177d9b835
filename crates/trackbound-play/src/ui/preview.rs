//! What the editor works out ahead of the ride: its faults, and a coaster's graphs.

use std::thread::JoinHandle;

use bevy_egui::egui::{self, Ui};
use trackbound::check::{Fault, check};
use trackbound_rapier::RapierHost;
use trackbound_tools::edit::{HZ, RideProfile};

use super::graph::{self, Series};
use crate::game::Game;

/// The editor shows this many faults.
const MOST_FAULTS: usize = 20;

/// The faults and the ride profile of the scene that is being edited.
#[derive(Default)]
pub struct Preview {
    faults: Vec<Fault>,
    /// The revision of the scene that was last sent to be checked.
    checked_revision: Option<u64>,
    /// That check, while it runs.
    check: Option<JoinHandle<Vec<Fault>>>,
    profile: Option<RideProfile>,
    /// The revision of the scene that the profile is of.
    profiled_revision: Option<u64>,
}

impl Preview {
    /// Brings the profile up to date. Faults take a whole lap to find, so they come later, unless it `waits` for them.
    pub fn update(&mut self, game: &Game, waits: bool) {
        let revision = Some(game.revision());
        if self.profiled_revision != revision {
            self.profiled_revision = revision;
            self.profile = RideProfile::of(game.stage());
        }
        if let Some(check) = self.check.take_if(|check| waits || check.is_finished()) {
            self.faults = check.join().unwrap_or_default();
            self.faults.truncate(MOST_FAULTS);
        }
        if self.check.is_none() && self.checked_revision != revision {
            self.checked_revision = revision;
            let mut stage = game.stage().clone();
            stage.trains.retain(|train| !train.ghost);
            self.check = Some(std::thread::spawn(move || check(&stage, RapierHost::new(), HZ).unwrap_or_default()));
        }
    }

    /// The faults that the last check found.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// Whether a newer check is running.
    pub fn is_checking(&self) -> bool {
        self.check.is_some()
    }

    /// Draws a coaster's speed and loads along the bottom of the window, with a cursor where its train is.
    pub fn draw_ride_graphs(&self, ui: &mut Ui, game: &Game) {
        let Some(profile) = &self.profile else { return };
        let cursor = game.sim().ride().trains().first().map(|train| profile.distance_of(train));
        egui::Panel::bottom("ride").show(ui, |ui| {
            let speeds =
                [Series::speed("speed, m/s", &profile.train), Series::speed("with no losses", &profile.lossless)];
            graph::show(ui, speeds, cursor);
            graph::show(ui, Series::g_forces(&profile.train), cursor);
        });
    }
}
