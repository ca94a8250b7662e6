/** Water that comes or goes at the start of every tick, and which tiles it falls on. */
import { clamp } from "../../grid/math.ts";
import { CELL_LIMIT, NOWHERE, type Rect } from "../../grid/rect.ts";
import { RectIndex } from "../../grid/rect_index.ts";
import type { Simulation } from "../simulation.ts";
import { partsOf, type Tiles } from "../storage/tiles.ts";
import { weightOn } from "./disc_weight.ts";
import { pourerOf } from "./pourer.ts";
import { type ActiveSource, FLOW_PARTS, type Source, type WithSources } from "./state.ts";

/** A moving source's path is looked up this many ticks ahead, or more. */
const LOOKAHEAD_TICKS = 128;
/** In cells. */
const INDEX_BLOCK = 64;

/** A disc that has less weight than this on the ground is off it. */
const LEAST_WEIGHT = 1e-6;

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
export function addSource(sim: Simulation, source: Source): ActiveSource {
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
  sources.pourer ??= pourerOf(sim);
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
