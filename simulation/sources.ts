/** Water that comes or goes at the start of every tick, and which tiles it falls on. */
import type { Point } from "../grid/grid.ts";
import { clamp } from "../grid/math.ts";
import { CELL_LIMIT, NOWHERE, type Rect } from "../grid/rect.ts";
import { RectIndex } from "../grid/rect_index.ts";
import { DISC } from "./pour.ts";
import { partsOf, type Tile, type Tiles } from "./tiles.ts";

/** A disc, in cells, that gets `depth` grains of water a tick at its middle and none at its edge. */
export interface Source extends Readonly<Point> {
  readonly radius: number;
  readonly depth: number;
  /** It is at (x, y) at the tick `from`, moves by this much in each, and stops at the tick `until`. */
  readonly drift?: Readonly<Point> & { readonly from: number; readonly until: number };
}

/** A source in effect. */
export interface ActiveSource extends Source {
  /** Sources pour in the order of these, which shows in the last bit. */
  readonly serial: number;
  /** The cells that it may reach before the tick `coveredUntil`. */
  cover: Rect;
  coveredUntil: number;
}

/** The sources of a simulation. */
export interface Sources {
  readonly index: RectIndex<ActiveSource>;
  readonly moving: Set<ActiveSource>;
  nextSerial: number;
}

type WithSources = Tiles & { readonly sources: Sources; readonly tick: number };

/** A moving source's path is looked up this many ticks ahead, or more. */
const LOOKAHEAD_TICKS = 128;
/** In cells. */
const INDEX_BLOCK = 64;

/** The `discs` of a tile that no source reaches. */
export const NO_DISCS: Float64Array = new Float64Array(0);

/** No sources. */
export const createSources = (): Sources => ({ index: new RectIndex(INDEX_BLOCK), moving: new Set(), nextSerial: 0 });

/** The cells that a disc of depth 1 would fill to that depth: the sum of the weights that `pour` gives its cells. */
export function weightOf({ x, y }: Point, radius: number): number {
  let total = 0;
  for (let j = Math.ceil(y - radius); j <= y + radius; j++) {
    const halfChordSquared = radius * radius - (j - y) * (j - y);
    const halfChord = Math.sqrt(Math.max(0, halfChordSquared));
    const first = Math.ceil(x - halfChord);
    const cells = Math.floor(x + halfChord) + 1 - first;
    const middle = first - x + (cells - 1) / 2;
    const meanSquare = middle * middle + (cells * cells - 1) / 12;
    total += cells * (halfChordSquared - meanSquare);
  }
  return total / (radius * radius);
}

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
  sim.sources.index.set(source, source.cover);
  forgetDiscs(sim, source.cover);
}

/** Puts a source into effect, between ticks. It pours after those before it. */
export function addSource(sim: WithSources, source: Source): ActiveSource {
  const { sources } = sim;
  const active = { ...source, serial: sources.nextSerial, cover: NOWHERE, coveredUntil: 0 };
  sources.nextSerial++;
  if (source.drift) sources.moving.add(active);
  cover(sim, active, sim.tick + LOOKAHEAD_TICKS);
  return active;
}

/** Stops a source, between ticks. */
export function dropSource(sim: WithSources, source: ActiveSource): void {
  sim.sources.index.delete(source);
  sim.sources.moving.delete(source);
  forgetDiscs(sim, source.cover);
}

/** Makes `discsOver` right for the next few ticks, wherever the sources move meanwhile. */
export function followSources(sim: WithSources, ticks: number): void {
  if (sim.sources.moving.size === 0) return;
  for (const source of sim.sources.moving) {
    if (sim.tick + ticks > source.coveredUntil) cover(sim, source, sim.tick + Math.max(ticks, LOOKAHEAD_TICKS));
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
export function discsOver({ sources }: WithSources, tile: Tile): Float64Array {
  tile.discs ??= discsOf(sources.index.overlapping(tile).sort((a, b) => a.serial - b.serial));
  return tile.discs;
}
