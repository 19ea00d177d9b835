// The editor's marks over the view: the tracks' points, the riders, the faults' numbers, and a piece or a stretch.

import * as THREE from "three";
import type { Vec3 } from "trackbound/tools";

import type { Studio } from "../state/studio";
import { sample } from "./lines";

const SVG = "http://www.w3.org/2000/svg";
/** A point is not shown if it is within this many pixels of the one before it. Zooming in shows more. */
const POINT_GAP = 14;
const MOST_POINTS = 400;
const MOST_FAULTS = 40;
/** A piece is marked by a line through this many places. */
const PIECE_SAMPLES = 80;

/** Where a `position` in the world is in a view of some `size`, in pixels. It is `null` if that is out of view. */
export function toScreen(position: Vec3, camera: THREE.Camera, size: THREE.Vector2): THREE.Vector2 | null {
  const { x, y, z } = new THREE.Vector3(...position).project(camera);
  const isInView = Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= 1;
  return isInView ? new THREE.Vector2((1 + x) / 2, (1 - y) / 2).multiply(size) : null;
}

function setAttributes(element: Element, attributes: Record<string, string | number>): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/** Gives a `group` one child for each of some `items`, and reuses those that it has. */
function show<T>(group: Element, tag: string, items: T[], update: (element: Element, item: T) => void): void {
  while (group.children.length > items.length) group.lastChild?.remove();
  items.forEach((item, index) =>
    update(group.children[index] ?? group.appendChild(document.createElementNS(SVG, tag)), item),
  );
}

export class Markers {
  readonly element = document.createElementNS(SVG, "svg");
  /** The line of the stretch that is being laid. */
  stretch: Vec3[] = [];
  readonly #line = this.element.appendChild(document.createElementNS(SVG, "polyline"));
  readonly #riders = this.element.appendChild(document.createElementNS(SVG, "g"));
  readonly #pins = this.element.appendChild(document.createElementNS(SVG, "g"));
  readonly #numbers = this.element.appendChild(document.createElementNS(SVG, "g"));
  readonly #points = this.element.appendChild(document.createElementNS(SVG, "g"));

  constructor() {
    this.element.classList.add("markers");
  }

  update({ editor, outline, faults, choices }: Studio, camera: THREE.Camera, size: THREE.Vector2): void {
    const points: { track: number; index: number; at: THREE.Vector2; isChosen: boolean }[] = [];
    for (const [track, { points: own }] of (choices.tool === null ? outline : []).entries()) {
      for (const { index, position } of own) {
        const at = toScreen(position, camera, size);
        const isChosen = track === choices.track && index === choices.point;
        const isClear = at && points.length < MOST_POINTS && (points.at(-1)?.at.distanceTo(at) ?? Infinity) > POINT_GAP;
        if (at && (isChosen || isClear)) points.push({ track, index, at, isChosen });
      }
    }
    show(this.#points, "circle", points, (circle, { track, index, at, isChosen }) => {
      const look = { class: isChosen ? "point chosen" : "point", r: 7 };
      setAttributes(circle, { ...look, cx: at.x, cy: at.y, "data-track": track, "data-point": index });
    });

    const isOverview = choices.camera === "orbit" || choices.camera === "side";
    const { vehicles, trains } = editor.simulation;
    const riders = (isOverview ? [...vehicles, ...trains] : []).flatMap((rider, index) => {
      const at = toScreen(rider.view().position, camera, size);
      return at ? { cx: at.x, cy: at.y, r: 9, class: index === 0 ? "rider first" : "rider second" } : [];
    });
    show(this.#riders, "circle", riders.reverse(), setAttributes);

    const pins = (choices.mode === "edit" ? faults.slice(0, MOST_FAULTS) : []).flatMap(({ position }, index) => {
      const at = position && toScreen(position, camera, size);
      return at ? { transform: `translate(${at.x} ${at.y})`, number: String(index + 1) } : [];
    });
    show(this.#pins, "path", pins, (pin, { transform }) => {
      setAttributes(pin, { transform, class: "pin", d: "M0 0L-7 -13A10 10 0 1 1 7 -13Z" });
    });
    show(this.#numbers, "text", pins, (text, { transform, number }) => {
      setAttributes(text, { transform, y: -16 });
      if (text.textContent !== number) text.textContent = number;
    });

    const span = outline[choices.track]?.pieces[choices.piece ?? -1]?.span;
    const track = span && editor.simulation.tracks[choices.track];
    const marked = track ? sample(track, ...span, PIECE_SAMPLES).map(({ position }) => position) : this.stretch;
    const line = marked.flatMap((position) => toScreen(position, camera, size)?.toArray() ?? []);
    setAttributes(this.#line, { points: line.join() });
  }
}
