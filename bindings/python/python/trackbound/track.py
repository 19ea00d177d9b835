"""A track, and its queries for whole arrays at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from .errors import TrackboundError
from .values import Floats, Singles, numbers


class Frames(NamedTuple):
    """Points on a track with their unit axes, in world space. The last axis of each array is x, y and z.

    Attributes:
        position: The position, in metres.
        forward: The direction along the track.
        right: The direction across the track, to the right.
        up: The direction away from the track's surface.
    """

    position: Floats
    forward: Floats
    right: Floats
    up: Floats


class Places(NamedTuple):
    """Points in a track's own terms, in metres.

    Attributes:
        distance: The distance along the centre line.
        offset: The distance over the surface, to the right of the centre line.
        height: The height above the surface.
    """

    distance: Floats
    offset: Floats
    height: Floats


class Mesh(NamedTuple):
    """Triangles in world space.

    Attributes:
        positions: A row for each vertex, in metres.
        normals: A row for each vertex.
        triangles: A row of three indices for each triangle, anticlockwise from outside.
    """

    positions: Singles
    normals: Singles
    triangles: NDArray[np.uint32]


def _ask(query: Callable[[Floats], Floats], shape: tuple[int, ...], **arguments: ArrayLike) -> Floats:
    """The answers to a `query`, each of some `shape`, for `arguments` that are broadcast against each other."""
    columns = np.broadcast_arrays(*(numbers(name, value, np.float64) for name, value in arguments.items()))
    return query(np.stack(columns, axis=-1).ravel()).reshape(columns[0].shape + shape)


def _frames(answers: Floats) -> Frames:
    return Frames(*np.moveaxis(answers, -2, 0))


class Track:
    """One road, rail, guide or coaster's track of a scene.

    Each query takes numbers or arrays of any shape, and broadcasts them as NumPy does. A distance is in metres from the
    start. It wraps round a circuit, and stops at the ends of an open track. One that is not finite gives NaN.
    """

    def __init__(self, native: _native.Track) -> None:
        """This is not for users, who get a track from `Scene.tracks`."""
        self._native = native

    def __repr__(self) -> str:
        return f"<Track {self.name!r}: a {self.kind} of {self.length:.1f} m>"

    @property
    def name(self) -> str:
        """The track's name in its scene."""
        return self._native.name

    @property
    def kind(self) -> str:
        """What the track is for: `road`, `guide`, `rail` or `coaster`."""
        return self._native.kind

    @property
    def length(self) -> float:
        """The length of the centre line, in metres."""
        return self._native.length

    @property
    def is_closed(self) -> bool:
        """Whether the track is a circuit."""
        return self._native.is_closed

    def locate(self, anchor: str) -> float:
        """The distance of a named place, such as `"loop"` or `"loop + 20"`."""
        return self._native.locate(anchor)

    def position(self, distance: ArrayLike) -> Floats:
        """The centre line's x, y and z at each `distance`, in metres."""
        return _ask(self._native.position, (3,), distance=distance)

    def frame(self, distance: ArrayLike) -> Frames:
        """The centre line's position and axes at each `distance`."""
        return _frames(_ask(self._native.frame, (4, 3), distance=distance))

    def surface(self, distance: ArrayLike, offset: ArrayLike = 0.0, height: ArrayLike = 0.0) -> Frames:
        """The position of each place, with the surface's axes there."""
        return _frames(_ask(self._native.surface, (4, 3), distance=distance, offset=offset, height=height))

    def curvature(self, distance: ArrayLike) -> Floats:
        """The vector towards the centre of the bend at each `distance`. Its length is 1 over the radius, in 1/m."""
        return _ask(self._native.curvature, (3,), distance=distance)

    def twist(self, distance: ArrayLike) -> Floats:
        """How fast the track rolls at each `distance`, in radians per metre."""
        return _ask(self._native.twist, (), distance=distance)

    def edges(self, distance: ArrayLike) -> Floats:
        """How far the left and the right edge are from the centre line at each `distance`, in metres."""
        return _ask(self._native.edges, (2,), distance=distance)

    def project(self, points: ArrayLike) -> Places:
        """The place of each of some `points`, whose last axis is x, y and z, by the nearest stretch of the track."""
        array = numbers("points", points, np.float64)
        if array.shape[-1:] != (3,):
            raise TrackboundError(f"points: the last axis must be x, y and z, and the shape is {array.shape}")
        return Places(*np.moveaxis(self._native.project(array.ravel()).reshape(array.shape), -1, 0))

    def mesh(self, tolerance: float = 0.02) -> Mesh:
        """The track's surface as triangles, which stray from it by no more than the `tolerance` in metres."""
        positions, normals, triangles = self._native.mesh(tolerance)
        return Mesh(positions.reshape(-1, 3), normals.reshape(-1, 3), triangles.reshape(-1, 3))
