// Hosts a Trackbound simulation in a Jolt world that the game owns and steps.

#pragma once

#include "jolt_shapes.h"

#include <Jolt/Physics/Collision/ContactListener.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <mutex>
#include <unordered_map>
#include <vector>

/// Call `begin_tick` just before the world's step, and `end_tick` just after it.
///
/// The host must hear of contacts. Make it the world's contact listener, or have the game's own listener pass on these three calls.
class JoltHost : public JPH::ContactListener {
public:
    /// The game's object layers that the simulation's bodies are put in.
    struct Layers {
        JPH::ObjectLayer fixed;
        JPH::ObjectLayer moving;
    };

    /// The copies of the game's shapes, and what each is like to drive on.
    ShapeCopies shapes;

    /// Hosts a simulation that was made with `TB_WORLD_HOSTED`. Both it and the world must outlive the host.
    JoltHost(JPH::PhysicsSystem &world, Layers layers, tb_simulation *simulation);
    JoltHost(const JoltHost &) = delete;
    JoltHost &operator=(const JoltHost &) = delete;
    /// Takes the simulation's bodies out of the world.
    ~JoltHost() override;

    void begin_tick();
    void end_tick();

    /// Jolt's id for the body that a vehicle's state names, by which the game can push it.
    JPH::BodyID body_of(tb_body_id id) const;

    JPH::ValidateResult OnContactValidate(const JPH::Body &first, const JPH::Body &second, JPH::RVec3Arg offset,
                                          const JPH::CollideShapeResult &contact) override;
    void OnContactAdded(const JPH::Body &first, const JPH::Body &second, const JPH::ContactManifold &manifold,
                        JPH::ContactSettings &settings) override;
    void OnContactPersisted(const JPH::Body &first, const JPH::Body &second, const JPH::ContactManifold &manifold,
                            JPH::ContactSettings &settings) override;

private:
    /// One of the simulation's bodies.
    struct Hosted {
        tb_body_id id;
        tb_role role;
        bool meets_tracks = false;
        bool meets_scenery = true;
    };

    void obey_commands();
    void obey(const tb_command &command);
    void add(const tb_command &command);
    void reshape(JPH::BodyID body, const tb_body_def &def);
    void read_bodies();
    tb_engine engine();
    void overlap(const tb_overlap &query);
    void list_colliders(const JPH::Body &body, const JPH::AABox &box);
    const Hosted *find(const JPH::Body &body) const;
    bool passes_through(const JPH::Body &hull, const JPH::Body &other) const;
    void note_contact(const JPH::Body &hull, const JPH::Body &other, JPH::Vec3Arg normal);

    JPH::PhysicsSystem &world;
    Layers layers;
    tb_simulation *simulation;
    std::unordered_map<tb_body_id, JPH::BodyID> jolt_ids;
    std::unordered_map<JPH::BodyID, Hosted> hosted;
    std::vector<tb_command> commands;
    std::vector<tb_engine_body> bodies;
    std::vector<tb_collider> colliders;
    std::vector<tb_contact> contacts;
    /// Jolt tells of contacts on several threads.
    std::mutex contacts_mutex;
};
