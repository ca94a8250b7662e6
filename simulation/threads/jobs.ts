/**
 * The table of jobs that threads claim from, and the loop that does them. A job is one sweep of one tile. It may start once
 * the tile and its neighbours have finished the sweep before, so there are no barriers, and any number of threads give the
 * same bits.
 */
import { HEADER } from "../../kernels/emit/layout.ts";
import type { Program } from "../../kernels/emit/program.ts";

/** Places in the table, in a job, and in a tile's header, all in words. */
export const WORDS = {
  /** Jobs claimed and finished since the table was made. They may wrap around. */
  claimed: 0,
  finished: 16,
  /** Set if a thread has failed, and if the main thread wants to hear of the last job. */
  failed: 32,
  awaited: 33,
  jobs: 48,
  /** A job is: tile, program, parity, sweep, the tile's next sweep, its own scratch memory or 0, and the rectangle. */
  job: 10,
  neighbours: HEADER.neighbours / 4,
  /** The first sweep of this batch that the tile has yet to do, and what its sweeps have returned. */
  progress: HEADER.progress / 4,
  changed: HEADER.changed / 4,
} as const;

/** The `progress` of a tile with nothing left to do. */
export const FINISHED = 2 ** 31 - 1;

/** What a thread needs in order to work on a batch. */
export interface Shift {
  readonly words: typeof WORDS;
  readonly table: Int32Array;
  /** The batch's jobs are those from `start` to `end` in the count. */
  readonly start: number;
  readonly end: number;
  readonly scratch: number;
  readonly settings: number;
  /** Whether it may sleep while it waits. A browser's main thread may not. */
  readonly sleeps: boolean;
}

/**
 * Does up to `most` jobs, and returns how many it did. Workers get this function as text, so it uses nothing from outside
 * itself.
 */
export function doJobs(shift: Shift, ints: Int32Array, programs: readonly Program["run"][], most: number): number {
  const { words, table } = shift;
  let done = 0;
  while (done < most && !Atomics.load(table, words.failed)) {
    const claimed = Atomics.load(table, words.claimed);
    if ((shift.end - claimed | 0) <= 0) break;
    if (Atomics.compareExchange(table, words.claimed, claimed, claimed + 1) !== claimed) continue;
    const job = words.jobs + words.job * (claimed - shift.start | 0), tile = table[job] >>> 2;
    for (let k = 0; k < 9; k++) {
      const at = (ints[tile + words.neighbours + k] >>> 2) + words.progress;
      for (let spins = 0, seen; (seen = Atomics.load(ints, at)) < table[job + 3]; spins++) {
        if (Atomics.load(table, words.failed)) return done;
        if (spins > 2e9) throw new Error("a worker has stopped answering");
        if (shift.sleeps && spins > 20000) Atomics.wait(ints, at, seen, 50);
      }
    }
    const scratch = table[job + 5] || shift.scratch, run = programs[table[job + 1]];
    ints[tile + words.changed] |= run(
      table[job],
      scratch,
      shift.settings,
      table[job + 2],
      table[job + 6],
      table[job + 7],
      table[job + 8],
      table[job + 9],
    ) & (table[job + 5] ? 0 : 3);
    Atomics.store(ints, tile + words.progress, table[job + 4]);
    Atomics.notify(ints, tile + words.progress);
    Atomics.add(table, words.finished, 1);
    done++;
  }
  return done;
}
