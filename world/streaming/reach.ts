/** Which places are within reach of some viewers. Circles are in cells here. */
import { between, type Check, finite, objectWith } from "../../base/checks.ts";
import type { Point } from "../../grid/grid.ts";
import { blockKey, blocksOf, CELL_LIMIT, distanceTo, positionsIn } from "../../grid/rect.ts";
import type { Circle } from "../../simulation/storage/tiles.ts";
import type { Live } from "../live.ts";
import { inCells, latticeOf } from "../placement.ts";

/** How far beyond a viewer's radius a chunk is seen, loaded, kept and baked, in chunks of up to `LARGEST_UNIT` cells. */
const MARGINS = { seen: 0, load: 0.25, keep: 0.75, bake: 1 };
const LARGEST_UNIT = 128;
/** A viewer's radius, in cells. */
export const RADIUS = { usual: 256, most: 4096 } as const;

/** One of the rings around a viewer. */
export type Ring = keyof typeof MARGINS;

/** The rule for a viewer in world units. */
export function viewerRule({ sim: { physics: { cellSize } } }: Live): Check {
  const position = (name: string, value: unknown): void => {
    finite(name, value);
    between(-CELL_LIMIT * cellSize, CELL_LIMIT * cellSize)(name, value);
  };
  return objectWith({ x: position, y: position, radius: between(0, RADIUS.most * cellSize) });
}

/** Viewers in cells, from those in world units. */
export function viewersInCells(live: Live, viewers: readonly Circle[]): Circle[] {
  const lattice = latticeOf(live);
  return viewers.map((viewer) => ({ ...inCells(viewer, lattice), radius: viewer.radius / lattice.cellSize }));
}

const marginOf = ({ chunkSize }: Live, ring: Ring): number => MARGINS[ring] * Math.min(chunkSize, LARGEST_UNIT);

/** How far the chunk that starts at a cell lies outside the nearest circle. It is negative inside. */
export function distanceOutside({ chunkSize }: Live, viewers: readonly Circle[], { x, y }: Point): number {
  let least = Infinity;
  const cells = { x, y, columns: chunkSize, rows: chunkSize };
  for (const at of viewers) least = Math.min(least, distanceTo(cells, at) - at.radius);
  return least;
}

/** Whether the chunk that starts at a cell is within a ring. */
export const isWithin = (live: Live, viewers: readonly Circle[], place: Point, ring: Ring): boolean =>
  distanceOutside(live, viewers, place) <= marginOf(live, ring);

/** The first cells of the chunks within a ring that are wanted, nearest first. */
export function placesWithin(
  live: Live,
  viewers: readonly Circle[],
  ring: Ring,
  isWanted: (live: Live, place: Point) => boolean,
): Point[] {
  const { chunkSize } = live;
  const margin = marginOf(live, ring);
  const found = new Map<number, Point & { distance: number }>();
  for (const viewer of viewers) {
    const reach = viewer.radius + margin + 1;
    const square = { x: viewer.x - reach, y: viewer.y - reach, columns: 2 * reach, rows: 2 * reach };
    const alone = [viewer];
    for (const [i, j] of positionsIn(blocksOf(square, { columns: chunkSize, rows: chunkSize }))) {
      const x = i * chunkSize;
      const y = j * chunkSize;
      const outside = distanceOutside(live, alone, { x, y });
      if (outside > margin || Math.max(-x, -y, x + chunkSize, y + chunkSize) > CELL_LIMIT) continue;
      const distance = outside + viewer.radius;
      if (!isWanted(live, { x, y }) || distance >= (found.get(blockKey(i, j))?.distance ?? Infinity)) continue;
      found.set(blockKey(i, j), { x, y, distance });
    }
  }
  const inOrder = [...found.values()].sort((a, b) => a.distance - b.distance || a.y - b.y || a.x - b.x);
  return inOrder.map(({ x, y }) => ({ x, y }));
}
