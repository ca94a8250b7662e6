/** Taking a chunk out of a world with all its state, and putting it back. */
import { checkArray, count, objectWith } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import { HEIGHTS } from "../../processes/view.ts";
import { asBytes } from "../../saves/container.ts";
import { part } from "../../simulation/frontier/parting.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { claimId, submit, type Timing } from "../changes.ts";
import { chunkOf, type ChunkRecord, nameChunk } from "../chunks/chunks.ts";
import {
  checkFree,
  chunkAt,
  expectChunk,
  makeRoom,
  type Outline,
  pendingTick,
  retireChunk,
  unloadChunk,
} from "../chunks/lifecycle.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { type ChangeKind, type Feature, type Live, stateOf } from "../live.ts";
import { loadFile, packChunk, packedHere, readFile } from "./chunk_file.ts";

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

/** The chunks that are on their way out, by the ids of the changes that store them. */
const LEAVING: Feature<Map<number, Leaving>> = {
  create: () => new Map(),
  closed(leaving, successor): void {
    const replaced = successor?.features.get(LEAVING) === leaving ? "the world was rewound" : "a save was loaded";
    const cause = successor ? replaced : "the world was disposed of";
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
/** The chunks that are waiting to be stored, and that no queued change puts back. */
export function chunksBeingStored(live: Live): StoredChunk[] {
  return [...stateOf(live, LEAVING).values()].filter(({ restores }) => restores.length === 0).map(({ stored }) =>
    stored
  );
}

function startLeaving({ chunkSize }: Live, chunk: ChunkRecord): Leaving {
  let settle!: Pick<Leaving, "resolve" | "reject">;
  const ready = new Promise<Uint8Array>((resolve, reject) => settle = { resolve, reject });

  const stored = { x: chunk.x / chunkSize, y: chunk.y / chunkSize, bytes: undefined, ready };
  return { chunk, stored, restores: [], ...settle };
}

/** The removal of the chunk that starts at a cell, with its state kept. */
export const STORE_CHUNK: ChangeKind<"storeChunk", Point & { id: number }, Leaving> = {
  name: "storeChunk",
  check(live, data): void {
    chunkAt(live, data);
    count("id", data.id);
    prepareExtras(live.sim, ["inflow"]);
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
    yield* part(live.sim, chunk);
    const bytes = yield* packChunk(live, chunk);
    for (const restoring of restores) Object.assign(restoring, { bytes: bytes.slice(), id: undefined });
    stateOf(live, LEAVING).delete(id);
    stored.bytes = bytes;
    resolve(bytes);
    yield* unloadChunk(live, chunk);
  },
};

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
  apply: (live, { bytes }, chunk) => loadFile(live, chunk, bytes!),
};

/**
 * Removes a chunk as `removeChunk` does, and saves its ground, water and masks within the frame budget. Throws in a world that
 * streams a landscape.
 */
export function storeChunk(erosion: ErosionHandle, eid: number, timing?: Timing): StoredChunk {
  const live = liveOf(erosion);
  const { x, y } = chunkOf(live, eid);
  if (live.host.chore) {
    throw new Error(
      `storeChunk cannot take ${nameChunk(live, { x, y })} from a stream, which stores its chunks itself`,
    );
  }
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
