/** The options of the physics, and their translation into the kernels' units. */
import {
  between,
  finite,
  flag,
  notNegative,
  oneOf,
  orNull,
  type Rules,
  scale,
  seed,
  wholeBetween,
} from "../base/checks.ts";
import { grainHeight, GRAINS_PER_CELL, HEIGHT_LIMIT, heightLimit, toGrains } from "../grid/fixed_point.ts";
import { tanDegrees } from "../grid/math.ts";
import type { Settings } from "../kernels/state.ts";
import { WHOLE } from "../kernels/talus.ts";
import { type PresetName, PRESETS } from "./presets.ts";

/** What is fixed for the life of a terrain. */
export interface TerrainOptions {
  /** World units for each unit of height. For heights of 0 to 1, this is how tall the mountains are. Default 1. */
  verticalScale?: number;
  /** Where the ground ends, `"open"` (the default) lets water and its load leave, and `"closed"` is a wall. */
  border?: "open" | "closed";
  /** Picks the pattern of weak and strong rock. Default 0. */
  seed?: number;
  /** Whether to keep the maps for texturing: flow, wear and deposits. Default false. */
  maps?: boolean;
}

/** What can change while a terrain erodes. */
export interface PhysicsOptions {
  /** The kind of landscape, which sets the defaults of the options below. Default `"mountains"`. */
  preset?: PresetName;
  /** Depth of rain in a tick, in height units. Default: 1/100,000 of a cell's width. At most a cell's width. */
  rain?: number;
  /** Share of the water that dries in a tick, 0 to 1. */
  evaporation?: number;
  /** Share of its flow that water loses in a tick, 0 to 1. Less gives longer waves. */
  friction?: number;
  /** How fast water wears the ground, as a multiple of the usual rate, 0 to 100. */
  strength?: number;
  /** How much water can carry, as a multiple of the usual load, 0 to 100. Less fills valleys, more clears them. */
  capacity?: number;
  /** Share of a load beyond capacity that settles in a tick, 0 to 1. */
  settling?: number;
  /** How strong a flow must be to cut at all, 0 to 100. More leaves ridges and gentle slopes alone. */
  threshold?: number;
  /** How many times as easily loose deposits wear as bedrock, 1 to 100. */
  looseness?: number;
  /** The thickness of a pair of hard and soft rock beds, in height units; 0 for none. */
  strata?: number;
  /** How hard the hard beds are, 0 to 1. */
  strataContrast?: number;
  /** How far rock differs from place to place, 0 (not at all) to 1. */
  rockVariation?: number;
  /** The steepest slope that stands, in degrees, 0 to 85. */
  talusAngle?: number;
  /** How fast steeper ground slides, 0 (never) to 1 (as fast as is stable). */
  talusRate?: number;
  /** Ticks between talus passes, 1 to 1000. */
  talusEvery?: number;
  /** How fast wet ground rounds off on any slope, 0 to 1. */
  creep?: number;
  /** Ground below this height is under a sea that never rises or falls; `null` (the default) for no sea. */
  seaLevel?: number | null;
}

/** The rules of `TerrainOptions`. */
export const TERRAIN_RULES: Rules<TerrainOptions> = {
  verticalScale: scale,
  border: oneOf(["open", "closed"]),
  seed,
  maps: flag,
};

/** The rules of `PhysicsOptions`. `resolvePhysics` checks the limits that depend on the scale. */
export const PHYSICS_RULES: Rules<PhysicsOptions> = {
  preset: oneOf(Object.keys(PRESETS)),
  rain: notNegative,
  evaporation: between(0, 1),
  friction: between(0, 1),
  strength: between(0, 100),
  capacity: between(0, 100),
  settling: between(0, 1),
  threshold: between(0, 100),
  looseness: between(1, 100),
  strata: notNegative,
  strataContrast: between(0, 1),
  rockVariation: between(0, 1),
  talusAngle: between(0, 85),
  talusRate: between(0, 1),
  talusEvery: wholeBetween(1, 1000),
  creep: between(0, 1),
  seaLevel: orNull(finite),
};

/** Every option of a simulation, with nothing left out. */
export interface Physics extends Required<TerrainOptions>, Required<PhysicsOptions> {
  cellSize: number;
}

/** In cells a tick. */
export const USUAL_RAIN = 1e-5;
/** Grains carried by a grain of water on a slope of 1. */
const USUAL_CAPACITY = 6000;
/** Cells cut in a tick on a slope of 1 by the usual rain on one cell. */
const USUAL_CUTTING = 1.5e-3;
/** Water thinner than this many grains vanishes, unless the rain itself is finer. */
const TRACE = 1 / 64;
/** Under finer rain the trace is one of this many parts of a tick's rain, so that the rain can still gather. */
const TRACES_IN_RAIN = 16;
/** At full `rockVariation`, the slope that stands differs by up to this share either way. */
const TALUS_VARIATION = 0.5;
/** Ground slides to this many neighbours, and is stable while their shares add up to no more than the whole. */
const NEIGHBOURS = 8;
/** At full `creep`, this many 4096ths of a drop count as excess. */
const FULL_CREEP = 256;

const DEFAULTS: Omit<Physics, "cellSize" | "rain"> = {
  verticalScale: 1,
  border: "open",
  seed: 0,
  maps: false,
  preset: "mountains",
  evaporation: 0.0001,
  friction: 0.2,
  strength: 1,
  capacity: 1,
  settling: 0.02,
  threshold: 1.5,
  looseness: 1,
  strata: 0,
  strataContrast: 0.8,
  rockVariation: 0.7,
  talusAngle: 40,
  talusRate: 1,
  talusEvery: 8,
  creep: 0.05,
  seaLevel: null,
};

/** The height of one grain at a simulation's scale, in height units. */
export const grainOf = ({ cellSize, verticalScale }: Physics): number => grainHeight(cellSize, verticalScale);

/** Fills in the defaults, and checks the limits that depend on the scale. Other options are passed over. */
export function resolvePhysics(cellSize: number, options: TerrainOptions & PhysicsOptions): Physics {
  const given = Object.entries(options).filter(([name]) => name in DEFAULTS);
  const cell = cellSize / (options.verticalScale ?? 1);
  const preset = PRESETS[options.preset ?? DEFAULTS.preset].physics;
  const physics = {
    ...DEFAULTS,
    ...preset,
    strata: (preset.strata ?? 0) * cell,
    ...Object.fromEntries(given),
    cellSize,
    rain: options.rain ?? USUAL_RAIN * cell,
  };
  if (physics.rain > cell) {
    throw new RangeError(`rain must be at most ${cell} (cellSize / verticalScale) a tick, but is ${physics.rain}`);
  }
  if (Math.abs(toGrains(physics.seaLevel ?? 0, grainOf(physics))) > HEIGHT_LIMIT) {
    throw new RangeError(`seaLevel is ${physics.seaLevel}, past ${heightLimit(grainOf(physics))}`);
  }
  return physics;
}

/**
 * The physics in the kernels' units: grains, cells and ticks. It leaves out `overhang`, which only `talusPass` uses.
 */
export function settingsOf(physics: Physics): Partial<Settings> {
  const { strength, rockVariation } = physics;
  const grain = grainOf(physics);
  const rain = physics.rain / grain;
  const cutting = strength * USUAL_CUTTING / Math.sqrt(USUAL_RAIN * GRAINS_PER_CELL);
  const talus = tanDegrees(physics.talusAngle) * GRAINS_PER_CELL;
  return {
    rain,
    keep: 1 - physics.friction,
    retain: 1 - physics.evaporation,
    trace: rain > 0 ? Math.min(TRACE, rain / TRACES_IN_RAIN) : TRACE,
    capacity: strength * physics.capacity * USUAL_CAPACITY / GRAINS_PER_CELL,
    cutting,
    cuttingSpread: cutting * rockVariation,
    threshold: strength * physics.threshold * USUAL_CUTTING * GRAINS_PER_CELL,
    settling: physics.settling,
    talus,
    talusSpread: talus * rockVariation * TALUS_VARIATION,
    talusShare: Math.ceil(physics.talusRate * WHOLE / NEIGHBOURS),
    creep: Math.ceil(physics.creep * FULL_CREEP),
    seaLevel: toGrains(physics.seaLevel ?? 0, grain),
    strataRate: physics.strata > 0 ? Math.min(1, grain / physics.strata) : 0,
    strataContrast: physics.strataContrast,
    looseness: physics.looseness,
    flowUnit: 1 / (USUAL_RAIN * GRAINS_PER_CELL),
    heightUnit: grain,
    speedUnit: physics.cellSize,
  };
}
