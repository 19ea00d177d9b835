// Builds the package into `dist`: the two WebAssembly modules, the generated types, and the TypeScript.
// With `--optimise` it builds the modules as they are packaged, which takes several minutes longer.

import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { finish } from "./finish.js";
import { generateTypes } from "./types.js";

const HERE = fileURLToPath(new URL("..", import.meta.url));
const IS_OPTIMISED = process.argv.includes("--optimise");
const TARGET = "wasm32-unknown-unknown";
const TARGET_DIR = resolve(HERE, process.env.CARGO_TARGET_DIR ?? "../../target", "web");
const GENERATED = join(HERE, "src/generated");

/**
 * Runs a program in the package's folder.
 * @param {string} program
 * @param {string[]} args
 */
function run(program, args) {
  execFileSync(program, args, { cwd: HERE, stdio: "inherit" });
}

/**
 * Builds one module with its JavaScript.
 * @param {string} name
 * @param {string} optimisedProfile
 * @param {string[]} features
 */
function buildModule(name, optimisedProfile, features) {
  const profile = IS_OPTIMISED ? optimisedProfile : "web";
  const cargo = ["--locked", "--target-dir", TARGET_DIR];
  run("cargo", ["build", ...cargo, "-p", "trackbound-web", "--profile", profile, "--target", TARGET, ...features]);
  const built = join(TARGET_DIR, TARGET, profile, "trackbound_web.wasm");
  run("cargo", ["run", "--quiet", ...cargo, "-p", "trackbound-web-glue", "--", built, GENERATED, name]);
  const module = join(GENERATED, `${name}_bg.wasm`);
  writeFileSync(module, finish(readFileSync(module)));
}

if (!execFileSync("rustup", ["target", "list", "--installed"], { encoding: "utf8" }).includes(TARGET)) {
  run("rustup", ["target", "add", TARGET]);
}
rmSync(GENERATED, { recursive: true, force: true });
mkdirSync(GENERATED);
buildModule("core", "web-package", []);
buildModule("tools", "web-package-fast", ["--features", "tools"]);

const tools = await import(new URL("../src/generated/tools.js", import.meta.url).href);
tools.initSync({ module: readFileSync(join(GENERATED, "tools_bg.wasm")) });
for (const [name, text] of Object.entries(await generateTypes(tools.schema_of_scene(), tools.schemas_of_readings()))) {
  writeFileSync(join(GENERATED, name), text);
}

rmSync(join(HERE, "dist"), { recursive: true, force: true });
run(process.execPath, ["node_modules/typescript/bin/tsc"]);
cpSync(GENERATED, join(HERE, "dist/generated"), { recursive: true, filter: (file) => !/(?<!\.d)\.ts$/.test(file) });
for (const licence of readdirSync(join(HERE, "../..")).filter((name) => name.startsWith("LICENSE-")))
  copyFileSync(join(HERE, "../..", licence), join(HERE, licence));
