/** Stage 1, rain: d1 = d + r. */
import type { Float } from "./expression.ts";
import { type Features, isGround, settings, water } from "./state.ts";

export function rainedOn({ border }: Features): Float {
  return water.add(border ? settings.rain.where(isGround) : settings.rain);
}
