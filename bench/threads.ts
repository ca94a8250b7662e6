/** Worker threads, through `erodeGridAsync` and the systems. */
import { hills } from "../examples/terrain.ts";
import { addSpring, addStorm, addTerrain, bakeGridAsync, disposeErosion, erodeGridAsync, runTicks } from "../mod.ts";
import { createGame } from "./erosion.ts";
import { percentile, report, timed } from "./measure.ts";

const FRAME_MS = 15;

/** The ticks in a second of a world on one worker, with a frame about every 16 ms. */
async function tickRate(size: number, withSources: boolean): Promise<number> {
  const { erosion, play } = createGame({ workers: 1 });
  addTerrain(erosion, hills(size, 2));
  for (let i = 0; withSources && i < 20; i++) {
    addSpring(erosion, { x: (i + 0.5) * size / 2, y: (i * 7 % 20 + 0.5) * size / 2, flow: 50 });
  }
  if (withSources) addStorm(erosion, { x: 0, y: 0, radius: 200, rain: 1e-3, velocity: { x: 0.1, y: 0.1 } });
  runTicks(erosion, 10);
  const spent = await timed(async () => {
    for (let frame = 0; frame < 400; frame++) {
      play(1);
      await new Promise((resume) => setTimeout(resume, FRAME_MS));
    }
  });
  const ticks = erosion.tick - 10;
  disposeErosion(erosion);
  return ticks / spent * 1000;
}

/** What springs and a storm cost a world on workers. */
export async function sources(): Promise<void> {
  for (const size of [256, 1024]) {
    const share = await tickRate(size, true) / await tickRate(size, false);
    report(`one worker, ${size} a side, 20 springs and a storm: share of the ticks without`, share, { atLeast: 0.9 });
  }
}

export async function threads(unit: number): Promise<void> {
  for (const [size, tries] of [[128, 9], [1024, 2], [2048, 1]]) {
    const grid = hills(size, 2), best = [Infinity, Infinity];
    for (let i = 0; i < 2 * tries; i++) {
      best[i % 2] = Math.min(best[i % 2], await timed(() => erodeGridAsync(grid, { workers: 1 + i % 2 })));
    }
    report(`two workers, ${size} a side: baselines`, size * size * 1000 / best[1] / unit);
    report(`two workers, ${size} a side: times one`, best[0] / best[1], { atLeast: size > 128 ? 1.75 : 1 });
  }
  const noise = hills(1024, 2),
    bake = (workers: number): Promise<number> => timed(() => bakeGridAsync(noise, { workers }));
  report("the bake on two workers, 1024 a side: times one", await bake(1) / await bake(2));
  // The main thread needs a core too.
  const workers = Math.max(1, navigator.hardwareConcurrency - 1);
  const { erosion, play } = createGame({ workers }), times: number[] = [];
  addTerrain(erosion, hills(1024, 2));
  runTicks(erosion, 10);
  const spent = await timed(async () => {
    while (times.push(play(1)[0]) < 1000) await new Promise((resume) => setTimeout(resume, 15));
  });
  report(`64 chunks on ${workers} worker(s): 99th percentile frame, ms`, percentile(times, 0.99), { atMost: 0.5 });
  report(`64 chunks on ${workers} worker(s): ticks a second`, (erosion.tick - 10) / spent * 1000);
}
