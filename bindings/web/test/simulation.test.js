// The smaller module, in Node.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Chase, Grinder, init, KeyRamps, POSE_LENGTH, presets, Simulation, TrackboundError } from "trackbound";
import { check } from "trackbound/tools";

import { commandHashes, SCENES } from "./command.js";

const RATES = [30, 60, 120, 240];
const G = 9.80665;
const STRAIGHT = { name: "strip", pieces: [{ straight: 2000 }] };

assert.throws(() => new Simulation(), /await init/);
await init();

function run(sim, seconds) {
  const events = [];
  for (let tick = 0; tick < seconds * sim.hz; tick++) {
    sim.tick();
    events.push(...sim.events);
  }
  return events;
}

function near(found, expected, limit) {
  assert.ok(Math.abs(found - expected) <= limit, `${found} is not within ${limit} of ${expected}`);
}

test("every built-in scene has the command's hash", () => {
  for (const { name, text, ticks, hash } of commandHashes()) {
    const sim = Simulation.fromScene(text);
    while (sim.ticks < ticks) sim.tick();
    assert.equal(sim.hash, hash, name);
  }
});

test("an error has the file, the line and the cause", () => {
  const start = (text) => () => Simulation.fromScene(text, { name: "hill.toml" });
  const road = "[[track]]\npieces = [{ straight = 50 }]\n";
  assert.throws(start(`${road}width = -1\n`), { name: "TrackboundError", file: "hill.toml", line: 3, cause: /-1/ });
  assert.throws(start(`${road}widht = 9\n`), { line: 3, cause: /unknown key `widht`/ });
  assert.throws(start("[[track]]\nfile = 'spa.csv'\n"), { line: 2, cause: /openScene/ });
  assert.throws(() => check(new Simulation()), /trackbound\/tools/);
});

test("wrong arguments are refused, and the simulation runs on as if they had not been given", () => {
  const [sim, untouched] = [0, 1].map(() => Simulation.fromScene(SCENES["proving-ground"]));
  const [car] = sim.vehicles;
  const [prop] = sim.props;
  const calls = [
    () => Simulation.fromScene(42),
    () => Simulation.fromScene(""),
    () => new Simulation({}, { hz: 0 }),
    () => new Simulation({ tracks: [] }),
    () => sim.advance(undefined),
    () => sim.addVehicle({ preset: "tank" }),
    () => sim.addVehicle({ position: [0, NaN, 0] }),
    () => sim.addVehicle({ position: [0, 1e30, 0] }),
    () => sim.addTrain({}),
    () => sim.setSwitch(7, true),
    () => sim.addTrack({ points: [[0, 0, 0]] }),
    () => sim.addProp({ kind: "box", size: [1, -1, 1] }),
    () => sim.addSensor({ kind: "ground" }),
    () => sim.addLevel([{ positions: [0, 0, 0], indices: [0, 1, 2] }]),
    () => sim.addLevel([{ positions: [0, 0, 0, 1, 0, 0, 0, 0, NaN], indices: [0, 1, 2] }]),
    () => sim.addLevel([{ positions: [0, 0], indices: [] }]),
    () => sim.castRay([0, 0], [0, -1, 0]),
    () => car.setControls({ throtle: 1 }),
    () => car.tune({ engine: { powr: 1 } }),
    () => car.setDriver("nobody"),
    () => prop.setBody({ rotation: [0, 0, 0, 0] }),
    () => prop.setBody({ velocity: [1e20, 0, 0] }),
  ];
  for (const call of calls) assert.throws(call, TrackboundError, String(call));
  run(sim, 1);
  run(untouched, 1);
  assert.equal(sim.hash, untouched.hash);
});

test("what is freed or removed is an error to use", () => {
  const sim = new Simulation({ track: [STRAIGHT] });
  const [kept, removed] = [sim.addVehicle(), sim.addVehicle({ start: 50 })];
  const chase = new Chase(kept);
  const snapshot = sim.snapshot();
  removed.remove();
  assert.throws(() => removed.setControls({}), /removed/);
  snapshot.free();
  assert.throws(() => sim.restore(snapshot), /freed/);
  sim.free();
  sim.free();
  kept.remove();
  for (const call of [
    () => sim.tick(),
    () => sim.hash,
    () => sim.vehicles,
    () => kept.state,
    () => chase.follow(0.1),
  ]) {
    assert.throws(call, /freed/);
  }
});

test("each control reaches the field of its own name", () => {
  const ramps = new KeyRamps();
  for (const name of Object.keys(ramps.follow({}, 1))) {
    const set = Object.entries(ramps.follow({ [name]: 1 }, 1)).filter(([, value]) => value);
    assert.deepEqual(
      set.map(([key]) => key),
      [name],
    );
  }
  const after = (controls) => {
    const sim = new Simulation({ prop: [{ kind: "ground" }] });
    const car = sim.addVehicle({ position: [0, 0.6, 0], velocity: [0, 0, -10] });
    run(sim, 0.5);
    car.setControls(controls);
    return { types: run(sim, 1).map((event) => event.type), ...car.state };
  };
  assert.ok(after({ throttle: 1 }).speed > 13);
  assert.ok(after({ brake: 1 }).speed < 4);
  assert.ok(after({ steer: 1 }).position[0] > 1);
  assert.ok(after({ jump: true }).types.includes("jumped"));
});

test("a press that is shorter than a tick is not lost", () => {
  const sim = new Simulation({ track: [STRAIGHT] }, { hz: 30 });
  const car = sim.addVehicle();
  car.setControls({ jump: true });
  assert.equal(sim.advance(0.001), 0);
  car.setControls({});
  sim.advance(0.1);
  assert.ok(sim.events.some((event) => event.type === "jumped" && event.vehicle === car));
});

test("a loose ball falls as it should, and a push gives it its impulse", () => {
  for (const hz of RATES) {
    const sim = new Simulation({}, { hz });
    const ball = sim.addProp({ kind: "ball", mass: 4, position: [0, 100, 0] });
    ball.push([8, 0, 0]);
    run(sim, 2);
    near(ball.body.position[0], 4, 1e-3);
    near(ball.body.position[1], 100 - (G * 2 ** 2) / 2, G / hz);
    assert.deepEqual([...sim.poses().subarray(0, 3)], ball.body.position.map(Math.fround));
  }
});

test("a thin sensor sees a car that passes through it within one tick", () => {
  for (const hz of RATES) {
    const sim = new Simulation({ track: [STRAIGHT] }, { hz });
    const car = sim.addVehicle({ start: 10, speed: 280, driver: "coast" });
    const gates = [100, 102, 104, 106].map((far) => sim.addSensor({ position: [0, 1, -far], size: [20, 4, 0.01] }));
    const events = run(sim, 1);
    for (const gate of gates) {
      const seen = events.filter((event) => event.sensor === gate);
      assert.deepEqual(
        seen.map((event) => event.type),
        ["sensor_entered", "sensor_exited"],
      );
      assert.ok(seen.every((event) => event.thing === car));
    }
  }
});

test("a ray meets roads, props and vehicles, before the first tick and after it", () => {
  const sim = new Simulation({ track: [STRAIGHT] });
  const car = sim.addVehicle({ start: 10 });
  const wall = sim.addProp({ kind: "box", position: [0, 2, -50], size: [10, 4, 2], tag: "wall" });
  for (const seconds of [0, 1]) {
    run(sim, seconds);
    assert.equal(sim.castRay([0, 9, -10], [0, -1, 0]).thing, car);
    const down = sim.castRay([0, 9, -10], [0, -5, 0], { skip: car });
    assert.equal(down.thing, sim.tracks[0]);
    near(down.distance, 9, 1e-5);
    const ahead = sim.castRay({ x: 0, y: 3, z: 0 }, [0, 0, -1]);
    assert.ok(ahead.thing === wall && ahead.tag === "wall" && ahead.normal[2] === 1);
    near(ahead.distance, 49, 1e-5);
  }
  wall.setBody({ position: [0, 2, -80] });
  near(sim.castRay([0, 3, 0], [0, 0, -1]).distance, 79, 1e-5);
  wall.remove();
  assert.equal(sim.castRay([0, 3, 0], [0, 0, -1]), null);
});

test("a track's queries agree with a circle, and tracks come and go under a car", () => {
  const sim = new Simulation();
  const first = sim.addTrack({ name: "bend", position: [500, 0, 0], pieces: [{ turn: 90, radius: 50, ease: 0 }] });
  const second = sim.addTrack({ ...STRAIGHT, zones: [{ from: 30, to: 40, tag: "pad" }] });
  near(first.length, 25 * Math.PI, 1e-3);
  near(Math.hypot(...first.curvature(40)), 1 / 50, 1e-5);
  const { track, place } = sim.nearest(first.surface(30, 2, 1).position);
  assert.equal(track, first);
  near(Math.hypot(place.distance - 30, place.offset - 2, place.height - 1), 0, 1e-6);

  const car = sim.addVehicle({ track: "strip", speed: 20 });
  const snapshot = sim.snapshot();
  first.remove();
  const entered = run(sim, 3).find((event) => event.type === "zone_entered");
  assert.equal(sim.tracks[entered.track].zones[entered.index].tag, "pad");
  assert.equal(sim.tracks[car.state.track], second);
  assert.throws(() => first.length, /removed/);
  sim.restore(snapshot);
  assert.deepEqual([first.index, second.index], [0, 1]);
  second.reshape({ ...STRAIGHT, width: 30 });
  assert.equal(second.width(5), 30);
});

test("a snapshot gives the same run again", () => {
  const sim = Simulation.fromScene(SCENES.village);
  run(sim, 1);
  const snapshot = sim.snapshot();
  run(sim, 2);
  const { hash } = sim;
  sim.addProp({ kind: "crate" });
  sim.props[0].remove();
  sim.restore(snapshot);
  run(sim, 2);
  assert.equal(sim.hash, hash);
});

test("every preset has a pose and a look for each part", () => {
  for (const vehicle of presets()) {
    const sim = Simulation.fromScene(vehicle === "coaster" ? SCENES.coaster : SCENES.inversion, { vehicle });
    sim.advance(0.11);
    assert.equal(sim.poses().length, sim.parts.length * POSE_LENGTH);
    assert.ok(sim.poses().every(Number.isFinite), vehicle);
    assert.ok(sim.parts.length > 0 && sim.parts.every((part) => sim.partMeshes(part).length > 0), vehicle);
  }
});

test("a race counts down, and puts the quicker car first", () => {
  const track = { closed: true, pieces: [{ turn: 180, radius: 60 }, { close: 40 }] };
  const vehicle = [
    { name: "slow", set: { engine: { power: 5000 } } },
    { name: "quick", skill: 1 },
  ];
  const sim = new Simulation({ track: [track], vehicle, race: { grid: true, countdown: 2, laps: 1 } });
  assert.equal(sim.countdown, 2);
  const finishes = run(sim, 90).filter((event) => event.type === "finish");
  assert.deepEqual(
    finishes.map((event) => event.vehicle.name),
    ["quick", "slow"],
  );
  assert.ok(sim.isRaceOver && sim.standings[0].state.laps.finishTime === finishes[0].time);
});

test("a lossless train keeps its energy, and a grinder its speed", () => {
  for (const hz of RATES) {
    const slope = {
      kind: "coaster",
      points: [
        [0, 30, 0],
        [0, 0, -120],
      ],
    };
    const rail = {
      kind: "rail",
      points: [
        [50, 1, 0],
        [50, 1, -100],
      ],
    };
    const sim = new Simulation({ track: [slope, rail] }, { hz });
    const train = sim.addTrain({ start: 20, set: { friction: 0, drag: 0 } });
    run(sim, 3);
    near(train.state.speed ** 2, (2 * G * train.state.travelled * 30) / Math.hypot(30, 120), 1e-4);

    const grinder = new Grinder(sim, { friction: 0, drag: 0 });
    const rider = { position: [50, 1, -10], velocity: [0, -0.1, -8] };
    let grind = grinder.step(rider, 1 / hz);
    assert.equal(grinder.events[0].type, "rail_caught");
    for (let tick = 1; tick < hz; tick++) grind = grinder.step(rider, 1 / hz);
    near(grind.distance, 18, 0.01);
  }
});

test("a grinder stays on its own rail when another is removed, and leaves its own when that is", () => {
  const sim = new Simulation({
    track: [0, 100, 200].map((x) => ({
      kind: "rail",
      points: [
        [x, 1, 0],
        [x, 1, -100],
      ],
    })),
  });
  const grinder = new Grinder(sim);
  const step = () => grinder.step({ position: [100, 1, -10], velocity: [0, -0.1, -8] }, 1 / 60);
  step();
  sim.tracks[0].remove();
  near(step().position[0], 100, 1e-6);
  sim.tracks[0].remove();
  assert.equal(step(), null);
});

test("a scene's own track can be removed, and a snapshot brings its own tick rate", () => {
  const sim = Simulation.fromScene(SCENES.inversion);
  sim.tracks[0].remove();
  assert.equal(sim.tracks.length, 0);
  sim.restore(Simulation.fromScene(SCENES.inversion, { hz: 240 }).snapshot());
  assert.equal(sim.advance(0.101), 24);
});

test("vehicles that were added line up for a race, wait for its start, and line up again", () => {
  const sim = new Simulation({ track: [STRAIGHT] });
  const cars = [0, 1, 2, 3].map(() => sim.addVehicle({ skill: 1 }));
  const places = () => cars.map((car) => car.state.position);
  sim.startRace({ grid: true, countdown: 2 });
  const grid = places();
  assert.equal(new Set(grid.map(String)).size, cars.length);
  assert.equal(run(sim, 2).filter((event) => event.type === "start").length, cars.length);
  places().forEach((place, index) => near(place[2], grid[index][2], 0.01));

  run(sim, 3);
  cars[0].restartFromCheckpoint();
  assert.ok(run(sim, 0.1).some((event) => event.type === "respawn" && event.vehicle === cars[0]));
  sim.startRace({ grid: true });
  assert.deepEqual(places(), grid);
  assert.throws(() => sim.startRace({ line: 9000 }), /line/);
  assert.throws(() => cars[0].setTemperament({ aggression: 2 }), /aggression/);
});

test("a scale of the top speed holds until the next is given", () => {
  const sim = new Simulation({ track: [STRAIGHT] });
  const kart = sim.addVehicle({ preset: "kart" });
  kart.setControls({ throttle: 1 });
  const [half, whole] = [{ speed: 0.5 }, {}].map((scales) => {
    kart.setScales(scales);
    run(sim, 20);
    return kart.state.speed;
  });
  near(half / whole, 0.5, 0.02);
});

test("a chase camera stays in front of a wall, unless it is told not to", () => {
  const sim = new Simulation({ prop: [{ kind: "ground" }, { kind: "box", position: [0, 5, 5.5], size: [20, 10, 1] }] });
  const car = sim.addVehicle({ position: [0, 0.35, 0] });
  sim.tick();
  const [careful, blind] = [{}, { walls: false }].map((options) => new Chase(car, options).follow(0.1).position[2]);
  assert.ok(careful > 4.5 && careful < 4.9 && blind > 6, `${careful} m and ${blind} m`);
});
