/**
 * A headless game that erodes a terrain frame by frame, and draws it before and after.
 *
 *     npm start                      a generated island
 *     npm start -- FILE.r32 CELL     a square grid of little-endian floats, with cells of that size
 */
import { createWorld, pipe, query } from "bitecs";
import { encode } from "fast-png";
import { addTerrain, createErosion, type Grid, hillshade, massLedger, readTerrain } from "../mod.ts";
import { island } from "./terrain.ts";

const TICKS = 1000;

function readSquare(path: string, cell?: string): Grid {
  if (!(Number(cell) > 0)) {
    throw new Error(`give the cell size after the path, as a number above 0; it is ${cell ?? "missing"}`);
  }
  const bytes = Deno.readFileSync(path), size = Math.sqrt(bytes.length / 4);
  if (!Number.isInteger(size) || size === 0) {
    throw new Error(`${path} has ${bytes.length} bytes, which is no square of 32-bit floats`);
  }
  return { columns: size, rows: size, cellSize: Number(cell), heights: new Float32Array(bytes.buffer) };
}

function draw(grid: Grid, path: string): void {
  Deno.mkdirSync("out", { recursive: true });
  Deno.writeFileSync(path, encode({ width: grid.columns, height: grid.rows, channels: 1, data: hillshade(grid) }));
  console.log(`wrote ${path}`);
}

function play(terrain: Grid): void {
  const world = createWorld();
  const erosion = createErosion(world, { budgetMs: 2, ticksPerSecond: Infinity, refereeEvery: TICKS / 10 });
  const chunks = addTerrain(erosion, terrain);
  erosion.stopAtTick = TICKS;
  draw(terrain, "out/before.png");

  const { Heightfield, Changed } = erosion.components;
  let frames = 0, redraws = 0, shown = -1;
  const render = (): object => {
    frames++;
    redraws += query(world, [Heightfield, Changed]).length;
    return world;
  };
  const frame = pipe(erosion.system, render);

  console.log(`eroding ${chunks.length} chunks in frames of 2 ms\n  tick   frame  hypsometric integral  ledger error`);
  while (shown < TICKS) {
    frame(world);
    const report = erosion.reports.at(-1);
    if (!report || report.tick === shown) continue;
    shown = report.tick;
    const figures = [[shown, 6], [frames, 8], [`${report.hypsometricPermille} permille`, 22], [
      report.ledger.error,
      14,
    ]] as const;
    console.log(figures.map(([figure, width]) => `${figure}`.padStart(width)).join(""));
  }
  console.log(`${redraws} chunk redraws; ${massLedger(erosion).exported} grains washed off the map`);
  draw(readTerrain(erosion), "out/after.png");
}

try {
  play(Deno.args.length > 0 ? readSquare(Deno.args[0], Deno.args[1]) : island(512, 1));
} catch (error) {
  console.error((error as Error).message);
  Deno.exit(1);
}
