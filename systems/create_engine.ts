import { pick } from "../base/checks.ts";
import { createComponents } from "../components/components.ts";
import { rockPatterns } from "../grid/noise.ts";
import { createLayout } from "../kernels/emit/layout.ts";
import { viewCount, VIEWS } from "../kernels/view.ts";
import { allocate, createArena, sharedMemory } from "../simulation/arena.ts";
import { resolvePhysics } from "../simulation/options.ts";
import { borderProgram, createSimulation, viewProgram } from "../simulation/simulation.ts";
import { Crew } from "../simulation/threads/crew.ts";
import { checkThreads } from "../simulation/threads/pool.ts";
import type { Engine } from "./engine.ts";
import { Frame } from "./frame.ts";
import { DEFAULT_PACE, type ErosionOptions, PACE_RULES, type PaceOptions } from "./options.ts";
import { createPublisher } from "./publish.ts";

/** The part of an engine that loading a save replaces. */
export type State = Omit<
  Engine,
  "world" | "components" | "pace" | "frame" | "stopAtTick" | "idlers" | "checkWorld" | "referee"
>;

export function createState(given: ErosionOptions): State {
  const { chunkSize = 128, cellSize = 1, origin = { x: 0, y: 0 }, workers = 0, maps = false } = given;
  if (workers > 0) checkThreads();
  const side = chunkSize >= 128 ? 128 : chunkSize >= 64 ? 64 : 32;
  const sim = createSimulation(
    createLayout(side, side, workers && viewCount(maps)),
    resolvePhysics(cellSize, given),
    createArena(workers ? sharedMemory() : undefined),
  );
  // Whatever is made on first use is made now, so that no frame pays for it.
  for (const prepare of [viewProgram, borderProgram, rockPatterns]) prepare(sim);
  return {
    sim,
    crew: workers > 0 ? new Crew(sim, workers) : undefined,
    batch: undefined,
    chunkSize,
    given,
    applied: given,
    origin: { ...origin },
    placed: false,
    list: [],
    loaded: new Set(),
    byEntity: new Map(),
    byKey: new Map(),
    pending: new Map(),
    promised: new Set(),
    riverEntities: new Map(),
    rivers: [],
    sources: [],
    pouring: new Set(),
    sourceEntities: new Map(),
    riverCount: 0,
    nextId: 0,
    previews: new Map(),
    flagged: [],
    spare: new Map(),
    prelude: { open: false, carving: undefined, source: 0, tile: 0 },
    queue: { changes: [], head: 0 },
    publisher: createPublisher(allocate(sim.arena, 4 * VIEWS.length * chunkSize * chunkSize)),
  };
}

export function createEngine(world: object, given: ErosionOptions): Engine {
  const pace = { ...DEFAULT_PACE, ...pick<PaceOptions>(given, PACE_RULES) };
  return {
    ...createState(given),
    world,
    components: createComponents(),
    pace,
    frame: new Frame((given.now ?? performance.now).bind(performance), pace, Boolean(given.workers)),
    stopAtTick: Infinity,
    idlers: 0,
    checkWorld: () => {},
    referee: { history: [], clock: -1, work: undefined, requests: [], waited: 0, measurement: undefined },
  };
}
