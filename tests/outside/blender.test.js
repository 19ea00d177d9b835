// A run, played in Blender. It needs `blender` on the path, with NumPy.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { path, trackbound } from "./desk.js";

// With NumPy 1.24, Blender 3.4 fails on any glTF unless its shading is smooth or flat.
const SCRIPT = `
import bpy, sys
bpy.ops.import_scene.gltf(filepath=sys.argv[-1], import_shading="SMOOTH")
scene = bpy.context.scene
scene.frame_set(20 * scene.render.fps)
print("AT", *bpy.data.objects["grip"].matrix_world.translation, len(bpy.data.objects["road"].data.polygons))
`;

test("the car is where the telemetry says after 20 s", () => {
  trackbound("run", "--animation", path("run.glb"), "--telemetry", path("run.csv"));
  const said = execFileSync("blender", ["--background", "--factory-startup", "--python-expr", SCRIPT, "--", path("run.glb")], { encoding: "utf8" });
  const [x, y, z, faces] = said.match(/^AT (.*)$/m)[1].split(" ").map(Number);
  const row = readFileSync(path("run.csv"), "utf8").split("\n")[1 + 20 * 60].split(",").map(Number);
  assert.ok(Math.hypot(x - row[2], z - row[3], -y - row[4]) < 0.001 && faces > 1000, said);
});
