/** Moves a floating thing with the water that the chunks show. */
import { blockKey } from "../../grid/rect.ts";
import { HEIGHTS, VELOCITY_X, VELOCITY_Y, WATER } from "../../processes/view.ts";
import { chunksOf } from "../chunks/chunks.ts";
import type { Live } from "../live.ts";
import { latticeOf } from "../placement.ts";
import { shownCell } from "./surface.ts";

/** In cell widths. */
const USUAL_DRAFT = 0.01;
/** A step is at most this many cells long, so that it jumps no wall, and a turn has at most this many steps. */
const LONGEST_STEP = 0.5;
const MOST_STEPS = 16;
const SAMPLED = [HEIGHTS, WATER, VELOCITY_X, VELOCITY_Y];

/** Gives a function that carries an entity with `Floating` for some ticks. */
export function carrierOf(live: Live): (eid: number, ticks: number) => void {
  const { Floating } = live.host.registry.components;
  const { cellSize, verticalScale } = live.sim.physics;
  const { origin } = latticeOf(live);
  const chunks = chunksOf(live);
  const allowForWalls = live.sim.extras.includes("wall") ? chunks.hooks.structures?.allowFor : undefined;
  /** By view. */
  const found = new Float64Array(Math.max(...SAMPLED) + 1);

  /** Fills `found` for a position, from the triangle of the mesh that holds it. */
  function sample(x: number, y: number): void {
    const u = (x - origin.x) / cellSize;
    const v = (y - origin.y) / cellSize;
    const i = Math.floor(u);
    const j = Math.floor(v);
    const far = u - i + v - j > 1 ? 1 : 0;
    const east = far ? 1 - v + j : u - i;
    const south = far ? 1 - u + i : v - j;
    const own = 1 - east - south;
    const chunk = chunks.byKey.get(blockKey(Math.floor(i / chunks.size), Math.floor(j / chunks.size)));
    const isInside = chunk && !chunk.absent && i + 1 - chunk.x < chunk.columns && j + 1 - chunk.y < chunk.rows;
    for (let k = 0; k < SAMPLED.length; k++) {
      const view = SAMPLED[k];
      if (isInside) {
        const { columns, arrays: { [view]: values } } = chunk;
        const at = (j - chunk.y) * columns + i - chunk.x;
        found[view] = own * values[at + far * (columns + 1)] + east * values[at + 1] + south * values[at + columns];
      } else {
        found[view] = own * shownCell(chunks, view, i + far, j + far) + east * shownCell(chunks, view, i + 1, j) +
          south * shownCell(chunks, view, i, j + 1);
      }
    }
    allowForWalls?.({ x, y }, found);
  }

  return (eid, ticks) => {
    const draft = Floating.draft[eid] ?? USUAL_DRAFT * cellSize / verticalScale;
    let x = Floating.x[eid];
    let y = Floating.y[eid];
    sample(x, y);
    for (let steps = 0, left = ticks; left > 0 && found[WATER] > draft && steps < MOST_STEPS; steps++) {
      const speed = Math.abs(found[VELOCITY_X]) + Math.abs(found[VELOCITY_Y]);
      const time = Math.min(left, LONGEST_STEP * cellSize / speed);
      x += time * found[VELOCITY_X];
      y += time * found[VELOCITY_Y];
      left -= time;
      if (left > 0) sample(x, y);
    }
    const floats = found[WATER] > draft;
    Floating.aground[eid] = floats ? 0 : 1;
    Floating.velocityX[eid] = floats ? found[VELOCITY_X] : 0;
    Floating.velocityY[eid] = floats ? found[VELOCITY_Y] : 0;
    if (!Number.isNaN(found[HEIGHTS])) Floating.height[eid] = found[HEIGHTS] + (floats ? found[WATER] - draft : 0);
    if (!Number.isFinite(x + y)) return;
    Floating.x[eid] = x;
    Floating.y[eid] = y;
  };
}
