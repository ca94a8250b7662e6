/** Gets chunks ready to load, by baking them or reading them from the store, and puts those that leave into it. */
import crc32 from "npm:crc-32@1.2.2";
import type { Land } from "../../bake/endless/landscape.ts";
import { bakingRegion } from "../../bake/endless/region.ts";
import { crewOf } from "../../bake/threads/crew.ts";
import { workingHere } from "../../bake/window.ts";
import type { Work } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import { asBytes } from "../../saves/container.ts";
import { type FreshGround, freshGround } from "./fresh_ground.ts";
import { chunksOf, keyOf, nameChunk } from "../chunks/chunks.ts";
import { type Feature, type Host, type Live, stateOf } from "../live.ts";
import { readFile } from "./chunk_file.ts";
import type { StreamOptions } from "./options.ts";
import { type Shelved, streamOf } from "./state.ts";

/** What is to be loaded at a place: fresh ground, a stored chunk's bytes, or nothing if the generator failed there. */
export type Supplied = Point & { readonly ground?: FreshGround; readonly bytes?: Uint8Array };

const SUPPLIED: Feature<Map<number, Supplied>> = { create: () => new Map() };

/** The chunks that are ready, by `keyOf`. A load or a rewind drops them, as other versions may then be due. */
export const suppliedOf = (live: Live): Map<number, Supplied> => stateOf(live, SUPPLIED);

/** A landscape that is being streamed, and its options. It outlives the loading of a save. */
export interface Streamer extends Required<Omit<StreamOptions, "store">>, Pick<StreamOptions, "store"> {
  readonly land: Land;
  /** The level of the land's own sea. */
  readonly seaLevel: number | null;
  /** The promises of the store's writes that are under way. */
  readonly writes: Set<Promise<unknown>>;
}

/** The streamer of each world that has one. */
export const streamers: WeakMap<Host, Streamer> = new WeakMap();

/** A read that fails is tried again after this many milliseconds. */
const RETRY_MS = 1000;

/** Tells the game of a failure. If its handler throws, that must not stop the stream. */
export function report({ onError }: Streamer, what: string, cause: unknown): void {
  const error = new Error(`${what}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  try {
    onError(error);
  } catch (thrown) {
    console.error(thrown);
  }
}

function* awaited<T>(value: T | Promise<T>): Work<T> {
  if (!(value instanceof Promise)) return value;
  let outcome!: PromiseSettledResult<T>;
  yield Promise.allSettled([value]).then(([settled]) => {
    outcome = settled;
  });
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

function* fetchBytes(live: Live, streamer: Streamer, { key, bytes, ...place }: Shelved): Work<Uint8Array | undefined> {
  for (;;) {
    try {
      return bytes ?? (yield* awaited(streamer.store?.get(key)));
    } catch (cause) {
      report(streamer, `${nameChunk(live, place)} could not be read from the store, and will be tried again`, cause);
      yield new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

function* readShelved(live: Live, streamer: Streamer, shelved: Shelved): Work<Uint8Array | undefined> {
  const found = yield* fetchBytes(live, streamer, shelved);
  try {
    if (!found) throw new RangeError(`the store has nothing under the key ${shelved.key}`);
    const bytes = asBytes(found);
    const { x, y } = readFile(live, bytes);
    if (x !== shelved.x || y !== shelved.y) throw new RangeError(`the store gave another chunk for ${shelved.key}`);
    return bytes;
  } catch (cause) {
    report(streamer, `${nameChunk(live, shelved)} is made afresh, without its changes`, cause);
  }
}

/** Gets the chunk that starts at a cell ready. With no `workers` it waits for nothing but a store. */
export function* supply(live: Live, streamer: Streamer, { x, y }: Point, workers: number): Work {
  const key = keyOf(chunksOf(live), { x, y });
  const shelved = streamOf(live).shelved.get(key);
  // Its changes may well be safe somewhere, so it is not made afresh.
  if (shelved && !shelved.bytes && !streamer.store) return void suppliedOf(live).set(key, { x, y });
  const bytes = shelved && (yield* readShelved(live, streamer, shelved));
  let ground: FreshGround | undefined;
  try {
    const place = { x, y, columns: live.chunkSize, rows: live.chunkSize, level: 0 };
    const working = { ...workingHere(), crew: crewOf(workers) };
    const region = bytes ? undefined : yield* bakingRegion(streamer.land, place, working);
    ground = region && { ...freshGround(region, live.sim, streamer.seaLevel), x, y };
  } catch (cause) {
    report(streamer, `${nameChunk(live, { x, y })} cannot be made`, cause);
  }
  // Meanwhile the chunk may have been loaded in a hurry, and even stored again.
  const isStale = live.host.live !== live || chunksOf(live).byKey.has(key) ||
    streamOf(live).shelved.get(key) !== shelved;
  if (!isStale) suppliedOf(live).set(key, { x, y, ground, bytes });
}

/** Hands a stored chunk's bytes to the store, and lets them go once it has them. */
export function write(live: Live, streamer: Streamer, shelved: Shelved): void {
  const { store, writes } = streamer;
  if (!store || !shelved.bytes) return;
  const kept = (): void => {
    shelved.bytes = undefined;
  };
  const failed = (cause: unknown): void =>
    report(streamer, `${nameChunk(live, shelved)} could not be stored, and stays in memory`, cause);
  try {
    const result = store.set(shelved.key, shelved.bytes);
    if (!(result instanceof Promise)) return kept();
    const writing: Promise<unknown> = result.then(kept, failed).then(() => writes.delete(writing));
    writes.add(writing);
  } catch (cause) {
    failed(cause);
  }
}

/** Bytes end in their own checksum, so a checksum of them all would be a constant. */
const CHECKSUM_BYTES = 4;

/** Notes the bytes of a chunk that is leaving. Each version has a key of its own, so that older saves keep theirs. */
export function shelve(live: Live, { x, y }: Point, bytes: Uint8Array): Shelved {
  const checksum = (crc32.buf(bytes.subarray(0, -CHECKSUM_BYTES)) >>> 0).toString(36);
  const key = [x / live.chunkSize, y / live.chunkSize, live.sim.tick, checksum].join("_");
  const shelved = { x, y, key, bytes };
  streamOf(live).shelved.set(keyOf(chunksOf(live), shelved), shelved);
  return shelved;
}
