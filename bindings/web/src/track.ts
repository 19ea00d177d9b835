import { TrackboundError } from "./error.js";
import type { Place, TrackFrame, ZoneInfo } from "./generated/readings.js";
import type { TrackEntry } from "./generated/scene.js";
import { type MeshData, takeMeshes } from "./mesh.js";
import type { TrackInfo } from "./roster.js";
import type { Simulation } from "./simulation.js";
import { decode, encode, finite, reachOf, text, type Vec3, type Vec3Like } from "./values.js";

/** The place on a track that is nearest to a point. */
export interface Nearest {
  track: Track;
  /** Where the point is, in the track's own coordinates. */
  place: Place;
  /** The track's surface under the point. */
  surface: TrackFrame;
}

/** A road, a rail, a coaster's track or a guide. Distances are in metres along it, and wrap round one that is closed. */
export class Track {
  /** The simulation that the track is in. */
  readonly simulation: Simulation;

  /** @internal */
  constructor(simulation: Simulation) {
    this.simulation = simulation;
  }

  /** The track's index in the simulation's `tracks`, by which events and states name it. */
  get index(): number {
    const index = this.simulation.tracks.indexOf(this);
    if (index < 0) throw new TrackboundError("this track has been removed from its simulation");
    return index;
  }

  get #info(): TrackInfo {
    return this.simulation.roster.tracks[this.index] as TrackInfo;
  }

  get name(): string {
    return this.#info.name;
  }

  get kind(): NonNullable<TrackEntry["kind"]> {
    return this.#info.kind;
  }

  /** The length, in metres. */
  get length(): number {
    return this.#info.length;
  }

  /** Whether the track's end joins its start. */
  get isClosed(): boolean {
    return this.#info.isClosed;
  }

  /** The track's zones, in the order by which events name them. */
  get zones(): readonly ZoneInfo[] {
    return this.#info.zones;
  }

  /** The track's centre line at a `distance`. */
  frame(distance: number): TrackFrame {
    return this.simulation.read((world) => world.frame(this.index, finite("distance", distance))) as TrackFrame;
  }

  /** The surface at a `distance`, `offset` metres to the right of the centre line and `height` metres over it. */
  surface(distance: number, offset = 0, height = 0): TrackFrame {
    const place = [finite("distance", distance), finite("offset", offset), finite("height", height)] as const;
    return this.simulation.read((world) => world.surface(this.index, ...place)) as TrackFrame;
  }

  /** The x, y and z of the centre line at each of some `distances`. */
  positions(distances: ArrayLike<number>): Float64Array {
    const checked = Float64Array.from(distances, (distance) => finite("distance", distance));
    return this.simulation.handle.use((world) => world.track_positions(this.index, checked));
  }

  /** A vector towards the middle of the bend at a `distance`, whose length is 1 over the bend's radius. */
  curvature(distance: number): Vec3 {
    return [
      ...this.simulation.handle.use((world) => world.curvature(this.index, finite("distance", distance))),
    ] as Vec3;
  }

  /** The width at a `distance`, in metres. */
  width(distance: number): number {
    return this.simulation.handle.use((world) => world.track_width(this.index, finite("distance", distance)));
  }

  /** The distance of a named point or piece, or of an `anchor` such as `"hairpin + 20"`. */
  locate(anchor: string): number {
    return this.simulation.handle.use((world) => world.locate(this.index, text("anchor", anchor)));
  }

  /** The place on this track that is nearest to a `point`, if that is within `reach` metres. */
  nearest(point: Vec3Like, reach = Infinity): Nearest | null {
    return findNearest(this.simulation, point, reach, this.index);
  }

  /** The track's road, barriers and strips, or its rails, in world space. */
  meshes(): MeshData[] {
    return takeMeshes(this.simulation.handle.use((world) => world.track_meshes(this.index)));
  }

  /** Gives the track another shape, under whatever is on it. */
  reshape(entry: TrackEntry): void {
    this.simulation.changeTracks((world) => world.reshape_track(this.index, encode(entry)));
  }

  /** Takes the track away. It does nothing if that is gone already. */
  remove(): void {
    if (this.simulation.isFreed || !this.simulation.tracks.includes(this)) return;
    const { index } = this;
    this.simulation.changeTracks((world) => world.remove_track(index), index);
  }
}

/**
 * The nearest place to a `point` on any of a `simulation`'s tracks, or `only` on the one that has this index.
 * @internal
 */
export function findNearest(simulation: Simulation, point: Vec3Like, reach: number, only?: number): Nearest | null {
  const found = simulation.handle.use((world) => world.nearest(encode(point), reachOf(reach), only));
  const nearest = decode(found) as (Omit<Nearest, "track"> & { track: number }) | null;
  return nearest && { ...nearest, track: simulation.tracks[nearest.track] as Track };
}
