/**
 * Copies the state into the arrays that a game holds. A round goes through the chunks. Each is put together in a staging
 * area, over some slices, and then shown whole.
 */
import type { Work } from "../../base/work.ts";
import { keepAbsent } from "../../grid/fixed_point.ts";
import { NOWHERE } from "../../grid/rect.ts";
import { HEIGHTS, WATER } from "../../processes/view.ts";
import { allocate } from "../../simulation/storage/arena.ts";
import { viewOffset, viewPart } from "../../simulation/storage/read.ts";
import type { Part } from "../../simulation/storage/tiles.ts";
import { type Feature, type Live, stateOf } from "../live.ts";
import { markChanged } from "./changed.ts";
import { type ChunkRecord, chunksOf } from "./chunks.ts";
import { differenceOf, exceeds } from "./difference.ts";

/** How far publishing has come. */
export interface Publisher {
  /** The address of the staging area, and views of it for the last shape of chunk. */
  readonly staging: number;
  views: Float32Array[];
  /** The round under way has yet to look at the chunks below this place in the list. */
  left: number;
  /** Whether it reads the snapshots that workers took, and not the state. */
  snapshots: boolean;
  /** The simulation's `version` and tick when the last round began. */
  version: number;
  tick: number;
  /** The chunk being staged, the version that it is to show, and how many of its parts are staged. */
  chunk?: ChunkRecord;
  stagedAt: number;
  parts: number;
  /** Once all are: the work of adding the edits that are being previewed. */
  previews?: Work;
}

/** A slice looks at this many chunks for one that has changed. */
const CHUNKS_IN_SLICE = 1024;

const PUBLISHER: Feature<Publisher> = {
  outlivesRewind: true,
  create: ({ sim, chunkSize }) => ({
    staging: allocate(sim.arena, 4 * sim.views.length * chunkSize * chunkSize),
    views: [],
    left: 0,
    snapshots: false,
    version: 0,
    tick: 0,
    stagedAt: 0,
    parts: 0,
  }),
};

/** A world's publisher. */
export const publisherOf = (live: Live): Publisher => stateOf(live, PUBLISHER);

/** Whether a round is under way. */
export function isPublishing(live: Live): boolean {
  const { left, chunk } = publisherOf(live);
  return left > 0 || chunk !== undefined;
}

/** Whether the state has changed since the last round began. */
export const isStale = (live: Live): boolean => publisherOf(live).version !== live.sim.version;

function needsShowing(publisher: Publisher, { parts, shownAt, loadedAt }: ChunkRecord): boolean {
  if (publisher.snapshots && loadedAt > publisher.version) return false;
  for (let i = 0; i < parts.length; i++) if (parts[i].tile.changedAt > shownAt) return true;
  return false;
}

/** The staging area as arrays with a chunk's shape. */
function stagedArrays({ sim }: Live, publisher: Publisher, { arrays }: ChunkRecord): Float32Array[] {
  const { length } = arrays[HEIGHTS];
  // Growing the memory empties the views of it, too.
  if (publisher.views[HEIGHTS]?.length !== length) {
    const { buffer } = sim.arena.floats;
    publisher.views = arrays.map((_, view) => new Float32Array(buffer, publisher.staging + 4 * view * length, length));
  }
  return publisher.views;
}

function stagePart({ sim }: Live, { staging, snapshots }: Publisher, chunk: ChunkRecord, part: Part): void {
  if (!snapshots) viewPart(sim, part);
  const source = snapshots ? part.tile.address + sim.layout.snapshot : sim.scratch;
  for (let view = 0; view < chunk.arrays.length; view++) {
    const to = staging + 4 * ((view * chunk.rows + part.y - chunk.y) * chunk.columns + part.x - chunk.x);
    const from = source + viewOffset(sim, part, view);
    sim.movers.copy(to, 4 * chunk.columns, from, sim.layout.rowBytes, 4 * part.columns, part.rows);
  }
}

function isWorthShowing(live: Live, { arrays, shownAt }: ChunkRecord, staged: readonly Float32Array[]): boolean {
  const { changeThreshold } = live.host.pace;
  if (changeThreshold === 0 || shownAt <= 0) return true;
  const firstLayer = arrays.length - live.sim.model.shown.length;
  const counts = (view: number): boolean => view === HEIGHTS || view === WATER || view >= firstLayer;
  return arrays.some((array, view) => counts(view) && exceeds(array, staged[view], changeThreshold));
}

function showStaged(live: Live, chunk: ChunkRecord, staged: readonly Float32Array[]): void {
  const { arrays, absent } = chunk;
  if (absent) keepAbsent({ heights: arrays[HEIGHTS], absent }, staged[HEIGHTS]);
  if (!isWorthShowing(live, chunk, staged)) return;
  const cells = differenceOf(arrays, staged, chunk);
  if (cells === NOWHERE) return;
  for (let view = 0; view < arrays.length; view++) arrays[view].set(staged[view]);
  markChanged(live, chunk, cells);
}

function restartStaging(publisher: Publisher): void {
  publisher.parts = 0;
  publisher.previews = undefined;
}

/** Does a slice of staging and showing one chunk. Says whether that is done. */
function continueChunk(live: Live, publisher: Publisher, chunk: ChunkRecord): boolean {
  const version = publisher.snapshots ? publisher.version : live.sim.version;
  // Between slices, a read of the whole state may have moved the world on, and new ground may have grown the memory.
  if (publisher.stagedAt !== version || publisher.views[HEIGHTS]?.length === 0) restartStaging(publisher);
  publisher.stagedAt = version;
  const staged = stagedArrays(live, publisher, chunk);
  if (publisher.parts < chunk.parts.length) {
    if (publisher.parts === 0 && chunk.absent) { for (const array of staged) array.fill(0); }
    stagePart(live, publisher, chunk, chunk.parts[publisher.parts]);
    publisher.parts++;
    return false;
  }
  publisher.previews ??= chunksOf(live).hooks.previews?.(chunk, staged, version);
  if (publisher.previews && !publisher.previews.next().done) return false;
  showStaged(live, chunk, staged);
  chunk.shownAt = version;
  return true;
}

function findChunk(live: Live, publisher: Publisher): void {
  const { list } = chunksOf(live);
  // A removal moves the last chunk down the list, so going downwards misses none.
  publisher.left = Math.min(publisher.left, list.length);
  const stop = Math.max(0, publisher.left - CHUNKS_IN_SLICE);
  while (!publisher.chunk && publisher.left > stop) {
    publisher.left--;
    if (needsShowing(publisher, list[publisher.left])) publisher.chunk = list[publisher.left];
  }
  restartStaging(publisher);
}

/** Begins a round, in place of any under way. */
export function startRound(live: Live, snapshots: boolean): void {
  const publisher = publisherOf(live);
  publisher.snapshots = snapshots;
  publisher.left = chunksOf(live).list.length;
  publisher.chunk = undefined;
  publisher.version = live.sim.version;
  publisher.tick = live.sim.tick;
}

/** Does a slice of a round, starting one if none is under way. */
export function continuePublishing(live: Live): void {
  const publisher = publisherOf(live);
  if (!isPublishing(live)) startRound(live, false);
  if (!publisher.chunk) findChunk(live, publisher);
  const { chunk } = publisher;
  if (chunk && (chunk.gone || continueChunk(live, publisher, chunk))) publisher.chunk = undefined;
}

/** Brings every chunk up to date, whatever the budget. */
export function publishAll(live: Live): void {
  if (publisherOf(live).snapshots && isPublishing(live)) startRound(live, false);
  while (isPublishing(live) || isStale(live)) continuePublishing(live);
}
