/** Resampling between a file's cells and square ones. The corner cells stay where they are. */
import { cubic, type Field } from "../grid/resample.ts";
import { sameShape, type Shape } from "./raster.ts";

/** Catmull and Rom's curve between `b` and `c`, kept within the four. Beside a gap it is a line, or the nearer value. */
function between(a: number, b: number, c: number, d: number, t: number): number {
  const curve = cubic(a, b, c, d, t);
  if (!Number.isNaN(curve)) return Math.min(Math.max(curve, Math.min(a, b, c, d)), Math.max(a, b, c, d));
  if (Number.isNaN(b + c)) return t < 0.5 ? b : c;
  return b + (c - b) * t;
}

/** Resamples the rows to `count` of them, or the columns if `across`. */
function along({ columns, rows, values }: Field, count: number, across: boolean): Field {
  const from = across ? columns : rows;
  const stride = across ? 1 : columns;
  const ratio = (from - 1) / Math.max(1, count - 1);
  const shape = across ? { columns: count, rows } : { columns, rows: count };
  const result = new Float32Array(shape.columns * shape.rows);
  for (let y = 0, i = 0; y < shape.rows; y++) {
    for (let x = 0; x < shape.columns; x++, i++) {
      const position = (across ? x : y) * ratio;
      const k = Math.floor(position);
      const at = across ? y * columns + k : k * columns + x;
      const before = k > 0 ? values[at - stride] : NaN;
      const next = values[k + 1 < from ? at + stride : at];
      result[i] = between(before, values[at], next, k + 2 < from ? values[at + 2 * stride] : NaN, position - k);
    }
  }
  return { ...shape, values: result };
}

/** The values at another size, or the same array if the size is the same. NaN does not spread. */
export function stretched(field: Field, shape: Shape): Float32Array {
  if (sameShape(field, shape)) return field.values;
  const wide = field.columns === shape.columns ? field : along(field, shape.columns, true);
  return (field.rows === shape.rows ? wide : along(wide, shape.rows, false)).values;
}
