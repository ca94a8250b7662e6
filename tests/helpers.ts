import { createWorld } from "bitecs";
import fc from "fast-check";
import { addTerrain, createErosion } from "../mod.ts";

export function gridOf(columns, rows, height, cellSize = 1) {
  const heights = Float32Array.from({ length: columns * rows }, (_, i) => height(i % columns, Math.floor(i / columns)));
  return { columns, rows, cellSize, heights };
}

/** A grid with water up to a level, which may differ from cell to cell. */
export function flooded(grid, level) {
  const water = grid.heights.map((bed, i) => Math.max(0, level(i % grid.columns, Math.floor(i / grid.columns)) - bed));
  return { ...grid, water };
}

/** Numbers from 0 to 1, the same on every engine. */
export function randomFrom(seed) {
  let state = (seed >>> 0) % 2147483646 + 1;
  const next = () => (state = state * 48271 % 2147483647) / 2147483647;
  next();
  return next;
}

/** Ridges with pits and bumps, steep enough for every stage to act. */
export function rough(columns, rows, seed = 1) {
  const random = randomFrom(seed);
  return gridOf(columns, rows, (x, y) => 0.5 * Math.abs(x % 23 - 11) + 0.3 * Math.abs(y % 31 - 15) + 1.5 * random());
}

/** A world whose clock advances by `step` each time it is read, so a budget buys a fixed number of slices. */
export function game(grid, { world = createWorld(), ...options } = {}, step = 0.1) {
  const clock = { time: 0 };
  const erosion = createErosion(world, { ticksPerSecond: Infinity, now: () => clock.time += step, ...options });
  const chunks = grid ? addTerrain(erosion, grid) : [];
  return { world, erosion, chunks, clock, frame: () => erosion.system(world) };
}

/** Runs frames until the world stands at a tick with nothing left to do. */
export function playTo({ erosion, frame }, tick) {
  erosion.stopAtTick = tick;
  for (let frames = 0, idle = 0; erosion.tick < tick || idle < 2; frames++) {
    if (frames > 1e6) throw new Error(`stuck at tick ${erosion.tick}`);
    frame();
    idle = erosion.spentMs < 0.15 ? idle + 1 : 0;
  }
}

export const fixture = (name) => Deno.readFileSync(new URL(`fixtures/${name}`, import.meta.url));

export const total = (values) => values.reduce((sum, value) => sum + value, 0);
export const mean = (values) => total(values) / values.length;
export const highest = (values) => values.reduce((a, b) => Math.max(a, b));
export const lowest = (values) => values.reduce((a, b) => Math.min(a, b));

export function assertSameBits(actual, expected, what = "values") {
  if (actual.length !== expected.length) throw new Error(`${what}: ${actual.length} values, not ${expected.length}`);
  const at = actual.findIndex((value, i) => !Object.is(value, expected[i]));
  if (at >= 0) throw new Error(`${what}[${at}] is ${actual[at]}, not ${expected[at]}`);
}

export function assertSameTerrain(actual, expected) {
  for (const name of ["heights", "water", "sediment"]) assertSameBits(actual[name], expected[name], name);
}

/** A seeded property test. `RUNS` multiplies the number of cases, and `SEED` picks others. */
export function property(runs, arbitraries, check) {
  const settings = { numRuns: runs * Number(Deno.env.get("RUNS") ?? 1), seed: Number(Deno.env.get("SEED") ?? 1) };
  return fc.assert(fc.asyncProperty(fc.record(arbitraries), async (values) => void await check(values)), settings);
}

export const between = (min, max) => fc.integer({ min, max });
export const real = (min, max) =>
  fc.oneof(fc.constantFrom(min, max), between(0, 1000).map((i) => min + (max - min) * i / 1000));

export const anyTime = fc.constantFrom(null, null, null, 1e-4, 1 / 30, 1 / 30, 0.2, 3600);

/** Every physics option, over all that it accepts for cells of 1. */
export const anyPhysics = fc.record({
  rain: fc.constantFrom(0, 1e-9, 1e-5, 1e-3, 0.05, 1),
  evaporation: real(0, 1),
  friction: real(0, 1),
  strength: real(0, 100),
  capacity: real(0, 100),
  settling: real(0, 1),
  threshold: real(0, 100),
  looseness: fc.constantFrom(1, 3, 100),
  strata: fc.constantFrom(0, 1e-9, 2.5),
  strataContrast: real(0, 1),
  rockVariation: real(0, 1),
  talusAngle: real(0, 85),
  talusRate: real(0, 1),
  talusEvery: between(1, 5),
  creep: real(0, 1),
  seaLevel: real(-1, 8),
  gravity: real(0.01, 1000),
  roughness: real(0, 1),
  soilDepth: fc.constantFrom(0, 0.2, 1e9),
  uplift: fc.constantFrom(0, 0, 1e-4, 0.01),
}, { requiredKeys: [] });
