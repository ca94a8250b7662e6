/**
 * Stage 6, sediment transport: each pipe carries round(f * s / d1) grains, with s and d1 those of the cell it drains.
 * The paper traces the load backwards along the velocity, which loses ground; whole grains in shared pipes cannot.
 *
 * The stage stands for `transport` ticks, but moves the load no further than a cell.
 */
import { SEA } from "../water/border.ts";
import { type Int, ROUND_LIMIT } from "../../kernels/expression.ts";
import { carried, type Flow } from "../water/flux.ts";
import { gain } from "../water/pipes.ts";
import { type Features, rim, settings } from "../state.ts";

/** Grains that stay behind, enough that nine flows all rounded up cannot overdraw the cell. */
export const HELD_BACK = 8;
/** Keeps a cell with no flow from dividing by zero. */
const NO_FLOW = 1e-20;

/** The load once some has left and some arrived, and what went over the rim or out to sea. */
export function transported(load: Int, flow: Flow, { sea }: Features): { load: Int; exported?: Int } {
  const mobile = load.sub(HELD_BACK).max(0).min(ROUND_LIMIT - HELD_BACK);
  const share = flow.share.mul(settings.transport).min(flow.demand.lift(1).div(flow.demand.max(NO_FLOW)));
  const { pipes, spill } = carried(mobile.toFloat(), { ...flow, share });
  const moved = load.add(gain(pipes.map((grains) => grains.roundBiased())));
  if (!spill) return { load: moved };
  const offshore = moved.min(ROUND_LIMIT).toFloat().mul(settings.offshore);
  const exported = (sea ? rim.eq(SEA).select(offshore, spill) : spill).round();
  return { load: moved.sub(exported), exported };
}
