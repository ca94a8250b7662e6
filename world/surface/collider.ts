/** A chunk's ground for a physics engine. */
import { HEIGHTS } from "../../processes/view.ts";
import { chunkOf } from "../chunks/chunks.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { checkRoom, offsetOf, type Vector, WINDOW_EXTRA, windowOf } from "./surface.ts";

/** The arguments of Rapier's `ColliderDesc.heightfield(rows, columns, heights, scale)`, and where to put it. */
export interface Collider {
  /** Squares along z. */
  rows: number;
  /** Squares along x. */
  columns: number;
  /** (rows + 1) * (columns + 1) of them, with z running fastest. */
  heights: Float32Array;
  /** Its size along x and z, and the world units in a unit of height. */
  scale: Vector;
  /** Rapier's heightfields are centred. */
  centre: Vector;
}

/**
 * A chunk's ground as a heightfield with the same triangles as its mesh. A heightfield has no holes, so where there is no
 * ground it keeps the last height before. `heights` needs room for (chunkSize + 1) squared values.
 */
export function writeCollider(erosion: ErosionHandle, eid: number, heights?: Float32Array): Collider {
  const live = liveOf(erosion);
  const chunk = chunkOf(live, eid);
  const { columns, rows } = chunk;
  const count = (columns + 1) * (rows + 1);
  heights ??= new Float32Array(count);
  checkRoom("heights", heights, count);
  const window = windowOf(chunk, HEIGHTS);
  const stride = columns + WINDOW_EXTRA;
  for (let i = 0, out = 0; i <= columns; i++) {
    for (let j = 0; j <= rows; j++, out++) {
      const height = window[(j + 1) * stride + i + 1];
      if (!Number.isNaN(height)) {
        heights[out] = height;
        continue;
      }
      // The height before is the one to the left, but along the first column and the last row it is the one above.
      const before = i > 0 && j < rows ? out - rows - 1 : out - 1;
      heights[out] = before < 0 ? 0 : heights[before];
    }
  }
  const { cellSize, verticalScale } = live.sim.physics;
  const scale = { x: columns * cellSize, y: verticalScale, z: rows * cellSize };
  const { x, z } = offsetOf(live, chunk);
  const centre = { x: x + scale.x / 2, y: 0, z: z + scale.z / 2 };
  return { rows, columns, heights: heights.subarray(0, count), scale, centre };
}
