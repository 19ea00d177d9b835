// The larger module, in Node.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import * as tools from "trackbound/tools";

import { commandHashes, folder, PACKAGE, SCENES, trackbound } from "./command.js";

const { Editor, openScene, Simulation } = tools;
await tools.init();

function run(sim, seconds) {
  for (let tick = 0; tick < seconds * sim.hz; tick++) sim.tick();
  return sim;
}

test("every built-in scene has the command's hash", () => {
  assert.deepEqual(tools.builtInScenes(), SCENES);
  for (const { name, ticks, hash } of commandHashes()) assert.equal(run(openScene(name), ticks / 60).hash, hash, name);
});

test("each export reads back, as it does in the command", () => {
  const original = openScene("coaster");
  for (const name of ["a.csv", "a.nl2.csv", "a.nl2elem", "a.tscn", "a.tres", "a.obj"]) {
    const { bytes } = tools.exportTracks(original, name);
    const sim = run(openScene(name, { [name]: bytes }, { vehicle: "coaster" }), 2);
    assert.ok(Math.abs(sim.tracks[0].length / original.tracks[0].length - 1) < 0.005, name);
    writeFileSync(join(folder, name), bytes);
    assert.equal(sim.hash, trackbound("run", join(folder, name), "--vehicle", "coaster", "--seconds", "2").hash, name);
  }
});

test("a scene finds its level and its vehicle, and names the file that is wrong", () => {
  const level = tools.exportTracks(new Simulation({ prop: [{ kind: "box", size: [99, 2, 99] }] }), "a.glb").bytes;
  const scene =
    "prop = [{ kind = 'mesh', file = '../art/a.glb' }]\nvehicle = [{ file = 'k.toml', position = [0, 2, 0] }]";
  const files = { "scenes/a.toml": scene, "./art/a.glb": level, "scenes/k.toml": "preset = 'kart'" };
  assert.equal(run(openScene("scenes/a.toml", files), 2).vehicles[0].state.support, "ground");
  const wrong = { ...files, "scenes/k.toml": "preset = 'kart'\nmass = -1" };
  assert.throws(() => openScene("scenes/a.toml", wrong), { file: "scenes/k.toml", line: 2 });
  assert.throws(() => openScene("a.glb", { "a.glb": level.slice(0, 99) }), { file: "a.glb" });
});

test("a recording of a game's own acts replays, here and in the command", () => {
  const sim = openScene("inversion");
  tools.startRecording(sim);
  const crate = sim.addProp({ kind: "crate", position: [0, 3, -40] });
  sim.addVehicle({ preset: "kart", start: 30 }).setControls({ throttle: 1, steer: 0.1 });
  run(sim, 1);
  crate.remove();
  const recording = tools.finishRecording(run(sim, 1));
  assert.equal(tools.replay(recording).verdict, "same");
  writeFileSync(join(folder, "a.rec"), recording);
  assert.equal(trackbound("replay", join(folder, "a.rec")).verdict, "same");
  assert.ok(new tools.Ghost(recording).pose(2).position[2] < -5);
});

test("a best lap becomes a ghost, and a saved game goes on from where it was", () => {
  const sim = openScene("inversion");
  const [car] = sim.vehicles;
  tools.recordLaps(car);
  assert.equal(tools.saveBestLap(car), null);
  while (car.state.laps.done < 1) run(sim, 5);
  assert.ok(Math.abs(new tools.Ghost(tools.saveBestLap(car)).duration - car.state.laps.best) < 0.05);

  const saved = tools.saveGame(sim);
  const resumed = openScene("inversion");
  assert.throws(() => tools.loadGame(resumed, saved.slice(0, 200)), /cut short/);
  tools.loadGame(resumed, saved);
  assert.deepEqual(resumed.vehicles[0].state.position, car.state.position);
});

test("a check finds a stall, and the report has it", () => {
  const track = { kind: "coaster", pieces: [{ straight: 40 }, { hill: 30, length: 200 }, { straight: 40 }] };
  const sim = new Simulation({ track: [track], vehicle: [{ preset: "coaster", start: 20, speed: 10 }] });
  const stall = tools.check(sim).find((fault) => fault.kind === "stall");
  assert.ok(stall.distance > 40 && stall.distance < 140);
  assert.match(tools.report(sim), /stall/);
});

test("an edit changes only its own numbers, and one that is wrong changes nothing", () => {
  const text = "[[track]] # Mine.\npoints = [[0, 0, 0], [0, 0, -100]]\n";
  const editor = new Editor("a.toml", { "a.toml": text });
  editor.dragPoint(0, 1, [0, 0, -100], [0, 0, -250]);
  editor.endEdit();
  assert.equal(editor.text, text.replace("-100", "-250"));
  assert.equal(Math.round(editor.simulation.tracks[0].length), 250);
  assert.throws(() => editor.setText("[[track]]\npoints = [[0, 0"), { line: 2 });
  assert.throws(() => editor.open("a.toml", "rubbish"), { file: "a.toml" });
  assert.throws(() => editor.remove("track.0.points", 2), /no item 2; it has 2/);
  assert.throws(() => editor.dragPoint(0, 5, [0, 0, 0], [1, 0, 0]), /no item 5; it has 2/);
  assert.throws(() => editor.simulation.tick(), /editor/);
  editor.undo();
  assert.equal(editor.text, text);
});

test("a chosen vehicle hides no mistake in the text, and a vehicle that is typed takes over from a tuning", () => {
  const editor = new Editor("inversion");
  editor.chooseVehicle("kart");
  editor.tune("mass", 999);
  assert.throws(() => editor.setText(`${editor.text}\n[[vehicle]]\npreset = "gri"`), /no preset/);
  editor.setText(`${editor.text}\n# A remark.`);
  assert.ok(editor.status.isTuned);
  editor.setText(SCENES.coaster);
  assert.deepEqual([editor.status.isTuned, editor.status.vehicle, editor.simulation.vehicles], [false, null, []]);
  editor.undo();
  assert.equal(editor.simulation.vehicles.length, 1);
});

test("the manual's JavaScript runs, and its two games are the examples", async () => {
  const page = readFileSync(join(PACKAGE, "../../docs/web.md"), "utf8");
  const blocks = (language) =>
    [...page.matchAll(new RegExp("```" + language + "\\n([^]*?)```", "g"))].map(([, code]) => code);
  assert.deepEqual(blocks("ts"), [readFileSync(join(PACKAGE, "examples/three.ts"), "utf8")]);
  assert.deepEqual(blocks("tsx"), [readFileSync(join(PACKAGE, "examples/react.tsx"), "utf8")]);
  assert.ok(blocks("js").length >= 3);
  for (const code of blocks("js")) {
    const resolved = code.replace(/from "([^"]+)"/g, (_, name) => `from "${import.meta.resolve(name)}"`);
    await import(`data:text/javascript,${encodeURIComponent(resolved)}`);
  }
});
