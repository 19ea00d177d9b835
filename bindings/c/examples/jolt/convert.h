// Turns Jolt's values into Trackbound's, and back. Both are right-handed and in metres.

#pragma once

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <stdexcept>

#include <trackbound.h>

inline JPH::Vec3 to_jolt(tb_vec3 vector) { return {vector.x, vector.y, vector.z}; }
inline JPH::Quat to_jolt(tb_quat rotation) { return {rotation.x, rotation.y, rotation.z, rotation.w}; }
inline tb_vec3 to_tb(JPH::Vec3Arg vector) { return {vector.GetX(), vector.GetY(), vector.GetZ()}; }
inline tb_quat to_tb(JPH::QuatArg turn) { return {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}; }

/// Throws the message of a call that has failed.
inline void check(tb_status status) {
    if (status != TB_OK) throw std::runtime_error(tb_library_get_error_message());
}
