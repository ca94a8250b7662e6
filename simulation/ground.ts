/** Puts ground into a simulation and takes it out, between ticks. */
import { toGrains, VOID } from "../grid/fixed_point.ts";
import { rockNoise } from "../grid/noise.ts";
import { blocksOf, grown, intersection, positionsIn, type Rect, union } from "../grid/rect.ts";
import { bed, FIELDS, flux, rim, water, weakness } from "../kernels/state.ts";
import { exportsOf, tally } from "./ledger.ts";
import { grainOf } from "./options.ts";
import { borderProgram, runProgram, type Simulation } from "./simulation.ts";
import { commit, emptyValue, ensureTile, indexOf, type Part, partsOf, removeTile } from "./tiles.ts";
import type { Work } from "./work.ts";

/** A rectangle of cells with their heights in grains, or `VOID`. */
export interface Ground extends Rect {
  readonly grains: Int32Array;
}

/** Rows loaded in one slice. */
const SLICE_ROWS = 16;

function loadRow(sim: Simulation, ground: Ground, row: Part): number {
  const { arena: { ints, floats }, anchor, physics } = sim;
  const sea = physics.seaLevel === null ? -VOID : toGrains(physics.seaLevel, grainOf(physics));
  const from = (row.y - ground.y) * ground.columns + row.x - ground.x;
  const beds = indexOf(sim, row, bed), waters = indexOf(sim, row, water), rocks = indexOf(sim, row, weakness);
  rockNoise(floats.subarray(rocks, rocks + row.columns), { x: anchor.x + row.x, y: anchor.y + row.y }, physics.seed);
  let loaded = 0;
  for (let i = 0; i < row.columns; i++) {
    const height = ground.grains[from + i];
    if (height === VOID) continue;
    ints[beds + i] = height;
    floats[waters + i] = Math.max(0, sea - height);
    loaded += height;
    row.tile.ground++;
  }
  return loaded;
}

/** Brings rims, pipes and tiles into line with the cells that now have ground. */
function* mend(sim: Simulation, rect: Rect): Work {
  for (const { tile } of partsOf(sim, rect)) {
    if (tile.ground === 0) {
      sim.ledger.exported += exportsOf(sim, tile);
      removeTile(sim, tile);
    }
    for (const other of tile.near) {
      other.border = other.near.length < 9 || other.near.some(({ ground, columns, rows }) => ground < columns * rows);
    }
  }
  for (const part of partsOf(sim, grown(rect, 1))) {
    runProgram(sim, borderProgram(sim), part.tile, part);
    commit(sim, part.tile, [...flux, rim]);
    yield;
  }
}

/** The cells must have no ground yet. */
export function* loadGround(sim: Simulation, ground: Ground): Work {
  for (const [x, y] of positionsIn(blocksOf(ground, sim.layout))) {
    const tile = yield* ensureTile(sim, x, y), part = intersection(ground, tile);
    let loaded = 0;
    for (let row = 0; row < part.rows; row++) {
      if (row % SLICE_ROWS === 0) yield;
      loaded += loadRow(sim, ground, { ...part, y: part.y + row, tile });
    }
    sim.ledger.loaded += BigInt(loaded);
    tile.bounds = union(tile.bounds, part);
    yield;
    commit(sim, tile);
  }
  yield* mend(sim, ground);
}

export function* unloadGround(sim: Simulation, rect: Rect): Work {
  for (const part of partsOf(sim, rect)) {
    const { cells, ground, suspended } = tally(sim, part);
    sim.ledger.unloaded += BigInt(ground + suspended);
    part.tile.ground -= cells;
    for (const field of part.tile.ground > 0 ? FIELDS : []) {
      for (let row = 0, at = indexOf(sim, part, field); row < part.rows; row++, at += sim.layout.stride) {
        sim.arena.ints.fill(emptyValue(field), at, at + part.columns);
      }
    }
    commit(sim, part.tile);
    yield;
  }
  yield* mend(sim, rect);
}
