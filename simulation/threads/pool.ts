/** Worker threads, shared by every simulation and started on first use. */
import { startThread, type Thread } from "../../base/workers.ts";
import type { Lent } from "./jobs.ts";
import { lend, type Message, type Reply, WORKER_SCRIPT } from "./worker.ts";

/** A worker of the pool. */
export interface Pooled extends Thread<Message> {
  readonly listeners: Set<(reply: Reply) => void>;
  /** Set once it has failed or been told to close. It then takes no more orders. */
  ended: boolean;
}

/**
 * A worker makes almost no garbage, so its collector may never run, and it would hold every memory that it was ever sent.
 * The workers are therefore replaced each time that memories of this many bytes have come or gone.
 */
const TURNOVER_BYTES = 2 ** 27;

function startPooled(): Pooled {
  const listeners: Pooled["listeners"] = new Set();
  function replied(reply: Reply): void {
    for (const listener of [...listeners]) listener(reply);
  }
  function ended(cause: unknown): void {
    const wasMeantTo = thread.ended;
    thread.ended = true;
    replied(wasMeantTo ? {} : { error: `${cause}` });
  }
  const thread: Pooled = { ...startThread(WORKER_SCRIPT, { replied, ended }), listeners, ended: false };
  return thread;
}

let threads: Pooled[] = [];
let turnover = 0;

/** Some threads of the pool, started if need be. */
export function threadsOfPool(count: number): Pooled[] {
  threads = threads.filter(({ ended }) => !ended);
  while (threads.length < count) threads.push(startPooled());
  return threads.slice(0, count);
}

/** Has the workers so far finish their orders and end. */
function retireThreads(): void {
  for (const thread of threads.filter(({ ended }) => !ended)) {
    thread.ended = true;
    thread.post("close");
  }
}

/** Gives all threads some more functions. Workers that lack them are replaced. */
export function lendToThreads(functions: Lent): void {
  lend(functions);
  retireThreads();
}

/** Counts a memory that workers have taken on or are to let go. */
export function countTurnover(bytes: number): void {
  turnover += bytes;
  if (turnover < TURNOVER_BYTES) return;
  turnover = 0;
  retireThreads();
}
