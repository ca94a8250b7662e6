/** The simulation through `erodeGrid`, `talusPass` and the systems. */
import { createWorld } from "bitecs";
import { hills } from "../examples/terrain.ts";
import {
  addChunk,
  addTerrain,
  createErosion,
  erodeGrid,
  type ErodeOptions,
  type Erosion,
  type ErosionOptions,
  type Grid,
  runTicks,
  talusPass,
  type Terrain,
} from "../mod.ts";
import { collect, fastest, percentile, report } from "./measure.ts";

export interface Game {
  world: ReturnType<typeof createWorld<object>>;
  erosion: Erosion;
  /** Runs frames, and gives the milliseconds that each took. */
  play: (frames: number) => Float64Array;
}

export function createGame(options: ErosionOptions): Game {
  const world = createWorld(), erosion = createErosion(world, { cellSize: 10, ticksPerSecond: Infinity, ...options });
  const play = (frames: number): Float64Array => {
    const times = new Float64Array(frames);
    for (let i = 0; i < frames; i++) {
      const start = performance.now();
      erosion.system(world);
      times[i] = performance.now() - start;
    }
    return times;
  };
  return { world, erosion, play };
}

/** The milliseconds that one erosion tick of a grid takes. */
export function tickMs(grid: Grid): number {
  const ticks = Math.ceil(2 ** 27 / grid.heights.length / 8) * 8;
  const ms = (ticks: number): number => fastest(() => erodeGrid(grid, { ticks }), 2);
  const each = (ms(3 * ticks) - ms(0)) / (3 * ticks);
  if (each <= 0) throw new Error("setting the grid up varied by more than its ticks took; run the benchmark again");
  return each;
}

const REAL_TIME = { secondsPerTick: 1 / 30 };

/** The same hills on cells of a metre, under some depth of water. */
function small({ heights, ...grid }: Grid, depth: number): Terrain {
  const shrunk = heights.map((height) => height / grid.cellSize);
  return { ...grid, cellSize: 1, heights: shrunk, water: heights.map(() => depth) };
}

export function functions(unit: number): void {
  for (const size of [256, 1024]) {
    const grid = hills(size, 2);
    const speed = (terrain: Terrain, options: ErodeOptions): number =>
      size * size * 1000 / fastest(() => erodeGrid(terrain, options), 2) / unit;
    const name = `erodeGrid, ${size} a side`;
    report(`${name}: baselines`, speed(grid, {}), { atLeast: 5 });
    report(`${name}, real time: baselines`, speed(grid, REAL_TIME), { atLeast: 5 });
    report(`${name}, real time, 1 m cells: baselines`, speed(small(grid, 0), REAL_TIME), { atLeast: 5 });
    report(`${name}, real time, 1 m cells, all flooded: baselines`, speed(small(grid, 0.5), REAL_TIME));
    for (const fluxQ14 of [0, 2048]) {
      const heights = Int32Array.from(grid.heights, (height) => height * 100);
      const pass = (): void => talusPass(heights, { columns: size, rows: size, talus: 300, fluxQ14 });
      report(`talusPass, ${size} a side, fluxQ14 ${fluxQ14}: baselines`, size * size / fastest(pass, 200) / unit, {
        atLeast: 12,
      });
    }
  }
}

/** A thousand ticks of so large a grid would take minutes, so its set-up is timed apart and shared among as many. */
export function large(unit: number): void {
  const size = 4096, ticks = 96, grid = hills(size, 2);
  for (const [time, options] of [["", {}], [", real time", REAL_TIME]] as const) {
    const [setUp, whole] = [0, ticks].map((ticks) => fastest(() => erodeGrid(grid, { ...options, ticks }), 1));
    const each = (whole - setUp) / ticks + setUp / 1000;
    report(`erodeGrid, ${size} a side${time}: baselines`, size * size / each / unit, { atLeast: 5 });
  }
}

export function systems(unit: number): void {
  for (const size of [256, 1024]) {
    for (const [time, options] of [["", {}], [", real time", REAL_TIME]] as const) {
      const { erosion, play } = createGame(options);
      addTerrain(erosion, hills(size, 2));
      play(300);
      const from = erosion.tick, spent = play(1500).reduce((a, b) => a + b);
      const speed = size * size * (erosion.tick - from) / spent / unit;
      report(`erosion.system, ${size} a side${time}: baselines`, speed, { atLeast: 4.5 });
    }
  }
}

export function frames(): void {
  const { heights } = hills(128, 3);
  for (const side of [1, 32]) {
    collect();
    const before = Deno.memoryUsage().rss, { erosion, play } = createGame({});
    for (let i = 0; i < side * side; i++) addChunk(erosion, { x: i % side, y: Math.floor(i / side), heights });
    const chunks = `${side * side} chunk${side > 1 ? "s" : ""}`;
    report(`${chunks}: 99th percentile frame, loading included, in budgets`, percentile(play(3000), 0.99) / 2, {
      atMost: 1.15,
    });
    runTicks(erosion, 1);
    collect();
    if (side > 1) {
      report(`${chunks}: bytes a cell`, (Deno.memoryUsage().rss - before) / side ** 2 / heights.length, { atMost: 96 });
    }
    report(`${chunks}: bytes of garbage a frame, median`, garbage(play));
  }
}

function garbage(play: Game["play"]): number {
  const made = (frames: number): number => {
    const before = Deno.memoryUsage().heapUsed;
    play(frames);
    return Deno.memoryUsage().heapUsed - before;
  };
  return percentile(Array.from({ length: 101 }, () => (made(9) - made(1)) / 8), 0.5);
}
