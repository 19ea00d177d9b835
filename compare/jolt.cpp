// The car as a VehicleConstraint with a WheeledVehicleController.
//
// It is tuned for speed. Wheels are rays, and hulls do not meet the road. One thread runs it, with no job queue, and
// the solver has two velocity steps and no position step. It has one gear, and one driven axle.

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>
#include <Jolt/RegisterTypes.h>

#include "heat.h"

using namespace JPH;

namespace {

constexpr ObjectLayer road_layer = 0, hull_layer = 1, wheel_layer = 2, scenery_layer = 3, layer_count = 4;
constexpr float gravity = 9.80665f, rest_length = 0.2f, most_steering = 0.5f, gearing = 4;

Vec3 to_jolt(Point point) { return {point.x, point.y, point.z}; }
Point to_point(Vec3 vector) { return {vector.GetX(), vector.GetY(), vector.GetZ()}; }

void add_road(BodyInterface &bodies, const Heat &heat) {
    VertexList corners;
    IndexedTriangleList triangles;
    for (Point corner : heat.corners) corners.emplace_back(corner.x, corner.y, corner.z);
    for (std::size_t at = 0; at < heat.triangles.size(); at += 3) {
        triangles.emplace_back(uint32(heat.triangles[at]), uint32(heat.triangles[at + 1]), uint32(heat.triangles[at + 2]), 0);
    }
    BodyCreationSettings road(new MeshShapeSettings(corners, triangles), RVec3::sZero(), Quat::sIdentity(), EMotionType::Static, road_layer);
    // A tyre's friction is the root of its own times this, and its own curve peaks at 1.2.
    road.mFriction = heat.car.friction * heat.car.friction / 1.2f;
    bodies.CreateAndAddBody(road, EActivation::DontActivate);
}

void add_scenery(BodyInterface &bodies, const Heat &heat) {
    auto add = [&](const Shape *shape, Vec3 position, Quat rotation) -> void {
        bodies.CreateAndAddBody({shape, position, rotation, EMotionType::Static, scenery_layer}, EActivation::DontActivate);
    };
    const Ref<Shape> box = new BoxShape(to_jolt(heat.world.half_box));
    for (const Heat::Box &at : heat.boxes) add(box, to_jolt(at.position), Quat(at.axis.x, at.axis.y, at.axis.z, at.w).Normalized());
    for (float height : heat.planes) add(new PlaneShape(Plane(Vec3::sAxisY(), 0)), Vec3(0, height, 0), Quat::sIdentity());
    if (heat.field.empty()) return;
    const Vec3 corner = Vec3(-0.5f, 0, -0.5f) * heat.world.field_size;
    const HeightFieldShapeSettings field(heat.field.data(), corner, {heat.field_spacing(), 1, heat.field_spacing()}, uint32(heat.field_side()));
    add(field.Create().Get(), Vec3::sZero(), Quat::sIdentity());
}

VehicleConstraintSettings vehicle_of(const Heat &heat) {
    const float rate = 2 * JPH_PI * heat.car.frequency;
    VehicleConstraintSettings vehicle;
    vehicle.mForward = -Vec3::sAxisZ();
    for (const Heat::Hub &hub : heat.hubs) {
        WheelSettingsWV *wheel = new WheelSettingsWV;
        wheel->mPosition = to_jolt(hub.at) + Vec3(0, rest_length - gravity / (rate * rate), 0);
        wheel->mWheelForward = vehicle.mForward;
        wheel->mRadius = heat.car.radius;
        wheel->mSuspensionMinLength = 0;
        wheel->mSuspensionMaxLength = rest_length;
        const float mass = 0.25f * heat.car.mass;
        wheel->mSuspensionSpring = {ESpringMode::StiffnessAndDamping, mass * rate * rate, 2 * mass * heat.car.damping_ratio * rate};
        wheel->mMaxSteerAngle = most_steering * hub.steer;
        wheel->mMaxBrakeTorque = 0.25f * heat.car.force * heat.car.radius;
        vehicle.mWheels.push_back(wheel);
    }
    WheeledVehicleControllerSettings *controller = new WheeledVehicleControllerSettings;
    controller->mEngine.mMaxTorque = 0.5f * heat.car.force * heat.car.radius / gearing;
    controller->mTransmission.mMode = ETransmissionMode::Manual;
    controller->mTransmission.mGearRatios = {1};
    controller->mDifferentials.resize(1);
    controller->mDifferentials[0].mLeftWheel = 2;
    controller->mDifferentials[0].mRightWheel = 3;
    controller->mDifferentials[0].mDifferentialRatio = gearing;
    vehicle.mController = controller;
    return vehicle;
}

WheeledVehicleController &controller_of(VehicleConstraint &vehicle) {
    return *static_cast<WheeledVehicleController *>(vehicle.GetController());
}

Ref<VehicleConstraint> add_car(PhysicsSystem &world, const Heat &heat, const Heat::Start &start, const Shape *hull,
                               const VehicleConstraintSettings &settings) {
    const Quat rotation(start.axis.x, start.axis.y, start.axis.z, start.w);
    BodyCreationSettings made(hull, to_jolt(start.position), rotation.Normalized(), EMotionType::Dynamic, hull_layer);
    made.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
    made.mMassPropertiesOverride.mMass = heat.car.mass;
    made.mMassPropertiesOverride.mInertia = Mat44::sScale(to_jolt(heat.hull.inertia));
    made.mLinearVelocity = rotation * Vec3(0, 0, -heat.car.speed);
    made.mLinearDamping = made.mAngularDamping = 0;
    made.mAllowSleeping = false;
    Body &body = *world.GetBodyInterface().CreateBody(made);
    world.GetBodyInterface().AddBody(body.GetID(), EActivation::Activate);

    Ref<VehicleConstraint> vehicle = new VehicleConstraint(body, settings);
    vehicle->SetVehicleCollisionTester(new VehicleCollisionTesterRay(wheel_layer));
    const float spin = heat.car.speed / heat.car.radius;
    for (Wheel *wheel : vehicle->GetWheels()) wheel->SetAngularVelocity(spin);
    controller_of(*vehicle).GetTransmission().Set(1, 1);
    controller_of(*vehicle).GetEngine().SetCurrentRPM(spin * gearing * VehicleEngine::cAngularVelocityToRPM);
    world.AddConstraint(vehicle);
    world.AddStepListener(vehicle);
    return vehicle;
}

}  // namespace

int main() {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory();
    RegisterTypes();
    const Heat heat;

    ObjectLayerPairFilterTable pairs(layer_count);
    pairs.EnableCollision(wheel_layer, road_layer);
    pairs.EnableCollision(wheel_layer, scenery_layer);
    if (heat.has_scenery()) pairs.EnableCollision(hull_layer, scenery_layer);
    if (heat.world.is_solid > 0) pairs.EnableCollision(hull_layer, hull_layer);
    BroadPhaseLayerInterfaceTable layers(layer_count, 2);
    for (ObjectLayer layer : {road_layer, scenery_layer}) layers.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(0));
    for (ObjectLayer layer : {hull_layer, wheel_layer}) layers.MapObjectToBroadPhaseLayer(layer, BroadPhaseLayer(1));
    ObjectVsBroadPhaseLayerFilterTable trees(layers, 2, pairs, layer_count);
    PhysicsSystem world;
    // There is room for the road and the ground besides the cars and the boxes, and for four pairs a car.
    world.Init(uint(heat.starts.size() + heat.boxes.size()) + 2, 1, 4 * uint(heat.starts.size()) + 1024, 1024, layers, trees, pairs);
    world.SetGravity(Vec3(0, -gravity, 0));
    PhysicsSettings solver;
    solver.mNumVelocitySteps = 2;
    solver.mNumPositionSteps = 0;
    solver.mDeterministicSimulation = solver.mAllowSleeping = solver.mUseLargeIslandSplitter = false;
    world.SetPhysicsSettings(solver);

    add_road(world.GetBodyInterface(), heat);
    add_scenery(world.GetBodyInterface(), heat);
    const Ref<Shape> hull = new BoxShape(to_jolt(heat.hull.half));
    const VehicleConstraintSettings settings = vehicle_of(heat);
    std::vector<Ref<VehicleConstraint>> vehicles;
    std::vector<Pursuer> drivers;
    for (const Heat::Start &start : heat.starts) {
        vehicles.push_back(add_car(world, heat, start, hull, settings));
        drivers.push_back({static_cast<std::size_t>(start.point)});
    }
    world.OptimizeBroadPhase();

    TempAllocatorImpl memory(64 << 20);
    JobSystemSingleThreaded jobs(cMaxPhysicsJobs);
    serve(drivers, [&]() -> void {
        for (std::size_t car = 0; car < drivers.size(); ++car) {
            const Body &body = *vehicles[car]->GetVehicleBody();
            const float slow = heat.car.speed - body.GetLinearVelocity().Length();
            const Input input = drivers[car].drive(heat.line, to_point(body.GetCenterOfMassPosition()), to_point(body.GetRotation().RotateAxisX()), slow);
            controller_of(*vehicles[car]).SetDriverInput(std::max(input.pedal, 0.0f), input.steering / most_steering, std::max(-input.pedal, 0.0f), 0);
        }
        world.Update(1 / heat.car.hz, 1, &memory, &jobs);
    });
}
