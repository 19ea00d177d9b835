// Drives a car over a game's own level in the embedded world, and into a crate.

#include <stdio.h>
#include <stdlib.h>

#include <trackbound.h>

static const double hz = 60;

static void check(tb_status status) {
    if (status != TB_OK) {
        fprintf(stderr, "%s\n", tb_library_get_error_message());
        exit(EXIT_FAILURE);
    }
}

/// Gives the simulation a level of four triangles: tarmac, and then grass.
static void add_level(tb_simulation *simulation) {
    const tb_vec3 points[] = {{-50, 0, 10}, {50, 0, 10}, {-50, 0, -60}, {50, 0, -60}, {-50, 0, -500}, {50, 0, -500}};
    const tb_triangle triangles[] = {{0, 1, 2}, {1, 3, 2}, {2, 3, 4}, {3, 5, 4}};
    const tb_ground grounds[] = {{.tag = "tarmac", .grip = 1}, {.tag = "grass", .grip = 0.6F, .rolling_drag = 0.05F}};
    const uint16_t triangle_grounds[] = {0, 0, 1, 1};

    tb_prop_def level = {0};
    level.shape.geometry.kind = TB_GEOMETRY_MESH;
    level.shape.geometry.points = points;
    level.shape.geometry.point_count = 6;
    level.shape.geometry.triangles = triangles;
    level.shape.geometry.triangle_count = 4;
    level.shape.grounds = grounds;
    level.shape.ground_count = 2;
    level.shape.triangle_grounds = triangle_grounds;
    level.shape.triangle_ground_count = 4;
    tb_prop_id id;
    check(tb_simulation_add_prop(simulation, &level, &id));
}

static tb_prop_id add_crate(tb_simulation *simulation) {
    tb_prop_def crate = {0};
    crate.shape.geometry.kind = TB_GEOMETRY_BOX;
    crate.shape.geometry.size = (tb_vec3){1, 1, 1};
    crate.pose.position = (tb_vec3){0.7F, 0.5F, -30};
    crate.mass = 20;
    tb_prop_id id;
    check(tb_simulation_add_prop(simulation, &crate, &id));
    return id;
}

int main(void) {
    tb_scene *scene;
    tb_simulation *simulation;
    check(tb_scene_from_tracks(NULL, 0, NULL, &scene));
    check(tb_simulation_create(scene, TB_WORLD_EMBEDDED, hz, &simulation));
    add_level(simulation);
    const tb_prop_id crate = add_crate(simulation);

    const tb_vehicle_def def = {.preset = "grip", .start.kind = TB_START_STANDING};
    const tb_controls controls = {.throttle = 1};
    tb_vehicle_id car;
    check(tb_simulation_add_vehicle(simulation, &def, &car));
    check(tb_vehicle_set_controls(simulation, car, &controls));

    for (int second = 1; second <= 6; second++) {
        for (int tick = 0; tick < hz; tick++) check(tb_simulation_tick(simulation));

        tb_vehicle_state state;
        tb_wheel_state wheels[16];
        size_t count;
        check(tb_vehicle_get_state(simulation, car, &state));
        check(tb_vehicle_get_wheels(simulation, car, wheels, 16, &count));
        printf("%d s: %.1f m/s on %s\n", second, state.speed, wheels[0].tag ? wheels[0].tag : "nothing");
    }

    tb_body body;
    check(tb_prop_get_body(simulation, crate, &body));
    printf("the crate is %.0f m from the start\n", -body.position.z);
    check(tb_simulation_free(simulation));
    check(tb_scene_free(scene));
    return EXIT_SUCCESS;
}
