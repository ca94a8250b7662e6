import { clamp, hypot } from "./math.ts";

/** A rectangle of cells. */
export interface Rect {
  /** Its first column. */
  x: number;
  /** Its first row. */
  y: number;
  /** Its width. */
  columns: number;
  /** Its height. */
  rows: number;
}

/** Whether it has no cells. A side may be negative, as after `intersection`. */
export const isEmpty = ({ columns, rows }: Rect): boolean => columns <= 0 || rows <= 0;

/** Whether two rectangles share any cell. */
export const overlaps = (a: Rect, b: Rect): boolean =>
  a.x < b.x + b.columns && b.x < a.x + a.columns && a.y < b.y + b.rows && b.y < a.y + a.rows;

/** A rectangle with `by` more cells on each of its four sides, or fewer if that is negative. */
export const grown = ({ x, y, columns, rows }: Rect, by: number): Rect => ({
  x: x - by,
  y: y - by,
  columns: columns + 2 * by,
  rows: rows + 2 * by,
});

/** The cells in both. If there are none, a side is zero or negative: test with `isEmpty`. */
export function intersection(a: Rect, b: Rect): Rect {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  return {
    x,
    y,
    columns: Math.min(a.x + a.columns, b.x + b.columns) - x,
    rows: Math.min(a.y + a.rows, b.y + b.rows) - y,
  };
}

/** The smallest rectangle that holds both. */
export function union(a: Rect, b: Rect): Rect {
  if (isEmpty(a) || isEmpty(b)) return isEmpty(a) ? b : a;
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    columns: Math.max(a.x + a.columns, b.x + b.columns) - x,
    rows: Math.max(a.y + a.rows, b.y + b.rows) - y,
  };
}

/** An empty rectangle, which adds nothing to a `union`. */
export const NOWHERE: Rect = Object.freeze({ x: 0, y: 0, columns: 0, rows: 0 });

/** The blocks of a lattice that a rectangle touches, as a rectangle of blocks. */
export function blocksOf(rect: Rect, { columns, rows }: Pick<Rect, "columns" | "rows">): Rect {
  const x = Math.floor(rect.x / columns);
  const y = Math.floor(rect.y / rows);
  return {
    x,
    y,
    columns: Math.ceil((rect.x + rect.columns) / columns) - x,
    rows: Math.ceil((rect.y + rect.rows) / rows) - y,
  };
}

/** Every position in a rectangle, row by row. */
export function* positionsIn({ x, y, columns, rows }: Rect): Generator<[x: number, y: number]> {
  for (let j = 0; j < rows; j++) for (let i = 0; i < columns; i++) yield [x + i, y + j];
}

/** Cells lie within this many of the origin, either way. */
export const CELL_LIMIT = 2 ** 29;

/** One number for a block of 16 or more cells a side, to key a map with. */
export const blockKey = (x: number, y: number): number => x * 2 ** 27 + y;

/** The blocks of a lattice that a rectangle may touch: those that it does, or all of them if that is fewer to look at. */
export function blocksNear<T>(
  { byKey, list }: { byKey: ReadonlyMap<number, T>; list: readonly T[] },
  rect: Rect,
  shape: Pick<Rect, "columns" | "rows">,
): T[] {
  const blocks = blocksOf(rect, shape);
  return blocks.columns * blocks.rows > list.length
    ? [...list]
    : [...positionsIn(blocks)].flatMap(([x, y]) => byKey.get(blockKey(x, y)) ?? []);
}

/** Copies the cells that two rectangles share from one's array to the other's. */
export function copyCells<T extends Float32Array | Float64Array | Int32Array | Uint8Array>(
  [from, a]: [T, Rect],
  [to, b]: [T, Rect],
): void {
  const shared = intersection(a, b);
  for (let y = shared.y; y < shared.y + shared.rows && shared.columns > 0; y++) {
    const start = (y - a.y) * a.columns + shared.x - a.x;
    to.set(from.subarray(start, start + shared.columns), (y - b.y) * b.columns + shared.x - b.x);
  }
}

/** How far a point lies from a rectangle, whose far sides are at its `columns` and `rows`. It is 0 inside. */
export const distanceTo = ({ x, y, columns, rows }: Rect, at: Pick<Rect, "x" | "y">): number =>
  hypot(at.x - clamp(at.x, x, x + columns), at.y - clamp(at.y, y, y + rows));
