/**
 * Turns a kernel into a Wasm function that sweeps a rectangle of one tile, four cells at a time.
 *
 * The passes advance together, row by row, each as far ahead of the last as its results are needed. A kept value so
 * lives for only a few rows. Each is stored a few rows below the one before it in a single scratch plane, and
 * overwrites it as the sweep moves down, which keeps them all in the first-level cache at constant offsets.
 */
import type { Expression, Kernel } from "../expression.ts";
import { HALO, HEADER, KEPT_ROWS, LANES, type Layout } from "./layout.ts";
import { isInput, isUniform, type Pass, type Schedule, schedule } from "./schedule.ts";
import { instruction } from "./simd.ts";
import { add, declare, get, int, mul, plus, repeat, set } from "./wat.ts";

/** What the passes of one kernel share while they are emitted. */
interface Emitter extends Schedule {
  readonly kernel: Kernel;
  readonly layout: Layout;
  /** Code for each constant vector, with its place in the scratch memory. */
  readonly constants: Map<string, number>;
  /** The values that the pass being emitted has in locals so far. */
  readonly loaded: Set<Expression>;
  /** The scratch row at which each kept value starts. */
  readonly keptRows: Map<Expression, number>;
}

/** What a kernel returns if it changed only cells that no neighbour sees. */
export const CHANGED_INSIDE = 1;
/** What it returns if the cells that neighbours see may have changed. */
export const CHANGED_AT_EDGE = 2;

const ZERO = "(v128.const i32x4 0 0 0 0)";

/** Constants go through memory into locals: V8 would otherwise build each one anew at every use. */
function constant({ constants }: Emitter, code: string): string {
  if (!constants.has(code)) constants.set(code, 16 * constants.size);
  return get(`c${constants.get(code)}`);
}

const floats = (value: number): string => `(f32x4.splat (f32.const ${Math.fround(value)}))`;

/** The code that works out a value which is the same in every cell. */
function uniformCode(node: Expression): string {
  const { op, type, args, value } = node;
  if (op === "constant") return type === "float" || value === 0 ? floats(value) : `(i32x4.splat ${int(value)})`;
  if (op === "uniform") return `(v128.load32_splat offset=${4 * value} ${get("settings")})`;
  return instruction(node, args.map(uniformCode), floats);
}

/** `$cell` and `$kept` point `layout.corner` bytes before the cell being updated, so that offsets are positive. */
const place = ({ corner, rowBytes }: Layout, start: number, { dx, dy } = { dx: 0, dy: 0 }): string =>
  `offset=${start + corner + dy * rowBytes + 4 * dx}`;

const inField = ({ layout }: Emitter, { value, offset }: Expression): string =>
  `${place(layout, value * layout.planeBytes, offset)} ${get("cell")}`;

const inScratch = ({ layout, keptRows }: Emitter, node: Expression, offset = { dx: 0, dy: 0 }): string =>
  `${place(layout, layout.kept + keptRows.get(node)! * layout.rowBytes, offset)} ${get("kept")}`;

/** The code that gives a value within a pass. */
function read(emitter: Emitter, node: Expression): string {
  const { op, args, offset } = node;
  if (isUniform(node)) return constant(emitter, uniformCode(node));
  if (emitter.loaded.has(node)) return get(`v${node.id}`);
  emitter.loaded.add(node);
  const from = op === "field" ? inField(emitter, node) : inScratch(emitter, op === "at" ? args[0] : node, offset);
  return `(local.tee $v${node.id} (v128.load ${from}))`;
}

/** The code for the steps that a pass has not yet taken, up to `last`. */
function compute(emitter: Emitter, pass: Pass, last: Expression): string {
  const steps = pass.steps.slice(0, pass.steps.indexOf(last) + 1);
  return steps.filter((node) => !isInput(node) && node.op !== "at" && !emitter.loaded.has(node)).map((node) => {
    const args = node.args.map((arg) => read(emitter, arg));
    const value = set(`v${node.id}`, instruction(node, args, (value) => constant(emitter, floats(value))));
    emitter.loaded.add(node);
    const keep = emitter.kept.get(node) === pass;
    return keep ? `${value}(v128.store ${inScratch(emitter, node)} ${get(`v${node.id}`)})` : value;
  }).join("\n");
}

/** A term of a ledger, and what each cell adds to it. */
type Sum = readonly [term: keyof typeof HEADER, value: Expression];

function sumsOf({ counted, metered = {} }: Kernel): Sum[] {
  return [...counted ? [[counted.term, counted.grains] as const] : [], ...Object.entries(metered) as Sum[]];
}

/** For each type of value: the shape of its vectors, the type of its totals, and the instruction that widens it to that. */
const TOTALS = { int: ["i32x4", "i64", "i64.extend_i32_s"], float: ["f32x4", "f64", "f64.promote_f32"] } as const;

const totalsOf = ({ type }: Expression): readonly string[] => TOTALS[type as keyof typeof TOTALS];

const addToRow = (term: string, node: Expression, value: string): string =>
  set(term, `(${totalsOf(node)[0]}.add ${get(term)} ${value})`);

/** The last pass. Each result is stored as soon as it is known, to free its register. */
function finish(emitter: Emitter, pass: Pass): string {
  const { kernel: { writes, outputs = [], watched, alarm }, layout } = emitter;
  const result = (node: Expression, use: (value: string) => string): string =>
    compute(emitter, pass, node) + `(drop ${read(emitter, node)})` + use(read(emitter, node));
  const write = (field: Expression, value: string): string => {
    const old = watched || pass.steps.includes(field) ? `(drop ${read(emitter, field)})` : "";
    const note = watched ? set("moved", `(v128.or ${get("moved")} (v128.xor ${read(emitter, field)} ${value}))`) : "";
    return `${old}${note}(v128.store ${inField(emitter, field)} ${value})`;
  };
  const output = (index: number, value: string): string =>
    `(v128.store ${place(layout, layout.outputs + index * layout.planeBytes)} ${get("kept")} ${value})`;
  return [
    ...writes.map(([field, node]) => result(node, (value) => write(field, value))),
    ...outputs.map((node, index) => result(node, (value) => output(index, value))),
    ...sumsOf(emitter.kernel).map(([term, node]) => result(node, (value) => addToRow(term, node, value))),
    alarm ? result(alarm, (value) => set("moved", `(v128.or ${get("moved")} ${value})`)) : "",
  ].join("\n");
}

/** One row of a pass: the row `reach.bottom` ahead of `$row`, unless that is above where the pass is needed. */
function sweepRow(emitter: Emitter, pass: Pass): string {
  const { left, right, top, bottom } = pass.reach;
  emitter.loaded.clear();
  const code = pass === emitter.passes.at(-1) ? finish(emitter, pass) : compute(emitter, pass, pass.steps.at(-1)!);
  const start = add(mul(plus("row", bottom), int(emitter.layout.rowBytes)), mul(plus("x", left), int(4)));
  const width = `(i32.and ${plus("columns", right - left + LANES - 1)} ${int(-LANES)})`;
  const constants = [...emitter.constants.values()].filter((at) => code.includes(get(`c${at}`)));
  return `(if (i32.ge_s ${plus("row", bottom - top)} ${get("y")}) (then
    ${constants.map((at) => set(`c${at}`, `(v128.load offset=${at} ${get("scratch")})`)).join("")}
    ${set("kept", start)}
    ${set("cell", add(get("kept"), plus("tile", emitter.layout.planes)))}
    ${set("kept", add(get("kept"), get("scratch")))}
    ${set("end", add(get("cell"), mul(width, int(4))))}
    ${repeat("cell", { step: 4 * LANES, end: get("end") }, code + set("kept", plus("kept", 4 * LANES)))}))`;
}

/**
 * Moves a row's sum into one of the tile's 64-bit totals, before it can overflow or lose digits. A tile that adds to a total
 * counts as changed, as it would stop adding if it slept.
 */
function addToTotal([term, node]: Sum): string {
  const [shape, type, widen] = totalsOf(node);
  const at = `offset=${HEADER[term]} ${get("tile")}`;
  const lane = (i: number): string => `(${widen} (${shape}.extract_lane ${i} ${get(term)}))`;
  const total = [0, 1, 2, 3].reduce((total, i) => `(${type}.add ${total} ${lane(i)})`, `(${type}.load ${at})`);
  return `(${type}.store ${at} ${total})${set("moved", `(v128.or ${get("moved")} ${get(term)})`)}${set(term, ZERO)}`;
}

function keptRows({ kept }: Schedule): Map<Expression, number> {
  const rows = new Map<Expression, number>();
  let next = 0;
  for (const [node, { reach }] of kept) {
    rows.set(node, next);
    next += reach.bottom + HALO;
  }
  if (next > KEPT_ROWS) throw new Error(`a kernel keeps ${next} rows, and there is room for ${KEPT_ROWS}`);
  return rows;
}

/** The code for what `run` returns. */
function returnValue({ watched, alarm, writes }: Kernel): string {
  const moved = `(v128.any_true ${get("moved")})`;
  if (!watched) return alarm ? moved : int(CHANGED_AT_EDGE);
  const atEdge = writes.reduce(
    (any, [field]) => `(i32.or ${any} (call $differs ${get("tile")} ${int(field.value)}))`,
    int(0),
  );
  return `(if (result i32) ${moved} (then ${add(int(CHANGED_INSIDE), atEdge)}) (else ${int(0)}))`;
}

const PARAMETERS = "tile scratch settings parity x y columns rows";

/**
 * Defines `run(tile, scratch, settings, parity, x, y, columns, rows)`, which returns 0 if nothing changed, and
 * `CHANGED_AT_EDGE` if what neighbours see may have. `x` is a multiple of `LANES`. Bit n of `parity` says which
 * outboxes of field n are current. With `exchange` off, the caller fills the halo.
 */
export function kernelFunction(kernel: Kernel, layout: Layout, exchange: boolean): string {
  const isNeeded = kernel.only ? sweepFunction("$needed", { writes: [], alarm: kernel.only }, layout, exchange) : "";
  return isNeeded + sweepFunction(`(export "run")`, kernel, layout, exchange);
}

function sweepFunction(name: string, kernel: Kernel, layout: Layout, exchange: boolean): string {
  const plan = schedule(kernel);
  const emitter: Emitter = {
    ...plan,
    kernel,
    layout,
    constants: new Map(),
    loaded: new Set(),
    keptRows: keptRows(plan),
  };
  const rows = plan.passes.map((pass) => sweepRow(emitter, pass)).join("\n");
  const lead = Math.max(...plan.passes.map(({ reach }) => reach.bottom - reach.top));
  const constants = [...emitter.constants];
  const vectors = new Set([
    ...plan.passes.flatMap(({ steps }) => steps.map(({ id }) => `v${id}`)),
    ...kernel.writes.map(([{ id }]) => `v${id}`),
    ...constants.map(([, at]) => `c${at}`),
    ...sumsOf(kernel).map(([term]) => term),
  ]);
  const call = (name: string, slots: number[], flip: number): string =>
    (exchange ? slots : []).map((slot) => {
      const which = `(i32.xor (i32.and (i32.shr_u ${get("parity")} ${int(slot)}) ${int(1)}) ${int(flip)})`;
      return `(call $${name} ${get("tile")} ${int(slot)} ${which})`;
    }).join("");
  const post = call("post", kernel.writes.map(([field]) => field.value), 1);
  const isSearch = kernel.alarm && kernel.writes.length === 0;
  const leaveIfFound = isSearch ? `(if (v128.any_true ${get("moved")}) (then (return ${int(1)})))` : "";
  const needed = `(call $needed ${PARAMETERS.split(" ").map(get).join(" ")})`;
  return `(func ${name} ${declare("param", "i32", PARAMETERS)} (result i32)
    ${declare("local", "i32", "row cell kept end")} ${declare("local", "v128", ["moved", ...vectors].join(" "))}
    ${kernel.only ? `(if (i32.eqz ${needed}) (then ${post} (return ${int(0)})))` : ""}
    ${constants.map(([code, at]) => `(v128.store offset=${at} ${get("scratch")} ${code})`).join("")}
    ${call("borrow", plan.borrowed, 0)}
    ${set("row", plus("y", -lead))}
    ${
    repeat(
      "row",
      { step: 1, end: add(get("y"), get("rows")) },
      rows + sumsOf(kernel).map(addToTotal).join("") + leaveIfFound,
    )
  }
    ${post}
    ${returnValue(kernel)})`;
}
