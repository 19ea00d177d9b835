// The browser's store of a user's work. Texts go in local storage, which is written at once, and files in IndexedDB.

import { del, get, set } from "idb-keyval";

import type { FileSet, Work } from "./work";

/** The version of what is stored. */
const FORMAT = 1;
const WORK_PREFIX = "trackbound.work.";
/** The key of the id of the work that is open. Each tab has its own, and a new tab takes the last that any had. */
const OPEN_KEY = "trackbound.open";
const EDITING_KEY = "trackbound.editing";

export interface Stored {
  format: number;
  id: string;
  /** When it was stored, in milliseconds since 1970. */
  savedAt: number;
  work: Work;
}

function read(id: string): Stored | null {
  try {
    const stored = JSON.parse(localStorage.getItem(WORK_PREFIX + id) ?? "null") as Stored | null;
    return stored?.format === FORMAT ? stored : null;
  } catch {
    return null;
  }
}

/** All that is stored, from the latest. A browser that forbids storage has none. */
export function listWorks(): Stored[] {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(WORK_PREFIX));
    const all = ids.flatMap((key) => read(key.slice(WORK_PREFIX.length)) ?? []);
    return all.sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    return [];
  }
}

/** The work that was open before the page was loaded. */
export function lastOpen(): Stored | null {
  try {
    return read(sessionStorage.getItem(OPEN_KEY) ?? localStorage.getItem(OPEN_KEY) ?? "");
  } catch {
    return null;
  }
}

/** Whether this tab was in the editor when it was last loaded. */
export function wasEditing(): boolean {
  try {
    return sessionStorage.getItem(EDITING_KEY) === "true";
  } catch {
    return false;
  }
}

export function noteEditing(isEditing: boolean): void {
  try {
    sessionStorage.setItem(EDITING_KEY, String(isEditing));
  } catch {
    // Without a store, a reload only goes back to driving.
  }
}

export function noteOpen(stored: Stored | null): void {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(OPEN_KEY, stored?.id ?? "");
  } catch {
    // The user is told of a store that fails when there is work to put in it.
  }
}

/** Stores some `work` over its `earlier` self. If another tab has changed that since, both are kept. */
export function storeWork(work: Work, earlier: Stored | null): Stored {
  const isOurs = earlier !== null && JSON.stringify(read(earlier.id)) === JSON.stringify(earlier);
  const id = isOurs ? earlier.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
  const stored = { format: FORMAT, id, savedAt: Date.now(), work };
  localStorage.setItem(WORK_PREFIX + id, JSON.stringify(stored));
  noteOpen(stored);
  return stored;
}

export function storeFiles(id: string, files: FileSet): Promise<void> {
  return set(id, files);
}

export async function filesOf(id: string): Promise<FileSet> {
  return (await get<FileSet>(id)) ?? {};
}

export async function forgetWork(id: string): Promise<void> {
  localStorage.removeItem(WORK_PREFIX + id);
  await del(id);
}
