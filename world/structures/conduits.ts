/** Pumps and culverts. Each takes water from the cells at one end, and gives exactly as much to those at the other. */
import type { Work } from "../../base/work.ts";
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { AXIS_PIPES, back } from "../../processes/water/pipes.ts";
import { flux, water, WATER_FIELDS } from "../../processes/state.ts";
import { addWaterAt, floorUnder, SLICE_CELLS, tileAt, toField } from "../../simulation/storage/cells.ts";
import { groundAt } from "../../simulation/frontier/sides.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { commit } from "../../simulation/storage/tiles.ts";
import { inCells, type Lattice } from "../placement.ts";
import { type Cell, eachOnDisc, PoolTally } from "./discs.ts";
import type { Conduit } from "./plans.ts";

/** Conduits run once in this many ticks. */
export const CONDUITS_EVERY = 4;

/** In cells. */
const RADIUS = { usual: 1.5, least: 1 };
/** A culvert runs full under this head, in grains, and with the root of the head below that. */
const FULL_HEAD = GRAINS_PER_CELL / 4;
/** A turn closes at most this share of the gap between a culvert's two levels, so that it does not ring. */
const CLOSING = 0.25;
/** So a culvert's ends widen until they can pass its flow. They stop at the cells that would do for this share of its full head. */
const LEAST_HEAD = 1 / 16;
/** And at this many. */
const MOST_CELLS = 2 ** 14;

const SIDES = AXIS_PIPES.flatMap((pipe) => [pipe, back(pipe)]);

const hasStructure = (sim: Simulation, at: number): boolean => floorUnder(sim, at) > sim.arena.ints[at];
const depthAt = (sim: Simulation, at: number): number => sim.arena.floats[at + toField(sim, water)];

/** The running cells of an end that no structure stands on. */
function* endAt(sim: Simulation, position: Point, { radius }: Conduit, lattice: Lattice): Work<Cell[]> {
  const inCellWidths = radius === undefined ? RADIUS.usual : Math.max(RADIUS.least, radius / lattice.cellSize);
  const cells: Cell[] = [];
  yield* eachOnDisc(sim, { ...inCells(position, lattice), radius: inCellWidths }, (cell) => {
    if (!cell.isPaused && !hasStructure(sim, cell.at)) cells.push(cell);
  });
  return cells;
}

function poolOn(sim: Simulation, cells: readonly Cell[]): PoolTally {
  const pool = new PoolTally(sim);
  for (const { at } of cells) pool.add(at);
  return pool;
}

/** The cells of an end that suit it, with the nearest such that join them, up to a count. */
function* widened(
  sim: Simulation,
  end: readonly Cell[],
  { suits, count }: { suits: (at: number) => boolean; count: number },
): Work<Cell[]> {
  const isOpen = (at: number): boolean => suits(at) && !hasStructure(sim, at);
  const cells = end.filter(({ at }) => isOpen(at));
  const taken = new Set(cells.map(({ at }) => at));
  for (let next = 0; next < cells.length && cells.length < count; next++) {
    for (const { dx, dy } of SIDES) {
      const [x, y] = [cells[next].x + dx, cells[next].y + dy];
      const at = groundAt(sim, { x, y }, true);
      if (at === undefined || taken.has(at) || !isOpen(at)) continue;
      taken.add(at);
      cells.push({ x, y, at, isPaused: false });
    }
    if (next % SLICE_CELLS === SLICE_CELLS - 1) yield;
  }
  return cells;
}

/** Moves up to some grains, and returns how many it did. */
function transfer(sim: Simulation, from: readonly Cell[], to: readonly Cell[], wanted: number): number {
  const share = Math.min(1, wanted / poolOn(sim, from).volume);
  if (!(share > 0) || to.length === 0) return 0;
  let taken = 0;
  for (const { at } of from) {
    taken -= addWaterAt(sim, at, -share * depthAt(sim, at));
    if (sim.physics.secondsPerTick !== null) continue;
    // As a drain does, it takes the momentum of its water.
    for (const pipe of flux) sim.arena.floats[at + toField(sim, pipe)] *= (1 - share) * (1 - share);
  }
  for (const { at } of to) addWaterAt(sim, at, taken / to.length);
  for (const tile of new Set([...from, ...to].map(({ x, y }) => tileAt(sim, x, y)!))) commit(sim, tile, WATER_FIELDS);
  return taken;
}

/** Lets water run from the end with the higher surface to the other, and returns the grains that did. */
function* runDownhill(sim: Simulation, high: readonly Cell[], low: readonly Cell[], most: number): Work<number> {
  const { level } = poolOn(sim, high);
  const head = level - poolOn(sim, low).level;
  const flowUnder = (head: number): number => most * Math.sqrt(Math.min(1, head / FULL_HEAD));
  const cellsFor = (head: number): number => Math.min(MOST_CELLS, flowUnder(head) / CLOSING / head);
  const count = cellsFor(Math.max(head, LEAST_HEAD * FULL_HEAD));
  // An end may cover several pools. Water goes only from above this level to below it, or a culvert would lift some.
  const middle = level - head / 2;
  const isAbove = (at: number): boolean => sim.arena.ints[at] + depthAt(sim, at) > middle;
  const from = yield* widened(sim, high, { suits: (at) => isAbove(at) && depthAt(sim, at) > 0, count });
  const to = yield* widened(sim, low, { suits: (at) => !isAbove(at), count });
  return transfer(sim, from, to, Math.min(flowUnder(head), CLOSING * head * Math.min(from.length, to.length)));
}

/** Runs a conduit for its turn, and returns the volume that it moved for each tick. It is idle unless both of its ends run. */
export function* runConduit(sim: Simulation, conduit: Conduit, lattice: Lattice): Work<number> {
  const start = yield* endAt(sim, conduit, conduit, lattice);
  const end = yield* endAt(sim, conduit.to, conduit, lattice);
  if (start.length === 0 || end.length === 0) return 0;
  const volumeOfGrain = lattice.grain * lattice.cellSize * lattice.cellSize;
  const most = CONDUITS_EVERY * conduit.flow / volumeOfGrain;
  const perTick = volumeOfGrain / CONDUITS_EVERY;
  if (conduit.kind === "pump") return transfer(sim, start, end, most) * perTick;
  if (poolOn(sim, start).level > poolOn(sim, end).level) return (yield* runDownhill(sim, start, end, most)) * perTick;
  return conduit.oneWay ? 0 : 0 - (yield* runDownhill(sim, end, start, most)) * perTick;
}
