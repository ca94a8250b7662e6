/** Work that follows what happens: a game's own process, and brooks in a dry land. */
import { createWorld } from "bitecs";
import { fire } from "../examples/processes/fire.ts";
import { hills } from "../examples/terrain.ts";
import {
  addSpring,
  addTerrain,
  createErosion,
  editTerrain,
  erodeGrid,
  type Grid,
  readTerrain,
  runTicks,
} from "../mod.ts";
import { createGame } from "./erosion.ts";
import { fastest, report } from "./measure.ts";

interface Meadow extends Grid {
  grass: Float32Array;
  flames: Float32Array;
  water: Float32Array;
}

/** Flat grass, with a fire lit in the middle of each square of some side. */
function meadow(size: number, spacing: number): Meadow {
  const zeros = (): Float32Array => new Float32Array(size * size);
  const isLit = (at: number): boolean => at % spacing === spacing / 2;
  const flames = zeros().map((_, i) => Number(isLit(i % size) && isLit(Math.floor(i / size))));
  return { columns: size, rows: size, cellSize: 1, heights: zeros(), water: zeros(), grass: zeros().fill(1), flames };
}

/** The example's rule as a game would write it by hand, with a quick generator that it asks only beside a fire. */
function burnInLoop({ columns, rows, water, ...given }: Meadow, ticks: number): Float32Array {
  const grass = given.grass.slice();
  let flames = given.flames.slice();
  let next = given.flames.slice();
  let dice = 1;
  for (let tick = 0; tick < ticks; tick++) {
    for (let y = 1; y < rows - 1; y++) {
      for (let i = y * columns + 1; i < (y + 1) * columns - 1; i++) {
        const chance = 0.2 * (flames[i - 1] + flames[i + 1] + flames[i - columns] + flames[i + columns]);
        if (chance > 0) dice = Math.imul(dice, 1664525) + 1013904223 | 0;
        const catches = (dice >>> 8) / 2 ** 24 < chance;
        next[i] = grass[i] > 0 && water[i] < 0.01 ? catches ? 1 : flames[i] : 0;
        grass[i] = Math.max(0, grass[i] - 0.04 * next[i]);
      }
    }
    [flames, next] = [next, flames];
  }
  return grass;
}

const burnt = (grass: Float32Array): number => grass.reduce((sum, left) => sum + 1 - left, 0);

/** The fire's ticks, all of the world's other physics included, against the loop's. */
export function processes(): void {
  const options = { processes: [fire], rain: 0, secondsPerTick: 1 / 30 };
  for (const [what, size, spacing, ticks] of [["one fire", 1024, 1024, 600], ["all alight", 1024, 16, 48]] as const) {
    const land = meadow(size, spacing);
    const share = burnt(erodeGrid(land, { ...options, ticks }).grass) / burnt(burnInLoop(land, ticks));
    if (Math.abs(share - 1) > 0.1) throw new Error(`the process burnt ${share} times what the loop did`);
    const inWorld = Math.min(...[0, 1, 2].map(() => {
      const erosion = createErosion(createWorld(), options);
      addTerrain(erosion, { ...land, flames: undefined });
      // New ground takes some ticks to find that it is at rest.
      runTicks(erosion, 128);
      editTerrain(
        erosion,
        { kind: "set", x: 0, y: 0, columns: size, rows: size, layer: "flames", values: land.flames },
      );
      runTicks(erosion, 0);
      return fastest(() => runTicks(erosion, ticks), 1);
    }));
    const ratio = fastest(() => burnInLoop(land, ticks)) / inWorld;
    report(`grass fire, ${size} a side, ${what}: times a plain loop`, ratio, { atLeast: 4 });
  }
}

const TILE = 128;

/** Where the brook of a column of tiles runs. */
const brookAt = (y: number): number => TILE / 2 + 20 * Math.sin(y / 37);

/** Real time with no rain, and a winding brook through every tile. */
export function brooks(unit: number): void {
  for (const size of [256, 512, 1024]) {
    const grid = hills(size, 2);
    const heights = grid.heights.map((hill, i) => {
      const y = Math.floor(i / size);
      return 0.25 * Math.abs(i % size % TILE - brookAt(y)) - 0.02 * y + hill / 2000;
    });
    const { erosion } = createGame({ cellSize: 1, rain: 0, secondsPerTick: 1 / 30 });
    addTerrain(erosion, { ...grid, cellSize: 1, heights });
    for (let x = 0; x < size; x += TILE) {
      for (let y = 4; y < size; y += TILE) addSpring(erosion, { x: x + brookAt(y), y, flow: 0.001 });
    }
    runTicks(erosion, 9000);
    const wet = readTerrain(erosion).water.filter(Boolean).length / size / size;
    const speed = size * size * 640 / fastest(() => runTicks(erosion, 640)) / unit;
    report(`brooks on ${(100 * wet).toFixed(1)}% of the cells, ${size} a side: baselines`, speed, { atLeast: 12 });
  }
}
