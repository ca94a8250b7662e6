/**
 * Decides what the next slice of work is. There is one order of work, whatever the budget:
 *
 *     changes that are due -> referee -> publish -> prelude -> hydraulic sweep -> talus sweep -> ...
 *
 * A system lets its own kind of work start, and carries on with that of the systems before it in the frame, so several
 * ticks can fit into one frame. Measuring a snapshot needs nothing of the world, so it takes turns with all of these.
 */
import { continueTick, isAtRest } from "../simulation/tick.ts";
import type { Engine } from "./engine.ts";
import { HYDRAULIC, PUBLISH, REFEREE, RIVER, TALUS } from "./frame.ts";
import { continuePrelude, isCarving } from "./prelude.ts";
import { continuePublishing, isPublishing, isStale, publishIsDue } from "./publish.ts";
import { continueChange, dueChange } from "./queue.ts";
import {
  continueMeasuring,
  continueReport,
  isMeasuring,
  reportIsDue,
  snapshotIsDue,
  startSnapshot,
} from "./referee.ts";
import { collect, launch } from "./threaded.ts";

interface Job {
  readonly system: (engine: Engine) => number;
  readonly slice: (engine: Engine) => void;
}

const shows = ({ frame }: Engine): boolean => ((frame.running | frame.expected) & PUBLISH) !== 0;

const SWEEP: Job = {
  system: ({ sim }) => sim.sweep === "talus" ? TALUS : HYDRAULIC,
  slice: ({ sim }) => continueTick(sim),
};
const CHANGE: Job = { system: (engine) => dueChange(engine)!.system, slice: continueChange };
const REPORT: Job = { system: () => REFEREE, slice: continueReport };
const SNAPSHOT: Job = { system: () => REFEREE, slice: startSnapshot };
const MEASURE: Job = { system: () => REFEREE, slice: continueMeasuring };
const SHOW: Job = { system: () => PUBLISH, slice: continuePublishing };
const PRELUDE: Job = {
  system: (engine) => isCarving(engine) ? RIVER : HYDRAULIC,
  slice: (engine) => continuePrelude(engine, 1, shows(engine)),
};
const COLLECT: Job = { system: () => HYDRAULIC, slice: collect };
const VIEW: Job = { system: () => PUBLISH, slice: (engine) => launch(engine, 0, true) };
const TICK: Job = {
  system: PRELUDE.system,
  slice(engine) {
    const { frame, sim } = engine;
    // With no limit on the rate, ticks that take no time would never end the frame.
    const endless = frame.owed === Infinity && engine.stopAtTick === Infinity;
    const idle = endless &&
      (isAtRest(sim) && !isCarving(engine) && engine.sources.length === 0 || frame.clockHasStopped());
    continuePrelude(engine, idle ? 1 : Math.min(frame.owed + 1e-6, engine.stopAtTick - sim.tick), shows(engine));
    frame.owed = idle ? 0 : frame.owed - (engine.batch?.ticks ?? 1);
    if (sim.sweep === "hydraulic") continueTick(sim);
  },
};

/** In a busy world, measuring gets one slice in this many. */
const MEASURE_EVERY = 3;

function nextWorldJob(engine: Engine): Job | undefined {
  const { sim, frame, crew } = engine, showing = shows(engine) && isPublishing(engine) ? SHOW : undefined;
  if (sim.sweep) return SWEEP;
  if (engine.batch) return crew!.isDone() ? COLLECT : showing;
  if (engine.prelude.open) return PRELUDE;
  const present = frame.running | frame.expected;
  if (present & REFEREE && engine.referee.work) return REPORT;
  engine.referee.work = undefined;
  // Snapshots stay as they are while the world goes on, so with workers they are shown when nothing else is to be done.
  if (showing && !crew) return showing;
  if (dueChange(engine)) return CHANGE;
  if (present & REFEREE && reportIsDue(engine)) return REPORT;
  if (present & REFEREE && snapshotIsDue(engine)) return SNAPSHOT;
  const ticking = frame.owesTick() && sim.tick < engine.stopAtTick, stale = shows(engine) && isStale(engine);
  if (crew) return engine.idlers > 0 ? showing : ticking ? TICK : showing ?? (stale ? VIEW : undefined);
  return stale && (!ticking || publishIsDue(engine)) ? SHOW : ticking ? TICK : undefined;
}

function nextJob(engine: Engine): Job | undefined {
  const job = nextWorldJob(engine), { frame, referee } = engine;
  if (!isMeasuring(engine) || !((frame.running | frame.expected) & REFEREE)) return job;
  return job && referee.waited < MEASURE_EVERY - 1 ? job : MEASURE;
}

/** The bit of the system that the world is waiting for, or 0. */
export const awaitedSystem = (engine: Engine): number => nextWorldJob(engine)?.system(engine) ?? 0;

/** Works until the budget is spent, nothing is left, or the next slice belongs to a system that has not yet run. */
export function work(engine: Engine, system: number): void {
  const { frame } = engine;
  if (!frame.open) throw new Error("erosion.systems.begin must run before the other systems in each frame");
  frame.running |= system;
  frame.seen |= system;
  for (let metered = false; frame.hasRoom(); metered = true) {
    const job = nextJob(engine);
    if (!job || !(job.system(engine) & frame.running)) return;
    if (!metered) frame.resume();
    if (isMeasuring(engine)) engine.referee.waited++;
    job.slice(engine);
    frame.charge(true);
  }
}

/** Finishes the tick under way and every change that is due, whatever the budget. */
export function settle(engine: Engine): void {
  while (engine.prelude.open) continuePrelude(engine, 1, false);
  if (engine.batch) engine.crew!.finish();
  if (engine.batch) collect(engine);
  while (engine.sim.sweep) continueTick(engine.sim);
  while (engine.referee.work) continueReport(engine);
  while (dueChange(engine)) continueChange(engine);
}
