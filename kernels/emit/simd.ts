/** The Wasm SIMD instructions for each operation. */
import type { Expression } from "../expression.ts";
import { type Code, f32x4, i32x4, type Instruction, int, v128 } from "./instructions.ts";

/** Adding this to a float leaves the nearest integer in its low bits, in one instruction instead of seven. */
const ROUNDER = 1.5 * 2 ** 23;

// The pseudo forms of min and max differ from the others only for NaN and signed zero, and are single instructions.
const ON_FLOATS = { ...v128, ...f32x4, min: f32x4.pmin, max: f32x4.pmax };
const ON_INTEGERS = {
  ...v128,
  ...i32x4,
  min: i32x4.min_s,
  max: i32x4.max_s,
  gt: i32x4.gt_s,
  toFloat: f32x4.convert_i32x4_s,
};

/** `args` is the code for the operands; `float` gives the code for a constant. */
export function instruction(node: Expression, args: Code[], float: (value: number) => Code): Code {
  const [a, b, c] = args;
  switch (node.op) {
    case "shr":
      return i32x4.shr_s(a, int(node.value));
    case "select":
      return v128.bitselect(b, c, a);
    case "round":
      return i32x4.sub(f32x4.add(a, float(ROUNDER)), float(ROUNDER));
    case "roundBiased":
      return f32x4.add(a, float(ROUNDER));
    case "bitcast":
      return a;
    default:
      return ((node.args[0].type === "float" ? ON_FLOATS : ON_INTEGERS)[node.op as "add"] as Instruction)(...args);
  }
}
