/** Stage 7, evaporation: d' = d2 * retain. A last trace of water vanishes and drops its load, so that rest is exact. */
import type { Float, Int } from "./expression.ts";
import { EXTRA, type Features, settings } from "./state.ts";

/** Water is never deeper than this, so a closed world cannot overflow its walls. */
export const DEPTH_LIMIT = 2 ** 28;

/** A dry cell drops this many grains a tick. All at once, a river's load would stand as a pillar. */
const DUST = 256;

/** A cell's water and load after a tick's drying. Fully protected ground takes no load, even when dry. */
export function evaporated(depth: Float, load: Int, { protection }: Features): { depth: Float; load: Int } {
  const left = depth.mul(settings.retain).min(DEPTH_LIMIT);
  const wet = left.gt(settings.trace);
  return {
    depth: left.where(wet),
    load: load.sub(DUST).max(load.where(protection ? wet.or(EXTRA.protection.eq(1)) : wet)),
  };
}
