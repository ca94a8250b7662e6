/** Reads a simulation in the game's units, between ticks. */
import type { Grid } from "../grid/grid.ts";
import type { Rect } from "../grid/rect.ts";
import { type View, VIEWS } from "../kernels/view.ts";
import { runProgram, type Simulation, viewProgram } from "./simulation.ts";
import { type Part, partsOf } from "./tiles.ts";

/** A terrain with what lies on it, in height units. */
export interface ErodedGrid extends Grid {
  /** The depth of water on each cell. */
  water: Float32Array;
  /** The ground that this water carries, as the height it would add to the cell. */
  sediment: Float32Array;
}

/** Works out every view of a part. They stay in scratch memory until another program runs. */
export function viewPart(sim: Simulation, part: Part): void {
  runProgram(sim, viewProgram(sim), part.tile, part);
}

/** The address of the first cell of one view of the part last viewed. */
export function viewAddress({ layout, scratch }: Simulation, { tile, x, y }: Part, view: number): number {
  return scratch + layout.outputs + view * layout.planeBytes + layout.corner + (y - tile.y) * layout.rowBytes +
    4 * (x - tile.x);
}

/** Fills arrays the shape of `rect`. Cells with no ground become zero. */
export function readViews(sim: Simulation, rect: Rect, into: Partial<Record<View, Float32Array>>): void {
  for (const array of Object.values(into)) array.fill(0);
  for (const part of partsOf(sim, rect)) {
    viewPart(sim, part);
    VIEWS.forEach((view, index) => {
      for (let row = 0, from = viewAddress(sim, part, index) / 4; row < part.rows; row++, from += sim.layout.stride) {
        const to = (part.y + row - rect.y) * rect.columns + part.x - rect.x;
        into[view]?.set(sim.arena.floats.subarray(from, from + part.columns), to);
      }
    });
  }
}
