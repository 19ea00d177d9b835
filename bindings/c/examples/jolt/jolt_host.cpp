#include "jolt_host.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>

#include <algorithm>
#include <cstdio>

using namespace JPH;

namespace {

/// Jolt limits speed and spin, so a vehicle is given limits that it never reaches, in m/s and in rad/s.
constexpr float no_limit = 1e4F;
/// A contact pushes only if its two sides are no more than this many metres apart.
constexpr float touching_distance = 0.005F;

/// A half of a tick that had a bad answer has been run all the same, so the game is told and goes on.
void check_half_tick(tb_status status) {
    if (status != TB_BAD_ANSWER) return check(status);
    std::fprintf(stderr, "%s\n", tb_library_get_error_message());
}

tb_mobility mobility_of(const Body &body) {
    if (body.IsStatic()) return TB_MOBILITY_FIXED;
    return body.IsKinematic() ? TB_MOBILITY_KINEMATIC : TB_MOBILITY_DYNAMIC;
}

EMotionType motion_type(tb_mobility mobility) {
    if (mobility == TB_MOBILITY_FIXED) return EMotionType::Static;
    return mobility == TB_MOBILITY_KINEMATIC ? EMotionType::Kinematic : EMotionType::Dynamic;
}

MassProperties vehicle_mass(const tb_body_def &def) {
    MassProperties mass;
    mass.mMass = def.mass;
    mass.mInertia = Mat44::sScale(to_jolt(def.inertia));
    return mass;
}

/// All that the colliders of a body have in common.
tb_collider describe(const Body &body) {
    tb_collider collider{};
    collider.friction = body.GetFriction();
    collider.mobility = mobility_of(body);
    collider.centre_of_mass = to_tb(body.GetCenterOfMassPosition());
    collider.velocity = to_tb(body.GetLinearVelocity());
    collider.angular_velocity = to_tb(body.GetAngularVelocity());
    collider.inertia_rotation = to_tb(body.GetRotation());
    if (body.IsDynamic()) {
        const MotionProperties &motion = *body.GetMotionProperties();
        // A game that has joints should also say so of the bodies on those.
        collider.is_constrained = motion.GetAllowedDOFs() != EAllowedDOFs::All;
        collider.mass = motion.GetInverseMass() > 0 ? 1 / motion.GetInverseMass() : 0;
        collider.inertia_rotation = to_tb(body.GetRotation() * motion.GetInertiaRotation());
        if (!collider.is_constrained) collider.inertia = to_tb(motion.GetInverseInertiaDiagonal().Reciprocal());
    }
    return collider;
}

} // namespace

JoltHost::JoltHost(PhysicsSystem &world, Layers layers, tb_simulation *simulation)
    : world(world), layers(layers), simulation(simulation) {}

JoltHost::~JoltHost() {
    for (const auto &[id, body] : jolt_ids) {
        world.GetBodyInterface().RemoveBody(body);
        world.GetBodyInterface().DestroyBody(body);
    }
}

void JoltHost::begin_tick() {
    obey_commands();
    read_bodies();
    const tb_engine callbacks = engine();
    check_half_tick(tb_host_begin_tick(simulation, &callbacks, bodies.data(), bodies.size()));
    obey_commands();
    contacts.clear();
}

void JoltHost::end_tick() {
    read_bodies();
    const tb_engine callbacks = engine();
    check_half_tick(tb_host_end_tick(simulation, &callbacks, bodies.data(), bodies.size(), contacts.data(), contacts.size()));
    obey_commands();
}

BodyID JoltHost::body_of(tb_body_id id) const {
    const auto found = jolt_ids.find(id);
    // The game's own bodies are known to the simulation by Jolt's ids.
    return found == jolt_ids.end() ? BodyID(static_cast<uint32>(id)) : found->second;
}

void JoltHost::obey_commands() {
    std::size_t count = 0;
    check(tb_host_take_commands(simulation, nullptr, 0, &count));
    commands.resize(count);
    check(tb_host_take_commands(simulation, commands.data(), commands.size(), &count));
    for (const tb_command &command : commands) obey(command);
}

void JoltHost::obey(const tb_command &command) {
    BodyInterface &all = world.GetBodyInterface();
    if (command.kind == TB_COMMAND_ADD) return add(command);
    const BodyID body = body_of(command.body);
    const tb_body &state = command.state;
    switch (command.kind) {
    case TB_COMMAND_RESHAPE: reshape(body, *command.def); break;
    case TB_COMMAND_REMOVE:
        all.RemoveBody(body);
        all.DestroyBody(body);
        jolt_ids.erase(command.body);
        hosted.erase(body);
        break;
    case TB_COMMAND_PLACE:
        all.SetPositionAndRotation(body, to_jolt(state.position), to_jolt(state.rotation), EActivation::Activate);
        break;
    case TB_COMMAND_MOVE:
        all.SetLinearAndAngularVelocity(body, to_jolt(state.velocity), to_jolt(state.angular_velocity));
        break;
    case TB_COMMAND_FILTER:
        hosted.at(body).meets_tracks = command.meets_tracks;
        hosted.at(body).meets_scenery = command.meets_scenery;
        all.InvalidateContactCache(body);
        break;
    case TB_COMMAND_PUSH: all.AddForce(body, to_jolt(command.force), to_jolt(command.point)); break;
    default: break;
    }
}

void JoltHost::add(const tb_command &command) {
    const tb_body_def &def = *command.def;
    const bool is_fixed = def.mobility == TB_MOBILITY_FIXED;
    BodyCreationSettings settings(make_jolt_shape(def), to_jolt(command.state.position), to_jolt(command.state.rotation),
                                  motion_type(def.mobility), is_fixed ? layers.fixed : layers.moving);
    settings.mLinearVelocity = to_jolt(command.state.velocity);
    settings.mAngularVelocity = to_jolt(command.state.angular_velocity);
    settings.mFriction = def.friction;
    settings.mLinearDamping = 0;
    settings.mAngularDamping = 0;
    if (def.role == TB_ROLE_VEHICLE) {
        settings.mOverrideMassProperties = EOverrideMassProperties::MassAndInertiaProvided;
        settings.mMassPropertiesOverride = vehicle_mass(def);
        settings.mGravityFactor = 0;
        settings.mMaxLinearVelocity = no_limit;
        settings.mMaxAngularVelocity = no_limit;
        settings.mAllowSleeping = false;
        settings.mEnhancedInternalEdgeRemoval = true;
    } else if (def.mobility == TB_MOBILITY_DYNAMIC) {
        settings.mOverrideMassProperties = EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = def.mass;
    }
    const EActivation activation = is_fixed ? EActivation::DontActivate : EActivation::Activate;
    const BodyID body = world.GetBodyInterface().CreateAndAddBody(settings, activation);
    if (body.IsInvalid()) throw std::runtime_error("the Jolt world has no room for another body");
    jolt_ids[command.body] = body;
    hosted[body] = {command.body, def.role};
}

void JoltHost::reshape(BodyID body, const tb_body_def &def) {
    world.GetBodyInterface().SetShape(body, make_jolt_shape(def), false, EActivation::DontActivate);
    world.GetBodyInterface().SetFriction(body, def.friction);
    if (def.role == TB_ROLE_VEHICLE) {
        const BodyLockWrite lock(world.GetBodyLockInterface(), body);
        lock.GetBody().GetMotionProperties()->SetMassProperties(EAllowedDOFs::All, vehicle_mass(def));
    }
}

void JoltHost::read_bodies() {
    bodies.clear();
    for (const auto &[id, jolt_id] : jolt_ids) {
        const Body &body = *world.GetBodyLockInterfaceNoLock().TryGetBody(jolt_id);
        if (body.IsStatic()) continue;
        tb_engine_body &read = bodies.emplace_back();
        read.id = id;
        read.state = {to_tb(body.GetPosition()), to_tb(body.GetRotation()), to_tb(body.GetLinearVelocity()),
                      to_tb(body.GetAngularVelocity())};
    }
}

tb_engine JoltHost::engine() {
    tb_engine callbacks{};
    callbacks.user = this;
    callbacks.overlap = [](void *user, const tb_overlap *query, tb_collider *room, std::size_t capacity) noexcept {
        JoltHost &host = *static_cast<JoltHost *>(user);
        host.overlap(*query);
        std::copy_n(host.colliders.begin(), std::min(capacity, host.colliders.size()), room);
        return host.colliders.size();
    };
    return callbacks;
}

void JoltHost::overlap(const tb_overlap &query) {
    const BodyLockInterfaceNoLock &all = world.GetBodyLockInterfaceNoLock();
    const Body &asker = *all.TryGetBody(body_of(query.asker));
    const AABox box(to_jolt(query.centre) - to_jolt(query.half_size), to_jolt(query.centre) + to_jolt(query.half_size));
    const ObjectLayer layer = asker.GetObjectLayer();
    AllHitCollisionCollector<CollideShapeBodyCollector> near;
    world.GetBroadPhaseQuery().CollideAABox(box, near, world.GetDefaultBroadPhaseLayerFilter(layer),
                                            world.GetDefaultLayerFilter(layer));
    colliders.clear();
    for (const BodyID id : near.mHits) {
        const Body &body = *all.TryGetBody(id);
        if (body.IsRigidBody() && !body.IsSensor() && asker.GetCollisionGroup().CanCollide(body.GetCollisionGroup())) {
            list_colliders(body, box);
        }
    }
}

void JoltHost::list_colliders(const Body &body, const AABox &box) {
    const Hosted *own = find(body);
    if (own != nullptr && own->role == TB_ROLE_VEHICLE) return;
    tb_collider collider = describe(body);
    const uint64_t number = body.GetID().GetIndexAndSequenceNumber();
    if (own != nullptr) {
        collider.id = number << 32U;
        collider.body = own->id;
        collider.pose = {to_tb(body.GetPosition()), to_tb(body.GetRotation())};
        colliders.push_back(collider);
        return;
    }
    AllHitCollisionCollector<TransformedShapeCollector> leaves;
    body.GetTransformedShape().CollectTransformedShapes(box, leaves);
    for (const TransformedShape &leaf : leaves.mHits) {
        collider.id = number << 32U | leaf.mSubShapeIDCreator.GetID().GetValue();
        collider.body = number;
        collider.shape = shapes.find(leaf);
        collider.pose = {to_tb(leaf.mShapePositionCOM), to_tb(leaf.mShapeRotation)};
        if (collider.shape != nullptr) colliders.push_back(collider);
    }
}

const JoltHost::Hosted *JoltHost::find(const Body &body) const {
    const auto found = hosted.find(body.GetID());
    return found == hosted.end() ? nullptr : &found->second;
}

bool JoltHost::passes_through(const Body &hull, const Body &other) const {
    const Hosted *vehicle = find(hull);
    if (vehicle == nullptr || vehicle->role != TB_ROLE_VEHICLE || other.IsSensor()) return false;
    const Hosted *own = find(other);
    if (own != nullptr && own->role == TB_ROLE_VEHICLE) return true;
    if (own != nullptr && own->role == TB_ROLE_TRACK) return !vehicle->meets_tracks;
    return other.IsStatic() && !vehicle->meets_scenery;
}

ValidateResult JoltHost::OnContactValidate(const Body &first, const Body &second, RVec3Arg /*offset*/,
                                           const CollideShapeResult & /*contact*/) {
    const bool is_passed = passes_through(first, second) || passes_through(second, first);
    return is_passed ? ValidateResult::RejectAllContactsForThisBodyPair : ValidateResult::AcceptAllContactsForThisBodyPair;
}

void JoltHost::OnContactAdded(const Body &first, const Body &second, const ContactManifold &manifold,
                              ContactSettings &settings) {
    if (settings.mIsSensor || manifold.mPenetrationDepth < -touching_distance) return;
    note_contact(first, second, -manifold.mWorldSpaceNormal);
    note_contact(second, first, manifold.mWorldSpaceNormal);
}

void JoltHost::OnContactPersisted(const Body &first, const Body &second, const ContactManifold &manifold,
                                  ContactSettings &settings) {
    OnContactAdded(first, second, manifold, settings);
}

void JoltHost::note_contact(const Body &hull, const Body &other, Vec3Arg normal) {
    const Hosted *vehicle = find(hull);
    if (vehicle == nullptr || vehicle->role != TB_ROLE_VEHICLE) return;
    const std::lock_guard lock(contacts_mutex);
    tb_contact &contact = contacts.emplace_back();
    contact.body = vehicle->id;
    contact.normal = to_tb(normal);
    contact.other_mobility = mobility_of(other);
}
