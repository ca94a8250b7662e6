/** The chunks of a mark, and the return to them. */
import type { Rect } from "../../grid/rect.ts";
import { HEIGHTS } from "../../processes/view.ts";
import { chunksOf, keyOf, type Past, pastOf, SHOW_AGAIN } from "../chunks/chunks.ts";
import { createChunk, markLoaded, type Outline, retireChunk } from "../chunks/lifecycle.ts";
import type { Live } from "../live.ts";

/** A loaded chunk, as a mark has it. */
export type MarkedChunk = Outline & Past;

/** The loaded chunks. */
export function markChunks(live: Live): MarkedChunk[] {
  return Array.from(chunksOf(live).loaded.values(), (chunk) => {
    const { x, y, columns, rows, absent, arrays } = chunk;
    return { x, y, columns, rows, absent, ...pastOf(chunk), heights: absent && arrays[HEIGHTS].slice() };
  });
}

const hasShapeOf = (a: Rect & Pick<Outline, "absent">, b?: MarkedChunk): boolean =>
  a.columns === b?.columns && a.rows === b.rows && a.absent === b.absent;

/** Makes the chunks those of a mark, whose cells the simulation already has. The queue must have been emptied. */
export function rewindChunks(live: Live, marked: readonly MarkedChunk[]): void {
  const chunks = chunksOf(live);
  const wanted = new Map(marked.map((chunk) => [keyOf(chunks, chunk), chunk]));
  for (const chunk of [...chunks.list]) {
    const key = keyOf(chunks, chunk);
    if (chunks.loaded.get(key) !== chunk || !hasShapeOf(chunk, wanted.get(key))) retireChunk(live, chunk, 0);
  }
  for (const set of [chunks.pending, chunks.reserved, chunks.loaded]) set.clear();
  chunks.loadedBounds = undefined;
  for (const [key, outline] of wanted) {
    const chunk = chunks.byKey.get(key) ?? createChunk(live, outline);
    const isNew = chunk.parts.length === 0;
    Object.assign(chunk, pastOf(outline));
    if (!isNew && chunk.parts.every(({ tile }) => live.sim.list[tile.slot] === tile)) chunks.loaded.set(key, chunk);
    else markLoaded(live, chunk);
    if (isNew) chunk.shownAt = SHOW_AGAIN;
  }
}
