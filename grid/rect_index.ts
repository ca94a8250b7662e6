/** Finds the items whose rectangles overlap another, at a cost that follows the number found. */
import { blockKey, blocksOf, overlaps, positionsIn, type Rect } from "./rect.ts";

/** The side of one level's blocks over that of the level below. */
const GROWTH = 4;

/**
 * Each item is filed once, by its first corner, on the finest level whose blocks are as large as it is. So it reaches
 * no further than the next block each way.
 */
export class RectIndex<T> {
  private readonly rects = new Map<T, Rect>();
  /** By the side of their blocks. */
  private readonly levels = new Map<number, Map<number, Set<T>>>();

  /** `finest` is the side of the smallest blocks. */
  constructor(private readonly finest: number) {}

  /** How many items it holds. */
  get size(): number {
    return this.rects.size;
  }

  private placeOf({ x, y, columns, rows }: Rect): { side: number; key: number } {
    let side = this.finest;
    while (side < Math.max(columns, rows)) side *= GROWTH;
    return { side, key: blockKey(Math.floor(x / side), Math.floor(y / side)) };
  }

  /** Files an item, or moves it. */
  set(item: T, rect: Rect): void {
    this.delete(item);
    const { side, key } = this.placeOf(rect);
    const level = this.levels.get(side) ?? new Map<number, Set<T>>();
    const block = level.get(key) ?? new Set<T>();
    block.add(item);
    level.set(key, block);
    this.levels.set(side, level);
    this.rects.set(item, rect);
  }

  /** Forgets an item, if it is there. */
  delete(item: T): void {
    const rect = this.rects.get(item);
    if (!rect) return;
    const { side, key } = this.placeOf(rect);
    const level = this.levels.get(side)!;
    const block = level.get(key)!;
    block.delete(item);
    if (block.size === 0) level.delete(key);
    this.rects.delete(item);
  }

  /** The items that overlap a rectangle, in no order. */
  overlapping(rect: Rect): T[] {
    const found = new Set<T>();
    for (const [side, level] of this.levels) {
      const corners = { x: rect.x - side, y: rect.y - side, columns: rect.columns + side, rows: rect.rows + side };
      const span = blocksOf(corners, { columns: side, rows: side });
      const blocks = span.columns * span.rows > level.size
        ? level.values()
        : Array.from(positionsIn(span), ([x, y]) => level.get(blockKey(x, y)) ?? []);
      for (const block of blocks) {
        for (const item of block) if (overlaps(this.rects.get(item)!, rect)) found.add(item);
      }
    }
    return [...found];
  }
}
