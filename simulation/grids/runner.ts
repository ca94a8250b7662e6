/** Ways to advance a simulation by many ticks, for `erodeGrid` and the bake. */
import type { Work } from "../../base/work.ts";
import { checkThreads } from "../../base/workers.ts";
import { isShared } from "../../kernels/emit/program.ts";
import { isAtRest } from "../schedule/tick.ts";
import type { Simulation } from "../simulation.ts";
import { type Arena, createArena, createFixedArena } from "../storage/arena.ts";
import { collectBatch, startBatch } from "../threads/batch.ts";
import { threadsOfPool } from "../threads/pool.ts";
import { Team } from "../threads/team.ts";
import { disband, help, whenDone } from "../threads/waiting.ts";

/** Where ticks run: on this thread, on workers or on a GPU. */
export interface Runner {
  /** The memory for a simulation of some cells, which needs so many bytes. */
  readonly arenaFor: (cells: number, bytes: number) => Arena;
  /** Calls `ticked` with the ticks done since it last did. */
  readonly run: (sim: Simulation, ticks: number, ticked: (ticks: number) => void) => Work;
}

/** With no more cells than one tile, there is nothing to share out. */
const FEWEST_CELLS = 128 * 128;
/** Room for a worker's scratch memory, in each of the two runs that a bake makes. */
const WORKER_BYTES = 2 ** 21;

const runOn = (workers: number): Runner["run"] =>
  function* (sim, ticks, ticked): Work {
    const team = new Team(sim, isShared(sim.arena.memory) ? workers : 0);
    const end = sim.tick + ticks;
    try {
      while (sim.tick < end && !isAtRest(sim)) {
        const batch = startBatch(sim, team, { ticks: end - sim.tick });
        if (team.workers > 0) yield whenDone(team);
        else while (help(team, 1) > 0) yield;
        collectBatch(sim, batch);
        ticked(batch.ticks);
      }
    } finally {
      disband(team);
    }
  };

/** Runs ticks on the calling thread. */
export const THIS_THREAD: Runner = { arenaFor: () => createArena(), run: runOn(0) };

/** Runs ticks on some workers. */
export function onThreads(workers: number): Runner {
  if (workers === 0) return THIS_THREAD;
  checkThreads();
  return {
    arenaFor(cells, bytes): Arena {
      if (cells <= FEWEST_CELLS) return createArena();
      // They start up while the ground is loaded.
      threadsOfPool(workers);
      return createFixedArena(bytes + workers * WORKER_BYTES);
    },
    run: runOn(workers),
  };
}
