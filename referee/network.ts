/** Measures of the channel network. A stream is a run of links of one Horton-Strahler order. */
import { stepLength } from "../grid/flow.ts";
import { inSlices, type Work } from "../base/work.ts";
import type { Link } from "../rivers/streams.ts";
import { fitSlope, type Reading } from "./land.ts";

/** A line fits any two points, so a ratio takes this many orders. */
const FEWEST_ORDERS = 3;
/** Links in a slice. */
const SLICE = 256;

/** Horton's ratios, and the length of all channels in cells. */
export function* measureNetwork(
  links: readonly Link[],
  columns: number,
): Work<{ bifurcationRatio: Reading; lengthRatio: Reading; length: number }> {
  const orders: { streams: number; length: number }[] = [];
  yield* inSlices(links.length, (from, to) => {
    for (const { cells, order, downstream } of links.slice(from, to)) {
      orders[order - 1] ??= { streams: 0, length: 0 };
      const total = orders[order - 1];
      if (downstream < 0 || links[downstream].order !== order) total.streams++;
      for (let i = 1; i < cells.length; i++) total.length += stepLength(cells[i - 1], cells[i], columns);
    }
  }, SLICE);
  // The map's edge cuts the trunk short, so the highest order is left out where it can be spared.
  const whole = orders.length > FEWEST_ORDERS ? orders.slice(0, -1) : orders;
  const ratio = (of: (total: typeof orders[number]) => number): Reading =>
    whole.length < FEWEST_ORDERS
      ? "there are too few channels to reach the third order"
      : Math.exp(fitSlope(whole.map((total, order) => [order, Math.log(of(total))])));
  return {
    bifurcationRatio: ratio(({ streams }) => 1 / streams),
    lengthRatio: ratio(({ streams, length }) => length / streams),
    length: orders.reduce((sum, { length }) => sum + length, 0),
  };
}
