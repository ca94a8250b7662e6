/** `Math.sin` and its kin differ between engines. These use only arithmetic that IEEE 754 defines to the bit. */

export function sin(radians: number): number {
  const halfTurns = Math.round(radians / Math.PI);
  const x = radians - halfTurns * Math.PI;
  let series = 1;
  for (let n = 20; n > 0; n -= 2) series = 1 - series * x * x / (n * (n + 1));
  return (halfTurns % 2 ? -x : x) * series;
}

export const cos = (radians: number): number => sin(radians + Math.PI / 2);

export const tanDegrees = (degrees: number): number => sin(degrees * Math.PI / 180) / cos(degrees * Math.PI / 180);

export const hypot = (x: number, y: number): number => Math.sqrt(x * x + y * y);

/** `base` to a power from 0 to 1, as a product of repeated square roots. */
export function power(base: number, exponent: number): number {
  let result = 1;
  let root = base;
  for (let left = exponent, bit = 0; bit < 32; bit++, left *= 2, root = Math.sqrt(root)) {
    if (left >= 1) [result, left] = [result * root, left - 1];
  }
  return result;
}

export const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value));
export const mix = (a: number, b: number, share: number): number => a + (b - a) * share;

/** Rises from 0 to 1 as `share` does, level at both ends. */
export function ease(share: number): number {
  const t = clamp(share, 0, 1);
  return t * t * (3 - 2 * t);
}
