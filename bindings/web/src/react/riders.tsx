import { useFrame, useThree } from "@react-three/fiber";
import { createContext, type ReactNode, type Ref, useContext, useEffect, useRef } from "react";

import type * as api from "../api.js";
import { ChaseCamera, PlayerInput, setPose } from "../three/index.js";
import { useChange, useMember, useModel } from "./member.js";
import { PRIORITY, useEvents } from "./world.js";

type Rider = api.Vehicle | api.Train;

const RiderContext = createContext<Rider | null>(null);

interface RiderProps extends api.VehicleOptions {
  /** Has the canvas's camera chase this, or ride on board. */
  camera?: "chase" | "onBoard";
  /** Is called with each event of this one. */
  onEvent?: (event: api.SimulationEvent) => void;
}

export interface VehicleProps extends RiderProps {
  /** Whether the keyboard, gamepads and a touch screen drive it. */
  player?: boolean;
  /** Your own model of the hull, with a {@link Wheel} for each of your own wheels. */
  children?: ReactNode;
  ref?: Ref<api.Vehicle | null>;
}

/** A vehicle. A change to a value in `set` tunes it as it runs, and any other change starts it again. */
export function Vehicle({ player = false, camera, onEvent, set, children, ref, ...options }: VehicleProps): ReactNode {
  const vehicle = useMember((simulation) => simulation.addVehicle({ ...options, set }), [options, keysOf(set)], ref);
  useTuning(vehicle, set);
  usePlayer(player ? vehicle : null);
  useCamera(vehicle, camera);
  useEvents(onEvent && ((event) => event.vehicle === vehicle && onEvent(event)));
  return (
    <RiderContext value={vehicle}>
      <group ref={useModel(children ? vehicle : null)}>{children}</group>
    </RiderContext>
  );
}

export interface TrainProps extends RiderProps {
  /** A {@link Car} for each of your own cars. */
  children?: ReactNode;
  ref?: Ref<api.Train | null>;
}

/** A roller coaster's train. */
export function Train({ camera, onEvent, set, children, ref, ...options }: TrainProps): ReactNode {
  const train = useMember((simulation) => simulation.addTrain({ ...options, set }), [options, keysOf(set)], ref);
  useTuning(train, set);
  useCamera(train, camera);
  useEvents(onEvent && ((event) => event.train === train && onEvent(event)));
  return <RiderContext value={train}>{children}</RiderContext>;
}

interface PartProps {
  /** Which one this is, from 0. */
  index: number;
  children: ReactNode;
}

/** Your own model of one wheel of the enclosing {@link Vehicle}. It should turn about X. */
export function Wheel({ index, children }: PartProps): ReactNode {
  return <group ref={useModel(useContext(RiderContext), { wheel: index })}>{children}</group>;
}

/** Your own model of one car of the enclosing {@link Train}. */
export function Car({ index, children }: PartProps): ReactNode {
  return <group ref={useModel(useContext(RiderContext), { car: index })}>{children}</group>;
}

/** Whether a `rider` is still in its simulation. A frame can come between its removal and the next render. */
function isPresent(rider: Rider | null): rider is Rider {
  if (!rider || rider.simulation.isFreed) return false;
  return [...rider.simulation.vehicles, ...rider.simulation.trains].includes(rider);
}

/** The keys of some `settings`, without their values. A tuning can change a setting, but cannot take one back. */
function keysOf(settings: unknown): unknown {
  if (typeof settings !== "object" || settings === null) return 0;
  return Object.entries(settings).flatMap(([key, value]) => (value === undefined ? [] : [key, keysOf(value)]));
}

function useTuning(rider: Rider | null, set: api.Settings = {}): void {
  useChange(set, () => isPresent(rider) && rider.tune(set));
}

function usePlayer(vehicle: api.Vehicle | null): void {
  const input = useRef<PlayerInput>(null);
  useEffect(() => {
    if (!vehicle) return;
    const made = new PlayerInput();
    input.current = made;
    return () => {
      input.current = null;
      made.dispose();
    };
  }, [vehicle]);
  useFrame((_, seconds) => {
    if (input.current && isPresent(vehicle)) vehicle.setControls(input.current.read(seconds));
  }, PRIORITY.input);
}

function useCamera(rider: Rider | null, kind: RiderProps["camera"]): void {
  const camera = useThree((state) => state.camera);
  const chase = useRef<ChaseCamera>(null);
  useEffect(() => {
    if (!rider || kind !== "chase") return;
    const made = new ChaseCamera(camera, rider);
    chase.current = made;
    return () => {
      chase.current = null;
      made.free();
    };
  }, [camera, rider, kind]);
  useFrame((_, seconds) => {
    if (!kind || !isPresent(rider)) return;
    if (kind === "onBoard") setPose(camera, rider.view());
    else chase.current?.update(seconds);
  }, PRIORITY.afterPhysics);
}
