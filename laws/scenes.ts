/** Seeded scenes of real-time water, each made to drive it hard in one way. Lengths are in metres, and times in seconds. */
import { createWorld } from "npm:bitecs@^0.4.0";
import { mix } from "../grid/math.ts";
import { stir } from "../grid/noise.ts";
import {
  addCulvert,
  addDrain,
  addPump,
  addSpring,
  addTerrain,
  addWall,
  createErosion,
  type Erosion,
  type ErosionOptions,
  type Point,
  removeSource,
  setOptions,
  updateConduit,
  updateWall,
} from "../mod.ts";

/** The default gravity. */
export const GRAVITY = 9.81;

/** A scene is laid out in squares. Each is a cell, unless the scene would then be too long. */
const COLUMNS = 64;
const ROWS = 40;
/**
 * A wave crosses a scene within this many seconds, and a gap or a culvert lets its pool out within that many. Real water takes hours to leave
 * a longer or a tighter one, so it could not be calm in time.
 */
const SECONDS_TO = { cross: 40, empty: 600 };
const RANGES = { depth: [0.1, 30], cellSize: [0.5, 10], ticksPerSecond: [20, 120] } as const;

/** What a seed decides of any scene. */
export interface Scale {
  /** That of the deepest water at the start. */
  readonly depth: number;
  readonly cellSize: number;
  readonly ticksPerSecond: number;
}

/** How a scene is played. */
interface Script {
  /** Works its gates and tides. It is called once a second. */
  readonly drive?: (second: number) => void;
  /** Stops all that feeds it. A scene that is open to the sea has no such end. */
  readonly stop?: () => void;
}

/** A world, ready to be played. */
export interface Scene extends Scale, Script {
  readonly name: string;
  readonly erosion: Erosion;
  readonly chunks: readonly number[];
}

/** Gives a height in depths, for a square. */
type Relief = (x: number, y: number) => number;

/** What a kind of scene is made with. */
interface Kit extends Scale {
  readonly between: (least: number, most: number) => number;
  /** The squares in the width of a cell. */
  readonly zoom: number;
  /** The seconds that a wave takes to cross a square. */
  readonly crossing: number;
  /** The position of a square. */
  readonly at: (x: number, y: number) => Point;
  /** The volume in a tick that passes a width of some squares at a share of the speed of a wave. */
  readonly flowOf: (squares: number, share: number) => number;
  /** Makes the world, from its ground and the level of its water. */
  readonly fill: (ground: Relief, level: Relief, options?: ErosionOptions) => Erosion;
}

const NOTHING_TO_STOP = (): void => {};

/** High water runs into low water, or onto dry ground, through a gap in a dike that lies at any angle. */
function burst({ between, fill, zoom, crossing }: Kit): Script {
  const slant = between(-1, 1);
  const halfGap = Math.max(between(0.6, 12), COLUMNS * ROWS / 2 * crossing / SECONDS_TO.empty);
  const thickness = zoom * between(1, 4);
  const low = Math.max(0, between(-0.3, 0.7));
  const past = (x: number, y: number): number => x - COLUMNS / 2 - slant * (y - ROWS / 2);
  const isDike = (x: number, y: number): boolean =>
    past(x, y) >= 0 && past(x, y) < thickness && Math.abs(y - ROWS / 2) > halfGap;
  fill((x, y) => isDike(x, y) ? 1.5 : 0, (x, y) => past(x, y) < 0 ? 1 : low);
  return { stop: NOTHING_TO_STOP };
}

/** A coast with a headland, a spring behind a gate, and a tide. */
function tide({ between, at, flowOf, fill, depth }: Kit): Script {
  const headland = (x: number, y: number): number => Math.max(0, 1.2 - Math.hypot((x - 30) / 14, (y - 8) / 5));
  const ground = (x: number, y: number): number => 1.6 * x / COLUMNS - 1 + headland(x, y) + Math.abs(y - 26) / 100;
  const erosion = fill(ground, () => 0, { seaLevel: 0, border: "open" });
  addSpring(erosion, { ...at(56, 26), radius: at(3, 0).x, flow: flowOf(1, between(0.005, 0.05)) });
  const gate = addWall(erosion, { ...at(48, 0), to: at(48, ROWS), top: 0.5 * depth });
  const range = depth * between(0.05, 0.3);
  const period = between(60, 400);
  return {
    drive(second): void {
      setOptions(erosion, { seaLevel: range * Math.sin(2 * Math.PI * second / period) });
      if (second % 90 === 0) updateWall(erosion, gate, { top: second % 180 ? -depth : 0.5 * depth });
    },
  };
}

/** A gate across a canal opens and shuts, while a pump lifts the water back behind it. */
function gate({ between, at, flowOf, fill, depth }: Kit): Script {
  const erosion = fill((_, y) => Math.max(0, Math.abs(y - 20) - 8) / 8, (x) => x < 30 ? 1 : 0.2);
  const gate = addWall(erosion, { ...at(between(29, 31), 0), to: at(between(29, 31), ROWS), top: 2 * depth });
  const pump = addPump(erosion, { ...at(56, 20), to: at(6, 20), radius: at(4, 0).x, flow: flowOf(4, 0.1) });
  const every = Math.round(between(5, 60));
  return {
    drive(second): void {
      if (second % every === 0) {
        updateWall(erosion, gate, { top: second / every % 2 ? 2 * depth : between(-1, 0.6) * depth });
      }
    },
    stop: () => updateConduit(erosion, pump, { flow: 0 }),
  };
}

/** A pump stirs two pools that a culvert joins, and a drain draws hard on one. */
function pumps({ between, at, flowOf, fill, depth, crossing }: Kit): Script {
  const erosion = fill(() => 0, () => 1);
  addWall(erosion, { ...at(32, -1), to: at(32, ROWS), top: 3 * depth });
  const pump = addPump(erosion, { ...at(50, 10), to: at(12, 10), flow: flowOf(3, between(0.05, 1)) });
  const width = Math.max(3 * between(0.05, 1), COLUMNS * ROWS / 2 * crossing / SECONDS_TO.empty);
  addCulvert(erosion, { ...at(28, 30), to: at(36, 30), flow: flowOf(width, 1) });
  const flow = flowOf(3, between(0.1, 2));
  const sources = [addDrain(erosion, { ...at(52, 30), flow }), addSpring(erosion, { ...at(8, 30), flow: flow / 20 })];
  return {
    stop(): void {
      updateConduit(erosion, pump, { flow: 0 });
      for (const source of sources) removeSource(erosion, source);
    },
  };
}

/** Water goes round over a weir, of ground or of a wall. */
function weir({ between, at, flowOf, fill, depth }: Kit): Script {
  const thickness = between(-3, 6);
  const crest = between(0.5, 1);
  const erosion = fill((x) => x >= 36 && x < 36 + thickness ? crest : 0, (x) => x < 36 ? 1 : 0.3);
  if (thickness <= 0) addWall(erosion, { ...at(30, -1), to: at(42, ROWS), top: crest * depth });
  const flow = flowOf(ROWS, between(0.005, 0.05));
  const pump = addPump(erosion, { ...at(56, 20), to: at(8, 20), radius: at(7, 0).x, flow });
  return { stop: () => updateConduit(erosion, pump, { flow: 0 }) };
}

/** A lake is let go down a slope of boulders and pits, and pumped back to the top. */
function roughBed({ between, at, flowOf, fill }: Kit): Script {
  const fall = between(0, 1);
  const bumps = between(0.05, 0.8);
  const erosion = fill((x) => between(0, bumps) - fall * x / COLUMNS, (x) => x < 20 ? 1 - fall / 3 : -1);
  const flow = flowOf(8, between(0.01, 0.2));
  const pump = addPump(erosion, { ...at(57, 20), to: at(6, 20), radius: at(5, 0).x, flow });
  return { stop: () => updateConduit(erosion, pump, { flow: 0 }) };
}

const KINDS = [burst, tide, gate, pumps, weir, roughBed];

/** The scene that a seed stands for. The kinds take turns. */
export function sceneOf(seed: number): Scene {
  let drawn = 0;
  const between = (least: number, most: number): number =>
    mix(least, most, (stir(stir(stir(1, seed), drawn++), seed) >>> 0) / 2 ** 32);
  const spread = ([least, most]: readonly [number, number]): number => least * (most / least) ** between(0, 1);
  const depth = spread(RANGES.depth);
  const cellSize = spread(RANGES.cellSize);
  const ticksPerSecond = Math.round(spread(RANGES.ticksPerSecond));
  // Ground that does not give way keeps the water's energy in the water.
  const strength = between(0, 1) < 0.5 ? 0 : 1;
  const waveSpeed = Math.sqrt(GRAVITY * depth);
  const square = Math.min(cellSize, waveSpeed * SECONDS_TO.cross / COLUMNS);
  const zoom = cellSize / square;
  const columns = Math.ceil(COLUMNS / zoom);
  const rows = Math.ceil(ROWS / zoom);
  let made!: Pick<Scene, "erosion" | "chunks">;

  function fill(ground: Relief, level: Relief, options?: ErosionOptions): Erosion {
    const each = (relief: Relief): Float32Array =>
      Float32Array.from(
        { length: columns * rows },
        (_, i) => depth * relief(zoom * (i % columns), zoom * Math.floor(i / columns)),
      );
    const heights = each(ground);
    const water = each(level).map((surface, i) => Math.max(0, surface - heights[i]));
    const usual = { secondsPerTick: 1 / ticksPerSecond, chunkSize: COLUMNS, rain: 0, strength, refereeEvery: 0 };
    const erosion = createErosion(createWorld(), { ...usual, border: "closed", ...options });
    made = { erosion, chunks: addTerrain(erosion, { columns, rows, cellSize, heights, water }) };
    return erosion;
  }

  const kind = KINDS[seed % KINDS.length];
  const scale = { depth, cellSize, ticksPerSecond };
  const script = kind({
    ...scale,
    between,
    fill,
    zoom,
    crossing: square / waveSpeed,
    at: (x, y) => ({ x: x * square, y: y * square }),
    flowOf: (squares, share) => squares * square * depth * share * waveSpeed / ticksPerSecond,
  });
  return { name: `${kind.name} ${seed}`, ...scale, ...made, ...script };
}
