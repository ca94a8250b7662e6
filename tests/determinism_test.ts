import { assertEquals, assertNotEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { createWorld, pipe, removeEntity } from "bitecs";
import fc from "fast-check";
import * as library from "../mod.ts";
import { addChunk, erodeGrid, massLedger, readTerrain, removeChunk, runTicks, setOptions, stateHash } from "../mod.ts";
import {
  anyPhysics,
  anyTime,
  assertSameTerrain,
  between,
  game,
  playTo,
  property,
  randomFrom,
  rough,
} from "./helpers.ts";
import { PINNED_HASH, pinnedRun } from "./package/pinned.mjs";

describe("the same bits", () => {
  it("are pinned", () => {
    for (const chunkSize of [128, 16, 50]) assertEquals(pinnedRun(library, createWorld(), { chunkSize }), PINNED_HASH);
  });

  it("hash differently when one grain differs", () => {
    const grid = rough(20, 20), hash = stateHash(game(grid).erosion);
    grid.heights[77] += 1 / 16384;
    assertNotEquals(stateHash(game(grid).erosion), hash);
  });

  it("come from one grid and from chunks of any size, under any budget", () =>
    property(40, {
      columns: between(1, 200),
      rows: between(1, 150),
      chunkSize: fc.oneof(between(16, 140), fc.constantFrom(16, 64, 128, 1024)),
      budgetMs: fc.constantFrom(0, 0.35, 2, 50),
      origin: fc.constantFrom({ x: 0, y: 0 }, { x: -1024, y: 2048 }, { x: 500123.25, y: -77.5 }),
      holes: fc.constantFrom(0, 0.1),
      secondsPerTick: anyTime,
      physics: anyPhysics,
    }, ({ columns, rows, origin, holes, physics, secondsPerTick, ...options }) => {
      const random = randomFrom(rows), grid = { ...rough(columns, rows), origin };
      grid.absent = Uint8Array.from(grid.heights, () => random() < holes);
      const played = game(grid, { ...physics, secondsPerTick, ...options });
      playTo(played, 35);
      assertSameTerrain(readTerrain(played.erosion), erodeGrid(grid, { ...physics, secondsPerTick, ticks: 35 }));
      assertEquals(massLedger(played.erosion).error, 0);
    }));

  it("come from any order of adding", () => {
    const hashes = [[0, 1, 2, 3], [3, 0, 2, 1]].map((order) => {
      const { erosion } = game(null, { chunkSize: 24 });
      for (const i of order) addChunk(erosion, { x: i % 2 - 1, y: (i >> 1) - 1, heights: rough(24, 24, i).heights });
      runTicks(erosion, 60);
      return stateHash(erosion);
    });
    assertEquals(hashes[0], hashes[1]);
  });

  it("come from the systems one by one, together and by hand", () => {
    const [piped, whole, byHand] = [0, 1, 2].map(() => game(rough(70, 70), { chunkSize: 32 }));
    const frame = pipe(...Object.values(piped.erosion.systems));
    playTo({ ...piped, frame: () => frame(piped.world) }, 30);
    playTo(whole, 30);
    runTicks(byHand.erosion, 30);
    assertEquals([stateHash(piped.erosion), stateHash(whole.erosion)], Array(2).fill(stateHash(byHand.erosion)));
  });

  it("come whether or not chunks sleep", () => {
    const [asleep, awake] = [0, 1].map(() => game(rough(100, 100), { chunkSize: 32, talusAngle: 55 }).erosion);
    for (const erosion of [asleep, awake]) setOptions(erosion, { rain: 0, evaporation: 0.1 }, { atTick: 20 });
    runTicks(asleep, 900);
    for (let tick = 0; tick < 900; tick++) {
      // Any change of options wakes every chunk.
      setOptions(awake, { talusAngle: 55 });
      runTicks(awake, 1);
    }
    assertEquals(stateHash(asleep), stateHash(awake));
  });

  it("come from chunks and options that change at named ticks, however the frames fall", () =>
    property(30, {
      chunkSize: fc.constantFrom(16, 20, 32, 64),
      steps: fc.array(
        fc.record({
          x: between(-1, 1),
          y: between(-1, 1),
          wait: between(0, 3),
          physics: fc.option(anyPhysics, { freq: 2 }),
        }),
        { minLength: 5, maxLength: 25 },
      ),
    }, ({ chunkSize, steps }) => {
      const [live, planned] = [0, 3].map((budgetMs) => ({
        ...game(null, { chunkSize, budgetMs, rain: 0.01 }),
        ids: new Map(),
      }));
      let tick = 0;
      for (const { x, y, wait, physics } of steps) {
        playTo(live, tick += wait);
        for (const [{ world, erosion, ids }, timing] of [[live], [planned, { atTick: tick }]]) {
          const key = `${x} ${y}`, eid = ids.get(key);
          if (physics) setOptions(erosion, physics, timing);
          if (ids.delete(key)) timing ? removeChunk(erosion, eid, timing) : removeEntity(world, eid);
          else ids.set(key, addChunk(erosion, { x, y, heights: rough(chunkSize, chunkSize, tick).heights }, timing));
        }
        assertEquals(massLedger(live.erosion).error, 0);
      }
      for (const played of [live, planned]) playTo(played, tick + 5);
      assertEquals(stateHash(live.erosion), stateHash(planned.erosion));
      assertEquals(massLedger(live.erosion), massLedger(planned.erosion));
    }));
});
