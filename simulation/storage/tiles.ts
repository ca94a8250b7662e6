/**
 * The world is a lattice of tiles, which exist wherever there is ground. Chunks and grids are only rectangles of cells
 * laid into it, so how a terrain was cut up leaves no trace.
 */
import { fill, type Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { clamp, hypot } from "../../grid/math.ts";
import { blockKey, blocksNear, intersection, isEmpty, NOWHERE, positionsIn, type Rect } from "../../grid/rect.ts";
import { HEADER, type Layout } from "../../kernels/emit/layout.ts";
import { linkMovers, type Movers } from "../../kernels/emit/program.ts";
import type { Numeric } from "../../kernels/expression.ts";
import { BASIC_FIELDS, bed, rim, WATER_FIELDS } from "../../processes/state.ts";
import { allocate, type Arena, reserve } from "./arena.ts";
import { FINISHED } from "../threads/jobs.ts";

/** A square of the lattice. As a rectangle it is its cells. */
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
  /** A bit for each sweep that could change it. */
  due: number;
  /** `Tiles.version` when it or a neighbour last changed. */
  changedAt: number;
  /** The same for when its snapshot was taken. */
  viewedAt: number;
  /** The sources over it, as `pour` takes them, unless they have to be looked up again. */
  discs?: Float64Array;
}

/** A disc on the map. */
export interface Circle extends Point {
  /** In the unit of `x` and `y`. */
  radius: number;
}

/** The lattice, and the memory that it lies in. */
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
  /** Stands in for every neighbour that is missing or paused: a header, and outboxes with no ground. */
  readonly nowhere: number;
  /** In cells; `null` if all of the world is active. */
  activeArea: readonly Circle[] | null;
  /** Rises with every change to a cell. */
  version: number;
  /** The `due` bits of all tiles together. */
  due: number;
  /** The tiles that have been written to or removed since the frontier last looked at them. */
  readonly unweighed: Set<Tile>;
}

/** The cells of one tile that lie in some rectangle. */
export interface Part extends Rect {
  readonly tile: Tile;
}

/** A `due` with the bit of every sweep. */
const ALL_SWEEPS = -1;

/** What a field holds where there is no ground. */
export const emptyValue = (field: Numeric): number => field === bed || field === rim ? VOID : 0;

/** Both outboxes of a field of the tile at an address. */
export function outboxesOf(
  { arena, layout }: Pick<Tiles, "arena" | "layout">,
  address: number,
  field: Numeric,
): Int32Array {
  const start = address + HEADER.bytes + 2 * field.value * layout.outboxBytes;
  return arena.ints.subarray(start / 4, (start + 2 * layout.outboxBytes) / 4);
}

/** A lattice with no tiles. */
export function createTiles(arena: Arena, layout: Layout): Tiles {
  const nowhere = allocate(arena, layout.planes);
  for (const field of [bed, rim]) outboxesOf({ arena, layout }, nowhere, field).fill(VOID);
  arena.ints[(nowhere + HEADER.progress) / 4] = FINISHED;
  reserve(arena, layout.tileBytes);
  return {
    arena,
    layout,
    movers: linkMovers(arena.memory, layout),
    fields: BASIC_FIELDS,
    list: [],
    byKey: new Map(),
    spare: [],
    nowhere,
    activeArea: null,
    version: 0,
    due: 0,
    unweighed: new Set(),
  };
}

/** The view of the memory through which a field is read and written. */
export const wordsOf = ({ arena }: Tiles, { type }: Numeric): Int32Array | Float32Array =>
  type === "int" ? arena.ints : arena.floats;

/** Where a field's value for the world's cell (x, y) is, in `wordsOf` that field. */
export function indexOf({ layout }: Tiles, { tile, x, y }: Pick<Part, "tile" | "x" | "y">, field: Numeric): number {
  const plane = tile.address + layout.planes + field.value * layout.planeBytes + layout.corner;
  return plane / 4 + (y - tile.y) * layout.stride + x - tile.x;
}

/** The parts of a rectangle that lie in existing tiles. */
export function partsOf(tiles: Tiles, rect: Rect): Part[] {
  const parts = blocksNear(tiles, rect, tiles.layout).map((tile) => ({ ...intersection(rect, tile), tile }));
  return parts.filter((part) => !isEmpty(part));
}

/** Whether a rectangle of cells touches no circle of the active area. */
export function isOutside({ activeArea }: Tiles, { x, y, columns, rows }: Rect): boolean {
  if (!activeArea) return false;
  return activeArea.every((at) =>
    hypot(at.x - clamp(at.x, x, x + columns), at.y - clamp(at.y, y, y + rows)) > at.radius
  );
}

/** Tells a tile's header where its neighbours are. Paused ones are hidden from a tile that runs, unless `all` is set. */
export function link(tiles: Tiles, tile: Tile, all: boolean = tile.paused): void {
  const places = positionsIn({ x: tile.x / tile.columns - 1, y: tile.y / tile.rows - 1, columns: 3, rows: 3 });
  const around = Array.from(places, ([x, y]) => tiles.byKey.get(blockKey(x, y)));
  for (const [i, other] of around.entries()) {
    const seen = other && (all || !other.paused);
    tiles.arena.ints[(tile.address + HEADER.neighbours) / 4 + i] = seen ? other.address : tiles.nowhere;
  }
  tile.near = around.filter((other) => other !== undefined);
}

/** The address of a tile's worth of memory with no ground in it. */
function* blankTile(tiles: Tiles): Work<number> {
  const { arena, layout } = tiles;
  const address = tiles.spare.pop() ?? allocate(arena, layout.tileBytes);
  arena.ints.fill(0, address / 4, (address + HEADER.bytes) / 4);
  arena.ints[(address + HEADER.progress) / 4] = FINISHED;
  for (const field of tiles.fields) {
    const start = (address + layout.planes + field.value * layout.planeBytes) / 4;
    yield* fill(() => arena.ints, { start, end: start + layout.planeBytes / 4, value: emptyValue(field) });
  }
  return address;
}

/** The tile at a place in the lattice, made with no ground if there is none yet. */
export function* ensureTile(tiles: Tiles, x: number, y: number): Work<Tile> {
  const { layout: { columns, rows }, byKey, list } = tiles;
  const existing = byKey.get(blockKey(x, y));
  if (existing) return existing;
  const address = yield* blankTile(tiles);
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
    paused: false,
    due: 0,
    changedAt: 0,
    viewedAt: 0,
    discs: undefined,
  };
  tile.paused = isOutside(tiles, tile);
  list.push(tile);
  byKey.set(blockKey(x, y), tile);
  link(tiles, tile);
  for (const other of tile.near) link(tiles, other);
  return tile;
}

/** Takes an item from a list in which each knows its place, by moving the last one there. */
export function removeFromSlot<T extends { slot: number }>(list: T[], item: T): void {
  const last = list.pop()!;
  if (last === item) return;
  last.slot = item.slot;
  list[item.slot] = last;
}

/** Takes a tile from the lattice, and keeps its memory for the next. */
export function removeTile(tiles: Tiles, tile: Tile): void {
  removeFromSlot(tiles.list, tile);
  tiles.byKey.delete(blockKey(tile.x / tile.columns, tile.y / tile.rows));
  tiles.spare.push(tile.address);
  tiles.unweighed.add(tile);
  for (const other of tile.near) link(tiles, other);
  // Or whatever still holds this tile would hold every one that is removed after it.
  tile.near = [];
}

/** Notes that a tile changed, which wakes it and, if its edge did, its neighbours. */
export function wake(tiles: Tiles, tile: Tile, atEdge: boolean = true): void {
  tiles.version++;
  tiles.due = ALL_SWEEPS;
  tile.due = ALL_SWEEPS;
  tile.changedAt = tiles.version;
  if (!atEdge) return;
  for (let i = 0; i < tile.near.length; i++) {
    tile.near[i].due = ALL_SWEEPS;
    tile.near[i].changedAt = tiles.version;
  }
}

/** Copies the edge of one of a tile's fields to both of its outboxes. */
export function post({ movers }: Tiles, tile: Tile, field: Numeric): void {
  movers.post(tile.address, field.value, 0);
  movers.post(tile.address, field.value, 1);
}

/** Shows the neighbours what was written into a tile between ticks. */
export function commit(tiles: Tiles, tile: Tile, fields: readonly Numeric[] = tiles.fields): void {
  for (const field of fields) post(tiles, tile, field);
  if (fields !== WATER_FIELDS) tiles.unweighed.add(tile);
  wake(tiles, tile);
}
