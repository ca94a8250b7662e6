/** Shows an edit in a game's arrays while it waits in the queue. None of this is state. */
import { complete, type Work } from "../../base/work.ts";
import { fromGrains, toGrains } from "../../grid/fixed_point.ts";
import { grown, intersection, overlaps, type Rect } from "../../grid/rect.ts";
import { eachRow } from "../../grid/resample.ts";
import { HEIGHTS, WATER } from "../../processes/view.ts";
import { SLICE_CELLS } from "../../simulation/storage/cells.ts";
import { markChanged } from "../chunks/changed.ts";
import { type ChunkRecord, chunksIn, chunksOf, SHOW_AGAIN } from "../chunks/chunks.ts";
import { isPublishing, publisherOf } from "../chunks/publish.ts";
import { type Feature, type Live, stateOf } from "../live.ts";
import { displacedBy } from "./displace.ts";
import { canvasOf, type Edit } from "./edit.ts";
import { type HeightAt, heightsIn, NO_HEIGHTS, type Stroke, strokeOf } from "./stroke.ts";

/** An edit that the chunks show early. */
export interface Preview {
  readonly edit: Edit;
  stroke: Stroke;
  /** The simulation's `version` once it has taken effect. */
  appliedAt: number;
}

/** Arrays with a chunk's shape, in the order of `VIEWS`: its own, or those that it is about to show. */
interface Canvas {
  readonly chunk: ChunkRecord;
  readonly arrays: readonly Float32Array[];
}

/** The heights in grains that a canvas and its neighbours show in a rectangle. */
function* heightsShown({ chunk, arrays }: Canvas, rect: Rect, grain: number): Work<HeightAt> {
  const grains = new Float64Array(rect.columns * rect.rows).fill(NaN);
  for (const holder of [chunk, ...chunk.neighbours].filter((holder) => overlaps(holder, rect))) {
    const heights = holder === chunk ? arrays[HEIGHTS] : holder.arrays[HEIGHTS];
    const cells = intersection(holder, rect);
    yield* eachRow(cells, (row) => {
      const from = (cells.y + row - holder.y) * holder.columns + cells.x - holder.x;
      const to = (cells.y + row - rect.y) * rect.columns + cells.x - rect.x;
      for (let i = 0; i < cells.columns; i++) {
        if (!holder.absent?.[from + i]) grains[to + i] = toGrains(heights[from + i], grain);
      }
    });
  }
  return heightsIn(grains, rect);
}

function* paint(live: Live, canvas: Canvas, stroke: Stroke): Work {
  const { grain, layers } = canvasOf(live);
  const layer = layers[stroke.target];
  const values = canvas.arrays[live.sim.views.indexOf(stroke.target)];
  const { chunk, arrays: { [HEIGHTS]: heights, [WATER]: water } } = canvas;
  const cells = intersection(stroke.rect, chunk);
  const heightAt = stroke.looksAround ? yield* heightsShown(canvas, grown(cells, 1), grain) : NO_HEIGHTS;
  const paintCell = (i: number, j: number, at: number): void => {
    if (values) {
      values[at] = layer.kind === "mask"
        ? stroke.valueAt(i, j, values[at] - layer.usual, heightAt) + layer.usual
        : Math.max(0, values[at] + stroke.valueAt(i, j, 0, heightAt) * grain);
      return;
    }
    const old = toGrains(heights[at], grain);
    const height = stroke.valueAt(i, j, old, heightAt);
    if (height === old) return;
    heights[at] = fromGrains(height, grain);
    water[at] -= displacedBy(height - old, water[at] / grain) * grain;
  };
  yield* eachRow(cells, (row) => {
    const j = cells.y + row;
    for (let i = cells.x, at = (j - chunk.y) * chunk.columns + i - chunk.x; i < cells.x + cells.columns; i++, at++) {
      if (!chunk.absent?.[at]) paintCell(i, j, at);
    }
  }, SLICE_CELLS);
}

/** Forgets the previews that every round from now on will find in the state. */
function prune(live: Live, previews: Set<Preview>): void {
  const { version } = publisherOf(live);
  for (const preview of previews) if (preview.appliedAt <= version) previews.delete(preview);
}

/** Paints the edits that some version of the state lacks. It takes in those that are made between its slices, too. */
function* paintAll(live: Live, canvas: Canvas, version: number): Work {
  const previews = stateOf(live, PREVIEWS);
  prune(live, previews);
  for (const { stroke, appliedAt } of previews) {
    if (appliedAt > version && overlaps(stroke.rect, canvas.chunk)) yield* paint(live, canvas, stroke);
  }
}

/** The previews, in the order that they were made. */
const PREVIEWS: Feature<Set<Preview>> = {
  create(live): Set<Preview> {
    const previews = new Set<Preview>();
    chunksOf(live).hooks.previews = (chunk, arrays, version) =>
      previews.size > 0 ? paintAll(live, { chunk, arrays }, version) : undefined;
    return previews;
  },
  placed(live, previews): void {
    for (const preview of previews) preview.stroke = strokeOf(preview.edit, canvasOf(live));
  },
};

/** Shows an edit to the ground, the water or a process's layer at once. */
export function startPreview(live: Live, edit: Edit, stroke: Stroke): Preview {
  const preview = { edit, stroke, appliedAt: Infinity };
  stateOf(live, PREVIEWS).add(preview);
  for (const chunk of chunksIn(chunksOf(live), stroke.rect)) {
    const cells = intersection(stroke.rect, chunk);
    complete(paint(live, { chunk, arrays: chunk.arrays }, stroke));
    markChanged(live, chunk, { ...cells, x: cells.x - chunk.x, y: cells.y - chunk.y });
  }
  return preview;
}

/** Notes that a previewed edit has taken effect. */
export function endPreview(live: Live, preview: Preview): void {
  // What was shown may be more than what happened, if some of the ground was not yet loaded.
  for (const chunk of chunksIn(chunksOf(live), preview.stroke.rect)) chunk.shownAt = SHOW_AGAIN;
  live.sim.version++;
  preview.appliedAt = live.sim.version;
  // Only snapshots from before now can still lack it.
  if (!publisherOf(live).snapshots || !isPublishing(live)) stateOf(live, PREVIEWS).delete(preview);
}

/** Stops showing every edit early. */
export function dropPreviews(live: Live): void {
  for (const { stroke } of stateOf(live, PREVIEWS)) {
    for (const chunk of chunksIn(chunksOf(live), stroke.rect)) chunk.shownAt = SHOW_AGAIN;
    live.sim.version++;
  }
  stateOf(live, PREVIEWS).clear();
}
