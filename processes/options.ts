/** The options of the physics, and their defaults. */
import {
  between,
  finite,
  flag,
  notNegative,
  oneOf,
  orNull,
  pick,
  type Rules,
  scale,
  seed,
  wholeBetween,
} from "../base/checks.ts";
import { grainHeight, HEIGHT_LIMIT, heightLimit, toGrains } from "../grid/fixed_point.ts";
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
  /** The time that a tick stands for. With it the water runs in real time; by default, `null`, the world is a time-lapse. */
  secondsPerTick?: number | null;
}

/** What can change while a terrain erodes. */
export interface PhysicsOptions {
  /** The kind of landscape, which sets the defaults of the options below. Default `"mountains"`. */
  preset?: PresetName;
  /** Depth of rain in a tick, in height units. Default: 1/100,000 of a cell's width, or 36 mm an hour in real time. */
  rain?: number;
  /** Share of a thin sheet of water that dries in a tick, 0 to 1. A lake loses only from its surface. */
  evaporation?: number;
  /** How much the ground drags on slow, thin water, 0 to 1. Less gives longer waves. */
  friction?: number;
  /** In real time: in world units a second squared. Default 9.81. */
  gravity?: number;
  /** In real time: Manning's n, 0 to 1. Default 0.035, a natural stream. */
  roughness?: number;
  /** How fast the ground changes, by water, sliding and creep, as a multiple of the usual rate, 0 to 100. */
  strength?: number;
  /** How much water can carry, as a multiple of the usual load, 0 to 100. Less fills valleys, more clears them. */
  capacity?: number;
  /** Share of a load beyond capacity that settles in a tick, 0 to 1. */
  settling?: number;
  /** How strong a flow must be to cut at all, 0 to 100. More leaves ridges and gentle slopes alone. */
  threshold?: number;
  /** The weathered layer over the rock, in height units. It washes, creeps and slides, and rock does not. */
  soilDepth?: number;
  /** How many times as easily loose deposits wear as bedrock, 1 to 100. */
  looseness?: number;
  /** The thickness of a pair of hard and soft rock beds, in height units; 0 for none. */
  strata?: number;
  /** How hard the hard beds are, 0 to 1. */
  strataContrast?: number;
  /** How far rock differs from place to place, 0 (not at all) to 1. */
  rockVariation?: number;
  /** The steepest slope at which loose or freshly cut ground stands, in degrees, 0 to 85. */
  talusAngle?: number;
  /** How fast steeper ground slides, 0 (never) to 1 (as fast as is stable). */
  talusRate?: number;
  /** Ticks between talus passes, 1 to 1000. */
  talusEvery?: number;
  /** How fast wet, loose ground rounds off on any slope, 0 to 1. */
  creep?: number;
  /** How far the ground rises in a tick, in height units. Default 0. */
  uplift?: number;
  /** The level of the sea, which comes in from the edge of the ground; `null` (the default) for no sea. */
  seaLevel?: number | null;
}

/** The rules of `TerrainOptions`. */
export const TERRAIN_RULES: Rules<TerrainOptions> = {
  verticalScale: scale,
  border: oneOf(["open", "closed"]),
  seed,
  maps: flag,
  secondsPerTick: orNull(between(1e-4, 3600)),
};

/** The rules of `PhysicsOptions`. `resolvePhysics` checks the limits that depend on the scale. */
export const PHYSICS_RULES: Rules<PhysicsOptions> = {
  preset: oneOf(Object.keys(PRESETS)),
  rain: notNegative,
  evaporation: between(0, 1),
  friction: between(0, 1),
  gravity: between(0.01, 1000),
  roughness: between(0, 1),
  strength: between(0, 100),
  capacity: between(0, 100),
  settling: between(0, 1),
  threshold: between(0, 100),
  soilDepth: notNegative,
  looseness: between(1, 100),
  strata: notNegative,
  strataContrast: between(0, 1),
  rockVariation: between(0, 1),
  talusAngle: between(0, 85),
  talusRate: between(0, 1),
  talusEvery: wholeBetween(1, 1000),
  creep: between(0, 1),
  uplift: notNegative,
  seaLevel: orNull(finite),
};

/** Every option of a simulation, with nothing left out. */
export interface Physics extends Required<TerrainOptions>, Required<PhysicsOptions> {
  /** The distance between cells, in world units. */
  cellSize: number;
}

/** The usual rain of a time-lapse, in cells a tick. */
export const USUAL_RAIN = 1e-5;
/** The usual soil of a time-lapse, in cells. */
const USUAL_SOIL = 0.1;
/** The defaults of real time, in metres and seconds: heavy rain, puddles that dry within the hour, and water that clears. */
const REAL = { rain: 1e-5, evaporation: 3e-4, settling: 0.6, soilDepth: 0.3 };
/** The fastest uplift, in cells a tick. */
const FASTEST_UPLIFT = 0.01;

const DEFAULTS: Omit<Physics, "cellSize" | "rain" | "soilDepth"> = {
  verticalScale: 1,
  border: "open",
  seed: 0,
  maps: false,
  secondsPerTick: null,
  preset: "mountains",
  gravity: 9.81,
  roughness: 0.035,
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
  uplift: 0,
  seaLevel: null,
};

/** The height of one grain at a simulation's scale, in height units. */
export const grainOf = ({ cellSize, verticalScale }: Physics): number => grainHeight(cellSize, verticalScale);

/** The rain that falls by default, in cells a tick. */
export function usualRainOf({ cellSize, secondsPerTick }: Pick<Physics, "cellSize" | "secondsPerTick">): number {
  return secondsPerTick === null ? USUAL_RAIN : Math.min(1, REAL.rain * secondsPerTick / cellSize);
}

/** The defaults that depend on the scale, the preset and the kind of time. */
function defaultsFor(cellSize: number, options: TerrainOptions & PhysicsOptions): Physics {
  const { verticalScale = 1, secondsPerTick = null, preset = DEFAULTS.preset } = options;
  const cell = cellSize / verticalScale;
  const own = PRESETS[preset];
  const rain = usualRainOf({ cellSize, secondsPerTick }) * cell;
  const defaults = {
    ...DEFAULTS,
    ...own,
    cellSize,
    rain,
    strata: (own.strata ?? 0) * cell,
    soilDepth: USUAL_SOIL * cell,
  };
  if (secondsPerTick === null) return defaults;
  return {
    ...defaults,
    evaporation: Math.min(1, REAL.evaporation * secondsPerTick),
    settling: Math.min(1, REAL.settling * secondsPerTick),
    soilDepth: REAL.soilDepth / verticalScale,
    talusEvery: 2 * defaults.talusEvery,
    creep: 0,
  };
}

/** Fills in the defaults, and checks the limits that depend on the scale. Other options are passed over. */
export function resolvePhysics(cellSize: number, options: TerrainOptions & PhysicsOptions): Physics {
  const physics = { ...defaultsFor(cellSize, options), ...pick(options, { ...TERRAIN_RULES, ...PHYSICS_RULES }) };
  const cell = cellSize / physics.verticalScale;
  if (physics.rain > cell) {
    throw new RangeError(`rain must be at most ${cell} (cellSize / verticalScale) a tick, but is ${physics.rain}`);
  }
  if (physics.uplift > FASTEST_UPLIFT * cell) {
    const most = `${FASTEST_UPLIFT * cell} (${FASTEST_UPLIFT} * cellSize / verticalScale)`;
    throw new RangeError(`uplift must be at most ${most} a tick, but is ${physics.uplift}`);
  }
  if (Math.abs(toGrains(physics.seaLevel ?? 0, grainOf(physics))) > HEIGHT_LIMIT) {
    throw new RangeError(`seaLevel is ${physics.seaLevel}, past ${heightLimit(grainOf(physics))}`);
  }
  return physics;
}
