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
