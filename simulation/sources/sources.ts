/** Water that comes or goes at the start of every tick, and which tiles it falls on. */
import type { Point } from "../../grid/grid.ts";
import { clamp } from "../../grid/math.ts";
import { CELL_LIMIT, NOWHERE, type Rect } from "../../grid/rect.ts";
import { RectIndex } from "../../grid/rect_index.ts";
import { weightOn } from "./disc_weight.ts";
import { DISC } from "./pour.ts";
import { partsOf, type Tile, type Tiles } from "../storage/tiles.ts";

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
  /** It is made for the first source, so that a game with none does not bundle it. */
  index?: RectIndex<ActiveSource>;
  readonly moving: Set<ActiveSource>;
  /** The springs and drains whose depths are out of date. */
  readonly unweighed: Set<ActiveSource>;
  /** The sum of all `idle`. */
  idle: number;
  nextSerial: number;
}

type WithSources = Tiles & { readonly sources: Sources; readonly tick: number };

/** A moving source's path is looked up this many ticks ahead, or more. */
const LOOKAHEAD_TICKS = 128;
/** In cells. */
const INDEX_BLOCK = 64;

/** Flows are totalled in whole parts of a grain, so many to one, so that the order of adding does not show. */
export const FLOW_PARTS = 1024;
/** A disc that has less weight than this on the ground is off it. */
const LEAST_WEIGHT = 1e-6;

/** The `discs` of a tile that no source reaches. */
export const NO_DISCS: Float64Array = new Float64Array(0);

/** No sources. */
export function createSources(): Sources {
  return { index: undefined, moving: new Set(), unweighed: new Set(), idle: 0, nextSerial: 0 };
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

/** Notes that the ground of a rectangle has come, gone, paused or resumed. */
export function reweighSources(sim: WithSources, rect: Rect): void {
  for (const source of sourcesOver(sim, rect)) if (source.flow !== undefined) sim.sources.unweighed.add(source);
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

/** Makes `discsOver` right for the next few ticks, wherever the sources move meanwhile. */
export function followSources(sim: WithSources, ticks: number): void {
  if (sim.sources.moving.size === 0) return;
  for (const source of sim.sources.moving) {
    if (sim.tick + ticks > source.coveredUntil) source.lookAhead(ticks);
  }
}

function discsOf(sources: readonly Source[]): Float64Array {
  if (sources.length === 0) return NO_DISCS;
  const discs = new Float64Array(sources.length * DISC.size);
  for (const [i, { x, y, radius, depth, drift }] of sources.entries()) {
    const at = i * DISC.size;
    discs[at + DISC.x] = x;
    discs[at + DISC.y] = y;
    discs[at + DISC.radius] = radius;
    discs[at + DISC.depth] = depth;
    discs[at + DISC.driftX] = drift?.x ?? 0;
    discs[at + DISC.driftY] = drift?.y ?? 0;
    discs[at + DISC.from] = drift?.from ?? 0;
    discs[at + DISC.until] = drift?.until ?? Infinity;
  }
  return discs;
}

/** The sources that may reach a tile, in the order that they pour. */
export function discsOver(sim: WithSources, tile: Tile): Float64Array {
  tile.discs ??= discsOf(sourcesOver(sim, tile).sort((a, b) => a.serial - b.serial));
  return tile.discs;
}
