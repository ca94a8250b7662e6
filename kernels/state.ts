/**
 * What the kernels read. Time is in ticks, distance in cells, and every height, depth and volume in grains: 1/16384 of
 * a cell's width, over one cell.
 */
import { VOID } from "../grid/fixed_point.ts";
import { Float, input, Int, type Mask, type Numeric } from "./expression.ts";

let fieldCount = 0;
const intField = (): Int => input(Int, "field", fieldCount++);
const floatField = (): Float => input(Float, "field", fieldCount++);

/** Height of the ground, or `VOID` where there is none. */
export const bed: Int = intField();
/** Depth of the water above the bed, in grains and fractions of one. */
export const water: Float = floatField();
/** Ground in suspension. */
export const sediment: Int = intField();
/** Flow through each of `PIPES` in the last tick: positive out of this cell, negative into it. */
export const flux: readonly Float[] = [floatField(), floatField(), floatField(), floatField()];
/** Level over which a cell at an open border spills, or `VOID` for any other cell. */
export const rim: Int = intField();
/** Smooth noise from -1 to 1, fixed to the world, that makes some rock weaker than the rest. */
export const weakness: Float = floatField();

/** The fields that every simulation has. */
export const BASIC_FIELDS: readonly Numeric[] = [bed, water, sediment, ...flux, rim, weakness];

/** Fields that take no memory and no time until they are used. Zero in one is the same as not having it. */
export const EXTRA = {
  /** In a river's channel, the level that it was carved to, less `VOID`. */
  channel: intField(),
  /** The cell's multiple of the world's rain, less 1. */
  rain: floatField(),
  /** These two run from 0 to 1. */
  hardness: floatField(),
  protection: floatField(),
  /** The loose ground at the top of the bed, and the bedrock worn away so far. They are used together. */
  deposits: intField(),
  wear: intField(),
};
/** The name of a field that a simulation may do without. */
export type Extra = keyof typeof EXTRA;

/** The slots that a tile has room for, extra fields included. */
export const FIELD_COUNT = fieldCount;

/** False in absent cells and beyond the edge, where the bed is `VOID` or higher. */
export const isGround: Mask = bed.lt(VOID);

let uniformCount = 0;
const intUniform = (): Int => input(Int, "uniform", uniformCount++);
const floatUniform = (): Float => input(Float, "uniform", uniformCount++);

type FloatSetting =
  | "rain"
  | "keep"
  | "retain"
  | "trace"
  | "capacity"
  | "cutting"
  | "cuttingSpread"
  | "threshold"
  | "settling"
  | "talus"
  | "talusSpread"
  | "strataRate"
  | "strataContrast"
  | "looseness"
  | "flowUnit"
  | "heightUnit"
  | "speedUnit";
type IntSetting = "seaLevel" | "talusShare" | "creep" | "overhang";

/** Values that all cells share. The stage that reads one says what it means. */
export const settings: Readonly<Record<FloatSetting, Float> & Record<IntSetting, Int>> = {
  rain: floatUniform(),
  keep: floatUniform(),
  retain: floatUniform(),
  trace: floatUniform(),
  capacity: floatUniform(),
  cutting: floatUniform(),
  cuttingSpread: floatUniform(),
  threshold: floatUniform(),
  settling: floatUniform(),
  talus: floatUniform(),
  talusSpread: floatUniform(),
  strataRate: floatUniform(),
  strataContrast: floatUniform(),
  looseness: floatUniform(),
  flowUnit: floatUniform(),
  heightUnit: floatUniform(),
  speedUnit: floatUniform(),
  seaLevel: intUniform(),
  talusShare: intUniform(),
  creep: intUniform(),
  overhang: intUniform(),
};

/** A plain number for each of `settings`, in the kernels' units. */
export type Settings = Record<keyof typeof settings, number>;

/** The parts of the physics that a kernel is built with. A part that is off costs nothing. */
export interface Features extends Readonly<Partial<Record<Extra, boolean>>> {
  /** Some cell within reach has no ground. */
  readonly border: boolean;
  readonly sea: boolean;
  readonly strata?: boolean;
  /** Deposits wear faster than bedrock. */
  readonly loose?: boolean;
  /** Find out whether anything moved, so that ground at rest can sleep. */
  readonly watched: boolean;
}
