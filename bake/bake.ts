/** A heightmap to a finished landscape: at once, on threads, or a little in each frame. */
import { checkOptions } from "../base/checks.ts";
import { complete, completeAsync } from "../base/work.ts";
import { allCores } from "../base/workers.ts";
import { THREAD_RULES, type ThreadOptions } from "../simulation/grids/erode_grid.ts";
import { onThreads, THIS_THREAD } from "../simulation/grids/runner.ts";
import type { Terrain } from "../simulation/storage/layers.ts";
import { bakeWork } from "./grid/bake_grid.ts";
import { BAKE_RULES, type BakeOptions } from "./options.ts";
import type { BakedGrid } from "./result.ts";
import { type Bake, stepped } from "./stepped.ts";
import { crewOf } from "./threads/crew.ts";

/**
 * Gives a heightmap what water would have made of it. Noise gets whole valley systems; a design or real land is kept,
 * and gains gullies, scree and fans.
 *
 * ```ts
 * const { heights, flow, deposits } = bakeGrid(noise, { preset: "alpine" });
 * ```
 */
export const bakeGrid = (grid: Terrain, options: BakeOptions = {}): BakedGrid =>
  complete(bakeWork(grid, options, { runner: THIS_THREAD }));

/** `bakeGrid` with its erosion on worker threads, and the same bits. The input is copied before this returns. */
export async function bakeGridAsync(grid: Terrain, options: BakeOptions & ThreadOptions = {}): Promise<BakedGrid> {
  const { workers = allCores(), signal, ...given } = checkOptions(options, { ...BAKE_RULES, ...THREAD_RULES });
  // A page that is not isolated cannot share the kernels' memory, but its workers can still take whole windows.
  const runner =
    (globalThis as { crossOriginIsolated?: boolean }).crossOriginIsolated === false && "document" in globalThis
      ? THIS_THREAD
      : onThreads(workers);
  return await completeAsync(bakeWork(grid, given, { runner, crew: crewOf(workers) }), signal);
}

/** `bakeGrid` for a loading screen: call `step` once a frame. The result has the same bits. */
export function startBake(grid: Terrain, options: BakeOptions = {}): Bake {
  const { onProgress } = checkOptions(options, BAKE_RULES);
  const progressed = (share: number): void => {
    bake.progress = share;
    onProgress?.(share);
  };
  const work = bakeWork(grid, { ...options, onProgress: progressed }, { runner: THIS_THREAD });
  const bake = Object.assign(stepped(work), { progress: 0 });
  return bake;
}
