/** Structures, sensors, floating things, and going back. */
import { addComponent, addEntity, createWorld } from "bitecs";
import { hills } from "../examples/terrain.ts";
import {
  addSpring,
  addTerrain,
  addWall,
  createErosion,
  editTerrain,
  markTerrain,
  rewindTerrain,
  runTicks,
  undoEdit,
} from "../mod.ts";
import { fastest, percentile, report } from "./measure.ts";

export function rollback(): void {
  for (const [what, rain] of [["all 64 chunks awake", 1e-4], ["a few of 64 awake", 0]] as const) {
    const erosion = createErosion(createWorld(), { rain, refereeEvery: 0 });
    const grid = hills(1024, 4);
    addTerrain(erosion, rain ? grid : { ...grid, heights: grid.heights.map((height) => height / 100) });
    addSpring(erosion, { x: 5000, y: 5000, flow: 1 });
    runTicks(erosion, 200);
    const tick = fastest(() => runTicks(erosion, 64)) / 64, times = { mark: Infinity, rewind: Infinity };
    for (let round = 0; round < 12; round++) {
      let mark!: ReturnType<typeof markTerrain>;
      times.mark = Math.min(times.mark, fastest(() => mark = markTerrain(erosion), 1));
      editTerrain(erosion, { kind: "raise", x: 5000, y: 5000, radius: 50, amount: 1 });
      runTicks(erosion, 4);
      times.rewind = Math.min(times.rewind, fastest(() => rewindTerrain(erosion, mark), 1));
      mark.release();
      runTicks(erosion, 4);
    }
    report(`markTerrain, ${what}: ticks`, times.mark / tick, { atMost: 2 });
    report(`rewindTerrain, ${what}: ticks`, times.rewind / tick, { atMost: 2 });
  }
}

/** The milliseconds that it takes to undo some edits, with a call for each. */
function undoing(count: number): number {
  const erosion = createErosion(createWorld(), { refereeEvery: 0 });
  addTerrain(erosion, { columns: 256, rows: 256, cellSize: 1, heights: new Float32Array(256 * 256) });
  const dab = (i: number) => ({ kind: "raise", x: i % 251, y: i % 241, radius: 2, amount: 0.1 } as const);
  const edits = Array.from({ length: count }, (_, i) => editTerrain(erosion, dab(i)));
  runTicks(erosion, 0);
  return fastest(() => {
    for (const edit of edits.reverse()) undoEdit(erosion, edit);
    runTicks(erosion, 0);
  }, 1);
}

export function undo(): void {
  const [few, many] = [1000, 10_000].map((count) => Math.min(undoing(count), undoing(count), undoing(count)));
  report("undoEdit: microseconds a call", many / 10);
  report("ten times as many calls: times the cost", many / few, { atMost: 13 });
}

/** Frames with so many walls and sensors, and ten times as many floating things: their whole times, and what adding them took. */
function crowded(count: number, budgetMs: number): { frames: number[]; addingMs: number } {
  const world = createWorld(), clock = { skipped: 0 }, now = (): number => performance.now() + clock.skipped;
  const erosion = createErosion(world, { secondsPerTick: 1 / 30, budgetMs, now }),
    { Sensor, Floating } = erosion.components;
  const heights = new Float32Array(256 * 256).map((_, i) => -i % 256 / 500);
  addTerrain(erosion, { columns: 256, rows: 256, cellSize: 1, heights, water: heights.map(() => 1) });
  const at = (i: number) => ({ x: 5 + i * 0.7548776662 % 1 * 240, y: 5 + i * 0.569840291 % 1 * 240 });
  const addingMs = fastest(() => {
    for (let i = 0; i < 11 * count; i++) {
      const eid = addEntity(world), { x, y } = at(i), component = i < count ? Sensor : Floating;
      if (i < count) addWall(erosion, { x, y, to: { x: x + 1, y: y + 1 }, top: 3 });
      addComponent(world, eid, component);
      [component.x[eid], component.y[eid]] = [x + 3, y];
    }
    runTicks(erosion, 8);
  }, 1);
  const frames = Array.from({ length: 1200 }, () => {
    clock.skipped += 15;
    return fastest(() => erosion.system(world), 1);
  });
  return { frames: frames.slice(200), addingMs };
}

export function structures(): void {
  crowded(100, 2);
  report(
    "1000 walls, 1000 sensors, 10,000 floating: 99th percentile frame, in budgets",
    percentile(crowded(1000, 2).frames, 0.99) / 2,
    {
      atMost: 1.15,
    },
  );
  const [few, many] = [1000, 10_000].map((count) => crowded(count, 1000));
  const total = ({ frames }: typeof few): number => frames.reduce((a, b) => a + b);
  report("ten times as many, with no budget: times the cost of a frame", total(many) / total(few), { atMost: 12 });
  report("and times the cost of adding them", many.addingMs / few.addingMs, { atMost: 12 });
}
