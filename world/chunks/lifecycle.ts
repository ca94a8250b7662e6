/** The steps of a chunk's life, which adding, removing, storing, restoring and loading a save all share. */
import { type Check, finite, objectWith, rule, wholeBetween } from "../../base/checks.ts";
import { touch, type Work } from "../../base/work.ts";
import type { ComponentName } from "../../components/components.ts";
import { fromGrains, keepAbsent } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { blockKey, blocksOf, CELL_LIMIT, grown, NOWHERE, positionsIn, type Rect } from "../../grid/rect.ts";
import { grainOf } from "../../processes/options.ts";
import { HEIGHTS } from "../../processes/view.ts";
import { meetGround } from "../../simulation/frontier/meeting.ts";
import { part } from "../../simulation/frontier/parting.ts";
import { tally } from "../../simulation/ledgers/ground.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { loadGround, unloadGround } from "../../simulation/storage/ground.ts";
import type { Ground } from "../../simulation/storage/terrain.ts";
import { partsOf, removeFromSlot, setAside, tileBytesOf } from "../../simulation/storage/tiles.ts";
import { enqueue, submit, type Timing } from "../changes.ts";
import { newEntity, retire, setComponent } from "../entities.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import type { ChangeKind, Live } from "../live.ts";
import { settlePlacement } from "../placement.ts";
import { flagNeighbours, markChanged } from "./changed.ts";
import { type Carved, CHUNK_TYPE, chunkOf, type ChunkRecord, chunksIn, chunksOf, keyOf, nameChunk } from "./chunks.ts";
import { showMasks } from "./masks.ts";

/** What a chunk shows from the start: its `grains`, but for absent cells, or else its `heights`. */
export interface Outline extends Rect {
  readonly grains?: Int32Array;
  readonly heights?: Float32Array;
  readonly absent?: Uint8Array;
  /** Those of the processes are shown from here, or else with their usual values. */
  readonly layers?: Ground["layers"];
}

/** The rule for the cells of a chunk, as a change or a save gives them. */
export function chunkCells({ chunkSize }: Live): Check {
  const corner = rule(
    `a multiple of ${chunkSize} within ${CELL_LIMIT} of 0`,
    (cell) => Number.isInteger(cell) && +cell! % chunkSize === 0 && Math.abs(+cell!) <= CELL_LIMIT,
  );
  const side = wholeBetween(1, chunkSize);
  return objectWith({ x: corner, y: corner, columns: side, rows: side });
}

/** The tick of the last queued change to a chunk's place. */
export function pendingTick(live: Live, place: Point): number {
  const chunks = chunksOf(live);
  return chunks.pending.get(keyOf(chunks, place))?.tick ?? 0;
}

function addPending(live: Live, place: Point, tick: number): void {
  const chunks = chunksOf(live);
  const key = keyOf(chunks, place);
  chunks.pending.set(key, { count: (chunks.pending.get(key)?.count ?? 0) + 1, tick });
}

function dropPending(live: Live, place: Point): void {
  const chunks = chunksOf(live);
  const pending = chunks.pending.get(keyOf(chunks, place))!;
  pending.count--;
  if (pending.count === 0) chunks.pending.delete(keyOf(chunks, place));
}

/** Throws if a chunk starts at a cell. */
export function checkFree(live: Live, place: Point): void {
  const chunks = chunksOf(live);
  if (!chunks.byKey.has(keyOf(chunks, place))) return;
  throw new RangeError(`${nameChunk(live, place)} has already been added; remove it first`);
}

/** The chunk that starts at a cell. Throws if there is none. */
export function chunkAt(live: Live, place: Point): ChunkRecord {
  objectWith({ x: finite, y: finite })("chunk", place);
  const chunks = chunksOf(live);
  const chunk = chunks.byKey.get(keyOf(chunks, place));
  if (chunk?.x === place.x && chunk.y === place.y) return chunk;
  throw new RangeError(`there is no ${nameChunk(live, place)}`);
}

/** The keys of the tiles under a rectangle for which no memory is set aside. */
function unreservedTiles(live: Live, rect: Rect): number[] {
  const { reserved } = chunksOf(live);
  const keys = Array.from(positionsIn(blocksOf(rect, live.sim.layout)), ([x, y]) => blockKey(x, y));
  return keys.filter((key) => !reserved.has(key));
}

/** Grows the memory for some ground now, so that no frame has to, and so that too much is refused at once. */
export function makeRoom(live: Live, rect: Rect): void {
  const { sim } = live;
  const { reserved } = chunksOf(live);
  const more = unreservedTiles(live, rect);
  const most = reserved.size + more.length;
  // Tiles that are still there need no more. Counting them takes time, so it is done only when it matters.
  const fits = sim.arena.top + (most - sim.spare.length) * tileBytesOf(sim) <= sim.arena.limit;
  setAside(sim, fits ? most : [...reserved, ...more].filter((key) => !sim.byKey.has(key)).length);
}

function showOutline({ sim }: Live, { grains, heights, absent }: Outline, into: Float32Array): void {
  const grain = grainOf(sim.physics);
  if (grains) { for (let i = 0; i < into.length; i++) into[i] = fromGrains(grains[i], grain); }
  else if (heights) into.set(heights);
  if (heights) keepAbsent({ heights, absent }, into);
}

/** Shows a chunk's arrays in its components. */
export function giveComponents({ entities, chunkSize, sim }: Live, chunk: ChunkRecord): void {
  const { x, y, columns, rows, absent } = chunk;
  const views = Object.fromEntries(chunk.arrays.map((array, i) => [sim.views[i], array]));
  const { heights, water, sediment, velocityX, velocityY, flow, wear, deposits } = views;
  setComponent(entities, chunk, ["Chunk", () => ({ x: x / chunkSize, y: y / chunkSize, columns, rows })]);
  setComponent(entities, chunk, ["Heightfield", () => ({ heights, absent })]);
  setComponent(entities, chunk, ["MeiState", () => ({ water, sediment, velocityX, velocityY })]);
  if (sim.physics.maps) setComponent(entities, chunk, ["Maps", () => ({ flow, wear, deposits })]);
  for (const [process, names] of Object.entries(sim.model.components)) {
    const layers = Object.fromEntries(names.map((name) => [name, views[name]]));
    setComponent(entities, chunk, [process as ComponentName, () => layers as never]);
  }
}

/** A chunk's cells, counted from its first. */
export const allCellsOf = ({ columns, rows }: Rect): Rect => ({ x: 0, y: 0, columns, rows });

/** Makes a chunk's entity, at a place that is free. */
export function createChunk(live: Live, outline: Outline): ChunkRecord {
  const chunks = chunksOf(live);
  const { x, y, columns, rows, absent } = outline;
  const { cellSize, verticalScale, maps } = live.sim.physics;
  const { origin } = live.placement;
  const identity = [x, y, columns, rows, live.chunkSize, cellSize, verticalScale, origin.x, origin.y, maps].join();
  const chunk: ChunkRecord = {
    ...newEntity(CHUNK_TYPE, identity, () => enqueue(live, REMOVE_CHUNK, { data: { x, y } })),
    masks: {},
    x,
    y,
    columns,
    rows,
    slot: chunks.list.length,
    arrays: live.sim.views.map(() => new Float32Array(columns * rows)),
    absent,
    edited: false,
    neighbours: chunksIn(chunks, grown({ x, y, columns: chunks.size, rows: chunks.size }, chunks.size)),
    reserved: [],
    parts: [],
    loadedAt: 0,
    shownAt: 0,
    changed: NOWHERE,
    changedUntil: 0,
  };
  chunks.list.push(chunk);
  chunks.byKey.set(keyOf(chunks, chunk), chunk);
  for (const other of chunk.neighbours) other.neighbours.push(chunk);
  showOutline(live, outline, chunk.arrays[HEIGHTS]);
  live.sim.model.showLayers?.(outline, chunk.arrays);
  giveComponents(live, chunk);
  markChanged(live, chunk, allCellsOf(chunk));
  chunks.hooks.rivers?.added(chunk);
  return chunk;
}

/** Makes the entity of a chunk whose ground arrives at some tick. `makeRoom` must have been called. */
export function expectChunk(live: Live, outline: Outline, tick: number): ChunkRecord {
  settlePlacement(live);
  const chunk = createChunk(live, outline);
  chunk.reserved = unreservedTiles(live, chunk);
  for (const key of chunk.reserved) chunksOf(live).reserved.add(key);
  addPending(live, chunk, tick);
  return chunk;
}

/** Notes that a chunk's ground is in the simulation. */
export function markLoaded(live: Live, chunk: ChunkRecord): void {
  const { sim } = live;
  const chunks = chunksOf(live);
  // A tile in which it has no ground may go while it stays.
  chunk.parts = partsOf(sim, chunk).filter((part) => !chunk.absent || tally(sim, part).cells > 0);
  chunk.loadedAt = sim.version;
  showMasks(live, chunk);
  chunks.loaded.set(keyOf(chunks, chunk), chunk);
  chunks.loadedBounds = undefined;
}

/** Loads the ground of a chunk that was expected. Ground that comes back from a store says what it has had `carved`. */
export function* loadChunk(live: Live, chunk: ChunkRecord, from: { ground: Ground; carved?: Carved }): Work {
  const { hooks, reserved } = chunksOf(live);
  // A chunk from another world leaves that world's structures behind.
  if (!hooks.structures) delete from.ground.layers.wall;
  yield* loadGround(live.sim, from.ground, from.carved ? "restored" : "new");
  if (hooks.rivers) yield* hooks.rivers.loaded(chunk, from.carved);
  if (hooks.edits) yield* hooks.edits.loaded(chunk, from.carved !== undefined);
  if (hooks.structures) yield* hooks.structures.loaded(chunk);
  yield* meetGround(live.sim, chunk, false);
  // Touching fresh arrays now spares the slice that first publishes them.
  for (const array of chunk.arrays) if (array !== chunk.arrays[HEIGHTS]) yield* touch(array);
  markLoaded(live, chunk);
  for (const key of chunk.reserved) reserved.delete(key);
  dropPending(live, chunk);
}

/** Removes the entity of a chunk whose ground leaves at some tick. */
export function retireChunk(live: Live, chunk: ChunkRecord, tick: number): ChunkRecord {
  const chunks = chunksOf(live);
  removeFromSlot(chunks.list, chunk);
  chunks.byKey.delete(keyOf(chunks, chunk));
  chunks.flagged.delete(chunk);
  for (const other of chunk.neighbours) other.neighbours = other.neighbours.filter((near) => near !== chunk);
  flagNeighbours(live, chunk, allCellsOf(chunk));
  chunk.neighbours = [];
  retire(live.entities, chunk);
  addPending(live, chunk, tick);
  return chunk;
}

/** Takes the ground of a chunk that was retired out of the simulation. `part` must have come first. */
export function* unloadChunk(live: Live, chunk: ChunkRecord): Work {
  const chunks = chunksOf(live);
  yield* unloadGround(live.sim, chunk);
  chunks.loaded.delete(keyOf(chunks, chunk));
  chunks.loadedBounds = undefined;
  dropPending(live, chunk);
}

/** The removal of the chunk that starts at a cell. */
export const REMOVE_CHUNK: ChangeKind<"removeChunk", Point, ChunkRecord> = {
  name: "removeChunk",
  check(live, place): void {
    chunkAt(live, place);
    prepareExtras(live.sim, ["inflow"]);
  },
  after: pendingTick,
  preview: (live, place, tick) => retireChunk(live, chunkAt(live, place), tick),
  *apply(live, _, chunk): Work {
    yield* part(live.sim, chunk);
    yield* unloadChunk(live, chunk);
    chunksOf(live).hooks.edits?.removed(chunk);
  },
};

/** Like bitecs's `removeEntity`, but the ground can stay in the simulation until a tick of your choosing. */
export function removeChunk(erosion: ErosionHandle, eid: number, timing?: Timing): void {
  const live = liveOf(erosion);
  const { x, y } = chunkOf(live, eid);
  submit(live, REMOVE_CHUNK, { data: { x, y }, timing });
}
