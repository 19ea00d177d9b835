//! Lines that show what the physics sees and does.

use bevy::color::palettes::css;
use bevy::prelude::*;
use trackbound::vehicle::StrokeKind;

use crate::convert::ToBevy;
use crate::grinder::Grinder;
use crate::motion::Motion;
use crate::parts::Chassis;
use crate::readout::{DebugLines, Readout};
use crate::track::BakedTracks;

/// Draws the [`TrackboundGizmos`]. It needs Bevy's own gizmos.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrackboundGizmosPlugin;

impl Plugin for TrackboundGizmosPlugin {
    fn build(&self, app: &mut App) {
        let over_all = GizmoConfig { depth_bias: -1.0, ..default() };
        app.insert_gizmo_config(TrackboundGizmos::default(), over_all).add_systems(
            PostUpdate,
            (request_debug_lines, draw_frames, draw_vehicles, draw_grinders).after(TransformSystems::Propagate),
        );
    }
}

/// Which gizmos are drawn. Change it through Bevy's `GizmoConfigStore`.
#[derive(Clone, Debug, GizmoConfigGroup, Reflect)]
#[reflect(Debug, Default)]
#[non_exhaustive]
pub struct TrackboundGizmos {
    /// The metres between a track's frames: right is red, up green and forward blue. 0 draws none.
    pub frame_spacing: f32,
    /// Whether to draw each wheel's and thruster's search for ground: white to what it found, or grey.
    pub probes: bool,
    /// The metres of arrow for each g of force: a wheel's is yellow, a thruster's cyan and the magnet's magenta. 0 draws none.
    pub force_scale: f32,
    /// Whether to draw the path along which a grinder's feet look for a rail, and their reach, in orange.
    pub sweeps: bool,
}

impl Default for TrackboundGizmos {
    fn default() -> Self {
        Self { frame_spacing: 10.0, probes: true, force_scale: 3.0, sweeps: true }
    }
}

fn request_debug_lines(
    mut commands: Commands,
    vehicles: Query<Entity, (With<Chassis>, With<Readout>, Without<DebugLines>)>,
) {
    for entity in vehicles.iter() {
        commands.entity(entity).try_insert(DebugLines::default());
    }
}

fn draw_frames(mut gizmos: Gizmos<TrackboundGizmos>, tracks: Query<(&BakedTracks, &GlobalTransform)>) {
    /// No more frames than this are drawn on one track.
    const MOST_FRAMES: usize = 2000;

    let spacing = f64::from(gizmos.config_ext.frame_spacing);
    for (stage, placement) in tracks.iter().filter(|_| spacing > 0.0) {
        for track in stage.tracks.tracks() {
            let spacing = spacing.max(track.length() / MOST_FRAMES as f64);
            for frame in (0..=(track.length() / spacing) as usize).map(|index| track.frame(index as f64 * spacing)) {
                let pose = placement.mul_transform(frame.to_bevy());
                for (axis, colour) in
                    [(pose.right(), css::RED), (pose.up(), css::LIME), (pose.forward(), css::DODGER_BLUE)]
                {
                    gizmos.ray(pose.translation(), *axis, colour);
                }
            }
        }
    }
}

fn draw_vehicles(mut gizmos: Gizmos<TrackboundGizmos>, vehicles: Query<(&DebugLines, &Chassis, &GlobalTransform)>) {
    let TrackboundGizmos { probes, force_scale, sweeps, .. } = *gizmos.config_ext;
    for (debug_lines, chassis, pose) in &vehicles {
        for stroke in &debug_lines.0 {
            let from = pose.transform_point(stroke.from.to_bevy());
            let vector = pose.rotation() * stroke.vector.to_bevy();
            let mut force = |colour| {
                if force_scale > 0.0 {
                    gizmos.arrow(from, from + vector * force_scale, colour);
                }
            };
            match stroke.kind {
                StrokeKind::Wheel => force(css::YELLOW),
                StrokeKind::Thruster => force(css::AQUA),
                StrokeKind::Magnet => force(css::MAGENTA),
                StrokeKind::Probe if probes => gizmos.ray(from, vector, css::WHITE),
                StrokeKind::Miss if probes => gizmos.ray(from, vector, css::GRAY),
                StrokeKind::Sweep if sweeps => draw_sweep(&mut gizmos, from, vector, chassis.settings.grind.reach),
                _ => {}
            }
        }
    }
}

fn draw_grinders(
    mut gizmos: Gizmos<TrackboundGizmos>,
    grinders: Query<(&Grinder, &Motion, &GlobalTransform)>,
    time: Res<Time<Fixed>>,
) {
    let is_wanted = gizmos.config_ext.sweeps;
    for (grinder, motion, pose) in grinders.iter().filter(|_| is_wanted) {
        let path = motion.velocity * time.timestep().as_secs_f32();
        draw_sweep(&mut gizmos, pose.transform_point(grinder.feet), path, grinder.settings().reach);
    }
}

fn draw_sweep(gizmos: &mut Gizmos<TrackboundGizmos>, feet: Vec3, path: Vec3, reach: f64) {
    gizmos.ray(feet, path, css::ORANGE);
    for end in [feet, feet + path] {
        gizmos.sphere(end, reach as f32, css::ORANGE);
    }
}
