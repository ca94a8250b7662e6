import { assert, assertEquals, assertNotEquals, assertStrictEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import { erodeGrid, gridBytes, hillshade, hypsometricPermille, stateBytes } from "../mod.ts";
import { assertSameTerrain, between, gridOf, property, rough } from "./helpers.ts";

describe("erodeGrid", () => {
  it("leaves the input alone unless it is the output", () => {
    const grid = rough(20, 20), { heights } = erodeGrid(grid, { ticks: 20 });
    assertEquals(grid, rough(20, 20));
    assertNotEquals(heights, grid.heights);
    assertStrictEquals(erodeGrid(grid, { ticks: 20, output: grid }).heights, grid.heights);
    assertEquals(grid.heights, heights);
  });

  it("works wholly in buffers that the caller owns, even dirty ones", () => {
    for (const [columns, rows] of [[1, 1], [33, 17], [130, 129]]) {
      const pages = stateBytes(columns, rows) / 65536,
        memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
      new Uint8Array(memory.buffer).fill(0xa5);
      const array = () => new Float32Array(new ArrayBuffer(gridBytes(columns, rows))).fill(7);
      const output = { heights: array(), water: array(), sediment: array() }, grid = rough(columns, rows);
      erodeGrid(grid, { ticks: 20, memory, output });
      assertSameTerrain(output, erodeGrid(grid, { ticks: 20 }));
    }
  });

  it("keeps absent cells as they came, but for NaN", () => {
    const grid = { ...rough(3, 1), absent: Uint8Array.of(1, 0, 1) };
    grid.heights.set([-9999e9, 2, NaN]);
    assertEquals(erodeGrid(grid, { output: grid }).heights, Float32Array.of(-9999e9, 2, 0));
  });

  it("names bad input", () => {
    const grid = rough(4, 4), withHeight = (height) => ({ ...grid, heights: grid.heights.with(6, height) });
    const cases = [
      [withHeight(NaN), {}, "heights[6] (column 2, row 1) is NaN"],
      [withHeight(-Infinity), {}, "is -Infinity"],
      [withHeight(40000), {}, "is 40000, past the limit of ±32768"],
      [{ ...grid, rows: 5 }, {}, "must have 20 values"],
      [{ ...grid, columns: 0 }, {}, "columns must be"],
      [{ ...grid, cellSize: -1 }, {}, "cellSize must be"],
      [{ ...grid, columns: 1e5, rows: 1e5 }, {}, "that Wasm can address"],
      [grid, { tick: 5 }, 'unknown option "tick"'],
      [grid, { output: grid.heights }, "output must be"],
      [{ ...grid, water: new Float32Array(16).fill(-1) }, {}, "water[0] must be"],
      [grid, { ticks: 1.5 }, "ticks must be"],
      [grid, { border: "wrap" }, '"wrap"'],
      [grid, { rain: 2 }, "rain must be at most 1"],
      [grid, { seaLevel: 1e9 }, "seaLevel is 1000000000"],
      [grid, { memory: new WebAssembly.Memory({ initial: 1 }) }, "stateBytes"],
      [grid, { output: { heights: grid.heights, water: grid.heights } }, "output.water"],
    ];
    for (const [input, options, message] of cases) assertThrows(() => erodeGrid(input, options), RangeError, message);
    assertThrows(() => erodeGrid({ ...grid, heights: [...grid.heights] }), TypeError, "Float32Array");
  });
});

describe("hypsometricPermille", () => {
  it("finds planted answers", () => {
    assertEquals([[0, 1], [0, 0, 3], [0, 3, 3], [4, 4], [7]].map((heights) => hypsometricPermille(heights)), [
      500,
      333,
      666,
      -1,
      -1,
    ]);
  });

  it("is unchanged when heights are stretched and shifted", () =>
    property(100, { a: between(1, 1000), b: between(-1e6, 1e6), seed: between(0, 1e6) }, ({ a, b, seed }) => {
      const heights = Int32Array.from(rough(5, 2, seed).heights);
      assertEquals(hypsometricPermille(heights.map((height) => a * height + b)), hypsometricPermille(heights));
    }));

  it("refuses NaN and nothing", () => {
    assertThrows(() => hypsometricPermille([1, NaN]), RangeError, "heights[1] is NaN");
    assertThrows(() => hypsometricPermille([]), RangeError, "heights");
  });
});

describe("hillshade", () => {
  it("lights the slopes that face the upper left", () => {
    const shade = hillshade(gridOf(9, 1, (x) => 4 - Math.abs(x - 4)));
    assert(shade[0] > shade[4] && shade[4] > shade[8]);
  });
});
