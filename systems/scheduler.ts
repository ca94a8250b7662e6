/**
 * Decides what the next slice of work is. There is one order of work, whatever the budget:
 *
 *     changes that are due -> referee -> publish -> carving -> each sweep of the tick -> ...
 *
 * A system lets its own kind of work start, and carries on with that of the systems before it in the frame, so several
 * ticks can fit into one frame. Measuring a snapshot needs nothing of the world, so it takes turns with all of these.
 */
import { isUnweighed, weighNext } from "../simulation/frontier/upstream.ts";
import { isAtRest } from "../simulation/schedule/tick.ts";
import { continueAssembling } from "../simulation/simulation.ts";
import { continueChange, dueChange, isHeldUp } from "../world/changes.ts";
import { continuePublishing, isPublishing, isStale, publisherOf } from "../world/chunks/publish.ts";
import { announce, hasNews } from "../world/entities.ts";
import { liveIn } from "../world/handle.ts";
import { type Host, type Live, phaseOf } from "../world/live.ts";
import { type MeasureRequest, refereeOf, report, reportIsDue } from "../world/referee/reports.ts";
import { beginTick, continueReading, continueTick, isCarvingDue, launchBatch } from "../world/ticking/ticks.ts";
import { type Frame, SYSTEM, TICK_TOLERANCE } from "./frame.ts";

/** A bitecs system. */
export type System<W> = (world: W) => W;

/** What the systems of one world share. */
export interface Context {
  readonly host: Host;
  readonly frame: Frame;
}

/** A kind of work: the system that must have run for it to go on, and how to do a slice of it. */
interface Job {
  readonly system: (live: Live) => number;
  readonly slice: (live: Live, frame: Frame) => void;
}

/** A world that is behind publishes no more often than this, in ticks, to leave most of the budget for erosion. */
const PUBLISH_EVERY = 8;
/** In a busy world, measuring gets one slice in this many. */
const MEASURE_EVERY = 3;

function systemOfPhase(live: Live): number {
  const { model, progress: { sweep } } = live.sim;
  if (phaseOf(live) === "carving") return SYSTEM.river;
  return SYSTEM[model.sweeps[sweep!]?.system ?? "hydraulic"];
}

const firstRequest = (live: Live): MeasureRequest | undefined => refereeOf(live).requests.at(0);

const CHANGE: Job = { system: (live) => SYSTEM[dueChange(live)!.kind.system ?? "hydraulic"], slice: continueChange };

const CONTINUE_TICK: Job = {
  system: systemOfPhase,
  slice: (live, frame) => continueTick(live, frame.has(SYSTEM.publish)),
};

const BEGIN_TICK: Job = {
  system: (live) => isCarvingDue(live) ? SYSTEM.river : SYSTEM.hydraulic,
  slice(live, frame): void {
    const { sim, host: { stopAtTick }, ticking } = live;
    // With no limit on the rate, ticks that take no time would never end the frame.
    const isEndless = frame.owed === Infinity && stopAtTick === Infinity;
    const isLast = isEndless && (isAtRest(sim) && !isCarvingDue(live) || frame.clockHasStopped());
    const wanted = isLast ? 1 : Math.min(frame.owed + TICK_TOLERANCE, stopAtTick - sim.tick);
    beginTick(live, wanted, frame.has(SYSTEM.publish));
    frame.owed = isLast ? 0 : frame.owed - (ticking.batch?.ticks ?? 1);
    if (phaseOf(live) === "sweeping" && systemOfPhase(live) === SYSTEM.hydraulic) CONTINUE_TICK.slice(live, frame);
  },
};

/** Beginning a tick would do all of this at once. */
const WEIGH: Job = { system: () => SYSTEM.hydraulic, slice: ({ sim }) => weighNext(sim) };

const tickJob = ({ sim }: Live): Job => isUnweighed(sim) ? WEIGH : BEGIN_TICK;

const READ: Job = { system: () => SYSTEM.referee, slice: continueReading };

const REPORT: Job = {
  system: READ.system,
  slice(live): void {
    live.ticking.reading = report(live);
    continueReading(live);
  },
};

const MEASURE: Job = { system: READ.system, slice: (live) => firstRequest(live)!.slice(live) };

const PUBLISH: Job = {
  system: () => SYSTEM.publish,
  slice(live, frame): void {
    frame.publishedIn = frame.number;
    continuePublishing(live);
  },
};

const TAKE_SNAPSHOTS: Job = { system: PUBLISH.system, slice: (live) => launchBatch(live, 0, true) };

/** What must be done at a boundary between ticks before the next tick, if anything. */
function jobAtBoundary(live: Live, frame: Frame): Job | undefined {
  if (dueChange(live)) return CHANGE;
  if (!frame.has(SYSTEM.referee)) return undefined;
  if (reportIsDue(live)) return REPORT;
  const request = firstRequest(live);
  return request && !request.isCopied ? MEASURE : undefined;
}

const wantsTick = ({ sim, host }: Live, frame: Frame): boolean => frame.owesTick() && sim.tick < host.stopAtTick;
const isInRound = (live: Live, frame: Frame): boolean => frame.has(SYSTEM.publish) && isPublishing(live);
const wantsRound = (live: Live, frame: Frame): boolean => frame.has(SYSTEM.publish) && isStale(live);

/** Between ticks, on one thread. The world stands still while a round reads it. */
function jobAlone(live: Live, frame: Frame): Job | undefined {
  if (isInRound(live, frame)) return PUBLISH;
  const job = jobAtBoundary(live, frame);
  if (job) return job;
  if (!wantsTick(live, frame)) return wantsRound(live, frame) ? PUBLISH : undefined;
  const isOverdue = live.sim.tick >= publisherOf(live).tick + PUBLISH_EVERY && frame.publishedIn !== frame.number;
  return isOverdue && wantsRound(live, frame) ? PUBLISH : tickJob(live);
}

/** Between ticks, with workers. Snapshots stay as they are while the world goes on, so a round waits for spare time. */
function jobWithWorkers(live: Live, frame: Frame): Job | undefined {
  const job = jobAtBoundary(live, frame);
  if (job) return job;
  const mayLaunch = live.host.idlers === 0;
  if (mayLaunch && wantsTick(live, frame)) return tickJob(live);
  if (isInRound(live, frame)) return PUBLISH;
  return mayLaunch && wantsRound(live, frame) ? TAKE_SNAPSHOTS : undefined;
}

function nextWorldJob(live: Live, frame: Frame): Job | undefined {
  const { ticking } = live;
  const phase = phaseOf(live);
  if (phase === "workers" && !ticking.team!.isDone()) return isInRound(live, frame) ? PUBLISH : undefined;
  if (phase !== "between") return CONTINUE_TICK;
  // A read that its system is no longer there to finish is dropped, or it would hold the world for ever.
  if (!frame.has(SYSTEM.referee)) ticking.reading = undefined;
  if (ticking.reading) return READ;
  if (isHeldUp(live)) return isInRound(live, frame) || !ticking.team && wantsRound(live, frame) ? PUBLISH : undefined;
  return ticking.team ? jobWithWorkers(live, frame) : jobAlone(live, frame);
}

function nextJob(live: Live, frame: Frame): Job | undefined {
  const job = nextWorldJob(live, frame);
  if (!firstRequest(live)?.isCopied || !frame.has(SYSTEM.referee)) return job;
  return job && frame.sinceMeasuring < MEASURE_EVERY - 1 ? job : MEASURE;
}

/** The bit of the system that the world is waiting for, or 0. */
export const awaitedSystem = (live: Live, frame: Frame): number => nextWorldJob(live, frame)?.system(live) ?? 0;

/** Works until the budget is spent, nothing is left, or the next slice belongs to a system that has not yet run. */
export function work({ host, frame }: Context, system: number): void {
  if (!frame.open) throw new Error("erosion.systems.begin must run before the other systems in each frame");
  frame.running |= system;
  frame.seen |= system;
  for (let isMetered = false; frame.hasRoom(); isMetered = true) {
    // An observer may have loaded a save since the last slice.
    const live = liveIn(host);
    const job = nextJob(live, frame);
    if (!job || !(job.system(live) & frame.running)) return;
    if (!isMetered) frame.resume();
    frame.sinceMeasuring = job === MEASURE ? 0 : frame.sinceMeasuring + 1;
    job.slice(live, frame);
    if (hasNews(live.entities)) announce(live.entities);
    frame.charge(true);
  }
}

/** Does a slice of the work that the state does not depend on, and says whether there was any. */
function continueChores(host: Host): boolean {
  const live = liveIn(host);
  const [key] = live.sim.ahead.keys();
  if (key) continueAssembling(live.sim, key);
  return key !== undefined || (host.chore?.(live) ?? false);
}

/** Works at the world's chores until a share of `budgetMs` is spent. With `always`, it does a slice whatever the budget. */
export function doChores({ host, frame }: Context, { share, always }: { share: number; always?: boolean }): void {
  if (!frame.open || !host.chore && !host.live?.sim.ahead.size) return;
  frame.resume();
  for (let more = always || frame.hasRoomForChore(share); more; more &&= frame.hasRoomForChore(share)) {
    const { entities } = liveIn(host);
    more = continueChores(host);
    if (hasNews(entities)) announce(entities);
    frame.chargeChore();
  }
}

/** A system that does nothing but its share of the work. */
export const workingSystem = <W>(context: Context, system: number): System<W> => (world) => {
  work(context, system);
  return world;
};
