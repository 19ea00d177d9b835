import { Handle } from "../engine.js";
import { guard } from "../error.js";
import type { Ghost as RawGhost } from "../generated/tools.js";
import type { Simulation } from "../simulation.js";
import { decode, finite, type Pose, poseOf, text } from "../values.js";
import type { Vehicle } from "../vehicle.js";
import { bytesOf, toolsOf, withTools } from "./access.js";

/** What came of running a recording again. */
export interface Replay {
  /** Whether it ran the same. A recording of another version of the physics is not run. */
  verdict: "same" | "differs" | "other_physics";
  /** How many ticks the recording has. */
  ticks: number;
  /** The hash after the recording's last tick. */
  hash: string;
  /** The first tick that differs. */
  firstDifference: number | null;
  /** Why it may differ, if that is known. */
  reason: string | null;
}

/** Starts to record a `simulation`. Call it before the first tick, and before anything is added. */
export function startRecording(simulation: Simulation): void {
  toolsOf(simulation).use((world) => world.start_recording());
}

/** Ends the recording of a `simulation`, and gives its file, which `trackbound replay` also reads. */
export function finishRecording(simulation: Simulation): Uint8Array {
  return toolsOf(simulation).use((world) => world.finish_recording());
}

/** Runs a `recording` again, and says whether it is the same. Errors call it by its `name`. */
export function replay(recording: Uint8Array | ArrayBuffer, name = "recording"): Replay {
  return decode(guard(() => withTools().exports.replay(text("name", name), bytesOf(name, recording)))) as Replay;
}

/** Starts to keep the ghost of a `vehicle`'s quickest lap. */
export function recordLaps(vehicle: Vehicle): void {
  toolsOf(vehicle.simulation).use((world) => world.record_laps(vehicle.id));
}

/** The file of the ghost of a `vehicle`'s quickest lap since `recordLaps`, if it has finished one. */
export function saveBestLap(vehicle: Vehicle): Uint8Array | null {
  return toolsOf(vehicle.simulation).use((world) => world.best_lap(vehicle.id)) ?? null;
}

/** The poses of an earlier lap or run, to race against. */
export class Ghost {
  readonly #handle: Handle<RawGhost>;

  /** Reads the `file` of a ghost or of a recording. Errors call it by its `name`. */
  constructor(file: Uint8Array | ArrayBuffer, name = "ghost") {
    this.#handle = new Handle("ghost", ({ Ghost }) => new Ghost(text("name", name), bytesOf(name, file)), withTools());
  }

  /** How long the ghost lasts, in seconds. */
  get duration(): number {
    return this.#handle.use((raw) => raw.duration());
  }

  /** Where the ghost is at a `time`, in seconds from its start. */
  pose(time: number): Pose | null {
    const numbers = this.#handle.use((raw) => raw.pose(finite("time", time)));
    return numbers ? poseOf(numbers) : null;
  }

  /** Gives its memory back now, and not when it is collected. */
  free(): void {
    this.#handle.free();
  }
}
