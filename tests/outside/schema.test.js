// The JSON Schemas, in a validator.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { parse } from "smol-toml";

import { ROOT, trackbound } from "./desk.js";

const [scene, vehicle] = ["scene", "vehicle"].map((of) => new Ajv({ strict: false }).compile(JSON.parse(trackbound("schema", of))));
const texts = (folder) => readdirSync(join(ROOT, folder)).filter((name) => name.includes(".")).map((name) => [name, readFileSync(join(ROOT, folder, name), "utf8")]);

test("they accept every scene, preset and template, and each example in the manual", () => {
  const files = ["trackbound-io/scenes", "trackbound/presets", "trackbound-cli/templates"].flatMap((folder) => texts(`crates/${folder}`));
  const examples = texts("docs").flatMap(([name, page]) => [...page.matchAll(/```toml\r?\n(.*?)```/gs)].map((found) => [name, found[1]]));
  for (const [name, text] of [...files, ...examples].filter(([name, text]) => name !== "comfort.toml" && !text.includes("[dependencies]"))) {
    const accepts = /^\[\[(track|prop)\]\]/m.test(text) ? scene : vehicle;
    assert.ok(accepts(parse(text)), `${name}: ${JSON.stringify(accepts.errors)}`);
  }
});

test("they refuse a slip", () => {
  const slips = ["[[track]]\nwidht = 3", "[[track]]\nkind = 'raod'", "[[track]]\npoints = [[0, 0]]", "[[vehicle]]\nset.engine.powr = 1"];
  for (const text of slips) assert.ok(!scene(parse(text)), text);
  for (const text of ["mass = -1", "preset = 'gripp'", "hover.law = 'sprung'", "wheels = [{ radus = 1 }]"]) assert.ok(!vehicle(parse(text)), text);
});
