/** The Wasm SIMD instructions for each operation. */
import type { Expression } from "../expression.ts";
import { type Code, f32x4, i32x4, int, v128 } from "./instructions.ts";

/** Adding this to a float leaves the nearest integer in its low bits, in one instruction instead of seven. */
const ROUNDER = 1.5 * 2 ** 23;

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
      return (v128[node.op as "and"] ?? (node.args[0].type === "float" ? f32x4 : i32x4)[node.op as "add"])(...args);
  }
}
