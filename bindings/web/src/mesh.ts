import { engine } from "./engine.js";
import { guard } from "./error.js";
import type { Material } from "./generated/readings.js";
import type { Mesh } from "./generated/tools.js";
import { encode } from "./values.js";

/** Triangles for any renderer. Draw both sides of each. */
export interface MeshData {
  /** The x, y and z of each vertex, in metres. */
  positions: Float32Array;
  /** The normal of each vertex. If this is empty, work out smooth ones. */
  normals: Float32Array;
  /** The texture coordinates of each vertex. It is empty if the material has no texture. */
  uvs: Float32Array;
  /** The linear red, green and blue of each vertex. */
  colors: Float32Array;
  /** The three vertices of each triangle. */
  indices: Uint32Array;
  /** What to draw the mesh with. */
  material: Material;
  /** The tag of a kerb, a verge or run-off. */
  name: string | null;
}

/** A square image that repeats. */
export interface TextureData {
  /** The width and the height, in pixels. */
  side: number;
  /** The red, green, blue and alpha of each pixel, in sRGB. */
  pixels: Uint8Array;
  /** How much of a mesh's texture coordinates one tile covers. */
  tile: [u: number, v: number];
}

/**
 * Copies some `meshes` out of WebAssembly, and frees them there.
 * @internal
 */
export function takeMeshes(meshes: Mesh[]): MeshData[] {
  return meshes.map((mesh) => {
    const data = {
      positions: mesh.positions(),
      normals: mesh.normals(),
      uvs: mesh.uvs(),
      colors: mesh.colours(),
      indices: mesh.indices(),
      material: JSON.parse(mesh.material()) as Material,
      name: mesh.name() ?? null,
    };
    mesh.free();
    return data;
  });
}

/** The default texture of a `material`, if it has one. */
export function textureOf(material: Material): TextureData | null {
  const { Texture } = engine().exports;
  const texture = guard(() => Texture.of(encode(material)));
  if (!texture) return null;
  const [u = 1, v = 1] = texture.tile();
  const pixels = texture.pixels();
  texture.free();
  return { side: Texture.side(), pixels, tile: [u, v] };
}

/** The opacity of the material `"translucent"`, from 0 to 1. */
export function translucentOpacity(): number {
  return engine().exports.translucent_alpha();
}
