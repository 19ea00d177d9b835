import { type ReactNode, type Ref, useMemo, useRef } from "react";
import type * as THREE from "three";

import type * as api from "../api.js";
import { addLevel, type CurveOptions, trackFromCurve } from "../three/index.js";
import { useChange, useMember, useModel } from "./member.js";
import { useEvents } from "./world.js";

export interface LevelProps extends Omit<api.LevelOptions, "position" | "rotation" | "scale" | "up"> {
  /** The meshes. To read them again after they change, give the level another `key`. */
  children: ReactNode;
  ref?: Ref<api.Prop | null>;
}

/** Makes the meshes inside it into ground and walls. */
export function Level({ children, ref, ...options }: LevelProps): ReactNode {
  const group = useRef<THREE.Group>(null);
  useMember((simulation) => addLevel(simulation, group.current as THREE.Group, options), options, ref);
  return <group ref={group}>{children}</group>;
}

export interface TrackProps extends Omit<api.TrackEntry, "curve" | "file"> {
  /** The curve to follow, in place of `points` or `pieces`. */
  curve?: THREE.Curve<THREE.Vector3>;
  /** Gives the bank in degrees at each share of the `curve`. Keep it the same function from one render to the next. */
  bankAt?: CurveOptions["bankAt"];
  ref?: Ref<api.Track | null>;
}

/** A road, a rail, a coaster's track or a guide. A change reshapes it under whatever is on it. */
export function Track({ curve, bankAt, ref, ...rest }: TrackProps): ReactNode {
  const line = useMemo(() => curve && trackFromCurve(curve, { bankAt }), [curve, bankAt]);
  const entry = { ...line, ...rest };
  const track = useMember((simulation) => simulation.addTrack(entry), null, ref);
  useChange(entry, () => track?.simulation.isFreed === false && track.reshape(entry));
  return null;
}

export interface PropProps extends api.PropOptions {
  /** Your own model, in place of the default look. */
  children?: ReactNode;
  ref?: Ref<api.Prop | null>;
}

/** A collider or a loose body. */
export function Prop({ children, ref, ...options }: PropProps): ReactNode {
  const prop = useMember((simulation) => simulation.addProp(options), options, ref);
  return <group ref={useModel(children ? prop : null)}>{children}</group>;
}

export interface SensorProps extends api.SensorOptions {
  onEnter?: (thing: api.Vehicle | api.Prop) => void;
  onExit?: (thing: api.Vehicle | api.Prop) => void;
  ref?: Ref<api.Sensor | null>;
}

/** A volume that says which vehicles and loose props cross it. */
export function Sensor({ onEnter, onExit, ref, ...options }: SensorProps): ReactNode {
  const sensor = useMember((simulation) => simulation.addSensor(options), options, ref);
  useEvents((event) => {
    if (event.sensor === sensor) (event.type === "sensor_entered" ? onEnter : onExit)?.(event.thing);
  });
  return null;
}
