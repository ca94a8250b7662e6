/**
 * A tick as resumable work: a hydraulic sweep and, every few ticks, a talus sweep, a tile at a time.
 *
 * A sweep passes over a tile if it left that tile unchanged last time and nothing near has changed since. It would
 * compute the same again, so sleeping changes no bit.
 */
import { CHANGED_AT_EDGE } from "../kernels/emit/wasm.ts";
import { runProgram, type Simulation, type Sweep } from "./simulation.ts";
import { wake } from "./tiles.ts";

export const DUE: Record<Sweep, number> = { hydraulic: 1, talus: 2 };

const slides = ({ physics }: Simulation): boolean => physics.talusRate > 0;

/** Whether the tick that follows `done` others ends with a talus sweep. */
export const hasTalus = (sim: Simulation, done: number): boolean =>
  slides(sim) && (done + 1) % sim.physics.talusEvery === 0;

/** Whether ticks would change nothing. */
export const isAtRest = (sim: Simulation): boolean => !(sim.due & (DUE.hydraulic | (slides(sim) ? DUE.talus : 0)));

function open(sim: Simulation, sweep: Sweep): void {
  sim.sweep = sweep;
  sim.jobCount = sim.jobsDone = 0;
  const bit = DUE[sweep];
  if (sim.due & bit) {
    for (let i = 0; i < sim.list.length; i++) {
      const tile = sim.list[i];
      if (tile.due & bit && !tile.paused) sim.jobs[sim.jobCount++] = tile;
      tile.due &= ~bit;
    }
    sim.due &= ~bit;
  }
  if (sim.jobCount === 0) close(sim, sweep);
}

function close(sim: Simulation, sweep: Sweep): void {
  sim.parity ^= sim.sweeps[sweep][0].written;
  if (sweep === "hydraulic" && hasTalus(sim, sim.tick)) return open(sim, "talus");
  sim.sweep = null;
  sim.tick++;
}

/** Starts a tick. With nothing to do, it is over at once. */
export const beginTick = (sim: Simulation): void => open(sim, "hydraulic");

/** Does one tile of the tick under way. */
export function continueTick(sim: Simulation): void {
  const sweep = sim.sweep!, tile = sim.jobs[sim.jobsDone++];
  const changed = runProgram(sim, sim.sweeps[sweep][tile.border ? 1 : 0], tile, tile.bounds);
  if (changed) wake(sim, tile, changed === CHANGED_AT_EDGE);
  if (sim.jobsDone === sim.jobCount) close(sim, sweep);
}
