/** Ground is counted in whole grains, so that none can be lost to rounding. */
import { checkGrid, type Grid, nameCell } from "./grid.ts";

/** A grain is one cell wide, one cell long, and this many times thinner. */
export const GRAINS_PER_CELL = 16384;

/** No ground lies further than this from zero, in grains. */
export const HEIGHT_LIMIT = 2 ** 29;
/** The height of a cell with no ground: a wall too high to flood, yet low enough that no difference overflows. */
export const VOID = 2 ** 30;

/** The height of one grain, in height units. */
export const grainHeight = (cellSize: number, verticalScale: number): number =>
  cellSize / verticalScale / GRAINS_PER_CELL;

/** The nearest whole number of grains, each `grain` high. Halves round up, and the limit is not checked. */
export const toGrains = (height: number, grain: number): number => Math.floor(height / grain + 0.5);

/** The same bits as the view kernel gives. */
export const fromGrains = (grains: number, grain: number): number =>
  Math.fround(Math.fround(grains) * Math.fround(grain));

/** The words for the range of heights, for an error message. */
export const heightLimit = (grain: number): string =>
  `the limit of ±${+(HEIGHT_LIMIT * grain).toPrecision(6)} (${
    HEIGHT_LIMIT / GRAINS_PER_CELL
  } * cellSize / verticalScale)`;

/** A grid's heights in grains, with `VOID` for absent cells. Throws on a height that is not finite or past the limit. */
export function quantize(grid: Grid, grain: number): Int32Array {
  const { heights, absent } = grid;
  const grains = new Int32Array(heights.length);
  for (let i = 0; i < heights.length; i++) {
    const value = toGrains(heights[i], grain);
    if (absent !== undefined && absent[i]) grains[i] = VOID;
    else if (Math.abs(value) <= HEIGHT_LIMIT) grains[i] = value;
    else {
      checkGrid(grid);
      throw new RangeError(`${nameCell(grid, i)}, past ${heightLimit(grain)}`);
    }
  }
  return grains;
}

/** Absent cells keep the heights that they came with, but pass on no NaN. */
export function keepAbsent({ heights, absent }: Pick<Grid, "heights" | "absent">, into: Float32Array): void {
  if (!absent) return;
  for (let i = 0; i < absent.length; i++) if (absent[i]) into[i] = Number.isFinite(heights[i]) ? heights[i] : 0;
}
