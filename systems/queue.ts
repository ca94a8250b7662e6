/** Every change to a world waits here for a tick boundary, and takes effect in the order it was made. */
import { checkOptions, count } from "../base/checks.ts";
import type { Work } from "../base/work.ts";
import type { Edit } from "../simulation/brush.ts";
import type { PhysicsOptions } from "../simulation/options.ts";
import type { Circle } from "../simulation/tiles.ts";
import type { NewChunk } from "./chunks.ts";
import type { Engine, SourceRecord } from "./engine.ts";
import type { RiverRequest } from "./rivers.ts";

export interface Timing {
  /** Takes effect when exactly this many ticks are done. By default, at the next boundary between ticks. */
  atTick?: number;
}

/** A change as data, from which a loaded world makes it again. */
export type ChangeRecord =
  | { kind: "options"; options: PhysicsOptions }
  | { kind: "edit"; edit: Edit; preview: boolean }
  | { kind: "area"; circles: readonly Circle[] | null }
  | { kind: "add"; chunk: NewChunk }
  | { kind: "restore"; bytes?: Uint8Array; ticket?: number }
  | { kind: "unload"; x: number; y: number; ticket?: number }
  | { kind: "river"; river: RiverRequest }
  | { kind: "source"; source: Pick<SourceRecord, "id" | "kind" | "source" | "tick"> }
  | { kind: "remove"; id: number };

export interface Change {
  readonly tick: number;
  /** The bit of the system that does the work. */
  readonly system: number;
  readonly work: Work;
  readonly record: ChangeRecord;
  /** Called if loading a save drops it. */
  readonly abandon?: () => void;
}

/** The changes from `head` on are waiting, ordered by tick. */
export interface Queue {
  readonly changes: (Change | undefined)[];
  head: number;
}

/** The first boundary that a change made now can reach. */
export const nextBoundary = ({ sim, prelude, batch }: Engine): number =>
  sim.tick + (batch?.ticks ?? (sim.sweep || prelude.open ? 1 : 0));

/** The tick at which a change takes effect. `after` is that of an earlier change that it must follow. */
export function tickOf(engine: Engine, timing: Timing = {}, after: number = 0): number {
  const { atTick } = checkOptions(timing, { atTick: count });
  const earliest = Math.max(nextBoundary(engine), after);
  if (atTick !== undefined && atTick < earliest) {
    const why = after > atTick
      ? "an earlier change here takes effect then"
      : "the world has passed earlier ticks; hold it with stopAtTick";
    throw new RangeError(`atTick must be ${earliest} or later (${why}), but is ${atTick}`);
  }
  return atTick ?? earliest;
}

export function enqueue({ queue }: Engine, change: Change): void {
  let at = queue.changes.length;
  while (at > queue.head && queue.changes[at - 1]!.tick > change.tick) at--;
  queue.changes.splice(at, 0, change);
}

/** The first change, if the world has reached its tick. */
export function dueChange({ queue, sim }: Engine): Change | undefined {
  const change = queue.head < queue.changes.length ? queue.changes[queue.head] : undefined;
  return change && change.tick <= sim.tick ? change : undefined;
}

/** Does a slice of the first change. */
export function continueChange({ queue }: Engine): void {
  if (!queue.changes[queue.head]!.work.next().done) return;
  queue.changes[queue.head++] = undefined;
  if (2 * queue.head < queue.changes.length) return;
  queue.changes.splice(0, queue.head);
  queue.head = 0;
}
