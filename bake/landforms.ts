/** The shapes that each preset gives the land. */
import type { PresetName } from "../processes/presets.ts";

/** A kind of land. Lengths are in cells of whichever level is at hand, so it looks alike at every size. */
export interface Landform {
  /** The bake takes the ground to be this many times its usual steepness. */
  readonly steepness: number;
  /** A valley's floor is this wide on each side, for each root of its drainage area. */
  readonly floor: number;
  /** Beyond the floor, the sides steepen over this width, likewise. */
  readonly foot: number;
  /** How deep rivers lay gravel and cut their channels, as a multiple of the usual. */
  readonly channels: number;
  /** Whether ice has shaped the valleys. */
  readonly glaciated?: boolean;
  /** Valleys begin where this many cells drain. */
  readonly head: number;
  /** How deeply the finest levels are cut by gullies, and how far their crests are rounded. */
  readonly gullies: number;
  readonly rounding: number;
}

/** Every preset's landform. */
export const LANDFORMS: Readonly<Record<PresetName, Landform>> = {
  mountains: { steepness: 1, floor: 0.005, foot: 0.03, channels: 1, head: 1, gullies: 1, rounding: 0.1 },
  alpine: {
    steepness: 1.5,
    floor: 0.005,
    foot: 0.03,
    channels: 0.4,
    glaciated: true,
    head: 1,
    gullies: 0.6,
    rounding: 0,
  },
  badlands: { steepness: 1, floor: 0.03, foot: 0.01, channels: 1, head: 0.3, gullies: 2.5, rounding: 0 },
  "rolling hills": { steepness: 1, floor: 0.002, foot: 0.02, channels: 0.25, head: 1, gullies: 0.25, rounding: 1 },
  mesas: { steepness: 1, floor: 0.02, foot: 0.04, channels: 0.4, head: 2, gullies: 0.6, rounding: 0.5 },
};
