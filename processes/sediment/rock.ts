/**
 * What the ground is made of. From the top down it is loose deposits; soil, which is the first of the bedrock to wear; and
 * rock that is harder the deeper it is cut.
 */
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import type { Float, Int, Kernel } from "../../kernels/expression.ts";
import { bed, deposits, EXTRA, type Features, settings, wear } from "../state.ts";

/** The thickness of the beds wanders by this much, over about the inverse of this many pairs. */
const WANDER = 0.45;
const WANDER_RATE = 0.37;
/** A hard bed gives way to a soft one over the inverse of this, as a share of half a pair. */
const SHARPNESS = 6;

/** Dumped rock is as hard as bedrock this far below the soil, once it is a sixteenth as thick. */
export const DUMPED_ROCK = { depth: 4 * GRAINS_PER_CELL, perGrain: 16 };

/** Falls from 1 to 0 and rises again between whole numbers. */
const zigzag = (phase: Float): Float => phase.sub(phase.floor()).mul(2).sub(1).abs();

/** Level beds of hard and soft rock, `strataRate` pairs to a grain of height. */
function strataHardness(): Float {
  const phase = bed.toFloat().mul(settings.strataRate);
  const wave = zigzag(phase.add(zigzag(phase.mul(WANDER_RATE)).mul(WANDER)));
  return wave.mul(SHARPNESS).sub(SHARPNESS / 2).max(0).min(1).mul(settings.strataContrast);
}

/** How easily the bedrock wears, from 0 to 1; or nothing, where all rock is alike. */
export function softness({ hardness, strata }: Features): Float | undefined {
  const hardnesses = [...hardness ? [EXTRA.hardness] : [], ...strata ? [strataHardness()] : []];
  if (hardnesses.length === 0) return undefined;
  return hardnesses.map((hard) => hard.lift(1).sub(hard)).reduce((a, b) => a.mul(b));
}

/** The depth of soil before any wear. Hard rock has less. */
export const soilDepth = (features: Features): Float => settings.soil.mul(softness(features) ?? 1);

/** The share of any change that protection lets through, and none under a structure; or nothing, where all ground is free. */
export function mobility({ protection, wall }: Features): Float | undefined {
  if (!protection && !wall) return undefined;
  const whole = EXTRA.protection.lift(1);
  const free = protection ? whole.sub(EXTRA.protection) : whole;
  return wall ? free.where(EXTRA.wall.eq(0)) : free;
}

/** Full vegetation takes this share of a flow's power, and lets soil stand this much steeper. */
const ROOTS_SHIELD = 0.9;
const ROOTS_STEEPEN = 0.4;
/** Dumped sand is loosened and carried this many more times as easily as other loose ground, and stands this much less steep. */
const SAND_LOOSENS = 3;
const SAND_FLATTENS = 0.25;

/** A flow's power, less what vegetation takes. */
export const shielded = (power: Float, { vegetation }: Features): Float =>
  vegetation ? power.sub(power.mul(EXTRA.vegetation).mul(ROOTS_SHIELD)) : power;

/** What a flow can loosen or carry of deposits, with what sand adds. */
export const sandier = (grains: Float, { sand }: Features): Float =>
  sand ? grains.mul(EXTRA.sand.where(deposits.gt(0)).mul(SAND_LOOSENS).add(1)) : grains;

/** The slope that stands, with what roots add and what sand takes. */
export function standing(slope: Float, { vegetation, sand }: Features): Float {
  const rooted = vegetation ? slope.mul(EXTRA.vegetation.mul(ROOTS_STEEPEN).add(1)) : slope;
  return sand ? rooted.mul(EXTRA.sand.mul(-SAND_FLATTENS).add(1)) : rooted;
}

/** The writes that go with a new bed. What is laid down is loose, and bedrock wears only once the loose is gone. */
export function groundWrites(ground: Int): Kernel["writes"] {
  const loose = deposits.add(ground.sub(bed));
  return [[wear, wear.sub(loose.min(0))], [deposits, loose.max(0)], [bed, ground]];
}
