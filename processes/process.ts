/** What a process is. The simulation runs any list of these, and all else that a world does with them follows from this data. */
import type { Check } from "../base/checks.ts";
import type { Kernel, Numeric } from "../kernels/expression.ts";
import type { Physics } from "./options.ts";
import type { Features } from "./state.ts";

/** What any layer says of itself. */
interface Row {
  readonly field: Numeric;
  /** The least and the greatest value that its field can hold. */
  readonly stored: readonly [min: number, max: number];
  /** What the field holds at a world's cell when ground comes without it, if that is not zero. */
  readonly first?: (x: number, y: number, seed: number) => number;
}

/** A layer that can be painted, from `min` to `max`. Its field holds the value less `usual`. */
export interface MaskLayer extends Row {
  readonly kind: "mask";
  readonly min: number;
  readonly max: number;
  readonly usual: number;
}

/**
 * A value for each cell. A `depth` is in height units, and its field in grains. A `level` is a flag, whose field holds the height
 * that the ground had, less `VOID`. An `internal` one is saved, and a game never sees it.
 */
export type Layer = MaskLayer | PlainLayer;
/** A layer that cannot be painted. */
export type PlainLayer = Row & { readonly kind: "depth" | "level" | "internal" };

const ANY_WORD = [-(2 ** 31), 2 ** 31 - 1] as const;

/** A layer that cannot be painted. */
export const plain = (kind: PlainLayer["kind"], field: Numeric, stored: Row["stored"] = ANY_WORD): PlainLayer => (
  { kind, field, stored }
);

/** A layer that can be painted. */
export function mask(field: Numeric, { min = 0, max = 1, usual = 0 }: Partial<MaskLayer> = {}): MaskLayer {
  return { kind: "mask", field, stored: [min - usual, max - usual], min, max, usual };
}

/** Some layers, each by the name of its field. */
export const layersOf = (...layers: Layer[]): Record<string, Layer> =>
  Object.fromEntries(layers.map((layer) => [layer.field.name, layer]));

/** What a default may depend on. */
export interface Scale {
  readonly cellSize: number;
  /** A cell's width in height units. */
  readonly cell: number;
  readonly verticalScale: number;
  readonly secondsPerTick: number | null;
}

/** A number that a game can set for a whole world. */
export interface Option {
  /** Its default. A function is given what the preset says, if anything. */
  readonly usual: number | null | ((scale: Scale, preset?: number) => number);
  /** Default 0. */
  readonly min?: number;
  /** Default: none. */
  readonly max?: number;
  /** What it is counted in. A share or a multiple has none. */
  readonly unit?: string;
  /** Its rule, if that is not just its range. */
  readonly check?: Check;
}

/** One pass over the tiles. */
export interface Sweep {
  /** The system that runs it, if that is not the hydraulic one. */
  readonly system?: "talus";
  /** What it does to every cell. The sweep that pours the sources has none. */
  readonly kernel?: (features: Features) => Kernel;
  /** It runs in one tick of this many, or never if that is 0. */
  readonly every: (physics: Physics) => number;
  /** But not in one tick of this many. */
  readonly except?: (physics: Physics) => number;
}

/** A part of the physics. `defineProcess` makes one, and a world runs those in its option `processes`. */
export interface Process<
  Name extends string = string,
  LayerName extends string = string,
  OptionName extends string = string,
> {
  /** Its name, which is also that of its component. */
  readonly name: Name;
  /** What it keeps for each cell, by name. */
  readonly layers: Readonly<Record<LayerName, object>>;
  /** What a game can set, by name. */
  readonly options: Readonly<Record<OptionName, object>>;
}

/** All that a process declares, whether it is the core's or a game's. */
export interface Declaration extends Process {
  readonly layers: Readonly<Record<string, Layer>>;
  readonly options: Readonly<Record<string, Option>>;
  /** Its passes over the cells, in the order that they run in a tick. */
  readonly sweeps: readonly Sweep[];
  /** The terms that its sweeps add to in the ground's ledger, and in the water's. */
  readonly terms?: Partial<Record<"ground" | "water", readonly string[]>>;
  /** The values that its kernels read as uniforms, by name. */
  readonly settings?: (physics: Physics) => Readonly<Record<string, number>>;
}

/** Some names, or none if the type does not say which they are. */
export type Known<Name extends string> = string extends Name ? never : Name;

/** The names of the layers of some processes. */
export type LayerOf<P extends Process> = P extends Process<string, infer Name, string> ? Known<Name> : never;

/** The layers of some processes, as arrays by name. */
export type LayersOf<P extends Process> = Record<LayerOf<P>, Float32Array>;

/** The options of some processes, by name. */
export type OptionsOf<P extends Process> = Record<
  P extends Process<string, string, infer Name> ? Known<Name> : never,
  number
>;

/** Some processes to run after the core's, with their options. */
export type WithProcesses<P extends Process> = Partial<OptionsOf<P>> & {
  /** What `defineProcess` has made. In each tick they run in this order. */
  processes?: readonly P[];
};
