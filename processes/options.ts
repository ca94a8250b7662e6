/** The options of the core processes, as a game sees them. Each process has their ranges and their defaults. */
import { between, flag, oneOf, orNull, type Rules, scale, seed } from "../base/checks.ts";
import { grainHeight } from "../grid/fixed_point.ts";
import type { PresetName } from "./presets.ts";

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

/** Every option of a simulation, with nothing left out. */
export interface Physics extends Required<TerrainOptions>, Required<PhysicsOptions> {
  /** The distance between cells, in world units. */
  cellSize: number;
}

/** The usual rain of a time-lapse, in cells a tick. */
export const USUAL_RAIN = 1e-5;
/** That of real time, in metres a second: a heavy one. */
const REAL_RAIN = 1e-5;

/** The height of one grain at a simulation's scale, in height units. */
export const grainOf = ({ cellSize, verticalScale }: Physics): number => grainHeight(cellSize, verticalScale);

/** The rain that falls by default, in cells a tick. */
export function usualRainOf({ cellSize, secondsPerTick }: Pick<Physics, "cellSize" | "secondsPerTick">): number {
  return secondsPerTick === null ? USUAL_RAIN : Math.min(1, REAL_RAIN * secondsPerTick / cellSize);
}
