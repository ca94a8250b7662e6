/** Keeps the edge of the ground in order after cells come or go. */
import { VOID } from "../grid/fixed_point.ts";
import { type Kernel, ROUND_LIMIT } from "./expression.ts";
import { around, PIPES } from "./pipes.ts";
import { bed, flux, isGround, rim, water } from "./state.ts";

/** How the ground of a paused tile looks to its neighbours: like none, but open whatever the border. */
export const PAUSED = VOID + 1;

/**
 * Shuts every pipe that leads off the ground. At an open border, a cell that has just become an edge gets a rim at its
 * water level, so that a lake there stays and a river leaves without digging; a cell that no longer is one loses it.
 */
export function borderKernel(open: boolean): Kernel {
  const onEdge = around(bed, PIPES).reduce((a, b) => a.max(b)).gt(open ? VOID - 1 : VOID).and(isGround);
  const level = rim.eq(VOID).select(bed.add(water.min(ROUND_LIMIT).round()), rim);
  return {
    writes: [
      ...PIPES.map((pipe, i) => [flux[i], flux[i].where(bed.max(bed.at(pipe)).lt(VOID))] as const),
      [rim, onEdge.select(level, VOID)],
    ],
  };
}
