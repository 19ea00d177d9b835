// `trackbound/three`, with no renderer.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as THREE from "three";
import { init, Simulation } from "trackbound";
import { addLevel, ChaseCamera, SimulationView, trackFromCurve } from "trackbound/three";

await init();

const DOWN = [0, -1, 0];

test("a level is where three.js draws it, through parents, mirrors, instances and materials", () => {
  const named = (name) => new THREE.MeshBasicMaterial({ name });
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(60, 60).rotateX(-Math.PI / 2).toNonIndexed(), named("ice"));
  const block = new THREE.Mesh(new THREE.BoxGeometry(4, 4, 4), ["a", "b", "top", "d", "e", "f"].map(named));
  block.position.set(10, 2, 0);
  const posts = new THREE.InstancedMesh(new THREE.BoxGeometry(2, 6, 2), named("wood"), 2);
  posts.setMatrixAt(1, new THREE.Matrix4().makeTranslation(0, 1, 12));
  posts.name = "posts";
  const level = new THREE.Group().add(floor, block, posts);
  level.scale.set(-1, 2, 1);
  level.position.y = 5;
  level.rotation.y = 0.3;

  const sim = new Simulation();
  addLevel(sim, level, { surfaces: { ice: { grip: 0.1, tag: "ice" }, top: { tag: "top" }, posts: { tag: "post" } } });
  for (const [x, z, tag] of [
    [20, 20, "ice"],
    [10.3, 0.5, "top"],
    [0.3, 12.1, "post"],
  ]) {
    const origin = level.localToWorld(new THREE.Vector3(x, 20, z));
    const [drawn] = new THREE.Raycaster(origin, new THREE.Vector3(...DOWN)).intersectObject(level);
    const hit = sim.castRay(origin, DOWN);
    assert.ok(Math.abs(hit.distance - drawn.distance) < 1e-4 && hit.normal[1] > 0.99, tag);
    assert.equal(hit.tag, tag);
  }
});

test("a track follows its curve within a centimetre", () => {
  const corners = [
    [0, 0, 0],
    [0, 5, -120],
    [150, 10, -160],
    [180, 0, 20],
    [60, 0, 90],
  ];
  const curve = new THREE.CatmullRomCurve3(
    corners.map((corner) => new THREE.Vector3(...corner)),
    true,
  );
  const track = new Simulation().addTrack(trackFromCurve(curve));
  assert.ok(track.isClosed);
  for (let step = 0; step < 500; step++) {
    const { place } = track.nearest(curve.getPoint(step / 500));
    assert.ok(Math.hypot(place.offset, place.height) < 0.01, `at ${step}`);
  }
});

test("a model and a camera follow their car, inside a parent that is moved and scaled", () => {
  const sim = new Simulation({ track: [{ pieces: [{ straight: 900 }] }] });
  const car = sim.addVehicle({ speed: 20 });
  const [view, wheel, camera] = [new SimulationView(sim), new THREE.Group(), new THREE.PerspectiveCamera()];
  const parent = new THREE.Group().add(wheel, camera);
  parent.position.x = 40;
  parent.scale.setScalar(0.1);
  view.update();
  const defaults = view.children.length;
  view.setModel(car, wheel, { wheel: 2 });
  const chase = new ChaseCamera(camera, car);
  for (let frame = 0; frame < 100; frame++) view.advance(1 / 144, chase);

  const hub = new THREE.Vector3().fromArray(sim.poses(), 3 * 7);
  assert.ok(hub.z < -10 && wheel.getWorldPosition(new THREE.Vector3()).distanceTo(hub) < 1e-4);
  const behind = camera.getWorldPosition(new THREE.Vector3()).sub(hub);
  assert.ok(behind.z > 3 && behind.z < 15 && behind.y > 1);
  assert.equal(view.children.length, defaults - 1);
  car.remove();
  view.update();
  assert.deepEqual(view.children, [view.tracks]);
});

test("a track from a curve has the bank that it is given", () => {
  const curve = new THREE.LineCurve3(new THREE.Vector3(), new THREE.Vector3(0, 0, -400));
  const track = new Simulation().addTrack(trackFromCurve(curve, { bankAt: (share) => 360 * share }));
  for (const distance of [50, 100, 200, 330]) {
    const [x, y] = track.frame(distance).up;
    const bank = (2 * Math.PI * distance) / 400;
    assert.ok(Math.hypot(x - Math.sin(bank), y - Math.cos(bank)) < 0.01, `${[x, y]} at ${distance} m`);
  }
});

test("curves that differ only in their last bits, as they do from browser to browser, make the same track", () => {
  const corners = [0, 1, 2, 3, 4].map((turn) => new THREE.Vector3(90 * Math.cos(turn), turn, 70 * Math.sin(turn)));
  const [first, second] = [1, 1 + 2 * Number.EPSILON].map((scale) => {
    const points = corners.map((corner) => corner.clone().multiplyScalar(scale));
    return trackFromCurve(new THREE.CatmullRomCurve3(points, true), { bankAt: (share) => scale * Math.sin(share) });
  });
  assert.deepEqual(first, second);
});
