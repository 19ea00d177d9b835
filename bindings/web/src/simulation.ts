import type { LevelOptions, LevelPart, PropOptions, SensorOptions, VehicleOptions } from "./descriptions.js";
import { type Engine, Handle } from "./engine.js";
import type { SimulationEvent } from "./events.js";
import type { Part, TrainEvent, VehicleEvent } from "./generated/readings.js";
import type { RaceEntry, SceneEntry, TrackEntry } from "./generated/scene.js";
import type { World, WorldSnapshot } from "./generated/tools.js";
import { type MeshData, takeMeshes } from "./mesh.js";
import { Prop, Sensor } from "./prop.js";
import { ById, type Roster, type ThingId } from "./roster.js";
import { Snapshot } from "./snapshot.js";
import { findNearest, type Nearest, Track } from "./track.js";
import { Train } from "./train.js";
import { decode, encode, finite, text, type Vec3, type Vec3Like, whole } from "./values.js";
import { Vehicle } from "./vehicle.js";

/** How many numbers each part has in {@link Simulation.poses}: x, y and z, and then a quaternion's x, y, z and w. */
export const POSE_LENGTH = 7;

/** @internal */
export const DEFAULT_HZ = 60;

export interface SimulationOptions {
  /** The ticks in each second, which are 60 by default. */
  hz?: number;
}

export interface SceneOptions extends SimulationOptions {
  /** What errors call the scene's file. */
  name?: string;
  /** A preset to use in place of the scene's own vehicles. */
  vehicle?: string;
}

export interface RayOptions {
  /** How far the ray goes, in metres. */
  reach?: number;
  /** A vehicle that the ray passes through. */
  skip?: Vehicle;
}

/** Where a ray first meets something. */
export interface RayHit {
  thing: Track | Vehicle | Prop;
  /** How far the ray has gone, in metres. */
  distance: number;
  point: Vec3;
  normal: Vec3;
  /** The tag of the prop, or of the level's surface, that is hit. */
  tag: string | null;
}

type Logged =
  | { vehicle: [number, VehicleEvent] }
  | { train: [number, TrainEvent] }
  | { sensorEntered: [number, ThingId] }
  | { sensorExited: [number, ThingId] };

function isHandle(given: SceneEntry | Handle<World>): given is Handle<World> {
  return given instanceof Handle;
}

/** Tracks, vehicles, trains and props in one physics world, at a fixed tick rate. Units are metres, kg and seconds. */
export class Simulation {
  /** @internal */
  readonly handle: Handle<World>;
  #roster: Roster | null = null;
  #tracks: readonly Track[] = [];
  #revision = 0;
  #trackRevision = 0;
  #events: SimulationEvent[] | null = null;
  #isClocked = false;
  #poses = new Float32Array();
  #sensorsAdded = 0;
  readonly #vehicles = new ById((id) => new Vehicle(this, id));
  readonly #trains = new ById((id) => new Train(this, id));
  readonly #props = new ById((id) => new Prop(this, id));
  readonly #sensors = new ById((id) => new Sensor(this, id));

  /** Starts a world that has just what a `scene` describes, or nothing. The keys are those of a scene's file. */
  constructor(scene?: SceneEntry, options?: SimulationOptions);
  /** @internal */
  constructor(handle: Handle<World>);
  constructor(scene: SceneEntry | Handle<World> = {}, { hz = DEFAULT_HZ }: SimulationOptions = {}) {
    const describe = ({ World }: Engine["exports"]): World => World.describe(encode(scene), finite("hz", hz));
    this.handle = isHandle(scene) ? scene : new Handle("simulation", describe);
  }

  /** Starts the scene that some `toml` describes, as `trackbound run` does. A scene with no vehicle is given one. */
  static fromScene(toml: string, { hz = DEFAULT_HZ, name = "scene.toml", vehicle }: SceneOptions = {}): Simulation {
    const preset = vehicle === undefined ? null : text("vehicle", vehicle);
    const given = [text("name", name), text("the scene", toml), preset, finite("hz", hz)] as const;
    return new Simulation(new Handle("simulation", ({ World }) => World.from_text(...given)));
  }

  /** Runs one tick. */
  tick(): void {
    this.#events = this.handle.use((world) => world.tick()) === 0 ? [] : null;
    this.#isClocked = false;
  }

  /** Runs the ticks that fall in a frame of so many `seconds`, and gives how many those were. Call it once a frame. */
  advance(seconds: number): number {
    const ticks = this.handle.use((world) => world.advance(finite("seconds", seconds)));
    this.noteFrame();
    return ticks;
  }

  /** What happened in the last `tick` or `advance`, in order. */
  get events(): readonly SimulationEvent[] {
    return (this.#events ??= (this.read((world) => world.events()) as Logged[]).map((event) => this.#event(event)));
  }

  /** A digest of all that moves, in hexadecimal. It is the same on every machine, and in every language. */
  get hash(): string {
    return this.handle.use((world) => world.hash());
  }

  /** How many ticks have been run. */
  get ticks(): number {
    return this.handle.use((world) => world.ticks());
  }

  /** The time since the start, in seconds. */
  get time(): number {
    return this.handle.use((world) => world.time());
  }

  /** The ticks in each second. */
  get hz(): number {
    return this.handle.use((world) => world.hz());
  }

  /** The acceleration of gravity, in m/s². */
  get gravity(): Vec3 {
    return [...this.handle.use((world) => world.gravity())] as Vec3;
  }

  set gravity(gravity: Vec3Like) {
    const [x, y, z] = JSON.parse(encode(gravity)) as Vec3;
    this.handle.use((world) => world.set_gravity(x, y, z));
  }

  /** Starts a `race` among the vehicles that there are, or starts it again. With a `grid`, they line up in the order of adding. */
  startRace(race: RaceEntry): void {
    this.handle.use((world) => world.start_race(encode(race)));
  }

  /** The seconds until the race starts, or 0. */
  get countdown(): number {
    return this.handle.use((world) => world.countdown());
  }

  /** Whether every vehicle has done the race's laps. */
  get isRaceOver(): boolean {
    return this.handle.use((world) => world.is_race_over());
  }

  /** The vehicles in their order in the race, from the leader. */
  get standings(): Vehicle[] {
    return Array.from(
      this.handle.use((world) => world.standings()),
      (id) => this.#vehicles.get(id),
    );
  }

  get tracks(): readonly Track[] {
    const { length } = this.roster.tracks;
    if (this.#tracks.length !== length) {
      this.#tracks = Array.from({ length }, (_, index) => this.#tracks[index] ?? new Track(this));
    }
    return this.#tracks;
  }

  get vehicles(): Vehicle[] {
    return this.roster.vehicles.map(([id]) => this.#vehicles.get(id));
  }

  get trains(): Train[] {
    return this.roster.trains.map(([id]) => this.#trains.get(id));
  }

  get props(): Prop[] {
    return this.roster.props.map((id) => this.#props.get(id));
  }

  /** Adds a track, through `points` or of `pieces`. */
  addTrack(entry: TrackEntry): Track {
    this.changeTracks((world) => world.add_track(encode(entry)));
    return this.tracks.at(-1) as Track;
  }

  /** Adds a vehicle. It is the player's, unless it is given a `driver`, a `skill` or a `script`. */
  addVehicle(options: VehicleOptions = {}): Vehicle {
    const isDriven = options.skill !== undefined || options.script !== undefined;
    const entry = { ...options, driver: options.driver ?? (isDriven ? undefined : "player") };
    return this.#vehicles.get(this.change((world) => world.add_vehicle(encode(entry))));
  }

  /** Adds a train. */
  addTrain(options: VehicleOptions = {}): Train {
    return this.#trains.get(this.change((world) => world.add_train(encode({ preset: "coaster", ...options }))));
  }

  /** Adds a collider or a loose body. */
  addProp(options: PropOptions): Prop {
    return this.#props.get(this.change((world) => world.add_prop(encode(options))));
  }

  /** Adds a level of triangles, as ground and walls. */
  addLevel(parts: readonly LevelPart[], options: LevelOptions = {}): Prop {
    const gathered = new Handle("level", ({ LevelParts }) => new LevelParts(), this.handle.engine);
    try {
      for (const { positions, indices, ...names } of parts) {
        const corners = Uint32Array.from(indices, (index) => whole("indices", index));
        gathered.use((raw) => raw.add(encode(names), Float32Array.from(positions), corners));
      }
      const entry = encode({ ...options, kind: "mesh" });
      return this.#props.get(this.change((world) => gathered.use((raw) => world.add_level(entry, raw))));
    } finally {
      gathered.free();
    }
  }

  /** Adds a sensor, whose crossings are among the `events`. */
  addSensor(options: SensorOptions): Sensor {
    const id = this.#sensorsAdded++;
    this.handle.use((world) => world.add_sensor(id, encode({ kind: "box", ...options })));
    return this.#sensors.get(id);
  }

  /** Throws the switch that is this ride `section` of the scene, counted from 0, or sets it back. */
  setSwitch(section: number, isThrown: boolean): void {
    this.handle.use((world) => world.set_switch(whole("section", section), isThrown));
  }

  /** The first road, prop or vehicle that a ray meets. */
  castRay(origin: Vec3Like, direction: Vec3Like, { reach = 10_000, skip }: RayOptions = {}): RayHit | null {
    const found = this.read((world) => world.cast_ray(encode([origin, direction]), finite("reach", reach), skip?.id));
    const hit = found as (Omit<RayHit, "thing"> & { thing: ThingId }) | null;
    return hit && { ...hit, thing: this.thing(hit.thing) };
  }

  /** The place on any track that is nearest to a `point`, if that is within `reach` metres. */
  nearest(point: Vec3Like, reach = Infinity): Nearest | null {
    return findNearest(this, point, reach);
  }

  /** The height at which distant land would lie under the scene. It is `null` if the scene has ground of its own. */
  get landHeight(): number | null {
    return this.handle.use((world) => world.land_height()) ?? null;
  }

  /** Each hull, wheel, train's car and prop, in the order of the `poses`. */
  get parts(): readonly Part[] {
    return this.roster.parts;
  }

  /** A number that goes up whenever the `parts` or their meshes may have changed. */
  get revision(): number {
    return this.#revision;
  }

  /** A number that goes up whenever the tracks, or all that was built with them, may have changed. */
  get trackRevision(): number {
    return this.#trackRevision;
  }

  /** How far through the last tick to draw, from 0 to 1. `advance` sets it, so that motion is smooth at any frame rate. */
  get blend(): number {
    return this.#isClocked ? this.handle.use((world) => world.clock_blend()) : 1;
  }

  /** The pose of each of the `parts` in world space, as {@link POSE_LENGTH} numbers. The next call reuses the array. */
  poses(blend: number = this.blend): Float32Array {
    return this.handle.use((world) => {
      const length = world.write_poses(finite("blend", blend));
      if (length !== this.roster.parts.length * POSE_LENGTH) this.noteChange();
      if (length !== this.#poses.length) this.#poses = new Float32Array(length);
      this.#poses.set(new Float32Array(this.handle.engine.memory.buffer, world.poses_address(), length));
      return this.#poses;
    });
  }

  /** The default look of a `part`, in its own frame. */
  partMeshes(part: Part): MeshData[] {
    return takeMeshes(this.handle.use((world) => world.part_meshes(encode(part))));
  }

  /** Boost arrows, magnet lights, a coaster's supports and its stations, in world space. */
  markingMeshes(): MeshData[] {
    return takeMeshes(this.handle.use((world) => world.marking_meshes()));
  }

  /** Copies the simulation as it is now, for rollback or a rewind. */
  snapshot(): Snapshot {
    const take = (): WorldSnapshot => this.handle.use((world) => world.snapshot());
    return new Snapshot(new Handle("snapshot", take, this.handle.engine), this.tracks);
  }

  /** Goes back to a `snapshot`. The same controls then give the same run, bit for bit. */
  restore(snapshot: Snapshot): void {
    const tracks = this.#tracks;
    this.handle.useWith(snapshot.handle, (world, raw) => world.restore(raw));
    this.#events = null;
    this.#tracks = snapshot.tracks.filter((track) => track.simulation === this);
    this.noteChange(snapshot.tracks !== tracks);
  }

  /** Whether `free` has been called. */
  get isFreed(): boolean {
    return this.handle.isFreed;
  }

  /** Gives its memory back now, and not when it is collected. Using it or anything in it is then an error. */
  free(): void {
    this.handle.free();
    this.#events = null;
    this.noteChange();
  }

  /** @internal */
  get roster(): Roster {
    return (this.#roster ??= this.read((world) => world.roster()) as Roster);
  }

  /**
   * Makes a `call` that answers in JSON.
   * @internal
   */
  read(call: (world: World) => string): unknown {
    return decode(this.handle.use(call));
  }

  /**
   * Makes a `call` that may add or remove parts.
   * @internal
   */
  change<T>(call: (world: World) => T): T {
    const result = this.handle.use(call);
    this.noteChange();
    return result;
  }

  /**
   * Makes a `call` that changes the tracks, and takes away the one at the index `removed` if there is one.
   * @internal
   */
  changeTracks(call: (world: World) => void, removed?: number): void {
    const { tracks } = this;
    this.handle.use(call);
    this.#tracks = tracks.filter((_, index) => index !== removed);
    this.noteChange(true);
  }

  /** @internal */
  noteChange(isOfTracks = false): void {
    this.#roster = null;
    this.#revision++;
    if (isOfTracks) this.#trackRevision++;
  }

  /** @internal */
  noteFrame(): void {
    this.#events = null;
    this.#isClocked = true;
  }

  /** @internal */
  thing({ kind, id }: ThingId): Track | Vehicle | Prop {
    if (kind === "track") return this.tracks[id] as Track;
    return kind === "vehicle" ? this.#vehicles.get(id) : this.#props.get(id);
  }

  #event(logged: Logged): SimulationEvent {
    if ("vehicle" in logged) return { ...logged.vehicle[1], vehicle: this.#vehicles.get(logged.vehicle[0]) };
    if ("train" in logged) return { ...logged.train[1], train: this.#trains.get(logged.train[0]) };
    const hasEntered = "sensorEntered" in logged;
    const [id, thing] = hasEntered ? logged.sensorEntered : logged.sensorExited;
    const type = hasEntered ? "sensor_entered" : "sensor_exited";
    return { type, sensor: this.#sensors.get(id), thing: this.thing(thing) as Vehicle | Prop };
  }
}
