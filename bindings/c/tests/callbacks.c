// A host that gets its callbacks and the order of a tick wrong is told so, and can go on.

#include <math.h>

#include "check.h"

typedef enum mistake {
    none,
    uses_simulation,
    frees_simulation,
    stale_shape,
    no_shape,
    not_finite,
    endless_count,
    same_ids,
    bad_body,
} mistake;

typedef struct game {
    tb_simulation *simulation;
    tb_shape *floor, *freed;
    mistake mistake;
    /// How many copies of the floor are listed. Only the last is under the car.
    size_t floors;
    tb_engine_body car;
} game;

static size_t overlap(void *user, const tb_overlap *query, tb_collider *colliders, size_t capacity) {
    const game *g = user;
    uint64_t hash;
    CHECK(query->asker == g->car.id);
    if (g->mistake == uses_simulation) REFUSED(TB_IN_CALLBACK, "callback", tb_simulation_hash(g->simulation, &hash));
    if (g->mistake == frees_simulation) tb_simulation_free(g->simulation);
    if (g->mistake == endless_count) return SIZE_MAX;
    for (size_t index = 0; index < g->floors && index < capacity; index++) {
        tb_collider *floor = &colliders[index];
        CHECK(floor->id == 0 && floor->shape == NULL);
        floor->id = g->mistake == same_ids ? 0 : index + 1;
        floor->shape = g->mistake == stale_shape ? g->freed : g->mistake == no_shape ? NULL : g->floor;
        floor->pose.position.y = g->mistake == not_finite ? NAN : (float)(index + 1) - (float)g->floors;
    }
    return g->floors;
}

static void obey(game *g) {
    tb_command commands[8];
    size_t count;
    OK(tb_host_take_commands(g->simulation, commands, 8, &count));
    for (size_t index = 0; index < count; index++) {
        if (commands[index].kind == TB_COMMAND_FILTER) continue;
        g->car.id = commands[index].body;
        g->car.state = commands[index].state;
    }
}

/// Runs a tick, and gives the status of its first half.
static tb_status tick(game *g) {
    const tb_engine engine = {.user = g, .overlap = overlap};
    if (g->mistake == bad_body) g->car.state.position.x = NAN;
    const tb_status status = tb_host_begin_tick(g->simulation, &engine, &g->car, 1);
    obey(g);
    g->car.state.position.y += g->car.state.velocity.y / 60;
    if (g->mistake == bad_body) g->car.state.velocity.z = INFINITY;
    const tb_status ending = tb_host_end_tick(g->simulation, &engine, &g->car, 1, NULL, 0);
    CHECK(ending == TB_OK || ending == status);
    obey(g);
    return status;
}

static void check_the_order_of_a_tick(game *g) {
    const tb_engine engine = {.user = g, .overlap = overlap};
    const tb_controls controls = {.brake = 1};
    tb_command command;
    size_t count;
    REFUSED(TB_WRONG_WORLD, "engine", tb_simulation_tick(g->simulation));
    REFUSED(TB_OUT_OF_ORDER, "commands", tb_host_begin_tick(g->simulation, &engine, NULL, 0));
    REFUSED(TB_SHORT_BUFFER, "commands", tb_host_take_commands(g->simulation, &command, 0, &count));
    obey(g);
    CHECK(g->car.id != 0);
    REFUSED(TB_OUT_OF_ORDER, "no tick", tb_host_end_tick(g->simulation, &engine, NULL, 0, NULL, 0));
    OK(tb_host_begin_tick(g->simulation, &engine, NULL, 0));
    REFUSED(TB_OUT_OF_ORDER, "ended", tb_host_begin_tick(g->simulation, &engine, NULL, 0));
    REFUSED(TB_OUT_OF_ORDER, "ended", tb_vehicle_remove(g->simulation, 0));
    OK(tb_vehicle_set_controls(g->simulation, 0, &controls));
    obey(g);
    OK(tb_host_end_tick(g->simulation, &engine, NULL, 0, NULL, 0));
    obey(g);
}

int main(void) {
    game g = {.floors = 1};
    tb_scene *scene;
    tb_vehicle_id car;
    const tb_shape_def plane = {.geometry.kind = TB_GEOMETRY_PLANE};
    const tb_vehicle_def def = {.start.kind = TB_START_STANDING};
    OK(tb_scene_from_tracks(NULL, 0, NULL, &scene));
    OK(tb_simulation_create(scene, TB_WORLD_HOSTED, 60, &g.simulation));
    OK(tb_simulation_add_vehicle(g.simulation, &def, &car));
    OK(tb_shape_create(&plane, &g.floor));
    OK(tb_shape_create(&plane, &g.freed));
    OK(tb_shape_free(g.freed));
    check_the_order_of_a_tick(&g);
    const float ride_height = g.car.state.position.y;

    g.mistake = uses_simulation;
    OK(tick(&g));
    g.mistake = stale_shape;
    REFUSED(TB_BAD_ANSWER, "overlap[0].shape: this handle has been freed", tick(&g));
    g.mistake = no_shape;
    REFUSED(TB_BAD_ANSWER, "overlap[0].shape: this is null", tick(&g));
    g.mistake = not_finite;
    REFUSED(TB_BAD_ANSWER, "overlap[0].pose.position.y", tick(&g));
    g.mistake = endless_count;
    REFUSED(TB_BAD_ANSWER, "limit", tick(&g));

    g.mistake = bad_body;
    REFUSED(TB_BAD_ANSWER, "bodies[0]", tick(&g));
    CHECK(isfinite(g.car.state.position.x + g.car.state.velocity.z));
    g.mistake = same_ids;
    g.floors = 2;
    REFUSED(TB_BAD_ANSWER, "two colliders", tick(&g));

    // The floor that counts is past the room that a callback is first given.
    g.mistake = none;
    g.floors = 100;
    for (int count = 0; count < 180; count++) OK(tick(&g));
    CHECK(fabsf(g.car.state.position.y - ride_height) < 1e-3F);

    const tb_engine engine = {.user = &g, .overlap = overlap};
    g.mistake = frees_simulation;
    OK(tb_host_begin_tick(g.simulation, &engine, NULL, 0));
    REFUSED(TB_STALE_HANDLE, "simulation", tb_simulation_free(g.simulation));
    OK(tb_shape_free(g.floor));
    OK(tb_scene_free(scene));
    return EXIT_SUCCESS;
}
