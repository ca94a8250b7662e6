/** What a running game pays for: sleep, meshes, edits, streaming and saves. */
import { BUDGET_MS, playStory } from "../examples/game/story.ts";
import { hills } from "../examples/terrain.ts";
import {
  addChunk,
  addSpring,
  addTerrain,
  castRay,
  createMeshArrays,
  editTerrain,
  heightAt,
  loadTerrain,
  restoreChunk,
  runTicks,
  saveTerrain,
  setOptions,
  storeChunk,
  writeCollider,
  writeGroundMesh,
  writeWaterMesh,
} from "../mod.ts";
import { createGame, type Game } from "./erosion.ts";
import { fastest, percentile, report } from "./measure.ts";

/** A square of chunks that are each a shallow bowl. */
function bowls(side: number, options: object): Game {
  const game = createGame({ rain: 0, ...options });
  const heights = Float32Array.from({ length: 128 * 128 }, (_, i) => Math.hypot(i % 128 - 63.5, (i >> 7) - 63.5));
  for (let i = 0; i < side * side; i++) addChunk(game.erosion, { x: i % side, y: Math.floor(i / side), heights });
  runTicks(game.erosion, 16);
  return game;
}

/** The milliseconds that the systems take for each tick. */
function tickCost({ erosion, play }: Game, ticks: number): number {
  const from = erosion.tick;
  let spent = 0;
  while (erosion.tick < from + ticks) spent += play(1)[0];
  return spent / (erosion.tick - from);
}

export function sleep(): void {
  const game = bowls(16, {});
  addSpring(game.erosion, { x: 5755, y: 5755, radius: 500, flow: 50 });
  const one = tickCost(game, 3000);
  setOptions(game.erosion, { rain: 1e-4 });
  report("a tick with 1 of 256 chunks wet: percent of one with all wet", 100 * one / tickCost(game, 64), { atMost: 5 });
  const { play } = bowls(32, {});
  play(2000);
  report(
    "a frame with 1024 chunks asleep: percent of 2 ms, mean",
    play(5000).reduce((a, b) => a + b) / 5000 / 2 * 100,
    { atMost: 1 },
  );
}

export function game(): void {
  const { erosion, play } = createGame({}),
    chunks = addTerrain(erosion, hills(1024, 4)),
    arrays = createMeshArrays(erosion);
  runTicks(erosion, 200);
  const tick = fastest(() => runTicks(erosion, 64)) / 64,
    each = (work: (eid: number) => unknown): number => fastest(() => chunks.forEach(work), 10) / tick;
  report(
    "writeGroundMesh, with normals and indices: ticks of that chunk",
    each((eid) => writeGroundMesh(erosion, eid, arrays)),
    { atMost: 2 },
  );
  report("writeWaterMesh: ticks of that chunk", each((eid) => writeWaterMesh(erosion, eid, arrays)), { atMost: 2 });
  report("writeCollider: ticks of that chunk", each((eid) => writeCollider(erosion, eid, arrays.positions)));
  const micros = (work: (i: number) => unknown): number =>
    fastest(() => Array.from({ length: 1000 }, (_, i) => work(i)), 10);
  report("heightAt: microseconds", micros((i) => heightAt(erosion, 9.7 * i, 7.3 * i)));
  report(
    "castRay over 300 cells: microseconds",
    micros((i) => castRay(erosion, { origin: { x: 5 * i, y: 2000, z: 5 * i }, direction: { x: 3, y: -1, z: 1 } })),
  );

  const save = saveTerrain(erosion), other = createGame({}).erosion;
  report("saveTerrain, all wet: ticks", fastest(() => saveTerrain(erosion), 5) / tick, { atMost: 20 });
  report("loadTerrain, all wet: ticks", fastest(() => loadTerrain(other, save), 5) / tick, { atMost: 20 });
  report("that save: bytes a cell", save.length / 1024 ** 2);
  report(
    "editTerrain, 16 cells in radius, preview included: microseconds",
    fastest(() => editTerrain(erosion, { kind: "raise", x: 1280, y: 1280, radius: 160, amount: 1 }), 200) * 1000,
  );

  const stored = chunks.map((eid) => storeChunk(erosion, eid)), frames = [...play(300)], { heights } = hills(128, 1);
  report(
    "restoreChunk: milliseconds in the call",
    fastest(() => stored.forEach((chunk) => restoreChunk(erosion, chunk)), 1) / 64,
  );
  report(
    "addChunk: milliseconds in the call",
    fastest(() => stored.forEach(({ x, y }) => addChunk(erosion, { x, y: y + 8, heights })), 1) / 64,
  );
  report(
    "storing 64 chunks, then loading 128: 99th percentile frame, in budgets",
    percentile([...frames, ...play(300)], 0.99) / 2,
    { atMost: 1.15 },
  );
  report("the example game: 99th percentile frame, in budgets", percentile(playStory(() => {}), 0.99) / BUDGET_MS, {
    atMost: 1.15,
  });
}
