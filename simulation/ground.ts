/** Puts ground into a simulation and takes it out, between ticks. */
import type { Work } from "../base/work.ts";
import { rockNoise } from "../grid/noise.ts";
import { blocksOf, intersection, positionsIn, type Rect, union } from "../grid/rect.ts";
import { bed, water, weakness } from "../kernels/state.ts";
import { seaInGrains, toField } from "./cells.ts";
import { updateEdges } from "./edges.ts";
import { extrasOf, LAYER_NAMES, LAYERS } from "./layers.ts";
import { tally } from "./ledger.ts";
import { type Simulation, useExtras } from "./simulation.ts";
import type { Ground } from "./terrain.ts";
import { commit, emptyValue, ensureTile, indexOf, type Part, partsOf, wordsOf } from "./tiles.ts";

/** Rows loaded in one slice. */
const SLICE_ROWS = 16;

/** Fills the cells of a row that lie below the sea's level. */
function flood(sim: Simulation, row: Part): void {
  const { ints, floats } = sim.arena;
  const sea = seaInGrains(sim);
  const toWater = toField(sim, water);
  const first = indexOf(sim, row, bed);
  for (let at = first; at < first + row.columns; at++) if (ints[at] < sea) floats[at + toWater] = sea - ints[at];
}

function loadRow(sim: Simulation, ground: Ground, row: Part): void {
  const { arena, anchor, physics } = sim;
  const from = (row.y - ground.y) * ground.columns + row.x - ground.x;
  const to = from + row.columns;
  arena.ints.set(ground.grains.subarray(from, to), indexOf(sim, row, bed));
  for (const name of LAYER_NAMES) {
    const values = ground.layers[name];
    const { field } = LAYERS[name];
    if (values && sim.fields.includes(field)) {
      wordsOf(sim, field).set(values.subarray(from, to), indexOf(sim, row, field));
    }
  }
  const rock = indexOf(sim, row, weakness);
  rockNoise(
    arena.floats.subarray(rock, rock + row.columns),
    { x: anchor.x + row.x, y: anchor.y + row.y },
    physics.seed,
  );
  // Ground from a save, which alone has rims, keeps the water that it had.
  if (physics.seaLevel !== null && !ground.layers.rim) flood(sim, row);
}

/** Writes ground into cells that have none. `updateEdges` must follow before a tick. */
export function* placeGround(sim: Simulation, ground: Ground): Work {
  useExtras(sim, extrasOf(ground.layers));
  for (const [x, y] of positionsIn(blocksOf(ground, sim.layout))) {
    const tile = yield* ensureTile(sim, x, y);
    const cells = intersection(ground, tile);
    for (let row = 0; row < cells.rows; row++) {
      if (row % SLICE_ROWS === 0) yield;
      loadRow(sim, ground, { tile, x: cells.x, y: cells.y + row, columns: cells.columns, rows: 1 });
    }
    yield;
    const added = tally(sim, { ...cells, tile });
    sim.ledger.loaded += BigInt(added.ground + added.suspended);
    tile.ground += added.cells;
    tile.bounds = union(tile.bounds, cells);
    commit(sim, tile);
    yield;
  }
}

/** Adds ground to cells that have none. */
export function* loadGround(sim: Simulation, ground: Ground): Work {
  yield* placeGround(sim, ground);
  yield* updateEdges(sim, ground);
}

function clear(sim: Simulation, part: Part): void {
  for (const field of sim.fields) {
    for (let row = 0, at = indexOf(sim, part, field); row < part.rows; row++, at += sim.layout.stride) {
      sim.arena.ints.fill(emptyValue(field), at, at + part.columns);
    }
  }
}

/** Takes the ground from a rectangle, with all that lies on it. */
export function* unloadGround(sim: Simulation, rect: Rect): Work {
  for (const part of partsOf(sim, rect)) {
    const { cells, ground, suspended } = tally(sim, part);
    sim.ledger.unloaded += BigInt(ground + suspended);
    part.tile.ground -= cells;
    // A tile with no ground left is about to go.
    if (part.tile.ground > 0) clear(sim, part);
    commit(sim, part.tile);
    yield;
  }
  yield* updateEdges(sim, rect);
}
