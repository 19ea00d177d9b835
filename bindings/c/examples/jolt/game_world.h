// Stands for a game's own Jolt world, which knows nothing of Trackbound.

#pragma once

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <optional>

class GameWorld {
public:
    static constexpr JPH::ObjectLayer fixed_layer = 0;
    static constexpr JPH::ObjectLayer moving_layer = 1;

    /// Readies Jolt itself. Call it once, before any world is made.
    static void start_jolt();

    GameWorld();

    JPH::PhysicsSystem &physics() { return system; }

    /// Steps the world by so many seconds.
    void step(float seconds);

private:
    JPH::ObjectLayerPairFilterTable pairs;
    JPH::BroadPhaseLayerInterfaceTable trees;
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter;
    JPH::TempAllocatorImpl scratch;
    JPH::JobSystemSingleThreaded jobs;
    JPH::PhysicsSystem system;
};
