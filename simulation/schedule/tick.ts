/**
 * A tick on this thread, as resumable work: each of its sweeps, a tile at a time.
 *
 * A sweep passes over a tile if it left that tile unchanged last time, and nothing near that it reads has changed since.
 * Within a tile, it goes by the marks: see kernels/emit/marks.ts.
 */
import { OUTCOME } from "../../kernels/emit/marks.ts";
import { closeSweep, runProgram, type Simulation } from "../simulation.ts";
import { hasSources } from "../sources/state.ts";
import { type Tile, wake } from "../storage/tiles.ts";
import { runsAfter } from "./sweeps.ts";

/** Whether ticks would change nothing. */
export function isAtRest(sim: Simulation): boolean {
  if (hasSources(sim)) return false;
  for (let sweep = 0; sweep < sim.model.sweeps.length; sweep++) {
    if (sim.due & 1 << sweep && sim.programs.sweeps[sweep]) return false;
  }
  return true;
}

function listDueTiles(sim: Simulation, bit: number): void {
  const { progress, list } = sim;
  if (!(sim.due & bit)) return;
  for (let i = 0; i < list.length; i++) {
    const tile = list[i];
    if (tile.due & bit && !tile.paused) progress.tiles[progress.count++] = tile;
    tile.due &= ~bit;
  }
  sim.due &= ~bit;
}

/** Opens the first sweep, from a place in the list on, that has a tile to do. With none, the tick is over. */
function openSweep(sim: Simulation, first: number): void {
  const { progress, model: { sweeps } } = sim;
  progress.count = 0;
  progress.done = 0;
  for (let sweep = first; sweep < sweeps.length; sweep++) {
    if (!runsAfter(sim.tick, sweeps[sweep], sim.physics)) continue;
    progress.sweep = sweep;
    if (sweeps[sweep].kernel) listDueTiles(sim, 1 << sweep);
    else sim.sources.pourer?.listTiles();
    if (progress.count > 0) return;
    closeSweep(sim, sweep);
  }
  progress.sweep = undefined;
  sim.tick++;
}

function sweepTile(sim: Simulation, sweep: number, tile: Tile): void {
  const { inner, border, readers } = sim.programs.sweeps[sweep]!;
  const outcome = runProgram(sim, tile.border ? border : inner, tile, tile.bounds, sweep);
  if (outcome) wake(sim, tile, outcome, outcome & OUTCOME.changed ? readers : 1 << sweep);
  sim.progress.done++;
}

/** Starts a tick. With nothing to do, it is over at once. */
export const beginSweeps = (sim: Simulation): void => openSweep(sim, 0);

/** Does a slice of the tick under way. */
export function continueSweeps(sim: Simulation): void {
  const { progress } = sim;
  const sweep = progress.sweep!;
  const tile = progress.tiles[progress.done];
  if (sim.programs.sweeps[sweep]) sweepTile(sim, sweep, tile);
  else sim.sources.pourer!.pourSlice(tile);
  if (progress.done < progress.count) return;
  closeSweep(sim, sweep);
  openSweep(sim, sweep + 1);
}
