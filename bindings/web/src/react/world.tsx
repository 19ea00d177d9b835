import { useFrame } from "@react-three/fiber";
import { createContext, type ReactNode, useContext, useEffect, useState } from "react";

import { init, type SceneEntry, Simulation, type SimulationEvent, TrackboundError } from "../index.js";
import { SimulationView } from "../three/index.js";
import { encode } from "../values.js";

/**
 * When each step of a frame runs. All come before a game's own `useFrame`, which has priority 0.
 * @internal
 */
export const PRIORITY = { input: -3, physics: -2, afterPhysics: -1 };

const ViewContext = createContext<SimulationView | null>(null);

/** @internal */
export function useView(): SimulationView {
  const view = useContext(ViewContext);
  if (!view) throw new TrackboundError("this must be inside a <World>");
  return view;
}

/** The simulation of the enclosing {@link World}. */
export function useSimulation(): Simulation {
  return useView().simulation;
}

/** Calls a `listener` with each event of the enclosing {@link World}. */
export function useEvents(listener: ((event: SimulationEvent) => void) | undefined): void {
  const simulation = useSimulation();
  useFrame(() => {
    if (listener && !simulation.isFreed) for (const event of simulation.events) listener(event);
  }, PRIORITY.afterPhysics);
}

export interface WorldProps {
  /** What the world starts with: a scene's TOML, or the same keys as an object. It starts again if this changes. */
  scene?: string | SceneEntry;
  /** The ticks in each second, which are 60 by default. */
  hz?: number;
  /** Whether time stands still. */
  paused?: boolean;
  children?: ReactNode;
}

/** Loads the WebAssembly, and runs and draws a simulation. Its children appear once that is ready. */
export function World({ scene = {}, hz, paused = false, children }: WorldProps): ReactNode {
  const [view, setView] = useState<SimulationView | null>(null);
  const [failure, setFailure] = useState<Error | null>(null);
  const description = encode(scene);

  useEffect(() => {
    let made: SimulationView | undefined;
    let isWanted = true;
    const start = (): void => {
      if (!isWanted) return;
      const given = JSON.parse(description) as string | SceneEntry;
      made = new SimulationView(
        typeof given === "string" ? Simulation.fromScene(given, { hz }) : new Simulation(given, { hz }),
      );
      setView(made);
    };
    init().then(start).catch(setFailure);
    return () => {
      isWanted = false;
      made?.dispose();
      made?.simulation.free();
    };
  }, [description, hz]);

  useFrame((_, seconds) => {
    if (view && !view.simulation.isFreed) view.advance(paused ? 0 : seconds);
  }, PRIORITY.physics);

  if (failure) throw failure;
  if (!view) return null;
  return (
    <ViewContext key={view.id} value={view}>
      <primitive object={view} />
      {children}
    </ViewContext>
  );
}
