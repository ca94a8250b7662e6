import { assertEquals, assertLess, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { getAllEntities, query, removeEntity } from "bitecs";
import fc from "fast-check";
import {
  addChunk,
  addDrain,
  addRiver,
  addSpring,
  addStorm,
  createRiver,
  editTerrain,
  loadTerrain,
  massLedger,
  readTerrain,
  removeChunk,
  removeRiver,
  removeSource,
  restoreChunk,
  runTicks,
  saveTerrain,
  setActiveArea,
  setOptions,
  stateHash,
  storeChunk,
} from "../mod.ts";
import { chunksOf } from "../world/chunks/chunks.ts";
import { RIVER_TYPE } from "../world/rivers/rivers.ts";
import { SOURCE_TYPE } from "../world/sources/sources.ts";
import { pack, packedLimit, unpack } from "../saves/packing.ts";
import { liveOf } from "../world/handle.ts";
import { anyPhysics, assertSameBits, assertSameTerrain, between, game, gridOf, property, rough } from "./helpers.ts";

const riverAt = (y) => createRiver({ points: [{ x: -20, y }, { x: 10, y: y + 9 }, { x: 45, y }], width: 4, depth: 1 });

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
    loadTerrain(erosion, Deno.readFileSync(new URL("fixtures/format_1.save", import.meta.url)));
    assertEquals([erosion.tick, stateHash(erosion), erosion.options.preset], [30, "a889cf72544af3bd", "mesas"]);
    assertEquals([Chunk, Watercourse, WaterSource].map((component) => query(world, [component]).length), [6, 1, 2]);
    runTicks(erosion, 20);
    assertEquals(massLedger(erosion).error, 0);
    const other = game(null, { chunkSize: 16, cellSize: 1 }).erosion;
    restoreChunk(other, Deno.readFileSync(new URL("fixtures/format_1.chunk", import.meta.url)));
    assertEquals(stateHash(other), "4c688bdf2812309c");
  });

  it("refuse a truncated, corrupt or newer file by name, and leave the world as it was", () => {
    const { world, erosion } = busyWorld(),
      save = saveTerrain(erosion),
      before = [stateHash(erosion), getAllEntities(world)];
    const cases = [
      ...[0, 5, 19, 100, save.length - 1].map((length) => [save.slice(0, length), "truncated"]),
      ...[0, 17, 25, 3000, save.length - 30, save.length - 1].map((at) => [save.with(at, save[at] ^ 4), "corrupt"]),
      [save.with(8, 99), "version 99, newer"],
      [Deno.readFileSync(new URL("fixtures/format_1.chunk", import.meta.url)), "save of a chunk"],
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

describe("two worlds with different budgets, frame rates and workers", () => {
  const place = { x: between(-30, 60), y: between(-30, 60) },
    brush = { ...place, radius: between(0, 25) },
    kind = (...kinds) => fc.constantFrom(...kinds);
  const ACTION = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({ chunk: fc.tuple(between(-1, 1), between(-1, 1)), how: kind("store", "store", "remove") }),
    },
    fc.record({ edit: fc.record({ kind: kind("raise", "lower", "water"), ...brush, amount: between(-3, 5) }) }),
    fc.record({
      edit: fc.oneof(
        fc.record({ kind: kind("smooth"), ...brush }),
        fc.record({ kind: kind("hardness", "protection", "rain"), ...brush, value: kind(0, 0.5, 1) }),
      ),
    }),
    fc.record({ river: between(-20, 40), ticks: between(0, 9), flow: kind(0, 1) }),
    fc.record({ source: kind(addSpring, addDrain, addStorm), at: fc.record(place) }),
    fc.record({ retire: kind("Watercourse", "WaterSource") }),
    fc.record({ area: fc.option(fc.array(fc.record(brush), { maxLength: 2 }), { freq: 2 }) }),
    fc.record({ physics: anyPhysics }),
  );

  function act({ world, erosion, shelf }, action, timing, chunkSize) {
    const { Chunk } = erosion.components, engine = liveOf(erosion);
    if (action.chunk) {
      const [x, y] = action.chunk,
        key = `${x} ${y}`,
        eid = [...query(world, [Chunk])].find((eid) => Chunk.x[eid] === x && Chunk.y[eid] === y);
      if (eid !== undefined) {
        return action.how === "store"
          ? shelf.set(key, storeChunk(erosion, eid, timing))
          : removeChunk(erosion, eid, timing);
      }
      const absent = x === y ? new Uint8Array(chunkSize ** 2).fill(1, 40, 90) : undefined;
      shelf.has(key)
        ? restoreChunk(erosion, shelf.get(key), timing)
        : addChunk(erosion, { x, y, absent, heights: rough(chunkSize, chunkSize, x).heights }, timing);
      return shelf.delete(key);
    }
    if (action.edit) return editTerrain(erosion, { ...action.edit, ...timing });
    if (action.physics) return setOptions(erosion, action.physics, timing);
    if ("area" in action) return setActiveArea(erosion, action.area, timing);
    if ("river" in action) {
      return addRiver(erosion, riverAt(action.river), {
        ticks: action.ticks,
        flow: action.flow,
        heightAt: (x) => 4 - x / 20,
        ...timing,
      });
    }
    if (action.source) {
      return action.source(erosion, {
        ...action.at,
        ...action.source === addStorm ? { radius: 20, rain: 0.01, velocity: { x: 3, y: -1 } } : { flow: 0.5 },
      }, timing);
    }
    const [type, remove] = action.retire === "Watercourse" ? [RIVER_TYPE, removeRiver] : [SOURCE_TYPE, removeSource];
    const [oldest] = [...engine.entities.all].filter((entity) => entity.type === type).sort((a, b) => a.id - b.id);
    if (oldest) remove(erosion, oldest.eid, timing);
  }

  it("keep the same hash through edits, rivers, loads, unloads and saves", () =>
    property(25, {
      chunkSize: kind(16, 24, 32),
      rain: kind(0, 0.001),
      budgetMs: kind(0, 0.4, 5),
      workers: kind(0, 0, 1, 3),
      steps: fc.array(
        fc.record({ action: ACTION, wait: between(0, 4), frames: between(0, 30), save: kind(false, false, true) }),
        { minLength: 15, maxLength: 45 },
      ),
    }, ({ chunkSize, rain, budgetMs, workers, steps }) => {
      // One acts as each tick comes. The other hears of each action early, runs when it likes, and is saved and loaded in any frame.
      const create = (options, step) => ({
        ...game(null, { chunkSize, cellSize: 1, rain, ...options }, step),
        shelf: new Map(),
      });
      const prompt = create({ budgetMs: 50 });
      let early = create({ budgetMs, workers, handoverMs: 5, ticksPerSecond: 900 }, 0.2), tick = 0;
      for (const { action, wait, frames, save } of steps) {
        runTicks(prompt.erosion, wait);
        act(prompt, action, undefined, chunkSize);
        act(early, action, { atTick: tick += wait }, chunkSize);
        early.erosion.stopAtTick = tick;
        for (let frame = 0; frame < frames; frame++) early.frame();
        if (!save) continue;
        const next = { ...create({ budgetMs, workers, chunkSize: 64 }), shelf: early.shelf };
        for (const stored of loadTerrain(next.erosion, saveTerrain(early.erosion))) {
          next.shelf.set(`${stored.x} ${stored.y}`, stored);
        }
        early = next;
      }
      for (const { erosion } of [prompt, early]) {
        runTicks(erosion, tick + 12 - erosion.tick);
      }
      assertEquals([stateHash(early.erosion), massLedger(early.erosion)], [stateHash(prompt.erosion), {
        ...massLedger(prompt.erosion),
        error: 0,
      }]);
    }));
});
