/** How sources take their turn in a tick: a slice at a time on this thread, or as jobs for a team. */
import type { Rect } from "../../grid/rect.ts";
import { OUTCOME } from "../../kernels/emit/marks.ts";
import { WATER_FIELDS } from "../../processes/state.ts";
import type { Simulation } from "../simulation.ts";
import { ALL_SWEEPS, post, type Tile, wake } from "../storage/tiles.ts";
import { lendToThreads } from "../threads/pool.ts";
import { discsOver, followSources, NO_DISCS } from "./discs.ts";
import { DISC, pour, pourLayoutOf } from "./pour.ts";
import { pourJob } from "./pour_job.ts";
import { type DiscRange, FLOW_PARTS, hasSources, type Pourer, type Pourers, sourcesOver } from "./state.ts";

/** A slice pours on about this many cells. */
const POUR_SLICE_CELLS = 16384;

function reweigh(sim: Simulation, rect: Rect): void {
  for (const source of sourcesOver(sim, rect)) if (source.flow !== undefined) sim.sources.unweighed.add(source);
}

const springsOver = (sim: Simulation, rect: Rect): number =>
  sourcesOver(sim, rect).reduce((sum, { flow = 0 }) => sum + Math.ceil(Math.max(0, flow) * FLOW_PARTS), 0);

function listTiles(sim: Simulation): void {
  const { progress, list } = sim;
  if (!hasSources(sim)) return;
  followSources(sim, 1);
  for (let i = 0; i < list.length; i++) {
    if (list[i].discs !== NO_DISCS && !list[i].paused) progress.tiles[progress.count++] = list[i];
  }
}

/** The end of the run of discs, from `first` on, that makes one slice. */
function endOfSlice(discs: Float64Array, first: number): number {
  let end = first;
  for (let cells = 0; cells < POUR_SLICE_CELLS && end * DISC.size < discs.length; end++) {
    const across = 2 * discs[end * DISC.size + DISC.radius] + 1;
    cells += across * across;
  }
  return end;
}

function pourSlice(sim: Simulation, tile: Tile): void {
  const { progress, tick } = sim;
  const { x, y, columns, rows, address } = tile;
  const discs = discsOver(sim, tile);
  const first = progress.poured;
  const end = endOfSlice(discs, first);
  const changed = pour(sim.arena, pourLayoutOf(sim), { x, y, columns, rows, address, discs, first, end, tick });
  if (changed & OUTCOME.atEdge) { for (let i = 0; i < WATER_FIELDS.length; i++) post(sim, tile, WATER_FIELDS[i]); }
  if (changed) wake(sim, tile, changed, ALL_SWEEPS);
  const finished = end * DISC.size === discs.length;
  progress.poured = finished ? 0 : end;
  if (finished) progress.done++;
}

function planBatch(sim: Simulation, team: Pourers, ticks: number): Map<Tile, DiscRange> {
  const ranges = new Map<Tile, DiscRange>();
  if (ticks === 0 || !hasSources(sim)) return ranges;
  followSources(sim, ticks);
  const tiles = sim.list.filter((tile) => !tile.paused && discsOver(sim, tile) !== NO_DISCS);
  const numbers = tiles.reduce((sum, { discs }) => sum + discs!.length, 0);
  const kept = team.pours?.discs;
  const discs = kept && kept.length >= numbers ? kept : new Float64Array(team.bufferOf(2 * 8 * numbers));
  team.pours = { discs, layout: pourLayoutOf(sim), tick: sim.tick };
  let first = 0;
  for (const tile of tiles) {
    const end = first + tile.discs!.length / DISC.size;
    discs.set(tile.discs!, first * DISC.size);
    ranges.set(tile, [first, end]);
    first = end;
  }
  return ranges;
}

/** A simulation's pourer. */
export const pourerOf = (sim: Simulation): Pourer => ({
  reweigh: (rect) => reweigh(sim, rect),
  springsOver: (rect) => springsOver(sim, rect),
  listTiles: () => listTiles(sim),
  pourSlice: (tile) => pourSlice(sim, tile),
  planBatch: (team, ticks) => planBatch(sim, team, ticks),
});

// Workers start with their world, before it has a source, so they are lent these as soon as they are loaded.
lendToThreads({ pour, pourJob });
