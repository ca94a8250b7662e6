/**
 * A cell is joined to its eight neighbours. It owns four of the pipes and its neighbours own the rest, so each pipe
 * has one signed flow that giver and taker both read:
 *
 *      \  |  /
 *     --  +==     == owned: east, south, south-east, south-west
 *      // || \\
 */
import { type Numeric, type Offset, sum } from "../../kernels/expression.ts";

/** The step from a cell to the neighbour at the other end of a pipe that it owns. */
export interface Pipe extends Offset {
  /** In cells. */
  readonly length: number;
}

/** The four that a cell owns, in the order of the `flux` fields. */
export const PIPES: readonly Pipe[] = [
  { dx: 1, dy: 0, length: 1 },
  { dx: 0, dy: 1, length: 1 },
  { dx: 1, dy: 1, length: Math.SQRT2 },
  { dx: -1, dy: 1, length: Math.SQRT2 },
];

/** East and south. Taken both ways, they reach the four neighbours that share a side. */
export const AXIS_PIPES: readonly Pipe[] = PIPES.slice(0, 2);
/** South-east and south-west. Taken both ways, they reach the four neighbours that share a corner. */
export const DIAGONAL_PIPES: readonly Pipe[] = PIPES.slice(2);

/** The way to the neighbour whose own pipe of this kind ends here. */
export const back = ({ dx, dy }: Offset): Offset => ({ dx: 0 - dx, dy: 0 - dy });

/** A value at the neighbours both ways along each of the pipes. */
export const around = <T extends Numeric>(value: T, pipes: readonly Pipe[]): T[] =>
  pipes.flatMap((pipe) => [value.at(pipe), value.at(back(pipe))]);

/** What a cell gains, given the flow out through each pipe that it owns. Over all cells this sums to zero. */
export const gain = <T extends Numeric>(flows: readonly T[]): T =>
  sum(flows.map((flow, i) => flow.at(back(PIPES[i])).sub(flow)));

/** All that leaves a cell, given the flow out through each pipe that it owns. */
export const outflow = <T extends Numeric>(flows: readonly T[]): T =>
  sum(flows.map((flow, i) => flow.max(0).sub(flow.at(back(PIPES[i])).min(0))));
