import { checkGrid, type Grid } from "./grid.ts";
import { checkOptions, scale } from "../base/checks.ts";

/** Towards the light: from the upper left, 45 degrees up. */
const SUN = { x: -0.56, y: -0.43, up: 0.708 };
/** The grey of ground in full shadow, which keeps it apart from absent cells, and what full light adds to it. */
const SHADOW = 20;
const LIGHT = 235;

/** Shaded relief, one grey byte a cell. Absent cells are black. */
export function hillshade(grid: Grid, options: { verticalScale?: number } = {}): Uint8Array {
  const { verticalScale = 1 } = checkOptions(options, { verticalScale: scale });
  checkGrid(grid);
  const { columns, rows, heights, absent } = grid;
  const shade = new Uint8Array(heights.length);
  const slope = (i: number, before: number, after: number): number => {
    const from = absent?.[before] ? i : before;
    const to = absent?.[after] ? i : after;
    return (heights[to] - heights[from]) * verticalScale / grid.cellSize / (from === i || to === i ? 1 : 2);
  };
  for (let y = 0, i = 0; y < rows; y++) {
    for (let x = 0; x < columns; x++, i++) {
      if (absent?.[i]) continue;
      const dx = slope(i, x > 0 ? i - 1 : i, x < columns - 1 ? i + 1 : i);
      const dy = slope(i, y > 0 ? i - columns : i, y < rows - 1 ? i + columns : i);
      const lit = (SUN.up - SUN.x * dx - SUN.y * dy) / Math.sqrt(1 + dx * dx + dy * dy);
      shade[i] = SHADOW + LIGHT * Math.max(0, lit);
    }
  }
  return shade;
}
