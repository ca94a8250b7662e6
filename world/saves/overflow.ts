/**
 * The chunks of a save that do not fit in the world that loads it, which may have less memory, or more to keep for each cell.
 * They come back as if they had just been stored.
 */
import { arrayOf } from "../../base/checks.ts";
import { complete } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import { blockKey, blocksOf, positionsIn } from "../../grid/rect.ts";
import { NOT_IN_FORMAT_1 } from "../../saves/cells.ts";
import { type SaveReader, SaveWriter } from "../../saves/container.ts";
import { reserve } from "../../simulation/storage/arena.ts";
import { tileBytesOf } from "../../simulation/storage/tiles.ts";
import { chunkCells } from "../chunks/lifecycle.ts";
import { publisherOf } from "../chunks/publish.ts";
import { readChunk, type SavedChunk, unpackChunk } from "../chunks/saved.ts";
import type { Live } from "../live.ts";
import { finishFile } from "../streaming/chunk_file.ts";
import { streamOf } from "../streaming/state.ts";
import type { StoredChunk } from "../streaming/store_chunk.ts";
import { shelve } from "../streaming/supply.ts";
import type { WorldSave } from "./parts.ts";

/** The places of the chunks that a save's waiting changes take away, which must be there to be taken. */
function placesInQueue({ queue }: WorldSave): Set<number> {
  const leaving = Array.isArray(queue)
    ? queue.filter((change) => ["removeChunk", "storeChunk"].includes(change?.kind))
    : [];
  return new Set(leaving.map(({ data }) => blockKey(Object(data).x, Object(data).y)));
}

/** Sorts a save's chunks into those that there is room for and the rest. The first that it has are the first to fit. */
export function sortOut(live: Live, saved: WorldSave): Record<"fitting" | "left", SavedChunk[]> {
  const { sim } = live;
  arrayOf(chunkCells(live))("chunks", saved.chunks);
  publisherOf(live);
  const room = Math.floor((sim.arena.limit - sim.arena.top) / tileBytesOf(sim));
  const named = placesInQueue(saved);
  const rankOf = ({ x, y }: SavedChunk): number => named.has(blockKey(x, y)) ? 0 : 1;
  const tiles = new Set<number>();
  const left = new Set<SavedChunk>();
  for (const chunk of saved.chunks.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const keys = Array.from(positionsIn(blocksOf(chunk, sim.layout)), ([x, y]) => blockKey(x, y));
    if (tiles.size + keys.filter((key) => !tiles.has(key)).length > room) left.add(chunk);
    else for (const key of keys) tiles.add(key);
  }
  reserve(sim.arena, tiles.size * tileBytesOf(sim));
  return { fitting: saved.chunks.filter((chunk) => !left.has(chunk)), left: [...left] };
}

/** The grains of ground and of water on some chunks. */
export interface Held {
  ground: bigint;
  water: number;
}

/** Checks the chunks that are left out, and counts what they hold as loaded, so that the save's ledgers can be held to it. */
export function countAsLoaded(live: Live, reader: SaveReader, left: readonly SavedChunk[]): Held {
  const held = { ground: 0n, water: 0 };
  for (const saved of left) {
    const { grains, layers } = readChunk(live, reader, saved);
    let ground = 0;
    for (let i = 0; i < grains.length; i++) {
      if (grains[i] !== VOID) ground += grains[i] + layers.sediment![i];
      held.water += layers.water![i];
    }
    held.ground += BigInt(ground);
  }
  live.sim.ledger.loaded += held.ground;
  live.sim.water.loaded += held.water;
  return held;
}

function bytesOf(live: Live, reader: SaveReader, saved: SavedChunk): Uint8Array {
  const { x, y, columns, rows, grains, layers } = complete(unpackChunk(live, reader, saved));
  const lacking = NOT_IN_FORMAT_1.map((name) => [name, new Int32Array(grains.length)]);
  const planes = { ...Object.fromEntries(lacking), ...layers };
  const shown = saved.shown === undefined ? undefined : reader.plane("shown", saved.shown);
  const cells = { x, y, columns, rows, bed: grains, layers: planes, shown };
  return complete(finishFile(live, new SaveWriter("chunk", 4 * grains.length * Object.keys(planes).length), cells));
}

/** Once the rest of a save has been loaded, stores the chunks that were left out. A stream keeps its own, so it returns none. */
export function storeLeft(live: Live, reader: SaveReader, left: readonly SavedChunk[], held: Held): StoredChunk[] {
  const { sim, chunkSize } = live;
  sim.ledger.unloaded += held.ground;
  sim.water.unloaded -= held.water;
  return left.flatMap((saved) => {
    const bytes = bytesOf(live, reader, saved);
    if (streamOf(live).landscape === null) {
      return [{ x: saved.x / chunkSize, y: saved.y / chunkSize, bytes, ready: Promise.resolve(bytes) }];
    }
    shelve(live, saved, bytes);
    return [];
  });
}
