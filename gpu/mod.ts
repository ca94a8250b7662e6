/** `bitecs-erosion/gpu`: the same kernels on WebGPU. */
export { type GpuOptions, requestErosionDevice } from "./device.ts";
export { createGpuErosion, type GpuErosion, type GpuErosionOptions } from "./erosion.ts";
export { bakeGridGpu, erodeGridGpu, type GpuCallOptions } from "./functions.ts";
