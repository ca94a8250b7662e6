/** Every change to a world waits in a queue for a boundary between ticks, and takes effect in the order it was made. */
import { checkOptions, count, type Rules } from "../base/checks.ts";
import { announce } from "./entities.ts";
import { type ChangeKind, type ChangeName, type Live, phaseOf, type Queue, type Queued } from "./live.ts";

/** When a change takes effect. Every function that changes a world takes this last. */
export interface Timing {
  /** Takes effect when exactly this many ticks are done. By default, at the next boundary between ticks. */
  atTick?: number;
}

/** The rules of `Timing`. */
export const TIMING_RULES: Rules<Timing> = { atTick: count };

/** The first boundary that a change made now can reach. */
export function nextBoundary(live: Live): number {
  if (phaseOf(live) === "between" || phaseOf(live) === "serving") return live.sim.tick;
  return live.sim.tick + (live.ticking.batch?.ticks ?? 1);
}

/** The tick at which a change takes effect. `after` is that of an earlier change that it must follow. */
export function tickOf(live: Live, timing: Timing = {}, after: number = 0): number {
  const earliest = Math.max(nextBoundary(live), after);
  const { atTick = earliest } = checkOptions(timing, TIMING_RULES);
  if (atTick >= earliest) return atTick;
  const why = after > atTick
    ? "an earlier change here takes effect then"
    : "the world has passed earlier ticks; hold it with stopAtTick";
  throw new RangeError(`atTick must be ${earliest} or later (${why}), but is ${atTick}`);
}

/** One timing, for a change that can name its tick in its own options as well as last. */
export function eitherTiming(own: Timing, last: Timing = {}): Timing {
  const { atTick = own.atTick } = checkOptions(last, TIMING_RULES);
  return { atTick };
}

const rankOf = ({ tick, kind }: Queued): number => kind.goesFirst ? tick : tick + 0.5;

function insert({ changes, head, work }: Queue, change: Queued): void {
  let low = work ? head + 1 : head;
  let high = changes.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rankOf(changes[middle]!) > rankOf(change)) high = middle;
    else low = middle + 1;
  }
  changes.splice(low, 0, change);
}

function noteChange(live: Live, name: ChangeName): void {
  if (name !== "edit" && name !== "undo") live.edition = {};
}

/** A change that has joined the queue. */
export interface Accepted<Shown> {
  readonly tick: number;
  /** What its preview returned. */
  readonly shown: Shown;
}

/** Checks a change, previews it and queues it. bitecs hears of it at the next `announce`. */
export function enqueue<Data, Shown>(
  live: Live,
  kind: ChangeKind<ChangeName, Data, Shown>,
  { data, timing }: { data: Data; timing?: Timing },
): Accepted<Shown> {
  kind.check(live, data);
  const tick = tickOf(live, timing, kind.after?.(live, data));
  const shown = kind.preview(live, data, tick);
  noteChange(live, kind.name);
  insert(live.queue, { tick, kind, data, shown });
  return { tick, shown };
}

/** `enqueue`, and then `announce`: all that most of the public functions have to do. */
export function submit<Data, Shown>(
  live: Live,
  kind: ChangeKind<ChangeName, Data, Shown>,
  change: { data: Data; timing?: Timing },
): Accepted<Shown> {
  const accepted = enqueue(live, kind, change);
  announce(live.entities);
  return accepted;
}

/** Makes sure that an id is never given out again. */
export function claimId(live: Live, id: number): void {
  live.nextId = Math.max(live.nextId, id + 1);
}

/** The changes that have not taken effect, in order. */
export const waitingChanges = ({ queue }: Live): Queued[] => queue.changes.slice(queue.head) as Queued[];

/** Drops the changes of one kind to the thing with some id that wait for a later tick than a new one, which overrules them. */
export function overrule({ queue }: Live, name: ChangeName, { id, tick }: { id: number; tick: number }): void {
  for (let i = queue.changes.length - 1; i >= queue.head && queue.changes[i]!.tick > tick; i--) {
    const { kind, data } = queue.changes[i]!;
    if (kind.name === name && (data as { id: number }).id === id) queue.changes.splice(i, 1);
  }
}

/** Makes every waiting change due at the next boundary, but those of the options, which belong to no ground. */
export function bringForward(live: Live): void {
  const tick = nextBoundary(live);
  const changes = waitingChanges(live).map((change) =>
    change.kind.name === "options" ? change : { ...change, tick: Math.min(change.tick, tick) }
  );
  live.queue.changes = changes.sort((a, b) => a.tick - b.tick);
  live.queue.head = 0;
  for (const [feature, state] of live.features) feature.broughtForward?.(live, state);
}

/** The change that is to take effect first. */
export function nextChange({ queue }: Live): Queued | undefined {
  return queue.head < queue.changes.length ? queue.changes[queue.head] : undefined;
}

/** The first change, if the world has reached its tick. */
export function dueChange(live: Live): Queued | undefined {
  const change = nextChange(live);
  return change && change.tick <= live.sim.tick ? change : undefined;
}

/** Whether a change is due that cannot begin yet. */
export function isHeldUp(live: Live, hurry: boolean = false): boolean {
  const change = dueChange(live);
  return !live.queue.work && (change?.kind.waits?.(live, change.data, hurry) ?? false);
}

function dropFirst(queue: Queue): void {
  queue.work = undefined;
  queue.changes[queue.head] = undefined;
  queue.head++;
  if (2 * queue.head < queue.changes.length) return;
  queue.changes.splice(0, queue.head);
  queue.head = 0;
}

/** Does a slice of the first change. */
export function continueChange(live: Live): void {
  const { queue } = live;
  const { kind, data, shown } = nextChange(live)!;
  noteChange(live, kind.name);
  queue.work ??= kind.apply(live, data, shown) ?? undefined;
  if (!queue.work || queue.work.next().done) dropFirst(queue);
}
