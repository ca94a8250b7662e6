/** The envelope of a save: a header, packed planes, JSON that refers to them, and a checksum. See docs/saves.md. */
import crc32 from "npm:crc-32@1.2.2";
import { type Check, count, objectWith, oneOf, show, wholeBetween } from "../base/checks.ts";
import { complete, inSlices, type Work } from "../base/work.ts";
import { MAX_BYTES, MemoryLimitError } from "../simulation/storage/arena.ts";
import { type Cursor, pack, packedLimit, type Plane, PLANE_TYPES, unpack } from "./packing.ts";

/** The format that this release writes. It reads every earlier one too. */
export const FORMAT_VERSION = 4;

const MAGIC = { world: "BEROSWLD", chunk: "BEROSCHK" };
/** What a save holds. */
export type SaveKind = keyof typeof MAGIC;

/** Byte offsets in the header. */
const HEADER = { version: 8, length: 12, json: 16, bytes: 20 } as const;
const CHECKSUM_BYTES = 4;
const SLICE_BYTES = 65536;
const GROWTH = 1.5;

/** Stands in the JSON for a plane. */
export interface Packed {
  readonly $: keyof typeof PLANE_TYPES;
  readonly length: number;
  readonly at: number;
}

/** The rule for a `Packed`. */
export const PACKED: Check = objectWith({ $: oneOf(Object.keys(PLANE_TYPES)), length: count, at: count });

const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView => new DataView(buffer, byteOffset, length);

function* checksumOf(bytes: Uint8Array): Work<number> {
  let sum = 0;
  yield* inSlices(bytes.length, (from, to) => {
    sum = crc32.buf(bytes.subarray(from, to), sum);
  }, SLICE_BYTES);
  return sum;
}

/** Puts a save together. */
export class SaveWriter {
  private readonly cursor: Cursor;

  /** Memory that is not written to costs nothing, so `expectedBytes` can be generous. */
  constructor(private readonly kind: SaveKind, expectedBytes: number) {
    this.cursor = { bytes: new Uint8Array(HEADER.bytes + expectedBytes), at: HEADER.bytes };
  }

  private makeRoom(bytes: number): void {
    const { cursor } = this;
    if (cursor.at + bytes <= cursor.bytes.length) return;
    const larger = new Uint8Array(Math.ceil(GROWTH * (cursor.at + bytes)));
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

  /** The bytes of the save. Typed arrays in `content` are packed as they are met. */
  *finish(content: object): Work<Uint8Array> {
    const text = JSON.stringify(content, (_, value) => ArrayBuffer.isView(value) ? this.add(value as Plane) : value);
    const json = new TextEncoder().encode(text);
    const { bytes: planes, at } = this.cursor;
    const end = at + json.length;
    const bytes = new Uint8Array(end + CHECKSUM_BYTES);
    yield* inSlices(at, (from, to) => bytes.set(planes.subarray(from, to), from), SLICE_BYTES);
    bytes.set(new TextEncoder().encode(MAGIC[this.kind]));
    bytes.set(json, at);
    const view = viewOf(bytes);
    view.setUint32(HEADER.version, FORMAT_VERSION, true);
    view.setUint32(HEADER.length, bytes.length, true);
    view.setUint32(HEADER.json, at, true);
    view.setInt32(end, yield* checksumOf(bytes.subarray(0, end)), true);
    return bytes;
  }
}

/** A save as a caller may hold it, as bytes. */
export function asBytes(bytes: Uint8Array | ArrayBuffer): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new TypeError(`a save must be a Uint8Array or an ArrayBuffer, but is ${show(bytes)}`);
}

const CORRUPT = "the save is corrupt: ";

/** Reads from a save. If a check fails meanwhile, the error says that the save is corrupt, and why. */
export function refusingDamage<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    const { message } = cause as Error;
    if (cause instanceof MemoryLimitError || message.startsWith(CORRUPT)) throw cause;
    throw new RangeError(CORRUPT + message, { cause });
  }
}

/** Throws unless some bytes are a whole save, of a format that is known, and unchanged since it was written. */
function checkEnvelope(bytes: Uint8Array, kind: SaveKind): void {
  const magic = new TextDecoder().decode(bytes.subarray(0, HEADER.version));
  const other = kind === "world" ? "chunk" : "world";
  if (magic === MAGIC[other]) throw new RangeError(`this is the save of a ${other}, not of a ${kind}`);
  if (!MAGIC[kind].startsWith(magic)) {
    throw new RangeError(`this is not a save, or it is corrupt: it starts with ${show(magic)}`);
  }
  if (bytes.length < HEADER.bytes) throw new RangeError(`the save is truncated: it has only ${bytes.length} bytes`);
  const view = viewOf(bytes);
  const version = view.getUint32(HEADER.version, true);
  const length = view.getUint32(HEADER.length, true);
  const end = bytes.length - CHECKSUM_BYTES;
  if (version > FORMAT_VERSION) {
    throw new RangeError(`the save has format version ${version}, newer than this release's ${FORMAT_VERSION}`);
  }
  if (length > bytes.length) {
    throw new RangeError(`the save is truncated: it has ${bytes.length} of its ${length} bytes`);
  }
  refusingDamage(() => {
    if (length < bytes.length) throw new RangeError(`it has ${bytes.length} bytes, and should have ${length}`);
    const checksum = complete(checksumOf(bytes.subarray(0, end)));
    if (view.getInt32(end, true) !== checksum) throw new RangeError("its checksum does not match");
    wholeBetween(1, FORMAT_VERSION)("its format version", version);
    wholeBetween(HEADER.bytes, end)("the offset of its JSON", view.getUint32(HEADER.json, true));
  });
}

/** A copy of some JSON in which every `Packed` is replaced. */
function mapPlanes(content: unknown, replace: (packed: Packed) => unknown): unknown {
  if (typeof content !== "object" || content === null) return content;
  if ("$" in content) return replace(content as Packed);
  if (Array.isArray(content)) return content.map((item) => mapPlanes(item, replace));
  return Object.fromEntries(Object.entries(content).map(([name, value]) => [name, mapPlanes(value, replace)]));
}

/** Takes a save apart. It checks the envelope and the packing; what the values mean is for the caller to check. */
export class SaveReader {
  readonly version: number;
  /** The JSON, with its planes still packed. */
  readonly content: unknown;
  private readonly planes: Uint8Array;

  /** With `checked`, the same bytes have been through a reader before. */
  constructor(bytes: Uint8Array, kind: SaveKind, { checked }: { checked?: boolean } = {}) {
    if (!checked) checkEnvelope(bytes, kind);
    const jsonStart = viewOf(bytes).getUint32(HEADER.json, true);
    this.version = viewOf(bytes).getUint32(HEADER.version, true);
    this.planes = bytes.subarray(0, jsonStart);
    this.content = refusingDamage(() =>
      JSON.parse(new TextDecoder().decode(bytes.subarray(jsonStart, -CHECKSUM_BYTES)))
    );
    if (!checked) refusingDamage(() => this.checkSize());
  }

  /** A few packed bytes can claim any length, so the sum of the claims is checked before anything is unpacked. */
  private checkSize(): void {
    let total = 0;
    mapPlanes(this.content, (packed) => {
      PACKED("an array", packed);
      total += packed.length * PLANE_TYPES[packed.$].BYTES_PER_ELEMENT;
    });
    if (total > MAX_BYTES) throw new RangeError(`its arrays claim ${total} bytes, past the limit of ${MAX_BYTES}`);
  }

  /** Unpacks a plane: into a new array, or into one that must have its type and length. */
  plane<T extends Plane>(name: string, packed: Packed, into?: T): T {
    PACKED(name, packed);
    if (into) objectWith({ $: oneOf([into[Symbol.toStringTag]]), length: oneOf([into.length]) })(name, packed);
    const plane = into ?? new PLANE_TYPES[packed.$](packed.length) as T;
    unpack({ bytes: this.planes, at: packed.at }, plane);
    return plane;
  }

  /** A copy of some of the content with every plane in it unpacked. */
  unpacked<T>(name: string, content: T): T {
    return mapPlanes(content, (packed) => this.plane(`an array in ${name}`, packed)) as T;
  }
}
