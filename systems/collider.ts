import { chunkOf } from "./chunks.ts";
import { engineOf } from "./engine.ts";
import { checkRoom, offsetOf } from "./mesh.ts";
import type { Vector } from "./queries.ts";
import { HEIGHTS, WINDOW_EXTRA, windowOf } from "./surface.ts";

/** The arguments of Rapier's `ColliderDesc.heightfield(rows, columns, heights, scale)`, and where to put it. */
export interface Collider {
  /** Squares along z and along x. */
  rows: number;
  columns: number;
  /** (rows + 1) * (columns + 1) of them, with z running fastest. */
  heights: Float32Array;
  scale: Vector;
  /** Rapier's heightfields are centred. */
  centre: Vector;
}

/**
 * A chunk's ground as a heightfield with the same triangles as its mesh. A heightfield has no holes, so where there is no
 * ground it keeps the last height before. `heights` needs room for (chunkSize + 1) squared values.
 */
export function writeCollider(erosion: object, eid: number, heights?: Float32Array): Collider {
  const engine = engineOf(erosion),
    chunk = chunkOf(engine, eid),
    { columns, rows } = chunk,
    { cellSize, verticalScale } = engine.sim.physics;
  const count = (columns + 1) * (rows + 1), window = windowOf(chunk, HEIGHTS), stride = columns + WINDOW_EXTRA;
  checkRoom("heights", heights ??= new Float32Array(count), count);
  for (let i = 0, out = 0; i <= columns; i++) {
    for (let j = 0; j <= rows; j++, out++) {
      const height = window[(j + 1) * stride + i + 1];
      heights[out] = !Number.isNaN(height)
        ? height
        : i > 0 && j < rows
        ? heights[out - rows - 1]
        : out > 0
        ? heights[out - 1]
        : 0;
    }
  }
  const scale = { x: columns * cellSize, y: verticalScale, z: rows * cellSize }, { x, z } = offsetOf(engine, chunk);
  return {
    rows,
    columns,
    heights: heights.subarray(0, count),
    scale,
    centre: { x: x + scale.x / 2, y: 0, z: z + scale.z / 2 },
  };
}
