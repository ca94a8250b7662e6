/** The water on a disc of cells. */
import type { Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import type { Rect } from "../../grid/rect.ts";
import { eachRow } from "../../grid/resample.ts";
import { bed, water } from "../../processes/state.ts";
import { floorUnder, SLICE_CELLS, toField } from "../../simulation/storage/cells.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { type Circle, indexOf, partsOf } from "../../simulation/storage/tiles.ts";

/** A ground cell, with its index in `bed`. */
export interface Cell extends Point {
  readonly at: number;
  readonly isPaused: boolean;
}

/** The square around a disc in cells. */
function squareOf({ x, y, radius }: Circle): Rect {
  const [left, top] = [Math.ceil(x - radius), Math.ceil(y - radius)];
  return { x: left, y: top, columns: Math.floor(x + radius) + 1 - left, rows: Math.floor(y + radius) + 1 - top };
}

/** Calls `each` with every ground cell on a disc, row by row, so that a sum of them does not depend on the tiles. */
export function* eachOnDisc(sim: Simulation, disc: Circle, each: (cell: Cell) => void): Work {
  const square = squareOf(disc);
  const parts = partsOf(sim, square).sort((a, b) => a.x - b.x);
  yield* eachRow(square, (row) => {
    const y = square.y + row;
    for (const { tile, x: first, columns } of parts.filter((part) => y >= part.y && y < part.y + part.rows)) {
      for (let x = first, at = indexOf(sim, { tile, x, y }, bed); x < first + columns; x++, at++) {
        const isInside = (x - disc.x) * (x - disc.x) + (y - disc.y) * (y - disc.y) <= disc.radius * disc.radius;
        if (isInside && sim.arena.ints[at] !== VOID) each({ x, y, at, isPaused: tile.paused });
      }
    }
  }, SLICE_CELLS);
}

/** In grains. The level is that of the water, weighted by its depth, or of the lowest ground if there is none. */
export interface Pool {
  readonly volume: number;
  readonly level: number;
}

/** Sums up the water on some cells. */
export class PoolTally implements Pool {
  volume = 0;
  private weight = 0;
  private moment = 0;
  private lowest = NaN;

  constructor(private readonly sim: Simulation) {}

  /** Counts the cell at an index of `bed`. */
  add(at: number): void {
    const floor = floorUnder(this.sim, at);
    const depth = this.sim.arena.floats[at + toField(this.sim, water)];
    this.volume += depth;
    // Squared, so that the film of rain on a high bank counts for nothing beside a pool.
    this.weight += depth * depth;
    this.moment += depth * depth * (floor + depth);
    if (!(floor >= this.lowest)) this.lowest = floor;
  }

  get level(): number {
    return this.weight > 0 ? this.moment / this.weight : this.lowest;
  }
}
