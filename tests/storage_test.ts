import { assertEquals, assertGreaterOrEqual, assertLess, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { addChunk, addSpring, editTerrain, readTerrain, runTicks, stateHash } from "../mod.ts";
import { CORE_MODEL } from "../processes/model.ts";
import { waterKernel } from "../processes/water/stages.ts";
import { liveOf } from "../world/handle.ts";
import { game, gridOf, rough, total } from "./helpers.ts";

const PAINT = { kind: "vegetation", x: 20, y: 20, radius: 9, value: 1 };

describe("a layer", () => {
  const LIMIT = 2 ** 26;

  /** Adds chunks until there is no room, and counts their cells. */
  function fill(erosion, first = 0) {
    const heights = new Float32Array(128 * 128);
    let x = first;
    assertThrows(
      () => {
        for (;; x++) addChunk(erosion, { x, y: 0, heights });
      },
      RangeError,
      "memoryLimit",
    );
    return x * heights.length;
  }

  it("takes no memory until it is used, and then as much as the docs say", () => {
    const plain = fill(game(null, { memoryLimit: LIMIT }).erosion);
    const { erosion } = game(rough(128, 128), { memoryLimit: LIMIT });
    editTerrain(erosion, PAINT);
    const painted = fill(erosion, 1);
    // A world's own room takes up to two chunks' worth.
    const held = (bytesInCell) => LIMIT / bytesInCell - 2 * 128 * 128;
    assertGreaterOrEqual(plain, held(2 ** 32 / 58e6));
    assertGreaterOrEqual(painted, held(79));
    assertLess(painted, plain);
  });

  it("for which there is no room is refused, and changes nothing", () => {
    const { erosion } = game(null, { memoryLimit: 2 ** 25 });
    fill(erosion);
    const hash = stateHash(erosion);
    assertThrows(() => editTerrain(erosion, PAINT), RangeError, "memoryLimit");
    assertEquals(stateHash(erosion), hash);
  });

  it("has its kernels assembled before the tick that needs them", () => {
    const played = game(rough(64, 64)), { erosion } = played, { sim } = liveOf(erosion);
    editTerrain(erosion, PAINT, { atTick: 1000 });
    assertEquals([sim.ahead.size, sim.assembled.size], [1, 1]);
    erosion.stopAtTick = 10;
    for (let frame = 0; frame < 1000 && sim.ahead.size > 0; frame++) erosion.system(played.world);
    assertEquals([sim.ahead.size, sim.assembled.size, sim.extras.includes("vegetation")], [0, 2, false]);
  });
});

describe("a brook in a dry tile", () => {
  it("keeps only the cells near it awake", () => {
    const valley = gridOf(128, 128, (x, y) => 0.25 * Math.abs(x - 61) - 0.02 * y);
    const { erosion } = game(valley, { rain: 0, secondsPerTick: 1 / 30 });
    addSpring(erosion, { x: 61, y: 4, flow: 0.001 });
    runTicks(erosion, 3001);
    const { arena, layout, list: [tile], turns } = liveOf(erosion).sim;
    const sweep = CORE_MODEL.sweeps.findIndex(({ kernel }) => kernel === waterKernel);
    const first = (tile.address + layout.marks) / 4 + (2 * sweep + (turns >> sweep & 1)) * layout.rows;
    const marked = total(
      arena.ints.slice(first, first + layout.rows).map((row) => (row >>> 0).toString(2).replaceAll("0", "").length),
    );
    const wet = readTerrain(erosion).water.filter(Boolean).length;
    assertGreaterOrEqual(4 * marked, wet);
    assertGreaterOrEqual(wet, 64);
    assertLess(4 * marked, 128 * 128 / 10);
  });
});
