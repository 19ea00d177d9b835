// The speed, the g and the laps.

import { type ReactNode, useEffect, useReducer } from "react";
import type { LapState } from "trackbound/tools";

import type { Studio } from "../state/studio";
import { subjectOf } from "../view/cameras";

export const KMH_PER_MS = 3.6;
/** The dials are drawn again after this many milliseconds. */
const REFRESH = 80;

function stopwatch(seconds: number): string {
  const hundredths = Math.round(Math.max(seconds, 0) * 100);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

function Reading({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="reading">
      <small>{label}</small>
      <b>{children}</b>
    </div>
  );
}

export function Dials({ studio }: { studio: Studio }): ReactNode {
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(refresh, REFRESH);
    return () => clearInterval(timer);
  }, []);

  const { simulation, status } = studio.editor;
  const state = subjectOf(simulation)?.state;
  if (!state) return null;
  const vehicle = "wheels" in state ? state : null;
  const gForce = "seats" in state ? (state.seats[studio.choices.seat] ?? state.seats[0])?.gForce : state.gForce;
  const speed = vehicle ? Math.hypot(...vehicle.velocity) : Math.abs(state.speed);
  const hint = vehicle && status.isAutomatic && studio.choices.mode === "drive";
  return (
    <>
      {simulation.countdown > 0 && <div className="countdown">{Math.ceil(simulation.countdown)}</div>}
      {vehicle?.laps?.isWrongWay && <div className="hint">Wrong way</div>}
      {"isDwelling" in state && state.isDwelling && <div className="hint">Waiting in the station</div>}
      {hint && <div className="hint">Press ▲ to take the wheel</div>}
      <div className="dials">
        <div className="speed">
          <b data-dial="speed">{(KMH_PER_MS * speed).toFixed(0)}</b>
          <small>km/h</small>
        </div>
        {vehicle?.gear != null && <Reading label="Gear">{vehicle.gear < 0 ? "R" : vehicle.gear}</Reading>}
        <Reading label="Vertical">{gForce?.vertical.toFixed(1)} g</Reading>
        {vehicle?.laps ? (
          <Laps studio={studio} laps={vehicle.laps} />
        ) : (
          <Reading label="Lateral">{Math.abs(gForce?.lateral ?? 0).toFixed(1)} g</Reading>
        )}
      </div>
    </>
  );
}

function Laps({ studio, laps }: { studio: Studio; laps: LapState }): ReactNode {
  const { standings } = studio.editor.simulation;
  const { gap, opponents } = studio.editor.status;
  return (
    <>
      <Reading label={`Lap ${laps.done + 1}`}>{stopwatch(laps.running)}</Reading>
      {laps.best !== null && <Reading label="Best">{stopwatch(laps.best)}</Reading>}
      {gap !== null && <Reading label="Gap">{(gap < 0 ? "−" : "+") + Math.abs(gap).toFixed(2)}</Reading>}
      {opponents > 0 && (
        <Reading label="Place">
          {standings.findIndex((vehicle) => vehicle.id === 0) + 1}/{standings.length}
        </Reading>
      )}
    </>
  );
}
