/** The threads that work on one simulation, which may be the calling thread alone. */
import { type Check, wholeBetween } from "../../base/checks.ts";
import { FIXED_SIZES, type Program } from "../../kernels/emit/program.ts";
import type { Simulation } from "../simulation.ts";
import type { Pours } from "../sources/pour.ts";
import { allocate } from "../storage/arena.ts";
import { type Assignment, JOB, PLACES, TABLE } from "./jobs.ts";
import { countTurnover, type Pooled, threadsOfPool } from "./pool.ts";
import type { Reply } from "./worker.ts";

const MOST_WORKERS = 256;
/** The rule for the `workers` option. */
export const WORKERS_RULE: Check = wholeBetween(0, MOST_WORKERS);

let teamCount = 0;

/** A team's line to its workers. It holds neither the team nor its memory, so both can be collected while it lasts. */
export class Connection {
  readonly id: number = ++teamCount;
  threads: readonly Pooled[] = [];
  /** The size of the memory, as the pool was last told of it. */
  bytes = 0;
  error?: Error;
  /** Tells any who wait for news to look again. */
  wake?: () => void;

  private readonly listener = ({ team = this.id, error }: Reply): void => {
    if (team !== this.id) return;
    if (error) this.error ??= new Error(`a worker failed: ${error}`);
    this.wake?.();
  };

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
    this.wake?.();
  }
}

const collected = new FinalizationRegistry((connection: Connection) => connection.close());

/** Hands batches of jobs to workers, and says when they are done. */
export class Team {
  /** The jobs of the next batch are written here, and what they pour here. */
  table: Int32Array;
  pours?: Pours;
  /** The batch under way, or the last one. */
  assignment?: Assignment;
  released = false;
  readonly programs: Program[] = [];
  /** How many of the programs the workers have had, and the memory's size then. */
  private sentPrograms = 0;
  private sentBytes = 0;
  private readonly scratch: number;
  readonly connection = new Connection();

  /** With any workers, the simulation's memory must be shared. */
  constructor(readonly sim: Simulation, readonly workers: number) {
    this.table = new Int32Array(this.bufferOf(4 * TABLE.jobs));
    this.scratch = allocate(sim.arena, workers * sim.layout.scratchBytes);
    if (workers === 0) return;
    collected.register(this, this.connection);
    // They start up while the ground is loaded.
    threadsOfPool(workers);
  }

  /** Memory that all of the team can see. */
  bufferOf(bytes: number): ArrayBufferLike {
    return this.workers > 0 ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes);
  }

  /** Makes room for a batch of so many jobs. None may be under way. */
  makeRoom(jobs: number): void {
    const words = TABLE.jobs + JOB.size * jobs;
    if (this.table.length < words) this.table = new Int32Array(this.bufferOf(2 * 4 * words));
  }

  /** The number by which a job names a program. */
  numberOf(program: Program): number {
    if (!this.programs.includes(program)) this.programs.push(program);
    return this.programs.indexOf(program);
  }

  /** Sets the workers going on the first `jobs` jobs of the table. */
  start(jobs: number): void {
    const { sim, table, pours } = this;
    const start = Atomics.load(table, TABLE.claimed);
    this.assignment = {
      places: PLACES,
      table,
      start,
      end: (start + jobs) | 0,
      scratch: sim.scratch,
      pours,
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
}
