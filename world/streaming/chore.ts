/** The work of a stream between ticks and frames: watching the viewers, and getting the nearest chunk ready. */
import { query } from "npm:bitecs@^0.4.0";
import type { Work } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import type { Circle } from "../../simulation/storage/tiles.ts";
import { continueChange, dueChange, enqueue, isHeldUp } from "../changes.ts";
import { chunksOf, keyOf } from "../chunks/chunks.ts";
import { type Feature, type Live, phaseOf, stateOf } from "../live.ts";
import { chunksOutOfReach, isVacant, scheduled, STREAM_CHUNK } from "./changes.ts";
import { isWithin, placesWithin, RADIUS, viewerRule, viewersInCells } from "./reach.ts";
import { streamOf } from "./state.ts";
import { report, type Streamer, suppliedOf, supply, write } from "./supply.ts";

/** How far a world's chore has come. None of it is state. */
interface Chore {
  /** The chunks that are being got ready, by `keyOf`, each with the promise that it waits for. */
  readonly tasks: Map<number, { readonly work: Work; waiting?: Promise<unknown> }>;
  /** What the last plan went by. */
  plannedFor?: string;
  /** The places that are to be got ready, with the first to be needed last. */
  toSupply: Point[];
  /** The entities whose `Viewer` has been reported as unsound. */
  readonly unsound: Set<number>;
  hasBegun: boolean;
}

const CHORE: Feature<Chore> = {
  create: () => ({ tasks: new Map(), toSupply: [], unsound: new Set(), hasBegun: false }),
};

/** The plan is made again when a viewer has moved by about this share of a chunk. */
const REPLAN = 1 / 32;

/** Tells one landscape from another, by what its sample gave. Engines may differ in a generator's last digits. */
export function markOf({ land: { pyramid: { plan } } }: Pick<Streamer, "land">): string {
  return [plan.physics.preset, plan.physics.seed, plan.top, plan.scale.toPrecision(4)].join(" ");
}

/** Why a save does not suit a stream. */
export const ANOTHER_LANDSCAPE =
  "the world was saved on a landscape with another generator, preset, seed, scale or valleySize";
/** Another reason. */
export const NO_STORE = "the world was saved with chunks in a store, but streamLandscape was given none";

/** Whether a world has chunks in a store that its stream does not have. */
export const lacksStore = (live: Live, { store }: Pick<Streamer, "store">): boolean =>
  !store && [...streamOf(live).shelved.values()].some(({ bytes }) => !bytes);

/** Takes up a world that is new or has been loaded. */
function begin(live: Live, streamer: Streamer): void {
  const state = streamOf(live);
  if (state.landscape && state.landscape !== markOf(streamer)) {
    report(streamer, "new chunks will not fit", ANOTHER_LANDSCAPE);
  }
  if (lacksStore(live, streamer)) report(streamer, "some chunks cannot be loaded", NO_STORE);
  state.landscape ??= markOf(streamer);
  for (const shelved of state.shelved.values()) write(live, streamer, shelved);
}

/** The entities with `Viewer`. If one is unsound, the viewers stay where they were. */
function readViewers(live: Live, streamer: Streamer): readonly Circle[] {
  const { world, components: { Viewer } } = live.host.registry;
  const { unsound } = stateOf(live, CHORE);
  const usual = RADIUS.usual * live.sim.physics.cellSize;
  const viewers: Circle[] = [];
  for (const eid of query(world, [Viewer])) {
    viewers.push({ x: Viewer.x[eid], y: Viewer.y[eid], radius: Viewer.radius[eid] ?? usual });
    try {
      viewerRule(live)("Viewer", viewers.at(-1));
      unsound.delete(eid);
    } catch (cause) {
      if (!unsound.has(eid)) report(streamer, `entity ${eid} cannot be followed`, cause);
      unsound.add(eid);
      return streamOf(live).viewers;
    }
  }
  return viewers;
}

/** Outside lockstep, queues the loads that are ready and the unloads that are due. */
function queueChanges(live: Live, viewers: readonly Circle[]): void {
  const chunks = chunksOf(live);
  const queued = new Set(scheduled(live).map((place) => keyOf(chunks, place)));
  const ready = [...suppliedOf(live).values()].filter(({ ground, bytes }) => ground ?? bytes);
  const arriving = ready.filter((place) => isVacant(live, place) && isWithin(live, viewers, place, "load"));
  for (const { x, y } of [...chunksOutOfReach(live), ...arriving]) {
    if (!queued.has(keyOf(chunks, { x, y }))) enqueue(live, STREAM_CHUNK, { data: { x, y } });
  }
}

/** Works out what is to be done, if anything has changed since it last did. */
export function plan(live: Live, streamer: Streamer): void {
  const chore = stateOf(live, CHORE);
  const state = streamOf(live);
  const chunks = chunksOf(live);
  if (!chore.hasBegun) begin(live, streamer);
  chore.hasBegun = true;
  const latest = streamer.lockstep ? state.viewers : readViewers(live, streamer);
  const viewers = viewersInCells(live, latest);
  const roughly = viewers.flatMap(Object.values).map((cells) => Math.round(cells / (REPLAN * live.chunkSize)));
  const { changes, head } = live.queue;
  const waiting = streamer.lockstep ? changes.length - head : 0;
  const situation = `${roughly} ${chunks.list.length} ${chunks.pending.size} ${suppliedOf(live).size} ${waiting}`;
  if (situation === chore.plannedFor && (chore.tasks.size > 0 || chore.toSupply.length > 0 || !isHeldUp(live))) return;
  chore.plannedFor = situation;
  state.viewers = latest;
  for (const [key, place] of suppliedOf(live)) {
    if (!isWithin(live, viewers, place, "bake")) suppliedOf(live).delete(key);
  }
  const due = scheduled(live).filter((place) => isWithin(live, viewers, place, "load"));
  chore.toSupply = [...due, ...placesWithin(live, viewers, "bake", isVacant)].reverse();
  if (!streamer.lockstep) queueChanges(live, viewers);
}

/** Does a slice of getting chunks ready. Returns true if it did, or else the promises that it waits for. */
export function continueSupplying(live: Live, streamer: Streamer): true | Promise<unknown>[] {
  const chore = stateOf(live, CHORE);
  const { tasks, toSupply } = chore;
  // While a thread bakes one chunk, this one samples the generator for the next.
  while (tasks.size <= streamer.workers && toSupply.length > 0) {
    const place = toSupply.pop()!;
    const key = keyOf(chunksOf(live), place);
    const isNeeded = isVacant(live, place) && !suppliedOf(live).has(key) && !tasks.has(key);
    if (isNeeded) tasks.set(key, { work: supply(live, streamer, place, streamer.workers) });
  }
  for (const [key, task] of tasks) {
    if (task.waiting) continue;
    const { done, value } = task.work.next();
    if (done) {
      tasks.delete(key);
      chore.plannedFor = undefined;
    }
    task.waiting = value?.then(() => {
      task.waiting = undefined;
    });
    return true;
  }
  return Array.from(tasks.values(), ({ waiting }) => waiting!);
}

/** A world's `chore`. Loads and unloads count as part of it, so that `handoverMs` does not hold them back. */
export function choreOf(streamer: Streamer): (live: Live) => boolean {
  let plannedIn = -1;
  return (live) => {
    if (plannedIn !== live.host.drawnIn) {
      plannedIn = live.host.drawnIn;
      plan(live, streamer);
      return true;
    }
    const mayChange = phaseOf(live) === "between" && !live.ticking.reading && !isHeldUp(live);
    if (!mayChange || dueChange(live)?.kind.name !== STREAM_CHUNK.name) {
      return continueSupplying(live, streamer) === true;
    }
    continueChange(live);
    return true;
  };
}
