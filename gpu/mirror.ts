/** A copy of a simulation on a GPU, which ticks there. The simulation's cells must start at (0, 0). */

import type { Rect } from "../grid/rect.ts";
import {
  BINDINGS,
  keptPlanes,
  kernelShaders,
  settingsBytes,
  type Shader,
  SHAPE_BYTES,
  WORKGROUP,
} from "../kernels/emit/wgsl.ts";
import type { Kernel, Numeric } from "../kernels/expression.ts";
import { viewKernel } from "../processes/view.ts";
import { sweepsAfter } from "../simulation/schedule/sweeps.ts";
import { featuresOf, type Simulation } from "../simulation/simulation.ts";
import { guarded } from "./device.ts";
import { layPlanes, placeOf, planeOf, type Planes, takePlane } from "./planes.ts";

/** The spec's values, which a device from a Node binding does not come with. */
const USAGE = { mapRead: 1, from: 4, to: 8, vertex: 32, uniform: 64, storage: 128 };

/** Ticks in a submission take at most about this many cell-steps, so that no driver takes the GPU to be hung. */
const SUBMISSION_STEPS = 2 ** 26;
const SUBMISSION_TICKS = 128;

/** Each count of grains is one 64-bit integer. */
const COUNT_BYTES = 8;

/** The index of a sweep, or the view. */
type Job = number | "view";
type Dispatch = (pass: GPUComputePassEncoder) => void;

const pipelines = new WeakMap<GPUDevice, Map<string, GPUComputePipeline>>();

function pipelineOf(device: GPUDevice, code: string): GPUComputePipeline {
  if (!pipelines.has(device)) pipelines.set(device, new Map());
  const known = pipelines.get(device)!;
  if (!known.has(code)) {
    known.set(
      code,
      device.createComputePipeline({
        layout: "auto",
        compute: { module: device.createShaderModule({ code }), entryPoint: "main" },
      }),
    );
  }
  return known.get(code)!;
}

/**
 * A simulation's buffers and shaders on a device. Ticks advance `sim.tick` at once, but its cells only on `download`.
 */
export class Mirror {
  /** By binding. */
  readonly buffers: GPUBuffer[] = [];
  readonly ticksInSubmission: number;
  /** The grains counted here that the ledger has been told of. */
  private told: bigint[] = [];
  private readonly planes: Planes;
  private readonly kernels = new Map<Job, Kernel>();
  private readonly dispatches = new Map<Job, Dispatch[]>();

  /** Throws if the grid is too large for the device. It asks nothing of the device or of the cells yet. */
  constructor(readonly device: GPUDevice, readonly sim: Simulation, shape: Pick<Rect, "columns" | "rows">) {
    const features = { ...featuresOf(sim, sim.physics), border: true, watched: false };
    // The sweep with no kernel pours sources, which only a live world has.
    for (const [index, { kernel, every }] of sim.model.sweeps.entries()) {
      if (kernel && every(sim.physics) > 0) this.kernels.set(index, kernel(features));
    }
    this.kernels.set("view", { writes: [], outputs: viewKernel(features).outputs!.slice(0, 2) });
    const spare = Math.max(...Array.from(this.kernels.values(), keptPlanes));
    const names = {
      fields: sim.fields.map(({ name }) => name),
      uniforms: sim.layout.uniforms,
      terms: sim.model.terms.ground,
    };
    this.planes = layPlanes(shape, { ...names, spare, limits: device.limits });
    this.ticksInSubmission = Math.min(SUBMISSION_TICKS, Math.ceil(SUBMISSION_STEPS / this.planes.words));
  }

  /** Makes the buffers and fills them. With `view`, there are two more, for heights and water. */
  upload(view: boolean): Promise<void> {
    const { device, sim, planes, buffers } = this;
    const { columns, rows, stride, words } = planes;
    const make = (binding: number, size: number, usage: number = USAGE.storage): GPUBuffer => {
      buffers[binding] = device.createBuffer({ size, usage: usage | USAGE.from | USAGE.to });
      return buffers[binding];
    };
    return guarded(device, () => {
      const settings = sim.arena.ints.subarray(sim.settings / 4, sim.settings / 4 + planes.uniforms.length);
      const shape = make(BINDINGS.shape, SHAPE_BYTES + settingsBytes(planes.uniforms), USAGE.uniform);
      device.queue.writeBuffer(shape, 0, Int32Array.of(columns, rows, stride, words, ...settings));
      make(BINDINGS.counts, COUNT_BYTES * planes.terms.length);
      for (const i of view ? [0, 1] : []) make(BINDINGS.outputs + i, 4 * columns * rows, USAGE.storage | USAGE.vertex);
      planes.bytes.forEach((size, i) => make(BINDINGS.planes + i, size));
      for (const field of sim.fields) {
        const [buffer, offset] = placeOf(planes, field);
        device.queue.writeBuffer(buffers[BINDINGS.planes + buffer], offset, planeOf(sim, planes, field));
      }
      for (const [job, kernel] of this.kernels) {
        if (job === "view" && !view) continue;
        this.dispatches.set(job, kernelShaders(kernel, planes).map((shader) => this.bind(shader)));
      }
    });
  }

  private bind({ code, reach, bindings }: Shader): Dispatch {
    const { device, planes: { columns, rows } } = this;
    const pipeline = pipelineOf(device, code);
    const entries = bindings.map((binding) => ({ binding, resource: { buffer: this.buffers[binding] } }));
    const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    return (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(
        Math.ceil((columns + reach.right - reach.left) / WORKGROUP.columns),
        Math.ceil((rows + reach.bottom - reach.top) / WORKGROUP.rows),
      );
    };
  }

  /** Queues some ticks, and then the view if there is one. */
  submit(ticks: number): void {
    const { device, sim, dispatches } = this;
    const end = sim.tick + ticks;
    do {
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      const run = (job: Job): void => dispatches.get(job)?.forEach((dispatch) => dispatch(pass));
      for (const stop = Math.min(end, sim.tick + this.ticksInSubmission); sim.tick < stop; sim.tick++) {
        sweepsAfter(sim.tick, sim).forEach(run);
      }
      if (sim.tick === end) run("view");
      pass.end();
      device.queue.submit([encoder.finish()]);
    } while (sim.tick < end);
  }

  /** Copies the state as it is after the ticks queued so far into the simulation, and calls `then` before another can. */
  download<T>(then: () => T): Promise<T> {
    const { device, sim, planes, buffers, kernels } = this;
    const written = new Set<Numeric>([...kernels.values()].flatMap(({ writes }) => writes.map(([field]) => field)));
    return guarded(device, async () => {
      const encoder = device.createCommandEncoder();
      const stage = (binding: number, offset: number, size: number): GPUBuffer => {
        const copy = device.createBuffer({ size, usage: USAGE.mapRead | USAGE.to });
        encoder.copyBufferToBuffer(buffers[binding], offset, copy, 0, size);
        return copy;
      };
      const copies = [...written].map((field) => {
        const [buffer, offset] = placeOf(planes, field);
        return stage(BINDINGS.planes + buffer, offset, 4 * planes.words);
      });
      copies.push(stage(BINDINGS.counts, 0, COUNT_BYTES * planes.terms.length));
      device.queue.submit([encoder.finish()]);
      try {
        await Promise.all(copies.map((copy) => copy.mapAsync(USAGE.mapRead)));
        [...written].forEach((field, i) => takePlane(sim, planes, field, new Int32Array(copies[i].getMappedRange())));
        const counts = [...new BigInt64Array(copies.at(-1)!.getMappedRange())];
        for (const [i, term] of planes.terms.entries()) sim.ledger[term] += counts[i] - (this.told[i] ?? 0n);
        this.told = counts;
        return then();
      } finally {
        for (const copy of copies) copy.destroy();
      }
    });
  }

  destroy(): void {
    this.buffers.forEach((buffer) => buffer.destroy());
  }
}
