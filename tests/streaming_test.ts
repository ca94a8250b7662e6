import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLess, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { addComponent, addEntity, observe, onAdd, query } from "bitecs";
import * as library from "../mod.ts";
import { smallLandscape, STREAMED, streamed } from "./fixtures/streamed.ts";
import { assertSameBits, fixture, game, highest, total } from "./helpers.ts";

const { assertLedger, assertNoSeams, bakeRegion, editTerrain, heightAt, loadTerrain, moveViewers } = library;
const { readTerrain, runTicks, saveTerrain, stateHash, streamLandscape } = library;
const landscape = smallLandscape(library);
const pause = () => new Promise((resume) => setTimeout(resume));

function play({ land = landscape, erosion: options, ...given } = {}) {
  const played = game(null, { ...land.options, chunkSize: 32, ticksPerSecond: 0, ...options }, 0.01), errors = [];
  const { world, erosion } = played, { Viewer, Chunk } = erosion.components, viewer = addEntity(world);
  const stream = streamLandscape(erosion, land, {
    workers: 0,
    onError: ({ message }) => errors.push(message),
    ...given,
  });
  addComponent(world, viewer, Viewer);
  function go(x, y, radius = 20) {
    [Viewer.x[viewer], Viewer.y[viewer], Viewer.radius[viewer]] = [x, y, radius];
    return stream;
  }
  const places = () => Array.from(query(world, [Chunk]), (eid) => `${Chunk.x[eid]} ${Chunk.y[eid]}`).sort();
  go(0, 0);
  return { ...played, stream, errors, go, places };
}

/** A store that answers later, and fails as often as it is told to. */
function slowStore() {
  const kept = new Map(), failures = { get: 0, set: 0 };
  const later = (name, action) => async (...args) => {
    await pause();
    if (failures[name]-- > 0) throw new Error("the disk is asleep");
    return action(...args);
  };
  return {
    kept,
    failures,
    get: later("get", (key) => kept.get(key)),
    set: later("set", (key, bytes) => kept.set(key, bytes)),
  };
}

const RAISE = { kind: "raise", x: 10, y: 10, radius: 5, amount: 4 };

describe("a streamed landscape", () => {
  it("loads the nearest chunks first, within the budget, as bakeRegion gives them", () => {
    const { world, erosion, frame, stream, go } = play(), { Chunk } = erosion.components, order = [];
    observe(world, onAdd(Chunk), (eid) => order.push(Math.max(Math.abs(Chunk.x[eid]), Math.abs(Chunk.y[eid]))));
    go(16, 16, 30);
    assertEquals(stream.missing, 9);
    for (let frames = 0; stream.missing > 0; frames++) {
      frame();
      assertLess(erosion.spentMs, 2.1);
      assertLess(frames, 20_000);
    }
    assertEquals(order, [0, 1, 1, 1, 1, 1, 1, 1, 1]);
    const region = bakeRegion(landscape, { x: -32, y: -32, columns: 96, rows: 96 });
    readTerrain(erosion).heights.forEach((height, i) => assertAlmostEquals(height, region.heights[i], 1e-3));
  });

  it("follows a viewer on a worker, with no seam and no grain lost", async () => {
    const { erosion, stream, go, places } = play({ workers: 1 });
    for (let x = 0; x <= 320; x += 40) {
      await go(x, 0).ready();
      runTicks(erosion, 100);
      assertEquals(stream.missing, 0);
      assertLess(places().length, 12);
    }
    assertNoSeams(erosion);
    assertLedger(erosion);
    assertGreater(library.massLedger(erosion).unloaded, 0);
  });

  it("stores nothing that it can make again", async () => {
    const { stream, go } = play();
    for (let x = 0; x <= 320; x += 40) await go(x, 0).ready();
    assertEquals(stream.keys, []);
  });

  it("keeps erosion that can be seen", async () => {
    const { erosion, go } = play();
    await go(16, 16, 1).ready();
    const fresh = readTerrain(erosion).heights;
    runTicks(erosion, 60);
    const eroded = readTerrain(erosion).heights, deepest = highest(fresh.map((height, i) => height - eroded[i]));
    assert(deepest > landscape.options.cellSize / 32 && deepest < landscape.options.cellSize, `${deepest}`);
    await go(500, 16, 1).ready();
    await go(16, 16, 1).ready();
    assertSameBits(readTerrain(erosion).heights, eroded);
  });

  it("keeps a reservoir as it was left", async () => {
    const { erosion, go } = play({ erosion: { secondsPerTick: 1 / 30, rain: 0, evaporation: 0 } });
    await go(32, 32).ready();
    const corners = [[20, 20], [44, 20], [44, 44], [20, 44]].map(([x, y]) => ({ x, y }));
    for (const [i, corner] of corners.entries()) {
      library.addWall(erosion, { ...corner, to: corners.at(i - 1), top: 99 });
    }
    const spring = library.addSpring(erosion, { x: 32, y: 32, radius: 8, flow: 5 });
    runTicks(erosion, 200);
    library.removeSource(erosion, spring);
    runTicks(erosion, 1500);
    const held = () => total(readTerrain(erosion, { x: 20, y: 20, columns: 24, rows: 24 }).water), before = held();
    assertGreater(before, 999);
    await go(900, 32).ready();
    runTicks(erosion, 100);
    await go(32, 32).ready();
    assertAlmostEquals(held(), before, 0.01);
    runTicks(erosion, 300);
    assertAlmostEquals(held(), before, 0.5);
    assertLedger(erosion);
  });

  it("keeps its chunks while a viewer paces about", async () => {
    const { erosion, go } = play();
    for (const x of [0, 14]) await go(x, 16).ready();
    for (const x of [0, 14, 0]) await go(x, 16).ready();
    assertEquals(library.massLedger(erosion).unloaded, 0);
  });

  it("keeps every bit of a chunk that has been edited or has a spring", async () => {
    const works = [
      (erosion) => editTerrain(erosion, { kind: "water", x: 16, y: 16, radius: 6, amount: 0.001 }),
      (erosion) => library.addSpring(erosion, { x: 16, y: 16, flow: 0.001 }),
    ];
    for (const work of works) {
      const { erosion, go } = play({ erosion: { secondsPerTick: 1 / 30, rain: 0 } });
      await go(16, 16, 1).ready();
      work(erosion);
      runTicks(erosion, 2);
      const { water } = readTerrain(erosion);
      for (const x of [500, 16]) await go(x, 16, 1).ready();
      assertSameBits(readTerrain(erosion).water, water);
    }
  });

  it("keeps the pools that a storm has left", async () => {
    const { erosion, go } = play({ storeDepth: 99, erosion: { secondsPerTick: 1 / 30, rain: 0.01 } });
    await go(16, 16, 1).ready();
    runTicks(erosion, 60);
    const held = total(readTerrain(erosion).water);
    for (const x of [500, 16]) await go(x, 16, 1).ready();
    assertAlmostEquals(total(readTerrain(erosion).water), held, 0.01 * held);
  });

  it("has its rivers running when they arrive", async () => {
    const { erosion, go } = play();
    await go(16, 16, 1).ready();
    assertGreater(highest(erosion.components.MeiState.velocityX.find(Boolean).map(Math.abs)), 0.01);
  });

  it("refuses storeChunk, and keeps the chunk", async () => {
    const { world, erosion, go, places } = play();
    await go(16, 16, 1).ready();
    const [eid] = query(world, [erosion.components.Chunk]);
    assertThrows(() => library.storeChunk(erosion, eid), Error, "stores its chunks itself");
    assertEquals(places(), ["0 0"]);
  });

  it("can be read and checked with viewers 70 km apart", async () => {
    const { world, erosion, go, stream } = play(), { Viewer } = erosion.components, far = addEntity(world);
    go(16, 16);
    addComponent(world, far, Viewer);
    [Viewer.x[far], Viewer.y[far], Viewer.radius[far]] = [50_000, 50_000, 20];
    await stream.ready();
    runTicks(erosion, 10);
    assertNoSeams(erosion);
    const areas = library.loadedAreas(erosion);
    assertEquals(areas.map(({ x }) => x > 40_000), [false, true]);
    const { heights, origin } = readTerrain(erosion, { x: 50_000, y: 50_001, columns: 3, rows: 2 });
    assertEquals([origin.x, origin.y, heights[4]], [50_000, 50_001, heightAt(erosion, 50_001, 50_002)]);
  });

  it("gives the same hash to a peer that bakes before the rain changes, and another for other leadTicks", async () => {
    const hashes = [];
    for (const [isEarly, leadTicks] of [[false, 20], [true, 20], [false, 21]]) {
      const { erosion, stream } = play({ lockstep: true, leadTicks });
      const first = stateHash(erosion);
      moveViewers(erosion, [{ x: 16, y: 16, radius: 20 }]);
      library.setOptions(erosion, { rain: 0 }, { atTick: 10 });
      if (isEarly) await stream.ready();
      runTicks(erosion, 40);
      hashes.push([first, stateHash(erosion)]);
    }
    assertEquals(hashes[1], hashes[0]);
    assert(hashes[2][0] !== hashes[0][0]);
  });

  it("stores a chunk that has moved by more than storeDepth", async () => {
    const { erosion, stream, go } = play({ storeDepth: 0.5, erosion: { uplift: 0.01 } });
    await go(16, 16, 1).ready();
    runTicks(erosion, 100);
    const before = readTerrain(erosion).heights;
    await go(500, 16, 1).ready();
    assertEquals(stream.keys.length, 1);
    await go(16, 16, 1).ready();
    assertSameBits(readTerrain(erosion).heights, before);
  });

  for (const kind of ["memory", "a store"]) {
    it(`brings an edit back from ${kind}, as it was at the time of each save`, async () => {
      const store = kind === "memory" ? undefined : slowStore(), first = play({ store }), saves = [];
      for (let visit = 0; visit < 2; visit++) {
        await first.go(16, 16, 1).ready();
        editTerrain(first.erosion, RAISE);
        runTicks(first.erosion, 0);
        const height = heightAt(first.erosion, 10, 10);
        await first.go(500, 16, 1).ready();
        saves.push({ height, bytes: saveTerrain(first.erosion) });
      }
      assertAlmostEquals(saves[1].height - saves[0].height, 4, 1e-3);
      const second = play({ store });
      for (const { height, bytes } of saves) {
        loadTerrain(second.erosion, bytes);
        await second.go(16, 16, 1).ready();
        assertAlmostEquals(heightAt(second.erosion, 10, 10), height, 1e-5);
        assertLedger(second.erosion);
      }
      assertEquals([first.errors, second.errors, store?.kept.size], [[], [], store && 2]);
    });
  }

  it("loses nothing to a store that fails, and says so", async () => {
    const store = slowStore(), { erosion, go, errors } = play({ store });
    for (const name of ["set", "get"]) {
      await go(16, 16, 1).ready();
      editTerrain(erosion, RAISE);
      runTicks(erosion, 0);
      const height = heightAt(erosion, 10, 10);
      store.failures[name] = 1;
      await go(500, 16, 1).ready();
      await go(16, 16, 1).ready();
      assertAlmostEquals(heightAt(erosion, 10, 10), height, 1e-5);
    }
    assertEquals(errors, [
      "chunk (0, 0) could not be stored, and stays in memory: the disk is asleep",
      "chunk (0, 0) could not be read from the store, and will be tried again: the disk is asleep",
    ]);
  });

  it("keeps the keys of a save whose store is missing, and says so", async () => {
    const first = play({ store: new Map() }), second = play();
    await first.go(16, 16, 1).ready();
    editTerrain(first.erosion, RAISE);
    runTicks(first.erosion, 0);
    await first.go(500, 16, 1).ready();
    loadTerrain(second.erosion, saveTerrain(first.erosion));
    await second.go(16, 16, 1).ready();
    assertEquals([second.stream.keys, second.stream.missing], [first.stream.keys, 1]);
    assert(second.errors[0].endsWith("streamLandscape was given none"));
  });

  it("goes on past a generator that fails and a viewer that is nowhere", async () => {
    const land = smallLandscape(library, { rain: (x) => x > 5000 ? NaN : 1 });
    const { erosion, frame, go, errors, places } = play({ land });
    await go(6000, 16, 1).ready();
    assert(
      /^chunk \(187, 0\) cannot be made: rain\([\d.]+, -?[\d.]+\) must be from 0 to 100, but is NaN/.test(errors[0]),
      errors[0],
    );
    await go(16, 16, 1).ready();
    errors.length = 0;
    go(NaN, 0);
    for (let i = 0; i < 5; i++) frame();
    runTicks(erosion, 5);
    assertEquals([places(), errors], [["0 0"], [
      "entity 1 cannot be followed: Viewer.x must be a finite number, but is NaN",
    ]]);
  });

  it("refuses a world that it does not fit", async () => {
    const stream = (options, land = landscape) => streamLandscape(game(null, options).erosion, land);
    assertThrows(() => stream({ cellSize: 2 }), RangeError, "cellSize is 1, but the world's is 2");
    assertThrows(() => stream({ border: "closed" }), RangeError, 'border must be "open"');
    assertThrows(() => stream({}, smallLandscape(library, { seaLevel: 1 })), RangeError, "landscape.options");
    const { erosion, stream: first } = play(), other = game(null).erosion;
    assertThrows(() => moveViewers(erosion, []), Error, "lockstep: true");
    await first.ready();
    loadTerrain(other, saveTerrain(erosion));
    assertThrows(
      () => streamLandscape(other, smallLandscape(library, { seed: 2 })),
      RangeError,
      "another generator",
    );
  });
});

describe("a streamed landscape in lockstep", () => {
  it("has the same bits whatever the budget, the workers and the store, and through saves", async () => {
    const moves = [0, 30, 70, 140, 150, 60, 0, -20].map((x, i) => ({ x, atTick: 9 * i }));
    const change = (erosion, { x, atTick }) => {
      moveViewers(erosion, [{ x, y: 5, radius: 15 }], { atTick });
      editTerrain(erosion, { ...RAISE, x, radius: 25 }, { atTick: atTick + 4 });
    };
    const prompt = play(STREAMED);
    for (const move of moves) {
      change(prompt.erosion, move);
      runTicks(prompt.erosion, 9);
    }
    const erosion = { ticksPerSecond: Infinity, workers: 1, budgetMs: 0.7 };
    const slow = play({ ...STREAMED, land: smallLandscape(library), workers: 2, store: slowStore(), erosion });
    for (const move of moves) change(slow.erosion, move);
    slow.erosion.stopAtTick = 72;
    for (let frames = 1; slow.erosion.tick < 72; frames++) {
      slow.frame();
      assertLess(slow.erosion.spentMs, 0.8);
      if (frames % 400 === 0) loadTerrain(slow.erosion, saveTerrain(slow.erosion));
      if (frames % 4 === 0) await pause();
    }
    await slow.stream.ready();
    assertGreater(prompt.places().length, 1);
    assertEquals([slow.places(), slow.stream.keys, slow.errors], [prompt.places(), prompt.stream.keys, []]);
    assertEquals(stateHash(slow.erosion), stateHash(prompt.erosion));
  });

  it("opens a save of format 2, and goes on as the same calls do now", () => {
    const [original, loaded] = [0, 1].map(() => play({ ...STREAMED, erosion: { chunkSize: 16 } }));
    streamed(library, original.erosion);
    loadTerrain(loaded.erosion, fixture("format_2_stream.save"));
    assertEquals(loaded.stream.keys.length, 1);
    for (const { erosion } of [original, loaded]) runTicks(erosion, 20);
    assertEquals([loaded.places(), loaded.errors], [["0 0", "1 0"], []]);
    for (const x of [12, 17]) assertAlmostEquals(heightAt(loaded.erosion, x, 8), heightAt(original.erosion, x, 8), 0.3);
    assertLedger(loaded.erosion);
  });
});
