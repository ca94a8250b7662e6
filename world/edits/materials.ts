/**
 * Sand, soil and rock, in terms of a cell's layers. Sand is its deposits. Soil is what is left of `soilDepth` once its wear
 * is taken away, so dumping soil lowers the wear. Rock is harder the more it is worn, so dumping rock raises it.
 */
import { HEIGHT_LIMIT } from "../../grid/fixed_point.ts";
import { clamp } from "../../grid/math.ts";
import { grainOf } from "../../processes/options.ts";
import { DUMPED_ROCK } from "../../processes/sediment/rock.ts";
import { deposits, EXTRA, wear } from "../../processes/state.ts";
import type { Simulation } from "../../simulation/simulation.ts";
import { extraAt, indexIn, setGround, toField } from "../../simulation/storage/cells.ts";
import type { Material } from "./edit.ts";
import type { Stroke } from "./stroke.ts";

/** Grains of each material that have been added; those that have been dug are negative. */
export type Moved = Record<Material, number>;

/** Nothing moved yet. */
export const noneMoved = (): Moved => ({ sand: 0, soil: 0, rock: 0 });

function soilDepthAt(sim: Simulation, at: number): number {
  const hardness = extraAt(sim, at, "hardness");
  return Math.round(Math.min(HEIGHT_LIMIT, sim.physics.soilDepth / grainOf(sim.physics)) * (1 - hardness));
}

/** The grains of sand and of soil on the ground cell at an index of `bed`. */
export function coverAt(sim: Simulation, at: number): Record<"sand" | "soil", number> {
  const { ints } = sim.arena;
  return {
    sand: ints[at + toField(sim, deposits)],
    soil: Math.max(0, soilDepthAt(sim, at) - ints[at + toField(sim, wear)]),
  };
}

function dig(sim: Simulation, at: number, depth: number, { material }: Stroke, moved: Moved): number {
  const { ints } = sim.arena;
  const cover = coverAt(sim, at);
  const most = { sand: cover.sand, soil: cover.sand + cover.soil, rock: Infinity }[material ?? "rock"];
  const dug = -setGround(sim, at, ints[at] - Math.min(depth, most));
  const sand = Math.min(dug, cover.sand);
  const soil = Math.min(dug - sand, cover.soil);
  // A plain edit shapes the land, soil and all. Digging takes the soil away.
  if (material) ints[at + toField(sim, wear)] += soil;
  moved.sand -= sand;
  moved.soil -= soil;
  moved.rock -= dug - sand - soil;
  return -dug;
}

function dump(sim: Simulation, at: number, depth: number, { material }: Stroke, moved: Moved): number {
  const { ints } = sim.arena;
  const [loose, worn] = [at + toField(sim, deposits), at + toField(sim, wear)];
  const [wearBefore, soilDepth] = [ints[worn], soilDepthAt(sim, at)];
  const added = setGround(sim, at, ints[at] + depth);
  moved[material ?? "rock"] += added;
  if (material === "sand") {
    ints[loose] += added;
    ints[worn] = wearBefore;
  } else if (material) {
    // What it buries is no longer loose.
    const buried = Math.min(ints[loose], added);
    ints[loose] -= buried;
    const asRock = Math.min(
      Math.max(wearBefore, soilDepth + DUMPED_ROCK.depth),
      wearBefore + DUMPED_ROCK.perGrain * added,
    );
    const asSoil = Math.min(wearBefore, soilDepth) - added - buried;
    ints[worn] = clamp(material === "rock" ? asRock : asSoil, -2 * HEIGHT_LIMIT, 2 * HEIGHT_LIMIT);
  }
  return added;
}

/** Takes a ground cell to a height, or as far as the stroke's material lets it. Returns the grains that it rose by. */
export function moveMaterial(
  sim: Simulation,
  at: number,
  { stroke, height, moved }: { stroke: Stroke; height: number; moved: Moved },
): number {
  const rise = height - sim.arena.ints[at];
  if (stroke.isSandy) sim.arena.floats[indexIn(sim, at, EXTRA.sand)] = 1;
  if (rise === 0) return 0;
  return (rise > 0 ? dump : dig)(sim, at, Math.abs(rise), stroke, moved);
}
