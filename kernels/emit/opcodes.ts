/** The numbers of the instructions and types that the emitters use, from the binary format of the WebAssembly spec. */

/** The types of values. */
export const TYPES: Readonly<Record<string, number>> = { i32: 0x7f, v128: 0x7b };

/** Instructions on single values. */
export const OPCODES: Readonly<Record<string, number>> = {
  "loop": 0x03,
  "if": 0x04,
  "else": 0x05,
  "end": 0x0b,
  "br_if": 0x0d,
  "return": 0x0f,
  "call": 0x10,
  "drop": 0x1a,
  "local.get": 0x20,
  "local.set": 0x21,
  "local.tee": 0x22,
  "i32.load": 0x28,
  "i64.load": 0x29,
  "f64.load": 0x2b,
  "i64.store": 0x37,
  "f64.store": 0x39,
  "i32.const": 0x41,
  "f32.const": 0x43,
  "i32.eqz": 0x45,
  "i32.ne": 0x47,
  "i32.ge_s": 0x4e,
  "i32.add": 0x6a,
  "i32.mul": 0x6c,
  "i32.and": 0x71,
  "i32.or": 0x72,
  "i32.xor": 0x73,
  "i32.shr_u": 0x76,
  "i64.add": 0x7c,
  "f64.add": 0xa0,
  "i64.extend_i32_s": 0xac,
  "f64.promote_f32": 0xbb,
};

/** The byte before each of `VECTOR_OPCODES`. */
export const VECTOR_PREFIX = 0xfd;

/** SIMD instructions. */
export const VECTOR_OPCODES: Readonly<Record<string, number>> = {
  "v128.load": 0x00,
  "v128.load32_splat": 0x09,
  "v128.store": 0x0b,
  "v128.const": 0x0c,
  "i32x4.splat": 0x11,
  "f32x4.splat": 0x13,
  "i32x4.extract_lane": 0x1b,
  "f32x4.extract_lane": 0x1f,
  "i32x4.eq": 0x37,
  "i32x4.gt_s": 0x3b,
  "f32x4.eq": 0x41,
  "f32x4.gt": 0x44,
  "v128.and": 0x4e,
  "v128.or": 0x50,
  "v128.xor": 0x51,
  "v128.bitselect": 0x52,
  "v128.any_true": 0x53,
  "f32x4.floor": 0x68,
  "i32x4.abs": 0xa0,
  "i32x4.neg": 0xa1,
  "i32x4.shr_s": 0xac,
  "i32x4.add": 0xae,
  "i32x4.sub": 0xb1,
  "i32x4.mul": 0xb5,
  "i32x4.min_s": 0xb6,
  "i32x4.max_s": 0xb8,
  "f32x4.abs": 0xe0,
  "f32x4.neg": 0xe1,
  "f32x4.sqrt": 0xe3,
  "f32x4.add": 0xe4,
  "f32x4.sub": 0xe5,
  "f32x4.mul": 0xe6,
  "f32x4.div": 0xe7,
  "f32x4.pmin": 0xea,
  "f32x4.pmax": 0xeb,
  "f32x4.convert_i32x4_s": 0xfa,
};

/** `memory.copy`, from the first memory to itself. */
export const MEMORY_COPY: readonly number[] = [0xfc, 0x0a, 0, 0];

/** For each instruction that touches memory, the base-2 logarithm of the bytes that it moves. */
export const ALIGNMENTS: Readonly<Record<string, number>> = {
  "i32.load": 2,
  "i64.load": 3,
  "i64.store": 3,
  "f64.load": 3,
  "f64.store": 3,
  "v128.load": 4,
  "v128.load32_splat": 2,
  "v128.store": 4,
};
