/** Several ticks planned at once, as jobs for a crew. Until a batch is collected, the tiles are the crew's alone. */
import { HALO } from "../../kernels/emit/layout.ts";
import { CHANGED_AT_EDGE } from "../../kernels/emit/wasm.ts";
import { extentOf, type Simulation, type Sweep, viewProgram } from "../simulation.ts";
import { DUE, hasTalus } from "../tick.ts";
import { type Tile, wake } from "../tiles.ts";
import type { Crew } from "./crew.ts";
import { FINISHED, WORDS } from "./jobs.ts";

export interface Batch {
  readonly ticks: number;
  /** Those that it sweeps, and those whose snapshots it renews. */
  readonly tiles: readonly Tile[];
  readonly viewed: readonly Tile[];
}

/** Bounds the size of the table. */
const MOST_SWEEPS = 64, MOST_JOBS = 2 ** 16;

/** The sweeps of as many of some ticks as fit in a batch. */
function sweepsOf(sim: Simulation, ticks: number): Sweep[] {
  // A sleeping tile is left out only if no change can cross the tile between it and one that is awake.
  const reach = sim.physics.rain > 0 ? MOST_SWEEPS : sim.layout.columns / HALO - 2, sweeps: Sweep[] = [];
  const most = Math.min(MOST_SWEEPS, reach, MOST_JOBS / sim.list.length);
  for (let tick = sim.tick; tick < sim.tick + ticks && (sweeps.length === 0 || sweeps.length + 2 <= most); tick++) {
    sweeps.push("hydraulic", ...hasTalus(sim, tick) ? ["talus" as const] : []);
  }
  return sweeps;
}

/** The tiles that are due for some sweeps, with their neighbours. */
function tilesFor(sim: Simulation, sweeps: readonly Sweep[]): Tile[] {
  const bits = sweeps.reduce((bits, sweep) => bits | DUE[sweep], 0);
  if (!(sim.due & bits)) return [];
  const tiles = sim.list.filter((tile) => !tile.paused && tile.near.some(({ due }) => due & bits));
  for (const tile of sim.list) tile.due &= ~bits;
  sim.due &= ~bits;
  return tiles;
}

/** Sweeps follow each other this many deep, through strips this many tiles wide, so that tiles are still in the cache. */
const DEPTH = 4, STRIP = 4;

/** Calls `each` for every tile in every sweep, after the sweeps before it of that tile and its neighbours. */
function inWavefronts(tiles: readonly Tile[], sweeps: number, each: (tile: Tile, sweep: number) => void): void {
  const depth = Math.min(DEPTH, sweeps);
  const front = Array.from(
    { length: depth },
    (_, lag) =>
      tiles.map((tile) => ({
        tile,
        lag,
        strip: Math.floor((tile.x / tile.columns + lag) / STRIP),
        row: tile.y / tile.rows + lag,
      })),
  ).flat();
  front.sort((a, b) => a.strip - b.strip || a.row - b.row || a.lag - b.lag || a.tile.x - b.tile.x);
  for (let first = 0; first < sweeps; first += depth) {
    for (const { tile, lag } of front) if (first + lag < sweeps) each(tile, first + lag);
  }
}

/** Starts a crew on up to `ticks` ticks. With `view`, it then renews the snapshots that are out of date. */
export function startBatch(sim: Simulation, crew: Crew, { ticks, view }: { ticks: number; view?: boolean }): Batch {
  const sweeps = sweepsOf(sim, ticks),
    tiles = tilesFor(sim, sweeps),
    { ints } = sim.arena,
    swept = new Set(view ? tiles : []);
  const viewed = view
    ? sim.list.filter((tile) => tile.stirredAt > tile.viewedAt || tile.near.some((other) => swept.has(other)))
    : [];
  crew.makeRoom(tiles.length * sweeps.length + viewed.length);
  for (const [group, first] of [[viewed, sweeps.length], [tiles, 0]] as const) {
    for (const { address } of group) ints[address / 4 + WORDS.progress] = first;
  }
  let jobs = 0;
  const add = (tile: Tile, job: number[]): void =>
    crew.table.set([tile.address, ...job, ...extentOf(tile, tile.bounds)], WORDS.jobs + WORDS.job * jobs++);
  const plans = sweeps.map((sweep) => {
    const { parity, sweeps: { [sweep]: variants } } = sim;
    sim.parity ^= variants[0].written;
    return { parity, programs: variants.map((program) => crew.numberOf(program)) };
  });
  inWavefronts(tiles, sweeps.length, (tile, sweep) => {
    const { programs, parity } = plans[sweep];
    add(tile, [programs[+tile.border], parity, sweep, sweep + 1 < sweeps.length || view ? sweep + 1 : FINISHED, 0]);
  });
  for (const tile of viewed) {
    add(tile, [
      crew.numberOf(viewProgram(sim)),
      sim.parity,
      sweeps.length,
      FINISHED,
      tile.address + sim.layout.snapshot,
    ]);
  }
  crew.start(jobs);
  return { ticks: sweeps.filter((sweep) => sweep === "hydraulic").length, tiles, viewed };
}

/** The crew must be done. */
export function collectBatch(sim: Simulation, { ticks, tiles, viewed }: Batch): void {
  const { ints } = sim.arena;
  for (const tile of tiles) {
    const at = tile.address / 4 + WORDS.changed;
    if (ints[at]) wake(sim, tile, (ints[at] & CHANGED_AT_EDGE) !== 0);
    ints[at] = 0;
  }
  for (const tile of viewed) tile.viewedAt = sim.clock;
  sim.tick += ticks;
}
