/**
 * Turns the emitters' WebAssembly text into a module. A general assembler would add a third to a game's download, so this
 * knows only the folded forms that they write. The tests hold its every instruction against watr's.
 */
import { ALIGNMENTS, MEMORY_COPY, OPCODES, TYPES, VECTOR_OPCODES, VECTOR_PREFIX } from "./opcodes.ts";

/** What is between a pair of brackets: its words, and then the forms inside it. */
interface Form {
  readonly words: string[];
  readonly forms: Form[];
}

/** The function being assembled. */
interface Scope {
  readonly bytes: number[];
  readonly locals: ReadonlyMap<string, number>;
  readonly functions: readonly string[];
}

/** The memory that a module imports as `env.memory`, in pages. Only a shared one has a `most`. */
export interface Limits {
  readonly least: number;
  readonly most?: number;
}

const PREAMBLE = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const SECTION = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const CODE = { noResult: 0x40, functionType: 0x60, aFunction: 0, aMemory: 2, growing: 0, shared: 3 };

function parse(text: string): Form[] {
  const open: Form[] = [{ words: [], forms: [] }];
  for (const token of text.match(/[()]|[^\s()]+/g)!) {
    const form = open[open.length - 1];
    if (token === "(") form.forms.push(open[open.length] = { words: [], forms: [] });
    else if (token === ")") open.pop();
    else form.words.push(token);
  }
  return open[0].forms;
}

/** LEB128: seven bits to a byte, lowest first, with the top bit set on all but the last. */
const unsigned = (value: number): number[] => value < 128 ? [value] : [value & 127 | 128, ...unsigned(value >>> 7)];
const signed = (value: number): number[] =>
  value >= -64 && value < 64 ? [value & 127] : [value & 127 | 128, ...signed(value >> 7)];

const sized = (bytes: number[]): number[] => unsigned(bytes.length).concat(bytes);
const vector = (items: number[][]): number[] => unsigned(items.length).concat(...items);
const nameOf = (name: string): number[] => sized([...new TextEncoder().encode(name)]);
const named = (forms: Form[], name: string): Form[] => forms.filter(({ words }) => words[0] === name);
const typeOf = ({ words }: Form): number[] => [TYPES[words.at(-1)!]];

function opcodeOf(name: string): readonly number[] {
  if (name in OPCODES) return [OPCODES[name]];
  if (name in VECTOR_OPCODES) return [VECTOR_PREFIX, ...unsigned(VECTOR_OPCODES[name])];
  if (name === "memory.copy") return MEMORY_COPY;
  throw new Error(`${name} is not among the opcodes`);
}

/** The bytes that follow an instruction's opcode. */
function immediatesOf([name, word, ...lanes]: string[], { locals, functions }: Scope): Iterable<number> {
  if (name in ALIGNMENTS) return [ALIGNMENTS[name], ...unsigned(Number(word?.slice("offset=".length) ?? 0))];
  if (word === undefined) return [];
  if (name === "i32.const") return signed(Number(word) | 0);
  if (name === "f32.const") return new Uint8Array(Float32Array.of(Number(word)).buffer);
  if (name === "v128.const") return new Uint8Array(Int32Array.from(lanes, Number).buffer);
  const index = name === "call" ? functions.indexOf(word) : locals.get(word) ?? Number(word);
  if (!(index >= 0)) throw new Error(`${word} is not declared`);
  return unsigned(index);
}

function emitIf({ forms }: Form, scope: Scope): void {
  const [result] = named(forms, "result");
  const [condition, then, otherwise] = forms.filter((form) => form !== result);
  emit([condition], scope);
  scope.bytes.push(OPCODES.if, ...result ? typeOf(result) : [CODE.noResult]);
  emit(then.forms, scope);
  if (otherwise) scope.bytes.push(OPCODES.else);
  emit(otherwise?.forms ?? [], scope);
  scope.bytes.push(OPCODES.end);
}

function emit(forms: Form[], scope: Scope): void {
  for (const form of forms) {
    const [name] = form.words;
    if (name === "if") {
      emitIf(form, scope);
    } else if (name === "loop") {
      scope.bytes.push(OPCODES.loop, CODE.noResult);
      emit(form.forms, scope);
      scope.bytes.push(OPCODES.end);
    } else {
      emit(form.forms, scope);
      scope.bytes.push(...opcodeOf(name), ...immediatesOf(form.words, scope));
    }
  }
}

function bodyOf({ forms }: Form, functions: readonly string[]): number[] {
  const own = named(forms, "local");
  const locals = new Map([...named(forms, "param"), ...own].map(({ words }, index) => [words[1], index]));
  const scope = { bytes: vector(own.map((local) => [1, ...typeOf(local)])), locals, functions };
  emit(forms.filter(({ words }) => !["export", "param", "result", "local"].includes(words[0])), scope);
  scope.bytes.push(OPCODES.end);
  return sized(scope.bytes);
}

const signatureOf = ({ forms }: Form): number[] => [
  CODE.functionType,
  ...vector(named(forms, "param").map(typeOf)),
  ...vector(named(forms, "result").map(typeOf)),
];

const exportsOf = ({ forms }: Form, index: number): number[][] =>
  named(forms, "export").map(({ words }) => [...nameOf(JSON.parse(words[1])), CODE.aFunction, index]);

/** The bytes of a module that holds some functions and imports a memory. */
export function assemble(text: string, { least, most }: Limits): Uint8Array<ArrayBuffer> {
  const functions = parse(text);
  const names = functions.map(({ words }) => words[1]);
  const limits = most ? [CODE.shared, ...unsigned(least), ...unsigned(most)] : [CODE.growing, ...unsigned(least)];
  const section = (id: number, items: number[][]): number[] => [id].concat(sized(vector(items)));
  return new Uint8Array(PREAMBLE.concat(
    section(SECTION.types, functions.map(signatureOf)),
    section(SECTION.imports, [[...nameOf("env"), ...nameOf("memory"), CODE.aMemory, ...limits]]),
    section(SECTION.functions, functions.map((_, index) => [index])),
    section(SECTION.exports, functions.flatMap(exportsOf)),
    section(SECTION.code, functions.map((form) => bodyOf(form, names))),
  ));
}
