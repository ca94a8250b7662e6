/**
 * The world is a lattice of tiles, which exist wherever there is ground. Chunks and grids are only rectangles of cells
 * laid into it, so how a terrain was cut up leaves no trace.
 */
import { VOID } from "../grid/fixed_point.ts";
import type { Point } from "../grid/grid.ts";
import { clamp, hypot } from "../grid/math.ts";
import { PAUSED } from "../kernels/border.ts";
import { blockKey, blocksNear, intersection, isEmpty, NOWHERE, positionsIn, type Rect } from "../grid/rect.ts";
import { HEADER, type Layout } from "../kernels/emit/layout.ts";
import { linkMovers, type Movers } from "../kernels/emit/program.ts";
import type { Numeric } from "../kernels/expression.ts";
import { BASIC_FIELDS, bed, rim } from "../kernels/state.ts";
import { allocate, type Arena, reserve } from "./arena.ts";
import { FINISHED } from "./threads/jobs.ts";
import { fill, type Work } from "../base/work.ts";

export interface Tile extends Readonly<Rect> {
  readonly address: number;
  /** Its place in `Tiles.list`. */
  slot: number;
  /** Itself and the neighbours that exist. */
  near: Tile[];
  /** How many of its cells are ground. */
  ground: number;
  /** Holds all of its ground. */
  bounds: Rect;
  /** Whether there is a cell with no ground in it or in a neighbour. */
  border: boolean;
  /** Outside the active area. */
  paused: boolean;
  /** A bit for each kind of sweep that could change it. */
  due: number;
  /** `Tiles.clock` when it or a neighbour last changed. */
  stirredAt: number;
  /** The same for when its snapshot was taken. */
  viewedAt: number;
}

export interface Circle extends Point {
  radius: number;
}

export interface Tiles {
  readonly arena: Arena;
  readonly layout: Layout;
  readonly movers: Movers;
  /** The fields in use, in slot order. The planes of the rest hold zeros and are never touched. */
  fields: readonly Numeric[];
  readonly list: Tile[];
  readonly byKey: Map<number, Tile>;
  /** Addresses of removed tiles, for reuse. */
  readonly spare: number[];
  /** Stands in for every missing neighbour: a header and outboxes with no ground. */
  readonly nowhere: number;
  /** The same for every paused neighbour. */
  readonly beyond: number;
  /** In cells; `null` if all of the world is active. */
  activeArea: readonly Circle[] | null;
  /** Counts changes. */
  clock: number;
  /** Changes whenever a tile comes or goes. */
  shape: number;
  /** The `due` bits of all tiles together. */
  due: number;
}

/** The cells of one tile that lie in some rectangle. */
export interface Part extends Rect {
  readonly tile: Tile;
}

/** What a field holds where there is no ground. */
export const emptyValue = (field: Numeric): number => field === bed || field === rim ? VOID : 0;

export function createTiles(arena: Arena, layout: Layout): Tiles {
  const [nowhere, beyond] = [VOID, PAUSED].map((height) => {
    const address = allocate(arena, layout.planes);
    for (const field of [bed, rim]) {
      const start = address + HEADER.bytes + 2 * field.value * layout.outboxBytes;
      arena.ints.fill(field === bed ? height : VOID, start / 4, (start + 2 * layout.outboxBytes) / 4);
    }
    arena.ints[(address + HEADER.progress) / 4] = FINISHED;
    return address;
  });
  reserve(arena, layout.tileBytes);
  const movers = linkMovers(arena.memory, layout);
  return {
    arena,
    layout,
    movers,
    fields: BASIC_FIELDS,
    list: [],
    byKey: new Map(),
    spare: [],
    nowhere,
    beyond,
    activeArea: null,
    clock: 0,
    shape: 0,
    due: 0,
  };
}

/** Where a field's value for the world's cell (x, y) is, in the arena's `ints` or `floats`. */
export function indexOf({ layout }: Tiles, { tile, x, y }: Pick<Part, "tile" | "x" | "y">, field: Numeric): number {
  const plane = tile.address + layout.planes + field.value * layout.planeBytes + layout.corner;
  return plane / 4 + (y - tile.y) * layout.stride + x - tile.x;
}

/** The parts of a rectangle that lie in existing tiles. */
export const partsOf = (tiles: Tiles, rect: Rect): Part[] =>
  blocksNear(tiles, rect, tiles.layout).map((tile) => ({ ...intersection(rect, tile), tile })).filter((part) =>
    !isEmpty(part)
  );

export function isOutside({ activeArea }: Tiles, { x, y, columns, rows }: Rect): boolean {
  return activeArea?.every((at) =>
    hypot(at.x - clamp(at.x, x, x + columns), at.y - clamp(at.y, y, y + rows)) > at.radius
  ) ?? false;
}

export function link(tiles: Tiles, tile: Tile): void {
  const { arena, layout, byKey } = tiles;
  tiles.shape++;
  const around = [...positionsIn({ x: tile.x / layout.columns - 1, y: tile.y / layout.rows - 1, columns: 3, rows: 3 })]
    .map(([x, y]) => byKey.get(blockKey(x, y)));
  around.forEach((other, i) =>
    arena.ints[(tile.address + HEADER.neighbours) / 4 + i] = !other
      ? tiles.nowhere
      : other.paused && !tile.paused
      ? tiles.beyond
      : other.address
  );
  tile.near = around.filter((other) => other !== undefined);
}

/** The tile at a place in the lattice, made with no ground if there is none yet. */
export function* ensureTile(tiles: Tiles, x: number, y: number): Work<Tile> {
  const { arena, layout, byKey, list } = tiles;
  const existing = byKey.get(blockKey(x, y));
  if (existing) return existing;
  const address = tiles.spare.pop() ?? allocate(arena, layout.tileBytes);
  arena.ints.fill(0, address / 4, (address + HEADER.bytes) / 4);
  arena.ints[(address + HEADER.progress) / 4] = FINISHED;
  for (const field of tiles.fields) {
    const start = (address + layout.planes + field.value * layout.planeBytes) / 4;
    yield* fill(() => arena.ints, { start, end: start + layout.planeBytes / 4, value: emptyValue(field) });
  }
  const { columns, rows } = layout;
  const tile: Tile = {
    x: x * columns,
    y: y * rows,
    columns,
    rows,
    address,
    slot: list.length,
    near: [],
    ground: 0,
    bounds: NOWHERE,
    border: true,
    paused: isOutside(tiles, { x: x * columns, y: y * rows, columns, rows }),
    due: 0,
    stirredAt: 0,
    viewedAt: 0,
  };
  list.push(tile);
  byKey.set(blockKey(x, y), tile);
  link(tiles, tile);
  for (const other of tile.near) link(tiles, other);
  return tile;
}

export function removeTile(tiles: Tiles, tile: Tile): void {
  const last = tiles.list.pop()!;
  if (last !== tile) tiles.list[last.slot = tile.slot] = last;
  tiles.byKey.delete(blockKey(tile.x / tile.columns, tile.y / tile.rows));
  tiles.spare.push(tile.address);
  for (const other of tile.near) link(tiles, other);
}

/** Notes that a tile changed, which wakes it and, if its edge did, its neighbours. */
export function wake(tiles: Tiles, tile: Tile, atEdge: boolean = true): void {
  tiles.due = tile.due = -1;
  tile.stirredAt = ++tiles.clock;
  for (let i = 0; atEdge && i < tile.near.length; i++) {
    tile.near[i].due = -1;
    tile.near[i].stirredAt = tiles.clock;
  }
}

/** Shows the neighbours what was written into a tile between ticks. */
export function commit(
  tiles: Tiles,
  tile: Tile,
  fields: readonly Numeric[] = tiles.fields,
  atEdge: boolean = true,
): void {
  for (let i = 0; i < fields.length; i++) {
    tiles.movers.post(tile.address, fields[i].value, 0);
    tiles.movers.post(tile.address, fields[i].value, 1);
  }
  wake(tiles, tile, atEdge);
}
