/** What a simulation keeps of its sources. */
import type { Point } from "../../grid/grid.ts";
import type { Rect } from "../../grid/rect.ts";
import type { RectIndex } from "../../grid/rect_index.ts";
import type { Tile, Tiles } from "../storage/tiles.ts";
import type { Pours } from "./pour.ts";

/** A disc, in cells, that gets `depth` grains of water a tick at its middle and none at its edge. */
export interface Source extends Readonly<Point> {
  readonly radius: number;
  readonly depth: number;
  /** For a spring or a drain: the grains of a tick in all. Its depth then follows from the ground that it covers. */
  readonly flow?: number;
  /** It is at (x, y) at the tick `from`, moves by this much in each, and stops at the tick `until`. */
  readonly drift?: Readonly<Point> & { readonly from: number; readonly until: number };
}

/** A source in effect. */
export interface ActiveSource extends Source {
  depth: number;
  /** The part of a spring's flow that is not poured, as its ground is paused or not loaded. See `FLOW_PARTS`. */
  idle: number;
  /** Sources pour in the order of these, which shows in the last bit. */
  readonly serial: number;
  /** The cells that it may reach before the tick `coveredUntil`. */
  cover: Rect;
  coveredUntil: number;
  /** Brings its depth and `idle` up to date. These two are its own, so that a game with no sources bundles neither. */
  readonly weigh: () => void;
  /** Brings its cover up to date, for so many ticks or more. */
  readonly lookAhead: (ticks: number) => void;
}

/** The sources of a simulation. */
export interface Sources {
  /** These two come with the first source, so that a game with none bundles neither. */
  index?: RectIndex<ActiveSource>;
  pourer?: Pourer;
  readonly moving: Set<ActiveSource>;
  /** The springs and drains whose depths are out of date. */
  readonly unweighed: Set<ActiveSource>;
  /** The sum of all `idle`. */
  idle: number;
  nextSerial: number;
}

/** What sources need of a simulation. */
export type WithSources = Tiles & { readonly sources: Sources; readonly tick: number };

/** A run of discs in a team's table. */
export type DiscRange = readonly [first: number, end: number];

/** The threads that share the work of pouring. */
export interface Pourers {
  pours?: Pours;
  /** Memory that all of them can see. */
  readonly bufferOf: (bytes: number) => ArrayBufferLike;
}

/** All that the frontier, ticks and batches need of sources. */
export interface Pourer {
  /** Notes that the ground of a rectangle has come, gone, paused or resumed. */
  readonly reweigh: (rect: Rect) => void;
  /** The flow of the springs that may reach a rectangle, in `FLOW_PARTS`. */
  readonly springsOver: (rect: Rect) => number;
  /** Lists in a tick's `progress` the tiles that sources may pour on. */
  readonly listTiles: () => void;
  /** Pours a slice of the discs over the next of those. */
  readonly pourSlice: (tile: Tile) => void;
  /** Gives a team the discs of the next few ticks, and says which are over each tile that they may pour on. */
  readonly planBatch: (team: Pourers, ticks: number) => Map<Tile, DiscRange>;
}

/** Flows are totalled in whole parts of a grain, so many to one, so that the order of adding does not show. */
export const FLOW_PARTS = 1024;

/** No sources. */
export function createSources(): Sources {
  return { index: undefined, pourer: undefined, moving: new Set(), unweighed: new Set(), idle: 0, nextSerial: 0 };
}

/** Whether any source is in effect. */
export const hasSources = ({ sources }: WithSources): boolean => (sources.index?.size ?? 0) > 0;

/** The sources that may reach a rectangle, in no order. */
export const sourcesOver = ({ sources }: WithSources, rect: Rect): ActiveSource[] =>
  sources.index?.overlapping(rect) ?? [];
