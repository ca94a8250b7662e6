/**
 * Stage 2, pipe flux: f' = keep * f + GAIN * (drop in water surface), and then every flow out of a cell is scaled by
 * K = min(1, d1 / sum of them), so that no cell gives more than it holds.
 *
 * `keep` is friction, which the paper lacks. Waves are stable while 8 * GAIN < 2 * (1 + keep), so for any `keep`.
 */
import type { Float } from "./expression.ts";
import { outflow, PIPES } from "./pipes.ts";
import { bed, type Features, flux, rim, settings, water } from "./state.ts";

/** The flow that a straight pipe gains in a tick for each grain of drop. It must be under 0.25 for stable waves. */
export const GAIN = 0.2;
/** How much a diagonal pipe carries beside a straight one. At this weight gullies favour no direction. */
export const DIAGONAL = 0.28;
/** Water shallower than this many grains drags on the ground, and slows in proportion. */
export const FILM = 64;
/** Share of the water above an open border's rim that leaves in a tick. */
export const SPILL = 0.5;

/** Where a cell's water is going in this tick. The water and its load both move by it. */
export interface Flow {
  /** What would go through each pipe that the cell owns, before scaling. */
  readonly wanted: readonly Float[];
  /** What would go over the rim, where there is a border. */
  readonly overRim?: Float;
  /** What would leave the cell in all. */
  readonly demand: Float;
  /** The share of the cell's contents that each unit of wanted flow takes: K / d1. */
  readonly share: Float;
}

/** A tick's flow, from the last one's and the slope of the surface. `depth` already has the tick's rain. */
export function flowOf(depth: Float, { border }: Features): Flow {
  const wanted = PIPES.map((pipe, i) => {
    const drop = bed.sub(bed.at(pipe)).toFloat().add(water.sub(water.at(pipe)));
    return flux[i].mul(settings.keep).add(drop.mul(pipe.length > 1 ? GAIN * DIAGONAL : GAIN));
  });
  const overRim = border ? bed.sub(rim).toFloat().add(depth).max(0).mul(SPILL) : undefined;
  const throughPipes = outflow(wanted);
  const demand = overRim ? throughPipes.add(overRim) : throughPipes;
  // Flows too faint to matter stop altogether: still water comes to rest, and nothing decays into denormals.
  const share = demand.lift(1).where(demand.gt(settings.trace)).div(demand.max(depth.max(FILM)));
  return { wanted, overRim, demand, share };
}

/** How much of something in the water goes through each pipe, and over the rim. Each takes from the cell it drains. */
export function carried(amount: Float, { wanted, overRim, share }: Flow): { pipes: Float[]; spill?: Float } {
  const each = amount.mul(share);
  return {
    pipes: wanted.map((flow, i) => flow.max(0).mul(each).add(flow.min(0).mul(each.at(PIPES[i])))),
    spill: overRim?.mul(each),
  };
}

/** All the water that leaves a cell. */
export const dischargeOf = (depth: Float, { demand, share }: Flow): Float => demand.mul(depth.mul(share));
