/** Shows an edit in a game's arrays while it waits in the queue. None of this is state. */
import { fromGrains, toGrains } from "../grid/fixed_point.ts";
import { intersection, isEmpty, type Rect } from "../grid/rect.ts";
import type { Stroke } from "../simulation/brush.ts";
import { grainOf } from "../simulation/options.ts";
import type { ChunkRecord, Engine } from "./engine.ts";

/** The height that a chunk or one of its neighbours shows at a cell, or NaN. */
function shownAt(chunk: ChunkRecord, heights: Float32Array, i: number, j: number): number {
  const holds = ({ x, y, columns, rows }: Rect): boolean => i >= x && j >= y && i < x + columns && j < y + rows;
  const holder = holds(chunk) ? chunk : chunk.neighbours.find(holds);
  const at = holder ? (j - holder.y) * holder.columns + i - holder.x : 0;
  return !holder || holder.absent?.[at] ? NaN : (holder === chunk ? heights : holder.arrays[0])[at];
}

/** Applies a stroke to arrays with a chunk's shape, heights and water first. Returns its cells that it covers. */
export function previewStroke(
  { sim }: Engine,
  stroke: Stroke,
  [chunk, [heights, water]]: [ChunkRecord, readonly Float32Array[]],
): Rect {
  const cells = intersection(stroke.rect, chunk), grain = grainOf(sim.physics);
  if (isEmpty(cells)) return cells;
  const before = stroke.looksAround ? heights.slice() : heights;
  const heightAt = (i: number, j: number): number => toGrains(shownAt(chunk, before, i, j), grain);
  for (let j = cells.y; j < cells.y + cells.rows; j++) {
    for (let i = cells.x, at = (j - chunk.y) * chunk.columns + i - chunk.x; i < cells.x + cells.columns; i++, at++) {
      if (chunk.absent?.[at]) continue;
      if (stroke.target === "water") water[at] = Math.max(0, water[at] + stroke.valueAt(i, j, 0, heightAt) * grain);
      else {
        const old = toGrains(heights[at], grain), height = stroke.valueAt(i, j, old, heightAt);
        if (height !== old) heights[at] = fromGrains(height, grain);
      }
    }
  }
  return { ...cells, x: cells.x - chunk.x, y: cells.y - chunk.y };
}
