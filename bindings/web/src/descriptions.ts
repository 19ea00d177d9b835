// What a game describes. The keys are those of a scene's file, and so are the units: angles are in degrees.

import type { PropEntry, VehicleEntry } from "./generated/scene.js";

/** Changes to the settings of a vehicle or a train, such as `{ mass: 900, engine: { power: 200_000 } }`. */
export type Settings = NonNullable<VehicleEntry["set"]>;

/** Changes to the settings of a grinder. */
export type GrindSettings = NonNullable<Settings["grind"]>;

/** A vehicle or a train to add. */
export type VehicleOptions = Omit<VehicleEntry, "file" | "twin">;

/** Where a vehicle starts: on a track, or at a `position`. */
export type Start = Pick<
  VehicleEntry,
  "track" | "start" | "offset" | "drop" | "speed" | "position" | "velocity" | "facing"
>;

/** Who drives a vehicle. */
export type Driver = NonNullable<VehicleEntry["driver"]>;

/** How the automatic driver behaves in a race. */
export type Temperament = NonNullable<VehicleEntry["temperament"]>;

/** What a vehicle's own values are multiplied by. */
export interface Scales {
  /** The scale of the tyres' friction. */
  grip?: number;
  /** The scale of the engine's force. */
  power?: number;
  /** The scale of the air's drag. */
  drag?: number;
  /** The scale of the top speed. */
  speed?: number;
  /** A further scale of the top speed, beyond the edges of a road or a guide. A boost ignores it. */
  offRoad?: number;
}

/** A prop to add: ground, a box, a ball, a ramp, a height field, waves, a crate or a platform. */
export type PropOptions = Omit<PropEntry, "file" | "node">;

/** Where a level is, and what its surfaces are like to drive on. */
export type LevelOptions = Pick<
  PropEntry,
  "position" | "rotation" | "scale" | "up" | "grip" | "rolling_drag" | "magnet" | "tag" | "surfaces"
>;

/** Some triangles of a level, with the names that its `surfaces` can match. */
export interface LevelPart {
  /** The x, y and z of each vertex, in metres. */
  positions: Float32Array | readonly number[];
  /** The three vertices of each triangle. */
  indices: Uint32Array | Uint16Array | readonly number[];
  /** The name of the part's object. */
  name?: string;
  /** The name of the part's material. */
  material?: string;
  /** The index of the earlier part that this one is inside. */
  parent?: number;
}

/** The shape and the pose of a sensor. */
export interface SensorOptions extends Pick<PropEntry, "position" | "rotation" | "size"> {
  /** The shape, which is a box by default. */
  kind?: "box" | "ball" | "ramp";
}
