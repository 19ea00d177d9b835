// Times a tick through C against the same tick in Rust. Each sets every car's controls, ticks, and reads every pose.
//
// The two take turns from one snapshot, so they do the same work. The library must have the feature `testing`.

#include <time.h>

#include "../tests/check.h"
#include "../tests/testing.h"

enum { rounds = 201, ticks = 60, most_cars = 100, poses_of_car = 5 };
static const float throttle = 0.3F;

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare(const void *a, const void *b) { return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b); }

static double median(double *values) {
    qsort(values, rounds, sizeof *values, compare);
    return values[rounds / 2];
}

static void run_ticks(tb_simulation *simulation, int cars) {
    static tb_vehicle_controls controls[most_cars];
    static tb_pose poses[most_cars * poses_of_car];
    for (int tick = 0; tick < ticks; tick++) {
        size_t count;
        for (int car = 0; car < cars; car++) controls[car] = (tb_vehicle_controls){car, {.throttle = throttle}};
        OK(tb_simulation_set_controls(simulation, controls, (size_t)cars));
        OK(tb_simulation_tick(simulation));
        OK(tb_simulation_get_poses(simulation, 1, poses, sizeof poses / sizeof *poses, &count));
    }
}

static void measure(int cars) {
    tb_scene *scene;
    tb_simulation *simulation;
    tb_snapshot *snapshot;
    OK(tb_scene_from_text("[[track]]\npoints = [[0, 0, 0], [20, 10, -1000], [0, 0, -2000]]", &scene));
    OK(tb_simulation_create(scene, TB_WORLD_EMBEDDED, 60, &simulation));
    for (int car = 0; car < cars; car++) {
        const tb_vehicle_def def = {.start = {.place.distance = 10 + 15 * car, .speed = 20}};
        tb_vehicle_id id;
        OK(tb_simulation_add_vehicle(simulation, &def, &id));
    }
    run_ticks(simulation, cars);
    OK(tb_simulation_take_snapshot(simulation, &snapshot));

    double in_rust[rounds];
    double ratios[rounds];
    for (int round = 0; round < rounds; round++) {
        double seconds[2];
        uint64_t hashes[2];
        for (int turn = 0; turn < 2; turn++) {
            const int is_c = (round + turn) % 2;
            OK(tb_simulation_restore(simulation, snapshot));
            const double before = now();
            if (is_c) {
                run_ticks(simulation, cars);
            } else {
                OK(tb_testing_run_ticks(simulation, ticks, throttle));
            }
            seconds[is_c] = now() - before;
            OK(tb_simulation_hash(simulation, &hashes[is_c]));
        }
        CHECK(hashes[0] == hashes[1]);
        in_rust[round] = seconds[0] / ticks;
        ratios[round] = seconds[1] / seconds[0];
    }
    printf("%3d cars: Rust takes %.1f us a tick, and C %.3f times that\n", cars, 1e6 * median(in_rust), median(ratios));
    OK(tb_snapshot_free(snapshot));
    OK(tb_simulation_free(simulation));
    OK(tb_scene_free(scene));
}

int main(void) {
    measure(1);
    measure(12);
    measure(most_cars);
    return EXIT_SUCCESS;
}
