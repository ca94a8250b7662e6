/** What the ground is made of at a point. */
import { GRAINS_PER_CELL } from "../../grid/fixed_point.ts";
import { water } from "../../processes/state.ts";
import { toField } from "../../simulation/storage/cells.ts";
import { groundAt as indexAt } from "../../simulation/frontier/sides.ts";
import { grainOf } from "../../processes/options.ts";
import type { Material } from "../edits/edit.ts";
import { coverAt } from "../edits/materials.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import { inCells, latticeOf } from "../placement.ts";

/** The ground of one cell. Depths are in height units. */
export interface GroundKind {
  /** What lies on top. */
  readonly material: Material;
  /** The depth of sand and other loose ground. */
  readonly sand: number;
  /** The depth of the soil below that. Then comes rock. */
  readonly soil: number;
  /** From 0 for dry, to 1 under running water. Ground under the usual rain is in between. */
  readonly wetness: number;
}

/** In grains: a thinner layer does not count as the top one, and ground under this much water is soaked. */
const THINNEST = GRAINS_PER_CELL / 100;
const SOAKED = GRAINS_PER_CELL / 500;

/** The ground of the cell nearest a position, as the simulation has it now; or `undefined` where none is loaded. */
export function groundAt(erosion: ErosionHandle, x: number, y: number): GroundKind | undefined {
  const live = liveOf(erosion);
  const { sim } = live;
  const cell = inCells({ x, y }, latticeOf(live));
  const at = indexAt(sim, { x: Math.round(cell.x), y: Math.round(cell.y) });
  if (at === undefined) return undefined;
  const { sand, soil } = coverAt(sim, at);
  const grain = grainOf(sim.physics);
  const below = soil >= THINNEST ? "soil" : "rock";
  return {
    material: sand >= THINNEST ? "sand" : below,
    sand: sand * grain,
    soil: soil * grain,
    wetness: Math.sqrt(Math.min(1, sim.arena.floats[at + toField(sim, water)] / SOAKED)),
  };
}
