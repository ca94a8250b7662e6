/** Stage 3, water depth: d2 = d1 + inflow - outflow. Where the sea goes on past the edge of the ground, it holds its level. */
import type { Float, Terms } from "../../kernels/expression.ts";
import { type Features, floorOf, rim, settings } from "../state.ts";
import { SEA } from "./border.ts";
import { carried, type Flow, PIPES_ACROSS, pushOf } from "./flux.ts";
import { gain } from "./pipes.ts";

/** The depth once a tick's flows have left and arrived, before the sea has had its say. */
function depthAfterFlows(depth: Float, flow: Flow): Float {
  const { pipes, spill } = carried(depth, flow);
  return (spill ? depth.sub(spill) : depth).add(gain(pipes));
}

/** What the sea gives to a cell at the edge in a tick, or takes from it; or nothing, where there is no such cell. */
function fromSea(depth: Float, flow: Flow, features: Features): Float | undefined {
  if (!features.border || !features.sea) return undefined;
  const depthOfSea = settings.seaLevel.sub(floorOf(features)).max(0).toFloat();
  // At the speed of a wave, so that waves leave and do not come back.
  const speed = pushOf(depthOfSea.max(depth), features, PIPES_ACROSS).sqrt();
  return depthOfSea.sub(depthAfterFlows(depth, flow)).mul(speed).where(rim.eq(SEA));
}

/** The depth at the end of the stage. */
export function depthAfter(depth: Float, flow: Flow, features: Features): Float {
  const sea = fromSea(depth, flow, features);
  return sea ? depthAfterFlows(depth, flow).add(sea) : depthAfterFlows(depth, flow);
}

/** How far the stage raises the water. What the sea gives does not count, as it comes with no speed of its own. */
export function riseOf(depth: Float, flow: Flow, features: Features): Float {
  const { pipes, spill } = carried(depth, flow);
  const sea = fromSea(depth, flow, features);
  const rise = spill ? gain(pipes).sub(spill) : gain(pipes);
  return sea ? rise.add(sea.min(0)) : rise;
}

/** What the stage takes over the rim, and trades with the sea. */
export function exchanges(depth: Float, flow: Flow, features: Features): Terms<Float> {
  const { spill } = carried(depth, flow);
  const before = depthAfterFlows(depth, flow);
  const after = depthAfter(depth, flow, features);
  return { ...spill && { border: spill.neg() }, ...after !== before && { sea: after.sub(before) } };
}
