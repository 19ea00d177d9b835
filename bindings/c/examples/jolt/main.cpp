// Four cars race over a game's own Jolt level: hills, a ring of walls and some crates. A guide gives them their line.

#include "game_world.h"
#include "jolt_host.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>

#include <array>
#include <cmath>
#include <cstdio>

using namespace JPH;

namespace {

constexpr float hz = 60;
constexpr float lap_radius = 70;
constexpr std::size_t car_count = 4;
constexpr int most_seconds = 120;

float height_at(float x, float z) { return 1.5F * std::sin(x / 25) * std::cos(z / 30); }

/// The point of the hills that is a share of the way round a circle.
Vec3 on_circle(float share, float radius) {
    const float x = radius * std::cos(2 * JPH_PI * share);
    const float z = radius * std::sin(2 * JPH_PI * share);
    return {x, height_at(x, z), z};
}

void build_level(BodyInterface &bodies) {
    constexpr int side = 128;
    constexpr float spacing = 2;
    const Vec3 corner(-0.5F * side * spacing, 0, -0.5F * side * spacing);
    std::vector<float> heights;
    for (float row = 0; row < side; row++) {
        for (float column = 0; column < side; column++) {
            heights.push_back(height_at(corner.GetX() + column * spacing, corner.GetZ() + row * spacing));
        }
    }
    const HeightFieldShapeSettings hills(heights.data(), corner, Vec3(spacing, 1, spacing), side);
    bodies.CreateAndAddBody({hills.Create().Get(), Vec3::sZero(), Quat::sIdentity(), EMotionType::Static, GameWorld::fixed_layer},
                            EActivation::DontActivate);

    constexpr int wall_count = 60;
    const Ref<Shape> wall = new BoxShape(Vec3(0.3F, 2, 4.2F));
    for (int index = 0; index < wall_count; index++) {
        const float share = static_cast<float>(index) / wall_count;
        const Quat rotation = Quat::sRotation(Vec3::sAxisY(), -2 * JPH_PI * share);
        bodies.CreateAndAddBody({wall, on_circle(share, lap_radius + 9), rotation, EMotionType::Static, GameWorld::fixed_layer},
                                EActivation::DontActivate);
    }

    const Ref<BoxShape> crate = new BoxShape(Vec3::sReplicate(0.4F));
    crate->SetDensity(30);
    for (int offset = -4; offset <= 4; offset += 2) {
        const Vec3 position = on_circle(0.4F, lap_radius + static_cast<float>(offset)) + Vec3::sAxisY();
        bodies.CreateAndAddBody({crate, position, Quat::sIdentity(), EMotionType::Dynamic, GameWorld::moving_layer},
                                EActivation::Activate);
    }
}

tb_simulation *start_race() {
    std::array<tb_point, 24> points{};
    for (std::size_t index = 0; index < points.size(); index++) {
        points[index].position = to_tb(on_circle(static_cast<float>(index) / points.size(), lap_radius));
    }
    tb_track_def guide{};
    guide.kind = TB_TRACK_GUIDE;
    guide.points = points.data();
    guide.point_count = points.size();
    guide.is_closed = true;

    tb_scene *scene = nullptr;
    tb_simulation *simulation = nullptr;
    check(tb_scene_from_tracks(&guide, 1, nullptr, &scene));
    check(tb_simulation_create(scene, TB_WORLD_HOSTED, hz, &simulation));
    check(tb_scene_free(scene));

    for (std::size_t index = 0; index < car_count; index++) {
        tb_vehicle_def def{};
        def.driver = TB_DRIVER_AUTO;
        def.start.place.distance = 10.0 * static_cast<double>(index);
        tb_vehicle_id car = 0;
        check(tb_simulation_add_vehicle(simulation, &def, &car));
        check(tb_vehicle_set_skill(simulation, car, 0.5F + 0.1F * static_cast<float>(index)));
    }
    tb_race_def race{};
    race.laps = 2;
    race.countdown = 1;
    race.has_grid = true;
    check(tb_simulation_start_race(simulation, &race));
    return simulation;
}

/// Runs the race, and says whether every car finished.
bool run(GameWorld &world, tb_simulation *simulation) {
    JoltHost host(world.physics(), {GameWorld::fixed_layer, GameWorld::moving_layer}, simulation);
    world.physics().SetContactListener(&host);
    tb_simulation_state race{};
    while (!race.is_race_over && race.time < most_seconds) {
        host.begin_tick();
        world.step(1 / hz);
        host.end_tick();

        std::array<tb_vehicle_event, 256> events{};
        std::size_t count = 0;
        check(tb_simulation_get_vehicle_events(simulation, events.data(), events.size(), &count));
        for (std::size_t index = 0; index < count; index++) {
            const tb_vehicle_event &event = events[index];
            if (event.kind == TB_VEHICLE_EVENT_LAP) std::printf("car %d laps in %.2f s\n", event.vehicle, event.time);
            if (event.kind == TB_VEHICLE_EVENT_RESPAWN) std::printf("car %d is put back\n", event.vehicle);
        }
        check(tb_simulation_get_state(simulation, &race));
    }
    world.physics().SetContactListener(nullptr);
    return race.is_race_over;
}

} // namespace

int main() try {
    GameWorld::start_jolt();
    GameWorld world;
    build_level(world.physics().GetBodyInterface());
    tb_simulation *simulation = start_race();
    const bool have_all_finished = run(world, simulation);
    check(tb_simulation_free(simulation));
    return have_all_finished ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return EXIT_FAILURE;
}
