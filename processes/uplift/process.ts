/** Uplift: the ground rises by `uplift` grains in a sweep. Rock that rises is as good as new, so it takes as much off the wear. */
import { HEIGHT_LIMIT } from "../../grid/fixed_point.ts";
import type { Kernel } from "../../kernels/expression.ts";
import { grainOf, type Physics } from "../options.ts";
import { ticksInBatch } from "../pace.ts";
import { type Declaration, layersOf, mask } from "../process.ts";
import { mobility } from "../sediment/rock.ts";
import { bed, EXTRA, type Features, settings, wear } from "../state.ts";

const BATCHES = { grains: 32, least: 16, most: 4096 };

const upliftEvery = (physics: Physics): number => ticksInBatch(physics, physics.uplift, BATCHES);

function upliftKernel(features: Features): Kernel {
  const { uplift: uneven, watched } = features;
  const wanted = settings.uplift.mul(uneven ? EXTRA.uplift.add(1) : 1).mul(mobility(features) ?? 1);
  // A cell with no ground is past the limit too.
  const grains = wanted.round().min(bed.lift(HEIGHT_LIMIT).sub(bed)).max(0);
  return { writes: [[bed, bed.add(grains)], [wear, wear.sub(grains)]], counted: { uplifted: grains }, watched };
}

/** The uplift, as a process. */
export const UPLIFT_PROCESS: Declaration = {
  name: "uplift",
  layers: layersOf(
    mask(EXTRA.uplift, { max: 100, usual: 1 }),
  ),
  options: { uplift: { unit: "height units a tick", usual: 0 } },
  sweeps: [{ kernel: upliftKernel, every: upliftEvery }],
  terms: { ground: ["uplifted"] },
  settings: (physics) => ({ uplift: physics.uplift / grainOf(physics) * upliftEvery(physics) }),
};
