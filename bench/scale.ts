/** Many rivers, springs, previews and active circles at once. */
import { hills } from "../examples/terrain.ts";
import {
  addChunk,
  addRiver,
  addSpring,
  addTerrain,
  createRiver,
  editTerrain,
  removeSource,
  runTicks,
  setActiveArea,
} from "../mod.ts";
import { createGame } from "./erosion.ts";
import { fastest, percentile, report } from "./measure.ts";

/** The i-th of many places spread evenly over a map of 1024 cells of 10. */
const placeOf = (i: number): { x: number; y: number } => ({
  x: 200 + 9800 * (i * 0.7548776662 % 1),
  y: 200 + 9800 * (i * 0.5698402910 % 1),
});

function riversMs(count: number): number {
  const { erosion } = createGame({});
  addTerrain(erosion, hills(1024, 2));
  runTicks(erosion, 0);
  return fastest(() => {
    for (let i = 0; i < count; i++) {
      const { x, y } = placeOf(i);
      addRiver(erosion, createRiver({ points: [{ x, y }, { x: x + 120, y: y + 60 }], width: 15 }), { flow: 0.5 });
    }
    runTicks(erosion, 1);
  }, 1);
}

function springsMs(count: number): number {
  const { erosion } = createGame({});
  addTerrain(erosion, hills(1024, 2));
  const springs = Array.from({ length: count }, (_, i) => addSpring(erosion, { ...placeOf(i), flow: 1 }));
  runTicks(erosion, 1);
  return fastest(() => {
    for (const eid of springs) removeSource(erosion, eid);
    runTicks(erosion, 0);
  }, 1);
}

function previewFrames(): Float64Array {
  const { erosion, play } = createGame({});
  addTerrain(erosion, hills(256, 2));
  play(100);
  for (let i = 0; i < 100; i++) {
    editTerrain(erosion, { kind: "smooth", x: 600 + i, y: 600, radius: 300 }, { atTick: 1e6, preview: true });
  }
  return play(1000);
}

function areaFrames(): number[] {
  const { erosion, play } = createGame({ chunkSize: 32, rain: 0 });
  const heights = new Float32Array(32 * 32);
  for (let i = 0; i < 10_000; i++) addChunk(erosion, { x: i % 100, y: Math.floor(i / 100), heights });
  runTicks(erosion, 16);
  play(10);
  return Array.from({ length: 30 }, (_, step) => {
    const circles = Array.from(
      { length: 100 },
      (_, i) => ({ x: 3 * placeOf(i).x + 40 * step, y: 3 * placeOf(i).y, radius: 500 }),
    );
    setActiveArea(erosion, circles);
    return [...play(20)];
  }).flat();
}

/** Reports how each cost grows, or the frames that it makes. */
export function scale(): void {
  riversMs(100);
  const rivers = riversMs(1000);
  report("1000 short rivers, added and carved: milliseconds", rivers);
  report("1000 short rivers: times the cost of 250", rivers / riversMs(250), { atMost: 4.8 });
  springsMs(1000);
  const springs = springsMs(10_000);
  report("removing 10,000 springs: milliseconds", springs);
  report("removing 100,000 springs: times that", springsMs(100_000) / springs, { atMost: 12 });
  report("100 previewed smooth strokes: 99th percentile frame, in budgets", percentile(previewFrames(), 0.99) / 2, {
    atMost: 1.15,
  });
  report(
    "100 active circles over 10,000 chunks: 99th percentile frame, in budgets",
    percentile(areaFrames(), 0.99) / 2,
    {
      atMost: 1.15,
    },
  );
}
