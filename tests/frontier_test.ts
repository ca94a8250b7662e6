import { assertAlmostEquals, assertEquals, assertGreater, assertLess, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { resetWorld } from "bitecs";
import { hills } from "../examples/terrain.ts";
import {
  addChunk,
  addSpring,
  assertLedger,
  assertNoSeams,
  bakeGrid,
  editTerrain,
  erodeGrid,
  heightAt,
  loadTerrain,
  massLedger,
  readTerrain,
  removeChunk,
  restoreChunk,
  runTicks,
  saveTerrain,
  setActiveArea,
  storeChunk,
  waterDepthAt,
  waterLedger,
} from "../mod.ts";
import { assertSameBits, flooded, game, gridOf, highest, mean, total } from "./helpers.ts";

const baked = bakeGrid(hills(128, 5));
const chunkOf = (x, y, name = "heights") =>
  new Float32Array(64 * 64).map((_, i) => baked[name][(64 * y + (i >> 6)) * 128 + 64 * x + i % 64]);
const column = ({ heights, columns, rows }, x) => new Float32Array(rows).map((_, y) => heights[y * columns + x]);
const stepAt = (grid, x) => mean(column(grid, x).map((height, y) => Math.abs(height - column(grid, x - 1)[y])));

/** The west half of the baked map, after rain and uplift have moved it by several cells. */
function agedHalf() {
  const { erosion } = game(null, { chunkSize: 64, cellSize: 10, verticalScale: baked.verticalScale, uplift: 0.004 });
  for (const y of [0, 1]) addChunk(erosion, { x: 0, y, heights: chunkOf(0, y) });
  runTicks(erosion, 6000);
  return erosion;
}
const aged = saveTerrain(agedHalf());
function loadAged() {
  const { erosion } = game(null);
  loadTerrain(erosion, aged);
  return erosion;
}

describe("a chunk that arrives beside ground that has eroded", () => {
  it("shows no seam, and the ledger counts the blend", () => {
    const erosion = loadAged(), before = column(readTerrain(erosion), 63);
    assertGreater(mean(before.map((height, y) => Math.abs(height - baked.heights[y * 128 + 63]))), 10);
    for (const y of [0, 1]) addChunk(erosion, { x: 1, y, heights: chunkOf(1, y) });
    const grid = readTerrain(erosion);
    assertNoSeams(erosion);
    assertLess(stepAt(grid, 64), 1.1 * Math.max(stepAt(baked, 64), stepAt(grid, 63)));
    assertSameBits(column(grid, 63), before);
    assertAlmostEquals(grid.heights[127], baked.heights[127], 1e-3);
    assertGreater(massLedger(erosion).edited, 0);
    assertLedger(erosion);
  });

  it("keeps its protected cells", () => {
    const erosion = loadAged(), protection = new Float32Array(64 * 64).fill(1, 0, 64 * 10);
    addChunk(erosion, { x: 1, y: 0, heights: chunkOf(1, 0), protection });
    assertAlmostEquals(readTerrain(erosion).heights[5 * 128 + 64], baked.heights[5 * 128 + 64], 1e-3);
    assertGreater(Math.abs(readTerrain(erosion).heights[30 * 128 + 64] - baked.heights[30 * 128 + 64]), 5);
  });

  it("is left as it is if it has eroded as far, whether it was stored or its heights were copied", () => {
    const { erosion, chunks } = game(baked, { chunkSize: 64, uplift: 0.01 });
    runTicks(erosion, 500);
    const before = readTerrain(erosion).heights, heights = erosion.components.Heightfield.heights[chunks[2]].slice();
    restoreChunk(erosion, storeChunk(erosion, chunks[1]));
    removeChunk(erosion, chunks[2]);
    addChunk(erosion, { x: 0, y: 1, heights });
    assertSameBits(readTerrain(erosion).heights, before);
  });

  it("shows no seam when it resumes, either", () => {
    const { erosion } = game(baked, { chunkSize: 64, verticalScale: baked.verticalScale, uplift: 0.01 });
    setActiveArea(erosion, [{ x: 100, y: 640, radius: 200 }]);
    runTicks(erosion, 2000);
    assertThrows(() => assertNoSeams(erosion), Error, "seam");
    setActiveArea(erosion, null);
    assertNoSeams(erosion);
    assertLedger(erosion);
  });
});

describe("a river from land that is not running", () => {
  const valley = gridOf(64, 32, (x, y) => 0.3 * Math.abs(y - 16) + 0.05 * (64 - x));
  const wetness = (erosion) => total([14, 15, 16, 17, 18].map((y) => waterDepthAt(erosion, 50, y)));

  for (const secondsPerTick of [null, 1 / 30]) {
    for (const how of ["stored", "paused"]) {
      it(`flows on when that is ${how}, and is not doubled when it is back (${secondsPerTick ? "real time" : "time-lapse"})`, () => {
        const { erosion, chunks } = game(valley, { chunkSize: 32, rain: 0, strength: 0, secondsPerTick });
        addSpring(erosion, { x: 5, y: 16, flow: 0.03 });
        runTicks(erosion, 4000);
        const before = wetness(erosion);
        const stored = how === "stored"
          ? storeChunk(erosion, chunks[0])
          : setActiveArea(erosion, [{ x: 50, y: 16, radius: 5 }]);
        runTicks(erosion, 10);
        loadTerrain(erosion, saveTerrain(erosion));
        runTicks(erosion, 4000);
        assertAlmostEquals(wetness(erosion), before, 0.03 * before);
        if (stored) restoreChunk(erosion, stored);
        else setActiveArea(erosion, null);
        runTicks(erosion, 4000);
        assertAlmostEquals(wetness(erosion), before, 0.03 * before);
        assertGreater(before, 0.01);
      });
    }
  }

  it("brings the rain of the cells that its inlet names", () => {
    const options = { ticks: 2000, strength: 0, evaporation: 0, maps: true };
    const leaving = (inlets) => {
      const { flow } = erodeGrid({ ...valley, inlets }, options);
      return total(Array.from({ length: 32 }, (_, y) => flow[y * 64 + 50]));
    };
    // The flows out of a cell overstate its true flow by up to a fifth.
    assertAlmostEquals((leaving([{ x: 0, y: 16, cells: 5000 }]) - leaving([])) / 5000, 1.1, 0.25);
    assertThrows(() => leaving([{ x: 64, y: 0, cells: 1 }]), RangeError, "inlets[0].x");
  });
});

describe("a lake that lies across the edge", () => {
  const bowl = flooded(gridOf(64, 32, (x, y) => Math.hypot((x - 32) / 2, y - 16) / 2), () => 5);

  it("keeps its level while half is stored, and that half comes back with all of its water", () => {
    const { erosion, chunks } = game(bowl, { chunkSize: 32, rain: 0, evaporation: 0, strength: 0 });
    const levelAt = (x) => heightAt(erosion, x, 16) + waterDepthAt(erosion, x, 16);
    const stored = storeChunk(erosion, chunks[0]);
    runTicks(erosion, 500);
    assertAlmostEquals(levelAt(40), 5, 0.01);
    editTerrain(erosion, { kind: "water", x: 40, y: 16, radius: 7, amount: -4 });
    runTicks(erosion, 3000);
    const level = levelAt(40), { held } = waterLedger(erosion);
    assertLess(level, 4.5);
    restoreChunk(erosion, stored);
    runTicks(erosion, 0);
    assertAlmostEquals(levelAt(20), 5, 0.01);
    runTicks(erosion, 3000);
    assertAlmostEquals(waterLedger(erosion).held, held + total(bowl.water.filter((_, i) => i % 64 < 32)), 0.1);
    for (const x of [20, 31, 32]) assertAlmostEquals(levelAt(x), levelAt(40), 0.03);
  });
});

describe("an edit that reaches past the loaded ground", () => {
  it("is there when the rest loads, once, and through a save", () => {
    const edits = [
      { kind: "raise", x: 30, y: 10, radius: 9, amount: 3 },
      { kind: "flatten", x: 33, y: 12, radius: 5, height: 1 },
      { kind: "protection", x: 40, y: 20, radius: 12, value: 1 },
    ];
    const whole = game(gridOf(64, 32, () => 2), { chunkSize: 32 }).erosion;
    const { erosion } = game(gridOf(32, 32, () => 2), { chunkSize: 32 });
    for (const edit of edits) for (const world of [whole, erosion]) editTerrain(world, edit);
    loadTerrain(erosion, saveTerrain(erosion));
    const late = addChunk(erosion, { x: 1, y: 0, heights: new Float32Array(1024).fill(2) });
    restoreChunk(erosion, storeChunk(erosion, late));
    for (const name of ["heights", "protection"]) assertSameBits(readTerrain(erosion)[name], readTerrain(whole)[name]);
    assertLedger(erosion);
  });

  it("outlasts the last chunk, and is forgotten when the world is reset", () => {
    for (const isReset of [false, true]) {
      const { world, erosion, chunks } = game(gridOf(32, 32, () => 2), { chunkSize: 32 });
      editTerrain(erosion, { kind: "raise", x: 32, y: 10, radius: 9, amount: 3 });
      if (isReset) resetWorld(world);
      else removeChunk(erosion, chunks[0]);
      runTicks(erosion, 0);
      addChunk(erosion, { x: 1, y: 0, heights: new Float32Array(1024) });
      assertEquals(highest(readTerrain(erosion).heights), isReset ? 0 : 3);
    }
  });

  it("brings its water", () => {
    const [whole, part] = [64, 32].map((columns) => game(gridOf(columns, 32, () => 2), { chunkSize: 32 }).erosion);
    for (const erosion of [whole, part]) editTerrain(erosion, { kind: "water", x: 44, y: 10, radius: 9, amount: 3 });
    addChunk(part, { x: 1, y: 0, heights: new Float32Array(1024).fill(2) });
    assertGreater(waterLedger(part).held, 100);
    assertSameBits(readTerrain(part).water, readTerrain(whole).water);
  });

  it("takes room by its area, however many join it, and they all arrive", () => {
    const dab = (i) => ({ kind: i % 5 ? "raise" : "flatten", x: 33 + i % 7, y: 8 + i % 11, radius: 4 });
    const [whole, part] = [64, 32].map((columns) => {
      return game(gridOf(columns, 32, () => 2), { chunkSize: 32, undoBytes: 20_000 }).erosion;
    });
    const sizes = [0, 1500].map((first) => {
      for (let i = first; i < first + 1500; i++) {
        const edit = { ...dab(i), ...i % 5 ? { amount: 0.01 } : { height: 1, strength: 0.05 } };
        for (const erosion of [whole, part]) editTerrain(erosion, edit);
      }
      runTicks(part, 0);
      return saveTerrain(part).length;
    });
    assertLess(sizes[1], 1.1 * sizes[0]);
    loadTerrain(part, saveTerrain(part));
    addChunk(part, { x: 1, y: 0, heights: new Float32Array(1024).fill(2) });
    const [late, expected] = [part, whole].map((erosion) => readTerrain(erosion).heights);
    assertGreater(highest(expected.map((height) => Math.abs(height - 2))), 0.1);
    assertLess(highest(late.map((height, i) => Math.abs(height - expected[i]))), 0.02);
  });
});

describe("a diagonal dike of ground", () => {
  it("holds at the edge while the ground beyond is stored", () => {
    const past = (x, y) => x + y - 50, land = gridOf(32, 64, (x, y) => past(x, y) === 0 ? 3 : 0);
    land.heights[30 * 32 + 21] = 4;
    const { erosion, chunks } = game(flooded(land, (x, y) => past(x, y) < 0 ? 2 : 0), {
      chunkSize: 32,
      rain: 0,
      strength: 0,
      border: "closed",
    });
    const leaked = () => total(readTerrain(erosion).water.filter((_, i) => past(i % 32, i >> 5) > 0));
    runTicks(erosion, 200);
    assertEquals(leaked(), 0);
    storeChunk(erosion, chunks[1]);
    runTicks(erosion, 200);
    assertEquals(leaked(), 0);
  });
});
