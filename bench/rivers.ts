/** Rivers, on one the size of the Purus: 500 km long and 245 m wide, in 20,000 points. `RIVER` can name a JSON file of points. */
import { fractal, hills } from "../examples/terrain.ts";
import {
  addRiver,
  addTerrain,
  carveDepthAt,
  carveRiver,
  createRiver,
  extractRivers,
  findOxbows,
  generateRiver,
  type Grid,
  type River,
} from "../mod.ts";
import { pointBetween } from "../rivers/river.ts";
import { createGame, tickMs } from "./erosion.ts";
import { fastest, percentile, report } from "./measure.ts";

function densified(river: River, times: number): River {
  const points = river.points.slice(1).flatMap((b, i) =>
    Array.from({ length: times }, (_, k) => pointBetween(river.points[i], b, k / times))
  );
  return createRiver({ ...river, points });
}

function longRiver(): River {
  const path = Deno.env.get("RIVER");
  if (path) return createRiver({ type: "lower", points: JSON.parse(Deno.readTextFileSync(path)) });
  return densified(
    generateRiver({ type: "lower", width: 245, from: { x: 7e5, y: -9e5 }, to: { x: 8.7e5, y: -7.7e5 } }),
    3,
  );
}

/** Rolling lowland under a river, with 100 m of relief. */
function lowland({ points }: River, size: number): Grid {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)].map((values) =>
    Float64Array.from(values).sort()
  );
  const cellSize = Math.max(xs.at(-1)! - xs[0], ys.at(-1)! - ys[0]) / size,
    noise = fractal(5, 4),
    heights = new Float32Array(size * size);
  for (let i = 0; i < heights.length; i++) heights[i] = 100 + 50 * noise(i % size / 300, i / size / 300);
  return { columns: size, rows: size, cellSize, heights, origin: { x: xs[0], y: ys[0] } };
}

/** The squared distance to the closest segment, found by looking at all of them. */
function scan(xs: Float64Array, ys: Float64Array, x: number, y: number): number {
  let least = Infinity;
  for (let i = 1; i < xs.length; i++) {
    const dx = xs[i] - xs[i - 1], dy = ys[i] - ys[i - 1], px = x - xs[i - 1], py = y - ys[i - 1];
    const t = Math.max(0, Math.min(1, (px * dx + py * dy) / (dx * dx + dy * dy)));
    least = Math.min(least, (px - t * dx) ** 2 + (py - t * dy) ** 2);
  }
  return least;
}

export function rivers(): void {
  const river = longRiver(), dense = densified(river, 10), grid = lowland(river, 4096);
  const near = river.points.filter((_, i) => i % 20 === 0).map(({ x, y }, i) => ({
    x: x + i % 17 * 20 - 160,
    y: y + i % 13 * 20 - 120,
  }));
  const [xs, ys] = (["x", "y"] as const).map((axis) => Float64Array.from(river.points, (point) => point[axis]));
  const lookups = (line: River): number => fastest(() => near.map(({ x, y }) => carveDepthAt(line, x, y)), 20);
  report(
    "carveDepthAt near the river: times faster than a scan",
    fastest(() => near.map(({ x, y }) => scan(xs, ys, x, y))) / lookups(river),
    { atLeast: 100 },
  );
  const carving = (line: River): number => fastest(() => carveRiver(grid, line));
  report("carveRiver, 4096 a side: erosion ticks", carving(river) / tickMs(grid), { atMost: 2 });
  const oxbows = (line: River): number => fastest(() => findOxbows(line), 5);
  for (const [name, cost] of Object.entries({ carveDepthAt: lookups, carveRiver: carving, findOxbows: oxbows })) {
    report(`${name} with ten times the points: times the cost`, cost(dense) / cost(river), { atMost: 12 });
  }
  const land = hills(1024, 2);
  report("extractRivers, 1024 a side: erosion ticks", fastest(() => extractRivers(land)) / tickMs(land), {
    atMost: 30,
  });

  const { erosion, play } = createGame({});
  addTerrain(erosion, land);
  addRiver(erosion, extractRivers(land), { flow: 0.5, atTick: 20 });
  report("addRiver of that network: 99th percentile frame, in budgets", percentile(play(1500), 0.99) / 2, {
    atMost: 1.15,
  });
}
