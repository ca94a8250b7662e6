/** Turns the finest level into what a caller gets. */
import { inSlices, type Work } from "../base/work.ts";
import { GRAINS_PER_CELL } from "../grid/fixed_point.ts";
import type { Grid } from "../grid/grid.ts";
import type { Course } from "../rivers/levels.ts";
import type { Terrain } from "../simulation/storage/layers.ts";
import type { Ledger } from "../simulation/ledgers/ground.ts";
import { USUAL_RAIN } from "../processes/options.ts";
import { type Lake, listLakes } from "./lakes.ts";
import { DRY, type Plan, scaleAt } from "./plan.ts";
import type { Finished } from "./site.ts";

/** Baked land, with its maps for texturing. `addTerrain` takes it as it is. */
export interface BakedLand extends Terrain {
  /** The depth of the sea and the lakes, and of the rivers under the usual rain, in height units. */
  water: Float32Array;
  /** The number of cells whose rain passes through each. */
  flow: Float32Array;
  /** The rock that the last rains cut away, in height units. */
  wear: Float32Array;
  /** The depth of fresh silt and scree, in height units. */
  deposits: Float32Array;
  /** Its lakes, largest first. */
  lakes: Lake[];
  /** How far it was reshaped: the option, or what the bake chose. */
  reshape: number;
  /** The vertical scale that was given, or else the bake's own. Give it to a live world for the same kind of erosion. */
  verticalScale: number;
}

/** A baked map. */
export interface BakedGrid extends BakedLand {
  /** The grains of the input and the result, counted from the lowest ground. All that the bake moved is `edited`. */
  ledger: Ledger;
  /** The rivers that it was given, or that had been carved into the input, as `carveRiver` gives them. */
  courses?: readonly Course[];
}

/** In cells. */
const DEEPEST_RIVER = 0.03;

/** Finished layers as land in some place. It takes the arrays for its own. */
export function* bakedFrom(plan: Plan, finished: Finished, place: Omit<Grid, "heights">): Work<BakedLand> {
  const { heights, flow, wear, deposits, lake: water } = finished;
  const lakes = yield* listLakes({ ...place, heights }, water);
  const sea = plan.physics.seaLevel ?? DRY;
  const scale = scaleAt(plan, plan.finest);
  yield* inSlices(heights.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const standing = Math.max(sea, water[i]) - heights[i];
      water[i] = standing > 0 ? standing : Math.min(DEEPEST_RIVER, flow[i] * USUAL_RAIN) / scale;
    }
  });
  return {
    ...place,
    heights,
    water,
    flow,
    wear,
    deposits,
    lakes,
    reshape: plan.reshape,
    verticalScale: plan.physics.verticalScale,
  };
}

/** The grains of the finest level that a grid holds above the datum, if each of its cells covers `cells` of those. */
export function* grainsIn(plan: Plan, { heights, absent }: Grid, cells: number): Work<bigint> {
  const grains = scaleAt(plan, plan.finest) * GRAINS_PER_CELL;
  let total = 0n;
  yield* inSlices(heights.length, (from, to) => {
    let sum = 0;
    for (let i = from; i < to; i++) if (!absent?.[i]) sum += Math.floor((heights[i] - plan.datum) * grains + 0.5);
    total += BigInt(sum);
  });
  return total * BigInt(cells);
}

/** The ledger of a bake. `error` is the sum of the errors of every run of the kernels. */
export function ledgerOf(plan: Plan, { loaded, bed, error }: { loaded: bigint; bed: bigint; error: number }): Ledger {
  return {
    bed: Number(bed),
    suspended: 0,
    exported: 0,
    loaded: Number(loaded),
    unloaded: 0,
    edited: Number(bed - loaded),
    uplifted: 0,
    error,
    grainHeight: 1 / scaleAt(plan, plan.finest) / GRAINS_PER_CELL,
  };
}
