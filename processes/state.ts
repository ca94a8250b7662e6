/**
 * The fields and settings that the core processes share. Time is in ticks, distance in cells, and every height, depth and volume in grains: 1/16384 of
 * a cell's width, over one cell.
 */
import { VOID } from "../grid/fixed_point.ts";
import { Float, input, Int, type Mask, type Numeric, type Offset } from "../kernels/expression.ts";

/** The stored integer of each cell that goes by some name. */
export const intField = (name: string): Int => input(Int, "field", name);

/** The stored float of each cell that goes by some name. */
export const floatField = (name: string): Float => input(Float, "field", name);

/** Height of the ground, or `VOID` where there is none. */
export const bed: Int = intField("bed");
/** Depth of the water. */
export const water: Float = floatField("water");
/** Ground in suspension. */
export const sediment: Int = intField("sediment");
/** Flow through each of `PIPES` in the last tick: positive out of this cell, negative into it. */
export const flux: readonly Float[] = ["east", "south", "southEast", "southWest"].map(floatField);
/** Level over which a cell at an open border spills. Other cells hold `VOID` or more: see border.ts. */
export const rim: Int = intField("rim");
/** Smooth noise from -1 to 1, fixed to the world, that makes some rock weaker than the rest. */
export const weakness: Float = floatField("weakness");
/** The loose ground at the top of the bed. */
export const deposits: Int = intField("deposits");
/** How far the bedrock lies below where it began. Uplift can take it below zero. */
export const wear: Int = intField("wear");
/** Which diagonal pipe, if any, a wall shuts in the square to the cell's south-east: see saddle.ts. */
export const saddle: Int = intField("saddle");

/** The fields that every simulation has. */
export const BASIC_FIELDS: readonly Numeric[] = [bed, water, sediment, ...flux, rim, weakness, deposits, wear, saddle];

/** Fields that take no memory and no time until they are used. Zero in one is the same as not having it. */
export const EXTRA = {
  /** In a river's channel, the level that it was carved to, less `VOID`. */
  channel: intField("channel"),
  /** The cell's multiple of the world's rain, less 1. */
  rain: floatField("rain"),
  /** These two run from 0 to 1. */
  hardness: floatField("hardness"),
  protection: floatField("protection"),
  /** The cell's multiple of the world's uplift, less 1. */
  uplift: floatField("uplift"),
  /** In real time, the added friction on top of a thin wall: see crest.ts. */
  crest: floatField("crest"),
  /** How far the flows raised the water in the last tick. */
  rise: floatField("rise"),
  /** What enters a cell at the edge in a tick: grains of water, or if negative the rain of that many cells. */
  inflow: floatField("inflow"),
  /** In a live world, where the bed would be if only edits had moved it. No kernel reads it: see frontier/seams.ts. */
  baseline: intField("baseline"),
  /** From 0 to 1. */
  vegetation: floatField("vegetation"),
  /** Where a structure stands, the height of its top plus `VOID`. */
  wall: intField("wall"),
  /** 1 around sand that has been dumped, where loose ground is looser. */
  sand: floatField("sand"),
};
/** The name of one of those. */
export type Extra = keyof typeof EXTRA;

/** The fields that change when water is added or taken. */
export const WATER_FIELDS: readonly Float[] = [water, EXTRA.rise, ...flux];

/** What the water lies on: the ground, or the top of a structure. */
export const floorOf = ({ wall }: Pick<Features, "wall">): Int => wall ? bed.max(EXTRA.wall.sub(VOID)) : bed;

/** The same at a neighbour. It reads the fields there, which takes no pass of its own. */
export const floorAt = ({ wall }: Pick<Features, "wall">, offset: Offset): Int =>
  wall ? bed.at(offset).max(EXTRA.wall.at(offset).sub(VOID)) : bed.at(offset);

/** Whether a cell has ground. */
export const isGround: Mask = bed.lt(VOID);

type FloatSetting =
  | "rain"
  | "upstreamRain"
  | "upstreamShare"
  | "gravity"
  | "film"
  | "stilling"
  | "roughness"
  | "spill"
  | "deep"
  | "shallow"
  | "advection"
  | "viscosity"
  | "evaporation"
  | "skin"
  | "trace"
  | "transport"
  | "offshore"
  | "capacity"
  | "stirred"
  | "concentration"
  | "dropping"
  | "cutting"
  | "cuttingSpread"
  | "threshold"
  | "hardening"
  | "settling"
  | "soil"
  | "talus"
  | "talusSpread"
  | "strataRate"
  | "strataContrast"
  | "looseness"
  | "uplift"
  | "flowUnit"
  | "heightUnit"
  | "speedUnit";
const INT_SETTINGS = ["seaLevel", "talusShare", "creep", "overhang"] as const;

/** Values that all cells share. The stage that reads one says what it means. */
export const settings = new Proxy({}, {
  get: (_, name: never) => INT_SETTINGS.includes(name) ? input(Int, "uniform", name) : input(Float, "uniform", name),
}) as Readonly<Record<FloatSetting, Float> & Record<typeof INT_SETTINGS[number], Int>>;

/** A plain number for each of `settings`, in the kernels' units. */
export type Settings = Record<keyof typeof settings, number>;

/** The parts of the physics that a kernel is built with. A part that is off costs nothing. */
export interface Features extends Readonly<Partial<Record<Extra, boolean>>> {
  /** Some cell within reach has no ground. */
  readonly border: boolean;
  readonly sea: boolean;
  /** Gravity and roughness are real ones, and not the limits that a time-lapse takes. */
  readonly realTime: boolean;
  readonly strata?: boolean;
  /** Water leaves over the edge of the ground. */
  readonly open?: boolean;
  /** The views include the maps for texturing. */
  readonly maps?: boolean;
  /** Keep the water's ledger, as a live world does. */
  readonly metered?: boolean;
  /** Find out whether anything moved, so that ground at rest can sleep. */
  readonly watched: boolean;
}
