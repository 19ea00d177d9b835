"""A scene: tracks, props, and what rides them."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Self, TypeAlias, TypedDict, Unpack

from . import _native
from .descriptions import SceneOptions
from .errors import TrackboundError, warn_of
from .run import Made, Run
from .track import Track
from .values import Path, plain

BUILT_IN_SCENES: tuple[str, ...] = tuple(_native.built_in_scenes())
"""The name of each scene that needs no file."""

Source: TypeAlias = "Path | Mapping[str, Any] | Scene"


class Fault(TypedDict):
    """Something that will go wrong on a track, as `trackbound check --json` gives it.

    Attributes:
        kind: The kind of fault, such as `stall`.
        track: The name of the track that it is on.
        distance: How far along that track it is, in metres.
        position: Where it is, in world space.
        piece: The number, the kind and the name of the piece that it is in.
        message: What goes wrong.
        cure: What to do about it.
        speed: The speed that the fault is about, in m/s.
        other: The track and the distance of a second place that has a part in it.
    """

    kind: str
    track: str | None
    distance: float
    position: list[float] | None
    piece: dict[str, Any] | None
    message: str
    cure: str
    speed: float | None
    other: dict[str, Any] | None


class Scene:
    """Tracks, props, and what rides them. A scene never changes, and its pickle needs no other file."""

    def __init__(self, source: Source, **options: Unpack[SceneOptions]) -> None:
        """Reads and builds a scene. One that has no vehicle gets one that suits its tracks.

        Args:
            source: The path of a scene, or of a track or a level in any format that Trackbound reads. It may also be
                the name of a built-in scene, a dictionary with the keys of a scene file, or another scene.
            **options: What takes the place of the scene's own values. These are the command's flags.

        Raises:
            TrackboundError: If the file cannot be read, or a value is wrong.
        """
        self._native: _native.Scene
        if isinstance(source, Scene):
            self._native = source._native.with_options(plain(options)) if options else source._native
            return
        if isinstance(source, Mapping):
            self._native = _native.Scene.describe(plain(source), plain(options))
        elif isinstance(source, str) and "\n" in source:
            raise TrackboundError("this is a scene's text, and not a path or a name; give it to `Scene.from_text`")
        else:
            self._native = _native.Scene.open(os.fspath(source), plain(options))
        warn_of(self._native.warnings)

    @classmethod
    def from_text(cls, text: str, name: Path = "scene.toml", **options: Unpack[SceneOptions]) -> Self:
        """Takes `text` as if it had been read from a file of that `name`, whose extension says its format."""
        scene = cls.__new__(cls)
        scene._native = _native.Scene.parse(name, text, plain(options))
        warn_of(scene._native.warnings)
        return scene

    def __repr__(self) -> str:
        return f"<Scene {self.name!r}>"

    def __getstate__(self) -> str:
        return self._native.pickle()

    def __setstate__(self, state: str) -> None:
        self._native = _native.Scene.unpickle(state)

    @property
    def name(self) -> str:
        """The scene's name."""
        return self._native.name

    @property
    def tracks(self) -> list[Track]:
        """The scene's tracks, in order."""
        return [Track(track) for track in self._native.tracks()]

    def info(self) -> dict[str, Any]:
        """What is in the scene, as `trackbound info --json` gives it."""
        return self._native.info()

    def check(self, hz: float = 60) -> list[Fault]:
        """What will go wrong on the tracks at `hz` ticks a second, where, and the cure."""
        return self._native.check(hz)

    def run(self, *, laps: int | None = None, seconds: float | None = None, hz: float = 60) -> Run:
        """Runs the scene as `trackbound run` does.

        Args:
            laps: The run ends after this many laps, or when nothing is getting any further. By default it lasts for its
                race's laps, or else for one.
            seconds: The run lasts exactly this long. With `laps`, it lasts at most this long.
            hz: The ticks in a second.
        """
        again: Callable[[str | None], Made] = partial(self._make, hz, laps, seconds)
        return Run(again(None), again)

    def _make(self, hz: float, laps: int | None, seconds: float | None, output: str | None) -> Made:
        return self._native.run(hz, laps, seconds, output)

    def export(self, path: Path, *, force: bool = False) -> None:
        """Writes the scene in the format that the extension of a `path` names, and warns of all that this leaves out.

        A `.toml` file holds the whole scene. The others hold its tracks: `.glb`, `.csv`, `.nl2.csv`, `.nl2elem`,
        `.tscn`, `.tres` and `.obj`. Without `force`, the only file that is replaced is an export that nobody has
        edited.
        """
        if os.fspath(path).lower().endswith(".toml"):
            _native.write(path, self._native.text().encode(), "scene", force)
            return
        contents, omissions = self._native.export(path)
        _native.write(path, contents, "tracks", force)
        warn_of([f"{os.fspath(path)} has no place for: {', '.join(omissions)}"] if omissions else [])
