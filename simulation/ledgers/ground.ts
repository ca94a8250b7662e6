/** Accounts for every grain, by counting the cells afresh. */
import type { Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import { totalAt } from "../../kernels/emit/layout.ts";
import { grainOf } from "../../processes/options.ts";
import { bed, sediment } from "../../processes/state.ts";
import type { Simulation } from "../simulation.ts";
import { indexOf, type Part, type Tile } from "../storage/tiles.ts";

/** Where the ground is and where it came from, in grains, counted from height 0. */
export interface Ledger {
  /** On the ground now. */
  bed: number;
  /** In the water now. */
  suspended: number;
  /** Washed over an open border. */
  exported: number;
  /** Brought by added chunks. */
  loaded: number;
  /** Taken away with removed chunks. */
  unloaded: number;
  /** Added by edits, less what edits and river carving took. */
  edited: number;
  /** Brought up by `uplift`. */
  uplifted: number;
  /** In a world that has `processes`: what each has added, less what it took, by its name. */
  processes?: Record<string, number>;
  /** bed + suspended + exported + unloaded - loaded - edited - uplifted - processes, in exact integers however large they are. Always 0. */
  error: number;
  /** The height of a grain on one cell, in height units. */
  grainHeight: number;
}

/** Totals and extremes over the ground cells of a part, in grains. */
export interface Tally {
  cells: number;
  ground: number;
  suspended: number;
  lowest: number;
  highest: number;
}

/** Counts a part's cells afresh. If none has ground, `lowest` is `VOID` and `highest` is `-VOID`. */
export function tally(sim: Simulation, part: Part): Tally {
  const { ints } = sim.arena;
  const first = indexOf(sim, part, bed);
  const toLoad = indexOf(sim, part, sediment) - first;
  let cells = 0;
  let ground = 0;
  let suspended = 0;
  let lowest = VOID;
  let highest = -VOID;
  for (let row = 0; row < part.rows; row++) {
    for (let i = first + row * sim.layout.stride, end = i + part.columns; i < end; i++) {
      const height = ints[i];
      if (height === VOID) continue;
      cells++;
      ground += height;
      suspended += ints[i + toLoad];
      if (height < lowest) lowest = height;
      if (height > highest) highest = height;
    }
  }
  return { cells, ground, suspended, lowest, highest };
}

/** A tile's part of one term of the ledger, as the kernels count it in the tile's header. */
export const countOf = ({ arena, layout }: Simulation, tile: Tile, term: string): bigint =>
  new BigInt64Array(arena.ints.buffer, tile.address + totalAt(layout, term), 1)[0];

/** Between ticks only. */
export function* countLedger(sim: Simulation): Work<Ledger> {
  const total = { ground: 0n, suspended: 0n };
  for (const tile of sim.list) {
    const { ground, suspended } = tally(sim, { ...tile.bounds, tile });
    total.ground += BigInt(ground);
    total.suspended += BigInt(suspended);
    yield;
  }
  return yield* ledgerOf(sim, total);
}

/** A slice reads the counts of this many tiles. */
const TILES_IN_SLICE = 128;

/** Every term of the ledger, with what the tiles have counted. */
export function* totalsOf(sim: Simulation): Work<Record<string, bigint>> {
  const totals = { ...sim.ledger };
  for (const tile of sim.list) {
    for (const term of sim.model.terms.ground) totals[term] += countOf(sim, tile, term);
    if (tile.slot % TILES_IN_SLICE === TILES_IN_SLICE - 1) yield;
  }
  return totals;
}

/** The grains that there should be, by some totals. */
export const grainsDue = ({ exported, unloaded, ...gains }: Record<string, bigint>): bigint =>
  Object.values(gains).reduce((sum, gain) => sum + gain) - exported - unloaded;

const PUBLIC_TERMS = ["exported", "loaded", "unloaded", "edited", "uplifted"] as const;

/** The ledger, given what a count of the cells found. */
export function* ledgerOf(
  sim: Simulation,
  { ground, suspended }: Record<"ground" | "suspended", bigint>,
): Work<Ledger> {
  const totals = yield* totalsOf(sim);
  return {
    bed: Number(ground),
    suspended: Number(suspended),
    ...Object.fromEntries(PUBLIC_TERMS.map((term) => [term, Number(totals[term])])) as Pick<
      Ledger,
      typeof PUBLIC_TERMS[number]
    >,
    ...sim.model.accounts?.("ground", totals),
    error: Number(ground + suspended - grainsDue(totals)),
    grainHeight: grainOf(sim.physics),
  };
}
