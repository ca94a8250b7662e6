/** The sides of a rectangle of ground, each with the ground that faces it. */
import { VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import type { Rect } from "../../grid/rect.ts";
import { bed } from "../../processes/state.ts";
import { tileAt } from "../storage/cells.ts";
import type { Simulation } from "../simulation.ts";
import { indexOf } from "../storage/tiles.ts";

/** One side of a rectangle. */
export interface Side {
  /** The step that leads into the rectangle. */
  readonly inwards: Point;
  /** Its cells, and those from it to the opposite side. */
  readonly length: number;
  readonly depth: number;
  /** The cell that lies so far along it and so far in. At -1 in, that is the one outside. */
  readonly cellAt: (along: number, inside: number) => Point;
}

/** West, east, north and south. */
export function sidesOf({ x, y, columns, rows }: Rect): Side[] {
  const sideFrom = (first: Point, inwards: Point): Side => ({
    inwards,
    length: inwards.x ? rows : columns,
    depth: inwards.x ? columns : rows,
    cellAt: (along, inside) => ({
      x: first.x + (inwards.x ? inside * inwards.x : along),
      y: first.y + (inwards.y ? inside * inwards.y : along),
    }),
  });
  return [
    sideFrom({ x, y }, { x: 1, y: 0 }),
    sideFrom({ x: x + columns - 1, y }, { x: -1, y: 0 }),
    sideFrom({ x, y }, { x: 0, y: 1 }),
    sideFrom({ x, y: y + rows - 1 }, { x: 0, y: -1 }),
  ];
}

/** A cell's index in `bed`, if it has ground; and with `running`, only if it is not paused. */
export function groundAt(sim: Simulation, { x, y }: Point, running: boolean = false): number | undefined {
  const tile = tileAt(sim, x, y);
  if (!tile || running && tile.paused) return undefined;
  const at = indexOf(sim, { tile, x, y }, bed);
  return sim.arena.ints[at] === VOID ? undefined : at;
}

/** Two ground cells that face each other across a side, by their indexes in `bed`. */
export interface Pair {
  readonly along: number;
  readonly inner: number;
  readonly outer: number;
}

/** The pairs of a side. With `running`, neither cell may be paused. */
export function pairsOf(sim: Simulation, side: Side, running: boolean): Pair[] {
  const pairs: Pair[] = [];
  for (let along = 0; along < side.length; along++) {
    const outer = groundAt(sim, side.cellAt(along, -1), running);
    const inner = outer === undefined ? undefined : groundAt(sim, side.cellAt(along, 0), running);
    if (inner !== undefined) pairs.push({ along, inner, outer: outer! });
  }
  return pairs;
}
