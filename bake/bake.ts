/** Noise to finished landscape, at once or a little in each frame. */
import { between, callable, checkOptions, type Rules } from "../base/checks.ts";
import { aGrid, checkGrid, nameCell, withHeights } from "../grid/grid.ts";
import { complete, completeAsync, type Work } from "../base/work.ts";
import { type BakedGrid, bakeLandscape } from "./landscape.ts";
import { LAYOUT } from "./weather.ts";
import { bytesFor, THREAD_RULES, type ThreadOptions } from "../simulation/erode_grid.ts";
import { MASKS, type Terrain } from "../simulation/layers.ts";
import { checkLayer, checkProperties } from "../simulation/terrain.ts";
import {
  PHYSICS_RULES,
  type PhysicsOptions,
  resolvePhysics,
  TERRAIN_RULES,
  type TerrainOptions,
} from "../simulation/options.ts";
import { onThreads, type Runner, THIS_THREAD } from "../simulation/runner.ts";
import { allCores } from "../simulation/threads/pool.ts";

export type { BakedGrid };

const SHARED = [
  "preset",
  "strength",
  "seed",
  "seaLevel",
  "capacity",
  "looseness",
  "strata",
  "strataContrast",
  "rockVariation",
  "talusAngle",
  "creep",
] as const;

/** The options that a bake shares with the live systems. */
export interface BakeOptions extends Pick<PhysicsOptions & TerrainOptions, typeof SHARED[number]> {
  /** Told the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** A bake under way. */
export interface Bake {
  /** From 0 to 1. */
  readonly progress: number;
  /** The landscape, once it is finished. */
  readonly result: BakedGrid | undefined;
  /** Works for about this many milliseconds, and says whether it is over: finished or cancelled. */
  step(budgetMs: number): boolean;
  /** Stops it and lets its memory go. */
  cancel(): void;
}

/** The rules of `BakeOptions`: the live systems' own, for the options that they share. */
export const BAKE_RULES = {
  ...Object.fromEntries(SHARED.map((name) => [name, { ...TERRAIN_RULES, ...PHYSICS_RULES }[name]])),
  onProgress: callable,
} as Rules<BakeOptions>;

/** Checks and copies the input now, and returns the rest as work. */
export function bakeWork(grid: Terrain, options: BakeOptions, runner: Runner): Work<BakedGrid> {
  const { onProgress = () => {}, seaLevel = null, ...given } = checkOptions(options, BAKE_RULES);
  aGrid("grid", grid);
  bytesFor(grid.columns, grid.rows, LAYOUT);
  checkGrid(grid);
  checkProperties(grid);
  const hole = grid.heights.findIndex((height, i) => (height === -9999 || height === -32768) && !grid.absent?.[i]);
  if (hole >= 0) throw new RangeError(`${nameCell(grid, hole)}, which stands for no data; mark such cells in absent`);
  const copy: Terrain = withHeights(grid, grid.heights.slice());
  for (const name of MASKS.filter((name) => grid[name] !== undefined)) {
    checkLayer(grid, name, 1);
    copy[name] = grid[name]!.slice();
  }
  const physics = { ...resolvePhysics(grid.cellSize, given), seaLevel };
  return (function* () {
    const baked = yield* bakeLandscape(copy, { physics, ownStrata: given.strata !== undefined, runner, onProgress });
    onProgress(1);
    return baked;
  })();
}

/**
 * Turns any heightmap into a river-cut landscape with its mountains in the same places.
 *
 * ```ts
 * const { heights, flow, deposits } = bakeGrid(noise, { preset: "alpine" });
 * ```
 */
export const bakeGrid = (grid: Terrain, options: BakeOptions = {}): BakedGrid =>
  complete(bakeWork(grid, options, THIS_THREAD));

/** `bakeGrid` with its erosion on worker threads, and the same bits. The input is copied before this returns. */
export async function bakeGridAsync(grid: Terrain, options: BakeOptions & ThreadOptions = {}): Promise<BakedGrid> {
  const { workers = allCores(), signal, ...given } = checkOptions(options, { ...BAKE_RULES, ...THREAD_RULES });
  return await completeAsync(bakeWork(grid, given, onThreads(workers)), signal);
}

/** `bakeGrid` for a loading screen: call `step` once a frame. The result has the same bits. */
export function startBake(grid: Terrain, options: BakeOptions = {}): Bake {
  const { onProgress } = checkOptions(options, BAKE_RULES);
  const progressed = (share: number): void => {
    bake.progress = share;
    onProgress?.(share);
  };
  let work: Work<BakedGrid> | undefined = bakeWork(grid, { ...options, onProgress: progressed }, THIS_THREAD);
  const bake = {
    progress: 0,
    result: undefined as BakedGrid | undefined,
    step(budgetMs: number): boolean {
      between(0, Infinity)("budgetMs", budgetMs);
      const end = performance.now() + budgetMs;
      do {
        const slice = work?.next();
        if (slice?.done) [bake.result, work] = [slice.value, undefined];
      } while (work && performance.now() < end);
      return !work;
    },
    cancel: (): void => void (work = undefined),
  };
  return bake;
}
