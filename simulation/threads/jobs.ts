/**
 * The table of jobs that threads claim from, and the loop that does them. A job is one sweep of one tile. It may start once
 * the tile and its neighbours have finished the sweep before, so there are no barriers, and any number of threads give the
 * same bits.
 */
import { HEADER } from "../../kernels/emit/layout.ts";
import { OUTCOME } from "../../kernels/emit/marks.ts";
import type { Program } from "../../kernels/emit/program.ts";
import type { pour, Pours } from "../sources/pour.ts";
import type { Views } from "../storage/arena.ts";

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
  program: 0,
  /** The place of its sweep in the batch, and that of the tile's next one. */
  step: 1,
  nextStep: 2,
  /** For a job that pours: its discs, and how many of the batch's ticks come before. The rest have zeros here. */
  pouring: 3,
  /** From here on come the arguments of `Program.run`, of which `tile` is the first. */
  tile: 6,
  /** Where its outputs go if it takes a snapshot, or else 0. */
  scratch: 7,
  /** The cells that it covers. */
  extent: 10,
  sweep: 14,
  readers: 16,
  size: 17,
} as const;

/** These, to send to a worker. */
export const PLACES = { TABLE, JOB, HEADER, OUTCOME } as const;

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
  readonly pours?: Pours;
  /** Whether it may sleep while it waits. A browser's main thread may not. */
  readonly sleeps: boolean;
}

/** The functions that threads have only if the game uses them. Workers get these as text too. */
export type Lent = Partial<
  { pour: typeof pour; pourJob: (assignment: Assignment, toolkit: Toolkit, job: number) => number }
>;

/** A thread's own handles on a simulation. */
export interface Toolkit {
  readonly views: Views;
  readonly programs: readonly Pick<Program, "run" | "post">[];
  readonly lent: Lent;
}

/**
 * Does up to `most` jobs, and returns how many it did. Workers get this function as text, so it uses nothing from outside
 * itself.
 */
export function doJobs(assignment: Assignment, toolkit: Toolkit, most: number): number {
  const { table, places: { TABLE, JOB, HEADER, OUTCOME } } = assignment;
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
        const at = (ints[header + k] >>> 2) + HEADER.progress;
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
      if (table[job + JOB.pouring + 1] > 0) return toolkit.lent.pourJob!(assignment, toolkit, job);
      const args = table.slice(job + JOB.tile, job + JOB.size);
      const snapshot = table[job + JOB.scratch];
      args[JOB.scratch - JOB.tile] = snapshot || assignment.scratch;
      const changed = Reflect.apply(programs[table[job + JOB.program]].run, undefined, args);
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
    ints[header + HEADER.changed] |= outcome;
    if (outcome & OUTCOME.changed) ints[header + HEADER.due] |= table[job + JOB.readers];
    else if (outcome) ints[header + HEADER.due] |= 1 << table[job + JOB.sweep];
    Atomics.store(ints, header + HEADER.progress, table[job + JOB.nextStep]);
    Atomics.notify(ints, header + HEADER.progress);
    Atomics.add(table, TABLE.finished, 1);
    done++;
  }
  return done;
}
