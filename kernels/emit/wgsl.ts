/**
 * Turns a kernel into WGSL compute shaders, one for each pass. Every field and every kept value is a plane of 32-bit
 * words with a margin of no ground. A flow is worked out once and stored, so giver and taker read the same grains
 * however the device rounds.
 */
import type { Expression, Kernel, Offset, ValueType } from "../expression.ts";
import { HALO } from "./layout.ts";
import { type Pass, type Reach, schedule } from "./schedule.ts";

/** Cells around a plane. A pass runs up to `HALO` beyond the grid, and reads as far again. */
export const MARGIN = 2 * HALO;
/** Cells that a workgroup covers. The spec guarantees room for this many. */
export const WORKGROUP = { columns: 32, rows: 4 } as const;
/** The bindings. `shape` is columns, rows, and the words in a plane's row and in a plane; then come the settings. */
export const BINDINGS = { shape: 0, counts: 1, outputs: 2, planes: 4 } as const;
/** The four words of `shape` that come before the settings. */
export const SHAPE_BYTES = 16;

/** The bytes of some settings, which are a whole number of vectors. */
export const settingsBytes = (uniforms: readonly string[]): number => 16 * Math.ceil(uniforms.length / 4);

/** Where planes lie: those of the `fields`, in order, and then the kept values. All go by their names. */
export interface Shelving {
  readonly fields: readonly string[];
  /** In the order of the settings, and of the counts. */
  readonly uniforms: readonly string[];
  readonly terms: readonly string[];
  readonly planesInBuffer: number;
}

/** One pass, to be dispatched over the grid grown by `reach`. Its entry point is `main`. */
export interface Shader {
  readonly code: string;
  readonly reach: Reach;
  /** The bindings that it uses. */
  readonly bindings: readonly number[];
}

const INFIX: Partial<Record<Expression["op"], string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  gt: ">",
  eq: "==",
  and: "&",
  or: "|",
  xor: "^",
};

const TYPES: Record<ValueType, string> = { float: "f32", int: "i32", mask: "bool" };
const decode = (type: ValueType, word: string): string =>
  type === "mask" ? `${word} != 0u` : `bitcast<${TYPES[type]}>(${word})`;
const encode = ({ type, id }: Expression): string => type === "mask" ? `u32(v${id})` : `bitcast<u32>(v${id})`;

function operation({ op, type, args, value }: Expression): string {
  const [a, b, c] = args.map(({ id }) => `v${id}`);
  if (op === "and" && type !== "mask" && args[1].type === "mask") return `select(${TYPES[type]}(0), ${a}, ${b})`;
  switch (op) {
    case "constant":
      return type === "float" ? `f32(${Math.fround(value).toExponential()})` : `i32(${value | 0})`;
    case "neg":
      return `-${a}`;
    case "shr":
      return `${a} >> ${value}u`;
    case "select":
      return `select(${c}, ${b}, ${a})`;
    case "round":
    case "roundBiased":
      return `i32(round(${a}))`;
    case "bitcast":
      return decode(type, a);
    case "toFloat":
      return `f32(${a})`;
    default:
      return INFIX[op] ? `${a} ${INFIX[op]} ${b}` : `${op}(${[a, b].slice(0, args.length)})`;
  }
}

/** Adds to a signed 64-bit count, which WGSL lacks. It is the word `low` and the one after it. */
function addToCount(low: number, { id }: Expression): string {
  return `if (v${id} != 0) {
    let word = bitcast<u32>(v${id});
    let high = u32(atomicAdd(&counts[${low}], word) > ~word) - u32(v${id} < 0);
    if (high != 0u) { atomicAdd(&counts[${low + 1}], high); }
  }`;
}

/** How many planes a kernel needs beside the fields', for values that cross from one pass to a later one. */
export const keptPlanes = (kernel: Kernel): number => schedule(kernel).kept.size;

/** A kernel may have two outputs, which are written without margins. */
export function kernelShaders(kernel: Kernel, { fields, uniforms, terms, planesInBuffer }: Shelving): Shader[] {
  const { passes, kept } = schedule(kernel);
  const keptOrder = [...kept.keys()];
  const { writes, outputs = [], counted = {} } = kernel;
  const shader = (pass: Pass): Shader => {
    const declarations = new Map<number, string>();
    const last = pass === passes.at(-1);
    const storage = (binding: number, name: string, type: string = "u32"): string => {
      declarations.set(binding, `@group(0) @binding(${binding}) var<storage, read_write> ${name}: array<${type}>;`);
      return name;
    };
    const word = (plane: number, { dx, dy }: Offset = { dx: 0, dy: 0 }): string => {
      const buffer = Math.floor(plane / planesInBuffer);
      const index = `${plane % planesInBuffer} * shape.plane + cell + (${dy}) * shape.stride + (${dx})`;
      return `${storage(BINDINGS.planes + buffer, `planes${buffer}`)}[${index}]`;
    };
    const keptPlane = (node: Expression): number => fields.length + keptOrder.indexOf(node);
    const lines = new Map<Expression, string>();
    const valueOf = (node: Expression): string => {
      const { op, type, args, offset, name } = node;
      if (!pass.steps.includes(node)) return decode(type, word(keptPlane(node)));
      if (op === "at") return decode(type, word(keptPlane(args[0]), offset));
      if (op === "field") return decode(type, fields.includes(name) ? word(fields.indexOf(name), offset) : "0u");
      const slot = uniforms.indexOf(name);
      if (op === "uniform") return decode(type, `shape.settings[${slot >> 2}][${slot & 3}]`);
      return operation(node);
    };
    const define = (node: Expression): void => {
      if (lines.has(node)) return;
      const { op, args, offset, name } = node;
      const here = pass.steps.includes(node);
      if (last && op === "field" && (offset.dx || offset.dy) && writes.some(([field]) => field.name === name)) {
        throw new Error(`a kernel's last pass reads ${name} at a neighbour that may have overwritten it`);
      }
      if (here && op !== "at") args.forEach(define);
      lines.set(node, `let v${node.id} = ${valueOf(node)};`);
    };
    const store = (place: string, node: Expression): string => {
      define(node);
      return `${place} = ${encode(node)};`;
    };
    const stores = !last
      ? keptOrder.filter((node) => kept.get(node) === pass).map((node) => store(word(keptPlane(node)), node))
      : [
        ...writes.map(([field, node]) => store(word(fields.indexOf(field.name)), node)),
        ...outputs.map((node, i) =>
          store(`${storage(BINDINGS.outputs + i, `output${i}`)}[y * shape.columns + x]`, node)
        ),
      ];
    for (const [term, grains] of last ? Object.entries(counted) : []) {
      define(grains);
      storage(BINDINGS.counts, "counts", "atomic<u32>");
      stores.push(addToCount(2 * terms.indexOf(term), grains));
    }
    const { left, right, top, bottom } = pass.reach;
    const code = `struct Shape {
        columns: i32, rows: i32, stride: i32, plane: i32, settings: array<vec4<u32>, ${settingsBytes(uniforms) / 16}>,
      }
      @group(0) @binding(${BINDINGS.shape}) var<uniform> shape: Shape;
      ${[...declarations.values()].join("\n")}
      @compute @workgroup_size(${WORKGROUP.columns}, ${WORKGROUP.rows})
      fn main(@builtin(global_invocation_id) id: vec3<u32>) {
        let x = i32(id.x) + (${left});
        let y = i32(id.y) + (${top});
        if (x >= shape.columns + ${right} || y >= shape.rows + ${bottom}) { return; }
        let cell = (y + ${MARGIN}) * shape.stride + x + ${MARGIN};
        ${[...lines.values(), ...stores].join("\n")}
      }`;
    return { code, reach: pass.reach, bindings: [BINDINGS.shape, ...declarations.keys()] };
  };
  return passes.map(shader);
}
