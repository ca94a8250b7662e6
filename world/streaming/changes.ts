/** The changes by which chunks follow the viewers. */
import { arrayOf, objectWith, size } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { toGrains } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { grainOf } from "../../processes/options.ts";
import { part } from "../../simulation/frontier/parting.ts";
import { sourcesOver } from "../../simulation/sources/state.ts";
import type { Circle } from "../../simulation/storage/tiles.ts";
import { enqueue, waitingChanges } from "../changes.ts";
import { type ChunkRecord, chunksOf, keyOf, nameChunk } from "../chunks/chunks.ts";
import { chunkCells, expectChunk, loadChunk, makeRoom, retireChunk, unloadChunk } from "../chunks/lifecycle.ts";
import type { ChangeKind, Live } from "../live.ts";
import { loadFile, packChunk, readFile } from "./chunk_file.ts";
import { startRivers } from "./fresh_ground.ts";
import { checksumOfLayers, hasChanged, lighten, poolsOf } from "./leaving.ts";
import { isWithin, placesWithin, viewerRule, viewersInCells } from "./reach.ts";
import { streamOf } from "./state.ts";
import { report, shelve, type Streamer, streamers, suppliedOf, supply, write } from "./supply.ts";

const viewersOf = (live: Live): Circle[] => viewersInCells(live, streamOf(live).viewers);

/** Whether a place has no chunk, and none on its way in or out. */
export function isVacant(live: Live, place: Point): boolean {
  const chunks = chunksOf(live);
  return !chunks.byKey.has(keyOf(chunks, place)) && !chunks.pending.has(keyOf(chunks, place));
}

const isWanted = (live: Live, place: Point): boolean =>
  isVacant(live, place) && isWithin(live, viewersOf(live), place, "load");

/** The chunks that no viewer needs, in the order of their places. */
export function chunksOutOfReach(live: Live): ChunkRecord[] {
  const viewers = viewersOf(live);
  return chunksOf(live).list.filter((chunk) => !isWithin(live, viewers, chunk, "keep"))
    .sort((a, b) => a.y - b.y || a.x - b.x);
}

function* arrive(live: Live, streamer: Streamer, place: Point): Work {
  const key = keyOf(chunksOf(live), place);
  const { ground, bytes } = suppliedOf(live).get(key)!;
  if (!ground && !bytes) return;
  try {
    makeRoom(live, { ...place, columns: live.chunkSize, rows: live.chunkSize });
  } catch (cause) {
    suppliedOf(live).set(key, place);
    return report(streamer, `${nameChunk(live, place)} cannot be loaded`, cause);
  }
  suppliedOf(live).delete(key);
  streamOf(live).shelved.delete(key);
  const chunk = expectChunk(live, ground ?? readFile(live, bytes!), live.sim.tick);
  yield;
  if (!ground) return yield* loadFile(live, chunk, bytes!);
  const { physics } = live.sim;
  chunk.freshPools = yield* poolsOf(ground, toGrains(streamer.seaLevel ?? -Infinity, grainOf(physics)));
  yield* startRivers(ground, physics);
  yield* loadChunk(live, chunk, { ground });
  chunk.freshLayers = yield* checksumOfLayers(live.sim, chunk.parts);
}

function* leave(live: Live, streamer: Streamer, chunk: ChunkRecord): Work {
  const { sim } = live;
  retireChunk(live, chunk, sim.tick);
  suppliedOf(live).delete(keyOf(chunksOf(live), chunk));
  const isWorkedOn = chunk.edited || sourcesOver(sim, chunk).some(({ drift }) => !drift);
  const isKept = isWorkedOn || (yield* hasChanged(sim, chunk, streamer.storeDepth));
  yield* part(sim, chunk);
  if (isKept && !isWorkedOn) yield* lighten(sim, chunk);
  if (isKept) write(live, streamer, shelve(live, chunk, yield* packChunk(live, chunk)));
  yield* unloadChunk(live, chunk);
}

/** Brings the place that starts at a cell into line with the viewers: its chunk arrives, leaves or stays. */
export const STREAM_CHUNK: ChangeKind<"stream", Point, void> = {
  name: "stream",
  goesFirst: true,
  check: (live, place) => chunkCells(live)("chunk", { ...place, columns: 1, rows: 1 }),
  waits(live, place, hurry): boolean {
    const streamer = streamers.get(live.host);
    if (!streamer) return true;
    const lacksChunk = (): boolean => isWanted(live, place) && !suppliedOf(live).has(keyOf(chunksOf(live), place));
    if (hurry && lacksChunk()) { for (const promise of supply(live, streamer, place, 0)) if (promise) break; }
    return lacksChunk();
  },
  preview(): void {},
  apply(live, place): Work | void {
    const chunks = chunksOf(live);
    const streamer = streamers.get(live.host)!;
    if (isWanted(live, place)) return arrive(live, streamer, place);
    const chunk = chunks.loaded.get(keyOf(chunks, place));
    if (chunk && !chunk.gone && !isWithin(live, viewersOf(live), place, "keep")) return leave(live, streamer, chunk);
  },
};

/** The places whose changes wait in the queue, with their ticks, in order. */
export function scheduled(live: Live): (Point & { tick: number })[] {
  const changes = waitingChanges(live).filter(({ kind }) => kind.name === STREAM_CHUNK.name);
  return changes.map(({ data, tick }) => ({ ...data as Point, tick }));
}

/** New positions for the viewers of a world in lockstep. The chunks that they call for land one a tick, nearest first. */
export const MOVE_VIEWERS: ChangeKind<"viewers", { viewers: Circle[]; leadTicks: number }, void> = {
  name: "viewers",
  check: (live, data) => objectWith({ viewers: arrayOf(viewerRule(live)), leadTicks: size })("move", data),
  preview(): void {},
  apply(live, { viewers, leadTicks }): void {
    streamOf(live).viewers = viewers;
    const chunks = chunksOf(live);
    const queued = new Set(scheduled(live).map((place) => keyOf(chunks, place)));
    const schedule = (places: Point[], first: number): void => {
      for (const [i, { x, y }] of places.filter((place) => !queued.has(keyOf(chunks, place))).entries()) {
        enqueue(live, STREAM_CHUNK, { data: { x, y }, timing: { atTick: live.sim.tick + first + i } });
      }
    };
    schedule(chunksOutOfReach(live), 1);
    schedule(placesWithin(live, viewersOf(live), "load", isVacant), leadTicks);
  },
};
