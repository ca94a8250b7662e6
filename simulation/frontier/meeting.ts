/** Joins ground that has arrived or resumed to the ground around it. */
import type { Work } from "../../base/work.ts";
import { grown, type Rect } from "../../grid/rect.ts";
import { EXTRA } from "../../processes/state.ts";
import { toField } from "../storage/cells.ts";
import { findWalls } from "./edges.ts";
import type { Simulation } from "../simulation.ts";
import { commit, partsOf } from "../storage/tiles.ts";
import { levelPools, poolsAlong } from "./pools.ts";
import { blendSide } from "./seams.ts";
import { type Pair, pairsOf, type Side, sidesOf } from "./sides.ts";

/** A corner may still be at the edge once one of its sides has ground, but the river from that side now comes by itself. */
function stopInflowAtCorners(sim: Simulation, { length }: Side, pairs: readonly Pair[]): void {
  for (const { along, inner, outer } of pairs) {
    if (along > 0 && along < length - 1) continue;
    for (const at of [inner, outer]) sim.arena.floats[at + toField(sim, EXTRA.inflow)] = 0;
  }
}

function commitAll(sim: Simulation, rect: Rect): void {
  for (const { tile } of partsOf(sim, rect)) commit(sim, tile);
}

/** How ground has come to run: for the first time, from a store, or from a pause. */
export type Arrival = "new" | "restored" | "resumed";

/**
 * Levels the pools of a rectangle with those outside. Ground that has run before keeps its lakes as they were left, and levels
 * only its sea. It goes by the rims, so `updateEdges` must come after it.
 */
export function* meetWater(sim: Simulation, rect: Rect, arrival: Arrival): Work {
  const pools = [];
  for (const side of sidesOf(rect)) {
    const pairs = pairsOf(sim, side, arrival === "resumed");
    stopInflowAtCorners(sim, side, pairs);
    pools.push(...poolsAlong(sim, side, pairs).filter(({ isSea }) => isSea || arrival === "new"));
    yield;
  }
  if (sim.extras.includes("inflow")) {
    for (const { tile } of partsOf(sim, grown(rect, 1))) commit(sim, tile, [EXTRA.inflow]);
  }
  if (yield* levelPools(sim, rect, pools)) commitAll(sim, rect);
}

/** Blends the ground of a rectangle into that outside; with `running`, only into what is not paused. */
export function* meetGround(sim: Simulation, rect: Rect, running: boolean): Work {
  let hasChanged = false;
  for (const side of sidesOf(rect)) {
    const pairs = pairsOf(sim, side, running);
    if (pairs.length > 0 && (yield* blendSide(sim, side, pairs))) hasChanged = true;
    yield;
  }
  if (!hasChanged) return;
  commitAll(sim, rect);
  yield* findWalls(sim, rect);
}
