// The car as a btRaycastVehicle.
//
// It is tuned for speed. Its rays go straight to the road's quantised tree, and not through the world. Hulls meet nothing.
// The solver has one iteration, and a tick is one step.

#include <deque>

#include <BulletCollision/NarrowPhaseCollision/btRaycastCallback.h>
#include <btBulletDynamicsCommon.h>

#include "heat.h"

namespace {

constexpr float gravity = 9.80665f, rest_length = 0.2f;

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
    RoadCaster caster(road_shape, road);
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
    for (const Heat::Start &start : heat.starts) {
        btRigidBody &body = bodies.emplace_back(heat.car.mass, nullptr, &hull, to_bullet(heat.hull.inertia));
        const btQuaternion rotation(start.axis.x, start.axis.y, start.axis.z, start.w);
        body.setCenterOfMassTransform(btTransform(rotation, to_bullet(start.position)));
        body.setLinearVelocity(quatRotate(rotation, {0, 0, -heat.car.speed}));
        body.setActivationState(DISABLE_DEACTIVATION);
        body.setFlags(0);
        world.addRigidBody(&body, 0, 0);
        btRaycastVehicle &vehicle = vehicles.emplace_back(btRaycastVehicle::btVehicleTuning(), &body, &caster);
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
