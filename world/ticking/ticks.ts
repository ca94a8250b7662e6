/** Takes a world through the phases of a tick: carving, if a river is sinking, and then the sweeps, here or on workers. */
import type { Work } from "../../base/work.ts";
import { balanceFrontier } from "../../simulation/frontier/upstream.ts";
import { beginSweeps, continueSweeps } from "../../simulation/schedule/tick.ts";
import { collectBatch, startBatch } from "../../simulation/threads/batch.ts";
import { finishJobs } from "../../simulation/threads/waiting.ts";
import { continueChange, dueChange, isHeldUp, nextChange } from "../changes.ts";
import { isPublishing, startRound } from "../chunks/publish.ts";
import { announce } from "../entities.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { type Live, phaseOf } from "../live.ts";
import { followSensors } from "../sensors/carriers.ts";

/** A batch is about a frame's work: this many cell-steps for each worker. Longer ones would hold up edits. */
const BATCH_STEPS = 2.6e6;

/** Whether the next tick begins with carving. */
export const isCarvingDue = ({ ticking }: Live): boolean => ticking.carver?.dueIn() === 0;

/** How many ticks a batch can have, of those wanted, before the main thread has something to do. */
function ticksInBatch(live: Live, wanted: number): number {
  const { sim, host: { workers, pace: { refereeEvery } } } = live;
  const untilChange = (nextChange(live)?.tick ?? Infinity) - sim.tick;
  const untilReport = refereeEvery > 0 ? refereeEvery - sim.tick % refereeEvery : Infinity;
  const untilService = Array.from(live.ticking.services, ({ every }) => every - sim.tick % every);
  const untilCarving = live.ticking.carver?.dueIn() ?? Infinity;
  const affordable = BATCH_STEPS * workers / (sim.list.length * sim.layout.columns * sim.layout.rows);
  return Math.max(1, Math.floor(Math.min(wanted, untilChange, untilReport, untilCarving, affordable, ...untilService)));
}

/** Hands the workers some ticks, or none. Snapshots are renewed only once the last have all been shown. */
export function launchBatch(live: Live, ticks: number, snapshots: boolean): void {
  const { sim, ticking } = live;
  ticking.batch = startBatch(sim, ticking.team!, { ticks, snapshots: snapshots && !isPublishing(live) });
}

/** Begins the services that are due, if a tick has ended since the count stood at `before`. */
function beginServing(live: Live, before: number): void {
  const { sim: { tick }, ticking } = live;
  if (tick === before || ticking.services.size === 0) return;
  const due = [...ticking.services].filter(({ every }) => tick % every === 0).sort((a, b) => a.rank - b.rank);
  function* serve(): Work {
    for (const { work } of due) yield* work(live);
  }
  if (due.length > 0) ticking.serving = serve();
}

/** Begins a tick. Workers may be given up to `ticks` at once, and snapshots to take. */
export function beginTick(live: Live, ticks: number, snapshots: boolean): void {
  const { ticking, sim: { tick } } = live;
  balanceFrontier(live.sim);
  if (isCarvingDue(live)) ticking.carving = ticking.carver!.step();
  else if (ticking.team) launchBatch(live, ticksInBatch(live, ticks), snapshots);
  else beginSweeps(live.sim);
  beginServing(live, tick);
}

function continueCarving(live: Live, snapshots: boolean): void {
  const { ticking } = live;
  if (!ticking.carving!.next().done) return;
  ticking.carving = undefined;
  if (ticking.team) launchBatch(live, 1, snapshots);
  else beginSweeps(live.sim);
}

function collect(live: Live): void {
  const { sim, ticking } = live;
  const batch = ticking.batch!;
  collectBatch(sim, batch);
  ticking.batch = undefined;
  ticking.team!.connection.wake?.();
  if (batch.snapshots) startRound(live, true);
}

/** Does a slice of the tick under way. Any workers must be done. */
export function continueTick(live: Live, snapshots: boolean): void {
  const { ticking, sim: { tick } } = live;
  const phase = phaseOf(live);
  if (phase === "carving") continueCarving(live, snapshots);
  else if (phase === "workers") collect(live);
  else if (phase !== "serving") continueSweeps(live.sim);
  else if (ticking.serving!.next().done) ticking.serving = undefined;
  beginServing(live, tick);
}

/** Does a slice of the read for which the world stands still. */
export function continueReading({ ticking }: Live): void {
  if (ticking.reading!.next().done) ticking.reading = undefined;
}

/** Finishes the tick under way and every change that is due, whatever the budget. It stops at one that waits for a store. */
export function settle(live: Live): void {
  while (phaseOf(live) !== "between") {
    if (phaseOf(live) === "workers") finishJobs(live.ticking.team!);
    continueTick(live, false);
  }
  while (live.ticking.reading) continueReading(live);
  while (dueChange(live) && !isHeldUp(live, true)) continueChange(live);
}

/** The state behind a handle, once it has settled. */
export function settled(erosion: ErosionHandle): Live {
  const live = liveOf(erosion);
  settle(live);
  announce(live.entities);
  return live;
}

/** Has the features bring their entities up to date with the tick. */
export function followTick(live: Live): void {
  for (const feature of live.features.keys()) feature.follow?.(live, live.features.get(feature));
  followSensors(live);
}
