/** A sea that arrives, or a lake that does for the first time, takes the level that its other part has come to meanwhile. */
import type { Work } from "../../base/work.ts";
import { spread } from "../../grid/connected.ts";
import { GRAINS_PER_CELL, VOID } from "../../grid/fixed_point.ts";
import type { Rect } from "../../grid/rect.ts";
import { SEA } from "../../processes/water/border.ts";
import { rim, water } from "../../processes/state.ts";
import { addWaterAt, seaInGrains, toField } from "../storage/cells.ts";
import type { Simulation } from "../simulation.ts";
import { groundAt, type Pair, type Side } from "./sides.ts";

/** Deeper water than this many grains is a pool. */
export const POOL_DEPTH: number = GRAINS_PER_CELL / 16;
/** Surfaces within this many grains of each other are of one pool, and one within this of its other part is left alone. */
const SAME_LEVEL = GRAINS_PER_CELL / 16;
const UNCHANGED_LEVEL = GRAINS_PER_CELL / 256;

const depthAt = (sim: Simulation, at: number): number => sim.arena.floats[at + toField(sim, water)];
const surfaceAt = (sim: Simulation, at: number): number => sim.arena.ints[at] + depthAt(sim, at);

/** A cell that the sea has left high and dry, or with a pool of its own, is sea no longer. */
const isSeaAt = (sim: Simulation, at: number): boolean =>
  sim.arena.ints[at + toField(sim, rim)] === SEA && sim.arena.ints[at] < seaInGrains(sim);

/** Whether two cells were of one pool when they parted. A rim is the level that a cell had when it became an edge. */
function wereOne(sim: Simulation, { inner, outer }: Pair): boolean {
  const [own, other] = [inner, outer].map((at) => sim.arena.ints[at + toField(sim, rim)]);
  if (other === SEA) return sim.tick > 0 && isSeaAt(sim, outer);
  if (other >= VOID || Math.abs(surfaceAt(sim, outer) - other) < UNCHANGED_LEVEL && own >= VOID) return false;
  return Math.abs((own < VOID ? own : surfaceAt(sim, inner)) - other) < SAME_LEVEL;
}

/** The pools that reach the sides of a rectangle, each from its deepest cell there, with the level that it is to have. */
export function poolsAlong(sim: Simulation, side: Side, pairs: readonly Pair[]): Pool[] {
  return pairs.filter((pair) => depthAt(sim, pair.inner) > POOL_DEPTH && wereOne(sim, pair))
    .sort((a, b) => depthAt(sim, b.inner) - depthAt(sim, a.inner))
    .map(({ along, inner, outer }) => ({
      ...side.cellAt(along, 0),
      from: surfaceAt(sim, inner),
      to: surfaceAt(sim, outer),
      isSea: isSeaAt(sim, outer),
    }));
}

/** A cell of a pool, the level that it has, and the one that it is to have. */
export type Pool = Record<"x" | "y" | "from" | "to", number> & { isSea: boolean };

/** Moves some pools to their levels, and says whether that changed anything. The caller commits the tiles. */
export function* levelPools(sim: Simulation, rect: Rect, pools: readonly Pool[]): Work<boolean> {
  if (pools.length === 0) return false;
  const seen = new Uint8Array(rect.columns * rect.rows);
  let hasChanged = false;
  for (const { x, y, from, to, isSea } of pools) {
    const moves = Math.abs(to - from) >= UNCHANGED_LEVEL;
    yield* spread(rect, (y - rect.y) * rect.columns + x - rect.x, (cell) => {
      if (seen[cell]) return false;
      const at = groundAt(sim, { x: rect.x + cell % rect.columns, y: rect.y + Math.floor(cell / rect.columns) });
      if (at === undefined || sim.arena.ints[at] >= from || Math.abs(surfaceAt(sim, at) - from) > SAME_LEVEL) {
        return false;
      }
      seen[cell] = 1;
      const rims = at + toField(sim, rim);
      if (isSea && sim.arena.ints[at] < seaInGrains(sim)) sim.arena.ints[rims] = SEA;
      if (!moves) return true;
      sim.water.frontier += addWaterAt(sim, at, to - from);
      // Its rim is found afresh, at the new level.
      if (sim.arena.ints[rims] < VOID) sim.arena.ints[rims] = VOID;
      hasChanged = true;
      return true;
    });
  }
  return hasChanged;
}
