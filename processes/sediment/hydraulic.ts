/**
 * The stages of Mei, Decaudin and Hu's "Fast Hydraulic Erosion Simulation and Visualization on GPU" (2007). Ground changes
 * far more slowly than water, so most ticks move only the water, and the rest do all seven stages.
 *
 * Stages 5 and 6 alternate as in the paper, but a tick ends after erosion instead of after transport, so no cell waits on a
 * neighbour's erosion.
 */
import type { Kernel } from "../../kernels/expression.ts";
import { bed, EXTRA, type Features, sediment, water } from "../state.ts";
import { depthAfter } from "../water/depth.ts";
import { evaporated } from "../water/evaporation.ts";
import { flowOf } from "../water/flux.ts";
import { rainedOn } from "../water/rain.ts";
import { flowWrites, metersOf } from "../water/stages.ts";
import { pickedUp } from "./erosion.ts";
import { groundWrites } from "./rock.ts";
import { transported } from "./transport.ts";

/**
 * Friction hardly touches deep water, so a time-lapse would ring with ripples. Instead its pipes now and then feel the surface
 * where it will be this many ticks on, which damps short waves and leaves steady flows alone.
 */
const LEAD = 0.9;

/** The water's own stages, with transport, erosion and evaporation fused into the same sweep. */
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
    counted: exported && { exported },
    metered: metersOf(flow, left, features),
    watched: features.watched,
  };
}
