//! Recording the plugin's simulation.

use bevy::prelude::*;
use trackbound::Error;
use trackbound::scene::Scene;
use trackbound::track::{Track, TrackId};
use trackbound_io::Recorder;

use crate::world::Trackbound;

impl Trackbound {
    /// Starts the race again, and records it: the controls, the poses, and all that the game does to vehicles and trains.
    /// Each of those starts afresh from its [`OnTrack`](crate::OnTrack), or else from where it is.
    ///
    /// The world's tracks must be those of the `scene`, on one entity at the origin. Nothing else of the scene is used.
    ///
    /// With no physics engine, the recording verifies. An engine's step is not in a recording, so with one it has true
    /// poses and acts, and its replay differs.
    ///
    /// # Errors
    /// If the scene is wrong, or its tracks are not the world's. Nothing is then changed.
    #[doc(alias = "replay", alias = "leaderboard")]
    pub fn start_recording(&mut self, scene: &Scene) -> Result<(), Error> {
        let mut scene = scene.clone();
        scene.vehicle.clear();
        scene.prop.clear();
        scene.race = default();
        let mut stage = scene.build()?;
        let is_same =
            |(own, other): (&Track, &Track)| own.length() == other.length() && own.position(0.0) == other.position(0.0);
        let own = self.tracks().tracks();
        let is_at_origin = matches!(self.all_placed(), [placed] if placed.is_at_origin());
        if !is_at_origin
            || own.len() != stage.tracks.tracks().len()
            || !own.iter().zip(stage.tracks.tracks()).all(is_same)
        {
            return Err(Error::invalid(
                "the world's tracks must be this scene's, loaded, and on one entity at the origin",
            ));
        }
        // The engine gets its meshes from the entities, so the simulation is given empty ones.
        stage.meshes.extend((0..own.len()).map(|index| (TrackId(index), default())));

        let rules = self.sim().rules().clone();
        let gravity = self.sim().gravity();
        self.sim_mut().set_stage(stage)?;
        self.racers.clear();
        self.trains.clear();
        self.recorder = Some(Recorder::new(&scene, self.sim())?);
        if gravity != self.sim().gravity() {
            self.sim_mut().set_gravity(gravity.as_dvec3())?;
        }
        self.sim_mut().set_rules(rules)
    }

    /// Ends the recording, and gives the bytes of its file.
    ///
    /// # Errors
    /// If none was [started](Self::start_recording), or as for [`Recorder::finish`].
    pub fn finish_recording(&mut self) -> Result<Vec<u8>, Error> {
        self.recorder.take().ok_or_else(|| Error::invalid("no recording has been started"))?.finish()
    }
}

/// Records the tick that has just been run.
pub(crate) fn record_tick(mut world: ResMut<Trackbound>) {
    if let Some(mut recorder) = world.recorder.take() {
        recorder.record(world.sim());
        world.recorder = Some(recorder);
    }
}
