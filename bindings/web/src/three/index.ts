/**
 * Trackbound in three.js: a level from any object, a track from a curve, meshes that follow, cameras and input.
 * @module
 */

export { ChaseCamera, setPose } from "./camera.js";
export { type CurveOptions, trackFromCurve } from "./curve.js";
export { PlayerInput, type PlayerInputOptions } from "./input.js";
export { addLevel } from "./level.js";
export { disposeMeshes, materialOf, toMesh } from "./meshes.js";
export { type PartChoice, SimulationView } from "./view.js";
