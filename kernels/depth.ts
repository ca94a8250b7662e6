/** Stage 3, water depth: d2 = d1 + inflow - outflow. The sea is too large to rise or fall. */
import type { Float, Int } from "./expression.ts";
import { carried, type Flow } from "./flux.ts";
import { gain } from "./pipes.ts";
import { settings } from "./state.ts";

/** The depth once a tick's flows have come and gone, in grains. `depth` already has the tick's rain. */
export function depthAfter(depth: Float, flow: Flow): Float {
  const { pipes, spill } = carried(depth, flow);
  return (spill ? depth.sub(spill) : depth).add(gain(pipes));
}

/** The depth up to the sea's level where the ground is below it, and `depth` elsewhere. */
export function underSea(depth: Float, ground: Int): Float {
  const below = settings.seaLevel.sub(ground);
  return below.gt(0).select(below.toFloat(), depth);
}
