/** Applies a stroke to the simulation, between ticks. */
import { inSlices, type Work } from "../../base/work.ts";
import { grown } from "../../grid/rect.ts";
import { type Extra, water } from "../../processes/state.ts";
import { findWalls } from "../../simulation/frontier/edges.ts";
import { type Simulation, useExtras } from "../../simulation/simulation.ts";
import {
  addWaterAt,
  type CellVisitor,
  driftAt,
  eachGroundCell,
  floorUnder,
  indexIn,
  setDrift,
  toField,
} from "../../simulation/storage/cells.ts";
import { extrasOf } from "../../simulation/storage/layers.ts";
import { commit, partsOf } from "../../simulation/storage/tiles.ts";
import { displacedBy, pushAside } from "./displace.ts";
import { type Moved, moveMaterial, noneMoved } from "./materials.ts";
import { type HeightAt, heightsIn, NO_HEIGHTS, type Stroke } from "./stroke.ts";

/** The extra fields that a stroke brings into use. */
export function extrasFor({ target, isSandy }: Stroke): Extra[] {
  return extrasOf({ sand: isSandy || undefined, [target]: true });
}

/** The heights in and around a stroke as they are now. */
function* heightsUnder(sim: Simulation, stroke: Stroke): Work<HeightAt> {
  const rect = grown(stroke.rect, 1);
  const heights = new Float64Array(rect.columns * rect.rows);
  yield* inSlices(heights.length, (from, to) => heights.fill(NaN, from, to));
  for (const part of partsOf(sim, rect)) {
    yield* eachGroundCell(sim, part, (i, j, at) => {
      heights[(j - rect.y) * rect.columns + i - rect.x] = sim.arena.ints[at];
    });
  }
  return heightsIn(heights, rect);
}

function* changeCells(sim: Simulation, { rect }: Stroke, change: CellVisitor): Work {
  for (const part of partsOf(sim, rect)) {
    yield* eachGroundCell(sim, part, change);
    commit(sim, part.tile);
  }
}

function* moveGround(sim: Simulation, stroke: Stroke, moved: Moved): Work {
  const heightAt = stroke.looksAround ? yield* heightsUnder(sim, stroke) : NO_HEIGHTS;
  const toWater = toField(sim, water);
  const displaced = new Map<number, number>();
  let added = 0;
  yield* changeCells(sim, stroke, (i, j, at) => {
    const before = sim.arena.ints[at];
    const floor = floorUnder(sim, at);
    const baseline = before - driftAt(sim, at);
    const rise = moveMaterial(sim, at, { stroke, height: stroke.valueAt(i, j, before, heightAt), moved });
    // Ground that loads later gets the edit on its uneroded heights, and so does the baseline.
    if (!stroke.looksAround && !stroke.material) {
      setDrift(sim, at, before + rise - stroke.valueAt(i, j, baseline, heightAt));
    }
    const grains = displacedBy(floorUnder(sim, at) - floor, sim.arena.floats[at + toWater]);
    if (grains > 0) displaced.set(at, grains);
    added += rise;
  });
  sim.ledger.edited += BigInt(added);
  if (displaced.size > 0) yield* pushAside(sim, stroke.rect, displaced);
  yield* findWalls(sim, stroke.rect);
}

/** Applies a stroke to whatever ground is loaded under it, and adds the grains that it moves to `moved`. */
export function* applyStroke(sim: Simulation, stroke: Stroke, moved: Moved = noneMoved()): Work {
  const { target, valueAt } = stroke;
  yield* useExtras(sim, extrasFor(stroke));
  if (target === "bed") return yield* moveGround(sim, stroke, moved);
  if (target === "water") {
    return yield* changeCells(sim, stroke, (i, j, at) => {
      sim.water.edits += addWaterAt(sim, at, valueAt(i, j, 0, NO_HEIGHTS));
    });
  }
  const { field } = sim.model.layers[target];
  yield* changeCells(sim, stroke, (i, j, at) => {
    const { floats } = sim.arena;
    const cell = indexIn(sim, at, field);
    // Adding 0 turns -0 into 0, which the hash would tell apart.
    floats[cell] = valueAt(i, j, floats[cell], NO_HEIGHTS) + 0;
  });
}
