/** How far a trough extends, in world units. */
import { grown, NOWHERE, type Rect } from "../grid/rect.ts";
import { LAYOUT, Q14, type Trough } from "./trough.ts";

const { FLOOR, REACH, ROOT, VERTEX, X, Y } = LAYOUT;

/** The search for a valley's width goes up in steps of this factor, and stops at this many cells. */
const WIDENING = 1.25;
const WIDEST_CELLS = 2 ** 31;

/** The rectangle around a trough's channels, banks included. */
export function boundsOf({ vertices }: Pick<Trough, "vertices">): Rect {
  if (vertices.length === 0) return NOWHERE;
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (let at = 0; at < vertices.length; at += VERTEX) {
    // One more allows for rounding.
    const reach = vertices[at + REACH] + vertices[at + FLOOR] + 1;
    left = Math.min(left, vertices[at + X] - reach);
    top = Math.min(top, vertices[at + Y] - reach);
    right = Math.max(right, vertices[at + X] + reach);
    bottom = Math.max(bottom, vertices[at + Y] + reach);
  }
  return { x: left / Q14, y: top / Q14, columns: (right - left) / Q14, rows: (bottom - top) / Q14 };
}

/** The rectangle outside which a trough's valley sides stand above a height, and so cut no ground. */
export function reachOf(trough: Trough, { cellSize, ceiling }: { cellSize: number; ceiling: number }): Rect {
  let cells = 1;
  while (cells < WIDEST_CELLS && trough.boundAt(ROOT, cells * cellSize * Q14) < ceiling * Q14) cells *= WIDENING;
  return grown(boundsOf(trough), cells * cellSize);
}

/** Whether a trough may matter to ground in a rectangle that is no higher than `top`: by its banks, or by its valley. */
export function bearsOn(trough: Trough, { x, y, columns, rows }: Rect, top: number): boolean {
  const centreX = (x + columns / 2) * Q14;
  const centreY = (y + rows / 2) * Q14;
  const radius = Math.sqrt(columns * columns + rows * rows) / 2 * Q14;
  const lowest = trough.boundAt(ROOT, trough.distanceTo(ROOT, centreX, centreY) - radius);
  return lowest < top * Q14 || trough.comesWithin(centreX, centreY, radius);
}
