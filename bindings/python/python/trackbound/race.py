"""What the single and the vector environment share."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Space
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import TrackboundError, warn_of
from .run import Run
from .scene import Scene, Source
from .values import Path, Singles, numbers, plain

ENDINGS: tuple[str | None, ...] = (None, *_native.ending_names())
"""Why an episode has ended, by the code that is its info's `ending`. The code 0 is for one that goes on."""

TIME_UP = ENDINGS.index("time_up")
"""The code of the one ending that truncates an episode. The others terminate it."""

Tracks: TypeAlias = "Source | Sequence[Source]"
Vehicles: TypeAlias = Path | Sequence[Path] | None
Changes: TypeAlias = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None
Policy: TypeAlias = Callable[[Singles], ArrayLike]
Picture: TypeAlias = NDArray[np.uint8]

_SEEDS = 2**64
# One word alone may be given for each of these options.
_LISTS_OF_WORDS = ("actions", "observations")


def _as_list(given: Any) -> list[Any]:
    """The items of an argument that may be a list of them, one alone, or `None`."""
    if isinstance(given, Sequence | np.ndarray) and not isinstance(given, str):
        return list(given)
    return [] if given is None else [given]


class Race:
    """The vehicles of an environment.

    An environment pickles as its options, with its tracks inside. The copy must be reset.

    Attributes:
        scenes: The scene of each track.
        action_names: The name of each number of an action.
        observation_names: The name of each number of an observation.
        observation_units: What to multiply each of those by, to have it in metres, seconds and radians.
        step_seconds: How long a step lasts.
    """

    def _start(
        self, count: int, track: Tracks, vehicle: Vehicles, settings: Changes, options: Mapping[str, Any]
    ) -> tuple[Space[Any], Space[Any]]:
        """Makes so many vehicles, and gives the space of one's observations and that of its actions."""
        options = {key: _as_list(value) if key in _LISTS_OF_WORDS else value for key, value in options.items()}
        self.scenes = [Scene(source) for source in _as_list(track)]
        natives = [scene._native for scene in self.scenes]
        self._native = _native.RaceEnv(
            count, natives, plain(_as_list(vehicle)), plain(_as_list(settings)), plain(options)
        )
        warn_of(self._native.warnings)
        self.action_names = self._native.action_names()
        self.observation_names = self._native.observation_names()
        self.observation_units = np.array(self._native.observation_units(), np.float32)
        self.step_seconds = self._native.step_seconds()
        self._has_been_reset = False

        limit = self._native.observation_limit()
        least = np.array(self._native.least_actions(), np.float32)
        self._action_size = len(least)
        return Box(-limit, limit, self.observation_units.shape, np.float32), Box(least, np.ones_like(least))

    def _reset(self, seeds: Sequence[int | None] | None, mask: NDArray[np.bool_] | None = None) -> Singles:
        if seeds is not None:
            self._native.seed([None if seed is None else operator.index(seed) % _SEEDS for seed in seeds])
        observations = self._native.reset(mask)
        self._has_been_reset = True
        return observations

    def _need_reset(self, action: str) -> None:
        if not self._has_been_reset:
            raise ResetNeeded(f"call reset() before {action}()")

    def _actions(self, given: ArrayLike, *rows: int) -> Singles:
        """The actions as one flat array, if they are an array of these `rows` with one number for each control."""
        actions = numbers("actions", given, np.float32)
        shape = (*rows, self._action_size)
        if actions.shape != shape:
            raise TrackboundError(f"actions: expected the shape {shape}, and not {actions.shape}")
        return actions.ravel()

    def picture(self, index: int = 0) -> Picture:
        """One vehicle and its road from above, as rows of red, green and blue."""
        self._need_reset("render")
        pixels, size = self._native.picture(index)
        return pixels.reshape(size, size, 3)

    def drive(self, policy: Policy, track: "Source | None" = None, *, laps: int = 1, seconds: float = 600) -> Run:
        """Lets a policy drive in a whole simulation, from the scene's own start. The environment is not changed.

        The vehicle is the environment's first. It meets the scene's props, and is put back on the road if it is lost.
        The scene's own vehicles are left out, since the policy cannot see them.

        Args:
            policy: Gives the action for one observation.
            track: The scene to drive, which the policy need never have seen. By default it is the environment's first.
            laps: The run ends after this many laps.
            seconds: The run lasts at most this long.

        Returns:
            The run, with its telemetry, its report and a recording that the playgrounds race as a rival.
        """
        scene = self.scenes[0] if track is None else Scene(track)
        drive = self._native.drive(scene._native, laps, seconds)
        while (observation := drive.observe()) is not None:
            action = policy(observation)
            if isinstance(action, tuple) and any(np.ndim(item) > 0 for item in action):
                raise TrackboundError("policy: give the action alone, as `model.predict(observation)[0]` does")
            drive.step(self._actions(action).tolist())
        return Run(drive.finish())
