/** A tick, as the one list of sweeps that a single thread, workers and the GPU all follow. */
import type { Kernel } from "../../kernels/expression.ts";
import { hydraulicKernel, waterKernel } from "../../processes/sediment/hydraulic.ts";
import { momentumKernel } from "../../processes/water/momentum.ts";

import { showerKernel } from "../../processes/water/rain.ts";
import type { Features } from "../../processes/state.ts";
import { talusKernel } from "../../processes/talus/sliding.ts";
import { upliftKernel } from "../../processes/uplift/process.ts";
import { wallsKernel } from "../../processes/walls/process.ts";
import type { Physics } from "../../processes/options.ts";
import { groundEvery, momentumEvery, showerEvery, upliftEvery } from "../../processes/settings.ts";

/** One pass over the tiles. */
export interface Sweep {
  readonly name: "sources" | "shower" | "momentum" | "water" | "hydraulic" | "talus" | "uplift" | "walls";
  /** Its bit in a tile's `due`. */
  readonly bit: number;
  /** What it does to every cell. The sweep that pours the sources has none. */
  readonly kernel?: (features: Features) => Kernel;
  /** It runs in one tick of this many, or never if that is 0. */
  readonly every: (physics: Physics) => number;
  /** But not in one tick of this many. */
  readonly except?: (physics: Physics) => number;
}

/** Erosion makes and breaks walls slowly. Those that an edit makes are found at once. */
const WALLS_EVERY = 32;

const slides = ({ talusRate, strength }: Physics): boolean => talusRate > 0 && strength > 0;

const IN_ORDER: readonly Omit<Sweep, "bit">[] = [
  { name: "sources", every: () => 1 },
  { name: "shower", kernel: showerKernel, every: showerEvery },
  { name: "momentum", kernel: momentumKernel, every: momentumEvery },
  { name: "water", kernel: waterKernel, every: () => 1, except: groundEvery },
  { name: "hydraulic", kernel: hydraulicKernel, every: groundEvery },
  { name: "talus", kernel: talusKernel, every: (physics) => slides(physics) ? physics.talusEvery : 0 },
  { name: "uplift", kernel: upliftKernel, every: upliftEvery },
  { name: "walls", kernel: wallsKernel, every: () => WALLS_EVERY },
];

/** The sweeps, in the order that they run in a tick. */
export const SWEEPS: readonly Sweep[] = IN_ORDER.map(({ name, kernel, every, except }, i) => (
  { name, kernel, every, except, bit: 1 << i }
));

/** Whether a sweep runs in the tick that follows `done` others. */
export function runsAfter(done: number, sweep: Sweep, physics: Physics): boolean {
  const every = sweep.every(physics);
  if (every === 0 || (done + 1) % every !== 0) return false;
  return !sweep.except || (done + 1) % sweep.except(physics) !== 0;
}

/** The sweeps of the tick that follows `done` others. */
export const sweepsAfter = (done: number, physics: Physics): Sweep[] =>
  SWEEPS.filter((sweep) => runsAfter(done, sweep, physics));
