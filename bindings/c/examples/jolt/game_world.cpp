#include "game_world.h"

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

using namespace JPH;

namespace {

constexpr uint layer_count = 2;
constexpr uint most_bodies = 4096;
constexpr uint scratch_bytes = 16U << 20U;

} // namespace

void GameWorld::start_jolt() {
    RegisterDefaultAllocator();
    Factory::sInstance = new Factory;
    RegisterTypes();
}

GameWorld::GameWorld() : pairs(layer_count), trees(layer_count, layer_count), scratch(scratch_bytes), jobs(cMaxPhysicsJobs) {
    pairs.EnableCollision(moving_layer, fixed_layer);
    pairs.EnableCollision(moving_layer, moving_layer);
    trees.MapObjectToBroadPhaseLayer(fixed_layer, BroadPhaseLayer(0));
    trees.MapObjectToBroadPhaseLayer(moving_layer, BroadPhaseLayer(1));
    tree_filter.emplace(trees, layer_count, pairs, layer_count);
    system.Init(most_bodies, 0, most_bodies, most_bodies, trees, *tree_filter, pairs);
}

void GameWorld::step(float seconds) { system.Update(seconds, 1, &scratch, &jobs); }
