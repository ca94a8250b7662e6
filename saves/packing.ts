/**
 * Packs the planes of a world: mostly zeros, smooth integers and floats that nothing compresses. Deflate would take ten
 * times as long for little gain. docs/saves.md gives the encodings.
 */

export type Plane = Int32Array | Float32Array | Float64Array | Uint8Array;

export const PLANE_TYPES = { Int32Array, Float32Array, Float64Array, Uint8Array };

/** Bytes with a place in them to read or write next. */
export interface Cursor {
  bytes: Uint8Array;
  at: number;
}

/** The most bytes that `pack` writes. */
export const packedLimit = (plane: Plane): number => plane.byteLength + plane.length + 16;

function putNumber(bytes: Uint8Array, at: number, value: number): number {
  for (; value >>> 7; value >>>= 7) bytes[at++] = value | 128;
  bytes[at] = value;
  return at + 1;
}

/** Reads a number, and leaves the place after it in `cursor`. */
function takeNumber(cursor: Cursor): number {
  let value = 0;
  for (let shift = 0, byte = 128; byte > 127 && shift < 35; shift += 7) {
    value |= ((byte = cursor.bytes[cursor.at++]) & 127) << shift;
  }
  return value;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: Plane): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
const wordsOf = ({ buffer, byteOffset, length }: Plane): Int32Array => new Int32Array(buffer, byteOffset, length);

/** Each value's difference from the last; a difference of 0 is followed by how many more there are. */
function packInts(values: Int32Array, { bytes, at }: Cursor): number {
  for (let i = 0, last = 0; i < values.length;) {
    const step = values[i] - last | 0, first = ++i;
    last = values[first - 1];
    at = putNumber(bytes, at, step << 1 ^ step >> 31);
    if (step !== 0) continue;
    while (i < values.length && values[i] === last) i++;
    at = putNumber(bytes, at, i - first);
  }
  return at;
}

function unpackInts(cursor: Cursor, values: Int32Array): void {
  for (let i = 0, last = 0; i < values.length;) {
    const code = takeNumber(cursor);
    values[i++] = last = last + (code >>> 1 ^ -(code & 1)) | 0;
    const end = code === 0 ? Math.min(values.length, i + takeNumber(cursor)) : 0;
    while (i < end) values[i++] = last;
  }
}

/** Runs of zeros and runs of other values in turn, each after its length. */
function packFloats(values: Float32Array, { bytes, at }: Cursor): number {
  const words = wordsOf(values), view = new DataView(bytes.buffer, bytes.byteOffset);
  for (let i = 0; i < words.length;) {
    const start = i;
    while (i < words.length && words[i] === 0) i++;
    let end = i;
    while (end < words.length && words[end] !== 0) end++;
    at = putNumber(bytes, putNumber(bytes, at, i - start), end - i);
    for (; i < end; i++, at += 4) view.setInt32(at, words[i], true);
  }
  return at;
}

function unpackFloats(cursor: Cursor, values: Float32Array): void {
  const words = wordsOf(values).fill(0), view = new DataView(cursor.bytes.buffer, cursor.bytes.byteOffset);
  for (let i = 0; i < words.length && cursor.at < cursor.bytes.length;) {
    i += takeNumber(cursor) >>> 0;
    const end = Math.min(words.length, i + takeNumber(cursor));
    let at = cursor.at;
    for (; i < end; i++, at += 4) words[i] = view.getInt32(at, true);
    cursor.at = at;
  }
}

/** The cursor must have room for `packedLimit`. */
export function pack(plane: Plane, cursor: Cursor): void {
  if (plane instanceof Int32Array) cursor.at = packInts(plane, cursor);
  else if (plane instanceof Float32Array) cursor.at = packFloats(plane, cursor);
  else {
    cursor.bytes.set(bytesOf(plane), cursor.at);
    cursor.at += plane.byteLength;
  }
}

export function unpack(cursor: Cursor, plane: Plane): void {
  if (plane instanceof Int32Array) unpackInts(cursor, plane);
  else if (plane instanceof Float32Array) unpackFloats(cursor, plane);
  else bytesOf(plane).set(cursor.bytes.subarray(cursor.at, cursor.at + plane.byteLength));
}
