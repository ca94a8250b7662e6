import { assertAlmostEquals, assertEquals, assertLess, assertRejects, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { getAllEntities, query, removeEntity } from "bitecs";
import CRC32 from "crc-32";
import fc from "fast-check";
import {
  addChunk,
  addRiver,
  addSpring,
  addStorm,
  createRiver,
  editTerrain,
  loadTerrain,
  massLedger,
  readTerrain,
  restoreChunk,
  runTicks,
  saveTerrain,
  setActiveArea,
  setOptions,
  stateHash,
  storeChunk,
  waterDepthAt,
} from "../mod.ts";
import { chunksOf } from "../world/chunks/chunks.ts";
import * as library from "../mod.ts";
import { CHANGES } from "../world/saves/changes.ts";
import { waitingChanges } from "../world/changes.ts";
import { everyChange } from "./fixtures/every_change.ts";
import { pack, packedLimit, unpack } from "../saves/packing.ts";
import { liveOf } from "../world/handle.ts";
import { assertSameBits, assertSameTerrain, fixture, game, gridOf, property, rough } from "./helpers.ts";

const riverAt = (y) => createRiver({ points: [{ x: -20, y }, { x: 10, y: y + 9 }, { x: 45, y }], width: 4, depth: 1 });

function checksumsOf(erosion) {
  const arrays = Object.entries(readTerrain(erosion)).filter(([, value]) => ArrayBuffer.isView(value));
  return Object.fromEntries(arrays.map(([name, { buffer }]) => [name, CRC32.buf(new Uint8Array(buffer))]));
}

/** A world with something of everything, in effect and still to come. */
function busyWorld() {
  const grid = rough(40, 24),
    played = game({ ...grid, absent: new Uint8Array(960).fill(1, 50, 55), hardness: grid.heights.map((h) => h / 20) }, {
      chunkSize: 16,
      maps: true,
      preset: "mesas",
      seaLevel: 2,
    });
  const { erosion, chunks } = played;
  addRiver(erosion, riverAt(8), { flow: 1, ticks: 40 });
  addSpring(erosion, { x: 30, y: 20, flow: 0.1 });
  addStorm(erosion, { x: 0, y: 0, radius: 9, rain: 0.001, velocity: { x: 1, y: 0.5 }, ticks: 45 });
  editTerrain(erosion, { kind: "raise", x: 16, y: 16, radius: 5, amount: 2, atTick: 35 });
  restoreChunk(erosion, storeChunk(erosion, chunks[2], { atTick: 32 }), { atTick: 38 });
  runTicks(erosion, 30);
  return played;
}

describe("a save that is too large for its world", () => {
  it("opens, and hands back as stored chunks those that do not fit", () => {
    const { erosion, chunks } = game(rough(640, 512));
    runTicks(erosion, 9);
    library.removeChunk(erosion, chunks.at(-1), { atTick: 12 });
    const small = game(null, { memoryLimit: 2 ** 24 });
    const left = loadTerrain(small.erosion, saveTerrain(erosion)), { Chunk } = small.erosion.components;
    const fitting = [...query(small.world, [Chunk])],
      places = [...left, ...fitting.map((eid) => ({ x: Chunk.x[eid], y: Chunk.y[eid] }))];
    assertEquals([left.length > 5, new Set(places.map(({ x, y }) => x + 5 * y)).size, places.length], [true, 19, 19]);
    const assertAsItWas = ({ x, y }) => {
      const area = { x: 128 * x, y: 128 * y, columns: 128, rows: 128 };
      assertSameTerrain(readTerrain(small.erosion, area), readTerrain(erosion, area));
    };
    places.slice(left.length).forEach(assertAsItWas);
    library.assertLedger(small.erosion);
    for (const eid of fitting) library.removeChunk(small.erosion, eid);
    for (const stored of left) {
      runTicks(small.erosion, 0);
      const eid = restoreChunk(small.erosion, stored.bytes);
      assertAsItWas(stored);
      library.removeChunk(small.erosion, eid);
    }
    library.assertLedger(small.erosion);
  });
});

describe("saveTerrain and loadTerrain", () => {
  it("go on as if never stopped, in a new world and in the same one", () => {
    const [original, reused] = [busyWorld(), busyWorld()], fresh = game(null), save = saveTerrain(original.erosion);
    for (const eid of [...query(reused.world, [reused.erosion.components.Chunk])]) removeEntity(reused.world, eid);
    runTicks(reused.erosion, 7);
    for (const { erosion } of [reused, fresh]) loadTerrain(erosion, save);
    const seen = (
      { world, erosion },
    ) => [
      erosion.tick,
      stateHash(erosion),
      massLedger(erosion),
      getAllEntities(world).length,
      erosion.options,
      readTerrain(erosion),
    ];
    for (const ticks of [0, 40]) {
      for (const { erosion } of [original, reused, fresh]) runTicks(erosion, ticks);
      for (const played of [reused, fresh]) assertEquals(seen(played), seen(original));
    }
  });

  it("open a save of format 1, whole", () => {
    const { world, erosion } = game(null), { Chunk, Watercourse, WaterSource } = erosion.components;
    loadTerrain(erosion, fixture("format_1.save"));
    assertEquals([erosion.tick, erosion.options.preset], [30, "mesas"]);
    // As the release that wrote the fixtures reads them.
    assertEquals(checksumsOf(erosion), {
      absent: -1579061171,
      channel: 824355563,
      deposits: -685775862,
      flow: 288336143,
      hardness: -1471492927,
      heights: 365533308,
      sediment: -163811829,
      water: 1865404821,
      wear: 1987975844,
    });
    assertEquals([Chunk, Watercourse, WaterSource].map((component) => query(world, [component]).length), [6, 1, 2]);
    runTicks(erosion, 20);
    assertEquals(massLedger(erosion).error, 0);
    const other = game(null, { chunkSize: 16, cellSize: 1, maps: true }).erosion;
    restoreChunk(other, fixture("format_1.chunk"));
    assertEquals(checksumsOf(other), {
      absent: 1341191238,
      channel: 1800412861,
      deposits: 420250095,
      flow: 853627801,
      hardness: 1911122738,
      heights: 155827956,
      sediment: 681542045,
      water: 650926515,
      wear: 796137124,
    });
  });

  it("let the tide into a save of format 1", () => {
    const { erosion } = game(null);
    loadTerrain(erosion, fixture("format_1_coast.save"));
    assertEquals(waterDepthAt(erosion, 4, 8), 2);
    setOptions(erosion, { seaLevel: 1 });
    runTicks(erosion, 500);
    assertAlmostEquals(waterDepthAt(erosion, 4, 8), 3, 0.01);
  });

  it("open a save of each format with every kind of change still to come, and go on as the same calls do now", () => {
    const original = game(null, { chunkSize: 16 }).erosion;
    everyChange(library, original);
    assertEquals(
      new Set(waitingChanges(liveOf(original)).map(({ kind }) => kind.name)),
      new Set(Object.keys(CHANGES)).difference(
        new Set(["viewers", "stream", "undo", "build", "demolish", "sensor", "updateSource", "forgetEdits"]),
      ),
    );
    const loaded = [1, 2].map((format) => {
      const { erosion } = game(null), stored = loadTerrain(erosion, fixture(`format_${format}_queue.save`));
      assertEquals(stored.map(({ x, y }) => [x, y]), [[2, 0]]);
      return erosion;
    });
    // A river of format 1 keeps the flow that it was given then, so its water and what that cuts differ.
    const outline = (erosion) => {
      const { heights, absent, hardness, channel } = readTerrain(erosion), { sim, entities } = liveOf(erosion);
      const sizes = [entities.all.size, sim.sources.index?.size, sim.list.filter(({ paused }) => paused).length];
      return { heights, same: [absent, hardness, channel, sizes, erosion.options.talusAngle] };
    };
    for (let tick = 0; tick < 14; tick++) {
      const [old, now] = [loaded[0], original].map(outline);
      assertEquals(old.same, now.same);
      old.heights.forEach((height, i) => assertAlmostEquals(height, now.heights[i], 0.5));
      assertEquals([tick, stateHash(loaded[1])], [tick, stateHash(original)]);
      for (const erosion of [original, ...loaded]) runTicks(erosion, 1);
    }
  });

  it("keep the rims of a closed world beside a paused part chunk, which opens no gap", () => {
    const { erosion } = game(rough(128, 128), { border: "closed" });
    setActiveArea(erosion, [{ x: 64, y: 64, radius: 10 }]);
    addChunk(erosion, { x: -1, y: 0, columns: 60, heights: rough(60, 128).heights });
    const hash = stateHash(erosion);
    loadTerrain(erosion, saveTerrain(erosion));
    assertEquals(stateHash(erosion), hash);
    runTicks(erosion, 200);
    assertEquals(massLedger(erosion).exported, 0);
  });

  it("remember how many rivers there have been, and the layers in use, with no chunk loaded", () => {
    const { world, erosion, chunks } = game(gridOf(16, 16, () => 0), { chunkSize: 16, rain: 0, talusRate: 0 });
    removeEntity(world, addRiver(erosion, riverAt(2), { atTick: 0 }));
    editTerrain(erosion, { kind: "hardness", x: 8, y: 8, radius: 3, value: 1 });
    const stored = storeChunk(erosion, chunks[0]);
    loadTerrain(erosion, saveTerrain(erosion));
    addChunk(erosion, { x: 1, y: 0, heights: new Float32Array(256) });
    assertEquals(readTerrain(erosion).hardness, new Float32Array(256));
    addRiver(erosion, createRiver({ points: [{ x: 3, y: 0, bed: -5 }, { x: 3, y: 31, bed: -5 }], width: 4 }));
    restoreChunk(erosion, stored);
    assertEquals(readTerrain(erosion).heights[14 * 32 + 3], -5);
  });

  it("reject the chunks that the replaced world had yet to store, which cannot then be restored", async () => {
    const { erosion, chunks } = game(rough(32, 16), { chunkSize: 16 }), save = saveTerrain(erosion);
    const stored = storeChunk(erosion, chunks[0], { atTick: 5 });
    loadTerrain(erosion, save);
    await assertRejects(() => stored.ready, Error, "a save was loaded before chunk (0, 0) was stored");
    assertThrows(() => restoreChunk(erosion, stored), RangeError, "has not been stored");
  });

  it("refuse a truncated, corrupt or newer file by name, and leave the world as it was", () => {
    const { world, erosion } = busyWorld(),
      save = saveTerrain(erosion),
      before = [stateHash(erosion), getAllEntities(world)];
    const cases = [
      ...[0, 5, 19, 100, save.length - 1].map((length) => [save.slice(0, length), "truncated"]),
      ...[0, 17, 25, 3000, save.length - 30, save.length - 1].map((at) => [save.with(at, save[at] ^ 4), "corrupt"]),
      [save.with(8, 99), "version 99, newer"],
      [fixture("format_1.chunk"), "save of a chunk"],
    ];
    for (const [bytes, message] of cases) assertThrows(() => loadTerrain(erosion, bytes), RangeError, message);
    assertEquals([stateHash(erosion), getAllEntities(world)], before);
  });

  it("take under 3 bytes a cell for dry ground", () => {
    assertLess(saveTerrain(game(gridOf(256, 256, (x, y) => 9 * Math.sin(x / 20) + y / 5)).erosion).length / 65536, 3);
  });

  it("pack any bits exactly", () =>
    property(
      200,
      { words: fc.array(fc.oneof(fc.constantFrom(0, 7, -(2 ** 31)), fc.integer()), { size: "medium" }) },
      ({ words }) => {
        for (const Type of [Int32Array, Float32Array]) {
          const plane = new Type(Int32Array.from(words).buffer),
            cursor = { bytes: new Uint8Array(packedLimit(plane)), at: 0 },
            back = plane.slice().fill(3);
          pack(plane, cursor);
          unpack({ bytes: cursor.bytes.subarray(0, cursor.at), at: 0 }, back);
          assertSameBits(new Int32Array(back.buffer), words);
        }
      },
    ));
});

describe("storeChunk and restoreChunk", () => {
  it("bring a chunk back with its state, carving only the rivers that it has missed", async () => {
    const { erosion, chunks } = game(rough(32, 32), { chunkSize: 16, maps: true });
    addRiver(erosion, riverAt(2));
    editTerrain(erosion, { kind: "raise", x: 8, y: 10, radius: 5, amount: 3 });
    runTicks(erosion, 20);
    const before = readTerrain(erosion), stored = storeChunk(erosion, chunks[0]);
    assertEquals([stored.bytes, readTerrain(erosion).absent[0]], [undefined, 1]);
    const eid = restoreChunk(erosion, await stored.ready);
    assertSameTerrain(readTerrain(erosion), before);
    assertSameBits(readTerrain(erosion).wear, before.wear);
    const again = storeChunk(erosion, eid);
    addRiver(erosion, createRiver({ points: [{ x: 3, y: 0, bed: -5 }, { x: 3, y: 31, bed: -5 }], width: 4 }));
    restoreChunk(erosion, again);
    assertEquals([readTerrain(erosion).heights[5 * 32 + 3], massLedger(erosion).error], [-5, 0]);
    assertThrows(() => restoreChunk(erosion, stored), RangeError, "already been added");
    assertThrows(
      () => restoreChunk(game(null, { chunkSize: 16, cellSize: 2 }).erosion, stored.bytes),
      RangeError,
      "cellSize 1",
    );
  });

  it("finish a river that was still sinking when the chunk left", () => {
    const [stays, leaves] = [0, 1].map(() => game(gridOf(32, 16, () => 0), { chunkSize: 16, rain: 0, talusRate: 0 }));
    for (const { erosion } of [stays, leaves]) {
      addRiver(erosion, riverAt(2), { ticks: 10 });
      runTicks(erosion, 3);
    }
    const stored = storeChunk(leaves.erosion, leaves.chunks[0]);
    for (const { erosion } of [stays, leaves]) runTicks(erosion, 20);
    restoreChunk(leaves.erosion, stored);
    assertSameBits(readTerrain(leaves.erosion).heights, readTerrain(stays.erosion).heights);
  });

  it("keep memory flat over a long walk, far from the origin", () => {
    const { erosion } = game(null, { chunkSize: 32 }), held = [], sizes = [];
    for (let step = 0; step < 200; step++) {
      held.push(addChunk(erosion, { x: -1e7 - step, y: 1e7, heights: rough(32, 32, step).heights }));
      if (held.length > 4) storeChunk(erosion, held.shift());
      runTicks(erosion, 2);
      const live = liveOf(erosion), { pending, reserved, loaded, flagged } = chunksOf(live);
      sizes.push([
        live.sim.arena.top,
        live.queue.changes.length,
        pending.size,
        reserved.size,
        loaded.size,
        flagged.size,
      ]);
    }
    assertEquals([sizes.at(-1), massLedger(erosion).error], [sizes[9], 0]);
  });
});
