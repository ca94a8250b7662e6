/** A game's own tests of its terrain. In a game, import from "bitecs-erosion" and run `deno test`. */
import { createWorld } from "bitecs";
import {
  addTerrain,
  assertHash,
  assertLedger,
  assertNoSeams,
  assertTerrain,
  bakeGrid,
  createErosion,
  type Erosion,
  runTicks,
  stateHash,
} from "../mod.ts";
import { island } from "./terrain.ts";

const level = bakeGrid(island(256, 1));

function play(chunkSize: number): Erosion {
  const erosion = createErosion(createWorld(), { chunkSize });
  addTerrain(erosion, level);
  runTicks(erosion, 100);
  return erosion;
}

Deno.test("the level looks cut by rivers, and half of it is under 45 degrees", () => {
  assertTerrain(level, { medianSlope: [0, 45] });
  assertLedger(level);
});

Deno.test("play loses no ground and leaves no seams", () => {
  const erosion = play(64);
  assertLedger(erosion);
  assertNoSeams(erosion);
});

Deno.test("a client with small chunks stays in step with the server", () => {
  // To catch any change from one release of a game to the next, pin the 16 digits here instead.
  assertHash(play(32), stateHash(play(128)));
});
