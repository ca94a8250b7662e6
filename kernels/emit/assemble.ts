/** Puts functions together as a WebAssembly module. A general assembler would add a third to a game's download. */
import { type Code, END, unsigned } from "./instructions.ts";

/** A function's locals, each list as names with spaces between. Any other local that its code names is a vector. */
export interface Locals {
  /** These are 32-bit integers. */
  readonly parameters: string;
  readonly integers?: string;
}

/** A function that has been turned into bytes. It is exported under its name. */
export interface Compiled {
  readonly name: string;
  readonly type: Code;
  readonly body: Code;
}

/** The memory that a module imports as `env.memory`, in pages. Only a shared one has a `most`. */
export interface Limits {
  readonly least: number;
  readonly most?: number;
}

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const CODE = { i32: 0x7f, v128: 0x7b, functionType: 0x60, aFunction: 0, aMemory: 2, growing: 0, shared: 3 };

/** The bytes of some code. `indexOf` gives the index of a local. */
function flatten(code: Code, indexOf?: (local: string) => number, bytes: number[] = []): number[] {
  if (typeof code === "number") bytes.push(code);
  else if (typeof code === "string") flatten(unsigned(indexOf!(code)), indexOf, bytes);
  else for (let i = 0; i < code.length; i++) flatten(code[i], indexOf, bytes);
  return bytes;
}

const listOf = (items: readonly Code[]): Code => [unsigned(items.length), items];
const sized = (code: Code): Code => listOf(flatten(code));
const nameOf = (name: string): Code => listOf([...new TextEncoder().encode(name)]);

/** A function. With a `result`, it returns that integer after its body. */
export function func(
  name: string,
  { parameters, integers, result }: Locals & { result?: Code },
  ...code: Code[]
): Compiled {
  const taken = parameters.split(" ");
  const own = integers?.split(" ") ?? [];
  const indexes = new Map([...taken, ...own].map((local, index) => [local, index]));
  const bytes = flatten([code, result ?? [], END], (local) => {
    if (!indexes.has(local)) indexes.set(local, indexes.size);
    return indexes.get(local)!;
  });
  const vectors = indexes.size - taken.length - own.length;
  return {
    name,
    type: [CODE.functionType, listOf(taken.map(() => CODE.i32)), listOf(result ? [CODE.i32] : [])],
    body: sized([listOf([[unsigned(own.length), CODE.i32], [unsigned(vectors), CODE.v128]]), bytes]),
  };
}

/** The bytes of a module that holds some functions and imports a memory. */
export function assemble(functions: readonly Compiled[], { least, most }: Limits): Uint8Array<ArrayBuffer> {
  const limits = most ? [CODE.shared, unsigned(least), unsigned(most)] : [CODE.growing, unsigned(least)];
  const section = (id: number, items: readonly Code[]): Code => [id, sized(listOf(items))];
  return new Uint8Array(flatten([
    PREAMBLE,
    section(SECTION.types, functions.map(({ type }) => type)),
    section(SECTION.imports, [[nameOf("env"), nameOf("memory"), CODE.aMemory, limits]]),
    section(SECTION.functions, [...functions.keys()]),
    section(SECTION.exports, functions.map(({ name }, index) => [nameOf(name), CODE.aFunction, index])),
    section(SECTION.code, functions.map(({ body }) => body)),
  ]));
}
