/** `erodeGrid` and the bake, with their ticks on a GPU. */
import { bakeWork } from "../bake/grid/bake_grid.ts";
import { BAKE_RULES, type BakeOptions } from "../bake/options.ts";
import type { BakedGrid } from "../bake/result.ts";
import { checkOptions, signal } from "../base/checks.ts";
import { completeAsync } from "../base/work.ts";
import { checkWithModel } from "../processes/model.ts";
import type { LayersOf, Process, WithProcesses } from "../processes/process.ts";
import {
  ERODE_RULES,
  type ErodeOptions,
  type ErodeResult,
  eroding,
  type ThreadOptions,
} from "../simulation/grids/erode_grid.ts";
import type { Terrain, TerrainWith } from "../simulation/storage/layers.ts";
import { GPU_RULES, type GpuOptions } from "./device.ts";
import { onGpu } from "./runner.ts";

/** What `erodeGridGpu` and `bakeGridGpu` take beside the options of their plain forms: a device, and a way to stop. */
export type GpuCallOptions = GpuOptions & Pick<ThreadOptions, "signal">;

/** `erodeGrid` on a GPU. The bits may differ from the CPU's; the ledger is still exact. */
export async function erodeGridGpu<P extends Process = never>(
  grid: TerrainWith<P>,
  options: ErodeOptions & GpuCallOptions & WithProcesses<P> = {},
): Promise<ErodeResult & LayersOf<P>> {
  const rules = { ...ERODE_RULES, ...GPU_RULES, signal };
  const [model, { device, signal: stop, ...given }] = checkWithModel<ErodeOptions & GpuCallOptions>(options, rules);
  return await completeAsync(eroding<P>(grid, [model, given], onGpu(device)), stop);
}

/** `bakeGrid` with its erosion on a GPU. */
export async function bakeGridGpu(grid: Terrain, options: BakeOptions & GpuCallOptions = {}): Promise<BakedGrid> {
  const { device, signal: stop, ...given } = checkOptions(options, { ...BAKE_RULES, ...GPU_RULES, signal });
  return await completeAsync(bakeWork(grid, given, { runner: onGpu(device) }), stop);
}
