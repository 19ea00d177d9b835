import type { BodyState } from "./generated/readings.js";
import type { World } from "./generated/tools.js";
import { Member } from "./member.js";
import type { ThingId } from "./roster.js";
import { encode, type Quat, type Vec3Like } from "./values.js";
import type { Vehicle } from "./vehicle.js";

/** What to change of a prop's body. All that is left out stays as it is. */
export interface BodyChange {
  position?: Vec3Like;
  rotation?: Readonly<Quat> | { x: number; y: number; z: number; w: number };
  velocity?: Vec3Like;
  angularVelocity?: Vec3Like;
}

/** Ground, a level, a wall, a platform or a loose body. */
export class Prop extends Member {
  /** The prop's pose and velocities, as the last tick left them. */
  get body(): BodyState {
    return this.simulation.read((world) => world.prop_state(this.id)) as BodyState;
  }

  /** Whether the prop's mesh changes from tick to tick, as that of waves does. */
  get isShifting(): boolean {
    return this.simulation.roster.shiftingProps.includes(this.id);
  }

  /** Moves the prop, or gives it other velocities. It throws for a platform, which moves by itself. */
  setBody(change: BodyChange): void {
    this.simulation.handle.use((world) => world.place_prop(this.id, encode(change)));
  }

  /** Gives a loose prop an `impulse` in N·s, at a `point` in world space or else at its middle. */
  push(impulse: Vec3Like, point?: Vec3Like): void {
    this.simulation.handle.use((world) => world.push_prop(this.id, encode([impulse, point])));
  }

  /** @internal */
  protected removeFrom(world: World): void {
    world.remove_prop(this.id);
  }
}

/** A volume that notices vehicles and loose props, even those that pass right through it within one tick. */
export class Sensor extends Member {
  /** What was inside after the last tick. */
  get inside(): (Vehicle | Prop)[] {
    const things = this.simulation.read((world) => world.inside_sensor(this.id)) as ThingId[];
    return things.map((thing) => this.simulation.thing(thing) as Vehicle | Prop);
  }

  /** @internal */
  protected removeFrom(world: World): void {
    world.remove_sensor(this.id);
  }
}
