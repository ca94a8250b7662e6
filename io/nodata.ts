/** Values that stand for no data. */
import type { Note } from "./raster.ts";

/** Files use these whether or not they declare them. */
const CUSTOMARY = [-9999, -32768, -32767, -99999];
/** Tools also use the greatest float, of either sign, rounded in various ways. */
const HUGE = 1e30;
/** No customary value is higher, so one comparison clears nearly every cell. */
const HIGHEST_CUSTOMARY = -9999;
/** The lowest finite 32-bit float, once it is rounded to one. */
const LOWEST_FLOAT = -3.4028235e38;

/** Turns the declared value and the customary ones into NaN, in place. Returns the value that was in use. */
export function markNodata(values: Float32Array, declared: number | undefined, note: Note): number | undefined {
  const stored = Math.fround(declared ?? NaN);
  let undeclared: number | undefined;
  let count = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value === stored) values[i] = NaN;
    else if (value > HUGE || value <= HIGHEST_CUSTOMARY && (value < -HUGE || CUSTOMARY.includes(value))) {
      undeclared = value;
      values[i] = NaN;
      count++;
    }
  }
  if (count > 0) note(`${count} cells of ${undeclared} are taken to have no data, though the file does not say so`);
  return declared ?? undeclared;
}

/** The preferred value, unless some ground has that height or other programs could not read it. */
export function freeNodata(values: Float32Array, preferred: number = NaN): number {
  const free = (value: number): boolean => Number.isFinite(Math.fround(value)) && !values.includes(Math.fround(value));
  return [preferred, ...CUSTOMARY].find(free) ?? Math.fround(LOWEST_FLOAT);
}
