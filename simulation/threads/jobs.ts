/**
 * The table of jobs that threads claim from, and the loop that does them. A job is one sweep of one tile. It may start once
 * the tile and its neighbours have finished the sweep before, so there are no barriers, and any number of threads give the
 * same bits.
 */
import { HEADER } from "../../kernels/emit/layout.ts";
import type { Program } from "../../kernels/emit/program.ts";
import type { Views } from "../storage/arena.ts";
import type { pour, PourLayout } from "../sources/pour.ts";

/** Places in the table, in words. The counters lie on cache lines of their own. */
export const TABLE = {
  /** Jobs claimed and finished since the table was made. They may wrap around. */
  claimed: 0,
  finished: 16,
  /** Set if a thread has failed, or if the jobs are no longer wanted. */
  stopped: 32,
  /** How many callers want to hear of the last job. */
  awaited: 33,
  jobs: 48,
} as const;

/** Places in a job, in words. */
export const JOB = {
  tile: 0,
  program: 1,
  parity: 2,
  /** The place of its sweep in the batch, and that of the tile's next one. */
  step: 3,
  nextStep: 4,
  /** Where its outputs go if it takes a snapshot, or else 0. */
  snapshot: 5,
  /** The cells that it covers. */
  x: 6,
  y: 7,
  columns: 8,
  rows: 9,
  /** For a job that pours: its discs, and how many of the batch's ticks come before. The rest have no discs. */
  firstDisc: 10,
  endDisc: 11,
  tick: 12,
  /** These three are as `Program` has them. */
  sweep: 13,
  turns: 14,
  readers: 15,
  size: 16,
} as const;

/** Places in a tile's header, in words. */
export const TILE = {
  neighbours: HEADER.neighbours / 4,
  /** The first sweep of this batch that the tile has yet to do. */
  progress: HEADER.progress / 4,
  /** What its sweeps have returned. */
  changed: HEADER.changed / 4,
  /** The bits of the sweeps that must look at it again. */
  due: HEADER.due / 4,
} as const;

/** All three, to send to a worker. */
export const PLACES = { TABLE, JOB, TILE } as const;

/** The `progress` of a tile with nothing left to do. */
export const FINISHED: number = 2 ** 31 - 1;

/** What a thread needs in order to work on a batch. */
export interface Assignment {
  readonly places: typeof PLACES;
  readonly table: Int32Array;
  /** The batch's jobs are those from `start` to `end` in the count. */
  readonly start: number;
  readonly end: number;
  readonly scratch: number;
  readonly settings: number;
  readonly discs: Float64Array;
  readonly pourLayout: PourLayout;
  /** Ticks done before the batch. */
  readonly tick: number;
  /** Whether it may sleep while it waits. A browser's main thread may not. */
  readonly sleeps: boolean;
}

/** A thread's own handles on a simulation. */
export interface Toolkit {
  readonly views: Views;
  readonly programs: readonly Pick<Program, "run" | "post">[];
  readonly pour: typeof pour;
}

/**
 * Does up to `most` jobs, and returns how many it did. Workers get this function as text, so it uses nothing from outside
 * itself.
 */
export function doJobs(assignment: Assignment, toolkit: Toolkit, most: number): number {
  const { table, discs, pourLayout, places: { TABLE, JOB, TILE } } = assignment;
  const { views: { ints }, programs } = toolkit;
  const NEIGHBOURHOOD = 9;
  const SPINS_BEFORE_SLEEP = 20_000;
  const SPINS_BEFORE_GIVING_UP = 2e9;
  const SLEEP_MS = 50;

  // Methods, because esbuild's `keepNames` would wrap inner functions in a helper that a worker lacks.
  const steps = {
    /** Waits until a tile and its neighbours have reached a sweep. Says false if the work was stopped meanwhile. */
    waitFor(header: number, sweep: number): boolean {
      for (let k = 0; k < NEIGHBOURHOOD; k++) {
        const at = (ints[header + TILE.neighbours + k] >>> 2) + TILE.progress;
        for (let spins = 0;; spins++) {
          const progress = Atomics.load(ints, at);
          if (progress >= sweep) break;
          if (Atomics.load(table, TABLE.stopped)) return false;
          if (spins > SPINS_BEFORE_GIVING_UP) throw new Error("a worker has stopped answering");
          if (assignment.sleeps && spins > SPINS_BEFORE_SLEEP) Atomics.wait(ints, at, progress, SLEEP_MS);
        }
      }
      return true;
    },

    /** Does a job, and returns what it changed. */
    perform(job: number): number {
      const { run, post } = programs[table[job + JOB.program]];
      const address = table[job + JOB.tile];
      const x = table[job + JOB.x];
      const y = table[job + JOB.y];
      const columns = table[job + JOB.columns];
      const rows = table[job + JOB.rows];
      const first = table[job + JOB.firstDisc];
      const end = table[job + JOB.endDisc];
      if (end > first) {
        const tick = assignment.tick + table[job + JOB.tick];
        const pouring = { x, y, columns, rows, address: address >>> 0, discs, first, end, tick };
        const changed = toolkit.pour(toolkit.views, pourLayout, pouring);
        if (!(changed & pourLayout.outcome.atEdge)) return changed;
        for (let i = 0; i < pourLayout.slots.length; i++) {
          post(address, pourLayout.slots[i], 0, 0);
          post(address, pourLayout.slots[i], 1, 0);
        }
        return changed;
      }
      const snapshot = table[job + JOB.snapshot];
      const scratch = snapshot || assignment.scratch;
      const parity = table[job + JOB.parity];
      const sweep = table[job + JOB.sweep];
      const turns = table[job + JOB.turns];
      const readers = table[job + JOB.readers];
      const changed = run(address, scratch, assignment.settings, parity, x, y, columns, rows, sweep, turns, readers);
      return snapshot ? 0 : changed;
    },
  };

  let done = 0;
  while (done < most && !Atomics.load(table, TABLE.stopped)) {
    const claimed = Atomics.load(table, TABLE.claimed);
    const left = (assignment.end - claimed) | 0;
    if (left <= 0) break;
    if (Atomics.compareExchange(table, TABLE.claimed, claimed, claimed + 1) !== claimed) continue;
    const job = TABLE.jobs + JOB.size * ((claimed - assignment.start) | 0);
    const header = table[job + JOB.tile] >>> 2;
    if (!steps.waitFor(header, table[job + JOB.step])) break;
    const outcome = steps.perform(job);
    ints[header + TILE.changed] |= outcome;
    if (outcome & pourLayout.outcome.changed) ints[header + TILE.due] |= table[job + JOB.readers];
    else if (outcome) ints[header + TILE.due] |= 1 << table[job + JOB.sweep];
    Atomics.store(ints, header + TILE.progress, table[job + JOB.nextStep]);
    Atomics.notify(ints, header + TILE.progress);
    Atomics.add(table, TABLE.finished, 1);
    done++;
  }
  return done;
}
