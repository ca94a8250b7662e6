import { assert, assertEquals, assertLess, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { addComponent, entityExists, hasComponent, query, removeEntity } from "bitecs";
import fc from "fast-check";
import {
  addChunk,
  addGauge,
  addSpring,
  addWall,
  assertLedger,
  editTerrain,
  heightAt,
  loadTerrain,
  markTerrain,
  readTerrain,
  removeChunk,
  restoreChunk,
  rewindTerrain,
  runTicks,
  saveTerrain,
  setOptions,
  stateHash,
  storeChunk,
  undoEdit,
  updateWall,
} from "../mod.ts";
import { ANY_EDIT } from "../laws/actions.ts";
import { assertSameBits, flooded, game, gridOf, lowest, playTo, property, rough, total } from "./helpers.ts";

const raise = (x, amount = 2) => ({ kind: "raise", x, y: 16, radius: 6, amount });
const QUIET = { chunkSize: 32, rain: 0, strength: 0, ticksPerSecond: 0 };
const flat = gridOf(128, 32, () => 1);

describe("undoEdit", () => {
  it("takes back any stroke of edits, through a save", () =>
    property(40, { edits: fc.array(ANY_EDIT, { maxLength: 4 }) }, ({ edits }) => {
      const grid = rough(50, 40),
        { erosion } = game({ ...grid, deposits: grid.heights.map((height) => height % 1) }, QUIET);
      const before = readTerrain(erosion), stroke = edits.map((edit) => editTerrain(erosion, edit));
      loadTerrain(erosion, saveTerrain(erosion));
      undoEdit(erosion, JSON.parse(JSON.stringify(stroke)));
      const after = readTerrain(erosion);
      for (const name of ["heights", "deposits", "wear"]) assertSameBits(after[name], before[name], name);
      for (const name of ["hardness", "vegetation"]) assert(after[name]?.every((value) => value === 0) ?? true);
      assertLedger(erosion);
    }));

  it("keeps what has happened since, there and elsewhere", () => {
    const { erosion } = game(flat, QUIET),
      [first] = [raise(20), raise(20, 3), raise(60)].map((edit) => editTerrain(erosion, edit));
    undoEdit(erosion, first);
    runTicks(erosion, 0);
    assertEquals([heightAt(erosion, 20, 16), heightAt(erosion, 60, 16)], [4, 3]);
    assertThrows(() => undoEdit(erosion, first), RangeError, "it has been already");
  });

  it("takes back one of two identical edits, and then the other", () => {
    const { erosion } = game(flat, QUIET), twins = [0, 1].map(() => editTerrain(erosion, raise(20)));
    const heights = twins.map((edit) => {
      undoEdit(erosion, edit);
      runTicks(erosion, 0);
      return heightAt(erosion, 20, 16);
    });
    assertEquals(heights, [3, 1]);
  });

  it("refuses a second undo while the first waits", () => {
    const { erosion } = game(flat, QUIET), edit = editTerrain(erosion, raise(20));
    undoEdit(erosion, edit, { atTick: 5 });
    assertThrows(() => undoEdit(erosion, edit), RangeError, "it has been already");
  });

  it("shows a mask as it was", () => {
    const { erosion, chunks: [eid] } = game(flat, QUIET);
    const edit = editTerrain(erosion, { kind: "hardness", x: 16, y: 16, radius: 6, value: 1 });
    runTicks(erosion, 1);
    undoEdit(erosion, edit);
    runTicks(erosion, 1);
    assertEquals(total(erosion.components.Masks.hardness[eid]), 0);
  });

  it("digs no hollow under a heap that has slumped", () => {
    const { erosion } = game(flat, QUIET);
    const heap = editTerrain(erosion, { kind: "dump", material: "sand", x: 20, y: 16, radius: 3, volume: 80 });
    runTicks(erosion, 400);
    const slumped = total(readTerrain(erosion).heights) - 128 * 32;
    undoEdit(erosion, heap);
    const { heights } = readTerrain(erosion);
    assertEquals(lowest(heights), 1);
    assertLess(total(heights) - 128 * 32, 0.7 * slumped);
    assertLedger(erosion);
  });

  it("leaves a lake the same in any chunks, as a gauge reads it", () => {
    const lake = flooded(rough(128, 64), () => 9),
      [small, large] = [32, 128].map((chunkSize) => {
        const { erosion } = game(lake, { ...QUIET, chunkSize });
        const gauge = addGauge(erosion, { x: 40, y: 30, radius: 25 });
        const pit = editTerrain(erosion, { kind: "lower", x: 33, y: 31, radius: 12, amount: 3 });
        runTicks(erosion, 5);
        undoEdit(erosion, pit);
        runTicks(erosion, 20);
        return [stateHash(erosion), erosion.components.Gauge.level[gauge]];
      });
    assertEquals(small, large);
  });

  it("leaves alone new ground that has replaced the edit's", () => {
    const { erosion, chunks } = game(flat, QUIET), edit = editTerrain(erosion, raise(32));
    runTicks(erosion, 0);
    removeChunk(erosion, chunks[1]);
    addChunk(erosion, { x: 1, y: 0, heights: new Float32Array(1024).fill(1) });
    editTerrain(erosion, raise(34, 5));
    const before = readTerrain(erosion).heights[16 * 128 + 34];
    undoEdit(erosion, edit);
    assertEquals(readTerrain(erosion).heights[16 * 128 + 34], before);
  });

  it("reaches chunks that are stored, or that the edit still waits for", () => {
    const { erosion, chunks } = game(flat, QUIET);
    const stroke = [raise(32), raise(128)].map((edit) => editTerrain(erosion, edit)),
      stored = storeChunk(erosion, chunks[1]);
    undoEdit(erosion, stroke);
    loadTerrain(erosion, saveTerrain(erosion));
    restoreChunk(erosion, stored);
    addChunk(erosion, { x: 4, y: 0, heights: new Float32Array(1024).fill(1) });
    assert(readTerrain(erosion).heights.every((height) => height === 1));
  });

  it("goes back as far as undoBytes reaches, which bounds a save too", () => {
    const sizeAfter = (undoBytes, check) => {
      const { erosion } = game(flat, { ...QUIET, undoBytes });
      const edits = Array.from({ length: 100 }, (_, i) => editTerrain(erosion, raise(10 + i)));
      const { length } = saveTerrain(erosion);
      assertThrows(() => undoEdit(erosion, edits[0]), RangeError, `undoBytes of ${undoBytes}`);
      check?.(erosion, edits);
      return length;
    };
    const bounded = sizeAfter(10_000, (erosion, edits) => undoEdit(erosion, edits.slice(-4)));
    assertLess(bounded - sizeAfter(0), 10_000);
  });

  it("gives an edit the same id on every machine", () => {
    const [a, b] = [0, 1].map(() => game(flat, QUIET).erosion);
    editTerrain(a, raise(5));
    const sent = editTerrain(a, raise(20), { atTick: 3 });
    assertEquals(editTerrain(b, JSON.parse(JSON.stringify(sent))), sent);
  });
});

describe("rewindTerrain and loadTerrain", () => {
  const ways = {
    rewind: (erosion) => ((mark) => () => rewindTerrain(erosion, mark))(markTerrain(erosion)),
    load: (erosion) => ((save) => () => loadTerrain(erosion, save))(saveTerrain(erosion)),
  };

  for (const [name, note] of Object.entries(ways)) {
    it(`keep the chunks' entities and arrays, and flag only what differs: ${name}`, () => {
      const { world, erosion, chunks, frame } = game(flat, { ...QUIET, budgetMs: 1e3 }), Mine = {};
      const { Heightfield, Changed, Chunk } = erosion.components, heights = Heightfield.heights[chunks[2]];
      for (const eid of chunks) addComponent(world, eid, Mine);
      const goBack = note(erosion);
      editTerrain(erosion, raise(80));
      const late = addChunk(erosion, { x: 9, y: 9, heights: new Float32Array(1024) });
      for (let i = 0; i < 3; i++) frame();
      goBack();
      assertEquals([[...query(world, [Chunk, Mine])].sort(), entityExists(world, late)], [chunks, false]);
      assertEquals([[...query(world, [Changed])], Changed.x[chunks[2]], Changed.columns[chunks[2]]], [
        [chunks[2]],
        11,
        11,
      ]);
      assert(Heightfield.heights[chunks[2]] === heights && heights.every((height) => height === 1));
      removeEntity(world, chunks[0]);
      assertEquals(readTerrain(erosion).columns, 96);
    });
  }

  it("a rewind keeps the entities of structures and sources, and brings back those that were removed", () => {
    const { world, erosion } = game(flat, QUIET), { Wall, WaterSource } = erosion.components, Mine = {};
    const wall = addWall(erosion, { x: 5, y: 0, to: { x: 5, y: 9 }, top: 3 }),
      spring = addSpring(erosion, { x: 1, y: 1, flow: 1 });
    addComponent(world, wall, Mine);
    const mark = markTerrain(erosion), hash = stateHash(erosion);
    updateWall(erosion, wall, { top: 1 });
    removeEntity(world, spring);
    runTicks(erosion, 9);
    rewindTerrain(erosion, mark);
    assertEquals([erosion.tick, stateHash(erosion), Wall.top[wall], hasComponent(world, wall, Mine)], [
      0,
      hash,
      3,
      true,
    ]);
    assertEquals(query(world, [WaterSource]).length, 1);
  });

  it("a rewind shows the masks as they were", () => {
    const { erosion, chunks: [eid] } = game(flat, QUIET), paint = { kind: "hardness", x: 16, y: 16, radius: 6 };
    editTerrain(erosion, { ...paint, value: 0.25 });
    const mark = markTerrain(erosion), before = erosion.components.Masks.hardness[eid].slice();
    editTerrain(erosion, { ...paint, value: 1 });
    runTicks(erosion, 1);
    assertEquals(erosion.components.Masks.hardness[eid][16 * 32 + 16], 1);
    rewindTerrain(erosion, mark);
    assertSameBits(erosion.components.Masks.hardness[eid], before);
  });

  it("a rewind takes back the options, the ids and the referee's reports", () => {
    const played = game(rough(32, 32), { refereeEvery: 5 }), { erosion } = played, mark = markTerrain(erosion);
    const outcomes = [false, true, false].map((isAstray) => {
      if (isAstray) setOptions(erosion, { rain: 0.5 });
      addSpring(erosion, { x: 9, y: 9, flow: 1 });
      playTo(played, 12);
      const outcome = [erosion.reports.map(({ tick }) => tick), saveTerrain(erosion)];
      rewindTerrain(erosion, mark);
      assertEquals(erosion.reports.filter(({ tick }) => tick > 0), []);
      return outcome;
    });
    assertEquals(outcomes[2], outcomes[0]);
  });

  it("marks share memory safely, and one that is released or of another world is refused", () => {
    const { erosion } = game(rough(96, 32), { chunkSize: 32, rain: 0 }), ring = [];
    addSpring(erosion, { x: 5, y: 5, flow: 0.1 });
    for (let i = 0; i < 30; i++) {
      runTicks(erosion, 20);
      if (ring.push({ mark: markTerrain(erosion), hash: stateHash(erosion) }) > 4) ring.shift().mark.release();
    }
    for (const { mark, hash } of [ring[2], ring[0], ring[3]]) {
      rewindTerrain(erosion, mark);
      assertEquals(stateHash(erosion), hash);
    }
    ring[0].mark.release();
    assertThrows(() => rewindTerrain(erosion, ring[0].mark), TypeError, "not released");
    assertThrows(() => rewindTerrain(game(flat).erosion, ring[1].mark), RangeError, "another world");
  });
});

describe("an edit that covers no cell", () => {
  it("leaves a save that opens", () => {
    const { erosion } = game(gridOf(16, 16, () => 0));
    editTerrain(erosion, { kind: "raise", x: 4.5, y: 4.5, radius: 0.1, amount: 1 });
    runTicks(erosion, 1);
    const copy = game(null).erosion;
    loadTerrain(copy, saveTerrain(erosion));
    assertEquals(stateHash(copy), stateHash(erosion));
  });
});
