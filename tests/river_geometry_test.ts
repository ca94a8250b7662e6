import {
  assert,
  assertAlmostEquals,
  assertEquals,
  assertGreater,
  assertLess,
  assertNotEquals,
  assertThrows,
} from "@std/assert";
import { describe, it } from "@std/testing/bdd";
import fc from "fast-check";
import { cos, power, sin } from "../grid/math.ts";
import {
  carveDepthAt,
  createRiver,
  cutOffOxbows,
  extractRivers,
  findOxbows,
  generateDelta,
  generateRiver,
} from "../mod.ts";
import { between, gridOf, property, randomFrom, rough, total } from "./helpers.ts";

const line = (...pairs) => pairs.map(([x, y]) => ({ x, y }));
const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const lengthOf = ({ points }) => total(points.slice(1).map((point, i) => apart(point, points[i])));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function bruteDepth({ points, bankWidth, profile }, x, y) {
  return Math.max(
    0,
    ...points.slice(1).map((b, i) => {
      const a = points[i],
        t = Math.max(0, Math.min(1, ((x - a.x) * (b.x - a.x) + (y - a.y) * (b.y - a.y)) / apart(a, b) ** 2 || 0));
      const at = (name) => a[name] + t * (b[name] - a[name]);
      return at("depth") *
        (1 -
          (apart({ x, y }, { x: at("x"), y: at("y") }) / (at("width") / 2 + bankWidth)) **
            (profile === "linear" ? 1 : 2));
    }),
  );
}

describe("the project's own functions", () => {
  it("agree with the engine's", () => {
    for (let x = -40; x < 40; x += 0.137) {
      assertAlmostEquals(sin(x), Math.sin(x), 1e-13);
      assertAlmostEquals(cos(x), Math.cos(x), 1e-13);
      assertAlmostEquals(power(x * x, 0.8) / (x * x) ** 0.8, 1, 1e-8);
    }
  });
});

describe("carveDepthAt", () => {
  it("falls from the full depth on the axis to 0 at the bank", () => {
    const options = { points: line([0, 0], [50, 0], [50, 0], [100, 0]), width: 12, bankWidth: 2, depth: 4 };
    const across = (river) => [0, 4, -4, 8, 9].map((y) => carveDepthAt(river, 70, y));
    assertEquals(across(createRiver(options)), [4, 3, 3, 0, 0]);
    assertEquals(across(createRiver({ ...options, profile: "linear" })), [4, 2, 2, 0, 0]);
    assertEquals(across(JSON.parse(JSON.stringify(createRiver(options)))), [4, 3, 3, 0, 0]);
  });

  it("equals a brute-force reference on random lines, however far from the origin", () =>
    property(60, {
      seed: between(0, 1e6),
      count: between(2, 200),
      far: fc.constantFrom(0, 9e6),
      profile: fc.constantFrom("linear", "parabolic"),
    }, ({ seed, count, far, profile }) => {
      const random = randomFrom(seed), step = () => Math.round(60 * random() - 28) * (random() < 0.1 ? 0 : 1);
      let x = far, y = -far;
      const points = Array.from(
        { length: count },
        () => ({ x: x += step(), y: y += step(), width: 2 + 30 * random() }),
      );
      const river = createRiver({ points, profile });
      for (let i = 0; i < 100; i++) {
        const near = points[i % count], [px, py] = [near.x + 50 * random() - 25, near.y + 50 * random() - 25];
        assertAlmostEquals(carveDepthAt(river, px, py), bruteDepth(river, px, py), 5e-4);
      }
    }));

  it("has no step between close limbs of different widths, and no overflow on a 500 km segment", () => {
    const hairpin = createRiver({
      points: [[0, 0, 4], [99, 0, 4], [99, 12, 30], [0, 12, 30]].map(([x, y, width]) => ({ x, y, width })),
      depth: 3,
    });
    for (let y = -10; y < 40; y += 0.01) {
      assertLess(Math.abs(carveDepthAt(hairpin, 30, y + 0.01) - carveDepthAt(hairpin, 30, y)), 0.01);
    }
    const long = createRiver({ points: line([7e5, -9e6], [1e6, -8.6e6]), width: 10, bankWidth: 5, depth: 8 });
    assertEquals(carveDepthAt(long, 8.5e5 - 4, -8.8e6 + 3), 6);
  });
});

describe("createRiver", () => {
  it("widens by its type unless it is given a width", () => {
    const points = line([0, 0], [50, 0], [100, 0]),
      widths = (options) => createRiver(options).points.map(({ width }) => width);
    assertEquals(widths({ points, type: "headwaters" }), [3, 5.25, 7.5]);
    assertEquals(widths({ points, width: 8 }), [8, 8, 8]);
    assertEquals(widths({ points: [{ ...points[0], width: 2 }, points[1], { ...points[2], width: 4 }] }), [2, 3, 4]);
  });

  it("names bad input", () => {
    const points = line([0, 0], [1, 1]),
      cases = [
        [{ points: points.slice(1) }, "at least two points"],
        [{ points: line([0, 0], [NaN, 1]) }, "points[1].x"],
        [{ points, width: -1 }, "width must be"],
        [{ points: [points[0], { ...points[1], width: -2 }] }, "points[1].width"],
        [{ points: [points[0], { ...points[1], bed: 2 }] }, "points[1] has a bed"],
        [{ points: points.map((point, bed) => ({ ...point, bed })) }, "bed rises"],
        [{ points, type: "canal" }, '"canal"'],
      ];
    for (const [options, message] of cases) assertThrows(() => createRiver(options), RangeError, message);
    assertThrows(() => generateRiver({ from: points[0], to: points[0] }), RangeError, "must differ");
    assertThrows(() => generateRiver({ from: points[0] }), RangeError, "to must be");
  });
});

describe("generateRiver", () => {
  it("arrives where it was asked to, in any direction, with a lower river's sinuosity", () =>
    property(
      40,
      { seed: between(0, 1e6), degrees: between(0, 359), widths: fc.constantFrom(2, 15, 40, 300) },
      ({ seed, degrees, widths }) => {
        const from = { x: 5.5, y: -7 },
          to = { x: from.x + 10 * widths * cos(degrees / 57.3), y: from.y + 10 * widths * sin(degrees / 57.3) };
        const river = generateRiver({ seed, from, to, type: "lower", width: 10 });
        assertEquals([apart(river.points[0], from), apart(river.points.at(-1), to)], [0, 0]);
        assertGreater(lengthOf(river) / apart(from, to), 1.5);
      },
    ));

  it("has bends of a real river's wavelength and radius, no two alike", () => {
    const options = { from: { x: 0, y: 0 }, to: { x: 3000, y: 0 }, type: "lower", width: 1 },
      { points } = generateRiver(options);
    assertEquals(generateRiver(options).points, points);
    assertNotEquals(generateRiver({ ...options, seed: 1 }).points[99], points[99]);
    const curvature = points.slice(2).map((c, i) => {
      const a = points[i], b = points[i + 1];
      return 2 * ((b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x)) / apart(a, b) / apart(b, c) / apart(a, c);
    });
    const turns = [...curvature.keys()].filter((i) => curvature[i] * curvature[i + 1] < 0);
    const bends = turns.slice(1).map((
      to,
      k,
    ) => [2 * apart(points[turns[k]], points[to]), 1 / Math.max(...curvature.slice(turns[k], to + 1).map(Math.abs))]);
    assertAlmostEquals(median(bends.map(([wave]) => wave)), 11, 2);
    assertAlmostEquals(median(bends.map(([, radius]) => radius)), 2.5, 0.6);
    assertEquals(new Set(bends.map(([wave]) => wave)).size, bends.length);
  });
});

describe("findOxbows", () => {
  const omega = (neck) =>
    createRiver({
      width: 4,
      depth: 2,
      points: line([-90, 0], [-neck / 2, 0], [-30, 40], [0, 60], [30, 40], [neck / 2, 0], [90, 0]),
    });

  it("turns a pinched loop into a lake of full depth, and sends the river across the neck", () => {
    const [river, lake, ...more] = cutOffOxbows(omega(6));
    assertEquals([more, lake.stagnant, findOxbows(omega(6))], [[], true, [lake]]);
    assertEquals([carveDepthAt(lake, 0, 60), carveDepthAt(river, 0, 60), carveDepthAt(lake, 0, 0)], [2, 0, 0]);
    assertAlmostEquals(lengthOf(river), 180, 2);
  });

  it("leaves a wide neck and a straight river alone", () => {
    assertEquals([findOxbows(omega(12)), findOxbows(createRiver({ points: line([0, 0], [900, 0], [900, 0]) }))], [
      [],
      [],
    ]);
  });
});

describe("generateDelta", () => {
  it("fans N channels from the apex to spread mouths that share the width", () =>
    property(20, { seed: between(0, 1e6), channels: between(1, 20) }, ({ seed, channels }) => {
      const from = { x: 0, y: 0 }, delta = generateDelta({ seed, channels, from, to: { x: 0, y: 2000 }, width: 60 });
      const mouths = delta.map(({ points }) => points.at(-1));
      assertEquals(delta.map(({ points }) => [apart(points[0], from), points[0].width]), Array(channels).fill([0, 60]));
      assertAlmostEquals(total(mouths.map(({ width }) => width)), 60, 1e-9);
      assert(
        mouths.every((mouth, i) =>
          Math.abs(apart(mouth, from) - 2000) < 1e-6 && (i === 0 || mouth.x < mouths[i - 1].x - 50)
        ),
      );
    }));
});

describe("extractRivers", () => {
  it("finds a planted Y, through a pit and a flat, with its orders and areas", () => {
    const valley = (x, y) => Math.abs(Math.abs(x - 30) - Math.max(0, 30 - y) / 2);
    const grid = gridOf(61, 61, (x, y) => valley(x, y) - 0.2 * Math.min(y, 50) - (x === 30 && y === 40 ? 9 : 0), 10);
    const { reaches } = extractRivers(grid, { minArea: 30_000 });
    assertEquals(reaches.map(({ order, upstream, downstream }) => [order, upstream, downstream]), [[1, [], 2], [
      1,
      [],
      2,
    ], [2, [0, 1], -1]]);
    for (const { x, y } of reaches.flatMap(({ points }) => points)) assertLess(valley(x / 10, y / 10), 1);
    assertEquals(reaches[2].points.at(-1).y, 600);
    assertGreater(reaches[2].discharge, reaches[0].discharge + reaches[1].discharge);
  });

  it("joins every reach to the next, widening, until the sea, a hole or the edge", () =>
    property(
      25,
      { seed: between(0, 1e6), columns: between(1, 70), seaLevel: fc.constantFrom(null, 2) },
      ({ seed, columns, seaLevel }) => {
        const grid = rough(columns, 60, seed),
          random = randomFrom(seed),
          absent = Uint8Array.from(grid.heights, () => random() < 0.001);
        const { reaches } = extractRivers({ ...grid, absent }, { seaLevel });
        assertEquals(reaches.length > 0 || columns < 20, true);
        reaches.forEach(({ points, downstream, order }, i) => {
          const end = points.at(-1), next = reaches[downstream], cell = end.y * columns + end.x;
          if (next) {
            return assert(
              downstream > i && apart(end, next.points[0]) === 0 && next.points[0].width > end.width &&
                next.order >= order,
            );
          }
          const byHole = [-1, 0, 1].some((dy) => [-1, 0, 1].some((dx) => absent[cell + dy * columns + dx]));
          assert(end.x % (columns - 1) === 0 || end.y % 59 === 0 || grid.heights[cell] <= (seaLevel ?? -1) || byHole);
        });
      },
    ));
});
