/** Taking a chunk out of a world with all its state, and putting it back. */
import { VOID } from "../grid/fixed_point.ts";
import type { Rect } from "../grid/rect.ts";
import { complete, type Work } from "../base/work.ts";
import { saveCells, type SavedCells, unpackCells } from "../saves/cells.ts";
import { asBytes, checkSave, contentOf, type Packed, planeOf, SaveWriter } from "../saves/container.ts";
import { sweepsFor } from "../simulation/simulation.ts";
import { extrasOf } from "../simulation/layers.ts";
import {
  checkFree,
  chunkOf,
  createChunkEntity,
  type Fetched,
  keyOf,
  makeRoom,
  type Outline,
  pendingTick,
} from "./chunks.ts";
import { type ChunkRecord, type Engine, engineOf } from "./engine.ts";
import { despawn } from "./entities.ts";
import { tickOf, type Timing } from "./queue.ts";
import type { Carved } from "./river_carving.ts";

/** A chunk that has left a world, or is about to. `restoreChunk` takes it at once. */
export interface StoredChunk {
  /** Counted in chunks. */
  readonly x: number;
  readonly y: number;
  /** Its state, from when its removal has taken effect. */
  readonly bytes: Uint8Array | undefined;
  readonly ready: Promise<Uint8Array>;
}

/** A chunk in a save. */
export interface SavedChunk extends SavedCells {
  /** The heights that it shows, if it has absent cells. */
  readonly shown?: Packed;
}

interface ChunkSave extends SavedChunk {
  readonly lattice: Record<string, number>;
  readonly carved: Carved;
}

/** What is known of a stored chunk before its bytes are. */
const leaving = new WeakMap<StoredChunk, { chunk: ChunkRecord; engine: Engine; ticket: number }>();

/** A chunk fits only a world in which its cells and grains mean the same. */
const latticeOf = ({ sim: { physics }, chunkSize, origin }: Engine): Record<string, number> => ({
  chunkSize,
  cellSize: physics.cellSize,
  verticalScale: physics.verticalScale,
  "origin.x": origin.x,
  "origin.y": origin.y,
});

export function* saveChunk({ sim, spare }: Engine, chunk: ChunkRecord, writer: SaveWriter): Work<SavedChunk> {
  return {
    ...yield* saveCells(sim, chunk, { writer, spare }),
    ...chunk.absent && { shown: writer.add(chunk.arrays[0]) },
  };
}

/** What a saved chunk shows until it is published. */
export function outlineOf(bytes: Uint8Array, saved: SavedChunk, grains?: Int32Array): Outline {
  const { x, y, columns, rows, shown } = saved;
  return {
    x,
    y,
    columns,
    rows,
    grains,
    ...shown &&
      {
        heights: planeOf<Float32Array>(bytes, shown),
        absent: Uint8Array.from(grains!, (height) => +(height === VOID)),
      },
  };
}

/** Removes a chunk's entity, and keeps its state when the removal takes effect. */
export function store(
  engine: Engine,
  chunk: ChunkRecord,
  { tick, ticket }: { tick: number; ticket: number },
): StoredChunk {
  let resolve: (bytes: Uint8Array) => void, reject: (error: Error) => void;
  const ready = new Promise<Uint8Array>((...settle) => [resolve, reject] = settle);
  // A game that never awaits it must not be stopped by its rejection.
  ready.catch(() => {});
  const stored = {
    x: chunk.x / engine.chunkSize,
    y: chunk.y / engine.chunkSize,
    bytes: undefined as Uint8Array | undefined,
    ready,
  };
  function* save(): Work {
    const writer = new SaveWriter("chunk", 5 * engine.sim.fields.length * chunk.columns * chunk.rows);
    const carved = {
      before: engine.riverCount,
      except: engine.rivers.filter(({ stepsLeft }) => stepsLeft > 0).map(({ serial }) => serial),
    };
    const content: ChunkSave = { ...yield* saveChunk(engine, chunk, writer), lattice: latticeOf(engine), carved };
    resolve(stored.bytes = yield* writer.finish(content));
    leaving.delete(stored);
  }
  leaving.set(stored, { chunk, engine, ticket });
  chunk.leavesAt = tick;
  chunk.storing = {
    ticket,
    save,
    abandon: () => reject(new Error(`a save was loaded before chunk (${stored.x}, ${stored.y}) was stored`)),
  };
  despawn(engine.world, chunk.eid);
  return stored;
}

/** Removes a chunk as `removeChunk` does, and saves its ground, water and masks within the frame budget. */
export function storeChunk(erosion: object, eid: number, timing?: Timing): StoredChunk {
  const engine = engineOf(erosion), chunk = chunkOf(engine, eid);
  return store(engine, chunk, { tick: tickOf(engine, timing, pendingTick(engine, chunk)), ticket: engine.nextId++ });
}

function checkedSave(engine: Engine, bytes: Uint8Array): ChunkSave {
  complete(checkSave(bytes, "chunk"));
  const saved = contentOf<ChunkSave>(bytes);
  for (const [name, own] of Object.entries(latticeOf(engine))) {
    if (saved.lattice[name] !== own) {
      throw new RangeError(`the chunk was saved with ${name} ${saved.lattice[name]}, but this world's is ${own}`);
    }
  }
  return saved;
}

/** Puts a stored chunk back where it was, from what `storeChunk` returned or from its bytes, and returns its new id. */
export function restoreChunk(
  erosion: object,
  stored: Pick<StoredChunk, "bytes"> | Uint8Array | ArrayBuffer,
  timing?: Timing,
): number {
  const engine = engineOf(erosion),
    handle = typeof stored === "object" && stored && "bytes" in stored ? stored as StoredChunk : undefined;
  const early = handle && leaving.get(handle);
  if (early && (early.engine !== engine || !engine.pending.has(keyOf(engine, early.chunk)))) {
    throw new RangeError(
      `chunk (${handle!.x}, ${handle!.y}) has not been stored: it is of another world, or a save was loaded first`,
    );
  }
  const bytes = early ? undefined : asBytes((handle ? handle.bytes : stored) as Uint8Array).slice();
  const saved = bytes && checkedSave(engine, bytes), place: Rect = saved ?? early!.chunk;
  checkFree(engine, place);
  const tick = tickOf(engine, timing, pendingTick(engine, place)), { x, y, columns, rows } = place;
  makeRoom(engine, place);
  if (saved) sweepsFor(engine.sim, engine.sim.physics, extrasOf(saved));
  engine.placed = true;
  const outline = saved
    ? outlineOf(bytes, saved, planeOf(bytes, saved.bed))
    : { x, y, columns, rows, heights: early!.chunk.arrays[0], absent: early!.chunk.absent };
  function* fetch(): Work<Fetched> {
    const source = bytes ?? handle!.bytes!, content = contentOf<ChunkSave>(source);
    return { ground: yield* unpackCells(source, content, engine.spare), carved: content.carved };
  }
  const record = {
    kind: "restore" as const,
    ticket: early?.ticket,
    get bytes(): Uint8Array | undefined {
      return bytes ?? handle!.bytes;
    },
  };
  return createChunkEntity(engine, outline, { tick, fetch, record });
}
