/** The Wasm memory, handed out from the bottom up. */
import { FIXED_SIZES, MAX_PAGES, PAGE_BYTES } from "../kernels/emit/program.ts";
import { type Settings, settings } from "../kernels/state.ts";

export interface Arena {
  readonly memory: WebAssembly.Memory;
  /** Views of the whole memory, replaced when it grows. */
  ints: Int32Array;
  floats: Float32Array;
  /** The first byte not yet handed out. */
  top: number;
}

export const MAX_BYTES = MAX_PAGES * PAGE_BYTES;
/** Kernels point a few rows before the memory that they use, and a pointer may not go below zero. */
export const FIRST_BYTE = 16384;

/** A memory for threads: one that grows, or one of at least `bytes`, in few sizes as each needs its own programs. */
export function sharedMemory(bytes?: number): WebAssembly.Memory {
  if (bytes === undefined) return new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
  let pages = 1024;
  while (pages * PAGE_BYTES < bytes && pages < MAX_PAGES) pages *= 4;
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  FIXED_SIZES.set(memory, pages);
  return memory;
}

export function createArena(memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 1 })): Arena {
  return { memory, ints: new Int32Array(memory.buffer), floats: new Float32Array(memory.buffer), top: FIRST_BYTE };
}

/** Makes sure that `bytes` more can be handed out. */
export function reserve(arena: Arena, bytes: number): void {
  const missing = arena.top + bytes - arena.ints.byteLength;
  if (missing <= 0) return;
  checkAddressable(arena.top + bytes);
  // Growing is slow and pages that are never touched are free, so it grows by a good deal.
  const pages = arena.ints.byteLength / PAGE_BYTES;
  arena.memory.grow(Math.max(Math.ceil(missing / PAGE_BYTES), Math.min(pages >> 2, MAX_PAGES - pages)));
  arena.ints = new Int32Array(arena.memory.buffer);
  arena.floats = new Float32Array(arena.memory.buffer);
}

export function checkAddressable(bytes: number, what: string = "the terrain"): void {
  if (bytes > MAX_BYTES) {
    throw new RangeError(`${what} needs ${bytes} bytes, past the limit of ${MAX_BYTES} that Wasm can address`);
  }
}

export function allocate(arena: Arena, bytes: number): number {
  const whole = Math.ceil(bytes / 64) * 64;
  reserve(arena, whole);
  return (arena.top += whole) - whole;
}

export function writeSettings(arena: Arena, address: number, values: Partial<Settings>): void {
  for (const [name, value] of Object.entries(values)) {
    const { type, value: slot } = settings[name as keyof Settings];
    (type === "int" ? arena.ints : arena.floats)[address / 4 + slot] = value;
  }
}
