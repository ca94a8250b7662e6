/**
 * The rivers that are kept up at the frontier are fed by the land that is away: paused, stored or removed. Together they get no
 * more than its springs and its rain supply now, so the frontier makes no water.
 */
import { VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import type { Rect } from "../../grid/rect.ts";
import { grainOf } from "../../processes/options.ts";
import { bed, EXTRA, rim } from "../../processes/state.ts";
import type { Simulation } from "../simulation.ts";
import { FLOW_PARTS } from "../sources/state.ts";
import { writeSettings } from "../storage/arena.ts";
import { toFieldOf } from "../storage/cells.ts";
import { indexOf, markAll, type Part, partsOf, type Tile } from "../storage/tiles.ts";
import { type Feed, NO_FEED } from "./upstream_state.ts";

/** What feeds the ground of a part. */
function feedOfPart(sim: Simulation, part: Part): Feed {
  const { ints, floats } = sim.arena;
  const hasMask = sim.extras.includes("rain");
  const hasInflow = sim.extras.includes("inflow");
  const [toRim, toMask, toInflow] = [rim, EXTRA.rain, EXTRA.inflow].map((field) => toFieldOf(sim, part.tile, field));
  let catchment = 0;
  let kept = 0;
  for (let row = 0, first = indexOf(sim, part, bed); row < part.rows; row++, first += sim.layout.stride) {
    for (let at = first; at < first + part.columns; at++) {
      if (ints[at] === VOID) continue;
      catchment += hasMask ? Math.round((1 + floats[at + toMask]) * FLOW_PARTS) : FLOW_PARTS;
      if (!hasInflow || ints[at + toRim] >= VOID) continue;
      const inflow = Math.round(floats[at + toInflow] * FLOW_PARTS);
      if (inflow > 0) kept += inflow;
      else catchment -= inflow;
    }
  }
  return { catchment, kept };
}

/** What feeds the ground of a rectangle. */
export function feedOf(sim: Simulation, rect: Rect): Feed {
  const feeds = partsOf(sim, rect).map((part) => feedOfPart(sim, part));
  return feeds.reduce((a, b) => ({ catchment: a.catchment + b.catchment, kept: a.kept + b.kept }), NO_FEED);
}

/** The grains of rain that fall on a cell in a tick. */
export const rainOf = ({ physics }: Simulation): number => physics.rain / grainOf(physics);

/** Sets the catchment of the land that is away under some name. With 0, it is back. */
export function setAway({ upstream }: Simulation, name: string, catchment: number): void {
  upstream.catchment += catchment - (upstream.away.get(name) ?? 0);
  if (catchment > 0) upstream.away.set(name, catchment);
  else upstream.away.delete(name);
}

/** The name of the land that starts at a cell. */
export const nameOfLand = ({ x, y }: Point): string => `${x} ${y}`;

/** What a tile adds to the totals: its catchment while it is paused, and its kept flows while it runs. */
function shareOf(sim: Simulation, tile: Tile): Feed {
  if (sim.list[tile.slot] !== tile) return NO_FEED;
  const mayKeep = tile.border && sim.extras.includes("inflow");
  const { catchment, kept } = tile.paused || mayKeep ? feedOfPart(sim, { ...tile.bounds, tile }) : NO_FEED;
  return tile.paused ? { catchment, kept: 0 } : { catchment: 0, kept };
}

function weighTile(sim: Simulation, tile: Tile): void {
  const { upstream } = sim;
  const before = upstream.tiles.get(tile) ?? NO_FEED;
  const after = shareOf(sim, tile);
  upstream.catchment += after.catchment - before.catchment;
  upstream.kept += after.kept - before.kept;
  upstream.tiles.set(tile, after);
  sim.unweighed.delete(tile);
}

/** Whether some tile or source has changed since it was last weighed. */
export const isUnweighed = (sim: Simulation): boolean => sim.unweighed.size + sim.sources.unweighed.size > 0;

/** Weighs one such. */
export function weighNext(sim: Simulation): void {
  const [tile] = sim.unweighed;
  const [source] = sim.sources.unweighed;
  if (tile) weighTile(sim, tile);
  else source.weigh();
}

/** Sets the depths of springs and drains and the share of the kept flows, for the next tick. Both follow from the state alone. */
export function balanceFrontier(sim: Simulation): void {
  const { upstream } = sim;
  while (isUnweighed(sim)) weighNext(sim);
  const supply = upstream.catchment * rainOf(sim) + sim.sources.idle;
  const share = supply < upstream.kept ? supply / upstream.kept : 1;
  if (share === upstream.share) return;
  upstream.share = share;
  writeSettings(sim, { upstreamShare: share });
  for (const tile of sim.list) if (tile.border && !tile.paused) markAll(sim, tile);
}
