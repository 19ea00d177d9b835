"""Track and vehicle physics: tracks, simulations, roller coasters, and a racing environment for Gymnasium.

Units are SI, with Y up and forward along −Z. Importing this package registers `trackbound/Race-v0`.
"""

import gymnasium

from . import _native
from .env import RaceEnv, RaceVectorEnv
from .errors import TrackboundError, TrackboundWarning
from .race import ENDINGS
from .recordings import Poses, Replay, read_ghost, replay
from .run import Run
from .scene import BUILT_IN_SCENES, Fault, Scene
from .settings import PRESETS, Setting, settings_of
from .simulation import Bodies, Simulation, Snapshot, Train, Vehicle
from .track import Frames, Mesh, Places, Track

__version__ = _native.version()
__all__ = [
    "BUILT_IN_SCENES",
    "ENDINGS",
    "PRESETS",
    "Bodies",
    "Fault",
    "Frames",
    "Mesh",
    "Places",
    "Poses",
    "RaceEnv",
    "RaceVectorEnv",
    "Replay",
    "Run",
    "Scene",
    "Setting",
    "Simulation",
    "Snapshot",
    "Track",
    "TrackboundError",
    "TrackboundWarning",
    "Train",
    "Vehicle",
    "read_ghost",
    "replay",
    "settings_of",
]

gymnasium.register(
    "trackbound/Race-v0",
    entry_point="trackbound:RaceEnv",
    vector_entry_point="trackbound:RaceVectorEnv",
)
