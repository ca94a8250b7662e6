/** Adds the water of some sources to one tile. Workers get `pour` as text, so it uses nothing from outside itself. */
import { VOID } from "../../grid/fixed_point.ts";
import type { Rect } from "../../grid/rect.ts";
import { HALO, type Layout, totalAt } from "../../kernels/emit/layout.ts";
import { OUTCOME } from "../../kernels/emit/marks.ts";
import type { Numeric } from "../../kernels/expression.ts";
import type { Physics } from "../../processes/options.ts";
import { EXTRA, flux, water, WATER_FIELDS } from "../../processes/state.ts";
import { DEPTH_LIMIT } from "../../processes/water/evaporation.ts";
import type { Views } from "../storage/arena.ts";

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
  /** From a tile to the start and the end of all its lists of marks, in words. */
  readonly marks: Readonly<Record<"from" | "to", number>>;
  /** The slots of `WATER_FIELDS`. */
  readonly slots: readonly number[];
  readonly noGround: number;
  readonly deepest: number;
  /** Neighbours see the cells this close to a tile's edge. */
  readonly halo: number;
  readonly outcome: typeof OUTCOME;
}

/** The `PourLayout` of some tiles. */
export function pourLayoutOf({ layout, physics }: { layout: Layout; physics: Physics }): PourLayout {
  const slotOf = ({ name }: Numeric): number => layout.fields.indexOf(name);
  const toField = (field: Numeric): number => slotOf(field) * layout.blockBytes / 4;
  return {
    disc: DISC,
    beds: (layout.blocks + layout.firstCell) / 4,
    toWater: toField(water),
    stride: layout.stride,
    realTime: physics.secondsPerTick !== null,
    meters: { sources: totalAt(layout, "sources") / 8, drains: totalAt(layout, "drains") / 8 },
    marks: { from: layout.marks / 4, to: layout.snapshot / 4 },
    toRise: toField(EXTRA.rise),
    toFlux: flux.map(toField),
    slots: WATER_FIELDS.map(slotOf),
    noGround: VOID,
    deepest: DEPTH_LIMIT,
    halo: HALO,
    outcome: OUTCOME,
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
    const reach = layout.outcome.changed | (margin < halo ? layout.outcome.atEdge : 0);
    let gained = 0;
    for (let j = top; j <= bottom; j++) {
      const row = job.address / 4 + layout.beds + (j - job.y) * stride - job.x;
      let marks = 0;
      for (let i = left; i <= right; i++) {
        const weight = 1 - ((i - x) * (i - x) + (j - y) * (j - y)) / (radius * radius);
        if (weight <= 0 || ints[row + i] === noGround) continue;
        const before = floats[row + i + toWater];
        const after = Math.fround(Math.min(deepest, Math.max(0, before + depth * weight)));
        floats[row + i + toWater] = after;
        gained += after - before;
        if (after !== before) {
          marks |= 1 << (Math.max(0, i - job.x - halo) >> 2) | 1 << (Math.min(lastColumn, i + halo) - job.x >> 2);
        }
        if (after >= before) continue;
        // A drain takes the momentum of its water, or it would spin a lake up for ever. `addWaterAt` does the same.
        if (layout.realTime) {
          floats[row + i + layout.toRise] += after - before;
          continue;
        }
        const kept = after / before;
        for (let pipe = 0; pipe < toFlux.length; pipe++) floats[row + i + toFlux[pipe]] *= kept * kept;
      }
      if (!marks) continue;
      changed |= reach;
      for (let list = layout.marks.from; list < layout.marks.to; list += job.rows) {
        ints[job.address / 4 + list + j - job.y] |= marks;
      }
    }
    doubles[job.address / 8 + (depth < 0 ? layout.meters.drains : layout.meters.sources)] += gained;
  }
  return changed;
}

/** What a team's jobs of pouring go by. */
export interface Pours {
  readonly discs: Float64Array;
  readonly layout: PourLayout;
  /** Ticks done before the batch. */
  readonly tick: number;
}
