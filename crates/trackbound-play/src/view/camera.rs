//! Where the world is seen from.

use std::f32::consts::FRAC_PI_2;
use std::path::PathBuf;

use bevy::camera::ScalingMode;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_trackbound::Shown;
use bevy_trackbound::prelude::*;
use trackbound::track::Network;
use trackbound::view::{self, CameraTarget, ChaseSettings, lag_of, track_bounds};

use crate::game::{Game, Mode};

/// The field of view from top to bottom, in radians.
const FIELD_OF_VIEW: f32 = 0.95;
/// The furthest that the camera sees, in metres.
pub const FAR: f32 = 40_000.0;
/// The pitch that the free camera starts with, in radians.
const STARTING_PITCH: f32 = -0.55;
/// The free camera pitches no further than this either way, in radians.
const STEEPEST_PITCH: f32 = 1.55;
/// The radians of yaw and of pitch in a drag of the window's height.
const TURN_RATE: Vec2 = vec2(4.0, 3.0);
/// The free camera starts this many radians round from square to the tracks' longer side.
const FRAMING_YAW: f32 = 0.35;
/// The colour of the horizon, and of all that is far away.
pub const HAZE: Color = Color::srgb(0.95, 1.05, 1.2);
/// The distance at which the haze hides everything from a camera on a vehicle, in metres.
const HAZE_DISTANCE: f32 = 3000.0;

/// A kind of camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CameraKind {
    #[default]
    Chase,
    OnBoard,
    Free,
    /// A level view with no perspective.
    Side,
}

impl CameraKind {
    pub const ALL: [Self; 4] = [Self::Chase, Self::OnBoard, Self::Free, Self::Side];

    pub const fn name(self) -> &'static str {
        ["Chase", "On board", "Free", "Side"][self as usize]
    }

    /// The kind that the camera key changes to.
    pub const fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }
}

/// The camera. The free and the side view look at a focus from a distance.
#[derive(Resource)]
pub struct Viewpoint {
    pub kind: CameraKind,
    pub shows_forces: bool,
    /// From the middle of what the panels leave of the window to the middle of the window, in points.
    pub off_centre: Vec2,
    focus: Vec3,
    /// The turn about the vertical, in radians.
    yaw: f32,
    /// The angle above the horizon that the camera looks at, in radians.
    pitch: f32,
    /// How far the camera is from its focus, in metres.
    distance: f32,
    chase: view::ChaseCamera,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self {
            kind: default(),
            shows_forces: true,
            off_centre: Vec2::ZERO,
            focus: Vec3::ZERO,
            yaw: 0.9,
            pitch: STARTING_PITCH,
            distance: 50.0,
            chase: default(),
        }
    }
}

impl Viewpoint {
    /// Looks at all the tracks, from beside their longer side.
    pub fn frame(&mut self, tracks: &Network) {
        let bounds = track_bounds(tracks).map(|corners| corners.map(|corner| corner.to_bevy()));
        let [low, high] = bounds.unwrap_or([Vec3::splat(-30.0), Vec3::splat(30.0)]);
        let yaw = if high.z - low.z > high.x - low.x { FRAC_PI_2 - FRAMING_YAW } else { FRAMING_YAW };
        self.focus = low.midpoint(high);
        self.distance = (0.9 * low.distance(high)).max(10.0);
        self.yaw = yaw;
        self.pitch = STARTING_PITCH;
    }

    /// The pose of the chase camera after so many more `seconds`. Its walls are in the game's own host, and not in Bevy's.
    fn chase(&mut self, game: &Game, seconds: f32) -> Option<Transform> {
        let sim = game.sim();
        let target = match game.racer() {
            Some(racer) => CameraTarget::of_racer(racer, sim.tracks(), game.blend()),
            None => CameraTarget::of_train(game.train()?, sim.tracks(), lag_of(sim, game.blend()))?,
        };
        let probe = |probe: &_| sim.host().first_ground(probe);
        Some(self.chase.follow_among(&target, &ChaseSettings::default(), seconds, probe).to_bevy())
    }

    fn rotation(&self) -> Quat {
        match self.kind {
            CameraKind::Side => Quat::from_rotation_y((self.yaw / FRAC_PI_2).round() * FRAC_PI_2),
            _ => Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0),
        }
    }

    /// How many metres the window is high, at the focus.
    fn height(&self) -> f32 {
        2.0 * self.distance * (0.5 * FIELD_OF_VIEW).tan()
    }

    /// Turns the camera about its focus, by a `drag` that is a share of the window's height.
    pub fn turn(&mut self, drag: Vec2) {
        self.yaw -= TURN_RATE.x * drag.x;
        self.pitch = (self.pitch - TURN_RATE.y * drag.y).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    /// Slides the focus across the view, by a `drag` that is a share of the window's height.
    pub fn slide(&mut self, drag: Vec2) {
        self.focus += self.rotation() * vec3(-drag.x, drag.y, 0.0) * self.height();
    }

    /// Multiplies the camera's distance by a `factor`.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(2.0, 0.25 * FAR);
    }
}

pub fn spawn(mut commands: Commands) {
    let ambient = AmbientLight { color: Color::srgb(0.8, 0.88, 1.0), brightness: 750.0, ..default() };
    commands.spawn((Camera3d::default(), Bloom::NATURAL, ambient, DistanceFog { color: HAZE, ..default() }));
}

/// The entity of the player's vehicle, or of the train.
pub fn subject(game: &Game, shown: &Query<(Entity, &Shown)>) -> Option<Entity> {
    let wanted =
        game.racer().map(|racer| Shown::Racer(racer.id())).or_else(|| Some(Shown::Train(game.train()?.id())))?;
    shown.iter().find(|(_, shown)| **shown == wanted).map(|(entity, _)| entity)
}

/// Puts the middle of the picture where the panels do not hide it.
pub fn make_room(viewpoint: Res<Viewpoint>, mut camera: Single<&mut Camera>, window: Single<&Window>) {
    let size = window.size().as_uvec2().max(UVec2::ONE);
    camera.sub_camera_view = Some(bevy::camera::SubCameraView { full_size: size, offset: viewpoint.off_centre, size });
}

/// Gives the camera the pose, the haze and the projection of its kind.
pub fn aim(
    mut commands: Commands,
    camera: Single<(Entity, &mut Transform, &mut Projection, &mut DistanceFog), With<Camera3d>>,
    game: Res<Game>,
    time: Res<Time>,
    mut viewpoint: ResMut<Viewpoint>,
    shown: Query<(Entity, &Shown)>,
    mut last_subject: Local<Option<(bool, PathBuf)>>,
) {
    // The view starts afresh when the editor is entered or left, and when another scene is opened.
    let is_editing = game.mode() == Mode::Edit;
    let present_subject = Some((is_editing, game.draft().source().to_owned()));
    if *last_subject != present_subject {
        *last_subject = present_subject;
        viewpoint.kind = if is_editing { CameraKind::Free } else { CameraKind::Chase };
        viewpoint.frame(game.sim().tracks());
        viewpoint.chase.cut();
    }
    let (entity, mut transform, mut projection, mut fog) = camera.into_inner();
    let mut camera = commands.entity(entity);
    let rotation = viewpoint.rotation();
    let mut haze = HAZE_DISTANCE;
    match (viewpoint.kind, subject(&game, &shown)) {
        (CameraKind::Chase, Some(_)) => {
            camera.remove::<RideCamera>();
            *transform = viewpoint.chase(&game, time.delta_secs()).unwrap_or(*transform);
        }
        (CameraKind::OnBoard, Some(target)) => _ = camera.insert(RideCamera::on(target)),
        _ => {
            camera.remove::<RideCamera>();
            *transform = Transform::from_translation(viewpoint.focus + rotation * Vec3::Z * viewpoint.distance)
                .with_rotation(rotation);
            haze += 6.0 * viewpoint.distance;
        }
    }
    fog.falloff = FogFalloff::Linear { start: 0.1 * haze, end: haze };
    *projection = match viewpoint.kind {
        CameraKind::Side => {
            let scaling_mode = ScalingMode::FixedVertical { viewport_height: viewpoint.height() };
            OrthographicProjection { scaling_mode, near: -0.2 * FAR, far: FAR, ..OrthographicProjection::default_3d() }
                .into()
        }
        _ => PerspectiveProjection { fov: FIELD_OF_VIEW, far: FAR, ..default() }.into(),
    };
}
