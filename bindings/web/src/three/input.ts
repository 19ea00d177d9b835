import { type Controls, KeyRamps } from "../api.js";
import { addTouchButtons } from "./touch.js";

export interface PlayerInputOptions {
  /** Where to put buttons on a touch screen. They go over the whole page by default, and `null` gives none. */
  touchParent?: HTMLElement | null;
}

/** The buttons of a gamepad that has the standard mapping, by their names here. */
const PAD_BUTTONS = [
  ...["PadSouth", "PadEast", "PadWest", "PadNorth", "PadLeftBumper", "PadRightBumper"],
  ...["PadLeftTrigger", "PadRightTrigger", "PadSelect", "PadStart", "PadLeftStick", "PadRightStick"],
  ...["PadUp", "PadDown", "PadLeft", "PadRight"],
];
const LEFT_TRIGGER = PAD_BUTTONS.indexOf("PadLeftTrigger");
const RIGHT_TRIGGER = PAD_BUTTONS.indexOf("PadRightTrigger");
/** A stick that is nearer than this to its middle is at rest. */
const DEAD_ZONE = 0.1;
/** The keys that would scroll the page. */
const SCROLLING_KEYS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Space"];
/** Keys that are pressed in one of these are for that, and not for driving. */
const TYPING_PLACES = "input, textarea, select, [contenteditable=true], dialog";

function stick(pad: Gamepad, axis: number): number {
  const value = pad.axes[axis] ?? 0;
  return (Math.sign(value) * Math.max(Math.abs(value) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE);
}

/**
 * The keyboard, gamepads and a touch screen, as a vehicle's controls.
 *
 * W, A, S and D or the arrows drive. Space is the handbrake or the drift, Shift boosts, J jumps and G grinds. Q and E
 * slide and roll, I and K pitch, V is the clutch and B attacks. Z and X change gear, and are a hovercraft's air brakes.
 * H and F switch hovering and flying.
 */
export class PlayerInput {
  readonly #ramps = new KeyRamps();
  readonly #listeners = new AbortController();
  /** The keys and the touch buttons that are down. */
  readonly #keys = new Set<string>();
  /** Those that have gone down since the last `read`. */
  #newKeys = new Set<string>();
  #held = new Set<string>();
  #pressed = new Set<string>();
  #isHovering = false;
  #isFlying = false;

  constructor({ touchParent = document.body }: PlayerInputOptions = {}) {
    const { signal } = this.#listeners;
    addEventListener("keydown", (event) => this.#onKeyDown(event), { signal });
    addEventListener("keyup", (event) => this.#setKey(event.code, false), { signal });
    addEventListener("blur", () => this.#keys.clear(), { signal });
    if (touchParent && matchMedia("(pointer: coarse)").matches) {
      addTouchButtons(touchParent, (code, isDown) => this.#setKey(code, isDown), signal);
    }
  }

  #onKeyDown(event: KeyboardEvent): void {
    const isTyping = event.target instanceof Element && event.target.closest(TYPING_PLACES) !== null;
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (SCROLLING_KEYS.includes(event.code)) event.preventDefault();
    if (!event.repeat) this.#setKey(event.code, true);
  }

  #setKey(code: string, isDown: boolean): void {
    if (isDown) {
      this.#keys.add(code);
      this.#newKeys.add(code);
    } else {
      this.#keys.delete(code);
    }
  }

  /** Whether any of these was down at the last `read`. Each is a key's `code`, or a button such as `"PadStart"`. */
  isHeld(...codes: string[]): boolean {
    return codes.some((code) => this.#held.has(code));
  }

  /** Whether any of these went down between the last `read` and the one before. */
  wasPressed(...codes: string[]): boolean {
    return codes.some((code) => this.#pressed.has(code));
  }

  /** The controls for a frame of so many `seconds`. Call it once a frame. A tap within the frame counts. */
  read(seconds: number): Controls {
    // A page that is not served securely has no gamepads.
    const pads = "getGamepads" in navigator ? navigator.getGamepads().filter((pad) => pad !== null) : [];
    const buttons = PAD_BUTTONS.filter((_, index) => pads.some((pad) => pad.buttons[index]?.pressed));
    this.#pressed = new Set([...this.#newKeys, ...buttons.filter((button) => !this.#held.has(button))]);
    this.#held = new Set([...this.#keys, ...this.#newKeys, ...buttons]);
    this.#newKeys = new Set();
    if (this.wasPressed("KeyH", "PadDown")) this.#isHovering = !this.#isHovering;
    if (this.wasPressed("KeyF", "PadUp")) this.#isFlying = !this.#isFlying;

    const controls = this.#ramps.follow(this.#digitalControls(), seconds);
    for (const pad of pads) {
      controls.throttle += (pad.buttons[RIGHT_TRIGGER]?.value ?? 0) - (pad.buttons[LEFT_TRIGGER]?.value ?? 0);
      controls.steer += stick(pad, 0);
      controls.pitch += stick(pad, 1);
      controls.strafe += stick(pad, 2);
      controls.roll += stick(pad, 2);
    }
    return controls;
  }

  /** The controls that keys and buttons give, each of which is on or off. */
  #digitalControls(): Partial<Controls> {
    const held = (...codes: string[]): number => Number(this.isHeld(...codes));
    return {
      throttle: held("KeyW", "ArrowUp") - held("KeyS", "ArrowDown"),
      steer: held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft"),
      strafe: held("KeyE") - held("KeyQ"),
      roll: held("KeyE") - held("KeyQ"),
      pitch: held("KeyK") - held("KeyI"),
      shift: held("KeyX", "PadRightBumper") - held("KeyZ", "PadLeftBumper"),
      leftBrake: held("KeyZ", "PadLeftBumper"),
      rightBrake: held("KeyX", "PadRightBumper"),
      handbrake: held("Space", "PadWest"),
      boost: held("ShiftLeft", "ShiftRight", "PadEast"),
      clutch: held("KeyV", "PadLeftStick"),
      jump: this.isHeld("KeyJ", "PadSouth"),
      grind: this.isHeld("KeyG", "PadNorth"),
      attack: this.isHeld("KeyB", "PadRightStick"),
      hover: this.#isHovering,
      fly: this.#isFlying,
    };
  }

  /** Stops listening, and takes away the touch buttons. */
  dispose(): void {
    this.#listeners.abort();
    this.#ramps.free();
  }
}
