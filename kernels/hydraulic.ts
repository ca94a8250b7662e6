/**
 * One tick of Mei, Decaudin and Hu's "Fast Hydraulic Erosion Simulation and Visualization on GPU" (2007). Stages 5 and 6
 * alternate as in the paper, but a tick ends after erosion instead of after transport, so no cell waits on a
 * neighbour's erosion.
 */
import { depthAfter, underSea } from "./depth.ts";
import { pickedUp } from "./erosion.ts";
import { evaporated } from "./evaporation.ts";
import type { Kernel } from "./expression.ts";
import { carried, flowOf } from "./flux.ts";
import { rainedOn } from "./rain.ts";
import { groundWrites } from "./rock.ts";
import { bed, type Features, flux, sediment, water } from "./state.ts";
import { transported } from "./transport.ts";

/** Every stage but velocity, in one sweep. The bed gains just what settles, so ground is conserved to the grain. */
export function hydraulicKernel(features: Features): Kernel {
  const depth = rainedOn(features);
  const flow = flowOf(depth, features);
  const moved = transported(sediment, flow);
  const picked = pickedUp({ depth, load: moved.load }, flow, features);
  const left = evaporated(depthAfter(depth, flow), moved.load.add(picked), features);
  const ground = bed.add(moved.load).sub(left.load);
  return {
    writes: [
      ...carried(depth, flow).pipes.map((through, i) => [flux[i], through] as const),
      [water, features.sea ? underSea(left.depth, ground) : left.depth],
      [sediment, left.load],
      ...groundWrites(ground, features),
    ],
    exported: moved.exported,
    watched: features.watched,
  };
}
