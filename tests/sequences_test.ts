import { assertEquals } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import {
  addEntity,
  createEntityIndex,
  createWorld,
  entityExists,
  getAllEntities,
  observe,
  onAdd,
  onRemove,
  query,
  removeEntity,
  withVersioning,
} from "bitecs";
import fc from "fast-check";
import {
  addTerrain,
  disposeErosion,
  erodeGrid,
  loadTerrain,
  markTerrain,
  readTerrain,
  rewindTerrain,
  runTicks,
  saveTerrain,
  setActiveArea,
  stateHash,
} from "../mod.ts";
import { act, actionFrom, CALL_NAMES, callOf, oneOf } from "../laws/actions.ts";
import { holdAgainst, trialsOf } from "../laws/laws.ts";
import { carrierOf, createPlayer, noMemory, runTo } from "../laws/player.ts";
import { played, playOn } from "../laws/sequence.ts";
import { waitingChanges } from "../world/changes.ts";
import { chunksOf } from "../world/chunks/chunks.ts";
import { liveOf } from "../world/handle.ts";
import { assertSameTerrain, game, property, rough } from "./helpers.ts";

const TRIALS = trialsOf();
const ORIGIN = oneOf({ x: 0, y: 0 }, { x: 1000.25, y: -77.5 }, { x: -960, y: 1920 });

/** Has a game make and remove entities of its own whenever it hears of the plugin's. Returns those that it holds. */
function meddle({ world, erosion }) {
  const own = [];
  for (const component of Object.values(erosion.components)) {
    observe(world, onAdd(component), () => void own.push(addEntity(world)));
    observe(world, onRemove(component), () => {
      for (const eid of own.splice(0, 2)) removeEntity(world, eid);
      own.push(addEntity(world));
    });
  }
  return own;
}

function assertEntitiesInOrder({ world, erosion, own }) {
  const sorted = (ids) => [...ids].sort((a, b) => a - b), live = liveOf(erosion);
  assertEquals(own.filter((eid) => !entityExists(world, eid)), []);
  assertEquals(sorted(getAllEntities(world)), sorted([...own, ...[...live.entities.all].map(({ eid }) => eid)]));
  assertEquals(sorted(query(world, [erosion.components.Chunk])), sorted(chunksOf(live).list.map(({ eid }) => eid)));
}

describe("seeded sequences of every call", () => {
  for (const [name, trial] of Object.entries(TRIALS)) {
    it(`keep the laws on ${name}`, () => holdAgainst(trial, { seed: 1, numRuns: 10 }));
  }

  it("really queue each kind of change that their table names", async () => {
    const queued = new Set();
    function note({ erosion }) {
      for (const { kind } of waitingChanges(liveOf(erosion))) queued.add(kind.name);
    }
    for (const { sequences } of Object.values(TRIALS)) {
      for (const { setting, steps } of fc.sample(sequences, { seed: 2, numRuns: 25 })) {
        const player = createPlayer(setting);
        for (const { action } of steps) {
          act(player, action);
          for (let look = 0; look < 2; look++) {
            note(player);
            await runTo(player, player.erosion.tick + 4 * look);
          }
        }
        act(player, { name: "resetWorld" });
        note(player);
        disposeErosion(player.erosion);
      }
    }
    assertEquals(CALL_NAMES.flatMap((name) => callOf(name).makes).filter((name) => !queued.has(name)), []);
  });

  it("give the same bits and sound entities to a game that meddles in its observers, through a rewind and a load", async () => {
    for (const sequence of fc.sample(TRIALS["fixed maps"].sequences, { seed: 3, numRuns: 25 })) {
      const steps = sequence.steps.filter(({ action }) => action.name !== "resetWorld");
      const hash = stateHash((await played({ ...sequence, steps })).erosion);
      for (const isVersioned of [false, true]) {
        const world = isVersioned ? createWorld(createEntityIndex(withVersioning(8))) : createWorld();
        const player = createPlayer(sequence.setting, { world }), own = meddle(player), { erosion } = player;
        for (const key of [0, 1, 2]) carrierOf(player, key);
        const mark = markTerrain(erosion);
        await playOn(player, steps.toReversed());
        rewindTerrain(erosion, mark);
        player.memory = noMemory();
        await playOn(player, steps);
        loadTerrain(erosion, saveTerrain(erosion));
        assertEquals(stateHash(erosion), hash);
        if (!isVersioned) assertEntitiesInOrder({ world, erosion, own: [...own, ...player.carriers.values()] });
      }
    }
  });
});

describe("calls before the first terrain", () => {
  it("give the same bits as the same calls after it, in a world that is saved in between or not", () =>
    property(30, {
      origin: ORIGIN,
      told: fc.boolean(),
      saved: fc.boolean(),
      border: oneOf("open", "closed"),
      atOnce: fc.array(actionFrom(["addSpring", "addDrain", "addStorm", "setActiveArea"]), { maxLength: 3 }),
      later: fc.array(actionFrom(["editTerrain", "addRiver", "setOptions"]), { maxLength: 3 }),
    }, ({ origin, told, saved, border, atOnce, later }) => {
      const grid = { ...rough(70, 50), origin };
      const hashes = [true, false].map((terrainFirst) => {
        const options = { chunkSize: 32, cellSize: 1, border, origin: told ? origin : undefined };
        const { erosion } = game(terrainFirst ? grid : null, options);
        const player = { erosion, setting: { map: "fixed", origin }, memory: noMemory() };
        for (const action of atOnce) act(player, action);
        for (const action of later) act(player, action, { atTick: 1 });
        runTicks(erosion, 0);
        if (saved) loadTerrain(erosion, saveTerrain(erosion));
        if (!terrainFirst) addTerrain(erosion, grid);
        runTicks(erosion, 20);
        return stateHash(erosion);
      });
      assertEquals(hashes[1], hashes[0]);
    }));

  it("leave the rock where erodeGrid has it, with no cell size given", () => {
    const origin = { x: 300, y: -500 }, grid = { ...rough(40, 40), cellSize: 2, origin };
    for (const options of [{}, { origin }, { origin, cellSize: 2 }]) {
      const { erosion } = game(null, options);
      setActiveArea(erosion, null);
      addTerrain(erosion, grid);
      runTicks(erosion, 200);
      assertSameTerrain(readTerrain(erosion), erodeGrid(grid, { ticks: 200 }));
    }
  });
});
