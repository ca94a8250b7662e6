/** Chunks in a save: of a whole world, or of one that is stored. */
import { checkArray, count, objectWith, optional, seed } from "../../base/checks.ts";
import { complete, type Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import { HEIGHTS } from "../../processes/view.ts";
import { checkCells, saveCells, type SavedCells, type Spare, unpackCells } from "../../saves/cells.ts";
import type { Packed, SaveReader, SaveWriter } from "../../saves/container.ts";
import { updateEdges } from "../../simulation/frontier/edges.ts";
import { seaInGrains } from "../../simulation/storage/cells.ts";
import { placeGround } from "../../simulation/storage/ground.ts";
import { absentIn, checkGround, type Ground } from "../../simulation/storage/terrain.ts";
import { type Feature, type Live, stateOf } from "../live.ts";
import { settlePlacement } from "../placement.ts";
import type { SavePart } from "../save_part.ts";
import { type ChunkRecord, chunksOf, type Past, pastOf } from "./chunks.ts";
import { checkFree, chunkCells, createChunk, markLoaded, type Outline } from "./lifecycle.ts";

/** A chunk in a save. */
export interface SavedChunk extends SavedCells, Partial<Past> {
  /** The heights that it shows, if it has absent cells. */
  readonly shown?: Packed;
}

/** Arrays to unpack into: one set for work in the queue, and one for calls, which may come between its slices. */
const SPARES: Feature<Record<"queue" | "calls", Spare>> = { create: () => ({ queue: new Map(), calls: new Map() }) };

/** Adds a loaded chunk to a save, between ticks. */
export function* saveChunk(live: Live, chunk: ChunkRecord, writer: SaveWriter): Work<SavedChunk> {
  const spare = stateOf(live, SPARES).queue;
  const cells = { ...yield* saveCells(live.sim, chunk, { writer, spare }), ...pastOf(chunk) };
  return chunk.absent ? { ...cells, shown: writer.add(chunk.arrays[HEIGHTS]) } : cells;
}

/** The ground of a saved chunk that has been checked. It lasts until the queue next needs to unpack one. */
export function* unpackChunk(live: Live, reader: SaveReader, saved: SavedChunk): Work<Ground> {
  return openToSea(
    live,
    reader,
    yield* unpackCells(reader, saved, { ...live.sim.model, spare: stateOf(live, SPARES).queue }),
  );
}

/** Format 1 did not mark where the sea goes on past the edge. Cells that have no rim are looked at afresh for that. */
function openToSea({ sim }: Live, { version }: SaveReader, ground: Ground): Ground {
  if (version !== 1) return ground;
  const sea = seaInGrains(sim);
  for (let i = 0; i < ground.grains.length; i++) if (ground.grains[i] < sea) ground.layers.rim![i] = VOID;
  return ground;
}

/** Checks a saved chunk. Returns its ground and what it shows, which last until the next call. */
export function readChunk(live: Live, reader: SaveReader, saved: SavedChunk): Ground & Outline {
  chunkCells(live)("chunk", saved);
  checkCells(saved, reader, live.sim.model);
  return unpackAndCheck(live, reader, saved);
}

/** What a saved chunk that is known to be sound shows, until the next call. */
export const readOutline = (live: Live, reader: SaveReader, saved: SavedChunk): Outline =>
  unpackAndCheck(live, reader, { ...saved, layers: {} });

function unpackAndCheck(live: Live, reader: SaveReader, saved: SavedChunk): Ground & Outline {
  const ground = complete(unpackCells(reader, saved, { ...live.sim.model, spare: stateOf(live, SPARES).calls }));
  checkGround(ground, live.sim.model);
  const heights = saved.shown === undefined ? undefined : reader.plane<Float32Array>("shown", saved.shown);
  if (heights) checkArray("shown", heights, [Float32Array, ground.grains.length]);
  return { ...ground, heights, absent: absentIn(ground.grains) };
}

/** The loaded chunks of a world. Their places have been checked by the time that it loads them. */
export const CHUNKS_PART: SavePart<SavedChunk[]> = {
  save: (live, writer) =>
    Array.from(chunksOf(live).loaded.values(), (chunk) => complete(saveChunk(live, chunk, writer))),
  load(live, saved, reader): void {
    const { sim } = live;
    if (saved.length > 0) settlePlacement(live);
    const chunks = saved.map((one) => {
      checkFree(live, one);
      const ground = readChunk(live, reader, one);
      complete(placeGround(sim, openToSea(live, reader, ground)));
      objectWith({ freshPools: optional(count), freshLayers: optional(seed) })("chunk", one);
      return Object.assign(createChunk(live, ground), pastOf({ ...one, edited: one.edited !== false }));
    });
    for (const chunk of chunks) complete(updateEdges(sim, chunk));
    for (const chunk of chunks) markLoaded(live, chunk);
  },
};
