/** What runs in a worker. Its code is sent as text, so no bundler need know of it. */
import type { Script } from "../../base/workers.ts";
import { viewsOf } from "../storage/arena.ts";
import { type Assignment, doJobs, type Lent, type Toolkit } from "./jobs.ts";

/** A batch for one team, with the memory and any modules that the worker has not had yet. */
export interface Order {
  readonly team: number;
  readonly assignment: Assignment;
  readonly memory?: WebAssembly.Memory;
  readonly modules: readonly WebAssembly.Module[];
  /** Whether the memory has grown since the last order. */
  readonly grown: boolean;
}

/** To a worker: an order, a team whose memory it is to forget, or the word to end. */
export type Message = Order | { readonly forget: number } | "close";

/** From a worker: that a team's last job is done, or that one failed. An error with no team is the worker's own end. */
export interface Reply {
  readonly team?: number;
  readonly error?: string;
}

interface Port {
  postMessage(reply: Reply): void;
  close(): void;
}

/** What has been lent to all threads so far. */
export const lent: Lent = {};

/** The functions that a worker is sent. */
interface Tools extends Pick<Toolkit, "lent"> {
  readonly work: typeof doJobs;
  readonly viewsOf: typeof viewsOf;
}

/**
 * Makes a worker's listener. It uses nothing from outside itself, and so no syntax for which a transpiler calls a helper:
 * for-of, spread, array patterns, `typeof` or, under esbuild's `keepNames`, a named inner function.
 */
function createListener(port: Port, { work, lent, viewsOf }: Tools): (message: Message) => void {
  const teams = new Map<number, { memory: WebAssembly.Memory; programs: Toolkit["programs"][number][] }>();
  return (message) => {
    if (message === "close") return port.close();
    if ("forget" in message) return void teams.delete(message.forget);
    const { team, assignment } = message;
    const { table, places: { TABLE } } = assignment;
    try {
      if (message.memory) teams.set(team, { memory: message.memory, programs: [] });
      const { memory, programs } = teams.get(team)!;
      // A thread may otherwise not yet have heard of the new size.
      if (message.grown) memory.grow(0);
      message.modules.forEach((module) => {
        programs.push(new WebAssembly.Instance(module, { env: { memory } }).exports as typeof programs[number]);
      });
      work(assignment, { views: viewsOf(memory), programs, lent }, Infinity);
      const over = Atomics.load(table, TABLE.finished) === assignment.end;
      if (over && Atomics.load(table, TABLE.awaited)) port.postMessage({ team });
    } catch (error) {
      Atomics.store(table, TABLE.stopped, 1);
      port.postMessage({ team, error: String(error) });
    }
  };
}

/** The text of what has been lent, and the address of a browser's script with that. */
let lentText = "";
let url: string | undefined;

/** Lends some functions to this thread, and to the workers that start from now on. */
export function lend(functions: Lent): void {
  Object.assign(lent, functions);
  lentText = Object.entries(lent).map(([name, source]) => `${name}: ${source}`).join();
  url = undefined;
}

const listenerOn = (port: string): string =>
  `(${createListener})(${port}, { work: ${doJobs}, lent: { ${lentText} }, viewsOf: ${viewsOf} })`;

/** What a worker of the pool runs. */
export const WORKER_SCRIPT: Script = {
  source: () =>
    `parentPort.on("message", ${
      listenerOn("{ postMessage: (reply) => parentPort.postMessage(reply), close: () => process.exit() }")
    });`,
  startInBrowser(): Worker {
    const source = `const listen = ${listenerOn("self")}; onmessage = ({ data }) => listen(data);`;
    url ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    return new Worker(url);
  },
};
