/** The programs of a simulation. Assembling one takes some milliseconds the first time, so it is work that comes in slices. */
import type { Work } from "../../base/work.ts";
import { linking, type Program } from "../../kernels/emit/program.ts";
import type { Use } from "../../kernels/emit/wasm.ts";
import type { Kernel } from "../../kernels/expression.ts";
import type { Model } from "../../processes/model.ts";
import type { Physics } from "../../processes/options.ts";
import type { Features } from "../../processes/state.ts";
import { wallsKernel } from "../../processes/walls/process.ts";
import { borderKernel } from "../../processes/water/border.ts";
import type { Tiles } from "../storage/tiles.ts";

/** A sweep's program for tiles away from any border, and for the rest. */
export interface Variants {
  readonly inner: Program;
  readonly border: Program;
  /** A bit for itself, and for each sweep that reads what it writes. */
  readers: number;
}

/** All that a simulation runs, for some features. */
export interface Programs {
  /** By the index of the sweep. One that has no kernel, or never runs, has none. */
  readonly sweeps: readonly (Variants | undefined)[];
  /** These turn the state into the game's units, keep the edge of the ground in order, and find thin walls. */
  readonly view: Program;
  readonly border: Program;
  readonly walls: Program;
}

/** What programs are assembled for. */
export interface Machine extends Pick<Tiles, "arena" | "layout"> {
  readonly model: Model;
}

type Build = (features: Features) => Kernel;

/** The kernels that have been built, by their features. */
const kernels = new WeakMap<Build, Map<string, Kernel>>();

function* programOf({ arena, layout }: Machine, [build, use]: [Build, Use], features: Features): Work<Program> {
  const built = kernels.get(build) ?? new Map<string, Kernel>();
  const key = JSON.stringify(features);
  kernels.set(build, built);
  if (!built.has(key)) {
    built.set(key, build(features));
    yield;
  }
  return yield* linking(arena.memory, layout, built.get(key)!, use);
}

/** Assembles whatever programs some physics and features need that no simulation has had yet, and binds them all. */
export function* assembling(machine: Machine, physics: Physics, shared: Omit<Features, "border">): Work<Programs> {
  const [inland, atBorder] = [false, true].map((border) => ({ ...shared, border }));
  const sweeps: (Variants | undefined)[] = [];
  for (const [index, { kernel, every }] of machine.model.sweeps.entries()) {
    if (!kernel || every(physics) === 0) continue;
    const inner = yield* programOf(machine, [kernel, "sweep"], inland);
    const border = yield* programOf(machine, [kernel, "sweep"], atBorder);
    sweeps[index] = { inner, border, readers: 1 << index };
    yield;
  }
  sweeps.forEach((writer) =>
    sweeps.forEach((reader, index) => {
      if (writer!.border.written & (reader!.inner.touched | reader!.border.touched)) writer!.readers |= 1 << index;
    })
  );
  return {
    sweeps,
    view: yield* programOf(machine, [machine.model.view, "once"], atBorder),
    border: yield* programOf(machine, [borderKernel, "once"], atBorder),
    walls: yield* programOf(machine, [wallsKernel, "once"], atBorder),
  };
}
