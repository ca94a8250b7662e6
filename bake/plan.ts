/** What holds for a whole bake, and the input that it reads. */
import type { Work } from "../base/work.ts";
import { stir } from "../grid/noise.ts";
import type { Rect } from "../grid/rect.ts";
import type { Masks } from "../simulation/storage/layers.ts";
import type { Physics } from "../processes/options.ts";
import type { Landform } from "./landforms.ts";

/** The masks that a bake heeds. */
export const BAKE_MASKS = ["rain", "hardness", "protection"] as const;

/**
 * A rectangle of one level. Level 0 has the input's cells; a cell of the level above covers two by two of them, and
 * the levels below 0 are those of `upscale`.
 */
export interface Place extends Rect {
  readonly level: number;
}

/** The input over a place, in the caller's height units. The arrays are the reader's to keep. */
export interface Patch extends Masks {
  /** With no gaps: those of absent cells are filled in smoothly. */
  heights: Float32Array;
  /** Nonzero where water leaves the ground. */
  absent?: Uint8Array;
  /** The level of the lake that covers each cell, or `DRY`. */
  lake?: Float32Array;
  /** In the channel of a river that was given, the cells that drain through it; elsewhere 0. */
  river?: Float32Array;
}

/** The level of no lake. */
export const DRY = -Infinity;

/** The input at every level. */
export interface Source {
  readonly read: (place: Place) => Work<Patch>;
}

/**
 * Plain data, which a worker can be sent. A bake works in cells of the level at hand: heights are counted from `datum`,
 * and scaled to one steepness.
 */
export interface Plan {
  /** The cells of a map, if the land has an edge; or those after which it repeats, if it does. */
  readonly size?: Pick<Rect, "columns" | "rows">;
  readonly period?: Pick<Rect, "columns" | "rows">;
  /** The coarsest level, the coarsest that gains valleys, and the finest. */
  readonly top: number;
  readonly widest: number;
  readonly finest: number;

  /** The heights that the result stays within. */
  readonly bounds: { readonly lowest: number; readonly highest: number };
  readonly datum: number;
  /** The highest of the land that was surveyed. */
  readonly summit: number;

  /** Cells of level 0 for each unit of height. */
  readonly scale: number;
  /** How far the land is reshaped, and how much it lacks gullies, each from 0 to 1. */
  readonly reshape: number;
  readonly bare: number;
  /** The steepest slope of freshly cut ground, at the bake's own scale. */
  readonly steepest: number;
  readonly landform: Landform;
  /** In the caller's units. */
  readonly physics: Physics;
}

/** The cells of level 0 along one side of a cell of some level. */
export const cellsIn = (level: number): number => level < 0 ? 1 / (1 << -level) : 1 << level;

/** The cells of a level, if the land has an edge. */
export function extentAt({ size }: Pick<Plan, "size">, level: number): Rect | undefined {
  const sideOf = (cells: number): number => Math.ceil(cells / cellsIn(level));
  return size && { x: 0, y: 0, columns: sideOf(size.columns), rows: sideOf(size.rows) };
}

/** The cells of a level in each unit of height. */
export const scaleAt = ({ scale }: Pick<Plan, "scale">, level: number): number => scale / cellsIn(level);

/** A height of the caller's, in cells of a level. */
export const heightAtLevel = (plan: Plan, level: number, height: number): number =>
  Math.fround((height - plan.datum) * scaleAt(plan, level));

/** The sea's level in cells of a level, or minus infinity. */
export const seaAt = (plan: Plan, level: number): number => heightAtLevel(plan, level, plan.physics.seaLevel ?? DRY);

/** What a strength above 1 multiplies the depth of gullies by. It levels off, or there would be no slopes left. */
export const forceOf = ({ physics: { strength } }: Plan): number => strength <= 1 ? 1 : 3 * strength / (2 + strength);

const NOISES = [
  "bendX",
  "bendY",
  "roughness",
  "strength",
  "texture",
  "youth",
  "grain",
  "fold",
  "beds",
  "strike",
  "patches",
  "strata",
] as const;

/** What one of a bake's noises is for. */
export type Noise = typeof NOISES[number];

/** The seed of a noise. Give a level for one that differs at each. */
export function seedOf({ physics, top }: Plan, noise: Noise, level: number = top + 1): number {
  return stir(stir(stir(0, physics.seed), NOISES.indexOf(noise)), top - level);
}
