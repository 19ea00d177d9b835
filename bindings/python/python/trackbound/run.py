"""A run that has ended, and all that can be made of it."""

import html
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from .values import Path

Made: TypeAlias = tuple[dict[str, Any], str, dict[str, bytes]]
Columns: TypeAlias = dict[str, NDArray[Any]]

# The report is a whole page. In a frame, its styles and scripts leave the notebook's alone.
_FRAME = '<iframe srcdoc="{}" sandbox="allow-scripts" style="width: 100%; height: 760px; border: 0"></iframe>'


def columns_of(csv: bytes) -> Columns:
    """Each column of some telemetry, by its name."""
    columns = {}
    for name, values, codes in _native.columns(csv):
        words = None if codes is None else np.array(sorted(codes, key=codes.__getitem__), dtype=object)
        columns[name] = values if words is None else words[values]
    return columns


class Run:
    """A run that has ended. A notebook shows its report.

    A scene's run keeps only its summary. Each other output is made when it is first asked for, by running the scene
    again, which gives the same bits.

    Attributes:
        summary: How each vehicle and train fared, as `trackbound run --json` gives it.
    """

    def __init__(self, made: Made, again: Callable[[str], Made] | None = None) -> None:
        """This is not for users, who get a run from `Scene.run` or from an environment's `drive`."""
        self.summary, self._description, self._outputs = made
        self._again = again

    def __repr__(self) -> str:
        return self._description

    def _repr_html_(self) -> str:
        return _FRAME.format(html.escape(self.report))

    def _output(self, name: str) -> bytes:
        if name not in self._outputs and self._again:
            _, _, outputs = self._again(name)
            self._outputs.update(outputs)
        return self._outputs[name]

    @property
    def vehicles(self) -> list[dict[str, Any]]:
        """The outcome of each vehicle, and then of each train: its `best_lap`, `respawns`, `peak_g` and more."""
        outcomes: list[dict[str, Any]] = self.summary["vehicles"]
        return outcomes

    @cached_property
    def telemetry(self) -> Columns:
        """A row for each vehicle and train at each tick, as columns that `pandas.DataFrame` takes.

        They are those of the command's CSV. A number that a vehicle does not have is NaN.
        """
        return columns_of(self._output("telemetry"))

    @property
    def report(self) -> str:
        """A page of HTML with the track, the ride and its faults, which needs no other file."""
        return self._output("report").decode()

    def save_report(self, path: Path, *, force: bool = False) -> None:
        """Writes the report. Without `force`, it replaces only another report."""
        _native.write(path, self._output("report"), "report", force)

    def save_recording(self, path: Path, *, force: bool = False) -> None:
        """Writes a recording, which a playground races as a rival. Without `force`, it replaces only another."""
        _native.write(path, self._output("recording"), "recording", force)

    def save_animation(self, path: Path, *, force: bool = False) -> None:
        """Writes the run as a `.glb` file. Without `force`, it replaces only another such animation."""
        _native.write(path, self._output("animation"), "animation", force)
