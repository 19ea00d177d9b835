/**
 * All of `trackbound`, and also importers, exports, checks, saved games, recordings and the editor. It is a larger
 * download, and its physics runs faster. Call this module's `init`, in place of the other.
 * @module
 */

import { load, type WasmSource } from "../engine.js";
import * as tools from "../generated/tools.js";

export * from "../api.js";
export type {
  ChannelOutline,
  EditorStatus,
  Item,
  ItemField,
  PieceOutline,
  PointOutline,
  Profile,
  Sample,
  SettingInfo,
  SettingsGroup,
  TrackOutline,
} from "../generated/readings.js";
export { type CurveEdit, Editor, type Playback, type SettingValue } from "./editor.js";
export {
  builtInScenes,
  check,
  type Exported,
  exportTracks,
  type Fault,
  type Files,
  loadGame,
  type OpenOptions,
  openScene,
  report,
  saveGame,
} from "./files.js";
export { saveBestLap, finishRecording, Ghost, recordLaps, replay, type Replay, startRecording } from "./recordings.js";

/** Loads the WebAssembly that has the tools. It is safe to call again. */
export function init(source: WasmSource = new URL("../generated/tools_bg.wasm", import.meta.url)): Promise<void> {
  return load(tools, source, true);
}
