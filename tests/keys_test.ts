import { assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { addComponent, hasComponent } from "bitecs";
import * as library from "../mod.ts";
import { game, gridOf } from "./helpers.ts";

const { addGauge, addRiver, addSpring, addWall, createRiver, findByKey, loadTerrain, runTicks, saveTerrain } = library;
const flat = gridOf(32, 32, () => 0), LINE = { x: 9, y: 0, to: { x: 9, y: 31 } };
const KEYS = ["north gate", 7, "well", "brook"];

function build(erosion) {
  const river = createRiver({ points: [{ x: 0, y: 20 }, { x: 31, y: 20 }], width: 3, depth: 1 });
  return [
    addWall(erosion, { ...LINE, top: 2, key: KEYS[0] }),
    addGauge(erosion, { ...LINE, key: KEYS[1] }),
    addSpring(erosion, { x: 4, y: 4, flow: 0.1, key: KEYS[2] }),
    addRiver(erosion, river, { key: KEYS[3] }),
  ];
}

describe("a key", () => {
  it("finds the same entity, with the game's components, after a load into the same world", () => {
    const { world, erosion } = game(flat), Mine = {}, eids = build(erosion);
    for (const eid of eids) addComponent(world, eid, Mine);
    runTicks(erosion, 3);
    loadTerrain(erosion, saveTerrain(erosion));
    assertEquals(KEYS.map((key) => findByKey(erosion, key)), eids);
    assertEquals(eids.map((eid) => hasComponent(world, eid, Mine)), [true, true, true, true]);
  });

  it("finds its thing in a new world, whether that was built or still waiting", () => {
    for (const ticks of [undefined, 3]) {
      const { erosion } = game(flat), { erosion: fresh } = game(null);
      build(erosion);
      if (ticks) runTicks(erosion, ticks);
      loadTerrain(fresh, saveTerrain(erosion));
      const { Keyed, Wall } = fresh.components;
      assertEquals(KEYS.map((key) => Keyed.key[findByKey(fresh, key)]), KEYS);
      assertEquals(Wall.top[findByKey(fresh, "north gate")], 2);
    }
  });

  it("is refused while it is in use, and free once its thing is gone", () => {
    const { erosion } = game(flat), [gate] = build(erosion);
    assertThrows(() => addSpring(erosion, { x: 1, y: 1, flow: 1, key: "north gate" }), RangeError, "north gate");
    library.removeStructure(erosion, gate);
    assertEquals(findByKey(erosion, "north gate"), undefined);
    const well = addSpring(erosion, { x: 1, y: 1, flow: 1, key: "north gate" });
    assertEquals(findByKey(erosion, "north gate"), well);
  });
});

describe("a map from a file", () => {
  it("keeps its place through a save", () => {
    const source = { crs: "EPSG:32633", x: 500_000, y: 4_649_776, noData: NaN };
    const { erosion } = game({ ...flat, origin: { x: 0, y: 0, source } }), { erosion: fresh } = game(null);
    runTicks(erosion, 1);
    loadTerrain(fresh, saveTerrain(erosion));
    assertEquals(library.readTerrain(fresh).origin.source, source);
  });
});
