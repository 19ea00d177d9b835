import { controlNumbers } from "./controls.js";
import type { Driver, Scales, Settings, Start, Temperament } from "./descriptions.js";
import type { Controls, VehicleState } from "./generated/readings.js";
import type { World } from "./generated/tools.js";
import { Member } from "./member.js";
import { encode, finite, type Pose, poseOf, type Vec3Like } from "./values.js";

/** A car, a kart, a bike, a hovercraft or a board. */
export class Vehicle extends Member {
  /** The name that the vehicle was given, or else that of its preset. */
  get name(): string {
    return this.simulation.roster.vehicles.find(([id]) => id === this.id)?.[1] ?? "";
  }

  /** The vehicle as the last tick left it. To draw many vehicles, the simulation's `poses` is far quicker. */
  get state(): VehicleState {
    return this.simulation.read((world) => world.vehicle_state(this.id)) as VehicleState;
  }

  /** Hands the vehicle to the player, with these `controls` until the next call. Those left out are at rest. */
  setControls(controls: Partial<Controls>): void {
    this.simulation.handle.use((world) => world.set_controls(this.id, controlNumbers(controls)));
  }

  /** Hands the vehicle to a `driver`, such as `"auto"`. */
  setDriver(driver: Driver): void {
    this.simulation.handle.use((world) => world.set_driver(this.id, encode(driver)));
  }

  /** Gives the automatic driver a `skill` from 0 to 1, with which it races. With `null` it only follows its line. */
  setSkill(skill: number | null): void {
    this.simulation.handle.use((world) => world.set_skill(this.id, skill === null ? null : finite("skill", skill)));
  }

  /** Changes some of the vehicle's settings as it runs. */
  tune(changes: Settings): void {
    this.simulation.change((world) => world.tune_vehicle(this.id, encode(changes)));
  }

  /** Puts the vehicle at another `start`. */
  teleport(start: Start): void {
    this.simulation.handle.use((world) => world.teleport(this.id, encode(start)));
  }

  /** Puts the vehicle back on its road. */
  respawn(): void {
    this.simulation.handle.use((world) => world.respawn(this.id));
  }

  /** Puts the vehicle back at its last gate, or where its sector began. Its clocks run on. */
  restartFromCheckpoint(): void {
    this.simulation.handle.use((world) => world.restart_from_checkpoint(this.id));
  }

  /** Scales the vehicle until the next call, as for rain or a power-up. Those left out are 1. */
  setScales({ grip = 1, power = 1, drag = 1, speed = 1, offRoad = 1 }: Scales): void {
    const scales = Object.entries({ grip, power, drag, speed, offRoad }).map(([name, scale]) => finite(name, scale));
    this.simulation.handle.use((world) => world.set_scales(this.id, encode(scales)));
  }

  /** Says how the automatic driver behaves in a race. All that is left out has its default. */
  setTemperament(temperament: Temperament): void {
    this.simulation.handle.use((world) => world.set_temperament(this.id, encode(temperament)));
  }

  /** Gives the vehicle a boost that lasts so many `seconds`. */
  boost(seconds: number): void {
    this.simulation.handle.use((world) => world.boost(this.id, finite("seconds", seconds)));
  }

  /** Spins the vehicle round so many `turns` in so many `seconds`, as an item does in a kart game. */
  spinOut(turns: number, seconds: number): void {
    this.simulation.handle.use((world) => world.spin_out(this.id, finite("turns", turns), finite("seconds", seconds)));
  }

  /** Gives the vehicle an `impulse` in N·s, at a `point` in world space or else at its centre of mass. */
  push(impulse: Vec3Like, point?: Vec3Like): void {
    this.simulation.handle.use((world) => world.push_vehicle(this.id, encode([impulse, point])));
  }

  /** The pose of a camera on board. */
  view(): Pose {
    return poseOf(this.simulation.handle.use((world) => world.view_from_vehicle(this.id, this.simulation.blend)));
  }

  /** @internal */
  protected removeFrom(world: World): void {
    world.remove_vehicle(this.id);
  }
}
