"""The Gymnasium environment `trackbound/Race-v0`, single and as a native vector environment."""

from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .descriptions import RaceOptions
from .errors import TrackboundError
from .race import TIME_UP, Changes, Race, Tracks, Vehicles
from .values import Singles

Flags = NDArray[np.bool_]

_RENDER_MODES = ["rgb_array"]
# Gymnasium reads this before there is an environment. It is the rate of the default options.
_DEFAULT_FPS = 15


def _check_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in _RENDER_MODES:
        raise TrackboundError(f"render_mode: there is only 'rgb_array', and not {mode!r}")
    return mode


def _refuse_unknown(options: dict[str, Any] | None, *known: str) -> None:
    if unknown := (options or {}).keys() - known:
        raise TrackboundError(
            f"options: reset() has no use for {sorted(unknown)}; an environment's options are fixed when it is made, "
            "and one that is to start at a distance needs `Scene(track, start=...)` and `random_start=False`"
        )


class RaceEnv(Race, gymnasium.Env[Singles, Singles], EzPickle):
    """One vehicle on a road. With the same seed and actions, it gives the same bits as one row of a `RaceVectorEnv`.

    An info has the episode's `progress` in metres, and the code of its `ending` among the `ENDINGS`.
    """

    metadata: dict[str, Any] = {"render_modes": _RENDER_MODES, "render_fps": _DEFAULT_FPS}  # noqa: RUF012

    def __init__(
        self,
        track: Tracks = "inversion",
        vehicle: Vehicles = None,
        settings: Changes = None,
        render_mode: str | None = None,
        **options: Unpack[RaceOptions],
    ) -> None:
        """Makes the environment.

        Args:
            track: A `Scene`, or anything that one is made from. Of a list, one is drawn for each episode.
            vehicle: A preset's name or a vehicle file's path. By default it is the scene's own first vehicle.
            settings: Changes to the vehicle's settings, by keys such as `engine.power`.
            render_mode: With `"rgb_array"`, `render` gives a picture.
            **options: What the agent sees, does and is rewarded for, and how its episodes start and end.
        """
        self.render_mode = _check_render_mode(render_mode)
        all_options = {**options, "autoreset_mode": AutoresetMode.DISABLED.value}
        self.observation_space, self.action_space = self._start(1, track, vehicle, settings, all_options)
        self.metadata = {**self.metadata, "render_fps": 1 / self.step_seconds}
        EzPickle.__init__(self, self.scenes, vehicle, settings, render_mode, **options)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Begins an episode. A `seed` fixes its start, and those of the episodes after it."""
        _refuse_unknown(options)
        super().reset(seed=seed)
        if seed is None and not self._has_been_reset:
            seed = int(self.np_random.integers(2**63))
        return self._reset([seed]), {"progress": 0.0, "ending": 0}

    def step(self, action: ArrayLike) -> tuple[Singles, float, bool, bool, dict[str, Any]]:
        """Holds an `action` for one step. A number that is out of range is clamped, and NaN counts as 0."""
        self._need_reset("step")
        observation, rewards, endings, progress, _ = self._native.step(self._actions(action))
        ending = int(endings[0])
        info = {"progress": float(progress[0]), "ending": ending}
        return observation, float(rewards[0]), ending not in (0, TIME_UP), ending == TIME_UP, info

    def render(self) -> Any:
        """The vehicle and its road from above, if the `render_mode` is `"rgb_array"`."""
        return self.picture() if self.render_mode else None


class RaceVectorEnv(Race, VectorEnv[Singles, Singles, NDArray[Any]], EzPickle):
    """Many vehicles, each in an episode of its own, which one call steps in SIMD lanes. None affects another.

    An info has arrays of each episode's `progress` in metres, and of the code of its `ending` among the `ENDINGS`.
    """

    metadata: dict[str, Any] = {**RaceEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        track: Tracks = "inversion",
        vehicle: Vehicles = None,
        settings: Changes = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[RaceOptions],
    ) -> None:
        """Makes the environment.

        Args:
            num_envs: How many vehicles there are.
            track: A `Scene`, or anything that one is made from. A list shares the vehicles out in equal blocks.
            vehicle: A preset's name or a vehicle file's path, or a list that the vehicles take in turn. All on one
                track must have as many wheels, or as many thrusters. By default each is its scene's own first vehicle.
            settings: Changes to the vehicles' settings, by keys such as `engine.power`, or a list that they take in
                turn.
            render_mode: With `"rgb_array"`, `render` gives a picture of each vehicle.
            autoreset_mode: When a vehicle whose episode is over starts again.
            **options: What the agent sees, does and is rewarded for, and how its episodes start and end.
        """
        mode = AutoresetMode(autoreset_mode)
        self.num_envs = num_envs
        self.render_mode = _check_render_mode(render_mode)
        spaces = self._start(num_envs, track, vehicle, settings, {**options, "autoreset_mode": mode.value})
        self.single_observation_space, self.single_action_space = spaces
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.metadata = {**self.metadata, "render_fps": 1 / self.step_seconds, "autoreset_mode": mode}
        EzPickle.__init__(self, num_envs, self.scenes, vehicle, settings, render_mode, mode, **options)

    @property
    def track_indices(self) -> NDArray[np.int64]:
        """The index among the `scenes` of the track that each vehicle is on."""
        return np.array(self._native.tracks(), np.int64)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Singles, dict[str, Any]]:
        """Begins an episode for every vehicle, or for those that the `options`' `reset_mask` chooses.

        One `seed` gives the vehicles that and the numbers after it. A list gives each its own.
        """
        _refuse_unknown(options, "reset_mask")
        mask = self._mask_of(options or {})
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        seeds = self._seeds_of(seed)
        if seeds is not None and mask is not None and len(seeds) == len(mask):
            seeds = [own if is_chosen else None for own, is_chosen in zip(seeds, mask, strict=True)]
        observations = self._reset(seeds, mask).reshape(self.num_envs, -1)
        info = self._info(np.zeros(self.num_envs, np.float32), np.zeros(self.num_envs, np.uint8), mask)
        return observations, info

    def _mask_of(self, options: dict[str, Any]) -> Flags | None:
        if "reset_mask" not in options:
            return None
        mask = np.asarray(options["reset_mask"])
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise TrackboundError(
                f"reset_mask: expected {self.num_envs} booleans, and not {mask.shape} of {mask.dtype}"
            )
        return mask

    def _seeds_of(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None] | None:
        """Each vehicle's seed. At the first reset, one that has none gets one at random."""
        if isinstance(seed, int | np.integer):
            return range(int(seed), int(seed) + self.num_envs)
        if self._has_been_reset:
            return seed
        given = [None] * self.num_envs if seed is None else seed
        drawn = self.np_random.integers(2**63, size=len(given)).tolist()
        return [spare if own is None else own for own, spare in zip(given, drawn, strict=True)]

    def step(self, actions: ArrayLike) -> tuple[Singles, Singles, Flags, Flags, dict[str, Any]]:
        """Holds each vehicle's row of the `actions` for one step.

        A number that is out of range is clamped, and NaN counts as 0.
        """
        self._need_reset("step")
        observations, rewards, endings, progress, final = self._native.step(self._actions(actions, self.num_envs))
        has_ended = endings != 0
        truncated = endings == TIME_UP
        info = self._info(progress, endings)
        if final is not None:
            info["final_obs"] = final.reshape(self.num_envs, -1)
            info["final_info"] = self._info(progress, endings, has_ended)
            info["_final_obs"] = info["_final_info"] = has_ended
            info["progress"] = np.where(has_ended, np.float32(0), progress)
            info["ending"] = np.zeros_like(endings)
        return observations.reshape(self.num_envs, -1), rewards, has_ended ^ truncated, truncated, info

    def _info(self, progress: Singles, endings: NDArray[np.uint8], mask: Flags | None = None) -> dict[str, Any]:
        """An info in Gymnasium's form, in which a key with an underscore says which rows have that value."""
        mask = np.ones(self.num_envs, np.bool_) if mask is None else mask
        return {"progress": progress, "_progress": mask, "ending": endings, "_ending": mask}

    def render(self) -> Any:
        """A picture of each vehicle, if the `render_mode` is `"rgb_array"`. For just one, call `picture`."""
        return tuple(self.picture(index) for index in range(self.num_envs)) if self.render_mode else None
