//! Cameras that follow a vehicle, a train or a grinder. A camera looks along its own −Z, with its +Y up.

use glam::{Mat3, Quat, Vec3, vec3};

use super::spring_arm::{SpringArm, Walls};
use crate::coaster::Train;
use crate::math::decayed_share;
use crate::sim::Racer;
use crate::track::{Frame, Kind, Network, Place, Track};
use crate::vehicle::{Hit, Probe, Settings, State};

/// A seated rider's eyes are this many metres over the heartline.
const EYE_HEIGHT: f32 = 0.45;

/// How a [`ChaseCamera`] follows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChaseSettings {
    /// How far behind its target the camera is, in metres. With `None` that suits the target's length.
    pub distance: Option<f32>,
    /// How far above its target the camera is, as a share of that distance.
    pub rise: f32,
    /// How long the camera takes to swing most of the way back into line, in seconds.
    pub lag: f32,
    /// A bit for each of the host's collision layers whose walls the camera stays in front of. By default all are set.
    pub layers: u32,
}

impl Default for ChaseSettings {
    fn default() -> Self {
        Self { distance: None, rise: 0.36, lag: 0.18, layers: u32::MAX }
    }
}

/// What a [`ChaseCamera`]'s target is doing in one frame, in world space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CameraTarget<'a> {
    /// The position that the target is drawn at, in metres.
    pub position: Vec3,
    /// The rotation that the target is drawn with.
    pub rotation: Quat,
    /// The target's velocity, in m/s.
    pub velocity: Vec3,
    /// The target's length, in metres.
    pub length: f32,
    /// What holds the target up, if it is a vehicle.
    pub state: Option<State>,
    /// Whether the target [is tipped](crate::vehicle::Vehicle::is_tipped), so that its own up is not its ground's.
    pub is_tipped: bool,
    /// The track that the target is on or over, and its place there.
    pub place: Option<(&'a Track, Place)>,
}

impl<'a> CameraTarget<'a> {
    /// A target as large as a person, which is on no track.
    pub fn new(position: Vec3, rotation: Quat, velocity: Vec3) -> Self {
        Self { position, rotation, velocity, length: 2.0, state: None, is_tipped: false, place: None }
    }

    /// A `racer` on its simulation's `tracks`, as it is [drawn](Racer::pose) with a `blend`. A bike's lean is left out.
    pub fn of_racer(racer: &Racer, tracks: &'a Network, blend: f32) -> Self {
        let (position, rotation) = racer.pose(blend);
        let vehicle = racer.vehicle();
        let rotation = rotation * Quat::from_rotation_z(vehicle.lean());
        Self {
            length: vehicle.settings().overall_size().z,
            state: Some(vehicle.state()),
            is_tipped: vehicle.is_tipped(),
            place: vehicle.place().and_then(|(id, place)| Some((tracks.get(id)?, place))),
            ..Self::new(position, rotation, racer.body().velocity)
        }
    }

    /// The middle of a `train`, as it was so many `seconds` ago.
    pub fn of_train(train: &Train, tracks: &'a Network, seconds: f64) -> Option<Self> {
        let car = train.poses(tracks, seconds).nth(train.settings().cars as usize / 2)?;
        let velocity = (car.forward * train.speed()).as_vec3();
        let target = Self::new(car.position.as_vec3(), car.rotation().as_quat(), velocity);
        Some(Self { length: train.settings().length() as f32, ..target })
    }

    fn is_airborne(&self) -> bool {
        self.state == Some(State::Air)
    }

    /// The frame of the target's track that is nearest to a `point`. It is `None` if the camera should ignore the track.
    fn surface_near(&self, point: Vec3) -> Option<Frame> {
        /// A target whose height over a track is outside this range has nothing to do with that track, in metres.
        const NEAR_HEIGHTS: std::ops::Range<f64> = -1.0..6.0;

        let (track, place) = self.place?;
        if matches!(track.kind(), Kind::Rail | Kind::Guide)
            || !NEAR_HEIGHTS.contains(&place.height)
            || self.state == Some(State::Fly)
        {
            return None;
        }
        let found = track.project_near(point.as_dvec3(), place.distance);
        Some(if track.kind() == Kind::Road { found.surface } else { track.frame(found.place.distance) })
    }

    /// Where the boom should point, if it `pointed` this way before. A vehicle that tumbles in the air is followed by its
    /// path, and not by its nose.
    fn heading(&self, pointed: Vec3) -> Vec3 {
        /// The path has its full weight from this speed up, in m/s.
        const FULL_SPEED: f32 = 10.0;
        /// The weight of the old heading, which holds the camera still at the top of a jump.
        const OLD_WEIGHT: f32 = 0.2;

        if self.is_airborne() {
            self.velocity.normalize_or_zero() * (self.velocity.length() / FULL_SPEED).min(1.0) + OLD_WEIGHT * pointed
        } else {
            self.rotation * Vec3::NEG_Z
        }
    }
}

/// Follows from behind, with the road's up for its own, through loops and upside down.
///
/// It turns with the road at once, however fast that twists, and eases only the rest: steering, jumps, and a change from
/// one surface to another. So it neither lags into a loop nor snaps on landing.
///
/// ```
/// use trackbound::glam::{Quat, Vec3};
/// use trackbound::view::{CameraTarget, ChaseCamera, ChaseSettings};
///
/// let mut camera = ChaseCamera::default();
/// let target = CameraTarget::new(Vec3::ZERO, Quat::IDENTITY, Vec3::ZERO);
/// let (eye, _rotation) = camera.follow(&target, &ChaseSettings::default(), 1.0 / 60.0);
/// assert!(eye.z > 0.0 && eye.y > 0.0, "it is behind the target, and above it");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "follow camera", alias = "third person", alias = "spring arm")]
pub struct ChaseCamera {
    /// Where the target was in the last frame.
    last_position: Option<Vec3>,
    /// The rotation of the boom, which points from the camera's foot to the target.
    boom: Quat,
    /// The up of the track that was under the boom's middle in the last frame.
    track_up: Option<Vec3>,
    /// How far the camera has been lifted clear of the road, in metres.
    lift: Vec3,
    arm: SpringArm,
}

impl ChaseCamera {
    /// Makes the next frame jump straight to its place, as for a new target. A teleport does so by itself.
    pub fn cut(&mut self) {
        self.last_position = None;
    }

    /// The camera's position and rotation after a frame of `dt` seconds, in a world of nothing but tracks.
    pub fn follow(&mut self, target: &CameraTarget, settings: &ChaseSettings, dt: f32) -> (Vec3, Quat) {
        self.follow_among(target, settings, dt, |_| None)
    }

    /// As [`follow`](Self::follow), but the camera stays in front of walls and under ceilings. `probe` casts a ray at the
    /// game's colliders, and leaves out the target's own.
    #[doc(alias = "camera collision", alias = "occlusion")]
    pub fn follow_among(
        &mut self,
        target: &CameraTarget,
        settings: &ChaseSettings,
        dt: f32,
        probe: impl Fn(&Probe) -> Option<Hit>,
    ) -> (Vec3, Quat) {
        /// The default distance behind a target of no length, in metres.
        const BASE_DISTANCE: f32 = 4.0;
        /// What each metre of the target's length adds to the default distance.
        const DISTANCE_PER_LENGTH: f32 = 1.1;
        /// The camera looks at a point that is this share of its distance ahead of the target.
        const FOCUS_AHEAD: f32 = 0.3;
        /// The camera looks at a point that has this share of its own height over the target.
        const FOCUS_HEIGHT: f32 = 0.25;

        let distance = settings.distance.unwrap_or(BASE_DISTANCE + DISTANCE_PER_LENGTH * target.length);
        let is_cut = self.has_lost(target, dt);
        if is_cut {
            *self = Self { boom: target.rotation, ..Self::default() };
        }
        self.last_position = Some(target.position);
        let easing = if is_cut { 1.0 } else { decayed_share(dt / settings.lag.max(f32::EPSILON)) };

        self.turn_with_track(target, distance, dt);
        self.swing_into_line(target, easing, if is_cut { f32::INFINITY } else { dt });
        let eye = target.position + self.boom * vec3(0.0, settings.rise, 1.0) * distance;
        let eye = self.keep_over_road(target, eye, easing);
        let walls = Walls { probe: &probe, layers: settings.layers };
        let eye = self.arm.keep_clear(target.position, eye, self.boom, easing, &walls);
        let focus = target.position + self.boom * vec3(0.0, FOCUS_HEIGHT * settings.rise, -FOCUS_AHEAD) * distance;
        (eye, looking_along(focus - eye, self.boom * Vec3::Y))
    }

    /// Whether the `target` is new, or is further from where it was than it could have travelled in `dt` seconds.
    fn has_lost(&self, target: &CameraTarget, dt: f32) -> bool {
        /// A move is a teleport if it is this many metres more than twice the frame's travel.
        const TELEPORT: f32 = 5.0;

        let travel = target.velocity.length() * dt;
        self.last_position.is_none_or(|last| last.distance(target.position) > 2.0 * travel + TELEPORT)
    }

    /// Turns the boom by as much as the track under it has turned since the last frame.
    fn turn_with_track(&mut self, target: &CameraTarget, distance: f32, dt: f32) {
        /// The curvature of the tightest bend that is followed at once, in 1/m. More is another surface, and is eased.
        const MOST_CURVATURE: f32 = 0.25;
        /// The turn that is followed at once even at rest, in radians per second.
        const TURN_AT_REST: f32 = 1.0;

        // The boom is a chord of the road, so it lies square to the normal under its middle.
        let behind = if target.is_airborne() { 0.0 } else { 0.5 * distance };
        let middle = target.position + target.rotation * Vec3::Z * behind;
        let track_up = target.surface_near(middle).map(|frame| frame.up.as_vec3());
        if let (Some(before), Some(now)) = (self.track_up, track_up) {
            let most_turn = (MOST_CURVATURE * target.velocity.length() + TURN_AT_REST) * dt;
            let share = (most_turn / before.angle_between(now)).min(1.0);
            self.boom = Quat::IDENTITY.slerp(Quat::from_rotation_arc(before, now), share) * self.boom;
        }
        self.track_up = track_up;
    }

    /// Turns the boom an `easing` share of the way into line behind the target, as far as it can in so many `seconds`.
    fn swing_into_line(&mut self, target: &CameraTarget, easing: f32, seconds: f32) {
        /// The fastest that the boom swings, in radians per second.
        const FASTEST_SWING: f32 = 4.0;
        /// In the air or in a crash, the boom's up is drawn this share of the way to the world's.
        const LEVELLING: f32 = 0.3;

        let boom_up = self.boom * Vec3::Y;
        let pointed = self.boom * Vec3::NEG_Z;
        let up = match self.track_up {
            Some(track_up) => track_up,
            None if target.is_tipped && target.state == Some(State::Magnet) => boom_up,
            None if target.is_tipped || target.is_airborne() => boom_up.lerp(Vec3::Y, LEVELLING),
            None => target.rotation * Vec3::Y,
        };
        let up = up.normalize_or(boom_up);
        let ahead = target.heading(pointed).reject_from_normalized(up).normalize_or(pointed);
        let wanted = looking_along(ahead, up);
        let turn = (self.boom.angle_between(wanted) * easing).min(FASTEST_SWING * seconds);
        self.boom = self.boom.rotate_towards(wanted, turn).normalize();
    }

    /// Lifts the `eye` out of the road. An `easing` share of the last frame's lift is let go.
    fn keep_over_road(&mut self, target: &CameraTarget, eye: Vec3, easing: f32) -> Vec3 {
        /// The camera's least height over a road, in metres.
        const CLEARANCE: f32 = 0.6;

        self.lift *= 1.0 - easing;
        if let Some(surface) = target.surface_near(eye + self.lift) {
            let up = surface.up.as_vec3();
            let height = (eye + self.lift - surface.position.as_vec3()).dot(up);
            self.lift += up * (CLEARANCE - height).max(0.0);
        }
        eye + self.lift
    }
}

/// The rotation whose −Z is along a `direction`, and whose +Y is as near to `up` as that allows.
fn looking_along(direction: Vec3, up: Vec3) -> Quat {
    let back = -direction.normalize_or(Vec3::NEG_Z);
    let right = up.cross(back).try_normalize().unwrap_or_else(|| back.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back))
}

/// Where a rider's eye is on a vehicle with these `settings`, in metres from its centre of mass and in its own frame.
pub fn eye_on_vehicle(settings: &Settings) -> Vec3 {
    /// The rider sits on top of the hull and ahead of its middle, by these shares of its size.
    const SEAT: Vec3 = vec3(0.0, 0.5, -0.2);

    let hull = settings.hull_shape();
    hull.centre + hull.size() * SEAT + Vec3::Y * EYE_HEIGHT
}

/// Where a rider's eye is in a train's car, in metres from its rails and in its own frame. The track's `heartline` is
/// that many metres over the rails.
pub fn eye_in_train(heartline: f32) -> Vec3 {
    let heart = if heartline < 0.0 { heartline } else { heartline.max(crate::coaster::USUAL_HEARTLINE as f32) };
    Vec3::Y * (heart + EYE_HEIGHT)
}

/// The position and the rotation of a camera on board a `racer`, at a `blend` through the last tick.
pub fn view_from_vehicle(racer: &Racer, blend: f32) -> (Vec3, Quat) {
    let (position, rotation) = racer.pose(blend);
    (position + rotation * eye_on_vehicle(racer.vehicle().settings()), rotation)
}

/// The position and the rotation of a camera at one `place` of one `car` of a `train`, so many `seconds` ago. It is
/// `None` if the train has no such seat.
pub fn view_from_seat(train: &Train, tracks: &Network, car: usize, place: usize, seconds: f64) -> Option<(Vec3, Quat)> {
    let pose = train.poses(tracks, seconds).nth(car)?;
    let heartline = tracks.get(train.place().0)?.heartline().height;
    let eye = eye_in_train(heartline as f32) + *train.settings().places().get(place)?;
    let rotation = pose.rotation().as_quat();
    Some((pose.position.as_vec3() + rotation * eye, rotation))
}
