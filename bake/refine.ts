/** Carries a level's eroded ground to the next finer level. */
import { clamp } from "../grid/math.ts";
import { rockNoise } from "../grid/noise.ts";
import { doubled, eachRow, type Field, fieldLike, fillGaps, slopeAt, smoothed } from "../grid/resample.ts";
import { inSlices, type Work } from "../base/work.ts";
import type { Level } from "./levels.ts";

/** How far valleys are bent as they are enlarged, in coarse cells. Straight ones would line up with the grid. */
const BEND = { coarse: 0.85, fine: 1.3, fineFrom: 180 };
/** The share of the input's own detail that comes back on slopes of `FULL_DETAIL` or more. Valley floors get none. */
const DETAIL = 0.85;
const FULL_DETAIL = 0.25;
/**
 * The mountains must stay where they were. Some of the broad change in height is undone at each level: at least `least`,
 * and enough to bring its deviation down to `tolerated` of the input's own.
 */
const RESTORED = { least: 0.05, tolerated: 0.26 };
/** An input with less detail than this, in cells, is given noise instead: on a plane, gullies run in straight rows. */
const LEAST_DETAIL = 0.025;
const ROUGHENING = 22;
/** What counts as broad, as a share of the map's side. */
const BROAD = 1 / 13;

/** The side of a square with as many cells, so that an oblong map has one size. */
export const sideOf = ({ columns, rows }: Field): number => Math.sqrt(columns * rows);

function* bendOf(coarse: Level, fine: Level, seed: number): Work<Field> {
  const noise = fieldLike(coarse);
  const { columns, rows, values } = noise;
  const reach = sideOf(fine) < BEND.fineFrom ? BEND.coarse : BEND.fine;
  yield* eachRow(noise, (y) => {
    const row = values.subarray(y * columns, (y + 1) * columns);
    rockNoise(row, { x: 0, y }, seed);
    for (let x = 0; x < columns; x++) {
      row[x] *= reach * Math.min(1, x / 2, y / 2, (columns - 1 - x) / 2, (rows - 1 - y) / 2);
    }
  });
  return yield* doubled(noise, fine);
}

function* deviationOf(values: Float32Array, absent?: Uint8Array): Work<number> {
  const total = { count: 0, sum: 0, squares: 0 };
  yield* inSlices(values.length, (from, to) => {
    for (let i = from; i < to; i++) {
      if (absent?.[i]) continue;
      total.count++;
      total.sum += values[i];
      total.squares += values[i] * values[i];
    }
  });
  return Math.sqrt(Math.max(0, total.squares - total.sum * total.sum / total.count) / total.count);
}

/** Two levels, of which `coarse` is `fine` halved, and what else it takes to go from one to the other. */
export interface Refining {
  readonly coarse: Level;
  readonly fine: Level;
  /** In the fine level's cells: the step between the input's heights, and the sea. */
  readonly step: number;
  readonly sea: number;
  readonly seed: number;
}

/** `ground` is the coarse level after erosion; it is overwritten. `drift` is how far it has left the input, in the input's deviations. */
export function* refined(
  ground: Float32Array,
  { coarse, fine, step, sea, seed }: Refining,
): Work<{ ground: Float32Array; drift: number }> {
  const change = fieldLike(coarse);
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) change.values[i] = coarse.absent?.[i] ? NaN : ground[i] - coarse.values[i];
  });
  yield* fillGaps(change);
  let halvings = 0;
  while (1 << halvings < BROAD * sideOf(coarse) * 0.9) halvings++;
  const broad = (yield* smoothed(change, halvings)).values;
  const drift = (yield* deviationOf(broad, coarse.absent)) / (yield* deviationOf(coarse.values, coarse.absent));
  const restored = drift > 0 ? Math.max(RESTORED.least, 1 - RESTORED.tolerated / drift) : 0;
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) {
      ground[i] = 2 * (coarse.values[i] + change.values[i] - (2 * ground[i] > sea ? restored * broad[i] : 0));
    }
  });

  const shift = [yield* bendOf(coarse, fine, seed + 1000), yield* bendOf(coarse, fine, seed + 2000)] as const;
  const large = yield* doubled({ ...coarse, values: ground }, fine, shift);
  const plain = yield* doubled(coarse, fine);
  const result = plain.values;
  yield* inSlices(result.length, (from, to) => {
    for (let i = from; i < to; i++) {
      // Detail no larger than the input's own steps is terracing, not terrain.
      const detail = fine.values[i] - 2 * result[i];
      result[i] = detail - clamp(detail, -0.6 * step, 0.6 * step);
    }
  });
  const lacking = Math.max(0, LEAST_DETAIL - (yield* deviationOf(result, fine.absent)));
  const noise = new Float32Array(fine.columns);
  yield* eachRow(fine, (y) => {
    if (lacking > 0) rockNoise(noise, { x: 0, y }, seed + 3000);
    for (let x = 0, i = y * fine.columns; x < fine.columns; x++, i++) {
      const onLand = (DETAIL * result[i] + ROUGHENING * lacking * noise[x]) *
        Math.min(1, slopeAt(large, x, y) / FULL_DETAIL);
      result[i] = large.values[i] + (large.values[i] < sea ? result[i] : onLand);
    }
  });
  return { ground: result, drift };
}
