"""The environment for Stable-Baselines3, which has a kind of vector environment of its own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import Wrapper
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from .descriptions import RaceOptions
from .env import RaceVectorEnv
from .errors import TrackboundError
from .race import Picture
from .values import Singles

# A video is a grid of at most this many vehicles.
_MOST_PICTURES = 16
_OPTIONS = {"track", "vehicle", "settings", *RaceOptions.__annotations__}


class RaceVecEnv(VecEnv):
    """A `RaceVectorEnv` by the rules of Stable-Baselines3.

    The vehicles share one environment, so its attributes and methods are the same for every index. Only the info of an
    episode that has just ended has anything in it.

    Attributes:
        env: The environment that does the work. Its `drive` records a lap of a trained policy.
    """

    def __init__(self, num_envs: int, **options: Any) -> None:
        """Makes so many vehicles, with the `options` of a `RaceVectorEnv`."""
        self.env = RaceVectorEnv(num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **options)
        super().__init__(num_envs, self.env.single_observation_space, self.env.single_action_space)
        self._actions = np.zeros(0)

    def reset(self) -> Singles:
        """Begins an episode for every vehicle, with any seed that has been given."""
        observations, _ = self.env.reset(seed=self._seeds, options=self._options[0])
        self._reset_seeds()
        self._reset_options()
        return observations

    def step_async(self, actions: np.ndarray[Any, Any]) -> None:
        """Takes the `actions` for the next step."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Runs one step. A vehicle whose episode ends starts again at once."""
        observations, rewards, terminated, truncated, info = self.env.step(self._actions)
        has_ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(has_ended):
            infos[index] = {
                "terminal_observation": info["final_obs"][index],
                "TimeLimit.truncated": bool(truncated[index]),
                "progress": float(info["final_info"]["progress"][index]),
                "ending": int(info["final_info"]["ending"][index]),
            }
        return observations, rewards, has_ended, infos

    def close(self) -> None:
        """Closes the environment."""
        self.env.close()

    def get_images(self) -> Sequence[Picture]:
        """A picture of each of the first few vehicles."""
        return [self.env.picture(index) for index in range(min(self.num_envs, _MOST_PICTURES))]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """An attribute of the environment, once for each of the `indices`."""
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Sets an attribute of the environment, for all its vehicles. An option cannot be changed."""
        if attr_name in _OPTIONS:
            raise TrackboundError(f"{attr_name}: this is fixed when an environment is made; make another for `set_env`")
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> list[Any]:
        """Calls a method of the environment once, and gives its answer for each of the `indices`."""
        answer = getattr(self.env, method_name)(*args, **kwargs)
        return [answer for _ in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Whether each vehicle has a wrapper of its own, which none can."""
        return [False for _ in self._get_indices(indices)]
