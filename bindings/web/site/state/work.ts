// One piece of a user's work, which is all that it takes to make its editor again.

import { Editor, type SettingValue } from "trackbound/tools";

export type FileSet = Record<string, Uint8Array>;

export interface Work {
  /** The name of the scene's file. */
  name: string;
  /** What the list of work calls it, if it was made from a link or from a file that is no scene. */
  title?: string;
  /** The last text that was a sound scene. */
  text: string;
  /** What has been typed since, if that is not sound. */
  typed: string | null;
  /** The preset or the file that has taken the place of the scene's own vehicle. */
  vehicle: string | null;
  /** Each setting that has been tuned, in the order that they were changed in. */
  tuning: [key: string, value: SettingValue][];
}

export function newWork(name: string, text: string): Work {
  return { name, text, typed: null, vehicle: null, tuning: [] };
}

/** A file's `name` without its extensions. */
export function stemOf(name: string): string {
  return name.replace(/(\.nl2)?\.[^.]*$/, "");
}

/** What the list of work calls some `work`. */
export function titleOf(work: Work): string {
  return work.title ?? stemOf(work.name);
}

/** Makes the editor of some `work`, whose scene may name some `files`. */
export function openWork(work: Work, files: FileSet): Editor {
  const editor = new Editor(work.name, { ...files, [work.name]: work.text });
  try {
    if (work.vehicle !== null) editor.chooseVehicle(work.vehicle);
    for (const [key, value] of work.tuning) editor.tune(key, value);
  } catch {
    // A later edit of the text has left the vehicle or its tuning with nothing to apply to. The scene is still whole.
  }
  return editor;
}
