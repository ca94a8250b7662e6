/** Limits the simulation to the tiles near some points. To their neighbours, paused ground is an open border. */
import { inSlices, type Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import { distanceTo } from "../../grid/rect.ts";
import { bed } from "../../processes/state.ts";
import { PAUSED } from "../../processes/water/border.ts";
import type { Simulation } from "../simulation.ts";
import { type ActiveArea, type Circle, commit, link, outboxesOf, post, type Tile } from "../storage/tiles.ts";
import { updateEdges } from "./edges.ts";
import { meetGround, meetWater } from "./meeting.ts";
import { markSea, noVerdicts, type SeaVerdicts } from "./open_sea.ts";
import { part } from "./parting.ts";

/** A slice tests about this many pairs of a tile and a circle. */
const TESTS_IN_SLICE = 8192;

function showingPaused(sim: Simulation, tile: Tile, run: () => void): void {
  const paused = tile.paused ? [] : tile.near.filter((other) => other.paused);
  if (paused.length === 0) return run();
  for (const { address } of paused) {
    const heights = outboxesOf(sim, address, bed);
    for (let i = 0; i < heights.length; i++) if (heights[i] !== VOID) heights[i] = PAUSED;
  }
  link(sim, tile, true);
  run();
  link(sim, tile);
  for (const other of paused) post(sim, other, bed);
}

/** The area of some circles, in cells. With `null` there is none. */
export function activeAreaOf(sim: Simulation, circles: readonly Circle[] | null): ActiveArea | null {
  return circles && {
    excludes: (cells) => circles.every((at) => distanceTo(cells, at) > at.radius),
    showingPaused: (tile, run) => showingPaused(sim, tile, run),
  };
}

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
  sim.activeArea = activeAreaOf(sim, circles);
  const switched: Tile[] = [];
  yield* inSlices(sim.list.length, (from, to) => {
    for (const tile of sim.list.slice(from, to)) {
      if (tile.paused !== (sim.activeArea?.excludes(tile) ?? false)) switched.push(tile);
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
