/**
 * A chunk's ground and water as triangles, in the caller's arrays. `y` is up, in world units, and `z` is the map's y.
 * Positions count from the chunk's first cell, so that they stay exact far from the origin. A chunk has a vertex on each of
 * its cells and on the first of the next chunk's, and normals look across the border, so neighbours meet with no crack or line.
 */
import { anObject, notNegative, show } from "../base/checks.ts";
import { chunkOf } from "./chunks.ts";
import { type ChunkRecord, type Engine, engineOf } from "./engine.ts";
import type { Vector } from "./queries.ts";
import { gradient, HEIGHTS, WATER, WINDOW_EXTRA, windowOf } from "./surface.ts";

export interface MeshArrays {
  /** Three values for each vertex. */
  positions: Float32Array;
  normals?: Float32Array;
  /** Three for each triangle, anticlockwise from above. */
  indices?: Uint32Array | Uint16Array;
}

export interface MeshCounts {
  /** (columns + 1) * (rows + 1), row by row. */
  vertexCount: number;
  /** How many of `indices` are in use. */
  indexCount: number;
  /** Where to put the mesh. */
  offset: Vector;
}

/** Arrays large enough for any chunk of a world. */
export function createMeshArrays(erosion: object): Required<MeshArrays> & { indices: Uint32Array } {
  const { chunkSize } = engineOf(erosion), values = 3 * (chunkSize + 1) * (chunkSize + 1);
  return {
    positions: new Float32Array(values),
    normals: new Float32Array(values),
    indices: new Uint32Array(6 * chunkSize * chunkSize),
  };
}

export function checkRoom(name: string, array: unknown, length: number): void {
  if (ArrayBuffer.isView(array) && (array as Float32Array).length >= length) return;
  throw new RangeError(
    `${name} must be a typed array of at least ${length} values, but ${
      ArrayBuffer.isView(array) ? `has ${(array as Float32Array).length}` : `is ${show(array)}`
    }`,
  );
}

function checkArrays({ columns, rows }: ChunkRecord, arrays: MeshArrays): void {
  anObject("arrays", arrays);
  const { positions, normals, indices } = arrays, vertices = (columns + 1) * (rows + 1);
  checkRoom("positions", positions, 3 * vertices);
  if (normals) checkRoom("normals", normals, 3 * vertices);
  if (indices) checkRoom("indices", indices, 6 * columns * rows);
  if (indices?.BYTES_PER_ELEMENT === 2 && vertices > 65535) {
    throw new RangeError(`indices must be a Uint32Array for ${vertices} vertices`);
  }
}

function writeVertices(
  { sim }: Engine,
  { columns, rows }: ChunkRecord,
  { levels, otherwise }: Record<"levels" | "otherwise", Float32Array>,
  { positions, normals }: MeshArrays,
): void {
  const { cellSize, verticalScale } = sim.physics,
    stride = columns + WINDOW_EXTRA,
    steepness = -verticalScale / cellSize;
  for (let j = 0, out = 0, last = 0; j <= rows; j++) {
    for (let i = 0, at = (j + 1) * stride + 1; i <= columns; i++, at++, out += 3) {
      const here = levels[at], level = Number.isNaN(here) ? otherwise[at] : here;
      positions[out] = i * cellSize;
      // A vertex with no ground is in no triangle. It stays near the rest, for the sake of bounding boxes.
      positions[out + 1] = Number.isNaN(level) ? last : last = level * verticalScale;
      positions[out + 2] = j * cellSize;
      if (!normals) continue;
      if (Number.isNaN(here)) {
        normals[out] = normals[out + 2] = 0;
        normals[out + 1] = 1;
        continue;
      }
      const x = steepness * gradient(levels[at - 1], here, levels[at + 1]),
        z = steepness * gradient(levels[at - stride], here, levels[at + stride]);
      const up = 1 / Math.sqrt(x * x + 1 + z * z);
      normals[out] = x * up;
      normals[out + 1] = up;
      normals[out + 2] = z * up;
    }
  }
}

/** Lists the triangles with ground at every corner and, if `wet` is given, water at some corner. */
function writeIndices(
  { columns, rows }: ChunkRecord,
  { ground, wet }: { ground: Float32Array; wet?: Float32Array },
  indices: MeshArrays["indices"],
): number {
  const stride = columns + WINDOW_EXTRA;
  let count = 0;
  for (let j = 0; indices && j < rows; j++) {
    for (let i = 0, at = (j + 1) * stride + 1, vertex = j * (columns + 1); i < columns; i++, at++, vertex++) {
      const shared = ground[at + 1] + ground[at + stride],
        dry = wet !== undefined && Number.isNaN(wet[at + 1]) && Number.isNaN(wet[at + stride]);
      if (dry && Number.isNaN(wet[at]) && Number.isNaN(wet[at + stride + 1])) continue;
      if (!Number.isNaN(shared + ground[at]) && !(dry && Number.isNaN(wet[at]))) {
        indices[count++] = vertex;
        indices[count++] = vertex + columns + 1;
        indices[count++] = vertex + 1;
      }
      if (!Number.isNaN(shared + ground[at + stride + 1]) && !(dry && Number.isNaN(wet[at + stride + 1]))) {
        indices[count++] = vertex + 1;
        indices[count++] = vertex + columns + 1;
        indices[count++] = vertex + columns + 2;
      }
    }
  }
  return count;
}

export function offsetOf({ origin, sim }: Engine, { x, y }: ChunkRecord): Vector {
  return { x: origin.x + x * sim.physics.cellSize, y: 0, z: origin.y + y * sim.physics.cellSize };
}

const countsOf = (engine: Engine, chunk: ChunkRecord, indexCount: number): MeshCounts => ({
  vertexCount: (chunk.columns + 1) * (chunk.rows + 1),
  indexCount,
  offset: offsetOf(engine, chunk),
});

/** Writes the mesh of a chunk's ground. Its indices change only when a neighbour comes or goes. */
export function writeGroundMesh(erosion: object, eid: number, arrays: MeshArrays): MeshCounts {
  const engine = engineOf(erosion), chunk = chunkOf(engine, eid);
  checkArrays(chunk, arrays);
  const ground = windowOf(chunk, HEIGHTS);
  writeVertices(engine, chunk, { levels: ground, otherwise: ground }, arrays);
  return countsOf(engine, chunk, writeIndices(chunk, { ground }, arrays.indices));
}

/** Sinks each dry vertex to the level of the water beside it, if that is lower, so that a lake is flat to its shore. */
function levelShore({ columns, rows }: ChunkRecord, { ground, wet }: Record<"ground" | "wet", Float32Array>): void {
  const stride = columns + WINDOW_EXTRA, length = stride * (rows + WINDOW_EXTRA);
  // The vertices that one shares a triangle with. Steps that wrap around a row end in the margin, where there are none.
  const steps = [-1, 1, -stride, stride, 1 - stride, stride - 1];
  for (let at = 0; at < length; at++) {
    const level = wet[at];
    for (let k = 0; k < steps.length && !Number.isNaN(level); k++) {
      const next = at + steps[k];
      if (next >= 0 && next < length && Number.isNaN(wet[next]) && ground[next] > level) ground[next] = level;
    }
  }
}

/**
 * Writes the mesh of a chunk's water, where it is deeper than `minDepth` (in height units; by default 1/500 of a cell's
 * width). Its indices change with the water.
 */
export function writeWaterMesh(erosion: object, eid: number, arrays: MeshArrays & { minDepth?: number }): MeshCounts {
  const engine = engineOf(erosion), chunk = chunkOf(engine, eid), { cellSize, verticalScale } = engine.sim.physics;
  checkArrays(chunk, arrays);
  const { minDepth = cellSize / verticalScale / 500 } = arrays,
    ground = windowOf(chunk, HEIGHTS),
    wet = windowOf(chunk, WATER);
  notNegative("minDepth", minDepth);
  for (let i = (chunk.columns + WINDOW_EXTRA) * (chunk.rows + WINDOW_EXTRA) - 1; i >= 0; i--) {
    wet[i] = wet[i] > minDepth ? wet[i] + ground[i] : NaN;
  }
  levelShore(chunk, { ground, wet });
  writeVertices(engine, chunk, { levels: wet, otherwise: ground }, arrays);
  return countsOf(engine, chunk, writeIndices(chunk, { ground, wet }, arrays.indices));
}
