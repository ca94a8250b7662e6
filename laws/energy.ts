/** The energy of a world's water, from its state. Lengths are in grains, and time in ticks. */
import { complete } from "../base/work.ts";
import { GRAINS_PER_CELL } from "../grid/fixed_point.ts";
import type { ErosionHandle } from "../mod.ts";
import { settingsOf } from "../processes/model.ts";
import { flux, water } from "../processes/state.ts";
import { GAIN, TIME_LAPSE_GAIN, weightOf } from "../processes/water/flux.ts";
import { PIPES } from "../processes/water/pipes.ts";
import { groundAt } from "../simulation/frontier/sides.ts";
import type { Simulation } from "../simulation/simulation.ts";
import { type CellVisitor, eachGroundCell, floorUnder, toField } from "../simulation/storage/cells.ts";
import { settled } from "../world/ticking/ticks.ts";

/** Energy is counted from this far below zero, so that water which leaves always takes some with it. */
const DATUM = 64 * GRAINS_PER_CELL;

function eachRunningCell(sim: Simulation, each: CellVisitor): void {
  for (const tile of sim.list) if (!tile.paused) complete(eachGroundCell(sim, { ...tile.bounds, tile }, each));
}

/** The running water at one moment. Energies are over gravity. */
export interface Energy {
  potential: number;
  kinetic: number;
  /** Cell by cell. */
  readonly depths: number[];
  readonly floors: number[];
}

/** The most work that the ground can have done on the water between two moments, by slumping into it or silting up under it. */
export function liftBetween(before: Energy, after: Energy): number {
  const lifts = before.floors.map((floor, i) =>
    Math.max(0, after.floors[i] - floor) * Math.max(before.depths[i], after.depths[i])
  );
  return lifts.reduce((sum, lift) => sum + lift, 0);
}

/** The energy of the running water's height and of its motion. */
export function energyOf(erosion: ErosionHandle): Energy {
  const { sim } = settled(erosion);
  const { floats } = sim.arena;
  const { gravity } = settingsOf(sim.physics);
  const depthAt = (at: number): number => floats[at + toField(sim, water)];

  /** What a pipe's flow gains for each grain of drop. A pipe holds at least what went through it. */
  function pushBetween(here: number, there: number, flow: number): number {
    if (sim.physics.secondsPerTick === null) return TIME_LAPSE_GAIN;
    const floors = [here, there].map((at) => floorUnder(sim, at));
    const surface = Math.max(floors[0] + depthAt(here), floors[1] + depthAt(there));
    return Math.min(GAIN, gravity! * Math.max(Math.abs(flow), surface - Math.max(...floors)));
  }

  const energy: Energy = { potential: 0, kinetic: 0, depths: [], floors: [] };
  eachRunningCell(sim, (x, y, at) => {
    energy.depths.push(depthAt(at));
    energy.floors.push(floorUnder(sim, at));
    energy.potential += depthAt(at) * (DATUM + floorUnder(sim, at) + depthAt(at) / 2);
    for (const [i, pipe] of PIPES.entries()) {
      const flow = floats[at + toField(sim, flux[i])];
      const there = flow === 0 ? undefined : groundAt(sim, { x: x + pipe.dx, y: y + pipe.dy });
      if (there !== undefined) energy.kinetic += flow * flow / (2 * weightOf(pipe) * pushBetween(at, there, flow));
    }
  });
  return energy;
}
