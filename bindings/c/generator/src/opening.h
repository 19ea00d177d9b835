// Trackbound: track and vehicle physics for games. This header is generated, so do not edit it.
//
// Names. A function is `tb_thing_verb`, and its first arguments say which thing. One with `create` or `from` in its name, or
// that has a `**` to a handle, makes a handle, which `tb_thing_free` frees.
//
// Statuses. A function returns `TB_OK`, which is 0, or else why it failed, and `tb_library_get_error_message` then says more.
// One that fails has written no result and changed nothing, unless its status says otherwise. A null pointer, a handle that is
// stale or of the wrong kind, a short buffer, and a number that is NaN or infinite are all refused in this way.
//
// Structs. Begin each with `= {0}`, or `= {}` in C++, and fill in what you need. A struct never changes its size: a later release
// takes new fields from its `reserved`, and zero in those means what it did before. The library keeps no pointer of yours.
//
// Buffers. A function that gives a list takes a buffer, its `capacity` in items, and a place for the `count`. With a null buffer
// and a capacity of 0, it only gives the count. Text is UTF-8, and its count includes its final zero.
//
// Threads. Any function may be called on any thread, at any time. Calls on one simulation or one grinder take turns, and all
// others run side by side. A handle that is freed while another thread is using it lasts until that call returns. The library
// starts no thread of its own.
//
// Units. All is in metres, seconds, kilograms and radians, but TOML has degrees, as files do. The axes are right-handed: +Y is
// up, and a vehicle faces its own -Z with +X to its right.

#ifndef TRACKBOUND_H
#define TRACKBOUND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
