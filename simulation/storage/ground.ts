/** Puts ground into a simulation and takes it out, between ticks. */
import { complete, type Work } from "../../base/work.ts";
import { rockNoise } from "../../grid/noise.ts";
import { blocksOf, intersection, positionsIn, type Rect, union } from "../../grid/rect.ts";
import type { Numeric } from "../../kernels/expression.ts";
import { bed, EXTRA, weakness } from "../../processes/state.ts";
import { findWalls, updateEdges } from "../frontier/edges.ts";
import { type Arrival, meetWater } from "../frontier/meeting.ts";
import { flood } from "../frontier/sea.ts";
import { feedOf, nameOfLand, setAway } from "../frontier/upstream.ts";
import { tally } from "../ledgers/ground.ts";
import { waterOn } from "../ledgers/water.ts";
import { type Simulation, useExtras } from "../simulation.ts";
import { eachGroundCell, toField } from "./cells.ts";
import { extrasOf } from "./layers.ts";
import type { Ground } from "./terrain.ts";
import { commit, emptyValue, ensureTile, indexOf, type Part, partsOf, wordsOf } from "./tiles.ts";

/** Rows loaded in one slice. */
const SLICE_ROWS = 16;

/** One of the arrays of some ground, and the field that it is for. */
interface Plane {
  readonly ground: Ground;
  readonly field: Numeric;
  readonly values: Int32Array | Float32Array;
}

/** Copies some rows of one of the ground's arrays into its field. */
function copyRows(sim: Simulation, rows: Part, { ground, field, values }: Plane): void {
  const words = wordsOf(sim, field);
  for (let row = 0, to = indexOf(sim, rows, field); row < rows.rows; row++, to += sim.layout.stride) {
    const from = (rows.y + row - ground.y) * ground.columns + rows.x - ground.x;
    words.set(values.subarray(from, from + rows.columns), to);
  }
}

function loadRows(sim: Simulation, ground: Ground, rows: Part): void {
  const { arena, anchor, physics, layout } = sim;
  copyRows(sim, rows, { ground, field: bed, values: ground.grains });
  for (const [name, { field, first }] of Object.entries(sim.model.layers)) {
    const values = ground.layers[name];
    if (values && sim.fields.includes(field)) copyRows(sim, rows, { ground, field, values });
    if (values || !first) continue;
    const toLayer = toField(sim, field);
    complete(eachGroundCell(sim, rows, (i, j, at) => {
      arena.ints[at + toLayer] = first(anchor.x + i, anchor.y + j, physics.seed);
    }));
  }
  if (sim.isLive) {
    const toBaseline = toField(sim, EXTRA.baseline);
    complete(eachGroundCell(sim, rows, (_i, _j, at) => {
      arena.ints[at + toBaseline] = arena.ints[at] - arena.ints[at + toBaseline];
    }));
  }
  for (let y = rows.y, at = indexOf(sim, rows, weakness); y < rows.y + rows.rows; y++, at += layout.stride) {
    rockNoise(arena.floats.subarray(at, at + rows.columns), { x: anchor.x + rows.x, y: anchor.y + y }, physics.seed);
  }
}

/** Writes ground into cells that have none. `updateEdges` must follow before a tick. */
export function* placeGround(sim: Simulation, ground: Ground): Work {
  yield* useExtras(sim, extrasOf(ground.layers));
  for (const [x, y] of positionsIn(blocksOf(ground, sim.layout))) {
    const tile = yield* ensureTile(sim, x, y);
    const cells = intersection(ground, tile);
    for (let row = 0; row < cells.rows; row += SLICE_ROWS) {
      yield;
      loadRows(sim, ground, { ...cells, tile, y: cells.y + row, rows: Math.min(SLICE_ROWS, cells.rows - row) });
    }
    if (sim.physics.seaLevel !== null && !ground.layers.water) yield* flood(sim, { ...cells, tile });
    yield;
    const added = tally(sim, { ...cells, tile });
    sim.ledger.loaded += BigInt(added.ground + added.suspended);
    if (sim.isLive) sim.water.loaded += waterOn(sim, { ...cells, tile });
    tile.ground += added.cells;
    tile.bounds = union(tile.bounds, cells);
    commit(sim, tile);
    yield;
  }
}

/** Adds ground to cells that have none. */
export function* loadGround(sim: Simulation, ground: Ground, arrival: Arrival = "new"): Work {
  yield* placeGround(sim, ground);
  setAway(sim, nameOfLand(ground), 0);
  if (sim.isLive) yield* meetWater(sim, ground, arrival);
  yield* updateEdges(sim, ground);
  yield* findWalls(sim, ground);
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
  setAway(sim, nameOfLand(rect), feedOf(sim, rect).catchment);
  for (const part of partsOf(sim, rect)) {
    const { cells, ground, suspended } = tally(sim, part);
    sim.ledger.unloaded += BigInt(ground + suspended);
    sim.water.unloaded -= waterOn(sim, part);
    part.tile.ground -= cells;
    // A tile with no ground left is about to go.
    if (part.tile.ground > 0) clear(sim, part);
    commit(sim, part.tile);
    yield;
  }
  yield* updateEdges(sim, rect);
}
