/** A window while it is worked on, and what is kept of it. All heights are in cells of its level. */
import type { Work } from "../base/work.ts";
import { type FlowMap, routeFlow } from "../grid/flow.ts";
import type { Field } from "../grid/resample.ts";
import type { Masks } from "../simulation/storage/layers.ts";
import type { Place, Plan } from "./plan.ts";

/** Some arrays with a value for each cell of one place. */
export type Layers<Name extends string> = Record<Name, Float32Array>;

/** What a level hands down to the next. */
export type Shaped = {
  /** The input, and how far the bake has moved it. */
  readonly input: Float32Array;
  readonly change: Float32Array;
  /** The level of the lake over each cell, or `DRY`. */
  readonly lake: Float32Array;
  /** 1 where the input is level ground, which stays. */
  readonly flat: Float32Array;
  /** The cells that drain through each, and which of `NEIGHBOURS` they go on to, or -1. */
  readonly area: Float32Array;
  readonly way: Float32Array;
};

/** The names of those layers. */
export const SHAPED = ["input", "change", "lake", "flat", "area", "way"] as const satisfies (keyof Shaped)[];

/** Those, over some place. */
export type Sheet = Place & Shaped;

/** The layers that the finest level gives, in the caller's units. */
export const FINISHED = ["heights", "lake", "flow", "wear", "deposits"] as const;
/** Those layers. */
export type Finished = Layers<typeof FINISHED[number]>;

/** A window at work. */
export interface Site extends Place, Pick<Sheet, "input" | "lake" | "flat"> {
  readonly plan: Plan;
  readonly masks: Masks;
  /** The surface: where there is sea or lake, that of the water. */
  readonly ground: Float32Array;
  /** Nonzero where rivers end: in the sea, in a lake, or where there is no ground. */
  readonly sinks: Uint8Array;
  /** The area that drains into a cell from beyond the window. */
  readonly inflow: Float32Array;
  /** How low and how high this level may move the ground. */
  readonly floor: Float32Array;
  readonly ceiling: Float32Array;
}

/** Some values of a place as a field. */
export const fieldOver = ({ columns, rows }: Place, values: Float32Array): Field => ({ columns, rows, values });

/** The paths that water takes over a site as it is now. */
export function routeOver(
  { columns, rows, ground, sinks }: Pick<Site, "columns" | "rows" | "ground" | "sinks">,
): Work<FlowMap> {
  return routeFlow({ columns, rows, cellSize: 1, heights: ground }, { sinks });
}
