// The car as a btRaycastVehicle.
//
// It is tuned for speed. With no scenery, its rays go straight to the road's quantised tree, and not through the world. Hulls
// do not meet the road, and fixed things are not updated. The solver has one iteration, and a tick is one step.

#include <deque>
#include <memory>

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletDynamicsCommon.h>

#include "heat.h"

namespace {

constexpr float gravity = 9.80665f, rest_length = 0.2f;
// The collision groups.
constexpr int road_group = 1, scenery_group = 2, hull_group = 4, wheel_group = 8;

btVector3 to_bullet(Point point) { return {point.x, point.y, point.z}; }
Point to_point(const btVector3 &vector) { return {vector.x(), vector.y(), vector.z()}; }

struct Nearest : btTriangleRaycastCallback {
    using btTriangleRaycastCallback::btTriangleRaycastCallback;
    btVector3 normal{0, 1, 0};

    btScalar reportHit(const btVector3 &of_triangle, btScalar fraction, int, int) override {
        normal = of_triangle;
        return fraction;
    }
};

struct RoadCaster : btVehicleRaycaster {
    btBvhTriangleMeshShape &shape;
    btRigidBody &body;

    RoadCaster(btBvhTriangleMeshShape &shape, btRigidBody &body) : shape(shape), body(body) {}

    void *castRay(const btVector3 &from, const btVector3 &to, btVehicleRaycasterResult &result) override {
        Nearest nearest(from, to);
        shape.performRaycast(&nearest, from, to);
        result.m_distFraction = nearest.m_hitFraction;
        result.m_hitPointInWorld = from.lerp(to, nearest.m_hitFraction);
        result.m_hitNormalInWorld = nearest.normal;
        return nearest.m_hitFraction < 1 ? &body : nullptr;
    }
};

struct WorldCaster : btVehicleRaycaster {
    btCollisionWorld &world;

    explicit WorldCaster(btCollisionWorld &world) : world(world) {}

    void *castRay(const btVector3 &from, const btVector3 &to, btVehicleRaycasterResult &result) override {
        btCollisionWorld::ClosestRayResultCallback nearest(from, to);
        nearest.m_collisionFilterGroup = wheel_group;
        nearest.m_collisionFilterMask = road_group | scenery_group;
        world.rayTest(from, to, nearest);
        result.m_distFraction = nearest.m_closestHitFraction;
        result.m_hitPointInWorld = nearest.m_hitPointWorld;
        result.m_hitNormalInWorld = nearest.m_hitNormalWorld;
        return const_cast<btCollisionObject *>(nearest.m_collisionObject);
    }
};

// The fixed things round the road. They must outlive the world that they are added to.
struct Scenery {
    btBoxShape box;
    std::vector<std::unique_ptr<btCollisionShape>> grounds;
    std::deque<btCollisionObject> things;

    explicit Scenery(const Heat &heat) : box(to_bullet(heat.world.half_box)) {
        const btQuaternion upright = btQuaternion::getIdentity();
        for (const Heat::Box &at : heat.boxes) add(&box, btTransform({at.axis.x, at.axis.y, at.axis.z, at.w}, to_bullet(at.position)));
        for (float height : heat.planes) add(grounds.emplace_back(new btStaticPlaneShape({0, 1, 0}, height)).get(), btTransform(upright));
        if (heat.field.empty()) return;
        const auto [lowest, highest] = std::minmax_element(heat.field.begin(), heat.field.end());
        auto *field = new btHeightfieldTerrainShape(heat.field_side(), heat.field_side(), heat.field.data(), *lowest, *highest, 1, false);
        field->setLocalScaling({heat.field_spacing(), 1, heat.field_spacing()});
        field->buildAccelerator();
        // Bullet puts the middle of the field's heights at its origin.
        add(grounds.emplace_back(field).get(), btTransform(upright, {0, 0.5f * (*lowest + *highest), 0}));
    }

    void add(btCollisionShape *shape, const btTransform &pose) {
        btCollisionObject &thing = things.emplace_back();
        thing.setCollisionShape(shape);
        thing.setWorldTransform(pose);
        thing.setActivationState(ISLAND_SLEEPING);
    }
};

void add_wheels(btRaycastVehicle &vehicle, const Heat &heat) {
    // Its gains are for each wheel, and per unit of the whole mass.
    const float rate = SIMD_2_PI * heat.car.frequency;
    btRaycastVehicle::btVehicleTuning tuning;
    tuning.m_suspensionStiffness = 0.25f * rate * rate;
    tuning.m_suspensionCompression = tuning.m_suspensionDamping = 0.5f * heat.car.damping_ratio * rate;
    tuning.m_frictionSlip = heat.car.friction;
    tuning.m_maxSuspensionForce = BT_LARGE_FLOAT;
    vehicle.setCoordinateSystem(0, 1, 2);
    for (const Heat::Hub &hub : heat.hubs) {
        const btVector3 top = to_bullet(hub.at) + btVector3(0, rest_length - gravity / (rate * rate), 0);
        vehicle.addWheel(top, {0, -1, 0}, {1, 0, 0}, rest_length, heat.car.radius, tuning, hub.steer > 0);
    }
}

}  // namespace

int main() {
    Heat heat;
    std::vector<int> indices(heat.triangles.begin(), heat.triangles.end());
    btTriangleIndexVertexArray mesh(static_cast<int>(indices.size() / 3), indices.data(), 3 * sizeof(int),
                                    static_cast<int>(heat.corners.size()), &heat.corners[0].x, sizeof(Point));
    btBvhTriangleMeshShape road_shape(&mesh, true);
    btRigidBody road(0, nullptr, &road_shape);
    RoadCaster road_caster(road_shape, road);
    Scenery scenery(heat);
    btBoxShape hull(to_bullet(heat.hull.half));
    std::deque<btRigidBody> bodies;
    std::deque<btRaycastVehicle> vehicles;
    std::vector<Pursuer> drivers;

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broad_phase, &solver, &configuration);
    world.setGravity({0, -gravity, 0});
    world.getSolverInfo().m_numIterations = 1;
    world.getDispatchInfo().m_useContinuous = false;
    world.setForceUpdateAllAabbs(false);
    if (heat.has_scenery()) world.addRigidBody(&road, road_group, wheel_group);
    for (btCollisionObject &thing : scenery.things) world.addCollisionObject(&thing, scenery_group, hull_group | wheel_group);
    WorldCaster world_caster(world);
    btVehicleRaycaster *caster = heat.has_scenery() ? static_cast<btVehicleRaycaster *>(&world_caster) : &road_caster;
    for (const Heat::Start &start : heat.starts) {
        btRigidBody &body = bodies.emplace_back(heat.car.mass, nullptr, &hull, to_bullet(heat.hull.inertia));
        const btQuaternion rotation(start.axis.x, start.axis.y, start.axis.z, start.w);
        body.setCenterOfMassTransform(btTransform(rotation, to_bullet(start.position)));
        body.setLinearVelocity(quatRotate(rotation, {0, 0, -heat.car.speed}));
        body.setActivationState(DISABLE_DEACTIVATION);
        body.setFlags(0);
        world.addRigidBody(&body, hull_group, scenery_group | (heat.world.is_solid > 0 ? hull_group : 0));
        btRaycastVehicle &vehicle = vehicles.emplace_back(btRaycastVehicle::btVehicleTuning(), &body, caster);
        add_wheels(vehicle, heat);
        world.addAction(&vehicle);
        drivers.push_back({static_cast<std::size_t>(start.point)});
    }

    serve(drivers, [&]() -> void {
        for (std::size_t car = 0; car < drivers.size(); ++car) {
            const btTransform &pose = bodies[car].getCenterOfMassTransform();
            const float slow = heat.car.speed - bodies[car].getLinearVelocity().length();
            const Input input = drivers[car].drive(heat.line, to_point(pose.getOrigin()), to_point(pose.getBasis().getColumn(0)), slow);
            for (int wheel = 0; wheel < vehicles[car].getNumWheels(); ++wheel) {
                vehicles[car].setSteeringValue(-input.steering * heat.hubs[wheel].steer, wheel);
                vehicles[car].applyEngineForce(0.25f * input.pedal * heat.car.force, wheel);
            }
        }
        world.stepSimulation(1 / heat.car.hz, 0);
    });
}
