/** Measures a live world: the world stands still while its heights are copied, and goes on while they are measured. */
import type { Grid } from "../grid/grid.ts";
import { copyCells, intersection, NOWHERE, union } from "../grid/rect.ts";
import { inSlices, type Work } from "../base/work.ts";
import { checkMeasureOptions, type MeasureOptions, measuring, type TerrainReport } from "../referee/measure.ts";
import { readViews } from "../simulation/read.ts";
import { type Engine, engineOf } from "./engine.ts";

export interface Measurement extends TerrainReport {
  /** The tick at which the snapshot was taken. */
  readonly tick: number;
}

/** It brings its own work, so that a game that never asks does not bundle the measures. */
export interface MeasureRequest {
  /** Sets `measuring` as it ends. If it is dropped, it can be started again. */
  readonly snapshot: () => Work;
  measuring?: Work;
}

/** Measuring takes about 30 bytes a cell, gaps between chunks included. */
const CELL_LIMIT = 2 ** 26;
const STRIP_ROWS = 16;

function* copyHeights({ sim, loaded }: Engine): Work<Grid> {
  const chunks = [...loaded], { cellSize } = sim.physics;
  const rect = chunks.reduce(union, NOWHERE), { columns, rows } = rect;
  if (columns * rows > CELL_LIMIT) {
    throw new RangeError(
      `the loaded chunks span ${columns} by ${rows} cells, past the limit of ${CELL_LIMIT} to measure`,
    );
  }
  const heights = new Float32Array(columns * rows), absent = new Uint8Array(columns * rows);
  const read = new Float32Array(STRIP_ROWS * sim.layout.columns), present = new Uint8Array(read.length);
  yield* inSlices(absent.length, (from, to) => absent.fill(1, from, to), 32768);
  for (const chunk of chunks) {
    for (const part of chunk.parts) {
      for (let y = part.y; y < part.y + part.rows; y += STRIP_ROWS) {
        const strip = intersection(part, { ...part, y, rows: STRIP_ROWS });
        readViews(sim, strip, { heights: read });
        copyCells([read, strip], [heights, rect]);
        copyCells([present, strip], [absent, rect]);
        yield;
      }
    }
    if (chunk.absent) copyCells([chunk.absent, chunk], [absent, rect]);
  }
  return { columns, rows, cellSize, heights, absent };
}

/**
 * Asks the referee system for `measureTerrain` of the loaded chunks, within the frame budget. The answer comes some
 * frames later, and is also left in `erosion.measurement`.
 */
export function requestMeasure(erosion: object, options: MeasureOptions = {}): Promise<Measurement> {
  const engine = engineOf(erosion), { referee } = engine, given = checkMeasureOptions(options);
  return new Promise((resolve, reject) => {
    // A failure, such as a want of memory, ends the request and not the game's frame.
    function* guarded(work: Work): Work {
      try {
        yield* work;
      } catch (error) {
        reject(error);
        request.measuring ??= inSlices(0, () => {});
      }
    }
    function* measure(grid: Grid, tick: number): Work {
      resolve(referee.measurement = { ...yield* measuring(grid, given), tick });
    }
    function* snapshot(): Work {
      request.measuring = guarded(measure(yield* copyHeights(engine), engine.sim.tick));
    }
    const request: MeasureRequest = { snapshot: () => guarded(snapshot()) };
    referee.requests.push(request);
  });
}
