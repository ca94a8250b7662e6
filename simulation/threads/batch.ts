/** Several ticks planned at once, as jobs for a team. Until a batch is collected, the tiles are the team's alone. */
import { HALO, HEADER } from "../../kernels/emit/layout.ts";
import type { Program } from "../../kernels/emit/program.ts";
import { sweepsAfter } from "../schedule/sweeps.ts";
import { closeSweep, extentOf, type Simulation } from "../simulation.ts";
import { type DiscRange, hasSources } from "../sources/state.ts";
import { ALL_SWEEPS, type Tile, wake } from "../storage/tiles.ts";
import { FINISHED, JOB, TABLE } from "./jobs.ts";
import type { Team } from "./team.ts";

/** Ticks that a team has been given. */
export interface Batch {
  readonly ticks: number;
  /** Whether it ends by renewing the snapshots. */
  readonly snapshots: boolean;
  /** The tiles that it sweeps, and those whose snapshots it renews. */
  readonly tiles: readonly Tile[];
  readonly viewed: readonly Tile[];
}

/** The index of a sweep in a batch, and how many of the batch's ticks come before its own. */
interface Step {
  readonly sweep: number;
  readonly tick: number;
}

/** These bound the size of the table. */
const MOST_SWEEPS = 64;
const MOST_JOBS = 2 ** 16;
/** Sweeps follow each other this many deep, through strips this many tiles wide, so that tiles are still in the cache. */
const WAVE_DEPTH = 4;
const STRIP_TILES = 4;

/** The sweeps of as many of some ticks as fit in a batch. */
function stepsOf(sim: Simulation, ticks: number): Step[] {
  // A sleeping tile is left out only if no change can cross the tile between it and one that is awake.
  const reach = sim.physics.rain > 0 ? MOST_SWEEPS : sim.layout.columns / HALO - 2;
  const most = Math.min(MOST_SWEEPS, reach, MOST_JOBS / sim.list.length);
  const pours = hasSources(sim);
  const steps: Step[] = [];
  let kernels = 0;
  for (let tick = 0; tick < ticks; tick++) {
    const sweeps = sweepsAfter(sim.tick + tick, sim);
    kernels += sweeps.filter((sweep) => sim.programs.sweeps[sweep]).length;
    if (tick > 0 && kernels > most) break;
    for (const sweep of sweeps) if (sim.programs.sweeps[sweep] || pours) steps.push({ sweep, tick });
  }
  return steps;
}

/** The tiles that are due for some steps, with their neighbours. */
function tilesFor(sim: Simulation, steps: readonly Step[], poured: readonly Tile[]): Tile[] {
  const bits = steps.reduce((bits, { sweep }) => bits | 1 << sweep, 0);
  if (!(sim.due & bits) && poured.length === 0) return [];
  for (const tile of poured) tile.due |= bits;
  const tiles = sim.list.filter((tile) => !tile.paused && tile.near.some(({ due }) => due & bits));
  for (const tile of sim.list) tile.due &= ~bits;
  sim.due &= ~bits;
  return tiles;
}

/** The tiles whose snapshots are out of date, or will be once some have been swept. */
function tilesToView(sim: Simulation, tiles: readonly Tile[]): Tile[] {
  const swept = new Set(tiles);
  return sim.list.filter((tile) => tile.changedAt > tile.viewedAt || tile.near.some((other) => swept.has(other)));
}

/** Calls `each` for every tile in every step, after the steps before it of that tile and its neighbours. */
function inWavefronts(tiles: readonly Tile[], steps: number, each: (tile: Tile, step: number) => void): void {
  const depth = Math.min(WAVE_DEPTH, steps);
  const front: { tile: Tile; lag: number; strip: number; row: number }[] = [];
  for (let lag = 0; lag < depth; lag++) {
    for (const tile of tiles) {
      const strip = Math.floor((tile.x / tile.columns + lag) / STRIP_TILES);
      front.push({ tile, lag, strip, row: tile.y / tile.rows + lag });
    }
  }
  front.sort((a, b) => a.strip - b.strip || a.row - b.row || a.lag - b.lag || a.tile.x - b.tile.x);
  for (let first = 0; first < steps; first += depth) {
    for (const { tile, lag } of front) if (first + lag < steps) each(tile, first + lag);
  }
}

interface Plan extends Batch {
  readonly steps: readonly Step[];
  readonly ranges: ReadonlyMap<Tile, DiscRange>;
}

/** What some jobs have, as `JOB` says. */
interface Job extends Record<"snapshot" | "sweep" | "readers", number> {
  readonly pouring: readonly number[];
}

/** Fills the table, and each tile's `progress`. Returns the number of jobs. */
function writeJobs(sim: Simulation, team: Team, { steps, tiles, viewed, ranges, snapshots }: Plan): number {
  const { arena: { ints }, programs } = sim;
  const { table } = team;
  // It leaves the simulation's outboxes and marks as they will be after the last step.
  const before = steps.map(({ sweep }) => {
    const { parity, turns } = sim;
    closeSweep(sim, sweep);
    return { parity, turns };
  });
  const skips = (tile: Tile, step: number): boolean => !programs.sweeps[steps[step].sweep] && !ranges.has(tile);
  const firstFrom = (tile: Tile, step: number): number => {
    if (step >= steps.length) return snapshots ? steps.length : FINISHED;
    return skips(tile, step) ? firstFrom(tile, step + 1) : step;
  };
  for (const tile of viewed) ints[tile.address / 4 + HEADER.progress] = steps.length;
  for (const tile of tiles) ints[tile.address / 4 + HEADER.progress] = firstFrom(tile, 0);

  let count = 0;
  function addJob(tile: Tile, step: number, program: Program, own: Partial<Job>): void {
    const { x, y, columns, rows } = own.pouring ? tile : extentOf(tile, tile.bounds);
    const { pouring = [0, 0, 0], snapshot = 0, sweep = 0, readers = ALL_SWEEPS } = own;
    const { parity, turns } = before[step] ?? sim;
    const next = step < steps.length ? firstFrom(tile, step + 1) : FINISHED;
    const args = [tile.address, snapshot, sim.settings, parity, x, y, columns, rows, sweep, turns, readers];
    table.set([team.numberOf(program), step, next, ...pouring, ...args], TABLE.jobs + JOB.size * count);
    count++;
  }
  inWavefronts(tiles, steps.length, (tile, step) => {
    if (skips(tile, step)) return;
    const { sweep, tick } = steps[step];
    const variants = programs.sweeps[sweep];
    if (variants) addJob(tile, step, variants[tile.border ? "border" : "inner"], { sweep, readers: variants.readers });
    // A job that pours needs a program only to post the tile's edge, which any can.
    else addJob(tile, step, programs.view, { sweep, pouring: [...ranges.get(tile)!, tick] });
  });
  for (const tile of viewed) {
    addJob(tile, steps.length, programs.view, { snapshot: tile.address + sim.layout.snapshot });
  }
  return count;
}

/** Starts a team on up to `ticks` ticks. With `snapshots`, it then renews those that are out of date. */
export function startBatch(sim: Simulation, team: Team, wanted: { ticks: number; snapshots?: boolean }): Batch {
  const { snapshots = false } = wanted;
  const steps = stepsOf(sim, wanted.ticks);
  const ticks = steps.length > 0 ? steps.at(-1)!.tick + 1 : 0;
  const ranges = sim.sources.pourer?.planBatch(team, ticks) ?? new Map();
  const tiles = tilesFor(sim, steps, [...ranges.keys()]);
  const viewed = snapshots ? tilesToView(sim, tiles) : [];
  team.makeRoom(tiles.length * steps.length + viewed.length);
  const batch = { ticks, snapshots, tiles, viewed };
  team.start(writeJobs(sim, team, { ...batch, steps, ranges }));
  return batch;
}

/** Takes the results of a batch whose team is done. */
export function collectBatch(sim: Simulation, { ticks, tiles, viewed }: Batch): void {
  const { ints } = sim.arena;
  for (const tile of tiles) {
    const header = tile.address / 4;
    wake(sim, tile, ints[header + HEADER.changed], ints[header + HEADER.due]);
    ints[header + HEADER.changed] = 0;
    ints[header + HEADER.due] = 0;
  }
  for (const tile of viewed) tile.viewedAt = sim.version;
  sim.tick += ticks;
}
