// The functions that a library has only if it was built with the feature `testing`.

#ifndef TRACKBOUND_TESTING_H
#define TRACKBOUND_TESTING_H

#include <trackbound.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A host under test. It is given each simulation of a scene in turn, and drives that through the public interface.
typedef struct tb_test_host {
    void (*start)(tb_simulation *simulation, double hz);
    void (*begin_tick_and_step)(void);
    void (*end_tick)(void);
    void (*stop)(void);
} tb_test_host;

/// Gives the name of each conformance scene, one to a line.
tb_status tb_testing_get_scenes(char *names, size_t capacity, size_t *count);

/// Runs the conformance scene of this name, and prints its figures.
tb_status tb_testing_run_scene(const tb_test_host *host, const char *name, bool has_props);

/// Sets each vehicle's throttle, ticks and reads every pose so many times, as a game in Rust would.
tb_status tb_testing_run_ticks(tb_simulation *simulation, uint32_t ticks, float throttle);

#ifdef __cplusplus
}
#endif

#endif
