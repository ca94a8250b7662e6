/** Taking a chunk out of a world with all its state, and putting it back. */
import { arrayOf, checkArray, count, finite, objectWith } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import { HEIGHTS } from "../../kernels/view.ts";
import { asBytes, refusingDamage, SaveReader, SaveWriter } from "../../saves/container.ts";
import { extrasOf } from "../../simulation/layers.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { claimId, submit, type Timing } from "../changes.ts";
import { type Carved, chunkOf, type ChunkRecord, chunksOf, UNCARVED } from "../chunks/chunks.ts";
import {
  checkFree,
  chunkAt,
  expectChunk,
  loadChunk,
  makeRoom,
  type Outline,
  pendingTick,
  retireChunk,
  unloadChunk,
} from "../chunks/lifecycle.ts";
import { readChunk, readOutline, saveChunk, type SavedChunk, unpackChunk } from "../chunks/saved.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { type ChangeKind, type Feature, type Live, stateOf } from "../live.ts";

/** A chunk that has left a world, or is about to. `restoreChunk` takes it at once. */
export interface StoredChunk {
  /** Counted in chunks. */
  readonly x: number;
  /** Counted in chunks. */
  readonly y: number;
  /** Its state, from when its removal has taken effect. */
  readonly bytes: Uint8Array | undefined;
  /** Gives `bytes` once they are there. */
  readonly ready: Promise<Uint8Array>;
}

/** The JSON of a stored chunk. */
interface ChunkFile extends SavedChunk {
  readonly lattice: Record<string, number>;
  readonly carved: Carved;
}

/** A chunk to put back: its bytes or, until there are any, the id of the change that stores it. */
type Restoring = { bytes?: Uint8Array; id?: number };

/** A chunk that is on its way out. */
interface Leaving {
  readonly chunk: ChunkRecord;
  readonly stored: { -readonly [K in keyof StoredChunk]: StoredChunk[K] };
  readonly resolve: (bytes: Uint8Array) => void;
  readonly reject: (error: Error) => void;
  /** The queued changes that wait for its bytes. */
  readonly restores: Restoring[];
}

/** The most bytes that a value of a plane takes when packed. */
const PACKED_BYTES = 5;

/** The chunks that are on their way out, by the ids of the changes that store them. */
const LEAVING: Feature<Map<number, Leaving>> = {
  create: () => new Map(),
  closed(leaving, successor): void {
    const cause = successor ? "a save was loaded" : "the world was disposed of";
    for (const { stored: { x, y, ready }, reject } of leaving.values()) {
      // A game that never awaits it must not be stopped by this. A handler on every promise would hold on to each chunk's
      // bytes until the thread is next free.
      ready.catch(() => {});
      reject(new Error(`${cause} before chunk (${x}, ${y}) was stored`));
    }
  },
};

/** The id of the change that stores each `StoredChunk`. */
const ids = new WeakMap<object, number>();
/** Bytes that were packed here. If their checksum holds, their values need no check. */
const packedHere = new WeakSet<Uint8Array>();

/** The chunks that are waiting to be stored, and that no queued change puts back. */
export function chunksBeingStored(live: Live): StoredChunk[] {
  return [...stateOf(live, LEAVING).values()].filter(({ restores }) => restores.length === 0).map(({ stored }) =>
    stored
  );
}

/** A chunk fits only a world in which its cells and grains mean the same. */
function latticeIn({ sim: { physics }, chunkSize, placement: { origin } }: Live): Record<string, number> {
  const { cellSize, verticalScale } = physics;
  return { chunkSize, cellSize, verticalScale, "origin.x": origin.x, "origin.y": origin.y };
}

function startLeaving({ chunkSize }: Live, chunk: ChunkRecord): Leaving {
  let settle!: Pick<Leaving, "resolve" | "reject">;
  const ready = new Promise<Uint8Array>((resolve, reject) => settle = { resolve, reject });

  const stored = { x: chunk.x / chunkSize, y: chunk.y / chunkSize, bytes: undefined, ready };
  return { chunk, stored, restores: [], ...settle };
}

function* packChunk(live: Live, chunk: ChunkRecord): Work<Uint8Array> {
  const writer = new SaveWriter("chunk", PACKED_BYTES * live.sim.fields.length * chunk.columns * chunk.rows);
  const carved = chunksOf(live).hooks.rivers?.carved() ?? UNCARVED;
  const file: ChunkFile = { ...yield* saveChunk(live, chunk, writer), lattice: latticeIn(live), carved };
  return yield* writer.finish(file);
}

/** The removal of the chunk that starts at a cell, with its state kept. */
export const STORE_CHUNK: ChangeKind<"storeChunk", Point & { id: number }, Leaving> = {
  name: "storeChunk",
  check(live, data): void {
    chunkAt(live, data);
    count("id", data.id);
    if (stateOf(live, LEAVING).has(data.id)) throw new RangeError(`the id ${data.id} is in use`);
  },
  after: pendingTick,
  preview(live, data, tick): Leaving {
    const leaving = startLeaving(live, retireChunk(live, chunkAt(live, data), tick));
    claimId(live, data.id);
    stateOf(live, LEAVING).set(data.id, leaving);
    ids.set(leaving.stored, data.id);
    return leaving;
  },
  *apply(live, { id }, { chunk, stored, resolve, restores }): Work {
    const bytes = yield* packChunk(live, chunk);
    for (const restoring of restores) Object.assign(restoring, { bytes: bytes.slice(), id: undefined });
    stateOf(live, LEAVING).delete(id);
    packedHere.add(bytes);
    stored.bytes = bytes;
    resolve(bytes);
    yield* unloadChunk(live, chunk);
  },
};

const FILE = objectWith({ lattice: objectWith({}), carved: objectWith({ before: count, except: arrayOf(count) }) });

/** Checks a stored chunk's bytes, and returns what it shows until the next call. */
function readFile(live: Live, bytes: Uint8Array): Outline {
  const reader = new SaveReader(bytes, "chunk");
  const file = reader.content as ChunkFile;
  refusingDamage(() => FILE("chunk", file));
  for (const [name, own] of Object.entries(latticeIn(live))) {
    refusingDamage(() => finite(`lattice.${name}`, file.lattice[name]));
    if (file.lattice[name] === own) continue;
    throw new RangeError(`the chunk was saved with ${name} ${file.lattice[name]}, but this world's is ${own}`);
  }
  const outline = refusingDamage(() => (packedHere.has(bytes) ? readOutline : readChunk)(live, reader, file));
  prepareExtras(live.sim, extrasOf(file.layers));
  return outline;
}

/** What the chunk of a change will show. Unpacking it is slow, so `check` leaves it here for `after` and `preview`. */
const outlines = new WeakMap<Restoring, Outline>();

function outlineOf(live: Live, { bytes, id }: Restoring): Outline {
  if (bytes !== undefined) {
    checkArray("bytes", bytes, [Uint8Array, bytes?.length]);
    return readFile(live, bytes);
  }
  const chunk = stateOf(live, LEAVING).get(id!)?.chunk;
  if (!chunk) throw new RangeError(`no chunk is being stored with the id ${id}`);
  const { x, y, columns, rows, absent, arrays } = chunk;
  return { x, y, columns, rows, absent, heights: arrays[HEIGHTS] };
}

/** A stored chunk that comes back. */
export const RESTORE_CHUNK: ChangeKind<"restoreChunk", Restoring, ChunkRecord> = {
  name: "restoreChunk",
  check(live, data): void {
    objectWith({})("restoreChunk", data);
    const outline = outlineOf(live, data);
    checkFree(live, outline);
    makeRoom(live, outline);
    outlines.set(data, outline);
  },
  after: (live, data) => pendingTick(live, outlines.get(data)!),
  preview(live, data, tick): ChunkRecord {
    const chunk = expectChunk(live, outlines.get(data)!, tick);
    outlines.delete(data);
    if (!data.bytes) stateOf(live, LEAVING).get(data.id!)!.restores.push(data);
    return chunk;
  },
  *apply(live, { bytes }, chunk): Work {
    const reader = new SaveReader(bytes!, "chunk", { checked: true });
    const file = reader.content as ChunkFile;
    yield* loadChunk(live, chunk, { ground: yield* unpackChunk(live, reader, file), carved: file.carved });
  },
};

/** Removes a chunk as `removeChunk` does, and saves its ground, water and masks within the frame budget. */
export function storeChunk(erosion: ErosionHandle, eid: number, timing?: Timing): StoredChunk {
  const live = liveOf(erosion);
  const { x, y } = chunkOf(live, eid);
  return submit(live, STORE_CHUNK, { data: { x, y, id: live.nextId }, timing }).shown.stored;
}

function restoringOf(live: Live, stored: Pick<StoredChunk, "bytes"> | Uint8Array | ArrayBuffer): Restoring {
  const isHandle = typeof stored === "object" && stored !== null && "bytes" in stored;
  const bytes = isHandle ? stored.bytes : stored;
  const id = isHandle && !bytes ? ids.get(stored) : undefined;
  if (id === undefined) {
    const copy = asBytes(bytes!).slice();
    if (packedHere.has(bytes as Uint8Array)) packedHere.add(copy);
    return { bytes: copy };
  }
  if (stateOf(live, LEAVING).get(id)?.stored === stored) return { id };
  const { x, y } = stored as StoredChunk;
  throw new RangeError(`chunk (${x}, ${y}) has not been stored: it is of another world, or a save was loaded first`);
}

/** Puts a stored chunk back where it was, from what `storeChunk` returned or from its bytes, and returns its new id. */
export function restoreChunk(
  erosion: ErosionHandle,
  stored: Pick<StoredChunk, "bytes"> | Uint8Array | ArrayBuffer,
  timing?: Timing,
): number {
  const live = liveOf(erosion);
  return submit(live, RESTORE_CHUNK, { data: restoringOf(live, stored), timing }).shown.eid;
}
