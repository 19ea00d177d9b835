// Our glTF, in the Khronos validator.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import validator from "gltf-validator";

import { SCENES, path, trackbound } from "./desk.js";

async function validate(...args) {
  trackbound(...args, path("out.glb"), "--force");
  const { issues, info } = await validator.validateBytes(new Uint8Array(readFileSync(path("out.glb"))));
  assert.deepEqual(issues.messages.filter((message) => message.severity < 2), [], args.join(" "));
  assert.ok(info.totalTriangleCount > 0);
  return info;
}

test("every built-in scene's tracks and run have no error or warning", async () => {
  for (const scene of SCENES) {
    assert.equal((await validate("run", scene, "--animation")).animationCount, 1);
    if (!["dunes", "proving-ground"].includes(scene)) await validate("convert", scene);
  }
  await validate("run", "--seconds", "0", "--no-barriers", "--animation");
});
