/** The options of a live world, and what each accepts. */
import {
  between,
  callable,
  type Check,
  count,
  notNegative,
  point,
  rule,
  type Rules,
  scale,
  wholeBetween,
} from "../../base/checks.ts";
import type { Point } from "../../grid/grid.ts";
import { type PhysicsOptions, TERRAIN_RULES, type TerrainOptions } from "../../processes/options.ts";
import { MAX_BYTES } from "../../simulation/storage/arena.ts";
import { WORKERS_RULE } from "../../simulation/threads/team.ts";

/** How the work is spread over frames. None of these changes a bit of the state. */
export interface PaceOptions {
  /** Milliseconds of work in a frame. Default 2. */
  budgetMs?: number;
  /** With workers, the budget is no more than this. It pays for changes and for updating chunks. Default 0.25. */
  handoverMs?: number;
  /** The most ticks in a second. 0 pauses, and `Infinity` spends the whole budget. Default 30, or 1 / `secondsPerTick`. */
  ticksPerSecond?: number;
  /** After a stall, ticks are made up for at most this many milliseconds of it. Default 250. */
  catchUpMs?: number;
  /** Ticks between the referee's reports, or 0 for none. Default 60. */
  refereeEvery?: number;
  /** A chunk is updated and flagged only once some height, depth or layer of a process is off by more than this. Default 0. */
  changeThreshold?: number;
}

/** How a world's cells and chunks lie. */
export interface LayoutOptions {
  /** The distance between cells, in world units. Default: that of the first terrain added, or 1. */
  cellSize?: number;
  /** Where cell (0, 0) of chunk (0, 0) lies. Default (0, 0), or the first terrain's origin if that is off a chunk's corner. */
  origin?: Point;
  /** Cells along a chunk's side, 16 to 1024. Default 128. */
  chunkSize?: number;
}

/** What a world takes from the machine that it runs on. A save holds none of these. */
export interface MachineOptions {
  /** Worker threads to run the ticks between frames. Default 0: they run in the frame. */
  workers?: number;
  /** The most bytes that the simulation may take. Default: 4 GiB, or as much as the device grants. */
  memoryLimit?: number;
  /** The clock, in milliseconds. Default `performance.now`. */
  now?: () => number;
}

/** What `setOptions` can change. */
export interface LiveOptions extends PhysicsOptions, PaceOptions {}
/** The options that the state depends on, which a save holds. */
export interface StateOptions extends PhysicsOptions, TerrainOptions, LayoutOptions {
  /** The most bytes that are kept for `undoEdit`, or 0 for none. Default 16 MiB. */
  undoBytes?: number;
}
/** What `createErosion` takes. */
export interface ErosionOptions extends StateOptions, PaceOptions, MachineOptions {}

const MINUTE_MS = 60_000;
const LEAST_MEMORY = 2 ** 24;

/** The most cells along a chunk's side. */
export const LARGEST_CHUNK = 1024;
/** The rule for `chunkSize`. */
export const CHUNK_SIZE_RULE: Check = wholeBetween(16, LARGEST_CHUNK);

/** The rules of `PaceOptions`. */
export const PACE_RULES: Rules<PaceOptions> = {
  budgetMs: between(0, MINUTE_MS),
  handoverMs: between(0, MINUTE_MS),
  ticksPerSecond: rule("a number, 0 or more, or Infinity", (value) => typeof value === "number" && value >= 0),
  catchUpMs: between(0, MINUTE_MS),
  refereeEvery: count,
  changeThreshold: notNegative,
};

/** The rules of `StateOptions`, beside those of the processes. */
export const STATE_RULES: Rules<Omit<StateOptions, keyof PhysicsOptions>> = {
  cellSize: scale,
  origin: point,
  chunkSize: CHUNK_SIZE_RULE,
  undoBytes: count,
  ...TERRAIN_RULES,
};

/** The rules of `ErosionOptions`, beside those of the processes. */
export const EROSION_RULES: Rules<Omit<ErosionOptions, keyof PhysicsOptions>> = {
  ...STATE_RULES,
  ...PACE_RULES,
  workers: WORKERS_RULE,
  memoryLimit: wholeBetween(LEAST_MEMORY, MAX_BYTES),
  now: callable,
};

/** The pace of a world that is given none. */
export const DEFAULT_PACE: Required<PaceOptions> = {
  budgetMs: 2,
  handoverMs: 0.25,
  ticksPerSecond: 30,
  catchUpMs: 250,
  refereeEvery: 60,
  changeThreshold: 0,
};
