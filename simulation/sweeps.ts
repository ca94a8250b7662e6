/** A tick, as the one list of sweeps that a single thread, workers and the GPU all follow. */
import type { Kernel } from "../kernels/expression.ts";
import { hydraulicKernel } from "../kernels/hydraulic.ts";
import type { Features } from "../kernels/state.ts";
import { talusKernel } from "../kernels/talus.ts";
import type { Physics } from "./options.ts";

/** One pass over the tiles. */
export interface Sweep {
  readonly name: "sources" | "hydraulic" | "talus";
  /** Its bit in a tile's `due`. */
  readonly bit: number;
  /** What it does to every cell. The sweep that pours the sources has none. */
  readonly kernel?: (features: Features) => Kernel;
  /** It runs in one tick of this many, or never if that is 0. */
  readonly every: (physics: Physics) => number;
}

const IN_ORDER: readonly Omit<Sweep, "bit">[] = [
  { name: "sources", kernel: undefined, every: () => 1 },
  { name: "hydraulic", kernel: hydraulicKernel, every: () => 1 },
  { name: "talus", kernel: talusKernel, every: ({ talusRate, talusEvery }) => talusRate > 0 ? talusEvery : 0 },
];

/** The sweeps, in the order that they run in a tick. */
export const SWEEPS: readonly Sweep[] = IN_ORDER.map((sweep, i) => ({ ...sweep, bit: 1 << i }));

/** Whether a sweep runs in the tick that follows `done` others. */
export function runsAfter(done: number, sweep: Sweep, physics: Physics): boolean {
  const every = sweep.every(physics);
  return every > 0 && (done + 1) % every === 0;
}

/** The sweeps of the tick that follows `done` others. */
export const sweepsAfter = (done: number, physics: Physics): Sweep[] =>
  SWEEPS.filter((sweep) => runsAfter(done, sweep, physics));
