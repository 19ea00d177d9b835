"""Arguments, in the forms that the native module takes."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import TrackboundError

Path: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]

_Float = TypeVar("_Float", np.float32, np.float64)
# These are NumPy's letters for booleans, integers and floats.
_NUMERIC_KINDS = "biuf"


def plain(value: object) -> Any:
    """A `value` with its NumPy arrays as lists, its NumPy scalars as numbers and its paths as strings."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    return value


def numbers(name: str, value: ArrayLike, dtype: type[_Float]) -> NDArray[_Float]:
    """The argument with this `name` as an array. NumPy would also take text, `None` and complex numbers."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise TrackboundError(f"{name}: {error}") from error
    if array.dtype == dtype:
        return array
    if array.dtype.kind not in _NUMERIC_KINDS:
        raise TypeError(f"{name}: expected real numbers, and not an array of {array.dtype}")
    # A number that is too large for the type becomes infinite.
    with np.errstate(over="ignore"):
        return array.astype(dtype)
