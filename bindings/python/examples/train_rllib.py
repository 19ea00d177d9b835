"""Trains a driver with RLlib's PPO, whose workers each step a native vector environment, and saves its lap.

It needs the extra `ray`. The scene travels with the workers, so a cluster's nodes need the package and no file.
"""

import argparse

import gymnasium
import ray
import torch
import trackbound
from ray.rllib.algorithms.ppo import PPOConfig
from trackbound.values import Singles

VEHICLES_PER_WORKER = 64
STEPS_PER_ROLLOUT = 64


def main() -> None:
    """Trains, prints the mean return as that goes on, and drives a lap."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--track", default="inversion")
    parser.add_argument("--address", help="that of a Ray cluster; by default one is started on this machine")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--iterations", type=int, default=100)
    parser.add_argument("--recording", default="policy.rec", help="where to save the lap")
    arguments = parser.parse_args()

    ray.init(address=arguments.address, include_dashboard=False)
    scene = trackbound.Scene(arguments.track)
    config = (
        PPOConfig()
        # With the module's name before the id, each worker imports the package.
        .environment("trackbound:trackbound/Race-v0", env_config={"track": scene, "episode_seconds": 20})
        .env_runners(
            num_env_runners=arguments.workers,
            num_envs_per_env_runner=VEHICLES_PER_WORKER,
            gym_env_vectorize_mode=gymnasium.VectorizeMode.VECTOR_ENTRY_POINT,
        )
        .training(
            train_batch_size_per_learner=arguments.workers * VEHICLES_PER_WORKER * STEPS_PER_ROLLOUT,
            minibatch_size=1024,
            num_epochs=4,
            lr=1e-3,
            lambda_=0.95,
        )
        .rl_module(model_config={"fcnet_hiddens": [64, 64], "free_log_std": True})
        .debugging(seed=0)
    )
    algorithm = config.build_algo()
    for iteration in range(arguments.iterations):
        mean_return = algorithm.train()["env_runners"].get("episode_return_mean")
        print(f"iteration {iteration}: a mean return of {mean_return}", flush=True)

    module = algorithm.get_module()

    def policy(observation: Singles) -> Singles:
        outputs = module.forward_inference({"obs": torch.from_numpy(observation)[None]})["action_dist_inputs"]
        mean, _log_deviation = outputs[0].detach().chunk(2)
        action: Singles = mean.numpy()
        return action

    lap = trackbound.RaceEnv(scene).drive(policy)
    lap.save_recording(arguments.recording)
    print(lap)
    algorithm.stop()


if __name__ == "__main__":
    main()
