// Runs the scenes that every host must pass in Jolt, through the C interface. An argument chooses those with that in their names.

#include "game_world.h"
#include "jolt_host.h"
#include "testing.h"

#include <iostream>
#include <memory>
#include <sstream>

namespace {

struct Trial {
    GameWorld world;
    JoltHost host;
    float seconds;

    Trial(tb_simulation *simulation, double hz)
        : host(world.physics(), {GameWorld::fixed_layer, GameWorld::moving_layer}, simulation),
          seconds(static_cast<float>(1 / hz)) {
        tb_simulation_state state{};
        check(tb_simulation_get_state(simulation, &state));
        world.physics().SetGravity(to_jolt(state.gravity));
        world.physics().SetContactListener(&host);
    }
};

std::unique_ptr<Trial> trial;

} // namespace

int main(int count, char **arguments) try {
    GameWorld::start_jolt();
    tb_test_host host{};
    host.start = [](tb_simulation *simulation, double hz) { trial = std::make_unique<Trial>(simulation, hz); };
    host.begin_tick_and_step = [] {
        trial->host.begin_tick();
        trial->world.step(trial->seconds);
    };
    host.end_tick = [] { trial->host.end_tick(); };
    host.stop = [] { trial.reset(); };

    std::size_t size = 0;
    check(tb_testing_get_scenes(nullptr, 0, &size));
    std::vector<char> names(size);
    check(tb_testing_get_scenes(names.data(), size, &size));
    std::istringstream lines(names.data());
    int passed = 0;
    int failed = 0;
    for (std::string name; std::getline(lines, name);) {
        if (count > 1 && name.find(arguments[1]) == std::string::npos) continue;
        std::cout << "# " << name << '\n' << std::flush;
        const bool has_passed = tb_testing_run_scene(&host, name.c_str(), true) == TB_OK;
        if (!has_passed) std::cout << "FAILED: " << name << '\n';
        (has_passed ? passed : failed)++;
    }
    std::cout << passed << " passed, " << failed << " failed\n";
    return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
