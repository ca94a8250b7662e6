/** Puts ground into a simulation and takes it out, between ticks. */
import { checkArray, checkCells } from "../grid/checks.ts";
import { quantize, VOID } from "../grid/fixed_point.ts";
import type { Grid } from "../grid/grid.ts";
import { rockNoise } from "../grid/noise.ts";
import { blocksOf, grown, intersection, positionsIn, type Rect, union } from "../grid/rect.ts";
import { DEPTH_LIMIT } from "../kernels/evaporation.ts";
import { bed, EXTRA, flux, rim, sediment, water, weakness } from "../kernels/state.ts";
import { seaInGrains, toField } from "./cells.ts";
import { exportsOf, tally } from "./ledger.ts";
import type { ErodedGrid } from "./read.ts";
import { borderProgram, runProgram, type Simulation, useExtras } from "./simulation.ts";
import { commit, emptyValue, ensureTile, indexOf, type Part, partsOf, removeTile } from "./tiles.ts";
import type { Work } from "../grid/work.ts";

/** A grid, with whatever else is known of its cells. */
export interface Terrain extends Grid, Partial<Pick<ErodedGrid, "water" | "sediment">> {
  /** Nonzero in a river's channel, which running water keeps from silting up. `carveRiver` sets it. */
  channel?: Uint8Array;
}

/** A rectangle of cells with their heights in grains, or `VOID`. */
export interface Ground extends Rect {
  readonly grains: Int32Array;
  /** In grains too. */
  readonly water?: Float32Array;
  readonly sediment?: Float32Array;
  readonly channel?: Uint8Array;
}

/** Checks and copies the cells of a grid whose shape has been checked. Water and sediment come along, so none is lost. */
export function groundOf(grid: Terrain, grain: number): Ground {
  const inGrains = (name: "water" | "sediment"): Float32Array | undefined => {
    const values = grid[name];
    if (values === undefined) return undefined;
    checkCells(name, values, { cells: grid.heights.length, max: DEPTH_LIMIT * grain });
    return values.map((value) => value / grain);
  };
  const { columns, rows, channel } = grid;
  if (channel !== undefined) checkArray("channel", channel, [Uint8Array, grid.heights.length]);
  return {
    x: 0,
    y: 0,
    columns,
    rows,
    grains: quantize(grid, grain),
    water: inGrains("water"),
    sediment: inGrains("sediment"),
    channel: channel?.slice(),
  };
}

/** Rows loaded in one slice. */
const SLICE_ROWS = 16;

function loadRow(sim: Simulation, ground: Ground, row: Part): number {
  const { arena: { ints, floats }, anchor, physics } = sim;
  const sea = seaInGrains(sim);
  const from = (row.y - ground.y) * ground.columns + row.x - ground.x;
  const beds = indexOf(sim, row, bed), waters = indexOf(sim, row, water), rocks = indexOf(sim, row, weakness);
  const loads = indexOf(sim, row, sediment);
  rockNoise(floats.subarray(rocks, rocks + row.columns), { x: anchor.x + row.x, y: anchor.y + row.y }, physics.seed);
  let loaded = 0;
  for (let i = 0; i < row.columns; i++) {
    const height = ground.grains[from + i];
    if (height === VOID) continue;
    ints[beds + i] = height;
    floats[waters + i] = height < sea ? sea - height : ground.water ? ground.water[from + i] : 0;
    loaded += height + (ground.sediment ? ints[loads + i] = Math.round(ground.sediment[from + i]) : 0);
    if (ground.channel?.[from + i]) ints[beds + i + toField(sim, EXTRA.channel)] = height - VOID;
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
  useExtras(sim, ground.channel ? ["channel"] : []);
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
