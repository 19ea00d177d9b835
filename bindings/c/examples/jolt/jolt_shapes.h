// Shapes in both directions: Jolt's for the simulation's bodies, and Trackbound's copies of the game's.

#pragma once

#include "convert.h"

#include <Jolt/Physics/Collision/TransformedShape.h>

#include <functional>
#include <map>
#include <tuple>

/// Makes the shape of one of the simulation's bodies. A vehicle's has its centre of mass on its origin.
JPH::RefConst<JPH::Shape> make_jolt_shape(const tb_body_def &def);

/// Keeps Trackbound's copy of each of the game's shapes that a vehicle has come near.
class ShapeCopies {
public:
    /// Says what a shape is like to drive on. By default all have full grip.
    std::function<tb_ground(const JPH::Shape &)> ground_of;

    ShapeCopies() = default;
    ShapeCopies(const ShapeCopies &) = delete;
    ShapeCopies &operator=(const ShapeCopies &) = delete;
    ~ShapeCopies();

    /// The copy of a shape that has no parts, about its centre of mass. It is null if the shape is empty.
    tb_shape *find(const JPH::TransformedShape &leaf);

    /// Frees the copies of the shapes that the game no longer has. Call it after a part of the level is unloaded.
    void forget_unused();

private:
    struct Copy {
        /// This keeps another shape from taking the address of the original.
        JPH::RefConst<JPH::Shape> original;
        tb_shape *shape;
    };

    /// The copies, by the address and the scale of their originals.
    std::map<std::tuple<const JPH::Shape *, float, float, float>, Copy> copies;
};
