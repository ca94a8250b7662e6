/** The one way to start a worker, in Deno, Node or a browser. */

/** A worker, as the thread that started it sees it. */
export interface Thread<Message> {
  readonly post: (message: Message) => void;
  /** It keeps the process alive while this has been called more often with true than with false. */
  readonly keepAlive: (wanted: boolean) => void;
}

/** What a worker runs. */
export interface Script {
  /** Its source under Node or Deno, in which `parentPort` is defined. */
  readonly source: () => string;
  /** Starts it in a browser. Bundlers look for that call in the module whose worker they are to ship. */
  readonly startInBrowser: () => Worker;
}

/** What a worker's starter hears of it. */
export interface Events<Reply> {
  readonly replied: (reply: Reply) => void;
  /** It has failed, or has exited for any reason. */
  readonly ended: (cause: unknown) => void;
}

interface NodeWorker {
  postMessage(message: unknown): void;
  on(event: string, listener: (value: never) => void): void;
  ref(): void;
  unref(): void;
}

interface Globals {
  process?: { getBuiltinModule?: (name: string) => unknown };
  navigator?: { hardwareConcurrency?: number };
  crossOriginIsolated?: boolean;
}

const builtin = <T>(name: string): T | undefined =>
  (globalThis as Globals).process?.getBuiltinModule?.(name) as T | undefined;

/** Node's workers serve in Deno too, whose own cannot be told to let the process end. */
const nodeThreads = (): { Worker: new (source: string, options: object) => NodeWorker } | undefined =>
  builtin("node:worker_threads");

/** How many threads this machine runs at once. */
export const allCores = (): number =>
  (globalThis as Globals).navigator?.hardwareConcurrency ??
    builtin<{ availableParallelism(): number }>("node:os")?.availableParallelism() ?? 2;

/** Throws unless workers can share memory here. */
export function checkThreads(): void {
  const { crossOriginIsolated } = globalThis as Globals;
  if (nodeThreads() || crossOriginIsolated) return;
  throw new Error(
    crossOriginIsolated === false
      ? 'workers need a cross-origin isolated page: serve it with "Cross-Origin-Opener-Policy: same-origin" and "Cross-Origin-Embedder-Policy: require-corp"'
      : "workers need Node 20.16, Deno 2.1 or a browser",
  );
}

/** Starts a worker. Until it is kept alive, it lets the process end. */
export function startThread<Message, Reply>(script: Script, { replied, ended }: Events<Reply>): Thread<Message> {
  const node = nodeThreads();
  if (!node) {
    const worker = script.startInBrowser();
    worker.onmessage = ({ data }) => replied(data);
    worker.onerror = ({ message }) =>
      ended(message ?? "it could not start; a content security policy must allow worker-src blob:");
    return { post: (message) => worker.postMessage(message), keepAlive(): void {} };
  }
  const source = `const { parentPort } = process.getBuiltinModule("node:worker_threads");${script.source()}`;
  const worker = new node.Worker(source, { eval: true, execArgv: [] });
  worker.on("message", replied);
  worker.on("error", ended);
  worker.on("exit", (code) => ended(`it exited with code ${code}`));
  worker.unref();
  let holds = 0;
  return {
    post: (message) => worker.postMessage(message),
    keepAlive(wanted): void {
      holds += wanted ? 1 : -1;
      if (holds > 0) worker.ref();
      else worker.unref();
    },
  };
}
