/** Advancing a world by hand, and waiting for its workers. */
import { count } from "../../base/checks.ts";
import { complete } from "../../base/work.ts";
import { whenDone } from "../../simulation/threads/waiting.ts";
import { dueChange } from "../changes.ts";
import { publishAll } from "../chunks/publish.ts";
import { announce } from "../entities.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { report, reportIsDue } from "../referee/reports.ts";
import { beginTick, followTick, settle } from "./ticks.ts";

/** Brings `erosion.tick` on by `ticks` with no budget, whatever `stopAtTick` is, and publishes every chunk. */
export function runTicks(erosion: ErosionHandle, ticks: number): void {
  const live = liveOf(erosion);
  count("ticks", ticks);
  const end = live.sim.tick + ticks;
  followTick(live);
  for (;;) {
    settle(live);
    if (dueChange(live)) {
      throw new Error(`tick ${live.sim.tick} waits for a chunk: call streamLandscape, and await its ready()`);
    }
    if (reportIsDue(live)) complete(report(live));
    if (live.sim.tick >= end) break;
    beginTick(live, end - live.sim.tick, false);
  }
  publishAll(live);
  followTick(live);
  announce(live.entities);
}

/**
 * Resolves once no tick is under way on the workers. The calls that read the whole state then return without waiting, if
 * they are made before the next frame.
 */
export async function whenIdle(erosion: ErosionHandle): Promise<void> {
  const { host } = liveOf(erosion);
  // The systems start nothing new meanwhile, or a busy world would never be idle.
  host.idlers++;
  try {
    // A save may be loaded while this waits, so it looks the state up each time.
    while (host.live?.ticking.batch && !host.live.ticking.team!.isDone()) await whenDone(host.live.ticking.team!);
  } finally {
    host.idlers--;
  }
}
