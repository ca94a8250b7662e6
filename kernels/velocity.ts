/**
 * Stage 4, velocity: v = (mean flow through the cell) / depth, in cells per tick. Erosion needs only the discharge, so
 * the vector is worked out when something asks to see it.
 */
import { type Float, sum } from "./expression.ts";
import { back, PIPES } from "./pipes.ts";
import { flux, water } from "./state.ts";

const NO_WATER = 1e-20;

/** The water's velocity by the last tick's flows, in cells a tick. It is zero in a dry cell. */
export function velocity(): { x: Float; y: Float } {
  const through = PIPES.map((pipe, i) => flux[i].add(flux[i].at(back(pipe))).mul(0.5));
  // A cell that has just drained held at least what passed through it, which keeps speeds to a cell a tick.
  const depth = water.max(sum(through.map((flow) => flow.abs()))).max(NO_WATER);
  const along = (axis: "dx" | "dy"): Float =>
    sum(through.flatMap((flow, i) => PIPES[i][axis] ? [flow.mul(PIPES[i][axis])] : [])).div(depth).where(water.gt(0));
  return { x: along("dx"), y: along("dy") };
}
