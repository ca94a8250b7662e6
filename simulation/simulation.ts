/** A terrain's state, and the programs that advance it. `erodeGrid` and the systems both drive this. */
import { complete, type Work } from "../base/work.ts";
import type { Point } from "../grid/grid.ts";
import type { Rect } from "../grid/rect.ts";
import { aligned, LANES, type Layout } from "../kernels/emit/layout.ts";
import type { Program } from "../kernels/emit/program.ts";
import { resolvePhysics, settingsOf } from "../processes/model.ts";
import type { Physics, PhysicsOptions, TerrainOptions } from "../processes/options.ts";
import { BASIC_FIELDS, EXTRA, type Extra, type Features } from "../processes/state.ts";
import { createUpstream, type Upstream } from "./frontier/upstream_state.ts";
import { assembling, type Programs } from "./schedule/programs.ts";
import { createSources, type Sources } from "./sources/state.ts";
import { allocate, type Arena, FIRST_BYTE, writeSettings } from "./storage/arena.ts";
import { firstExtras, type Kind, viewNames } from "./storage/contents.ts";
import { createTiles, makeRoomFor, markAll, nowhereBytes, type Tile, type Tiles } from "./storage/tiles.ts";

/** How far the tick under way on this thread has come. */
export interface Progress {
  /** The index of the sweep under way. There is none between ticks. */
  sweep?: number;
  /** That sweep's tiles are the first `count` of these, and it has done `done` of them. */
  readonly tiles: Tile[];
  count: number;
  done: number;
  /** How many of the next tile's sources have poured. */
  poured: number;
}

/** The tiles, with the physics that moves them. */
export interface Simulation extends Tiles, Kind {
  physics: Physics;
  /** The names of the arrays that show its state, in order. */
  readonly views: readonly string[];
  /** The extra fields in use. */
  extras: readonly Extra[];
  /** The world cell that is this simulation's cell (0, 0), which places the rock noise. */
  anchor: Point;
  readonly sources: Sources;
  readonly upstream: Upstream;
  /** Addresses in the arena. */
  readonly settings: number;
  readonly scratch: number;
  /** Those for the physics and the extras in use. */
  programs: Programs;
  /** All that it has had assembled, by a key; and the assembling of more, which changes no state and can go on at any time. */
  readonly assembled: Map<string, Programs>;
  readonly ahead: Map<string, Work<Programs>>;
  /** Which outboxes and which lists of marks are current: see `Program`. */
  parity: number;
  turns: number;
  /** Ticks done. */
  tick: number;
  readonly progress: Progress;
  /** By term, in grains. For the terms of its processes, each tile keeps a count of its own, and this has those of removed ones. */
  readonly ledger: Record<string, bigint>;
  /** The water's ledger, in grains, less what the tiles hold of it. Only a live world keeps it. */
  water: Record<string, number>;
}

/** The terms of the ground's ledger that no process adds to. */
const OWN_TERMS = ["loaded", "unloaded", "edited"];

/** The memory that a simulation takes beside its tiles. */
export const overheadBytes = (layout: Layout): number =>
  FIRST_BYTE + nowhereBytes(layout) + aligned(4 * layout.uniforms.length) + layout.scratchBytes;

/** A simulation with no ground. The arena must hold only zeros. */
export function createSimulation(kind: Kind, layout: Layout, arena: Arena): Simulation {
  const { model, physics } = kind;
  const zeroFor = <T>(terms: readonly string[], zero: T): Record<string, T> =>
    Object.fromEntries(terms.map((term) => [term, zero]));
  const sim: Simulation = {
    ...createTiles(arena, layout),
    ...kind,
    views: viewNames(kind),
    extras: firstExtras(kind),
    anchor: { x: 0, y: 0 },
    sources: createSources(),
    upstream: createUpstream(),
    settings: allocate(arena, 4 * layout.uniforms.length),
    scratch: allocate(arena, layout.scratchBytes),
    programs: undefined!,
    assembled: new Map(),
    ahead: new Map(),
    parity: 0,
    turns: 0,
    tick: 0,
    progress: { tiles: [], count: 0, done: 0, poured: 0 },
    ledger: zeroFor([...OWN_TERMS, ...model.terms.ground], 0n),
    water: zeroFor([...model.terms.water, "edits", "loaded", "unloaded"], 0),
  };
  setPhysics(sim, physics);
  return sim;
}

/** The physics that some options give on a simulation's cells. */
export const physicsWith = ({ physics, model }: Simulation, options: TerrainOptions & PhysicsOptions): Physics =>
  resolvePhysics(physics.cellSize, options, model);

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
    open: physics.border === "open",
    maps: physics.maps,
    metered: sim.isLive,
    // Under rain no water rests, so there is no need to watch for it.
    watched: physics.rain === 0,
  };
}

const lacks = (sim: Simulation, more: readonly Extra[]): boolean => more.some((extra) => !sim.extras.includes(extra));

/** Asks for the programs for some physics and more extras, to be assembled in spare time. Returns the key that they will have. */
export function prepare(sim: Simulation, physics: Physics, more: readonly Extra[] = []): string {
  const features = featuresOf(sim, physics, more);
  const key = JSON.stringify([features, sim.model.sweeps.map(({ every }) => every(physics) > 0)]);
  if (!sim.assembled.has(key) && !sim.ahead.has(key)) sim.ahead.set(key, assembling(sim, physics, features));
  return key;
}

/** Does a slice of assembling the programs that have some key. */
export function continueAssembling({ ahead, assembled }: Simulation, key: string): void {
  const step = ahead.get(key)!.next();
  if (!step.done) return;
  ahead.delete(key);
  assembled.set(key, step.value);
}

/** The programs for some physics and more extras, once they have been assembled. */
export function* programsFor(sim: Simulation, physics: Physics, more: readonly Extra[] = []): Work<Programs> {
  const key = prepare(sim, physics, more);
  while (!sim.assembled.has(key)) yield continueAssembling(sim, key);
  return sim.assembled.get(key)!;
}

/** Makes room for some extras that a change will use, and asks for their programs. Throws if they do not fit. */
export function prepareExtras(sim: Simulation, more: readonly Extra[]): void {
  if (!lacks(sim, more)) return;
  makeRoomFor(sim, more);
  prepare(sim, sim.physics, more);
}

function switchPrograms(sim: Simulation, more: readonly Extra[]): void {
  sim.extras = extrasWith(sim, more);
  sim.fields = [...BASIC_FIELDS, ...sim.extras.map((extra) => EXTRA[extra]), ...sim.model.addedFields];
  sim.programs = complete(programsFor(sim, sim.physics));
  sim.movers = sim.programs.view;
}

/** Starts to use some extra fields, between sweeps. This alone changes no result. */
export function* useExtras(sim: Simulation, more: readonly Extra[]): Work {
  if (!lacks(sim, more)) return;
  makeRoomFor(sim, more);
  yield* programsFor(sim, sim.physics, more);
  switchPrograms(sim, more);
}

/**
 * Changes the physics, between ticks. It assembles at once whatever programs are not ready. If the sea's level may change under
 * loaded ground, use `changePhysics`.
 */
export function setPhysics(sim: Simulation, physics: Physics): void {
  sim.physics = physics;
  switchPrograms(sim, []);
  writeSettings(sim, settingsOf(physics, sim.model));
  for (const tile of sim.list) markAll(sim, tile);
}

/** Some cells of a tile as a program takes them: from the tile's corner, and widened to whole vectors. */
export function extentOf(tile: Tile, { x, y, columns, rows }: Rect): Rect {
  const left = (x - tile.x) & -LANES;
  const right = (x - tile.x + columns + LANES - 1) & -LANES;
  return { x: left, y: y - tile.y, columns: right - left, rows };
}

/** Runs a program over some cells of a tile, and up to three more on either side. See `Program` for the result. */
export function runProgram(sim: Simulation, program: Program, tile: Tile, cells: Rect, sweep: number = -1): number {
  const { x, y, columns, rows } = extentOf(tile, cells);
  const readers = sweep < 0 ? 0 : sim.programs.sweeps[sweep]!.readers;
  return program.run(
    tile.address | 0,
    sim.scratch,
    sim.settings,
    sim.parity,
    x,
    y,
    columns,
    rows,
    sweep,
    sim.turns,
    readers,
  );
}

/** Makes current the outboxes and the marks that a sweep has filled. */
export function closeSweep(sim: Simulation, sweep: number): void {
  sim.parity ^= sim.programs.sweeps[sweep]?.border.written ?? 0;
  sim.turns ^= 1 << sweep;
}
