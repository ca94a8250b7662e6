/**
 * Stage 7, evaporation: d' = d2 - evaporation * min(d2, skin). A film loses a share of itself, and a lake as much as a film
 * of depth `skin` would. A last trace of water vanishes, so that rest is exact.
 */
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import type { Float } from "../../kernels/expression.ts";
import { bed, type Features, settings } from "../state.ts";

/** Water is never deeper than this, so a closed world cannot overflow its walls. */
export const DEPTH_LIMIT: number = 2 ** 28;

/** Water this close to the sea's level does not dry. The sea would make it up, in a current that never let it sleep. */
const AT_SEA_LEVEL = GRAINS_PER_CELL / 256;

/** The depth with no trace too thin to matter. */
export const withoutTrace = (depth: Float): Float => depth.where(depth.gt(settings.trace));

/** The depth that is left after drying. */
export function evaporated(depth: Float, { sea }: Features): Float {
  const dried = depth.min(settings.skin).mul(settings.evaporation);
  const depthOfSea = settings.seaLevel.sub(bed).toFloat();
  const isInland = depth.sub(depthOfSea).abs().gt(depthOfSea.min(AT_SEA_LEVEL));
  return withoutTrace(depth.sub(sea ? dried.where(isInland) : dried).min(DEPTH_LIMIT));
}
