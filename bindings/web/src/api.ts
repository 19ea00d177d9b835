// All that `trackbound` and `trackbound/tools` both export.

import { engine } from "./engine.js";

export { Chase, type ChaseOptions } from "./chase.js";
export { KeyRamps } from "./controls.js";
export type * from "./descriptions.js";
export type { WasmSource } from "./engine.js";
export { TrackboundError } from "./error.js";
export type * from "./events.js";
export type {
  BodyState,
  Controls,
  GrindEvent as GrinderEvent,
  LapState,
  Material as MeshMaterial,
  Part,
  Place,
  SeatState,
  TrackFrame,
  TrainEvent,
  TrainState,
  VehicleEvent,
  VehicleState,
  WheelState,
  ZoneInfo,
} from "./generated/readings.js";
export type {
  PieceEntry,
  PropEntry,
  RaceEntry,
  SceneEntry,
  TrackEntry,
  VehicleEntry,
  ZoneEntry,
} from "./generated/scene.js";
export { type Grind, Grinder, type Rider } from "./grinder.js";
export { type MeshData, type TextureData, textureOf, translucentOpacity } from "./mesh.js";
export { type BodyChange, Prop, Sensor } from "./prop.js";
export {
  POSE_LENGTH,
  type RayHit,
  type RayOptions,
  type SceneOptions,
  Simulation,
  type SimulationOptions,
} from "./simulation.js";
export { Snapshot } from "./snapshot.js";
export { type Nearest, Track } from "./track.js";
export { Train } from "./train.js";
export type { Pose, Quat, Vec3, Vec3Like } from "./values.js";
export { Vehicle } from "./vehicle.js";

/** The name of each preset of a vehicle or a train. */
export function presets(): string[] {
  return JSON.parse(engine().exports.presets()) as string[];
}

/** How many bytes of memory the WebAssembly has taken. It reuses what is freed, and never gives any back. */
export function memoryUsed(): number {
  return engine().memory.buffer.byteLength;
}
