//! Drawing

use trackbound::coaster::TrainId;
use trackbound::sim::{PropId, RacerId};
use trackbound::view::{self, Drawing, track_drawings, track_markings, visit_parts};

use super::geometry::{Triangle, triangles_of};
use super::math::{Pose, TrackId, Vec3};
use super::results::Listed;
use super::scene::Scene;
use super::simulation::Simulation;
use crate::boundary::*;
use crate::game::read;

/// A list of meshes to draw.
#[apply(handle)]
pub struct Meshes(Listed<Mesh>);

/// A texture coordinate. On a road it goes across from 0 to 1, and along in metres.
#[apply(flat)]
pub struct Uv {
    /// The coordinate across.
    pub u: f32,
    /// The coordinate along.
    pub v: f32,
}

/// A colour in linear RGB. Each part is from 0 to 1, or more for something that glows.
#[apply(flat)]
pub struct Color {
    /// The red part.
    pub red: f32,
    /// The green part.
    pub green: f32,
    /// The blue part.
    pub blue: f32,
}

/// What a mesh is meant to be drawn with.
#[apply(choice)]
pub enum Material {
    /// Glossy paint.
    Paint,
    /// Something that gives its own light, and is drawn unlit.
    Glow,
    /// Something that can be seen through, such as a ghost.
    Translucent,
    /// A road's surface.
    Road,
    /// A road's barrier.
    Barrier,
    /// A kerb, a verge or a prop.
    Ground,
}

/// One mesh to draw, on both of its sides.
#[apply(flat)]
pub struct Mesh {
    /// The position of each vertex, in metres.
    pub positions: List<Vec3>,
    /// The unit normal of each vertex. If there are none, give the mesh smooth ones.
    pub normals: List<Vec3>,
    /// The texture coordinates of each vertex, if the mesh has any.
    pub uvs: List<Uv>,
    /// The colour of each vertex.
    pub colors: List<Color>,
    /// The triangles.
    pub triangles: List<Triangle>,
    /// The tag of a kerb, a verge or run-off, or null.
    pub name: Text,
    /// What the mesh is meant to be drawn with.
    pub material: Choice<Material>,
    pub reserved: Reserved<9>,
}

/// The kind of a rigid thing to draw.
#[apply(choice)]
pub enum PartKind {
    /// The hull of a vehicle or of a trailer. Its pose is that of its model's origin.
    Hull,
    /// A wheel, with its steering and its spin about X.
    Wheel,
    /// A car of a train, midway between its rails.
    Car,
    /// A prop.
    Prop,
}

/// One rigid thing to draw.
#[apply(flat)]
pub struct Part {
    /// The kind of part.
    pub kind: Choice<PartKind>,
    /// The id of the part's vehicle, train or prop.
    pub id: i32,
    /// Which of a vehicle's units the part is on: 0 for the vehicle itself, and from 1 for its trailers.
    pub unit: u32,
    /// The index of a wheel in its unit, or of a car in its train.
    pub index: u32,
}

impl Meshes {
    fn new(drawings: Vec<Drawing>) -> Self {
        Self(Listed::new(drawings, |Drawing { mesh, colours, material, name, .. }, keep| {
            let material = match material {
                view::Material::Glow => Material::Glow,
                view::Material::Translucent => Material::Translucent,
                view::Material::Road => Material::Road,
                view::Material::Barrier => Material::Barrier,
                view::Material::Ground => Material::Ground,
                _ => Material::Paint,
            };
            Mesh {
                positions: keep.list(mesh.positions.iter().copied().map(Vec3::from)),
                normals: keep.list(mesh.normals.iter().copied().map(Vec3::from)),
                uvs: keep.list(mesh.uvs.iter().map(|&[u, v]| Uv { u, v })),
                colors: keep.list(colours.iter().map(|&view::Colour([red, green, blue])| Color { red, green, blue })),
                triangles: triangles_of(&mesh, keep),
                name: keep.optional_text(name.as_deref()),
                material: material.into(),
                ..Flat::ZERO
            }
        }))
    }
}

impl Part {
    fn of(part: view::Part) -> Self {
        let (kind, id, unit, index) = match part {
            view::Part::Hull { id, unit } => (PartKind::Hull, id.0, unit, 0),
            view::Part::Wheel { id, unit, index } => (PartKind::Wheel, id.0, unit, index),
            view::Part::Car { id, index } => (PartKind::Car, id.0, 0, index),
            view::Part::Prop { id } => (PartKind::Prop, id.0, 0, 0),
            other => unreachable!("the interface has no kind for {other:?}"),
        };
        Self { kind: kind.into(), id: id as i32, unit: unit as u32, index: index as u32 }
    }

    fn get(self) -> view::Part {
        let [id, unit, index] = [self.id as usize, self.unit as usize, self.index as usize];
        match self.kind.get() {
            PartKind::Hull => view::Part::Hull { id: RacerId(id), unit },
            PartKind::Wheel => view::Part::Wheel { id: RacerId(id), unit, index },
            PartKind::Car => view::Part::Car { id: TrainId(id), index },
            PartKind::Prop => view::Part::Prop { id: PropId(id) },
        }
    }
}

/// Makes the meshes of the track's road, barriers and strips, or of its rails, in world space. A guide has none.
#[apply(export)]
fn tb_track_build_meshes(scene: Handle<Scene>, track: TrackId, meshes: New<Meshes>) -> Outcome {
    meshes.write(Meshes::new(track_drawings(scene.track(track)?)))
}

/// Makes the meshes of what is painted on the scene's tracks and stands beside them, such as zones and gates, in world space.
#[apply(export)]
fn tb_scene_build_marking_meshes(scene: Handle<Scene>, meshes: New<Meshes>) -> Outcome {
    meshes.write(Meshes::new(track_markings(&scene.stage).drawings(false)))
}

/// Gives every rigid thing to draw. The list stays the same until something is added, removed or given other settings.
#[apply(export)]
fn tb_simulation_get_parts(simulation: Handle<Simulation>, parts: Buffer<Part>) -> Outcome {
    let game = simulation.lock()?;
    parts.fill_by(|parts| read!(game, |sim| visit_parts(sim, 1.0, |part, _| parts.push(Part::of(part)))))
}

/// Gives the pose of each part, in the order of the parts. The `blend` says how far through the last tick to draw, from 0 to 1.
#[apply(export)]
fn tb_simulation_get_poses(simulation: Handle<Simulation>, blend: f32, poses: Buffer<Pose>) -> Outcome {
    let game = simulation.lock()?;
    let blend = blend.clamp(0.0, 1.0);
    poses.fill_by(|poses| read!(game, |sim| visit_parts(sim, blend, |_, pose| poses.push(pose.into()))))
}

/// Makes the default meshes of a `part`, in its own frame. A part that is gone has none.
#[apply(export)]
fn tb_simulation_build_part_meshes(simulation: Handle<Simulation>, part: &Part, meshes: New<Meshes>) -> Outcome {
    meshes.write(Meshes::new(read!(simulation.lock()?, |sim| part.get().drawings(sim))))
}

/// Points to the meshes.
#[apply(export)]
fn tb_meshes_get(meshes: Handle<Meshes>, items: Out<Ref<Mesh>>, count: Out<usize>) -> Outcome {
    meshes.0.lend(items, count)
}

/// Frees the meshes.
#[apply(export)]
fn tb_meshes_free(meshes: Handle<Meshes>) -> Outcome {
    meshes.free()
}
