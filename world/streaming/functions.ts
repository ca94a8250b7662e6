/** The calls that play a world on an endless landscape. */
import { landOf, type Landscape } from "../../bake/endless/landscape.ts";
import { anObject, arrayOf, checkOptions } from "../../base/checks.ts";
import { completeAsync, type Work } from "../../base/work.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { MASKS } from "../../simulation/storage/layers.ts";
import type { Circle } from "../../simulation/storage/tiles.ts";
import { dueChange, submit, type Timing } from "../changes.ts";
import { publishAll } from "../chunks/publish.ts";
import { announce } from "../entities.ts";
import { type ErosionHandle, liveIn, liveOf } from "../handle.ts";
import type { Host, Live } from "../live.ts";
import { planPlacement, settlePlacement } from "../placement.ts";
import { settle } from "../ticking/ticks.ts";
import { isVacant, MOVE_VIEWERS } from "./changes.ts";
import { ANOTHER_LANDSCAPE, choreOf, continueSupplying, lacksStore, markOf, NO_STORE, plan } from "./chore.ts";
import { UNSEEN } from "./leaving.ts";
import { STREAM_RULES, type StreamOptions } from "./options.ts";
import { placesWithin, RADIUS, viewersInCells } from "./reach.ts";
import { streamOf } from "./state.ts";
import { type Streamer, streamers } from "./supply.ts";

/** A landscape that a world is playing on. It goes on through `loadTerrain`, until the world is disposed of. */
export interface Stream {
  /** How many chunks within the viewers' radii are not loaded yet. */
  readonly missing: number;
  /** The keys in the store that the world needs now. A save needs those that it had when it was made. */
  readonly keys: string[];
  /**
   * Works outside the frame budget until the viewers have their ground and the store has every chunk, as for a loading
   * screen or a test. In lockstep the chunks are then ready, and still land at their ticks.
   */
  ready(): Promise<void>;
}

const LEAD_TICKS = 30;

function checkWorld(live: Live, landscape: Landscape): void {
  const { physics } = live.sim;
  const { origin } = live.placement;
  const saved = streamOf(live).landscape;
  const mark = markOf({ land: landOf(landscape) });
  const advice = "give landscape.options to createErosion";
  if (streamers.has(live.host)) throw new Error("this world already streams a landscape");
  if (saved && saved !== mark) throw new RangeError(ANOTHER_LANDSCAPE);
  const { cellSize } = landscape.options;
  if ((live.placement.settled || live.options.applied.cellSize) && physics.cellSize !== cellSize) {
    throw new RangeError(`the landscape's cellSize is ${cellSize}, but the world's is ${physics.cellSize}: ${advice}`);
  }
  const lacking = landscape.options.processes?.find((process) => !live.sim.model.added.some((own) => own === process));
  if (lacking) {
    throw new RangeError(`the landscape has the process "${lacking.name}", but the world does not: ${advice}`);
  }
  if (physics.border !== "open") throw new RangeError(`to stream, border must be "open", but is "${physics.border}"`);
  if (origin.x !== 0 || origin.y !== 0) {
    throw new RangeError(`to stream, the world's origin must be (0, 0), but is (${origin.x}, ${origin.y})`);
  }
  if (landscape.options.seaLevel !== null && (live.options.requested.seaLevel ?? null) === null) {
    throw new RangeError(`the landscape has a sea at ${landscape.options.seaLevel}, but the world has none: ${advice}`);
  }
}

function* catchingUp(host: Host, streamer: Streamer): Work {
  while (host.live) {
    plan(host.live, streamer);
    settle(host.live);
    announce(host.live.entities);
    const { live } = host;
    if (!live) return;
    plan(live, streamer);
    let isDone = !dueChange(live);
    while (host.live === live) {
      const step = continueSupplying(live, streamer);
      if (step !== true && step.length === 0) break;
      isDone = false;
      yield step === true ? undefined : Promise.race(step);
    }
    if (isDone) break;
  }
  yield Promise.all(streamer.writes);
  if (!host.live) return;
  settle(host.live);
  publishAll(host.live);
  announce(host.live.entities);
}

/**
 * Keeps the chunks of a landscape loaded around the entities that have `Viewer`, nearest first and within the frame
 * budget. Chunks that fall out of reach are stored if they have changed, and are otherwise made again when next needed.
 *
 * ```ts
 * const erosion = createErosion(world, landscape.options);
 * await streamLandscape(erosion, landscape).ready();
 * ```
 */
export function streamLandscape(
  erosion: ErosionHandle,
  landscape: Landscape,
  options: StreamOptions = {},
): Stream {
  const live = liveOf(erosion);
  const { host } = live;
  const land = landOf(landscape);
  const given = checkOptions(options, STREAM_RULES);
  checkWorld(live, landscape);
  if (lacksStore(live, given)) throw new RangeError(NO_STORE);
  const placement = planPlacement(live, { cellSize: land.generator.cellSize });
  settlePlacement(live, placement);
  prepareExtras(live.sim, ["inflow", ...MASKS.filter((name) => land.generator[name])]);
  const streamer: Streamer = {
    storeDepth: UNSEEN * placement.physics.cellSize / placement.physics.verticalScale,
    workers: 1,
    lockstep: false,
    leadTicks: LEAD_TICKS,
    onError: console.error,
    ...given,
    land,
    seaLevel: landscape.options.seaLevel,
    writes: new Set(),
  };
  streamers.set(host, streamer);
  host.lockstepTerms = streamer.lockstep ? `${streamer.leadTicks} ${streamer.storeDepth}` : undefined;
  streamOf(live).terms = host.lockstepTerms;
  live.edition = {};
  host.chore = choreOf(streamer);
  return {
    get missing(): number {
      const live = liveIn(host);
      plan(live, streamer);
      return placesWithin(live, viewersInCells(live, streamOf(live).viewers), "seen", isVacant).length;
    },
    get keys(): string[] {
      return Array.from(streamOf(liveIn(host)).shelved.values(), ({ key }) => key);
    },
    ready: () => completeAsync(catchingUp(host, streamer)),
  };
}

/** Tells a stream in lockstep where all of its viewers are, in world units. `radius` is 256 cells by default. */
export function moveViewers(
  erosion: ErosionHandle,
  viewers: readonly (Omit<Circle, "radius"> & Partial<Circle>)[],
  timing?: Timing,
): void {
  const live = liveOf(erosion);
  const streamer = streamers.get(live.host);
  if (!streamer?.lockstep) throw new Error("moveViewers needs streamLandscape with lockstep: true; or else use Viewer");
  arrayOf(anObject)("viewers", viewers);
  const circles = viewers.map(({ x, y, radius = RADIUS.usual * live.sim.physics.cellSize }) => ({ x, y, radius }));
  submit(live, MOVE_VIEWERS, { data: { viewers: circles, leadTicks: streamer.leadTicks }, timing });
}
