/** The plugin: one world's components and systems. */
import type { Components } from "../components/components.ts";
import { checkOptions, rule, show } from "../base/checks.ts";
import type { Point } from "../grid/grid.ts";
import { type Physics, resolvePhysics } from "../simulation/options.ts";
import { clearChanged } from "./changed.ts";
import { createEngine } from "./create_engine.ts";
import { type Engine, engines } from "./engine.ts";
import { isWorld } from "./entities.ts";
import { HYDRAULIC, PUBLISH, REFEREE, RIVER, TALUS } from "./frame.ts";
import type { Measurement } from "./measure.ts";
import { EROSION_RULES, type ErosionOptions, type PaceOptions } from "./options.ts";
import { nextBoundary } from "./queue.ts";
import type { RefereeReport } from "./referee.ts";
import { awaitedSystem, work } from "./scheduler.ts";
import { vouchForAll, watchWorld } from "./watch_world.ts";
import { followStorms } from "./water_sources.ts";

/** A bitecs system. */
export type System<W> = (world: W) => W;

/** The systems, in the order that they run in a frame. */
export interface Systems<W> {
  /** Opens the frame's budget and clears `Changed`. */
  readonly begin: System<W>;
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

export interface Erosion<W extends object = object> {
  readonly components: Components;
  readonly systems: Systems<W>;
  /** All of `systems` as one. */
  readonly system: System<W>;
  /** Ticks done. */
  readonly tick: number;
  /** The earliest tick that a change made now can take effect at: `tick`, or one more while a tick is under way. */
  readonly nextTick: number;
  /** The systems begin no tick once this many are done. `Infinity` at first. */
  stopAtTick: number;
  /** The options as last set, defaults included. */
  readonly options: Readonly<Physics & Required<PaceOptions> & { chunkSize: number; origin: Point }>;
  /** The referee's last 32 reports, oldest first. */
  readonly reports: readonly RefereeReport[];
  /** The last answer to `requestMeasure`, if there has been one. */
  readonly measurement: Measurement | undefined;
  /** Milliseconds that the systems have worked in this frame. */
  readonly spentMs: number;
}

const STOP = rule(
  "a whole number of ticks, or Infinity",
  (tick) => tick === Infinity || Number.isInteger(tick) && +tick! >= 0,
);

function beginFrame(engine: Engine, world: unknown): void {
  const { frame } = engine;
  if (world !== engine.world && isWorld(world)) throw new RangeError("these systems were made for another world");
  engine.checkWorld();
  const missing = frame.number > 0 && ~frame.seen & (TALUS | RIVER) ? awaitedSystem(engine) & ~frame.seen : 0;
  if (missing & (TALUS | RIVER)) {
    throw new Error(
      `the world is waiting for erosion.systems.${missing === TALUS ? "talus" : "river"}: add it to the frame`,
    );
  }
  frame.begin();
  clearChanged(engine);
  vouchForAll(engine);
  frame.charge(false);
}

function createSystems<W>(engine: Engine): Systems<W> {
  const working = (system: number): System<W> => (world) => (work(engine, system), world);
  return {
    begin: (world) => (beginFrame(engine, world), world),
    hydraulic: working(HYDRAULIC),
    talus: working(TALUS),
    river: working(RIVER),
    referee: working(REFEREE),
    publish(world) {
      work(engine, PUBLISH);
      if (engine.sourceEntities.size > 0) followStorms(engine);
      engine.frame.open = false;
      return world;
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
export function createErosion<W extends object>(world: W, options: ErosionOptions = {}): Erosion<W> {
  if (!isWorld(world)) {
    throw new TypeError(`the first argument must be a world from createWorld, but is ${show(world)}`);
  }
  const engine = createEngine(world, checkOptions(options, EROSION_RULES));
  const { components } = engine;
  watchWorld(engine);
  const systems = createSystems<W>(engine), inOrder = Object.values(systems);
  const erosion: Erosion<W> = {
    components,
    systems,
    system(world) {
      for (let i = 0; i < inOrder.length; i++) inOrder[i](world);
      return world;
    },
    get tick() {
      return engine.sim.tick;
    },
    get nextTick() {
      return nextBoundary(engine);
    },
    get stopAtTick() {
      return engine.stopAtTick;
    },
    set stopAtTick(tick) {
      STOP("stopAtTick", tick);
      engine.stopAtTick = tick;
    },
    get options() {
      const physics = resolvePhysics(engine.sim.physics.cellSize, engine.given);
      return Object.freeze({ ...physics, ...engine.pace, chunkSize: engine.chunkSize, origin: { ...engine.origin } });
    },
    reports: engine.referee.history,
    get measurement() {
      return engine.referee.measurement;
    },
    get spentMs() {
      return engine.frame.spent;
    },
  };
  engines.set(erosion, engine);
  return Object.freeze(erosion);
}
