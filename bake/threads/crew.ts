/**
 * Threads that work whole windows. They need no shared memory. Unlike the simulation's workers they load a module, which
 * a bundler may not have shipped: then their windows are worked on the calling thread, with the same bits.
 */
import { type Script, startThread, type Thread } from "../../base/workers.ts";
import type { Job } from "../start.ts";
import type { Crew, Worked } from "../window.ts";

interface Baker extends Thread<Job> {
  /** Those who wait for its windows, in the order that it was sent them. */
  readonly waiting: ((worked?: Worked) => void)[];
}

/** A thread has the next window at hand while it works one. */
const WINDOWS_EACH = 2;

const SCRIPT: Script = {
  source: () =>
    `const loading = import(${JSON.stringify(new URL("./worker.ts", import.meta.url))}).catch(() => ({}));
    parentPort.on("message", (job) =>
      loading.then(({ answer }) => parentPort.postMessage(...answer(job))).catch(() => parentPort.postMessage(null)));`,
  startInBrowser: () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
};

const bakers: Baker[] = [];
let hasFailed = false;

function startBaker(): Baker {
  const waiting: Baker["waiting"] = [];
  function ended(): void {
    hasFailed = true;
    for (const resume of waiting.splice(0)) resume();
  }
  const replied = (worked: Worked | null): void => worked ? waiting.shift()?.(worked) : ended();
  return { ...startThread(SCRIPT, { replied, ended }), waiting };
}

/** The least busy of the first so many threads. They are shared by every bake, and each starts when it is first needed. */
function bakerAmong(workers: number): Baker {
  const idlest = bakers.slice(0, workers).sort((a, b) => a.waiting.length - b.waiting.length).at(0);
  if (idlest && (idlest.waiting.length === 0 || bakers.length >= workers)) return idlest;
  bakers.push(startBaker());
  return bakers.at(-1)!;
}

/** Deno would ask the player, or refuse, before a worker could load its module from a file. */
function mayLoadModule(): boolean {
  const { Deno } = globalThis as { Deno?: { permissions: { querySync(request: object): { state: string } } } };
  if (!Deno || !import.meta.url.startsWith("file:")) return true;
  return Deno.permissions.querySync({ name: "read", path: new URL(import.meta.url) }).state === "granted";
}

/** A crew of so many threads, or none for 0. */
export function crewOf(workers: number): Crew | undefined {
  if (workers === 0 || !mayLoadModule()) return undefined;
  return {
    lanes: WINDOWS_EACH * workers,
    isWorking: () => !hasFailed,
    work: (job) =>
      new Promise<Worked | undefined>((resume) => {
        const baker = bakerAmong(workers);
        baker.post(job);
        baker.keepAlive(true);
        baker.waiting.push((worked) => {
          baker.keepAlive(false);
          resume(worked);
        });
      }).catch(() => {
        hasFailed = true;
        return undefined;
      }),
  };
}
