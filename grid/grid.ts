import { type Check, checkArray, point, rule, scale, size } from "../base/checks.ts";
import { inSlices, type Work } from "../base/work.ts";

/** A position in world units. */
export interface Point {
  /** Grows with a grid's columns. */
  x: number;
  /** Grows with a grid's rows. It lies along the ground, and is not a height. */
  y: number;
}

/** A heightmap. Cell (i, j) is at index `j * columns + i` and lies at `origin` + (i, j) * `cellSize`. */
export interface Grid {
  /** Cells along x; 1 or more. */
  columns: number;
  /** Cells along y; 1 or more. */
  rows: number;
  /** The distance between neighbouring cells, in world units. */
  cellSize: number;
  /** One for each cell, row by row, in height units. They must be finite, except in absent cells. */
  heights: Float32Array;
  /** Nonzero where there is no ground. Heights there are ignored. */
  absent?: Uint8Array;
  /** Where cell (0, 0) lies; (0, 0) by default. */
  origin?: Point;
}

/** Only tells a grid from some other argument, by its having `heights`. `checkShape` and `checkGrid` go further. */
export const aGrid: Check = rule(
  "an object with columns, rows, cellSize and heights",
  (value) => "heights" in Object(value),
);

/** Checks everything about a grid but its heights' values. */
export function checkShape(grid: Grid): void {
  aGrid("grid", grid);
  size("columns", grid.columns);
  size("rows", grid.rows);
  scale("cellSize", grid.cellSize);
  if (grid.origin !== undefined) point("origin", grid.origin);
  checkArray("heights", grid.heights, [Float32Array, grid.columns * grid.rows]);
  if (grid.absent !== undefined) checkArray("absent", grid.absent, [Uint8Array, grid.heights.length]);
}

/** Names the height at an index, for an error message. */
export const nameCell = ({ columns, heights }: Grid, i: number): string =>
  `heights[${i}] (column ${i % columns}, row ${Math.floor(i / columns)}) is ${heights[i]}`;

/** Throws unless a grid has a valid shape and all its ground is finite. The error names the first bad cell. */
export function checkGrid(grid: Grid): void {
  checkShape(grid);
  const { heights, absent } = grid;
  for (let i = 0; i < heights.length; i++) {
    if (!Number.isFinite(heights[i]) && !absent?.[i]) {
      throw new RangeError(`${nameCell(grid, i)}; heights must be finite, unless the cell is marked in absent`);
    }
  }
}

/** A grid with the place and the absent cells of another, and the given heights. */
export function withHeights({ columns, rows, cellSize, absent, origin }: Grid, heights: Float32Array): Grid {
  return {
    columns,
    rows,
    cellSize,
    heights,
    ...(absent && { absent: absent.slice() }),
    ...(origin && { origin: { ...origin } }),
  };
}

/** The world cell nearest to a grid's origin. The rock's noise is fixed to those cells. */
export const anchorOf = (origin: Point = { x: 0, y: 0 }, cellSize: number): Point => ({
  x: Math.round(origin.x / cellSize),
  y: Math.round(origin.y / cellSize),
});

/** The bytes in one array of a grid: its heights, or its water or sediment. */
export function gridBytes(columns: number, rows: number): number {
  size("columns", columns);
  size("rows", rows);
  return columns * rows * Float32Array.BYTES_PER_ELEMENT;
}

/** Cells in a slice that only compares them. */
const RANGE_SLICE = 32768;

/** The lowest and the highest ground: infinite, and the wrong way round, if there is none. */
export function* rangeOf({ heights, absent }: Grid): Work<{ lowest: number; highest: number }> {
  const range = { lowest: Infinity, highest: -Infinity };
  yield* inSlices(heights.length, (from, to) => {
    let { lowest, highest } = range;
    for (let i = from; i < to; i++) {
      if (absent !== undefined && absent[i]) continue;
      if (heights[i] < lowest) lowest = heights[i];
      if (heights[i] > highest) highest = heights[i];
    }
    Object.assign(range, { lowest, highest });
  }, RANGE_SLICE);
  return range;
}

/** The height between cells, at (i, j) counted in cells. `cell` gives NaN where there is no ground, and so does this. */
export function interpolate(cell: (i: number, j: number) => number, i: number, j: number): number {
  const left = Math.floor(i);
  const top = Math.floor(j);
  let sum = 0;
  let weights = 0;
  for (let k = 0; k < 4; k++) {
    const weight = (k & 1 ? i - left : 1 + left - i) * (k & 2 ? j - top : 1 + top - j);
    const height = weight > 0 ? cell(left + (k & 1), top + (k >> 1)) : NaN;
    if (Number.isNaN(height)) continue;
    sum += weight * height;
    weights += weight;
  }
  return sum / weights;
}
