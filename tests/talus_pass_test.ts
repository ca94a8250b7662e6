import { assert, assertEquals, assertThrows } from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import fc from "fast-check";
import { talusPass } from "../mod.ts";
import { assertSameBits, between, highest, lowest, property, randomFrom, total } from "./helpers.ts";

/** Cell (x, y) is at `x * rows + y`: the other index order. */
function columnMajorPass(before, { columns, rows, talus, fluxQ14 }) {
  const after = before.slice();
  for (let x = 0; x < columns; x++) {
    for (let y = 0; y < rows; y++) {
      for (const [i, j] of [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]) {
        const excess = i < 0 || j < 0 || i === columns || j === rows
          ? 0
          : before[x * rows + y] - before[i * rows + j] - talus;
        if (excess <= 0) continue;
        const moved = fluxQ14 ? Math.floor(excess * fluxQ14 / 16384) : 1;
        after[x * rows + y] -= moved;
        after[i * rows + j] += moved;
      }
    }
  }
  return after;
}

const transposed = (values, columns, rows) => values.map((_, i) => values[i % rows * columns + Math.floor(i / rows)]);

function passed(heights, options) {
  const copy = Int32Array.from(heights);
  talusPass(copy, options);
  return copy;
}

const SIDE = fc.oneof(between(1, 9), between(62, 67), fc.constantFrom(129, 511, 512, 513, 514));
const ANY = { columns: SIDE, rows: SIDE, relief: fc.constantFrom(4, 1000, 2 ** 30 - 1), talus: between(0, 300) };

function heightsOf({ columns, rows, relief }) {
  const random = randomFrom(columns * rows);
  return Int32Array.from({ length: columns * rows }, () => (2 * random() - 1) * relief);
}

describe("talusPass", () => {
  it("sheds one unit to each neighbour that a cell overhangs by more than talus", () => {
    assertEquals([...passed([0, 7, 0, 6, 10, 0, 0, 8, 0], { columns: 3, rows: 3, talus: 3 })], [
      2,
      5,
      1,
      5,
      8,
      1,
      2,
      6,
      1,
    ]);
  });

  it("moves fluxQ14's share of the excess", () => {
    assertEquals([...passed([100, 0], { columns: 2, rows: 1, talus: 20, fluxQ14: 2048 })], [90, 10]);
    assertEquals([...passed([100, 0], { columns: 1, rows: 2, talus: 20, fluxQ14: 8192 })], [60, 40]);
  });

  it("matches a reference written in the other index order", () =>
    property(60, { ...ANY, fluxQ14: fc.oneof(fc.constant(0), between(1, 4096)) }, ({ relief, ...options }) => {
      const heights = heightsOf({ ...options, relief }), { columns, rows } = options;
      assertSameBits(
        transposed(passed(heights, options), columns, rows),
        columnMajorPass(transposed(heights, columns, rows), options),
      );
    }));

  it("conserves, transposes and stays in range at any share", () =>
    property(40, { ...ANY, fluxQ14: between(1, 16384) }, ({ relief, ...options }) => {
      const before = heightsOf({ ...options, relief }), after = passed(before, options), { columns, rows } = options;
      assertEquals(total(after), total(before));
      assert(lowest(after) >= lowest(before) && highest(after) <= highest(before));
      const turned = passed(transposed(before, columns, rows), { ...options, columns: rows, rows: columns });
      assertSameBits(turned, transposed(after, columns, rows));
    }));

  it("names bad input and leaves the heights alone", () => {
    const heights = Int32Array.of(9, 0, 2 ** 30), good = { columns: 3, rows: 1, talus: 1 };
    assertThrows(() => talusPass(heights, good), RangeError, "heights[2] is 1073741824");
    assertThrows(() => talusPass(heights, { ...good, rows: 2 }), RangeError, "length is 3");
    assertThrows(() => talusPass(heights, { ...good, talus: -1 }), RangeError, "talus");
    assertThrows(() => talusPass(heights, { columns: 3, rows: 1 }), RangeError, "talus");
    assertThrows(() => talusPass(heights, { ...good, fluxQ14: 16385 }), RangeError, "fluxQ14");
    assertThrows(() => talusPass(new Float32Array(3), good), TypeError, "Int32Array");
    assertEquals([...heights], [9, 0, 2 ** 30]);
  });
});
