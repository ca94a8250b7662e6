/** Loaded chunks may lie far apart, as around two viewers. Whatever reads them all goes a patch at a time. */
import { blockKey, grown, NOWHERE, positionsIn, type Rect, union } from "../../grid/rect.ts";
import type { Chunks } from "./chunks.ts";

/** The rectangle of cells around each set of loaded chunks that touch, from north to south. */
export function loadedPatches({ loaded, size }: Chunks): Rect[] {
  const left = new Map(loaded);
  const patches: Rect[] = [];
  for (const [key, first] of left) {
    const patch = [first];
    left.delete(key);
    for (const { x, y } of patch) {
      for (const place of positionsIn(grown({ x: x / size, y: y / size, columns: 1, rows: 1 }, 1))) {
        const neighbour = left.get(blockKey(...place));
        if (neighbour) patch.push(neighbour);
        left.delete(blockKey(...place));
      }
    }
    const { x, y, columns, rows } = patch.reduce(union, NOWHERE);
    patches.push({ x, y, columns, rows });
  }
  return patches.sort((a, b) => a.y - b.y || a.x - b.x);
}
