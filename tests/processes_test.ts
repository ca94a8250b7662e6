import {
  assert,
  assertAlmostEquals,
  assertEquals,
  assertGreater,
  assertLess,
  assertRejects,
  assertThrows,
} from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { addComponent, addEntity, hasComponent } from "bitecs";
import { fire } from "../examples/processes/fire.ts";
import { lava } from "../examples/processes/lava.ts";
import { pollution } from "../examples/processes/pollution.ts";
import { assertLawful } from "../laws/mod.ts";
import * as library from "../mod.ts";
import { defineProcess, sum } from "../processes/mod.ts";
import { liveOf } from "../world/handle.ts";
import { smallLandscape } from "./fixtures/streamed.ts";
import {
  assertSameBits,
  assertSameTerrain,
  fixture,
  flooded,
  game,
  gridOf,
  highest,
  lowest,
  mean,
  playTo,
  rough,
  total,
} from "./helpers.ts";
import { erupting } from "./fixtures/erupting.ts";
import { reference } from "./reference.ts";

const { addSpring, assertLedger, editTerrain, erodeGrid, layerAt, loadTerrain, massLedger, readTerrain } = library;
const { runTicks, saveTerrain, setOptions, stateHash, waterLedger } = library;
const STILL = { rain: 0, evaporation: 0, strength: 0, border: "closed" };
const REAL = { ...STILL, secondsPerTick: 1 / 30 };
const flat = gridOf(64, 64, () => 0);
const layerOf = (grid, value) => grid.heights.map((_, i) => value(i % grid.columns, Math.floor(i / grid.columns)));

/** A process with one layer, `mark`, and one rule. */
const marking = (rule, range = { min: -1e6, max: 1e6 }, every = 1) =>
  defineProcess({ name: "marking", layers: { mark: range }, sweeps: [{ every, rule }] });

describe("a rule", () => {
  it("reads the world in the game's units", () => {
    const grid = { ...flooded(gridOf(8, 8, () => 3, 4), () => 3.5), deposits: new Float32Array(64).fill(0.25) };
    const options = { ...REAL, ticks: 2, verticalScale: 2 };
    const expected = {
      ground: 3,
      water: 0.5,
      sand: 0.25,
      cellSize: 4,
      verticalScale: 2,
      seconds: 2 / 30,
      vegetation: 0.75,
      hardness: 0,
    };
    for (const [name, value] of Object.entries(expected)) {
      const processes = [marking((cell) => ({ mark: cell[name] }), undefined, 2)];
      const { mark } = erodeGrid({ ...grid, vegetation: grid.heights.map(() => 0.75) }, { ...options, processes });
      assertAlmostEquals(mark[27], value, 1e-6, name);
    }
  });

  it("reads the velocity that a game sees", () => {
    const processes = [marking(({ velocityX }) => ({ mark: velocityX }))];
    const { erosion } = game(gridOf(64, 8, (x) => -0.04 * x, 2), { ...STILL, border: "open", rain: 1e-3, processes });
    runTicks(erosion, 400);
    assertGreater(layerAt(erosion, "mark", 80, 8), 0.1);
    assertAlmostEquals(layerAt(erosion, "mark", 80, 8), library.waterVelocityAt(erosion, 80, 8).x, 1e-6);
  });

  it("reads its neighbours as they were, two cells away and across tiles", () => {
    const grid = gridOf(100, 70, () => 0), mark = layerOf(grid, (x, y) => x + 100 * y);
    for (const [dx, dy] of [[-2, -2], [2, -1], [0, 2], [-1, 0]]) {
      const processes = [marking(({ mark }) => ({ mark: mark.at(dx, dy) }))];
      const isInside = (x, y) => x >= 0 && x < 100 && y >= 0 && y < 70;
      const expected = layerOf(grid, (x, y) => isInside(x + 5 * dx, y + 5 * dy) ? x + 5 * dx + 100 * (y + 5 * dy) : 0);
      assertSameBits(erodeGrid({ ...grid, mark }, { ...STILL, ticks: 5, processes }).mark, expected);
    }
  });

  it("diffuses at the rate of the closed form", () => {
    const processes = [marking(({ mark }) => ({ mark: mark.add(sum(mark.sides()).sub(mark.mul(4)).mul(0.125)) }))];
    const start = layerOf(flat, (x, y) => x === 32 && y === 32 ? 1 : 0);
    const { mark } = erodeGrid({ ...flat, mark: start }, { ...STILL, ticks: 100, processes });
    assertAlmostEquals(total(mark.map((share, i) => share * (i % 64 - 32) ** 2)), 2 * 0.125 * 100, 1e-3);
  });

  it("draws numbers that are even, and apart from cell to cell, step to step, call to call and seed to seed", () => {
    const draw = (ticks, seed, calls) => {
      const processes = [marking(({ random }) => ({ mark: Array.from({ length: calls }, random).at(-1) }))];
      return erodeGrid(gridOf(128, 128, () => 0), { ...STILL, ticks, seed, processes }).mark;
    };
    const first = draw(1, 0, 1),
      others = [draw(2, 0, 1), draw(1, 1, 1), draw(1, 0, 2), first.map((_, i) => first.at(i - 1))];
    assert(lowest(first) >= 0 && highest(first) < 1);
    for (const limit of [0.01, 0.5, 0.9]) assertAlmostEquals(mean(first.map((one) => one < limit)), limit, 0.012);
    for (const other of others) {
      assertAlmostEquals(12 * mean(first.map((one, i) => (one - 0.5) * (other[i] - 0.5))), 0, 0.03);
    }
  });

  it("goes on drawing wherever a draw can matter", () => {
    const rules = [
      ({ mark, chance }) => ({ mark: chance(0.1).choose(1, mark) }),
      ({ mark, random }) => ({ mark: random().gt(0.9).or(mark.gt(0)).choose(1, 0) }),
      ({ mark, chance }) => ({ mark: chance(0.1).at(1, 0).and(mark.eq(0)).choose(1, mark) }),
      ({ mark, random }) => ({ mark: mark.add(random().mul(1 / 0.9).floor().mul(mark.neg().add(1))) }),
    ];
    for (const rule of rules) {
      const { mark } = erodeGrid(gridOf(128, 128, () => 0), { ...STILL, ticks: 10, processes: [marking(rule)] });
      assertAlmostEquals(mean(mark), 1 - 0.9 ** 10, 0.02);
    }
  });

  it("keeps NaN and infinity out of the ground, the water and its layers", () => {
    const grid = flooded(rough(40, 40), () => 3), start = { ...grid, mark: grid.heights.map(() => 0.5) };
    const ruleFor = (odd) => (cell) => {
      const amount = odd(cell);
      for (const add of [cell.addGround, cell.addWater]) add(amount);
      return { mark: amount };
    };
    const nothing = ({ mark }) => mark.mul(0).div(0);
    const moving = (cell) => void [cell.moveGround, cell.moveWater].map((move) => move(() => nothing(cell)));
    for (const rule of [ruleFor(nothing), moving]) {
      const result = erodeGrid(start, { ticks: 20, processes: [marking(rule, { max: 1 })] });
      assertSameTerrain(result, erodeGrid(grid, { ticks: 20 }));
      assertSameBits(result.mark, start.mark);
    }
    for (const sign of [1, -1]) {
      const processes = [marking(ruleFor(({ mark }) => mark.add(1).mul(sign).div(0)), { max: 1 })];
      const { erosion } = game(start, { processes });
      runTicks(erosion, 1200);
      const { heights, water, mark } = readTerrain(erosion);
      assert([...heights, ...water].every(Number.isFinite) && mark.every((value) => value === Math.max(0, sign)));
      assertEquals(massLedger(erosion).error, 0);
      loadTerrain(erosion, saveTerrain(erosion));
    }
  });
});

describe("a process's transfers", () => {
  it("add what they say, and the ledgers count it under the process's name", () => {
    const rule = ({ mark, addGround, addWater }) => ({ mark: mark.add(addGround(0.25)).add(addWater(-0.375)) });
    const { erosion } = game(flooded(gridOf(32, 32, () => 0, 2), () => 1), { ...STILL, processes: [marking(rule)] });
    runTicks(erosion, 4);
    const { heights, deposits, water, mark } = readTerrain(erosion), ground = massLedger(erosion);
    assertEquals([heights[40], deposits[40], water[40], mark[40]], [1, 1, 0, 0]);
    assertEquals([ground.processes.marking * ground.grainHeight, waterLedger(erosion).processes], [1024, {
      marking: -4096,
    }]);
    assertLedger(erosion);
  });

  it("leave protected ground alone", () => {
    const rule = ({ addGround, moveGround }) => void [addGround(0.5), moveGround(() => 0.25)];
    const protection = layerOf(flat, (x) => x < 32 ? 1 : 0);
    const { heights } = erodeGrid({ ...flat, protection }, { ...STILL, ticks: 4, processes: [marking(rule)] });
    assertEquals([highest(heights.map((height, i) => protection[i] * Math.abs(height))), mean(heights)], [0, 1]);
  });

  it("move only what a cell has, and lose none of it", () => {
    const eastwards = (dx) => dx > 0 ? 9 : 0, strip = layerOf(flat, (x) => x === 60 ? 1 : 0);
    const rule = ({ mark, moved, moveGround }) => {
      moveGround(eastwards);
      return { mark: moved(mark, eastwards) };
    };
    const result = erodeGrid({ ...flat, deposits: strip, mark: strip }, {
      ...STILL,
      ticks: 9,
      processes: [marking(rule)],
    });
    assertSameBits(result.mark, layerOf(flat, (x) => x === 63 ? 1 : 0));
    assertSameBits(result.heights, layerOf(flat, (x) => x === 63 ? 1 : x === 60 ? -1 : 0));
    assertEquals([result.ledger.processes, result.ledger.error], [{ marking: 0 }, 0]);
    const pumping = marking(({ moveWater }) => void moveWater((dx) => dx > 0 ? 0.01 : 0));
    const { water } = erodeGrid(flooded(flat, () => 1), { ...STILL, ticks: 20, processes: [pumping] });
    assertGreater(water[63] - water[0], 0.05);
    assertAlmostEquals(mean(water), 1, 1e-6);
  });
});

describe("the examples", () => {
  it("fire burns up to a stream at any angle, and no further", () => {
    const side = (x, y) => x + y - 64;
    const land = flooded(gridOf(64, 64, (x, y) => side(x, y) === 0 ? -1 : 0), () => -0.5);
    const flames = layerOf(land, (x, y) => x === 9 && y === 9 ? 1 : 0);
    const { grass } = erodeGrid({ ...land, flames }, { ...STILL, ticks: 500, processes: [fire] });
    assertSameBits(grass, layerOf(land, (x, y) => side(x, y) < 0 ? 0 : 1));
  });

  it("pollution goes at the water's speed, and leaves the map with it", () => {
    const canal = gridOf(160, 16, (x, y) => (Math.abs(y - 7.5) < 4 && x > 1 ? 0 : 2) - 0.005 * x);
    const { erosion } = game(canal, { ...REAL, border: "open", decay: 0, processes: [pollution] });
    addSpring(erosion, { x: 8, y: 7.5, radius: 3, flow: 2 / 30 });
    runTicks(erosion, 9000);
    editTerrain(erosion, { kind: "pollution", x: 50, y: 7.5, radius: 3, value: 1 });
    const [first, second] = [0, 900].map((ticks) => {
      runTicks(erosion, ticks);
      const amounts = readTerrain(erosion).pollution;
      return { amount: total(amounts), middle: total(amounts.map((amount, i) => amount * (i % 160))) / total(amounts) };
    });
    assertAlmostEquals(second.amount / first.amount, 1, 1e-4);
    assertAlmostEquals((second.middle - first.middle) / 900 / library.waterVelocityAt(erosion, 65, 7.5).x, 1, 0.05);
    runTicks(erosion, 9000);
    assertLess(total(readTerrain(erosion).pollution), 0.01 * first.amount);
  });

  it("lava runs downhill, boils a pond, and sets into as much rock", () => {
    const slope = flooded(gridOf(64, 32, (x) => 0.2 * Math.abs(x - 30)), () => 0.5);
    const molten = layerOf(slope, (x, y) => Math.hypot(x - 16, y - 16) < 5 ? 3 : 0);
    const { erosion } = game({ ...slope, lava: molten, heat: molten }, { ...REAL, processes: [lava] });
    runTicks(erosion, 9000);
    const land = readTerrain(erosion), ground = massLedger(erosion);
    assertLess(highest(land.lava), 1e-4);
    assertAlmostEquals((ground.processes.lava * ground.grainHeight + total(land.lava)) / total(molten), 1, 1e-4);
    assertGreater(land.heights[16 * 64 + 27] - slope.heights[16 * 64 + 27], 0.1);
    assertEquals(library.groundAt(erosion, 25, 16).material, "rock");
    assertLess(waterLedger(erosion).processes.lava, -10);
    assertLedger(erosion);
  });

  const processes = [fire, pollution, lava];
  const busy = (columns, rows) => {
    const grid = rough(columns, rows),
      spots = (period, value) => layerOf(grid, (x, y) => (x * 7 + y * 13) % period ? 0 : value);
    return { ...grid, water: spots(17, 2), flames: spots(401, 1), outfall: spots(97, 1), vent: spots(211, 2) };
  };

  it("give the scalar reference's bits, asleep or awake", () => {
    for (const options of [{ rain: 0 }, { secondsPerTick: 0.05 }]) {
      const [actual, expected] = [erodeGrid, reference].map((run) =>
        run(busy(70, 45), { ...options, ticks: 60, processes })
      );
      assertSameTerrain(actual, expected);
      for (const name of ["flames", "grass", "pollution", "lava", "heat"]) {
        assertSameBits(actual[name], expected[name], name);
      }
      assertEquals(actual.ledger.processes.lava, expected["ground of lava"]);
    }
  });

  it("give the same bits on workers and in a live world", async () => {
    const grid = busy(200, 140), options = { rain: 0, processes, spread: 0.4 };
    const expected = erodeGrid(grid, { ...options, ticks: 50 });
    const played = game(grid, { ...options, workers: 2, chunkSize: 48 });
    runTicks(played.erosion, 50);
    for (
      const actual of [
        readTerrain(played.erosion),
        await library.erodeGridAsync(grid, { ...options, ticks: 50, workers: 2 }),
      ]
    ) {
      assertSameTerrain(actual, expected);
      for (const name of ["grass", "pollution", "lava"]) assertSameBits(actual[name], expected[name], name);
    }
    library.disposeErosion(played.erosion);
  });
});

describe("a process's layers", () => {
  const create = (options) => game(flat, { ...STILL, chunkSize: 32, processes: [fire], ...options });
  const SPARK = { kind: "flames", x: 9, y: 9, radius: 2, value: 1, feather: 0 };

  it("are a component of the chunks, flag them as they change, and can be queried", () => {
    const played = create({ changeThreshold: 0.01, budgetMs: 999 }), { world, erosion, chunks } = played;
    playTo(played, 1);
    editTerrain(erosion, SPARK);
    playTo(played, 3);
    erosion.stopAtTick++;
    played.frame();
    const { Changed, fire: Fire } = erosion.components;
    assertEquals(chunks.map((eid) => hasComponent(world, eid, Changed)), [true, false, false, false]);
    assert(hasComponent(world, chunks[3], Fire));
    assertEquals([Fire.flames[chunks[0]][9 * 32 + 9], Fire.grass[chunks[3]][0]], [1, 1]);
    assertAlmostEquals(layerAt(erosion, "grass", 9, 9), 0.88, 1e-6);
    assertEquals(layerAt(erosion, "grass", -5, 9), undefined);
    assertThrows(() => layerAt(erosion, "moss", 0, 0), RangeError, '"grass", "flames"');
  });

  it("are set by the rectangle, undone, and checked", () => {
    const { erosion } = create(), patch = { kind: "set", layer: "grass", x: 31, y: 5, columns: 2, rows: 2 };
    const edit = editTerrain(erosion, { ...patch, values: Float32Array.of(0, 0.25, 0.5, 0.75) });
    const read = () => [...readTerrain(erosion, { x: 31, y: 5, columns: 2, rows: 2 }).grass];
    assertEquals(read(), [0, 0.25, 0.5, 0.75]);
    library.undoEdit(erosion, edit);
    assertEquals(read(), [1, 1, 1, 1]);
    assertThrows(() => editTerrain(erosion, { ...patch, values: [0, 0, 2, 0] }), RangeError, "values[2]");
    assertThrows(() => editTerrain(erosion, { ...SPARK, value: -1 }), RangeError, "from 0 to 1");
    assertThrows(
      () => erodeGrid({ ...flat, grass: flat.heights.map(() => NaN) }, { processes: [fire] }),
      RangeError,
      "grass[0]",
    );
  });

  it("show what a terrain gives them, and what is painted, before any tick", () => {
    const { erosion } = game(null, { ...STILL, processes: [fire] });
    library.addTerrain(erosion, { ...flat, flames: layerOf(flat, () => 0.25) });
    assertEquals([layerAt(erosion, "grass", 9, 9), layerAt(erosion, "flames", 9, 9)], [1, 0.25]);
    editTerrain(erosion, { kind: "grass", x: 9, y: 9, radius: 6, value: 0.5 });
    const row = () => Array.from({ length: 20 }, (_, x) => layerAt(erosion, "grass", x, 9)), previewed = row();
    runTicks(erosion, 0);
    assertEquals(previewed[9], 0.5);
    row().forEach((value, x) => assertAlmostEquals(value, previewed[x], 1e-6));
  });

  it("are traced to their process when a world lacks it", () => {
    const { erosion } = game(flat, STILL);
    const calls = [
      () => editTerrain(erosion, SPARK),
      () => setOptions(erosion, { spread: 1 }),
      () => erodeGrid({ ...flat, grass: flat.heights }),
    ];
    for (const call of calls) assertThrows(call, RangeError, "is that in the option processes?");
  });

  it("sleep once the fire is out", () => {
    const { erosion } = create();
    editTerrain(erosion, SPARK);
    runTicks(erosion, 600);
    const { sim } = liveOf(erosion), { version } = sim;
    runTicks(erosion, 100);
    assertEquals([sim.version, total(readTerrain(erosion).grass)], [version, 0]);
  });

  it("follow their options, which stand beside the others", () => {
    const { erosion } = create({ spread: 0 });
    editTerrain(erosion, SPARK);
    runTicks(erosion, 10);
    const burning = () => total(readTerrain(erosion).flames);
    assertEquals(burning(), 9);
    setOptions(erosion, { spread: 1 });
    runTicks(erosion, 1);
    assertEquals([burning(), erosion.options.spread], [21, 1]);
    assertThrows(() => setOptions(erosion, { spread: 2 }), RangeError, "from 0 to 1 (the chance that");
    assertThrows(() => setOptions(erosion, { processes: [] }), RangeError, "cannot change");
    assertThrows(() => erodeGrid(flat, { spread: 1 }), RangeError, 'unknown option "spread"');
  });

  it("come from a landscape's function, and a chunk in which they have changed is kept", async () => {
    const land = smallLandscape(library, {
      processes: [fire],
      grass: (x) => x < 20 ? 0.5 : 0,
      flames: (x, y) => +(x === 4 && y === 4),
    });
    const { world, erosion } = game(null, {
      ...land.options,
      chunkSize: 32,
      secondsPerTick: 1 / 30,
      rain: 0,
      strength: 0,
    });
    const stream = library.streamLandscape(erosion, land, { workers: 0, storeDepth: 99 });
    const { Viewer } = erosion.components, eid = addEntity(world);
    addComponent(world, eid, Viewer);
    const go = (x) => ([Viewer.x[eid], Viewer.y[eid], Viewer.radius[eid]] = [x, 16, 1], stream.ready());
    await go(16);
    assertEquals([layerAt(erosion, "grass", 9, 9), layerAt(erosion, "grass", 25, 9)], [0.5, 0]);
    for (const x of [500, 16]) await go(x);
    assertEquals(stream.keys, []);
    runTicks(erosion, 1);
    const { grass } = readTerrain(erosion);
    for (const x of [500, 16]) await go(x);
    assertLess(grass[4 * 32 + 4], 0.5);
    assertSameBits(readTerrain(erosion).grass, grass);
    assertThrows(() => library.streamLandscape(game(null).erosion, land), RangeError, 'has the process "fire"');
  });

  it("can be read by another process", () => {
    const rule = ({ soot, flames }) => ({ soot: soot.max(flames) });
    const smoke = defineProcess({ name: "smoke", layers: { soot: { max: 1 } }, reads: [fire], sweeps: [{ rule }] });
    const { erosion } = create({ processes: [fire, smoke] });
    editTerrain(erosion, SPARK);
    runTicks(erosion, 600);
    assertEquals(total(readTerrain(erosion).soot), 64 * 64);
    assertThrows(() => create({ processes: [smoke] }), RangeError, 'it reads the process "fire"');
  });
});

describe("a save with processes", () => {
  const processes = [fire, lava];

  it("of format 4 opens whole, and goes on as the same calls do now", () => {
    const [original, loaded] = [0, 1].map(() => game(null, { chunkSize: 16, processes }).erosion);
    erupting(library, original);
    loadTerrain(loaded, fixture("format_4_erupting.save"));
    for (const erosion of [original, loaded]) runTicks(erosion, 20);
    assertEquals([stateHash(loaded), massLedger(loaded), loaded.options.spread], [
      stateHash(original),
      massLedger(original),
      0.5,
    ]);
    assertGreater(massLedger(loaded).processes.lava, 0);
  });

  it("says which process a world lacks, and changes nothing", () => {
    const { erosion, chunks } = game(flat, { processes }), save = saveTerrain(erosion);
    const stored = library.storeChunk(erosion, chunks[0]);
    runTicks(erosion, 0);
    const other = game(rough(20, 20), { processes: [fire] }).erosion, hash = stateHash(other);
    assertThrows(() => loadTerrain(other, save), RangeError, 'the process "lava", which this world lacks');
    assertThrows(
      () => library.restoreChunk(other, stored.bytes),
      RangeError,
      'the process "lava", which this world lacks',
    );
    assertEquals(stateHash(other), hash);
    const cooler = defineProcess({
      name: "lava",
      layers: { lava: { max: 9 } },
      sweeps: [{ rule: () => ({ lava: 0 }) }],
    });
    assertThrows(
      () => loadTerrain(game(null, { processes: [fire, cooler] }).erosion, save),
      RangeError,
      '"heat" and "vent"',
    );
  });

  it("opens in a world that has gained one, which keeps its options", () => {
    const { erosion } = game(null, { processes, spread: 0.7 });
    loadTerrain(erosion, fixture("format_3_built.save"));
    assertEquals([lowest(readTerrain(erosion).grass), erosion.options.spread], [1, 0.7]);
    runTicks(erosion, 10);
    assertLedger(erosion);
  });
});

describe("assertLawful", () => {
  it("accepts one that settles into a steady flow", async () => {
    const drift = ({ mark, moved }) => ({ mark: moved(mark, (dx) => dx > 0 ? mark.mul(0.2) : 0).add(0.001) });
    await assertLawful([marking(drift, { max: 100 })], { sequences: 3 });
  });

  it("rejects a process whose rule is not the same in every world", async () => {
    let calls = 0;
    const fickle = marking(({ mark }) => ({ mark: mark.add(calls++ < 2 ? 1 : calls) }));
    await assertRejects(() => assertLawful([fickle], { sequences: 2 }), Error, "the law same");
  });
});
