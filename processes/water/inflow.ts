/** Rivers that enter at the edge of the ground, from land that is not loaded or is paused. */
import { GRAINS_PER_CELL, VOID } from "../../grid/fixed_point.ts";
import { type Float, type Int, sum } from "../../kernels/expression.ts";
import { around, AXIS_PIPES } from "./pipes.ts";
import { bed, EXTRA, type Features, rim, settings } from "../state.ts";

/** Around the cell where a river enters, the rim is this much higher, or the river would run straight out again. */
const BANK = GRAINS_PER_CELL / 4;
/** Water deeper than this is a lake, which keeps its rim and so its level. */
const DEEPEST_RIVER = GRAINS_PER_CELL;

/**
 * A depth, with the water that enters in a tick. A cell that is no longer at the edge gets none. Flows that were kept up when
 * land left are cut to `upstreamShare`, which is what that land's springs and rain can feed.
 */
export function withInflow(depth: Float, { border, inflow }: Features): Float {
  if (!border || !inflow) return depth;
  const entering = EXTRA.inflow.max(0).mul(settings.upstreamShare).sub(EXTRA.inflow.min(0).mul(settings.upstreamRain));
  return depth.add(entering.where(rim.lt(VOID)));
}

/** The level over which a cell at an open border spills. */
export function spillLevel({ inflow }: Features): Int {
  if (!inflow) return rim;
  const nearby = sum([EXTRA.inflow, ...around(EXTRA.inflow, AXIS_PIPES)].map((entering) => entering.abs()));
  return rim.add(rim.lift(BANK).where(nearby.gt(0).and(rim.lt(bed.add(DEEPEST_RIVER)))));
}
