/**
 * What is kept of a chunk that falls out of reach. One that the game has worked on is kept whole. One that only the weather has
 * changed is kept without what is too slight to see, which makes it several times smaller. Any other is made again.
 */
import { inSlices, type Work } from "../../base/work.ts";
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import { stir } from "../../grid/noise.ts";
import { grainOf } from "../../processes/options.ts";
import { deposits, EXTRA, flux, water, wear } from "../../processes/state.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { addWaterAt, eachGroundCell, seaInGrains, toField } from "../../simulation/storage/cells.ts";
import type { Ground } from "../../simulation/storage/terrain.ts";
import type { Part } from "../../simulation/storage/tiles.ts";
import type { ChunkRecord } from "../chunks/chunks.ts";

/** A change of this many cell widths is too slight to see. */
export const UNSEEN: number = 1 / 32;

/** Thinner water than this many grains is a film, and thinner layers of ground are rounded away. */
const FILM = GRAINS_PER_CELL / 512;
const THINNEST_LAYER = GRAINS_PER_CELL / 128;
/** Water that goes less than this many cells in a tick is still. */
const STILL = 2 ** -14;
/** Deeper water than this many grains counts as a pool. It is well under what can be seen, as a sheet runs together. */
const SHALLOWEST_POOL = UNSEEN * GRAINS_PER_CELL / 4;
/** A chunk's water has changed if its pools have by this many grains in all. */
const PUDDLE = UNSEEN * GRAINS_PER_CELL / 2;

/** How far a cell's water is from that of a bare land with its sea, if that makes a pool. */
function poolAt(height: number, depth: number, sea: number): number {
  const grains = Math.abs(depth - Math.max(0, sea - height));
  return grains > SHALLOWEST_POOL ? Math.round(grains) : 0;
}

/** The water of fresh ground, by that measure. `sea` is the level of its own, in grains. */
export function* poolsOf({ grains, layers }: Ground, sea: number): Work<number> {
  let pools = 0;
  yield* inSlices(grains.length, (from, to) => {
    for (let i = from; i < to; i++) pools += poolAt(grains[i], layers.water![i], sea);
  });
  return pools;
}

/** A checksum of the layers of the game's processes on some cells. With no such layers it is 0. */
export function* checksumOfLayers(sim: Simulation, parts: readonly Part[]): Work<number> {
  let checksum = 0;
  for (const [index, name] of sim.model.shown.entries()) {
    const toLayer = toField(sim, sim.model.layers[name].field);
    for (const cells of parts) {
      yield* eachGroundCell(sim, cells, (i, j, at) => {
        checksum = checksum + stir(stir(stir(index, i), j), sim.arena.ints[at + toLayer]) | 0;
      });
    }
  }
  return checksum;
}

/** Whether a chunk's ground has moved by more than a depth, or its water or its layers differ from what it came with. */
export function* hasChanged(
  sim: Simulation,
  { parts, freshPools, freshLayers = 0 }: ChunkRecord,
  depth: number,
): Work<boolean> {
  if (freshPools === undefined || freshLayers !== (yield* checksumOfLayers(sim, parts))) return true;
  const sea = seaInGrains(sim);
  const toWater = toField(sim, water);
  const toBaseline = toField(sim, EXTRA.baseline);
  let farthest = 0;
  let pools = 0;
  for (const cells of parts) {
    yield* eachGroundCell(sim, cells, (_i, _j, at) => {
      const { ints, floats } = sim.arena;
      farthest = Math.max(farthest, Math.abs(ints[at] - ints[at + toBaseline] | 0));
      pools += poolAt(ints[at], floats[at + toWater], sea);
    });
  }
  return farthest * grainOf(sim.physics) > depth || Math.abs(pools - freshPools) > PUDDLE;
}

const rounded = (grains: number): number => Math.round(grains / THINNEST_LAYER) * THINNEST_LAYER;

/** Clears a chunk that is about to leave of films, of faint flows and of the last digits of its layers. Its heights stay. */
export function* lighten(sim: Simulation, { parts }: ChunkRecord): Work {
  const toWater = toField(sim, water);
  const toMotion = [...flux, EXTRA.rise].map((field) => toField(sim, field));
  const toBaseline = toField(sim, EXTRA.baseline);
  const toLayers = [deposits, wear].map((field) => toField(sim, field));
  for (const cells of parts) {
    yield* eachGroundCell(sim, cells, (_i, _j, at) => {
      const { ints, floats } = sim.arena;
      const depth = floats[at + toWater];
      const faintest = depth < FILM ? Infinity : STILL * depth;
      if (depth > 0 && depth < FILM) sim.water.unloaded += addWaterAt(sim, at, -depth);
      for (const to of toMotion) if (Math.abs(floats[at + to]) < faintest) floats[at + to] = 0;
      for (const to of toLayers) ints[at + to] = rounded(ints[at + to]);
      ints[at + toBaseline] = ints[at] - rounded(ints[at] - ints[at + toBaseline] | 0);
    });
  }
}
