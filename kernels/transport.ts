/**
 * Stage 6, sediment transport: each pipe carries round(f * s / d1) grains, with s and d1 those of the cell it drains.
 * The paper traces the load backwards along the velocity, which loses ground; whole grains in shared pipes cannot.
 */
import { type Int, ROUND_LIMIT } from "./expression.ts";
import { carried, type Flow } from "./flux.ts";
import { gain } from "./pipes.ts";

/** Grains that stay behind, enough that nine flows all rounded up cannot overdraw the cell. */
export const HELD_BACK = 8;

/** A cell's load once the flows have moved it, and at a border the grains that left over the rim. */
export function transported(load: Int, flow: Flow): { load: Int; exported?: Int } {
  const mobile = load.sub(HELD_BACK).max(0).min(ROUND_LIMIT - HELD_BACK);
  const { pipes, spill } = carried(mobile.toFloat(), flow);
  const exported = spill?.round();
  return {
    load: (exported ? load.sub(exported) : load).add(gain(pipes.map((grains) => grains.roundBiased()))),
    exported,
  };
}
