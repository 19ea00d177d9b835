// Trackbound: track and vehicle physics for games. This header is generated, so do not edit it.
//
// Names. A function is `tb_thing_verb`, and its first arguments say which thing. One with `create` or `from` in its name, or
// that has a `**` to a handle, makes a handle, which `tb_thing_free` frees.
//
// Statuses. A function returns `TB_OK`, which is 0, or else why it failed, and `tb_library_get_error_message` then says more.
// One that fails has written no result and changed nothing, unless its status says otherwise. A null pointer, a handle that is
// stale or of the wrong kind, a short buffer, and a number that is NaN or infinite are all refused in this way.
//
// Structs. Begin each with `= {0}`, or `= {}` in C++, and fill in what you need. A struct never changes its size: a later release
// takes new fields from its `reserved`, and zero in those means what it did before. The library keeps no pointer of yours.
//
// Buffers. A function that gives a list takes a buffer, its `capacity` in items, and a place for the `count`. With a null buffer
// and a capacity of 0, it only gives the count. Text is UTF-8, and its count includes its final zero.
//
// Threads. Any function may be called on any thread, at any time. Calls on one simulation or one grinder take turns, and all
// others run side by side. A handle that is freed while another thread is using it lasts until that call returns. The library
// starts no thread of its own.
//
// Units. All is in metres, seconds, kilograms and radians, but TOML has degrees, as files do. The axes are right-handed: +Y is
// up, and a vehicle faces its own -Z with +X to its right.

#ifndef TRACKBOUND_H
#define TRACKBOUND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---------------------------------------------------------------------------------------------------------------------
// Handles
// ---------------------------------------------------------------------------------------------------------------------

/// The bytes of a file.
typedef struct tb_bytes tb_bytes;

/// A list of a scene's faults.
typedef struct tb_faults tb_faults;

/// A list of the settings of a vehicle or a train.
typedef struct tb_settings tb_settings;

/// Tracks, props and vehicles that have been read, checked and baked. A scene never changes, so any number of threads
/// may use it at once, and so may a callback.
typedef struct tb_scene tb_scene;

/// A scene that runs at a fixed tick rate. Any thread may use it, and two that do so at once take turns.
typedef struct tb_simulation tb_simulation;

/// Catches, rides and leaves rails for one rider. Any thread may use it, and two that do so at once take turns.
typedef struct tb_grinder tb_grinder;

/// A list of meshes to draw.
typedef struct tb_meshes tb_meshes;

/// A whole simulation at one tick, for rollback. It is only for this process, and never changes.
typedef struct tb_snapshot tb_snapshot;

/// The poses of an earlier lap or run, to draw and to race against. It never changes.
typedef struct tb_ghost tb_ghost;

/// The copy of one of an engine's shapes. It never changes, so any number of colliders, simulations and threads may
/// share it.
typedef struct tb_shape tb_shape;

// ---------------------------------------------------------------------------------------------------------------------
// Statuses, errors and the library itself
// ---------------------------------------------------------------------------------------------------------------------

/// What a function returns. A later release may add values, and any but the first is a failure.
typedef int32_t tb_status;
enum {
    /// The call did what was asked.
    TB_OK = 0,
    /// A pointer or a handle is null.
    TB_NULL = 1,
    /// A handle has been freed.
    TB_STALE_HANDLE = 2,
    /// A handle is of another kind, or is no handle at all.
    TB_WRONG_HANDLE = 3,
    /// A buffer has too little room. Its count says how much it needs, and it may hold the first items.
    TB_SHORT_BUFFER = 4,
    /// A number is NaN or infinite.
    TB_NOT_FINITE = 5,
    /// A value is out of range, or is refused for another reason.
    TB_INVALID = 6,
    /// An id names no track, vehicle, train or prop. That may have been removed.
    TB_NO_SUCH_ID = 7,
    /// A file cannot be read, or something in it is wrong.
    TB_BAD_FILE = 8,
    /// The call cannot be made at this point of a tick.
    TB_OUT_OF_ORDER = 9,
    /// The call is for the embedded world and the game's engine is the host, or the other way round.
    TB_WRONG_WORLD = 10,
    /// A callback tried to use a simulation or a grinder.
    TB_IN_CALLBACK = 11,
    /// A callback's answer or an engine's body made no sense. The half of the tick was run all the same, without that.
    TB_BAD_ANSWER = 12,
    /// There is a fault in Trackbound. The simulation or the grinder that was in use can only be freed.
    TB_INTERNAL = 13,
};

/// Why a call failed. Its text lasts until the next call on the same thread fails.
typedef struct tb_error_info {
    /// The whole message, which names the function, the place and the cause.
    const char *message;
    /// What is wrong, without where.
    const char *cause;
    /// The path of the file that is at fault, or null.
    const char *file;
    /// The number of that file's line that is at fault, from 1, or else 0.
    uint32_t line;
    /// The status that the call returned.
    tb_status status;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[4];
} tb_error_info;

/// The versions of the library.
typedef struct tb_version {
    /// The release's version, such as "0.1.0". The text lasts as long as the library.
    const char *release;
    /// The version of the physics. Two programs give the same bits only if they have the same one.
    uint32_t physics;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[3];
} tb_version;

/// Gives the message of the last call that failed on this thread, or empty text. It lasts until the next one fails.
const char *tb_library_get_error_message(void);

/// Tells of the last call that failed on this thread. If none has, all is zero.
tb_status tb_library_get_error(tb_error_info *error);

/// Gives the versions of the library.
tb_status tb_library_get_version(tb_version *version);

/// Gives how many handles have been made and not freed, so that a game can find a leak.
tb_status tb_library_get_handle_count(uint64_t *handles);

/// Gives the name of each preset of a vehicle or a train, one to a line.
tb_status tb_library_get_presets(char *names, size_t capacity, size_t *count);

/// Gives the name of each built-in scene, one to a line.
tb_status tb_library_get_built_in_scenes(char *names, size_t capacity, size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Vectors, bodies and ids
// ---------------------------------------------------------------------------------------------------------------------

/// A point or a direction.
typedef struct tb_vec3 {
    /// The part to the right.
    float x;
    /// The part upwards.
    float y;
    /// The part backwards.
    float z;
} tb_vec3;

/// An angular velocity: the axis of a right-handed turn, times its rate in rad/s.
typedef tb_vec3 tb_spin;

/// A size along each axis, which has no direction.
typedef tb_vec3 tb_extent;

/// A rotation, as a unit quaternion. One that is all zero counts as no rotation.
typedef struct tb_quat {
    /// The first part of the vector.
    float x;
    /// The second part of the vector.
    float y;
    /// The third part of the vector.
    float z;
    /// The scalar.
    float w;
} tb_quat;

/// Names a track: its place among those of its scene, from 0. Where there may be no track, that is -1.
typedef int32_t tb_track_id;

/// Names a vehicle: its place in the order of adding, from 0. No later one has the id of one that was removed.
typedef int32_t tb_vehicle_id;

/// Names a train, as for a vehicle.
typedef int32_t tb_train_id;

/// Names a prop, as for a vehicle.
typedef int32_t tb_prop_id;

/// Names a body in a game's own engine. The simulation's have the highest bit set, and the game's own must not.
typedef uint64_t tb_body_id;

/// Where something is, and how it is turned.
typedef struct tb_pose {
    /// The position, in metres.
    tb_vec3 position;
    /// The rotation from the thing's own frame to the world's.
    tb_quat rotation;
} tb_pose;

/// The pose and the velocities of a rigid body, in world space.
typedef struct tb_body {
    /// The position, in metres. A vehicle's is that of its centre of mass.
    tb_vec3 position;
    /// The rotation from the body's own frame to the world's.
    tb_quat rotation;
    /// The velocity, in m/s.
    tb_vec3 velocity;
    /// The angular velocity, in rad/s.
    tb_spin angular_velocity;
} tb_body;

/// A place in a track's own terms.
typedef struct tb_place {
    /// The distance along the track, in metres.
    double distance;
    /// The distance to the right of the centre line, over the surface, in metres.
    double offset;
    /// The height above the surface, in metres.
    double height;
} tb_place;

/// The force that a rider feels, in g.
typedef struct tb_g_force {
    /// The vertical force: 1 at rest on the flat, and -1 at rest upside down.
    float vertical;
    /// The lateral force, which is positive in a turn to the right.
    float lateral;
    /// The longitudinal force, which is positive when the vehicle speeds up.
    float longitudinal;
} tb_g_force;

// ---------------------------------------------------------------------------------------------------------------------
// Results that take time to make
//
// Each is a handle that owns a list. What it points to lasts until the handle is freed.
// ---------------------------------------------------------------------------------------------------------------------

/// Something in a scene that will go wrong.
typedef struct tb_fault {
    /// The kind of fault, such as "sudden_curvature".
    const char *kind;
    /// What will happen, for a person.
    const char *message;
    /// What would put it right, for a person.
    const char *cure;
    /// The distance along the track, in metres.
    double distance;
    /// The position of the centre line there, in metres.
    tb_vec3 position;
    /// The track that the fault is on, or -1.
    tb_track_id track;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_fault;

/// One setting of a vehicle or a train, as an editor needs to show it.
typedef struct tb_setting {
    /// The setting's dotted key, such as "engine.power".
    const char *key;
    /// The setting's value, as TOML.
    const char *value;
    /// The setting's unit, which is empty for a pure number.
    const char *unit;
    /// What the setting does.
    const char *meaning;
    /// The value, if that is a number.
    double number;
    /// The least number that the setting accepts.
    double min;
    /// The greatest number that the setting accepts.
    double max;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_setting;

/// Lists every setting of a `preset`, with its value, its unit, its range and its meaning.
tb_status tb_library_list_settings(const char *preset, tb_settings **settings);

/// Points to the bytes.
tb_status tb_bytes_get(tb_bytes *bytes, const uint8_t **items, size_t *count);

/// Frees the bytes.
tb_status tb_bytes_free(tb_bytes *bytes);

/// Points to the faults.
tb_status tb_faults_get(tb_faults *faults, const tb_fault **items, size_t *count);

/// Frees the faults.
tb_status tb_faults_free(tb_faults *faults);

/// Points to the settings.
tb_status tb_settings_get(tb_settings *settings, const tb_setting **items, size_t *count);

/// Frees the list of settings.
tb_status tb_settings_free(tb_settings *settings);

// ---------------------------------------------------------------------------------------------------------------------
// Tracks and their queries
// ---------------------------------------------------------------------------------------------------------------------

/// What a track is for.
typedef int32_t tb_track_kind;
enum {
    /// A road, which cars drive on.
    TB_TRACK_ROAD = 0,
    /// A rail, which riders grind.
    TB_TRACK_RAIL = 1,
    /// A roller coaster's track, which trains run on.
    TB_TRACK_COASTER = 2,
    /// A line and a width with nothing to stand on. It gives laps, starts and the automatic driver to a game's own
    /// level.
    TB_TRACK_GUIDE = 3,
};

/// One point of a track. If any point has a handle, the line is made of Bezier spans. Otherwise it is a smooth spline.
typedef struct tb_point {
    /// The point's position, in metres.
    tb_vec3 position;
    /// The handle back along the line, from the point.
    tb_vec3 handle_in;
    /// The handle on along the line, from the point.
    tb_vec3 handle_out;
    /// Which way is up before the bank. With zero, the track works that out.
    tb_vec3 up;
    /// The bank, in radians. Positive lowers the right edge.
    float bank;
    /// The width from edge to edge, in metres. With 0 it is the track's.
    float width;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[6];
} tb_point;

/// One knot of a Bezier spline that rolls evenly from each knot's up to the next, as those of Unity do.
typedef struct tb_knot {
    /// The knot's position, in metres.
    tb_vec3 position;
    /// The handle back along the line, from the knot.
    tb_vec3 handle_in;
    /// The handle on along the line, from the knot.
    tb_vec3 handle_out;
    /// Which way is up at the knot.
    tb_vec3 up;
} tb_knot;

/// Describes a track. A field that is zero leaves the default, or what the `keys` say.
typedef struct tb_track_def {
    /// The name that other tracks and reports call the track by.
    const char *name;
    /// The points that the line goes through.
    const tb_point *points;
    /// How many items `points` has.
    size_t point_count;
    /// The knots that the line goes through, in place of points.
    const tb_knot *knots;
    /// How many items `knots` has.
    size_t knot_count;
    /// Any other keys of a scene's `[[track]]`, as TOML: its `zones`, `strips`, `ride` or `pieces`, say.
    const char *keys;
    /// What the track is for.
    tb_track_kind kind;
    /// The width from edge to edge, in metres. By default it is 12.
    float width;
    /// Whether the track is a circuit. By default it is if its ends meet.
    bool is_closed;
    /// Whether down is into the road.
    bool is_magnetic;
    /// Whether the road has no barriers.
    bool has_no_barriers;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[9];
} tb_track_def;

/// What a track is like as a whole.
typedef struct tb_track_info {
    /// The length of the centre line, in metres.
    double length;
    /// What the track is for.
    tb_track_kind kind;
    /// How many zones the track has.
    uint32_t zone_count;
    /// Whether the track is a circuit.
    bool is_closed;
    /// Whether down is into the road.
    bool is_magnetic;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[7];
} tb_track_info;

/// A point on a track's surface with its axes, in world space.
typedef struct tb_frame {
    /// The position, in metres.
    tb_vec3 position;
    /// The rotation that turns a model's nose along the track, and its roof away from the surface.
    tb_quat rotation;
    /// The unit vector along the track.
    tb_vec3 forward;
    /// The unit vector away from the surface.
    tb_vec3 up;
    /// The centre line's curvature there: a vector towards the middle of the bend, of length 1/radius, in 1/m.
    tb_vec3 curvature;
    /// The distance from the centre line to the left edge, in metres.
    float left_edge;
    /// The distance from the centre line to the right edge, in metres.
    float right_edge;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[6];
} tb_frame;

/// The nearest place on any track to a point.
typedef struct tb_nearest {
    /// The point's place. Its offset may be past an edge.
    tb_place place;
    /// The nearest point of the surface, in metres.
    tb_vec3 position;
    /// The track, or -1 if none is within reach.
    tb_track_id track;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[6];
} tb_nearest;

/// A patch of a track that differs from the rest.
typedef struct tb_zone {
    /// The zone's tag, or null. The text lasts as long as the library.
    const char *tag;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[10];
} tb_zone;

/// Gives how many tracks the scene has. Their ids count from 0.
tb_status tb_scene_get_track_count(tb_scene *scene, int32_t *tracks);

/// Finds the first track that has this `name`.
tb_status tb_scene_find_track(tb_scene *scene, const char *name, tb_track_id *track);

/// Finds the nearest place on any track that is within `reach` metres of a `point`.
tb_status tb_scene_find_nearest(tb_scene *scene, tb_vec3 point, double reach, tb_nearest *nearest);

/// Gives the track's name.
tb_status tb_track_get_name(tb_scene *scene, tb_track_id track, char *name, size_t capacity, size_t *count);

/// Gives what the track is like as a whole.
tb_status tb_track_get_info(tb_scene *scene, tb_track_id track, tb_track_info *info);

/// Gives the track's zones, in the order that events count them in.
tb_status tb_track_get_zones(tb_scene *scene, tb_track_id track, tb_zone *zones, size_t capacity, size_t *count);

/// Gives the frame at a `place`. A distance wraps round a circuit, and otherwise stops at the ends.
tb_status tb_track_get_surface(tb_scene *scene, tb_track_id track, const tb_place *place, tb_frame *frame);

/// Gives the frame at each of some `places`.
tb_status tb_track_get_surfaces(
    tb_scene *scene,
    tb_track_id track,
    const tb_place *places,
    size_t place_count,
    tb_frame *frames,
    size_t capacity,
    size_t *count);

/// Finds the distance of an `anchor` along the track, in metres. An anchor is text such as "hairpin + 20" or "end -
/// 50".
tb_status tb_track_locate(tb_scene *scene, tb_track_id track, const char *anchor, double *distance);

// ---------------------------------------------------------------------------------------------------------------------
// Scenes and files
// ---------------------------------------------------------------------------------------------------------------------

/// A file that a game has read from its own store.
typedef struct tb_file {
    /// The file's path, by which errors and other files name it.
    const char *path;
    /// The file's bytes.
    const uint8_t *bytes;
    /// How many items `bytes` has.
    size_t byte_count;
} tb_file;

/// Makes a scene from a `text` in TOML. Any files that it names are found from the working folder.
tb_status tb_scene_from_text(const char *text, tb_scene **scene);

/// Makes a scene from the file at a `path`, which may be a scene, a level or a track in any format, or else from the
/// built-in scene of that name. With a `curve`, only the curves of that name are taken from a track file.
tb_status tb_scene_from_path(const char *path, const char *curve, tb_scene **scene);

/// Makes a scene from the first of some `files`, and never looks at the disk. The others are the files that it names.
/// With a `curve`, only the curves of that name are taken from a track file.
tb_status tb_scene_from_files(const tb_file *files, size_t file_count, const char *curve, tb_scene **scene);

/// Makes a scene of some `tracks`. Any other `keys` of a scene's file are given as TOML, and any tracks there come
/// after these.
tb_status tb_scene_from_tracks(const tb_track_def *tracks, size_t track_count, const char *keys, tb_scene **scene);

/// Frees a scene. A simulation or a grinder that was made from it goes on.
tb_status tb_scene_free(tb_scene *scene);

/// Gives the warnings about the scene's files and tracks, one to a line. They say what was not used or may not be as it
/// was meant.
tb_status tb_scene_get_warnings(tb_scene *scene, char *warnings, size_t capacity, size_t *count);

/// Rides the scene at `hz` ticks a second in the embedded world, and lists what will go wrong. This may take seconds.
tb_status tb_scene_check(tb_scene *scene, double hz, tb_faults **faults);

/// Makes the bytes of a file in the format that the extension of its `name` stands for: ".toml" for the whole scene, or
/// ".glb", ".obj", ".csv" and the like for its tracks. Nothing is written to the disk.
tb_status tb_scene_export(tb_scene *scene, const char *name, tb_bytes **bytes);

// ---------------------------------------------------------------------------------------------------------------------
// Simulations
// ---------------------------------------------------------------------------------------------------------------------

/// What moves and collides a simulation's bodies.
typedef int32_t tb_world_kind;
enum {
    /// The library's own physics engine, to which a game gives its colliders as props. It gives the same bits
    /// everywhere.
    TB_WORLD_EMBEDDED = 0,
    /// The game's own physics engine, which obeys the host's commands.
    TB_WORLD_HOSTED = 1,
};

/// A simulation as a whole.
typedef struct tb_simulation_state {
    /// How many ticks have run.
    uint64_t ticks;
    /// The simulated time, in seconds.
    double time;
    /// The ticks in a second.
    double hz;
    /// The seconds until a race's vehicles are let go, or 0.
    double countdown;
    /// The gravity, in m/s².
    tb_vec3 gravity;
    /// Whether there are vehicles, and all of them have finished the race.
    bool is_race_over;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_simulation_state;

/// Starts the scene of a `text` in TOML, in the embedded world, at `hz` ticks a second. As with the command `trackbound
/// run`, a scene that has no vehicle is given one.
tb_status tb_simulation_from_scene(const char *text, double hz, tb_simulation **simulation);

/// Starts a `scene` in a kind of `world`, at `hz` ticks a second, which is from 10 to 10,000.
tb_status tb_simulation_create(tb_scene *scene, tb_world_kind world, double hz, tb_simulation **simulation);

/// Frees a simulation. A game's own engine keeps whatever bodies it has made for it.
tb_status tb_simulation_free(tb_simulation *simulation);

/// Runs one tick in the embedded world.
tb_status tb_simulation_tick(tb_simulation *simulation);

/// Gives a digest of every bit of every pose and velocity. Two runs that have parted ways differ in it.
tb_status tb_simulation_hash(tb_simulation *simulation, uint64_t *hash);

/// Gives the simulation's time, its tick rate and its gravity.
tb_status tb_simulation_get_state(tb_simulation *simulation, tb_simulation_state *state);

/// Makes a new handle to the scene that the simulation has its tracks from, for their queries and their meshes.
tb_status tb_simulation_share_scene(tb_simulation *simulation, tb_scene **scene);

/// Changes the gravity, in m/s².
tb_status tb_simulation_set_gravity(tb_simulation *simulation, tb_vec3 gravity);

/// Changes the ticks in a second.
tb_status tb_simulation_set_hz(tb_simulation *simulation, double hz);

/// Takes the tracks of another `scene` in place of its own, and nothing else of it. Vehicles and trains go on.
/// `new_ids` has the id that each old track has in that scene, or -1 if it is gone.
tb_status tb_simulation_set_tracks(
    tb_simulation *simulation,
    tb_scene *scene,
    const tb_track_id *new_ids,
    size_t new_id_count);

// ---------------------------------------------------------------------------------------------------------------------
// Controls and events
// ---------------------------------------------------------------------------------------------------------------------

/// What a player asks of a vehicle. A value out of range is clamped. One that is all zero is at rest.
typedef struct tb_controls {
    /// The throttle, from -1 to 1. Against the motion it brakes, and then drives that way, so one axis is enough for a
    /// keyboard.
    float throttle;
    /// The brake, from 0 to 1. It never becomes reverse.
    float brake;
    /// The steering, from -1 (left) to 1 (right).
    float steer;
    /// The handbrake, from 0 to 1. On a vehicle that can drift, it is the drift button.
    float handbrake;
    /// The boost along the nose, from 0 to 1.
    float boost;
    /// The pitch in the air, from -1 (nose down) to 1 (nose up). The steering yaws. A bike wheelies by it, and a
    /// hovercraft dives and glides.
    float pitch;
    /// The roll in the air, from -1 (left) to 1 (right).
    float roll;
    /// Slides a hovering vehicle sideways without turning it, from -1 (left) to 1 (right). On a rail, each press hops.
    float strafe;
    /// The left air brake of a hovering vehicle, from 0 to 1. It drags, and turns the vehicle left.
    float left_brake;
    /// The right air brake of a hovering vehicle, from 0 to 1. It drags, and turns the vehicle right.
    float right_brake;
    /// The clutch pedal, from 0 to 1. Fully down, the engine drives nothing. The clutch works itself to pull away and
    /// to shift, so a game need not have this.
    float clutch;
    /// The gear lever: 1 is up and -1 is down. Each press is one shift, however long it is held.
    int32_t shift;
    /// The jump button. Each press is one jump.
    bool jump;
    /// Whether a vehicle that has wings is in plane mode, in which its wheels do nothing.
    bool fly;
    /// Whether a vehicle that has both wheels and thrusters is on its thrusters.
    bool hover;
    /// Whether the vehicle catches a rail, where that is not automatic.
    bool grind;
    /// Whether the gearbox is in neutral. The engine then revs freely, and drives nothing.
    bool neutral;
    /// The side attack of a hovering vehicle. Each press is one lunge, to the side that the strafe or else the steering
    /// is on.
    bool attack;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[10];
} tb_controls;

/// Something that a game gives a racer.
typedef int32_t tb_event_input;
enum {
    /// An axis of the controls, which was taken as at rest.
    TB_EVENT_INPUT_CONTROLS = 0,
    /// A pose, a velocity or a push, given to the simulation or straight to the host.
    TB_EVENT_INPUT_BODY = 1,
    /// A scale, which was taken as 1 or as its limit.
    TB_EVENT_INPUT_SCALES = 2,
};

/// Left or right, facing the way that the track was drawn.
typedef int32_t tb_event_side;
enum {
    /// The left side, where offsets are negative.
    TB_EVENT_SIDE_LEFT = 0,
    /// The right side, where offsets are positive.
    TB_EVENT_SIDE_RIGHT = 1,
};

/// Why a rider left a rail.
typedef int32_t tb_event_release;
enum {
    /// The rider ran off the end of the rail.
    TB_EVENT_RELEASE_END = 0,
    /// A corner or a join was too sharp.
    TB_EVENT_RELEASE_CORNER = 1,
    /// The player jumped.
    TB_EVENT_RELEASE_JUMP = 2,
    /// The game let go.
    TB_EVENT_RELEASE_GAME = 3,
    /// The rail was taken away, or reshaped.
    TB_EVENT_RELEASE_GONE = 4,
};

/// The kind of something that happened to a vehicle.
typedef int32_t tb_vehicle_event_kind;
enum {
    /// The racer, or one of its trailers, met another vehicle. Both are told, and a scrape counts once.
    TB_VEHICLE_EVENT_BUMP = 0,
    /// The racer finished a lap, or an open track.
    TB_VEHICLE_EVENT_LAP = 1,
    /// The racer has been put back on the track, because it was lost or because the game asked.
    TB_VEHICLE_EVENT_RESPAWN = 2,
    /// The countdown is over.
    TB_VEHICLE_EVENT_START = 3,
    /// The racer finished a sector, or went through a gate. The last of a lap comes with `Lap`.
    TB_VEHICLE_EVENT_SECTOR = 4,
    /// The racer did the race's laps.
    TB_VEHICLE_EVENT_FINISH = 5,
    /// The racer began to go backwards along its route, or stopped doing so.
    TB_VEHICLE_EVENT_WRONG_WAY = 6,
    /// The racer left out part of its route, and nothing counts until it goes back.
    TB_VEHICLE_EVENT_SHORT_CUT = 7,
    /// The game gave the racer something that was not finite, or far too large. That was ignored.
    TB_VEHICLE_EVENT_REFUSED = 8,
    /// The hull reached the ground. A scrape counts once.
    TB_VEHICLE_EVENT_HULL_STRIKE = 9,
    /// The vehicle met a barrier. A scrape counts once.
    TB_VEHICLE_EVENT_BARRIER_HIT = 10,
    /// A magnet took hold of the vehicle.
    TB_VEHICLE_EVENT_ATTACHED = 11,
    /// The magnet let go of the vehicle.
    TB_VEHICLE_EVENT_DETACHED = 12,
    /// A wheel touched down, on any ground.
    TB_VEHICLE_EVENT_LANDED = 13,
    /// The vehicle changed gear.
    TB_VEHICLE_EVENT_SHIFT = 14,
    /// The lever asked for a gear that would take the engine past its limiter, and the gearbox stayed as it was.
    TB_VEHICLE_EVENT_SHIFT_REFUSED = 15,
    /// The jump control, or the hop into a drift, threw the vehicle off the ground.
    TB_VEHICLE_EVENT_JUMPED = 16,
    /// A drift began.
    TB_VEHICLE_EVENT_DRIFT_STARTED = 17,
    /// A drift ended.
    TB_VEHICLE_EVENT_DRIFT_ENDED = 18,
    /// A drift reached its next tier of charge.
    TB_VEHICLE_EVENT_DRIFT_CHARGED = 19,
    /// A timed boost began or was renewed, by a drift or by the game.
    TB_VEHICLE_EVENT_BOOST_STARTED = 20,
    /// A timed boost ended.
    TB_VEHICLE_EVENT_BOOST_ENDED = 21,
    /// A spin-out began.
    TB_VEHICLE_EVENT_SPUN_OUT = 22,
    /// A bike fell in a crash.
    TB_VEHICLE_EVENT_FELL = 23,
    /// The vehicle can be driven again, after a spin-out or a fall.
    TB_VEHICLE_EVENT_RECOVERED = 24,
    /// A hovercraft began a side attack.
    TB_VEHICLE_EVENT_ATTACKED = 25,
    /// This zone was entered.
    TB_VEHICLE_EVENT_ZONE_ENTERED = 26,
    /// This zone was left.
    TB_VEHICLE_EVENT_ZONE_EXITED = 27,
    /// The rider caught a rail.
    TB_VEHICLE_EVENT_RAIL_CAUGHT = 28,
    /// The rider went on to another rail, where the two meet or by a hop.
    TB_VEHICLE_EVENT_RAIL_TRANSFERRED = 29,
    /// A hop came down on its rail.
    TB_VEHICLE_EVENT_RAIL_LANDED = 30,
    /// The rider left its rail.
    TB_VEHICLE_EVENT_RAIL_RELEASED = 31,
};

/// Something that happened to a vehicle in a tick. A field that its kind does not use is zero.
typedef struct tb_vehicle_event {
    /// What happened, which says what other fields count. A later release may add kinds.
    tb_vehicle_event_kind kind;
    /// The vehicle that it happened to.
    tb_vehicle_id vehicle;
    /// For `bump`: The other racer.
    int32_t other;
    /// For `bump`: Where the two touched, in world space.
    tb_vec3 point;
    /// For `bump`: The impulse on this racer, in N·s. It changes the velocity as if the mass were times its weight.
    tb_vec3 impulse;
    /// For `bump`: The speed at which the two closed, in m/s. For `barrier_hit`: The speed into the barrier, in m/s.
    /// For `attached`: The speed towards the surface before any assist, in m/s. For `landed`: The speed into the
    /// ground, in m/s.
    float speed;
    /// For `bump`: Whether the other was making a side attack.
    bool is_attacked;
    /// For `lap`: The lap's time, in seconds. For `sector`: The sector's time, in seconds. For `finish`: The time from
    /// the start, in seconds.
    double time;
    /// For `sector`: The sector's number, from 0. For `zone_entered`, `zone_exited`: The zone's index in that track's
    /// zones.
    int32_t index;
    /// For `wrong_way`: Whether the racer is now going backwards.
    bool is_wrong_way;
    /// For `refused`: What was refused.
    tb_event_input input;
    /// For `barrier_hit`: The side of the road that the barrier is on. For `attacked`: The side that it lunges to.
    tb_event_side side;
    /// For `landed`: How long the vehicle was in the air, in seconds.
    float air_time;
    /// For `shift`: The new gear, from 1.
    int32_t gear;
    /// For `drift_charged`: The tier, from 1.
    int32_t tier;
    /// For `boost_started`: How long the boost is to last, in seconds.
    float seconds;
    /// For `zone_entered`, `zone_exited`: The track that the zone is on. For `rail_caught`: The rail that was caught.
    /// For `rail_transferred`: The rail that the rider is now on. For `rail_landed`: The rail that the hop came down
    /// on. For `rail_released`: The rail that the rider was on.
    int32_t track;
    /// For `rail_caught`: The distance along the rail at which it was caught, in metres.
    double distance;
    /// For `rail_caught`: The rider's speed across the rail as it met it, in m/s.
    double impact;
    /// For `rail_transferred`: Whether the rider hopped there.
    bool hop;
    /// For `rail_released`: Why the rider left the rail.
    tb_event_release cause;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[18];
} tb_vehicle_event;

/// The kind of something that happened to a train.
typedef int32_t tb_train_event_kind;
enum {
    /// The train came onto this section.
    TB_TRAIN_EVENT_ENTERED = 0,
    /// The train left this section.
    TB_TRAIN_EVENT_EXITED = 1,
    /// The train stopped at this station.
    TB_TRAIN_EVENT_ARRIVED = 2,
    /// This station sent the train off.
    TB_TRAIN_EVENT_DISPATCHED = 3,
    /// This holding brake, or this lift that lets go, has stopped the train.
    TB_TRAIN_EVENT_PAUSED = 4,
    /// This holding brake or this lift has let the train go.
    TB_TRAIN_EVENT_RELEASED = 5,
    /// The train ran out of speed, and has come back to this station, which sent it off. That is no lap.
    TB_TRAIN_EVENT_ROLLED_BACK = 6,
    /// The train passed the end of this section, which should have held it; rolled back into a block that was not
    /// clear; or crashed into an end stop.
    TB_TRAIN_EVENT_OVERRAN = 7,
    /// The train met an end stop.
    TB_TRAIN_EVENT_BUMPED = 8,
    /// The train hit this other train. They go on at one speed.
    TB_TRAIN_EVENT_COLLIDED = 9,
    /// The train finished a lap, or an open track.
    TB_TRAIN_EVENT_LAP = 10,
};

/// Something that happened to a train in a tick. A field that its kind does not use is zero.
typedef struct tb_train_event {
    /// What happened, which says what other fields count. A later release may add kinds.
    tb_train_event_kind kind;
    /// The train that it happened to.
    tb_train_id train;
    /// For `entered`, `exited`, `arrived`, `dispatched`, `paused`, `released`, `rolled_back`, `overran`: The ride
    /// section's number among all those of the scene, from 0. For `bumped`: The end stop's section number.
    int32_t section;
    /// For `bumped`: The speed of the impact, in m/s.
    double speed;
    /// For `collided`: The id of the other train.
    int32_t other;
    /// For `lap`: The time that the lap took, in seconds.
    double time;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[14];
} tb_train_event;

/// The kind of something that happened to a grinder.
typedef int32_t tb_grinder_event_kind;
enum {
    /// The rider caught a rail.
    TB_GRINDER_EVENT_RAIL_CAUGHT = 0,
    /// The rider went on to another rail, where the two meet or by a hop.
    TB_GRINDER_EVENT_RAIL_TRANSFERRED = 1,
    /// A hop came down on its rail.
    TB_GRINDER_EVENT_RAIL_LANDED = 2,
    /// The rider left its rail.
    TB_GRINDER_EVENT_RAIL_RELEASED = 3,
};

/// Something that happened to a grinder in a tick. A field that its kind does not use is zero.
typedef struct tb_grinder_event {
    /// What happened, which says what other fields count. A later release may add kinds.
    tb_grinder_event_kind kind;
    /// For `rail_caught`: The rail that was caught. For `rail_transferred`: The rail that the rider is now on. For
    /// `rail_landed`: The rail that the hop came down on. For `rail_released`: The rail that the rider was on.
    int32_t track;
    /// For `rail_caught`: The distance along the rail at which it was caught, in metres.
    double distance;
    /// For `rail_caught`: The rider's speed across the rail as it met it, in m/s.
    double impact;
    /// For `rail_transferred`: Whether the rider hopped there.
    bool hop;
    /// For `rail_released`: Why the rider left the rail.
    tb_event_release cause;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[16];
} tb_grinder_event;

// ---------------------------------------------------------------------------------------------------------------------
// Adding and driving vehicles
// ---------------------------------------------------------------------------------------------------------------------

/// The way that a start is given.
typedef int32_t tb_start_kind;
enum {
    /// The vehicle starts on a `track` at a `place`, facing along it at a `speed`, with its springs at rest.
    TB_START_ON_TRACK = 0,
    /// The vehicle starts at rest on level ground, over the `body`'s position and facing as that does.
    TB_START_STANDING = 1,
    /// The vehicle's centre of mass has the pose and the velocities of the `body`.
    TB_START_FREE = 2,
    /// The origin of the vehicle's model has the pose of the `body`, and the vehicle has its velocities.
    TB_START_AT_ORIGIN = 3,
};

/// Where a vehicle starts. One that is all zero is at rest at the start of the first track.
typedef struct tb_start {
    /// The way that the start is given, which says what other fields count.
    tb_start_kind kind;
    /// The track to start on.
    tb_track_id track;
    /// The place of the vehicle's middle. Its height is how far above its ride height it starts.
    tb_place place;
    /// The speed along the track, in m/s.
    float speed;
    /// The pose and the velocities, in world space.
    tb_body body;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[4];
} tb_start;

/// Who works a vehicle's controls.
typedef int32_t tb_driver;
enum {
    /// The game sets the controls.
    TB_DRIVER_PLAYER = 0,
    /// The automatic driver follows the road, and is put back when it is lost.
    TB_DRIVER_AUTO = 1,
    /// Nobody drives, and the vehicle coasts.
    TB_DRIVER_COAST = 2,
    /// The brake is held full on.
    TB_DRIVER_BRAKE = 3,
    /// The script in the vehicle's scene sets the controls.
    TB_DRIVER_SCRIPT = 4,
};

/// Describes a vehicle. One that is all zero is a `grip` car, at the start of the first track, for the game to drive.
typedef struct tb_vehicle_def {
    /// The name that reports call the vehicle by, or null.
    const char *name;
    /// The name of the preset to begin from, such as "kart", or null.
    const char *preset;
    /// Changes to the preset as TOML, such as "engine.power = 90000". With no preset, this is the text of a vehicle
    /// file.
    const char *settings;
    /// Where the vehicle starts.
    tb_start start;
    /// Who works the vehicle's controls.
    tb_driver driver;
    /// Whether the vehicle passes through other vehicles.
    bool is_ghost;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_vehicle_def;

/// The controls of one vehicle among many.
typedef struct tb_vehicle_controls {
    /// The vehicle.
    tb_vehicle_id vehicle;
    /// The vehicle's controls.
    tb_controls controls;
} tb_vehicle_controls;

/// What a game multiplies a vehicle by for as long as it likes, as for an oil slick or a slipstream. Each is 1 at
/// first, and 0 takes all of it away, so set every one.
typedef struct tb_scales {
    /// What the tyres' friction is multiplied by.
    float grip;
    /// What the engine's force is multiplied by.
    float power;
    /// What the air's drag is multiplied by.
    float drag;
    /// What the top speed is multiplied by.
    float speed;
    /// What the top speed is also multiplied by on ground that is not a road.
    float off_road;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[5];
} tb_scales;

/// Adds a vehicle, with any trailers that its settings have.
tb_status tb_simulation_add_vehicle(tb_simulation *simulation, const tb_vehicle_def *def, tb_vehicle_id *vehicle);

/// Hands many vehicles to the game, with these controls until they are set again. If an id is wrong, none is changed.
tb_status tb_simulation_set_controls(
    tb_simulation *simulation,
    const tb_vehicle_controls *vehicles,
    size_t vehicle_count);

/// Takes the vehicle away, with its trailers.
tb_status tb_vehicle_remove(tb_simulation *simulation, tb_vehicle_id vehicle);

/// Hands the vehicle to the game, with these `controls` until they are set again.
tb_status tb_vehicle_set_controls(tb_simulation *simulation, tb_vehicle_id vehicle, const tb_controls *controls);

/// Hands the vehicle to any `driver`.
tb_status tb_vehicle_set_driver(tb_simulation *simulation, tb_vehicle_id vehicle, tb_driver driver);

/// Has the vehicle's automatic driver race with a `skill` from 0 to 1. With a negative one it keeps to its lane, as at
/// first.
tb_status tb_vehicle_set_skill(tb_simulation *simulation, tb_vehicle_id vehicle, float skill);

/// Says whether the vehicle passes through other vehicles.
tb_status tb_vehicle_set_ghost(tb_simulation *simulation, tb_vehicle_id vehicle, bool is_ghost);

/// Says whether the vehicle is put back by itself when it is lost. At first it is only while the automatic driver has
/// it.
tb_status tb_vehicle_set_auto_respawn(tb_simulation *simulation, tb_vehicle_id vehicle, bool respawns);

/// Multiplies the vehicle's grip, power, drag and top speed, until they are set again.
tb_status tb_vehicle_set_scales(tb_simulation *simulation, tb_vehicle_id vehicle, const tb_scales *scales);

/// Gives the setting that has a dotted `key`, such as "engine.power", a new `value`. The vehicle goes on as it is.
tb_status tb_vehicle_set_setting(tb_simulation *simulation, tb_vehicle_id vehicle, const char *key, double value);

/// Changes any of the vehicle's `settings`, which are given as TOML. If one is wrong, none is changed.
tb_status tb_vehicle_tune(tb_simulation *simulation, tb_vehicle_id vehicle, const char *settings);

/// Puts the vehicle at another `start`, with its springs at rest. Its lap goes on from there.
tb_status tb_vehicle_teleport(tb_simulation *simulation, tb_vehicle_id vehicle, const tb_start *start);

/// Puts the vehicle back at the last place where it could stand, as for a player's reset button.
tb_status tb_vehicle_respawn(tb_simulation *simulation, tb_vehicle_id vehicle);

/// Gives the vehicle an `impulse` in N·s at a `point`, both in world space.
tb_status tb_vehicle_push(tb_simulation *simulation, tb_vehicle_id vehicle, tb_vec3 impulse, tb_vec3 point);

/// Gives the vehicle full boost for so many `seconds`.
tb_status tb_vehicle_boost(tb_simulation *simulation, tb_vehicle_id vehicle, float seconds);

/// Spins the vehicle out, through so many `turns` to the right in so many `seconds`.
tb_status tb_vehicle_spin_out(tb_simulation *simulation, tb_vehicle_id vehicle, float turns, float seconds);

// ---------------------------------------------------------------------------------------------------------------------
// Reading vehicles
// ---------------------------------------------------------------------------------------------------------------------

/// What holds a vehicle up.
typedef int32_t tb_support;
enum {
    /// A wheel or the hull is on the ground, or a thruster reaches it.
    TB_SUPPORT_GROUND = 0,
    /// A magnetic road has hold of the vehicle.
    TB_SUPPORT_MAGNET = 1,
    /// Nothing holds the vehicle up.
    TB_SUPPORT_AIR = 2,
    /// The wings hold the vehicle up, or would if it were fast enough.
    TB_SUPPORT_FLY = 3,
    /// The vehicle is on a rail.
    TB_SUPPORT_GRIND = 4,
};

/// A vehicle's progress in its race. A time that there has not been yet is 0.
typedef struct tb_lap_state {
    /// The time of the present lap so far, in seconds.
    double running;
    /// The time of the last lap, in seconds.
    double last;
    /// The time of the quickest lap, in seconds.
    double best;
    /// The time from the start to the finish, in seconds.
    double finish_time;
    /// How many laps are done.
    uint32_t done;
    /// Whether the vehicle has a route to lap.
    bool is_timed;
    /// Whether the vehicle is going backwards along its route.
    bool is_wrong_way;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[4];
} tb_lap_state;

/// A vehicle as the last tick left it.
typedef struct tb_vehicle_state {
    /// The vehicle's id.
    tb_vehicle_id id;
    /// The pose and the velocities of the vehicle's centre of mass.
    tb_body body;
    /// The id of the vehicle's body in a game's own engine.
    tb_body_id body_id;
    /// Where the vehicle is on its track.
    tb_place place;
    /// The vehicle's laps.
    tb_lap_state laps;
    /// The track that the vehicle is on or over, or -1.
    tb_track_id track;
    /// The speed along the vehicle's nose, in m/s. It is negative in reverse.
    float speed;
    /// What holds the vehicle up.
    tb_support support;
    /// Who works the vehicle's controls.
    tb_driver driver;
    /// The force that the driver feels.
    tb_g_force g_force;
    /// The gear: -1 is reverse, and 1 is first. It is 0 in neutral, and with no gearbox.
    int32_t gear;
    /// The engine's speed in rpm. It is 0 if the vehicle has no gearbox.
    float rpm;
    /// The tier of charge that a held drift has reached, or 0.
    uint32_t drift_tier;
    /// How long a timed boost has yet to last, in seconds.
    float boost_left;
    /// Whether the vehicle is in a held drift.
    bool is_drifting;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[12];
} tb_vehicle_state;

/// One wheel as the last tick left it.
typedef struct tb_wheel_state {
    /// The tag of the ground that the wheel stands on, or null. The text lasts as long as the library.
    const char *tag;
    /// The pose of the hub from the vehicle's centre of mass and in its frame, for a model whose axle is along X.
    tb_pose pose;
    /// How far the wheel has risen from rest, in metres. It is negative while the wheel hangs.
    float travel;
    /// How far the wheel is steered to the right, in radians.
    float steer;
    /// The force between the tyre and the ground, in newtons.
    float load;
    /// The angle from where the wheel points to where it is going, in radians.
    float slip_angle;
    /// How fast the tread slides over the ground, in m/s. It is 0 while the tyre grips, so it can drive a squeal.
    float skid;
    /// Whether the wheel is on the ground.
    bool is_grounded;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[7];
} tb_wheel_state;

/// Gives the state of every vehicle, in order of id.
tb_status tb_simulation_get_vehicles(
    tb_simulation *simulation,
    tb_vehicle_state *states,
    size_t capacity,
    size_t *count);

/// Gives what happened to vehicles in the last tick.
tb_status tb_simulation_get_vehicle_events(
    tb_simulation *simulation,
    tb_vehicle_event *events,
    size_t capacity,
    size_t *count);

/// Gives the vehicle's name.
tb_status tb_vehicle_get_name(
    tb_simulation *simulation,
    tb_vehicle_id vehicle,
    char *name,
    size_t capacity,
    size_t *count);

/// Gives the vehicle as the last tick left it.
tb_status tb_vehicle_get_state(tb_simulation *simulation, tb_vehicle_id vehicle, tb_vehicle_state *state);

/// Gives the controls that the vehicle was last given, whoever worked them.
tb_status tb_vehicle_get_controls(tb_simulation *simulation, tb_vehicle_id vehicle, tb_controls *controls);

/// Gives the vehicle's wheels, in the order of its settings. It has at most 16.
tb_status tb_vehicle_get_wheels(
    tb_simulation *simulation,
    tb_vehicle_id vehicle,
    tb_wheel_state *wheels,
    size_t capacity,
    size_t *count);

/// Lists every setting of the vehicle as it now is.
tb_status tb_vehicle_list_settings(tb_simulation *simulation, tb_vehicle_id vehicle, tb_settings **settings);

// ---------------------------------------------------------------------------------------------------------------------
// Races
// ---------------------------------------------------------------------------------------------------------------------

/// Describes a race. Its distances are along the first vehicle's route. A race with gates is described in its scene.
typedef struct tb_race_def {
    /// The distance at which each sector but the last ends, in metres.
    const double *sectors;
    /// How many items `sectors` has.
    size_t sector_count;
    /// The seconds for which all vehicles are held on their brakes before the start.
    double countdown;
    /// The distance at which every lap begins, in metres, if the race has a line.
    double line;
    /// How many laps finish the race. With 0, it never ends.
    uint32_t laps;
    /// Whether the race has a line. If not, a lap begins where its vehicle starts, or at the front of the grid.
    bool has_line;
    /// Whether the vehicles are lined up behind the line, in order of id.
    bool has_grid;
    /// Whether a vehicle may leave out part of its route.
    bool allows_short_cuts;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[10];
} tb_race_def;

/// Starts a race. The time goes back to 0, and every vehicle begins its laps afresh.
tb_status tb_simulation_start_race(tb_simulation *simulation, const tb_race_def *def);

/// Gives the vehicles from first to last: those that have finished in the order that they did, and then the rest by how
/// far they have got.
tb_status tb_simulation_get_standings(
    tb_simulation *simulation,
    tb_vehicle_id *vehicles,
    size_t capacity,
    size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Trains
// ---------------------------------------------------------------------------------------------------------------------

/// Describes a train. One that is all zero stands at the start of the first track.
typedef struct tb_train_def {
    /// The name that reports call the train by, or null.
    const char *name;
    /// Changes to the train's settings as TOML, such as "cars = 5", or null.
    const char *settings;
    /// The distance of the train's middle along its track, in metres.
    double distance;
    /// The speed that the train starts with, in m/s.
    double speed;
    /// The track that the train starts on.
    tb_track_id track;
    /// Whether the train starts in the first station or block of its track that is free, and not at its distance.
    bool starts_in_station;
    /// Whether the train passes through other trains.
    bool is_ghost;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_train_def;

/// A train as the last tick left it.
typedef struct tb_train_state {
    /// The train's id.
    tb_train_id id;
    /// The track under the train's middle.
    tb_track_id track;
    /// The distance of the train's middle along that track, in metres.
    double distance;
    /// How far the train has come since it started, in metres.
    double travelled;
    /// The speed, in m/s. It is negative when the train runs backwards.
    double speed;
    /// How many laps are done.
    uint32_t laps;
    /// Whether the train is waiting at a station.
    bool is_dwelling;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_train_state;

/// One seat of a train as the last tick left it.
typedef struct tb_seat_state {
    /// The seat's car, from 0 at the front.
    uint32_t car;
    /// The seat's place in that car, from 0.
    uint32_t place;
    /// The force that the rider feels.
    tb_g_force g_force;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[11];
} tb_seat_state;

/// Adds a train.
tb_status tb_simulation_add_train(tb_simulation *simulation, const tb_train_def *def, tb_train_id *train);

/// Gives the state of every train.
tb_status tb_simulation_get_trains(tb_simulation *simulation, tb_train_state *states, size_t capacity, size_t *count);

/// Gives what happened to trains in the last tick.
tb_status tb_simulation_get_train_events(
    tb_simulation *simulation,
    tb_train_event *events,
    size_t capacity,
    size_t *count);

/// Throws a switch, or sets it back. Its `section` is its number among all the ride sections of the scene, from 0.
tb_status tb_simulation_set_switch(tb_simulation *simulation, uint32_t section, bool is_thrown);

/// Takes the train away.
tb_status tb_train_remove(tb_simulation *simulation, tb_train_id train);

/// Gives the train as the last tick left it.
tb_status tb_train_get_state(tb_simulation *simulation, tb_train_id train, tb_train_state *state);

/// Gives the pose of each car from the front, midway between its rails. The `blend` says how far through the last tick
/// to draw.
tb_status tb_train_get_poses(
    tb_simulation *simulation,
    tb_train_id train,
    float blend,
    tb_pose *poses,
    size_t capacity,
    size_t *count);

/// Gives every seat of every car, from the front.
tb_status tb_train_get_seats(
    tb_simulation *simulation,
    tb_train_id train,
    tb_seat_state *seats,
    size_t capacity,
    size_t *count);

/// Gives the train a `speed`, in m/s.
tb_status tb_train_set_speed(tb_simulation *simulation, tb_train_id train, double speed);

/// Gives the train its own `push` and `brake`, both in m/s², until they are set again. This is for a mine cart or a
/// powered ride.
tb_status tb_train_set_effort(tb_simulation *simulation, tb_train_id train, double push, double brake);

/// Changes any of the train's `settings`, which are given as TOML. If one is wrong, none is changed.
tb_status tb_train_tune(tb_simulation *simulation, tb_train_id train, const char *settings);

/// Lists every setting of the train as it now is.
tb_status tb_train_list_settings(tb_simulation *simulation, tb_train_id train, tb_settings **settings);

// ---------------------------------------------------------------------------------------------------------------------
// Grinding
//
// A grinder puts a game's own character on the rails. It needs no simulation.
// ---------------------------------------------------------------------------------------------------------------------

/// A character and its player at the start of a tick, in world space. On a rail, only the controls and the gravity
/// count.
typedef struct tb_rider {
    /// The position of the rider's feet, in metres.
    tb_vec3 position;
    /// The rider's velocity, in m/s.
    tb_vec3 velocity;
    /// The direction in which the rider looks, or zero. It decides the way along a rail that the rider drops straight
    /// onto.
    tb_vec3 facing;
    /// The acceleration of gravity, in m/s².
    tb_vec3 gravity;
    /// The player's push along the rail, from -1 (brake) to 1 (faster).
    float push;
    /// The steering that chooses a branch, from -1 (left) to 1 (right).
    float steer;
    /// The hop control: -1 is left and 1 is right. Each press is one hop to a parallel rail.
    int32_t hop;
    /// Whether the rider stands on ground of its own. It then catches a rail only by the button.
    bool is_grounded;
    /// Whether the grind button is held.
    bool grind;
    /// Whether the jump button is held. Each press is one jump off the rail.
    bool jump;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_rider;

/// Where a rider should be at the end of a tick, in world space.
typedef struct tb_grind {
    /// The distance along the rail, in metres.
    double distance;
    /// The position for the rider's feet, in metres.
    tb_vec3 position;
    /// The rotation that turns a model along the rail. It jumps at a corner, so ease towards it.
    tb_quat rotation;
    /// The rider's velocity, in m/s.
    tb_vec3 velocity;
    /// The rail that the rider is on, or -1.
    tb_track_id track;
    /// Whether the rider was on a rail for any of the tick. If not, the game moves it, and the other fields are zero.
    bool is_on_rail;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_grind;

/// Makes a grinder for the rails of a `scene`, with any changes to its `settings` as TOML.
tb_status tb_grinder_create(tb_scene *scene, const char *settings, tb_grinder **grinder);

/// Frees a grinder.
tb_status tb_grinder_free(tb_grinder *grinder);

/// Runs a tick of so many `seconds` for a `rider`, and gives where that should be at the end of it.
tb_status tb_grinder_step(tb_grinder *grinder, const tb_rider *rider, double seconds, tb_grind *grind);

/// Gives what happened in the last step.
tb_status tb_grinder_get_events(tb_grinder *grinder, tb_grinder_event *events, size_t capacity, size_t *count);

/// Sets the rider's `speed` along its rail, in m/s. A negative one turns the rider round.
tb_status tb_grinder_set_speed(tb_grinder *grinder, double speed);

/// Says that something stopped the rider a `shortfall` in metres before where the last step put it. It goes back there,
/// and bounces with a `restitution` from 0 to 1.
tb_status tb_grinder_block(tb_grinder *grinder, double shortfall, double restitution);

/// Lets go of the rail. The rider keeps the velocity that the last step gave it.
tb_status tb_grinder_release(tb_grinder *grinder);

/// Takes the rails of another `scene` in place of its own. `new_ids` has the id that each old track has there, or -1 if
/// it is gone.
tb_status tb_grinder_set_tracks(tb_grinder *grinder, tb_scene *scene, const tb_track_id *new_ids, size_t new_id_count);

// ---------------------------------------------------------------------------------------------------------------------
// Geometry and ground
// ---------------------------------------------------------------------------------------------------------------------

/// The corners of a triangle, as indices into a list of points. They run anticlockwise as seen from the front.
typedef struct tb_triangle {
    /// The first corner.
    uint32_t a;
    /// The second corner.
    uint32_t b;
    /// The third corner.
    uint32_t c;
} tb_triangle;

/// A grid of heights. Its rows run from -Z to +Z, and each of those from -X to +X.
typedef struct tb_height_grid {
    /// The heights in metres, row after row.
    const float *heights;
    /// How many items `heights` has.
    size_t height_count;
    /// How many heights a row has.
    size_t columns;
} tb_height_grid;

/// The kind of a geometry, which says what fields it uses.
typedef int32_t tb_geometry_kind;
enum {
    /// A box of a `size` about the origin, whose edges are rounded to a `radius`.
    TB_GEOMETRY_BOX = 0,
    /// A sphere of a `radius` about the origin.
    TB_GEOMETRY_SPHERE = 1,
    /// All that is within a `radius` of the line between two `points`.
    TB_GEOMETRY_CAPSULE = 2,
    /// A cylinder of a `radius` about the Y axis, as high as the `size`, with its middle on the origin.
    TB_GEOMETRY_CYLINDER = 3,
    /// All that is within a `radius` of the convex hull of some `points`.
    TB_GEOMETRY_CONVEX = 4,
    /// Some `triangles` between `points`, which are solid on both sides.
    TB_GEOMETRY_MESH = 5,
    /// A `grid` about the origin, as wide and as long as the `size`.
    TB_GEOMETRY_HEIGHT_FIELD = 6,
    /// Everything below y = 0.
    TB_GEOMETRY_PLANE = 7,
    /// A shape that only the game's engine knows, and casts at. It is not smoothed, and its walls are no barriers.
    TB_GEOMETRY_OPAQUE = 8,
};

/// A shape in its own frame, in metres.
typedef struct tb_geometry {
    /// The kind of shape, which says what other fields count.
    tb_geometry_kind kind;
    /// The whole width, height and length.
    tb_extent size;
    /// The points.
    const tb_vec3 *points;
    /// How many items `points` has.
    size_t point_count;
    /// The triangles of a mesh.
    const tb_triangle *triangles;
    /// How many items `triangles` has.
    size_t triangle_count;
    /// The heights of a height field.
    tb_height_grid grid;
    /// The radius.
    float radius;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[7];
} tb_geometry;

/// What some ground is like to drive on.
typedef struct tb_ground {
    /// The tag that wheels report while they stand on the ground, or null.
    const char *tag;
    /// The factor that scales the friction of tyres: 1 for a road, and 0 for none at all.
    float grip;
    /// What the ground adds to the tyres' rolling friction: about 0.05 for grass, and 0.3 for sand.
    float rolling_drag;
    /// Whether down is into the ground, for a vehicle with a magnet.
    bool is_magnetic;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[5];
} tb_ground;

/// Describes a shape, with what it is like to drive on. All that it points to is copied.
typedef struct tb_shape_def {
    /// The shape's geometry.
    tb_geometry geometry;
    /// The shape's kinds of ground. With none it has full grip, and with one it is all alike.
    const tb_ground *grounds;
    /// How many items `grounds` has.
    size_t ground_count;
    /// For each triangle of a mesh, the index of its ground. With none, all have the first.
    const uint16_t *triangle_grounds;
    /// How many items `triangle_grounds` has.
    size_t triangle_ground_count;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[4];
} tb_shape_def;

// ---------------------------------------------------------------------------------------------------------------------
// Props and rays
//
// A game gives the embedded world its colliders as props.
// ---------------------------------------------------------------------------------------------------------------------

/// Describes a prop. It is fixed, unless it has a mass or a period.
typedef struct tb_prop_def {
    /// The prop's shape and its ground. A box's edges are not rounded, and a convex hull's radius must be 0. A capsule
    /// or a cylinder is made of triangles, with 32 sides.
    tb_shape_def shape;
    /// Where the prop's origin is.
    tb_pose pose;
    /// The mass in kg of a box or a sphere that moves as it is pushed.
    float mass;
    /// The time in seconds of the round trip of a platform, which moves whatever is in the way. It goes by the
    /// simulation's time, and is at its pose when that is 0.
    float period;
    /// The vector from a platform's position to its far end, in metres.
    tb_vec3 travel;
    /// A platform's rate of turn to the right about the vertical, in rad/s.
    float turn_rate;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[7];
} tb_prop_def;

/// The kind of thing that a ray has met.
typedef int32_t tb_ray_target;
enum {
    /// The ray met nothing.
    TB_RAY_TARGET_NOTHING = 0,
    /// The ray met a road, or its barriers or its strips.
    TB_RAY_TARGET_TRACK = 1,
    /// The ray met the hull of a vehicle or of its trailer.
    TB_RAY_TARGET_VEHICLE = 2,
    /// The ray met a prop.
    TB_RAY_TARGET_PROP = 3,
};

/// Where a ray first meets something.
typedef struct tb_ray_hit {
    /// The tag of a prop's ground there, or null. The text lasts as long as the library.
    const char *tag;
    /// The kind of thing that the ray met.
    tb_ray_target target;
    /// The id of that track, vehicle or prop, or -1.
    int32_t id;
    /// How far the ray went, in metres.
    float distance;
    /// The point that was met, in metres.
    tb_vec3 point;
    /// The unit normal there. It is zero if the ray began inside what it met.
    tb_vec3 normal;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[5];
} tb_ray_hit;

/// Adds a prop: a level's mesh, a height field, a wall, a crate or a platform.
tb_status tb_simulation_add_prop(tb_simulation *simulation, const tb_prop_def *def, tb_prop_id *prop);

/// Finds the first road, prop or vehicle that a ray meets within `reach` metres, in the embedded world. It passes
/// through the vehicle to `skip`, unless that is -1.
tb_status tb_simulation_cast_ray(
    tb_simulation *simulation,
    tb_vec3 origin,
    tb_vec3 direction,
    float reach,
    tb_vehicle_id skip,
    tb_ray_hit *hit);

/// Takes the prop away.
tb_status tb_prop_remove(tb_simulation *simulation, tb_prop_id prop);

/// Gives the prop's pose and velocities.
tb_status tb_prop_get_body(tb_simulation *simulation, tb_prop_id prop, tb_body *body);

/// Gives a prop that is no platform the pose and the velocities of a `body`, in the embedded world. A fixed prop takes
/// only the pose.
tb_status tb_prop_set_body(tb_simulation *simulation, tb_prop_id prop, const tb_body *body);

/// Gives a loose prop an `impulse` in N·s at a `point`, both in world space, in the embedded world.
tb_status tb_prop_push(tb_simulation *simulation, tb_prop_id prop, tb_vec3 impulse, tb_vec3 point);

// ---------------------------------------------------------------------------------------------------------------------
// Drawing
// ---------------------------------------------------------------------------------------------------------------------

/// A texture coordinate. On a road it goes across from 0 to 1, and along in metres.
typedef struct tb_uv {
    /// The coordinate across.
    float u;
    /// The coordinate along.
    float v;
} tb_uv;

/// A colour in linear RGB. Each part is from 0 to 1, or more for something that glows.
typedef struct tb_color {
    /// The red part.
    float red;
    /// The green part.
    float green;
    /// The blue part.
    float blue;
} tb_color;

/// What a mesh is meant to be drawn with.
typedef int32_t tb_material;
enum {
    /// Glossy paint.
    TB_MATERIAL_PAINT = 0,
    /// Something that gives its own light, and is drawn unlit.
    TB_MATERIAL_GLOW = 1,
    /// Something that can be seen through, such as a ghost.
    TB_MATERIAL_TRANSLUCENT = 2,
    /// A road's surface.
    TB_MATERIAL_ROAD = 3,
    /// A road's barrier.
    TB_MATERIAL_BARRIER = 4,
    /// A kerb, a verge or a prop.
    TB_MATERIAL_GROUND = 5,
};

/// One mesh to draw, on both of its sides.
typedef struct tb_mesh {
    /// The position of each vertex, in metres.
    const tb_vec3 *positions;
    /// How many items `positions` has.
    size_t position_count;
    /// The unit normal of each vertex. If there are none, give the mesh smooth ones.
    const tb_vec3 *normals;
    /// How many items `normals` has.
    size_t normal_count;
    /// The texture coordinates of each vertex, if the mesh has any.
    const tb_uv *uvs;
    /// How many items `uvs` has.
    size_t uv_count;
    /// The colour of each vertex.
    const tb_color *colors;
    /// How many items `colors` has.
    size_t color_count;
    /// The triangles.
    const tb_triangle *triangles;
    /// How many items `triangles` has.
    size_t triangle_count;
    /// The tag of a kerb, a verge or run-off, or null.
    const char *name;
    /// What the mesh is meant to be drawn with.
    tb_material material;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[9];
} tb_mesh;

/// The kind of a rigid thing to draw.
typedef int32_t tb_part_kind;
enum {
    /// The hull of a vehicle or of a trailer. Its pose is that of its model's origin.
    TB_PART_HULL = 0,
    /// A wheel, with its steering and its spin about X.
    TB_PART_WHEEL = 1,
    /// A car of a train, midway between its rails.
    TB_PART_CAR = 2,
    /// A prop.
    TB_PART_PROP = 3,
};

/// One rigid thing to draw.
typedef struct tb_part {
    /// The kind of part.
    tb_part_kind kind;
    /// The id of the part's vehicle, train or prop.
    int32_t id;
    /// Which of a vehicle's units the part is on: 0 for the vehicle itself, and from 1 for its trailers.
    uint32_t unit;
    /// The index of a wheel in its unit, or of a car in its train.
    uint32_t index;
} tb_part;

/// Makes the meshes of the track's road, barriers and strips, or of its rails, in world space. A guide has none.
tb_status tb_track_build_meshes(tb_scene *scene, tb_track_id track, tb_meshes **meshes);

/// Makes the meshes of what is painted on the scene's tracks and stands beside them, such as zones and gates, in world
/// space.
tb_status tb_scene_build_marking_meshes(tb_scene *scene, tb_meshes **meshes);

/// Gives every rigid thing to draw. The list stays the same until something is added, removed or given other settings.
tb_status tb_simulation_get_parts(tb_simulation *simulation, tb_part *parts, size_t capacity, size_t *count);

/// Gives the pose of each part, in the order of the parts. The `blend` says how far through the last tick to draw, from
/// 0 to 1.
tb_status tb_simulation_get_poses(
    tb_simulation *simulation,
    float blend,
    tb_pose *poses,
    size_t capacity,
    size_t *count);

/// Makes the default meshes of a `part`, in its own frame. A part that is gone has none.
tb_status tb_simulation_build_part_meshes(tb_simulation *simulation, const tb_part *part, tb_meshes **meshes);

/// Points to the meshes.
tb_status tb_meshes_get(tb_meshes *meshes, const tb_mesh **items, size_t *count);

/// Frees the meshes.
tb_status tb_meshes_free(tb_meshes *meshes);

// ---------------------------------------------------------------------------------------------------------------------
// Snapshots, saved games, recordings and ghosts
// ---------------------------------------------------------------------------------------------------------------------

/// How a replay went.
typedef int32_t tb_replay_verdict;
enum {
    /// Every tick of the replay was the same as the recording's.
    TB_REPLAY_VERDICT_SAME = 0,
    /// The replay came to differ from the recording.
    TB_REPLAY_VERDICT_DIFFERS = 1,
    /// The recording cannot be checked, since it was made with other physics or in a game's own engine. It still plays
    /// as a ghost.
    TB_REPLAY_VERDICT_UNVERIFIABLE = 2,
};

/// What a replay of a recording found.
typedef struct tb_replay {
    /// How many ticks the recording has.
    uint64_t ticks;
    /// The hash after the recording's last tick.
    uint64_t hash;
    /// The first tick that differed, if one did.
    uint64_t first_difference;
    /// How the replay went.
    tb_replay_verdict verdict;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[7];
} tb_replay;

/// Copies the whole simulation as it is now. The snapshot has none of the bodies of a game's own.
tb_status tb_simulation_take_snapshot(tb_simulation *simulation, tb_snapshot **snapshot);

/// Goes back, or on, to a `snapshot`. In the embedded world, the same controls from there then give the same bits. A
/// game's own engine is given commands that put the simulation's bodies back.
tb_status tb_simulation_restore(tb_simulation *simulation, tb_snapshot *snapshot);

/// Frees a snapshot.
tb_status tb_snapshot_free(tb_snapshot *snapshot);

/// Makes the bytes of a saved game, which every later release can load.
tb_status tb_simulation_save_game(tb_simulation *simulation, tb_bytes **bytes);

/// Resumes a `saved_game` of the same scene with the same vehicles, from either kind of world and at any tick rate.
tb_status tb_simulation_load_game(tb_simulation *simulation, const uint8_t *saved_game, size_t saved_game_size);

/// Starts to record the run. Call it before the first tick. After a rollback, the ticks that are run again take the
/// place of the old ones. A recording cannot hold a change of tracks, or a leap on to a later snapshot.
tb_status tb_simulation_start_recording(tb_simulation *simulation);

/// Ends the recording, and makes the bytes of its file.
tb_status tb_simulation_finish_recording(tb_simulation *simulation, tb_bytes **bytes);

/// Runs a `recording` again in the embedded world, and says whether it comes out the same. A leaderboard can check a
/// run so.
tb_status tb_library_replay(const uint8_t *recording, size_t recording_size, tb_replay *replay);

/// Starts to record the vehicle's laps, and to keep the quickest.
tb_status tb_vehicle_record_laps(tb_simulation *simulation, tb_vehicle_id vehicle);

/// Makes the bytes of the ghost of the quickest lap that has been recorded. There are none until a whole lap has been.
tb_status tb_vehicle_save_best_lap(tb_simulation *simulation, tb_vehicle_id vehicle, tb_bytes **bytes);

/// Makes a ghost from the bytes of a `file`, which is a ghost or a recording.
tb_status tb_ghost_from_bytes(const uint8_t *file, size_t file_size, tb_ghost **ghost);

/// Frees a ghost.
tb_status tb_ghost_free(tb_ghost *ghost);

/// Gives how long the ghost runs for, in seconds.
tb_status tb_ghost_get_duration(tb_ghost *ghost, double *seconds);

/// Gives the pose of the ghost's centre of mass, so many `seconds` after its start.
tb_status tb_ghost_get_pose(tb_ghost *ghost, double seconds, tb_pose *pose);

// ---------------------------------------------------------------------------------------------------------------------
// What a game's own engine is asked
//
// The engine only says which colliders are in a box. The library makes every cast itself, on its own copies of their
// shapes, so a vehicle drives the same in every engine.
// ---------------------------------------------------------------------------------------------------------------------

/// How a body moves.
typedef int32_t tb_mobility;
enum {
    /// The body does not move.
    TB_MOBILITY_FIXED = 0,
    /// The body moves as it is told to, whatever is in the way.
    TB_MOBILITY_KINEMATIC = 1,
    /// The body moves as it is pushed.
    TB_MOBILITY_DYNAMIC = 2,
};

/// An upright box that an engine is asked about.
typedef struct tb_overlap {
    /// The body that asks, which is a vehicle or a dynamic body that a wheel stands on.
    tb_body_id asker;
    /// The middle of the box, in metres.
    tb_vec3 centre;
    /// How far the box reaches each way, in metres.
    tb_extent half_size;
} tb_overlap;

/// One of an engine's colliders as it now is, in world space. A fixed one needs no field after its mobility.
typedef struct tb_collider {
    /// A number that no other collider has.
    uint64_t id;
    /// The body that the collider is part of.
    tb_body_id body;
    /// The collider's shape. Leave it null on a body that a command added, whose shape the library has.
    tb_shape *shape;
    /// Where the shape's origin is.
    tb_pose pose;
    /// A bit for each layer that the collider is in, or 0 for all. A wheel stands on those of its setting
    /// `ground_layers`.
    uint32_t layers;
    /// The collider's coefficient of friction against other bodies. Tyres go by the grip of its shape instead.
    float friction;
    /// How the body moves.
    tb_mobility mobility;
    /// The position of the body's centre of mass, in metres.
    tb_vec3 centre_of_mass;
    /// The velocity of the centre of mass, in m/s.
    tb_vec3 velocity;
    /// The body's angular velocity, in rad/s.
    tb_spin angular_velocity;
    /// The rotation from the body's principal axes of inertia to the world's. For a kinematic body it is the body's
    /// rotation.
    tb_quat inertia_rotation;
    /// The principal moments of inertia of a dynamic body, in kg·m².
    tb_extent inertia;
    /// The mass of a dynamic body, in kg.
    float mass;
    /// Whether a dynamic body is held by a joint or a locked axis.
    bool is_constrained;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[6];
} tb_collider;

/// A ray or a sphere to cast at one opaque collider, in world space.
typedef struct tb_probe {
    /// The collider's id.
    uint64_t collider;
    /// Where the probe starts, in metres.
    tb_vec3 origin;
    /// The way that the probe goes, as a unit vector.
    tb_vec3 direction;
    /// How far the probe goes, in metres.
    float reach;
    /// The radius of the sphere, in metres. A ray has 0.
    float radius;
} tb_probe;

/// Where a probe meets its collider.
typedef struct tb_hit {
    /// How far the probe has gone, in metres.
    float distance;
    /// The collider's outward normal there.
    tb_vec3 normal;
    /// The index of the triangle that was met, which chooses among the grounds of the collider's shape.
    uint32_t triangle;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[3];
} tb_hit;

/// Lists every collider that may reach into a box and that the asker collides with, but no sensor. It does no harm to
/// list others that are near, vehicles among them. It returns how many there are, and writes as many as the `capacity`
/// has room for into `colliders`, which are all zero. If there are more, it is called again with more room.
typedef size_t (*tb_overlap_callback)(void *user, const tb_overlap *query, tb_collider *colliders, size_t capacity);

/// Casts a probe at an opaque collider. It returns whether that was hit, and then fills in the `hit`.
typedef bool (*tb_cast_callback)(void *user, const tb_probe *probe, tb_hit *hit);

/// Says whether two vehicles that are about to touch may bump, by the engine's layers, say.
typedef bool (*tb_can_bump_callback)(void *user, tb_body_id first, tb_body_id second);

/// A game's own engine, as it is lent for half a tick. Its callbacks are called only then, and on the calling thread.
/// They may make shapes and query scenes, but may not use a simulation. No C++ exception and no `longjmp` may leave
/// one.
typedef struct tb_engine {
    /// A pointer that each callback is given.
    void *user;
    /// Lists the colliders in a box. With null, vehicles meet only tracks and each other.
    tb_overlap_callback overlap;
    /// Casts at an opaque collider. It may be null if there is none.
    tb_cast_callback cast;
    /// Says whether two vehicles may bump. With null, all may.
    tb_can_bump_callback can_bump;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[8];
} tb_engine;

/// Makes the copy of one of an engine's shapes, with any scale already applied. Keep it for as long as the engine has
/// that shape.
tb_status tb_shape_create(const tb_shape_def *def, tb_shape **shape);

/// Frees a shape.
tb_status tb_shape_free(tb_shape *shape);

// ---------------------------------------------------------------------------------------------------------------------
// A game's own engine as the host
//
// A tick goes like this:
//
// 1. Take the commands, and obey them.
// 2. Begin the tick. Take the commands, and obey them.
// 3. Step the engine by one tick.
// 4. End the tick. Take the commands, and obey them.
//
// Between its beginning and its end, a game may read the simulation and set controls, but may change nothing else.
// ---------------------------------------------------------------------------------------------------------------------

/// What one of a simulation's bodies is for.
typedef int32_t tb_role;
enum {
    /// A vehicle or a trailer. It must have no gravity, damping, gyroscopic torque or limit on its speed, and must not
    /// sleep.
    TB_ROLE_VEHICLE = 0,
    /// A prop of the scene's.
    TB_ROLE_PROP = 1,
    /// A track's mesh, for loose bodies and wrecks to land on.
    TB_ROLE_TRACK = 2,
};

/// All that an engine needs to make one of a simulation's bodies. The origin of a vehicle's body is its centre of mass.
typedef struct tb_body_def {
    /// The body's shape: a box, a sphere, a convex hull, a mesh or a plane. A vehicle's is its hull, which must not
    /// collide with another vehicle's, since the simulation bumps vehicles itself.
    tb_geometry geometry;
    /// What the body is for.
    tb_role role;
    /// How the body moves.
    tb_mobility mobility;
    /// Where the shape is from the body's origin, in metres.
    tb_vec3 offset;
    /// The shape's coefficient of friction.
    float friction;
    /// The mass of a dynamic body, in kg.
    float mass;
    /// A vehicle's moments of inertia about its own axes, in kg·m². A prop's are those of its shape, and are not given.
    tb_extent inertia;
    /// Where a vehicle's centre of mass is from the origin of its model, in metres.
    tb_vec3 centre_of_mass;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[12];
} tb_body_def;

/// What a command tells an engine to do. An engine should pass over a kind that it does not know.
typedef int32_t tb_command_kind;
enum {
    /// Make a body of the `def`, with the pose and the velocities of the `state`. A vehicle begins by meeting scenery,
    /// and no track.
    TB_COMMAND_ADD = 0,
    /// Give the body the shapes and the mass of the `def`, and leave it moving as it is.
    TB_COMMAND_RESHAPE = 1,
    /// Take the body away.
    TB_COMMAND_REMOVE = 2,
    /// Put the body at the pose of the `state`.
    TB_COMMAND_PLACE = 3,
    /// Give the body the velocities of the `state`.
    TB_COMMAND_MOVE = 4,
    /// Have a vehicle's hull collide as `meets_tracks` and `meets_scenery` say. It always collides with the bodies that
    /// move.
    TB_COMMAND_FILTER = 5,
    /// Apply the `force` to the body at the `point` for the next step, and wake it. This may be one of the game's own
    /// bodies.
    TB_COMMAND_PUSH = 6,
};

/// Something that an engine must do. Commands must be obeyed in order.
typedef struct tb_command {
    /// The body that the command is for.
    tb_body_id body;
    /// The body's definition, or null. It lasts until commands are next taken.
    const tb_body_def *def;
    /// What the engine must do, which says what other fields count.
    tb_command_kind kind;
    /// The body's pose and velocities.
    tb_body state;
    /// The point at which a force acts, in world space.
    tb_vec3 point;
    /// The force, in newtons.
    tb_vec3 force;
    /// Whether the hull collides with the tracks' meshes.
    bool meets_tracks;
    /// Whether the hull collides with all other fixed colliders. Mostly it does not, as the vehicle keeps itself out of
    /// those.
    bool meets_scenery;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[7];
} tb_command;

/// One of a simulation's bodies, as an engine now has it.
typedef struct tb_engine_body {
    /// The body's id.
    tb_body_id id;
    /// The body's pose and velocities. If they are not finite, or are far too large, that is a bad answer.
    tb_body state;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[3];
} tb_engine_body;

/// Something that an engine's step found pushing a vehicle.
typedef struct tb_contact {
    /// The vehicle's body.
    tb_body_id body;
    /// The way that the vehicle is pushed, as a unit vector in world space.
    tb_vec3 normal;
    /// How the other body moves.
    tb_mobility other_mobility;
    /// This is room for later fields. Leave it zero.
    uint32_t reserved[4];
} tb_contact;

/// Takes the commands that the engine has yet to obey. With no buffer or a short one, none is taken.
tb_status tb_host_take_commands(tb_simulation *simulation, tb_command *commands, size_t capacity, size_t *count);

/// Runs the part of a tick that comes before the `engine`'s step. `bodies` has each body that a command added and that
/// can move, which is how the game's own pushes reach a vehicle. One that is left out is put where the simulation would
/// have it.
tb_status tb_host_begin_tick(
    tb_simulation *simulation,
    const tb_engine *engine,
    const tb_engine_body *bodies,
    size_t body_count);

/// Runs the part of a tick that comes after the `engine`'s step, which has left these `bodies` and found these
/// `contacts`.
tb_status tb_host_end_tick(
    tb_simulation *simulation,
    const tb_engine *engine,
    const tb_engine_body *bodies,
    size_t body_count,
    const tb_contact *contacts,
    size_t contact_count);

#ifdef __cplusplus
}
#endif

#endif
