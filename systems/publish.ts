/** The publish system's work: copying the state into the arrays that a game holds, a whole chunk at a time. */
import { keepAbsent } from "../grid/fixed_point.ts";
import { NOWHERE, type Rect } from "../grid/rect.ts";
import { viewAddress, viewPart } from "../simulation/read.ts";
import { markChanged } from "./changed.ts";
import type { ChunkRecord, Engine } from "./engine.ts";
import { previewStroke } from "./preview.ts";

export interface Publisher {
  /** The address of one chunk's worth of each view. */
  readonly staging: number;
  /** The round under way has yet to look at the chunks below this place in the list. */
  left: number;
  /** Whether it reads the snapshots that workers took, and not the state. */
  snapshots: boolean;
  /** The chunk being staged, how many of its parts are, and the simulation's `clock` when it began. */
  chunk?: ChunkRecord;
  parts: number;
  stagedAt: number;
  /** The simulation's `clock` and tick when the last round began, and the frame in which it ended. */
  clock: number;
  tick: number;
  frame: number;
}

/** A world that is behind publishes no more often than this, in ticks, to leave most of the budget for erosion. */
const PUBLISH_EVERY = 8;

export const createPublisher = (staging: number): Publisher => ({
  staging,
  left: 0,
  snapshots: false,
  chunk: undefined,
  parts: 0,
  stagedAt: 0,
  clock: 0,
  tick: 0,
  frame: 0,
});

export const isPublishing = ({ publisher }: Engine): boolean => publisher.left > 0 || publisher.chunk !== undefined;
export const isStale = ({ publisher, sim }: Engine): boolean => publisher.clock !== sim.clock;
export const publishIsDue = ({ publisher, sim, frame }: Engine): boolean =>
  sim.tick >= publisher.tick + PUBLISH_EVERY && publisher.frame !== frame.number;

/** The simulation's `clock` for the state that a round shows. */
const clockShown = ({ publisher, sim }: Engine): number => publisher.snapshots ? publisher.clock : sim.clock;

function needsShowing({ publisher }: Engine, { parts, shownAt, loadedAt }: ChunkRecord): boolean {
  if (publisher.snapshots && loadedAt > publisher.clock) return false;
  for (let i = 0; i < parts.length; i++) if (parts[i].tile.stirredAt > shownAt) return true;
  return false;
}

function stagePart({ sim, publisher }: Engine, chunk: ChunkRecord, index: number): void {
  const part = chunk.parts[index];
  if (index === 0 && chunk.absent) {
    sim.arena.floats.fill(0, publisher.staging / 4, publisher.staging / 4 + chunk.arrays.length * chunk.absent.length);
  }
  if (!publisher.snapshots) viewPart(sim, part);
  const views = publisher.snapshots ? part.tile.address + sim.layout.snapshot - sim.scratch : 0;
  for (let view = 0; view < chunk.arrays.length; view++) {
    const to = publisher.staging + 4 * ((view * chunk.rows + part.y - chunk.y) * chunk.columns + part.x - chunk.x);
    sim.movers.copy(
      to,
      4 * chunk.columns,
      viewAddress(sim, part, view) + views,
      sim.layout.rowBytes,
      4 * part.columns,
      part.rows,
    );
  }
}

const difference: Rect = { x: 0, y: 0, columns: 0, rows: 0 };

/** Widens `difference` to hold the cells in which two arrays differ. It looks only outside what it already holds. */
function compare(shown: Float32Array, staged: Float32Array, { columns, rows }: Rect): void {
  let left = difference.columns ? difference.x : columns, right = difference.x + difference.columns;
  let top = difference.rows ? difference.y : rows, bottom = difference.y + difference.rows;
  for (let y = 0, row = 0; y < rows; y++, row += columns) {
    const end = y >= top && y < bottom ? left : columns;
    let first = 0, last = columns;
    while (first < end && shown[row + first] === staged[row + first]) first++;
    if (first === columns) continue;
    while (last > right && shown[row + last - 1] === staged[row + last - 1]) last--;
    left = Math.min(left, first);
    right = Math.max(right, last);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y + 1);
  }
  if (right === 0) return;
  difference.x = left;
  difference.y = top;
  difference.columns = right - left;
  difference.rows = bottom - top;
}

function exceeds(shown: Float32Array, staged: Float32Array, threshold: number): boolean {
  for (let i = 0; i < shown.length; i++) if (Math.abs(shown[i] - staged[i]) > threshold) return true;
  return false;
}

function stagedViews({ sim, publisher }: Engine, { columns, rows, arrays }: ChunkRecord): Float32Array[] {
  return arrays.map((_, view) =>
    new Float32Array(sim.arena.floats.buffer, publisher.staging + 4 * view * columns * rows, columns * rows)
  );
}

function showStaged(engine: Engine, chunk: ChunkRecord): void {
  // Growing the memory empties the views of it.
  if (!chunk.staged[0]?.length) chunk.staged = stagedViews(engine, chunk);
  const { arrays, staged, absent } = chunk;
  if (absent) keepAbsent({ heights: arrays[0], absent }, staged[0]);
  const clock = clockShown(engine);
  if (engine.previews.size > 0) {
    for (const [stroke, doneAt] of engine.previews) {
      if (doneAt > clock) previewStroke(engine, stroke, [chunk, staged]);
    }
  }
  const { changeThreshold } = engine.pace;
  if (
    changeThreshold > 0 && chunk.shownAt > 0 && !exceeds(arrays[0], staged[0], changeThreshold) &&
    !exceeds(arrays[1], staged[1], changeThreshold)
  ) return;
  Object.assign(difference, NOWHERE);
  for (let view = 0; view < chunk.arrays.length; view++) compare(arrays[view], staged[view], chunk);
  if (difference.columns === 0) return;
  for (let view = 0; view < chunk.arrays.length; view++) arrays[view].set(staged[view]);
  markChanged(engine, chunk, difference);
}

export function startRound({ publisher, sim, list, previews }: Engine, snapshots: boolean): void {
  publisher.snapshots = snapshots;
  publisher.left = list.length;
  publisher.chunk = undefined;
  publisher.clock = sim.clock;
  publisher.tick = sim.tick;
  if (previews.size > 0) { for (const [stroke, doneAt] of previews) if (doneAt <= sim.clock) previews.delete(stroke); }
}

/** Does a slice of a round, starting one if none is under way. */
export function continuePublishing(engine: Engine): void {
  const { publisher, list } = engine;
  if (!isPublishing(engine)) startRound(engine, false);
  publisher.frame = engine.frame.number;
  // A removal moves the last chunk down the list, so going downwards misses none.
  publisher.left = Math.min(publisher.left, list.length);
  while (!publisher.chunk && publisher.left > 0) {
    if (needsShowing(engine, list[--publisher.left])) publisher.chunk = list[publisher.left];
    publisher.parts = 0;
  }
  const { chunk } = publisher;
  if (!chunk) return;
  // A read of the whole state may have moved the world on since the first part was staged.
  if (publisher.stagedAt !== clockShown(engine)) publisher.parts = 0;
  publisher.stagedAt = clockShown(engine);
  if (chunk.slot >= 0 && publisher.parts < chunk.parts.length) return stagePart(engine, chunk, publisher.parts++);
  if (chunk.slot >= 0) showStaged(engine, chunk);
  chunk.shownAt = clockShown(engine);
  publisher.chunk = undefined;
}

/** Brings every chunk up to date, whatever the budget. */
export function publishAll(engine: Engine): void {
  if (engine.publisher.snapshots && isPublishing(engine)) startRound(engine, false);
  while (isPublishing(engine) || isStale(engine)) continuePublishing(engine);
}
