import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLess } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { island } from "../examples/terrain.ts";
import { DIAGONAL, GAIN } from "../kernels/flux.ts";
import { addChunk, erodeGrid, hypsometricPermille, readTerrain, runTicks, setOptions } from "../mod.ts";
import { assertSameTerrain, game, gridOf, highest, lowest, rough, total } from "./helpers.ts";

const STILL = { rain: 0, evaporation: 0, talusRate: 0, border: "closed" };

/** Two 16-cell chunks side by side, flooded to different levels. */
function tank(levels, options) {
  const { erosion } = game(null, { ...STILL, chunkSize: 16, strength: 0, ...options });
  levels.forEach((seaLevel, x) => {
    setOptions(erosion, { seaLevel });
    addChunk(erosion, { x, y: 0, heights: new Float32Array(256) });
  });
  setOptions(erosion, { seaLevel: null });
  return erosion;
}

describe("closed forms", () => {
  it("a lake at rest over a rough bed stays at rest", () => {
    const { erosion } = game(rough(40, 40), { ...STILL, seaLevel: 6 });
    setOptions(erosion, { seaLevel: null });
    const before = readTerrain(erosion);
    assert(before.water.some((depth) => depth > 1) && before.water.includes(0));
    runTicks(erosion, 300);
    assertSameTerrain(readTerrain(erosion), before);
  });

  it("water in, less water evaporated, is the change in water", () => {
    const rain = 0.002, keep = 0.99, ticks = 200;
    const { water } = erodeGrid(rough(40, 30), { border: "closed", rain, evaporation: 1 - keep, ticks });
    const expected = 1200 * rain * keep * (1 - keep ** ticks) / (1 - keep);
    assertAlmostEquals(total(water) / expected, 1, 1e-4);
  });

  it("steady rain on a plane gives discharge = rain * distance, at any rotation", () => {
    for (const degrees of [0, 17, 30, 45, 90, 200]) {
      const [dx, dy] = [Math.cos(degrees * Math.PI / 180), Math.sin(degrees * Math.PI / 180)];
      const along = (x, y) => (x - 64) * dx + (y - 64) * dy, rain = 1e-4;
      const plane = gridOf(128, 128, (x, y) => 0.3 * -Math.abs(along(x, y) + 30));
      const { erosion, chunks: [eid] } = game(plane, { ...STILL, border: "open", strength: 0, rain });
      runTicks(erosion, 400);
      const { water, velocityX, velocityY } = erosion.components.MeiState, at = 64 * 128 + 64;
      const [qx, qy] = [velocityX, velocityY].map((speed) => speed[eid][at] * water[eid][at] / (rain * 30));
      assertAlmostEquals(qx, dx, 0.03);
      assertAlmostEquals(qy, dy, 0.03);
    }
  });

  it("a pile relaxes to the talus angle on every edge and keeps its volume", () => {
    const pile = gridOf(41, 41, (x, y) => Math.abs(x - 20) < 3 && Math.abs(y - 20) < 3 ? 30 : 0);
    const { heights } = erodeGrid(pile, { rain: 0, talusAngle: 35, rockVariation: 0, talusEvery: 1, ticks: 20000 });
    const slopes = [[1, 1], [41, 1], [42, Math.SQRT2], [40, Math.SQRT2]].map(([step, length]) =>
      highest(heights.subarray(step).map((height, i) => Math.abs(height - heights[i]) / length))
    );
    for (const slope of slopes) assertAlmostEquals(slope, Math.tan(35 * Math.PI / 180), 0.002);
    assertAlmostEquals(total(heights), total(pile.heights), 1e-3);
  });

  it("a tank sloshes with period 2L/c", () => {
    const erosion = tank([10.1, 10], { friction: 0 });
    const crossings = [];
    for (let last = 1; crossings.length < 9;) {
      runTicks(erosion, 1);
      const tilt = total(
        readTerrain(erosion).water.map((depth, i) => (depth - 10.05) * Math.cos(Math.PI * (i % 32 + 0.5) / 32)),
      );
      if (tilt * last < 0) crossings.push(erosion.tick);
      last = tilt;
    }
    // Along the walls a cell has one diagonal pipe each way instead of two.
    const speed = Math.sqrt(GAIN * (1 + 2 * DIAGONAL * 15 / 16));
    assertAlmostEquals((crossings[8] - crossings[0]) / 4, 2 * 32 / speed, 1);
  });

  it("a dam break stays positive and symmetric, and keeps its volume", () => {
    const erosion = tank([3, -1], {});
    runTicks(erosion, 40);
    const { water } = readTerrain(erosion);
    assertGreater(water[8 * 32 + 20], 0.1);
    assert(lowest(water) >= 0);
    assertAlmostEquals(total(water), 3 * 256, 0.01);
    water.forEach((depth, i) => assertAlmostEquals(depth, water[(15 - (i >> 5)) * 32 + i % 32], 1e-4));
  });
});

describe("erosion", () => {
  it("lowers an island's hypsometric integral", () => {
    const before = island(128, 3);
    assertLess(
      hypsometricPermille(erodeGrid(before, { ticks: 2000 }).heights),
      hypsometricPermille(before.heights) - 10,
    );
  });

  it("is the same in any unit, and with a vertical scale", () => {
    const grid = rough(40, 40), { heights } = erodeGrid(grid, { ticks: 200 });
    const scaled = (by) => grid.heights.map((height) => height * by);
    assertEquals(
      erodeGrid({ ...grid, cellSize: 64, heights: scaled(64) }, { ticks: 200 }).heights.map((h) => h / 64),
      heights,
    );
    assertEquals(
      erodeGrid({ ...grid, heights: scaled(1 / 16) }, { ticks: 200, verticalScale: 16 }).heights.map((h) => h * 16),
      heights,
    );
  });

  it("creates no ground in a flood", () => {
    const { ledger } = erodeGrid(gridOf(32, 32, (x) => x / 2), {
      border: "closed",
      seaLevel: 8,
      rain: 1e-3,
      ticks: 2000,
    });
    assertEquals(ledger.bed + ledger.suspended, ledger.loaded);
    assertGreater(ledger.suspended, 0);
  });

  it("wears a cone alike along the axes and the diagonals", () => {
    const cone = gridOf(201, 201, (x, y) => Math.max(0, 50 - 0.5 * Math.hypot(x - 100, y - 100)));
    const { heights } = erodeGrid(cone, { ticks: 600 }), wear = [[], []];
    heights.forEach((height, i) => {
      const x = Math.abs(i % 201 - 100), y = Math.abs(Math.floor(i / 201) - 100), radius = Math.hypot(x, y);
      if (radius > 20 && radius < 80) {
        wear[Math.min(x, y) / Math.max(x, y) < Math.SQRT2 - 1 ? 0 : 1].push(cone.heights[i] - height);
      }
    });
    const [axes, diagonals] = wear.map((cells) => total(cells) / cells.length);
    assertGreater(axes, 0.5);
    assertAlmostEquals(axes / diagonals, 1, 0.12);
  });

  it("deepens a groove faster than its flanks", () => {
    const plane = gridOf(41, 96, (x, y) => 40 - 0.4 * y - Math.max(0, 0.6 - 0.15 * Math.abs(x - 20)));
    const { heights } = erodeGrid(plane, { ticks: 300, rockVariation: 0 });
    const wear = (x) => plane.heights[48 * 41 + x] - heights[48 * 41 + x];
    assertGreater(wear(20), 2 * Math.max(wear(12), wear(28)));
  });

  it("lays a smooth fan where a muddy stream meets a flat, even once the rain stops", () => {
    const land = gridOf(64, 96, (x, y) => Math.max(0, 48 - y) * (0.5 + 0.008 * Math.abs(x - 32)));
    const { erosion } = game(land, { strength: 3 });
    runTicks(erosion, 500);
    setOptions(erosion, { rain: 0, evaporation: 0.02 });
    runTicks(erosion, 1500);
    const { heights: h, sediment, water } = readTerrain(erosion);
    assertEquals([total(sediment), total(water)], [0, 0]);
    assertGreater(h[56 * 64 + 32], 0.5);
    for (let i = 54 * 64; i < 94 * 64; i++) {
      if (i % 64 > 0 && i % 64 < 63) assertLess(h[i] - (h[i - 1] + h[i + 1] + h[i - 64] + h[i + 64]) / 4, 0.1);
    }
  });

  it("keeps a flat, a pit and a maze of cliffs inside their starting range", () => {
    const shapes = [
      () => 5,
      (x, y) => x === 9 && y === 9 ? 0 : 5,
      (x, y) => ((x >> 2) * 7 + (y >> 2) ** 2) % 3 ? 255 : 0,
    ];
    for (const shape of shapes) {
      for (const border of ["open", "closed"]) {
        const grid = gridOf(48, 48, shape), { heights } = erodeGrid(grid, { border });
        assert(lowest(heights) >= lowest(grid.heights) && highest(heights) <= highest(grid.heights));
      }
    }
  });

  it("holds the sea at its level while rivers build into it", () => {
    const shore = gridOf(48, 64, (x, y) => 20 - 0.5 * y + 0.1 * Math.abs(x - 24));
    const { heights, water } = erodeGrid(shore, { seaLevel: 0 });
    heights.forEach((height, i) => height < 0 && assertAlmostEquals(height + water[i], 0, 1e-5));
    const sea = (ground) => ground.filter((height) => height < 0).length;
    assert(sea(heights) > 100 && sea(heights) < sea(shore.heights));
  });
});
