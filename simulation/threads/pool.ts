/** Worker threads, shared by every simulation and started on first use. Their code is inline, so no bundler need know of them. */
import type { Program } from "../../kernels/emit/program.ts";
import { doJobs, type Shift } from "./jobs.ts";

/** A shift for a crew, with the memory and any modules that the worker has not had yet; or, with no shift, the crew's end. */
export interface Order {
  readonly crew: number;
  readonly shift?: Shift;
  readonly memory?: WebAssembly.Memory;
  /** Whether the memory has grown since the last order. */
  readonly grown?: boolean;
  readonly modules?: readonly WebAssembly.Module[];
}

/** That a crew's last job is done, or that one failed. */
export interface Reply {
  readonly crew?: number;
  readonly error?: string;
}

export interface Hand {
  readonly post: (order: Order) => void;
  /** While it is held more often than let go, it keeps the process alive. */
  readonly hold: (held: boolean) => void;
  readonly listeners: Set<(reply: Reply) => void>;
  dead: boolean;
}

/** The body of a worker. It too is sent as text. */
function obey(
  order: Order,
  crews: Map<number, { memory: WebAssembly.Memory; programs: Program["run"][] }>,
  work: typeof doJobs,
): Reply | undefined {
  const { crew, shift } = order;
  if (!shift) return void crews.delete(crew);
  try {
    if (order.memory) crews.set(crew, { memory: order.memory, programs: [] });
    const { memory, programs } = crews.get(crew)!, { table, words } = shift;
    // A thread may otherwise not yet have heard of the new size.
    if (order.grown) memory.grow(0);
    for (const module of order.modules!) {
      programs.push(new WebAssembly.Instance(module, { env: { memory } }).exports.run as Program["run"]);
    }
    work(shift, new Int32Array(memory.buffer), programs, Infinity);
    return Atomics.load(table, words.finished) === shift.end && Atomics.load(table, words.awaited)
      ? { crew }
      : undefined;
  } catch (error) {
    Atomics.store(shift.table, shift.words.failed, 1);
    return { crew, error: `${error}` };
  }
}

const source = (connect: string): string =>
  `const crews = new Map(), obey = ${obey}, work = ${doJobs};
  const answer = (port) => (order) => { const reply = obey(order, crews, work); if (reply) port.postMessage(reply); };
  ${connect}`;

interface NodeWorker {
  postMessage(order: Order): void;
  on(event: string, listener: (value: never) => void): void;
  ref(): void;
  unref(): void;
}

interface Globals {
  process?: { getBuiltinModule?: (name: string) => unknown };
  navigator?: { hardwareConcurrency?: number };
  crossOriginIsolated?: boolean;
}

const globals = globalThis as Globals;
const builtin = <T>(name: string): T | undefined => globals.process?.getBuiltinModule?.(name) as T | undefined;

/** Node's workers serve in Deno too, whose own cannot be told to let the process end. */
const threads = (): { Worker: new (source: string, options: object) => NodeWorker } | undefined =>
  builtin("node:worker_threads");

export const allCores = (): number =>
  globals.navigator?.hardwareConcurrency ??
    builtin<{ availableParallelism(): number }>("node:os")?.availableParallelism() ?? 2;

export function checkThreads(): void {
  if (threads() || globals.crossOriginIsolated) return;
  throw new Error(
    globals.crossOriginIsolated === false
      ? 'workers need a cross-origin isolated page: serve it with "Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"'
      : "workers need Node 20.16, Deno 2.1 or a browser",
  );
}

function startHand(): Hand {
  const tell = (reply: Reply): void => [...hand.listeners].forEach((listener) => listener(reply));
  const die = (cause: unknown): void => (hand.dead = true, tell({ error: `${cause}` }));
  const node = threads();
  let holds = 0, worker: NodeWorker | Worker;
  if (node) {
    const connect =
      'const { parentPort } = process.getBuiltinModule("node:worker_threads"); parentPort.on("message", answer(parentPort));';
    worker = new node.Worker(source(connect), { eval: true, execArgv: [] });
    worker.on("message", tell);
    worker.on("error", die);
    worker.on("exit", (code) => die(`it exited with code ${code}`));
    worker.unref();
  } else {
    worker = new Worker(
      URL.createObjectURL(
        new Blob([source("onmessage = ({ data }) => answer(self)(data);")], { type: "text/javascript" }),
      ),
    );
    worker.onmessage = ({ data }) => tell(data);
    worker.onerror = ({ message }) =>
      die(message ?? "it could not start; a content security policy must allow worker-src blob:");
  }
  const hand: Hand = {
    post: (order) => worker.postMessage(order),
    hold(held): void {
      holds += held ? 1 : -1;
      if ("ref" in worker) holds > 0 ? worker.ref() : worker.unref();
    },
    listeners: new Set(),
    dead: false,
  };
  return hand;
}

let hands: Hand[] = [];

export function hire(count: number): Hand[] {
  hands = hands.filter(({ dead }) => !dead);
  while (hands.length < count) hands.push(startHand());
  return hands.slice(0, count);
}
