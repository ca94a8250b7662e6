/**
 * A tick on this thread, as resumable work: each of its sweeps, a tile at a time.
 *
 * A sweep passes over a tile if it left that tile unchanged last time and nothing near has changed since. It would
 * compute the same again, so sleeping changes no bit.
 */
import { CHANGED_AT_EDGE } from "../../kernels/emit/wasm.ts";
import { WATER_FIELDS } from "../../processes/state.ts";
import { DISC, pour, pourLayoutOf } from "../sources/pour.ts";
import { runProgram, type Simulation } from "../simulation.ts";
import { discsOver, followSources, hasSources, NO_DISCS } from "../sources/sources.ts";
import { runsAfter, type Sweep, SWEEPS } from "./sweeps.ts";
import { post, type Tile, wake } from "../storage/tiles.ts";

/** A slice pours on about this many cells. */
const POUR_SLICE_CELLS = 16384;

/** Whether ticks would change nothing. */
export function isAtRest(sim: Simulation): boolean {
  if (hasSources(sim)) return false;
  for (let i = 0; i < SWEEPS.length; i++) {
    if (SWEEPS[i].kernel && sim.due & SWEEPS[i].bit && SWEEPS[i].every(sim.physics) > 0) return false;
  }
  return true;
}

function listDueTiles(sim: Simulation, { bit }: Sweep): void {
  const { progress, list } = sim;
  if (!(sim.due & bit)) return;
  for (let i = 0; i < list.length; i++) {
    const tile = list[i];
    if (tile.due & bit && !tile.paused) progress.tiles[progress.count++] = tile;
    tile.due &= ~bit;
  }
  sim.due &= ~bit;
}

function listTilesUnderSources(sim: Simulation): void {
  const { progress, list } = sim;
  if (!hasSources(sim)) return;
  followSources(sim, 1);
  for (let i = 0; i < list.length; i++) {
    if (list[i].discs !== NO_DISCS && !list[i].paused) progress.tiles[progress.count++] = list[i];
  }
}

function closeSweep(sim: Simulation, sweep: Sweep): void {
  sim.parity ^= sim.variants.get(sweep)?.inner.written ?? 0;
}

/** Opens the first sweep, from a place in the list on, that has a tile to do. With none, the tick is over. */
function openSweep(sim: Simulation, first: number): void {
  const { progress } = sim;
  progress.count = 0;
  progress.done = 0;
  for (let i = first; i < SWEEPS.length; i++) {
    const sweep = SWEEPS[i];
    if (!runsAfter(sim.tick, sweep, sim.physics)) continue;
    progress.sweep = sweep;
    if (sweep.kernel) listDueTiles(sim, sweep);
    else listTilesUnderSources(sim);
    if (progress.count > 0) return;
    closeSweep(sim, sweep);
  }
  progress.sweep = undefined;
  sim.tick++;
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
  if (changed === CHANGED_AT_EDGE) { for (let i = 0; i < WATER_FIELDS.length; i++) post(sim, tile, WATER_FIELDS[i]); }
  if (changed) wake(sim, tile, changed === CHANGED_AT_EDGE);
  const finished = end * DISC.size === discs.length;
  progress.poured = finished ? 0 : end;
  if (finished) progress.done++;
}

function sweepTile(sim: Simulation, sweep: Sweep, tile: Tile): void {
  const { inner, border } = sim.variants.get(sweep)!;
  const changed = runProgram(sim, tile.border ? border : inner, tile, tile.bounds);
  if (changed) wake(sim, tile, changed === CHANGED_AT_EDGE);
  sim.progress.done++;
}

/** Starts a tick. With nothing to do, it is over at once. */
export const beginSweeps = (sim: Simulation): void => openSweep(sim, 0);

/** Does a slice of the tick under way. */
export function continueSweeps(sim: Simulation): void {
  const { progress } = sim;
  const sweep = progress.sweep!;
  const tile = progress.tiles[progress.done];
  if (sweep.kernel) sweepTile(sim, sweep, tile);
  else pourSlice(sim, tile);
  if (progress.done < progress.count) return;
  closeSweep(sim, sweep);
  openSweep(sim, SWEEPS.indexOf(sweep) + 1);
}
