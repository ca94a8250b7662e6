/** Cuts the channels of a flow map into links between junctions, with their Horton-Strahler orders. */
import type { FlowMap } from "../grid/flow.ts";
import { inSlices, type Work } from "../base/work.ts";

/** A stretch of channel that no other joins on its way. A junction's cell is in every link that meets there. */
export interface Link {
  /** Downstream, from a source or a junction to the next junction or an outlet. */
  readonly cells: number[];
  /** 1 at a source, and one more below where two of the same order meet. */
  order: number;
  /** Places in the list of links; `downstream` is -1 at an outlet. */
  readonly upstream: number[];
  downstream: number;
}

/** Cells in a slice. */
const SLICE = 2048;

/** The links through which at least `threshold` cells drain, each after those that feed it. */
export function* linksOf({ order, receiver, area }: FlowMap, threshold: number): Work<Link[]> {
  const arriving = new Map<number, Link[]>();
  const ended: Link[] = [];
  const end = (link: Link): number => {
    ended.push(link);
    return ended.length - 1;
  };
  const follow = (cell: number): void => {
    const feeders = arriving.get(cell) ?? [];
    arriving.delete(cell);
    for (const feeder of feeders) feeder.cells.push(cell);
    if (receiver[cell] < 0) return feeders.forEach(end);
    const highest = Math.max(0, ...feeders.map((feeder) => feeder.order));
    const raised = feeders.filter((feeder) => feeder.order === highest).length !== 1;
    let link = feeders[0];
    if (feeders.length !== 1) {
      const upstream = feeders.map(end);
      link = { cells: [cell], order: raised ? highest + 1 : highest, upstream, downstream: -1 };
    }
    arriving.set(receiver[cell], [...arriving.get(receiver[cell]) ?? [], link]);
  };
  yield* inSlices(order.length, (from, to) => {
    for (let i = order.length - 1 - from; i >= order.length - to; i--) {
      if (area[order[i]] >= threshold) follow(order[i]);
    }
  }, SLICE);
  ended.forEach(({ upstream }, place) => {
    for (const feeder of upstream) ended[feeder].downstream = place;
  });
  return ended;
}
