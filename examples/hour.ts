/** `deno task hour` leaves a baked world in the rain for an hour of default ticks, and draws it at 0, 1, 10 and 60 minutes. */
import { createWorld } from "bitecs";
import { addTerrain, bakeGrid, createErosion, type Grid, measureTerrain, readTerrain, runTicks } from "../mod.ts";
import { blend, paint, sideBySide, tint, writePng } from "./picture.ts";
import { hills } from "./terrain.ts";

const SIZE = 256;
const TICKS_IN_MINUTE = 1800;

// Only the heights go in, as if they had come from a file. With its `wear`, a bake changes still less.
const { columns, rows, cellSize, heights } = bakeGrid(hills(SIZE, 31));
const start = { columns, rows, cellSize, heights };

const mean = (values: Float32Array): number => values.reduce((sum, value) => sum + value) / values.length;

function rangeOf(grid: Grid): { lowest: number; relief: number } {
  const sorted = grid.heights.toSorted();
  return { lowest: sorted[0], relief: sorted[sorted.length - 1] - sorted[0] };
}

/** The mean absolute second difference along the rows. */
const detailOf = ({ heights: h }: Grid): number =>
  mean(h.subarray(2).map((height, i) => i % SIZE < SIZE - 2 ? Math.abs(height - 2 * h[i + 1] + h[i]) : 0));

function correlationOf(...grids: [Grid, Grid]): number {
  const [a, b] = grids.map(({ heights }) => {
    const middle = mean(heights);
    return heights.map((height) => height - middle);
  });
  const product = (p: Float32Array, q: Float32Array): number => mean(p.map((value, i) => value * q[i]));
  return product(a, b) / Math.sqrt(product(a, a) * product(b, b));
}

const erosion = createErosion(createWorld());
addTerrain(erosion, start);
const { lowest, relief } = rangeOf(start);
const pictures = [0, 1, 10, 60].map((minute) => {
  runTicks(erosion, minute * TICKS_IN_MINUTE - erosion.tick);
  const now = readTerrain(erosion);
  const { verdict, measures } = measureTerrain(now);
  const figures = {
    relief: rangeOf(now).relief / relief,
    correlation: correlationOf(start, now),
    detail: detailOf(now) / detailOf(start),
    gridBias: measures.gridBias.value!,
  };
  console.log(
    `minute ${minute}:`,
    ...Object.entries(figures).map(([name, value]) => `${name} ${value.toFixed(3)},`),
    verdict,
  );
  return paint(now, (cell, lit) => {
    const land = lit(tint(((now.heights[cell] - lowest) / relief) ** 2));
    return blend(land, [70, 122, 166], Math.min(0.85, 20 * now.water[cell] / cellSize - 0.1));
  });
});
writePng("docs/images/hour.png", pictures.length * SIZE, sideBySide(pictures, SIZE));
