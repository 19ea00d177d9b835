//! Skid marks and sparks.

use std::collections::{HashMap, VecDeque};

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;
use bevy_trackbound::prelude::*;
use trackbound::vehicle::State;

use crate::Game;

/// The oldest marks go when there are this many.
const MOST_MARKS: usize = 3000;

/// Each mark is two triangles, with how dark it is.
#[derive(Component, Default)]
pub struct Marks {
    quads: VecDeque<([Vec3; 4], f32)>,
    /// The two sides of each sliding tyre, by its racer and its wheel, in the last frame.
    treads: HashMap<(usize, usize), [Vec3; 2]>,
    revision: u64,
}

fn mesh_of(quads: &VecDeque<([Vec3; 4], f32)>) -> Mesh {
    // A mesh must have something in it.
    let quads = || quads.iter().chain(&[([Vec3::ZERO; 4], 0.0)]);
    let positions: Vec<Vec3> = quads().flat_map(|(quad, _)| [0, 1, 2, 2, 1, 3].map(|corner| quad[corner])).collect();
    let colours: Vec<[f32; 4]> = quads().flat_map(|&(_, darkness)| [[0.01, 0.01, 0.01, darkness]; 6]).collect();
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
    commands.spawn((Marks::default(), look, NoFrustumCulling, NotShadowCaster));
}

pub fn lay_skid_marks(game: Res<Game>, marks: Single<(&mut Marks, &Mesh3d)>, mut meshes: ResMut<Assets<Mesh>>) {
    /// A tyre marks from this many m/s of sliding, and the mark lies this many metres over the surface.
    const FAINTEST: f32 = 1.5;
    const LIFT: f32 = 0.03;

    let (mut marks, mesh) = marks.into_inner();
    let mut has_changed = std::mem::replace(&mut marks.revision, game.revision) != game.revision;
    marks.quads.retain(|_| !has_changed);
    let old = std::mem::take(&mut marks.treads);
    for racer in game.sim.racers().iter().filter(|racer| !racer.is_ghost()) {
        let pose = racer.pose(game.blend()).to_bevy();
        let vehicle = racer.vehicle();
        for (index, wheel) in
            vehicle.wheels().enumerate().filter(|(_, wheel)| wheel.skid > FAINTEST && wheel.load > 0.0)
        {
            let radius = vehicle.settings().wheels[index].radius;
            let key = (racer.id().0, index);
            let tread =
                [-0.35, 0.35].map(|side| pose * (wheel.position.to_bevy() + vec3(side * radius, LIFT - radius, 0.0)));
            marks.treads.insert(key, tread);
            if let Some(&[left, right]) = old.get(&key).filter(|old| (1e-3..15.0).contains(&old[0].distance(tread[0])))
            {
                marks.quads.push_back(([left, right, tread[0], tread[1]], (0.1 * wheel.skid).min(0.65)));
                has_changed = true;
            }
        }
    }
    let excess = marks.quads.len().saturating_sub(MOST_MARKS);
    marks.quads.drain(..excess);
    if has_changed {
        _ = meshes.insert(&mesh.0, mesh_of(&marks.quads));
    }
}

/// Each spark's path follows from the time alone, so they pause and rewind with all else.
pub fn throw_sparks(game: Res<Game>, mut gizmos: Gizmos) {
    /// In seconds.
    const LIFE: f32 = 0.3;

    let time = (game.sim.time() - f64::from(1.0 - game.blend()) * game.sim.dt()) as f32;
    for racer in game.sim.racers().iter().filter(|racer| racer.vehicle().state() == State::Grind) {
        let pose = racer.pose(game.blend()).to_bevy();
        let settings = racer.vehicle().settings();
        let velocity = racer.body().velocity.to_bevy();
        let feet = pose * (settings.feet - settings.centre_of_mass).to_bevy();
        for spark in (0..(4.0 * velocity.length()).min(60.0) as u8).map(f32::from) {
            let lives = time / LIFE + spark * 0.618;
            let scatter = Vec3::new(12.9, 78.2, 37.7).map(|seed| ((lives.floor() + 7.0 * spark) * seed).sin());
            let at = |age: f32| {
                feet + (2.0 * scatter + pose.up() * 1.5 - 0.45 * velocity) * age
                    + 0.5 * game.sim.gravity().to_bevy() * age * age
            };
            let age = lives.fract() * LIFE;
            let heat = 1.0 - lives.fract();
            gizmos.line(at(age), at(age + 0.025), LinearRgba::new(9.0, 1.0 + 4.0 * heat, heat.powi(4), heat));
        }
    }
}
