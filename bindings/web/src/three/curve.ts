import type * as THREE from "three";

import type { TrackEntry, Vec3 } from "../api.js";

/** A curve is sampled about this many metres apart. */
const SPACING = 2;
const FEWEST_SPANS = 64;
const MOST_SPANS = 20_000;
/** A curve whose ends are within this many metres of each other is closed. */
const CLOSING_GAP = 1e-3;
/** three.js spaces points by a table of lengths, which is given this many rows for each span. */
const ROWS_PER_SPAN = 8;
/** Each metre and each degree is rounded to one of this many steps. */
const STEPS = 2 ** 20;

/** Browsers differ in the last bits of `Math.pow` and `Math.sin`. Without those bits, they all make the same track. */
function rounded(number: number): number {
  return Math.round(number * STEPS) / STEPS + 0;
}

/** All of a track but its line. */
export interface CurveOptions extends Omit<TrackEntry, "points" | "pieces"> {
  /** Gives the bank in degrees at each `share` of the curve's length, from 0 to 1. At 180 the road is upside down. */
  bankAt?: (share: number) => number;
}

/**
 * A track along a `curve`, for `addTrack`. It is a road unless the `rest` gives another `kind`, and it is closed if the
 * curve is.
 */
export function trackFromCurve(curve: THREE.Curve<THREE.Vector3>, { bankAt, ...rest }: CurveOptions = {}): TrackEntry {
  const spans = Math.min(Math.max(Math.ceil(curve.getLength() / SPACING), FEWEST_SPANS), MOST_SPANS);
  const { arcLengthDivisions } = curve;
  curve.arcLengthDivisions = spans * ROWS_PER_SPAN;
  curve.updateArcLengths();
  const points = Array.from({ length: spans + 1 }, (_, index) => curve.getPointAt(index / spans));
  curve.arcLengthDivisions = arcLengthDivisions;
  curve.updateArcLengths();

  const endsMeet = curve.getPoint(0).distanceTo(curve.getPoint(1)) < CLOSING_GAP;
  const closed = rest.closed ?? endsMeet;
  if (closed && endsMeet) points.pop();
  const places = points.map(({ x, y, z }): Vec3 => [rounded(x), rounded(y), rounded(z)]);
  return {
    ...rest,
    closed,
    points: bankAt ? places.map((at, index) => ({ at, bank: rounded(bankAt(index / spans)) })) : places,
  };
}
