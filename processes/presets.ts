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

/** What each preset sets in place of the usual defaults, in the order that messages list them. `strata` is in cells. */
export const PRESETS: Readonly<Record<PresetName, Partial<Record<PresetOption, number>>>> = {
  mountains: {},
  alpine: { talusAngle: 46, capacity: 2, creep: 0, looseness: 2 },
  badlands: { talusAngle: 55, threshold: 0.7, creep: 0.03, rockVariation: 0.4, capacity: 2 },
  "rolling hills": { talusAngle: 33, talusEvery: 2, creep: 0.5, capacity: 0.4 },
  mesas: { talusAngle: 27, strata: 8, strataContrast: 0.92, creep: 0, looseness: 3 },
};
