import { assert, assertGreater, assertLess } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { isLawful, playScene } from "../laws/calm.ts";
import { sceneOf } from "../laws/scenes.ts";
import {
  addDrain,
  addSpring,
  addWall,
  assertLedger,
  readTerrain,
  runTicks,
  setOptions,
  waterVelocityAt,
} from "../mod.ts";
import { flooded, game, gridOf, highest } from "./helpers.ts";

const SECOND = 30, REAL = { secondsPerTick: 1 / SECOND, rain: 0, chunkSize: 64 };

/** The greatest speed of water that is 10 cm deep, over some seconds, in a world of one chunk. */
function fastest({ erosion, chunks: [eid] }, seconds, eachSecond) {
  const { water, velocityX, velocityY } = erosion.components.MeiState;
  let speed = 0;
  for (let second = 0; second < seconds; second++) {
    eachSecond?.(erosion.tick / SECOND);
    runTicks(erosion, SECOND);
    const speeds = water[eid].map((depth, i) => depth < 0.1 ? 0 : Math.hypot(velocityX[eid][i], velocityY[eid][i]));
    speed = Math.max(speed, SECOND * highest(speeds));
  }
  return speed;
}

describe("real-time water", () => {
  it("bursts through a gap no faster than it can fall, and then is calm", () => {
    const dike = gridOf(64, 64, (x, y) => x === 32 && Math.abs(y - 31.5) > 10 ? 9 : 0);
    const played = game(flooded(dike, (x) => x < 32 ? 6 : 2), { ...REAL, border: "closed", strength: 0 });
    const first = fastest(played, 30);
    assertGreater(first, 3);
    assertLess(first, 13);
    runTicks(played.erosion, 1170 * SECOND);
    assertLess(fastest(played, 30), 0.1);
  });

  it("stays calm under an hour of tides, and leaves the headland standing", () => {
    const coast = gridOf(64, 48, (x, y) => x / 8 - 5 + Math.max(0, 4 - Math.hypot((x - 30) / 3, y - 12)));
    const played = game(flooded(coast, () => 0), { ...REAL, seaLevel: 0 }), { erosion } = played;
    addSpring(erosion, { x: 58, y: 30, radius: 3, flow: 1 / SECOND });
    addWall(erosion, { x: 50, y: 0, to: { x: 50, y: 47 }, top: 1.5 });
    const tide = (second) => setOptions(erosion, { seaLevel: Math.sin(2 * Math.PI * second / 314) });
    assertLess(fastest(played, 3600, tide), 4);
    assertGreater(readTerrain(erosion).heights[12 * 64 + 30], 1);
    assertLedger(erosion);
  });

  it("runs to a drain no faster than gravity can make it", () => {
    const { erosion } = game(flooded(gridOf(64, 64, () => 0), () => 0.5), { ...REAL, border: "closed", strength: 0 });
    addDrain(erosion, { x: 32, y: 32, flow: 5 / SECOND });
    const speeds = Array.from({ length: 60 }, () => {
      runTicks(erosion, 10);
      return highest([0, 1, 2, 3, 4].map((dx) => Math.hypot(...Object.values(waterVelocityAt(erosion, 32 + dx, 32)))));
    });
    assertGreater(SECOND * highest(speeds), 0.5);
    assertLess(SECOND * highest(speeds), 1.5 * Math.sqrt(2 * 9.81 * 0.5));
  });

  it("is lawful in one seeded scene of each kind", () => {
    for (let seed = 6; seed < 12; seed++) {
      const scene = sceneOf(seed), outcome = playScene(scene, 60);
      assert(isLawful(outcome), `${scene.name}: ${JSON.stringify(outcome)}`);
      assertGreater(outcome.freeFalls, 0.01, `${scene.name} has not stirred`);
    }
  });
});
