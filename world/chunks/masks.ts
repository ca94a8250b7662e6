/** Keeps the `Masks` component in step. Masks change only when they are painted or loaded, so publishing passes them over. */
import { intersection, isEmpty, type Rect } from "../../grid/rect.ts";
import { LAYERS, type MaskName, MASKS } from "../../simulation/storage/layers.ts";
import { indexOf, partsOf } from "../../simulation/storage/tiles.ts";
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
    const { field, usual } = LAYERS[name];
    const values = masks[name] ??= new Float32Array(chunk.columns * chunk.rows);
    for (const part of isEmpty(cells) ? [] : partsOf(sim, cells)) {
      for (let row = 0, from = indexOf(sim, part, field); row < part.rows; row++, from += sim.layout.stride) {
        const to = (part.y + row - chunk.y) * chunk.columns + part.x - chunk.x;
        for (let i = 0; i < part.columns; i++) values[to + i] = sim.arena.floats[from + i] + usual;
      }
    }
    if (isNew) setComponent(live.entities, chunk, ["Masks", () => masks as Record<MaskName, Float32Array>]);
  }
}
