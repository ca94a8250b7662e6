/** The options of a bake, and the plan that follows from them. */
import { between, callable, oneOf, type Rules, scale } from "../base/checks.ts";
import { clamp, mix, tanDegrees } from "../grid/math.ts";
import { CORE_MODEL, resolvePhysics } from "../processes/model.ts";
import { type Physics, type PhysicsOptions, TERRAIN_RULES, type TerrainOptions } from "../processes/options.ts";
import { asRivers, type Rivers } from "../rivers/river.ts";
import type { Wrap } from "./grid/wrap.ts";
import { LANDFORMS } from "./landforms.ts";
import { cellsIn, type Plan } from "./plan.ts";
import type { Character } from "./survey.ts";

/** The options of the live systems that a bake takes too. */
export const SHARED = [
  "preset",
  "strength",
  "seed",
  "seaLevel",
  "verticalScale",
  "capacity",
  "looseness",
  "strata",
  "strataContrast",
  "rockVariation",
  "talusAngle",
  "creep",
] as const;

/** How land is to be baked, whether it is a map or endless. Most of these are the live systems' options too. */
export interface LandOptions extends Pick<PhysicsOptions & TerrainOptions, typeof SHARED[number]> {
  /** About how wide the largest new valley may be, in world units. Default: half of a map, or 256 cells of an endless land. */
  valleySize?: number;
  /** From 0, which only adds gullies, to 1, which lets valleys set the relief. Default: as far as the land is noise. */
  reshape?: number;
  /** Rivers for the land to form around: they are carved, valleys open around them, and tributaries join them. */
  rivers?: Rivers;
}

/** How a map is to be baked. */
export interface BakeOptions extends LandOptions {
  /** The result has this many times the cells along each side: 1 (the default), 2, 4, 8 or 16. */
  upscale?: number;
  /** Whether the map goes on into itself: `"x"` from east to west, or `"both"` ways. By default it has edges. */
  wrap?: Wrap;
  /** Told the share that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
}

/** The rules of `LandOptions`: the live systems' own, for the options that they share. */
export const LAND_RULES = {
  ...Object.fromEntries(SHARED.map((name) => [name, { ...TERRAIN_RULES, ...CORE_MODEL.rules }[name]])),
  valleySize: scale,
  reshape: between(0, 1),
  rivers: (_: string, rivers: unknown) => void asRivers(rivers as Rivers),
} as Rules<LandOptions>;

/** The rules of `BakeOptions`. */
export const BAKE_RULES: Rules<BakeOptions> = {
  ...LAND_RULES,
  upscale: oneOf([1, 2, 4, 8, 16]),
  wrap: oneOf(["x", "both"]),
  onProgress: callable,
};

/** Options that have been checked, beside the physics that they give. */
export interface Wishes {
  readonly given: BakeOptions;
  readonly physics: Physics;
}

/** Fills in the defaults of options that have been checked. */
export function wishesOf(cellSize: number, given: BakeOptions): Wishes {
  // The bake works at a scale of its own, so the sea may lie at any height.
  const { seaLevel = null, ...rest } = given;
  return { given, physics: { ...resolvePhysics(cellSize, rest), seaLevel } };
}

/** What is known of the land before it is baked. Heights are the caller's, and slopes are in those for each cell. */
export interface Findings extends Pick<Plan, "size" | "period" | "top" | "widest" | "bounds"> {
  readonly range: { readonly lowest: number; readonly highest: number };
  readonly character: Character;
  /** The typical slope between cells of the level below the top, and between fine ones. */
  readonly broadSlope: number;
  readonly fineSlope: number;
}

/** The typical slope that the bake scales land to: the broad one of reshaped land, and the fine one of land that is kept. */
const SLOPE = { broad: 0.3, fine: 0.5 };
/** In cells. */
const MOST_RELIEF = 16000;
/** The largest valleys are about this many cells wide at the level that first cuts them. */
const VALLEY_CELLS = 16;
/** The steepest slope is kept within these at the bake's own scale, however real angles fall there. */
const STEEPEST = { least: 0.05, most: 2 };
const DEFAULT_ANGLE_SHARE = 0.85;
/** A preset's beds are this share of the relief thick. */
const BED = 1 / 4;

/** The depth of sea that takes part, as a share of the height of the land. Rivers end at the sea, whatever its depth. */
const SHELF = 0.06;

/** A range of heights, less the sea that lies below the shelf. */
export function shelfOf({ lowest, highest }: Findings["range"], { physics: { seaLevel } }: Wishes): Findings["range"] {
  if (seaLevel === null || seaLevel >= highest) return { lowest, highest };
  return { lowest: Math.max(lowest, seaLevel - SHELF * (highest - seaLevel)), highest };
}

/** The level at which valleys of a width, in cells, are first cut. */
export function levelOfValleys(cells: number): number {
  let level = -4;
  while (level < 30 && VALLEY_CELLS * cellsIn(level) * Math.SQRT2 < cells) level++;
  return level;
}

/** Settles all that holds for a whole bake. */
export function draftPlan({ given, physics }: Wishes, findings: Findings): Plan {
  const { range, character, broadSlope, fineSlope, ...layout } = findings;
  const { reshape = character.noisy, upscale = 1 } = given;
  const landform = LANDFORMS[physics.preset];
  const relief = range.highest - range.lowest;
  const slope = mix(fineSlope / SLOPE.fine, broadSlope / SLOPE.broad / landform.steepness, reshape);
  const scale = relief > 0 ? Math.min(1 / slope, MOST_RELIEF / relief) : physics.verticalScale / physics.cellSize;
  const exaggeration = given.verticalScale === undefined ? 1 : scale * physics.cellSize / given.verticalScale;
  // Unless an angle was asked for, steep land is not worn down to the default one.
  const leastExaggeration = given.talusAngle === undefined ? DEFAULT_ANGLE_SHARE : 0;
  const finest = 0 - Math.round(Math.log2(upscale));
  return {
    ...layout,
    widest: Math.max(finest, layout.widest),
    finest,
    datum: range.lowest,
    summit: range.highest,

    scale,
    reshape,
    bare: character.bare,
    steepest: clamp(
      tanDegrees(physics.talusAngle) * Math.max(exaggeration, leastExaggeration),
      STEEPEST.least,
      STEEPEST.most,
    ),
    landform,
    physics: {
      ...physics,
      verticalScale: given.verticalScale ?? scale * physics.cellSize,
      strata: given.strata ?? (physics.strata > 0 ? BED * relief : 0),
    },
  };
}
