/**
 * A diagonal pipe passes between two cells. Where those are higher than its own, they are either the banks of a gully that
 * runs along the pipe, or a wall that runs across it:
 *
 *      gully   o # #      wall   . . #      o the pipe's cells
 *              # o #             o # .      # high ground
 *              # # .             # o .      . low ground
 *
 * Beside a gully the ground goes on rising. Beside a wall it is low on both sides, and then the pipe is shut.
 */
import { GRAINS_PER_CELL, VOID } from "../../grid/fixed_point.ts";
import type { Int, Mask } from "../../kernels/expression.ts";
import type { Pipe } from "../water/pipes.ts";
import { bed, isGround, saddle } from "../state.ts";

/** A lower wall than this is no wall. */
const LOWEST_WALL = GRAINS_PER_CELL / 128;

/** What `saddle` holds for a square whose south-east or south-west pipe is shut. They cannot both be. */
const SHUT = { southEast: 1, southWest: -1 };

const bedAt = (dx: number, dy: number): Int => bed.at({ dx, dy });

/** Whether a wall shuts a diagonal of the square. It runs from column `from` of the top row to the other of the bottom one. */
function isWalled(from: number, shut: number): Mask {
  const to = 1 - from;
  const across = to - from;
  const crest = bedAt(to, 0).min(bedAt(from, 1)).sub(LOWEST_WALL);
  // Ground that has gone away must not open a pipe that it kept shut.
  const seen = (ground: Int): Int => ground.gt(VOID - 1).and(saddle.eq(shut)).select(ground.lift(-VOID), ground);
  const alongWall = (x: number, y: number): Int => seen(bedAt(x + across, y - 1)).min(seen(bedAt(x - across, y + 1)));
  const ends = bedAt(from, 0).max(bedAt(to, 1));
  return crest.gt(ends.max(alongWall(from, 0)).max(alongWall(to, 1)));
}

/** What `saddle` should hold for the ground as it is. */
export function shutPipe(): Int {
  const [east, west] = [SHUT.southEast, SHUT.southWest].map((shut, from) =>
    saddle.lift(shut).where(isWalled(from, shut))
  );
  return east.add(west).where(isGround);
}

/** Whether a cell's diagonal pipe is open. */
export function isOpen({ dx }: Pipe): Mask {
  return dx > 0 ? saddle.lt(SHUT.southEast) : saddle.at({ dx, dy: 0 }).gt(SHUT.southWest);
}
