//! Cameras that follow a vehicle, a train or a grinder.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use trackbound::view::{self, CameraTarget, ChaseSettings, eye_in_train, eye_on_vehicle};

use crate::convert::{ToBevy, ToCore};
use crate::grinder::Grinder;
use crate::host::Walls;
use crate::motion::Motion;
use crate::parts::{Cars, Chassis, Part};
use crate::pose::Poses;
use crate::readout::Readout;
use crate::vehicle::race::AutoDriver;

/// Follows from behind, with the road's up for its own, through loops and upside down.
///
/// It turns with the road at once, however fast that twists, and eases only the rest: steering, jumps, and a change from one
/// surface to another. So it neither lags into a loop nor snaps on landing. It stays in front of your physics engine's
/// colliders, but for sensors and dynamic bodies.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform, ChaseState)]
#[non_exhaustive]
pub struct ChaseCamera {
    /// The entity that the camera follows. By default that is the player's vehicle, or else a grinder, another vehicle or a train.
    pub target: Option<Entity>,
    /// How far behind its target the camera is, in metres. By default it suits the target's size.
    pub distance: Option<f32>,
    /// How far above its target the camera is, as a share of its distance behind.
    pub rise: f32,
    /// How long the camera takes to swing most of the way back into line, in seconds.
    pub lag: f32,
    /// A bit for each collision layer whose colliders the camera stays in front of. By default all are set.
    #[reflect(default = "all_layers")]
    pub layers: u32,
}

fn all_layers() -> u32 {
    ChaseSettings::default().layers
}

impl Default for ChaseCamera {
    fn default() -> Self {
        let ChaseSettings { distance, rise, lag, layers, .. } = default();
        Self { target: None, distance, rise, lag, layers }
    }
}

impl ChaseCamera {
    /// A camera that follows this entity.
    pub fn following(target: Entity) -> Self {
        Self { target: Some(target), ..default() }
    }

    /// Sets the [distance](Self::distance).
    #[must_use]
    pub fn with_distance(self, distance: f32) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// Sets the [rise](Self::rise).
    #[must_use]
    pub fn with_rise(self, rise: f32) -> Self {
        Self { rise, ..self }
    }

    /// Sets the [lag](Self::lag).
    #[must_use]
    pub fn with_lag(self, lag: f32) -> Self {
        Self { lag, ..self }
    }

    /// Sets the [layers](Self::layers).
    #[must_use]
    pub fn with_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    fn settings(&self) -> ChaseSettings {
        let mut settings = ChaseSettings::default();
        settings.distance = self.distance;
        settings.rise = self.rise;
        settings.lag = self.lag;
        settings.layers = self.layers;
        settings
    }
}

/// Rides in a train's car or on a vehicle, and looks ahead.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct RideCamera {
    /// The entity that the camera rides. By default that is as for a [`ChaseCamera`].
    pub target: Option<Entity>,
    /// The index of the train's car that the camera is in, from 0 at the front.
    pub car: usize,
    /// Where the eye is, in metres from the car or the centre of mass. By default it is where a rider's would be.
    pub eye: Option<Vec3>,
}

impl RideCamera {
    /// A camera that rides this entity.
    pub fn on(target: Entity) -> Self {
        Self { target: Some(target), ..default() }
    }

    /// Sets the [car](Self::car).
    #[must_use]
    pub fn with_car(self, car: usize) -> Self {
        Self { car, ..self }
    }

    /// Sets the [eye](Self::eye).
    #[must_use]
    pub fn with_eye(self, eye: Vec3) -> Self {
        Self { eye: Some(eye), ..self }
    }
}

type CandidateData = (Entity, Option<&'static Readout>, Has<Grinder>, Has<Cars>, Has<AutoDriver>);
/// The entities that a camera with no target of its own may follow.
type Candidates<'w, 's> = Query<'w, 's, CandidateData, Or<(With<Readout>, With<Grinder>)>>;

/// The player's vehicle, or else a grinder, another vehicle or a train.
fn default_target(candidates: &Candidates) -> Option<Entity> {
    let started = candidates.iter().filter(|(_, readout, ..)| readout.is_none_or(Readout::is_live));
    let first = started.min_by_key(|&(entity, _, is_grinder, is_train, is_automatic)| {
        (is_train, is_automatic, is_grinder, entity.index_u32())
    });
    first.map(|(entity, ..)| entity)
}

/// What a chase camera remembers from frame to frame.
#[derive(Component, Default)]
pub(crate) struct ChaseState {
    /// The entity that was followed in the last frame.
    target: Option<Entity>,
    camera: view::ChaseCamera,
}

/// What a camera can know of its target.
#[derive(QueryData)]
pub(crate) struct Target {
    readout: Option<&'static Readout>,
    motion: Option<&'static Motion>,
    chassis: Option<&'static Chassis>,
    cars: Option<&'static Cars>,
}

/// A `target` that is drawn with this `pose`, as the core's camera takes it.
fn camera_target<'a>(target: &TargetItem<'a, '_>, pose: Transform) -> CameraTarget<'a> {
    let velocity = target.motion.map_or(Vec3::ZERO, |motion| motion.velocity);
    let mut seen = CameraTarget::new(pose.translation.to_core(), pose.rotation.to_core(), velocity.to_core());
    if let Some(chassis) = target.chassis {
        seen.length = chassis.settings.overall_size().z;
    } else if let Some(cars) = target.cars {
        seen.length = cars.settings.length() as f32;
    }
    if let Some(readout) = target.readout {
        seen.rotation *= Quat::from_rotation_z(readout.lean).to_core();
        seen.state = readout.state;
        seen.is_tipped = readout.is_tipped;
        seen.place = readout.track().zip(readout.place.map(|(_, place)| place));
    }
    seen
}

pub(crate) fn move_chase_cameras(
    mut cameras: Query<(Entity, &ChaseCamera, &mut ChaseState)>,
    candidates: Candidates,
    targets: Query<Target>,
    time: Res<Time>,
    walls: Walls,
    mut poses: Poses,
) {
    for (entity, camera, mut state) in &mut cameras {
        let Some(followed) = camera.target.or_else(|| default_target(&candidates)) else { continue };
        let (Some(pose), Ok(target)) = (poses.get(followed), targets.get(followed)) else { continue };
        if state.target != Some(followed) {
            state.target = Some(followed);
            state.camera.cut();
        }
        let target = camera_target(&target, pose);
        let probe = |probe: &_| walls.first_hit(followed, probe);
        let camera_pose = state.camera.follow_among(&target, &camera.settings(), time.delta_secs(), probe);
        poses.set(entity, camera_pose.to_bevy());
    }
}

pub(crate) fn move_ride_cameras(
    cameras: Query<(Entity, &RideCamera)>,
    candidates: Candidates,
    targets: Query<Target>,
    children: Query<&Children>,
    parts: Query<(Entity, &Part)>,
    mut poses: Poses,
) {
    for (entity, camera) in &cameras {
        let Some(ridden) = camera.target.or_else(|| default_target(&candidates)) else { continue };
        let mut cars = parts.iter_many(children.get(ridden).into_iter().flatten());
        let seat = cars.find(|(_, part)| **part == Part::Car(camera.car)).map_or(ridden, |(car, _)| car);
        let (Some(pose), Ok(target)) = (poses.get(seat), targets.get(ridden)) else { continue };
        let heartline = target.readout.and_then(Readout::track).map_or(0.0, |track| track.heartline().height);
        let riders_eye = match target.chassis {
            Some(chassis) => eye_on_vehicle(&chassis.settings),
            None => eye_in_train(heartline as f32),
        };
        let eye = camera.eye.unwrap_or(riders_eye.to_bevy());
        poses.set(entity, pose.with_translation(pose.translation + pose.rotation * eye));
    }
}
