/**
 * Splits a kernel into passes. A value that is read at a neighbour must be finished for that neighbour first, so each
 * such read starts a new pass, and values that cross from one pass to a later one are kept in scratch memory.
 */
import type { Expression, Kernel, Offset } from "../expression.ts";
import { HALO } from "./layout.ts";

/** How far beyond the cells being updated a value is needed, in cells; `left` and `top` are negative. */
export interface Reach {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** One loop over the cells. It reads at neighbours only fields and what earlier passes have kept. */
export interface Pass {
  /** What it computes, operands first. */
  readonly steps: Expression[];
  readonly reach: Reach;
}

/** The order of a kernel's work, which the Wasm and the WGSL emitters both follow. */
export interface Schedule {
  /** The last pass finishes the kernel's results. */
  readonly passes: Pass[];
  /** The values that a later pass reads, each with the pass that computes it. */
  readonly kept: Map<Expression, Pass>;
  /** The names of the fields that it reads, and of those that it reads outside the cells being updated. */
  readonly read: string[];
  readonly borrowed: string[];
}

/** Whether a value is only read, with nothing to compute for a cell. */
export const isInput = (node: Expression): boolean => node.op === "field" || node.isUniform;

/** All the terms that a kernel adds to, each with what a cell adds. */
export const termsOf = ({ counted, metered }: Kernel): [string, Expression][] =>
  Object.entries({ ...counted, ...metered });

const none = (): Reach => ({ left: 0, right: 0, top: 0, bottom: 0 });

function extend(reach: Reach, by: Reach, { dx, dy }: Offset = { dx: 0, dy: 0 }): void {
  reach.left = Math.min(reach.left, by.left + dx);
  reach.right = Math.max(reach.right, by.right + dx);
  reach.top = Math.min(reach.top, by.top + dy);
  reach.bottom = Math.max(reach.bottom, by.bottom + dy);
}

/** Everything that the roots depend on, operands first, without going into those for which `stop` holds. */
function operandsFirst(roots: Expression[], stop: (node: Expression) => boolean): Expression[] {
  const order = new Set<Expression>();
  const visit = (node: Expression): void => {
    if (order.has(node) || stop(node)) return;
    node.args.forEach(visit);
    order.add(node);
  };
  roots.forEach(visit);
  return [...order];
}

/**
 * Makes one pass for each step in the longest chain of computed values read at a neighbour, and one for the results.
 */
export function schedule(kernel: Kernel): Schedule {
  const { writes, outputs = [], alarm } = kernel;
  const wanted = [...[...writes, ...termsOf(kernel)].map(([, value]) => value), ...outputs, alarm];
  const results = wanted.filter((node) => node !== undefined);
  const nodes = operandsFirst(results, () => false);

  const depth = new Map<Expression, number>();
  for (const node of nodes) {
    depth.set(node, Math.max(0, ...node.args.map((arg) => depth.get(arg)!)) + (node.op === "at" ? 1 : 0));
  }
  const reach = new Map(nodes.map((node) => [node, none()]));
  const read = new Set<string>();
  const borrowed = new Set<string>();
  for (const node of nodes.toReversed()) {
    for (const arg of node.args) extend(reach.get(arg)!, reach.get(node)!, node.offset);
    const outside = [...Object.values(reach.get(node)!), node.offset.dx, node.offset.dy].some(Boolean);
    if (node.op === "field") read.add(node.name);
    if (node.op === "field" && outside) borrowed.add(node.name);
  }

  const shared = nodes.filter(({ op }) => op === "at").map(({ args }) => args[0]);
  const last = Math.max(...depth.values());
  const home = new Map<Expression, Pass>();
  const kept = new Map<Expression, Pass>();
  const passes = Array.from({ length: last + 1 }, (_, index): Pass => {
    const roots = index === last ? results : shared.filter((node) => depth.get(node) === index);
    // Working out a single operation again is cheaper than keeping its result.
    const redo = (node: Expression): boolean =>
      node.args.every((arg) => isInput(arg) || kept.has(arg)) && !kept.has(node) && !shared.includes(node);
    const steps = operandsFirst(roots, (node) => home.has(node) && !redo(node));
    const pass = { steps, reach: none() };
    for (const node of [...roots, ...steps.flatMap(({ args }) => args)]) {
      if (!steps.includes(node)) kept.set(node, home.get(node)!);
    }
    for (const node of steps) if (!home.has(node)) home.set(node, pass);
    return pass;
  });
  for (const [node, pass] of kept) extend(pass.reach, reach.get(node)!);
  return { passes, kept, read: [...read], borrowed: [...borrowed] };
}

/** The row of the scratch plane at which each kept value starts. The next starts where it no longer reads. */
export function keptRowsOf({ kept }: Schedule): Map<Expression, number> {
  const rows = new Map<Expression, number>();
  let next = 0;
  for (const [node, { reach }] of kept) {
    rows.set(node, next);
    next += reach.bottom + HALO;
  }
  return rows;
}
