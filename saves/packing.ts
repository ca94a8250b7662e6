/**
 * Packs the planes of a world: mostly zeros, smooth integers and floats that nothing compresses. Deflate would take ten
 * times as long for little gain. docs/saves.md gives the encodings.
 */

/** An array that a save can hold. */
export type Plane = Int32Array | Float32Array | Float64Array | Uint8Array;

/** The kinds of plane, by name. */
export const PLANE_TYPES = { Int32Array, Float32Array, Float64Array, Uint8Array };

/** Bytes with a place in them to read or write next. */
export interface Cursor {
  bytes: Uint8Array;
  at: number;
}

/** A number takes seven bits a byte, and this bit says that another byte follows. */
const MORE = 0x80;
const DIGIT_BITS = 7;
const WORD_BITS = 32;
/** Room for the counts of a plane's last runs. */
const SLACK_BYTES = 16;
/** From this many floats on, a run is copied in one call. */
const LONG_RUN = 16;

/** The most bytes that `pack` writes. */
export const packedLimit = (plane: Plane): number => plane.byteLength + plane.length + SLACK_BYTES;

/** Writes an unsigned number, and returns the place after it. */
function putNumber(bytes: Uint8Array, at: number, value: number): number {
  for (; value >>> DIGIT_BITS; value >>>= DIGIT_BITS) bytes[at++] = value | MORE;
  bytes[at] = value;
  return at + 1;
}

/** Reads an unsigned number, and leaves the place after it in `cursor`. */
function takeNumber(cursor: Cursor): number {
  let value = 0;
  for (let shift = 0; shift < WORD_BITS; shift += DIGIT_BITS) {
    const byte = cursor.bytes[cursor.at++];
    value |= (byte & ~MORE) << shift;
    if (!(byte & MORE)) break;
  }
  return value >>> 0;
}

const zigzag = (step: number): number => (step << 1) ^ (step >> 31);
const unzigzag = (code: number): number => (code >>> 1) ^ -(code & 1);

const bytesOf = ({ buffer, byteOffset, byteLength }: Plane): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);
const wordsOf = ({ buffer, byteOffset, length }: Plane): Int32Array => new Int32Array(buffer, byteOffset, length);

/** Throws unless a run of values fits its plane, and its bytes fit the save. */
function checkRun(fits: boolean): void {
  if (!fits) throw new RangeError("a packed array does not have the length that it claims");
}

/** Each value's difference from the last; a difference of 0 is followed by how many more there are. */
function packInts(values: Int32Array, { bytes, at }: Cursor): number {
  for (let i = 0, last = 0; i < values.length;) {
    const step = (values[i] - last) | 0;
    last = values[i];
    i++;
    at = putNumber(bytes, at, zigzag(step));
    if (step !== 0) continue;
    const first = i;
    while (i < values.length && values[i] === last) i++;
    at = putNumber(bytes, at, i - first);
  }
  return at;
}

function unpackInts(cursor: Cursor, values: Int32Array): void {
  const { bytes } = cursor;
  let at = cursor.at | 0;
  for (let i = 0, last = 0; i < values.length;) {
    // This is `takeNumber` with the place in a local, which halves the time that a save takes to unpack.
    let code = 0;
    let byte = MORE;
    for (let shift = 0; byte & MORE && shift < WORD_BITS; shift += DIGIT_BITS) {
      checkRun(at < bytes.length);
      byte = bytes[at++];
      code |= (byte & ~MORE) << shift;
    }
    last = (last + unzigzag(code)) | 0;
    values[i++] = last;
    if (code !== 0) continue;
    cursor.at = at;
    const end = i + takeNumber(cursor);
    at = cursor.at | 0;
    checkRun(end <= values.length && at <= bytes.length);
    if (end > i) values.fill(last, i, end);
    i = end | 0;
  }
}

function copyFloats([from, start]: [Uint8Array, number], [to, at]: [Uint8Array, number], count: number): void {
  if (count >= LONG_RUN) to.set(from.subarray(start, start + 4 * count), at);
  else for (let i = 0; i < 4 * count; i++) to[at + i] = from[start + i];
}

/** Runs of zeros and runs of other values in turn, each after its length. */
function packFloats(values: Float32Array, { bytes, at }: Cursor): number {
  const words = wordsOf(values);
  const own = bytesOf(values);
  for (let i = 0; i < words.length;) {
    const start = i;
    while (i < words.length && words[i] === 0) i++;
    const first = i;
    while (i < words.length && words[i] !== 0) i++;
    at = putNumber(bytes, at, first - start);
    at = putNumber(bytes, at, i - first);
    copyFloats([own, 4 * first], [bytes, at], i - first);
    at += 4 * (i - first);
  }
  return at;
}

function unpackFloats(cursor: Cursor, values: Float32Array): void {
  const own = bytesOf(values).fill(0);
  for (let i = 0; i < values.length;) {
    i += takeNumber(cursor);
    const count = takeNumber(cursor);
    checkRun(i + count <= values.length && cursor.at + 4 * count <= cursor.bytes.length);
    copyFloats([cursor.bytes, cursor.at], [own, 4 * i], count);
    cursor.at += 4 * count;
    i += count;
  }
}

/** Writes a plane at a cursor, which must have room for `packedLimit`. */
export function pack(plane: Plane, cursor: Cursor): void {
  if (plane instanceof Int32Array) cursor.at = packInts(plane, cursor);
  else if (plane instanceof Float32Array) cursor.at = packFloats(plane, cursor);
  else {
    cursor.bytes.set(bytesOf(plane), cursor.at);
    cursor.at += plane.byteLength;
  }
}

/** Fills a plane from a cursor. Throws unless the bytes there hold exactly that many values. */
export function unpack(cursor: Cursor, plane: Plane): void {
  checkRun(cursor.at <= cursor.bytes.length);
  if (plane instanceof Int32Array) unpackInts(cursor, plane);
  else if (plane instanceof Float32Array) unpackFloats(cursor, plane);
  else {
    checkRun(cursor.at + plane.byteLength <= cursor.bytes.length);
    bytesOf(plane).set(cursor.bytes.subarray(cursor.at, cursor.at + plane.byteLength));
  }
}
