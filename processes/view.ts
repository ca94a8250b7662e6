/** The state as a game sees it, in the game's own units. */
import { GRAINS_PER_CELL } from "../grid/fixed_point.ts";
import type { Float, Kernel } from "../kernels/expression.ts";
import { bed, deposits, type Features, floorOf, flux, isGround, sediment, settings, water, wear } from "./state.ts";
import { outflow } from "./water/pipes.ts";
import { velocity } from "./water/velocity.ts";

/** The outputs of `viewKernel`, in order. Cells with no ground are zero in all of them. */
export const VIEWS = ["heights", "water", "sediment", "velocityX", "velocityY", "flow", "wear", "deposits"] as const;
/** The name of an array that can be read from a simulation. */
export type View = typeof VIEWS[number];

/** The places in `VIEWS` of those that queries and meshes read. */
export const [HEIGHTS, WATER, , VELOCITY_X, VELOCITY_Y]: Iterable<number> = VIEWS.keys();

/** The views of a world. The last three are the maps for texturing. */
export const viewsWith = (maps?: boolean): readonly View[] => maps ? VIEWS : VIEWS.slice(0, VIEWS.indexOf("flow"));

/** Rain leaves less than this on top of a structure. */
const FILM = GRAINS_PER_CELL / 256;

/** Outputs a world's views, and changes no state. */
export function viewKernel({ maps, wall, realTime }: Features): Kernel {
  const { x, y } = velocity(realTime);
  const height = (grains: Float): Float => grains.mul(settings.heightUnit);
  // Water that covers a structure is shown down to the ground, so that its surface is the ground's height plus its depth.
  const overStructure = floorOf({ wall }).sub(bed).toFloat();
  const views: Record<View, Float> = {
    heights: height(bed.where(isGround).toFloat()),
    water: height(water.add(overStructure.where(water.gt(FILM)))),
    sediment: height(sediment.toFloat()),
    velocityX: x.mul(settings.speedUnit),
    velocityY: y.mul(settings.speedUnit),
    flow: outflow(flux).mul(settings.flowUnit),
    wear: height(wear.max(0).toFloat()),
    deposits: height(deposits.toFloat()),
  };
  return { writes: [], outputs: viewsWith(maps).map((view) => views[view]) };
}
