import { Handle } from "./engine.js";
import type { Chase as RawChase } from "./generated/tools.js";
import type { Train } from "./train.js";
import { encode, finite, type Pose, poseOf } from "./values.js";
import { Vehicle } from "./vehicle.js";

export interface ChaseOptions {
  /** How far behind to keep, in metres. By default that follows from the target's length. */
  distance?: number;
  /** How far above to keep, as a share of the distance. */
  rise?: number;
  /** How slowly the camera swings round, in seconds. */
  lag?: number;
  /** Whether to stay in front of levels and fixed props. By default the camera does. */
  walls?: boolean;
}

/** Where a camera behind a vehicle or a train should be. It keeps the road's up, through loops and upside down. */
export class Chase {
  readonly target: Vehicle | Train;
  readonly #handle: Handle<RawChase>;

  constructor(target: Vehicle | Train, options: ChaseOptions = {}) {
    this.target = target;
    this.#handle = new Handle(
      "camera",
      (exports) => new exports.Chase(encode(options)),
      target.simulation.handle.engine,
    );
  }

  /** The camera's pose after a frame of so many `seconds`. It looks along its own −Z. */
  follow(seconds: number): Pose {
    const { id, simulation } = this.target;
    const given = [id, simulation.blend, finite("seconds", seconds)] as const;
    const numbers = this.#handle.useWith(simulation.handle, (raw, world) =>
      this.target instanceof Vehicle ? raw.follow_vehicle(world, ...given) : raw.follow_train(world, ...given),
    );
    return poseOf(numbers);
  }

  /** Has the camera jump to its place in the next frame, and not swing there. */
  cut(): void {
    this.#handle.use((raw) => raw.cut());
  }

  /** Gives its memory back now, and not when it is collected. */
  free(): void {
    this.#handle.free();
  }
}
