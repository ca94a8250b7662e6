/** Limits the simulation to the tiles near some points. To their neighbours, paused ground is an open border. */
import { inSlices, type Work } from "../../base/work.ts";
import { updateEdges } from "./edges.ts";
import { meetGround, meetWater } from "./meeting.ts";
import { markSea, noVerdicts, type SeaVerdicts } from "./open_sea.ts";
import { part } from "./parting.ts";
import type { Simulation } from "../simulation.ts";
import { type Circle, commit, isOutside, link, type Tile } from "../storage/tiles.ts";

/** A slice tests about this many pairs of a tile and a circle. */
const TESTS_IN_SLICE = 8192;

function* pause(sim: Simulation, tile: Tile, verdicts: SeaVerdicts): Work {
  yield* part(sim, tile, verdicts);
  tile.paused = true;
}

function* resume(sim: Simulation, tile: Tile, verdicts: SeaVerdicts): Work {
  tile.paused = false;
  yield* meetWater(sim, tile, "resumed");
  yield* markSea(sim, tile, verdicts);
  yield* meetGround(sim, tile, true);
}

/** Between ticks only. `circles` are in cells; `null` lets every tile run. */
export function* limitTo(sim: Simulation, circles: readonly Circle[] | null): Work {
  sim.activeArea = circles;
  const switched: Tile[] = [];
  yield* inSlices(sim.list.length, (from, to) => {
    for (const tile of sim.list.slice(from, to)) {
      if (tile.paused !== isOutside(sim, tile)) switched.push(tile);
    }
  }, Math.ceil(TESTS_IN_SLICE / (circles?.length || 1)));
  // The list's order differs after a load, so it must not show in the result.
  switched.sort((a, b) => Number(a.paused) - Number(b.paused) || a.y - b.y || a.x - b.x);
  const verdicts = noVerdicts();
  for (const tile of switched) yield* (tile.paused ? resume : pause)(sim, tile, verdicts);
  for (const tile of switched) {
    for (const other of tile.near) link(sim, other);
    commit(sim, tile);
    yield;
  }
  for (const tile of switched) yield* updateEdges(sim, tile);
}
