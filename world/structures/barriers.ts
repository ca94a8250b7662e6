/** Walls and footprints in the simulation. Each cell has the top of the highest that covers it. */
import type { Work } from "../../base/work.ts";
import { toGrains, VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { hypot } from "../../grid/math.ts";
import { grown, intersection, isEmpty, type Rect } from "../../grid/rect.ts";
import { EXTRA, flux, water } from "../../processes/state.ts";
import { PIPES } from "../../processes/water/pipes.ts";
import { findWalls } from "../../simulation/frontier/edges.ts";
import { groundAt } from "../../simulation/frontier/sides.ts";
import { type Simulation, useExtras } from "../../simulation/simulation.ts";
import { eachGroundCell, floorUnder, toField, toFieldOf } from "../../simulation/storage/cells.ts";
import { commit, partsOf } from "../../simulation/storage/tiles.ts";
import { displacedBy, pushAside } from "../edits/displace.ts";
import { cellsOver, inCells, type Lattice } from "../placement.ts";
import { type Barrier, boundsOf, pointsOf } from "./plans.ts";

/** A barrier in cells: those that it may cover, those that it does, and its top as the `wall` field holds it. */
export interface Shape {
  readonly rect: Rect;
  readonly covers: (i: number, j: number) => boolean;
  readonly top: number;
}

/** Keeps rounding from opening a gap where a line runs exactly through a corner. */
const SLACK = 1e-9;

/** A line covers at least every cell that it touches. Those share sides, so no diagonal pipe passes between them. */
function lineCovers(from: Point, to: Point, width: number): Shape["covers"] {
  const length = hypot(to.x - from.x, to.y - from.y);
  const [dx, dy] = length > 0 ? [(to.x - from.x) / length, (to.y - from.y) / length] : [1, 0];
  const touch = (Math.abs(dx) + Math.abs(dy)) / 2 + SLACK;
  const half = Math.max(width / 2, touch);
  return (i, j) => {
    const along = (i - from.x) * dx + (j - from.y) * dy;
    return along >= -touch && along <= length + touch && Math.abs((j - from.y) * dx - (i - from.x) * dy) <= half;
  };
}

function polygonCovers(points: readonly Point[]): Shape["covers"] {
  const sides = points.map((from, k) => {
    const to = points[(k + 1) % points.length];
    return { from, to, covers: lineCovers(from, to, 0) };
  });
  return (i, j) => {
    let isInside = false;
    for (const { from, to, covers } of sides) {
      if (covers(i, j)) return true;
      const crosses = from.y > j !== to.y > j && i < from.x + (j - from.y) / (to.y - from.y) * (to.x - from.x);
      if (crosses) isInside = !isInside;
    }
    return isInside;
  };
}

/** A sound barrier, on a lattice. */
export function shapeOf(barrier: Barrier, lattice: Lattice): Shape {
  const points = pointsOf(barrier).map((point) => inCells(point, lattice));
  const width = barrier.kind === "wall" ? (barrier.width ?? 0) / lattice.cellSize : undefined;
  return {
    rect: grown(cellsOver(boundsOf(barrier), lattice), 1),
    covers: width === undefined ? polygonCovers(points) : lineCovers(points[0], points[1], width),
    top: toGrains(barrier.top, lattice.grain) + VOID,
  };
}

/** Stops the water that was flowing into and out of a cell, or it would run on up the new wall. */
function stopFlows(sim: Simulation, { x, y }: Point): void {
  for (const [pipe, { dx, dy }] of PIPES.entries()) {
    for (const owner of [groundAt(sim, { x, y }), groundAt(sim, { x: x - dx, y: y - dy })]) {
      if (owner !== undefined) sim.arena.floats[owner + toField(sim, flux[pipe])] = 0;
    }
  }
}

/** Gives the loaded cells of a rectangle the tops of some shapes, which must be all that reach it. Water makes way. */
export function* raiseBarriers(sim: Simulation, rect: Rect, shapes: readonly Shape[]): Work {
  yield* useExtras(sim, ["wall"]);
  const toWater = toField(sim, water);
  const displaced = new Map<number, number>();
  let hasChanged = false;
  for (const part of partsOf(sim, rect)) {
    const toWall = toFieldOf(sim, part.tile, EXTRA.wall);
    const tops = new Int32Array(part.columns * part.rows);
    const indexOf = (i: number, j: number): number => (j - part.y) * part.columns + i - part.x;
    for (const { rect, covers, top } of shapes) {
      const cells = { ...intersection(part, rect), tile: part.tile };
      if (isEmpty(cells)) continue;
      yield* eachGroundCell(sim, cells, (i, j) => {
        if (top > tops[indexOf(i, j)] && covers(i, j)) tops[indexOf(i, j)] = top;
      });
    }
    yield* eachGroundCell(sim, part, (i, j, at) => {
      const { ints, floats } = sim.arena;
      if (ints[at + toWall] === tops[indexOf(i, j)]) return;
      const floor = floorUnder(sim, at);
      ints[at + toWall] = tops[indexOf(i, j)];
      const rise = floorUnder(sim, at) - floor;
      const grains = displacedBy(rise, floats[at + toWater]);
      if (grains > 0) displaced.set(at, grains);
      if (rise > 0 && rise >= floats[at + toWater]) stopFlows(sim, { x: i, y: j });
      hasChanged = true;
    });
  }
  if (!hasChanged) return;
  for (const { tile } of partsOf(sim, grown(rect, 1))) commit(sim, tile, [EXTRA.wall, ...flux]);
  if (displaced.size > 0) yield* pushAside(sim, rect, displaced);
  yield* findWalls(sim, rect);
}
