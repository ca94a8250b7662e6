/** Several ticks planned at once, as jobs for a team. Until a batch is collected, the tiles are the team's alone. */
import type { Rect } from "../../grid/rect.ts";
import { HALO } from "../../kernels/emit/layout.ts";
import type { Program } from "../../kernels/emit/program.ts";
import { CHANGED_AT_EDGE } from "../../kernels/emit/wasm.ts";
import { DISC } from "../sources/pour.ts";
import { extentOf, type Simulation, viewProgram } from "../simulation.ts";
import { discsOver, followSources, hasSources, NO_DISCS } from "../sources/sources.ts";
import { type Sweep, sweepsAfter } from "../schedule/sweeps.ts";
import { type Tile, wake } from "../storage/tiles.ts";
import { FINISHED, JOB, TABLE, TILE } from "./jobs.ts";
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

/** A sweep in a batch, and how many of the batch's ticks come before its own. */
interface Step {
  readonly sweep: Sweep;
  readonly tick: number;
}

/** A run of discs in a team's table. */
interface DiscRange {
  readonly first: number;
  readonly end: number;
}

/** These bound the size of the table. */
const MOST_SWEEPS = 64;
const MOST_JOBS = 2 ** 16;
/** Sweeps follow each other this many deep, through strips this many tiles wide, so that tiles are still in the cache. */
const WAVE_DEPTH = 4;
const STRIP_TILES = 4;

const NO_RANGE: DiscRange = { first: 0, end: 0 };

/** The sweeps of as many of some ticks as fit in a batch. */
function stepsOf(sim: Simulation, ticks: number): Step[] {
  // A sleeping tile is left out only if no change can cross the tile between it and one that is awake.
  const reach = sim.physics.rain > 0 ? MOST_SWEEPS : sim.layout.columns / HALO - 2;
  const most = Math.min(MOST_SWEEPS, reach, MOST_JOBS / sim.list.length);
  const pours = hasSources(sim);
  const steps: Step[] = [];
  let kernels = 0;
  for (let tick = 0; tick < ticks; tick++) {
    const sweeps = sweepsAfter(sim.tick + tick, sim.physics);
    kernels += sweeps.filter(({ kernel }) => kernel).length;
    if (tick > 0 && kernels > most) break;
    for (const sweep of sweeps) if (sweep.kernel || pours) steps.push({ sweep, tick });
  }
  return steps;
}

/** The tiles that sources may pour on in the next few ticks. They count as due for every sweep. */
function tilesUnderSources(sim: Simulation, ticks: number): Tile[] {
  if (ticks === 0 || !hasSources(sim)) return [];
  followSources(sim, ticks);
  return sim.list.filter((tile) => !tile.paused && discsOver(sim, tile) !== NO_DISCS);
}

/** The tiles that are due for some steps, with their neighbours. */
function tilesFor(sim: Simulation, steps: readonly Step[], poured: readonly Tile[]): Tile[] {
  const bits = steps.reduce((bits, { sweep }) => bits | sweep.bit, 0);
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

/** Copies the discs over some tiles into a team's table. */
function shareDiscs(team: Team, tiles: readonly Tile[]): Map<Tile, DiscRange> {
  const ranges = new Map<Tile, DiscRange>();
  let first = 0;
  for (const tile of tiles) {
    const end = first + tile.discs!.length / DISC.size;
    team.discs.set(tile.discs!, first * DISC.size);
    ranges.set(tile, { first, end });
    first = end;
  }
  return ranges;
}

/** A job, as `JOB` describes it. */
interface Job {
  readonly tile: Tile;
  readonly program: Program;
  readonly parity: number;
  readonly sweep: number;
  readonly nextSweep: number;
  readonly snapshot: number;
  readonly cells: Rect;
  readonly discs: DiscRange;
  readonly tick: number;
}

function writeJob(team: Team, index: number, job: Job): void {
  const { table } = team;
  const at = TABLE.jobs + JOB.size * index;
  table[at + JOB.tile] = job.tile.address;
  table[at + JOB.program] = team.numberOf(job.program);
  table[at + JOB.parity] = job.parity;
  table[at + JOB.sweep] = job.sweep;
  table[at + JOB.nextSweep] = job.nextSweep;
  table[at + JOB.snapshot] = job.snapshot;
  table[at + JOB.x] = job.cells.x;
  table[at + JOB.y] = job.cells.y;
  table[at + JOB.columns] = job.cells.columns;
  table[at + JOB.rows] = job.cells.rows;
  table[at + JOB.firstDisc] = job.discs.first;
  table[at + JOB.endDisc] = job.discs.end;
  table[at + JOB.tick] = job.tick;
}

/** The parity that each step starts with. It leaves the simulation's as it will be after the last. */
function advanceParity(sim: Simulation, steps: readonly Step[]): number[] {
  const parities: number[] = [];
  for (const { sweep } of steps) {
    parities.push(sim.parity);
    sim.parity ^= sim.variants.get(sweep)?.inner.written ?? 0;
  }
  return parities;
}

interface Plan extends Batch {
  readonly steps: readonly Step[];
  readonly ranges: ReadonlyMap<Tile, DiscRange>;
}

/** Fills the table, and each tile's `progress`. Returns the number of jobs. */
function writeJobs(sim: Simulation, team: Team, { steps, tiles, viewed, ranges, snapshots }: Plan): number {
  const { ints } = sim.arena;
  const parities = advanceParity(sim, steps);
  const skips = (tile: Tile, step: number): boolean => !steps[step].sweep.kernel && !ranges.has(tile);
  const firstFrom = (tile: Tile, step: number): number => {
    if (step >= steps.length) return snapshots ? steps.length : FINISHED;
    return skips(tile, step) ? firstFrom(tile, step + 1) : step;
  };
  for (const tile of viewed) ints[tile.address / 4 + TILE.progress] = steps.length;
  for (const tile of tiles) ints[tile.address / 4 + TILE.progress] = firstFrom(tile, 0);

  // A job that pours needs a program only to post the tile's edge, which any can.
  const view = viewProgram(sim);
  let count = 0;
  inWavefronts(tiles, steps.length, (tile, step) => {
    if (skips(tile, step)) return;
    const variants = sim.variants.get(steps[step].sweep);
    writeJob(team, count++, {
      tile,
      program: variants?.[tile.border ? "border" : "inner"] ?? view,
      parity: parities[step],
      sweep: step,
      nextSweep: firstFrom(tile, step + 1),
      snapshot: 0,
      cells: variants ? extentOf(tile, tile.bounds) : tile,
      discs: variants ? NO_RANGE : ranges.get(tile)!,
      tick: steps[step].tick,
    });
  });
  for (const tile of viewed) {
    writeJob(team, count++, {
      tile,
      program: view,
      parity: sim.parity,
      sweep: steps.length,
      nextSweep: FINISHED,
      snapshot: tile.address + sim.layout.snapshot,
      cells: extentOf(tile, tile.bounds),
      discs: NO_RANGE,
      tick: 0,
    });
  }
  return count;
}

/** Starts a team on up to `ticks` ticks. With `snapshots`, it then renews those that are out of date. */
export function startBatch(sim: Simulation, team: Team, wanted: { ticks: number; snapshots?: boolean }): Batch {
  const { snapshots = false } = wanted;
  const steps = stepsOf(sim, wanted.ticks);
  const ticks = steps.length > 0 ? steps.at(-1)!.tick + 1 : 0;
  const poured = tilesUnderSources(sim, ticks);
  const tiles = tilesFor(sim, steps, poured);
  const viewed = snapshots ? tilesToView(sim, tiles) : [];
  team.makeRoom(tiles.length * steps.length + viewed.length, poured.reduce((sum, { discs }) => sum + discs!.length, 0));
  const batch = { ticks, snapshots, tiles, viewed };
  team.start(writeJobs(sim, team, { ...batch, steps, ranges: shareDiscs(team, poured) }));
  return batch;
}

/** Takes the results of a batch whose team is done. */
export function collectBatch(sim: Simulation, { ticks, tiles, viewed }: Batch): void {
  const { ints } = sim.arena;
  for (const tile of tiles) {
    const at = tile.address / 4 + TILE.changed;
    if (ints[at]) wake(sim, tile, (ints[at] & CHANGED_AT_EDGE) !== 0);
    ints[at] = 0;
  }
  for (const tile of viewed) tile.viewedAt = sim.version;
  sim.tick += ticks;
}
