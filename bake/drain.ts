/**
 * Shapes a level along its own flow paths before the water runs on it. Rain alone would need thousands of ticks to fill a
 * basin and cut through its rim, and with no uplift it would only wear the mountains flat.
 */
import { type FlowMap, stepLength } from "../grid/flow.ts";
import { clamp, mix } from "../grid/math.ts";
import { inSlices, type Work } from "../base/work.ts";
import type { Level } from "./levels.ts";
import { sideOf } from "./refine.ts";

/** A level, with the flow paths that were routed over its ground before this shaping. */
export interface Draining {
  readonly level: Level;
  readonly flow: FlowMap;
  /** The sea's level, or else 0: nothing is cut below it. */
  readonly base: number;
}

/** Ground this close to the base, as a share of the map's side, is a coastal flat and is not filled. */
const COAST = 1 / 1600;

/**
 * Makes every path fall by at least `grade` / sqrt(area). A hollow could be filled to its rim or breached to its floor,
 * and either leaves paths that fall; so does any mix of the two. `filled` is the share of filling.
 */
export function* drain(
  ground: Float32Array,
  { level, flow, base }: Draining,
  { filled, grade }: { filled: number; grade: number },
): Work {
  const { order, receiver, area } = flow;
  const coast = base + COAST * sideOf(level);
  const breached = ground.slice();
  const fall = (cell: number): number =>
    grade * Math.min(0.3, 1 / Math.sqrt(area[cell])) * stepLength(cell, receiver[cell], level.columns);
  yield* inSlices(order.length, (from, to) => {
    for (let i = order.length - 1 - from; i >= order.length - to; i--) {
      const cell = order[i];
      const next = receiver[cell];
      if (next >= 0) breached[next] = Math.min(breached[next], Math.max(base, breached[cell] - fall(cell)));
    }
  }, 4096);
  yield* inSlices(order.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const cell = order[i];
      const next = receiver[cell];
      if (next >= 0 && (ground[cell] > coast || ground[next] > coast)) {
        ground[cell] = Math.max(ground[cell], ground[next] + fall(cell));
      }
    }
  }, 4096);
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) ground[i] = mix(breached[i], ground[i], filled);
  });
}

/** The share of the slopes that uplift replaces at a level, and of the lost volume that it brings back. */
const REPLACED = 0.1;
const RETURNED = 0.12;

/**
 * Lifts the ground towards the shape that steady uplift and erosion would give it: steeper where less water drains, and
 * where the input stood higher. That sharpens the ridges and makes no pits.
 */
export function* uplift(
  ground: Float32Array,
  { level, flow: { order, receiver, area }, base }: Draining,
  sharpness: number,
): Work {
  const before = ground.slice();
  const kept = ground.slice();
  const steady = new Float32Array(ground.length);
  const replaced = REPLACED * sharpness;
  const total = { wanted: 0, steady: 0 };
  yield* inSlices(order.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const cell = order[i];
      const next = receiver[cell];
      if (next < 0) continue;
      const root = Math.sqrt(Math.sqrt(area[cell] + 1));
      const height = Math.max(0, level.values[cell] - base);
      kept[cell] = kept[next] + (1 - replaced) * (ground[cell] - ground[next]);
      steady[cell] = steady[next] +
        stepLength(cell, next, level.columns) * Math.sqrt(height) / (root * Math.sqrt(root));
      total.wanted += mix(ground[cell], level.values[cell], Math.min(1, RETURNED * sharpness)) - kept[cell];
      total.steady += steady[cell];
    }
  }, 2048);
  const rate = total.steady > 0 ? Math.max(0, total.wanted / total.steady) : 0;
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) ground[i] = kept[i] + rate * steady[i];
  });
  // The edge is where paths end, so it has not been lifted. Where no river leaves, it follows the ground inside.
  const { columns, rows } = level;
  for (let y = 0; y < rows && Math.min(columns, rows) > 2; y++) {
    for (let x = 0; x < columns; x += y > 0 && y < rows - 1 ? columns - 1 : 1) {
      const cell = y * columns + x;
      const inside = clamp(y, 1, rows - 2) * columns + clamp(x, 1, columns - 2);
      if (area[cell] === 1) ground[cell] += ground[inside] - before[inside];
    }
  }
}
