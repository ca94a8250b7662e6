import { assert, assertAlmostEquals, assertEquals, assertGreater, assertLess, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { addComponent, addEntity, hasComponent, observe, onAdd, query, removeComponent, removeEntity } from "bitecs";
import { createSoADeserializer, createSoASerializer } from "bitecs/serialization";
import * as library from "../mod.ts";
import { built } from "./fixtures/built.ts";
import {
  anyTime,
  assertSameBits,
  fixture,
  flooded,
  game,
  gridOf,
  highest,
  property,
  real,
  rough,
  total,
} from "./helpers.ts";

const { addCulvert, addFootprint, addGauge, addPump, addSpring, addWall, assertLedger, editTerrain } = library;
const { loadTerrain, placeSensor, readTerrain, restoreChunk, runTicks, saveTerrain, stateHash, storeChunk } = library;
const { updateConduit, updateSource, updateWall, waterDepthAt } = library;
const STILL = { rain: 0, evaporation: 0, strength: 0, border: "closed", chunkSize: 32 };
const REAL = { ...STILL, secondsPerTick: 1 / 30 };
const flat = gridOf(64, 32, () => 0);
const valley = gridOf(96, 32, (x, y) => 0.1 * Math.abs(y - 16) + 0.02 * (96 - x) + Math.max(0, 3 - x));
const volumeOf = (erosion) => total(readTerrain(erosion).water);
const DAM = { x: 32, y: -1, to: { x: 32, y: 33 }, top: 5 };

describe("a wall", () => {
  it("lets no drop through, at any angle and thickness", () =>
    property(25, { angle: real(0, 3.2), shift: real(0, 1), width: real(0, 2), secondsPerTick: anyTime }, (values) => {
      const { angle, shift, width, secondsPerTick } = values, [dx, dy] = [Math.cos(angle), Math.sin(angle)];
      const sideOf = (x, y) => (y - 20 - shift) * dx - (x - 20) * dy;
      const grid = flooded(gridOf(40, 40, (x, y) => (x * y) % 3 / 10), (x, y) => sideOf(x, y) > 6 ? 2 : 0);
      const { erosion } = game(grid, { ...STILL, strength: 1, secondsPerTick });
      const to = { x: 20 + 40 * dx, y: 20 + shift + 40 * dy };
      addWall(erosion, { x: 20 - 40 * dx, y: 20 + shift - 40 * dy, to, width, top: 8 });
      runTicks(erosion, 400);
      assertEquals(highest(readTerrain(erosion).water.filter((_, i) => sideOf(i % 40, Math.floor(i / 40)) < 0)), 0);
      assertLedger(erosion);
    }));

  it("is not ground, and leaves the land under it as it was", () => {
    const grid = rough(40, 40), { world, erosion } = game(grid, { rain: 0.01 });
    const before = readTerrain(erosion).heights;
    const house = addFootprint(erosion, {
      points: [{ x: 9, y: 9 }, { x: 21, y: 9 }, { x: 21, y: 21 }, { x: 9, y: 21 }],
      top: 30,
    });
    assertSameBits(readTerrain(erosion).heights, before);
    runTicks(erosion, 300);
    removeEntity(world, house);
    const moves = readTerrain(erosion).heights.map((height, i) => Math.abs(height - before[i]));
    assertEquals(
      highest(moves.filter((_, i) => Math.max(Math.abs(i % 40 - 15), Math.abs(Math.floor(i / 40) - 15)) <= 6)),
      0,
    );
    assertGreater(highest(moves), 0.1);
  });

  it("pushes water aside, and as a gate lets it through with none lost", () => {
    const { erosion } = game(flooded(flat, (x) => x < 40 ? 2 : 0), REAL), volume = volumeOf(erosion);
    const gate = addWall(erosion, DAM), { Wall } = erosion.components;
    assertEquals(readTerrain(erosion).water[16 * 64 + 32], 0);
    assertAlmostEquals(volumeOf(erosion), volume, 1e-5 * volume);
    runTicks(erosion, 3000);
    assertGreater(waterDepthAt(erosion, 10, 16) - waterDepthAt(erosion, 50, 16), 1.2);
    for (const top of [1.7, 0]) {
      updateWall(erosion, gate, { top });
      runTicks(erosion, 9000);
      assertAlmostEquals(waterDepthAt(erosion, 10, 16), top || 1.25, 0.04);
    }
    assertEquals([Wall.kind[gate], Wall.top[gate], Wall.toY[gate]], ["wall", 0, 33]);
    assertAlmostEquals(volumeOf(erosion), volume, 1e-4 * volume);
  });

  it("stands on ground that loads later, and is gone from a chunk that was stored under it", () => {
    const { world, erosion, chunks } = game(flooded(flat, (x) => x < 30 ? 2 : 0), REAL);
    let stored = storeChunk(erosion, chunks[1]);
    const wall = addWall(erosion, { ...DAM, x: 40, to: { x: 40, y: 33 } }), back = restoreChunk(erosion, stored);
    runTicks(erosion, 600);
    assertEquals([waterDepthAt(erosion, 38, 9) > 1, waterDepthAt(erosion, 50, 9)], [true, 0]);
    stored = storeChunk(erosion, back);
    removeEntity(world, wall);
    restoreChunk(erosion, stored);
    runTicks(erosion, 600);
    assertGreater(waterDepthAt(erosion, 50, 9), 0.3);
  });

  it("refuses bad options by name, and changes nothing", () => {
    const { world, erosion } = game(flat, STILL),
      wall = addWall(erosion, DAM),
      pump = addPump(erosion, { x: 0, y: 0, to: DAM, flow: 0 });
    const hash = stateHash(erosion);
    assertThrows(() => addWall(erosion, { ...DAM, top: NaN }), RangeError, "top must be");
    assertThrows(() => addWall(erosion, { ...DAM, height: 3 }), RangeError, 'unknown option "height"');
    assertThrows(() => addWall(erosion, { ...DAM, x: 1e6 }), RangeError, "the span of a wall in cells");
    assertThrows(() => addFootprint(erosion, { points: [DAM], top: 1 }), RangeError, "the number of points");
    assertThrows(() => addGauge(erosion, { x: 0, y: 0 }), RangeError, "either `to`");
    assertThrows(() => updateWall(erosion, wall, { width: -1 }), RangeError, "width must be");
    assertThrows(() => updateWall(erosion, pump, { top: 1 }), RangeError, 'but is "pump"');
    assertEquals([stateHash(erosion), [...query(world, [erosion.components.Wall])]], [hash, [wall]]);
  });
});

describe("a conduit", () => {
  const halves = (level) => {
    const played = game(flooded(flat, (x) => x < 32 ? 2 : x > 32 ? level : 0), REAL);
    addWall(played.erosion, DAM);
    return played.erosion;
  };
  const ends = { x: 20, y: 16, to: { x: 44, y: 16 }, radius: 3 };
  const eastOf = (erosion) => total(readTerrain(erosion).water.filter((_, i) => i % 64 > 32));

  it("that is a pump moves its flow uphill, with none lost", () => {
    const erosion = halves(3), [volume, east] = [volumeOf(erosion), eastOf(erosion)];
    const pump = addPump(erosion, { ...ends, flow: 0.1 });
    runTicks(erosion, 1000);
    assertAlmostEquals(erosion.components.Conduit.moved[pump], 0.1, 1e-4);
    updateConduit(erosion, pump, { flow: 0 });
    runTicks(erosion, 100);
    assertAlmostEquals(eastOf(erosion) - east, 100, 0.05);
    assertAlmostEquals(volumeOf(erosion), volume, 1e-5 * volume);
  });

  it("that is a culvert levels its two ends, unless its flap is shut", () => {
    for (const [level, oneWay, east] of [[0, true, 2 * 32 / 63], [3, false, 157 / 63], [3, true, 3]]) {
      const erosion = halves(level), volume = volumeOf(erosion);
      addCulvert(erosion, { ...ends, flow: 0.3, oneWay });
      runTicks(erosion, 9000);
      assertAlmostEquals(eastOf(erosion) / 31 / 32, east, 0.02);
      assertAlmostEquals(volumeOf(erosion), volume, 1e-4 * volume);
    }
  });
});

describe("a conduit between two pools", () => {
  const pools = (head) => flooded(gridOf(128, 64, (x) => Math.abs(x - 63.5) < 1 ? 9 : 0), (x) => x < 64 ? 3 + head : 3);
  const ENDS = { x: 40, y: 32, to: { x: 90, y: 32 } };

  it("that is a culvert carries its flow under a full head, and with the root of a lesser one", () => {
    for (const [head, flow, share] of [[0.29, 20, 1], [2, 1, 1], [0.0625, 1, 0.5], [0.01, 0.1, 0.2]]) {
      const { erosion } = game(pools(head), REAL), culvert = addCulvert(erosion, { ...ENDS, flow: flow / 30 });
      runTicks(erosion, 4);
      assertAlmostEquals(30 * erosion.components.Conduit.moved[culvert] / flow, share, 0.01);
    }
  });

  it("that is a culvert lifts no water from a low pool that its end also covers", () => {
    const steps = gridOf(64, 32, (x) => x === 16 || x === 32 ? 9 : 0);
    const { erosion } = game(flooded(steps, (x) => x < 16 ? 5 : x < 32 ? 1 : 2), REAL);
    addCulvert(erosion, { x: 16, y: 16, to: { x: 48, y: 16 }, radius: 5, flow: 0.1 });
    runTicks(erosion, 300);
    assertGreater(waterDepthAt(erosion, 48, 16), 2.01);
    assertEquals(waterDepthAt(erosion, 20, 16), 1);
  });

  it("delivers nothing onto a wall", () => {
    const { erosion } = game(pools(0), REAL);
    addWall(erosion, { x: 90, y: 20, to: { x: 90, y: 40 }, width: 6, top: 8 });
    const pump = addPump(erosion, { ...ENDS, flow: 0.1 });
    runTicks(erosion, 8);
    assertEquals(erosion.components.Conduit.moved[pump], 0);
  });

  it("is idle while an end is paused", () => {
    const { erosion } = game(pools(0), REAL), pump = addPump(erosion, { ...ENDS, flow: 0.1 });
    library.setActiveArea(erosion, [{ x: 16, y: 32, radius: 1 }]);
    const before = readTerrain(erosion).water;
    runTicks(erosion, 40);
    assertEquals(erosion.components.Conduit.moved[pump], 0);
    assertSameBits(readTerrain(erosion).water, before);
  });
});

describe("a gauge", () => {
  const canal = () => {
    const { erosion } = game(gridOf(32, 32, (x) => -0.02 * x), { ...STILL, border: "open" });
    for (let y = 0; y < 32; y++) addSpring(erosion, { x: 4, y, radius: 1, flow: 0.05 });
    return erosion;
  };
  function discharges(lines) {
    const erosion = canal(), gauges = lines.map(([x, from, to]) => addGauge(erosion, { x, y: from, to: { x, y: to } }));
    runTicks(erosion, 600);
    return gauges.map((eid) => erosion.components.Gauge.discharge[eid]);
  }

  it("reads only between its ends", () => {
    const [whole, north, south] = discharges([[10, -1, 32], [10, -1, 15.5], [10, 15.5, 32]]);
    assertGreater(whole, 0.1);
    for (const half of [north, south]) assertAlmostEquals(half / whole, 0.5, 0.03);
  });

  it("has the other direction when its line runs the other way", () => {
    const erosion = canal(), ends = [{ x: 10, y: 0 }, { x: 10, y: 31 }];
    const gauges = [ends, ends.toReversed()].map(([from, to]) => addGauge(erosion, { ...from, to }));
    runTicks(erosion, 200);
    assertEquals(gauges.map((eid) => erosion.components.Gauge.direction[eid]), [1, -1]);
  });

  it("keeps its last reading while its ground is away", () => {
    const { erosion, chunks } = game(flooded(flat, () => 1), STILL), { Gauge } = erosion.components;
    const gauges = [{ radius: 5 }, { to: { x: 9, y: 20 } }].map((shape) => addGauge(erosion, { x: 9, y: 9, ...shape }));
    runTicks(erosion, 8);
    storeChunk(erosion, chunks[0]);
    runTicks(erosion, 32);
    assertEquals([...gauges.map((eid) => Gauge.tick[eid]), Gauge.level[gauges[0]]], [8, 8, 1]);
  });

  it("takes a disc's radius in world units", () => {
    const { erosion } = game(flooded(gridOf(32, 32, () => 0, 4), () => 1), STILL);
    const gauge = addGauge(erosion, { x: 64, y: 64, radius: 30 });
    runTicks(erosion, 8);
    assertAlmostEquals(erosion.components.Gauge.volume[gauge] / (Math.PI * 900), 1, 0.05);
  });

  it("reads the same on the last column whichever way its line runs", () => {
    const [down, up] = discharges([[31, 0, 31], [31, 31, 0]]);
    assertGreater(down, 0.01);
    assertEquals(up, down);
  });

  for (const secondsPerTick of [null, 1 / 30]) {
    it(`reads its spring's flow across any line, and follows a change to it (${secondsPerTick ? "real time" : "time-lapse"})`, () => {
      const { erosion } = game({ ...valley, cellSize: 2 }, {
        ...STILL,
        border: "open",
        verticalScale: 2,
        secondsPerTick,
      });
      const spring = addSpring(erosion, { x: 20, y: 32, flow: 0.1 }), { Gauge, WaterSource } = erosion.components;
      const lines = [[100, 0, 100, 62], [64, 62, 64, 0], [70, 1, 150.3, 61], [126, 0, 64, 62]];
      const gauges = lines.map(([x, y, toX, toY]) => addGauge(erosion, { x, y, to: { x: toX, y: toY } }));
      assertEquals(Gauge.tick[gauges[0]], -1);
      for (const flow of [0.1, 0.04]) {
        updateSource(erosion, spring, { flow });
        runTicks(erosion, 8003);
        for (const gauge of gauges) assertAlmostEquals(Gauge.discharge[gauge], flow, 0.02 * flow);
        assertEquals(WaterSource.flow[spring], flow);
      }
      assertEquals([gauges.map((gauge) => Gauge.direction[gauge]), Gauge.tick[gauges[0]]], [[1, -1, 1, 1], 16000]);
    });
  }

  it("reads the volume and the level on a disc", () => {
    const bowl = flooded(gridOf(40, 40, (x, y) => Math.hypot(x - 20, y - 20) / 2, 3), () => 4);
    const { erosion } = game(bowl, STILL), { Gauge } = erosion.components;
    const [wet, dry, off] = [[60, 50], [3, 3], [900, 3]].map(([x, radius]) => addGauge(erosion, { x, y: 60, radius }));
    runTicks(erosion, 8);
    assertAlmostEquals(Gauge.volume[wet], 9 * total(bowl.water), 0.1);
    assertAlmostEquals(Gauge.level[wet], 4, 1e-3);
    assertEquals([Gauge.volume[dry], Gauge.level[dry], Gauge.level[off]], [0, 9, NaN]);
  });
});

describe("a sensor", () => {
  function house({ world, erosion }, stores) {
    const eid = addEntity(world), { Sensor } = erosion.components;
    addComponent(world, eid, Sensor);
    for (const [name, value] of Object.entries(stores)) Sensor[name][eid] = value;
    return eid;
  }
  const tagsOf = ({ world, erosion }, eid) =>
    ["Flooded", "Undermined", "Buried"].filter((name) => hasComponent(world, eid, erosion.components[name]));

  it("tags the game's entity when it is flooded, undermined or buried, and when that is over", () => {
    const played = game(flat, STILL), { world, erosion } = played, heard = [];
    const [low, high] = [{ x: 9, y: 9 }, { x: 9, y: 9, floodDepth: 5 }].map((stores) => house(played, stores));
    observe(world, onAdd(erosion.components.Flooded), (eid) => heard.push(eid));
    const after = (kind, amount) => {
      runTicks(erosion, 8);
      editTerrain(erosion, { kind, amount, x: 32, y: 16, radius: 100, feather: 0 });
      runTicks(erosion, 8);
      return [low, high].map((eid) => tagsOf(played, eid).join());
    };
    assertEquals(after("water", 1), ["Flooded", ""]);
    assertEquals(after("lower", 1), ["Flooded,Undermined", "Undermined"]);
    assertEquals(after("water", -9), ["Undermined", "Undermined"]);
    assertEquals(after("raise", 2), ["Buried", "Buried"]);
    assertEquals([heard, erosion.components.Sensor.rise[low], erosion.components.Sensor.tick[low]], [[low], 1, 64]);
    removeComponent(world, low, erosion.components.Sensor);
    runTicks(erosion, 0);
    assertEquals(tagsOf(played, low), []);
  });

  it("goes by its own limit or else by the size of a cell, and takes its tags with it", () => {
    const played = game(flooded(gridOf(32, 32, () => 0, 10), () => 0.5), STILL), { world, erosion } = played;
    const [usual, wary] = [{}, { floodDepth: 0.4 }].map((limit) => house(played, { x: 90, y: 90, ...limit }));
    runTicks(erosion, 16);
    assertEquals([tagsOf(played, usual), tagsOf(played, wary)], [[], ["Flooded"]]);
    removeComponent(world, wary, erosion.components.Sensor);
    runTicks(erosion, 1);
    assertEquals(tagsOf(played, wary), []);
  });

  it("keeps its ground when only a limit changes", () => {
    const { world, erosion } = game(flat, STILL), eid = addEntity(world);
    placeSensor(erosion, eid, { x: 9, y: 9 });
    editTerrain(erosion, { kind: "raise", x: 9, y: 9, radius: 8, amount: 2 }, { atTick: 1 });
    placeSensor(erosion, eid, { x: 9, y: 9, buryDepth: 1 }, { atTick: 2 });
    runTicks(erosion, 16);
    assertEquals(erosion.components.Sensor.rise[eid], 2);
  });

  it("starts on new ground when it is moved", () => {
    const { world, erosion } = game(gridOf(32, 32, (x) => x / 4), STILL), eid = addEntity(world);
    for (const x of [2, 30]) {
      placeSensor(erosion, eid, { x, y: 9 });
      runTicks(erosion, 16);
      assertEquals(erosion.components.Sensor.rise[eid], 0);
    }
  });

  it("is attached again by its key after a load, and remembers its ground", () => {
    const first = game(flat, STILL);
    house(first, { x: 9, y: 9, key: 500 });
    runTicks(first.erosion, 1);
    editTerrain(first.erosion, { kind: "lower", amount: 1, x: 9, y: 9, radius: 5 });
    runTicks(first.erosion, 7);
    const second = game(null);
    loadTerrain(second.erosion, saveTerrain(first.erosion));
    const [again, other] = [500, 501].map((key) => house(second, { x: 9, y: 9, key }));
    runTicks(second.erosion, 0);
    assertEquals([tagsOf(second, again), tagsOf(second, other)], [["Undermined"], []]);
  });

  it("reads the same at a tick whatever the workers and the budget", () => {
    const readings = [{}, { workers: 2, budgetMs: 0.3 }].map((options) => {
      const { world, erosion, frame } = game(rough(64, 64), { chunkSize: 32, rain: 0.01, ...options }),
        eid = addEntity(world);
      placeSensor(erosion, eid, { x: 34, y: 15 }, { atTick: 5 });
      erosion.stopAtTick = 43;
      for (let i = 0; i < (options.workers ? 60 : 0); i++) frame();
      library.stateHash(erosion);
      runTicks(erosion, 43 - erosion.tick);
      return ["tick", "depth", "rise"].map((name) => erosion.components.Sensor[name][eid]);
    });
    assertEquals(readings[1], readings[0]);
    assert(readings[0][0] === 40 && readings[0][2] !== 0);
  });

  it("names an entity whose position is unsound", () => {
    const played = game(flat, STILL), eid = house(played, { x: 1 });
    assertThrows(played.frame, RangeError, `entity ${eid}'s Sensor.y must be a finite number`);
  });
});

describe("a floating thing", () => {
  it("goes with the current, at the surface, and is left aground when the water falls", () => {
    const { world, erosion, clock, frame } = game(valley, {
      ...REAL,
      border: "open",
      ticksPerSecond: 30,
      budgetMs: 1e3,
    }, 0);
    const spring = addSpring(erosion, { x: 8, y: 16, radius: 3, flow: 0.1 }), { Floating } = erosion.components;
    runTicks(erosion, 3000);
    const [boat, stone] = [0.05, 5].map((draft) => {
      const eid = addEntity(world);
      addComponent(world, eid, Floating);
      [Floating.x[eid], Floating.y[eid], Floating.draft[eid]] = [25, 16, draft];
      return eid;
    });
    const play = (seconds) => {
      for (let i = 0; i < 60 * seconds; i++) clock.time += 1000 / 60, frame();
    };
    play(10);
    const [x, y] = [Floating.x[boat], Floating.y[boat]], speed = library.waterVelocityAt(erosion, 32, 16).x;
    assertAlmostEquals(x - 25, 300 * speed, 30 * speed);
    assertAlmostEquals(
      Floating.height[boat],
      library.heightAt(erosion, x, y) + waterDepthAt(erosion, x, y) - 0.05,
      0.01,
    );
    assertEquals([Floating.aground[boat], Floating.aground[stone], Floating.x[stone]], [0, 1, 25]);
    const weir = addWall(erosion, { x, y: 14, to: { x, y: 18 }, width: 4, top: Floating.height[boat] + 0.5 });
    play(1);
    assertEquals(Floating.aground[boat], 1);
    removeEntity(world, weir);
    removeEntity(world, spring);
    editTerrain(erosion, { kind: "water", amount: -9, x: 48, y: 16, radius: 99 });
    play(2);
    assertEquals([Floating.aground[boat], Floating.velocityX[boat]], [1, 0]);
    assertLess(Floating.x[boat], x + 1);
  });
});

describe("a game's second thoughts", () => {
  it("overrule the changes that wait for a later tick", () => {
    const { world, erosion } = game(flat, REAL);
    const [stopped, removed] = [5, 50].map((x) => addSpring(erosion, { x, y: 5, flow: 1 }));
    for (const spring of [stopped, removed]) updateSource(erosion, spring, { flow: 2 }, { atTick: 20 });
    updateSource(erosion, stopped, { flow: 0 });
    removeEntity(world, removed);
    const gate = addWall(erosion, DAM);
    updateWall(erosion, gate, { top: 3 }, { atTick: 20 });
    removeEntity(world, gate);
    runTicks(erosion, 40);
    assertEquals([volumeOf(erosion), query(world, [erosion.components.Wall]).length], [0, 0]);
  });

  it("give a new sensor under an old id the defaults, refuse a key twice, and follow a rewind", () => {
    const { world, erosion } = game(flooded(flat, () => 1), REAL), { Sensor, Flooded } = erosion.components;
    const old = addEntity(world);
    placeSensor(erosion, old, { x: 5, y: 5, key: 77, floodDepth: 5 });
    runTicks(erosion, 8);
    removeEntity(world, old);
    const house = addEntity(world);
    addComponent(world, house, Sensor);
    runTicks(erosion, 16);
    assertEquals([house, Sensor.key[house], hasComponent(world, house, Flooded)], [old, undefined, true]);
    const other = addEntity(world);
    assertThrows(() => placeSensor(erosion, other, { x: 9, y: 9, key: house }), RangeError, "both have the key");
    placeSensor(erosion, other, { x: 9, y: 9, key: 500 });
    const mark = library.markTerrain(erosion);
    placeSensor(erosion, other, { x: 20, y: 9, key: 500 });
    library.rewindTerrain(erosion, mark);
    runTicks(erosion, 1);
    assertEquals(Sensor.x[other], 9);
  });
});

describe("bitecs's serializers", () => {
  it("carry the components of numbers and text, and refuse the rest by name", () => {
    const [from, to] = [0, 1].map(() => game(flat).erosion);
    const ids = [addWall(from, DAM), addSpring(from, { x: 1, y: 2, flow: 3 })];
    for (const [i, name] of ["Wall", "WaterSource"].entries()) {
      createSoADeserializer([to.components[name]])(createSoASerializer([from.components[name]])([ids[i]]));
      assertEquals(
        Object.values(to.components[name]).map((store) => store[ids[i]]),
        Object.values(from.components[name]).map((store) => store[ids[i]]),
      );
    }
    for (const name of ["Heightfield", "MeiState", "Maps", "Masks", "Watercourse"]) {
      assertThrows(() => createSoASerializer([from.components[name]]), TypeError, `cannot serialize ${name}.`);
    }
  });
});

describe("a save with structures", () => {
  function reopened(name) {
    const [original, loaded] = [0, 1].map(() => game(null, { chunkSize: 16 }));
    built(library, original.world, original.erosion);
    loadTerrain(loaded.erosion, fixture(name));
    for (const { erosion } of [original, loaded]) runTicks(erosion, 10);
    const { Wall, Conduit, Gauge } = loaded.erosion.components;
    assertEquals([Wall, Conduit, Gauge].map((component) => query(loaded.world, [component]).length), [1, 2, 2]);
    assertLedger(loaded.erosion);
    return [original.erosion, loaded.erosion];
  }

  it("of format 2 opens whole", () => {
    reopened("format_2_built.save");
    const { erosion } = game(null);
    loadTerrain(erosion, fixture("format_2_built.save"));
    // As the release that wrote it reads it.
    assertEquals(stateHash(erosion), "9f7f1b4c3d6a249c");
  });

  it("of format 3 opens whole, and goes on as the same calls do now", () => {
    const [original, loaded] = reopened("format_3_built.save");
    assertEquals(stateHash(loaded), stateHash(original));
    assertEquals(library.waterLedger(loaded), library.waterLedger(original));
  });
});
