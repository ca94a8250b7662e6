/** Water that comes or goes at the start of every tick. */
import type { Point } from "../grid/grid.ts";
import type { Rect } from "../grid/rect.ts";
import { bed, water } from "../kernels/state.ts";
import { addWaterAt } from "../simulation/cells.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { commit, indexOf, type Part, partsOf } from "../simulation/tiles.ts";

/** A disc, in cells, that gets `depth` grains of water a tick at its middle and none at its edge. */
export interface Source extends Point {
  readonly radius: number;
  readonly depth: number;
  /** Where it lies in the tiles, as of the simulation's `shape`. */
  parts?: Part[];
  shape?: number;
}

const WATER = [water];

/** The cells of a disc. */
export function around({ x, y }: Point, radius: number): Rect {
  const left = Math.ceil(x - radius), top = Math.ceil(y - radius);
  return { x: left, y: top, columns: Math.floor(x + radius) + 1 - left, rows: Math.floor(y + radius) + 1 - top };
}

const weightAt = ({ x, y, radius }: Omit<Source, "depth">, i: number, j: number): number =>
  Math.max(0, 1 - ((i - x) * (i - x) + (j - y) * (j - y)) / (radius * radius));

/** A source that gives `volume` grains a tick in all. */
export function sourceOf(centre: Point, { radius, volume }: { radius: number; volume: number }): Source {
  const disc = { x: centre.x, y: centre.y, radius: Math.max(1, radius) },
    { x, y, columns, rows } = around(disc, disc.radius);
  let weights = 0;
  for (let j = y; j < y + rows; j++) for (let i = x; i < x + columns; i++) weights += weightAt(disc, i, j);
  return { ...disc, depth: volume / weights };
}

export function pour(sim: Simulation, source: Source): void {
  if (source.shape !== sim.shape) {
    [source.parts, source.shape] = [partsOf(sim, around(source, source.radius)), sim.shape];
  }
  for (const part of source.parts!) {
    for (let j = 0, row = indexOf(sim, part, bed); j < part.rows; j++, row += sim.layout.stride) {
      for (let i = 0; i < part.columns; i++) {
        addWaterAt(sim, row + i, source.depth * weightAt(source, part.x + i, part.y + j));
      }
    }
    commit(sim, part.tile, WATER);
  }
}
