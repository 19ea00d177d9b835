// Files that a user opens, and those that a user downloads.

import { Editor, exportTracks, report, saveGame } from "trackbound/tools";

import { linkTo } from "./link";
import { messageOf } from "./notices";
import type { Studio } from "./studio";
import { type FileSet, newWork, openWork, stemOf } from "./work";

/** A file that is larger than this is refused before it is read. */
const MOST_MEGABYTES = 256;
/** Of several files that are opened together, the scene is the first to match the earliest of these. */
const MAIN_FILES = [/(?<!\.vehicle|\.save)\.toml$/i, /\.(gltf|glb|tscn)$/i, /./];
/** What is said before the name of each kind of file, once it is open. */
const OPENED = {
  scene: "You are in",
  vehicle: "You are driving",
  rival: "You are racing",
  saved_game: "You have resumed",
};
/** A download's address is kept for this many milliseconds. */
const DOWNLOAD_LIFE = 60_000;

async function read(chosen: File[]): Promise<FileSet> {
  const tooLarge = chosen.find((file) => file.size > MOST_MEGABYTES * 2 ** 20);
  if (tooLarge) throw new Error(`${tooLarge.name}: the file is past the limit of ${MOST_MEGABYTES} MB`);
  const entries = chosen.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())] as const);
  return Object.fromEntries(await Promise.all(entries));
}

/** Opens some `chosen` files: a scene with what it names, a track, a level, a vehicle, a run or a saved game. */
export async function openFiles(studio: Studio, chosen: File[]): Promise<void> {
  try {
    const files = await read(chosen);
    const names = Object.keys(files);
    const main = MAIN_FILES.flatMap((pattern) => names.filter((name) => pattern.test(name)))[0];
    const { typed } = studio.work;
    if (typed !== null && names.some((name) => typed.includes(name))) supply(studio, files, typed);
    else if (main !== undefined) open(studio, main, files);
  } catch (error) {
    studio.say(messageOf(error), true);
  }
}

/** Gives the text that is being `typed` the `files` that it names. */
function supply(studio: Studio, files: FileSet, typed: string): void {
  // A file that would break the last sound scene is refused.
  openWork(studio.work, { ...studio.files, ...files }).free();
  for (const [name, bytes] of Object.entries(files)) studio.editor.addFile(name, bytes);
  studio.files = { ...studio.files, ...files };
  studio.type(typed);
}

function open(studio: Studio, main: string, files: FileSet): void {
  const known = { ...studio.files, ...files };
  let editor: Editor;
  try {
    editor = new Editor(main, known);
  } catch {
    // It is no scene. If it is nothing else either, this throws the same error.
    openBeside(studio, main, files[main] as Uint8Array);
    return;
  }
  const inUse = editor.filesInUse.map((path) => path.split("/").pop());
  const kept = Object.fromEntries(Object.entries(known).filter(([name]) => name in files || inUse.includes(name)));
  const { warnings } = editor;
  const work = newWork(`${stemOf(main)}.toml`, editor.text);
  studio.adopt(editor, work.name === main ? work : { ...work, title: main }, kept);
  studio.store({});
  if (warnings.length > 0 && !studio.notice) studio.say(`${warnings.join(". ")}.`);
}

/** Opens a vehicle, a recording, a ghost or a saved game in the scene that is running. */
function openBeside(studio: Studio, name: string, bytes: Uint8Array): void {
  const kind = studio.editor.open(name, bytes);
  if (kind === "vehicle") {
    studio.files = { ...studio.files, [name]: bytes };
    studio.noteVehicle();
  }
  studio.say(`${OPENED[kind]} ${name}.`);
}

export const VEHICLE_LEFT_OUT = "Your choice of vehicle and its tuning are not in the scene. Export the vehicle too.";

/** Whether the player has a vehicle or a tuning that the scene's text does not. */
export function hasOwnVehicle({ work }: Studio): boolean {
  return work.vehicle !== null || work.tuning.length > 0;
}

export interface Download {
  title: string;
  extension: string;
  /** Makes the file. Without this, it is an export of the tracks. */
  make?: (studio: Studio) => string | Uint8Array;
}

export const DOWNLOADS: Download[] = [
  { title: "Scene", extension: "toml", make: ({ work }) => work.typed ?? work.text },
  { title: "Vehicle", extension: "vehicle.toml", make: ({ editor }) => editor.vehicleFile() },
  { title: "Recording", extension: "rec", make: ({ editor }) => editor.recording() },
  { title: "Saved game", extension: "save.toml", make: ({ editor }) => saveGame(editor.simulation) },
  { title: "Report", extension: "html", make: ({ editor }) => report(editor.simulation) },
  { title: "Meshes", extension: "glb" },
  { title: "Table", extension: "csv" },
  { title: "NoLimits 2 table", extension: "nl2.csv" },
  { title: "NoLimits 2 element", extension: "nl2elem" },
  { title: "Godot scene", extension: "tscn" },
  { title: "Godot curve", extension: "tres" },
  { title: "Blender line", extension: "obj" },
];

export function download(studio: Studio, { extension, make }: Download): void {
  const name = `${stemOf(studio.work.name)}.${extension}`;
  studio.attempt(({ simulation }) => {
    const { bytes, omissions } = make ? { bytes: make(studio), omissions: [] } : exportTracks(simulation, name);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([bytes as BlobPart], { type: "application/octet-stream" }));
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFE);
    if (extension === "toml" && hasOwnVehicle(studio)) studio.say(VEHICLE_LEFT_OUT);
    if (omissions.length > 0) studio.say(`${name} has no place for: ${omissions.join(", ")}.`);
  });
}

/** The link that opens the scene. */
export async function share(studio: Studio): Promise<string> {
  const { text, name } = studio.work;
  try {
    new Editor(name, { [name]: text }).free();
  } catch (cause) {
    throw new Error(
      "A link holds only the scene's text, and this scene needs other files. Send those with it instead.",
      { cause },
    );
  }
  return linkTo(text);
}
