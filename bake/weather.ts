/** Runs the kernels on one level of a bake. */
import { GRAINS_PER_CELL, VOID } from "../grid/fixed_point.ts";
import { inSlices, type Work } from "../base/work.ts";
import { createLayout } from "../kernels/emit/layout.ts";
import { bytesFor } from "../simulation/erode_grid.ts";
import type { Runner } from "../simulation/runner.ts";
import { loadGround } from "../simulation/ground.ts";
import { LAYERS, MASKS } from "../simulation/layers.ts";
import type { Ground } from "../simulation/terrain.ts";
import { countLedger, type Ledger } from "../simulation/ledger.ts";
import { type Physics, USUAL_RAIN } from "../simulation/options.ts";
import { viewing } from "../simulation/read.ts";
import { createSimulation, setPhysics } from "../simulation/simulation.ts";
import type { Level } from "./levels.ts";

/** One level's run of the kernels: a storm, and then perhaps a drought. `ticked` hears of each batch of ticks. */
export interface Weathering {
  readonly level: Level;
  /** For cells of 1. */
  readonly physics: Physics;
  /** The cells that drain through each, so that the rivers can start full. */
  readonly area: Float32Array;
  readonly ticks: number;
  /** Ticks with no rain after those. */
  readonly dryTicks: number;
  readonly runner: Runner;
  readonly ticked: (ticks: number) => void;
}

/** What a run leaves beside the heights, in its level's own cells and grains. */
export interface Weathered {
  readonly ledger: Ledger;
  /** After drying only. `flow` is from before it, in cells whose rain it equals. */
  readonly maps?: Record<"flow" | "wear" | "deposits", Float32Array>;
}

/** A bake rains less than a live world, and cuts harder to match, so that its rivers stay narrow. */
const RAIN_SHARE = 0.3;
/** One for every level, so that they share their programs. */
export const LAYOUT = createLayout(128, 128);
const DEEPEST_START = 0.05;

function stormOf(physics: Physics): Physics {
  const harder = 1 / Math.sqrt(RAIN_SHARE);
  return {
    ...physics,
    maps: true,
    rain: USUAL_RAIN * RAIN_SHARE,
    evaporation: 0,
    // A bake stands for so long that all of its rock weathers.
    soilDepth: Infinity,
    strength: physics.strength * harder,
    capacity: physics.capacity * harder * 12,
    settling: 0.05,
    threshold: Math.max(0, physics.threshold - 1.5) / harder,
    rockVariation: Math.min(1, 1.3 * physics.rockVariation),
    talusEvery: physics.talusEvery / 2,
    creep: 0.4 * physics.creep,
  };
}

function* groundOn(heights: Float32Array, { level, area, physics }: Weathering): Work<Ground> {
  const grains = new Int32Array(heights.length);
  const water = new Float32Array(heights.length);
  const sea = physics.seaLevel ?? -Infinity;
  const layers: Ground["layers"] = { water };
  for (const name of MASKS) if (level[name]) layers[name] = new Float32Array(heights.length);
  yield* inSlices(heights.length, (from, to) => {
    for (let i = from; i < to; i++) {
      grains[i] = level.absent?.[i] ? VOID : Math.floor(heights[i] * GRAINS_PER_CELL + 0.5);
      const river = Math.min(DEEPEST_START, area[i] * USUAL_RAIN * RAIN_SHARE) * Math.min(1, level.rain?.[i] ?? 1);
      if (grains[i] !== VOID) water[i] = (heights[i] < sea ? sea - heights[i] : river) * GRAINS_PER_CELL;
    }
    for (const name of MASKS) {
      for (let i = from; level[name] && i < to; i++) layers[name]![i] = level[name][i] - LAYERS[name].usual;
    }
  });
  return { x: 0, y: 0, columns: level.columns, rows: level.rows, grains, layers };
}

/** Erodes `heights` in place. What the water still carries at the end is in the ledger, and not on the ground. */
export function* weather(heights: Float32Array, weathering: Weathering): Work<Weathered> {
  const { ticks, dryTicks, runner, ticked } = weathering;
  const storm = stormOf(weathering.physics);
  const ground = yield* groundOn(heights, weathering);
  const sim = createSimulation(
    LAYOUT,
    storm,
    runner.arenaFor(heights.length, bytesFor(ground.columns, ground.rows, LAYOUT)),
  );
  yield* loadGround(sim, ground);
  yield* runner.run(sim, ticks, ticked);
  const blank = (): Float32Array => new Float32Array(heights.length);
  const maps = dryTicks > 0 ? { flow: blank(), wear: blank(), deposits: blank() } : undefined;
  if (maps) {
    yield* viewing(sim, ground, { flow: maps.flow });
    yield* inSlices(heights.length, (from, to) => {
      for (let i = from; i < to; i++) maps.flow[i] /= RAIN_SHARE;
    });
    // A trace of rain keeps the same kernels in use.
    setPhysics(sim, { ...storm, rain: 1e-12, evaporation: 0.05 });
    yield* runner.run(sim, dryTicks, ticked);
  }
  yield* viewing(sim, ground, { heights, ...maps && { wear: maps.wear, deposits: maps.deposits } });
  return { ledger: yield* countLedger(sim), maps };
}
