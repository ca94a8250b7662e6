/** A terrain's state, and the programs that advance it. `erodeGrid` and the systems both drive this. */
import type { Point } from "../grid/grid.ts";
import type { Rect } from "../grid/rect.ts";
import { borderKernel } from "../kernels/border.ts";
import { LANES, type Layout, SETTINGS_BYTES } from "../kernels/emit/layout.ts";
import { linkProgram, type Program, type Recipe } from "../kernels/emit/program.ts";
import { hydraulicKernel } from "../kernels/hydraulic.ts";
import { BASIC_FIELDS, EXTRA, type Extra, type Features } from "../kernels/state.ts";
import { talusKernel } from "../kernels/talus.ts";
import { viewKernel } from "../kernels/view.ts";
import { allocate, type Arena, createArena, FIRST_BYTE, writeSettings } from "./arena.ts";
import { type Physics, settingsOf } from "./options.ts";
import { createTiles, type Tile, type Tiles, wake } from "./tiles.ts";

export type Sweep = "hydraulic" | "talus";

/** A sweep's program for tiles away from any border, and for the rest. */
export type Variants = readonly [inner: Program, border: Program];

export interface Simulation extends Tiles {
  physics: Physics;
  /** The extra fields in use, in slot order. */
  extras: readonly Extra[];
  /** The world cell that is this simulation's cell (0, 0), which places the rock noise. */
  anchor: Point;
  /** Addresses in the arena. */
  readonly settings: number;
  readonly scratch: number;
  readonly programs: Map<string, Program>;
  sweeps: Record<Sweep, Variants>;
  /** Which outboxes are current: see `kernelFunction`. */
  parity: number;
  /** Ticks done. */
  tick: number;
  /** The sweep under way, or `null` between ticks. */
  sweep: Sweep | null;
  /** That sweep's tiles are the first `jobCount` of these, and it has done `jobsDone`. */
  readonly jobs: Tile[];
  jobCount: number;
  jobsDone: number;
  /** In grains. Tiles keep their own exports; this holds those of removed tiles. */
  readonly ledger: { loaded: bigint; unloaded: bigint; edited: bigint; exported: bigint };
}

/** The memory that a simulation takes beside its tiles. */
export const overheadBytes = (layout: Layout): number =>
  FIRST_BYTE + 2 * layout.planes + SETTINGS_BYTES + layout.scratchBytes;

/** The arena must hold only zeros. */
export function createSimulation(layout: Layout, physics: Physics, arena: Arena = createArena()): Simulation {
  const sim: Simulation = {
    ...createTiles(arena, layout),
    physics,
    extras: [],
    anchor: { x: 0, y: 0 },
    settings: allocate(arena, SETTINGS_BYTES),
    scratch: allocate(arena, layout.scratchBytes),
    programs: new Map(),
    sweeps: {} as Record<Sweep, Variants>,
    parity: 0,
    tick: 0,
    sweep: null,
    jobs: [],
    jobCount: 0,
    jobsDone: 0,
    ledger: { loaded: 0n, unloaded: 0n, edited: 0n, exported: 0n },
  };
  setPhysics(sim, physics);
  return sim;
}

function programOf(sim: Simulation, recipe: Recipe): Program {
  if (!sim.programs.has(recipe.name)) sim.programs.set(recipe.name, linkProgram(sim.arena.memory, sim.layout, recipe));
  return sim.programs.get(recipe.name)!;
}

const VIEW_RECIPES: Recipe[] = [false, true].map((maps) => ({ name: `view ${maps}`, build: () => viewKernel(maps) }));
export const viewProgram = (sim: Simulation): Program => programOf(sim, VIEW_RECIPES[+sim.physics.maps]);

export const borderProgram = (sim: Simulation): Program =>
  programOf(sim, { name: `border ${sim.physics.border}`, build: () => borderKernel(sim.physics.border === "open") });

/** The extras in use, with those that some physics needs and some more. */
function extrasWith(sim: Simulation, { maps, looseness }: Physics, more: readonly Extra[]): Extra[] {
  const wanted: Extra[] = [...sim.extras, ...more, ...maps || looseness > 1 ? ["deposits", "wear"] as const : []];
  return (Object.keys(EXTRA) as Extra[]).filter((extra) => wanted.includes(extra));
}

/** What the kernels are built with, for some physics and more extras. */
export function featuresOf(sim: Simulation, physics: Physics, more: readonly Extra[] = []): Omit<Features, "border"> {
  return {
    ...Object.fromEntries(extrasWith(sim, physics, more).map((extra) => [extra, true])),
    sea: physics.seaLevel !== null,
    strata: physics.strata > 0,
    loose: physics.looseness > 1,
    // Under rain nothing rests, so there is no need to watch for it.
    watched: physics.rain === 0,
  };
}

/** Assembles the sweeps for some physics and more extras, which takes some milliseconds the first time. */
export function sweepsFor(sim: Simulation, physics: Physics, more: readonly Extra[] = []): Record<Sweep, Variants> {
  const shared = featuresOf(sim, physics, more);
  const variants = (name: Sweep, build: typeof talusKernel): Variants => {
    const variant = (features: Features): Program =>
      programOf(sim, { name: name + JSON.stringify(features), build: () => build(features) });
    return [variant({ ...shared, border: false }), variant({ ...shared, border: true })];
  };
  return { hydraulic: variants("hydraulic", hydraulicKernel), talus: variants("talus", talusKernel) };
}

/** Starts to use some extra fields, between sweeps. This alone changes no result. */
export function useExtras(sim: Simulation, more: readonly Extra[]): void {
  sim.extras = extrasWith(sim, sim.physics, more);
  sim.fields = [...BASIC_FIELDS, ...sim.extras.map((extra) => EXTRA[extra])];
  sim.sweeps = sweepsFor(sim, sim.physics);
}

/** Between ticks only. */
export function setPhysics(sim: Simulation, physics: Physics): void {
  sim.physics = physics;
  useExtras(sim, []);
  writeSettings(sim.arena, sim.settings, settingsOf(physics));
  for (const tile of sim.list) wake(sim, tile);
}

/** Some cells of a tile as a program takes them: from the tile's corner, and widened to whole vectors. */
export function extentOf(
  tile: Tile,
  { x, y, columns, rows }: Rect,
): [x: number, y: number, columns: number, rows: number] {
  const left = x - tile.x & -LANES;
  return [left, y - tile.y, x - tile.x + columns - left + LANES - 1 & -LANES, rows];
}

/** Runs a program over some cells of a tile, and up to three more on either side. See `kernelFunction` for the result. */
export function runProgram(sim: Simulation, program: Program, tile: Tile, cells: Rect): number {
  const extent = extentOf(tile, cells);
  return program.run(
    tile.address | 0,
    sim.scratch,
    sim.settings,
    sim.parity,
    extent[0],
    extent[1],
    extent[2],
    extent[3],
  );
}
