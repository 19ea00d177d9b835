import * as THREE from "three";

import { type MeshMaterial, type MeshData, textureOf, translucentOpacity } from "../api.js";

/** A road is seen at a slant, and blurs without this. A renderer takes as much of it as it can. */
const ANISOTROPY = 16;

const materials = new Map<MeshMaterial, THREE.Material>();

/** The three.js material that all default meshes of one `kind` share. Change it to restyle them all. */
export function materialOf(kind: MeshMaterial): THREE.Material {
  const material = materials.get(kind) ?? makeMaterial(kind);
  materials.set(kind, material);
  return material;
}

function makeMaterial(kind: MeshMaterial): THREE.Material {
  const shared = { name: kind, vertexColors: true, side: THREE.DoubleSide };
  switch (kind) {
    case "glow":
      return new THREE.MeshBasicMaterial({ ...shared, fog: false });
    case "translucent":
      return new THREE.MeshBasicMaterial({ ...shared, transparent: true, opacity: translucentOpacity() });
    case "paint":
      return new THREE.MeshStandardMaterial({ ...shared, roughness: 0.45 });
    default:
      return new THREE.MeshLambertMaterial({ ...shared, map: makeTexture(kind) });
  }
}

function makeTexture(kind: MeshMaterial): THREE.Texture | null {
  const data = textureOf(kind);
  if (!data) return null;
  const texture = new THREE.DataTexture(data.pixels, data.side, data.side);
  texture.colorSpace = THREE.SRGBColorSpace;
  texture.wrapS = THREE.RepeatWrapping;
  texture.wrapT = THREE.RepeatWrapping;
  texture.repeat.set(1 / data.tile[0], 1 / data.tile[1]);
  texture.magFilter = THREE.LinearFilter;
  texture.minFilter = THREE.LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = ANISOTROPY;
  texture.needsUpdate = true;
  return texture;
}

/** A three.js mesh of some `data`, with its default material. */
export function toMesh(data: MeshData): THREE.Mesh {
  const geometry = new THREE.BufferGeometry();
  geometry.setIndex(new THREE.BufferAttribute(data.indices, 1));
  geometry.setAttribute("position", new THREE.BufferAttribute(data.positions, 3));
  geometry.setAttribute("color", new THREE.BufferAttribute(data.colors, 3));
  if (data.uvs.length > 0) geometry.setAttribute("uv", new THREE.BufferAttribute(data.uvs, 2));
  if (data.normals.length > 0) geometry.setAttribute("normal", new THREE.BufferAttribute(data.normals, 3));
  else geometry.computeVertexNormals();

  const mesh = new THREE.Mesh(geometry, materialOf(data.material));
  const isSolid = data.material !== "glow" && data.material !== "translucent";
  mesh.name = data.name ?? data.material;
  mesh.castShadow = isSolid;
  mesh.receiveShadow = isSolid;
  return mesh;
}

/** Takes the meshes out of a `group`, and gives their geometries' memory back to the graphics card. */
export function disposeMeshes(group: THREE.Object3D): void {
  for (const child of group.children) {
    if (child instanceof THREE.Mesh) (child as THREE.Mesh).geometry.dispose();
  }
  group.clear();
}
