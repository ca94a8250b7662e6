/**
 * The surface that queries, meshes and colliders share: what the chunks' arrays show, with each square of four cells cut
 * into two triangles from its upper right corner to its lower left.
 */
import { blockKey } from "../grid/rect.ts";
import { VIEWS } from "../kernels/view.ts";
import type { ChunkRecord, Engine } from "./engine.ts";

export const [HEIGHTS, WATER, VELOCITY_X, VELOCITY_Y] = (["heights", "water", "velocityX", "velocityY"] as const).map((
  view,
) => VIEWS.indexOf(view));

/** What one of a chunk's arrays shows at the world's cell (i, j), or NaN where there is no ground. */
export function shownCell({ byKey, chunkSize }: Engine, view: number, i: number, j: number): number {
  const chunk = byKey.get(blockKey(Math.floor(i / chunkSize), Math.floor(j / chunkSize)));
  if (!chunk || i - chunk.x >= chunk.columns || j - chunk.y >= chunk.rows) return NaN;
  const at = (j - chunk.y) * chunk.columns + i - chunk.x;
  return chunk.absent?.[at] ? NaN : chunk.arrays[view][at];
}

/** The change for each cell along one axis, from the values before, at and after a cell. NaN is no ground. */
export function gradient(before: number, here: number, after: number): number {
  const central = (after - before) / 2;
  return Number.isNaN(central) ? after - here || here - before || 0 : central;
}

/** A window holds a chunk's cells, one more before them and two more after, each way. */
export const WINDOW_EXTRA = 3;

const windows: Float32Array[] = [];

/** One view of a chunk's window, with NaN where there is no ground. It lasts until the next call for that view. */
export function windowOf(chunk: ChunkRecord, view: number): Float32Array {
  const stride = chunk.columns + WINDOW_EXTRA,
    length = stride * (chunk.rows + WINDOW_EXTRA),
    left = chunk.x - 1,
    top = chunk.y - 1;
  const window = windows[view]?.length >= length ? windows[view] : windows[view] = new Float32Array(length);
  window.fill(NaN, 0, length);
  for (let k = 0; k <= chunk.neighbours.length; k++) {
    const { x, y, columns, rows, arrays, absent } = k < chunk.neighbours.length ? chunk.neighbours[k] : chunk,
      values = arrays[view];
    const first = Math.max(x, left), count = Math.min(x + columns, left + stride) - first;
    for (let j = Math.max(y, top), end = Math.min(y + rows, top + chunk.rows + WINDOW_EXTRA); j < end; j++) {
      const from = (j - y) * columns + first - x, to = (j - top) * stride + first - left;
      if (count > WINDOW_EXTRA) window.set(values.subarray(from, from + count), to);
      else for (let i = 0; i < count; i++) window[to + i] = values[from + i];
      for (let i = 0; absent && i < count; i++) if (absent[from + i]) window[to + i] = NaN;
    }
  }
  return window;
}
