/** Reads a gauge. */
import type { Work } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import { PIPES } from "../../processes/water/pipes.ts";
import { flux } from "../../processes/state.ts";
import { toField } from "../../simulation/storage/cells.ts";
import { groundAt } from "../../simulation/frontier/sides.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { inCells, type Lattice } from "../placement.ts";
import { eachOnDisc, PoolTally } from "./discs.ts";
import type { GaugeOptions } from "./plans.ts";

/** What a gauge found, in the game's units. The discharge has a sign. Only a disc has a level. */
export interface Reading {
  readonly discharge: number;
  readonly volume: number;
  readonly level: number | null;
}

/** A slice follows a line for this many cells. */
const SLICE_CELLS = 64;

/**
 * Tells how far a cell lies on the far side of a line: 0 or 1, and a half if the line runs through its middle. But such a cell
 * at the edge of the ground is on the side that is missing, so that all that enters or leaves it by the other counts.
 */
function sidesOfLine(sim: Simulation, from: Point, to: Point): (cell: Point) => number {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const across = Math.abs(dx) > Math.abs(dy) ? { x: 0, y: -Math.sign(dx) } : { x: Math.sign(dy), y: 0 };
  const hasGround = ({ x, y }: Point, way: number): number =>
    Number(groundAt(sim, { x: x + way * across.x, y: y + way * across.y }, true) !== undefined);
  return (cell) => {
    const side = Math.sign((cell.x - from.x) * dy - (cell.y - from.y) * dx);
    return (1 + (side || hasGround(cell, -1) - hasGround(cell, 1))) / 2;
  };
}

/** The grains of water that crossed a line in the last tick, through all the pipes that it cuts. NaN if it has no ground. */
function* dischargeAcross(sim: Simulation, from: Point, to: Point): Work<number> {
  // Both ways round then give the same bits.
  if ((to.x - from.x || to.y - from.y) < 0) return 0 - (yield* dischargeAcross(sim, to, from));
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const offsetOf = ({ x, y }: Point): number => (x - from.x) * dy - (y - from.y) * dx;
  const sideOf = sidesOfLine(sim, from, to);

  function leaving(cell: Point): number {
    const at = groundAt(sim, cell, true);
    if (at === undefined) return 0;
    return PIPES.reduce((total, pipe, i) => {
      const other = { x: cell.x + pipe.dx, y: cell.y + pipe.dy };
      const [here, there] = [offsetOf(cell), offsetOf(other)];
      if (here * there > 0 || here === there) return total;
      const share = here / (here - there);
      const reach = (cell.x + share * pipe.dx - from.x) * dx + (cell.y + share * pipe.dy - from.y) * dy;
      if (reach < 0 || reach > dx * dx + dy * dy) return total;
      return total + (sideOf(other) - sideOf(cell)) * sim.arena.floats[at + toField(sim, flux[i])];
    }, 0);
  }

  const [long, short] = Math.abs(dx) > Math.abs(dy) ? ["x", "y"] as const : ["y", "x"] as const;
  const slope = (to[short] - from[short]) / (to[long] - from[long]) || 0;
  const last = Math.max(from[long], to[long]) + 1;
  let total = 0;
  let hasGround = false;
  for (let along = Math.floor(Math.min(from[long], to[long])) - 1; along <= last; along++) {
    const middle = Math.round(from[short] + slope * (along - from[long]));
    for (let across = middle - 2; across <= middle + 2; across++) {
      const cell = long === "x" ? { x: along, y: across } : { x: across, y: along };
      total += leaving(cell);
      hasGround ||= across === middle && groundAt(sim, cell) !== undefined;
    }
    if (along % SLICE_CELLS === 0) yield;
  }
  return hasGround ? total : NaN;
}

/** Reads a gauge, between ticks. It has no reading while none of its ground is loaded. */
export function* readGauge(sim: Simulation, gauge: GaugeOptions, lattice: Lattice): Work<Reading | undefined> {
  const { cellSize, grain } = lattice;
  const volumeOfGrain = grain * cellSize * cellSize;
  const from = inCells(gauge, lattice);
  if (gauge.to) {
    const grains = yield* dischargeAcross(sim, from, inCells(gauge.to, lattice));
    return Number.isNaN(grains) ? undefined : { discharge: grains * volumeOfGrain, volume: 0, level: null };
  }
  const pool = new PoolTally(sim);
  yield* eachOnDisc(sim, { ...from, radius: Math.max(1, gauge.radius! / cellSize) }, ({ at }) => pool.add(at));
  if (Number.isNaN(pool.level)) return undefined;
  return { discharge: 0, volume: pool.volume * volumeOfGrain, level: pool.level * grain };
}
