/** Keeps the edge of the ground in order after cells come or go. */
import { VOID } from "../../grid/fixed_point.ts";
import { type Kernel, ROUND_LIMIT } from "../../kernels/expression.ts";
import { bed, type Features, flux, isGround, rim, settings, water } from "../state.ts";
import { around, PIPES } from "./pipes.ts";

/** How the ground of a paused tile looks to its neighbours: like none, but open whatever the border. */
export const PAUSED: number = VOID + 1;

/** The `rim` of a cell at a closed border. */
export const WALL: number = VOID + 1;
/** The `rim` of a cell at either kind of border past which the sea goes on. */
export const SEA: number = VOID + 2;

/** Water stands at the sea's level if it is within this share of the sea's depth. */
const AT_SEA_LEVEL = 1 / 32;

/**
 * Shuts every pipe that leads off the ground, and says what lies past each cell that has just become an edge. Unless the
 * frontier has said already, that is the sea if the cell's water stands at the sea's level. Otherwise an open border gets a rim at its water level, so that a lake
 * there stays and a river leaves without digging. A cell that is no longer an edge has `VOID`.
 */
export function borderKernel({ open }: Features): Kernel {
  const highest = around(bed, PIPES).reduce((a, b) => a.max(b));
  const isEdge = highest.gt(VOID - 1).and(isGround);
  const depthOfSea = settings.seaLevel.sub(bed).toFloat();
  const looksLikeSea = water.sub(depthOfSea).abs().lt(depthOfSea.mul(AT_SEA_LEVEL));
  const isSea = rim.eq(SEA).and(settings.seaLevel.gt(-VOID)).or(rim.eq(VOID).and(looksLikeSea));
  const level = rim.lt(VOID).select(rim, bed.add(water.min(ROUND_LIMIT).round()));
  const onLand = open ? level : highest.eq(PAUSED).select(level, WALL);
  return {
    writes: [
      ...PIPES.map((pipe, i) => [flux[i], flux[i].where(bed.max(bed.at(pipe)).lt(VOID))] as const),
      [rim, isEdge.select(isSea.select(rim.lift(SEA), onLand), VOID)],
    ],
  };
}
