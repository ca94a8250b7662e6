/** The bake from start to end: each level is enlarged from the last, drained, lifted and eroded. */
import { GRAINS_PER_CELL } from "../grid/fixed_point.ts";
import { routeFlow } from "../grid/flow.ts";
import { rangeOf, withHeights } from "../grid/grid.ts";
import { clamp, mix } from "../grid/math.ts";
import { inSlices, type Work } from "../base/work.ts";
import { MASKS, type Terrain } from "../simulation/layers.ts";
import type { Ledger } from "../simulation/ledger.ts";
import { type Physics, USUAL_RAIN } from "../simulation/options.ts";
import { PRESETS } from "../simulation/presets.ts";
import type { Runner } from "../simulation/runner.ts";
import { drain, uplift } from "./drain.ts";
import { type Level, type Pyramid, pyramidOf } from "./levels.ts";
import { refined, sideOf } from "./refine.ts";
import { weather, type Weathered, type Weathering } from "./weather.ts";

/** A finished landscape, with its maps for texturing. `addTerrain` takes it as it is. */
export interface BakedGrid extends Terrain {
  /** The depth of the sea, and of the rivers under the usual rain, in height units. */
  water: Float32Array;
  /** The number of cells whose rain passes through each. */
  flow: Float32Array;
  /** The rock that the last rains cut away, in height units. */
  wear: Float32Array;
  /** The depth of fresh silt and scree, in height units. */
  deposits: Float32Array;
  /** The vertical scale that the bake worked at. Give it to a live world for the same kind of erosion. */
  verticalScale: number;
  /** The grains of all levels, counted from the bake's lowest ground. What shaping and resampling moved is `edited`. */
  ledger: Ledger;
}

/** What holds for every level of one bake. `physics` is in the input's own units. */
export interface Baking {
  readonly physics: Physics;
  /** Whether the caller gave `strata`. A preset's are made to suit the relief. */
  readonly ownStrata: boolean;
  readonly runner: Runner;
  readonly onProgress: (share: number) => void;
}

const DRYING_TICKS = 80;
/** Levels up to this side shape the large valleys, and those from `FINE` on the gullies. */
const COARSE = 90;
const FINE = 360;
const USUAL_DRIFT = 0.25;
const MOST_EXTRA = 1.8;
/** The most that the sea floor gains, as a share of the map's side. */
const SEA_SILT = 1 / 1200;
const BEDS_IN_RELIEF = 5;
/** In cells. */
const DEEPEST_RIVER = 0.03;

const ticksOf = (level: Level): number => sideOf(level) < COARSE ? 120 : sideOf(level) < FINE ? 130 : 170;

/** A level's physics, for cells of 1. */
function physicsOf(level: Level, { lowest, relief }: Pyramid, { physics, ownStrata }: Baking): Physics {
  const { coarse, fine } = PRESETS[physics.preset];
  const { strength, seaLevel, strata } = physics;
  // Beyond a few times the usual strength there would be no mountains left.
  const force = strength < 1 ? Math.sqrt(strength) : 3 * strength / (2 + strength);
  const fineness = level.halvings === 0 ? 1 : clamp((sideOf(level) - COARSE) / (FINE - COARSE), 0, 1);
  return {
    ...physics,
    cellSize: 1,
    verticalScale: 1,
    seed: physics.seed + (level.columns + level.rows + 8 >> 4),
    strength: force * mix(coarse, fine, fineness),
    seaLevel: seaLevel === null ? null : clamp(seaLevel - lowest, -relief, 2 * relief) * level.scale,
    strata: (ownStrata || strata === 0 ? strata : relief / BEDS_IN_RELIEF) * level.scale,
  };
}

/** Puts ground back where the input has it, as far as it is protected, or too hard or too dry for water to have shaped. */
function* protect(ground: Float32Array, { protection, hardness, rain, values }: Level): Work {
  yield* inSlices(protection || hardness || rain ? ground.length : 0, (from, to) => {
    for (let i = from; i < to; i++) {
      const hard = (hardness?.[i] ?? 0) * (hardness?.[i] ?? 0);
      ground[i] = mix(ground[i], values[i], Math.max(protection?.[i] ?? 0, hard * hard, 1 - 10 * (rain?.[i] ?? 1)));
    }
  });
}

function* erodeLevel(
  ground: Float32Array,
  level: Level,
  physics: Physics,
  running: Pick<Weathering, "runner" | "ticked">,
): Work<Weathered> {
  const finest = level.halvings === 0;
  const coarse = sideOf(level) < COARSE;
  const sea = physics.seaLevel ?? -Infinity;
  const flow = yield* routeFlow({ ...level, cellSize: 1, heights: ground }, sea);
  const draining = { level, flow, base: Math.max(0, sea) };
  yield* drain(ground, draining, {
    filled: coarse ? 0.35 : level.protection ? 1 : 0.8,
    grade: finest ? 0.2 : 0.4,
  });
  if (sideOf(level) > COARSE / 2 && sideOf(level) < FINE) {
    yield* uplift(ground, draining, PRESETS[physics.preset].sharpness);
  }
  yield* protect(ground, level);
  const weathered = yield* weather(ground, {
    level,
    physics,
    area: flow.area,
    ticks: ticksOf(level),
    dryTicks: finest ? DRYING_TICKS : 0,
    ...running,
  });
  // Waves would spread what the rivers bring, so the coast stays about where it was.
  const silt = SEA_SILT * sideOf(level);
  yield* inSlices(ground.length, (from, to) => {
    for (let i = from; i < to; i++) if (level.values[i] < sea) ground[i] = Math.min(ground[i], level.values[i] + silt);
  });
  if (!finest) return weathered;
  // Fans dam shallow ponds as they dry.
  const after = yield* routeFlow({ ...level, cellSize: 1, heights: ground }, sea);
  yield* drain(ground, { ...draining, flow: after }, { filled: 1, grade: 0.002 });
  yield* protect(ground, level);
  return weathered;
}

/** Turns the finest level back into the input's units. Returns the grains in the input and in the result. */
function* finish(
  baked: BakedGrid,
  terrain: Terrain,
  { lowest, scale, physics }: { lowest: number; scale: number; physics: Physics },
): Work<bigint[]> {
  const { heights, water, flow, wear, deposits } = baked;
  const sea = physics.seaLevel ?? -Infinity;
  const totals = [0n, 0n];
  // Peaks that uplift has raised are brought back into the input's range.
  const { highest } = yield* rangeOf(terrain);
  const peak = (yield* rangeOf(baked)).highest / scale + lowest;
  const shore = Math.max(lowest, sea);
  const squeeze = peak > highest && highest > shore ? (highest - shore) / (peak - shore) : 1;
  const amount = Math.sqrt(Math.min(1, physics.strength));
  const grainsOf = (height: number): number => Math.floor((height - lowest) * scale * GRAINS_PER_CELL + 0.5);
  yield* inSlices(heights.length, (from, to) => {
    let before = 0;
    let after = 0;
    for (let i = from; i < to; i++) {
      const input = terrain.heights[i];
      const share = terrain.protection?.[i] === 1 || input < lowest ? 0 : amount;
      if (terrain.absent?.[i]) {
        heights[i] = Number.isFinite(input) ? input : 0;
        continue;
      }
      const shaped = Math.max(0, heights[i]) / scale + lowest;
      heights[i] = mix(input, Math.min(highest, shaped > shore ? shore + (shaped - shore) * squeeze : shaped), share);
      wear[i] *= share / scale;
      deposits[i] *= share / scale;
      water[i] = heights[i] < sea ? sea - heights[i] : Math.min(DEEPEST_RIVER, flow[i] * USUAL_RAIN) / scale;
      before += grainsOf(input);
      after += grainsOf(heights[i]);
    }
    totals[0] += BigInt(before);
    totals[1] += BigInt(after);
  }, 4096);
  return totals;
}

/** One ledger from those of the levels, in the finest's grains. What shaping and resampling moved counts as edited. */
function joinLedgers(ledgers: [halvings: number, Ledger][], [loaded, bed]: bigint[], grainHeight: number): Ledger {
  let standing = loaded;
  let edited = 0n;
  let exported = 0n;
  for (const [halvings, ledger] of ledgers) {
    const inFinest = (grains: number): bigint => BigInt(grains) << BigInt(3 * halvings);
    edited += inFinest(ledger.loaded) - standing;
    exported += inFinest(ledger.exported) + inFinest(ledger.suspended);
    standing = inFinest(ledger.bed);
  }
  edited += bed - standing;
  const error = Number(bed + exported - loaded - edited);
  return {
    bed: Number(bed),
    suspended: 0,
    exported: Number(exported),
    loaded: Number(loaded),
    unloaded: 0,
    edited: Number(edited),
    uplifted: 0,
    error,
    grainHeight,
  };
}

/** The terrain must have been checked, and must not change meanwhile. */
export function* bakeLandscape(terrain: Terrain, baking: Baking): Work<BakedGrid> {
  const { physics, runner, onProgress } = baking;
  const pyramid = yield* pyramidOf(terrain, { ...PRESETS[physics.preset], seaLevel: physics.seaLevel });
  const { levels, step } = pyramid;
  const lowest = pyramid.lowest < Infinity ? pyramid.lowest : 0;
  const cells = terrain.heights.length;
  const effort = levels.reduce((sum, level) => sum + level.values.length * ticksOf(level), cells * DRYING_TICKS);
  const ledgers: [number, Ledger][] = [];
  let ground: Float32Array = levels[0].values.slice();
  let done = 0;
  let drift = 1;
  let last!: Weathered;
  for (const [index, level] of levels.entries()) {
    const own = physicsOf(level, { ...pyramid, lowest }, baking);
    const sea = own.seaLevel ?? -Infinity;
    if (index > 0) {
      ({ ground, drift } = yield* refined(ground, {
        coarse: levels[index - 1],
        fine: level,
        step: step * level.scale,
        sea,
        seed: own.seed,
      }));
    }
    // Ground that has kept its shape well, as a lone mountain does, can take more.
    if (sideOf(level) < FINE) own.strength *= clamp(USUAL_DRIFT / drift || 1, 1, MOST_EXTRA);
    const ticked = (count: number): void => onProgress(0.99 * (done += count * ground.length) / effort);
    last = yield* erodeLevel(ground, level, own, { runner, ticked });
    ledgers.push([level.halvings, last.ledger]);
  }
  const { scale } = levels.at(-1)!;
  const masks = Object.fromEntries(MASKS.filter((name) => terrain[name]).map((name) => [name, terrain[name]]));
  const maps = {
    water: new Float32Array(cells),
    ...last.maps!,
  };
  const baked = {
    ...withHeights(terrain, ground),
    ...masks,
    ...maps,
    verticalScale: scale * terrain.cellSize,
    ledger: last.ledger,
  };
  const totals = yield* finish(baked, terrain, {
    lowest,
    scale,
    physics: pyramid.relief > 0 ? physics : { ...physics, strength: 0 },
  });
  return { ...baked, ledger: joinLedgers(ledgers, totals, 1 / scale / GRAINS_PER_CELL) };
}
