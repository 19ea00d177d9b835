//! Skid marks and sparks.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_trackbound::prelude::*;
use trackbound::sim::RacerId;
use trackbound::vehicle::{State, Vehicle};

use crate::game::Game;

/// The oldest marks go when there are this many.
const MOST_MARKS: usize = 3000;
/// A tyre leaves a mark when it slides faster than this, in m/s.
const LEAST_SKID: f32 = 1.5;
/// A mark's opacity grows by this much for each m/s of sliding.
const OPACITY_PER_SKID: f32 = 0.1;
const MOST_OPACITY: f32 = 0.65;
/// A mark lies this many metres over the surface.
const MARK_HEIGHT: f32 = 0.03;
/// Half the width of a tyre's tread, as a share of its radius.
const HALF_TREAD: f32 = 0.35;
/// The lengths that one frame's mark may have, in metres. A tyre that moves further has been teleported.
const MARK_LENGTHS: Range<f32> = 1e-3..15.0;

/// How long a spark lasts, in seconds.
const SPARK_LIFE: f32 = 0.3;
/// A spark is drawn as the line that it travels in this many seconds.
const SPARK_STREAK: f32 = 0.025;
/// A grind throws this many sparks for each m/s of its speed.
const SPARKS_PER_SPEED: f32 = 4.0;
const MOST_SPARKS: f32 = 60.0;
/// A spark falls behind at this share of the vehicle's speed.
const SPARK_LAG: f32 = 0.45;
/// The colours of a drift's sparks, by its tier: blue, orange and violet.
const TIER_COLOURS: [LinearRgba; 3] =
    [LinearRgba::rgb(0.3, 2.0, 9.0), LinearRgba::rgb(9.0, 2.0, 0.1), LinearRgba::rgb(5.0, 0.3, 9.0)];

/// One piece of a skid mark.
#[derive(Clone, Copy, Default)]
struct Mark {
    corners: [Vec3; 4],
    opacity: f32,
}

/// All the skid marks that are on the ground.
#[derive(Component, Default)]
pub struct SkidMarks {
    marks: VecDeque<Mark>,
    /// The two sides of each tyre that slid in the last frame, by its racer and the index of its wheel.
    treads: HashMap<(RacerId, usize), [Vec3; 2]>,
    /// The revision of the scene that the marks were made in.
    revision: u64,
}

fn mesh_of(marks: &VecDeque<Mark>) -> Mesh {
    // A mesh must have something in it.
    let marks = || marks.iter().copied().chain([Mark::default()]);
    let positions: Vec<Vec3> = marks().flat_map(|mark| [0, 1, 2, 2, 1, 3].map(|corner| mark.corners[corner])).collect();
    let colours: Vec<[f32; 4]> = marks().flat_map(|mark| [[0.01, 0.01, 0.01, mark.opacity]; 6]).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y; positions.len()])
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

pub fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let rubber = StandardMaterial { unlit: true, alpha_mode: AlphaMode::Blend, cull_mode: None, ..default() };
    let look = (Mesh3d(meshes.add(mesh_of(&default()))), MeshMaterial3d(materials.add(rubber)));
    commands.spawn((SkidMarks::default(), look, NoFrustumCulling, NotShadowCaster));
}

pub fn lay_skid_marks(game: Res<Game>, skids: Single<(&mut SkidMarks, &Mesh3d)>, mut meshes: ResMut<Assets<Mesh>>) {
    let (mut skids, mesh) = skids.into_inner();
    let mut has_changed = skids.revision != game.revision();
    if has_changed {
        skids.revision = game.revision();
        skids.marks.clear();
    }
    let old_treads = std::mem::take(&mut skids.treads);
    for racer in game.sim().racers().iter().filter(|racer| !racer.is_ghost()) {
        let pose = racer.pose(game.blend()).to_bevy();
        let vehicle = racer.vehicle();
        let sliding = vehicle.wheels().enumerate().filter(|(_, wheel)| wheel.skid > LEAST_SKID && wheel.load > 0.0);
        for (index, wheel) in sliding {
            let radius = vehicle.settings().wheels[index].radius;
            let edge = |side: f32| pose * (wheel.position.to_bevy() + vec3(side * radius, MARK_HEIGHT - radius, 0.0));
            let [left, right] = [-HALF_TREAD, HALF_TREAD].map(edge);
            skids.treads.insert((racer.id(), index), [left, right]);
            if let Some(&[old_left, old_right]) = old_treads.get(&(racer.id(), index))
                && MARK_LENGTHS.contains(&old_left.distance(left))
            {
                let opacity = (OPACITY_PER_SKID * wheel.skid).min(MOST_OPACITY);
                skids.marks.push_back(Mark { corners: [old_left, old_right, left, right], opacity });
                has_changed = true;
            }
        }
    }
    let excess = skids.marks.len().saturating_sub(MOST_MARKS);
    skids.marks.drain(..excess);
    if has_changed {
        _ = meshes.insert(&mesh.0, mesh_of(&skids.marks));
    }
}

/// Draws the sparks of each grind and each charged drift. A spark's path follows from the time alone, so they pause and
/// rewind with all else.
pub fn throw_sparks(game: Res<Game>, mut gizmos: Gizmos) {
    let gravity = game.sim().gravity().to_bevy();
    let time = (game.sim().time() - trackbound::view::lag_of(game.sim(), game.blend())) as f32;
    for racer in game.sim().racers() {
        let pose = racer.pose(game.blend()).to_bevy();
        let velocity = racer.body().velocity.to_bevy();
        let count = (SPARKS_PER_SPEED * velocity.length()).min(MOST_SPARKS) as u8;
        for (source, glow) in spark_sources(racer.vehicle()) {
            for spark in (0..count).map(f32::from) {
                // The golden ratio staggers the sparks evenly, and sines of large multiples serve as random numbers.
                let lives = time / SPARK_LIFE + spark * 0.618;
                let scatter = Vec3::new(12.9, 78.2, 37.7).map(|seed| ((lives.floor() + 7.0 * spark) * seed).sin());
                let launch = 2.0 * scatter + 1.5 * pose.up() - SPARK_LAG * velocity;
                let position = |age: f32| pose * source + launch * age + 0.5 * gravity * age * age;
                let age = lives.fract() * SPARK_LIFE;
                let heat = 1.0 - lives.fract();
                let colour = glow.unwrap_or(LinearRgba::rgb(9.0, 1.0 + 4.0 * heat, heat.powi(4))).with_alpha(heat);
                gizmos.line(position(age), position(age + SPARK_STREAK), colour);
            }
        }
    }
}

/// Each point of a `vehicle` that throws sparks, from its centre of mass. The sparks of a drift have the colour of its tier.
fn spark_sources(vehicle: &Vehicle) -> Vec<(Vec3, Option<LinearRgba>)> {
    let settings = vehicle.settings();
    if vehicle.state() == State::Grind {
        return vec![((settings.feet - settings.centre_of_mass).to_bevy(), None)];
    }
    let Some(&colour) = TIER_COLOURS.iter().take(vehicle.drift_tier() as usize).next_back() else { return Vec::new() };
    let rear_wheels = vehicle.wheels().zip(&settings.wheels).filter(|(_, wheel)| wheel.steer == 0.0);
    rear_wheels.map(|(state, wheel)| (state.position.to_bevy() - Vec3::Y * wheel.radius, Some(colour))).collect()
}
