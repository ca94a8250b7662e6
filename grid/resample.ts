/** Halving and doubling a field of values. A coarse cell covers two by two fine ones. */
import { inSlices, type Work } from "../base/work.ts";
import type { Rect } from "./rect.ts";

/** One value for each cell, row by row, with no place or scale. NaN marks a gap. */
export interface Field {
  readonly columns: number;
  readonly rows: number;
  readonly values: Float32Array;
}

/** A new field of zeros with the given shape. */
export const fieldLike = ({ columns, rows }: Omit<Field, "values">): Field => ({
  columns,
  rows,
  values: new Float32Array(columns * rows),
});

/** Cells in a slice, by the work that each takes. */
const SEARCH_SLICE = 32768;
const COPY_SLICE = 16384;
const USUAL_SLICE = 4096;

/** Calls `each` for every row, in slices of about `cells` cells. */
export function eachRow(
  { columns, rows }: Omit<Field, "values">,
  each: (y: number) => void,
  cells: number = USUAL_SLICE,
): Work {
  return inSlices(rows, (from, to) => {
    for (let y = from; y < to; y++) each(y);
  }, Math.ceil(cells / columns));
}

/** A copy of a rectangle of some values that have so many columns. */
export function* cropped<T extends Float32Array | Uint8Array>(values: T, columns: number, rect: Rect): Work<T> {
  const part = new (values.constructor as new (length: number) => T)(rect.columns * rect.rows);
  yield* eachRow(rect, (y) => {
    const start = (rect.y + y) * columns + rect.x;
    part.set(values.subarray(start, start + rect.columns), y * rect.columns);
  }, SEARCH_SLICE);
  return part;
}

/**
 * The mean of each two by two cells, leaving out NaN, and counting none as lower than `lowest`. With `slopes`, they carry
 * on where a last row or column is odd.
 */
export function* halved(
  { columns, rows, values }: Field,
  { slopes = false, lowest = -Infinity }: { slopes?: boolean; lowest?: number } = {},
): Work<Field> {
  const half = fieldLike({ columns: columns + 1 >> 1, rows: rows + 1 >> 1 });
  yield* eachRow(half, (y) => {
    for (let x = 0; x < half.columns; x++) {
      let sum = 0;
      let count = 0;
      for (let k = 0; k < 4; k++) {
        const i = 2 * x + (k & 1);
        const j = 2 * y + (k >> 1);
        const at = Math.min(rows - 1, j) * columns + Math.min(columns - 1, i);
        const backColumn = slopes && i === columns && i > 1 ? 1 : 0;
        const backRow = slopes && j === rows && j > 1 ? columns : 0;
        const back = backColumn + backRow;
        const value = values[at] + (values[at] - values[at - back] || 0);
        if (Number.isNaN(value)) continue;
        sum += value < lowest ? lowest : value;
        count++;
      }
      half.values[y * half.columns + x] = sum / count;
    }
  });
  return half;
}

/** Cells of margin: a cubic reads two beyond its place, and a shift moves that by under two more. */
export const PAD = 4;

/** A copy inside a margin in which its slopes carry on, so that its edges are not flattened. */
export function* padded({ columns, rows, values }: Field): Work<Field> {
  const wide = fieldLike({ columns: columns + 2 * PAD, rows: rows + 2 * PAD });
  const out = wide.values;
  const extend = (first: number, step: number, count: number): void => {
    for (let k = 1, last = first + (count - 1) * step; k <= PAD; k++) {
      const back = Math.min(k, count - 1) * step;
      out[first - k * step] = 2 * out[first] - out[first + back];
      out[last + k * step] = 2 * out[last] - out[last - back];
    }
  };
  yield* eachRow({ columns, rows }, (y) => {
    out.set(values.subarray(y * columns, (y + 1) * columns), (y + PAD) * wide.columns + PAD);
    extend((y + PAD) * wide.columns + PAD, 1, columns);
  }, COPY_SLICE);
  for (let x = 0; x < wide.columns; x++) extend(PAD * wide.columns + x, wide.columns, rows);
  return wide;
}

/** Catmull and Rom's curve between the middle two of four values. */
export const cubic = (a: number, b: number, c: number, d: number, t: number): number =>
  b + 0.5 * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));

/** The weights of Catmull and Rom's curve a quarter of the way between its middle two values, nearest first. */
const QUARTER = { near: 0.8671875, far: 0.2265625, behind: -0.0703125, beyond: -0.0234375 };

/** The value a quarter of a step from `values[at]`, towards `values[at + step]`. */
const quarterWay = (values: Float32Array, at: number, step: number): number =>
  QUARTER.near * values[at] + QUARTER.far * values[at + step] + QUARTER.behind * values[at - step] +
  QUARTER.beyond * values[at + 2 * step];

/** Enlarges a field to twice its size or one less, bicubically. */
export function* doubled(coarse: Field, shape: Omit<Field, "values">): Work<Field> {
  const { columns: stride, values: source } = yield* padded(coarse);
  const fine = fieldLike(shape);
  const { columns, values } = fine;
  const row = new Float32Array(stride);
  yield* eachRow(fine, (y) => {
    const start = ((y >> 1) + PAD) * stride;
    for (let x = 0; x < stride; x++) row[x] = quarterWay(source, start + x, y & 1 ? stride : -stride);
    for (let x = 0; x < columns; x++) values[y * columns + x] = quarterWay(row, (x >> 1) + PAD, x & 1 ? 1 : -1);
  });
  return fine;
}

/** The value of a field at a place between its cells, bicubically. The place must be two cells inside it. */
export function bicubic({ columns, values: v }: Field, x: number, y: number): number {
  const s = x - (x | 0);
  const b = (y | 0) * columns + (x | 0) - 1;
  const a = b - columns;
  const c = b + columns;
  const d = c + columns;
  return cubic(
    cubic(v[a], v[a + 1], v[a + 2], v[a + 3], s),
    cubic(v[b], v[b + 1], v[b + 2], v[b + 3], s),
    cubic(v[c], v[c + 1], v[c + 2], v[c + 3], s),
    cubic(v[d], v[d + 1], v[d + 2], v[d + 3], s),
    y - (y | 0),
  );
}

/** Joins each cell's value with those of its eight neighbours, along the rows and then down the columns. */
function* overNeighbours(field: Field, join: (a: number, b: number, c: number) => number): Work<Field> {
  const { columns, rows, values } = field;
  const along = new Float32Array(values.length);
  const result = fieldLike(field);
  yield* eachRow(field, (y) => {
    for (let x = 0, i = y * columns; x < columns; x++, i++) {
      along[i] = join(values[x > 0 ? i - 1 : i], values[i], values[x < columns - 1 ? i + 1 : i]);
    }
  });
  yield* eachRow(field, (y) => {
    const above = y > 0 ? columns : 0;
    const below = y < rows - 1 ? columns : 0;
    for (let i = y * columns; i < (y + 1) * columns; i++) {
      result.values[i] = join(along[i - above], along[i], along[i + below]);
    }
  });
  return result;
}

/** The greatest value in each three by three cells. */
export const dilated = (field: Field): Work<Field> => overNeighbours(field, Math.max);

/** A weighted mean of each three by three cells. */
export const blurred = (field: Field): Work<Field> => overNeighbours(field, (a, b, c) => (a + 2 * b + c) / 4);

/** Replaces each NaN with a value that carries on smoothly from the cells around, or with 0 if there are none. */
export function* fillGaps(field: Field): Work {
  const { values } = field;
  let gaps = false;
  yield* inSlices(values.length, (from, to) => {
    gaps ||= values.subarray(from, to).includes(NaN);
  }, SEARCH_SLICE);
  if (!gaps) return;
  if (values.length === 1) {
    values[0] = 0;
    return;
  }
  const half = yield* halved(field);
  yield* fillGaps(half);
  const smooth = yield* doubled(half, field);
  yield* inSlices(values.length, (from, to) => {
    for (let i = from; i < to; i++) if (Number.isNaN(values[i])) values[i] = smooth.values[i];
  });
}

/** Only what is wider than about 2 to the power `halvings` cells. NaN is left out. */
export function* smoothed(field: Field, halvings: number): Work<Field> {
  if (halvings <= 0) {
    yield* fillGaps(field);
    return yield* blurred(field);
  }
  return yield* doubled(yield* smoothed(yield* halved(field), halvings - 1), field);
}

/** The steepness at a cell, in values per cell, by differences with its neighbours. */
export function slopeAt({ columns, rows, values }: Field, x: number, y: number): number {
  const i = y * columns + x;
  const dx = values[x < columns - 1 ? i + 1 : i] - values[x > 0 ? i - 1 : i];
  const dy = values[y < rows - 1 ? i + columns : i] - values[y > 0 ? i - columns : i];
  return Math.sqrt(dx * dx + dy * dy) / 2;
}
