/** The envelope of a save: a header, packed planes, JSON that refers to them, and a checksum. See docs/saves.md. */
import crc32 from "crc-32";
import { show } from "../base/checks.ts";
import { inSlices, type Work } from "../base/work.ts";
import { type Cursor, pack, packedLimit, type Plane, PLANE_TYPES, unpack } from "./packing.ts";

export const FORMAT_VERSION = 1;

const MAGIC = { world: "BEROSWLD", chunk: "BEROSCHK" };
export type SaveKind = keyof typeof MAGIC;

/** Byte offsets in the header. */
const VERSION = 8, LENGTH = 12, JSON_START = 16, HEADER_BYTES = 20;
const CHECKSUM_BYTES = 4, CHECKSUM_SLICE = 65536;

/** Stands in the JSON for a plane. */
export interface Packed {
  readonly $: keyof typeof PLANE_TYPES;
  readonly length: number;
  readonly at: number;
}

function* checksumOf(bytes: Uint8Array): Work<number> {
  let sum = 0;
  yield* inSlices(bytes.length, (from, to) => sum = crc32.buf(bytes.subarray(from, to), sum), CHECKSUM_SLICE);
  return sum;
}

export class SaveWriter {
  private readonly cursor: Cursor;

  /** Memory that is not written to costs nothing, so `expectedBytes` can be generous. */
  constructor(private readonly kind: SaveKind, expectedBytes: number) {
    this.cursor = { bytes: new Uint8Array(HEADER_BYTES + expectedBytes), at: HEADER_BYTES };
  }

  private makeRoom(bytes: number): void {
    const { cursor } = this;
    if (cursor.at + bytes <= cursor.bytes.length) return;
    const larger = new Uint8Array(Math.ceil(1.5 * (cursor.at + bytes)));
    larger.set(cursor.bytes.subarray(0, cursor.at));
    cursor.bytes = larger;
  }

  /** Packs a plane now, so that its array can be used again. */
  add(plane: Plane): Packed {
    this.makeRoom(packedLimit(plane));
    const { at } = this.cursor;
    pack(plane, this.cursor);
    return { $: plane[Symbol.toStringTag], length: plane.length, at };
  }

  /** Typed arrays in `content` are packed as they are met. */
  *finish(content: object): Work<Uint8Array> {
    const json = new TextEncoder().encode(
      JSON.stringify(content, (_, value) => ArrayBuffer.isView(value) ? this.add(value as Plane) : value),
    );
    const { bytes: planes, at } = this.cursor,
      end = at + json.length,
      bytes = new Uint8Array(end + CHECKSUM_BYTES),
      view = new DataView(bytes.buffer);
    yield* inSlices(at, (from, to) => bytes.set(planes.subarray(from, to), from), CHECKSUM_SLICE);
    bytes.set(new TextEncoder().encode(MAGIC[this.kind]));
    bytes.set(json, at);
    for (const [offset, value] of [[VERSION, FORMAT_VERSION], [LENGTH, bytes.length], [JSON_START, at]]) {
      view.setUint32(offset, value, true);
    }
    view.setInt32(end, yield* checksumOf(bytes.subarray(0, end)), true);
    return bytes;
  }
}

export function asBytes(bytes: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new TypeError(`a save must be a Uint8Array or an ArrayBuffer, but is ${show(bytes)}`);
}

/** Throws unless some bytes are a whole and sound save of a format that is known. */
export function* checkSave(bytes: Uint8Array, kind: SaveKind): Work {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
    magic = new TextDecoder().decode(bytes.subarray(0, VERSION));
  const other = kind === "world" ? "chunk" : "world";
  if (magic === MAGIC[other]) throw new RangeError(`this is the save of a ${other}, not of a ${kind}`);
  if (!MAGIC[kind].startsWith(magic)) {
    throw new RangeError(`this is not a save, or it is corrupt: it starts with ${show(magic)}`);
  }
  if (bytes.length < HEADER_BYTES) throw new RangeError(`the save is truncated: it has only ${bytes.length} bytes`);
  const version = view.getUint32(VERSION, true),
    length = view.getUint32(LENGTH, true),
    end = bytes.length - CHECKSUM_BYTES;
  if (version > FORMAT_VERSION) {
    throw new RangeError(`the save has format version ${version}, newer than this release's ${FORMAT_VERSION}`);
  }
  if (length > bytes.length) {
    throw new RangeError(`the save is truncated: it has ${bytes.length} of its ${length} bytes`);
  }
  if (length < bytes.length) {
    throw new RangeError(`the save is corrupt: it has ${bytes.length} bytes, and should have ${length}`);
  }
  if (view.getInt32(end, true) !== (yield* checksumOf(bytes.subarray(0, end)))) {
    throw new RangeError("the save is corrupt: its checksum does not match");
  }
}

/** The JSON of a save that has been checked, with its planes still packed. */
export function contentOf<T>(bytes: Uint8Array): T {
  const start = new DataView(bytes.buffer, bytes.byteOffset).getUint32(JSON_START, true);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(start, -CHECKSUM_BYTES)));
}

export function planeOf<T extends Plane>(bytes: Uint8Array, { $, length, at }: Packed, into?: T): T {
  const plane = (into?.subarray(0, length) ?? new PLANE_TYPES[$](length)) as T;
  unpack({ bytes, at }, plane);
  return plane;
}

/** A copy of some content with every plane in it unpacked. */
export function unpacked<T>(bytes: Uint8Array, content: T): T {
  if (typeof content !== "object" || content === null) return content;
  if ("$" in content) return planeOf(bytes, content as unknown as Packed) as T;
  if (Array.isArray(content)) return content.map((item) => unpacked(bytes, item)) as T;
  return Object.fromEntries(Object.entries(content).map(([name, value]) => [name, unpacked(bytes, value)])) as T;
}
