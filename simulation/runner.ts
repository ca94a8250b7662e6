/** Ways to advance a simulation by many ticks, for `erodeGrid` and the bake. */
import type { Work } from "../base/work.ts";
import { isShared } from "../kernels/emit/program.ts";
import { type Arena, createArena, sharedMemory } from "./arena.ts";
import type { Simulation } from "./simulation.ts";
import { collectBatch, startBatch } from "./threads/batch.ts";
import { Crew } from "./threads/crew.ts";
import { checkThreads, hire } from "./threads/pool.ts";
import { isAtRest } from "./tick.ts";

export interface Runner {
  /** The memory for a simulation of some cells, which needs so many bytes. */
  readonly arenaFor: (cells: number, bytes: number) => Arena;
  /** Calls `ticked` with the ticks done since it last did. */
  readonly run: (sim: Simulation, ticks: number, ticked: (ticks: number) => void) => Work;
}

function* runWith(crew: Crew, ...[sim, ticks, ticked]: Parameters<Runner["run"]>): Work {
  try {
    for (const end = sim.tick + ticks; sim.tick < end && !isAtRest(sim);) {
      const batch = startBatch(sim, crew, { ticks: end - sim.tick });
      if (crew.workers > 0) yield crew.finished();
      else while (crew.help(1) > 0) yield;
      collectBatch(sim, batch);
      ticked(batch.ticks);
    }
  } finally {
    crew.dismiss();
  }
}

export const THIS_THREAD: Runner = {
  arenaFor: () => createArena(),
  run: (sim, ticks, ticked) => runWith(new Crew(sim, 0), sim, ticks, ticked),
};

/** With no more cells than one tile, there is nothing to share out. */
const FEWEST_CELLS = 128 * 128;

export function onThreads(workers: number): Runner {
  if (workers === 0) return THIS_THREAD;
  checkThreads();
  return {
    arenaFor(cells, bytes): Arena {
      if (cells <= FEWEST_CELLS) return createArena();
      // They start up while the ground is loaded.
      hire(workers);
      return createArena(sharedMemory(bytes + 2 * workers * 2 ** 20));
    },
    run: (sim, ticks, ticked) => runWith(new Crew(sim, isShared(sim.arena.memory) ? workers : 0), sim, ticks, ticked),
  };
}
