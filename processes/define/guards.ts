/** Expressions that the core has no need of, and that keep a game's arithmetic from doing harm. */
import { Float, intern, Mask, type Numeric } from "../../kernels/expression.ts";

/** A number that is the same in every cell. */
export const constant = (value: number): Float => intern(Float, { op: "constant", value });

/** False in every cell. */
export const never = (): Mask => constant(0).gt(0);

/** True where a mask is false. */
export const not = (mask: Mask): Mask => intern(Mask, { op: "eq", args: [mask, never()] });

/** True where a value is not zero, or where a mask is set. */
export const isSet = (value: Numeric | Mask): Mask => value instanceof Mask ? value : not(value.eq(0));

/** Infinity has these bits, and NaN has greater ones. */
const INFINITY_BITS = 0x7f800000;
const WITHOUT_SIGN = 0x7fffffff;

/** A value, with another in place of NaN. It goes by the bits, as a GPU may take it that there is no NaN. */
export const orElse = (value: Float, other: Float): Float =>
  value.bits().and(WITHOUT_SIGN).gt(INFINITY_BITS).select(other, value);

/** A value within limits, with 0 in place of NaN. */
export const bounded = (value: Float, least: Float | number, most: Float | number): Float =>
  orElse(value, constant(0)).max(least).min(most);
