/** What is noted when ground leaves or pauses, so that its rivers flow on and it can come back with no seam. */
import type { Work } from "../../base/work.ts";
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { grown, type Rect } from "../../grid/rect.ts";
import { usualRainOf } from "../../processes/options.ts";
import { EXTRA, flux, rim, water } from "../../processes/state.ts";
import { PIPES } from "../../processes/water/pipes.ts";
import { type Simulation, useExtras } from "../simulation.ts";
import { FLOW_PARTS } from "../sources/state.ts";
import { driftAt, seaInGrains, setDrift, toField } from "../storage/cells.ts";
import { commit, partsOf } from "../storage/tiles.ts";
import { markSea, type SeaVerdicts } from "./open_sea.ts";
import { groundAt, type Pair, pairsOf, type Side, sidesOf } from "./sides.ts";
import { feedOf, rainOf } from "./upstream.ts";

/** A flow is kept up if it is at least the usual rain of this many cells. Less is wash, which the rain soon makes up. */
const LEAST_CELLS = 20;

/** What flowed into a cell in the last tick, from the three running cells that lie a step away across a side. */
function enteringFrom(sim: Simulation, cell: Point, { x, y }: Point): number {
  const { floats } = sim.arena;
  const own = groundAt(sim, cell)!;
  let total = 0;
  for (const [i, { dx, dy }] of PIPES.entries()) {
    const towards = dx * x + dy * y;
    const other = groundAt(sim, { x: cell.x + towards * dx, y: cell.y + towards * dy }, true);
    if (towards === 0 || other === undefined) continue;
    total += towards > 0 ? -floats[own + toField(sim, flux[i])] : floats[other + toField(sim, flux[i])];
  }
  return total;
}

const isRiver = (sim: Simulation, at: number, entering: number): boolean =>
  entering >= LEAST_CELLS * usualRainOf(sim.physics) * GRAINS_PER_CELL && sim.arena.ints[at] >= seaInGrains(sim);

/** Keeps up the flow into a cell. Water that has not begun to move keeps the inlet that it came with. */
function keepFlowing(sim: Simulation, at: number, entering: number): void {
  const { floats } = sim.arena;
  const inflow = at + toField(sim, EXTRA.inflow);
  const keepsInlet = entering === 0 && floats[at + toField(sim, water)] > 0 && floats[inflow] < 0;
  if (!keepsInlet) floats[inflow] = isRiver(sim, at, entering) ? entering : 0;
}

/** A pair of cells, with what flowed out of the rectangle into one and into the rectangle by the other. */
interface Crossing extends Pair {
  readonly leaving: number;
  readonly arriving: number;
  readonly isCorner: boolean;
}

const SLICE_PAIRS = 32;

function crossingOf(sim: Simulation, { cellAt, inwards, length }: Side, { along, inner, outer }: Pair): Crossing {
  return {
    along,
    inner,
    outer,
    leaving: enteringFrom(sim, cellAt(along, -1), inwards),
    arriving: enteringFrom(sim, cellAt(along, 0), { x: -inwards.x, y: -inwards.y }),
    isCorner: along === 0 || along === length - 1,
  };
}

/** The share of what is leaving a rectangle that it could go on giving. The rest is a lake that is emptying, or a wave. */
function lastingShare(sim: Simulation, rect: Rect, crossings: readonly Crossing[]): number {
  const total = (way: "leaving" | "arriving"): number =>
    crossings.reduce((sum, crossing) => sum + Math.max(0, crossing[way]), 0);
  if (total("leaving") === 0) return 1;
  const { catchment, kept } = feedOf(sim, rect);
  const springs = sim.sources.pourer?.springsOver(rect) ?? 0;
  const supply = (catchment * rainOf(sim) + kept + springs) / FLOW_PARTS + total("arriving");
  return Math.min(1, supply / total("leaving"));
}

/** Call it between ticks, just before a rectangle's ground is stored, removed or paused. */
export function* part(sim: Simulation, rect: Rect, verdicts?: SeaVerdicts): Work {
  const crossings: Crossing[] = [];
  for (const side of sidesOf(rect)) {
    for (const pair of pairsOf(sim, side, true)) {
      if (pair.along % SLICE_PAIRS === 0) yield;
      crossings.push(crossingOf(sim, side, pair));
    }
  }
  const share = lastingShare(sim, rect, crossings);
  const hasRiver = ({ inner, outer, leaving, arriving }: Crossing): boolean =>
    isRiver(sim, outer, share * leaving) || isRiver(sim, inner, arriving);
  if (crossings.some(hasRiver)) yield* useExtras(sim, ["inflow"]);
  for (const { inner, outer, leaving, arriving, isCorner } of crossings) {
    keepFlowing(sim, outer, share * leaving);
    keepFlowing(sim, inner, arriving);
    // The two agree now, so any later difference in their drifts is a seam. A corner cannot agree with both of its sides.
    if (!isCorner) setDrift(sim, inner, driftAt(sim, outer));
  }
  yield* markSea(sim, rect, verdicts);
  for (const { tile } of partsOf(sim, grown(rect, 1))) commit(sim, tile, [rim, EXTRA.inflow]);
}
