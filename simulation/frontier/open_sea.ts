/**
 * Water below the sea's level is the sea only if it has a way to it. A polder may be flooded just as deep, so where the ground
 * is about to have a new edge, that way is looked for.
 */
import type { Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { grown, type Rect } from "../../grid/rect.ts";
import { SEA } from "../../processes/water/border.ts";
import { rim, water } from "../../processes/state.ts";
import { floorUnder, seaInGrains, SLICE_CELLS, tileAt, toField } from "../storage/cells.ts";
import type { Simulation } from "../simulation.ts";
import type { Tile } from "../storage/tiles.ts";
import { groundAt, sidesOf } from "./sides.ts";

/** For each cell of some tiles, the search that has reached it; and for each search, whether it found the sea. */
export interface SeaVerdicts {
  readonly reachedBy: Map<Tile, Int32Array>;
  readonly found: boolean[];
}

/** With no search made yet. Verdicts hold for as long as the ground and the sea stay as they are. */
export const noVerdicts = (): SeaVerdicts => ({ reachedBy: new Map(), found: [false] });

/** Water does not pass between two corners of a dike, so the search takes no diagonal step. */
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1]] as const;

/** Notes that a search has reached a cell, and returns the one that did before, or 0. */
function reach(sim: Simulation, { reachedBy }: SeaVerdicts, { x, y }: Point, search: number): number {
  const tile = tileAt(sim, x, y)!;
  if (!reachedBy.has(tile)) reachedBy.set(tile, new Int32Array(tile.columns * tile.rows));
  const searches = reachedBy.get(tile)!;
  const cell = (y - tile.y) * tile.columns + x - tile.x;
  const before = searches[cell];
  searches[cell] ||= search;
  return before;
}

/** Whether a cell has a way to the sea. The search goes depth first, and so straight to the edge in open water. */
function* hasWayToSea(sim: Simulation, start: Point, verdicts: SeaVerdicts): Work<boolean> {
  const { found } = verdicts;
  const search = found.push(false) - 1;
  const sea = seaInGrains(sim);
  const waiting = [start];
  for (let steps = 1; waiting.length > 0 && !found[search]; steps++) {
    const cell = waiting.pop()!;
    const at = groundAt(sim, cell);
    if (steps % SLICE_CELLS === 0) yield;
    if (at === undefined || floorUnder(sim, at) >= sea) continue;
    const earlier = reach(sim, verdicts, cell, search);
    found[search] = found[earlier] || sim.arena.ints[at + toField(sim, rim)] === SEA;
    if (!earlier) waiting.push(...STEPS.map(([dx, dy]) => ({ x: cell.x + dx, y: cell.y + dy })));
  }
  return found[search];
}

/** Gives a cell below the sea's level the rim that it is to have as an edge: the sea's, or else its own level. */
function* markCell(sim: Simulation, cell: Point, verdicts: SeaVerdicts): Work {
  const at = groundAt(sim, cell);
  if (at === undefined || sim.arena.ints[at + toField(sim, rim)] !== VOID) return;
  const depthOfSea = seaInGrains(sim) - sim.arena.ints[at];
  if (depthOfSea <= 0) return;
  const depth = sim.arena.floats[at + toField(sim, water)];
  // Ground that the sea has only begun to flood is not yet part of it.
  const isSea = 2 * depth > depthOfSea && (yield* hasWayToSea(sim, cell, verdicts));
  sim.arena.ints[at + toField(sim, rim)] = isSea ? SEA : sim.arena.ints[at] + Math.round(depth);
}

/** Marks the cells on both sides of a rectangle's outline. `updateEdges` must follow, and clears those that are no edge. */
export function* markSea(sim: Simulation, rect: Rect, verdicts: SeaVerdicts = noVerdicts()): Work {
  if (sim.physics.seaLevel === null) return;
  for (const { length, cellAt } of [...sidesOf(rect), ...sidesOf(grown(rect, 1))]) {
    for (let along = 0; along < length; along++) yield* markCell(sim, cellAt(along, 0), verdicts);
    yield;
  }
}
