"""Times the environment under random actions on one core, beside the fleet's own tick, RocketSim and CarRacing.

The rigs take turns. A peer that is not installed is left out.
"""

import argparse
import importlib.util
import itertools
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import trackbound

# A rig runs one round, and gives the seconds that it took for each tick of one vehicle.
Rig = Callable[[], float]

HERE = Path(__file__).parent
VEHICLES = 4096
ROUNDS = 15
# The rounds together last for more than one episode, so they include the resets.
TICKS_PER_ROUND = 300


def timed(step: Callable[[], object], steps: int, ticks_per_step: int) -> Rig:
    """The rig that takes so many `steps`, in each of which so many ticks are run, over all its vehicles."""

    def run() -> float:
        start = time.perf_counter()
        for _ in range(steps):
            step()
        return (time.perf_counter() - start) / (steps * ticks_per_step)

    return run


def bare_fleet(track: str, ticks_held: int) -> Rig:
    """The fleet's own tick, in a Rust program that times nothing else."""
    target = Path(os.environ.get("CARGO_TARGET_DIR", HERE / "../../../target"), "python")
    command = ["cargo", "run", "--quiet", "--release", "--example", "fleet", f"--target-dir={target}"]
    command += [f"--manifest-path={HERE.parent / 'Cargo.toml'}", track, str(VEHICLES), str(ticks_held)]
    program = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def run() -> float:
        assert program.stdin
        assert program.stdout
        print(TICKS_PER_ROUND, file=program.stdin, flush=True)
        return float(program.stdout.readline()) / (TICKS_PER_ROUND * VEHICLES)

    return run


def race(track: str, ticks_per_step: int, vehicles: int = VEHICLES, **options: Any) -> Rig:
    """The vector environment, with its observations, rewards and resets."""
    envs = gymnasium.make_vec(
        "trackbound/Race-v0", vehicles, track=track, vehicle="grip", ticks_per_step=ticks_per_step, threads=1, **options
    )
    envs.reset(seed=0)
    envs.action_space.seed(0)

    def run() -> float:
        actions = [envs.action_space.sample() for _ in range(TICKS_PER_ROUND // ticks_per_step)]
        return timed(lambda: envs.step(actions.pop()), len(actions), ticks_per_step * vehicles)()

    return run


def rocket_sim() -> Rig:
    """One car and its ball in RocketSim's empty arena, with the car's state read at each tick."""
    import RocketSim

    arena = RocketSim.Arena(RocketSim.GameMode.THE_VOID)
    car = arena.add_car(RocketSim.Team.BLUE)
    pairs = np.random.default_rng(0).uniform(-1, 1, (TICKS_PER_ROUND, 2))
    controls = itertools.cycle([RocketSim.CarControls(throttle=throttle, steer=steer) for throttle, steer in pairs])

    def step() -> object:
        car.set_controls(next(controls))
        arena.step(1)
        return car.get_state()

    return timed(step, 20_000, 1)


def car_racing() -> Rig:
    """Gymnasium's own racing environment, whose observation is a picture."""
    env = gymnasium.make("CarRacing-v3")
    env.reset(seed=0)

    def step() -> None:
        *_, terminated, truncated, _ = env.step(env.action_space.sample())
        if terminated or truncated:
            env.reset()

    return timed(step, 30, 1)


def main() -> None:
    """Prints each rig's time, and that as a multiple of the bare fleet's under the same actions."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", default=trackbound.BUILT_IN_SCENES[0])
    track = parser.parse_args().track

    # Each rig has the ticks for which it holds an action, which say which bare fleet it is compared with.
    rigs = {
        "the bare fleet": (1, bare_fleet(track, 1)),
        "Race-v0": (1, race(track, 1)),
        "Race-v0 with 7 range finders too": (1, race(track, 1, observations=["motion", "road", "range_finders"])),
        "Race-v0 with one vehicle": (1, race(track, 1, vehicles=1)),
        "the bare fleet, 4 ticks an action": (4, bare_fleet(track, 4)),
        "Race-v0, 4 ticks a step": (4, race(track, 4)),
    }
    for name, module, make in [("RocketSim", "RocketSim", rocket_sim), ("CarRacing-v3", "Box2D", car_racing)]:
        if importlib.util.find_spec(module):
            rigs[name] = (1, make())

    rounds = [{name: rig() for name, (_, rig) in rigs.items()} for _ in range(ROUNDS)]
    for name, (ticks_held, _) in rigs.items():
        baseline = next(other for other, (held, _) in rigs.items() if held == ticks_held)
        ratios = [times[name] / times[baseline] for times in rounds]
        nanoseconds = 1e9 * statistics.median(times[name] for times in rounds)
        spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"{name}: {nanoseconds:.0f} ns for a tick of one vehicle, {spread} times the bare fleet's")


if __name__ == "__main__":
    main()
