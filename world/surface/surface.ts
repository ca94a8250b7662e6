/**
 * The surface that queries, meshes and colliders share: what the chunks' arrays show, with each square of four cells cut
 * into two triangles from its upper right corner to its lower left.
 */
import { show } from "../../base/checks.ts";
import { blockKey } from "../../grid/rect.ts";
import type { ChunkRecord, Chunks } from "../chunks/chunks.ts";
import type { Live } from "../live.ts";
import { inWorld, latticeOf } from "../placement.ts";

/** A position or a direction in the space of the meshes. */
export interface Vector {
  /** The map's x. */
  x: number;
  /** Up, in world units. */
  y: number;
  /** The map's y. */
  z: number;
}

/** What one of the chunks' arrays shows at the world's cell (i, j), or NaN where there is no ground. */
export function shownCell({ byKey, size }: Chunks, view: number, i: number, j: number): number {
  const chunk = byKey.get(blockKey(Math.floor(i / size), Math.floor(j / size)));
  if (!chunk || i - chunk.x >= chunk.columns || j - chunk.y >= chunk.rows) return NaN;
  const at = (j - chunk.y) * chunk.columns + i - chunk.x;
  return chunk.absent?.[at] ? NaN : chunk.arrays[view][at];
}

/** The change for each cell along one axis, from the values before, at and after a cell. NaN is no ground. */
export function gradient(before: number, here: number, after: number): number {
  const central = (after - before) / 2;
  return Number.isNaN(central) ? after - here || here - before || 0 : central;
}

/** Where a chunk's first cell lies. */
export function offsetOf(live: Live, chunk: ChunkRecord): Vector {
  const { x, y } = inWorld(chunk, latticeOf(live));
  return { x, y: 0, z: y };
}

/** Throws unless a caller's array has room for so many values. */
export function checkRoom(name: string, array: unknown, length: number): void {
  const room = ArrayBuffer.isView(array) ? (array as Float32Array).length : undefined;
  if (room !== undefined && room >= length) return;
  const found = room === undefined ? `is ${show(array)}` : `has ${room}`;
  throw new RangeError(`${name} must be a typed array of at least ${length} values, but ${found}`);
}

/** A window holds a chunk's cells, one more before them and two more after, each way. */
export const WINDOW_EXTRA = 3;

/** By view. */
const windows: Float32Array[] = [];

/** Copies the cells that one chunk has in another's window. */
function fillWindow(
  window: Float32Array,
  view: number,
  { holder, chunk }: Record<"holder" | "chunk", ChunkRecord>,
): void {
  const { x, y, columns, rows, absent } = holder;
  const values = holder.arrays[view];
  const stride = chunk.columns + WINDOW_EXTRA;
  const left = chunk.x - 1;
  const top = chunk.y - 1;
  const first = Math.max(x, left);
  const count = Math.min(x + columns, left + stride) - first;
  const end = Math.min(y + rows, top + chunk.rows + WINDOW_EXTRA);
  for (let j = Math.max(y, top); j < end; j++) {
    const from = (j - y) * columns + first - x;
    const to = (j - top) * stride + first - left;
    if (count > WINDOW_EXTRA) window.set(values.subarray(from, from + count), to);
    else for (let i = 0; i < count; i++) window[to + i] = values[from + i];
    if (absent) { for (let i = 0; i < count; i++) if (absent[from + i]) window[to + i] = NaN; }
  }
}

/** One view of a chunk's window, with NaN where there is no ground. It lasts until the next call for that view. */
export function windowOf(chunk: ChunkRecord, view: number): Float32Array {
  const length = (chunk.columns + WINDOW_EXTRA) * (chunk.rows + WINDOW_EXTRA);
  if ((windows[view]?.length ?? 0) < length) windows[view] = new Float32Array(length);
  const window = windows[view].fill(NaN, 0, length);
  for (const holder of [...chunk.neighbours, chunk]) fillWindow(window, view, { holder, chunk });
  return window;
}
