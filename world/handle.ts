/** The handle by which a game names its world, and the way from it to the world's state. */
import { show } from "../base/checks.ts";
import type { Process } from "../processes/process.ts";
import { bringForward } from "./changes.ts";
import { closeLive } from "./create.ts";
import { abandonAll, announce, isWorld, noticeReset } from "./entities.ts";
import type { Host, Live } from "./live.ts";

const hosts = new WeakMap<object, Host>();

/** What `createErosion` returned, for a world of any type. No other value can pass for one. */
export class ErosionHandle {
  /** Keeps the type apart from every other. */
  declare private readonly madeByCreateErosion: true;
}

/** A handle whose type says which processes its world runs. */
export type Running<P extends Process> = ErosionHandle & { readonly processes?: readonly P[] };

/** Makes a handle stand for a world. */
export function bindHandle(handle: ErosionHandle, host: Host): void {
  hosts.set(handle, host);
}

/** Whether a value is a handle. */
export const isHandle = (value: unknown): value is ErosionHandle => hosts.has(value as object);

/** The world behind a handle. */
export function hostOf(erosion: ErosionHandle): Host {
  const host = hosts.get(erosion);
  if (!host) throw new TypeError(`the first argument must be what createErosion returned, but is ${show(erosion)}`);
  return host;
}

/** The present state of a world. Throws if it has been disposed of. */
export function liveIn({ live }: Host): Live {
  if (!live) throw new Error("this erosion has been disposed of");
  return live;
}

/** Brings a world up to date with what the game has done through bitecs. After a reset, nothing of the old ground is left to come. */
export function catchUp(live: Live): void {
  if (noticeReset(live.entities)) bringForward(live);
}

/** The state behind a handle, brought up to date with what the game has done through bitecs. */
export function liveOf(erosion: ErosionHandle): Live {
  const live = liveIn(hostOf(erosion));
  catchUp(live);
  return live;
}

/**
 * Ends a world at once: removes its entities, stops its workers' jobs and lets its memory go. Promises that wait on it
 * settle, and any later use throws. A world that is merely dropped is freed too, once it has been garbage collected.
 */
export function disposeErosion(erosion: ErosionHandle): void {
  const { live, registry } = hostOf(erosion);
  if (!live) return;
  if (isWorld(registry.world)) catchUp(live);
  else abandonAll(live.entities);
  registry.stopObserving?.();
  closeLive(live);
  announce(live.entities);
}
