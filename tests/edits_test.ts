import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLess, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { entityExists, query, removeEntity } from "bitecs";
import { playStory } from "../examples/game/story.ts";
import {
  addChunk,
  addDrain,
  addSpring,
  addStorm,
  addTerrain,
  editTerrain,
  heightAt,
  massLedger,
  readTerrain,
  runTicks,
  setActiveArea,
  setOptions,
  stateHash,
  waterDepthAt,
} from "../mod.ts";
import { hydraulicKernel } from "../processes/sediment/hydraulic.ts";
import { CORE_MODEL } from "../processes/model.ts";
import { LAYERS, MASKS } from "../simulation/storage/layers.ts";
import { liveOf } from "../world/handle.ts";
import { assertSameBits, game, gridOf, highest, playTo, rough, total } from "./helpers.ts";

const DRY = { rain: 0, talusRate: 0, evaporation: 0, chunkSize: 16 };
const flat = (side = 32) => gridOf(side, side, () => 0);
const flagged = ({ world, erosion }) => [...query(world, [erosion.components.Changed])].sort((a, b) => a - b);

describe("editTerrain", () => {
  it("gives the same bits on the corner of four chunks as on one, and moves nothing outside its radius", () => {
    const edits = [{ kind: "raise", amount: 3 }, { kind: "smooth" }, { kind: "flatten", height: 4, strength: 0.5 }, {
      kind: "water",
      amount: 1,
    }, { kind: "hardness", value: 0.5 }];
    for (const edit of edits) {
      const [four, one] = [16, 32].map((chunkSize) => game(rough(32, 32), { ...DRY, chunkSize }).erosion),
        before = readTerrain(one),
        hash = stateHash(one);
      for (const erosion of [four, one]) editTerrain(erosion, { ...edit, x: 15.5, y: 15.5, radius: 6 });
      assertEquals([stateHash(four), massLedger(four).error, stateHash(one) === hash], [stateHash(one), 0, false]);
      readTerrain(four).heights.forEach((height, i) =>
        Math.hypot(i % 32 - 15.5, (i >> 5) - 15.5) < 6 || assertEquals(height, before.heights[i])
      );
    }
  });

  it("raises, lowers, flattens, smooths and sets by the amounts given, in world coordinates", () => {
    const { erosion } = game({ ...flat(), cellSize: 2, origin: { x: -32, y: 64 } }, { ...DRY, verticalScale: 4 });
    const after = (edit, x, y) => (editTerrain(erosion, edit), runTicks(erosion, 0), heightAt(erosion, x, y));
    assertEquals(after({ kind: "raise", x: -10, y: 80, radius: 8, amount: 2 }, -6, 80), 1);
    assertEquals(after({ kind: "lower", x: 0, y: 100, to: { x: 20, y: 100 }, radius: 4, amount: 1 }, 12, 100), -1);
    assertEquals(after({ kind: "flatten", x: -10, y: 80, radius: 8, height: 0.5 }, -8, 80), 0.5);
    assertEquals(after({ kind: "set", x: 10, y: 70, columns: 2, rows: 1, heights: [8, 0] }, 10, 70), 8);
    assertEquals(after({ kind: "smooth", x: 10, y: 70, radius: 5 }, 10, 70), 2);
  });

  it("goes only a share of the way with a strength, and fades as its feather says", () => {
    const heightAfter = (edit, x) => {
      const { erosion } = game(gridOf(32, 32, (i, j) => i === 16 && j === 16 ? 8 : 0), DRY);
      editTerrain(erosion, { x: 16, y: 16, radius: 8, ...edit });
      return readTerrain(erosion).heights[16 * 32 + x];
    };
    assertEquals(heightAfter({ kind: "flatten", height: 4, strength: 0.25 }, 16), 7);
    assertEquals(heightAfter({ kind: "smooth", strength: 0.5 }, 16), 5);
    assertEquals([0, 0.5, 1].map((feather) => heightAfter({ kind: "raise", amount: 2, feather }, 22)), [2, 1, 0.3125]);
    assertEquals(heightAfter({ kind: "flatten", height: 2 }, 21), 2);
  });

  it("paints each mask with the value given, and moves no ground", () => {
    for (const kind of MASKS) {
      const { erosion } = game(rough(32, 32), DRY), before = readTerrain(erosion);
      editTerrain(erosion, { kind, x: 16, y: 16, radius: 6, value: 0.75 });
      assertEquals(heightAt(erosion, 16, 16), before.heights[16 * 32 + 16]);
      const after = readTerrain(erosion);
      assertEquals([after[kind][16 * 32 + 16], after[kind][0]], [0.75, LAYERS[kind].usual]);
      assertSameBits(after.heights, before.heights);
    }
  });

  it("flags the chunks whose meshes use the cells that it changed, and no other", () => {
    const flaggedBy = (x) => {
      const played = game(gridOf(48, 16, () => 0), DRY);
      playTo(played, 0);
      editTerrain(played.erosion, { kind: "set", x, y: 5, columns: 1, rows: 1, heights: [1] });
      return flagged(played).map((eid) => played.chunks.indexOf(eid));
    };
    assertEquals([16, 17, 18, 30, 31].map(flaggedBy), [[0, 1], [0, 1], [1], [1], [1, 2]]);
  });

  it("keeps many previews on show, a slice at a time, while the world goes on", () => {
    const played = game(flat(64), { rain: 0.001, border: "closed", chunkSize: 64, budgetMs: 1 }), { erosion } = played;
    for (let i = 0; i < 20; i++) {
      editTerrain(erosion, { kind: "raise", x: 32, y: 32, radius: 30, amount: 1 }, { atTick: 1000, preview: true });
    }
    let frames = 0;
    for (; waterDepthAt(erosion, 1, 1) === 0; frames++) {
      played.frame();
      assertEquals(heightAt(erosion, 32, 32), 20);
    }
    assertGreater(frames, 20 * 3 / 10);
  });

  it("is previewed where it belongs if the ground comes later, and no longer once it has missed that ground", () => {
    const edit = { kind: "raise", x: 108.5, y: 8, radius: 4, amount: 2 },
      grid = { ...flat(16), origin: { x: 100.5, y: 0 } };
    const early = game(null, { ...DRY, cellSize: 1 }).erosion;
    editTerrain(early, edit, { atTick: 9, preview: true });
    addTerrain(early, grid);
    runTicks(early, 1);
    assertEquals(heightAt(early, 108.5, 8), 2);

    const { erosion } = game({ ...grid, origin: { x: 84.5, y: 0 } }, { ...DRY, changeThreshold: 5 });
    runTicks(erosion, 1);
    editTerrain(erosion, { ...edit, x: 92.5 }, { atTick: 3, preview: true });
    editTerrain(erosion, { kind: "flatten", x: 92.5, y: 8, radius: 4, height: 1 }, { atTick: 2, preview: true });
    assertEquals(heightAt(erosion, 92.5, 8), 1);
    runTicks(erosion, 2);
    assertEquals(heightAt(erosion, 92.5, 8), 3);
  });

  it("shows in the frame it is made, though the tick takes many, and the preview is not state", () => {
    const [played, unseen] = [0, 1].map(() => game(rough(256, 256), { chunkSize: 32, budgetMs: 0.3 })),
      { erosion } = played;
    playTo(played, 1);
    erosion.stopAtTick = Infinity;
    while (erosion.nextTick === erosion.tick) played.frame();
    const before = heightAt(erosion, 40, 40),
      sent = editTerrain(erosion, { kind: "raise", x: 40, y: 40, radius: 4, amount: 9 });
    for (played.frame(), assertEquals(flagged(played), [played.chunks[9]]); erosion.tick < 3; played.frame()) {
      assertGreater(heightAt(erosion, 40, 40), before + 8);
    }
    editTerrain(unseen.erosion, JSON.parse(JSON.stringify(sent)));
    assertLess(heightAt(unseen.erosion, 40, 40), before + 1);
    for (const each of [played, unseen]) playTo(each, 6);
    assertEquals(stateHash(erosion), stateHash(unseen.erosion));
  });

  it("does nothing outside the loaded world, and names bad input", () => {
    const { erosion } = game(rough(32, 32), DRY),
      hash = stateHash(erosion),
      brush = { kind: "raise", x: 9, y: 9, radius: 3, amount: 1 };
    for (const x of [-50, 1e300]) editTerrain(erosion, { ...brush, x });
    const cases = [
      [{ x: NaN }, "x must be"],
      [{ amount: undefined }, "amount must be"],
      [{ amount: 1e9 }, "past the limit"],
      [{ radius: 1e7 }, "past the limit"],
      [{ kind: "dig" }, '"dig"'],
      [{ height: 1 }, "unknown option"],
    ];
    for (const [change, message] of cases) {
      assertThrows(() => editTerrain(erosion, { ...brush, ...change }), RangeError, message);
    }
    assertThrows(
      () => editTerrain(erosion, { kind: "set", x: 0, y: 0, columns: 2, rows: 1, heights: [1, NaN] }),
      RangeError,
      "heights[1]",
    );
    assertEquals(stateHash(erosion), hash);
  });
});

describe("springs, drains and storms", () => {
  it("give and take their volumes until they are removed", () => {
    const { world, erosion } = game({ ...flat(), cellSize: 2 }, { ...DRY, border: "closed" }),
      volume = () => 4 * total(readTerrain(erosion).water);
    const spring = addSpring(erosion, { x: 31, y: 31, flow: 3 });
    runTicks(erosion, 100);
    assertAlmostEquals(volume(), 300, 0.1);
    removeEntity(world, spring);
    runTicks(erosion, 500);
    addDrain(erosion, { x: 30, y: 30, radius: 9, flow: 0.1 });
    runTicks(erosion, 500);
    assertAlmostEquals(volume(), 250, 0.1);
  });

  it("rain a storm's depth at its middle, and half of that over its disc", () => {
    const { erosion } = game({ ...flat(64), cellSize: 2 }, { ...DRY, verticalScale: 4 });
    addStorm(erosion, { x: 64, y: 64, radius: 40, rain: 0.01, ticks: 1 });
    runTicks(erosion, 1);
    assertAlmostEquals(waterDepthAt(erosion, 64, 64), 0.01, 1e-4);
    assertAlmostEquals(4 * total(readTerrain(erosion).water) / (Math.PI * 40 * 40), 0.005, 2e-5);
  });

  it("pour in the order that they were added, whatever their sizes", () => {
    const { erosion } = game(flat(32), DRY);
    addSpring(erosion, { x: 8, y: 8, flow: 1 });
    addDrain(erosion, { x: 16, y: 16, radius: 100, flow: 16000 });
    addSpring(erosion, { x: 24, y: 24, flow: 0.5 });
    runTicks(erosion, 1);
    assertAlmostEquals(total(readTerrain(erosion).water), 0.5, 1e-3);
  });

  it("pour on ground that comes later, and not on ground that is paused", () => {
    const { erosion } = game(flat(32), { ...DRY, border: "closed", chunkSize: 32 }),
      volume = () => total(readTerrain(erosion).water);
    addSpring(erosion, { x: 80, y: 16, flow: 1 });
    runTicks(erosion, 5);
    addChunk(erosion, { x: 2, y: 0, heights: flat(32).heights });
    runTicks(erosion, 5);
    setActiveArea(erosion, [{ x: 0, y: 0, radius: 1 }]);
    runTicks(erosion, 5);
    assertAlmostEquals(volume(), 5, 0.01);
  });

  it("rain along a storm's path, and end with it", () => {
    const { world, erosion } = game(flat(96), { ...DRY, friction: 1 });
    const eid = addStorm(erosion, { x: 10, y: 20, radius: 8, rain: 1e-5, velocity: { x: 1, y: 0 }, ticks: 60 });
    runTicks(erosion, 30);
    assertEquals([erosion.components.WaterSource.x[eid], waterDepthAt(erosion, 65, 20)], [40, 0]);
    runTicks(erosion, 40);
    assertEquals([entityExists(world, eid), waterDepthAt(erosion, 65, 20) > 0, waterDepthAt(erosion, 90, 20)], [
      false,
      true,
      0,
    ]);
  });
});

describe("only what moves", () => {
  it("is worked on and flagged, with one of 256 chunks wet", () => {
    const played = game(flat(512), { rain: 0, chunkSize: 32, budgetMs: 1000 }), { erosion } = played;
    editTerrain(erosion, { kind: "lower", x: 112, y: 80, radius: 9, amount: 3 });
    playTo(played, 20);
    addSpring(erosion, { x: 112, y: 80, flow: 0.01 });
    playTo(played, 40);
    erosion.stopAtTick++;
    played.frame();
    const awake = liveOf(erosion).sim.list.filter(({ due }) =>
      due & 1 << CORE_MODEL.sweeps.findIndex(({ kernel }) => kernel === hydraulicKernel)
    );
    assertEquals([awake.length, flagged(played)], [1, [played.chunks[35]]]);
  });

  it("is flagged only once it is off by the threshold", () => {
    const played = game(flat(16), { ...DRY, rain: 0.001, border: "closed", changeThreshold: 0.0095, budgetMs: 1000 });
    playTo(played, 0);
    const ticks = Array.from({ length: 30 }, (_, i) => i + 1).filter((
      tick,
    ) => (played.erosion.stopAtTick = tick, played.frame(), flagged(played).length));
    assertEquals(ticks, [10, 20, 30]);
  });

  it("is what lies in the active area, which drains no lake and leaves no trench or dam", () => {
    const valley = gridOf(128, 32, (x, y) => 0.4 * Math.abs(y - 16) - 0.05 * x),
      { erosion } = game(valley, { chunkSize: 32, border: "closed", strength: 0.3 });
    runTicks(erosion, 100);
    setActiveArea(erosion, [{ x: 30, y: 16, radius: 20 }]);
    const before = readTerrain(erosion), east = ({ heights }) => heights.filter((_, i) => i % 128 >= 64);
    runTicks(erosion, 600);
    const after = readTerrain(erosion), floor = (x) => after.heights[16 * 128 + x];
    assertSameBits(east(after), east(before));
    for (const x of [61, 62, 63]) assertAlmostEquals(floor(x), floor(64), 0.25);
    assertLess(highest(after.water.filter((_, i) => i % 128 < 64)), 0.1);
    assertEquals(massLedger(erosion).error, 0);

    const pond = game(gridOf(128, 32, () => 0), { ...DRY, border: "closed", seaLevel: 2 }).erosion;
    setOptions(pond, { seaLevel: null });
    const hash = (runTicks(pond, 0), stateHash(pond));
    setActiveArea(pond, [{ x: 0, y: 0, radius: 40 }]);
    setActiveArea(pond, null);
    assertEquals(stateHash(pond), hash);
    setActiveArea(pond, [{ x: 0, y: 0, radius: 40 }]);
    runTicks(pond, 200);
    assertEquals(new Set(readTerrain(pond).water), new Set([2]));
  });
});

describe("the example game", () => {
  it("fills a lake, spills it, draws it off, and stays in step through a save", () => {
    const chapters = [];
    playStory((chapter) => chapters.push(chapter));
    const [river, dammed, spilling, drawn, , , back] = chapters;
    assert(chapters.every(({ inStep, ledgerError }) => inStep && ledgerError === 0));
    assert(river.lake < dammed.lake && dammed.lake < spilling.lake && dammed.crest < 0.001 && spilling.crest > 0.01);
    assert(drawn.canal > 0 && drawn.lake < spilling.lake && back.canal > 0);
  });
});
