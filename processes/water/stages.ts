/** The stages that move the water alone: rain, flux and depth. */
import type { Float, Kernel, Terms } from "../../kernels/expression.ts";
import { EXTRA, type Features, flux, water } from "../state.ts";
import { depthAfter, exchanges, riseOf } from "./depth.ts";
import { withoutTrace } from "./evaporation.ts";
import { carried, type Flow, flowOf } from "./flux.ts";
import { gain } from "./pipes.ts";
import { arrivals, rainedOn } from "./rain.ts";

/** The writes that record a tick's flows. */
export function flowWrites(depth: Float, flow: Flow, features: Features): Kernel["writes"] {
  const { pipes } = carried(depth, flow);
  const rise = features.realTime ? riseOf(depth, flow, features) : gain(pipes);
  return [...pipes.map((through, i) => [flux[i], through] as const), [EXTRA.rise, rise]];
}

/** All that the water gains and loses in a tick that ends with the depth `left`, if that is to be counted. */
export function metersOf(flow: Flow, left: Float, features: Features): Terms<Float> | undefined {
  if (!features.metered) return undefined;
  const depth = rainedOn(features);
  const evaporation = left.sub(depthAfter(depth, flow, features));
  return { ...arrivals(features), ...exchanges(depth, flow, features), evaporation };
}

/** A tick of the water. */
export function waterKernel(features: Features): Kernel {
  const depth = rainedOn(features);
  const flow = flowOf(depth, features);
  const left = withoutTrace(depthAfter(depth, flow, features));
  return {
    writes: [...flowWrites(depth, flow, features), [water, left]],
    metered: metersOf(flow, left, features),
    watched: features.watched,
  };
}
