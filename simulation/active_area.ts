/** Limits the simulation to the tiles near some points. To their neighbours, paused ground is an open border. */
import { inSlices, type Work } from "../base/work.ts";
import { updateEdges } from "./edges.ts";
import type { Simulation } from "./simulation.ts";
import { type Circle, commit, isOutside, link, type Tile } from "./tiles.ts";

/** A slice tests about this many pairs of a tile and a circle. */
const TESTS_IN_SLICE = 8192;

/** Between ticks only. `circles` are in cells; `null` lets every tile run. */
export function* limitTo(sim: Simulation, circles: readonly Circle[] | null): Work {
  sim.activeArea = circles;
  const switched: Tile[] = [];
  yield* inSlices(sim.list.length, (from, to) => {
    for (const tile of sim.list.slice(from, to)) {
      if (tile.paused === isOutside(sim, tile)) continue;
      tile.paused = !tile.paused;
      switched.push(tile);
    }
  }, Math.ceil(TESTS_IN_SLICE / (circles?.length || 1)));
  for (const tile of switched) {
    for (const other of tile.near) link(sim, other);
    commit(sim, tile);
    yield;
  }
  for (const tile of switched) yield* updateEdges(sim, tile);
}
