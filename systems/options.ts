import { between, callable, count, notNegative, point, rule, type Rules, scale, wholeBetween } from "../base/checks.ts";
import type { Point } from "../grid/grid.ts";
import { PHYSICS_RULES, type PhysicsOptions, TERRAIN_RULES, type TerrainOptions } from "../simulation/options.ts";
import { WORKERS_RULE } from "../simulation/threads/crew.ts";

/** How the work is spread over frames. None of these changes a bit of the state. */
export interface PaceOptions {
  /** Milliseconds of work in a frame. Default 2. */
  budgetMs?: number;
  /** With workers, the budget is no more than this. It pays for changes and for updating chunks. Default 0.25. */
  handoverMs?: number;
  /** The most ticks in a second. 0 pauses, and `Infinity` spends the whole budget. Default 30. */
  ticksPerSecond?: number;
  /** After a stall, ticks are made up for at most this many milliseconds of it. Default 250. */
  catchUpMs?: number;
  /** Ticks between the referee's reports, or 0 for none. Default 60. */
  refereeEvery?: number;
  /** A chunk is updated and flagged only once some height or depth is off by more than this. Default 0. */
  changeThreshold?: number;
}

export interface LayoutOptions {
  /** The distance between cells, in world units. Default: that of the first terrain added, or 1. */
  cellSize?: number;
  /** Where cell (0, 0) of chunk (0, 0) lies. Default (0, 0), or the first terrain's origin if that is off a chunk's corner. */
  origin?: Point;
  /** Cells along a chunk's side, 16 to 1024. Default 128. */
  chunkSize?: number;
  /** Worker threads to run the ticks between frames. Default 0: they run in the frame. */
  workers?: number;
  /** The clock, in milliseconds. Default `performance.now`. */
  now?: () => number;
}

/** What `setOptions` can change. */
export interface LiveOptions extends PhysicsOptions, PaceOptions {}
export interface ErosionOptions extends LiveOptions, TerrainOptions, LayoutOptions {}

const unbounded = rule("a number, 0 or more, or Infinity", (value) => typeof value === "number" && value >= 0);

export const PACE_RULES: Rules<PaceOptions> = {
  budgetMs: between(0, 60_000),
  handoverMs: between(0, 60_000),
  ticksPerSecond: unbounded,
  catchUpMs: between(0, 60_000),
  refereeEvery: count,
  changeThreshold: notNegative,
};

export const LIVE_RULES: Rules<LiveOptions> = { ...PHYSICS_RULES, ...PACE_RULES };

export const EROSION_RULES: Rules<ErosionOptions> = {
  cellSize: scale,
  origin: point,
  chunkSize: wholeBetween(16, 1024),
  now: callable,
  workers: WORKERS_RULE,
  ...TERRAIN_RULES,
  ...LIVE_RULES,
};

export const DEFAULT_PACE: Required<PaceOptions> = {
  budgetMs: 2,
  handoverMs: 0.25,
  ticksPerSecond: 30,
  catchUpMs: 250,
  refereeEvery: 60,
  changeThreshold: 0,
};
