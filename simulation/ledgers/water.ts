/** Accounts for all water, by measuring the cells afresh. Water is held in floats, so unlike the ground's it is not exact. */
import { totalAt } from "../../kernels/emit/layout.ts";
import { water } from "../../processes/state.ts";
import type { Simulation } from "../simulation.ts";
import { indexOf, type Part, type Tile, type Tiles } from "../storage/tiles.ts";

/** What has brought water to a world since it began, as volumes. Each is negative if it has taken more than it brought. */
export interface WaterTerms {
  /** The world's own rain. */
  rain: number;
  /** Springs, storms and the springs of rivers. */
  sources: number;
  /** Drains. */
  drains: number;
  /** Edits of the kind `"water"`, and their undoing. */
  edits: number;
  /** Evaporation, and the last traces of films. */
  evaporation: number;
  /** What the sea has given at the edge of the ground, or when it first came. */
  sea: number;
  /** What has spilled over an open edge of the running ground: off the map, or into land that is paused or not loaded. */
  border: number;
  /** Rivers that enter from such land, and what arriving water gains in taking the level of its neighbours. */
  frontier: number;
  /** What chunks have brought with them. */
  loaded: number;
  /** What chunks have taken away. */
  unloaded: number;
}

/** Where a world's water has come from and gone. Volumes are in height units times square world units. */
export interface WaterLedger extends WaterTerms {
  /** In a world that has `processes`: what each has added, less what it took, by its name. */
  processes?: Record<string, number>;
  /** On the loaded ground now. */
  held: number;
  /** The sum of the terms that are positive. */
  passed: number;
  /** `held`, less the sum of the terms. It is rounding, and within a thousandth of `passed`. */
  error: number;
}

/** The grains of water on a part. */
export function waterOn(tiles: Tiles, part: Part): number {
  const { floats } = tiles.arena;
  let total = 0;
  for (let row = 0, first = indexOf(tiles, part, water); row < part.rows; row++, first += tiles.layout.stride) {
    for (let at = first; at < first + part.columns; at++) total += floats[at];
  }
  return total;
}

/** The grains of water on all of the ground. */
export const waterHeld = (tiles: Tiles): number =>
  tiles.list.reduce((sum, tile) => sum + waterOn(tiles, { ...tile.bounds, tile }), 0);

/** The terms that a simulation holds, with what some of its tiles have counted added to them. */
export function withMeters(
  { arena, layout, model, water }: Simulation,
  tiles: readonly Tile[],
): Record<string, number> {
  const totals = { ...water };
  for (const { address } of tiles) {
    for (const term of model.terms.water) totals[term] += arena.doubles[(address + totalAt(layout, term)) / 8];
  }
  return totals;
}

/** The ledger, between ticks. `unit` is the volume of a grain. */
export function countWater(sim: Simulation, unit: number): WaterLedger {
  const totals = withMeters(sim, sim.list);
  const held = unit * waterHeld(sim);
  let passed = 0;
  let error = held;
  for (const term in totals) {
    totals[term] *= unit;
    passed += Math.max(0, totals[term]);
    error -= totals[term];
  }
  const ofProcesses = sim.model.accounts?.("water", totals);
  for (const term of sim.model.added.flatMap(({ terms }) => terms?.water ?? [])) delete totals[term];
  return { held, ...totals as unknown as WaterTerms, ...ofProcesses, passed, error };
}
