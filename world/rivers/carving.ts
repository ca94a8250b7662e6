/** Cuts a river into the simulation's cells. */
import type { Work } from "../../base/work.ts";
import { GRAINS_PER_CELL, HEIGHT_LIMIT, VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { hypot } from "../../grid/math.ts";
import { intersection, isEmpty, NOWHERE, type Rect, union } from "../../grid/rect.ts";
import { bed, EXTRA, rim } from "../../processes/state.ts";
import { buildPatch, cutPatch } from "../../rivers/cut.ts";
import type { Course } from "../../rivers/levels.ts";
import { bearsOn } from "../../rivers/reach.ts";
import { LAYOUT, Q14, type Trough } from "../../rivers/trough.ts";
import { findWalls } from "../../simulation/frontier/edges.ts";
import { tally } from "../../simulation/ledgers/ground.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { indexIn, setDrift, setGround, toField } from "../../simulation/storage/cells.ts";
import { commit, indexOf, type Part, partsOf, type Tile } from "../../simulation/storage/tiles.ts";
import { chunksOf, loadedIn } from "../chunks/chunks.ts";
import type { Live } from "../live.ts";
import { inWorld, latticeOf } from "../placement.ts";
import { areaOf } from "./site.ts";

const { FLOOR, REACH } = LAYOUT;

/** What carving needs of a river. */
export interface Carving {
  readonly trough: Trough;
  /** The land that its deltas build. */
  readonly lobes?: Trough;
  /** The courses that begin at a spring. */
  readonly heads: readonly Course[];
}

/** A slice passes over this many tiles that the river does not reach. */
const TILES_IN_SLICE = 64;

/** No ground is higher than this, in world units. */
export const ceilingOf = (cellSize: number): number => HEIGHT_LIMIT / GRAINS_PER_CELL * cellSize;

/** Whether a position is at a source, where the rim stays up so that the water runs down the river and not off the map. */
function isAtSource({ heads }: Carving, at: Point, cellSize: number): boolean {
  return heads.some(({ x, y, vertices }) => {
    const halfWidth = (vertices[REACH] + vertices[FLOOR]) / Q14;
    return hypot(at.x - x[0], at.y - y[0]) < 2 * (halfWidth + cellSize);
  });
}

/** The highest ground of each tile, in grains, which holds until the tile changes. */
const summits = new WeakMap<Tile, { version: number; highest: number }>();

function* summitOf(sim: Simulation, tile: Tile): Work<number> {
  const known = summits.get(tile);
  if (known && tile.changedAt <= known.version) return known.highest;
  const { highest } = tally(sim, { ...tile.bounds, tile });
  summits.set(tile, { version: sim.version, highest });
  yield;
  return highest;
}

/**
 * Takes a part's cells, none of which is above `top`, one of `steps` even steps down to the river's trough. Returns the
 * rectangle around those that it lowered.
 */
function* carvePart(
  live: Live,
  river: Carving,
  { part, top, steps }: { part: Part; top: number; steps: number },
): Work<Rect> {
  const { sim } = live;
  const lattice = latticeOf(live);
  const { origin, cellSize } = lattice;
  // A trough is in world units, and not in height units.
  const grain = cellSize / GRAINS_PER_CELL;
  const first = indexOf(sim, part, bed);
  const indexAt = (i: number, j: number): number => first + (j - part.y) * sim.layout.stride + i - part.x;
  let added = 0;
  let lowered = NOWHERE;
  function ground(i: number, j: number): number {
    const grains = sim.arena.ints[indexAt(i, j)];
    return grains === VOID ? NaN : grains * grain;
  }
  function raise(i: number, j: number, level: number): void {
    const at = indexAt(i, j);
    const silt = Math.ceil((Math.round(level / grain) - sim.arena.ints[at]) / steps);
    added += setGround(sim, at, sim.arena.ints[at] + silt);
    setDrift(sim, at, 0);
    lowered = union(lowered, { x: i, y: j, columns: 1, rows: 1 });
  }
  const cells = { ...part, origin, cellSize, ground };
  const { lobes, trough } = river;
  if (lobes) yield* buildPatch({ lobes, cut: trough }, { ...cells, bottom: -ceilingOf(cellSize), lower: raise });
  yield* cutPatch(trough, {
    ...cells,
    top,
    lower(i, j, level, inChannel): void {
      const { ints } = sim.arena;
      const at = indexAt(i, j);
      const cut = Math.ceil((ints[at] - Math.round(level / grain)) / steps);
      const hasRim = ints[at + toField(sim, rim)] < VOID;
      const lowersRim = hasRim && !isAtSource(river, inWorld({ x: i, y: j }, lattice), cellSize);
      added += setGround(sim, at, ints[at] - cut, lowersRim);
      // Ground that loads later is cut to the same level, so the two will agree.
      if (cut > 0) setDrift(sim, at, 0);
      if (cut > 0) lowered = union(lowered, { x: i, y: j, columns: 1, rows: 1 });
      if (inChannel && cut > 0) ints[indexIn(sim, at, EXTRA.channel)] = ints[at] - VOID;
    },
  });
  sim.ledger.edited += BigInt(added);
  if (!isEmpty(lowered)) commit(sim, part.tile);
  yield;
  return lowered;
}

/** Takes the loaded ground in some cells one of `steps` even steps down to the river's trough. */
export function* carveInto(live: Live, river: Carving, { cells, steps }: { cells: Rect; steps: number }): Work {
  const lattice = latticeOf(live);
  let lowered = NOWHERE;
  for (const [i, { tile }] of partsOf(live.sim, cells).entries()) {
    if (i % TILES_IN_SLICE === 0) yield;
    const part = { ...intersection(cells, tile.bounds), tile };
    const area = areaOf(part, lattice);
    // Most ground is nowhere near, and can be passed over without looking at it.
    if (isEmpty(part) || !bearsOn(river.trough, area, ceilingOf(lattice.cellSize))) continue;
    const top = (yield* summitOf(live.sim, tile)) * lattice.cellSize / GRAINS_PER_CELL;
    if (river.lobes || bearsOn(river.trough, area, top)) {
      lowered = union(lowered, yield* carvePart(live, river, { part, top, steps }));
    }
  }
  for (const chunk of loadedIn(chunksOf(live), lowered)) chunk.edited = true;
  if (steps === 1 && !isEmpty(lowered)) yield* findWalls(live.sim, lowered);
}
