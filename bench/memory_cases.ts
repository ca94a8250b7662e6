/** The cases of the memory scene. No collection is forced, as a server would force none. */
import { createWorld } from "bitecs";
import { hills } from "../examples/terrain.ts";
import {
  addChunk,
  addTerrain,
  createErosion,
  disposeErosion,
  type Erosion,
  loadTerrain,
  removeChunk,
  runTicks,
  saveTerrain,
  storeChunk,
} from "../mod.ts";

/** How many steps a case has, and what sets it up and returns a step. */
type Case = readonly [steps: number, start: () => (step: number) => void];

function playedWorld(workers: number, size: number): Erosion {
  const erosion = createErosion<object>(createWorld(), { workers });
  addTerrain(erosion, land[size] ??= hills(size, 2));
  runTicks(erosion, 2);
  return erosion;
}

const land: ReturnType<typeof hills>[] = [];

function streaming(): (step: number) => void {
  const erosion = createErosion(createWorld(), { cellSize: 10, chunkSize: 64 });
  const { heights } = hills(64, 2);
  const held: number[] = [];
  return (x) => {
    held.push(addChunk(erosion, { x, y: 0, heights }));
    if (held.length > 25) (x % 2 ? storeChunk : removeChunk)(erosion, held.shift()!);
    runTicks(erosion, 1);
  };
}

function loading(): () => void {
  const erosion = playedWorld(2, 1024);
  const save = saveTerrain(erosion);
  return () => {
    loadTerrain(erosion, save);
    runTicks(erosion, 2);
  };
}

/** By name. */
export const CASES: Record<string, Case> = {
  "1500 dropped worlds": [1500, () => () => playedWorld(0, 256)],
  "1500 dropped worlds with workers": [1500, () => () => playedWorld(2, 256)],
  "1500 disposed worlds with workers": [1500, () => () => disposeErosion(playedWorld(2, 256))],
  "60 loads at 1024 a side with workers": [60, loading],
  "60,000 chunks streamed": [60_000, streaming],
};

/** Runs a case, and prints the most memory that the process had before its last third, and in all of it. */
export async function run(name: string): Promise<void> {
  const [steps, start] = CASES[name];
  const { memoryUsage } = (globalThis as unknown as { process: { memoryUsage(): { rss: number } } }).process;
  const step = start();
  const sizes: number[] = [];
  for (let i = 0; i < steps; i++) {
    step(i);
    sizes.push(memoryUsage().rss);
    // A dropped world is noticed only once the thread is free. Streaming must not need that.
    if (start !== streaming) await new Promise((resume) => setTimeout(resume));
  }
  console.log(JSON.stringify([Math.max(...sizes.slice(0, 2 * steps / 3)), Math.max(...sizes)]));
}
