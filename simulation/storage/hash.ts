import { VOID } from "../../grid/fixed_point.ts";
import { stir } from "../../grid/noise.ts";
import { BASIC_FIELDS, bed, EXTRA } from "../../processes/state.ts";
import type { Simulation } from "../simulation.ts";
import { toFieldOf } from "./cells.ts";
import { indexOf } from "./tiles.ts";

/**
 * 16 hex digits from every bit of every ground cell, the tick and some text. Each cell is hashed with its place in the world and
 * the results are added, so the order of the tiles does not matter.
 */
export function hashState(sim: Simulation, text: string): string {
  const { arena: { ints }, anchor } = sim;
  const fields = sim.fields.filter((field) => field !== EXTRA.baseline);
  const everyField = [...BASIC_FIELDS, ...Object.values(EXTRA), ...sim.model.addedFields];
  const salts = fields.map((field) => everyField.indexOf(field));
  let high = stir(1, sim.tick);
  let low = stir(2, sim.tick);
  for (let i = 0; i < text.length; i++) {
    high = stir(high, text.charCodeAt(i));
    low = stir(low, high);
  }
  for (const tile of sim.list) {
    const { x, y, columns, rows } = tile.bounds;
    const offsets = fields.map((field) => toFieldOf(sim, tile, field));
    for (let row = y; row < y + rows; row++) {
      const start = indexOf(sim, { tile, x, y: row }, bed);
      const place = stir(3, anchor.y + row);
      for (let i = 0; i < columns; i++) {
        if (ints[start + i] === VOID) continue;
        let cell = stir(place, anchor.x + x + i);
        for (let field = 0; field < offsets.length; field++) {
          const bits = ints[start + i + offsets[field]];
          // Passing over zeros keeps a field that is not in use out of the hash.
          if (bits === 0) continue;
          cell = stir(cell + salts[field] | 0, bits);
          low = low + Math.imul(cell, cell >>> 16 | 1) | 0;
        }
        high = high + cell | 0;
      }
    }
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}
