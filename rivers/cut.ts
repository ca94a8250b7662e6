/** Finds the cells that a trough cuts, at a cost that follows their number. */
import type { Point } from "../grid/grid.ts";
import { hypot } from "../grid/math.ts";
import type { Rect } from "../grid/rect.ts";
import type { Work } from "../base/work.ts";
import { noiseAt } from "./meander.ts";
import { LAYOUT, narrowed, Q14, SHAPES, type Trough } from "./trough.ts";

const { REACH, ROOT, SHAPE, VERTEX } = LAYOUT;

/** A rectangle of cells, whose cell (i, j) lies at `origin` + (i, j) * `cellSize`. */
export interface Patch extends Rect {
  readonly origin: Point;
  readonly cellSize: number;
  /** No ground is higher, in world units. */
  readonly top: number;
  /** The height of a cell in world units, or NaN if it has no ground. */
  readonly ground: (i: number, j: number) => number;
  /** Called for each cell whose ground is above the trough's level there. */
  readonly lower: (i: number, j: number, level: number, inChannel: boolean) => void;
}

/** Blocks are halved down to this size, and from `MEASURED` down their own highest ground is found. */
const SMALLEST = 8;
const MEASURED = 32;
/** Until the engine has compiled it, the code that cuts takes tens of microseconds for a cell. */
const SLICE_ROWS = 2;

function topOf({ ground }: Patch, { x, y, columns, rows }: Rect): number {
  let top = -Infinity;
  for (let j = y; j < y + rows; j++) {
    for (let i = x; i < x + columns; i++) {
      top = ground(i, j) > top ? ground(i, j) : top;
    }
  }
  return top;
}

/** Spurs stand out of a valley's side by up to this share of its height, and are so many cells apart at two sizes. */
const SPURS = { share: 0.7, broad: 13, fine: 5 };

/** How far a cell lies on a spur, from 0 in a gully to 1. */
function spurAt(i: number, j: number): number {
  // The axes are skewed, so that the noise does not line up with the grid.
  const [u, v] = [0.8 * i + 0.6 * j, 0.8 * j - 0.6 * i];
  return 0.7 * Math.abs(noiseAt(2, u / SPURS.broad, v / SPURS.broad)) +
    0.3 * Math.abs(noiseAt(3, (i + 0.5 * j) / SPURS.fine, j / SPURS.fine));
}

/** The level of a cell, given that of the plain channels there. Inside one that holds, so that no bed has a bump. */
function dressed(
  trough: Trough,
  nodes: readonly number[],
  cell: Record<"x" | "y" | "ground" | "plain" | "side", number>,
): number {
  const { x, y, ground, plain, side } = cell;
  trough.roughness = 1 + SPURS.share * spurAt(x / side, y / side);
  const level = trough.lowestAmong(nodes, x, y, ground);
  trough.roughness = 0;
  const isWet = (segment: number): boolean => (trough.vertices[segment * VERTEX + SHAPE] & SHAPES.dry) === 0;
  const isBed = (segment: number, _: number, away: number): boolean =>
    isWet(segment) && away < Math.max(side, trough.vertices[segment * VERTEX + REACH] / 2);
  return level !== plain && trough.someWithin({ x, y, distance: 0 }, isBed) ? plain : level;
}

function cutCells(trough: Trough, nodes: readonly number[], patch: Patch, block: Rect): void {
  const { origin, cellSize } = patch;
  for (let j = block.y; j < block.y + block.rows; j++) {
    const y = Math.round((origin.y + j * cellSize) * Q14);
    for (let i = block.x; i < block.x + block.columns; i++) {
      const x = Math.round((origin.x + i * cellSize) * Q14);
      const ground = patch.ground(i, j) * Q14;
      if (Number.isNaN(ground)) continue;
      const plain = trough.lowestAmong(nodes, x, y, ground);
      const { inChannel } = trough;
      const level = trough.isDressed ? dressed(trough, nodes, { x, y, ground, plain, side: cellSize * Q14 }) : plain;
      if (level < ground) patch.lower(i, j, level / Q14, inChannel && plain < ground);
    }
  }
}

/**
 * Calls the patch's `lower` once for each cell that the trough cuts. Blocks that it cannot reach are passed over whole.
 */
export function* cutPatch(trough: Trough, patch: Patch): Work {
  const { origin, cellSize } = patch;
  const open: [block: Rect, nodes: number[], top: number][] = [[patch, [ROOT], patch.top]];
  for (let next = open.pop(); next; next = open.pop()) {
    const [block, wider, above] = next;
    const { x, y, columns, rows } = block;
    const side = Math.max(columns, rows);
    const top = side > MEASURED ? above : topOf(patch, block);
    const nodes = narrowed(trough, wider, {
      x: (origin.x + (x + (columns - 1) / 2) * cellSize) * Q14,
      y: (origin.y + (y + (rows - 1) / 2) * cellSize) * Q14,
      radius: hypot(columns - 1, rows - 1) / 2 * cellSize * Q14 + 1,
      top: top * Q14,
    });
    for (let j = 0; nodes.length > 0 && side <= SMALLEST && j < rows; j += SLICE_ROWS) {
      if (j > 0) yield;
      cutCells(trough, nodes, patch, { x, y: y + j, columns, rows: Math.min(SLICE_ROWS, rows - j) });
    }
    if (side <= MEASURED) yield;
    if (nodes.length === 0 || side <= SMALLEST) continue;
    const half = Math.ceil(side / 2 / SMALLEST) * SMALLEST;
    for (let j = 0; j < rows; j += half) {
      for (let i = 0; i < columns; i += half) {
        open.push([
          { x: x + i, y: y + j, columns: Math.min(half, columns - i), rows: Math.min(half, rows - j) },
          nodes,
          top,
        ]);
      }
    }
  }
}

/**
 * Calls the patch's `lower` to raise each cell that lies under some lobes, but not above a `cut` through them. No
 * ground is below `bottom`.
 */
export function buildPatch(
  { lobes, cut }: { lobes: Trough; cut?: Trough },
  patch: Omit<Patch, "top"> & { bottom: number },
): Work {
  const { origin, cellSize, ground } = patch;
  function raise(i: number, j: number, minusLevel: number): void {
    const [x, y] = [origin.x + i * cellSize, origin.y + j * cellSize].map((at) => Math.round(at * Q14));
    const level = cut ? cut.lowestAt(x, y, -minusLevel * Q14) / Q14 : -minusLevel;
    if (level > ground(i, j)) patch.lower(i, j, level, false);
  }
  return cutPatch(lobes, { ...patch, top: -patch.bottom, ground: (i, j) => -ground(i, j), lower: raise });
}

/** Whether a channel reaches into a rectangle, given by its corners in world units, give or take `margin`. */
export function crosses(channel: Trough, [from, to]: [Point, Point], margin: number): boolean {
  const open = [[from.x, from.y, to.x, to.y]];
  for (let box = open.pop(); box; box = open.pop()) {
    const [left, top, right, bottom] = box;
    const x = (left + right) / 2;
    const y = (top + bottom) / 2;
    const radius = hypot(right - x, bottom - y);
    if (!channel.comesWithin(x * Q14, y * Q14, radius * Q14)) continue;
    if (radius <= margin) return true;
    open.push([left, top, x, y], [x, top, right, y], [left, y, x, bottom], [x, y, right, bottom]);
  }
  return false;
}
