/** Applies a stroke to the simulation, between ticks. */
import { inSlices, type Work } from "../../base/work.ts";
import { VOID } from "../../grid/fixed_point.ts";
import { grown } from "../../grid/rect.ts";
import { eachRow } from "../../grid/resample.ts";
import { bed, type Extra } from "../../kernels/state.ts";
import { addWaterAt, setGround, toField } from "../../simulation/cells.ts";
import { LAYERS } from "../../simulation/layers.ts";
import { type Simulation, useExtras } from "../../simulation/simulation.ts";
import { commit, indexOf, type Part, partsOf } from "../../simulation/tiles.ts";
import { type HeightAt, heightsIn, NO_HEIGHTS, type Stroke } from "./stroke.ts";

/** A slice of an edit covers about this many cells. */
export const EDIT_SLICE_CELLS = 1024;

/** The extra fields that a stroke brings into use. */
export const extrasFor = ({ target }: Stroke): Extra[] => target === "bed" || target === "water" ? [] : [target];

/** Calls `each` with every ground cell of a part and its index in `bed`. */
function eachCell(sim: Simulation, part: Part, each: (i: number, j: number, at: number) => void): Work {
  const first = indexOf(sim, part, bed);
  return eachRow(part, (row) => {
    for (let i = 0, at = first + row * sim.layout.stride; i < part.columns; i++, at++) {
      if (sim.arena.ints[at] !== VOID) each(part.x + i, part.y + row, at);
    }
  }, EDIT_SLICE_CELLS);
}

/** The heights in and around a stroke as they are now. */
function* heightsUnder(sim: Simulation, stroke: Stroke): Work<HeightAt> {
  const rect = grown(stroke.rect, 1);
  const heights = new Float64Array(rect.columns * rect.rows);
  yield* inSlices(heights.length, (from, to) => heights.fill(NaN, from, to));
  for (const part of partsOf(sim, rect)) {
    yield* eachCell(sim, part, (i, j, at) => {
      heights[(j - rect.y) * rect.columns + i - rect.x] = sim.arena.ints[at];
    });
  }
  return heightsIn(heights, rect);
}

/** Changes one cell, and returns the grains of ground that it added. */
function editorOf(
  sim: Simulation,
  { target, valueAt }: Stroke,
  heightAt: HeightAt,
): (i: number, j: number, at: number) => number {
  const { arena } = sim;
  if (target === "bed") return (i, j, at) => setGround(sim, at, valueAt(i, j, arena.ints[at], heightAt));
  const toMask = toField(sim, LAYERS[target].field);
  return (i, j, at) => {
    // Adding 0 turns -0 into 0, which the hash would tell apart.
    if (target === "water") addWaterAt(sim, at, valueAt(i, j, 0, heightAt));
    else arena.floats[at + toMask] = valueAt(i, j, arena.floats[at + toMask], heightAt) + 0;
    return 0;
  };
}

/** Applies a stroke to whatever ground is loaded under it. */
export function* applyStroke(sim: Simulation, stroke: Stroke): Work {
  useExtras(sim, extrasFor(stroke));
  const edit = editorOf(sim, stroke, stroke.looksAround ? yield* heightsUnder(sim, stroke) : NO_HEIGHTS);
  for (const part of partsOf(sim, stroke.rect)) {
    let added = 0;
    yield* eachCell(sim, part, (i, j, at) => {
      added += edit(i, j, at);
    });
    sim.ledger.edited += BigInt(added);
    commit(sim, part.tile);
  }
}
