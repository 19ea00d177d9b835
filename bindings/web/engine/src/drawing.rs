//! Meshes, textures and cameras.

use serde::Deserialize;
use trackbound::glam::{Quat, Vec3};
use trackbound::view::{
    self, CameraTarget, ChaseCamera, ChaseSettings, Drawing, Material, Part, lag_of, track_drawings, track_markings,
    view_from_seat, view_from_vehicle,
};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Outcome, from_json, to_json};
use crate::world::World;

/// A pose as JavaScript is given it: the position, and then the quaternion.
#[inline]
pub fn pose_numbers((position, rotation): (Vec3, Quat)) -> [f32; 7] {
    [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w]
}

#[wasm_bindgen]
pub struct Mesh(Drawing);

#[wasm_bindgen]
impl Mesh {
    pub fn positions(&self) -> Vec<f32> {
        self.0.mesh.positions.as_flattened().to_vec()
    }

    pub fn normals(&self) -> Vec<f32> {
        self.0.mesh.normals.as_flattened().to_vec()
    }

    pub fn uvs(&self) -> Vec<f32> {
        self.0.mesh.uvs.as_flattened().to_vec()
    }

    pub fn colours(&self) -> Vec<f32> {
        self.0.colours.iter().flat_map(|colour| colour.0).collect()
    }

    pub fn indices(&self) -> Vec<u32> {
        self.0.mesh.triangles.as_flattened().to_vec()
    }

    pub fn material(&self) -> String {
        to_json(&self.0.material)
    }

    pub fn name(&self) -> Option<String> {
        self.0.name.clone()
    }
}

fn meshes(drawings: Vec<Drawing>) -> Vec<Mesh> {
    drawings.into_iter().map(Mesh).collect()
}

#[wasm_bindgen]
impl World {
    pub fn track_meshes(&self, index: usize) -> Outcome<Vec<Mesh>> {
        Ok(meshes(track_drawings(self.track(index)?)))
    }

    pub fn marking_meshes(&self) -> Vec<Mesh> {
        meshes(track_markings(self.stage()).drawings(false))
    }

    pub fn part_meshes(&self, part: &str) -> Outcome<Vec<Mesh>> {
        Ok(meshes(from_json::<Part>("the part", part)?.drawings(self.sim())))
    }

    pub fn view_from_vehicle(&self, id: usize, blend: f32) -> Outcome<Vec<f32>> {
        Ok(pose_numbers(view_from_vehicle(self.racer(id)?, blend)).into())
    }

    pub fn view_from_seat(&self, id: usize, car: usize, place: usize, blend: f32) -> Outcome<Vec<f32>> {
        let view = view_from_seat(self.train(id)?, self.sim().tracks(), car, place, lag_of(self.sim(), blend));
        Ok(pose_numbers(view.ok_or_else(|| Failure::new("the train has no such seat"))?).into())
    }
}

#[wasm_bindgen]
pub fn translucent_alpha() -> f32 {
    Material::TRANSLUCENT_ALPHA
}

/// A material's texture.
#[wasm_bindgen]
pub struct Texture(view::Texture);

#[wasm_bindgen]
impl Texture {
    pub fn of(material: &str) -> Outcome<Option<Texture>> {
        Ok(from_json::<Material>("the material", material)?.texture().map(Self))
    }

    pub fn side() -> usize {
        view::Texture::SIDE
    }

    pub fn tile(&self) -> Vec<f32> {
        self.0.tile.to_array().into()
    }

    /// The red, green, blue and alpha of each pixel, in sRGB.
    pub fn pixels(&self) -> Vec<u8> {
        self.0.pixels().flat_map(|colour| (colour.to_hex() << 8 | 0xff).to_be_bytes()).collect()
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChaseOptions {
    distance: Option<f32>,
    rise: Option<f32>,
    lag: Option<f32>,
    walls: Option<bool>,
}

#[wasm_bindgen]
pub struct Chase {
    camera: ChaseCamera,
    settings: ChaseSettings,
}

#[wasm_bindgen]
impl Chase {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Outcome<Chase> {
        let options: ChaseOptions = from_json("the camera's options", options)?;
        let mut settings = ChaseSettings::default();
        settings.distance = options.distance;
        settings.rise = options.rise.unwrap_or(settings.rise);
        settings.lag = options.lag.unwrap_or(settings.lag);
        if options.walls == Some(false) {
            settings.layers = 0;
        }
        Ok(Self { camera: ChaseCamera::default(), settings })
    }

    pub fn cut(&mut self) {
        self.camera.cut();
    }

    pub fn follow_vehicle(&mut self, world: &World, id: usize, blend: f32, seconds: f32) -> Outcome<Vec<f32>> {
        let target = CameraTarget::of_racer(world.racer(id)?, world.sim().tracks(), blend);
        Ok(self.follow(world, &target, seconds))
    }

    pub fn follow_train(&mut self, world: &World, id: usize, blend: f32, seconds: f32) -> Outcome<Vec<f32>> {
        let target = CameraTarget::of_train(world.train(id)?, world.sim().tracks(), lag_of(world.sim(), blend));
        let target = target.ok_or_else(|| Failure::gone("train"))?;
        Ok(self.follow(world, &target, seconds))
    }
}

impl Chase {
    /// The numbers of the camera's pose, after it has followed a `target` among a `world`'s props for so many `seconds`.
    fn follow(&mut self, world: &World, target: &CameraTarget, seconds: f32) -> Vec<f32> {
        let probe = |probe: &_| world.sim().host().first_ground(probe);
        pose_numbers(self.camera.follow_among(target, &self.settings, seconds, probe)).into()
    }
}
