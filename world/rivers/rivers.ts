/** The state of a world's rivers. Their entities come and go at once, and they are carved through the queue. */
import type { Work } from "../../base/work.ts";
import { grown, type Rect } from "../../grid/rect.ts";
import { RectIndex } from "../../grid/rect_index.ts";
import { crosses } from "../../rivers/cut.ts";
import type { Course } from "../../rivers/levels.ts";
import { boundsOf, reachOf } from "../../rivers/reach.ts";
import { channelLine, lobesOf, surroundingsOf } from "../../rivers/surroundings.ts";
import { type Trough, troughOf } from "../../rivers/trough.ts";
import { useExtras } from "../../simulation/simulation.ts";
import { type Carved, type ChunkRecord, chunksIn, chunksOf, UNCARVED } from "../chunks/chunks.ts";
import { type Entity, idOf, retire, setComponent } from "../entities.ts";
import { type KeyOption, takeKey } from "../keys.ts";
import { type Feature, type Live, stateOf } from "../live.ts";
import { cellsOver, latticeOf } from "../placement.ts";
import { carveInto, type Carving, ceilingOf } from "./carving.ts";
import { headsOf } from "./flow.ts";
import { migrateStep, type Migration, MIGRATION_EVERY } from "./migration.ts";
import { relevelled } from "./relevel.ts";
import { areaOf, cornersOf, siteOf } from "./site.ts";

/** A river entity. */
export interface RiverRecord extends Entity {
  readonly id: number;
  /** The tick at which it takes effect. */
  readonly since: number;
  /** Its outline on the map. */
  channel: Trough;
}

/** A river that has taken effect. */
export interface LaidRiver extends Carving, KeyOption {
  readonly id: number;
  /** How many rivers took effect before it. */
  readonly serial: number;
  readonly channel: Trough;
  readonly courses: readonly Course[];
  /** It cuts no ground outside this rectangle, which is in world units. */
  readonly reach: Rect;
  /** Steps of carving still to come. */
  stepsLeft: number;
  readonly migration?: Migration;
}

/** A world's rivers. The maps are by id, and the indexes by place. */
export interface Rivers {
  readonly records: Map<number, RiverRecord>;
  readonly channels: RectIndex<RiverRecord>;
  /** Those that cross each chunk. */
  readonly crossing: WeakMap<ChunkRecord, RiverRecord[]>;
  /** Those in effect, which lag behind the entities, in the order that they took effect. */
  readonly laid: Map<number, LaidRiver>;
  readonly reaches: RectIndex<LaidRiver>;
  /** Those of them that have steps left. */
  readonly sinking: Set<LaidRiver>;
  /** The ids of those whose bends move. */
  readonly migrating: Set<number>;
  /** How many have ever taken effect. */
  count: number;
}

/** The `type` of a river's entity. */
export const RIVER_TYPE = "river";

/** In cells. */
const INDEX_BLOCK = 64;
/** A channel counts as in a chunk if it comes this close, in cells. */
const CROSSING_MARGIN = 0.25;

function isCrossed(live: Live, chunk: ChunkRecord, channel: Trough): boolean {
  const lattice = latticeOf(live);
  return crosses(channel, cornersOf(grown(chunk, 0.5), lattice), CROSSING_MARGIN * lattice.cellSize);
}

function chunksNear(live: Live, channel: Trough): ChunkRecord[] {
  return chunksIn(chunksOf(live), grown(cellsOver(boundsOf(channel), latticeOf(live)), 1));
}

/** The chunks that a channel crosses. */
export const chunksCrossedBy = (live: Live, channel: Trough): ChunkRecord[] =>
  chunksNear(live, channel).filter((chunk) => isCrossed(live, chunk, channel));

function showCrossing(live: Live, chunk: ChunkRecord, rivers: RiverRecord[]): void {
  const { entities } = live;
  const values = (): { rivers: number[] } => ({ rivers: rivers.map((river) => idOf(entities, river)) });
  riversOf(live).crossing.set(chunk, rivers);
  setComponent(entities, chunk, ["River", rivers.length > 0 ? values : undefined]);
}

function tagNewChunk(live: Live, chunk: ChunkRecord): void {
  const near = riversOf(live).channels.overlapping(areaOf(grown(chunk, 1), latticeOf(live)));
  const rivers = near.filter(({ channel }) => isCrossed(live, chunk, channel)).sort((a, b) => a.id - b.id);
  if (rivers.length > 0) showCrossing(live, chunk, rivers);
}

/** The rivers in effect that may reach a rectangle in world units, in the order that they took effect. */
export const riversReaching = (live: Live, area: Rect): LaidRiver[] =>
  riversOf(live).reaches.overlapping(area).sort((a, b) => a.serial - b.serial);

/** Carves the finished rivers that it has missed into ground that has just been loaded. The rest reach it with their next step. */
function* carveLoaded(live: Live, chunk: ChunkRecord, { before, except }: Carved): Work {
  for (const found of riversReaching(live, areaOf(chunk, latticeOf(live)))) {
    const site = siteOf(live, chunk);
    const courses = found.migration ? found.courses : found.courses.map((course) => relevelled(course, site));
    const isNew = courses.some((course, i) => course !== found.courses[i]);
    const river = isNew ? yield* installRiver(live, { ...found, courses }) : found;
    const missed = river.serial >= before || except.includes(river.serial);
    if (missed && river.stepsLeft === 0) yield* carveInto(live, river, { cells: chunk, steps: 1 });
  }
}

/** The next step of a river that is still sinking, over all the ground that is loaded. */
export function* carveStep(live: Live, river: LaidRiver): Work {
  yield* carveInto(live, river, { cells: cellsOver(river.reach, latticeOf(live)), steps: river.stepsLeft });
  river.stepsLeft--;
  live.edition = {};
  if (river.stepsLeft === 0) riversOf(live).sinking.delete(river);
}

/** Moves a river's entity to a new outline, and the tags of the chunks that it enters or leaves. */
function showMoved(live: Live, record: RiverRecord, channel: Trough): void {
  const { channels, crossing } = riversOf(live);
  const near = new Set([...chunksNear(live, record.channel), ...chunksNear(live, channel)]);
  record.channel = channel;
  channels.set(record, boundsOf(channel));
  for (const chunk of near) {
    const others = (crossing.get(chunk) ?? []).filter((other) => other !== record);
    const rivers = isCrossed(live, chunk, channel) ? [...others, record].sort((a, b) => a.id - b.id) : others;
    if (rivers.length !== (crossing.get(chunk)?.length ?? 0)) showCrossing(live, chunk, rivers);
  }
}

/** Moves a river's bends on by its rate of years. */
function* moveBends(live: Live, river: LaidRiver): Work {
  const moving = yield* migrateStep(live, { migration: river.migration!, courses: river.courses });
  const channel = yield* troughOf(moving.courses.map(({ vertices }) => vertices));
  yield* installRiver(live, { ...river, ...moving, channel });
  const record = riversOf(live).records.get(river.id);
  if (record) showMoved(live, record, channel);
  live.edition = {};
}

const RIVERS: Feature<Rivers> = {
  create(live): Rivers {
    const block = INDEX_BLOCK * latticeOf(live).cellSize;
    const rivers: Rivers = {
      records: new Map(),
      channels: new RectIndex(block),
      crossing: new WeakMap(),
      laid: new Map(),
      reaches: new RectIndex(block),
      sinking: new Set(),
      migrating: new Set(),
      count: 0,
    };
    chunksOf(live).hooks.rivers = {
      added: (chunk) => tagNewChunk(live, chunk),
      loaded: (chunk, carved = UNCARVED) => carveLoaded(live, chunk, carved),
      carved: () => ({ before: rivers.count, except: Array.from(rivers.sinking, ({ serial }) => serial) }),
    };
    const untilMove = (): number => (MIGRATION_EVERY - live.sim.tick % MIGRATION_EVERY) % MIGRATION_EVERY;
    live.ticking.carver = {
      dueIn: () => rivers.sinking.size > 0 ? 0 : rivers.migrating.size > 0 ? untilMove() : Infinity,
      *step(): Work {
        for (const river of rivers.sinking) yield* carveStep(live, river);
        for (const id of untilMove() === 0 ? rivers.migrating : []) {
          const river = rivers.laid.get(id)!;
          if (river.stepsLeft === 0) yield* moveBends(live, river);
        }
      },
    };
    return rivers;
  },
};

/** A world's rivers. */
export const riversOf = (live: Live): Rivers => stateOf(live, RIVERS);

/** Makes a river's entity, and tags the chunks that it crosses. */
export function showRiver(live: Live, river: RiverRecord): void {
  const { records, channels, crossing } = riversOf(live);
  records.set(river.id, river);
  channels.set(river, boundsOf(river.channel));
  setComponent(live.entities, river, ["Watercourse", () => ({ courses: [] })]);
  for (const chunk of chunksCrossedBy(live, river.channel)) {
    showCrossing(live, chunk, [...crossing.get(chunk) ?? [], river]);
  }
}

/** Removes a river's entity, and its tags. */
export function retireRiver(live: Live, river: RiverRecord): void {
  const { records, channels, crossing } = riversOf(live);
  records.delete(river.id);
  channels.delete(river);
  takeKey(live, river);
  retire(live.entities, river);
  for (const chunk of chunksNear(live, river.channel)) {
    const rivers = crossing.get(chunk);
    if (rivers?.includes(river)) showCrossing(live, chunk, rivers.filter((other) => other !== river));
  }
}

/** The floodplains and bars of the courses that moving rivers began with, which stay. */
const plains = new WeakMap<readonly Course[], Float64Array[]>();

/** Puts a river whose courses are set into effect, in place of any that has its id. */
export function* installRiver(
  live: Live,
  { id, key, serial, channel, courses, stepsLeft, migration }: Omit<LaidRiver, keyof Carving | "reach">,
): Work<LaidRiver> {
  const { records, laid, reaches, sinking, migrating } = riversOf(live);
  const { cellSize } = latticeOf(live);
  const first = migration?.guides ?? courses;
  const surroundings = plains.get(first) ?? (yield* surroundingsOf(first, cellSize));
  if (migration) plains.set(first, surroundings);
  const trough = yield* troughOf([...courses.map(channelLine), ...surroundings]);
  const lobes = yield* lobesOf(courses, cellSize);
  const reach = reachOf(trough, { cellSize, ceiling: ceilingOf(cellSize) });
  const heads = headsOf(courses);
  const river = { id, key, serial, channel, courses, heads, trough, lobes, reach, stepsLeft, migration };
  const old = laid.get(id);
  if (old) reaches.delete(old);
  if (old) sinking.delete(old);
  yield* useExtras(live.sim, ["channel"]);
  laid.set(id, river);
  reaches.set(river, reach);
  if (stepsLeft > 0) sinking.add(river);
  if (migration) migrating.add(id);
  if (records.has(id)) setComponent(live.entities, records.get(id)!, ["Watercourse", () => ({ courses })]);
  return river;
}

/** Takes a river out of effect. What it has carved stays. */
export function uninstallRiver(live: Live, id: number): void {
  const { laid, reaches, sinking, migrating } = riversOf(live);
  const river = laid.get(id)!;
  migrating.delete(id);
  laid.delete(id);
  reaches.delete(river);
  sinking.delete(river);
}
