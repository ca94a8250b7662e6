import { checkOptions, count, flag } from "../base/checks.ts";
import { blocksNear, isEmpty, type Rect } from "../grid/rect.ts";
import type { Work } from "../base/work.ts";
import { checkEdit, type Edit, type Stroke, strokeOf } from "../simulation/brush.ts";
import { applyStroke, extrasFor } from "../simulation/edit.ts";
import { sweepsFor } from "../simulation/simulation.ts";
import { markChanged } from "./changed.ts";
import { type ChunkRecord, type Engine, engineOf, latticeOf } from "./engine.ts";
import { HYDRAULIC } from "./frame.ts";
import { previewStroke } from "./preview.ts";
import { enqueue, tickOf, type Timing } from "./queue.ts";

const chunksIn = (engine: Engine, rect: Rect): ChunkRecord[] =>
  blocksNear(engine, rect, { columns: engine.chunkSize, rows: engine.chunkSize });

function* apply(engine: Engine, stroke: Stroke): Work {
  yield* applyStroke(engine.sim, stroke);
  if (!engine.previews.has(stroke)) return;
  // What was shown may be more than what happened, if some of the ground was not yet loaded.
  for (const chunk of chunksIn(engine, stroke.rect)) chunk.shownAt = -1;
  engine.previews.set(stroke, ++engine.sim.clock);
}

/**
 * Changes the ground, the water or a mask, wherever the edit covers loaded ground. Returns the edit with the tick that it
 * takes effect at, as plain data to send or replay.
 *
 * With `preview`, the chunks' arrays show it at once. That is the default for an edit that names no tick.
 */
export function editTerrain(
  erosion: object,
  edit: Edit,
  options: Timing & { preview?: boolean } = {},
): Edit & { atTick: number } {
  const engine = engineOf(erosion), lattice = latticeOf(engine), checked = checkEdit(edit, lattice);
  const { atTick = checked.atTick, preview = atTick === undefined } = checkOptions(options, {
    atTick: count,
    preview: flag,
  });
  const tick = tickOf(engine, { atTick }), stroke = strokeOf(checked, lattice);
  sweepsFor(engine.sim, engine.sim.physics, extrasFor(stroke));
  engine.placed = true;
  enqueue(engine, {
    tick,
    system: HYDRAULIC,
    work: apply(engine, stroke),
    record: { kind: "edit", edit: checked, preview },
  });
  if (preview && extrasFor(stroke).length === 0) {
    engine.previews.set(stroke, Infinity);
    for (const chunk of chunksIn(engine, stroke.rect)) {
      const cells = previewStroke(engine, stroke, [chunk, chunk.arrays]);
      if (!isEmpty(cells)) markChanged(engine, chunk, cells);
    }
  }
  return { ...structuredClone(checked), atTick: tick };
}
