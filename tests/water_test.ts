import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLess } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { DIAGONAL, TIME_LAPSE_GAIN } from "../processes/water/flux.ts";
import {
  addDrain,
  addSpring,
  editTerrain,
  erodeGrid,
  heightAt,
  loadTerrain,
  readTerrain,
  removeChunk,
  runTicks,
  saveTerrain,
  setOptions,
  waterDepthAt,
  waterVelocityAt,
} from "../mod.ts";
import { liveOf } from "../world/handle.ts";
import { isAtRest } from "../simulation/schedule/tick.ts";
import { assertSameTerrain, flooded, game, gridOf, highest, lowest, mean, rough, total } from "./helpers.ts";

const STILL = { rain: 0, evaporation: 0, strength: 0, border: "closed" };
const SECOND = 30, REAL_TIME = { secondsPerTick: 1 / SECOND }, G = 9.81;
const TIMES = Object.entries({ "a time-lapse": {}, "real time": REAL_TIME });

const basin = (grid, options) => game(grid, { ...STILL, chunkSize: 32, ...options }).erosion;

/** In ticks. */
function sloshPeriod(depth, options) {
  const shape = (x) => Math.cos(Math.PI * (x + 0.5) / 64), crossings = [];
  const erosion = basin(flooded(gridOf(64, 32, () => 0), (x) => depth * (1 + 0.02 * shape(x))), options);
  for (let last = 1; crossings.length < 3;) {
    runTicks(erosion, 1);
    const tilt = waterDepthAt(erosion, 10, 16) - waterDepthAt(erosion, 53, 16);
    if (tilt * last < 0) crossings.push(erosion.tick);
    last = tilt || last;
  }
  return crossings[2] - crossings[0];
}

/** The steady depth in a canal 12 wide, over Manning's. `flow` is in square metres a second. */
function depthOverManning({ flow, slope, degrees, roughness = 0.035, secondsPerTick = 1 / SECOND }) {
  const [dx, dy] = [Math.cos(degrees * Math.PI / 180), Math.sin(degrees * Math.PI / 180)], length = 110;
  const along = (x, y) => (x - 8) * dx + (y - 8) * dy, at = (s) => ({ x: 8 + s * dx, y: 8 + s * dy });
  const inside = (x, y) => Math.abs((y - 8) * dx - (x - 8) * dy + 0.01) < 6 && Math.abs(along(x, y) - 55) < 55;
  const columns = Math.ceil(length * dx) + 16, manning = (roughness * flow / Math.sqrt(slope)) ** 0.6;
  const grid = gridOf(columns, Math.ceil(length * dy) + 16, (x, y) => inside(x, y) ? -slope * along(x, y) : 10);
  const erosion = basin(flooded(grid, (x, y) => inside(x, y) ? manning - slope * along(x, y) : 0), {
    roughness,
    secondsPerTick,
  });

  addSpring(erosion, { ...at(7), radius: 5, flow: 12 * flow * secondsPerTick });
  addDrain(erosion, { ...at(length - 7), radius: 5, flow: 13 * flow * secondsPerTick });
  runTicks(erosion, Math.round(200 / secondsPerTick));
  const middle = readTerrain(erosion).water.filter((_, i) => {
    const [x, y] = [i % columns, Math.floor(i / columns)];
    return inside(x, y) && Math.abs(along(x, y) - 35) < 10;
  });
  return mean(middle) / manning;
}

for (const [name, time] of TIMES) {
  describe(`water in ${name}`, () => {
    it("stays exactly at rest over a rough bed", () => {
      const erosion = basin(rough(40, 40), { ...time, strength: 1, talusRate: 0, seaLevel: 6 });
      setOptions(erosion, { seaLevel: null });
      const before = readTerrain(erosion);
      assert(before.water.some((depth) => depth > 1) && before.water.includes(0));
      runTicks(erosion, 300);
      assertSameTerrain(readTerrain(erosion), before);
      assert(isAtRest(liveOf(erosion).sim));
    });

    it("changes by what comes in, less what goes out", () => {
      const erosion = basin(flooded(rough(40, 30), () => 4), { ...time, strength: 1, rain: 1e-4 });
      const before = total(readTerrain(erosion).water);
      addSpring(erosion, { x: 3, y: 3, flow: 0.3 });
      addDrain(erosion, { x: 11, y: 15, flow: 0.1 });
      runTicks(erosion, 500);
      assertAlmostEquals((total(readTerrain(erosion).water) - before) / 500, 1200 * 1e-4 + 0.3 - 0.1, 1e-4);
    });

    it("evaporates a share of a film, and the same depth from any lake", () => {
      const lost = (depth) => {
        const lake = flooded(gridOf(8, 8, () => 0), () => depth);
        return depth - erodeGrid(lake, { ...STILL, ...time, evaporation: 0.01, ticks: 80 }).water[0];
      };
      assertAlmostEquals(lost(2 ** -8) / 2 ** -8, 1 - 0.99 ** 80, 1e-3);
      assertAlmostEquals(lost(16) / lost(1), 1, 0.01);
      assertLess(lost(1), 0.05);
    });

    it("lies level in a deep canal with a flow through it", () => {
      const erosion = basin(flooded(gridOf(128, 8, () => 0), () => 10), time), tilts = [];
      addSpring(erosion, { x: 6, y: 3.5, radius: 3, flow: 1 });
      addDrain(erosion, { x: 121, y: 3.5, radius: 3, flow: 1 });
      runTicks(erosion, 30000);
      for (let i = 0; i < 100; i++) {
        runTicks(erosion, 10);
        tilts.push(Math.abs(waterDepthAt(erosion, 11, 4) - waterDepthAt(erosion, 116, 4)));
      }
      assertLess(mean(tilts), 0.1);
    });

    it("does not pass a wall one cell thick, at any angle", () => {
      for (const side of [(x, y) => x - y, (x, y) => x + y - 31, (x, y) => y - (x >> 1) - 6, (x) => x - 9]) {
        const grid = flooded(gridOf(32, 32, (x, y) => side(x, y) === 0 ? 10 : 0), (x, y) => side(x, y) < 0 ? 2 : 0);
        const { water } = erodeGrid(grid, { ...time, rain: 0, border: "closed", ticks: 200 });
        assertEquals(total(water.filter((_, i) => side(i % 32, i >> 5) > 0)), 0);
      }
    });

    it("runs down a gully one cell wide along a diagonal", () => {
      const erosion = basin(gridOf(32, 32, (x, y) => Math.min(3, Math.abs(x - y)) - 0.1 * (x + y)), time);
      addSpring(erosion, { x: 3, y: 3, radius: 1, flow: 0.002 });
      runTicks(erosion, 1500);
      assertGreater(waterDepthAt(erosion, 31, 31), 0.1);
      assertLess(waterDepthAt(erosion, 15, 15), 0.2);
    });

    it("is pushed aside by a wall that is raised in it", () => {
      const erosion = basin(flooded(gridOf(64, 64, () => 0), () => 5), time);
      editTerrain(erosion, { kind: "flatten", x: 20, y: 32, to: { x: 44, y: 32 }, radius: 2, height: 8, feather: 0 });
      runTicks(erosion, 0);
      assertEquals(waterDepthAt(erosion, 32, 32), 0);
      assertAlmostEquals(mean(readTerrain(erosion).water), 5, 1e-5);
    });

    it("comes in as a tide, with a current, and not behind a dike or into a pit", () => {
      const isDike = (x, y) => x >= 50 && (x < 54 || x > 90 || y < 2 || y > 29);
      const shore = gridOf(96, 32, (x, y) => isDike(x, y) ? 8 : x < 50 ? 0.1 * x - 3 : 0.5);
      for (const border of ["open", "closed"]) {
        const erosion = basin(shore, { ...time, border, seaLevel: 0 });
        const level = (x) => heightAt(erosion, x, 16) + waterDepthAt(erosion, x, 16);
        editTerrain(erosion, { kind: "lower", x: 75, y: 16, radius: 5, amount: 4 });
        setOptions(erosion, { seaLevel: 1.5 });
        runTicks(erosion, 10);
        assertEquals(waterDepthAt(erosion, 38, 16), 0);
        assertGreater(waterVelocityAt(erosion, 2, 16).x, 0.001);
        runTicks(erosion, 4000);
        assertAlmostEquals(level(38), 1.5, 0.02);
        assertEquals(total(readTerrain(erosion).water.filter((_, i) => i % 96 > 54)), 0);
        setOptions(erosion, { seaLevel: -1 });
        runTicks(erosion, 4000);
        assertAlmostEquals(level(10), -1, 0.02);
      }
    });

    it("comes in at the lowest edge from below the whole map, but not once the coast has been unloaded", () => {
      const polder = gridOf(64, 32, (x) => x < 20 ? 0.1 : x < 24 ? 3 : 0.5);
      const depths = [false, true].map((unload) => {
        const { erosion, chunks } = game(polder, { ...STILL, ...time, chunkSize: 32, seaLevel: 0 });
        if (unload) removeChunk(erosion, chunks[0]);
        setOptions(erosion, { seaLevel: 1 });
        runTicks(erosion, 2000);
        return [10, 50].map((x) => waterDepthAt(erosion, x, 16)?.toFixed(1));
      });
      assertEquals(depths, [["0.9", "0.0"], [undefined, "0.0"]]);
    });

    it("starts as sea below seaLevel, unless the ground comes with its own", () => {
      const hollow = gridOf(32, 32, (x, y) => Math.hypot(x - 16, y - 16) < 8 ? -2 : 1);
      const depth = (grid) => erodeGrid(grid, { ...STILL, ...time, seaLevel: 0, ticks: 50 }).water[16 * 32 + 16];
      assertEquals([depth(hollow), depth(flooded(hollow, () => -5))], [2, 0]);
    });

    it("stays positive and symmetric in a dam break, and keeps its volume", () => {
      const { water } = erodeGrid(flooded(gridOf(32, 16, () => 0), (x) => x < 16 ? 3 : 0), {
        ...STILL,
        ...time,
        ticks: 60,
      });
      assertGreater(water[8 * 32 + 20], 0.1);
      assert(lowest(water) >= 0);
      assertAlmostEquals(total(water), 3 * 256, 0.01);
      water.forEach((depth, i) => assertAlmostEquals(depth, water[(15 - (i >> 5)) * 32 + i % 32], 0.02));
    });

    it("calms its ripples", () => {
      const choppy = flooded(gridOf(32, 32, () => 0), (x, y) => 5 + 0.1 * ((x + y) % 2));
      const { water } = erodeGrid(choppy, { ...STILL, ...time, ticks: 600 });
      assertLess(highest(water) - lowest(water), 0.005);
    });
  });
}

describe("a time-lapse", () => {
  it("gives discharge = rain * distance under steady rain on a plane, at any rotation", () => {
    for (const degrees of [0, 17, 30, 45, 90, 200]) {
      const [dx, dy] = [Math.cos(degrees * Math.PI / 180), Math.sin(degrees * Math.PI / 180)];
      const along = (x, y) => (x - 64) * dx + (y - 64) * dy, rain = 1e-4;
      const erosion = basin(gridOf(128, 128, (x, y) => 0.3 * -Math.abs(along(x, y) + 30)), { border: "open", rain });
      runTicks(erosion, 400);
      const { x, y } = waterVelocityAt(erosion, 64, 64), share = waterDepthAt(erosion, 64, 64) / (rain * 30);
      assertAlmostEquals(x * share, dx, 0.03);
      assertAlmostEquals(y * share, dy, 0.03);
    }
  });

  it("sloshes with period 2L/c", () => {
    // Along the walls a cell has one diagonal pipe each way instead of two.
    const speed = Math.sqrt(TIME_LAPSE_GAIN * (1 + 2 * DIAGONAL * 31 / 32));
    assertAlmostEquals(sloshPeriod(10, { friction: 0 }), 2 * 64 / speed, 2);
  });
});

describe("real time", () => {
  it("has Manning's depth to within 20%, on slopes of 0.2 to 5% at any angle", () => {
    for (const slope of [0.002, 0.01, 0.05]) {
      for (const degrees of [0, 22, 45]) assertAlmostEquals(depthOverManning({ flow: 0.3, slope, degrees }), 1, 0.2);
    }
    assertAlmostEquals(depthOverManning({ flow: 1, slope: 0.02, degrees: 33, roughness: 0.1 }), 1, 0.2);
  });

  it("keeps that depth with a tick so long that the waves slow down", () => {
    assertAlmostEquals(depthOverManning({ flow: 0.5, slope: 0.01, degrees: 0, secondsPerTick: 0.4 }), 1, 0.2);
    assertGreater(0.4 * sloshPeriod(4, { secondsPerTick: 0.4 }), 2 * 128 / Math.sqrt(G * 4));
  });

  it("sloshes with period 2L/sqrt(gh) to within 5%, at any depth and gravity", () => {
    for (const [depth, gravity] of [[0.25, G], [1, G], [4, G], [8, G], [2, 1.62]]) {
      const seconds = sloshPeriod(depth, { ...REAL_TIME, gravity }) / SECOND;
      assertAlmostEquals(seconds / (128 / Math.sqrt(gravity * depth)), 1, 0.05);
    }
  });

  it("passes 1.7 * head^1.5 over a weir of any thickness, to within 25%", () => {
    for (const [flow, thickness] of [[0.3, 1], [0.3, 2], [0.3, 4], [1, 1], [1, 3], [1, 8]]) {
      const weir = gridOf(80, 16, (x) => x < 50 ? 0 : x < 50 + thickness ? 2 : -3);
      const erosion = basin(flooded(weir, (x) => x < 50 ? 2 : -3), REAL_TIME), heads = [];
      addSpring(erosion, { x: 8, y: 7.5, radius: 6, flow: 16 * flow / SECOND });
      addDrain(erosion, { x: 72, y: 7.5, radius: 6, flow: 48 * flow / SECOND });
      for (let second = 0; second < 300; second++) {
        runTicks(erosion, SECOND);
        heads.push(waterDepthAt(erosion, 35, 8) - 2);
      }
      assertAlmostEquals(flow / (1.705 * mean(heads.slice(-40)) ** 1.5), 1, 0.25);
    }
  });

  it("runs a dam break as Stoker's bore", () => {
    const dam = flooded(gridOf(256, 32, () => 0), (x) => x < 128 ? 4 : 0.5);
    const { water } = erodeGrid(dam, { ...STILL, ...REAL_TIME, roughness: 0, ticks: 10 * SECOND });
    const row = water.subarray(16 * 256, 17 * 256);
    // The jump conditions for 4 m on 0.5 m give a bore 1.72 m deep, at 6.13 m/s.
    assertAlmostEquals(row[128 + 35], 1.72, 0.08);
    assertAlmostEquals((row.findLastIndex((depth) => depth > 1.1) - 127.5) / 10, 6.13, 0.4);
  });

  it("carries a jet on into a pool", () => {
    const pool = gridOf(96, 96, (x, y) => x > 30 || Math.abs(y - 47.5) < 4 ? 0 : 5);
    const erosion = basin(flooded(pool, () => 1.5), REAL_TIME);
    addSpring(erosion, { x: 5, y: 47.5, radius: 4, flow: 15 / SECOND });
    runTicks(erosion, 60 * SECOND);
    const speed = (x, y) => Math.hypot(...Object.values(waterVelocityAt(erosion, x, y)));
    assertGreater(speed(40, 47.5), 3 * speed(33, 57));
  });

  it("adds the usual rain to a deep lake", () => {
    const lake = flooded(gridOf(8, 8, () => 0), () => 10), ticks = 640 * SECOND;
    const { water } = erodeGrid(lake, { ...REAL_TIME, evaporation: 0, border: "closed", ticks });
    assertAlmostEquals(water[0] - 10, 640 * 1e-5, 3e-4);
  });

  it("leaves the bed of a gentle river smooth", () => {
    const valley = gridOf(128, 32, (x, y) => 0.02 * (y - 16) ** 2 - 0.01 * x + Math.max(0, 4 - x));
    const { erosion } = game(valley, REAL_TIME);
    addSpring(erosion, { x: 10, y: 16, radius: 4, flow: 4 / SECOND });
    runTicks(erosion, 600 * SECOND);
    for (let x = 30; x < 120; x++) assertAlmostEquals(heightAt(erosion, x, 16), -0.01 * x, 0.05);
  });

  it("ticks as fast as the clock, unless told otherwise", () => {
    const save = saveTerrain(game(null, { secondsPerTick: 0.01 }).erosion);
    const loaded = [undefined, 9].map((ticksPerSecond) => game(null, { ticksPerSecond }).erosion);
    for (const erosion of loaded) loadTerrain(erosion, save);
    assertEquals(loaded.map(({ options }) => options.ticksPerSecond), [100, 9]);
    const paceOf = (options) => game(null, { ticksPerSecond: undefined, ...options }).erosion.options.ticksPerSecond;
    assertEquals([{}, { secondsPerTick: 0.02 }, { secondsPerTick: 2, ticksPerSecond: 9 }].map(paceOf), [30, 50, 9]);
  });
});
