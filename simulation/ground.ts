/** Puts ground into a simulation and takes it out, between ticks. */
import { VOID } from "../grid/fixed_point.ts";
import { rockNoise } from "../grid/noise.ts";
import { blocksOf, grown, intersection, positionsIn, type Rect, union } from "../grid/rect.ts";
import type { Work } from "../base/work.ts";
import { bed, flux, rim, water, weakness } from "../kernels/state.ts";
import { seaInGrains, toField } from "./cells.ts";
import { extrasOf, type Ground, STORED, type Stored } from "./layers.ts";
import { exportsOf, tally } from "./ledger.ts";
import { borderProgram, runProgram, type Simulation, useExtras } from "./simulation.ts";
import { commit, emptyValue, ensureTile, indexOf, type Part, partsOf, removeTile } from "./tiles.ts";

/** Rows loaded in one slice. */
const SLICE_ROWS = 16;

/** New ground is flooded by the sea. Ground from a save, which alone has rims, keeps the water that it had. */
function loadRow(sim: Simulation, ground: Ground, row: Part): void {
  const { arena: { ints, floats }, anchor, physics } = sim, sea = ground.layers.rim ? -VOID : seaInGrains(sim);
  const from = (row.y - ground.y) * ground.columns + row.x - ground.x, to = from + row.columns;
  const beds = indexOf(sim, row, bed), waters = beds + toField(sim, water), rocks = beds + toField(sim, weakness);
  ints.set(ground.grains.subarray(from, to), beds);
  for (const [name, values] of Object.entries(ground.layers)) {
    const field = STORED[name as Stored];
    if (sim.fields.includes(field)) {
      (field.type === "int" ? ints : floats).set(values.subarray(from, to), beds + toField(sim, field));
    }
  }
  rockNoise(floats.subarray(rocks, rocks + row.columns), { x: anchor.x + row.x, y: anchor.y + row.y }, physics.seed);
  for (let i = 0; sea > -VOID && i < row.columns; i++) {
    if (ints[beds + i] < sea) floats[waters + i] = sea - ints[beds + i];
  }
}

/** Brings rims, pipes and tiles into line with the cells that now have ground. */
export function* mend(sim: Simulation, rect: Rect): Work {
  for (const { tile } of partsOf(sim, rect)) {
    if (tile.ground === 0) {
      sim.ledger.exported += exportsOf(sim, tile);
      removeTile(sim, tile);
    }
    for (const other of tile.near) {
      other.border = other.near.length < 9 ||
        other.near.some(({ ground, columns, rows, paused }) => paused || ground < columns * rows);
    }
  }
  for (const part of partsOf(sim, grown(rect, 1))) {
    runProgram(sim, borderProgram(sim), part.tile, part);
    commit(sim, part.tile, [...flux, rim]);
    yield;
  }
}

/** The cells must have no ground yet, and `mend` must follow before a tick. */
export function* placeGround(sim: Simulation, ground: Ground): Work {
  useExtras(sim, extrasOf(ground));
  for (const [x, y] of positionsIn(blocksOf(ground, sim.layout))) {
    const tile = yield* ensureTile(sim, x, y), part = { ...intersection(ground, tile), tile };
    for (let row = 0; row < part.rows; row++) {
      if (row % SLICE_ROWS === 0) yield;
      loadRow(sim, ground, { ...part, y: part.y + row });
    }
    yield;
    const { cells, ground: grains, suspended } = tally(sim, part);
    sim.ledger.loaded += BigInt(grains + suspended);
    tile.ground += cells;
    tile.bounds = union(tile.bounds, intersection(ground, tile));
    commit(sim, tile);
    yield;
  }
}

export function* loadGround(sim: Simulation, ground: Ground): Work {
  yield* placeGround(sim, ground);
  yield* mend(sim, ground);
}

export function* unloadGround(sim: Simulation, rect: Rect): Work {
  for (const part of partsOf(sim, rect)) {
    const { cells, ground, suspended } = tally(sim, part);
    sim.ledger.unloaded += BigInt(ground + suspended);
    part.tile.ground -= cells;
    for (const field of part.tile.ground > 0 ? sim.fields : []) {
      for (let row = 0, at = indexOf(sim, part, field); row < part.rows; row++, at += sim.layout.stride) {
        sim.arena.ints.fill(emptyValue(field), at, at + part.columns);
      }
    }
    commit(sim, part.tile);
    yield;
  }
  yield* mend(sim, rect);
}
