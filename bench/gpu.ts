/** WebGPU's speed, and how far its results lie from the CPU's. */
import { hills } from "../examples/terrain.ts";
import { bakeGridGpu, createGpuErosion, erodeGridGpu } from "../gpu/mod.ts";
import { bakeGrid, erodeGrid, type Grid } from "../mod.ts";
import { report, timed } from "./measure.ts";

const distance = (a: Grid, b: Grid): number => a.heights.reduce((sum, h, i) => sum + Math.abs(h - b.heights[i]), 0);

export async function gpu(): Promise<void> {
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return console.log("no WebGPU adapter");
  const { description, isFallbackAdapter } = adapter.info;
  const [size, ticks] = isFallbackAdapter || /llvmpipe/.test(description) ? [512, 40] : [4096, 1000];
  const erosion = await createGpuErosion(hills(size, 2));
  const run = (): Promise<void> => (erosion.step(ticks), erosion.device.queue.onSubmittedWorkDone());
  await run();
  report(
    `${description}, ${size} a side: million cell-steps a second`,
    size * size * ticks / await timed(run) / 1000,
    size === 4096 ? { atLeast: 10_000 } : {},
  );
  erosion.destroy();

  const grid = hills(256, 7), gap = (cpu: Grid, gpu: Grid): number => 100 * distance(cpu, gpu) / distance(cpu, grid);
  report("1000 ticks: mean gap from the CPU, % of the mean change", gap(erodeGrid(grid), await erodeGridGpu(grid)));
  report(
    "the same gap from the least change of strength, on the CPU",
    gap(erodeGrid(grid), erodeGrid(grid, { strength: 1 + 2 ** -22 })),
  );
  report("the bake: mean gap from the CPU, % of the mean change", gap(bakeGrid(grid), await bakeGridGpu(grid)));
}
