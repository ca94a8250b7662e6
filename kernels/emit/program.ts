/** Assembles kernels, once each for a layout, and binds them to a memory. */

import { Expression, type Kernel } from "../expression.ts";
import { assemble } from "./assemble.ts";
import { COPY_FUNCTION, haloFunctions } from "./halo.ts";
import type { Layout } from "./layout.ts";
import { kernelFunction } from "./wasm.ts";

/** A kernel and a name that no other kernel has. */
export interface Recipe {
  readonly name: string;
  readonly build: () => Kernel;
  /** The caller fills the halo, and there are no neighbours to tell. */
  readonly alone?: boolean;
}

/** A kernel compiled for one layout and bound to one memory. Its `module` can be sent to a worker. */
export interface Program {
  readonly module: WebAssembly.Module;
  /** Bit n is set if the kernel writes the field in slot n. */
  readonly written: number;
  /** See `kernelFunction`. */
  readonly run: (
    tile: number,
    scratch: number,
    settings: number,
    parity: number,
    x: number,
    y: number,
    columns: number,
    rows: number,
  ) => number;
  /** As in `Movers`. A program that runs alone has none. */
  readonly post: Movers["post"];
}

/** See halo.ts. */
export interface Movers {
  readonly post: (tile: number, field: number, which: number) => void;
  readonly copy: (to: number, toRow: number, from: number, fromRow: number, bytes: number, rows: number) => void;
}

interface Source {
  readonly name: string;
  readonly emit: () => [code: string, written: number];
}

type Compiled = Omit<Program, "run" | "post">;
const compiled = new Map<string, Compiled>();

/** By the names of recipes. Many that differ in a feature make the same kernel, which is then assembled only once. */
const signatures = new Map<string, string>();

/** Equal expressions have one id, so equal kernels have one signature. */
const signatureOf = (kernel: Kernel): string =>
  JSON.stringify(kernel, (_, value) => value instanceof Expression ? value.id : value);

/** All that a 32-bit memory can have. */
export const MAX_PAGES = 65536;
/** A Wasm memory is sized, and grows, in pages of this many bytes. */
export const PAGE_BYTES = 65536;

/** Whether workers can use a memory. It goes by the tag, as `SharedArrayBuffer` may not be defined. */
export const isShared = (memory: WebAssembly.Memory): boolean =>
  (memory.buffer as ArrayBufferLike)[Symbol.toStringTag] === "SharedArrayBuffer";

/** The pages of shared memories that never grow. Code for one that may must read its size anew for every access. */
export const FIXED_SIZES: WeakMap<WebAssembly.Memory, number> = new WeakMap();

function link<T>(memory: WebAssembly.Memory, layout: Layout, { name, emit }: Source): Compiled & T {
  const shared = isShared(memory);
  const fixed = FIXED_SIZES.get(memory);
  const key = `${name} ${layout.columns}x${layout.rows} ${shared} ${fixed}`;
  if (!compiled.has(key)) {
    const [code, written] = emit();
    // Deno checks bounds in code, and needs one test fewer for each access whose offset is below the declared size.
    const least = fixed ?? Math.ceil(layout.snapshot / PAGE_BYTES);
    const bytes = assemble(code, { least, most: shared ? fixed ?? MAX_PAGES : undefined });
    compiled.set(key, { module: new WebAssembly.Module(bytes), written });
  }
  const program = compiled.get(key)!;
  return { ...program, ...new WebAssembly.Instance(program.module, { env: { memory } }).exports as T };
}

/** The memory must have room for a tile. */
export function linkProgram(memory: WebAssembly.Memory, layout: Layout, recipe: Recipe): Program {
  const { build, alone } = recipe;
  if (!signatures.has(recipe.name)) signatures.set(recipe.name, `${signatureOf(build())} ${alone}`);
  const emit: Source["emit"] = () => {
    const kernel = build();
    const written = kernel.writes.reduce((bits, [field]) => bits | 1 << field.value, 0);
    return [(alone ? "" : haloFunctions(layout)) + kernelFunction(kernel, layout, !alone), written];
  };
  return link<Pick<Program, "run" | "post">>(memory, layout, { name: signatures.get(recipe.name)!, emit });
}

/** Binds the functions that copy cells, which belong to no kernel. The memory must have room for a tile. */
export function linkMovers(memory: WebAssembly.Memory, layout: Layout): Movers {
  return link<Movers>(memory, layout, { name: "movers", emit: () => [haloFunctions(layout) + COPY_FUNCTION, 0] });
}
