/** Uplift: the ground rises by `uplift` grains in a sweep. Rock that rises is as good as new, so it takes as much off the wear. */
import { HEIGHT_LIMIT } from "../../grid/fixed_point.ts";
import type { Kernel } from "../../kernels/expression.ts";
import { mobility } from "../sediment/rock.ts";
import { bed, EXTRA, type Features, settings, wear } from "../state.ts";

/** Raises the ground. */
export function upliftKernel(features: Features): Kernel {
  const { uplift: uneven, watched } = features;
  const wanted = settings.uplift.mul(uneven ? EXTRA.uplift.add(1) : 1).mul(mobility(features) ?? 1);
  // A cell with no ground is past the limit too.
  const grains = wanted.round().min(bed.lift(HEIGHT_LIMIT).sub(bed)).max(0);
  return { writes: [[bed, bed.add(grains)], [wear, wear.sub(grains)]], counted: { term: "uplifted", grains }, watched };
}
