"""Options, controls, states and events as types. `scripts/describe.py` generates this file."""

from typing import Any, Literal, TypeAlias, TypedDict

from .values import Path

Drawn: TypeAlias = Literal["rails", "heartline"]
"""Which line of a coaster a track's own line is."""

Kind: TypeAlias = Literal["road", "rail", "coaster", "guide"]
"""What a track is for."""

Line: TypeAlias = Literal["spline", "polyline", "bezier", "nurbs"]
"""How a line is drawn from points."""

Roll: TypeAlias = Literal["level", "transport", "up"]
"""Which way is up where the bank is 0."""

Axis: TypeAlias = Literal["y", "z"]
"""Which axis is up in a track's points."""

Driver: TypeAlias = Literal["auto", "coast", "brake", "player", "script"]
"""Who works a vehicle's controls."""

Anchor: TypeAlias = float | str
"""A distance in metres, or a name with an optional offset in metres: `"chicane"`, `"chicane + 20"`, `"end -
50"`."""


class SceneOptions(TypedDict, total=False):
    """What takes the place of a scene's own values. These are the command's flags."""

    curve: str | None
    """The name of the one curve to take from a track file that has several."""
    settings: dict[str, Any]
    """Changes to the vehicles' settings, by keys such as `engine.power`."""
    vehicle: Path | None
    """A preset's name or a vehicle file's path, to use in place of each of the scene's vehicles."""
    closed: bool | None
    """Whether the track is a circuit."""
    design_speed: float | None
    """The speed to bank the bends for, in m/s."""
    drawn: Drawn | None
    """Whether the points of a coaster are its rails or its heartline."""
    heartline: float | None
    """How far a coaster's heartline is above its rails, in metres."""
    kind: Kind | None
    """What the track is for."""
    line: Line | None
    """How the line is drawn from the points."""
    magnet: bool | None
    """Whether down is into the road."""
    no_bank: bool
    """Whether to leave out the banks that the points have."""
    no_barriers: bool
    """Whether to take the road's barriers away."""
    roll: Roll | None
    """What the bank is measured from."""
    scale: float | None
    """What the track's positions and widths are multiplied by."""
    smooth: float | None
    """The furthest that smoothing may move a point, in metres."""
    up: Axis | None
    """Which axis is up in the track's points."""
    width: float | None
    """The road's width everywhere, in metres."""
    count: int | None
    """How many copies of the first vehicle take the place of all the scene's."""
    driver: Driver | None
    """Who works the controls."""
    drop: float | None
    """How far above its ride height a vehicle starts, in metres."""
    ghosts: bool
    """Whether the vehicles pass through each other."""
    grid: bool
    """Whether the vehicles line up behind the start and wait for a countdown."""
    lossless: bool
    """Whether to take away drag, rolling friction, engine braking and rail friction."""
    offset: float | None
    """How far to the right of the centre line a vehicle starts, in metres."""
    skill: float | None
    """The automatic driver's skill, from 0 to 1."""
    speed: float | None
    """The starting speed along the track, in m/s. Negative rolls backwards."""
    start: Anchor | None
    """Where along its track a vehicle's middle starts. With a `grid`, this is the start line."""
    twin: bool
    """Whether a ghost with no losses runs beside each vehicle, for comparison."""


Control: TypeAlias = Literal[
    "throttle",
    "brake",
    "steer",
    "handbrake",
    "boost",
    "pitch",
    "roll",
    "strafe",
    "left_brake",
    "right_brake",
    "shift",
    "jump",
    "fly",
    "hover",
    "grind",
    "clutch",
    "neutral",
    "attack",
]
"""A column of controls. Each has the range and the meaning of its namesake in `Controls`."""

Observation: TypeAlias = Literal["motion", "road", "bank", "edges", "grip", "range_finders"]
"""A group of numbers in an observation."""


class Rewards(TypedDict, total=False):
    """The weight of each term of a step's reward. A penalty has a negative weight."""

    barrier_hit: float
    """The reward for each new meeting with a barrier. The default is −0.2."""
    crash: float
    """The reward for an episode that terminates before its finish. The default is −1."""
    lap: float
    """The reward for each lap, and for reaching the end of an open road. The default is 0."""
    offset: float
    """The reward for each second at a metre from the centre line. The default is 0."""
    progress: float
    """The reward for each metre of progress along the centre line. Going backwards takes it back. The default
    is 0.01."""
    time: float
    """The reward for each second. The default is 0."""


class RaceOptions(TypedDict, total=False):
    """How an environment runs, what its agent sees and does, and what that is rewarded for."""

    actions: list[Control]
    """The control that each number of an action sets. The default is the throttle, which also brakes, and the
    steering."""
    ends_at_barrier: bool
    """Whether an episode terminates when the vehicle meets a barrier. By default it does not."""
    ends_off_road: bool
    """Whether an episode terminates when a wheel goes past an edge of the road, as it does by default."""
    episode_seconds: float | None
    """An episode is truncated after this many seconds. The default is 60."""
    hz: float
    """The ticks in a second. The default is 60."""
    laps: int | None
    """An episode terminates after this many laps. It always does at the end of an open road."""
    look_ahead: list[float]
    """The distances ahead at which the road is observed, in metres."""
    max_episode_steps: int | None
    """An episode is truncated after this many steps, in place of its `episode_seconds`."""
    observations: list[Observation]
    """The groups of numbers in an observation, in order. The default is the motion and the road."""
    random_start: bool
    """Whether an episode starts at a random place and speed, as it does by default, or else at the scene's own
    start."""
    range_finder_degrees: list[float]
    """The angle of each range finder to the right of the nose, in degrees."""
    range_finder_reach: float
    """How far a range finder sees, in metres. The default is 100."""
    rewards: Rewards
    """The weight of each term of the reward."""
    start_speed: float
    """The greatest speed of a random start, in m/s. The default is 20."""
    threads: int
    """How many threads step the vehicles. The default is 1, and 0 is one for each core."""
    ticks_per_step: int
    """How many ticks each action is held for, from 1 to 240. The default is 4."""


class Controls(TypedDict, total=False):
    """What a player asks of a vehicle. A value out of range is clamped, and NaN counts as 0."""

    throttle: float
    """The throttle, from −1 to 1. Against the motion it brakes, and then drives that way, so one axis is enough
    for a keyboard."""
    brake: float
    """The brake, from 0 to 1. It never becomes reverse."""
    steer: float
    """The steering, from −1 (left) to 1 (right)."""
    handbrake: float
    """The handbrake, from 0 to 1. On a vehicle that can drift, it is the drift button."""
    boost: float
    """The boost along the nose, from 0 to 1."""
    pitch: float
    """The pitch in the air, from −1 (nose down) to 1 (nose up). The steering yaws. A bike wheelies by it, and a
    hovercraft dives and glides."""
    roll: float
    """The roll in the air, from −1 (left) to 1 (right)."""
    strafe: float
    """Slides a hovering vehicle sideways without turning it, from −1 (left) to 1 (right). On a rail, each press
    hops."""
    left_brake: float
    """The left air brake of a hovering vehicle, from 0 to 1. It drags, and turns the vehicle left."""
    right_brake: float
    """The right air brake of a hovering vehicle, from 0 to 1. It drags, and turns the vehicle right."""
    clutch: float
    """The clutch pedal, from 0 to 1. Fully down, the engine drives nothing. The clutch works itself to pull
    away and to shift, so a game need not have this."""
    shift: int
    """The gear lever: 1 is up and −1 is down. Each press is one shift, however long it is held."""
    jump: bool
    """The jump button. Each press is one jump."""
    fly: bool
    """Whether a vehicle that has wings is in plane mode, in which its wheels do nothing."""
    hover: bool
    """Whether a vehicle that has both wheels and thrusters is on its thrusters."""
    grind: bool
    """Whether the vehicle catches a rail, where that is not automatic."""
    neutral: bool
    """Whether the gearbox is in neutral. The engine then revs freely, and drives nothing."""
    attack: bool
    """The side attack of a hovering vehicle. Each press is one lunge, to the side that the strafe or else the
    steering is on."""


State: TypeAlias = Literal["ground", "magnet", "air", "fly", "grind"]
"""What holds a vehicle up."""


class Place(TypedDict):
    """A position in a track's own terms, in metres."""

    distance: float
    """The distance along the centre line, in metres."""
    offset: float
    """The offset to the right of the centre line, over the surface, in metres."""
    height: float
    """The height along the surface's normal, in metres."""


class GForce(TypedDict):
    """What an accelerometer reads, in g, along a vehicle's own axes."""

    vertical: float
    """The vertical force, in g: 1 at rest on the flat, and −1 at rest upside down."""
    lateral: float
    """The lateral force, in g. It is positive in a turn to the right."""
    longitudinal: float
    """The longitudinal force, in g. It is positive when the vehicle speeds up."""


class WheelState(TypedDict):
    """One wheel as the last tick left it."""

    load: float
    """The force between the tyre and the ground, in newtons. It is 0 in the air."""
    skid: float
    """How fast the tread slides over the ground, in m/s. It is 0 while the tyre grips, so it can drive a
    squeal."""
    slip_angle: float
    """The angle between where the wheel points and where it goes, in radians."""
    tag: str | None
    """The tag of the zone or the prop that the wheel stands on."""


class LapState(TypedDict):
    """A vehicle's progress in its race."""

    done: int
    """How many laps are done."""
    running: float
    """The time of the present lap so far, in seconds."""
    last: float | None
    """The time of the last lap, in seconds."""
    best: float | None
    """The time of the quickest lap, in seconds."""
    finish_time: float | None
    """The time from the start to the finish, in seconds, once the race's laps are done."""
    is_wrong_way: bool
    """Whether the vehicle is going backwards along its route."""


class VehicleState(TypedDict):
    """A vehicle as the last tick left it."""

    position: list[float]
    """The position, in metres. A vehicle's is that of its centre of mass."""
    rotation: list[float]
    """The rotation, as a quaternion's x, y, z and w. A vehicle faces its own −Z, with its +Y up."""
    velocity: list[float]
    """The velocity, in m/s."""
    angular_velocity: list[float]
    """The angular velocity, in rad/s."""
    speed: float
    """The speed along the vehicle's nose, in m/s. It is negative in reverse."""
    support: State
    """What holds the vehicle up."""
    track: int | None
    """The index of the track that the vehicle is on or over."""
    place: Place | None
    """Where the vehicle is on that track."""
    g_force: GForce
    """The force that the driver feels, in g."""
    throttle: float
    """The throttle that the vehicle's driver gives, from −1 to 1."""
    gear: int | None
    """The gear, if the vehicle has a gearbox: −1 is reverse, 0 is neutral, and 1 is first."""
    rpm: float | None
    """The engine's speed in rpm, if the vehicle has a gearbox."""
    is_drifting: bool
    """Whether the vehicle is in a held drift."""
    drift_tier: int
    """The tier of charge that a held drift has reached, or 0."""
    boost_left: float
    """How long a timed boost has yet to last, in seconds."""
    wheels: list[WheelState]
    """The vehicle's wheels, in the order of its settings."""
    laps: LapState | None
    """The vehicle's laps, if it has a route to lap."""


class SeatState(TypedDict):
    """One seat of a train as the last tick left it."""

    car: int
    """The seat's car, from 0 at the front."""
    place: int
    """The seat's place in that car, from 0."""
    g_force: GForce
    """The force that the rider feels, in g."""


class TrainState(TypedDict):
    """A train as the last tick left it."""

    track: int
    """The index of the track under the train's middle."""
    distance: float
    """The distance of the train's middle along that track, in metres."""
    travelled: float
    """How far the train has come since it started, in metres."""
    speed: float
    """The speed, in m/s. It is negative when the train runs backwards."""
    laps: int
    """How many laps are done."""
    is_dwelling: bool
    """Whether the train is waiting at a station."""
    seats: list[SeatState]
    """Every seat of every car, from the front."""


class BumpVehicleEvent(TypedDict):
    """The racer, or one of its trailers, met another vehicle. Both are told, and a scrape counts once."""

    type: Literal["bump"]
    other: int
    """The other racer."""
    point: list[float]
    """Where the two touched, in world space."""
    impulse: list[float]
    """The impulse on this racer, in N·s. It changes the velocity as if the mass were times its weight."""
    speed: float
    """The speed at which the two closed, in m/s."""
    is_attacked: bool
    """Whether the other was making a side attack."""


class LapVehicleEvent(TypedDict):
    """The racer finished a lap, or an open track."""

    type: Literal["lap"]
    time: float
    """The lap's time, in seconds."""


class RespawnVehicleEvent(TypedDict):
    """The racer has been put back on the track, because it was lost or because the game asked."""

    type: Literal["respawn"]


class StartVehicleEvent(TypedDict):
    """The countdown is over."""

    type: Literal["start"]


class SectorVehicleEvent(TypedDict):
    """The racer finished a sector, or went through a gate. The last of a lap comes with `Lap`."""

    type: Literal["sector"]
    index: int
    """The sector's number, from 0."""
    time: float
    """The sector's time, in seconds."""


class FinishVehicleEvent(TypedDict):
    """The racer did the race's laps."""

    type: Literal["finish"]
    time: float
    """The time from the start, in seconds."""


class WrongWayVehicleEvent(TypedDict):
    """The racer began to go backwards along its route, or stopped doing so."""

    type: Literal["wrong_way"]
    is_wrong_way: bool
    """Whether the racer is now going backwards."""


class ShortCutVehicleEvent(TypedDict):
    """The racer left out part of its route, and nothing counts until it goes back."""

    type: Literal["short_cut"]


Input: TypeAlias = Literal["controls", "body", "scales"]
"""Something that a game gives a racer."""


class RefusedVehicleEvent(TypedDict):
    """The game gave the racer something that was not finite, or far too large. That was ignored."""

    type: Literal["refused"]
    input: Input
    """What was refused."""


class HullStrikeVehicleEvent(TypedDict):
    """The hull reached the ground. A scrape counts once."""

    type: Literal["hull_strike"]


Side: TypeAlias = Literal["left", "right"]
"""Left or right, facing the way that the track was drawn."""


class BarrierHitVehicleEvent(TypedDict):
    """The vehicle met a barrier. A scrape counts once."""

    type: Literal["barrier_hit"]
    side: Side
    """The side of the road that the barrier is on."""
    speed: float
    """The speed into the barrier, in m/s."""


class AttachedVehicleEvent(TypedDict):
    """A magnet took hold of the vehicle."""

    type: Literal["attached"]
    speed: float
    """The speed towards the surface before any assist, in m/s."""


class DetachedVehicleEvent(TypedDict):
    """The magnet let go of the vehicle."""

    type: Literal["detached"]


class LandedVehicleEvent(TypedDict):
    """A wheel touched down, on any ground."""

    type: Literal["landed"]
    speed: float
    """The speed into the ground, in m/s."""
    air_time: float
    """How long the vehicle was in the air, in seconds."""


class ShiftVehicleEvent(TypedDict):
    """The vehicle changed gear."""

    type: Literal["shift"]
    gear: int
    """The new gear, from 1."""


class ShiftRefusedVehicleEvent(TypedDict):
    """The lever asked for a gear that would take the engine past its limiter, and the gearbox stayed as it
    was."""

    type: Literal["shift_refused"]


class JumpedVehicleEvent(TypedDict):
    """The jump control, or the hop into a drift, threw the vehicle off the ground."""

    type: Literal["jumped"]


class DriftStartedVehicleEvent(TypedDict):
    """A drift began."""

    type: Literal["drift_started"]


class DriftEndedVehicleEvent(TypedDict):
    """A drift ended."""

    type: Literal["drift_ended"]


class DriftChargedVehicleEvent(TypedDict):
    """A drift reached its next tier of charge."""

    type: Literal["drift_charged"]
    tier: int
    """The tier, from 1."""


class BoostStartedVehicleEvent(TypedDict):
    """A timed boost began or was renewed, by a drift or by the game."""

    type: Literal["boost_started"]
    seconds: float
    """How long the boost is to last, in seconds."""


class BoostEndedVehicleEvent(TypedDict):
    """A timed boost ended."""

    type: Literal["boost_ended"]


class SpunOutVehicleEvent(TypedDict):
    """A spin-out began."""

    type: Literal["spun_out"]


class FellVehicleEvent(TypedDict):
    """A bike fell in a crash."""

    type: Literal["fell"]


class RecoveredVehicleEvent(TypedDict):
    """The vehicle can be driven again, after a spin-out or a fall."""

    type: Literal["recovered"]


class AttackedVehicleEvent(TypedDict):
    """A hovercraft began a side attack."""

    type: Literal["attacked"]
    side: Side
    """The side that it lunges to."""


class ZoneEnteredCrossing(TypedDict):
    """This zone was entered."""

    type: Literal["zone_entered"]


class ZoneExitedCrossing(TypedDict):
    """This zone was left."""

    type: Literal["zone_exited"]


Crossing: TypeAlias = ZoneEnteredCrossing | ZoneExitedCrossing
"""A zone's border was crossed."""


class RailCaughtVehicleEvent(TypedDict):
    """The rider caught a rail."""

    type: Literal["rail_caught"]
    track: int
    """The rail that was caught."""
    distance: float
    """The distance along the rail at which it was caught, in metres."""
    impact: float
    """The rider's speed across the rail as it met it, in m/s."""


class RailTransferredVehicleEvent(TypedDict):
    """The rider went on to another rail, where the two meet or by a hop."""

    type: Literal["rail_transferred"]
    track: int
    """The rail that the rider is now on."""
    hop: bool
    """Whether the rider hopped there."""


class RailLandedVehicleEvent(TypedDict):
    """A hop came down on its rail."""

    type: Literal["rail_landed"]
    track: int
    """The rail that the hop came down on."""


Release: TypeAlias = Literal["end", "corner", "jump", "game", "gone"]
"""Why a rider left a rail."""


class RailReleasedVehicleEvent(TypedDict):
    """The rider left its rail."""

    type: Literal["rail_released"]
    track: int
    """The rail that the rider was on."""
    cause: Release
    """Why the rider left the rail."""


VehicleEvent: TypeAlias = (
    BumpVehicleEvent
    | LapVehicleEvent
    | RespawnVehicleEvent
    | StartVehicleEvent
    | SectorVehicleEvent
    | FinishVehicleEvent
    | WrongWayVehicleEvent
    | ShortCutVehicleEvent
    | RefusedVehicleEvent
    | HullStrikeVehicleEvent
    | BarrierHitVehicleEvent
    | AttachedVehicleEvent
    | DetachedVehicleEvent
    | LandedVehicleEvent
    | ShiftVehicleEvent
    | ShiftRefusedVehicleEvent
    | JumpedVehicleEvent
    | DriftStartedVehicleEvent
    | DriftEndedVehicleEvent
    | DriftChargedVehicleEvent
    | BoostStartedVehicleEvent
    | BoostEndedVehicleEvent
    | SpunOutVehicleEvent
    | FellVehicleEvent
    | RecoveredVehicleEvent
    | AttackedVehicleEvent
    | Crossing
    | RailCaughtVehicleEvent
    | RailTransferredVehicleEvent
    | RailLandedVehicleEvent
    | RailReleasedVehicleEvent
)
"""Something that happened to a racer in a tick."""


class EnteredTrainEvent(TypedDict):
    """The train came onto this section."""

    type: Literal["entered"]
    section: int
    """The ride section's number among all those of the scene, from 0."""


class ExitedTrainEvent(TypedDict):
    """The train left this section."""

    type: Literal["exited"]
    section: int
    """The ride section's number among all those of the scene, from 0."""


class ArrivedTrainEvent(TypedDict):
    """The train stopped at this station."""

    type: Literal["arrived"]
    section: int
    """The ride section's number among all those of the scene, from 0."""


class DispatchedTrainEvent(TypedDict):
    """This station sent the train off."""

    type: Literal["dispatched"]
    section: int
    """The ride section's number among all those of the scene, from 0."""


class PausedTrainEvent(TypedDict):
    """This holding brake, or this lift that lets go, has stopped the train."""

    type: Literal["paused"]
    section: int
    """The ride section's number among all those of the scene, from 0."""


class ReleasedTrainEvent(TypedDict):
    """This holding brake or this lift has let the train go."""

    type: Literal["released"]
    section: int
    """The ride section's number among all those of the scene, from 0."""


class RolledBackTrainEvent(TypedDict):
    """The train ran out of speed, and has come back to this station, which sent it off. That is no lap."""

    type: Literal["rolled_back"]
    section: int
    """The ride section's number among all those of the scene, from 0."""


class OverranTrainEvent(TypedDict):
    """The train passed the end of this section, which should have held it; rolled back into a block that was
    not clear; or crashed into an end stop."""

    type: Literal["overran"]
    section: int
    """The ride section's number among all those of the scene, from 0."""


class BumpedTrainEvent(TypedDict):
    """The train met an end stop."""

    type: Literal["bumped"]
    section: int
    """The end stop's section number."""
    speed: float
    """The speed of the impact, in m/s."""


class CollidedTrainEvent(TypedDict):
    """The train hit this other train. They go on at one speed."""

    type: Literal["collided"]
    other: int
    """The id of the other train."""


class LapTrainEvent(TypedDict):
    """The train finished a lap, or an open track."""

    type: Literal["lap"]
    time: float
    """The time that the lap took, in seconds."""


TrainEvent: TypeAlias = (
    EnteredTrainEvent
    | ExitedTrainEvent
    | ArrivedTrainEvent
    | DispatchedTrainEvent
    | PausedTrainEvent
    | ReleasedTrainEvent
    | RolledBackTrainEvent
    | OverranTrainEvent
    | BumpedTrainEvent
    | CollidedTrainEvent
    | LapTrainEvent
)
"""Something that happened to a train in a tick. A section is known by its place in the list that made the
ride."""
