/**
 * The WebAssembly instructions that the emitters use, under the numbers that the spec gives them, and mostly its names. Each is a
 * function from the code for its operands to the code for its result. The tests hold every one against watr's bytes.
 */

/** Bytes in nested lists, with names in place of the indexes of locals. */
export type Code = number | string | readonly Code[];

/** An instruction that takes only operands. */
export type Instruction = (...operands: Code[]) => Code;
/** An instruction that has a number of its own before its operands: an offset in memory, or a lane. */
type Numbered = (immediate: number, ...operands: Code[]) => Code;

/** LEB128: seven bits to a byte, lowest first, with the top bit set on all but the last. */
export const unsigned = (value: number): Code => value < 128 ? value : [value & 127 | 128, unsigned(value >>> 7)];
const signed = (value: number): Code =>
  value >= -64 && value < 64 ? value & 127 : [value & 127 | 128, signed(value >> 7)];

const VECTOR_PREFIX = 0xfd;
const NO_RESULT = 0x40;

/** What closes a block or a function. */
export const END = 0x0b;

const plain = (opcode: Code): Instruction => (...operands) => [operands, opcode];
const numbered = (...opcode: Code[]): Numbered => (immediate, ...operands) => [operands, opcode, unsigned(immediate)];
const vector = (opcode: number): Instruction => plain([VECTOR_PREFIX, unsigned(opcode)]);

/** On 32-bit integers. A load or a store has the base-2 logarithm of its bytes after its opcode. */
export const i32 = {
  load: numbered(0x28, 2),
  store: numbered(0x36, 2),
  lt_s: plain(0x48),
  ne: plain(0x47),
  ctz: plain(0x68),
  add: plain(0x6a),
  sub: plain(0x6b),
  mul: plain(0x6c),
  and: plain(0x71),
  or: plain(0x72),
  xor: plain(0x73),
  shl: plain(0x74),
  shr_u: plain(0x76),
};

/** On 64-bit integers. Here and for floats, `widen` makes one from a value of 32 bits. */
export const i64 = { load: numbered(0x29, 3), store: numbered(0x37, 3), add: plain(0x7c), widen: plain(0xac) };
/** On 64-bit floats. */
export const f64 = { load: numbered(0x2b, 3), store: numbered(0x39, 3), add: plain(0xa0), widen: plain(0xbb) };

/** On the bits of vectors. */
export const v128 = {
  load: numbered(VECTOR_PREFIX, 0x00, 4),
  load32_splat: numbered(VECTOR_PREFIX, 0x09, 2),
  store: numbered(VECTOR_PREFIX, 0x0b, 4),
  and: vector(0x4e),
  andnot: vector(0x4f),
  or: vector(0x50),
  xor: vector(0x51),
  bitselect: vector(0x52),
  any_true: vector(0x53),
};

/** On vectors of four signed integers. */
export const i32x4 = {
  splat: vector(0x11),
  extract_lane: numbered(VECTOR_PREFIX, 0x1b),
  eq: vector(0x37),
  gt: vector(0x3b),
  abs: vector(0xa0),
  neg: vector(0xa1),
  shl: vector(0xab),
  shr_s: vector(0xac),
  shr_u: vector(0xad),
  add: vector(0xae),
  sub: vector(0xb1),
  mul: vector(0xb5),
  min: vector(0xb6),
  max: vector(0xb8),
  toFloat: vector(0xfa),
};

/** On vectors of four floats. */
export const f32x4 = {
  extract_lane: numbered(VECTOR_PREFIX, 0x1f),
  eq: vector(0x41),
  gt: vector(0x44),
  floor: vector(0x68),
  abs: vector(0xe0),
  neg: vector(0xe1),
  sqrt: vector(0xe3),
  add: vector(0xe4),
  sub: vector(0xe5),
  mul: vector(0xe6),
  div: vector(0xe7),
  // The pseudo forms, which differ from the others only for NaN and signed zero, and are single instructions.
  min: vector(0xea),
  max: vector(0xeb),
};

/** A 32-bit integer constant. */
export const int = (value: number): Code => [0x41, signed(value | 0)];
/** Reads a local or a parameter. */
export const get = (local: string): Code => [0x20, local];
/** Stores a value in a local. */
export const set = (local: string, value: Code): Code => [value, 0x21, local];
/** Calls the function that has some index in the module. */
export const call: Numbered = numbered(0x10);
/** Takes a destination, a source and a number of bytes. */
export const copyBytes: Instruction = plain([0xfc, 0x0a, 0, 0]);
/** Takes a destination, a byte and a number of bytes. */
export const fillBytes: Instruction = plain([0xfc, 0x0b, 0]);
/** Runs some code if a condition is not zero. */
export const when = (condition: Code, ...body: Code[]): Code => [condition, 0x04, NO_RESULT, body, END];
/** Runs some code, and again for as long as a condition is not zero after it. */
export const loop = (body: Code, condition: Code): Code => [0x03, NO_RESULT, body, condition, 0x0d, 0, END];

/** A local's value plus a constant. The local stays as it is. */
export const plus = (local: string, amount: number): Code => i32.add(get(local), int(amount));
/** Adds a constant to a local. */
export const advance = (local: string, amount: number): Code => set(local, plus(local, amount));
/** A value times a constant. */
export const times = (value: Code, factor: number): Code => i32.mul(value, int(factor));
/** The bit of a value at some place, as 0 or 1. */
export const bitOf = (value: Code, place: Code): Code => i32.and(i32.shr_u(value, place), int(1));
/** A vector that has the same 32 bits in every lane. */
export const splat = (bits: number): Code => i32x4.splat(int(bits));

/** Runs `body` once, then again while `counter`, advanced by `step`, is not `end`. */
export const repeat = (counter: string, { step, end }: { step: number; end: Code }, ...body: Code[]): Code =>
  loop([body, advance(counter, step)], i32.ne(get(counter), end));
