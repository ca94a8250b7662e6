/** The layers that a terrain comes with, and the names of all of the core's. */
import type { Grid } from "../../grid/grid.ts";
import { CORE_MODEL, type Model } from "../../processes/model.ts";
import type { Layer, LayersOf, MaskLayer, Process } from "../../processes/process.ts";
import { EXTRA, type Extra } from "../../processes/state.ts";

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

/** A terrain, which may come with the layers of some processes. */
export type TerrainWith<P extends Process> = Terrain & Partial<LayersOf<P>>;

/** The name of a layer that can be painted. */
export type MaskName = keyof Masks;
/** The name of a layer that a terrain can come with. */
export type InputName = Exclude<keyof Terrain, keyof Grid | "inlets">;
/** The name of any layer, as a save has it. */
export type LayerName = InputName | Extra | "east" | "south" | "southEast" | "southWest" | "rim" | "saddle";

/** Every layer of the core. The rock's noise is not one, as it is made again from the seed. */
export const LAYERS = CORE_MODEL.layers as Readonly<Record<LayerName, Layer> & Record<MaskName, MaskLayer>>;

/** The names of a model's layers that a terrain can come with. */
export const inputsOf = ({ layers }: Model): string[] =>
  Object.keys(layers).filter((name) => layers[name].kind !== "internal");
/** The names of those that can be painted. */
export const masksOf = ({ layers }: Pick<Model, "layers">): string[] =>
  Object.keys(layers).filter((name) => layers[name].kind === "mask");

/** The core's. */
export const MASKS = masksOf(CORE_MODEL) as readonly MaskName[];

/** The extra fields that some layers bring into use. */
export const extrasOf = (layers: Partial<Record<string, unknown>>): Extra[] =>
  (Object.keys(EXTRA) as Extra[]).filter((name) => layers[name] !== undefined);
