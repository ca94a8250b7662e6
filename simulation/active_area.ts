/** Limits the simulation to the tiles near some points. To their neighbours, paused tiles are an open border. */
import type { Work } from "../base/work.ts";
import { mend } from "./ground.ts";
import type { Simulation } from "./simulation.ts";
import { type Circle, commit, isOutside, link } from "./tiles.ts";

/** Between ticks only. `circles` are in cells; `null` lets every tile run. */
export function* limitTo(sim: Simulation, circles: readonly Circle[] | null): Work {
  sim.activeArea = circles;
  const switched = sim.list.filter((tile) => tile.paused !== isOutside(sim, tile));
  for (const tile of switched) tile.paused = !tile.paused;
  for (const tile of switched) {
    for (const other of tile.near) link(sim, other);
    commit(sim, tile);
    yield;
  }
  for (const tile of switched) yield* mend(sim, tile);
}
