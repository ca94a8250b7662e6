/** `deno task rivers` draws docs/images/rivers.png: a mountain network, a meandering river with oxbows, and a delta. */
import {
  bakeGrid,
  carveDepthAt,
  carveRiver,
  createRiver,
  cutOffOxbows,
  extractRivers,
  generateDelta,
  generateRiver,
  type Grid,
  type River,
} from "../mod.ts";
import { blend, paint, tint, writePng } from "./picture.ts";
import { CELL_SIZE, fractal } from "./terrain.ts";

const COLUMNS = 1200, ROWS = 640;
/** In world units, from the west: where the floodplain and the delta begin, the coast, and the delta's radius. */
const FRONT = 3900, APEX = { x: 9600, y: 3200 }, COAST = 10_200, LOBE = 1650;
const ramp = (value: number, from: number, to: number): number =>
  Math.max(0, Math.min(1, (value - from) / (to - from)));
const noise = fractal(4), shore = fractal(9, 5);
const field = (value: (x: number, y: number, i: number) => number): Float32Array =>
  Float32Array.from(
    { length: COLUMNS * ROWS },
    (_, i) => value(i % COLUMNS * CELL_SIZE, Math.floor(i / COLUMNS) * CELL_SIZE, i),
  );

/** How far a point is outside the floodplain. */
const outside = (x: number, y: number): number =>
  Math.abs(y - APEX.y + 450 * shore(x / 2600, y / 2600)) - 750 * ramp(x, FRONT - 900, FRONT + 700) -
  2500 * ramp(x, APEX.x - 1800, COAST) ** 2;

/** A plain that falls gently to a coast with a lobe of silt. */
const plain = field((x, y) => {
  const ragged = 300 * shore(x / 1000, y / 1000);
  const inland = Math.max(COAST - x + 2 * ragged, LOBE - Math.hypot(x - APEX.x, y - APEX.y) + ragged);
  if (inland < 0) return 0.02 * inland;
  return ramp(inland, 0, 700) * (3 + 0.002 * Math.abs(y - APEX.y) + 1.5 * shore(x / 400, y / 400)) +
    0.003 * Math.max(0, APEX.x - x);
});

// Mountains in the west, sinking to hills on both sides of the floodplain, all baked.
const raw: Grid = {
  columns: COLUMNS,
  rows: ROWS,
  cellSize: CELL_SIZE,
  heights: field((x, y, i) => {
    const away = Math.max(0, outside(x, y)), west = 0.1 * Math.max(0, FRONT - x), size = ramp(x, COAST + 300, 0);
    return plain[i] + west +
      size * (0.27 * away + 330 * ramp(away + 3 * west, 0, 900) * (0.55 + 0.6 * noise(x / 1900, y / 1900)));
  }),
};
const eroded = bakeGrid(raw, { seaLevel: 0 }).heights;
// A great river would have swept its floodplain clear.
const land = {
  ...raw,
  heights: field((x, y, i) =>
    eroded[i] +
    (plain[i] - eroded[i]) *
      Math.max(ramp(outside(x, y), 350, -350) * ramp(x, FRONT - 900, FRONT + 300), ramp(x, APEX.x - 600, COAST))
  ),
};

const WET = { seaLevel: 0, rain: 2.5e-4 };

// The largest stream to leave the mountains meanders to the apex of the delta.
const gorge = extractRivers(land, WET).reaches.flatMap(({ points }) => points.filter(({ x }) => x < FRONT))
  .reduce((a, b) => a.width > b.width ? a : b);
const meanders = generateRiver({ seed: 103, type: "lower", from: gorge, to: APEX, width: gorge.width, widening: 1.4 });
const lowland = [
  ...cutOffOxbows(meanders, { neck: 2.5 }),
  ...generateDelta({
    seed: 2,
    from: APEX,
    to: { x: APEX.x + LOBE + 250, y: APEX.y },
    channels: 8,
    spread: 120,
    width: 1.9 * gorge.width,
  }),
];
const valley = carveRiver(land, lowland);

// Every other stream is found in the ground, and kept as far as the channel that it joins.
const { reaches } = extractRivers(valley, { minArea: 150_000, ...WET }), joined = new Set<number>();
const streams = reaches.flatMap(({ points, type, upstream }, index): River[] => {
  const meets = points.findIndex(({ x, y }) =>
    lowland.some((river) => carveDepthAt(river, x, y) > river.points[0].depth / 2)
  );
  const below = upstream.some((feeder) => joined.has(feeder));
  if (below || meets >= 0) joined.add(index);
  return below || meets === 0 ||
      Math.hypot(points[0].x - APEX.x, points[0].y - APEX.y) < LOBE && points[0].x > APEX.x && upstream.length === 0
    ? []
    : [createRiver({ type, points: points.slice(0, meets < 0 ? undefined : meets + 1) })];
});
const carved = carveRiver(valley, streams);

// Water is drawn from the courses, as a renderer would: each as a ribbon of its width.
const cover = new Float32Array(COLUMNS * ROWS);
for (const { x, y, width, stagnant } of carved.courses) {
  for (let k = 0; k < x.length; k++) {
    const radius = width[k] / 2 / CELL_SIZE, [i, j] = [x[k] / CELL_SIZE, y[k] / CELL_SIZE];
    for (let row = Math.max(0, Math.floor(j - radius)); row <= j + radius + 1 && row < ROWS; row++) {
      for (let column = Math.max(0, Math.floor(i - radius)); column <= i + radius + 1 && column < COLUMNS; column++) {
        const share = Math.min(1, radius + 0.6 - Math.hypot(column - i, row - j)) * (stagnant ? 0.8 : 1);
        cover[row * COLUMNS + column] = Math.max(cover[row * COLUMNS + column], share);
      }
    }
  }
}
const pixels = paint(carved, (cell, lit) => {
  const height = land.heights[cell], sea = blend([92, 146, 176], [44, 92, 140], -height / 25);
  return blend(lit(tint(height / 900)), height < 0 ? sea : [74, 128, 170], Math.max(cover[cell], 0.5 - 30 * height));
});
writePng("docs/images/rivers.png", COLUMNS, pixels);
