/** Mends what files do to a map: the steps of few bits, and small holes. */
import { inSlices, type Work } from "../../base/work.ts";
import { atEach, spread } from "../../grid/connected.ts";
import type { Grid } from "../../grid/grid.ts";
import { clamp } from "../../grid/math.ts";
import { smoothed } from "../../grid/resample.ts";
import type { Terrain } from "../../simulation/storage/layers.ts";

/** A map has steps if its heights have about so many values, which take up this share of all the steps in its range. */
const VALUES = { fewest: 12, most: 1024, taken: 0.7 };
/** Steps are smoothed over 2 to these powers of cells, in turn. */
const SMOOTHINGS = [2, 1, 0];

/** The step between a map's heights, or 0 if it has none. */
function* stepOf({ heights, absent }: Grid): Work<number> {
  const seen = new Set<number>();
  yield* inSlices(heights.length, (from, to) => {
    for (let i = from; i < to && seen.size <= VALUES.most; i++) if (!absent?.[i]) seen.add(heights[i]);
  }, 4096);
  if (seen.size < VALUES.fewest || seen.size > Math.min(VALUES.most, heights.length / 4)) return 0;
  const sorted = Float64Array.from(seen).sort();
  const gaps = sorted.subarray(1).map((height, i) => height - sorted[i]).sort();
  const step = gaps[gaps.length >> 1];
  return gaps.length * step >= VALUES.taken * (sorted[gaps.length] - sorted[0]) ? step : 0;
}

/** Smooths away the terraces of an 8-bit map, in place. No height moves by more than half a step, or into the sea. */
export function* smoothSteps(terrain: Terrain, sea: number): Work {
  const { columns, rows, heights, protection } = terrain;
  const step = yield* stepOf(terrain);
  if (step === 0) return;
  const given = heights.slice();
  for (const halvings of SMOOTHINGS) {
    const { values } = yield* smoothed({ columns, rows, values: heights.slice() }, halvings);
    yield* inSlices(heights.length, (from, to) => {
      for (let i = from; i < to; i++) {
        const most = given[i] <= sea ? 0 : (1 - (protection?.[i] ?? 0)) * Math.min(step, given[i] - sea) / 2;
        heights[i] = clamp(values[i], given[i] - most, given[i] + most);
      }
    });
  }
}

/** Rivers cross a hole of up to this many cells. */
const SMALL_HOLE = 64;
const [UNSEEN, SEEN] = [2, 1];

/** The absent cells where water leaves the ground: all but those of small holes inside the map. */
export function* openingsOf(grid: Grid): Work<Uint8Array> {
  const { columns, rows } = grid;
  const open = grid.absent!.map((absent) => absent ? UNSEEN : 0);
  yield* atEach(open.length, (cell) => open[cell] === UNSEEN, function* (start) {
    const first: number[] = [];
    yield* spread(grid, start, (cell) => {
      if (open[cell] !== UNSEEN) return false;
      open[cell] = SEEN;
      if (first.length <= SMALL_HOLE) first.push(cell);
      return true;
    });
    const atEdge = (cell: number): boolean =>
      cell < columns || cell >= (rows - 1) * columns || (cell + 1) % columns <= 1;
    if (first.length <= SMALL_HOLE && !first.some(atEdge)) { for (const cell of first) open[cell] = 0; }
  });
  return open;
}
