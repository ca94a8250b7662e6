/** Applies an edit to the state, between ticks. */
import { VOID } from "../grid/fixed_point.ts";
import { grown } from "../grid/rect.ts";
import { eachRow } from "../grid/resample.ts";
import type { Work } from "../base/work.ts";
import { bed, EXTRA, type Extra, water } from "../kernels/state.ts";
import type { Stroke } from "./brush.ts";
import { addWaterAt, setGround, toField } from "./cells.ts";
import { type Simulation, useExtras } from "./simulation.ts";
import { commit, indexOf, type Part, partsOf } from "./tiles.ts";

export const extrasFor = ({ target }: Stroke): Extra[] => target === "bed" || target === "water" ? [] : [target];

/** Calls `each` with every ground cell of a part and its index in `bed`. */
function eachCell(sim: Simulation, part: Part, each: (i: number, j: number, at: number) => void): Work {
  const first = indexOf(sim, part, bed);
  return eachRow(part, (row) => {
    for (let i = 0, at = first + row * sim.layout.stride; i < part.columns; i++, at++) {
      if (sim.arena.ints[at] !== VOID) each(part.x + i, part.y + row, at);
    }
  }, 1024);
}

/** The heights in and around a stroke as they are now. */
function* heightsUnder(sim: Simulation, stroke: Stroke): Work<(i: number, j: number) => number> {
  const rect = grown(stroke.rect, 1), heights = new Float64Array(stroke.looksAround ? rect.columns * rect.rows : 0);
  // They are stored above zero, so that the cells which are never written read as no ground.
  for (const part of stroke.looksAround ? partsOf(sim, rect) : []) {
    yield* eachCell(
      sim,
      part,
      (i, j, at) => heights[(j - rect.y) * rect.columns + i - rect.x] = sim.arena.ints[at] + VOID,
    );
  }
  return (i, j) => (heights[(j - rect.y) * rect.columns + i - rect.x] || NaN) - VOID;
}

export function* applyStroke(sim: Simulation, stroke: Stroke): Work {
  const { target, valueAt } = stroke, { arena } = sim, heightAt = yield* heightsUnder(sim, stroke);
  useExtras(sim, extrasFor(stroke));
  const step = toField(sim, target === "bed" ? bed : target === "water" ? water : EXTRA[target]);
  for (const part of partsOf(sim, stroke.rect)) {
    let added = 0;
    yield* eachCell(sim, part, (i, j, at) => {
      if (target === "bed") added += setGround(sim, at, valueAt(i, j, arena.ints[at], heightAt));
      else if (target === "water") addWaterAt(sim, at, valueAt(i, j, 0, heightAt));
      else arena.floats[at + step] = valueAt(i, j, arena.floats[at + step], heightAt) + 0;
    });
    sim.ledger.edited += BigInt(added);
    commit(sim, part.tile);
  }
}
