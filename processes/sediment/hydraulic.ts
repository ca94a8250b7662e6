/**
 * The stages of Mei, Decaudin and Hu's "Fast Hydraulic Erosion Simulation and Visualization on GPU" (2007). Ground changes
 * far more slowly than water, so most ticks move only the water, and the rest do all seven stages.
 *
 * Stages 5 and 6 alternate as in the paper, but a tick ends after erosion instead of after transport, so no cell waits on a
 * neighbour's erosion.
 */
import { depthAfter, exchanges, riseOf } from "../water/depth.ts";
import { pickedUp } from "./erosion.ts";
import { evaporated, withoutTrace } from "../water/evaporation.ts";
import type { Float, Kernel, Meters } from "../../kernels/expression.ts";
import { carried, type Flow, flowOf } from "../water/flux.ts";
import { arrivals, rainedOn } from "../water/rain.ts";
import { groundWrites } from "./rock.ts";
import { gain } from "../water/pipes.ts";
import { bed, EXTRA, type Features, flux, sediment, water } from "../state.ts";
import { transported } from "./transport.ts";

/**
 * Friction hardly touches deep water, so a time-lapse would ring with ripples. Instead its pipes now and then feel the surface
 * where it will be this many ticks on, which damps short waves and leaves steady flows alone.
 */
const LEAD = 0.9;

function flowWrites(depth: Float, flow: Flow, features: Features): Kernel["writes"] {
  const { pipes } = carried(depth, flow);
  const rise = features.realTime ? riseOf(depth, flow, features) : gain(pipes);
  return [...pipes.map((through, i) => [flux[i], through] as const), [EXTRA.rise, rise]];
}

/** All that the water gains and loses in a tick that ends with the depth `left`, if that is to be counted. */
function metersOf(flow: Flow, left: Float, features: Features): Meters | undefined {
  if (!features.metered) return undefined;
  const depth = rainedOn(features);
  const evaporation = left.sub(depthAfter(depth, flow, features));
  return { ...arrivals(features), ...exchanges(depth, flow, features), evaporation };
}

/** Rain, flux and depth. */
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

/** Those, and transport, erosion and evaporation. */
export function hydraulicKernel(features: Features): Kernel {
  const depth = rainedOn(features);
  const flow = flowOf(depth, features, water.add(EXTRA.rise.mul(LEAD)));
  const left = evaporated(depthAfter(depth, flow, features), features);
  const { load, exported } = transported(sediment, flow, features);
  const picked = pickedUp({ depth, load }, { flow, left }, features);
  return {
    writes: [
      ...flowWrites(depth, flow, features),
      [water, left],
      [sediment, load.add(picked)],
      ...groundWrites(bed.sub(picked)),
    ],
    counted: exported && { term: "exported", grains: exported },
    metered: metersOf(flow, left, features),
    watched: features.watched,
  };
}
