"""Trains a driver from nothing with Stable-Baselines3's PPO, and saves its lap as a recording to race against.

It needs the extra `sb3`, and takes a few minutes on two cores.
"""

import argparse
import time

import numpy as np
import trackbound
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor
from trackbound.sb3 import RaceVecEnv
from trackbound.values import Singles

VEHICLES = 512
STEPS_PER_ROLLOUT = 64
LEARNING_RATE = 1e-3
RANDOM_CIRCUITS = 7
# With a smaller penalty a driver learns to lean on the barriers, and with a larger one to go slowly.
BARRIER_REWARD = -0.4


def random_circuit(random: np.random.Generator) -> trackbound.Scene:
    """A hilly circuit with bends of many radii. On one track alone, a driver learns that track and not how to drive."""
    corners = random.integers(9, 16)
    angles = np.linspace(0, 2 * np.pi, corners, endpoint=False) * random.choice([-1, 1])
    radii = random.uniform(150, 450) * random.uniform(0.45, 1, corners)
    points = np.stack([radii * np.cos(angles), random.uniform(0, 6, corners), radii * np.sin(angles)], axis=-1)
    return trackbound.Scene({"track": [{"points": points, "closed": True, "width": random.uniform(9, 14)}]})


def train(track: trackbound.Scene, steps: int, seed: int) -> tuple[PPO, trackbound.RaceVectorEnv]:
    """A policy that has had so many `steps` on a `track` and on random circuits, and its environment."""
    random = np.random.default_rng(seed)
    circuits = [random_circuit(random) for _ in range(RANDOM_CIRCUITS)]
    rewards = {"barrier_hit": BARRIER_REWARD}
    envs = RaceVecEnv(VEHICLES, track=[track] * 3 + circuits, start_speed=30, episode_seconds=40, rewards=rewards)
    model = PPO(
        "MlpPolicy",
        VecMonitor(envs),
        learning_rate=lambda share_left: LEARNING_RATE * share_left,
        n_steps=STEPS_PER_ROLLOUT,
        batch_size=4096,
        n_epochs=4,
        policy_kwargs={"log_std_init": -0.7},
        seed=seed,
        device="cpu",
    )
    return model.learn(steps), envs.env


def main() -> None:
    """Trains, and then compares a lap of each track with those of the automatic driver."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", default="inversion", help="the scene or the track to learn on")
    parser.add_argument("--unseen", nargs="*", default=[], help="other tracks to lap afterwards")
    parser.add_argument("--steps", type=int, default=20_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--recording", default="policy.rec", help="where to save the lap")
    arguments = parser.parse_args()

    start = time.monotonic()
    scenes = [trackbound.Scene(track, vehicle="grip") for track in [arguments.track, *arguments.unseen]]
    model, envs = train(scenes[0], arguments.steps, arguments.seed)
    print(f"trained for {time.monotonic() - start:.0f} s")

    def policy(observation: Singles) -> Singles:
        return np.asarray(model.predict(observation, deterministic=True)[0])

    laps = [envs.drive(policy, scene) for scene in scenes]
    laps[0].save_recording(arguments.recording)
    for scene, lap in zip(scenes, laps, strict=True):
        in_lane = scene.run(laps=1).vehicles[0]["best_lap"]
        racing = trackbound.Scene(scene, skill=1).run(laps=1).vehicles[0]["best_lap"]
        print(f"{lap}\nthe automatic driver takes {in_lane:.2f} s in its lane, and {racing:.2f} s at full skill")
    print(f"open {arguments.recording} in a playground to race it")


if __name__ == "__main__":
    main()
