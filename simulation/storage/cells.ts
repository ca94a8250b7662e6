/** Reads and changes single cells between sweeps, and keeps their other layers in step. */
import type { Work } from "../../base/work.ts";
import { HEIGHT_LIMIT, toGrains, VOID } from "../../grid/fixed_point.ts";
import type { Point } from "../../grid/grid.ts";
import { clamp } from "../../grid/math.ts";
import { blockKey } from "../../grid/rect.ts";
import { eachRow } from "../../grid/resample.ts";
import type { Numeric } from "../../kernels/expression.ts";
import { grainOf } from "../../processes/options.ts";
import { bed, deposits, EXTRA, type Extra, rim, water, wear } from "../../processes/state.ts";
import { DEPTH_LIMIT } from "../../processes/water/evaporation.ts";
import type { Simulation } from "../simulation.ts";
import { blockOf, indexOf, type Part, type Tile, tileOf, wordsOf } from "./tiles.ts";

/** A slice of work on single cells covers about this many. */
export const SLICE_CELLS = 1024;

/** Takes a cell's column and row in the world, and its index in `bed`. */
export type CellVisitor = (i: number, j: number, at: number) => void;

/** Calls `each` with every ground cell of a part. */
export function eachGroundCell(sim: Simulation, part: Part, each: CellVisitor): Work {
  const first = indexOf(sim, part, bed);
  return eachRow(part, (row) => {
    for (let i = 0, at = first + row * sim.layout.stride; i < part.columns; i++, at++) {
      if (sim.arena.ints[at] !== VOID) each(part.x + i, part.y + row, at);
    }
  }, SLICE_CELLS);
}

/** The tile whose block holds cell (x, y), if there is one. The cell itself may have no ground. */
export function tileAt({ byKey, layout }: Simulation, x: number, y: number): Tile | undefined {
  return byKey.get(blockKey(Math.floor(x / layout.columns), Math.floor(y / layout.rows)));
}

/** A field's value at a cell, or NaN if no tile holds it. */
export function valueAt(sim: Simulation, field: Numeric, { x, y }: Point): number {
  const tile = tileAt(sim, x, y);
  return tile ? (field.type === "int" ? sim.arena.ints : sim.arena.floats)[indexOf(sim, { tile, x, y }, field)] : NaN;
}

/** The height of a cell in grains, or NaN if it has no ground. */
export function grainsAt(sim: Simulation, x: number, y: number): number {
  const grains = valueAt(sim, bed, { x, y });
  return grains === VOID ? NaN : grains;
}

/** From a cell's place in the plane of `bed` to its place in that of another resident field. It is the same in every tile. */
export const toField = ({ layout, slots }: Simulation, { name }: Numeric): number =>
  slots.get(name)! * layout.blockBytes / 4;

/** The same for any field, in one tile. */
export const toFieldOf = (sim: Simulation, { address }: Tile, field: Numeric): number =>
  (blockOf(sim, address, field) - address - sim.layout.blocks) / 4;

/** The index in any field of the cell at an index of `bed`. */
export const indexIn = (sim: Simulation, at: number, field: Numeric): number =>
  at + toFieldOf(sim, tileOf(sim, at), field);

/** What an extra field holds at an index of `bed`. That is 0 until it is used. */
export const extraAt = (sim: Simulation, at: number, name: Extra): number =>
  sim.extras.includes(name) ? wordsOf(sim, EXTRA[name])[indexIn(sim, at, EXTRA[name])] : 0;

/** The sea's level in grains. With no sea it is below any ground, so comparisons need no special case. */
export const seaInGrains = ({ physics }: Simulation): number =>
  physics.seaLevel === null ? -VOID : toGrains(physics.seaLevel, grainOf(physics));

/** What the water lies on at an index of `bed`: the ground, or the top of a structure. */
export const floorUnder = (sim: Simulation, at: number): number =>
  Math.max(sim.arena.ints[at], extraAt(sim, at, "wall") - VOID);

/** How far erosion has moved the ground cell at an index of `bed`. For a live world only. */
export const driftAt = (sim: Simulation, at: number): number =>
  sim.arena.ints[at] - sim.arena.ints[at + toField(sim, EXTRA.baseline)] | 0;

/** Sets that, and leaves the ground where it is. */
export function setDrift(sim: Simulation, at: number, drift: number): void {
  sim.arena.ints[at + toField(sim, EXTRA.baseline)] = sim.arena.ints[at] - drift;
}

/**
 * Sets the height of the ground cell at an index of `bed`, and returns how many grains that added. The caller enters
 * those in the ledger and commits the tile. The cell keeps its drift.
 */
export function setGround(sim: Simulation, at: number, grains: number, moveRim: boolean = true): number {
  const { ints } = sim.arena;
  const rims = at + toField(sim, rim);
  const height = clamp(grains, -HEIGHT_LIMIT, HEIGHT_LIMIT);
  const before = ints[at];
  ints[at] = height;
  ints[at + toField(sim, EXTRA.baseline)] += height - before;
  const channel = extraAt(sim, at, "channel");
  if (channel) ints[indexIn(sim, at, EXTRA.channel)] = clamp(channel + height - before, -VOID - HEIGHT_LIMIT, -1);
  const loose = at + toField(sim, deposits);
  if (height < before) ints[loose] = Math.max(0, ints[loose] + height - before);
  // What is built up is fresh, however worn the ground below it was.
  const worn = at + toField(sim, wear);
  if (height > before && ints[worn] > 0) ints[worn] = Math.max(0, ints[worn] + before - height);
  if (moveRim && ints[rims] < VOID) ints[rims] = clamp(ints[rims] + height - before, -HEIGHT_LIMIT, VOID - 1);
  return height - before;
}

/**
 * Adds grains of water to the ground cell at an index of `bed`, or takes them, and returns how many the cell gained. The
 * caller enters those in the ledger, unless they only move, and commits the tile's `WATER_FIELDS`. In real time, water that is
 * taken counts as a fall of the surface, so that it takes its momentum with it.
 */
export function addWaterAt(sim: Simulation, at: number, grains: number): number {
  const { floats } = sim.arena;
  const depth = at + toField(sim, water);
  const before = floats[depth];
  floats[depth] = clamp(before + grains, 0, DEPTH_LIMIT);
  const gained = floats[depth] - before;
  if (gained < 0 && sim.physics.secondsPerTick !== null) floats[at + toField(sim, EXTRA.rise)] += gained;
  return gained;
}
