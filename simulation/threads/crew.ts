/** The threads that work on one simulation, which may be the calling thread alone. */
import { wholeBetween } from "../../base/checks.ts";
import type { Program } from "../../kernels/emit/program.ts";
import { allocate } from "../arena.ts";
import type { Simulation } from "../simulation.ts";
import { doJobs, type Shift, WORDS } from "./jobs.ts";
import { type Hand, hire, type Reply } from "./pool.ts";

export const MOST_WORKERS = 256;
export const WORKERS_RULE = wholeBetween(0, MOST_WORKERS);

/** A thread that claimed a job and has not finished any in this many milliseconds is taken to be dead. */
const PATIENCE = 20_000;

/** What outlives a crew that is dropped without `dismiss`, so that its workers can be told to let its memory go. */
interface Contract {
  readonly id: number;
  readonly hands: readonly Hand[];
  readonly listener: (reply: Reply) => void;
}

function endContract({ id, hands, listener }: Contract): void {
  for (const hand of hands) if (hand.listeners.delete(listener) && !hand.dead) hand.post({ crew: id });
}

const dropped = new FinalizationRegistry(endContract);
let crews = 0;

/** What the workers have told a crew. The listener holds this and not the crew. */
interface Inbox {
  error?: Error;
  wake?: () => void;
}

const listenerFor = (id: number, inbox: Inbox) => ({ crew = id, error }: Reply): void => {
  if (crew !== id) return;
  if (error) inbox.error ??= new Error(`a worker failed: ${error}`);
  inbox.wake?.();
};

export class Crew {
  table: Int32Array;
  private shift?: Shift;
  private readonly programs: Program[] = [];
  private readonly runs: Program["run"][] = [];
  /** How many programs the workers have had, and the memory's size then. */
  private sent = -1;
  private sentBytes = 0;
  private readonly scratch: number;
  private readonly contract: Contract;
  private readonly inbox: Inbox = {};

  /** With any workers, the simulation's memory must be shared. */
  constructor(private readonly sim: Simulation, readonly workers: number) {
    this.table = this.tableFor(0);
    this.scratch = allocate(sim.arena, workers * sim.layout.scratchBytes);
    const id = ++crews;
    this.contract = { id, hands: hire(workers), listener: listenerFor(id, this.inbox) };
    for (const hand of this.contract.hands) hand.listeners.add(this.contract.listener);
    if (workers > 0) dropped.register(this, this.contract);
  }

  private tableFor(jobs: number): Int32Array {
    return new Int32Array(
      new (this.workers > 0 ? SharedArrayBuffer : ArrayBuffer)(4 * (WORDS.jobs + WORDS.job * jobs)),
    );
  }

  /** Makes the table large enough for a batch. None may be under way. */
  makeRoom(jobs: number): void {
    if (this.table.length < WORDS.jobs + WORDS.job * jobs) this.table = this.tableFor(2 * jobs);
  }

  /** The number by which a job names a program. */
  numberOf(program: Program): number {
    if (!this.programs.includes(program)) this.runs[this.programs.push(program) - 1] = program.run;
    return this.programs.indexOf(program);
  }

  /** Sets the workers going on the first `jobs` jobs of the table. */
  start(jobs: number): void {
    const { sim, table, contract: { id, hands } } = this, start = Atomics.load(table, WORDS.claimed);
    const shift = this.shift = {
      words: WORDS,
      table,
      start,
      end: start + jobs | 0,
      scratch: sim.scratch,
      settings: sim.settings,
      sleeps: false,
    };
    if (jobs === 0) return;
    const news = {
      modules: this.programs.slice(Math.max(0, this.sent)).map(({ module }) => module),
      memory: this.sent < 0 ? sim.arena.memory : undefined,
      grown: sim.arena.ints.byteLength > this.sentBytes,
    };
    this.sent = this.programs.length;
    this.sentBytes = sim.arena.ints.byteLength;
    hands.forEach((hand, i) =>
      hand.post({
        crew: id,
        ...news,
        shift: { ...shift, scratch: this.scratch + i * sim.layout.scratchBytes, sleeps: true },
      })
    );
  }

  /** Whether the jobs are done. Throws if a worker has failed. */
  isDone(): boolean {
    if (this.inbox.error) throw this.inbox.error;
    if (Atomics.load(this.table, WORDS.failed)) {
      throw new Error("a worker failed, and the terrain is in no known state");
    }
    return !this.shift || Atomics.load(this.shift.table, WORDS.finished) === this.shift.end;
  }

  /** Does up to `most` jobs on this thread. */
  help(most: number): number {
    return doJobs(this.shift!, this.sim.arena.ints, this.runs, most);
  }

  /** Does what jobs are left on this thread, so it waits for no more than those that the workers are in the middle of. */
  finish(): void {
    this.help(Infinity);
    for (const giveUp = performance.now() + PATIENCE; !this.isDone();) {
      if (performance.now() > giveUp) throw this.inbox.error = new Error("a worker has stopped answering");
    }
  }

  /** Waits for the workers without blocking. */
  async finished(): Promise<void> {
    const { table, inbox, contract: { hands } } = this;
    Atomics.add(table, WORDS.awaited, 1);
    for (const hand of hands) hand.hold(true);
    try {
      for (const { shift } = this; this.shift === shift && !this.isDone();) {
        const { wake } = inbox;
        await new Promise<void>((resume) => inbox.wake = () => (inbox.wake = undefined, wake?.(), resume()));
      }
    } finally {
      Atomics.sub(table, WORDS.awaited, 1);
      for (const hand of hands) hand.hold(false);
    }
  }

  /** Tells whoever waits in `finished` to look again. */
  nudge(): void {
    this.inbox.wake?.();
  }

  /** Stops the workers after the jobs that they are in the middle of. */
  dismiss(): void {
    Atomics.store(this.table, WORDS.failed, 1);
    endContract(this.contract);
    this.nudge();
  }
}
