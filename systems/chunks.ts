/** Chunk entities: made and removed at once, and loaded into the simulation through the queue. */
import { forget } from "../components/components.ts";
import { show } from "../base/checks.ts";
import { fromGrains, keepAbsent } from "../grid/fixed_point.ts";
import type { Point } from "../grid/grid.ts";
import { blockKey, blocksOf, positionsIn, type Rect } from "../grid/rect.ts";
import { viewCount } from "../kernels/view.ts";
import { reserve } from "../simulation/arena.ts";
import { loadGround, unloadGround } from "../simulation/ground.ts";
import type { Ground } from "../simulation/layers.ts";
import { tally } from "../simulation/ledger.ts";
import { grainOf } from "../simulation/options.ts";
import { partsOf } from "../simulation/tiles.ts";
import { touch, type Work } from "../base/work.ts";
import { flagNeighbours, markChanged } from "./changed.ts";
import { type ChunkRecord, type Engine, engineOf } from "./engine.ts";
import { attach, despawn, spawn } from "./entities.ts";
import { HYDRAULIC } from "./frame.ts";
import { type Change, type ChangeRecord, enqueue, tickOf, type Timing } from "./queue.ts";
import { type Carved, carveLoaded } from "./river_carving.ts";
import { tagChunk } from "./rivers.ts";

/** What a chunk shows from the start: its `grains`, but for absent cells, or else its `heights`. */
export interface Outline extends Rect {
  readonly grains?: Int32Array;
  readonly heights?: Float32Array;
  readonly absent?: Uint8Array;
}

/** A chunk's ground, checked and copied. */
export type NewChunk = Ground & Outline;

export interface Fetched {
  readonly ground: Ground;
  readonly carved?: Carved;
}

export const keyOf = ({ chunkSize }: Engine, { x, y }: Point): number => blockKey(x / chunkSize, y / chunkSize);

/** The tick of the last queued change to a chunk's place. */
export const pendingTick = (engine: Engine, place: Rect): number => engine.pending.get(keyOf(engine, place))?.tick ?? 0;

function enqueueAt(engine: Engine, place: Rect, { tick, work, ...rest }: Omit<Change, "system">): void {
  const key = keyOf(engine, place), mark = { tick };
  engine.pending.set(key, mark);
  function* tracked(): Work {
    yield* work;
    if (engine.pending.get(key) === mark) engine.pending.delete(key);
  }
  enqueue(engine, { tick, system: HYDRAULIC, work: tracked(), ...rest });
}

const tileKeys = ({ sim }: Engine, rect: Rect): number[] =>
  [...positionsIn(blocksOf(rect, sim.layout))].map(([x, y]) => blockKey(x, y));

export function checkFree(engine: Engine, place: Rect): void {
  if (!engine.byKey.has(keyOf(engine, place))) return;
  throw new RangeError(
    `chunk (${place.x / engine.chunkSize}, ${place.y / engine.chunkSize}) has already been added; remove it first`,
  );
}

/** Grows the memory for some ground now, so that no frame has to, and so that too much is refused at once. */
export function makeRoom(engine: Engine, rect: Rect): void {
  const { arena, spare, layout } = engine.sim;
  const { columns, rows } = blocksOf(rect, layout);
  reserve(arena, (engine.promised.size + columns * rows - spare.length) * layout.tileBytes);
}

function createRecord(engine: Engine, { x, y, columns, rows, absent }: Outline): ChunkRecord {
  const { world, components: { Chunk, Heightfield, MeiState, Maps }, chunkSize, byKey, list } = engine;
  const eid = spawn(world), { maps } = engine.sim.physics;
  const arrays = Array.from({ length: viewCount(maps) }, () => new Float32Array(columns * rows));
  const neighbours = [...positionsIn({ x: x / chunkSize - 1, y: y / chunkSize - 1, columns: 3, rows: 3 })]
    .flatMap(([i, j]) => byKey.get(blockKey(i, j)) ?? []);
  const chunk: ChunkRecord = {
    x,
    y,
    columns,
    rows,
    eid,
    slot: list.length,
    arrays,
    absent,
    neighbours,
    parts: [],
    staged: [],
    shownAt: 0,
    loadedAt: 0,
    changedFrame: -1,
    leavesAt: 0,
    storing: undefined,
  };
  list.push(chunk);
  byKey.set(keyOf(engine, chunk), chunk);
  engine.byEntity.set(eid, chunk);
  for (const other of neighbours) other.neighbours.push(chunk);
  [Chunk.x[eid], Chunk.y[eid], Chunk.columns[eid], Chunk.rows[eid]] = [x / chunkSize, y / chunkSize, columns, rows];
  [
    Heightfield.heights[eid],
    MeiState.water[eid],
    MeiState.sediment[eid],
    MeiState.velocityX[eid],
    MeiState.velocityY[eid],
  ] = arrays;
  if (maps) [Maps.flow[eid], Maps.wear[eid], Maps.deposits[eid]] = arrays.slice(viewCount(false));
  Heightfield.absent[eid] = absent;
  return chunk;
}

/** Makes the entity. The game's observers hear of it last, after `prepare`, so that they find everything in place. */
export function enrolChunk(engine: Engine, outline: Outline, prepare: (chunk: ChunkRecord) => void): number {
  const { world, sim, components: { Chunk, Heightfield, MeiState, Maps } } = engine, { grains, absent } = outline;
  const chunk = createRecord(engine, outline), grain = grainOf(sim.physics), [heights] = chunk.arrays;
  if (!grains) heights.set(outline.heights ?? []);
  else for (let i = 0; i < heights.length; i++) heights[i] = fromGrains(grains[i], grain);
  if (outline.heights) keepAbsent({ heights: outline.heights, absent }, heights);
  prepare(chunk);
  for (const component of [Chunk, Heightfield, MeiState, ...sim.physics.maps ? [Maps] : []]) {
    attach(world, chunk.eid, component);
  }
  if (chunk.slot >= 0) markChanged(engine, chunk, { x: 0, y: 0, columns: chunk.columns, rows: chunk.rows });
  for (const river of engine.riverEntities.values()) if (chunk.slot >= 0) tagChunk(engine, chunk, river);
  return chunk.eid;
}

export function markLoaded({ sim, loaded }: Engine, chunk: ChunkRecord): void {
  // A tile in which it has no ground may go while it stays.
  chunk.parts = partsOf(sim, chunk).filter((part) => !chunk.absent || tally(sim, part).cells > 0);
  chunk.loadedAt = sim.clock;
  loaded.add(chunk);
}

/** Makes the entity and queues the load. The place must be free, and `makeRoom` must have been called. */
export function createChunkEntity(
  engine: Engine,
  outline: Outline,
  { tick, fetch, record }: { tick: number; fetch: () => Work<Fetched>; record: ChangeRecord },
): number {
  const tiles = tileKeys(engine, outline).filter((key) => !engine.promised.has(key));
  for (const key of tiles) engine.promised.add(key);
  function* load(chunk: ChunkRecord): Work {
    const { ground, carved } = yield* fetch();
    yield* loadGround(engine.sim, ground);
    yield* carveLoaded(engine, chunk, carved);
    // Touching fresh arrays now spares the slice that first publishes them.
    for (const array of chunk.arrays.slice(1)) yield* touch(array);
    markLoaded(engine, chunk);
    for (const key of tiles) engine.promised.delete(key);
  }
  return enrolChunk(engine, outline, (chunk) => enqueueAt(engine, chunk, { tick, work: load(chunk), record }));
}

export function addNewChunk(engine: Engine, chunk: NewChunk, tick: number): number {
  function* fetch(): Work<Fetched> {
    return yield, { ground: chunk };
  }
  return createChunkEntity(engine, chunk, { tick, fetch, record: { kind: "add", chunk } });
}

/** Forgets a chunk whose entity is going. */
export function retire(engine: Engine, chunk: ChunkRecord): void {
  const tick = Math.max(chunk.leavesAt, tickOf(engine, {}, pendingTick(engine, chunk)));
  const { list, sim } = engine, last = list.pop()!;
  if (last !== chunk) list[last.slot = chunk.slot] = last;
  chunk.slot = -1;
  engine.byKey.delete(keyOf(engine, chunk));
  engine.byEntity.delete(chunk.eid);
  for (const other of chunk.neighbours) other.neighbours = other.neighbours.filter((near) => near !== chunk);
  flagNeighbours(engine, chunk, { x: 0, y: 0, columns: chunk.columns, rows: chunk.rows });
  function* unload(): Work {
    if (chunk.storing) yield* chunk.storing.save();
    yield* unloadGround(sim, chunk);
    engine.loaded.delete(chunk);
  }
  enqueueAt(engine, chunk, {
    tick,
    work: unload(),
    abandon: chunk.storing?.abandon,
    record: { kind: "unload", x: chunk.x, y: chunk.y, ticket: chunk.storing?.ticket },
  });
  for (const component of Object.values(engine.components)) forget(component, chunk.eid);
}

export function chunkOf(engine: Engine, eid: number): ChunkRecord {
  const chunk = engine.byEntity.get(eid);
  if (!chunk) throw new RangeError(`entity ${show(eid)} is not a chunk of this world`);
  return chunk;
}

/** Like bitecs's `removeEntity`, but the ground can stay in the simulation until a tick of your choosing. */
export function removeChunk(erosion: object, eid: number, timing?: Timing): void {
  const engine = engineOf(erosion), chunk = chunkOf(engine, eid);
  chunk.leavesAt = tickOf(engine, timing, pendingTick(engine, chunk));
  despawn(engine.world, eid);
}
