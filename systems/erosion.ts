/** The plugin: one world's components and systems. */

import { pick, rule, show } from "../base/checks.ts";
import type { Components } from "../components/components.ts";
import type { ComponentsOf } from "../components/layers.ts";
import type { Point } from "../grid/grid.ts";
import { type Checked, checkWithModel } from "../processes/model.ts";
import type { Physics } from "../processes/options.ts";
import type { OptionsOf, Process, WithProcesses } from "../processes/process.ts";
import { physicsWith } from "../simulation/simulation.ts";
import { MAX_BYTES } from "../simulation/storage/arena.ts";
import { nextBoundary } from "../world/changes.ts";
import { publisherOf } from "../world/chunks/publish.ts";
import { createLive, install } from "../world/create.ts";
import { createRegistry, isWorld, startObserving } from "../world/entities.ts";
import { bindHandle, type ErosionHandle, liveIn } from "../world/handle.ts";
import type { Host } from "../world/live.ts";
import {
  DEFAULT_PACE,
  EROSION_RULES,
  type ErosionOptions,
  PACE_RULES,
  type PaceOptions,
  STATE_RULES,
  type StateOptions,
} from "../world/options/rules.ts";
import { type Measurement, refereeOf, type RefereeReport } from "../world/referee/reports.ts";
import { createBeginSystem } from "./begin.ts";
import { createFloatingSystem } from "./floating.ts";
import { Frame } from "./frame.ts";
import { createHydraulicSystem } from "./hydraulic.ts";
import { createPublishSystem } from "./publish.ts";
import { createRefereeSystem } from "./referee.ts";
import { createRiverSystem } from "./river.ts";
import type { Context, System } from "./scheduler.ts";
import { createTalusSystem } from "./talus.ts";

/** The systems, in the order that they run in a frame. */
export interface Systems<W> {
  /** Opens the frame's budget and clears `Changed`. */
  readonly begin: System<W>;
  /** Carries the entities that have `Floating`. */
  readonly floating: System<W>;
  /** Applies queued changes and runs Mei's stages. */
  readonly hydraulic: System<W>;
  /** Runs the talus passes. */
  readonly talus: System<W>;
  /** Carves rivers. */
  readonly river: System<W>;
  /** Writes the reports in `erosion.reports`, and serves `requestMeasure`. */
  readonly referee: System<W>;
  /** Updates the chunks' arrays and sets `Changed`. */
  readonly publish: System<W>;
}

/** The plugin in one bitecs world. Every function of a live world takes it first. */
export interface Erosion<W extends object = object, P extends Process = Process> extends ErosionHandle {
  /** This world's components, with one for each of its `processes`. Their stores are for reading. */
  readonly components: Components & ComponentsOf<P>;
  /** Those that it was given. */
  readonly processes: readonly P[];
  /** The systems one by one, for a frame that puts its own between them. */
  readonly systems: Systems<W>;
  /** All of `systems` as one. */
  readonly system: System<W>;
  /** Ticks done. */
  readonly tick: number;
  /** The earliest tick that a change made now can take effect at: `tick`, or more while ticks are under way. */
  readonly nextTick: number;
  /** The systems begin no tick once this many are done. `Infinity` at first. */
  stopAtTick: number;
  /** The options as last set, defaults included. */
  readonly options: Readonly<Physics & Required<PaceOptions> & OptionsOf<P> & { chunkSize: number; origin: Point }>;
  /** The referee's last 32 reports, oldest first. */
  readonly reports: readonly RefereeReport[];
  /** The last answer to `requestMeasure`, if there has been one. */
  readonly measurement: Measurement | undefined;
  /** Milliseconds that the systems have worked in this frame. */
  readonly spentMs: number;
}

const STOP_RULE = rule(
  "a whole number of ticks, or Infinity",
  (tick) => tick === Infinity || Number.isInteger(tick) && +tick! >= 0,
);

function createContext(world: object, [model, options]: Checked<ErosionOptions>): Context {
  const { workers = 0, memoryLimit = MAX_BYTES, now = performance.now } = options;
  const pace = { ...DEFAULT_PACE, ...pick<PaceOptions>(options, PACE_RULES) };
  const ownRate = options.ticksPerSecond !== undefined;
  const registry = createRegistry(world, model);
  const host: Host = {
    registry,
    model,
    pace,
    ownRate,
    workers,
    memoryLimit,
    stopAtTick: Infinity,
    idlers: 0,
    drawnIn: 1,
  };
  const live = createLive(host, pick<StateOptions>(options, { ...STATE_RULES, ...model.rules }));
  install(host, live);
  // The staging area is set aside now, so that no frame has to grow the memory.
  publisherOf(live);

  // The plugin's observer comes before the game's, which so find the world in order.
  startObserving(registry);
  return { host, frame: new Frame(now.bind(performance), pace, workers > 0) };
}

function createSystems<W>(context: Context): Systems<W> {
  return {
    begin: createBeginSystem(context),
    floating: createFloatingSystem(context),
    hydraulic: createHydraulicSystem(context),
    talus: createTalusSystem(context),
    river: createRiverSystem(context),
    referee: createRefereeSystem(context),
    publish: createPublishSystem(context),
  };
}

function handleOf<W extends object>(context: Context): Omit<Erosion<W>, never> {
  const { host, frame } = context;
  const systems = createSystems<W>(context);
  const inOrder = Object.values(systems);
  return {
    components: host.registry.components,
    processes: host.model.added,
    systems,
    system(world) {
      for (let i = 0; i < inOrder.length; i++) inOrder[i](world);
      return world;
    },
    get tick() {
      return liveIn(host).sim.tick;
    },
    get nextTick() {
      return nextBoundary(liveIn(host));
    },
    get stopAtTick() {
      return host.stopAtTick;
    },
    set stopAtTick(tick) {
      STOP_RULE("stopAtTick", tick);
      host.stopAtTick = tick;
    },
    get options() {
      const { sim, options, chunkSize, placement } = liveIn(host);
      const physics = physicsWith(sim, options.requested);
      return Object.freeze({ ...physics, ...host.pace, chunkSize, origin: { ...placement.origin } });
    },
    get reports() {
      return refereeOf(liveIn(host)).history;
    },
    get measurement() {
      return refereeOf(liveIn(host)).measurement;
    },
    get spentMs() {
      return frame.spent;
    },
  };
}

/**
 * Makes the erosion plugin for a bitecs world. Run `erosion.system` once a frame.
 *
 * ```ts
 * const world = createWorld();
 * const erosion = createErosion(world, { cellSize: 10, budgetMs: 2 });
 * const frame = pipe(erosion.system, draw);
 * ```
 */
export function createErosion<W extends object, P extends Process = never>(
  world: W,
  options: ErosionOptions & WithProcesses<P> = {},
): Erosion<W, P> {
  if (!isWorld(world)) {
    throw new TypeError(`the first argument must be a world from createWorld, but is ${show(world)}`);
  }
  const context = createContext(world, checkWithModel<ErosionOptions>(options, EROSION_RULES));
  const erosion = Object.freeze(handleOf<W>(context)) as unknown as Erosion<W, P>;
  bindHandle(erosion, context.host);
  return erosion;
}
