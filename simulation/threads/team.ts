/** The threads that work on one simulation, which may be the calling thread alone. */
import { type Check, wholeBetween } from "../../base/checks.ts";
import { FIXED_SIZES, type Program } from "../../kernels/emit/program.ts";
import type { Simulation } from "../simulation.ts";
import { pour, pourLayoutOf } from "../sources/pour.ts";
import { allocate } from "../storage/arena.ts";
import { type Assignment, doJobs, JOB, PLACES, TABLE } from "./jobs.ts";
import { countTurnover, type Pooled, threadsOfPool } from "./pool.ts";
import type { Reply } from "./worker.ts";

const MOST_WORKERS = 256;
/** The rule for the `workers` option. */
export const WORKERS_RULE: Check = wholeBetween(0, MOST_WORKERS);

/** A thread that claimed a job and has not finished any in this many milliseconds is taken to be dead. */
const PATIENCE_MS = 20_000;

let teamCount = 0;

/** A team's line to its workers. It holds neither the team nor its memory, so both can be collected while it lasts. */
class Connection {
  readonly id: number = ++teamCount;
  threads: readonly Pooled[] = [];
  /** The size of the memory, as the pool was last told of it. */
  bytes = 0;
  error?: Error;
  /** Those who wait for news. */
  readonly waiting: (() => void)[] = [];

  private readonly listener = ({ team = this.id, error }: Reply): void => {
    if (team !== this.id) return;
    if (error) this.error ??= new Error(`a worker failed: ${error}`);
    this.wake();
  };

  wake(): void {
    for (const resume of this.waiting.splice(0)) resume();
  }

  /** Has the threads so far forget the team, and listens to some others. */
  moveTo(threads: readonly Pooled[]): void {
    for (const thread of this.threads) {
      thread.listeners.delete(this.listener);
      if (!thread.ended) thread.post({ forget: this.id });
    }
    for (const thread of threads) thread.listeners.add(this.listener);
    this.threads = threads;
  }

  close(): void {
    this.moveTo([]);
    countTurnover(this.bytes);
    this.bytes = 0;
    this.wake();
  }
}

const collected = new FinalizationRegistry((connection: Connection) => connection.close());

/** Hands batches of jobs to workers, and says when they are done. */
export class Team {
  /** The jobs of the next batch are written here, and their discs here. */
  table: Int32Array;
  discs: Float64Array;
  private assignment?: Assignment;
  private released = false;
  private readonly programs: Program[] = [];
  /** How many of the programs the workers have had, and the memory's size then. */
  private sentPrograms = 0;
  private sentBytes = 0;
  private readonly scratch: number;
  private readonly connection = new Connection();

  /** With any workers, the simulation's memory must be shared. */
  constructor(private readonly sim: Simulation, readonly workers: number) {
    this.table = new Int32Array(this.bufferOf(4 * TABLE.jobs));
    this.discs = new Float64Array(this.bufferOf(0));
    this.scratch = allocate(sim.arena, workers * sim.layout.scratchBytes);
    if (workers === 0) return;
    collected.register(this, this.connection);
    // They start up while the ground is loaded.
    threadsOfPool(workers);
  }

  private bufferOf(bytes: number): ArrayBufferLike {
    return this.workers > 0 ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
  }

  /** Makes room for a batch: so many jobs, and so many numbers of discs. None may be under way. */
  makeRoom(jobs: number, numbers: number): void {
    const words = TABLE.jobs + JOB.size * jobs;
    if (this.table.length < words) this.table = new Int32Array(this.bufferOf(2 * 4 * words));
    if (this.discs.length < numbers) this.discs = new Float64Array(this.bufferOf(2 * 8 * numbers));
  }

  /** The number by which a job names a program. */
  numberOf(program: Program): number {
    if (!this.programs.includes(program)) this.programs.push(program);
    return this.programs.indexOf(program);
  }

  /** Sets the workers going on the first `jobs` jobs of the table. */
  start(jobs: number): void {
    const { sim, table, discs } = this;
    const start = Atomics.load(table, TABLE.claimed);
    this.assignment = {
      places: PLACES,
      table,
      start,
      end: (start + jobs) | 0,
      scratch: sim.scratch,
      settings: sim.settings,
      discs,
      pourLayout: pourLayoutOf(sim),
      tick: sim.tick,
      sleeps: false,
    };
    if (jobs > 0 && this.workers > 0) this.send(this.assignment);
  }

  private send(assignment: Assignment): void {
    const { connection, sim: { arena, layout } } = this;
    // A world may be dropped unnoticed, so its memory counts as it comes. A run on a fixed one always ends in `release`.
    if (!FIXED_SIZES.has(arena.memory)) countTurnover(arena.top - connection.bytes);
    connection.bytes = arena.top;
    const fresh = connection.threads.length === 0 || connection.threads.some(({ ended }) => ended);
    if (fresh) connection.moveTo(threadsOfPool(this.workers));
    const news = {
      team: connection.id,
      memory: fresh ? arena.memory : undefined,
      modules: this.programs.slice(fresh ? 0 : this.sentPrograms).map(({ module }) => module),
      grown: arena.ints.byteLength > this.sentBytes,
    };
    this.sentPrograms = this.programs.length;
    this.sentBytes = arena.ints.byteLength;
    for (const [i, thread] of connection.threads.entries()) {
      const scratch = this.scratch + i * layout.scratchBytes;
      thread.post({ ...news, assignment: { ...assignment, scratch, sleeps: true } });
    }
  }

  /** Whether the jobs are done, or no longer wanted. Throws if a worker has failed. */
  isDone(): boolean {
    const { assignment, connection } = this;
    if (this.released || !assignment) return true;
    if (connection.error) throw connection.error;
    if (Atomics.load(assignment.table, TABLE.stopped)) {
      throw new Error("a worker failed, and the terrain is in no known state");
    }
    return Atomics.load(assignment.table, TABLE.finished) === assignment.end;
  }

  /** Does up to `most` jobs on this thread, and returns how many it did. */
  help(most: number): number {
    return doJobs(this.assignment!, { views: this.sim.arena, programs: this.programs, pour }, most);
  }

  /** Does what jobs are left on this thread, so it waits for no more than those that the workers are in the middle of. */
  finish(): void {
    this.help(Infinity);
    const deadline = performance.now() + PATIENCE_MS;
    while (!this.isDone()) {
      if (performance.now() > deadline) this.connection.error = new Error("a worker has stopped answering");
    }
  }

  /** Waits for the workers without blocking. */
  async finished(): Promise<void> {
    const { table, connection, assignment } = this;
    const { threads } = connection;
    Atomics.add(table, TABLE.awaited, 1);
    for (const thread of threads) thread.keepAlive(true);
    try {
      while (this.assignment === assignment && !this.isDone()) {
        await new Promise<void>((resume) => connection.waiting.push(resume));
      }
    } finally {
      Atomics.sub(table, TABLE.awaited, 1);
      for (const thread of threads) thread.keepAlive(false);
    }
  }

  /** Tells whoever waits in `finished` to look again. */
  wake(): void {
    this.connection.wake();
  }

  /** Stops the workers after the jobs that they are in the middle of, and has them let the memory go. */
  release(): void {
    this.released = true;
    Atomics.store(this.table, TABLE.stopped, 1);
    this.connection.close();
  }
}
