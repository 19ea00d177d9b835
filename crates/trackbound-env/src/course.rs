//! A road to learn on, and where on it an episode may start.

use std::sync::Arc;

use fastrand::Rng;
use trackbound::fleet::Fleet;
use trackbound::glam::Vec3;
use trackbound::race::{Driver, Entrant};
use trackbound::scene::{Scene, Stage};
use trackbound::track::{Place, Track, TrackId};
use trackbound::vehicle::{Settings, Start};
use trackbound_tools::Error;
use trackbound_tools::run::road_of_fleet;

use crate::Options;

/// A random start has sound road for this many metres behind it and ahead of it.
const CLEAR_METRES: usize = 8;
/// A road that is not magnetic is too steep to start on if the cosine of its tilt is under this.
const LEAST_UPRIGHTNESS: f64 = 0.85;
/// A random start is no further from the centre line than this share of the room that the vehicle has there.
const SHARE_OF_ROOM: f64 = 0.5;

/// The road of a scene that its first vehicle starts on.
#[derive(Clone, Debug)]
pub struct Course {
    pub(crate) scene: Arc<Scene>,
    track: Arc<Track>,
    gravity: Vec3,
    /// The scene's first vehicle.
    settings: Arc<Settings>,
    start: Start,
    /// Each whole number of metres along the road at which a vehicle can stand.
    sound_distances: Arc<[f64]>,
}

impl Course {
    /// The course of a `scene`, from which a `stage` has been built.
    ///
    /// # Errors
    /// If it has no vehicle on a road.
    pub fn new(scene: &Scene, stage: &Stage) -> Result<Self, Error> {
        let road = road_of_fleet(stage).map_err(|_| {
            let cause = "has no road with a car or a hovercraft on it; for a level or a coaster, tick a simulation";
            Error::option("track", format!("{} {cause}", scene.name))
        })?;
        let track = stage.tracks.tracks()[road.0].clone();
        let first = &stage.entrants[0];
        let mut start = first.start;
        if let Start::OnTrack { track, .. } = &mut start {
            *track = TrackId(0);
        }
        let gravity = stage.gravity.as_vec3();
        Ok(Self {
            scene: scene.clone().into(),
            sound_distances: sound_distances(&track, gravity).into(),
            track: track.into(),
            gravity,
            settings: first.settings.clone().into(),
            start,
        })
    }

    /// The settings of the scene's first vehicle.
    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// An empty fleet on the road.
    pub(crate) fn fleet(&self, options: &Options) -> Result<Fleet, trackbound::Error> {
        Fleet::new(Track::clone(&self.track), options.of_fleet().with_gravity(self.gravity))
    }

    /// A vehicle with these `settings` at the scene's own start, for an agent to drive.
    pub(crate) fn entrant(&self, settings: Settings) -> Entrant {
        Entrant::new(settings, self.start).with_driver(Driver::Player)
    }

    /// The start of an episode, for a vehicle of this `width` in metres.
    pub(crate) fn start(&self, width: f32, options: &Options, random: &mut Rng) -> Start {
        if !options.random_start || self.sound_distances.is_empty() {
            return self.start;
        }
        let distance = self.sound_distances[random.u32(..self.sound_distances.len() as u32) as usize];
        let section = self.track.section(distance);
        let room = (0.5 * (section.width() - f64::from(width))).max(0.0);
        let offset = 0.5 * (section.right - section.left) + SHARE_OF_ROOM * room * (2.0 * random.f64() - 1.0);
        let speed = options.start_speed * random.f32();
        Start::OnTrack { track: TrackId(0), place: Place::new(distance, offset, 0.0), speed }
    }
}

/// Each whole distance of a `track` near which a vehicle would neither fall nor slide, under some `gravity`.
fn sound_distances(track: &Track, gravity: Vec3) -> Vec<f64> {
    let up = -gravity.as_dvec3().normalize_or_zero();
    let holds = |metre: usize| {
        let conditions = track.conditions(Place::new(metre as f64, 0.0, 0.0));
        !conditions.gap && (conditions.magnet || track.frame(metre as f64).up.dot(up) > LEAST_UPRIGHTNESS)
    };
    let is_held: Vec<bool> = (0..=track.length() as usize).map(holds).collect();
    let stretches = is_held.windows(2 * CLEAR_METRES + 1).enumerate();
    stretches.filter(|(_, near)| !near.contains(&false)).map(|(first, _)| (first + CLEAR_METRES) as f64).collect()
}
