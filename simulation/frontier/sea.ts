/**
 * The sea comes in from the edge of the ground, at the cells whose `rim` is `SEA`, and reaches only where it can flow. This
 * keeps those cells right when the sea's level changes.
 */
import type { Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import { SEA } from "../../processes/water/border.ts";
import { rim, water } from "../../processes/state.ts";
import { eachGroundCell, seaInGrains, toField } from "../storage/cells.ts";
import { updateEdges } from "./edges.ts";
import type { Physics } from "../../processes/options.ts";
import { setPhysics, type Simulation } from "../simulation.ts";
import { commit, type Part, type Tile } from "../storage/tiles.ts";
import { waterOn } from "../ledgers/water.ts";

const allOf = (tile: Tile): Part => ({ ...tile.bounds, tile });
const borderTiles = ({ list }: Simulation): Tile[] => list.filter(({ border }) => border);

/** Fills the cells of a part that lie below the sea's level up to it. `updateEdges` then works out their rims afresh. */
export function flood(sim: Simulation, part: Part): Work {
  const sea = seaInGrains(sim);
  const toWater = toField(sim, water);
  const toRim = toField(sim, rim);
  return eachGroundCell(sim, part, (_i, _j, at) => {
    const { ints, floats } = sim.arena;
    if (ints[at] >= sea) return;
    floats[at + toWater] = sea - ints[at];
    ints[at + toRim] = VOID;
  });
}

/** Sets the rim of each cell at the edge, from what it was and the cell's height. */
function* changeRims(sim: Simulation, change: (rim: number, height: number) => number): Work {
  const toRim = toField(sim, rim);
  for (const tile of borderTiles(sim)) {
    yield* eachGroundCell(sim, allOf(tile), (_i, _j, at) => {
      const { ints } = sim.arena;
      if (ints[at + toRim] !== VOID) ints[at + toRim] = change(ints[at + toRim], ints[at]);
    });
    yield* updateEdges(sim, tile.bounds);
  }
}

/** A sea that was below the whole edge comes in where it is at least this share as deep as at the lowest cell there. */
const INLET = 0.75;

/** The height of the lowest cell at the edge of the ground, or `-Infinity` if the sea already has a way in. */
function* lowestEdge(sim: Simulation): Work<number> {
  const toRim = toField(sim, rim);
  let lowest = Infinity;
  for (const tile of borderTiles(sim)) {
    yield* eachGroundCell(sim, allOf(tile), (_i, _j, at) => {
      const { ints } = sim.arena;
      if (ints[at + toRim] !== VOID) lowest = Math.min(lowest, ints[at + toRim] === SEA ? -Infinity : ints[at]);
    });
    if (lowest === -Infinity) break;
  }
  return lowest;
}

/** Lets in a sea that has risen from below the whole edge. */
function* letIn(sim: Simulation, before: number): Work {
  // Once some ground has left or paused, the edge that remains may lie behind a dike.
  if (sim.ledger.unloaded !== 0n || sim.activeArea) return;
  const lowest = yield* lowestEdge(sim);
  const sea = seaInGrains(sim);
  if (lowest < before || lowest >= sea) return;
  yield* changeRims(sim, (rim, height) => sea - height >= INLET * (sea - lowest) ? SEA : rim);
}

/** Changes the physics of a simulation that may have ground, between ticks. */
export function* changePhysics(sim: Simulation, physics: Physics): Work {
  const hadSea = sim.physics.seaLevel !== null;
  const before = seaInGrains(sim);
  setPhysics(sim, physics);
  const sea = seaInGrains(sim);
  if (sea === before) return;
  if (physics.seaLevel === null) return yield* changeRims(sim, (rim) => rim === SEA ? VOID : rim);
  if (!hadSea) {
    // A new sea is there at once, as it is for ground that is first loaded.
    for (const tile of sim.list) {
      sim.water.sea -= waterOn(sim, allOf(tile));
      yield* flood(sim, allOf(tile));
      sim.water.sea += waterOn(sim, allOf(tile));
      commit(sim, tile);
    }
    for (const tile of borderTiles(sim)) yield* updateEdges(sim, tile.bounds);
  } else if (sea > before) yield* letIn(sim, before);
}
