/** The arrays beside heights that a terrain can come with, and how each lies in a field. */
import { checkArray, checkCells } from "../base/checks.ts";
import { quantize, VOID } from "../grid/fixed_point.ts";
import type { Grid } from "../grid/grid.ts";
import type { Rect } from "../grid/rect.ts";
import { DEPTH_LIMIT } from "../kernels/evaporation.ts";
import type { Numeric } from "../kernels/expression.ts";
import { EXTRA, type Extra, flux, rim, sediment, water } from "../kernels/state.ts";

/** What a designer can paint. Each has a value for every cell. */
export interface Masks {
  /** A multiple of the world's rain, 0 to 100. */
  rain?: Float32Array;
  /** 0 for ordinary rock, to 1 for rock that water cannot cut. Harder rock also stands steeper. */
  hardness?: Float32Array;
  /** 0 for none, to 1 for ground that does not move at all. */
  protection?: Float32Array;
}

/** A grid, with whatever else is known of its cells. Depths are in height units. */
export interface Terrain extends Grid, Masks {
  water?: Float32Array;
  /** Ground in the water, as the height it would add to the cell. */
  sediment?: Float32Array;
  /** Bedrock that has been worn away, and the loose ground on top of what is left. */
  wear?: Float32Array;
  deposits?: Float32Array;
  /** Nonzero in a river's channel, which running water keeps from silting up. `carveRiver` sets it. */
  channel?: Uint8Array;
}

export type Layer = Exclude<keyof Terrain, keyof Grid>;

interface Format {
  readonly field: Numeric;
  /** The greatest value; a depth has none of its own. */
  readonly max?: number;
  /** The field holds the value less this. */
  readonly usual?: number;
}

export const LAYERS: Readonly<Record<Layer, Format>> = {
  water: { field: water },
  sediment: { field: sediment },
  wear: { field: EXTRA.wear },
  deposits: { field: EXTRA.deposits },
  rain: { field: EXTRA.rain, max: 100, usual: 1 },
  hardness: { field: EXTRA.hardness, max: 1 },
  protection: { field: EXTRA.protection, max: 1 },
  channel: { field: EXTRA.channel, max: 1 },
};

/** The fields that a save holds beside the bed, by their names in it. Rock noise is made again from the seed. */
export const STORED = {
  water,
  sediment,
  east: flux[0],
  south: flux[1],
  southEast: flux[2],
  southWest: flux[3],
  rim,
  ...EXTRA,
};
export type Stored = keyof typeof STORED;

export const MASKS = ["rain", "hardness", "protection"] as const;

/** A rectangle of cells as the fields hold them. `grains` is the bed. */
export interface Ground extends Rect {
  readonly grains: Int32Array;
  readonly layers: Partial<Record<Stored, Int32Array | Float32Array>>;
}

function encode(
  terrain: Terrain,
  name: Layer,
  { grains, grain }: { grains: Int32Array; grain: number },
): Int32Array | Float32Array {
  const { field, max, usual = 0 } = LAYERS[name], cells = grains.length, values = terrain[name]!;
  if (name === "channel") checkArray(name, values, [Uint8Array, cells]);
  else checkCells(name, values as Float32Array, { cells, max: max ?? DEPTH_LIMIT * grain });
  const stored = field.type === "int" ? new Int32Array(cells) : new Float32Array(cells),
    half = field.type === "int" ? 0.5 : 0;
  for (let i = 0; i < cells; i++) {
    if (grains[i] === VOID) continue;
    stored[i] = name === "channel"
      ? values[i] && grains[i] - VOID
      : max
      ? values[i] - usual + 0
      : values[i] / grain + half;
  }
  return stored;
}

/** Checks and copies the cells of a terrain whose shape has been checked. Its water and sediment come too, so none is lost. */
export function groundOf(terrain: Terrain, grain: number): Ground {
  const grains = quantize(terrain, grain),
    names = (Object.keys(LAYERS) as Layer[]).filter((name) => terrain[name] !== undefined);
  const layers = Object.fromEntries(names.map((name) => [name, encode(terrain, name, { grains, grain })]));
  return { x: 0, y: 0, columns: terrain.columns, rows: terrain.rows, grains, layers };
}

/** The extra fields that some ground needs. Wear and deposits are kept only in a world that tracks them. */
export const extrasOf = ({ layers }: { layers: Partial<Record<Stored, unknown>> }): Extra[] =>
  [...MASKS, "channel" as const].filter((name) => layers[name] !== undefined);
