//! The same car on Rapier's `DynamicRayCastVehicleController`, over a mesh of the same circuit.

use trackbound::STANDARD_GRAVITY;
use trackbound::glam::Vec3;
use trackbound::track::{Place, Track};
use trackbound::vehicle::Settings;
use trackbound_rapier::rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use trackbound_rapier::rapier3d::prelude::*;

/// The mesh is as coarse as the one that our own simulation gives its host, in metres.
const TOLERANCE: f64 = 0.02;
/// The driver holds this speed, in m/s, and steers at the centre line this many metres ahead.
const SPEED: f32 = 30.0;
const LOOK_AHEAD: f64 = 18.0;
const REST_LENGTH: f32 = 0.2;

const ROAD: Group = Group::GROUP_1;
const CAR: Group = Group::GROUP_2;

struct Car {
    controller: DynamicRayCastVehicleController,
    distance: f64,
    travelled: f64,
}

pub struct Peer {
    world: PhysicsWorld,
    cars: Vec<Car>,
}

impl Peer {
    /// When `tuned`, the hulls are filtered off the road, and are not swept, as ours are not.
    pub fn new(track: &Track, starts: &[f64], tuned: bool, hz: f64) -> Self {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = (1.0 / hz) as f32;
        world.integration_parameters.max_ccd_substeps *= usize::from(!tuned);
        let mesh = track.road_mesh(TOLERANCE).expect("a mesh of this size is within the limit");
        let road = ColliderBuilder::trimesh(mesh.positions.into_iter().map(Vec3::from_array).collect(), mesh.triangles);
        world.insert_collider(road.expect("the road has triangles").collision_groups(groups(ROAD, Group::ALL)), None);
        world.step();
        let meets = if tuned { Group::NONE } else { ROAD };
        let cars = starts.iter().map(|&distance| Car::new(&mut world, track, distance, meets)).collect();
        Self { world, cars }
    }

    pub fn tick(&mut self, track: &Track) {
        let world = &mut self.world;
        for car in &mut self.cars {
            car.drive(&world.bodies[car.controller.chassis], track);
            let queries = world.broad_phase.as_query_pipeline_mut(
                world.narrow_phase.query_dispatcher(),
                &mut world.bodies,
                &mut world.colliders,
                QueryFilter::new().groups(groups(CAR, ROAD)),
            );
            car.controller.update_vehicle(world.integration_parameters.dt, queries);
        }
        world.step();
    }

    /// How far the slowest car has got, in metres.
    pub fn least_travelled(&self) -> f64 {
        self.cars.iter().map(|car| car.travelled).fold(f64::MAX, f64::min)
    }
}

fn groups(memberships: Group, filter: Group) -> InteractionGroups {
    InteractionGroups::new(memberships, filter, InteractionTestMode::And)
}

impl Car {
    fn new(world: &mut PhysicsWorld, track: &Track, distance: f64, meets: Group) -> Self {
        let car = Settings::grip();
        let frame = track.surface(Place::new(distance, 0.0, car.centre_of_mass.y.into()));
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(frame.position.as_vec3(), frame.rotation().as_quat()))
            .additional_mass_properties(MassProperties::new(Vec3::ZERO, car.mass, car.inertia()))
            .can_sleep(false);
        let half = 0.5 * car.hull.size;
        let hull = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(car.hull.centre - car.centre_of_mass);
        let (chassis, _) = world.insert(body, hull.density(0.0).collision_groups(groups(CAR, meets)));

        let mut controller = DynamicRayCastVehicleController::new(chassis);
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
        Self { controller, distance, travelled: 0.0 }
    }

    fn drive(&mut self, body: &RigidBody, track: &Track) {
        let place = track.project_near(body.translation().as_dvec3(), self.distance).place;
        if place.height > 0.0 && track.is_between_edges(place) {
            self.travelled += track.ahead(self.distance, place.distance);
        }
        self.distance = place.distance;
        let aim = body.position().inverse_transform_point(track.frame(place.distance + LOOK_AHEAD).position.as_vec3());
        let steering = (-2.0 * 2.6 * aim.x / aim.length_squared()).clamp(-0.5, 0.5);
        let force = (500.0 * (SPEED - body.linvel().length())).clamp(-1500.0, 1500.0);
        for (index, wheel) in self.controller.wheels_mut().iter_mut().enumerate() {
            (wheel.steering, wheel.engine_force) = (if index < 2 { steering } else { 0.0 }, force);
        }
    }
}
