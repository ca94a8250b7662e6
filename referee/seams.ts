/** Looks for steps and creases along the borders between chunks. */
import { type Grid, rangeOf } from "../grid/grid.ts";
import { complete } from "../base/work.ts";

/** A border between two chunks, or a line of cells beside one, by the first cell after it. */
interface Line {
  readonly column: number;
  readonly row: number;
  readonly between: "columns" | "rows";
}

/** A border and how far it stands out. It shows as a seam if `ratio` is above `limit`. */
export interface Seam extends Line {
  /** Its roughness over that of the ground around it: about 1 or less where there is no seam. */
  readonly ratio: number;
  readonly limit: number;
}

/**
 * A short border can be rough by chance: sound bakes reach 3.9 over 16 cells, and 1.5 over 128. So the usual limit is
 * `base` + `chance` / sqrt(cells), in whole tenths.
 */
const LIMIT_TENTHS = { base: 10, chance: 160 };

const usualLimit = (cells: number): number =>
  Math.round(LIMIT_TENTHS.base + LIMIT_TENTHS.chance / Math.sqrt(cells)) / 10;

/** Lines this far from a border are its yardstick. Nearer ones feel the seam themselves. */
const BESIDE = [-6, -5, -4, -3, 3, 4, 5, 6];
/** Along fewer cells, one gully looks like a seam. */
const SHORTEST = 8;
/** A yardstick is no less than these shares of the relief and of the greatest height: a little more than rounding. */
const LEAST_OF_RELIEF = 1e-4;
const LEAST_OF_HEIGHT = 1e-6;

/** The mean of how far the step onto a line of cells differs from the steps before and after; NaN with no ground. */
function roughness(
  { columns, rows, heights, absent }: Grid,
  line: Line,
  length: number,
): [mean: number, cells: number] {
  const { column, row } = line;
  const upright = line.between === "columns";
  const [across, along, at, end] = upright ? [1, columns, column, columns] : [columns, 1, row, rows];
  if (at < 2 || at + 1 >= end) return [NaN, 0];
  const height = (i: number): number => absent?.[i] ? NaN : heights[i];
  const room = Math.min(length, upright ? rows - row : columns - column);
  let sum = 0;
  let cells = 0;
  for (let k = 0, i = row * columns + column; k < room; k++, i += along) {
    const jump = 3 * (height(i) - height(i - across)) - (height(i + across) - height(i - 2 * across));
    if (Number.isNaN(jump)) continue;
    sum += Math.abs(jump);
    cells++;
  }
  return [cells < Math.min(SHORTEST, upright ? rows : columns) ? NaN : sum / cells, cells];
}

/** The border that stands out most, if there is any. Chunks are counted from the grid's first cell. */
export function worstSeam(grid: Grid, chunkSize: number, limit?: number): Seam | undefined {
  const borders: { line: Line; own: number; cells: number; beside: number }[] = [];
  for (let row = 0; row < grid.rows; row += chunkSize) {
    for (let column = 0; column < grid.columns; column += chunkSize) {
      for (const [between, axis] of [["columns", "column"], ["rows", "row"]] as const) {
        const line = { column, row, between };
        const shifted = (by: number): number[] => roughness(grid, { ...line, [axis]: line[axis] + by }, chunkSize);
        const [own, cells] = shifted(0);
        if (own >= 0) borders.push({ line, own, cells, beside: Math.max(...BESIDE.map((by) => shifted(by)[0] || 0)) });
      }
    }
  }
  // On smooth ground the yardstick is that of the whole map, or failing that a little more than rounding.
  const { lowest, highest } = complete(rangeOf(grid));
  const usual = borders.reduce((sum, { beside }) => sum + beside, 0) / borders.length;
  const rounding = Math.max(LEAST_OF_RELIEF * (highest - lowest), LEAST_OF_HEIGHT * Math.abs(highest));
  const least = Math.max(usual, rounding, Number.MIN_VALUE);
  let worst: Seam | undefined;
  for (const { line, own, cells, beside } of borders) {
    const seam = { ...line, ratio: own / Math.max(beside, least), limit: limit ?? usualLimit(cells) };
    if (!worst || seam.ratio / seam.limit > worst.ratio / worst.limit) worst = seam;
  }
  return worst;
}
