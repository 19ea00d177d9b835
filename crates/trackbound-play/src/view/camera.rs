//! Where the world is seen from.

use std::f32::consts::FRAC_PI_2;

use bevy::camera::ScalingMode;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_trackbound::Shown;
use bevy_trackbound::prelude::*;
use trackbound::track::Network;

use super::scenery::HAZE;
use crate::{Game, Mode};

/// In radians, from top to bottom.
const FIELD: f32 = 0.95;
/// In metres.
pub const FAR: f32 = 40_000.0;

/// A kind of camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lens {
    #[default]
    Chase,
    OnBoard,
    Free,
    /// Level, and with no perspective.
    Side,
}

impl Lens {
    pub const ALL: [Self; 4] = [Self::Chase, Self::OnBoard, Self::Free, Self::Side];

    pub const fn name(self) -> &'static str {
        ["Chase", "On board", "Free", "Side"][self as usize]
    }
}

/// The camera. The free and the side view look at a focus from a distance.
#[derive(Resource)]
pub struct Viewpoint {
    pub lens: Lens,
    pub shows_forces: bool,
    /// From the middle of what the panels leave of the window to the middle of the window, in points.
    pub off_centre: Vec2,
    focus: Vec3,
    /// In radians.
    yaw: f32,
    pitch: f32,
    distance: f32,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self {
            lens: default(),
            shows_forces: true,
            off_centre: Vec2::ZERO,
            focus: Vec3::ZERO,
            yaw: 0.9,
            pitch: -0.55,
            distance: 50.0,
        }
    }
}

/// The corners of the box round the tracks' lines.
pub fn bounds(tracks: &Network) -> Option<(Vec3, Vec3)> {
    let points = tracks
        .tracks()
        .iter()
        .flat_map(|track| (0..=200).map(|step| track.position(track.length() * f64::from(step) / 200.0).to_bevy()));
    points.map(|point| (point, point)).reduce(|all, next| (all.0.min(next.0), all.1.max(next.1)))
}

impl Viewpoint {
    /// Looks at all the tracks, from beside their longer side.
    pub fn frame(&mut self, tracks: &Network) {
        let (low, high) = bounds(tracks).unwrap_or((Vec3::splat(-30.0), Vec3::splat(30.0)));
        let yaw = if high.z - low.z > high.x - low.x { FRAC_PI_2 - 0.35 } else { 0.35 };
        self.focus = low.midpoint(high);
        self.distance = (0.9 * low.distance(high)).max(10.0);
        self.yaw = yaw;
        self.pitch = -0.55;
    }

    fn rotation(&self) -> Quat {
        match self.lens {
            Lens::Side => Quat::from_rotation_y((self.yaw / FRAC_PI_2).round() * FRAC_PI_2),
            _ => Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0),
        }
    }

    /// How many metres the window is high, at the focus.
    fn height(&self) -> f32 {
        2.0 * self.distance * (0.5 * FIELD).tan()
    }

    /// Turns it and slides it by drags that are shares of the window's height, and multiplies its distance.
    pub fn steer(&mut self, turn: Vec2, slide: Vec2, zoom: f32) {
        self.yaw -= 4.0 * turn.x;
        self.pitch = (self.pitch - 3.0 * turn.y).clamp(-1.55, 1.55);
        self.focus += self.rotation() * vec3(-slide.x, slide.y, 0.0) * self.height();
        self.distance = (self.distance * zoom).clamp(2.0, 0.25 * FAR);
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

pub fn aim(
    mut commands: Commands,
    camera: Single<(Entity, &mut Transform, &mut Projection, &mut DistanceFog), With<Camera3d>>,
    (game, mut viewpoint): (Res<Game>, ResMut<Viewpoint>),
    shown: Query<(Entity, &Shown)>,
    mut was: Local<Option<(bool, std::path::PathBuf)>>,
) {
    let now = Some((game.mode == Mode::Edit, game.draft.source.clone()));
    if std::mem::replace(&mut *was, now) != *was {
        viewpoint.lens = if game.mode == Mode::Edit { Lens::Free } else { Lens::Chase };
        viewpoint.frame(game.sim.tracks());
    }
    let (entity, mut transform, mut projection, mut fog) = camera.into_inner();
    let mut camera = commands.entity(entity);
    let rotation = viewpoint.rotation();
    let mut haze = 3000.0;
    match (viewpoint.lens, subject(&game, &shown)) {
        (Lens::Chase, Some(target)) => _ = camera.remove::<RideCamera>().insert(ChaseCamera::following(target)),
        (Lens::OnBoard, Some(target)) => _ = camera.remove::<ChaseCamera>().insert(RideCamera::on(target)),
        _ => {
            camera.remove::<(ChaseCamera, RideCamera)>();
            *transform = Transform::from_translation(viewpoint.focus + rotation * Vec3::Z * viewpoint.distance)
                .with_rotation(rotation);
            haze += 6.0 * viewpoint.distance;
        }
    }
    fog.falloff = FogFalloff::Linear { start: 0.1 * haze, end: haze };
    *projection = match viewpoint.lens {
        Lens::Side => {
            let scaling_mode = ScalingMode::FixedVertical { viewport_height: viewpoint.height() };
            OrthographicProjection { scaling_mode, near: -0.2 * FAR, far: FAR, ..OrthographicProjection::default_3d() }
                .into()
        }
        _ => PerspectiveProjection { fov: FIELD, far: FAR, ..default() }.into(),
    };
}
