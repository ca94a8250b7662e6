import { ease, mix } from "../grid/math.ts";
import { stir } from "../grid/noise.ts";

/** Park and Miller's constants. A state times the multiplier is under 2 ** 53, so it is exact. */
const MODULUS = 2 ** 31 - 1;
const MULTIPLIER = 16807;

/** Numbers from -1 to 1, by Park and Miller's minimal standard generator. The seed is hashed, so near seeds differ. */
export function randomFrom(seed: number): () => number {
  let state = (stir(stir(1, seed), seed) >>> 0) % (MODULUS - 1) + 1;
  return () => {
    state = state * MULTIPLIER % MODULUS;
    return 2 * state / MODULUS - 1;
  };
}

/** A smooth wobble from -1 to 1 along a line, with bumps about one unit apart. */
export function wobble(seed: number, at: number): number {
  const whole = Math.floor(at);
  const knot = (i: number): number => stir(stir(seed, i), seed) / 2 ** 31;
  return mix(knot(whole), knot(whole + 1), ease(at - whole));
}
