/** A grid that stays on the GPU, for a renderer. */
import { count } from "../base/checks.ts";
import { completeAsync } from "../base/work.ts";
import { BINDINGS } from "../kernels/emit/wgsl.ts";
import { checkWithModel } from "../processes/model.ts";
import type { LayersOf, Process, WithProcesses } from "../processes/process.ts";
import { ERODE_RULES, type ErodeOptions, type ErodeResult, prepareGrid } from "../simulation/grids/erode_grid.ts";
import { THIS_THREAD } from "../simulation/grids/runner.ts";
import type { TerrainWith } from "../simulation/storage/layers.ts";
import { GPU_RULES, type GpuOptions, lossOf, sharedDevice } from "./device.ts";
import { Mirror } from "./mirror.ts";

/** The scale and physics of `erodeGrid`, and a device. They are fixed for the life of a `GpuErosion`. */
export type GpuErosionOptions = Omit<ErodeOptions, "ticks" | "output" | "memory"> & GpuOptions;

/** A terrain that erodes on a GPU, with buffers that a renderer can draw from without a copy. */
export interface GpuErosion<P extends Process = Process> {
  /** The device that owns the buffers. A renderer must use this one to bind them. */
  readonly device: GPUDevice;
  /** An f32 for each cell, row by row, in height units; 0 where there is no ground. For storage, vertex and copy use. */
  readonly heights: GPUBuffer;
  /** The water's depth, likewise. */
  readonly water: GPUBuffer;
  /** The ticks queued so far. */
  readonly tick: number;
  /** Queues ticks, 1 by default, and returns at once. What is queued later sees the new heights and water. */
  step(ticks?: number): void;
  /** Copies the terrain back, as it is after the ticks queued so far. */
  read(): Promise<ErodeResult & LayersOf<P>>;
  /** Frees the buffers, but not the device. */
  destroy(): void;
}

/** Copies a grid to a GPU, with `heights` and `water` ready to draw at tick 0. Call `destroy` when done with it. */
export async function createGpuErosion<P extends Process = never>(
  grid: TerrainWith<P>,
  options: GpuErosionOptions & WithProcesses<P> = {},
): Promise<GpuErosion<P>> {
  const { ticks: _ticks, output: _output, memory: _memory, ...rules } = ERODE_RULES;
  const [model, { device: own, ...given }] = checkWithModel<GpuErosionOptions>(options, { ...rules, ...GPU_RULES });
  const { sim, load, read } = prepareGrid(grid, [model, given], THIS_THREAD);
  const { columns, rows } = grid;
  const device = own ?? await sharedDevice();
  await completeAsync(load);
  const mirror = new Mirror(device, sim, { columns, rows });
  await mirror.upload(true).catch((error) => {
    mirror.destroy();
    throw error;
  });
  mirror.submit(0);
  let destroyed = false;
  const checkAlive = (): void => {
    const error = destroyed ? new Error("this GPU erosion has been destroyed") : lossOf(device);
    if (error) throw error;
  };
  return {
    device,
    heights: mirror.buffers[BINDINGS.outputs],
    water: mirror.buffers[BINDINGS.outputs + 1],
    get tick(): number {
      return sim.tick;
    },
    step(ticks: number = 1): void {
      count("ticks", ticks);
      checkAlive();
      mirror.submit(ticks);
    },
    async read(): Promise<ErodeResult & LayersOf<P>> {
      checkAlive();
      return await mirror.download(read) as ErodeResult & LayersOf<P>;
    },
    destroy(): void {
      destroyed = true;
      mirror.destroy();
    },
  };
}
