/**
 * The world is a lattice of tiles, which exist wherever there is ground. Chunks and grids are only rectangles of cells
 * laid into it, so how a terrain was cut up leaves no trace.
 */
import { fill, type Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { blockKey, blocksNear, intersection, isEmpty, NOWHERE, positionsIn, type Rect } from "../../grid/rect.ts";
import { blockAt, HEADER, type Layout } from "../../kernels/emit/layout.ts";
import { ALL_MARKED, OUTCOME } from "../../kernels/emit/marks.ts";
import type { Movers } from "../../kernels/emit/program.ts";
import type { Numeric } from "../../kernels/expression.ts";
import { bed, rim, WATER_FIELDS } from "../../processes/state.ts";
import { FINISHED } from "../threads/jobs.ts";
import { allocate, type Arena, reserve } from "./arena.ts";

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
  /** A bit for each sweep that could change it. Its marks say where. */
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

/** Where tiles run. It brings its own work, so that a game that never sets one does not bundle that. */
export interface ActiveArea {
  /** Whether a rectangle of cells lies outside it. */
  readonly excludes: (cells: Rect) => boolean;
  /** Runs a program on a tile, which for that long sees the ground of its paused neighbours as `PAUSED`. */
  readonly showingPaused: (tile: Tile, run: () => void) => void;
}

/** The lattice, and the memory that it lies in. */
export interface Tiles {
  readonly arena: Arena;
  readonly layout: Layout;
  /** Any program will do for these. */
  movers: Movers;
  /** The place of each field in the layout, by its name. */
  readonly slots: ReadonlyMap<string, number>;
  /** The fields in use. The planes of the rest hold zeros and are never touched, if there are any. */
  fields: readonly Numeric[];
  /** The slots of the fields that are not resident, and for which every tile has been given a block. */
  readonly lateSlots: number[];
  /** The tile whose plane of `bed` lies in each stretch of the memory: see `tileOf`. */
  readonly owners: Map<number, Tile>;
  readonly list: Tile[];
  readonly byKey: Map<number, Tile>;
  /** The address of every tile that there has been room made for. */
  readonly addresses: number[];
  /** Those of tiles that have been removed, or set aside for ground to come. */
  readonly spare: number[];
  /** Stands in for every neighbour that is missing or paused: a header, and outboxes with no ground. */
  readonly nowhere: number;
  /** In cells; `null` if all of the world is active. */
  activeArea: ActiveArea | null;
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
export const ALL_SWEEPS = -1;

/** What a field holds where there is no ground. */
export const emptyValue = (field: Numeric): number => field === bed || field === rim ? VOID : 0;

/** The address of a field's block in the tile at an address. */
export const blockOf = ({ arena, layout, slots }: Tiles, address: number, { name }: Numeric): number =>
  address + (arena.ints[(address + layout.offsets) / 4 + slots.get(name)!] >>> 0);

/** Both outboxes of a field of the tile at an address. */
export function outboxesOf(tiles: Tiles, address: number, field: Numeric): Int32Array {
  const start = blockOf(tiles, address, field) / 4;
  return tiles.arena.ints.subarray(start, start + tiles.layout.outboxBytes / 2);
}

/** Where a field's plane starts and ends in the tile at an address, in words. */
export function planeIn(tiles: Tiles, address: number, field: Numeric): { start: number; end: number } {
  const { blockBytes, planeBytes } = tiles.layout;
  const end = (blockOf(tiles, address, field) + blockBytes) / 4;
  return { start: end - planeBytes / 4, end };
}

/** The bytes of the tile that stands in for missing ones. All of its fields share two pairs of outboxes. */
export const nowhereBytes = ({ snapshot, outboxBytes }: Layout): number => snapshot + 4 * outboxBytes;

/** A lattice with no tiles. It has no `movers` yet. */
export function createTiles(arena: Arena, layout: Layout): Tiles {
  const nowhere = allocate(arena, nowhereBytes(layout));
  reserve(arena, layout.tileBytes);
  const tiles: Tiles = {
    arena,
    layout,
    movers: undefined!,
    slots: new Map(layout.fields.map((name, slot) => [name, slot])),
    fields: [],
    lateSlots: [],
    owners: new Map(),
    list: [],
    byKey: new Map(),
    addresses: [],
    spare: [],
    nowhere,
    activeArea: null,
    version: 0,
    due: 0,
    unweighed: new Set(),
  };
  for (const [slot, name] of layout.fields.entries()) {
    const isVoid = name === bed.name || name === rim.name;
    arena.ints[(nowhere + layout.offsets) / 4 + slot] = layout.snapshot + (isVoid ? 2 * layout.outboxBytes : 0);
  }
  outboxesOf(tiles, nowhere, bed).fill(VOID);
  arena.ints[nowhere / 4 + HEADER.progress] = FINISHED;
  arena.ints.fill(-1, ALL_MARKED / 4, ALL_MARKED / 4 + layout.rows);
  return tiles;
}

/** The view of the memory through which a field is read and written. */
export const wordsOf = ({ arena }: Tiles, { type }: Numeric): Int32Array | Float32Array =>
  type === "int" ? arena.ints : arena.floats;

/** Where a field's value for the world's cell (x, y) is, in `wordsOf` that field. */
export function indexOf(tiles: Tiles, { tile, x, y }: Pick<Part, "tile" | "x" | "y">, field: Numeric): number {
  const { firstCell, stride } = tiles.layout;
  return (blockOf(tiles, tile.address, field) + firstCell) / 4 + (y - tile.y) * stride + x - tile.x;
}

/** A stretch has 2 to this power of words. Planes of `bed` lie further apart than that, so no two share one. */
const STRETCH_BITS = 14;

/** The tile that holds some index of `bed`. */
export const tileOf = ({ owners }: Tiles, at: number): Tile => owners.get(at >>> STRETCH_BITS)!;

/** The parts of a rectangle that lie in existing tiles. */
export function partsOf(tiles: Tiles, rect: Rect): Part[] {
  const parts = blocksNear(tiles, rect, tiles.layout).map((tile) => ({ ...intersection(rect, tile), tile }));
  return parts.filter((part) => !isEmpty(part));
}

/** Tells a tile's header where its neighbours are. Paused ones are hidden from a tile that runs, unless `all` is set. */
export function link(tiles: Tiles, tile: Tile, all: boolean = tile.paused): void {
  const places = positionsIn({ x: tile.x / tile.columns - 1, y: tile.y / tile.rows - 1, columns: 3, rows: 3 });
  const around = Array.from(places, ([x, y]) => tiles.byKey.get(blockKey(x, y)));
  for (const [i, other] of around.entries()) {
    const seen = other && (all || !other.paused);
    tiles.arena.ints[tile.address / 4 + i] = seen ? other.address : tiles.nowhere;
  }
  tile.near = around.filter((other) => other !== undefined);
}

/** The memory that a tile takes, with the blocks of the fields that are not resident. */
export const tileBytesOf = ({ layout, lateSlots }: Tiles): number =>
  layout.tileBytes + lateSlots.length * layout.blockBytes;

function giveBlock({ arena, layout }: Tiles, address: number, slot: number): void {
  const offset = slot < layout.resident ? blockAt(layout, slot) : allocate(arena, layout.blockBytes) - address;
  arena.ints[(address + layout.offsets) / 4 + slot] = offset;
}

/** Makes sure that there are so many spare tiles. Throws if they do not fit, and then sets none aside. */
export function setAside(tiles: Tiles, count: number): void {
  const { arena, layout, spare } = tiles;
  reserve(arena, (count - spare.length) * tileBytesOf(tiles));
  const fresh: number[] = [];
  while (spare.length + fresh.length < count) {
    const address = allocate(arena, layout.tileBytes);
    for (let slot = 0; slot < layout.resident; slot++) giveBlock(tiles, address, slot);
    for (const slot of tiles.lateSlots) giveBlock(tiles, address, slot);
    tiles.addresses.push(address);
    fresh.push(address);
  }
  // They are taken from the end, and so in the order of their addresses.
  for (const address of fresh.reverse()) spare.push(address);
}

/** Gives every tile a block for some fields, unless it has one. Throws if they do not fit, and then gives none. */
export function makeRoomFor(tiles: Tiles, names: readonly string[]): void {
  const { arena, layout, lateSlots, addresses } = tiles;
  const slots = names.map((name) => tiles.slots.get(name)!);
  const lacking = slots.filter((slot) => slot >= layout.resident && !lateSlots.includes(slot));
  reserve(arena, lacking.length * addresses.length * layout.blockBytes);
  for (const slot of lacking) {
    for (const address of addresses) giveBlock(tiles, address, slot);
    lateSlots.push(slot);
  }
}

/** The address of a tile's worth of memory with no ground in it. */
function* blankTile(tiles: Tiles): Work<number> {
  const { arena, layout } = tiles;
  setAside(tiles, 1);
  const address = tiles.spare.pop()!;
  arena.ints.fill(0, address / 4, (address + layout.offsets) / 4);
  arena.ints[address / 4 + HEADER.progress] = FINISHED;
  for (const field of tiles.fields) {
    yield* fill(() => arena.ints, { ...planeIn(tiles, address, field), value: emptyValue(field) });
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
  tile.paused = tiles.activeArea?.excludes(tile) ?? false;
  list.push(tile);
  const { start, end } = planeIn(tiles, address, bed);
  for (let at = start >>> STRETCH_BITS; at <= end >>> STRETCH_BITS; at++) tiles.owners.set(at, tile);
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

/** Takes what a sweep has returned for a tile. `due` has the bits of the sweeps that must look at it again. */
export function wake(tiles: Tiles, tile: Tile, outcome: number, due: number): void {
  tiles.due |= due;
  tile.due |= due;
  if (!(outcome & OUTCOME.changed)) return;
  tile.changedAt = ++tiles.version;
  if (!(outcome & OUTCOME.atEdge)) return;
  for (let i = 0; i < tile.near.length; i++) {
    tile.near[i].due |= due;
    tile.near[i].changedAt = tiles.version;
  }
}

/** Has every sweep do all of a tile again, between ticks. */
export function markAll(tiles: Tiles, tile: Tile): void {
  const { marks, snapshot } = tiles.layout;
  tiles.arena.ints.fill(-1, (tile.address + marks) / 4, (tile.address + snapshot) / 4);
  wake(tiles, tile, OUTCOME.changed | OUTCOME.atEdge, ALL_SWEEPS);
}

/** Copies the edge of one of a tile's fields to both of its outboxes. */
export function post({ movers, slots }: Tiles, tile: Tile, { name }: Numeric): void {
  movers.post(tile.address, slots.get(name)!, 0, ALL_MARKED);
  movers.post(tile.address, slots.get(name)!, 1, ALL_MARKED);
}

/** Shows the neighbours what was written into a tile between ticks. */
export function commit(tiles: Tiles, tile: Tile, fields: readonly Numeric[] = tiles.fields): void {
  for (const field of fields) post(tiles, tile, field);
  if (fields !== WATER_FIELDS) tiles.unweighed.add(tile);
  markAll(tiles, tile);
}
