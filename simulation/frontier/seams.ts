/**
 * Ground that arrives beside ground that has gone on eroding takes on the other's drift at their border, and fades back to
 * its own further in.
 */
import type { Work } from "../../base/work.ts";
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import { ease } from "../../grid/math.ts";
import { water } from "../../processes/state.ts";
import type { Simulation } from "../simulation.ts";
import { addWaterAt, driftAt, extraAt, setDrift, setGround, toField } from "../storage/cells.ts";
import { POOL_DEPTH } from "./pools.ts";
import { groundAt, type Pair, type Side } from "./sides.ts";

/** A side whose steps are all lower than this is left as it is. */
const UNSEEN = GRAINS_PER_CELL / 32;
/** The blend reaches this many cells in, and this many more for each cell of the highest step. */
const LEAST_REACH = 12;
const REACH_PER_CELL = 6;
/** Once the blend has begun, each row is smoothed along the side this many times, so that a gully is not drawn out straight. */
const SMOOTHINGS = 2;

/** For each cell of a side, how far it would have to rise to have the drift of the cell outside. */
function stepsAlong(sim: Simulation, { length }: Side, pairs: readonly Pair[]): Float64Array {
  const steps = new Float64Array(length);
  for (const { along, inner, outer } of pairs) steps[along] = driftAt(sim, outer) - driftAt(sim, inner);
  steps[0] = steps[1] ?? 0;
  steps[length - 1] = steps[length - 2] ?? 0;
  return steps;
}

/** Whether the border would be smoother for them. It is not, if a game has added the eroded heights back as new ground. */
function wouldMend(sim: Simulation, side: Side, pairs: readonly Pair[], steps: Float64Array): boolean {
  const { ints } = sim.arena;
  let gain = 0;
  for (const { along, inner, outer } of pairs) {
    const [before = outer, after = inner] = [-2, 1].map((inside) => groundAt(sim, side.cellAt(along, inside)));
    const kink = ints[inner] - ints[outer] - (ints[outer] - ints[before] + ints[after] - ints[inner]) / 2;
    gain += Math.abs(kink) - Math.abs(kink + steps[along]);
  }
  return gain > 0;
}

const smoothed = (values: Float64Array): Float64Array =>
  values.map((value, i) => ((values[i - 1] ?? value) + 2 * value + (values[i + 1] ?? value)) / 4);

/** Moves a cell as erosion would have, as far as it is not protected. A pool over it keeps its level. */
function shift(sim: Simulation, at: number, grains: number): number {
  const { ints, floats } = sim.arena;
  const protection = extraAt(sim, at, "protection");
  const drift = driftAt(sim, at);
  const rise = setGround(sim, at, ints[at] + Math.round(grains * (1 - protection)));
  setDrift(sim, at, drift + rise);
  if (floats[at + toField(sim, water)] > POOL_DEPTH) sim.water.frontier += addWaterAt(sim, at, -rise);
  return rise;
}

/** Blends one side, in the ledger, and says whether that changed anything. The caller commits the tiles. */
export function* blendSide(sim: Simulation, side: Side, pairs: readonly Pair[]): Work<boolean> {
  let steps = stepsAlong(sim, side, pairs);
  const highest = steps.reduce((most, step) => Math.max(most, Math.abs(step)));
  if (highest < UNSEEN || !wouldMend(sim, side, pairs, steps)) return false;
  const reach = Math.min(side.depth - 1, Math.ceil(LEAST_REACH + REACH_PER_CELL * highest / GRAINS_PER_CELL));
  let added = 0;
  for (let inside = 0; inside < reach; inside++) {
    for (let along = 0; along < side.length; along++) {
      const at = groundAt(sim, side.cellAt(along, inside));
      if (at !== undefined) added += shift(sim, at, steps[along] * ease(1 - inside / reach));
    }
    for (let i = 0; i < Math.min(SMOOTHINGS, inside + 1); i++) steps = smoothed(steps);
    yield;
  }
  sim.ledger.edited += BigInt(added);
  return true;
}
