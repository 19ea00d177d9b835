// What the benchmark `cars` tells a peer on its standard input, the driver of that benchmark, and the answers it expects.

#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <iostream>
#include <vector>

// Right-handed, with Y up and the nose along -Z.
struct Point {
    float x, y, z;

    Point operator-(Point other) const { return {x - other.x, y - other.y, z - other.z}; }
    float dot(Point other) const { return x * other.x + y * other.y + z * other.z; }
};

// The steering in radians to the right, and the pedal from -1 to 1.
struct Input {
    float steering, pedal;
};

// A driver who holds one speed, and steers along the arc to a point ahead.
struct Pursuer {
    static constexpr std::size_t look_ahead = 18;
    static constexpr float wheelbase = 2.6f, shortfall = 6.0f, half_width = 7.0f;

    std::size_t point;
    // The points that it has passed while it was on the road.
    unsigned travelled = 0;

    // For a car whose right is `right`, and which is `slow` m/s short of its speed.
    Input drive(const std::vector<Point> &line, Point position, Point right, float slow) {
        auto after = [&](std::size_t on) -> std::size_t { return point + on - (point + on < line.size() ? 0 : line.size()); };
        auto gap = [&](std::size_t at) -> float { return (line[at] - position).dot(line[at] - position); };
        while (gap(after(1)) < gap(point)) {
            point = after(1);
            travelled += gap(point) < half_width * half_width;
        }
        const Point aim = line[after(look_ahead)] - position;
        const float steering = 2 * wheelbase * aim.dot(right) / aim.dot(aim);
        return {std::clamp(steering, -0.5f, 0.5f), std::clamp(slow / shortfall, -1.0f, 1.0f)};
    }
};

struct Heat {
    struct Car {
        float hz, speed, mass, force, friction, radius, frequency, damping_ratio;
    };
    struct Hull {
        Point inertia, half;
    };
    struct Hub {
        Point at;
        float steer;
    };
    struct Start {
        Point position, axis;
        float w, point;
    };
    struct World {
        // Whether hulls meet each other, as 0 or 1, and the width and length of the height field.
        float is_solid, field_size;
        Point half_box;
    };
    struct Box {
        Point position, axis;
        float w;
    };

    // A count of numbers, and then those.
    template <typename Item> static std::vector<Item> read() {
        std::size_t count = 0;
        std::cin >> count;
        std::vector<float> numbers(count);
        for (float &number : numbers) std::cin >> number;
        std::vector<Item> items(count * sizeof(float) / sizeof(Item));
        std::copy_n(reinterpret_cast<char *>(numbers.data()), items.size() * sizeof(Item), reinterpret_cast<char *>(items.data()));
        return items;
    }

    Car car = read<Car>().at(0);
    Hull hull = read<Hull>().at(0);
    std::vector<Hub> hubs = read<Hub>();
    std::vector<Point> corners = read<Point>();
    // Three indices of corners for each.
    std::vector<float> triangles = read<float>();
    std::vector<Point> line = read<Point>();
    std::vector<Start> starts = read<Start>();
    World world = read<World>().at(0);
    // The height of the ground's plane, if there is one.
    std::vector<float> planes = read<float>();
    // The heights of a square field about the origin. Its rows run from -Z to +Z, and each from -X to +X.
    std::vector<float> field = read<float>();
    std::vector<Box> boxes = read<Box>();

    bool has_scenery() const { return !planes.empty() || !field.empty() || !boxes.empty(); }
    int field_side() const { return static_cast<int>(std::lround(std::sqrt(field.size()))); }
    float field_spacing() const { return world.field_size / static_cast<float>(field_side() - 1); }
};

// Runs as many ticks as each line asks, and answers with the nanoseconds and the slowest driver's metres.
template <typename Tick> void serve(const std::vector<Pursuer> &drivers, Tick tick) {
    for (unsigned ticks = 0; std::cin >> ticks;) {
        const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
        for (unsigned done = 0; done < ticks; ++done) tick();
        const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
        unsigned least = ~0u;
        for (const Pursuer &driver : drivers) least = std::min(least, driver.travelled);
        std::printf("%.0f %u\n", time.count(), least);
        std::fflush(stdout);
    }
}
