/**
 * Takes back what an edit did. Ground may have moved since: a heap slumps, and a pit silts up. What has gone from the edit's own
 * cells is not taken from them again, but from the cells of its rectangle that have gained since, as far as they have.
 */
import type { Work } from "../../base/work.ts";
import { HEIGHT_LIMIT } from "../../grid/fixed_point.ts";
import { clamp } from "../../grid/math.ts";
import { type Simulation, useExtras } from "../../simulation/simulation.ts";
import { addWaterAt, driftAt, indexIn, setDrift } from "../../simulation/storage/cells.ts";
import { extrasOf } from "../../simulation/storage/layers.ts";
import { commit, partsOf, wordsOf } from "../../simulation/storage/tiles.ts";
import { applyStroke } from "./apply.ts";
import { eachCellOf, type Trace } from "./traces.ts";

/** The grains to take from each cell, or if negative to give it: of what the edit left there, and of what has strayed there. */
type Removal = Record<"left" | "strayed", Float64Array>;

function* removalOf(sim: Simulation, trace: Trace, raised: ArrayLike<number>): Work<Removal> {
  const left = new Float64Array(raised.length);
  const strayed = new Float64Array(raised.length);
  const heaps = { gone: 0, found: 0 };
  const pits = { gone: 0, found: 0 };
  const totalsFor = (grains: number): typeof heaps => grains > 0 ? heaps : pits;
  yield* eachCellOf(sim, trace, (at, cell) => {
    const since = driftAt(sim, at) - (trace.drift?.[cell] ?? NaN) || 0;
    const gone = clamp(-since, Math.min(0, raised[cell]), Math.max(0, raised[cell]));
    left[cell] = raised[cell] - gone;
    strayed[cell] = since + gone;
    totalsFor(gone).gone += gone;
    totalsFor(strayed[cell]).found += strayed[cell];
  });
  yield* eachCellOf(sim, trace, (_at, cell) => {
    const { gone, found } = totalsFor(strayed[cell]);
    if (strayed[cell] !== 0) strayed[cell] = Math.trunc(strayed[cell] * Math.min(1, gone / found));
  });
  return { left, strayed };
}

/** What each cell of a layer is to hold, once `takenFrom` has been taken from it. */
function* valuesLess(sim: Simulation, trace: Trace, name: string, takenFrom: (cell: number) => number): Work<Layer> {
  const { field, stored } = sim.model.layers[name];
  const values = new Float64Array(trace.columns * trace.rows);
  yield* eachCellOf(sim, trace, (at, cell) => {
    values[cell] = clamp(wordsOf(sim, field)[indexIn(sim, at, field)] - takenFrom(cell), ...stored);
  });
  return { name, values };
}

interface Layer {
  readonly name: string;
  readonly values: Float64Array;
}

function writeLayer(sim: Simulation, trace: Trace, { name, values }: Layer): Work {
  const { field } = sim.model.layers[name];
  return eachCellOf(sim, trace, (at, cell) => {
    // Adding 0 turns -0 into 0, which the hash would tell apart.
    wordsOf(sim, field)[indexIn(sim, at, field)] = values[cell] + 0;
  });
}

function* takeBackGround(sim: Simulation, trace: Trace, raised: ArrayLike<number>): Work {
  const { left, strayed } = yield* removalOf(sim, trace, raised);
  const leftOf = (name: "deposits" | "wear", cell: number): number =>
    Math.round((trace.added[name]?.[cell] ?? 0) * (raised[cell] === 0 ? 1 : left[cell] / raised[cell]));
  // Moving the ground changes its deposits and its wear, so what they are to be is worked out first.
  const loose = yield* valuesLess(sim, trace, "deposits", (i) => leftOf("deposits", i) + Math.max(0, strayed[i]));
  const worn = yield* valuesLess(sim, trace, "wear", (i) => leftOf("wear", i) - Math.min(0, strayed[i]));
  const valueAt = (i: number, j: number, old: number): number => {
    const cell = (j - trace.y) * trace.columns + i - trace.x;
    return clamp(old - left[cell] - strayed[cell], -HEIGHT_LIMIT, HEIGHT_LIMIT);
  };
  yield* applyStroke(sim, { rect: trace, target: "bed", valueAt });
  // The slumping that has been made up for no longer counts as drift, so the next edit of a stroke is not let off for it too.
  yield* eachCellOf(sim, trace, (at, i) => setDrift(sim, at, driftAt(sim, at) + raised[i] - left[i] - strayed[i]));
  yield* writeLayer(sim, trace, loose);
  yield* writeLayer(sim, trace, worn);
}

/** Takes away what a trace added, and leaves what has happened since. */
export function* takeBack(sim: Simulation, trace: Trace): Work {
  const { bed: raised, water: poured, deposits: _, wear: _wear, ...painted } = trace.added;
  yield* useExtras(sim, extrasOf(painted));
  if (raised) yield* takeBackGround(sim, trace, raised);
  if (poured) {
    yield* eachCellOf(sim, trace, (at, cell) => {
      sim.water.edits += addWaterAt(sim, at, -poured[cell]);
    });
  }
  for (const [name, added] of Object.entries(painted)) {
    yield* writeLayer(sim, trace, yield* valuesLess(sim, trace, name, (cell) => added[cell]));
  }
  for (const { tile } of partsOf(sim, trace)) commit(sim, tile);
}
