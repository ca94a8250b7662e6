import {
  assert,
  assertAlmostEquals,
  assertEquals,
  assertGreater,
  assertLess,
  assertLessOrEqual,
  assertThrows,
} from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { getAllEntities, query, removeEntity } from "bitecs";
import fc from "fast-check";
import {
  addChunk,
  addRiver,
  addTerrain,
  carveDepthAt,
  carveRiver,
  createRiver,
  cutOffOxbows,
  erodeGrid,
  extractRivers,
  generateRiver,
  massLedger,
  readTerrain,
  runTicks,
  setOptions,
  stateHash,
} from "../mod.ts";
import { rim } from "../processes/state.ts";
import { valueAt } from "../simulation/storage/cells.ts";
import { liveOf } from "../world/handle.ts";
import { assertSameBits, between, game, gridOf, highest, playTo, property, rough, total } from "./helpers.ts";

const river = (pairs, options) =>
  createRiver({ points: pairs.map(([x, y]) => ({ x, y })), width: 4, bankWidth: 2, depth: 1, ...options });
const at = ({ heights, columns }, x, y) => heights[Math.round(y) * columns + Math.round(x)];
const DRY = { rain: 0, talusRate: 0 };

/** The ground along a river whose segments follow the axes, a cell at a time. */
function profile(grid, { points }) {
  return points.slice(1).flatMap((b, i) => {
    const a = points[i], steps = Math.abs(b.x - a.x + b.y - a.y);
    return Array.from(
      { length: steps + 1 },
      (_, k) => at(grid, a.x + Math.sign(b.x - a.x) * k, a.y + Math.sign(b.y - a.y) * k),
    );
  });
}

function assertFalls(levels, slack = 1e-3) {
  levels.reduce((lowest, level) => (assertLessOrEqual(level, lowest + slack), Math.min(lowest, level)));
}

describe("carveRiver", () => {
  it("never climbs out of a hollow", () => {
    const grid = gridOf(5, 1, (x) => [5, 4, 2, 3, 1][x]), line = river([[0, 0], [4, 0]]);
    assertFalls(profile(carveRiver(grid, line), line));
    assertEquals([...grid.heights], [5, 4, 2, 3, 1]);
  });

  it("falls along an S-curve and its tributary, which meet at one level", () =>
    property(30, {
      seed: between(0, 1e6),
      tilt: fc.constantFrom(-0.4, 0, 0.3, 2),
      depth: between(1, 4),
      together: fc.boolean(),
    }, ({ seed, tilt, depth, together }) => {
      const grid = rough(80, 60, seed);
      grid.heights = grid.heights.map((height, i) => height - tilt * Math.floor(i / 80));
      const trunk = river([[2, 10], [70, 10], [70, 16], [10, 16], [10, 24], [79, 24]], { depth: 2, directed: true }),
        side = river([[40, 58], [40, 24]], { depth, directed: true });
      const carved = together ? carveRiver(grid, [side, trunk]) : carveRiver(carveRiver(grid, trunk), side);
      for (const line of [trunk, side]) assertFalls(profile(carved, line));
      assertAlmostEquals(carved.courses[together ? 0 : 1].bed.at(-1), at(carved, 40, 24), 0.01);
      assert(carved.heights.every((height, i) => height <= grid.heights[i]));
    }));

  it("cuts the lookup's channel into level ground, and no deeper where carves overlap", () => {
    const flat = gridOf(40, 40, () => 0),
      line = river([[-9, 3], [20, 21], [50, 20]], { depth: 2, floodplain: 0 }),
      once = carveRiver(flat, line);
    const subtracted = carveRiver(flat, [line, line], { mode: "subtract" });
    const lookup = flat.heights.map((_, i) => -carveDepthAt(line, i % 40, Math.floor(i / 40)));
    for (
      const { heights } of [
        once,
        subtracted,
        carveRiver(once, line),
        carveRiver({ ...flat, heights: once.heights }, line),
      ]
    ) {
      heights.forEach((height, i) => assertAlmostEquals(height, lookup[i], 1e-3));
    }
    const joined = carveRiver(once, river([[30, 39], [30, 20]], { depth: 5 }));
    assertAlmostEquals(Math.min(...joined.heights), -2, 1e-3);
  });

  it("spares the mountains beside a valley, cuts nothing the second time, and joins the water's surfaces", () => {
    const grid = rough(120, 120), slope = (i) => 0.9 * Math.abs(i % 120 - 60) - 0.02 * Math.floor(i / 120);
    grid.heights = grid.heights.map((height, i) => 0.1 * height + slope(i));
    const network = extractRivers(grid), once = carveRiver(grid, network), twice = carveRiver(once, network);
    assertLess(highest(grid.heights.map((height, i) => height - once.heights[i])), 2);
    assertLess(highest(once.heights.map((height, i) => height - twice.heights[i])), 0.01);
    network.reaches.forEach(({ downstream }, i) => {
      if (downstream >= 0) assertLessOrEqual(once.courses[downstream].surface[0], once.courses[i].surface.at(-1));
    });
    const { erosion } = game(grid, DRY);
    addRiver(erosion, network, { flow: 0.5 });
    runTicks(erosion, 5);
    assertGreater(total(readTerrain(erosion).water), 0);
  });

  it("follows a river of plain JSON whose points have moved since it was last used", () => {
    const flat = gridOf(40, 40, () => 0), line = JSON.parse(JSON.stringify(river([[0, 10], [39, 10]])));
    const depths = () => [10, 30].flatMap((y) => [0 - at(carveRiver(flat, line), 20, y), carveDepthAt(line, 20, y)]);
    assertEquals(depths(), [1, 1, 0, 0]);
    for (const point of line.points) point.y = 30;
    assertEquals(depths(), [0, 0, 1, 1]);
  });

  it("leaves a valley through a hill", () => {
    const hill = gridOf(120, 120, (x, y) => Math.max(0, 20 - 0.4 * Math.hypot(x - 60, y - 60)));
    const carved = carveRiver(hill, river([[0, 60], [119, 60]], { valleyAngle: 30, floodplain: 0 }));
    assertAlmostEquals(at(carved, 60, 60), -1, 1e-3);
    for (const y of [64, 70, 80]) assertAlmostEquals(at(carved, 60, y), (y - 64) * Math.tan(Math.PI / 6), 1e-3);
  });

  it("drains a terrain through its own network, and keeps lakes level", () => {
    const grid = rough(90, 90), { courses, heights } = carveRiver(grid, extractRivers(grid));
    assertGreater(courses.length, 10);
    for (const { x, y, bed, surface } of courses) {
      for (const levels of [bed, surface]) assertFalls(levels, 0);
      const reached = new Set([Math.round(y[0]) * 90 + Math.round(x[0])]),
        onEdge = (cell) => cell % 90 % 89 === 0 || cell < 90 || cell >= 8010;
      for (const cell of reached) {
        for (const step of onEdge(cell) ? [] : [-91, -90, -89, -1, 1, 89, 90, 91]) {
          if (heights[cell + step] <= heights[cell] + 0.02) reached.add(cell + step);
        }
      }
      assert([...reached].some(onEdge), `no way down from (${x[0]}, ${y[0]})`);
    }
    const loop = river([[0, 9], [42, 9], [20, 50], [45, 70], [70, 50], [48, 9], [89, 9]]);
    const lake = carveRiver(grid, cutOffOxbows(loop)).courses[1];
    assertEquals([new Set(lake.surface).size, highest(lake.directionX), lake.stagnant], [1, 0, true]);
  });

  it("still lies below both banks after hard erosion", () => {
    const grid = rough(64, 96);
    grid.heights = grid.heights.map((height, i) => 0.3 * height + 0.25 * (95 - (i >> 6)));
    const line = river([[32, 0], [32, 95]], { depth: 2 }), { erosion } = game(grid, { strength: 4 });
    addRiver(erosion, line, { flow: 0.5 });
    runTicks(erosion, 2000);
    for (const eroded of [readTerrain(erosion), erodeGrid(carveRiver(grid, line), { strength: 4, ticks: 2000 })]) {
      const crest = (x, y) => highest(eroded.heights.subarray(y * 64 + x, y * 64 + x + 6));
      for (let y = 5; y < 90; y++) assertLess(at(eroded, 32, y), Math.min(crest(26, y), crest(33, y)), `row ${y}`);
    }
  });
});

describe("addRiver", () => {
  const slope = (x, y) => 20 - 0.1 * x + Math.abs(y % 17 - 8) * 0.3 + x % 5 * 0.2;
  const meander = generateRiver({ type: "lower", from: { x: 0, y: 20 }, to: { x: 95, y: 40 }, width: 2.5 });
  const chunk = (x, y) => ({ x, y, heights: gridOf(32, 32, (i, j) => slope(32 * x + i, 32 * y + j)).heights });

  it("carves what carveRiver does, and counts it", () => {
    const grid = gridOf(96, 64, slope), { erosion } = game(grid, { ...DRY, chunkSize: 20 });
    addRiver(erosion, meander);
    const { heights } = carveRiver(grid, meander), { edited, error, grainHeight } = massLedger(erosion);
    readTerrain(erosion).heights.forEach((height, i) => assertAlmostEquals(height, heights[i], 1e-3));
    assertEquals(error, 0);
    assertAlmostEquals(edited * grainHeight, total(heights) - total(grid.heights), 0.5);
  });

  it("gives the same bits whenever chunks load, and tags those that it crosses", () => {
    const places = [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1], [1, 3]];
    const hashes = [0, 3, 7].map((early) => {
      const { world, erosion } = game(null, { cellSize: 1, chunkSize: 32, seaLevel: 11 }),
        { River, Chunk } = erosion.components;
      for (const place of places.slice(0, early)) addChunk(erosion, chunk(...place));
      const eid = addRiver(erosion, river([[0, 10], [50, 10], [50, 60]]), { heightAt: slope, flow: 1 });
      for (const place of places.slice(early).reverse()) addChunk(erosion, chunk(...place));
      assertEquals([...query(world, [River])].map((id) => `${Chunk.x[id]} ${Chunk.y[id]} ${River.rivers[id]}`).sort(), [
        `0 0 ${eid}`,
        `1 0 ${eid}`,
        `1 1 ${eid}`,
      ]);
      runTicks(erosion, 30);
      return stateHash(erosion);
    });
    assertEquals(new Set(hashes).size, 1);
  });

  it("gives the same bits for any chunk size and budget", () =>
    property(
      12,
      { chunkSize: between(16, 130), budgetMs: fc.constantFrom(0, 1, 30), ticks: between(0, 6) },
      ({ ticks, ...options }) => {
        const [played, whole] = [options, {}].map((given) => game(gridOf(96, 64, slope), given));
        for (const { erosion } of [played, whole]) addRiver(erosion, meander, { ticks, flow: 0.8, atTick: 2 });
        playTo(played, 12);
        runTicks(whole.erosion, 12);
        assertEquals([stateHash(played.erosion), massLedger(played.erosion).error], [stateHash(whole.erosion), 0]);
      },
    ));

  it("joins an earlier river at its level, as carveRiver does, and takes its tick last", () => {
    const grid = gridOf(96, 64, slope), { erosion } = game(grid, { ...DRY, chunkSize: 32 });
    const lines = [river([[0, 20], [95, 20]], { depth: 2 }), river([[60, 63], [60, 20]], { depth: 5 })];
    addRiver(erosion, lines[0]);
    const eid = addRiver(erosion, lines[1], {}, { atTick: 2 }),
      courses = () => erosion.components.Watercourse.courses[eid];
    runTicks(erosion, 1);
    assertEquals(courses(), []);
    runTicks(erosion, 1);
    assertAlmostEquals(
      courses()[0].bed.at(-1),
      carveRiver(carveRiver(grid, lines[0]), lines[1]).courses[1].bed.at(-1),
      0.01,
    );
  });

  it("cuts a deep valley far from its banks, in ground that is there and in ground that comes later", () => {
    const grid = gridOf(32, 320, () => 100),
      line = createRiver({ points: [0, 31].map((x) => ({ x, y: 2, bed: 0 })), valleyAngle: 20, floodplain: 0 });
    const { heights } = carveRiver(grid, line);
    assertLess(heights[250 * 32], 99);
    for (const terrainFirst of [true, false]) {
      const { erosion } = game(terrainFirst ? grid : null, { ...DRY, chunkSize: 32, cellSize: 1 });
      addRiver(erosion, line);
      if (!terrainFirst) addTerrain(erosion, grid);
      readTerrain(erosion).heights.forEach((height, i) => assertAlmostEquals(height, heights[i], 1e-3));
    }
  });

  it("lowers the rim of the map at its mouth, and keeps it up at its source", () => {
    const { erosion } = game(gridOf(64, 32, (x) => 5 - 0.01 * x), { ...DRY, strength: 0, evaporation: 0 });
    addRiver(erosion, river([[0, 16], [63, 16]]), { flow: 0.3 });
    runTicks(erosion, 0);
    const rimAt = (x) => valueAt(liveOf(erosion).sim, rim, { x, y: 16 }) / 16384;
    assertAlmostEquals(rimAt(0), 5, 1e-3);
    assertAlmostEquals(rimAt(63), at(readTerrain(erosion), 63, 16), 1e-3);
  });

  it("sinks over some ticks, and then leaves the ground alone", () => {
    const { erosion } = game(gridOf(32, 32, () => 0), DRY);
    addRiver(erosion, river([[0, 16], [31, 16]], { depth: 4 }), { ticks: 3 });
    assertEquals([0, 1, 1, 1, 9].map((ticks) => (runTicks(erosion, ticks), at(readTerrain(erosion), 9, 16))), [
      -1,
      -2,
      -3,
      -4,
      -4,
    ]);
  });

  it("runs its water down the bed, within the banks, until it is removed", () => {
    const { world, erosion } = game(gridOf(96, 32, (x) => 5 - 0.03 * x), { rain: 0, chunkSize: 32 });
    const eid = addRiver(erosion, river([[0, 16], [95, 16]]), { flow: 0.45 });
    runTicks(erosion, 1500);
    const [course] = erosion.components.Watercourse.courses[eid], { water } = readTerrain(erosion);
    assertEquals([course.directionX[9], course.width[9]], [1, 4]);
    assertGreater(water[16 * 96 + 90], 0.02);
    assertEquals(total(water.subarray(0, 11 * 96)), 0);
    removeEntity(world, eid);
    setOptions(erosion, { evaporation: 0.05 });
    runTicks(erosion, 600);
    assertEquals([total(readTerrain(erosion).water), query(world, [erosion.components.River]).length], [0, 0]);
  });

  it("names bad input and leaves the world as it was", () => {
    const { world, erosion } = game(rough(32, 32)), before = readTerrain(erosion);
    assertThrows(() => addRiver(erosion, river([[500, 0], [600, 0]])), RangeError, "crosses no chunk");
    assertThrows(() => addRiver(erosion, meander, { heightAt: () => NaN }), RangeError, "heightAt");
    assertThrows(
      () => addRiver(erosion, river([[0, 0], [1e10, 0]]), { heightAt: () => 0 }),
      RangeError,
      "past the limit",
    );
    assertThrows(() => addRiver(erosion, meander, { flow: -1 }), RangeError, "flow");
    assertEquals(getAllEntities(world).length, 1);
    assertSameBits(readTerrain(erosion).heights, before.heights);
  });
});
