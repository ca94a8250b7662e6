/** The Wasm memory, handed out from the bottom up. */
import { aligned, type Layout } from "../../kernels/emit/layout.ts";
import { FIXED_SIZES, MAX_PAGES, PAGE_BYTES } from "../../kernels/emit/program.ts";
import { type Settings, settings } from "../../processes/state.ts";

/** A memory and how much of it is in use. */
export interface Arena {
  readonly memory: WebAssembly.Memory;
  /** The most bytes that it may grow to. */
  readonly limit: number;
  /** Views of the whole memory, replaced when it grows. */
  ints: Int32Array;
  floats: Float32Array;
  doubles: Float64Array;
  /** The first byte not yet handed out. */
  top: number;
}

/** All that Wasm can address. */
export const MAX_BYTES: number = MAX_PAGES * PAGE_BYTES;
/** Kernels point a few rows before the memory that they use, and a pointer may not go below zero. */
export const FIRST_BYTE = 16384;
/** No memory for threads is smaller. */
export const LEAST_SHARED_BYTES: number = 2 ** 26;

/** Some ground does not fit in the memory. */
export class MemoryLimitError extends RangeError {}

/** The views of a memory. */
export type Views = Pick<Arena, "ints" | "floats" | "doubles">;

/** Views of all of a memory as it is now. Workers get this function as text. */
export function viewsOf({ buffer }: WebAssembly.Memory): Views {
  return { ints: new Int32Array(buffer), floats: new Float32Array(buffer), doubles: new Float64Array(buffer) };
}

/** An arena over a memory that holds only zeros. By default that is a new one, for this thread alone. */
export function createArena(
  memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 1 }),
  limit: number = MAX_BYTES,
): Arena {
  return { memory, limit, ...viewsOf(memory), top: FIRST_BYTE };
}

/**
 * An arena for threads that grows up to `limit` bytes. A shared memory reserves addresses for its maximum at once, and
 * some devices refuse a large one, so this takes the largest that it is granted.
 */
export function createSharedArena(limit: number): Arena {
  const maximum = Math.floor(limit / PAGE_BYTES);
  try {
    return createArena(new WebAssembly.Memory({ initial: 1, maximum, shared: true }), maximum * PAGE_BYTES);
  } catch (refusal) {
    if (limit / 2 < LEAST_SHARED_BYTES) throw refusal;
    return createSharedArena(limit / 2);
  }
}

/** An arena for threads that has at least `bytes` and never grows. It comes in few sizes, as each needs its own programs. */
export function createFixedArena(bytes: number): Arena {
  let size = LEAST_SHARED_BYTES;
  while (size < Math.min(bytes, MAX_BYTES)) size *= 2;
  const pages = size / PAGE_BYTES;
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
  FIXED_SIZES.set(memory, pages);
  return createArena(memory, size);
}

/** Throws unless Wasm can address so many bytes. `what` needs them. */
export function checkAddressable(bytes: number, what: string): void {
  if (bytes <= MAX_BYTES) return;
  throw new MemoryLimitError(`${what} needs ${bytes} bytes, past the limit of ${MAX_BYTES} that Wasm can address`);
}

/** Makes sure that `bytes` more can be handed out. */
export function reserve(arena: Arena, bytes: number): void {
  const needed = arena.top + bytes;
  const size = arena.ints.byteLength;
  if (needed <= size) return;
  checkAddressable(needed, "the terrain");
  if (needed > arena.limit) {
    throw new MemoryLimitError(`the terrain needs ${needed} bytes, past this world's memoryLimit of ${arena.limit}`);
  }
  // Growing is slow and pages that are never touched are free, so it grows by a good deal.
  const wanted = Math.max(needed, Math.min(1.25 * size, arena.limit));
  arena.memory.grow(Math.ceil((wanted - size) / PAGE_BYTES));
  Object.assign(arena, viewsOf(arena.memory));
}

/** Hands out some bytes, and returns their address. */
export function allocate(arena: Arena, bytes: number): number {
  const address = arena.top;
  const whole = aligned(bytes);
  reserve(arena, whole);
  arena.top += whole;
  return address;
}

/** Writes values that all cells share to the block of settings at an address. */
export function writeSettings(
  { arena, layout, settings: address }: { arena: Arena; layout: Layout; settings: number },
  values: Readonly<Record<string, number>>,
): void {
  for (const [name, value] of Object.entries(values)) {
    const words = settings[name as keyof Settings].type === "int" ? arena.ints : arena.floats;
    words[address / 4 + layout.uniforms.indexOf(name)] = value;
  }
}
