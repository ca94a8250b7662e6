/** The part of streaming that a save holds: where the viewers are, and which chunks have been stored. */
import { arrayOf, arrayTypeOf, objectWith, optional, orNull, rule, text } from "../../base/checks.ts";
import type { Point } from "../../grid/grid.ts";
import type { Circle } from "../../simulation/storage/tiles.ts";
import { chunksOf, keyOf } from "../chunks/chunks.ts";
import { chunkCells } from "../chunks/lifecycle.ts";
import { type Feature, type Live, stateOf } from "../live.ts";
import type { SavePart } from "../save_part.ts";
import { viewerRule } from "./reach.ts";

/** A chunk that has been stored, by its first cell. */
export interface Shelved extends Point {
  /** Its key in the store, which is made from its place and its bytes. */
  readonly key: string;
  /** Its bytes, until a store has them. */
  bytes?: Uint8Array;
}

/** What a save holds of a stream. */
export interface SavedStream {
  /** Tells one landscape from another. */
  landscape: string | null;
  /** The `lockstepTerms` of the world that last streamed it. They are part of the hash. */
  terms?: string;
  /** In world units. */
  viewers: readonly Circle[];
  shelved: Shelved[];
}

/** A world's stream. The stored chunks are by `keyOf`. */
export type StreamState = Omit<SavedStream, "shelved"> & { readonly shelved: Map<number, Shelved> };

const STREAM: Feature<StreamState> = {
  create: () => ({ landscape: null, viewers: [], shelved: new Map() }),
  hashed: ({ chunkSize }, { terms }) => terms && `${chunkSize} ${terms}`,
};

/** A world's stream. */
export const streamOf = (live: Live): StreamState => stateOf(live, STREAM);

/** That of a world that has never streamed. */
export const NO_STREAM: SavedStream = { landscape: null, viewers: [], shelved: [] };

/** A key may become the name of a file, so a save must not be able to make it a path. */
const KEY = rule("the key of a chunk", (value) => typeof value === "string" && /^[\w-]+$/.test(value));
const BYTES = rule("bytes", (value) => arrayTypeOf(value) === "Uint8Array");

/** A stream in a save. */
export const STREAM_PART: SavePart<SavedStream> = {
  save: (live) => ({ ...streamOf(live), shelved: [...streamOf(live).shelved.values()] }),
  load(live, packed, reader): void {
    const saved = reader.unpacked("stream", packed);
    const shelved = arrayOf(objectWith({ key: KEY, bytes: optional(BYTES) }));
    const viewers = arrayOf(viewerRule(live));
    objectWith({ landscape: orNull(text), terms: optional(text), viewers, shelved })("stream", saved);
    const state = Object.assign(streamOf(live), {
      landscape: saved.landscape,
      terms: live.host.chore ? live.host.lockstepTerms : saved.terms,
      viewers: saved.viewers,
    });
    for (const { x, y, key, bytes } of saved.shelved) {
      chunkCells(live)("a stored chunk", { x, y, columns: 1, rows: 1 });
      state.shelved.set(keyOf(chunksOf(live), { x, y }), { x, y, key, bytes });
    }
  },
};
