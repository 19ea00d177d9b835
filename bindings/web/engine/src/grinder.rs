//! A game's own character on the rails.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use trackbound::Value;
use trackbound::glam::{DQuat, DVec3};
use trackbound::grind::{self, GrindSettings, Rider};
use trackbound::track::{Fate, TrackId};
use wasm_bindgen::prelude::*;

use crate::failure::{Outcome, from_description, from_json, to_json};
use crate::world::World;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RiderInput {
    position: DVec3,
    velocity: DVec3,
    facing: DVec3,
    #[serde(rename = "isGrounded")]
    grounded: bool,
    grind: bool,
    push: f64,
    steer: f64,
    hop: i8,
    jump: bool,
}

#[derive(Serialize)]
struct Grind {
    position: DVec3,
    velocity: DVec3,
    rotation: DQuat,
    track: TrackId,
    distance: f64,
}

#[wasm_bindgen]
pub struct Grinder(grind::Grinder);

#[wasm_bindgen]
impl Grinder {
    #[wasm_bindgen(constructor)]
    pub fn new(changes: &str) -> Outcome<Grinder> {
        let mut settings = GrindSettings::default();
        settings.set("", Value::Table(from_description::<BTreeMap<_, _>>("the settings", changes)?))?;
        Ok(Self(grind::Grinder::new(settings)?))
    }

    pub fn step(&mut self, world: &World, rider: &str, seconds: f64) -> Outcome<String> {
        let input: RiderInput = from_json("the rider", rider)?;
        let mut rider = Rider::new(input.position, input.velocity).with_facing(input.facing);
        rider.gravity = world.sim().gravity().as_dvec3();
        rider.grounded = input.grounded;
        rider.grind = input.grind;
        rider.push = input.push;
        rider.steer = input.steer;
        rider.hop = input.hop;
        rider.jump = input.jump;
        let grind = self.0.step(&rider, world.sim().tracks(), seconds).map(|grind| Grind {
            position: grind.position,
            velocity: grind.velocity,
            rotation: grind.rotation(),
            track: grind.track,
            distance: grind.distance,
        });
        Ok(to_json(&grind))
    }

    /// Tells the grinder the new index of each old track. One that is gone has a negative index.
    pub fn follow_tracks(&mut self, indices: &[i32]) {
        let fate = |&index: &i32| usize::try_from(index).map_or(Fate::Gone, |index| Fate::Reshaped(TrackId(index)));
        self.0.follow_tracks(&indices.iter().map(fate).collect::<Vec<_>>());
    }

    pub fn events(&self) -> String {
        to_json(&self.0.events())
    }

    pub fn release(&mut self, world: &World) {
        self.0.release(world.sim().tracks());
    }
}
