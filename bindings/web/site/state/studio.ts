// All that the playground shows, and each change that it can make to that.

import {
  type Editor,
  type Fault,
  type Profile,
  type SettingValue,
  TrackboundError,
  type TrackOutline,
} from "trackbound/tools";

import { Checker } from "./checker";
import { filesOf, lastOpen, noteEditing, noteOpen, type Stored, storeFiles, storeWork, wasEditing } from "./library";
import { isLink, readLink } from "./link";
import { messageOf, type Notice } from "./notices";
import { FIRST_SCENE, sceneText, STARTERS } from "./starters";
import { type FileSet, newWork, openWork, type Work } from "./work";

export type Mode = "drive" | "tune" | "edit";
export type CameraKind = "chase" | "board" | "orbit" | "side";
/** What a dragged point keeps to. */
export type DragPlane = "level" | "upright" | "screen";

/** What the user has chosen, which is no part of the scene. */
export interface Choices {
  mode: Mode;
  camera: CameraKind;
  /** The index of the seat of the train that the camera rides in. */
  seat: number;
  isMuted: boolean;
  /** The index of the track that the editor's panel shows. */
  track: number;
  /** The index of that track's chosen point. */
  point: number | null;
  /** The index of that track's piece that the pointer is over in the panel. */
  piece: number | null;
  /** The tool that lays a stretch, or `null` for moving points. */
  tool: string | null;
  plane: DragPlane;
  /** The line of the text to bring into view. */
  line: number | null;
}

const UNSOUND_TEXT = "The scene's text has a mistake. Mend it or discard it first, so that nothing you typed is lost.";
const STORE_REFUSED = "This browser could not store your work, so download it from the Export menu.";

export class Studio {
  editor: Editor;
  work: Work;
  files: FileSet = {};
  /** The work as it is in the browser's store. It is `null` until something is changed. */
  stored: Stored | null = null;
  choices: Choices = {
    ...{ mode: "drive", camera: "chase", seat: 0, isMuted: false },
    ...{ track: 0, point: null, piece: null, tool: null, plane: "level", line: null },
  };
  notice: Notice | null = null;
  /** What is wrong with the text that has been typed. */
  textError: TrackboundError | null = null;
  outline: TrackOutline[] = [];
  profile: Profile | null = null;
  faults: Fault[] = [];
  isChecking = false;

  #version = 0;
  #isTextStored = true;
  /** The last files that were given to the store, and whether it has taken them. */
  #filesGiven: { id: string; files: FileSet; state: "waiting" | "stored" | "refused" } | null = null;
  readonly #listeners = new Set<() => void>();
  readonly #checker = new Checker((answer, isCurrent) => {
    this.faults = "faults" in answer ? answer.faults : [];
    this.isChecking = !isCurrent;
    if ("error" in answer) this.say(`The scene could not be checked: ${answer.error}`, true);
    this.notify();
  });

  private constructor() {
    this.work = newWork(`${FIRST_SCENE}.toml`, sceneText(FIRST_SCENE));
    this.editor = openWork(this.work, {});
    this.editor.setPlayback({ isAutomatic: true });
  }

  /** Opens the page's link, or else the work that was last open. */
  static async start(): Promise<Studio> {
    const studio = new Studio();
    const stored = lastOpen();
    const isEditing = wasEditing();
    if (stored) await studio.openStored(stored);
    if (stored && isEditing) studio.setMode("edit");
    await studio.#openLink();
    addEventListener("hashchange", () => void studio.#openLink());
    addEventListener("beforeunload", (event) => studio.hasUnstoredWork && event.preventDefault());
    return studio;
  }

  /** Whether there is work that the browser's store has refused, or has yet to take. */
  get hasUnstoredWork(): boolean {
    return !this.#isTextStored || (this.#filesGiven?.state ?? "stored") !== "stored";
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** A number that goes up with each change. */
  readonly version = (): number => this.#version;

  notify(): void {
    this.#version++;
    for (const listener of this.#listeners) listener();
  }

  say(text: string | null, isError = false): void {
    this.notice = text === null ? null : { text, isError };
    this.notify();
  }

  /** Makes a `call`, shows any error of it, and says whether it succeeded. */
  attempt(call: (editor: Editor) => unknown): boolean {
    try {
      call(this.editor);
      this.notify();
      return true;
    } catch (error) {
      this.say(messageOf(error), true);
      return false;
    }
  }

  choose(changes: Partial<Choices>): void {
    this.choices = { ...this.choices, ...changes };
    this.notify();
  }

  setMode(mode: Mode): void {
    const isEditing = mode === "edit";
    noteEditing(isEditing);
    this.attempt((editor) => {
      editor.setTrainTwins(isEditing);
      if (isEditing) editor.setPlayback({ isAutomatic: true });
    });
    this.choose({ mode, camera: isEditing ? "orbit" : "chase", tool: null });
    this.#analyse();
  }

  selectPoint(track: number, point: number): void {
    this.choose({ track, point, line: this.editor.lineOf(track, "points", point) });
  }

  /** Takes other `work`, with its `editor`. The work that was open stays in the store. */
  adopt(editor: Editor, work: Work, files: FileSet, stored: Stored | null = null): void {
    const isRefused = !this.#isTextStored || this.#filesGiven?.state === "refused";
    if (isRefused && !confirm("Your changes could not be stored in this browser. Leave them behind?")) {
      editor.free();
      return;
    }
    this.editor.free();
    this.#checker.cancel();
    Object.assign(this, {
      editor,
      work,
      files,
      stored,
      notice: null,
      textError: null,
      faults: [],
    });
    this.choices = { ...this.choices, seat: 0, track: 0, point: null, piece: null, line: null };
    this.#isTextStored = true;
    this.#filesGiven = null;
    noteOpen(stored);
    editor.setPlayback({ isAutomatic: true });
    if (work.typed !== null) this.#tryText(work.typed);
    this.setMode(this.choices.mode);
  }

  openScene(name: string): void {
    const work = newWork(`${name}.toml`, sceneText(name));
    this.attempt(() => this.adopt(openWork(work, {}), work, {}));
    if (name in STARTERS) this.setMode("edit");
    if (name === "slope") this.choose({ camera: "side" });
  }

  async openStored(stored: Stored): Promise<void> {
    const files = await filesOf(stored.id).catch(() => ({}));
    if (this.attempt(() => this.adopt(openWork(stored.work, files), stored.work, files, stored))) return;
    // The work no longer opens, as when its files are gone. Its text is shown as typed, to be mended.
    const { name, text, typed } = stored.work;
    const work = { ...newWork(name, sceneText("circuit")), typed: typed ?? text };
    this.adopt(openWork(work, files), work, files);
    this.setMode("edit");
  }

  async #openLink(): Promise<void> {
    const fragment = location.hash;
    if (!isLink(fragment)) return;
    // A reload must find the user's edits, and not the link again.
    history.replaceState(null, "", location.pathname + location.search);
    try {
      const work = newWork("shared.toml", await readLink(fragment));
      const editor = openWork(work, {});
      this.adopt(editor, { ...work, title: `${editor.status.name}, from a link` }, {});
      this.store({});
    } catch (error) {
      this.say(messageOf(error), true);
    }
  }

  /** Makes a `change` to the scene, and says whether it was accepted. It is part of a drag unless it `isWhole`. */
  edit(change: (editor: Editor) => unknown, isWhole = true): boolean {
    if (this.textError) {
      this.say(UNSOUND_TEXT, true);
      return false;
    }
    const isAccepted = this.attempt(change);
    if (isWhole) this.endEdit();
    if (isAccepted) {
      if (this.notice?.isError) this.notice = null;
      this.store({ text: this.editor.text });
      this.#analyse();
    }
    return isAccepted;
  }

  /** Writes a setting of every train into the text, which then holds it in place of any tuning. */
  setOnTrains(key: string, value: number, isWhole: boolean): void {
    const change = (editor: Editor): void => {
      editor.setOnTrains(key, value);
      this.work = { ...this.work, tuning: this.work.tuning.filter(([tuned]) => tuned !== key) };
    };
    this.edit(change, isWhole);
  }

  endEdit(): void {
    this.attempt((editor) => editor.endEdit());
  }

  /** Takes the text as it is `typed`. While that is unsound, the last sound scene runs on. */
  type(typed: string): void {
    const isSound = this.#tryText(typed);
    const { vehicle, isTuned } = this.editor.status;
    if (vehicle !== this.work.vehicle || (!isTuned && this.work.tuning.length > 0)) {
      this.noteVehicle();
      this.say("The text's own vehicle has taken over. Any tuning is kept under Your work.");
    }
    this.store(isSound ? { text: typed, typed: null } : { typed });
    if (isSound) this.#analyse();
  }

  #tryText(typed: string): boolean {
    try {
      this.editor.setText(typed);
      this.textError = null;
    } catch (error) {
      this.textError = error instanceof TrackboundError ? error : new TrackboundError(messageOf(error));
    }
    return this.textError === null;
  }

  chooseVehicle(vehicle: string | null): void {
    if (this.attempt((editor) => editor.chooseVehicle(vehicle))) this.noteVehicle();
  }

  /** Notes the vehicle that the editor has been given. A scene that was only looked at is still not stored. */
  noteVehicle(): void {
    const changes = { vehicle: this.editor.status.vehicle, tuning: [] };
    if (this.stored && this.work.tuning.length > 0) {
      // The tuning is the user's work, so it stays in the store as it is.
      this.stored = null;
      this.store(changes);
    } else if (this.stored) {
      this.store(changes);
    } else {
      this.work = { ...this.work, ...changes };
    }
    this.#analyse();
  }

  /** Makes a `change` to the setting that has a `key`. */
  tune(key: string, change: (editor: Editor) => void): void {
    if (!this.attempt(change)) return;
    const settings = this.editor.settings(key).flatMap((group) => group.settings);
    const value = settings.find((setting) => setting.key === key)?.value as SettingValue;
    this.store({ tuning: [...this.work.tuning.filter(([old]) => old !== key), [key, value]] });
    this.#analyse();
  }

  /** Makes some `changes` to the work, and puts it and its files in the browser's store. */
  store(changes: Partial<Work>): void {
    this.work = { ...this.work, ...changes };
    try {
      this.stored = storeWork(this.work, this.stored);
      this.#isTextStored = true;
      void this.#storeFiles(this.stored.id);
    } catch (error) {
      this.#isTextStored = false;
      this.say(`${STORE_REFUSED} ${messageOf(error)}`, true);
    }
    this.notify();
  }

  async #storeFiles(id: string): Promise<void> {
    const { files } = this;
    const last = this.#filesGiven;
    if (Object.keys(files).length === 0 || (last?.id === id && last.files === files && last.state !== "refused"))
      return;
    const given: typeof last = { id, files, state: "waiting" };
    this.#filesGiven = given;
    try {
      await storeFiles(id, files);
      given.state = "stored";
    } catch (error) {
      given.state = "refused";
      this.say(`${STORE_REFUSED} ${messageOf(error)}`, true);
    }
  }

  /** Works out all that the editor's panels show of the scene as it now is. */
  #analyse(): void {
    const isEditing = this.choices.mode === "edit";
    this.outline = isEditing ? this.editor.outline : [];
    this.profile = isEditing ? this.editor.profile() : null;
    this.isChecking = isEditing;
    if (isEditing) this.#checker.ask({ work: this.work, files: this.files });
    else this.#checker.cancel();
    this.notify();
  }
}
