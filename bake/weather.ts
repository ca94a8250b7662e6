/** Runs the kernels on a window, which cuts its finest gullies and lays its scree and fans. */
import { inSlices, type Work } from "../base/work.ts";
import { GRAINS_PER_CELL, HEIGHT_LIMIT, VOID } from "../grid/fixed_point.ts";
import { clamp, degreesOf } from "../grid/math.ts";
import { CORE_MODEL } from "../processes/model.ts";
import { type Physics, USUAL_RAIN } from "../processes/options.ts";
import { bytesFor } from "../simulation/grids/grid_size.ts";
import type { Runner } from "../simulation/grids/runner.ts";
import { countLedger } from "../simulation/ledgers/ground.ts";
import { createSimulation, setPhysics } from "../simulation/simulation.ts";
import { layoutOf } from "../simulation/storage/contents.ts";
import { loadGround } from "../simulation/storage/ground.ts";
import { extrasOf, LAYERS } from "../simulation/storage/layers.ts";
import { viewing } from "../simulation/storage/read.ts";
import type { Ground } from "../simulation/storage/terrain.ts";
import { BAKE_MASKS, forceOf, scaleAt } from "./plan.ts";
import type { Site } from "./site.ts";

/** One run of the kernels: a storm, and then a drought. */
export interface Weathering {
  /** The cells that drain through each, so that the streams can start full. */
  readonly area: Float32Array;
  readonly ticks: number;
  readonly dryTicks: number;
  readonly runner: Runner;
  /** Hears of each batch of ticks. */
  readonly ticked: (ticks: number) => void;
}

/** What a run leaves beside the heights, in cells. `error` is that of its ledger. */
export interface Weathered {
  readonly wear: Float32Array;
  readonly deposits: Float32Array;
  readonly error: number;
}

/** A bake rains less than a live world, and cuts harder to match, so that its rivers stay narrow. */
const RAIN_SHARE = 0.3;
/** One for every window, so that they share their programs. */
const TILE_SIDE = 128;
const DEEPEST_START = 0.05;
/** The storm, beside a live world's physics. Ground slides at so many times the steepest slope that valleys are given. */
const STORM = { strength: 0.6, capacity: 12, settling: 0.05, rockVariation: 1.3, creep: 0.4, slides: 1.3 };
/** The default threshold, which a bake does without. */
const USUAL_THRESHOLD = 1.5;
/** A trace of rain keeps the same kernels in use. */
const DROUGHT = { rain: 1e-12, evaporation: 0.05 };
/** The kernels hold heights up to this many cells from their zero. */
const HIGHEST = HEIGHT_LIMIT / GRAINS_PER_CELL - 1;

function stormOf({ plan, level }: Site): Physics {
  const { physics, steepest, landform } = plan;
  const harder = 1 / Math.sqrt(RAIN_SHARE);
  return {
    ...physics,
    cellSize: 1,
    verticalScale: 1,
    seed: physics.seed + plan.top - level,
    seaLevel: null,
    maps: true,
    rain: USUAL_RAIN * RAIN_SHARE,
    evaporation: 0,
    // A bake stands for so long that all of its rock weathers.
    soilDepth: Infinity,
    strength: STORM.strength * landform.gullies * forceOf(plan) * harder,
    capacity: physics.capacity * harder * STORM.capacity,
    settling: STORM.settling,
    threshold: Math.max(0, physics.threshold - USUAL_THRESHOLD) / harder,
    strata: plan.reshape < 1 ? physics.strata * scaleAt(plan, level) : 0,
    rockVariation: Math.min(1, STORM.rockVariation * physics.rockVariation),
    talusAngle: degreesOf(steepest * STORM.slides),
    talusEvery: physics.talusEvery / 2,
    creep: STORM.creep * physics.creep,
  };
}

function* groundOf(site: Site, area: Float32Array): Work<Ground> {
  const { ground, sinks, masks, columns, rows } = site;
  const base = Math.round(ground[0]);
  const grains = new Int32Array(ground.length);
  const water = new Float32Array(ground.length);
  const layers: Ground["layers"] = { water };
  for (const name of BAKE_MASKS) if (masks[name]) layers[name] = new Float32Array(ground.length);
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) {
      grains[i] = sinks[i] ? VOID : Math.floor(clamp(ground[i] - base, -HIGHEST, HIGHEST) * GRAINS_PER_CELL + 0.5);
      if (!sinks[i]) water[i] = Math.min(DEEPEST_START, area[i] * USUAL_RAIN * RAIN_SHARE) * GRAINS_PER_CELL;
    }
    for (const name of BAKE_MASKS) {
      for (let i = from; masks[name] && i < to; i++) {
        if (!sinks[i]) layers[name]![i] = masks[name][i] - LAYERS[name].usual;
      }
    }
  });
  return { x: 0, y: 0, columns, rows, grains, layers };
}

/** Erodes a site's ground, within its floor and ceiling. */
export function* weather(site: Site, { area, ticks, dryTicks, runner, ticked }: Weathering): Work<Weathered> {
  const { ground, sinks, floor, ceiling, columns, rows } = site;
  const storm = stormOf(site);
  const cells = yield* groundOf(site, area);
  const kind = { model: CORE_MODEL, physics: storm };
  const layout = layoutOf(kind, TILE_SIDE);
  const arena = runner.arenaFor(ground.length, bytesFor(layout, { columns, rows }, extrasOf(cells.layers)));
  const sim = createSimulation(kind, layout, arena);
  sim.anchor = { x: site.x, y: site.y };
  yield* loadGround(sim, cells);
  yield* runner.run(sim, ticks, ticked);
  setPhysics(sim, { ...storm, ...DROUGHT });
  yield* runner.run(sim, dryTicks, ticked);
  const [heights, wear, deposits] = [0, 0, 0].map(() => new Float32Array(ground.length));
  yield* viewing(sim, cells, { heights, wear, deposits });
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) {
      if (!sinks[i]) {
        ground[i] = clamp(ground[i] + heights[i] - cells.grains[i] / GRAINS_PER_CELL, floor[i], ceiling[i]);
      }
    }
  });
  return { wear, deposits, error: (yield* countLedger(sim)).error };
}
