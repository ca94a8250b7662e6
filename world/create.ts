/** The beginning and the end of the state that a save holds. */
import { checkThreads } from "../base/workers.ts";
import { rockPatterns } from "../grid/noise.ts";
import { resolvePhysics } from "../processes/model.ts";
import { createSimulation } from "../simulation/simulation.ts";
import { createArena, createSharedArena } from "../simulation/storage/arena.ts";
import { layoutOf } from "../simulation/storage/contents.ts";
import { Team } from "../simulation/threads/team.ts";
import { disband } from "../simulation/threads/waiting.ts";
import { createEntities, retire } from "./entities.ts";
import type { Host, Live } from "./live.ts";
import { DEFAULT_PACE, type StateOptions } from "./options/rules.ts";

const DEFAULT_CHUNK_SIZE = 128;
/** A world's tiles are the first of these that fits in a chunk, or else the last. */
const TILE_SIDES = [128, 64, 32];

/** A world with no ground, at tick 0. The options must have been checked. */
export function createLive(host: Host, options: StateOptions): Live {
  const { model, workers, memoryLimit } = host;
  const { chunkSize = DEFAULT_CHUNK_SIZE, cellSize = 1, origin = { x: 0, y: 0 } } = options;
  const kind = { model, physics: resolvePhysics(cellSize, options, model), isLive: true };
  if (workers > 0) checkThreads();
  const side = TILE_SIDES.find((side) => side <= chunkSize) ?? TILE_SIDES.at(-1)!;
  const arena = workers > 0 ? createSharedArena(memoryLimit) : createArena(undefined, memoryLimit);
  const sim = createSimulation(kind, layoutOf(kind, side, workers > 0), arena);
  // Whatever is made on first use is made now, so that no frame pays for it.
  rockPatterns();
  return {
    host,
    sim,
    chunkSize,
    options: { requested: options, applied: options },
    placement: { origin: { ...origin }, settled: false },
    queue: { changes: [], head: 0 },
    ticking: { team: workers > 0 ? new Team(sim, workers) : undefined, services: new Set() },
    entities: createEntities(host.registry),
    features: new Map(),
    nextId: 0,
    edition: {},
  };
}

/** Makes a state the one that its world runs, or leaves the world with none. */
export function install(host: Host, live: Live | undefined): void {
  host.live = live;
  if (!live || host.ownRate) return;
  const { secondsPerTick } = live.sim.physics;
  host.pace.ticksPerSecond = secondsPerTick === null ? DEFAULT_PACE.ticksPerSecond : 1 / secondsPerTick;
}

/** Ends a world's state, retires its entities, and puts another in its place if one is given. The caller announces them. */
export function closeLive(live: Live, successor?: Live): void {
  install(live.host, successor);
  disband(live.ticking.team);
  for (const [feature, state] of live.features) feature.closed?.(state, successor);
  for (const entity of [...live.entities.all]) retire(live.entities, entity);
}
