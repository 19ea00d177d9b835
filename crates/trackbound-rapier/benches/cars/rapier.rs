//! The car on Rapier's `DynamicRayCastVehicleController`.
//!
//! It is tuned for speed: its hull does not meet the road and is not swept, and the solver has one substep.

use trackbound::STANDARD_GRAVITY;
use trackbound::glam::Vec3;
use trackbound_rapier::rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use trackbound_rapier::rapier3d::prelude::*;

use crate::course::{HZ, SPEED, spread_out};
use crate::heat::{Heat, Pursuer, Runner};
use crate::timing::nanoseconds;
use crate::world::{BOX_SIZE, FIELD_SIZE, Scenery};

const REST_LENGTH: f32 = 0.2;
/// The collision groups of the road, of all other fixed things, and of the hulls.
const ROAD: Group = Group::GROUP_1;
const SCENERY: Group = Group::GROUP_2;
const HULL: Group = Group::GROUP_3;

fn groups(memberships: Group, filter: Group) -> InteractionGroups {
    InteractionGroups::new(memberships, filter, InteractionTestMode::And)
}

/// A collider for each thing in the `scenery`.
fn colliders(Scenery { plane, field, boxes }: &Scenery) -> impl Iterator<Item = ColliderBuilder> {
    let half = 0.5 * BOX_SIZE;
    let block = move |&(at, turn)| ColliderBuilder::cuboid(half.x, half.y, half.z).position(Pose::from_parts(at, turn));
    let plane = plane.map(|height| ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).translation(Vec3::Y * height));
    let field = (!field.is_empty()).then(|| {
        let heights = Array2::from_fn(field.len(), field.len(), |row, column| field[row][column]);
        ColliderBuilder::heightfield(heights, Vec3::new(FIELD_SIZE.x, 1.0, FIELD_SIZE.y))
    });
    boxes.iter().map(block).chain(plane).chain(field)
}

pub struct Rapier<'a> {
    heat: &'a Heat,
    world: PhysicsWorld,
    cars: Vec<(DynamicRayCastVehicleController, Pursuer)>,
}

impl<'a> Rapier<'a> {
    pub fn new(heat: &'a Heat, count: usize) -> Self {
        let mut world = PhysicsWorld::new();
        let parameters = &mut world.integration_parameters;
        parameters.dt = (1.0 / HZ) as f32;
        parameters.max_ccd_substeps = 0;
        parameters.num_solver_iterations = 1;
        let corners = heat.mesh.positions.iter().copied().map(Vec3::from_array).collect();
        let road = ColliderBuilder::trimesh(corners, heat.mesh.triangles.clone()).expect("the road has triangles");
        world.insert_collider(road.collision_groups(groups(ROAD, Group::ALL)), None);
        for collider in colliders(&heat.scenery) {
            world.insert_collider(collider.collision_groups(groups(SCENERY, Group::ALL)), None);
        }
        world.step();
        let cars = spread_out(&heat.track, count).map(|distance| car(&mut world, heat, distance)).collect();
        Self { heat, world, cars }
    }

    fn tick(&mut self) {
        let world = &mut self.world;
        for (controller, driver) in &mut self.cars {
            let body = &world.bodies[controller.chassis];
            let pose = (body.translation(), body.position().rotation);
            let (steering, pedal) = driver.drive(&self.heat.line, pose, body.linvel().length());
            for (wheel, own) in controller.wheels_mut().iter_mut().zip(&self.heat.car.wheels) {
                wheel.steering = -steering * own.steer;
                wheel.engine_force = 0.25 * pedal * self.heat.car.engine.force;
            }
            let dispatcher = world.narrow_phase.query_dispatcher();
            let road = QueryFilter::new().groups(groups(Group::ALL, ROAD | SCENERY));
            let queries =
                world.broad_phase.as_query_pipeline_mut(dispatcher, &mut world.bodies, &mut world.colliders, road);
            controller.update_vehicle(world.integration_parameters.dt, queries);
        }
        world.step();
    }
}

impl Runner for Rapier<'_> {
    fn run(&mut self, ticks: u32) -> f64 {
        nanoseconds(|| (0..ticks).for_each(|_| self.tick()))
    }

    fn least_travelled(&self) -> f64 {
        self.cars.iter().map(|car| car.1.travelled).min().unwrap_or(0).into()
    }
}

fn car(world: &mut PhysicsWorld, heat: &Heat, distance: f64) -> (DynamicRayCastVehicleController, Pursuer) {
    let car = &heat.car;
    let (position, rotation, driver) = heat.start(distance);
    let body = RigidBodyBuilder::dynamic()
        .pose(Pose::from_parts(position, rotation))
        .linvel(rotation * Vec3::NEG_Z * SPEED)
        .additional_mass_properties(MassProperties::new(Vec3::ZERO, car.mass, car.inertia()))
        .gyroscopic_forces_enabled(false)
        .can_sleep(false);
    let half = 0.5 * car.hull.size;
    let met = if heat.world.is_solid { SCENERY | HULL } else { SCENERY };
    let hull = ColliderBuilder::cuboid(half.x, half.y, half.z).density(0.0).collision_groups(groups(HULL, met));
    let mut controller = DynamicRayCastVehicleController::new(world.insert(body, hull).0);
    controller.index_forward_axis = 2;
    for wheel in &car.wheels {
        // Its gains are for each wheel, and per unit of the whole mass.
        let rate = std::f32::consts::TAU * wheel.spring.frequency;
        let damping = 0.5 * wheel.spring.damping_ratio * rate;
        let tuning = WheelTuning {
            suspension_stiffness: 0.25 * rate * rate,
            suspension_compression: damping,
            suspension_damping: damping,
            friction_slip: car.tyres.friction,
            max_suspension_force: f32::MAX,
            ..WheelTuning::default()
        };
        let top = wheel.position - car.centre_of_mass + Vec3::Y * (REST_LENGTH - STANDARD_GRAVITY / (rate * rate));
        controller.add_wheel(top, Vec3::NEG_Y, Vec3::X, REST_LENGTH, wheel.radius, &tuning);
    }
    (controller, driver)
}
