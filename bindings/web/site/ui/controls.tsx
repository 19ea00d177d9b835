// The small controls that the panels are made of.

import { type PointerEvent, type ReactNode, useEffect, useRef, useState } from "react";

/** A number is shown with at most this many significant digits. */
const SHOWN_DIGITS = 6;
/** A drag of a number's label by this many pixels changes it by about its own size. */
const PIXELS_PER_DOUBLING = 200;

interface SegmentsProps<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

/** A row of buttons, of which one is chosen. */
export function Segments<T extends string>({ label, options, value, onChange }: SegmentsProps<T>): ReactNode {
  return (
    <div className="segments" role="group" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <button key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
        </button>
      ))}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  /** Each option's value and its text. */
  options: (readonly [string, string])[];
  value: string;
  onChange: (value: string) => void;
}

/** A drop-down list, which gives the keys back to the game once something is chosen. */
export function Choice({ label, options, value, onChange }: ChoiceProps): ReactNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => {
        onChange(currentTarget.value);
        currentTarget.blur();
      }}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** A button that opens a list. Any click closes that again. */
export function Menu({ title, children }: { title: ReactNode; children: () => ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const listeners = new AbortController();
    const { signal } = listeners;
    addEventListener("click", (event) => opener.current?.contains(event.target as Node) || setOpen(false), { signal });
    addEventListener("keydown", (event) => event.key === "Escape" && setOpen(false), { signal });
    return () => listeners.abort();
  }, []);
  return (
    <div className="menu">
      <button ref={opener} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {title}
      </button>
      {isOpen && <div className="popup">{children()}</div>}
    </div>
  );
}

interface NumberFieldProps {
  label: string;
  /** The number, or `null` while that is left to its default. */
  value: number | null;
  unit?: string;
  range?: readonly [number, number];
  isWhole?: boolean;
  /** Takes a new value. It is one of a drag unless it `isLast`. */
  onChange: (value: number, isLast: boolean) => void;
}

function shown(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(SHOWN_DIGITS)));
}

/** A number that can be typed, or changed by dragging its label sideways. */
export function NumberField({ label, value, unit, range, isWhole = false, onChange }: NumberFieldProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const grabbed = useRef<{ x: number; value: number; last: number }>(null);
  const [least, most] = range ?? [-Infinity, Infinity];

  const drag = (event: PointerEvent): void => {
    const start = grabbed.current;
    if (!start) return;
    const size = Math.abs(start.value) || Math.min(most - least, 10);
    const step = Math.max(10 ** Math.round(Math.log10(size / PIXELS_PER_DOUBLING)), isWhole ? 1 : 0);
    const steps = Math.round(((event.clientX - start.x) * size) / PIXELS_PER_DOUBLING / step);
    const next = Number(shown(Math.min(Math.max(start.value + steps * step, least), most)));
    if (next !== start.last) onChange(next, false);
    start.last = next;
  };
  const release = (): void => {
    if (grabbed.current && grabbed.current.last !== grabbed.current.value) onChange(value ?? 0, true);
    grabbed.current = null;
  };
  const commit = (): void => {
    const number = Number(typed?.replace("−", "-"));
    if (typed?.trim() && Number.isFinite(number)) onChange(number, true);
    setTyped(null);
  };
  return (
    <div className="field">
      <span
        className="scrub"
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          grabbed.current = { x: event.clientX, value: value ?? 0, last: value ?? 0 };
        }}
        onPointerMove={drag}
        onLostPointerCapture={release}
      >
        {label} {unit && <small>{unit}</small>}
      </span>
      <input
        aria-label={label}
        placeholder={value === null ? "default" : undefined}
        value={typed ?? (value === null ? "" : shown(value))}
        onChange={(event) => setTyped(event.currentTarget.value)}
        onBlur={commit}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
    </div>
  );
}

/** A part of a panel that opens and closes. What is inside is made only while it is open. */
export function Fold({
  title,
  isOpen = false,
  children,
}: {
  title: ReactNode;
  isOpen?: boolean;
  children: () => ReactNode;
}): ReactNode {
  const [isToggled, setToggled] = useState(false);
  const isShown = isOpen !== isToggled;
  return (
    <div className="fold">
      <button className="fold-title" aria-expanded={isShown} onClick={() => setToggled(!isToggled)}>
        {title}
      </button>
      {isShown && <div className="fold-body">{children()}</div>}
    </div>
  );
}
