/** Assembles kernels, once each for a layout, and binds them to a memory. */
import type { Work } from "../../base/work.ts";
import { Expression, type Kernel } from "../expression.ts";
import { assemble, type Compiled } from "./assemble.ts";
import { copyFunction, haloFunctions } from "./halo.ts";
import type { Layout } from "./layout.ts";
import { markFunctions } from "./marks.ts";
import { schedule } from "./schedule.ts";
import { kernelFunctions, type Use, writtenBy } from "./wasm.ts";

/** See halo.ts. */
export interface Movers {
  readonly post: (tile: number, slot: number, which: number, marks: number) => void;
  readonly copy: (to: number, toRow: number, from: number, fromRow: number, bytes: number, rows: number) => void;
}

/** A kernel compiled for one layout and bound to one memory. Its `module` can be sent to a worker. */
export interface Program extends Movers {
  readonly module: WebAssembly.Module;
  /** Bit n is set if the kernel writes the resident field in slot n; and if it reads or writes that. */
  readonly written: number;
  readonly touched: number;
  /**
   * Updates a rectangle of a tile, whose `x` and `columns` are multiples of `LANES`. Bit n of `parity` says which outboxes of
   * slot n are current.
   *
   * A sweep also takes its own index, a bit for each sweep that says which of its lists of marks is current, and the bits of
   * the sweeps that read what it writes. It returns an `OUTCOME`. Any other kernel returns whether it has something to report.
   */
  readonly run: (
    tile: number,
    scratch: number,
    settings: number,
    parity: number,
    x: number,
    y: number,
    columns: number,
    rows: number,
    sweep: number,
    turns: number,
    readers: number,
  ) => number;
}

/** All that a 32-bit memory can have. */
export const MAX_PAGES = 65536;
/** A Wasm memory is sized, and grows, in pages of this many bytes. */
export const PAGE_BYTES = 65536;

/** Whether workers can use a memory. It goes by the tag, as `SharedArrayBuffer` may not be defined. */
export const isShared = (memory: WebAssembly.Memory): boolean =>
  (memory.buffer as ArrayBufferLike)[Symbol.toStringTag] === "SharedArrayBuffer";

/** The pages of shared memories that never grow. Code for one that may must read its size anew for every access. */
export const FIXED_SIZES: WeakMap<WebAssembly.Memory, number> = new WeakMap();

/** The functions that every module of a layout starts with, by its key. */
const commonFunctions = new Map<string, Compiled[]>();
const compiled = new Map<string, Omit<Program, "run" | keyof Movers>>();

/** Equal expressions have one id, so equal kernels have one signature. */
const signatureOf = (kernel: Kernel): string =>
  JSON.stringify(kernel, (_, value) => value instanceof Expression ? value.id : value);

function bitsOf({ fields, resident }: Layout, names: readonly string[]): number {
  const slots = names.map((name) => fields.indexOf(name)).filter((slot) => slot < resident);
  return slots.reduce((bits, slot) => bits | 1 << slot, 0);
}

/** Binds a kernel to a memory that has room for a tile. The first time, that takes some slices. */
export function* linking(memory: WebAssembly.Memory, layout: Layout, kernel: Kernel, use: Use): Work<Program> {
  const shared = isShared(memory);
  const fixed = FIXED_SIZES.get(memory);
  const key = [signatureOf(kernel), use, layout.key, shared, fixed].join();
  if (!compiled.has(key)) {
    if (!commonFunctions.has(layout.key)) {
      commonFunctions.set(layout.key, [...haloFunctions(layout), ...markFunctions(layout), copyFunction()]);
    }
    yield;
    const functions = [...commonFunctions.get(layout.key)!, ...yield* kernelFunctions(kernel, layout, use)];
    yield;
    // Deno checks bounds in code, and needs one test fewer for each access whose offset is below the declared size.
    const least = fixed ?? Math.ceil(layout.tileBytes / PAGE_BYTES);
    const bytes = assemble(functions, { least, most: shared ? fixed ?? MAX_PAGES : undefined });
    yield;
    const module = new WebAssembly.Module(bytes);
    yield;
    const written = bitsOf(layout, writtenBy(kernel));
    compiled.set(key, { module, written, touched: written | bitsOf(layout, schedule(kernel).read) });
  }
  const program = compiled.get(key)!;
  return { ...program, ...new WebAssembly.Instance(program.module, { env: { memory } }).exports } as Program;
}
