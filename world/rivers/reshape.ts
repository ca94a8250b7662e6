/** Moves the ground from one shape of a river to the next. */
import type { Work } from "../../base/work.ts";
import { GRAINS_PER_CELL, VOID } from "../../grid/fixed_point.ts";
import { blockKey, grown, intersection, isEmpty, NOWHERE, type Rect, union } from "../../grid/rect.ts";
import { bed, deposits, EXTRA } from "../../processes/state.ts";
import { cutPatch } from "../../rivers/cut.ts";
import { bearsOn, boundsOf } from "../../rivers/reach.ts";
import { Q14, type Trough } from "../../rivers/trough.ts";
import { findWalls } from "../../simulation/frontier/edges.ts";
import { extraAt, floorUnder, indexIn, setDrift, setGround, toField } from "../../simulation/storage/cells.ts";
import { commit, indexOf, partsOf } from "../../simulation/storage/tiles.ts";
import { chunksOf, loadedIn } from "../chunks/chunks.ts";
import type { Live } from "../live.ts";
import { cellsOver, latticeOf } from "../placement.ts";
import { ceilingOf } from "./carving.ts";
import { areaOf } from "./site.ts";

/** A river's cut before and after it moved, and level strips over all that may differ, at the height of new bars. */
export interface Move {
  readonly before: Trough;
  readonly after: Trough;
  readonly strips: Trough;
}

/** Walls are found afresh in blocks of this many cells, which divide every size of tile. */
const BLOCK = 32;

/** How far the masks and structures keep a cell as it is, from 0 to 1. */
export function heldAt({ sim }: Live, at: number): number {
  if (floorUnder(sim, at) > sim.arena.ints[at]) return 1;
  return extraAt(sim, at, "protection");
}

/**
 * Lowers the ground where the cut has deepened, and lays silt where it has gone. A cell moves no further than the cut
 * has, so a dam or a pit in the channel stays.
 */
export function* reshape(live: Live, { before, after, strips }: Move): Work {
  const { sim } = live;
  const lattice = latticeOf(live);
  const { origin, cellSize } = lattice;
  const grain = cellSize / GRAINS_PER_CELL;
  const top = ceilingOf(cellSize);
  const cells = grown(cellsOver(boundsOf(strips), lattice), 1);
  /** The cells that have moved in each block. */
  const moved = new Map<number, Rect>();
  for (const { tile } of partsOf(sim, cells)) {
    const part = { ...intersection(cells, tile.bounds), tile };
    if (isEmpty(part) || tile.paused || !bearsOn(strips, areaOf(part, lattice), top)) continue;
    const first = indexOf(sim, part, bed);
    let hasChanged = false;
    const lower = (i: number, j: number, bar: number, isInside: boolean): void => {
      const { ints } = sim.arena;
      const at = first + (j - part.y) * sim.layout.stride + i - part.x;
      if (!isInside || ints[at] === VOID) return;
      const x = Math.round((origin.x + i * cellSize) * Q14);
      const y = Math.round((origin.y + j * cellSize) * Q14);
      const ceiling = Math.max(bar, ints[at] * grain) * Q14;
      const was = before.lowestAt(x, y, ceiling) / Q14;
      const is = after.lowestAt(x, y, ceiling) / Q14;
      const inGrains = (level: number): number => Math.round(level / grain);
      const change = is < was
        ? Math.min(0, Math.max(inGrains(is) - inGrains(was), inGrains(is) - ints[at]))
        : Math.max(0, Math.min(inGrains(is) - inGrains(was), inGrains(Math.min(is, bar)) - ints[at]));
      const allowed = Math.trunc(change * (1 - heldAt(live, at)));
      if (allowed === 0) return;
      sim.ledger.edited += BigInt(setGround(sim, at, ints[at] + allowed));
      setDrift(sim, at, 0);
      if (allowed > 0) ints[at + toField(sim, deposits)] += allowed;
      ints[indexIn(sim, at, EXTRA.channel)] = is < bar && after.inChannel ? ints[at] - VOID : 0;
      const block = blockKey(Math.floor(i / BLOCK), Math.floor(j / BLOCK));
      moved.set(block, union(moved.get(block) ?? NOWHERE, { x: i, y: j, columns: 1, rows: 1 }));
      hasChanged = true;
    };
    yield* cutPatch(strips, { ...part, origin, cellSize, top, ground: () => top, lower });
    if (hasChanged) commit(sim, tile);
  }
  // Only now that all of the ground has moved, or a wall on the border of two tiles would depend on their size.
  for (const changed of moved.values()) {
    for (const chunk of loadedIn(chunksOf(live), changed)) chunk.edited = true;
    yield* findWalls(sim, changed);
  }
}
