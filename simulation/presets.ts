/** Kinds of landscape, shared by the bake and the live systems. */

/** A kind of landscape. It only sets defaults, so any option given beside it wins. */
export type PresetName = "mountains" | "alpine" | "badlands" | "rolling hills" | "mesas";

/** The options of the physics that a preset may set. */
type PresetOption =
  | "capacity"
  | "creep"
  | "looseness"
  | "rockVariation"
  | "strata"
  | "strataContrast"
  | "talusAngle"
  | "talusEvery"
  | "threshold";

/** How a kind of landscape differs from `"mountains"`, whose factors are all 1. */
export interface Preset {
  /** In place of the usual defaults. `strata` is in cell widths here. */
  readonly physics: Partial<Record<PresetOption, number>>;
  /** For the bake: how hard it erodes its coarse and its fine levels, and how far it sharpens ridges between them. */
  readonly coarse: number;
  readonly fine: number;
  readonly sharpness: number;
  /** The bake takes the ground to be this many times its usual steepness, so that talus shapes more or less of it. */
  readonly steepness: number;
}

/** Every preset, in the order that messages and the command line list them. */
export const PRESETS: Readonly<Record<PresetName, Preset>> = {
  mountains: { physics: {}, coarse: 1, fine: 1, sharpness: 1, steepness: 1 },
  alpine: {
    physics: { talusAngle: 46, capacity: 2, creep: 0, looseness: 2 },
    coarse: 2.4,
    fine: 1.2,
    sharpness: 3,
    steepness: 2.6,
  },
  badlands: {
    physics: { talusAngle: 55, threshold: 0.7, creep: 0.03, rockVariation: 0.4, capacity: 2 },
    coarse: 0.35,
    fine: 3.2,
    sharpness: 0.8,
    steepness: 1,
  },
  "rolling hills": {
    physics: { talusAngle: 33, talusEvery: 2, creep: 0.5, capacity: 0.4 },
    coarse: 1.2,
    fine: 0.7,
    sharpness: 1.5,
    steepness: 1,
  },
  mesas: {
    physics: { talusAngle: 27, strata: 8, strataContrast: 0.92, creep: 0, looseness: 3 },
    coarse: 0.7,
    fine: 2.5,
    sharpness: 0,
    steepness: 1,
  },
};
