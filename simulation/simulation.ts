/** A terrain's state, and the programs that advance it. `erodeGrid` and the systems both drive this. */
import type { Point } from "../grid/grid.ts";
import type { Rect } from "../grid/rect.ts";
import { borderKernel } from "../processes/water/border.ts";
import { LANES, type Layout, SETTINGS_BYTES } from "../kernels/emit/layout.ts";
import { linkProgram, type Program, type Recipe } from "../kernels/emit/program.ts";
import { BASIC_FIELDS, EXTRA, type Extra, type Features } from "../processes/state.ts";
import { viewKernel } from "../processes/view.ts";
import { allocate, type Arena, FIRST_BYTE, writeSettings } from "./storage/arena.ts";
import type { Counted } from "../kernels/expression.ts";
import { createUpstream, type Upstream } from "./frontier/upstream_state.ts";
import type { Physics } from "../processes/options.ts";
import { settingsOf } from "../processes/settings.ts";
import { createSources, type Sources } from "./sources/sources.ts";
import { type Sweep, SWEEPS } from "./schedule/sweeps.ts";
import { createTiles, type Tile, type Tiles, wake } from "./storage/tiles.ts";
import { noWater, type WaterTerms } from "./ledgers/water.ts";

/** A sweep's program for tiles away from any border, and for the rest. */
export interface Variants {
  readonly inner: Program;
  readonly border: Program;
}

/** How far the tick under way on this thread has come. */
export interface Progress {
  /** The sweep under way. There is none between ticks. */
  sweep?: Sweep;
  /** That sweep's tiles are the first `count` of these, and it has done `done` of them. */
  readonly tiles: Tile[];
  count: number;
  done: number;
  /** How many of the next tile's sources have poured. */
  poured: number;
}

/** The tiles, with the physics that moves them. */
export interface Simulation extends Tiles {
  physics: Physics;
  /** Whether it is a live world's, whose ground comes and goes. */
  readonly isLive: boolean;
  /** The extra fields in use, in slot order. */
  extras: readonly Extra[];
  /** The world cell that is this simulation's cell (0, 0), which places the rock noise. */
  anchor: Point;
  readonly sources: Sources;
  readonly upstream: Upstream;
  /** Addresses in the arena. */
  readonly settings: number;
  readonly scratch: number;
  /** Every program that it has used, by name. */
  readonly programs: Map<string, Program>;
  /** Those of the sweeps that have a kernel, for the physics and the extras in use. */
  variants: ReadonlyMap<Sweep, Variants>;
  /** Which outboxes are current: see `kernelFunction`. */
  parity: number;
  /** Ticks done. */
  tick: number;
  readonly progress: Progress;
  /** In grains. Tiles keep their own counts of the last two; this holds those of removed tiles. */
  readonly ledger: Record<"loaded" | "unloaded" | "edited" | Counted, bigint>;
  /** The water's ledger, in grains, less what the tiles hold of it. Only a live world keeps it. */
  water: WaterTerms;
}

/** The memory that a simulation takes beside its tiles. */
export const overheadBytes = (layout: Layout): number =>
  FIRST_BYTE + layout.planes + SETTINGS_BYTES + layout.scratchBytes;

/** A simulation with no ground. The arena must hold only zeros. */
export function createSimulation(
  layout: Layout,
  physics: Physics,
  { arena, isLive = false }: { arena: Arena; isLive?: boolean },
): Simulation {
  const sim: Simulation = {
    ...createTiles(arena, layout),
    physics,
    isLive,
    extras: isLive ? ["baseline"] : [],
    anchor: { x: 0, y: 0 },
    sources: createSources(),
    upstream: createUpstream(),
    settings: allocate(arena, SETTINGS_BYTES),
    scratch: allocate(arena, layout.scratchBytes),
    programs: new Map(),
    variants: new Map(),
    parity: 0,
    tick: 0,
    progress: { sweep: undefined, tiles: [], count: 0, done: 0, poured: 0 },
    ledger: { loaded: 0n, unloaded: 0n, edited: 0n, exported: 0n, uplifted: 0n },
    water: noWater(),
  };
  setPhysics(sim, physics);
  return sim;
}

function programOf(sim: Simulation, recipe: Recipe): Program {
  if (!sim.programs.has(recipe.name)) sim.programs.set(recipe.name, linkProgram(sim.arena.memory, sim.layout, recipe));
  return sim.programs.get(recipe.name)!;
}

/** The program that turns the state into the game's units. */
export function viewProgram(sim: Simulation, wall: boolean = sim.extras.includes("wall")): Program {
  const { maps } = sim.physics;
  const realTime = sim.physics.secondsPerTick !== null;
  return programOf(sim, {
    name: `view ${maps} ${wall} ${realTime}`,
    build: () => viewKernel(maps, { wall, realTime }),
  });
}

/** The program that keeps the edge of the ground in order. */
export const borderProgram = (sim: Simulation): Program =>
  programOf(sim, { name: `border ${sim.physics.border}`, build: () => borderKernel(sim.physics.border === "open") });

const WALLS = SWEEPS.find(({ name }) => name === "walls")!;

/** The program that finds thin walls. */
export const wallsProgram = (sim: Simulation): Program => sim.variants.get(WALLS)!.border;

/** The extras in use, and some more. */
function extrasWith(sim: Simulation, more: readonly Extra[]): Extra[] {
  return (Object.keys(EXTRA) as Extra[]).filter((extra) => sim.extras.includes(extra) || more.includes(extra));
}

/** What the kernels are built with, for some physics and more extras. */
export function featuresOf(sim: Simulation, physics: Physics, more: readonly Extra[] = []): Omit<Features, "border"> {
  return {
    ...Object.fromEntries(extrasWith(sim, more).filter((extra) => extra !== "baseline").map((extra) => [extra, true])),
    sea: physics.seaLevel !== null,
    strata: physics.strata > 0,
    realTime: physics.secondsPerTick !== null,
    metered: sim.isLive,
    // Under rain nothing rests, so there is no need to watch for it.
    watched: physics.rain === 0,
  };
}

/**
 * Assembles the sweeps for some physics and more extras. That takes some milliseconds the first time, so the call that
 * queues a change does it, and the frame that applies the change does not.
 */
export function assembleSweeps(sim: Simulation, physics: Physics, more: readonly Extra[] = []): Map<Sweep, Variants> {
  const shared = featuresOf(sim, physics, more);
  const variants = new Map<Sweep, Variants>();
  for (const sweep of SWEEPS) {
    const { name, kernel } = sweep;
    if (!kernel || sweep.every(physics) === 0) continue;
    const variant = (features: Features): Program =>
      programOf(sim, { name: name + JSON.stringify(features), build: () => kernel(features) });
    variants.set(sweep, { inner: variant({ ...shared, border: false }), border: variant({ ...shared, border: true }) });
  }
  return variants;
}

/** Assembles what some more extras will need, unless they are all in use. */
export function prepareExtras(sim: Simulation, more: readonly Extra[]): void {
  if (more.some((extra) => !sim.extras.includes(extra))) assembleSweeps(sim, sim.physics, more);
  if (more.includes("wall")) viewProgram(sim, true);
}

function rebuildSweeps(sim: Simulation, more: readonly Extra[]): void {
  sim.extras = extrasWith(sim, more);
  sim.fields = [...BASIC_FIELDS, ...sim.extras.map((extra) => EXTRA[extra])];
  sim.variants = assembleSweeps(sim, sim.physics);
}

/** Starts to use some extra fields, between sweeps. This alone changes no result. */
export function useExtras(sim: Simulation, more: readonly Extra[]): void {
  if (more.some((extra) => !sim.extras.includes(extra))) rebuildSweeps(sim, more);
}

/** Changes the physics, between ticks. If the sea's level may change under loaded ground, use `changePhysics`. */
export function setPhysics(sim: Simulation, physics: Physics): void {
  sim.physics = physics;
  rebuildSweeps(sim, physics.secondsPerTick === null ? ["rise"] : ["rise", "crest"]);
  writeSettings(sim.arena, sim.settings, settingsOf(physics));
  for (const tile of sim.list) wake(sim, tile);
}

/** Some cells of a tile as a program takes them: from the tile's corner, and widened to whole vectors. */
export function extentOf(tile: Tile, { x, y, columns, rows }: Rect): Rect {
  const left = (x - tile.x) & -LANES;
  const right = (x - tile.x + columns + LANES - 1) & -LANES;
  return { x: left, y: y - tile.y, columns: right - left, rows };
}

/** Runs a program over some cells of a tile, and up to three more on either side. See `kernelFunction` for the result. */
export function runProgram(sim: Simulation, program: Program, tile: Tile, cells: Rect): number {
  const { x, y, columns, rows } = extentOf(tile, cells);
  return program.run(tile.address | 0, sim.scratch, sim.settings, sim.parity, x, y, columns, rows);
}
