"""The description of a vehicle's or a train's settings."""

import os
from typing import Any, NamedTuple

from . import _native
from .values import Path

PRESETS: tuple[str, ...] = tuple(_native.presets())
"""The name of each ready vehicle and train."""


class Setting(NamedTuple):
    """One setting of a vehicle or a train.

    Attributes:
        key: The setting's dotted name, such as `engine.power`.
        value: The vehicle's value for it.
        unit: The unit of the value and the range. It is empty for a pure number.
        min: The least number that the setting accepts.
        max: The greatest number that the setting accepts.
        choices: The words that the setting accepts, if it is a word.
        meaning: What the setting does.
    """

    key: str
    value: Any
    unit: str
    min: float
    max: float
    choices: list[str]
    meaning: str


def settings_of(vehicle: Path = "grip") -> dict[str, Setting]:
    """Every setting of a preset or a vehicle file, by its key."""
    return {row["key"]: Setting(**row) for row in _native.settings_of(os.fspath(vehicle))}
