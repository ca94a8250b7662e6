/** Measures a live world: the world stands still while its heights are copied, and goes on while they are measured. */
import { inSlices, type Work } from "../../base/work.ts";

import { copyCells, intersection } from "../../grid/rect.ts";
import type { WetGrid } from "../../referee/land.ts";
import { checkMeasureOptions, type MeasureOptions, measuring } from "../../referee/measure.ts";
import { readViews } from "../../simulation/storage/read.ts";
import { chunksOf, loadedBounds } from "../chunks/chunks.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import type { Live } from "../live.ts";
import { type Measurement, type MeasureRequest, refereeOf } from "./reports.ts";

/** Measuring takes about 45 bytes a cell, gaps between chunks included. */
const MOST_CELLS = 2 ** 26;
const STRIP_ROWS = 16;
const FILL_CELLS = 32768;

function* copyHeights(live: Live): Work<WetGrid> {
  const { sim } = live;
  const chunks = chunksOf(live);
  const rect = loadedBounds(chunks);
  const { columns, rows } = rect;
  if (columns * rows > MOST_CELLS) {
    throw new RangeError(
      `the loaded chunks span ${columns} by ${rows} cells, past the limit of ${MOST_CELLS} to measure`,
    );
  }
  const heights = new Float32Array(columns * rows);
  const absent = new Uint8Array(columns * rows);
  const stripHeights = new Float32Array(STRIP_ROWS * sim.layout.columns);
  const water = new Float32Array(columns * rows);
  const stripWater = new Float32Array(stripHeights.length);
  const allPresent = new Uint8Array(stripHeights.length);
  yield* inSlices(absent.length, (from, to) => absent.fill(1, from, to), FILL_CELLS);
  for (const chunk of chunks.loaded.values()) {
    for (const part of chunk.parts) {
      for (let y = part.y; y < part.y + part.rows; y += STRIP_ROWS) {
        const strip = intersection(part, { ...part, y, rows: STRIP_ROWS });
        readViews(sim, strip, { heights: stripHeights, water: stripWater });
        copyCells([stripWater, strip], [water, rect]);
        copyCells([stripHeights, strip], [heights, rect]);
        copyCells([allPresent, strip], [absent, rect]);
        yield;
      }
    }
    if (chunk.absent) copyCells([chunk.absent, chunk], [absent, rect]);
  }
  return { columns, rows, cellSize: sim.physics.cellSize, heights, water, absent };
}

/**
 * Asks the referee system for `measureTerrain` of the loaded chunks, within the frame budget. `verticalScale` and
 * `seaLevel` default to the world's. The answer comes some frames later, and is also left in `erosion.measurement`.
 */
export function requestMeasure(erosion: ErosionHandle, options: MeasureOptions = {}): Promise<Measurement> {
  const referee = refereeOf(liveOf(erosion));
  const given = checkMeasureOptions(options);
  return new Promise((resolve, reject) => {
    let work: Work;
    // A failure, such as a want of memory, ends the request and not the game's frame.
    function* measure(grid: WetGrid, tick: number, options: MeasureOptions): Work {
      try {
        referee.measurement = { ...yield* measuring(grid, options), tick };
        resolve(referee.measurement);
      } catch (error) {
        reject(error);
      }
    }
    function* snapshot(live: Live): Work {
      const { verticalScale, seaLevel } = live.sim.physics;
      try {
        work = measure(yield* copyHeights(live), live.sim.tick, { verticalScale, seaLevel, ...given });
        request.isCopied = true;
      } catch (error) {
        referee.requests.shift();
        reject(error);
      }
    }
    function slice(live: Live): void {
      if (!request.isCopied) live.ticking.reading = snapshot(live);
      else if (work.next().done) referee.requests.shift();
    }
    const abandon = (): void => reject(new Error("the world was disposed of before it was measured"));
    const request: MeasureRequest = { isCopied: false, slice, abandon };
    referee.requests.push(request);
  });
}
