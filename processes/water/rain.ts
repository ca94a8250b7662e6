/**
 * Stage 1, rain: d1 = d + r. In real time a tick's rain is too little for a float to add to a lake, so there it falls in
 * showers, in a sweep of its own.
 */
import type { Float, Kernel, Terms } from "../../kernels/expression.ts";
import { EXTRA, type Features, isGround, settings, water } from "../state.ts";
import { withInflow } from "./inflow.ts";

/** None falls where there is no ground. */
function withRain({ border, rain: uneven }: Features): Float {
  const rain = uneven ? settings.rain.mul(EXTRA.rain.add(1)) : settings.rain;
  return water.add(border ? rain.where(isGround) : rain);
}

/** The depth once the rain that comes with a tick's flows has fallen. */
const withTicksRain = (features: Features): Float => features.realTime ? water : withRain(features);

/** The depth that a tick's flows start from, in grains. */
export const rainedOn = (features: Features): Float => withInflow(withTicksRain(features), features);

/** What `rainedOn` adds. It goes by the depths, as a float may round away some of what is added to a lake. */
export function arrivals(features: Features): Terms<Float> {
  const wet = withTicksRain(features);
  const fed = rainedOn(features);
  return { ...wet !== water && { rain: wet.sub(water) }, ...fed !== wet && { frontier: fed.sub(wet) } };
}

/** A shower. */
export const showerKernel = (features: Features): Kernel => ({
  writes: [[water, withRain(features)]],
  metered: features.metered ? { rain: withRain(features).sub(water) } : undefined,
});
