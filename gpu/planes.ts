/** Lays a simulation's fields out in GPU buffers, within a device's limits, and copies them there and back. */
import type { Rect } from "../grid/rect.ts";
import { MARGIN, type Shelving, WORKGROUP } from "../kernels/emit/wgsl.ts";
import type { Numeric } from "../kernels/expression.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { commit, emptyValue, indexOf } from "../simulation/storage/tiles.ts";

/** The shape that all of a grid's planes have, margins included, and how they are shared among buffers. */
export interface Planes extends Shelving, Pick<Rect, "columns" | "rows"> {
  /** Words in a plane's row, and in a plane. */
  readonly stride: number;
  readonly words: number;
  /** The size of each buffer. */
  readonly bytes: readonly number[];
}

/** A shader may bind this many storage buffers beside those of the planes. */
const OTHER_BUFFERS = 2;
/** Shaders index a buffer's four-byte words with an i32, so they reach this many bytes. */
const INDEXABLE_BYTES = 2 ** 33;

/** Throws if the grid is too large for the limits. `spare` is how many planes are needed beside the fields'. */
export function layPlanes(
  { columns, rows }: Pick<Rect, "columns" | "rows">,
  { spare, limits, ...names }: Omit<Shelving, "planesInBuffer"> & { spare: number; limits: GPUSupportedLimits },
): Planes {
  const stride = columns + 2 * MARGIN;
  const words = stride * (rows + 2 * MARGIN);
  const count = names.fields.length + spare;
  const largest = Math.min(limits.maxBufferSize!, limits.maxStorageBufferBindingSize!, INDEXABLE_BYTES);
  const planesInBuffer = Math.min(count, Math.floor(largest / (4 * words)));
  const most = limits.maxStorageBuffersPerShaderStage! - OTHER_BUFFERS;
  const buffers = Math.ceil(count / planesInBuffer);
  const grid = `a grid of ${columns} columns by ${rows} rows is too large for this GPU device`;
  if (buffers > most) {
    throw new RangeError(
      `${grid}: it needs ${count} planes of ${4 * words} bytes, in at most ${most} buffers of ${largest}`,
    );
  }
  const groups = Math.ceil(Math.max(stride / WORKGROUP.columns, words / stride / WORKGROUP.rows));
  if (groups > limits.maxComputeWorkgroupsPerDimension!) {
    throw new RangeError(
      `${grid}: it needs ${groups} workgroups in a line, of at most ${limits.maxComputeWorkgroupsPerDimension}`,
    );
  }
  const bytes = Array.from(
    { length: buffers },
    (_, i) => 4 * words * Math.min(planesInBuffer, count - i * planesInBuffer),
  );
  return { columns, rows, stride, words, ...names, planesInBuffer, bytes };
}

/** The buffer that holds a field, and its first byte there. */
export function placeOf({ fields, planesInBuffer, words }: Planes, field: Numeric): [buffer: number, offset: number] {
  const plane = fields.indexOf(field.name);
  return [Math.floor(plane / planesInBuffer), 4 * words * (plane % planesInBuffer)];
}

/** Calls `each` for every row of every tile's ground, with where it starts in the arena and in a plane. */
function eachRow(
  sim: Simulation,
  { stride }: Planes,
  field: Numeric,
  each: (inArena: number, inPlane: number, length: number) => void,
): void {
  for (const tile of sim.list) {
    const { x, y: top, columns, rows } = tile.bounds;
    for (let y = top; y < top + rows; y++) {
      each(indexOf(sim, { tile, x, y }, field), (y + MARGIN) * stride + x + MARGIN, columns);
    }
  }
}

/** A new plane of a field's bits, to upload. Its margin, and cells that no tile holds, have the field's empty value. */
export function planeOf(sim: Simulation, planes: Planes, field: Numeric): Int32Array<ArrayBuffer> {
  const plane = new Int32Array(planes.words).fill(emptyValue(field));
  eachRow(sim, planes, field, (from, to, length) => plane.set(sim.arena.ints.subarray(from, from + length), to));
  return plane;
}

/** Copies a downloaded plane into the tiles, and commits them so that their neighbours see it. */
export function takePlane(sim: Simulation, planes: Planes, field: Numeric, plane: Int32Array): void {
  eachRow(sim, planes, field, (to, from, length) => sim.arena.ints.set(plane.subarray(from, from + length), to));
  for (const tile of sim.list) commit(sim, tile, [field]);
}
