import { show } from "../base/checks.ts";
import type { Grid } from "../grid/grid.ts";
import { inSlices, type Work } from "../base/work.ts";

/** Keeps an exact quotient from falling just short of a whole number through rounding. */
const NUDGE = 1e-9;

/** Strahler's integral in thousandths, rounded down, from the sum of `count` heights above the lowest. */
export function permille(sum: number, count: number, relief: number): number {
  return relief > 0 ? Math.floor(1000 * sum / (count * relief) + NUDGE) : -1;
}

/**
 * Strahler's hypsometric integral, (mean - min) / (max - min), in thousandths and rounded down; -1 for a flat field.
 * It falls as a landscape wears down, and does not change when the heights are shifted or stretched.
 */
export function hypsometricPermille(heights: ArrayLike<number>): number {
  if (!(heights?.length > 0)) {
    throw new RangeError(`heights must be an array with values, but is ${show(heights)} with none`);
  }
  let lowest = Infinity;
  let highest = -Infinity;
  let sum = 0;
  for (let i = 0; i < heights.length; i++) {
    if (!Number.isFinite(heights[i])) {
      throw new RangeError(`heights[${i}] is ${show(heights[i])}; heights must be finite`);
    }
    lowest = Math.min(lowest, heights[i]);
    highest = Math.max(highest, heights[i]);
  }
  for (let i = 0; i < heights.length; i++) sum += heights[i] - lowest;
  return permille(sum, heights.length, highest - lowest);
}

/** How a terrain's area is shared among its heights, which tells how far it has worn down. */
export interface Hypsometry {
  /** Strahler's stage: young above 600 permille, monadnock below 350. */
  readonly stage: "young" | "mature" | "monadnock";
  /** 21 shares of the area: that at or above 0, 5, ... 100% of the relief. */
  readonly curve: readonly number[];
}

/** The curve cuts the relief into this many equal steps. */
const STEPS = 20;
/** The integrals between Strahler's stages, in permille. */
const YOUNG_ABOVE = 600;
const MONADNOCK_BELOW = 350;

function stageOf(integral: number): Hypsometry["stage"] {
  if (integral > YOUNG_ABOVE) return "young";
  return integral < MONADNOCK_BELOW ? "monadnock" : "mature";
}

/** Of the ground above the sea, which must reach from `base` to `relief` higher. */
export function* measureHypsometry(
  { heights, absent }: Grid,
  { base, relief, seaLevel }: { base: number; relief: number; seaLevel: number },
): Work<Hypsometry & { integral: number }> {
  const above = new Array<number>(STEPS + 1).fill(0);
  let total = 0;
  yield* inSlices(heights.length, (from, to) => {
    let sum = total;
    for (let i = from; i < to; i++) {
      if (absent?.[i] || heights[i] <= seaLevel) continue;
      sum += heights[i] - base;
      above[Math.floor((heights[i] - base) / relief * STEPS)]++;
    }
    total = sum;
  });
  for (let step = STEPS; step > 0; step--) above[step - 1] += above[step];
  const [cells] = above;
  const integral = permille(total, cells, relief);
  return { integral, stage: stageOf(integral), curve: above.map((count) => count / cells) };
}
