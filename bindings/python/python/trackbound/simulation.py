"""A scene that your own program ticks."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias, Unpack

from . import _native
from .descriptions import Controls, Driver, SceneOptions, TrainState, VehicleState
from .errors import TrackboundError
from .scene import Scene, Source
from .values import Path, Singles, plain

Snapshot: TypeAlias = _native.Snapshot

# The native module takes the controls in the order in which they are described.
_CONTROLS = tuple(Controls.__annotations__)


class Bodies(NamedTuple):
    """The body of each vehicle as a row, in world space.

    Attributes:
        position: The centre of mass, in metres.
        rotation: The quaternion's x, y, z and w. A vehicle faces its own −Z.
        velocity: The velocity, in m/s.
        angular_velocity: The angular velocity, in rad/s.
    """

    position: Singles
    rotation: Singles
    velocity: Singles
    angular_velocity: Singles


class _Member:
    """A vehicle or a train of a simulation.

    Attributes:
        id: The number by which events name it.
        name: The name that the scene gives it, or else that of its preset.
    """

    def __init__(self, simulation: _native.Simulation, number: int, name: str) -> None:
        self._simulation = simulation
        self.id = number
        self.name = name

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}: {self.name!r}>"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.id)


class Vehicle(_Member):
    """A car, a kart, a bike, a hovercraft or a board."""

    @property
    def state(self) -> VehicleState:
        """The vehicle as the last tick left it."""
        return self._simulation.vehicle_state(self.id)

    def set_controls(self, **controls: Unpack[Controls]) -> None:
        """Hands the vehicle to you, with these `controls` until the next call. Those that are left out are at rest.

        A value that is out of range is clamped. NaN counts as 0, and gives the event `refused`.
        """
        given: Mapping[str, Any] = controls
        if unknown := given.keys() - _CONTROLS:
            raise TrackboundError(f"there is no control {min(unknown)!r}; there are {', '.join(_CONTROLS)}")
        self._simulation.set_controls(self.id, [given.get(name, 0.0) for name in _CONTROLS])

    def set_driver(self, driver: Driver) -> None:
        """Hands the vehicle to a `driver`, such as `"auto"`."""
        self._simulation.set_driver(self.id, driver)

    def tune(self, settings: Mapping[str, Any]) -> None:
        """Changes some of the vehicle's `settings` as it runs, by keys such as `engine.power`."""
        self._simulation.tune_vehicle(self.id, plain(settings))

    def respawn(self) -> None:
        """Puts the vehicle back on its road."""
        self._simulation.respawn(self.id)

    def remove(self) -> None:
        """Takes the vehicle out of its simulation."""
        self._simulation.remove_vehicle(self.id)


class Train(_Member):
    """A roller coaster's train."""

    @property
    def state(self) -> TrainState:
        """The train as the last tick left it."""
        return self._simulation.train_state(self.id)

    def tune(self, settings: Mapping[str, Any]) -> None:
        """Changes some of the train's `settings` as it runs."""
        self._simulation.tune_train(self.id, plain(settings))


class Simulation:
    """A scene that is running, with its props and collisions. One thread may use it at a time.

    Attributes:
        scene: The scene that it started from.
    """

    def __init__(
        self, source: Source, *, hz: float = 60, record: bool = False, **options: Unpack[SceneOptions]
    ) -> None:
        """Starts a scene.

        Args:
            source: A `Scene`, or anything that one is made from.
            hz: The ticks in a second.
            record: Whether to keep all that `save_recording` needs.
            **options: What takes the place of the scene's own values, as for `Scene`.
        """
        self.scene = Scene(source, **options)
        self._native = _native.Simulation(self.scene._native, hz, record)

    def __repr__(self) -> str:
        return f"<Simulation of {self.scene.name!r} at {self.time:.3f} s>"

    def tick(self, count: int = 1) -> None:
        """Runs so many ticks. After Ctrl-C, the simulation is whole at the last tick that it ran."""
        self._native.tick(count)

    @property
    def hash(self) -> str:
        """A digest of every body's bits. It is the `hash` of `trackbound run --json` after as many ticks."""
        return self._native.hash()

    @property
    def ticks(self) -> int:
        """How many ticks have run."""
        return self._native.ticks()

    @property
    def time(self) -> float:
        """The simulated time, in seconds."""
        return self._native.time()

    @property
    def events(self) -> list[dict[str, Any]]:
        """All that happened in the last call of `tick`, in order.

        Each is a `VehicleEvent` with the id of its `vehicle`, or a `TrainEvent` with that of its `train`. Its key `at`
        is the time, in seconds. The module `descriptions` has the keys of each `type`.
        """
        return self._native.events()

    @property
    def vehicles(self) -> list[Vehicle]:
        """The vehicles, in the order in which they were added."""
        return [Vehicle(self._native, number, name) for number, name in self._native.vehicles()]

    @property
    def trains(self) -> list[Train]:
        """The trains, in the order of the scene."""
        return [Train(self._native, number, name) for number, name in self._native.trains()]

    @property
    def standings(self) -> list[Vehicle]:
        """The vehicles from first to last."""
        by_id = {vehicle.id: vehicle for vehicle in self.vehicles}
        return [by_id[number] for number in self._native.standings()]

    @property
    def bodies(self) -> Bodies:
        """The pose and the velocities of all the `vehicles` at once."""
        rows = self._native.bodies().reshape(-1, 13)
        return Bodies(rows[:, :3], rows[:, 3:7], rows[:, 7:10], rows[:, 10:])

    def add_vehicle(self, **entry: Any) -> Vehicle:
        """Adds a vehicle by the keys of a scene's `[[vehicle]]`, such as `preset` and `start`."""
        self._native.add_vehicle(plain(entry))
        return self.vehicles[-1]

    def snapshot(self) -> Snapshot:
        """All of the simulation as it is now, to `restore` in this process."""
        return self._native.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back to a `snapshot`. The same controls then give the same bits."""
        self._native.restore(snapshot)

    def save_game(self, path: Path, *, force: bool = False) -> None:
        """Writes a saved game, which later versions and other languages can load. Only `force` replaces a file."""
        _native.write(path, self._native.saved_game(path).encode(), "scene", force)

    def load_game(self, path: Path) -> None:
        """Resumes a game that was saved from the same scene."""
        self._native.load_game(path)

    def save_recording(self, path: Path, *, force: bool = False) -> None:
        """Writes the run so far, if it has `record=True`. Without `force`, it replaces only another recording."""
        _native.write(path, self._native.recording(), "recording", force)
