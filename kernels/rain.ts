/** Stage 1, rain: d1 = d + r. */
import type { Float } from "./expression.ts";
import { EXTRA, type Features, isGround, settings, water } from "./state.ts";

/** The depth with a tick's rain added, in grains. None falls where there is no ground. */
export function rainedOn({ border, rain: uneven }: Features): Float {
  const rain = uneven ? settings.rain.mul(EXTRA.rain.add(1)) : settings.rain;
  return water.add(border ? rain.where(isGround) : rain);
}
