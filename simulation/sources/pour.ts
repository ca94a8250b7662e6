/** Adds the water of some sources to one tile. Workers get `pour` as text, so it uses nothing from outside itself. */
import { VOID } from "../../grid/fixed_point.ts";
import type { Rect } from "../../grid/rect.ts";
import { HALO, HEADER, type Layout } from "../../kernels/emit/layout.ts";
import { CHANGED_AT_EDGE, CHANGED_INSIDE } from "../../kernels/emit/wasm.ts";
import { DEPTH_LIMIT } from "../../processes/water/evaporation.ts";
import { bed, EXTRA, flux, water, WATER_FIELDS } from "../../processes/state.ts";
import type { Views } from "../storage/arena.ts";
import type { Physics } from "../../processes/options.ts";

/** Where a source's numbers lie in a table of discs, and how many it has. `Source` says what they mean. */
export const DISC = { x: 0, y: 1, radius: 2, depth: 3, driftX: 4, driftY: 5, from: 6, until: 7, size: 8 } as const;

/** The constants that `pour` needs for one layout of tiles. */
export interface PourLayout {
  readonly disc: typeof DISC;
  /** In words: from a tile to its first cell's bed, from a cell's bed to its water, and from row to row. */
  readonly beds: number;
  readonly toWater: number;
  readonly stride: number;
  /** From a cell's bed to its rise, and to each of its flows. */
  readonly toRise: number;
  readonly toFlux: readonly number[];
  readonly realTime: boolean;
  /** From a tile to its totals of the water that has been given and taken, in doubles. */
  readonly meters: Readonly<Record<"sources" | "drains", number>>;
  /** The slots of `WATER_FIELDS`. */
  readonly slots: readonly number[];
  readonly noGround: number;
  readonly deepest: number;
  /** Neighbours see the cells this close to a tile's edge. */
  readonly halo: number;
  readonly changedInside: number;
  readonly changedAtEdge: number;
}

/** The `PourLayout` of some tiles. */
export function pourLayoutOf({ layout, physics }: { layout: Layout; physics: Physics }): PourLayout {
  const { planes, planeBytes, corner, stride } = layout;
  return {
    disc: DISC,
    beds: (planes + bed.value * planeBytes + corner) / 4,
    toWater: (water.value - bed.value) * planeBytes / 4,
    stride,
    realTime: physics.secondsPerTick !== null,
    meters: { sources: HEADER.sources / 8, drains: HEADER.drains / 8 },
    toRise: (EXTRA.rise.value - bed.value) * planeBytes / 4,
    toFlux: flux.map(({ value }) => (value - bed.value) * planeBytes / 4),
    slots: WATER_FIELDS.map(({ value }) => value),
    noGround: VOID,
    deepest: DEPTH_LIMIT,
    halo: HALO,
    changedInside: CHANGED_INSIDE,
    changedAtEdge: CHANGED_AT_EDGE,
  };
}

/** Some sources over a tile, in one tick. As a rectangle it is the tile's cells. */
export interface Pouring extends Rect {
  address: number;
  discs: Float64Array;
  /** The first disc to pour, and the one after the last. */
  first: number;
  end: number;
  /** Ticks done before this one. */
  tick: number;
}

/** Pours, and says as a kernel does whether that changed the tile, or what its neighbours see of it. */
export function pour(memory: Views, layout: PourLayout, job: Pouring): number {
  const { ints, floats, doubles } = memory;
  const { disc, stride, toWater, toFlux, noGround, deepest, halo } = layout;
  const { discs, tick } = job;
  const lastColumn = job.x + job.columns - 1;
  const lastRow = job.y + job.rows - 1;
  let changed = 0;
  for (let at = job.first * disc.size; at < job.end * disc.size; at += disc.size) {
    if (tick >= discs[at + disc.until]) continue;
    const age = tick - discs[at + disc.from];
    const x = discs[at + disc.x] + discs[at + disc.driftX] * age;
    const y = discs[at + disc.y] + discs[at + disc.driftY] * age;
    const radius = discs[at + disc.radius];
    const depth = discs[at + disc.depth];
    const left = Math.max(job.x, Math.ceil(x - radius));
    const right = Math.min(lastColumn, Math.floor(x + radius));
    const top = Math.max(job.y, Math.ceil(y - radius));
    const bottom = Math.min(lastRow, Math.floor(y + radius));
    const margin = Math.min(left - job.x, top - job.y, lastColumn - right, lastRow - bottom);
    const reach = margin < halo ? layout.changedAtEdge : layout.changedInside;
    let gained = 0;
    for (let j = top; j <= bottom; j++) {
      const row = job.address / 4 + layout.beds + (j - job.y) * stride - job.x;
      for (let i = left; i <= right; i++) {
        const weight = 1 - ((i - x) * (i - x) + (j - y) * (j - y)) / (radius * radius);
        if (weight <= 0 || ints[row + i] === noGround) continue;
        const before = floats[row + i + toWater];
        const after = Math.fround(Math.min(deepest, Math.max(0, before + depth * weight)));
        floats[row + i + toWater] = after;
        gained += after - before;
        if (after !== before) changed = Math.max(changed, reach);
        if (after >= before) continue;
        // A drain takes the momentum of its water, or it would spin a lake up for ever. `addWaterAt` does the same.
        if (layout.realTime) {
          floats[row + i + layout.toRise] += after - before;
          continue;
        }
        const kept = after / before;
        for (let pipe = 0; pipe < toFlux.length; pipe++) floats[row + i + toFlux[pipe]] *= kept * kept;
      }
    }
    doubles[job.address / 8 + (depth < 0 ? layout.meters.drains : layout.meters.sources)] += gained;
  }
  return changed;
}
