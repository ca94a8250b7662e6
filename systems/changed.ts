/** Gives chunks the `Changed` component for one frame. */
import { NOWHERE, type Rect } from "../grid/rect.ts";
import type { ChunkRecord, Engine } from "./engine.ts";
import { attach, detach, knows } from "./entities.ts";

/** A mesh has a vertex on the next chunk's first cell, and its normals look one cell further each way. */
const MESH_BEFORE = 1, MESH_AFTER = 2;

/** Flags a chunk alone, and adds some of its cells to the rectangle that changed. */
export function flag({ world, components, frame, flagged }: Engine, chunk: ChunkRecord, cells: Rect): void {
  const { eid } = chunk, { Changed } = components;
  if (!knows(world, components.Chunk)) return;
  const fresh = chunk.changedFrame < 0;
  if (fresh || cells.columns > 0) {
    const first = fresh || Changed.columns[eid] === 0;
    const x = first ? cells.x : Math.min(cells.x, Changed.x[eid]),
      y = first ? cells.y : Math.min(cells.y, Changed.y[eid]);
    Changed.columns[eid] = Math.max(cells.x + cells.columns, first ? 0 : Changed.x[eid] + Changed.columns[eid]) - x;
    Changed.rows[eid] = Math.max(cells.y + cells.rows, first ? 0 : Changed.y[eid] + Changed.rows[eid]) - y;
    Changed.x[eid] = x;
    Changed.y[eid] = y;
  }
  // What changes between frames is drawn in the next one.
  chunk.changedFrame = frame.number + (frame.open ? 0 : 1);
  if (!fresh) return;
  flagged.push(chunk);
  attach(world, eid, Changed);
}

/** Flags the chunks whose meshes use some of these cells, which are counted from the chunk's first. */
export function flagNeighbours(engine: Engine, chunk: ChunkRecord, { x, y, columns, rows }: Rect): void {
  for (let i = 0; i < chunk.neighbours.length; i++) {
    const other = chunk.neighbours[i], left = chunk.x + x - other.x, top = chunk.y + y - other.y;
    const across = left + columns > -MESH_BEFORE && left < other.columns + MESH_AFTER;
    if (across && top + rows > -MESH_BEFORE && top < other.rows + MESH_AFTER) flag(engine, other, NOWHERE);
  }
}

export function markChanged(engine: Engine, chunk: ChunkRecord, cells: Rect): void {
  flag(engine, chunk, cells);
  flagNeighbours(engine, chunk, cells);
}

/** Takes `Changed` from the chunks whose frame is over. */
export function clearChanged({ world, components, frame, flagged }: Engine): void {
  for (let i = flagged.length - 1; i >= 0; i--) {
    const chunk = flagged[i];
    if (chunk.changedFrame >= frame.number) continue;
    flagged[i] = flagged[flagged.length - 1];
    flagged.pop();
    chunk.changedFrame = -1;
    if (chunk.slot >= 0) detach(world, chunk.eid, components.Changed);
  }
}
