/** The options of `streamLandscape`. */
import { callable, flag, notNegative, objectWith, type Rules, size } from "../../base/checks.ts";
import { WORKERS_RULE } from "../../simulation/threads/team.ts";

/** Where changed chunks are kept while they are out of reach. A `Map` is one. A key's bytes never change. */
export interface ChunkStore {
  /** The bytes that were set for a key. */
  get(key: string): Uint8Array | undefined | Promise<Uint8Array | undefined>;
  /** Keeps them. A key is safe as a file's name. If this returns a promise, they count as kept once that resolves. */
  set(key: string, bytes: Uint8Array): unknown;
}

/** How a landscape is streamed. */
export interface StreamOptions {
  /** By default changed chunks stay in memory, and are part of every save. */
  store?: ChunkStore;
  /** Erosion of less than this is not worth storing a chunk for. Default: 1/32 of a cell's width. */
  storeDepth?: number;
  /** Threads that bake. With 0 that is done within the frame's budget. Default 1. */
  workers?: number;
  /** Chunks follow `moveViewers`, at ticks that are the same on every machine, and `Viewer` is not read. */
  lockstep?: boolean;
  /** In lockstep, the ticks from a move to the first load that it causes. Default 30. */
  leadTicks?: number;
  /** Told when a chunk cannot be made, stored or read. The world goes on. Default `console.error`. */
  onError?: (error: Error) => void;
}

/** The rules of `StreamOptions`. */
export const STREAM_RULES: Rules<StreamOptions> = {
  store: objectWith({ get: callable, set: callable }),
  storeDepth: notNegative,
  workers: WORKERS_RULE,
  lockstep: flag,
  leadTicks: size,
  onError: callable,
};
