/** The Wasm for one pass of a kernel over one vector of cells. */
import type { Expression, Kernel, Offset } from "../expression.ts";
import { type Code, f32x4, get, i32, i32x4, set, splat, v128 } from "./instructions.ts";
import { blockAt, CONSTANT_BYTES, type Layout } from "./layout.ts";
import { isInput, type Pass, type Schedule, termsOf } from "./schedule.ts";
import { instruction } from "./simd.ts";

/** What the passes of one kernel share while they are emitted. */
export interface Emitter extends Schedule {
  readonly kernel: Kernel;
  readonly layout: Layout;
  /** The vectors that are the same for every cell, each with its place in the scratch memory and the code that makes it. */
  readonly constants: Map<Expression | number, { readonly at: number; readonly code: Code }>;
  /** The places of those that the pass being emitted uses. */
  readonly used: Set<number>;
  /** The values that it has in locals so far. */
  readonly loaded: Set<Expression>;
  /** The scratch row at which each kept value starts. */
  readonly keptRows: ReadonlyMap<Expression, number>;
}

const floats = (value: number): Code => splat(new Int32Array(Float32Array.of(value).buffer)[0]);

/** The code that works out a value which is the same in every cell. */
function uniformCode(layout: Layout, node: Expression): Code {
  const { op, type, args, value, name } = node;
  if (op === "constant") return type === "float" ? floats(value) : splat(value);
  if (op === "uniform") return v128.load32_splat(4 * layout.uniforms.indexOf(name), get("settings"));
  return instruction(node, args.map((arg) => uniformCode(layout, arg)), floats);
}

/** Constants go through memory into locals: V8 would otherwise build each one anew at every use. */
function constant({ constants, used, layout }: Emitter, value: Expression | number): Code {
  if (!constants.has(value)) {
    const code = typeof value === "number" ? floats(value) : uniformCode(layout, value);
    constants.set(value, { at: 16 * constants.size, code });
  }
  const { at } = constants.get(value)!;
  used.add(at);
  return get(`c${at}`);
}

/** The locals `cell` and `kept` point as far past the tile and the scratch memory as the cell being updated lies past (0, 0). */
const shifted = ({ rowBytes }: Layout, start: number, { dx, dy } = { dx: 0, dy: 0 }): number =>
  start + dy * rowBytes + 4 * dx;

/** The offset and the address of a field's value. For one that is not resident, a local has the offset of its block. */
function inField({ layout }: Emitter, { name, offset }: Expression): [number, Code] {
  const slot = layout.fields.indexOf(name);
  const inBlock = shifted(layout, layout.firstCell, offset);
  if (slot < layout.resident) return [blockAt(layout, slot) + inBlock, get("cell")];
  return [inBlock, i32.add(get("cell"), get(`block${slot}`))];
}

const inScratch = ({ layout, keptRows }: Emitter, node: Expression, offset?: Offset): [number, Code] => [
  shifted(layout, layout.kept + layout.corner + keptRows.get(node)! * layout.rowBytes, offset),
  get("kept"),
];

/** Adds the code that brings a value into its local, unless it is there, and returns the code that reads it. */
function read(emitter: Emitter, node: Expression, code: Code[]): Code {
  const { op, args, offset, id } = node;
  if (node.isUniform) return constant(emitter, node);
  if (!emitter.loaded.has(node)) {
    const from = op === "field" ? inField(emitter, node) : inScratch(emitter, op === "at" ? args[0] : node, offset);
    code.push(set(`v${id}`, v128.load(...from)));
    emitter.loaded.add(node);
  }
  return get(`v${id}`);
}

/** Adds the code for the steps that a pass has not yet taken, up to `last`. */
function compute(emitter: Emitter, pass: Pass, last: Expression, code: Code[]): void {
  for (const node of pass.steps.slice(0, pass.steps.indexOf(last) + 1)) {
    if (emitter.loaded.has(node) || node.op === "at" || isInput(node)) continue;
    const args = node.args.map((arg) => read(emitter, arg, code));
    code.push(set(`v${node.id}`, instruction(node, args, (value) => constant(emitter, value))));
    emitter.loaded.add(node);
    if (emitter.kept.get(node) === pass) code.push(v128.store(...inScratch(emitter, node), get(`v${node.id}`)));
  }
}

/**
 * The last pass. Each result is stored as soon as it is known, to free its register. If the kernel is watched or has an alarm,
 * the local `moved` gains a bit wherever there is something to report. A cell that adds to a total counts as changed, as it
 * would stop adding if it slept.
 */
function finish(emitter: Emitter, pass: Pass, code: Code[]): void {
  const { kernel, kernel: { writes, outputs = [], watched, alarm }, layout } = emitter;
  const report = (bits: Code): void => void code.push(set("moved", v128.or(get("moved"), bits)));
  function result(node: Expression): Code {
    compute(emitter, pass, node, code);
    return read(emitter, node, code);
  }
  for (const [field, node] of writes) {
    const value = result(node);
    // A later result may still need the old value.
    const old = watched || pass.steps.includes(field) ? read(emitter, field, code) : [];
    if (watched) report(v128.xor(old, value));
    code.push(v128.store(...inField(emitter, field), value));
  }
  for (const [index, node] of outputs.entries()) {
    const value = result(node);
    code.push(v128.store(CONSTANT_BYTES + index * layout.planeBytes + layout.corner, get("kept"), value));
  }
  for (const [term, node] of termsOf(kernel)) {
    const value = result(node);
    const shape = node.type === "int" ? i32x4 : f32x4;
    code.push(set(`sum ${term}`, shape.add(get(`sum ${term}`), value)));
    if (watched) report(shape.abs(value));
  }
  if (alarm) report(result(alarm));
}

/** The code that loads a pass's constants, and the code that takes it over one vector. */
export function passCode(emitter: Emitter, pass: Pass): { setUp: Code; step: Code } {
  const step: Code[] = [];
  emitter.loaded.clear();
  emitter.used.clear();
  if (pass === emitter.passes.at(-1)) finish(emitter, pass, step);
  else compute(emitter, pass, pass.steps.at(-1)!, step);
  return { setUp: Array.from(emitter.used, (at) => set(`c${at}`, v128.load(at, get("scratch")))), step };
}
