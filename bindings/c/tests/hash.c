// Prints the hash of a built-in scene after so many ticks. The scene goes by way of its text.

#include <inttypes.h>

#include "check.h"

int main(int count, char **arguments) {
    CHECK(count == 3);
    tb_scene *scene;
    tb_bytes *bytes;
    const uint8_t *toml;
    size_t size;
    OK(tb_scene_from_path(arguments[1], NULL, &scene));
    OK(tb_scene_export(scene, "scene.toml", &bytes));
    OK(tb_bytes_get(bytes, &toml, &size));
    char *text = calloc(size + 1, 1);
    CHECK(text);
    memcpy(text, toml, size);

    tb_simulation *simulations[2];
    uint64_t hashes[2];
    OK(tb_simulation_from_scene(text, 60, &simulations[0]));
    OK(tb_simulation_create(scene, TB_WORLD_EMBEDDED, 60, &simulations[1]));
    for (int index = 0; index < 2; index++) {
        for (long tick = strtol(arguments[2], NULL, 10); tick > 0; tick--) OK(tb_simulation_tick(simulations[index]));
        OK(tb_simulation_hash(simulations[index], &hashes[index]));
        OK(tb_simulation_free(simulations[index]));
    }
    CHECK(hashes[0] == hashes[1]);
    printf("%016" PRIx64 "\n", hashes[0]);
    free(text);
    return EXIT_SUCCESS;
}
