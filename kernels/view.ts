/** The state as a game sees it, in the game's own units. */
import type { Kernel } from "./expression.ts";
import { bed, isGround, sediment, settings, water } from "./state.ts";
import { velocity } from "./velocity.ts";

/** The outputs of `viewKernel`, in order. Cells with no ground are zero in all of them. */
export const VIEWS = ["heights", "water", "sediment", "velocityX", "velocityY"] as const;
export type View = typeof VIEWS[number];

export function viewKernel(): Kernel {
  const { x, y } = velocity();
  const heights = [bed.where(isGround).toFloat(), water, sediment.toFloat()];
  return {
    writes: [],
    outputs: [
      ...heights.map((grains) => grains.mul(settings.heightUnit)),
      ...[x, y].map((v) => v.mul(settings.speedUnit)),
    ],
  };
}
