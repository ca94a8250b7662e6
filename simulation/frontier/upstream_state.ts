/** What a simulation knows of the land that feeds its frontier. See upstream.ts. */
import type { Tile } from "../storage/tiles.ts";

/** What feeds some ground, in `FLOW_PARTS`. */
export interface Feed {
  /** The cells whose rain it gets: its own, and those of its inlets. */
  readonly catchment: number;
  /** The grains of a tick that are kept flowing into its edge. */
  readonly kept: number;
}

/** Nothing. */
export const NO_FEED: Feed = { catchment: 0, kept: 0 };

/** Only `away` is state. The rest follows from that and from the cells. */
export interface Upstream {
  /** The catchments of the land that has been stored or removed, by its name. */
  readonly away: Map<string, number>;
  /** What each tile has added to the two totals. */
  readonly tiles: WeakMap<Tile, Feed>;
  /** That of all land that is away. */
  catchment: number;
  /** Those of all ground that runs. */
  kept: number;
  /** The kernels' `upstreamShare`. */
  share: number;
}

/** With no land away. */
export const createUpstream = (): Upstream => ({
  away: new Map(),
  tiles: new WeakMap(),
  catchment: 0,
  kept: 0,
  share: 0,
});
