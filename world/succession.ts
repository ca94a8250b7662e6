/** After a load or a rewind, each entity takes over from the one that stood for the same thing, so the game's components stay. */
import { union } from "../grid/rect.ts";
import { narrowChanged } from "./chunks/changed.ts";
import { CHUNK_TYPE, type ChunkRecord } from "./chunks/chunks.ts";
import { differenceOf } from "./chunks/difference.ts";
import { allCellsOf, giveComponents } from "./chunks/lifecycle.ts";
import { handOver } from "./entities.ts";
import type { Live } from "./live.ts";

/** Has a chunk show itself in the arrays that the game already holds, and leaves `Changed` only where they differ. */
function takeOver(live: Live, chunk: ChunkRecord, forerunner: ChunkRecord): void {
  const hasSameHoles = `${chunk.absent}` === `${forerunner.absent}` &&
    chunk.neighbours.length === forerunner.neighbours.length;
  const cells = hasSameHoles ? differenceOf(forerunner.arrays, chunk.arrays, chunk) : allCellsOf(chunk);
  for (const [view, array] of forerunner.arrays.entries()) array.set(chunk.arrays[view]);
  chunk.arrays = forerunner.arrays;
  giveComponents(live, chunk);
  narrowChanged(live, chunk, union(cells, forerunner.changed));
}

/** Gives the new entities of a world the ids of those that have been retired from it, or from the world that it replaces. */
export function succeed(from: Live, to: Live): void {
  handOver(from.entities, to.entities, (heir, forerunner) => {
    if (heir.type === CHUNK_TYPE) takeOver(to, heir as ChunkRecord, forerunner as ChunkRecord);
  });
}
