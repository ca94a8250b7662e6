import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLessOrEqual, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { getAllEntities, hasComponent, query, removeEntity, resetWorld } from "bitecs";
import {
  addChunk,
  addTerrain,
  bakeGrid,
  createErosion,
  editTerrain,
  erodeGrid,
  hypsometricPermille,
  massLedger,
  readTerrain,
  removeChunk,
  restoreChunk,
  runTicks,
  setOptions,
  stateHash,
  storeChunk,
} from "../mod.ts";
import { liveOf } from "../world/handle.ts";
import { assertSameBits, game, gridOf, playTo, rough } from "./helpers.ts";

const changed = ({ world, erosion }) => [...query(world, [erosion.components.Changed])].sort((a, b) => a - b);

describe("a frame", () => {
  it("stops at the budget and resumes mid-tick", () => {
    const played = game(rough(256, 256), { chunkSize: 32, budgetMs: 1 });
    let midTick = 0;
    while (played.erosion.tick < 8) {
      played.frame();
      assertLessOrEqual(played.erosion.spentMs, 1.15);
      midTick += played.erosion.nextTick - played.erosion.tick;
    }
    assertGreater(midTick, 40);
  });

  it("keeps to ticksPerSecond at any frame rate, and bounds the catch-up after a stall", () => {
    for (const fps of [7, 30, 144]) {
      const { erosion, clock, frame } = game(rough(20, 20), { ticksPerSecond: 20 }, 0);
      for (let i = 0; i <= 2 * fps; i++) frame(clock.time = i * 1000 / fps);
      assertEquals(erosion.tick, 40);
      frame(clock.time += 2000);
      assertEquals(erosion.tick, 46);
      setOptions(erosion, { ticksPerSecond: 0 });
      frame(clock.time += 2000);
      assertEquals(erosion.tick, 46);
    }
  });

  it("ends under a clock that stands still", () => {
    const { erosion, frame } = game(rough(20, 20), {}, 0);
    frame();
    assertGreater(erosion.tick, 0);
  });

  it("says which system is missing, and runs without the optional ones", () => {
    const { world, erosion } = game(rough(20, 20)), { begin, hydraulic } = erosion.systems;
    const play = (...systems) => Array.from({ length: 20 }, () => systems.forEach((system) => system(world)));
    assertThrows(() => play(hydraulic), Error, "begin");
    assertThrows(() => play(begin, hydraulic), Error, "talus");
    assertEquals(erosion.tick, 7);
    const other = game(rough(20, 20));
    for (let i = 0; i < 20; i++) {
      for (const name of ["begin", "hydraulic", "talus"]) other.erosion.systems[name](other.world);
    }
    assertGreater(other.erosion.tick, 20);
  });
});

describe("what a game sees", () => {
  it("is Changed in exactly the frames with something new, inside the given rectangle", () => {
    const played = game(rough(48, 16), { chunkSize: 16, budgetMs: 0.5, talusAngle: 70 });
    const { Heightfield, MeiState, Changed } = played.erosion.components;
    const arrays = (eid) => [Heightfield.heights, ...Object.values(MeiState)].map((store) => store[eid].slice());
    setOptions(played.erosion, { rain: 0, evaporation: 0.5 }, { atTick: 20 });
    played.frame();
    assertEquals(changed(played), played.chunks);
    const seen = new Set();
    for (let frame = 0; frame < 300; frame++) {
      const before = played.chunks.map(arrays);
      played.frame();
      const cells = played.chunks.map((eid, c) =>
        [...Array(256).keys()].filter((i) => arrays(eid).some((array, a) => array[i] !== before[c][a][i]))
      );
      played.chunks.forEach((eid, c) => {
        const [xs, ys] = [cells[c].map((i) => i % 16), cells[c].map((i) => i >> 4)];
        const shared = cells[c - 1]?.some((i) => i % 16 === 15) || cells[c + 1]?.some((i) => i % 16 < 2);
        assertEquals(hasComponent(played.world, eid, Changed), xs.length > 0 || !!shared);
        if (xs.length === 0) return;
        const [x, y] = [Math.min(...xs), Math.min(...ys)];
        assertEquals(Object.values(Changed).map((store) => store[eid]), [
          x,
          y,
          Math.max(...xs) + 1 - x,
          Math.max(...ys) + 1 - y,
        ]);
      });
      seen.add(changed(played).length > 0);
    }
    assertEquals([seen.size, changed(played)], [2, []]);
  });

  it("is one whole tick in each chunk, even one that takes many frames", () => {
    const grid = rough(200, 200), played = game(grid, { chunkSize: 200, budgetMs: 0 });
    const ticks = Array.from({ length: 20 }, (_, ticks) => erodeGrid(grid, { ticks })), shown = new Set();
    const { Heightfield, MeiState } = played.erosion.components, [eid] = played.chunks;
    while (played.erosion.tick < 19) {
      played.frame();
      if (changed(played).length === 0) continue;
      const tick = ticks.findIndex(({ water }) => water.every((depth, i) => depth === MeiState.water[eid][i]));
      assertSameBits(Heightfield.heights[eid], ticks[tick].heights);
      shown.add(tick);
    }
    assertGreater(shown.size, 2);
  });

  it("is Changed on the neighbours of a chunk that comes or goes", () => {
    const played = game(rough(64, 16), { chunkSize: 16, ticksPerSecond: 0 }), { erosion, chunks } = played;
    playTo(played, 0);
    removeChunk(erosion, chunks[1]);
    assertEquals(changed(played), [chunks[0], chunks[2]]);
    playTo(played, 0);
    const eid = addChunk(erosion, { x: 1, y: 0, heights: rough(16, 16).heights });
    assertEquals(changed(played), [chunks[0], eid, chunks[2]]);
  });

  it("is one whole tick even if a read moves the world on while a chunk is being put together", () => {
    const grid = rough(200, 200),
      { erosion, frame, chunks: [eid] } = game(grid, { chunkSize: 200, budgetMs: 0, ticksPerSecond: 0 });
    const { heights } = erosion.components.Heightfield,
      raise = () =>
        editTerrain(erosion, { kind: "raise", x: 100, y: 100, radius: 200, feather: 0, amount: 1 }, { preview: false });
    for (let wait = 0; wait < 8; wait++) {
      for (let i = 0; i < 40; i++) {
        if (i === 0 || i === wait) raise();
        stateHash(erosion);
        frame();
        assertAlmostEquals(heights[eid][0] - grid.heights[0], heights[eid][39999] - grid.heights[39999], 1e-3);
      }
    }
  });

  it("stays valid when the memory grows", () => {
    const { erosion, chunks: [eid] } = game(rough(32, 32), { chunkSize: 32 });
    const held = erosion.components.Heightfield.heights[eid];
    runTicks(erosion, 5);
    addTerrain(erosion, { ...rough(256, 256), origin: { x: 64, y: 0 } });
    runTicks(erosion, 25);
    assertSameBits(held, erodeGrid(rough(32, 32), { ticks: 30 }).heights);
  });
});

describe("chunks", () => {
  it("come and go with recycled ids, in memory that is reused", () => {
    const { world, erosion } = game(null, { chunkSize: 32 }), { Chunk, Heightfield } = erosion.components, sizes = [];
    for (let x = 0, last; x < 300; x++) {
      const eid = addChunk(erosion, { x, y: -x, heights: rough(32, 32, x).heights });
      if (last) removeEntity(world, last);
      runTicks(erosion, 2);
      assertEquals([Heightfield.heights[last], Chunk.x[eid]], [undefined, x]);
      last = eid;
      sizes.push(liveOf(erosion).sim.arena.memory.buffer.byteLength);
    }
    assertEquals([sizes.at(-1), massLedger(erosion).error, readTerrain(erosion).columns], [sizes[5], 0, 32]);
  });

  it("bring their water and sediment when a terrain is read and added again", () => {
    const wet = erodeGrid(rough(40, 40), { ticks: 50 }), { erosion } = game(wet, { chunkSize: 16 });
    assertGreater(wet.ledger.suspended, 0);
    assertEquals([massLedger(erosion).bed, massLedger(erosion).suspended], [wet.ledger.bed, wet.ledger.suspended]);
  });

  it("count nothing in a tile that they have no ground in, once its memory is another's", () => {
    const { erosion } = game(null, { chunkSize: 48, refereeEvery: 1 }), heights = new Float32Array(48 * 48).fill(1);
    const neighbour = addChunk(erosion, { x: 1, y: 0, heights });
    addChunk(erosion, { x: 0, y: 0, heights, absent: Uint8Array.from(heights, (_, i) => i % 48 >= 32) });
    removeChunk(erosion, neighbour);
    for (const x of [8, 10, 12]) addChunk(erosion, { x, y: 8, heights });
    runTicks(erosion, 1);
    assertEquals(erosion.reports.at(-1).ledger, massLedger(erosion));
  });

  it("can be stored and restored in a world whose memory is full", () => {
    const { erosion } = game(null, { memoryLimit: 2 ** 24 }), { heights } = rough(128, 128), chunks = [];
    assertThrows(
      () => {
        for (let x = 0;; x++) chunks.push(addChunk(erosion, { x, y: 0, heights }));
      },
      RangeError,
      "memoryLimit",
    );
    const hash = stateHash(erosion);
    for (const eid of chunks) restoreChunk(erosion, storeChunk(erosion, eid));
    assertEquals(stateHash(erosion), hash);
  });

  it("stay in the terrain until the tick named for their removal", () => {
    const { erosion, chunks } = game(rough(32, 16), { chunkSize: 16 });
    removeChunk(erosion, chunks[0], { atTick: 5 });
    assertEquals([4, 1].map((ticks) => (runTicks(erosion, ticks), readTerrain(erosion).columns)), [32, 16]);
  });

  it("go when the world is reset", () => {
    const { world, erosion } = game(rough(32, 32), { chunkSize: 16 });
    runTicks(erosion, 2);
    resetWorld(world);
    const [eid] = addTerrain(erosion, rough(16, 16));
    assertEquals(readTerrain(erosion).columns, 16);
    removeEntity(world, eid);
    assertEquals(massLedger(erosion).bed, 0);
  });

  it("of two worlds do not mix", () => {
    const worlds = [1, 2].map((seed) => game(rough(40, 40, seed), { chunkSize: 16 }));
    for (let tick = 1; tick <= 10; tick++) for (const played of worlds) playTo(played, tick);
    worlds.forEach(({ erosion }, i) =>
      assertSameBits(readTerrain(erosion).heights, erodeGrid(rough(40, 40, i + 1), { ticks: 10 }).heights)
    );
  });

  it("are read as one grid, with the gaps absent", () => {
    const { erosion } = game(null, { chunkSize: 16, cellSize: 2 });
    for (const x of [-1, 1]) addChunk(erosion, { x, y: 2, heights: new Float32Array(256).fill(x) });
    const { columns, rows, origin, absent, heights } = readTerrain(erosion);
    assertEquals([columns, rows, origin], [48, 16, { x: -32, y: 64 }]);
    assertEquals([15, 16, 32].map((i) => [absent[i], heights[i]]), [[0, -1], [1, 0], [0, 1]]);
  });

  it("leave a lake standing when a neighbour goes", () => {
    const { world, erosion, chunks } = game(gridOf(48, 16, (x, y) => y % 15 && x % 47 ? 0 : 9), {
      chunkSize: 16,
      seaLevel: 5,
      rain: 0,
      evaporation: 0,
      talusRate: 0,
    });
    setOptions(erosion, { seaLevel: null });
    removeEntity(world, chunks[2]);
    runTicks(erosion, 200);
    assertEquals(readTerrain(erosion).water[8 * 32 + 31], 5);
  });
});

describe("bad input", () => {
  it("is named at once, and leaves the world as it was", () => {
    const { world, erosion } = game(rough(16, 16), { chunkSize: 16 }), { heights } = rough(16, 16);
    runTicks(erosion, 3);
    const snapshot = () => [stateHash(erosion), getAllEntities(world).length, erosion.options, massLedger(erosion)];
    const before = snapshot(), late = rough(64, 64);
    late.heights[4095] = Infinity;
    const cases = [
      [() => addChunk(erosion, { x: 0, y: 0, heights }), "chunk (0, 0) has already been added"],
      [() => addChunk(erosion, { x: 1, y: 0, heights: heights.with(3, NaN) }), "heights[3]"],
      [() => addChunk(erosion, { x: 1, y: 0, heights: heights.with(3, 1e6) }), "past the limit"],
      [() => addChunk(erosion, { x: 1, y: 0, heights: heights.slice(1) }), "length is 255"],
      [() => addChunk(erosion, { x: 0.5, y: 0, heights }), "x must be"],
      [() => addChunk(erosion, { x: 1, y: 1e9, heights }), "y must be"],
      [() => addChunk(erosion, { x: 1, y: 0, heights }, { atTick: 2 }), "atTick must be 3 or later"],
      [() => addTerrain(erosion, { ...late, origin: { x: 16, y: 0 } }), "is Infinity"],
      [() => addTerrain(erosion, { ...rough(32, 32), origin: { x: -16, y: -16 } }), "chunk (0, 0)"],
      [() => addTerrain(erosion, { ...rough(8, 8), origin: { x: 17, y: 0 } }), "chunk's corner"],
      [() => addTerrain(erosion, { ...rough(8, 8), cellSize: 2 }), "cellSize"],
      [() => setOptions(erosion, { budgetMs: 5, rain: 7 }), "rain must be"],
      [() => setOptions(erosion, { chunkSize: 32 }), "chunkSize cannot change"],
      [() => setOptions(erosion, { rian: 0 }), 'unknown option "rian"'],
      [() => addTerrain(erosion, { ...rough(8, 8), origin: { x: 16, y: 0 }, hardnes: heights }), 'property "hardnes"'],
      [() => addChunk(erosion, { x: 1, y: 0, heights, hardnes: heights }), 'property "hardnes"'],
      [() => erodeGrid({ ...rough(16, 16), hardnes: heights }), 'property "hardnes"'],
      [() => bakeGrid({ ...rough(16, 16), hardnes: heights }), 'property "hardnes"'],
      [() => game(rough(1024, 1024), { memoryLimit: 2 ** 25 }), "memoryLimit of 33554432"],
      [() => runTicks(erosion, -1), "ticks must be"],
      [() => erosion.stopAtTick = NaN, "stopAtTick"],
      [() => createErosion(world, { chunkSize: 8 }), "chunkSize must be"],
    ];
    for (const [call, message] of cases) {
      assertThrows(call, RangeError, message);
      assertEquals(snapshot(), before);
    }
  });
});

describe("options that are set before the first terrain", () => {
  it("must all suit its cell size, even one that a later change undoes", () => {
    const { erosion } = game(null);
    setOptions(erosion, { rain: 0.5 }, { atTick: 5 });
    setOptions(erosion, { rain: 0 }, { atTick: 6 });
    assertThrows(() => addTerrain(erosion, { ...rough(8, 8), cellSize: 0.1 }), RangeError, "rain must be at most 0.1");
    addTerrain(erosion, rough(8, 8));
    runTicks(erosion, 9);
  });
});

describe("the referee system", () => {
  it("reports on each chunk and the world, keeps a short history, and changes nothing", () => {
    const [on, off] = [2, 0].map((refereeEvery) => game(rough(40, 20), { chunkSize: 20, refereeEvery }));
    for (const played of [on, off]) playTo(played, 100);
    assertEquals([stateHash(on.erosion), off.erosion.reports], [stateHash(off.erosion), []]);
    assertEquals(on.erosion.reports.map(({ tick }) => tick), Array.from({ length: 32 }, (_, i) => 38 + 2 * i));
    const report = on.erosion.reports.at(-1);
    assertEquals(report.ledger, massLedger(on.erosion));
    assertAlmostEquals(report.hypsometricPermille, hypsometricPermille(readTerrain(on.erosion).heights), 0);
    assertEquals(
      report.chunks,
      new Map(on.chunks.map((eid) => [eid, hypsometricPermille(on.erosion.components.Heightfield.heights[eid])])),
    );
  });

  it("notices a grain that goes missing", () => {
    const { erosion } = game(rough(20, 20), { refereeEvery: 1 });
    runTicks(erosion, 1);
    const { arena, layout, list } = liveOf(erosion).sim;
    arena.ints[(list[0].address + layout.blocks + layout.firstCell) / 4 + 5 * layout.stride + 5]--;
    runTicks(erosion, 1);
    assert(erosion.reports.at(-1).ledger.error === -1);
  });
});
