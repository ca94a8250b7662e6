import { show } from "../grid/checks.ts";

/** Strahler's integral in thousandths, rounded down, from the sum of `count` heights above the lowest. */
export function permille(sum: number, count: number, relief: number): number {
  // The nudge keeps an exact quotient from falling just short through rounding.
  return relief > 0 ? Math.floor(1000 * sum / (count * relief) + 1e-9) : -1;
}

/**
 * Strahler's hypsometric integral, (mean - min) / (max - min), in thousandths and rounded down; -1 for a flat field.
 * It falls as a landscape wears down, and does not change when the heights are shifted or stretched.
 */
export function hypsometricPermille(heights: ArrayLike<number>): number {
  if (!(heights?.length > 0)) {
    throw new RangeError(`heights must be an array with values, but is ${show(heights)} with none`);
  }
  let lowest = Infinity, highest = -Infinity, sum = 0;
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
