/** Keeps the `Masks` component in step. Masks change only when they are painted or loaded, so publishing passes them over. */
import { copyCells, intersection, isEmpty, type Rect } from "../../grid/rect.ts";
import { LAYERS, type MaskName, MASKS } from "../../simulation/storage/layers.ts";
import { readLayer } from "../../simulation/storage/read.ts";
import { setComponent } from "../entities.ts";
import type { Live } from "../live.ts";
import type { ChunkRecord } from "./chunks.ts";

/** Reads some of a loaded chunk's cells again, in each mask that the world uses. */
export function showMasks(live: Live, chunk: ChunkRecord, rect: Rect = chunk): void {
  const { sim } = live;
  const { masks } = chunk;
  for (const name of MASKS.filter((name) => sim.extras.includes(name))) {
    const isNew = !masks[name];
    const cells = isNew ? chunk : intersection(chunk, rect);
    masks[name] ??= new Float32Array(chunk.columns * chunk.rows);
    if (!isEmpty(cells)) copyCells([readLayer(sim, cells, LAYERS[name]), cells], [masks[name], chunk]);
    if (isNew) setComponent(live.entities, chunk, ["Masks", () => masks as Record<MaskName, Float32Array>]);
  }
}
