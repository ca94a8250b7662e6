/**
 * A chunk's ground and water as triangles, in the caller's arrays. `y` is up, in world units, and `z` is the map's y.
 * Positions count from the chunk's first cell, so that they stay exact far from the origin. A chunk has a vertex on each of
 * its cells and on the first of the next chunk's, and normals look across the border, so neighbours meet with no crack or line.
 */
import { anObject, notNegative, size } from "../../base/checks.ts";
import { HEIGHTS, WATER } from "../../processes/view.ts";
import { chunkOf, type ChunkRecord } from "../chunks/chunks.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import type { Live } from "../live.ts";
import { thinMesh } from "./thin_mesh.ts";
import { checkRoom, gradient, offsetOf, type Vector, WINDOW_EXTRA, windowOf } from "./surface.ts";

/** Arrays to take a mesh. */
export interface MeshArrays {
  /** Three values for each vertex. */
  positions: Float32Array;
  /** Three values for each vertex. */
  normals?: Float32Array;
  /** Three for each triangle, anticlockwise from above. */
  indices?: Uint32Array | Uint16Array;
  /** For a far chunk: keeps one vertex in so many each way, but all on its border, so that any two steps meet. Default 1. */
  step?: number;
}

/** What was written of a mesh. */
export interface MeshCounts {
  /** (columns + 1) * (rows + 1), row by row; or fewer, with a `step`. */
  vertexCount: number;
  /** How many of `indices` are in use. */
  indexCount: number;
  /** Where to put the mesh. */
  offset: Vector;
}

/** Two triangles to a square. */
const SQUARE_INDICES = 6;
const MOST_SHORT_VERTICES = 65535;
/** The default `minDepth`, as a share of a cell's width. */
const VISIBLE_DEPTH = 1 / 500;

/** The shape and the scale of the cells in a window. */
export type Sheet = Record<"columns" | "rows" | "cellSize" | "verticalScale", number>;

const vertexCountOf = ({ columns, rows }: Pick<Sheet, "columns" | "rows">): number => (columns + 1) * (rows + 1);

/** Arrays large enough for any chunk of a world. */
export function createMeshArrays(
  erosion: ErosionHandle,
): Record<"positions" | "normals", Float32Array> & { indices: Uint32Array } {
  const { chunkSize } = liveOf(erosion);
  const values = 3 * (chunkSize + 1) * (chunkSize + 1);
  return {
    positions: new Float32Array(values),
    normals: new Float32Array(values),
    indices: new Uint32Array(SQUARE_INDICES * chunkSize * chunkSize),
  };
}

function checkArrays(chunk: ChunkRecord, arrays: MeshArrays): void {
  anObject("arrays", arrays);
  const { positions, normals, indices } = arrays;
  const vertices = vertexCountOf(chunk);
  size("step", arrays.step ?? 1);
  checkRoom("positions", positions, 3 * vertices);
  if (normals) checkRoom("normals", normals, 3 * vertices);
  if (indices) checkRoom("indices", indices, SQUARE_INDICES * chunk.columns * chunk.rows);
  if (indices?.BYTES_PER_ELEMENT === 2 && vertices > MOST_SHORT_VERTICES) {
    throw new RangeError(`indices must be a Uint32Array for ${vertices} vertices`);
  }
}

/** Two windows: a surface's own levels, and those that its vertices take where it has none. */
type Levels = Record<"levels" | "otherwise", Float32Array>;

function writeVertices({ columns, rows, cellSize, verticalScale }: Sheet, surface: Levels & MeshArrays): void {
  const { levels, otherwise, positions, normals } = surface;

  const stride = columns + WINDOW_EXTRA;
  const steepness = -verticalScale / cellSize;
  // A vertex with no ground is in no triangle. It keeps the last height, for the sake of bounding boxes.
  let height = 0;
  for (let j = 0, out = 0; j <= rows; j++) {
    for (let i = 0, at = (j + 1) * stride + 1; i <= columns; i++, at++, out += 3) {
      const here = levels[at];
      const level = Number.isNaN(here) ? otherwise[at] : here;
      if (!Number.isNaN(level)) height = level * verticalScale;
      positions[out] = i * cellSize;
      positions[out + 1] = height;
      positions[out + 2] = j * cellSize;
      if (!normals) continue;
      if (Number.isNaN(here)) {
        normals[out] = 0;
        normals[out + 1] = 1;
        normals[out + 2] = 0;
        continue;
      }
      const x = steepness * gradient(levels[at - 1], here, levels[at + 1]);
      const z = steepness * gradient(levels[at - stride], here, levels[at + stride]);
      const up = 1 / Math.sqrt(x * x + 1 + z * z);
      normals[out] = x * up;
      normals[out + 1] = up;
      normals[out + 2] = z * up;
    }
  }
}

/** Lists the triangles with ground at every corner and, if `wet` is given, water at some corner. Returns how many indices. */
function writeIndices(
  { columns, rows }: Sheet,
  { ground, wet }: { ground: Float32Array; wet?: Float32Array },
  indices: MeshArrays["indices"],
): number {
  if (!indices) return 0;
  const stride = columns + WINDOW_EXTRA;
  let count = 0;
  for (let j = 0; j < rows; j++) {
    for (let i = 0, at = (j + 1) * stride + 1, vertex = j * (columns + 1); i < columns; i++, at++, vertex++) {
      // Both triangles have the two corners on the diagonal.
      const diagonalIsDry = wet !== undefined && Number.isNaN(wet[at + 1]) && Number.isNaN(wet[at + stride]);
      const nearIsDry = diagonalIsDry && Number.isNaN(wet[at]);
      const farIsDry = diagonalIsDry && Number.isNaN(wet[at + stride + 1]);
      if (nearIsDry && farIsDry) continue;
      const diagonal = ground[at + 1] + ground[at + stride];
      if (!nearIsDry && !Number.isNaN(diagonal + ground[at])) {
        indices[count++] = vertex;
        indices[count++] = vertex + columns + 1;
        indices[count++] = vertex + 1;
      }
      if (!farIsDry && !Number.isNaN(diagonal + ground[at + stride + 1])) {
        indices[count++] = vertex + 1;
        indices[count++] = vertex + columns + 1;
        indices[count++] = vertex + columns + 2;
      }
    }
  }
  return count;
}

function sheetOf({ sim: { physics: { cellSize, verticalScale } } }: Live, { columns, rows }: ChunkRecord): Sheet {
  return { columns, rows, cellSize, verticalScale };
}

/** Writes the mesh of a window of heights. */
export function meshGround(sheet: Sheet, ground: Float32Array, arrays: MeshArrays): Omit<MeshCounts, "offset"> {
  const { positions, normals, indices } = arrays;
  writeVertices(sheet, { levels: ground, otherwise: ground, positions, normals });
  return thinMesh(sheet, ground, arrays) ??
    { vertexCount: vertexCountOf(sheet), indexCount: writeIndices(sheet, { ground }, indices) };
}

/** Writes the mesh of a chunk's ground. Its indices change only with `step`, or when a neighbour comes or goes. */
export function writeGroundMesh(erosion: ErosionHandle, eid: number, arrays: MeshArrays): MeshCounts {
  const live = liveOf(erosion);
  const chunk = chunkOf(live, eid);
  checkArrays(chunk, arrays);
  return { ...meshGround(sheetOf(live, chunk), windowOf(chunk, HEIGHTS), arrays), offset: offsetOf(live, chunk) };
}

/** Sinks each dry vertex to the level of the water beside it, if that is lower, so that a lake is flat to its shore. */
function levelShore({ columns, rows }: Sheet, { ground, wet }: Record<"ground" | "wet", Float32Array>): void {
  const stride = columns + WINDOW_EXTRA;
  const length = stride * (rows + WINDOW_EXTRA);
  // The vertices that one shares a triangle with. Steps that wrap around a row end in the margin, where there are none.
  const steps = [-1, 1, -stride, stride, 1 - stride, stride - 1];
  for (let at = 0; at < length; at++) {
    const level = wet[at];
    if (Number.isNaN(level)) continue;
    for (let k = 0; k < steps.length; k++) {
      const next = at + steps[k];
      if (next >= 0 && next < length && Number.isNaN(wet[next]) && ground[next] > level) ground[next] = level;
    }
  }
}

/** Writes the mesh of a window of depths over one of heights. It changes both. */
export function meshWater(
  sheet: Sheet,
  { ground, wet }: Record<"ground" | "wet", Float32Array>,
  arrays: MeshArrays & { minDepth: number },
): Omit<MeshCounts, "offset"> {
  const { positions, normals, indices, minDepth } = arrays;
  const length = (sheet.columns + WINDOW_EXTRA) * (sheet.rows + WINDOW_EXTRA);
  for (let i = 0; i < length; i++) wet[i] = wet[i] > minDepth ? wet[i] + ground[i] : NaN;
  levelShore(sheet, { ground, wet });
  writeVertices(sheet, { levels: wet, otherwise: ground, positions, normals });
  const hasShore = (): boolean =>
    wet.subarray(0, length).some((level, i) => Number.isNaN(level) && !Number.isNaN(ground[i]));
  const thinned = (arrays.step ?? 1) > 1 && !hasShore() ? thinMesh(sheet, wet, arrays) : undefined;
  return thinned ?? { vertexCount: vertexCountOf(sheet), indexCount: writeIndices(sheet, { ground, wet }, indices) };
}

/**
 * Writes the mesh of a chunk's water, where it is deeper than `minDepth` (in height units; by default 1/500 of a cell's
 * width). Its indices change with the water. `step` applies only to a chunk with no shore.
 */
export function writeWaterMesh(
  erosion: ErosionHandle,
  eid: number,
  arrays: MeshArrays & { minDepth?: number },
): MeshCounts {
  const live = liveOf(erosion);
  const chunk = chunkOf(live, eid);
  const { cellSize, verticalScale } = live.sim.physics;
  checkArrays(chunk, arrays);
  const { minDepth = VISIBLE_DEPTH * cellSize / verticalScale } = arrays;
  notNegative("minDepth", minDepth);
  const windows = { ground: windowOf(chunk, HEIGHTS), wet: windowOf(chunk, WATER) };
  return { ...meshWater(sheetOf(live, chunk), windows, { ...arrays, minDepth }), offset: offsetOf(live, chunk) };
}
