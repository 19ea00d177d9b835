// The memory of the larger module. This has a process to itself, since what other tests leave to be collected moves its peak.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Editor, init, memoryUsed, openScene } from "trackbound/tools";

await init();

test("restarts and edits do not grow the memory", () => {
  const round = () => {
    const editor = new Editor("coaster");
    for (let edit = 0; edit < 3; edit++) {
      editor.setNumber("track.0.heartline", 1 + edit / 100);
      editor.endEdit();
      editor.restart();
      editor.play({}, 0.1);
      editor.simulation.tracks[0].meshes();
      assert.throws(() => editor.setText("["));
    }
    editor.free();
    const sim = openScene("proving-ground");
    for (let tick = 0; tick < sim.hz; tick++) sim.tick();
    sim.free();
  };
  for (let warm = 0; warm < 3; warm++) round();
  const before = memoryUsed();
  for (let more = 0; more < 6; more++) round();
  assert.equal(memoryUsed(), before);
});
