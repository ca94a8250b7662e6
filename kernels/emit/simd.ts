/** The Wasm SIMD instructions for each operation. */
import type { Expression } from "../expression.ts";

/** Adding this to a float leaves the nearest integer in its low bits, in one instruction instead of seven. */
const ROUNDER = 1.5 * 2 ** 23;

/** `args` is the code for the operands; `float` gives the code for a constant. */
export function instruction(node: Expression, args: string[], float: (value: number) => string): string {
  const [a, b, c] = args;
  const floats = node.args[0].type === "float";
  const shape = floats ? "f32x4" : "i32x4";
  switch (node.op) {
    case "min":
    case "max":
      // The pseudo forms differ from the others only for NaN and signed zero, and are single instructions.
      return floats ? `(f32x4.p${node.op} ${a} ${b})` : `(i32x4.${node.op}_s ${a} ${b})`;
    case "gt":
      return `(${shape}.${floats ? "gt" : "gt_s"} ${a} ${b})`;
    case "and":
    case "or":
    case "xor":
      return `(v128.${node.op} ${a} ${b})`;
    case "shr":
      return `(i32x4.shr_s ${a} (i32.const ${node.value}))`;
    case "select":
      return `(v128.bitselect ${b} ${c} ${a})`;
    case "round":
      return `(i32x4.sub (f32x4.add ${a} ${float(ROUNDER)}) ${float(ROUNDER)})`;
    case "roundBiased":
      return `(f32x4.add ${a} ${float(ROUNDER)})`;
    case "bitcast":
      return a;
    case "toFloat":
      return `(f32x4.convert_i32x4_s ${a})`;
    default:
      return `(${shape}.${node.op} ${args.join(" ")})`;
  }
}
