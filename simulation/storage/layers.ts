/**
 * The layers of cells beside the bed, in one table. Input checks, edits, results, saves, the bake and the command line
 * all go by it.
 */
import { VOID } from "../../grid/fixed_point.ts";
import type { Grid } from "../../grid/grid.ts";
import type { Numeric } from "../../kernels/expression.ts";
import { SEA } from "../../processes/water/border.ts";
import { deposits, EXTRA, type Extra, flux, rim, saddle, sediment, water, wear } from "../../processes/state.ts";

/** What a designer can paint. Each has a value for every cell. */
export interface Masks {
  /** A multiple of the world's rain, 0 to 100. */
  rain?: Float32Array;
  /** 0 for ordinary rock, to 1 for rock that water cannot cut. Harder rock also stands steeper. */
  hardness?: Float32Array;
  /** 0 for none, to 1 for ground that does not move at all. */
  protection?: Float32Array;
  /** A multiple of the world's uplift, 0 to 100. */
  uplift?: Float32Array;
  /** 0 for bare ground, to 1 for a thicket, which holds the soil and slows the water. */
  vegetation?: Float32Array;
}

/** A river that enters a terrain from the land around it. Cells are counted from the terrain's first. */
export interface Inlet {
  /** The column of the cell that it enters, which must be at the edge. */
  x: number;
  /** The row of that cell. */
  y: number;
  /** The number of cells whose rain it brings. */
  cells: number;
}

/** A grid, with whatever else is known of its cells. Depths are in height units. */
export interface Terrain extends Grid, Masks {
  /** The depth of the water. */
  water?: Float32Array;
  /** Ground in the water, as the height it would add to the cell. */
  sediment?: Float32Array;
  /** Bedrock that has been worn away. */
  wear?: Float32Array;
  /** The loose ground on top of the bedrock. */
  deposits?: Float32Array;
  /** Nonzero in a river's channel, which running water keeps from silting up. `carveRiver` sets it. */
  channel?: Uint8Array;
  /** The rivers that enter it. Each flows under the world's rain, for as long as its cell is at the edge of the ground. */
  inlets?: readonly Inlet[];
}

/** The name of a layer that can be painted. */
export type MaskName = keyof Masks;
/** The name of a layer that a terrain can come with. */
export type InputName = Exclude<keyof Terrain, keyof Grid | "inlets">;
/** The name of any layer, as a save has it. */
export type LayerName = InputName | Extra | "east" | "south" | "southEast" | "southWest" | "rim" | "saddle";

interface Row {
  readonly field: Numeric;
  /** The least and the greatest value that its field can hold. */
  readonly stored: readonly [min: number, max: number];
}

/** A layer that can be painted, from 0 to `max`. Its field holds the value less `usual`. */
export interface MaskLayer extends Row {
  readonly kind: "mask";
  readonly max: number;
  readonly usual: number;
  /** The bake multiplies it by this each time that it halves the grid. */
  readonly spread: number;
}

/**
 * A layer. A `depth` is in height units, and its field in grains. A `level` is a flag, whose field holds the height that the ground had, less `VOID`. The rest are `internal`.
 */
export type Layer = MaskLayer | Row & { readonly kind: "depth" | "level" | "internal" };

type Table = { readonly [Name in LayerName]: Name extends MaskName ? MaskLayer : Exclude<Layer, MaskLayer> };

const ANY_WORD = [-(2 ** 31), 2 ** 31 - 1] as const;

function mask(
  field: Numeric,
  row: Pick<MaskLayer, "max"> & Partial<Pick<MaskLayer, "usual" | "spread">>,
): MaskLayer {
  const { max, usual = 0, spread = 1 } = row;
  return { kind: "mask", field, stored: [-usual, max - usual], max, usual, spread };
}

/** Every layer. The rock's noise is not one, as it is made again from the seed. */
export const LAYERS: Table = {
  water: { kind: "depth", field: water, stored: [0, VOID] },
  sediment: { kind: "depth", field: sediment, stored: [0, VOID] },
  east: { kind: "internal", field: flux[0], stored: ANY_WORD },
  south: { kind: "internal", field: flux[1], stored: ANY_WORD },
  southEast: { kind: "internal", field: flux[2], stored: ANY_WORD },
  southWest: { kind: "internal", field: flux[3], stored: ANY_WORD },
  rim: { kind: "internal", field: rim, stored: [-VOID, SEA] },
  deposits: { kind: "depth", field: deposits, stored: [0, 2 ** 31 - 1] },
  wear: { kind: "depth", field: wear, stored: ANY_WORD },
  saddle: { kind: "internal", field: saddle, stored: [-1, 1] },
  crest: { kind: "internal", field: EXTRA.crest, stored: [0, 2 ** 34] },

  inflow: { kind: "internal", field: EXTRA.inflow, stored: [-(2 ** 40), VOID] },
  // A chunk on its way in or out has its drift here, which is mostly zero.
  baseline: { kind: "internal", field: EXTRA.baseline, stored: ANY_WORD },
  rise: { kind: "internal", field: EXTRA.rise, stored: ANY_WORD },
  channel: { kind: "level", field: EXTRA.channel, stored: [-(2 ** 31), 0] },
  rain: mask(EXTRA.rain, { max: 100, usual: 1 }),
  hardness: mask(EXTRA.hardness, { max: 1 }),
  // Protection spreads as it coarsens, so that a road is left on a shoulder and not on a wall.
  protection: mask(EXTRA.protection, { max: 1, spread: 1.7 }),
  uplift: mask(EXTRA.uplift, { max: 100, usual: 1 }),
  vegetation: mask(EXTRA.vegetation, { max: 1 }),
  wall: { kind: "internal", field: EXTRA.wall, stored: [0, 2 ** 31 - 1] },
  sand: { kind: "internal", field: EXTRA.sand, stored: [0, 1] },
};

/** The names of all layers. */
export const LAYER_NAMES = Object.keys(LAYERS) as readonly LayerName[];
/** The names of those that a terrain can come with. */
export const INPUT_NAMES = LAYER_NAMES.filter((name) => LAYERS[name].kind !== "internal") as readonly InputName[];
/** The names of those that can be painted. */
export const MASKS = LAYER_NAMES.filter((name) => LAYERS[name].kind === "mask") as readonly MaskName[];

/** Whether a layer takes memory only once it is in use. */
export const isExtra = (name: LayerName): name is Extra => name in EXTRA;

/** The extra fields that some layers bring into use. */
export function extrasOf(layers: Partial<Record<LayerName, unknown>>): Extra[] {
  return LAYER_NAMES.filter(isExtra).filter((name) => layers[name] !== undefined);
}
