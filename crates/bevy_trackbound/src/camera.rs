//! Cameras that follow a vehicle, a train or a grinder.

use bevy::prelude::*;
use trackbound::track::{Frame, Kind, Track};
use trackbound::vehicle::State;

use crate::parts::{Cars, Chassis};
use crate::pose::Poses;
use crate::{AutoDriver, Grinder, Motion, Part, Readout, ToBevy, ToCore};

/// Follows from behind, with the road's up for its own, through loops and upside down.
///
/// It turns with the road at once, however fast that twists, and eases only the rest: steering, jumps, and a change from one
/// surface to another. So it neither lags into a loop nor snaps on landing.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform, Boom)]
#[non_exhaustive]
pub struct ChaseCamera {
    /// What it follows. By default that is the player's vehicle, or else a grinder, another vehicle or a train.
    pub target: Option<Entity>,
    /// How far behind it is, in metres. By default it suits the target's size.
    pub distance: Option<f32>,
    /// How far above, as a share of that.
    pub rise: f32,
    /// How long it takes to swing most of the way back into line, in seconds.
    pub lag: f32,
}

impl Default for ChaseCamera {
    fn default() -> Self {
        Self { target: None, distance: None, rise: 0.36, lag: 0.18 }
    }
}

impl ChaseCamera {
    /// One that follows this entity.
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
}

/// Rides in a train's car or on a vehicle, and looks ahead.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Debug, Default, PartialEq)]
#[require(Transform)]
#[non_exhaustive]
pub struct RideCamera {
    /// What it rides. By default that is as for a [`ChaseCamera`].
    pub target: Option<Entity>,
    /// Which of a train's cars, from the front.
    pub car: usize,
    /// Where the eye is, in metres from the car or the centre of mass. By default it is where a rider's would be.
    pub eye: Option<Vec3>,
}

impl RideCamera {
    /// One on this entity.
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

type Rank = (Entity, Option<&'static Readout>, Has<Grinder>, Has<Cars>, Has<AutoDriver>);
type Subjects<'w, 's> = Query<'w, 's, Rank, Or<(With<Readout>, With<Grinder>)>>;

fn default_target(subjects: &Subjects) -> Option<Entity> {
    let started = subjects.iter().filter(|(_, readout, ..)| readout.is_none_or(Readout::is_live));
    let first = started.min_by_key(|&(entity, _, is_grinder, is_train, is_automatic)| {
        (is_train, is_automatic, is_grinder, entity.index_u32())
    });
    first.map(|subject| subject.0)
}

/// What a chase camera remembers.
#[derive(Component, Default)]
pub(crate) struct Boom {
    /// What it followed in the last frame, and where that was.
    seen: Option<(Entity, Vec3)>,
    /// It points from the camera's foot to the target.
    rotation: Quat,
    /// The up of the track that was under its middle.
    track_up: Option<Vec3>,
    /// How far the camera has been lifted clear of the road, in metres.
    lift: Vec3,
}

/// What the target is doing in this frame.
struct Sighting<'a> {
    pose: Transform,
    velocity: Vec3,
    is_airborne: bool,
    /// The track that it is on or near, and about how far along.
    track: Option<(&'a Track, f64)>,
    /// The camera's distance behind it.
    distance: f32,
}

impl<'a> Sighting<'a> {
    fn new(pose: Transform, velocity: Vec3, readout: Option<&'a Readout>, distance: f32) -> Self {
        /// Further over a road than this, in metres, a vehicle in the air has nothing to do with it.
        const NEAR: f64 = 6.0;

        let state = readout.and_then(|readout| readout.state);
        let track = readout.and_then(|readout| Some((readout.track()?, readout.place?.1)));
        let track = track.filter(|(track, place)| track.kind() != Kind::Rail && (-1.0..NEAR).contains(&place.height));
        let track = track.filter(|_| state != Some(State::Fly)).map(|(track, place)| (track, place.distance));
        Self { pose, velocity, is_airborne: state == Some(State::Air), track, distance }
    }

    /// The surface that is nearest to a point, and how high over that the point is.
    fn surface(&self, point: Vec3) -> Option<(Frame, f32)> {
        let (track, hint) = self.track?;
        let found = track.project_near(point.to_core().as_dvec3(), hint);
        let frame = if track.kind() == Kind::Road { found.surface } else { track.frame(found.place.distance) };
        Some((frame, (point - frame.position.to_bevy()).dot(frame.up.to_bevy())))
    }

    /// Where the boom should point. A vehicle that tumbles in the air is followed by its path, and not by its nose.
    fn heading(&self, before: Vec3) -> Vec3 {
        if self.is_airborne {
            self.velocity.normalize_or_zero() * (self.velocity.length() / 10.0).min(1.0) + 0.2 * before
        } else {
            *self.pose.forward()
        }
    }
}

impl Boom {
    fn swing(&mut self, camera: &ChaseCamera, target: Entity, sighting: &Sighting, dt: f32) -> Transform {
        /// The fastest that it eases, in radians per second.
        const FASTEST: f32 = 4.0;
        /// The least height over a road, in metres.
        const CLEARANCE: f32 = 0.6;

        let at = sighting.pose.translation;
        let travel = sighting.velocity.length() * dt;
        let is_cut = self
            .seen
            .replace((target, at))
            .is_none_or(|seen| seen.0 != target || seen.1.distance(at) > 2.0 * travel + 5.0);
        if is_cut {
            self.rotation = sighting.pose.rotation;
            self.track_up = None;
            self.lift = Vec3::ZERO;
        }
        // The boom is a chord of the road, so it lies square to the normal under its middle.
        let middle = at + sighting.pose.back() * (0.5 * sighting.distance * f32::from(!sighting.is_airborne));
        let track_up = sighting.surface(middle).map(|(frame, _)| frame.up.to_bevy());
        if let Some((before, now)) = std::mem::replace(&mut self.track_up, track_up).zip(track_up) {
            // More of a turn than a bend of 4 m radius could give is another surface, and is eased.
            let share = ((0.25 * travel + dt) / before.angle_between(now)).min(1.0);
            self.rotation = Quat::IDENTITY.slerp(Quat::from_rotation_arc(before, now), share) * self.rotation;
        }

        let own_up = self.rotation * Vec3::Y;
        let before = self.rotation * Vec3::NEG_Z;
        let up = track_up.unwrap_or(if sighting.is_airborne { own_up.lerp(Vec3::Y, 0.3) } else { *sighting.pose.up() });
        let up = up.normalize_or(own_up);
        let ahead = sighting.heading(before).reject_from_normalized(up).normalize_or(before);
        let wanted = Transform::IDENTITY.looking_to(ahead, up).rotation;
        let ease = if is_cut { 1.0 } else { 1.0 - ops::exp(-dt / camera.lag.max(f32::EPSILON)) };
        let turn = self.rotation.angle_between(wanted) * ease;
        self.rotation =
            self.rotation.rotate_towards(wanted, if is_cut { turn } else { turn.min(FASTEST * dt) }).normalize();

        let eye = at + self.rotation * vec3(0.0, camera.rise, 1.0) * sighting.distance;
        self.lift *= 1.0 - ease;
        if let Some((frame, height)) = sighting.surface(eye + self.lift) {
            self.lift += frame.up.to_bevy() * (CLEARANCE - height).max(0.0);
        }
        let focus = at + self.rotation * vec3(0.0, 0.25 * camera.rise, -0.3) * sighting.distance;
        Transform::from_translation(eye + self.lift).looking_at(focus, self.rotation * Vec3::Y)
    }
}

type Seen = (Option<&'static Readout>, Option<&'static Motion>, Option<&'static Chassis>, Option<&'static Cars>);

pub(crate) fn chase(
    mut cameras: Query<(Entity, &ChaseCamera, &mut Boom)>,
    (subjects, seen): (Subjects, Query<Seen>),
    time: Res<Time>,
    mut poses: Poses,
) {
    for (entity, camera, mut boom) in &mut cameras {
        let Some(target) = camera.target.or_else(|| default_target(&subjects)) else { continue };
        let (Some(pose), Ok((readout, motion, chassis, cars))) = (poses.get(target), seen.get(target)) else {
            continue;
        };
        let length = chassis.map(|chassis| chassis.settings.hull_shape().size().z);
        let length = length.or(cars.map(|cars| cars.settings.length() as f32)).unwrap_or(2.0);
        let distance = camera.distance.unwrap_or(4.0 + 1.1 * length);
        let sighting = Sighting::new(pose, motion.map_or(Vec3::ZERO, |motion| motion.velocity), readout, distance);
        poses.set(entity, boom.swing(camera, target, &sighting, time.delta_secs()));
    }
}

pub(crate) fn ride(
    cameras: Query<(Entity, &RideCamera)>,
    (subjects, seen): (Subjects, Query<Seen>),
    (families, parts): (Query<&Children>, Query<(Entity, &Part)>),
    mut poses: Poses,
) {
    /// A seated rider's eyes are this many metres over the heartline, or over that of an ordinary car if it is on the rails.
    const EYES: f32 = 0.45;
    const HEARTLINE: f32 = 1.1;

    for (entity, camera) in &cameras {
        let Some(target) = camera.target.or_else(|| default_target(&subjects)) else { continue };
        let mut cars = parts.iter_many(families.get(target).into_iter().flatten());
        let seat = cars.find(|(_, part)| **part == Part::Car(camera.car)).map_or(target, |(car, _)| car);
        let (Some(pose), Ok((readout, _, chassis, _))) = (poses.get(seat), seen.get(target)) else { continue };
        let on_hull = chassis
            .map(|chassis| chassis.settings.hull_shape())
            .map(|hull| hull.centre.to_bevy() + hull.size().to_bevy() * vec3(0.0, 0.5, -0.2) + Vec3::Y * EYES);
        let heartline = readout.and_then(Readout::track).map_or(0.0, |track| track.heartline().height as f32);
        let eye = camera.eye.or(on_hull).unwrap_or(Vec3::Y * (heartline.max(HEARTLINE) + EYES));
        poses.set(entity, pose.with_translation(pose.translation + pose.rotation * eye));
    }
}
