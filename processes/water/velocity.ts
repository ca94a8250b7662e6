/**
 * Stage 4, velocity: v = (mean flow through the cell) / depth, in cells per tick. Erosion needs only the discharge, so
 * the vector is worked out when something asks to see it.
 */
import { type Float, sum } from "../../kernels/expression.ts";
import { back, PIPES } from "./pipes.ts";
import { EXTRA, flux, water } from "../state.ts";

const NO_WATER = 1e-20;

/** The mean depth of the cells that a cell's water is coming from, each by its share of that. */
function depthUpstream(): Float {
  const arrivals = PIPES.flatMap((pipe, i) => [
    { flow: flux[i].at(back(pipe)).max(0), depth: water.at(back(pipe)) },
    { flow: flux[i].neg().max(0), depth: water.at(pipe) },
  ]);
  const inflow = sum(arrivals.map(({ flow }) => flow));
  return sum(arrivals.map(({ flow, depth }) => flow.mul(depth))).div(inflow.max(NO_WATER));
}

/** The water's velocity by the last tick's flows, in cells a tick. It is zero in a dry cell. */
export function velocity(realTime: boolean): { x: Float; y: Float } {
  const through = PIPES.map((pipe, i) => flux[i].add(flux[i].at(back(pipe))).mul(0.5));
  // Water that pours into a thin cell, or that a drain has just taken, moved at the depth that it had.
  const moving = realTime ? water.sub(EXTRA.rise.min(0)).max(depthUpstream()) : water;
  // A cell that has just drained held at least what passed through it, which keeps speeds to a cell a tick.
  const depth = moving.max(sum(through.map((flow) => flow.abs()))).max(
    NO_WATER,
  );
  const along = (axis: "dx" | "dy"): Float =>
    sum(through.flatMap((flow, i) => PIPES[i][axis] ? [flow.mul(PIPES[i][axis])] : [])).div(depth).where(water.gt(0));
  return { x: along("dx"), y: along("dy") };
}
