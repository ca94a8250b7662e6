/** The weight of a disc is the sum of those that `pour` gives its cells: the cells that it would fill to its middle's depth. */
import { VOID } from "../../grid/fixed_point.ts";
import { bed } from "../../processes/state.ts";
import { type Circle, indexOf, partsOf, type Tile, type Tiles } from "../storage/tiles.ts";

/** Some cells in a row, from the first to the one before `end`. */
type Run = [first: number, end: number];

/** The weight of the cells that count, of those that a disc covers in each row. */
function weigh({ x, y, radius }: Circle, runsIn: (row: number, covered: Run) => Run[]): number {
  let total = 0;
  for (let j = Math.ceil(y - radius); j <= y + radius; j++) {
    const halfChordSquared = radius * radius - (j - y) * (j - y);
    const halfChord = Math.sqrt(Math.max(0, halfChordSquared));
    for (const [first, end] of runsIn(j, [Math.ceil(x - halfChord), Math.floor(x + halfChord) + 1])) {
      const cells = end - first;
      const middle = first - x + (cells - 1) / 2;
      const meanSquare = middle * middle + (cells * cells - 1) / 12;
      total += cells * (halfChordSquared - meanSquare);
    }
  }
  return total / (radius * radius);
}

/** The weight of a whole disc. */
export const weightOf = (disc: Circle): number => weigh(disc, (_, covered) => [covered]);

/** The weight of a disc on the ground of some tiles. Runs are joined across tiles, so their size does not show. */
export function weightOn(tiles: Tiles, disc: Circle, counts: (tile: Tile) => boolean): number {
  return weigh(disc, (y, [first, end]) => {
    const runs: Run[] = [];
    const join = (from: number, to: number): void => {
      if (runs.at(-1)?.[1] === from) runs.at(-1)![1] = to;
      else runs.push([from, to]);
    };
    const parts = partsOf(tiles, { x: first, y, columns: end - first, rows: 1 }).filter(({ tile }) => counts(tile));
    for (const part of parts.sort((a, b) => a.x - b.x)) {
      const { tile, x, columns } = part;
      const at = indexOf(tiles, part, bed);
      if (tile.ground === tile.columns * tile.rows) join(x, x + columns);
      else for (let i = 0; i < columns; i++) if (tiles.arena.ints[at + i] !== VOID) join(x + i, x + i + 1);
    }
    return runs;
  });
}
