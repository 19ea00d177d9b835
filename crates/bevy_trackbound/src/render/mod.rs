//! Generated looks, and gizmos.

mod body;
mod gizmos;
mod road;
mod scenery;
mod sculpt;
mod texture;

use bevy::asset::AssetEventSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
pub use gizmos::{TrackboundGizmos, TrackboundGizmosPlugin};
use sculpt::Sculpture;

use crate::parts::{Cars, Chassis, Made, clear_with};
use crate::prop::Shape;
use crate::track::Laid;
use crate::{OwnLook, TrackboundSystems};

pub(crate) fn plugin(app: &mut App) {
    let looks = (road::draw_tracks, scenery::draw_props, body::draw_vehicles, body::draw_trains, body::flare_thrusters);
    let looks = (make_finishes.run_if(not(resource_exists::<Finishes>)), looks.chain()).chain();
    // A test or a server may have this feature and nothing to draw with.
    let can_draw = |meshes: Option<Res<Assets<Mesh>>>, materials: Option<Res<Assets<StandardMaterial>>>| {
        meshes.is_some() && materials.is_some()
    };
    // A look that missed any of these would be invisible for a frame, and a track that is being edited all the time.
    let looks = looks
        .before(AssetEventSystems)
        .before(VisibilitySystems::CalculateBounds)
        .before(VisibilitySystems::VisibilityPropagate);
    app.add_systems(PostUpdate, looks.run_if(can_draw).in_set(TrackboundSystems::Draw).after(crate::camera::ride))
        .add_observer(clear_with::<Laid, Look>)
        .add_observer(clear_with::<Shape, Look>)
        .add_observer(clear_with::<Chassis, Look>)
        .add_observer(clear_with::<Cars, Look>);
    _ = app.try_register_required_components::<Laid, Visibility>();
    _ = app.try_register_required_components::<Shape, Visibility>();
    _ = app.try_register_required_components::<Chassis, Visibility>();
    _ = app.try_register_required_components::<Cars, Visibility>();
    _ = app.try_register_required_components::<crate::Part, Visibility>();
}

/// The colour of a vehicle's or a train's generated look. Without it, each gets one in turn.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Debug, PartialEq)]
pub struct Livery(pub Color);

/// A child that only draws its parent.
#[derive(Component)]
struct Look;

/// The materials. Colours come from the meshes' vertices.
#[derive(Resource)]
struct Finishes {
    paint: Handle<StandardMaterial>,
    glow: Handle<StandardMaterial>,
    /// For ghosts and thrusters' jets.
    veil: Handle<StandardMaterial>,
    road: Handle<StandardMaterial>,
    barrier: Handle<StandardMaterial>,
    ground: Handle<StandardMaterial>,
}

fn make_finishes(
    mut commands: Commands,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
    adapter: Option<Res<bevy::render::renderer::RenderAdapterInfo>>,
) {
    // A road is seen at a slant, and blurs without this. Mesa's software driver can take minutes over one pixel with it.
    let anisotropy = if adapter.is_some_and(|adapter| format!("{:?}", adapter.device_type) == "Cpu") { 1 } else { 16 };
    let mut add = |mut image: Image| {
        image.sampler.get_or_init_descriptor().anisotropy_clamp = anisotropy;
        images.add(image)
    };
    let plain = || StandardMaterial { double_sided: true, cull_mode: None, ..default() };
    let mut printed = |image, metres: Vec2| StandardMaterial {
        base_color_texture: Some(add(image)),
        uv_transform: bevy::math::Affine2::from_scale(metres.recip()),
        perceptual_roughness: 0.95,
        reflectance: 0.2,
        ..plain()
    };
    commands.insert_resource(Finishes {
        paint: materials.add(StandardMaterial { perceptual_roughness: 0.45, ..plain() }),
        glow: materials.add(StandardMaterial { unlit: true, fog_enabled: false, ..plain() }),
        veil: materials.add(StandardMaterial {
            base_color: Color::WHITE.with_alpha(0.35),
            alpha_mode: AlphaMode::Blend,
            unlit: true,
            ..plain()
        }),
        road: materials.add(printed(texture::road(), vec2(1.0, 16.0))),
        barrier: materials.add(printed(texture::barrier(), vec2(1.0, 8.0))),
        ground: materials.add(printed(texture::grid(), Vec2::splat(10.0))),
    });
}

/// All that it takes to give an entity its look.
#[derive(bevy::ecs::system::SystemParam)]
struct Studio<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    finishes: Res<'w, Finishes>,
    old: Made<'w, 's, Look>,
    declined: Query<'w, 's, (), With<OwnLook>>,
}

impl Studio<'_, '_> {
    /// Takes away an entity's old look, and says whether it wants another.
    fn strip(&mut self, entity: Entity) -> bool {
        self.old.clear(&mut self.commands, entity);
        !self.declined.contains(entity)
    }

    fn add(
        &mut self,
        entity: Entity,
        mesh: Mesh,
        finish: fn(&Finishes) -> &Handle<StandardMaterial>,
    ) -> Option<Entity> {
        let material = finish(&self.finishes).clone();
        let is_lit = material != self.finishes.glow && material != self.finishes.veil;
        let mesh = (mesh.count_vertices() > 0).then(|| self.meshes.add(mesh))?;
        let mut look = self.commands.spawn((Look, Mesh3d(mesh), MeshMaterial3d(material), ChildOf(entity)));
        Some(look.insert_if(NotShadowCaster, || !is_lit).id())
    }

    /// Adds what is painted and what glows.
    fn dress(&mut self, entity: Entity, [painted, glowing]: [Sculpture; 2], is_ghost: bool) {
        self.add(entity, painted.into(), if is_ghost { |it| &it.veil } else { |it| &it.paint });
        self.add(entity, glowing.into(), if is_ghost { |it| &it.veil } else { |it| &it.glow });
    }
}
