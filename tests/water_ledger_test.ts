import { assertAlmostEquals, assertEquals, assertGreater, assertLess, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { water } from "../processes/state.ts";
import * as library from "../mod.ts";
import { indexOf } from "../simulation/storage/tiles.ts";
import { WATER_TERMS } from "../simulation/ledgers/water.ts";
import { liveOf } from "../world/handle.ts";
import { flooded, game, gridOf, total } from "./helpers.ts";

const WATER_TERMS = "rain evaporation sea border frontier sources drains edits loaded unloaded".split(" ");
const { addDrain, addSpring, assertLedger, editTerrain, readTerrain, restoreChunk, runTicks, setOptions } = library;
const { setActiveArea, storeChunk, waterDepthAt, waterLedger } = library;
const STILL = { rain: 0, evaporation: 0, strength: 0, chunkSize: 32 };
const pond = flooded(gridOf(64, 32, () => 0, 2), () => 1), AREA = 64 * 32 * 4;

/** The terms that are not named must be nothing. */
function assertTerms(erosion, expected) {
  const ledger = waterLedger(erosion), sum = total(Object.values(expected));
  for (const term of WATER_TERMS) assertAlmostEquals(ledger[term], expected[term] ?? 0, 1e-4 * ledger.passed, term);
  assertAlmostEquals(ledger.held, sum, 1e-4 * ledger.passed);
}

for (const secondsPerTick of [null, 1 / 30]) {
  const CLOSED = { ...STILL, border: "closed", secondsPerTick }, OPEN = { ...STILL, secondsPerTick };

  describe(`waterLedger, in ${secondsPerTick ? "real time" : "a time-lapse"},`, () => {
    it("has the planted volumes of rain, springs and drains", () => {
      const { erosion } = game(pond, { ...CLOSED, rain: 0.001 });
      addSpring(erosion, { x: 20, y: 20, flow: 0.5 });
      addDrain(erosion, { x: 90, y: 40, flow: 0.25 });
      runTicks(erosion, 100);
      assertTerms(erosion, { loaded: AREA, rain: 0.1 * AREA, sources: 50, drains: -25 });
    });

    it("has all that evaporates, is poured, spills or leaves with a chunk under that name", () => {
      const ways = {
        evaporation: (erosion) => setOptions(erosion, { evaporation: 0.05 }),
        edits: (erosion) => editTerrain(erosion, { kind: "water", x: 40, y: 30, radius: 20, amount: 2 }),
        unloaded: (erosion, chunks) => library.removeChunk(erosion, chunks[1]),
      };
      for (const [term, change] of Object.entries(ways)) {
        const { erosion, chunks } = game(pond, CLOSED);
        change(erosion, chunks);
        runTicks(erosion, 50);
        const gained = 4 * total(readTerrain(erosion).water) - AREA;
        assertGreater(Math.abs(gained), 100);
        assertTerms(erosion, { loaded: AREA, [term]: gained });
      }
      const { erosion } = game(gridOf(64, 32, (x) => x / 10), OPEN);
      addSpring(erosion, { x: 9, y: 16, flow: 0.5 });
      runTicks(erosion, 400);
      assertTerms(erosion, { sources: 200, border: total(readTerrain(erosion).water) - 200 });
    });

    it("has what a tide brings", () => {
      const { erosion } = game(gridOf(32, 32, () => -2), { ...OPEN, seaLevel: 0 });
      runTicks(erosion, 10);
      const before = waterLedger(erosion);
      setOptions(erosion, { seaLevel: 0.25 });
      runTicks(erosion, 6000);
      assertAlmostEquals(waterLedger(erosion).sea - before.sea, 256, 5);
      assertLedger(erosion);
    });

    it("has all of the flow of a spring on an edge or a corner", () => {
      for (const place of [{ x: 0, y: 30 }, { x: 0, y: 0 }, { x: 126, y: 62 }]) {
        const { erosion } = game(pond, CLOSED);
        addSpring(erosion, { ...place, radius: 10, flow: 1 });
        runTicks(erosion, 100);
        assertTerms(erosion, { loaded: AREA, sources: 100 });
      }
    });

    it("gets nothing from a tank that has been paused as it bursts", () => {
      const slope = gridOf(128, 32, (x) => x < 32 ? 0 : x < 100 ? (32 - x) / 50 : -9);
      const { erosion } = game(flooded(slope, (x) => x < 32 ? 2 : -9), CLOSED);
      runTicks(erosion, 60);
      setActiveArea(erosion, [{ x: 90, y: 16, radius: 30 }]);
      runTicks(erosion, 6000);
      assertLess(waterLedger(erosion).held, 2048.5);
      assertLedger(erosion);
    });

    it("keeps a polder dry of the sea, at the map's edge and when part of it is reloaded", () => {
      const land = gridOf(96, 32, (x) => x < 20 ? -3 : x < 24 ? 2 : -2);
      const { erosion, chunks } = game(flooded(land, (x) => x < 20 ? 0 : -1.5), { ...OPEN, seaLevel: 0 });
      runTicks(erosion, 100);
      const stored = storeChunk(erosion, chunks[1]);
      runTicks(erosion, 100);
      restoreChunk(erosion, stored);
      runTicks(erosion, 1000);
      for (const x of [28, 48, 94]) assertAlmostEquals(waterDepthAt(erosion, x, 16), 0.5, 0.01);
      assertAlmostEquals(waterDepthAt(erosion, 9, 16), 3, 0.01);
    });
  });
}

describe("assertLedger", () => {
  it("throws when water comes from nowhere", () => {
    const { erosion } = game(pond, STILL);
    assertLedger(erosion);
    const { sim } = liveOf(erosion), [tile] = sim.list;
    sim.arena.floats[indexOf(sim, { ...tile.bounds, tile }, water)] *= 10;
    assertEquals(waterLedger(erosion).error, 36);
    assertThrows(() => assertLedger(erosion), Error, "water");
  });
});
