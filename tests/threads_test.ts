import { assert, assertAlmostEquals, assertEquals, assertRejects, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { createWorld } from "bitecs";
import * as library from "../mod.ts";
import { complete } from "../base/work.ts";
import { CORE_MODEL } from "../processes/model.ts";
import { prepareGrid } from "../simulation/grids/erode_grid.ts";
import { onThreads } from "../simulation/grids/runner.ts";
import { startBatch } from "../simulation/threads/batch.ts";
import { countTurnover, threadsOfPool } from "../simulation/threads/pool.ts";
import { Team } from "../simulation/threads/team.ts";
import { whenDone } from "../simulation/threads/waiting.ts";
import { hasChromium, moduleSite, withPage } from "./browser.ts";
import { assertSameBits, assertSameTerrain, game, gridOf, rough } from "./helpers.ts";
import { PINNED_HASH, pinnedRun } from "./package/pinned.mjs";

const { bakeGrid, bakeGridAsync, erodeGrid, erodeGridAsync, runTicks, setOptions, stateHash, whenIdle } = library;

describe("workers", () => {
  it("give erodeGrid's bits, however many there are", async () => {
    const grid = rough(300, 270);
    for (const options of [{ ticks: 70 }, { ticks: 150, rain: 0 }]) {
      const alone = erodeGrid(grid, options);
      for (const workers of [0, 1, 3]) {
        const shared = await erodeGridAsync(grid, { ...options, workers });
        assertSameTerrain(shared, alone);
        assertEquals(shared.ledger, alone.ledger);
      }
    }
  });

  it("give the bake's bits", async () => {
    const grid = rough(200, 150);
    assertSameBits((await bakeGridAsync(grid, { workers: 2 })).heights, bakeGrid(grid).heights);
  });

  it("give the pinned hash", () => assertEquals(pinnedRun(library, createWorld(), { workers: 2 }), PINNED_HASH));

  it("play a world with edits to the same state, and show it", async () => {
    const [alone, shared] = [0, 2].map((workers) => {
      const made = game(rough(300, 140), { workers, now: () => performance.now() });
      library.editTerrain(made.erosion, { kind: "lower", x: 128, y: 70, radius: 9, amount: 3 }, { atTick: 33 });
      setOptions(made.erosion, { rain: 0, evaporation: 0.2 }, { atTick: 60 });
      return made;
    });
    runTicks(alone.erosion, 200);
    shared.erosion.stopAtTick = 200;
    for (let after = 0; after < 200; after += shared.erosion.tick === 200) {
      shared.frame();
      await whenIdle(shared.erosion);
    }
    assertEquals(stateHash(shared.erosion), stateHash(alone.erosion));
    const shown = ({ erosion, chunks }) => chunks.flatMap((eid) => [...erosion.components.Heightfield.heights[eid]]);
    assertSameBits(shown(shared), shown(alone));
  });

  it("pour springs, drains and storms inside a batch, with the same bits", () => {
    for (const rain of [0, 1e-4]) {
      const [alone, shared] = [0, 2].map((workers) => {
        const made = game(rough(200, 200), {
          workers,
          rain,
          chunkSize: 32,
          talusAngle: 70,
          handoverMs: 50,
          budgetMs: 50,
        });
        for (const [x, y] of [[31, 31.5], [100, 70], [65, 150]]) library.addSpring(made.erosion, { x, y, flow: 0.3 });
        library.addDrain(made.erosion, { x: 98, y: 66, flow: 0.2, radius: 5 });
        library.addStorm(made.erosion, {
          x: -20,
          y: 0,
          radius: 9,
          rain: 0.01,
          velocity: { x: 0.7, y: 0.5 },
          ticks: 290,
        });
        runTicks(made.erosion, 1);
        return made;
      });
      shared.frame();
      assert(shared.erosion.nextTick > 5, `the batch ends at tick ${shared.erosion.nextTick}`);
      for (const { erosion } of [alone, shared]) runTicks(erosion, 300 - erosion.tick);
      assertEquals(stateHash(shared.erosion), stateHash(alone.erosion));
    }
  });

  it("wake ground that is asleep when a storm reaches it", () => {
    const [alone, shared] = [0, 2].map((workers) => {
      const { erosion } = game(gridOf(128, 32, () => 0), { workers, rain: 0, chunkSize: 32 });
      library.addStorm(erosion, { x: -60, y: 16, radius: 9, rain: 0.01, velocity: { x: 1, y: 0 } });
      runTicks(erosion, 100);
      return library.readTerrain(erosion);
    });
    assert(alone.water[16 * 128 + 30] > 0);
    assertSameTerrain(shared, alone);
  });

  it("never show an edit undone or a new chunk blank, while older snapshots are on their way", async () => {
    const { erosion, frame, chunks } = game(rough(256, 256), {
      workers: 1,
      chunkSize: 32,
      handoverMs: 0.5,
      ticksPerSecond: 0,
    });
    runTicks(erosion, 0);
    const { Heightfield } = erosion.components, base = library.heightAt(erosion, 8, 8);
    let latest;
    for (let i = 0; i < 600; i++) {
      if (i % 20 === 0) library.editTerrain(erosion, { kind: "raise", x: 8, y: 8, radius: 3, amount: 1 });
      if (i % 45 === 0) {
        library.editTerrain(erosion, { kind: "water", x: 128, y: 128, radius: 20, to: { x: 0, y: 128 }, amount: 1 });
      }
      if (i % 45 === 10) {
        library.removeChunk(erosion, latest ?? chunks[1]);
        latest = library.addChunk(erosion, { x: 1, y: 0, heights: new Float32Array(1024).fill(i) });
        // That moves the new chunk down the list, into the part that a round has yet to reach.
        library.removeChunk(erosion, chunks[2 + (i - 10) / 45]);
      }
      const [newest] = latest ? Heightfield.heights[latest] : [];
      frame();
      await whenIdle(erosion);
      assertAlmostEquals(library.heightAt(erosion, 8, 8), base + Math.floor(i / 20) + 1, 1e-3);
      if (latest) assertEquals(Heightfield.heights[latest][0], newest);
    }
  });

  it("stop a batch for each of the referee's reports", () => {
    const { erosion } = game(rough(40, 40), { workers: 1, refereeEvery: 7 });
    runTicks(erosion, 30);
    assertEquals(erosion.reports.map(({ tick }) => tick), [0, 7, 14, 21, 28]);
  });

  it("let a save be loaded while whenIdle waits", async () => {
    const { erosion, frame } = game(rough(600, 600), { workers: 1, handoverMs: 50, budgetMs: 50 });
    const save = library.saveTerrain(erosion);
    while (erosion.nextTick === erosion.tick) frame();
    const idle = whenIdle(erosion);
    library.loadTerrain(erosion, save);
    await idle;
    assertEquals(erosion.tick, 0);
  });

  it("are replaced as memories come and go, and no world is the worse for it", async () => {
    const { erosion, frame } = game(rough(150, 150), { workers: 2 }), [first] = threadsOfPool(2);
    erosion.stopAtTick = 400;
    while (erosion.tick < 400) {
      frame();
      countTurnover(2 ** 26);
      await whenIdle(erosion);
    }
    assert(first.ended);
    assertSameTerrain(library.readTerrain(erosion), erodeGrid(rough(150, 150), { ticks: 400 }));
  });

  it("make do with the memory that a device grants", () => {
    const { Memory } = WebAssembly;
    WebAssembly.Memory = function (options) {
      if (options.maximum > 4096) throw new RangeError("Out of memory");
      return new Memory(options);
    };
    try {
      assertEquals(pinnedRun(library, createWorld(), { workers: 2 }), PINNED_HASH);
      assertThrows(() => game(rough(2048, 2048), { workers: 2 }), RangeError, "memoryLimit of 268435456");
    } finally {
      WebAssembly.Memory = Memory;
    }
  });

  it("stop at a signal", async () => {
    const signal = AbortSignal.timeout(50);
    await assertRejects(() => erodeGridAsync(rough(300, 300), { ticks: 1e9, signal }), DOMException);
  });

  it("are not needed to let timers run", async () => {
    const stop = new AbortController(), running = erodeGridAsync(rough(64, 64), { ticks: 1e9, signal: stop.signal });
    await new Promise((resume) => setTimeout(resume));
    stop.abort(new Error("enough"));
    await assertRejects(() => running, Error, "enough");
  });

  it("report a failure", async () => {
    const { sim, load } = prepareGrid(rough(200, 200), [CORE_MODEL, {}], onThreads(1));
    complete(load);
    const team = new Team(sim, 1);
    sim.settings = -4;
    startBatch(sim, team, { ticks: 2 });
    await assertRejects(() => whenDone(team), Error, "a worker failed");
  });

  if (hasChromium("the workers' browser tests")) {
    it("give the pinned hash in a browser, whose main thread may not block", async () => {
      const site = await moduleSite(`import { createWorld } from "bitecs";
        import * as library from "../mod.ts";
        import { pinnedRun } from "./package/pinned.mjs";
        export const run = () => pinnedRun(library, createWorld(), { workers: 2 });`);
      // The first run starts the workers, which a browser does only once it returns.
      const twice = async ({ page }) => {
        const run = () => page.evaluate(async () => (await import("/main.js")).run());
        return [await run(), await run()];
      };
      assertEquals(await withPage(site, {}, twice), [PINNED_HASH, PINNED_HASH]);
    });

    it("work on an isolated page, and name the headers on another", async () => {
      const grid = rough(200, 150), site = await moduleSite('export { erodeGridAsync } from "../mod.ts";');
      const [ledger, message] = await withPage(site, {}, ({ page }) =>
        page.evaluate(async (heights) => {
          const { erodeGridAsync } = await import("/main.js");
          const run = () =>
            erodeGridAsync({ columns: 200, rows: 150, cellSize: 1, heights: Float32Array.from(heights) }, {
              ticks: 50,
              workers: 2,
            });
          const { ledger } = await run();
          Object.defineProperty(globalThis, "crossOriginIsolated", { value: false });
          return [ledger, await run().catch(String)];
        }, [...grid.heights]));
      assertEquals(ledger, erodeGrid(grid, { ticks: 50 }).ledger);
      assert(/Cross-Origin-Opener-Policy.*Cross-Origin-Embedder-Policy/.test(message), message);
    });
  }
});
