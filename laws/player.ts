/** A world that seeded actions are played on, with what a game would remember of them. */
import { addEntity, createWorld, entityExists, type World } from "npm:bitecs@^0.4.0";
import { stir } from "../grid/noise.ts";
import {
  addTerrain,
  type ChunkStore,
  createErosion,
  createLandscape,
  type Erosion,
  type ErosionOptions,
  type Grid,
  type Landscape,
  type MadeEdit,
  moveViewers,
  type Point,
  runTicks,
  type StoredChunk,
  type Stream,
  streamLandscape,
} from "../mod.ts";
import type { Process } from "../processes/process.ts";

/** What every copy of a world must agree on. Its cells are 1 wide. */
export interface Setting {
  readonly map: "fixed" | "streamed";
  readonly chunkSize: number;
  readonly secondsPerTick: number | null;
  readonly rain: number;
  readonly hasSea: boolean;
  readonly processes?: readonly Process[];
  /** These two are for a fixed map. */
  readonly border: "open" | "closed";
  readonly origin: Point;
}

/** What may differ from copy to copy. */
export interface Machine {
  readonly options?: ErosionOptions;
  readonly bakers?: number;
  readonly store?: ChunkStore;
  readonly world?: World;
}

/** The things that have keys. */
export type Thing = "barrier" | "conduit" | "gauge" | "source" | "river";

/** What a game remembers. A rewind takes it back along with the world. */
export interface Memory {
  /** The keys of the things that it has made and not removed, oldest first. */
  readonly keys: Record<Thing, number[]>;
  nextKey: number;
  /** Those that it has not undone. */
  readonly edits: MadeEdit[];
  /** By `nameOf`. */
  readonly shelf: Map<string, StoredChunk>;
}

/** A world, and its game. */
export interface Player {
  readonly setting: Setting;
  readonly world: World;
  readonly erosion: Erosion<World>;
  readonly stream?: Stream;
  /** The game's own entities that carry sensors, by their keys. */
  readonly carriers: Map<number, number>;
  /** What its stream has reported. */
  readonly errors: Error[];
  memory: Memory;
}

/** The cells of a fixed map at the start. */
export const MAP = { columns: 64, rows: 48 } as const;
/** The viewer of a streamed one at the start. */
export const HOME = { x: 28, y: 20, radius: 22 } as const;

const SEA_LEVEL = { fixed: 3, streamed: 4 };
const LEAD_TICKS = 3;
/** The clock moves this many milliseconds each time that it is read, so a budget buys a fixed number of slices. */
const CLOCK_STEP = 0.02;

/** Names a chunk. */
export const nameOf = ({ x, y }: Point): string => `${x} ${y}`;

/** Ridges with pits and bumps, from a cell on. */
export function roughGround({ x, y }: Point, { columns, rows }: Pick<Grid, "columns" | "rows">): Float32Array {
  const zigzag = (at: number, period: number): number => Math.abs((at % period + period) % period - period / 2);
  return Float32Array.from({ length: columns * rows }, (_, cell) => {
    const [i, j] = [x + cell % columns, y + Math.floor(cell / columns)];
    return 0.5 * zigzag(i, 23) + 0.3 * zigzag(j, 31) + 0.75 * stir(stir(1, i), j) / 2 ** 31;
  });
}

const landscapes = new Map<boolean, Landscape>();

function landscapeFor({ hasSea }: Setting): Landscape {
  const wave = (at: number): number => Math.abs((at % 2 + 2) % 2 - 1);
  const heightAt = (x: number, y: number): number =>
    6 * wave(x / 37 + wave(y / 51)) + 5 * wave(y / 29 + wave(x / 43)) + wave((x - y) / 7);
  const seaLevel = hasSea ? SEA_LEVEL.streamed : null;
  const options = { heightAt, cellSize: 1, verticalScale: 1, valleySize: 64, reshape: 1, seaLevel };
  if (!landscapes.has(hasSea)) landscapes.set(hasSea, createLandscape(options));
  return landscapes.get(hasSea)!;
}

/** Nothing to remember. */
export const noMemory = (): Memory => ({
  keys: { barrier: [], conduit: [], gauge: [], source: [], river: [] },
  nextKey: 0,
  edits: [],
  shelf: new Map(),
});

/** A copy of a memory. */
export const copyOf = ({ shelf, ...plain }: Memory): Memory => ({ ...structuredClone(plain), shelf: new Map(shelf) });

/** A world with no ground. */
export function emptyPlayer(setting: Setting, { options, bakers = 0, store, world = createWorld() }: Machine): Player {
  const { map, chunkSize, secondsPerTick, rain, hasSea, border, origin, processes } = setting;
  let time = 0;
  const erosion = createErosion(world, {
    ...{ cellSize: 1, chunkSize, secondsPerTick, rain, seaLevel: hasSea ? SEA_LEVEL[map] : null },
    ...map === "fixed" && { border, origin },
    ...{ ticksPerSecond: Infinity, refereeEvery: 0, handoverMs: 5, now: () => time += CLOCK_STEP },
    processes,
    ...options,
  });
  const errors: Error[] = [];
  const onError = (error: Error): void => void errors.push(error);
  const streaming = { lockstep: true, leadTicks: LEAD_TICKS, workers: bakers, store, onError };
  const stream = map === "streamed" ? streamLandscape(erosion, landscapeFor(setting), streaming) : undefined;
  return { setting, world, erosion, stream, errors, carriers: new Map(), memory: noMemory() };
}

/** A position on the map, from one that counts from its origin. */
export function placed<T extends Point>({ setting }: Player, at: T): T {
  const { x, y } = setting.map === "fixed" ? setting.origin : { x: 0, y: 0 };
  return { ...at, x: x + at.x, y: y + at.y };
}

/** A world at tick 0, whose ground is on its way. */
export function createPlayer(setting: Setting, machine: Machine = {}): Player {
  const player = emptyPlayer(setting, machine);
  const corner = { x: 0, y: 0 };
  const terrain = { ...MAP, cellSize: 1, origin: placed(player, corner), heights: roughGround(corner, MAP) };
  if (player.stream) moveViewers(player.erosion, [HOME]);
  else addTerrain(player.erosion, terrain);
  return player;
}

/** The entity that carries the sensor of a key. */
export function carrierOf({ world, carriers }: Player, key: number): number {
  if (!carriers.has(key) || !entityExists(world, carriers.get(key)!)) carriers.set(key, addEntity(world));
  return carriers.get(key)!;
}

/** Runs a world with no budget until so many ticks are done, waiting for its store where it must. */
export async function runTo({ erosion, stream, errors }: Player, tick: number): Promise<void> {
  for (;;) {
    if (errors.length > 0) throw errors[0];
    try {
      return runTicks(erosion, Math.max(0, tick - erosion.tick));
    } catch (error) {
      if (!stream || !`${error}`.includes("waits for a chunk")) throw error;
      await stream.ready();
    }
  }
}
