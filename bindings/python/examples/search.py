"""Searches for the tuning that laps a track soonest, by the cross-entropy method, with a Ray task for each lap.

It needs the extra `ray`. The scene travels with the tasks, so a cluster's nodes need the package and no file.
"""

import argparse
import json
import math
from collections.abc import Callable

import numpy as np
import ray
import trackbound

Tuning = dict[str, float]

# Each setting that is searched, with its least and its greatest value.
RANGES = {
    "downforce_area": (0.0, 6.0),
    "wheels.spring.frequency": (1.2, 4.0),
    "wheels.spring.damping_ratio": (0.2, 1.0),
    "centre_of_mass.z": (-0.4, 0.4),
}
# A wing costs this much drag area for each square metre of downforce area.
DRAG_OF_WING = 0.25
# This share of each round's tunings shapes the next round.
ELITE_SHARE = 0.25


def lap_time(scene: trackbound.Scene, tuning: Tuning) -> float:
    """The seconds that a `tuning` takes for a lap. One that crashes or does not finish takes for ever."""
    drag_area = trackbound.settings_of("grip")["drag_area"].value + DRAG_OF_WING * tuning["downforce_area"]
    car = trackbound.Scene(scene, settings={**tuning, "drag_area": drag_area}).run(laps=1).vehicles[0]
    return car["best_lap"] if car["laps"] and not car["respawns"] else math.inf


def search(time_laps: Callable[[list[Tuning]], list[float]], rounds: int, size: int) -> tuple[float, Tuning]:
    """The best time and its tuning, after so many `rounds` of so many tunings."""
    random = np.random.default_rng(0)
    least, most = np.transpose(list(RANGES.values()))
    mean = (least + most) / 2
    spread = (most - least) / 3
    results: list[tuple[float, Tuning]] = []
    for _ in range(rounds):
        values = random.normal(mean, spread, (size, len(RANGES))).clip(least, most)
        tunings = [dict(zip(RANGES, row, strict=True)) for row in values.tolist()]
        times = time_laps(tunings)
        elite = values[np.argsort(times, kind="stable")[: math.ceil(ELITE_SHARE * size)]]
        mean = elite.mean(axis=0)
        spread = elite.std(axis=0)
        results += zip(times, tunings, strict=True)
        print(json.dumps({"times": times}), flush=True)
    return min(results, key=lambda result: result[0])


def main() -> None:
    """Searches, and prints each round's times and then the best tuning, as lines of JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", default="inversion")
    parser.add_argument("--address", help="that of a Ray cluster; by default one is started on this machine")
    parser.add_argument("--no-ray", action="store_true", help="drive every lap in this process")
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--size", type=int, default=32, help="how many tunings each round has")
    arguments = parser.parse_args()
    scene = trackbound.Scene(arguments.track, vehicle="grip", skill=1)

    def here(tunings: list[Tuning]) -> list[float]:
        return [lap_time(scene, tuning) for tuning in tunings]

    def on_ray(tunings: list[Tuning]) -> list[float]:
        # A lap depends on nothing but its arguments, so Ray can drive it again if its worker dies.
        task = ray.remote(lap_time)
        shared_scene = ray.put(scene)
        return list(ray.get([task.remote(shared_scene, tuning) for tuning in tunings]))

    if not arguments.no_ray:
        ray.init(address=arguments.address, include_dashboard=False)
    time, tuning = search(here if arguments.no_ray else on_ray, arguments.rounds, arguments.size)
    print(json.dumps({"best_lap": time, "settings": tuning}))


if __name__ == "__main__":
    main()
