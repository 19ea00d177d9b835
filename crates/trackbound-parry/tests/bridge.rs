//! A bridge to the least engine that there can be: one that moves bodies and lists them, and collides nothing.
//!
//! The scenes that need an engine which collides are run in Jolt, by `bindings/c/check`.

use std::collections::HashMap;

use trackbound::glam::Vec3;
use trackbound::host::BodyId;
use trackbound::scene::Stage;
use trackbound::sim::Racer;
use trackbound::track::Network;
use trackbound::vehicle::Body;
use trackbound_conformance::Bench;
use trackbound_parry::{Bridge, Collider, Command, Dynamics, Engine, Mobility};

#[derive(Default)]
struct Bodies(HashMap<BodyId, (Body, Mobility)>);

impl Bodies {
    fn obey(&mut self, bridge: &mut Bridge) {
        for command in bridge.commands().drain(..) {
            match command {
                Command::Add(id, definition, body) => _ = self.0.insert(id, (body, definition.mobility)),
                Command::Place(id, Body { position, rotation, .. }) => {
                    self.0.entry(id).and_modify(|(body, _)| *body = Body { position, rotation, ..*body });
                }
                Command::Move(id, Body { velocity, angular_velocity, .. }) => {
                    self.0.entry(id).and_modify(|(body, _)| *body = Body { velocity, angular_velocity, ..*body });
                }
                _ => {}
            }
        }
    }

    fn read(&self) -> impl Iterator<Item = (BodyId, Body)> {
        self.0.iter().map(|(&id, &(body, _))| (id, body))
    }
}

impl Engine for Bodies {
    fn overlap(&self, _asker: BodyId, _centre: Vec3, _half_size: Vec3, found: &mut Vec<Collider>) {
        for (&body, &(Body { position, rotation, velocity, angular_velocity }, mobility)) in &self.0 {
            let dynamics = Dynamics {
                centre: position,
                velocity,
                angular_velocity,
                inertia_rotation: rotation,
                ..Dynamics::default()
            };
            found.push(Collider {
                id: body.0,
                body,
                shape: None,
                position,
                rotation,
                layers: 1,
                friction: 0.5,
                mobility,
                dynamics,
            });
        }
    }
}

struct Game {
    bridge: Bridge,
    engine: Bodies,
}

impl Bench for Game {
    fn new(stage: Stage, hz: f64) -> Self {
        Self { bridge: Bridge::new(stage, hz).unwrap(), engine: Bodies::default() }
    }

    fn tick(&mut self) {
        let Self { bridge, engine } = self;
        engine.obey(bridge);
        bridge.begin_tick(engine, engine.read()).unwrap();
        engine.obey(bridge);
        for (body, _) in engine.0.values_mut() {
            *body = body.advanced(bridge.sim().dt() as f32);
        }
        bridge.end_tick(engine, engine.read(), []).unwrap();
    }

    fn racer(&self, index: usize) -> &Racer {
        &self.bridge.sim().racers()[index]
    }

    fn tracks(&self) -> &Network {
        self.bridge.sim().tracks()
    }
}

trackbound_conformance::tests! { Game:
    a_car_parks_on_a_slope
    a_car_holds_both_sides_of_a_loop
    a_platform_carries_a_parked_car
    any_wall_is_a_barrier
    a_car_steps_up_a_kerb_and_not_a_wall
    a_loop_of_triangles_keeps_its_speed
    a_start_on_a_guide_stands_on_the_real_ground
}
