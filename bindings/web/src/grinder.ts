import type { GrindSettings } from "./descriptions.js";
import { Handle } from "./engine.js";
import type { GrindEvent } from "./generated/readings.js";
import type { Grinder as RawGrinder } from "./generated/tools.js";
import type { Simulation } from "./simulation.js";
import type { Track } from "./track.js";
import { decode, encode, finite, type Pose, type Vec3, type Vec3Like } from "./values.js";

/** A character and its player at the start of a step, in world space. */
export interface Rider {
  /** The position of the rider's feet, in metres. */
  position: Vec3Like;
  /** The rider's velocity, in m/s. */
  velocity: Vec3Like;
  /** The direction in which the rider looks. It decides the way along a rail that the rider drops straight onto. */
  facing?: Vec3Like;
  /** Whether the rider stands on ground of its own. It then catches a rail only by the button. */
  isGrounded?: boolean;
  /** Whether the grind button is held. */
  grind?: boolean;
  /** The push along the rail, from −1 (brake) to 1 (faster). */
  push?: number;
  /** The steering that chooses a branch, from −1 (left) to 1 (right). */
  steer?: number;
  /** Each press is one hop to a parallel rail: −1 is left and 1 is right. */
  hop?: -1 | 0 | 1;
  /** Whether the jump button is held. */
  jump?: boolean;
}

/** Where a rider's feet should be at the end of a step. */
export interface Grind extends Pose {
  /** The rider's velocity, in m/s. */
  velocity: Vec3;
  /** The index of the rail among the simulation's tracks. */
  track: number;
  /** The distance along the rail, in metres. */
  distance: number;
}

/** Lets a game's own character grind the rails of a simulation. */
export class Grinder {
  readonly #simulation: Simulation;
  readonly #handle: Handle<RawGrinder>;
  /** The simulation's tracks as they were at the last step. */
  #tracks: readonly Track[];

  constructor(simulation: Simulation, settings: GrindSettings = {}) {
    this.#simulation = simulation;
    this.#tracks = simulation.tracks;
    this.#handle = new Handle("grinder", (exports) => new exports.Grinder(encode(settings)), simulation.handle.engine);
  }

  /** Catches or rides a rail for so many `seconds`. While it gives `null`, move the character yourself. */
  step(rider: Rider, seconds: number): Grind | null {
    this.#followTracks();
    const given = [encode(rider), finite("seconds", seconds)] as const;
    return decode(
      this.#handle.useWith(this.#simulation.handle, (raw, world) => raw.step(world, ...given)),
    ) as Grind | null;
  }

  #followTracks(): void {
    const { tracks } = this.#simulation;
    if (tracks === this.#tracks) return;
    this.#handle.use((raw) => raw.follow_tracks(Int32Array.from(this.#tracks, (track) => tracks.indexOf(track))));
    this.#tracks = tracks;
  }

  /** What happened in the last step. */
  get events(): GrindEvent[] {
    return decode(this.#handle.use((raw) => raw.events())) as GrindEvent[];
  }

  /** Lets go of the rail. */
  release(): void {
    this.#followTracks();
    this.#handle.useWith(this.#simulation.handle, (raw, world) => raw.release(world));
  }

  /** Gives its memory back now, and not when it is collected. */
  free(): void {
    this.#handle.free();
  }
}
