// TypeScript's types and docs, from the JSON Schemas that Rust makes of its own.

import { compile } from "json-schema-to-typescript";

/** @typedef {import("json-schema-to-typescript").JSONSchema} Schema */

const OPTIONS = {
  bannerComment: "// This file is generated from the Rust source by `npm run build`.",
  additionalProperties: false,
  unreachableDefinitions: true,
};

/** @param {string} name */
function camelCase(name) {
  return name.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
}

/**
 * Parses a schema, and has `change` alter each table inside it.
 * @param {string} text
 * @param {(table: Schema) => void} change
 */
function parse(text, change) {
  return JSON.parse(text, (_, value) => {
    if (value?.constructor === Object) change(value);
    return value;
  });
}

/**
 * Lets TypeScript catch a misspelt setting. A file may also quote a dotted key, which JavaScript has no need of.
 * @param {Schema} table
 */
function forScene(table) {
  if (table.patternProperties?.["\\."]) delete table.patternProperties;
}

/**
 * Gives fields the names that JavaScript reads them by, and takes Rust's links out of the docs.
 * @param {Schema} table
 */
function forReading(table) {
  if (typeof table.description === "string") {
    table.description = table.description.replace(/\[([^\]]+)\](\([^)]*\))?/g, "$1");
  }
  if (table.type === "object" && table.properties) {
    const fields = Object.entries(table.properties);
    table.properties = Object.fromEntries(fields.map(([name, field]) => [camelCase(name), field]));
    if (Array.isArray(table.required)) table.required = table.required.map(camelCase);
  }
  // A tooltip shows the docs of a field, and not those of one member of a union.
  if (table.properties?.type?.const) table.properties.type.description = table.description;
  // The generator would take the reference alone, and leave out the fields beside it.
  if (table.allOf && table.properties) {
    const { allOf, ...own } = table;
    for (const key of Object.keys(table)) delete table[key];
    table.allOf = [...allOf, own];
  }
}

/**
 * The TypeScript for a `schema`, without the generator's own remarks.
 * @param {Schema} schema
 * @param {string} name
 */
async function typesOf(schema, name) {
  const text = await compile(schema, name, OPTIONS);
  return text.replace(/( *\*\n)?( *\* (This interface was referenced|via the `definition`|@m..Items).*\n)+/g, "");
}

/**
 * The text of each generated file, by its name.
 * @param {string} sceneSchema
 * @param {string} readingSchemas
 * @returns {Promise<Record<string, string>>}
 */
export async function generateTypes(sceneSchema, readingSchemas) {
  const [definitions, renamed] = parse(readingSchemas, forReading);
  const controls = definitions.Controls;
  const isButton = (/** @type {string} */ name) => controls.properties[name].type === "boolean";
  const list = controls.required.map((/** @type {string} */ name) => [name, isButton(name)]);
  const readings = await typesOf({ type: "object", definitions }, "Readings");
  const aliases = renamed.map(
    (/** @type {[string, { $ref: string }]} */ [name, { $ref }]) => `export type ${name} = ${$ref.split("/").pop()};\n`,
  );
  return {
    // three.js has a `Scene` too.
    "scene.ts": await typesOf({ ...parse(sceneSchema, forScene), title: "SceneEntry" }, "SceneEntry"),
    "readings.ts": readings + aliases.join(""),
    "controls.ts": `${OPTIONS.bannerComment}
/** The name of each control, in the order that WebAssembly takes them in, and whether it is a button. */
export const CONTROLS = ${JSON.stringify(list)} as const;
`,
  };
}
