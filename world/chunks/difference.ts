/** Compares the arrays that a chunk shows with those that it is about to. */
import { NOWHERE, type Rect } from "../../grid/rect.ts";

/** Widens a rectangle to hold the cells in which two arrays differ. It looks only outside what it already holds. */
function widened(known: Rect, [shown, staged]: readonly Float32Array[], { columns, rows }: Rect): Rect {
  let left = known.columns ? known.x : columns;
  let right = known.x + known.columns;
  let top = known.rows ? known.y : rows;
  let bottom = known.y + known.rows;
  for (let y = 0, row = 0; y < rows; y++, row += columns) {
    const end = y >= top && y < bottom ? left : columns;
    let first = 0;
    while (first < end && shown[row + first] === staged[row + first]) first++;
    if (first === columns) continue;
    let last = columns;
    while (last > right && shown[row + last - 1] === staged[row + last - 1]) last--;
    left = Math.min(left, first);
    right = Math.max(right, last);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y + 1);
  }
  return right === 0 ? NOWHERE : { x: left, y: top, columns: right - left, rows: bottom - top };
}

/** The smallest rectangle that holds every cell in which any of the arrays differ, or `NOWHERE`. */
export function differenceOf(shown: readonly Float32Array[], staged: readonly Float32Array[], shape: Rect): Rect {
  let cells = NOWHERE;
  for (let view = 0; view < shown.length; view++) cells = widened(cells, [shown[view], staged[view]], shape);
  return cells;
}

/** Whether two arrays differ anywhere by more than a threshold. */
export function exceeds(shown: Float32Array, staged: Float32Array, threshold: number): boolean {
  for (let i = 0; i < shown.length; i++) if (Math.abs(shown[i] - staged[i]) > threshold) return true;
  return false;
}
