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
const TYPE_SECTION = 1;
const IMPORT_SECTION = 2;
const FUNCTION_SECTION = 3;
const EXPORT_SECTION = 7;
const CODE_SECTION = 10;
const INTEGER_TYPE = 0x7f;
const VECTOR_TYPE = 0x7b;
const FUNCTION_TYPE = 0x60;
const A_FUNCTION = 0;
const A_MEMORY = 2;
const GROWING = 0;
const SHARED = 3;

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
    type: [FUNCTION_TYPE, listOf(taken.map(() => INTEGER_TYPE)), listOf(result ? [INTEGER_TYPE] : [])],
    body: sized([listOf([[unsigned(own.length), INTEGER_TYPE], [unsigned(vectors), VECTOR_TYPE]]), bytes]),
  };
}

/** The bytes of a module that holds some functions and imports a memory. */
export function assemble(functions: readonly Compiled[], { least, most }: Limits): Uint8Array<ArrayBuffer> {
  const limits = most ? [SHARED, unsigned(least), unsigned(most)] : [GROWING, unsigned(least)];
  const section = (id: number, items: readonly Code[]): Code => [id, sized(listOf(items))];
  return new Uint8Array(flatten([
    PREAMBLE,
    section(TYPE_SECTION, functions.map(({ type }) => type)),
    section(IMPORT_SECTION, [[nameOf("env"), nameOf("memory"), A_MEMORY, limits]]),
    section(FUNCTION_SECTION, [...functions.keys()]),
    section(EXPORT_SECTION, functions.map(({ name }, index) => [nameOf(name), A_FUNCTION, index])),
    section(CODE_SECTION, functions.map(({ body }) => body)),
  ]));
}
