/** Water that comes or goes at the start of every tick, and which tiles it falls on. */
import type { Point } from "../../grid/grid.ts";
import { clamp } from "../../grid/math.ts";
import { CELL_LIMIT, NOWHERE, type Rect } from "../../grid/rect.ts";
import { RectIndex } from "../../grid/rect_index.ts";
import { partsOf, type Tiles } from "../storage/tiles.ts";
import { weightOn } from "./disc_weight.ts";
import { POURER, type Pourer } from "./pourer.ts";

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

/** A moving source's path is looked up this many ticks ahead, or more. */
const LOOKAHEAD_TICKS = 128;
/** In cells. */
const INDEX_BLOCK = 64;

/** Flows are totalled in whole parts of a grain, so many to one, so that the order of adding does not show. */
export const FLOW_PARTS = 1024;
/** A disc that has less weight than this on the ground is off it. */
const LEAST_WEIGHT = 1e-6;

/** No sources. */
export function createSources(): Sources {
  return { index: undefined, pourer: undefined, moving: new Set(), unweighed: new Set(), idle: 0, nextSerial: 0 };
}

/** Whether any source is in effect. */
export const hasSources = ({ sources }: WithSources): boolean => (sources.index?.size ?? 0) > 0;

/** The sources that may reach a rectangle, in no order. */
export const sourcesOver = ({ sources }: WithSources, rect: Rect): ActiveSource[] =>
  sources.index?.overlapping(rect) ?? [];

/** The cells that a source may reach between two ticks. */
function pathOf(source: Source, first: number, last: number): Rect {
  const { radius, drift = { x: 0, y: 0, from: 0 } } = source;
  const span = (axis: "x" | "y"): number[] => {
    const ends = [first, last].map((tick) => source[axis] + drift[axis] * (tick - drift.from));
    const bounds = [Math.floor(Math.min(...ends) - radius), Math.ceil(Math.max(...ends) + radius) + 1];
    return bounds.map((bound) => clamp(bound, -CELL_LIMIT, CELL_LIMIT));
  };
  const [left, right] = span("x");
  const [top, bottom] = span("y");
  return { x: left, y: top, columns: right - left, rows: bottom - top };
}

function forgetDiscs(tiles: Tiles, cells: Rect): void {
  for (const { tile } of partsOf(tiles, cells)) tile.discs = undefined;
}

function cover(sim: WithSources, source: ActiveSource, until: number): void {
  forgetDiscs(sim, source.cover);
  source.cover = pathOf(source, sim.tick, until);
  source.coveredUntil = until;
  sim.sources.index!.set(source, source.cover);
  forgetDiscs(sim, source.cover);
}

/** Puts a source into effect, between ticks. It pours after those before it. */
export function addSource(sim: WithSources, source: Source): ActiveSource {
  const { sources } = sim;
  const active: ActiveSource = {
    ...source,
    idle: 0,
    serial: sources.nextSerial,
    cover: NOWHERE,
    coveredUntil: 0,
    weigh: () => weighSource(sim, active),
    lookAhead: (ticks) => cover(sim, active, sim.tick + Math.max(ticks, LOOKAHEAD_TICKS)),
  };
  sources.index ??= new RectIndex(INDEX_BLOCK);
  sources.pourer = POURER;
  sources.nextSerial++;
  if (source.drift) sources.moving.add(active);
  if (source.flow !== undefined) sources.unweighed.add(active);
  active.lookAhead(0);
  return active;
}

/** Stops a source, between ticks. */
export function dropSource(sim: WithSources, source: ActiveSource): void {
  sim.sources.index!.delete(source);
  sim.sources.moving.delete(source);
  sim.sources.unweighed.delete(source);
  sim.sources.idle -= source.idle;
  forgetDiscs(sim, source.cover);
}

/** Shares the flow of a spring or a drain among the cells that it covers, so that none is lost over the edge of the ground. */
function weighSource(sim: WithSources, source: ActiveSource): void {
  const { sources } = sim;
  const flow = source.flow!;
  const weight = weightOn(sim, source, () => true);
  const isOnGround = weight > LEAST_WEIGHT;
  const idleShare = isOnGround ? weightOn(sim, source, ({ paused }) => paused) / weight : 1;
  source.depth = isOnGround ? flow / weight : 0;
  sources.idle -= source.idle;
  source.idle = Math.round(Math.max(0, flow) * idleShare * FLOW_PARTS);
  sources.idle += source.idle;
  sources.unweighed.delete(source);
  forgetDiscs(sim, source.cover);
}
