// Type-checked against the installed package by scripts/check_package; never run.
import { createWorld } from "bitecs";
import { addTerrain, createErosion, createLandscape, type Grid, layerAt, readTerrain, runTicks } from "bitecs-erosion";
import { defineProcess } from "bitecs-erosion/processes";
import { readHeightmap, writeHeightmap } from "bitecs-erosion/io";

const erosion = createErosion(createWorld(), { cellSize: 10 });
const grid: Grid = { columns: 16, rows: 16, cellSize: 10, heights: new Float32Array(256) };
addTerrain(erosion, grid);

// Declarations that failed to resolve would be `any`, and would let these through.
// @ts-expect-error: a cell size is a number.
createErosion(createWorld(), { cellSize: "10" });
// @ts-expect-error: a bitecs world is not the plugin's handle.
runTicks(createWorld(), 1);
// @ts-expect-error: nor is a copy of the handle.
runTicks({ ...erosion }, 1);
// @ts-expect-error: heights are a Float32Array.
readTerrain(erosion).heights satisfies string;
// @ts-expect-error: a file needs a name.
await readHeightmap(await writeHeightmap(grid, { name: "map.png" }), {});

const moss = defineProcess({
  name: "moss",
  layers: { moss: { max: 1 } },
  sweeps: [{ rule: ({ moss }) => ({ moss: moss.add(0.1) }) }],
});
const mossy = createErosion(createWorld(), { processes: [moss] });
layerAt(mossy, "moss", 0, 0);
// @ts-expect-error There is no such layer.
export const misspelt = () => layerAt(mossy, "mos", 0, 0);
export const endless = () =>
  createLandscape({ heightAt: (x) => x, cellSize: 1, processes: [moss], moss: (x) => Math.sin(x) ** 2 });
