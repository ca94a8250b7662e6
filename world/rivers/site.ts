/** The loaded ground, as a river's survey sees it. */
import { interpolate, type Point } from "../../grid/grid.ts";
import type { Rect } from "../../grid/rect.ts";
import { EXTRA } from "../../processes/state.ts";
import type { Site } from "../../rivers/survey.ts";
import { grainsAt, valueAt } from "../../simulation/storage/cells.ts";
import type { Live } from "../live.ts";
import { inWorld, type Lattice, latticeOf } from "../placement.ts";

/** The first and the last cell of a rectangle, in world units. */
export function cornersOf({ x, y, columns, rows }: Rect, lattice: Lattice): [Point, Point] {
  return [inWorld({ x, y }, lattice), inWorld({ x: x + columns - 1, y: y + rows - 1 }, lattice)];
}

/** A rectangle of cells in world units. */
export function areaOf(cells: Rect, lattice: Lattice): Rect {
  return { ...inWorld(cells, lattice), columns: cells.columns * lattice.cellSize, rows: cells.rows * lattice.cellSize };
}

/** The simulation's ground within a rectangle of cells. */
export function siteOf(live: Live, cells: Rect): Site {
  const { sim } = live;
  const lattice = latticeOf(live);
  const { origin, cellSize, grain } = lattice;
  const column = (x: number): number => (x - origin.x) / cellSize;
  const row = (y: number): number => (y - origin.y) / cellSize;
  const cell = (i: number, j: number): number => grainsAt(sim, i, j) * grain;
  return {
    cellSize,
    verticalScale: sim.physics.verticalScale,
    seaLevel: sim.physics.seaLevel ?? undefined,
    heightAt: (x, y) => interpolate(cell, column(x), row(y)),
    isChannel: (x, y) => valueAt(sim, EXTRA.channel, { x: Math.round(column(x)), y: Math.round(row(y)) }) < 0,
    bounds: cornersOf(cells, lattice),
  };
}

/** Ground that is known everywhere, from a function. */
export function siteFrom({ sim: { physics } }: Live, heightAt: Site["heightAt"]): Site {
  const { cellSize, verticalScale, seaLevel } = physics;
  return { cellSize, verticalScale, seaLevel: seaLevel ?? undefined, heightAt };
}
