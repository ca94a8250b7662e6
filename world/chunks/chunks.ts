/** The state of a world's chunks. Their entities come and go at once, and their ground follows through the queue. */
import type { Work } from "../../base/work.ts";
import type { Point } from "../../grid/grid.ts";
import { blockKey, blocksNear, blocksOf, NOWHERE, overlaps, positionsIn, type Rect, union } from "../../grid/rect.ts";
import type { Masks } from "../../simulation/storage/layers.ts";
import type { Part } from "../../simulation/storage/tiles.ts";
import { type Entity, recordOf } from "../entities.ts";
import { type Feature, type Live, stateOf } from "../live.ts";

/** A chunk. As a rectangle it is its cells; (0, 0) is the first cell of chunk (0, 0). */
export interface ChunkRecord extends Entity, Readonly<Rect> {
  /** Its place in `Chunks.list`, until it is gone. */
  slot: number;
  /** The game's arrays, in the order of the simulation's `views`. */
  arrays: readonly Float32Array[];
  /** The masks that it shows. */
  readonly masks: Masks;
  readonly absent?: Uint8Array;
  /** Whether it holds something of the game's, which its generator would not make again. */
  edited: boolean;
  /** If it has come straight from a landscape: a measure of the water that it came with. See streaming/leaving.ts. */
  freshPools?: number;
  /** And a checksum of what it came with in the layers of the game's processes. */
  freshLayers?: number;
  /** The chunks around it. */
  neighbours: ChunkRecord[];
  /** The keys of the tiles for which it has had memory set aside, until it is loaded. */
  reserved: readonly number[];
  /** Where its cells are in the simulation, once it is loaded. */
  parts: Part[];
  /** The simulation's `version` when it was loaded. */
  loadedAt: number;
  /** The same for when its arrays were last brought up to date. It is `SHOW_AGAIN` if they are known to be wrong. */
  shownAt: number;
  /** While it has `Changed`: the cells that did, counted from its first, and the last frame in which it is to have it. */
  changed: Rect;
  changedUntil: number;
}

/** What a chunk remembers of its past, beside its cells. */
export type Past = Pick<ChunkRecord, "edited" | "freshPools" | "freshLayers">;

/** A chunk's past. */
export const pastOf = ({ edited, freshPools, freshLayers }: Past): Past => ({ edited, freshPools, freshLayers });

/** A `shownAt` that has a chunk published whatever has changed. */
export const SHOW_AGAIN = -1;

/** The `type` of a chunk's entity. */
export const CHUNK_TYPE = "chunk";

/** Which rivers some ground has had carved into it: by their serials, those before one, with some exceptions. */
export interface Carved {
  readonly before: number;
  readonly except: readonly number[];
}

/** Ground that no river has been carved into. */
export const UNCARVED: Carved = { before: 0, except: [] };

/** Where other features join in the life of a chunk. Each is set when its feature is first used. */
export interface ChunkHooks {
  rivers?: {
    /** Its entity has been made. */
    readonly added: (chunk: ChunkRecord) => void;
    /** Its ground has been loaded. */
    readonly loaded: (chunk: ChunkRecord, carved?: Carved) => Work;
    /** What ground that is loaded now has had. */
    readonly carved: () => Carved;
  };
  edits?: {
    /** Its ground has been loaded, and its rivers carved. */
    readonly loaded: (chunk: ChunkRecord, isRestored: boolean) => Work;
    /** It has been removed, and not stored. */
    readonly removed: (chunk: ChunkRecord) => void;
  };
  structures?: {
    /** Raises them on ground that has been loaded. */
    readonly loaded: (chunk: ChunkRecord) => Work;
    /** Takes from the water, among the values that the views show at a position, what a structure fills. */
    readonly allowFor: (position: Point, views: Float64Array) => void;
  };
  /** Adds the edits that are being previewed to arrays that show some `version` of the state, if any cover the chunk. */
  previews?: (chunk: ChunkRecord, arrays: readonly Float32Array[], version: number) => Work | undefined;
}

/** A world's chunks. The maps are by `keyOf`. */
export interface Chunks {
  readonly size: number;
  /** Those that have an entity. */
  readonly list: ChunkRecord[];
  readonly byKey: Map<number, ChunkRecord>;
  /** Those whose ground is in the simulation, and the rectangle around them if that is known. */
  readonly loaded: Map<number, ChunkRecord>;
  loadedBounds?: Rect;
  /** For places with loads or unloads in the queue: how many, and the tick of the last. */
  readonly pending: Map<number, { count: number; tick: number }>;
  /** Keys of the tiles that the loads in the queue need. */
  readonly reserved: Set<number>;
  /** Those that have `Changed`. */
  readonly flagged: Set<ChunkRecord>;
  hooks: ChunkHooks;
}

const CHUNKS: Feature<Chunks> = {
  outlivesRewind: true,
  create: ({ chunkSize }) => ({
    size: chunkSize,
    list: [],
    byKey: new Map(),
    loaded: new Map(),
    pending: new Map(),
    reserved: new Set(),
    flagged: new Set(),
    hooks: {},
  }),
  broughtForward(_, { pending }): void {
    for (const place of pending.values()) place.tick = 0;
  },
};

/** A world's chunks. */
export const chunksOf = (live: Live): Chunks => stateOf(live, CHUNKS);

/** The chunk that an entity is. Throws if it is none. */
export const chunkOf = (live: Live, eid: number): ChunkRecord => recordOf(live.entities, eid, CHUNK_TYPE);

/** The key of the chunk that starts at a cell. */
export const keyOf = ({ size }: Chunks, { x, y }: Point): number => blockKey(x / size, y / size);

/** Names the chunk that starts at a cell, for an error message. */
export const nameChunk = ({ chunkSize }: Live, { x, y }: Point): string => `chunk (${x / chunkSize}, ${y / chunkSize})`;

/** The chunks with an entity that hold some of a rectangle's cells. */
export function chunksIn(chunks: Chunks, rect: Rect): ChunkRecord[] {
  return blocksNear(chunks, rect, { columns: chunks.size, rows: chunks.size }).filter((chunk) => overlaps(chunk, rect));
}

/** The loaded chunks in whose places some of a rectangle's cells lie. */
export function loadedIn({ loaded, size }: Chunks, rect: Rect): ChunkRecord[] {
  const places = positionsIn(blocksOf(rect, { columns: size, rows: size }));
  return [...places].flatMap(([x, y]) => loaded.get(blockKey(x, y)) ?? []);
}

/** The smallest rectangle that holds the loaded chunks. */
export function loadedBounds(chunks: Chunks): Rect {
  chunks.loadedBounds ??= [...chunks.loaded.values()].reduce(union, NOWHERE);
  return chunks.loadedBounds;
}
