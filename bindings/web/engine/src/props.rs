//! What a game adds to the world and asks of it: props, levels, sensors and rays.

use serde::{Deserialize, Serialize};
use trackbound::glam::{Quat, Vec3};
use trackbound::host::{BodyId, Host};
use trackbound::scene::{MeshPart, Prop, PropEntry};
use trackbound::sim::{PropId, RacerId};
use trackbound::vehicle::Body;
use trackbound_rapier::{Sensor, cast_ray};
use wasm_bindgen::prelude::*;

use crate::failure::{Failure, Outcome, from_description, from_json, to_json};
use crate::readings::{BodyState, ThingId};
use crate::world::World;

/// The parts of a level, as they are handed over one by one.
#[wasm_bindgen]
#[derive(Default)]
pub struct LevelParts(Vec<MeshPart>);

#[wasm_bindgen]
impl LevelParts {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, names: &str, positions: &[f32], indices: &[u32]) -> Outcome {
        let mut part: MeshPart = from_description("a part of the level", names)?;
        let ((positions, []), (triangles, [])) = (positions.as_chunks(), indices.as_chunks()) else {
            return Err(Failure::new("a level's positions and indices must each come in threes"));
        };
        part.positions = positions.to_vec();
        part.triangles = triangles.to_vec();
        self.0.push(part);
        Ok(())
    }
}

/// The parts of a body that a game changes.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct BodyChange {
    position: Option<Vec3>,
    rotation: Option<Quat>,
    velocity: Option<Vec3>,
    angular_velocity: Option<Vec3>,
}

#[derive(Serialize)]
struct Hit<'a> {
    thing: ThingId,
    distance: f32,
    point: Vec3,
    normal: Vec3,
    tag: Option<&'a str>,
}

impl World {
    fn add_built(&mut self, prop: Prop) -> Outcome<usize> {
        let sim = &mut self.game()?.sim;
        sim.add_prop(prop)?;
        Ok(sim.prop_ids().last().map_or(0, |id| id.0))
    }

    fn prop_body(&self, id: usize) -> Outcome<Body> {
        let body = |&(body_id, _): &(BodyId, Prop)| self.sim().host().read(body_id);
        self.sim().prop(PropId(id)).and_then(body).ok_or_else(|| Failure::gone("prop"))
    }
}

#[wasm_bindgen]
impl World {
    pub fn add_prop(&mut self, entry: &str) -> Outcome<usize> {
        self.add_built(from_description::<PropEntry>("the prop", entry)?.to_prop()?)
    }

    pub fn add_level(&mut self, entry: &str, parts: &mut LevelParts) -> Outcome<usize> {
        let mut entry: PropEntry = from_description("the level", entry)?;
        entry.parts = Some(std::mem::take(&mut parts.0).into());
        self.add_built(entry.to_prop()?)
    }

    pub fn remove_prop(&mut self, id: usize) -> Outcome {
        self.game()?.sim.remove_prop(PropId(id));
        Ok(())
    }

    pub fn prop_state(&self, id: usize) -> Outcome<String> {
        Ok(to_json(&BodyState::from(&self.prop_body(id)?)))
    }

    pub fn place_prop(&mut self, id: usize, change: &str) -> Outcome {
        let change: BodyChange = from_json("the prop's state", change)?;
        let old = self.prop_body(id)?;
        let body = Body {
            position: change.position.unwrap_or(old.position),
            rotation: change.rotation.unwrap_or(old.rotation),
            velocity: change.velocity.unwrap_or(old.velocity),
            angular_velocity: change.angular_velocity.unwrap_or(old.angular_velocity),
        };
        Ok(self.game()?.sim.set_prop_body(PropId(id), body)?)
    }

    pub fn push_prop(&mut self, id: usize, impulse_and_point: &str) -> Outcome {
        let (impulse, point): (Vec3, Option<Vec3>) = from_json("the push", impulse_and_point)?;
        let body = self.prop_body(id)?;
        Ok(self.game()?.sim.push_prop(PropId(id), impulse, point.unwrap_or(body.position))?)
    }

    pub fn add_sensor(&mut self, id: u32, entry: &str) -> Outcome {
        let prop = from_description::<PropEntry>("the sensor", entry)?.to_prop()?;
        self.game()?.sensors.insert(id, Sensor::new(&prop)?);
        Ok(())
    }

    pub fn remove_sensor(&mut self, id: u32) -> Outcome {
        self.game()?.sensors.remove(&id);
        Ok(())
    }

    pub fn inside_sensor(&mut self, id: u32) -> Outcome<String> {
        let sensor = self.game()?.sensors.get(&id).ok_or_else(|| Failure::gone("sensor"))?;
        Ok(to_json(&sensor.inside().map(ThingId::from).collect::<Vec<_>>()))
    }

    pub fn cast_ray(&self, origin_and_direction: &str, reach: f32, skip: Option<usize>) -> Outcome<String> {
        let (origin, direction) = from_json("the ray", origin_and_direction)?;
        let hit = cast_ray(self.sim(), origin, direction, reach, skip.map(RacerId)).map(|hit| Hit {
            thing: hit.thing.into(),
            distance: hit.distance,
            point: hit.point,
            normal: hit.normal,
            tag: hit.surface.and_then(|surface| self.sim().tag(surface)),
        });
        Ok(to_json(&hit))
    }
}
