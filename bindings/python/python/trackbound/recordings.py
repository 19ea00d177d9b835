"""Reading recordings and ghosts."""

from typing import Any, NamedTuple

from . import _native
from .run import Columns, columns_of
from .values import Floats, Path


class Replay(NamedTuple):
    """A recording that has been run again.

    Attributes:
        verdict: Whether it ran the `same`, or `differs`. One of `other_physics` is not run, and has only its poses.
        summary: All that `trackbound replay --json` gives.
        telemetry: A row for each vehicle and train at each tick, as columns.
    """

    verdict: str
    summary: dict[str, Any]
    telemetry: Columns


class Poses(NamedTuple):
    """Where a body was, with a row for each moment.

    Attributes:
        time: The time, in seconds.
        position: The x, y and z, in metres.
        rotation: The quaternion's x, y, z and w.
    """

    time: Floats
    position: Floats
    rotation: Floats


def replay(path: Path) -> Replay:
    """Runs the recording at a `path` again."""
    summary, csv = _native.replay(path)
    return Replay(summary["verdict"], summary, columns_of(csv))


def read_ghost(path: Path, hz: float = 20) -> Poses:
    """The poses of a ghost, or of a recording's first vehicle or train, `hz` times a second."""
    rows = _native.ghost_poses(path, hz).reshape(-1, 8)
    return Poses(rows[:, 0], rows[:, 1:4], rows[:, 4:])
