// Misuses every function: with each handle null, stale and of the wrong kind, each pointer null, each buffer short, and each
// number NaN. A misuse must give its status and a message that names the argument, and must change nothing. The same call is then
// made rightly, which shows that the misuse was what it was refused for. The generator writes the calls.

#include <math.h>

#include "check.h"

static const char scene_text[] = "[[track]]\n"
                                 "name = 'road.obj'\n"
                                 "points = [[0, 0, 0], [0, 0, -300]]\n"
                                 "zones = [{ from = 0, to = 20, tag = 'start' }]\n"
                                 "[[track]]\n"
                                 "name = 'ride'\n"
                                 "kind = 'coaster'\n"
                                 "points = [[50, 0, 0], [50, 0, -300]]\n"
                                 "ride = [{ kind = 'switch', at = 100 }, { kind = 'trim', from = 60, to = 70, speed = 5 }]\n"
                                 "[[track]]\n"
                                 "kind = 'coaster'\n"
                                 "split = { track = 'ride', at = 100 }\n"
                                 "points = [[60, 0, -200], [90, 0, -300]]\n"
                                 "[[track]]\n"
                                 "kind = 'rail'\n"
                                 "points = [[-50, 0, 0], [-50, 0, -300]]\n"
                                 "[[prop]]\n"
                                 "kind = 'crate'\n"
                                 "position = [0, 0.5, -100]\n"
                                 "[[vehicle]]\n"
                                 "start = 10\n"
                                 "[[vehicle]]\n"
                                 "preset = 'coaster'\n"
                                 "start = 50\n";

/// A right value for every argument.
typedef struct fixture {
    tb_scene *scene, *freed_scene;
    tb_simulation *simulation, *hosted, *freed_simulation;
    tb_snapshot *snapshot, *freed_snapshot;
    tb_grinder *grinder, *freed_grinder;
    tb_shape *shape, *freed_shape;
    tb_ghost *ghost, *freed_ghost;
    tb_bytes *bytes, *saved, *freed_bytes;
    tb_faults *faults, *freed_faults;
    tb_meshes *meshes, *freed_meshes;
    tb_settings *setting_list, *freed_settings;
    /// The hashes that no misuse may change.
    uint64_t hash, hosted_hash;

    int32_t track, vehicle, train, prop, skip, world, driver;
    uint32_t section;
    bool is_ghost, respawns, is_thrown;
    double hz, value, speed, push, brake, shortfall, restitution;
    float reach, seconds, turns, skill, blend;
    tb_vec3 point, gravity, impulse, origin, direction;
    const char *text, *path, *curve, *keys, *key, *name, *anchor, *preset, *settings;

    tb_place place;
    tb_body body;
    tb_controls controls;
    tb_scales scales;
    tb_start start;
    tb_vehicle_def vehicle_def;
    tb_train_def train_def;
    tb_prop_def prop_def;
    tb_shape_def shape_def;
    tb_race_def race_def;
    tb_rider rider;
    tb_part part;
    tb_engine engine;

    tb_place places[2];
    tb_point points[2];
    tb_track_def tracks[1];
    tb_file files[1];
    tb_track_id new_ids[4];
    tb_vehicle_controls vehicles[1];
    tb_engine_body bodies[1];
    tb_contact contacts[1];
    const uint8_t *saved_game, *recording, *file;
    size_t place_count, track_count, file_count, new_id_count, vehicle_count, body_count, contact_count;
    size_t saved_game_size, recording_size, file_size;
} fixture;

typedef struct misuse {
    const char *function;
    void (*run)(fixture *);
} misuse;

enum { guard_size = 256, guard_byte = 0xa5 };

/// Room for so many items, with a guard after it. The library's own writes are not seen by AddressSanitizer, but by the guard.
static void *guarded_room(size_t count, size_t size) {
    unsigned char *room = calloc(1, count * size + guard_size);
    CHECK(room);
    memset(room + count * size, guard_byte, guard_size);
    return room;
}

static void free_guarded_room(void *room, size_t count, size_t size) {
    for (size_t at = 0; at < guard_size; at++) CHECK(((unsigned char *)room)[count * size + at] == guard_byte);
    free(room);
}

static void check_unchanged(const fixture *f) {
    uint64_t hash;
    OK(tb_simulation_hash(f->simulation, &hash));
    CHECK(hash == f->hash);
    OK(tb_simulation_hash(f->hosted, &hash));
    CHECK(hash == f->hosted_hash);
}

#include "misuses.inc"

static void take_commands(const fixture *f) {
    tb_command commands[32];
    size_t count;
    OK(tb_host_take_commands(f->hosted, commands, 32, &count));
}

static void fill_values(fixture *f) {
    f->skip = -1;
    f->hz = 60;
    f->value = 1000;
    f->reach = f->seconds = f->turns = f->skill = f->blend = 1;
    f->gravity = f->direction = (tb_vec3){0, -9, 0};
    f->text = scene_text;
    f->path = "inversion";
    f->key = "mass";
    f->name = "road.obj";
    f->anchor = "end - 50";
    f->preset = "kart";
    f->settings = "";
    f->vehicle_def.preset = "kart";
    f->train_def.track = 1;
    f->train_def.distance = 200;
    f->shape_def.geometry.size = f->prop_def.shape.geometry.size = (tb_vec3){1, 1, 1};
    f->rider.position = (tb_vec3){-50, 0.05F, -10};
    f->rider.velocity = (tb_vec3){0, -3, -5};
    f->points[1].position.z = -100;
    f->tracks[0].points = f->points;
    f->tracks[0].point_count = 2;
    f->files[0] = (tb_file){"scene.toml", (const uint8_t *)scene_text, sizeof scene_text - 1};
    for (int index = 0; index < 4; index++) f->new_ids[index] = index;
    f->place_count = 2;
    f->new_id_count = 4;
    f->track_count = f->file_count = f->vehicle_count = f->body_count = f->contact_count = 1;
}

static void make_handles(fixture *f) {
    tb_scene *empty;
    OK(tb_scene_from_text(scene_text, &f->scene));
    OK(tb_simulation_create(f->scene, TB_WORLD_EMBEDDED, 60, &f->simulation));
    OK(tb_simulation_create(f->scene, TB_WORLD_HOSTED, 60, &f->hosted));
    OK(tb_simulation_take_snapshot(f->simulation, &f->snapshot));
    OK(tb_simulation_save_game(f->simulation, &f->saved));
    OK(tb_simulation_start_recording(f->simulation));
    OK(tb_simulation_tick(f->simulation));
    OK(tb_simulation_finish_recording(f->simulation, &f->bytes));
    OK(tb_simulation_restore(f->simulation, f->snapshot));
    OK(tb_bytes_get(f->saved, &f->saved_game, &f->saved_game_size));
    OK(tb_bytes_get(f->bytes, &f->recording, &f->recording_size));
    OK(tb_bytes_get(f->bytes, &f->file, &f->file_size));
    OK(tb_ghost_from_bytes(f->file, f->file_size, &f->ghost));
    OK(tb_grinder_create(f->scene, NULL, &f->grinder));
    OK(tb_shape_create(&f->shape_def, &f->shape));
    OK(tb_scene_from_tracks(NULL, 0, NULL, &empty));
    OK(tb_scene_check(empty, 60, &f->faults));
    OK(tb_scene_free(empty));
    OK(tb_track_build_meshes(f->scene, 0, &f->meshes));
    OK(tb_library_list_settings("grip", &f->setting_list));
}

/// Frees each handle. A test of a function that frees has freed one already.
static void free_handles(const fixture *f) {
    const tb_status statuses[] = {
        tb_scene_free(f->scene),       tb_simulation_free(f->simulation), tb_simulation_free(f->hosted),
        tb_snapshot_free(f->snapshot), tb_bytes_free(f->saved),           tb_bytes_free(f->bytes),
        tb_ghost_free(f->ghost),       tb_grinder_free(f->grinder),       tb_shape_free(f->shape),
        tb_faults_free(f->faults),     tb_meshes_free(f->meshes),         tb_settings_free(f->setting_list),
    };
    for (size_t at = 0; at < sizeof statuses / sizeof *statuses; at++) {
        CHECK(statuses[at] == TB_OK || statuses[at] == TB_STALE_HANDLE);
    }
}

/// Brings the fixture to where a function can be called, and has something to give.
static void prepare_for(fixture *f, const char *function) {
    size_t count = 0;
    tb_grind grind;
    if (strstr(function, "_tick")) take_commands(f);
    if (strstr(function, "end_tick")) {
        OK(tb_host_begin_tick(f->hosted, &f->engine, NULL, 0));
        take_commands(f);
    }
    if (strstr(function, "finish_recording")) OK(tb_simulation_start_recording(f->simulation));
    if (strstr(function, "grinder_get_events")) OK(tb_grinder_step(f->grinder, &f->rider, 0.05, &grind));
    if (strstr(function, "vehicle_events")) {
        OK(tb_vehicle_boost(f->simulation, 0, 1));
        OK(tb_simulation_tick(f->simulation));
    }
    if (strstr(function, "train_events")) {
        OK(tb_train_set_speed(f->simulation, 0, 30));
        for (int tick = 0; tick < 600 && count == 0; tick++) {
            OK(tb_simulation_tick(f->simulation));
            OK(tb_simulation_get_train_events(f->simulation, NULL, 0, &count));
        }
    }
}

int main(void) {
    CHECK(strcmp(tb_library_get_error_message(), "") == 0);
    fixture freed = {0};
    fill_values(&freed);
    make_handles(&freed);
    free_handles(&freed);

    const size_t count = sizeof misuses / sizeof *misuses;
    for (size_t index = 0; index < count; index++) {
        fixture f = {
            .freed_scene = freed.scene,   .freed_simulation = freed.simulation, .freed_snapshot = freed.snapshot,
            .freed_shape = freed.shape,   .freed_grinder = freed.grinder,       .freed_ghost = freed.ghost,
            .freed_bytes = freed.bytes,   .freed_faults = freed.faults,         .freed_settings = freed.setting_list,
            .freed_meshes = freed.meshes,
        };
        fill_values(&f);
        make_handles(&f);
        prepare_for(&f, misuses[index].function);
        OK(tb_simulation_hash(f.simulation, &f.hash));
        OK(tb_simulation_hash(f.hosted, &f.hosted_hash));
        misuses[index].run(&f);
        free_handles(&f);

        uint64_t handles;
        OK(tb_library_get_handle_count(&handles));
        CHECK(handles == 0);
    }
    printf("%u functions were misused\n", (unsigned)count);
    return EXIT_SUCCESS;
}
