/** Ground that an edit raises in a lake takes the water's place, and the water goes to the cells around. */
import type { Work } from "../../base/work.ts";
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import { grown, type Rect } from "../../grid/rect.ts";
import { water, WATER_FIELDS } from "../../processes/state.ts";
import { addWaterAt, eachGroundCell, toField } from "../../simulation/storage/cells.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { commit, partsOf } from "../../simulation/storage/tiles.ts";

/** Thinner water than this many grains is a film, which rides up with the ground and takes in nothing. */
const FILM = GRAINS_PER_CELL / 512;
/** The water goes at least this many cells beyond the edit. */
const LEAST_MARGIN = 8;

/** The grains of water that ground rising by some pushes out of a cell. They are whole, so that their sum is exact. */
export const displacedBy = (rise: number, depth: number): number =>
  depth > FILM && rise > 0 ? Math.min(rise, Math.floor(depth)) : 0;

/**
 * Takes the water that was displaced from some cells, by their indexes in `bed`, and shares it among the water around in
 * proportion to its depth. If there is too little of that to take it all, the rest stays on top.
 */
export function* pushAside(sim: Simulation, rect: Rect, displaced: ReadonlyMap<number, number>): Work {
  const parts = partsOf(sim, grown(rect, Math.max(LEAST_MARGIN, Math.min(rect.columns, rect.rows) >> 1)));
  const toWater = toField(sim, water);
  const roomAt = (at: number): number => {
    const left = Math.floor(sim.arena.floats[at + toWater]) - (displaced.get(at) ?? 0);
    return left > FILM ? left : 0;
  };
  let volume = 0;
  let room = 0;
  for (const part of parts) {
    yield* eachGroundCell(sim, part, (_i, _j, at) => {
      volume += displaced.get(at) ?? 0;
      room += roomAt(at);
    });
  }
  const moved = Math.min(volume, room);
  if (moved === 0) return;
  for (const part of parts) {
    yield* eachGroundCell(sim, part, (_i, _j, at) => {
      addWaterAt(sim, at, moved * (roomAt(at) / room - (displaced.get(at) ?? 0) / volume));
    });
    commit(sim, part.tile, WATER_FIELDS);
  }
}
