import { controlNumbers } from "../controls.js";
import { Handle } from "../engine.js";
import type {
  Controls,
  EditorStatus,
  Profile,
  SettingInfo,
  SettingsGroup,
  TrackOutline,
} from "../generated/readings.js";
import type { Files as RawFiles, World } from "../generated/tools.js";
import { Simulation } from "../simulation.js";
import { encode, finite, type Pose, poseOf, text, type Vec3Like, whole } from "../values.js";
import { bytesOf, withTools } from "./access.js";
import { type Files, store, takeFile } from "./files.js";

/** The switches that say how an editor plays. */
export type Playback = Pick<EditorStatus, "isAutomatic" | "isPaused" | "isSlow">;

/** What a setting can be given. */
export type SettingValue = SettingInfo["value"];

/** What a user has done to the handles of a graph. */
export type CurveEdit =
  | { type: "move"; index: number; to: [number, number] }
  | { type: "add"; at: [number, number] }
  | { type: "remove"; index: number };

/**
 * A scene that is driven, tuned and reshaped while it runs. An edit changes only its own part of the scene's text. One
 * that would make the scene wrong is refused, and changes nothing. Edits are one step of the history until `endEdit`.
 *
 * A track is named by its index. A path is keys and indices with dots between, as in `track.0.pieces.3.radius`.
 */
export class Editor {
  /** What is running, to read and to draw. Change it only through the editor. */
  readonly simulation: Simulation;
  readonly #files: Handle<RawFiles>;
  #revision = 0;

  /**
   * Opens a scene, a track file of any format, a level or a built-in scene.
   * @param name The one to open.
   * @param files That file, and any that it names. They are known by their names alone, with no folders.
   */
  constructor(name: string, files: Files = {}) {
    this.#files = store(files, false);
    try {
      const open = (): World => this.#files.use((raw) => withTools().exports.World.edit(raw, text("name", name)));
      this.simulation = new Simulation(new Handle("editor", open));
    } catch (error) {
      this.#files.free();
      throw error;
    }
  }

  /** Makes a `call`, after which the scene may have been built again. */
  #act<T>(call: (world: World) => T): T {
    const { handle } = this.simulation;
    try {
      return handle.use(call);
    } finally {
      const revision = handle.isFreed ? this.#revision : handle.use((world) => world.revision());
      if (revision !== this.#revision) this.simulation.noteChange(true);
      this.#revision = revision;
    }
  }

  /** Keeps a file for the scene's text to name. */
  addFile(name: string, contents: Files[string]): void {
    this.#files.use((raw) => raw.put(text("name", name), bytesOf(name, contents)));
  }

  /**
   * Opens a file. A vehicle file takes the place of the player's vehicle, a recording or a ghost becomes its rival, and a
   * saved game of this scene is resumed. It gives the kind of file that it found.
   */
  open(name: string, contents: Files[string]): "scene" | "vehicle" | "rival" | "saved_game" {
    const old = this.#files.use((raw) => raw.take(text("name", name)));
    try {
      this.addFile(name, contents);
      return this.#act((world) => world.open_file(name)) as ReturnType<Editor["open"]>;
    } catch (error) {
      this.#files.use((raw) => (old ? raw.put(name, old) : raw.take(name)));
      throw error;
    }
  }

  get status(): EditorStatus {
    return this.simulation.read((world) => world.status()) as EditorStatus;
  }

  /** What is doubtful about the scene, though not wrong. */
  get warnings(): string[] {
    return this.simulation.read((world) => world.warnings()) as string[];
  }

  /** The path of each file that the scene has been read from. */
  get filesInUse(): string[] {
    return this.simulation.read((world) => world.files_in_use()) as string[];
  }

  /** Runs a frame of so many `seconds`, with the player's `controls`. */
  play(controls: Partial<Controls>, seconds: number): void {
    this.#act((world) => world.play(controlNumbers(controls), finite("seconds", seconds)));
    this.simulation.noteFrame();
  }

  /** Runs backwards for a frame of so many `seconds`. It can go back ten seconds, but not past a tuning or an edit. */
  rewind(seconds: number): void {
    this.#act((world) => world.rewind(finite("seconds", seconds)));
  }

  /** Runs one tick, even when paused. */
  step(): void {
    this.#act((world) => world.step());
    this.simulation.noteFrame();
  }

  /** Goes back to the start. The tuning and the best lap stay. */
  restart(): void {
    this.#act((world) => world.restart());
  }

  /** Puts the player back on the road, or with no road at the start. */
  respawn(): void {
    this.#act((world) => world.respawn_player());
  }

  setPlayback(changes: Partial<Playback>): void {
    const { isAutomatic, isPaused, isSlow } = { ...this.status, ...changes };
    this.#act((world) => world.set_playback(isAutomatic, isPaused, isSlow));
  }

  /** Starts again in a preset or a vehicle file, or with `null` in the scene's own vehicle. Any tuning is dropped. */
  chooseVehicle(vehicle: string | null): void {
    this.#act((world) => world.choose_vehicle(vehicle && text("vehicle", vehicle)));
  }

  /** Starts again, with so many copies of the player's vehicle racing it from a grid. */
  setOpponents(count: number): void {
    this.#act((world) => world.set_opponents(whole("opponents", count)));
  }

  /** Gives each train a twin with no losses, or takes those away. */
  setTrainTwins(hasTwins: boolean): void {
    this.#act((world) => world.set_train_twins(hasTwins));
  }

  /** Where to draw the player's ghost: that of its rival, or else of its best lap. */
  get ghostPose(): Pose | null {
    const numbers = this.simulation.handle.use((world) => world.ghost_pose());
    return numbers ? poseOf(numbers) : null;
  }

  /** The settings of the player's vehicle or of the train that have the `search` in their key or their meaning. */
  settings(search = ""): SettingsGroup[] {
    return this.simulation.read((world) => world.settings(text("search", search))) as SettingsGroup[];
  }

  /** Changes one setting of the player's vehicle, or of every train, as it runs. */
  tune(key: string, value: SettingValue): void {
    this.#act((world) => world.tune(text("key", key), encode(value)));
    this.simulation.noteChange();
  }

  /** Makes an `edit` of a setting that is a curve. */
  tuneCurve(key: string, edit: CurveEdit): void {
    this.#act((world) => world.tune_curve(text("key", key), encode(edit)));
  }

  /** The scene's TOML, with its comments and its layout. */
  get text(): string {
    return this.simulation.handle.use((world) => world.text());
  }

  /** Takes a whole new text, as when it is typed. If that changes a vehicle's settings, any tuning or chosen vehicle ends. */
  setText(toml: string): void {
    this.#act((world) => world.set_text(text("the scene", toml)));
  }

  /** The points, pieces and stretches of each track. It is empty if one entry of the text stands for several tracks. */
  get outline(): TrackOutline[] {
    return this.simulation.read((world) => world.outline()) as TrackOutline[];
  }

  /** The line of the text on which an item of a `track`'s `list` starts, counted from 1. */
  lineOf(track: number, list: string, index: number): number | null {
    const place = [whole("track", track), text("list", list), whole("index", index)] as const;
    return this.simulation.handle.use((world) => world.line_of(...place)) ?? null;
  }

  /** The speed and the g of one lap of the first train and of its lossless twin, if there is a train. */
  profile(): Profile | null {
    return this.simulation.read((world) => world.profile()) as Profile | null;
  }

  /** Sets the number at a `path` of the text. */
  setNumber(path: string, value: number): void {
    this.#act((world) => world.set_number(text("path", path), finite(path, value)));
  }

  /** Sets a number, such as the `bank` or the `width`, of one point of a `track`. */
  setOnPoint(track: number, index: number, key: string, value: number): void {
    const point = ["track", whole("track", track), "points", whole("index", index)].join(".");
    this.#act((world) => world.set_on_point(point, text("key", key), finite(key, value)));
  }

  /** Writes a setting of every train, such as `friction`, into the text. */
  setOnTrains(key: string, value: number): void {
    this.#act((world) => world.set_on_trains(text("key", key), finite(key, value)));
  }

  /** Takes the item at an `index` out of the `list` at a path. */
  remove(list: string, index: number): void {
    this.#act((world) => world.remove_item(text("list", list), whole("index", index)));
  }

  /** Moves a point that is being dragged `from` one place in the world `to` another. An axis that it is not dragged along keeps its number. */
  dragPoint(track: number, index: number, from: Vec3Like, to: Vec3Like): void {
    this.#act((world) => world.drag_point(whole("track", track), whole("index", index), encode([from, to])));
  }

  /** Adds a point to a `track` at a `distance` along it, and gives the point's index. */
  addPointAt(track: number, distance: number): number {
    return this.#act((world) => world.add_point_at(whole("track", track), finite("distance", distance)));
  }

  /** Adds a point midway from a point to the next, or beyond the last, and gives the new point's index. */
  addPointAfter(track: number, index: number): number {
    return this.#act((world) => world.add_point_after(whole("track", track), whole("index", index)));
  }

  /** Lays a zone, a strip or a ride section `from` one distance `to` another, with one of the outline's `tools`. */
  addStretch(track: number, tool: string, from: number, to: number): void {
    const span = [finite("from", from), finite("to", to)] as const;
    this.#act((world) => world.add_stretch(whole("track", track), text("tool", tool), ...span));
  }

  /** Inserts one of the `newPieces` of a `track`'s {@link outline} into its layout, at an `index`. */
  addPiece(track: number, index: number, piece: string): void {
    this.#act((world) => world.add_piece(whole("track", track), whole("index", index), text("piece", piece)));
  }

  /** Makes an `edit` of one graph of a `piece` that is designed by forces. */
  editChannel(track: number, piece: number, channel: string, edit: CurveEdit): void {
    const place = [whole("track", track), whole("piece", piece), text("channel", channel)] as const;
    this.#act((world) => world.edit_channel(...place, encode(edit)));
  }

  /** Ends a step of the history, as when a drag is let go. */
  endEdit(): void {
    this.#act((world) => world.end_edit());
  }

  undo(): void {
    this.#act((world) => world.undo());
  }

  redo(): void {
    this.#act((world) => world.redo());
  }

  /** A vehicle file with every setting of the player's vehicle, as it is tuned. */
  vehicleFile(): Uint8Array {
    return takeFile(this.#act((world) => world.vehicle_file())).bytes;
  }

  /** The recording of the run since the last start. There is none after a tuning or an edit, until a restart. */
  recording(): Uint8Array {
    return takeFile(this.#act((world) => world.recording())).bytes;
  }

  /** Gives its memory back now, and not when it is collected. Using it or its simulation is then an error. */
  free(): void {
    this.simulation.free();
    this.#files.free();
  }
}
