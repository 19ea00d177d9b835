// The scenes that the menu offers.

import { builtInScenes } from "trackbound/tools";

const SLOPE = `# Drag the two points. The twin in the blue ring has no friction and no drag.
format = 1
name = "slope"

[[track]]
kind = "coaster"
points = [[0, 30, 0], [0, 2, -120]]

[[vehicle]]
preset = "coaster"
start = 6
set = { cars = 3 }
`;

const CIRCUIT = `format = 1
name = "circuit"

[[track]]
closed = true
width = 14
points = [
  [0, 0, 0],
  [0, 0, -120],
  [60, 6, -190],
  [150, 10, -160],
  [140, 4, -70],
  [180, 0, 20],
  [110, 0, 90],
  [20, 0, 70],
]

[[vehicle]]
preset = "grip"
`;

const RIDE = `# Open the drop in the panel, and add elements after it. The last piece finds its own way back to the station.
format = 1
name = "ride"

[[track]]
kind = "coaster"
heartline = 1.1
position = [0, 4, 0]
pieces = [
  { straight = 25, name = "station" },
  { pitch = 30, radius = 20, name = "foot" },
  { straight = 50, aim = { height = 36 }, name = "lift" },
  { pitch = -30, radius = 18, name = "crest" },
  { forces = "time", name = "drop", aim = { height = 3 }, vertical = [
    { to = 0, over = 1.2 },
    { over = "free" },
    { to = 3.5, over = 1 },
    { until = { pitch = 0 } },
  ] },
  { element = "overbanked_turn", g = 3, bank = 110, angle = 180, rise = 1 },
  { straight = 140 },
  { straight = 50, name = "brakes" },
  { close = 18, name = "home" },
]
ride = [
  { kind = "station", from = "station", dwell = 3 },
  { kind = "lift", from = "foot", to = "crest.end", speed = 5 },
  { kind = "block_brake", from = "brakes", speed = 4 },
  { kind = "tyres", from = "home", speed = 4 },
]

[[prop]]
kind = "ground"

[[vehicle]]
preset = "coaster"
`;

/** The scenes to start a design from, which open in the editor. None may have the name of a built-in scene. */
export const STARTERS: Record<string, string> = { circuit: CIRCUIT, ride: RIDE, slope: SLOPE };

export const FIRST_SCENE = "inversion";

export function sceneText(name: string): string {
  return STARTERS[name] ?? builtInScenes()[name] ?? "";
}
