// The keys and the buttons that are not a vehicle's controls.

import type { PlayerInput } from "trackbound/three";

import type { CameraKind, Studio } from "../state/studio";

export const CAMERAS: Record<CameraKind, string> = { chase: "Chase", board: "On board", orbit: "Orbit", side: "Side" };

/** What the help lists: each action, with its keys and its buttons. */
export const HELP = [
  ["Drive, brake", "W S, or arrows", "Triggers"],
  ["Steer", "A D, or arrows", "Left stick"],
  ["Drift, boost", "Space, Shift", "West, East"],
  ["Jump, grind", "J, G", "South, North"],
  ["Slide, hop, roll", "Q E", "Right stick"],
  ["Pitch, wheelie", "I K", "Left stick"],
  ["Gears, air brakes", "Z X", "Bumpers"],
  ["Clutch, attack", "V, B", "Press sticks"],
  ["Hover, fly", "H, F", "Pad down, up"],
  ["Respawn, restart", "R, T", "Select"],
  ["Rewind", "Backspace", "Pad left"],
  ["Pause, step, slow", "P, N, M", "Start"],
  ["Camera, autopilot", "C, O", "Pad right"],
] as const;

/** Runs a frame of so many `seconds`, as the player's `input` says. */
export function obey(studio: Studio, input: PlayerInput, seconds: number): void {
  const controls = input.read(seconds);
  const { isAutomatic, isPaused, isSlow } = studio.editor.status;
  const { camera, mode, track, point } = studio.choices;
  const on = (codes: string[], act: Parameters<Studio["attempt"]>[0]): void => {
    if (input.wasPressed(...codes)) studio.attempt(act);
  };
  on(["KeyP", "PadStart"], (editor) => editor.setPlayback({ isPaused: !isPaused }));
  on(["KeyM"], (editor) => editor.setPlayback({ isSlow: !isSlow }));
  on(["KeyO"], (editor) => editor.setPlayback({ isAutomatic: !isAutomatic }));
  on(["KeyR", "PadSelect"], (editor) => editor.respawn());
  on(["KeyT"], (editor) => editor.restart());
  on(["KeyN"], (editor) => {
    editor.setPlayback({ isPaused: true });
    editor.step();
  });
  on(["KeyC", "PadRight"], () => {
    const kinds = Object.keys(CAMERAS) as CameraKind[];
    studio.choose({ camera: kinds[(kinds.indexOf(camera) + 1) % kinds.length] });
  });
  if (mode === "edit" && point !== null) on(["Delete"], () => removePoint(studio, track, point));
  if (isAutomatic && controls.throttle !== 0) studio.attempt((editor) => editor.setPlayback({ isAutomatic: false }));

  if (input.isHeld("Backspace", "PadLeft")) studio.editor.rewind(seconds);
  else studio.editor.play(controls, seconds);
}

export function removePoint(studio: Studio, track: number, point: number): void {
  if (studio.edit((editor) => editor.remove(`track.${track}.points`, point))) studio.choose({ point: null });
}
