/** How far an expression reads. */
import type { Reach } from "../../kernels/emit/schedule.ts";
import type { Expression } from "../../kernels/expression.ts";

const known = new WeakMap<Expression, Reach>();

/** The cells that it passes through on the way count too, as it is worked out in each of them. */
function reachOf(node: Expression): Reach {
  if (!known.has(node)) {
    const inner = node.args.map(reachOf);
    const { dx, dy } = node.offset;
    known.set(node, {
      left: dx + Math.min(0, ...inner.map(({ left }) => left)),
      right: dx + Math.max(0, ...inner.map(({ right }) => right)),
      top: dy + Math.min(0, ...inner.map(({ top }) => top)),
      bottom: dy + Math.max(0, ...inner.map(({ bottom }) => bottom)),
    });
  }
  return known.get(node)!;
}

/** The most columns or rows from a cell to another that an expression reads for it. */
export const distanceOf = (node: Expression): number => Math.max(...Object.values(reachOf(node)).map(Math.abs));
