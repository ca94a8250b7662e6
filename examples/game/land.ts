/** An endless valley that falls to the east, in metres. */
import { fractal } from "../terrain.ts";

export const CELL_SIZE = 2, CHUNK_SIZE = 64;

const noise = fractal(11, 4);

export function groundAt(x: number, y: number): number {
  const side = Math.max(0, Math.abs(y) - 6);
  return -0.04 * x + 45 * side / (side + 160) * (1 + 0.45 * noise(x / 160, y / 160));
}

export function chunkHeights(x: number, y: number): Float32Array {
  const heights = new Float32Array(CHUNK_SIZE * CHUNK_SIZE);
  for (let i = 0; i < heights.length; i++) {
    heights[i] = groundAt(
      (x * CHUNK_SIZE + i % CHUNK_SIZE) * CELL_SIZE,
      (y * CHUNK_SIZE + Math.floor(i / CHUNK_SIZE)) * CELL_SIZE,
    );
  }
  return heights;
}
