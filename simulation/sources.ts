/** Water that comes or goes at the start of every tick. */
import type { Point } from "../grid/grid.ts";
import { HALO } from "../kernels/emit/layout.ts";
import { bed, water } from "../kernels/state.ts";
import { addWaterAt } from "./cells.ts";
import type { Simulation } from "./simulation.ts";
import { commit, indexOf, partsOf, type Tile } from "./tiles.ts";

/** A disc, in cells, that gets `depth` grains of water a tick at its middle and none at its edge. Plain data. */
export interface Source extends Readonly<Point> {
  readonly radius: number;
  readonly depth: number;
  /** It is at (x, y) at the tick `from`, moves by this much in each, and stops at the tick `until`. */
  readonly drift?: Readonly<Point> & { readonly from: number; readonly until: number };
}

/** The tiles under a source, for as long as neither they nor its place among them change. */
const coverage = new WeakMap<Source, { tiles: Tile[]; shape: number; x: number; y: number }>();
/** A source can move this many cells before its tiles are looked up again. */
const SLACK = 16;
const WATER = [water];

const weightAt = (dx: number, dy: number, radius: number): number =>
  Math.max(0, 1 - (dx * dx + dy * dy) / (radius * radius));

/** A still source that gives `volume` grains a tick in all. */
export function sourceOf({ x, y }: Point, { radius: wanted, volume }: { radius: number; volume: number }): Source {
  const radius = Math.max(1, wanted);
  let weights = 0;
  for (let j = Math.ceil(y - radius); j <= y + radius; j++) {
    for (let i = Math.ceil(x - radius); i <= x + radius; i++) weights += weightAt(i - x, j - y, radius);
  }
  return { x, y, radius, depth: volume / weights };
}

export const placeAt = (source: Source, tick: number, axis: "x" | "y"): number =>
  source.drift ? source[axis] + source.drift[axis] * (tick - source.drift.from) : source[axis];

/** The tiles that a source may cover in this tick. */
export function tilesUnder(sim: Simulation, source: Source): readonly Tile[] {
  const x = placeAt(source, sim.tick, "x"), y = placeAt(source, sim.tick, "y"), known = coverage.get(source);
  if (known && known.shape === sim.shape && Math.abs(x - known.x) + Math.abs(y - known.y) < SLACK) return known.tiles;
  const reach = Math.ceil(source.radius) + SLACK + 1,
    rect = { x: Math.floor(x) - reach, y: Math.floor(y) - reach, columns: 2 * reach + 1, rows: 2 * reach + 1 };
  coverage.set(source, { tiles: partsOf(sim, rect).map(({ tile }) => tile), shape: sim.shape, x, y });
  return coverage.get(source)!.tiles;
}

export function pour(sim: Simulation, source: Source, tile: Tile): void {
  if (tile.paused || source.drift && sim.tick >= source.drift.until) return;
  const { radius, depth } = source, x = placeAt(source, sim.tick, "x"), y = placeAt(source, sim.tick, "y");
  const left = Math.max(tile.x, Math.ceil(x - radius)), right = Math.min(tile.x + tile.columns - 1, x + radius);
  const bottom = Math.min(tile.y + tile.rows - 1, y + radius),
    first = indexOf(sim, { tile, x: tile.x, y: tile.y }, bed);
  let changed = false;
  for (let j = Math.max(tile.y, Math.ceil(y - radius)); j <= bottom; j++) {
    for (let i = left, row = first + (j - tile.y) * sim.layout.stride - tile.x; i <= right; i++) {
      if (addWaterAt(sim, row + i, depth * weightAt(i - x, j - y, radius))) changed = true;
    }
  }
  if (changed) {
    commit(
      sim,
      tile,
      WATER,
      Math.max(Math.abs(x - tile.x - tile.columns / 2), Math.abs(y - tile.y - tile.rows / 2)) + radius >
        tile.rows / 2 - 2 * HALO,
    );
  }
}
