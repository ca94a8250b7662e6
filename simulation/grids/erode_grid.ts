/** The simulation as a plain function of a grid, with no ECS. */
import { checkArray, count, rule, type Rules, signal } from "../../base/checks.ts";
import { complete, completeAsync, type Work } from "../../base/work.ts";
import { allCores } from "../../base/workers.ts";
import { keepAbsent } from "../../grid/fixed_point.ts";
import { aGrid, anchorOf, checkShape, withHeights } from "../../grid/grid.ts";
import { type Checked, checkWithModel, resolvePhysics } from "../../processes/model.ts";
import { grainOf, type PhysicsOptions, TERRAIN_RULES, type TerrainOptions } from "../../processes/options.ts";
import type { LayersOf, Process, WithProcesses } from "../../processes/process.ts";
import { countLedger, type Ledger } from "../ledgers/ground.ts";
import { createSimulation, type Simulation } from "../simulation.ts";
import { type Arena, createArena, reserve } from "../storage/arena.ts";
import { loadGround } from "../storage/ground.ts";
import { extrasOf, type Terrain, type TerrainWith } from "../storage/layers.ts";
import { type ErodedGrid, readArrays } from "../storage/read.ts";
import { checkProperties, groundOf } from "../storage/terrain.ts";
import { WORKERS_RULE } from "../threads/team.ts";
import { bytesFor, layoutFor, stateBytes } from "./grid_size.ts";
import { onThreads, type Runner, THIS_THREAD } from "./runner.ts";

/** The scale and physics of a run of `erodeGrid`, its length, and the memory that it uses. */
export interface ErodeOptions extends TerrainOptions, PhysicsOptions {
  /** How long to erode. Default 1000. */
  ticks?: number;
  /** Arrays to take the result, each of `gridBytes`. Pass the input grid to erode it in place. */
  output?: Partial<Pick<ErodedGrid, "heights" | "water" | "sediment">>;
  /** Memory to work in, of at least `stateBytes`. That much of it is overwritten. */
  memory?: WebAssembly.Memory;
}

/** A terrain after some ticks. Erode it again, or give it to `addTerrain`, as it is. */
export interface ErodeResult extends ErodedGrid {
  /** Accounts for every grain of the input: on the ground, in the water, or washed over the border. */
  ledger: Ledger;
}

/** The rules of `ErodeOptions`, beside those of the processes. Limits that depend on the grid are checked by `prepareGrid`. */
export const ERODE_RULES: Rules<Omit<ErodeOptions, keyof PhysicsOptions>> = {
  ...TERRAIN_RULES,
  ticks: count,
  output: rule(
    "an object with heights, water or sediment",
    (value) => ["heights", "water", "sediment"].some((name) => name in Object(value)),
  ),
  memory: rule("a WebAssembly.Memory", (value) => value instanceof WebAssembly.Memory),
};

const DEFAULT_TICKS = 1000;

function borrowedArena(memory: WebAssembly.Memory, bytes: number): Arena {
  if (memory.buffer.byteLength < bytes) {
    throw new RangeError(`memory must have ${bytes} bytes (stateBytes), but has ${memory.buffer.byteLength}`);
  }
  const arena = createArena(memory);
  arena.ints.fill(0, 0, bytes / 4);
  return arena;
}

function outputsOf(
  { output = {}, memory }: ErodeOptions,
  cells: number,
): Required<NonNullable<ErodeOptions["output"]>> {
  const taken: Float32Array[] = [];
  const take = (name: "heights" | "water" | "sediment"): Float32Array => {
    const array = output[name] ?? new Float32Array(cells);
    checkArray(`output.${name}`, array, [Float32Array, cells]);
    const overlaps = (other: Float32Array): boolean =>
      other.buffer === array.buffer && Math.abs(other.byteOffset - array.byteOffset) < array.byteLength;
    if (taken.some(overlaps) || array.buffer === memory?.buffer) {
      throw new RangeError(`output.${name} must not share its bytes with another output or lie in memory`);
    }
    taken.push(array);
    return array;
  };
  return { heights: take("heights"), water: take("water"), sediment: take("sediment") };
}

/** A grid on its way through a simulation. */
export interface Eroding {
  readonly sim: Simulation;
  readonly load: Work;
  /** The result as it stands. */
  readonly read: () => ErodeResult;
}

/** Checks and copies the input. */
export function prepareGrid(
  grid: Terrain,
  [model, given]: Checked<ErodeOptions>,
  { arenaFor }: Pick<Runner, "arenaFor">,
): Eroding {
  aGrid("grid", grid);
  const { columns, rows, cellSize } = grid;
  const enough = stateBytes(columns, rows, model.added);
  checkShape(grid);
  checkProperties(grid, model);
  const kind = { model, physics: resolvePhysics(cellSize, given, model) };
  const layout = layoutFor(kind, grid);
  const bytes = bytesFor(layout, grid, extrasOf({ ...grid, inflow: grid.inlets }));
  const ground = groundOf(grid, grainOf(kind.physics), model);
  if (given.output) outputsOf(given, columns * rows);
  const before = withHeights(grid, grid.absent ? grid.heights.slice() : grid.heights);
  const arena = given.memory ? borrowedArena(given.memory, enough) : arenaFor(columns * rows, bytes);
  reserve(arena, bytes - arena.top);
  const sim = createSimulation(kind, layout, arena);
  sim.anchor = anchorOf(grid.origin, cellSize);
  const read = (): ErodeResult => {
    const arrays = readArrays(sim, ground, outputsOf(given, columns * rows));
    keepAbsent(before, arrays.heights);
    return { ...withHeights(before, arrays.heights), ...arrays, ledger: complete(countLedger(sim)) };
  };
  return { sim, load: loadGround(sim, ground), read };
}

/** The one body of `erodeGrid` and of its async and GPU forms. */
export function* eroding<P extends Process>(
  grid: Terrain,
  checked: Checked<ErodeOptions>,
  runner: Runner,
): Work<ErodeResult & LayersOf<P>> {
  const { sim, load, read } = prepareGrid(grid, checked, runner);
  yield* load;
  yield* runner.run(sim, checked[1].ticks ?? DEFAULT_TICKS, () => {});
  return read() as ErodeResult & LayersOf<P>;
}

/**
 * Rains on a grid for some ticks. The result has the same bits as the systems give after as many.
 *
 * ```ts
 * const heights = Float32Array.from({ length: 64 * 64 }, (_, i) => (i % 64) / 64);
 * const eroded = erodeGrid({ columns: 64, rows: 64, cellSize: 1, heights }, { verticalScale: 20, ticks: 200 });
 * ```
 */
export function erodeGrid<P extends Process = never>(
  grid: TerrainWith<P>,
  options: ErodeOptions & WithProcesses<P> = {},
): ErodeResult & LayersOf<P> {
  return complete(eroding<P>(grid, checkWithModel<ErodeOptions>(options, ERODE_RULES), THIS_THREAD));
}

/** How an async function shares out its work, and how it is stopped. Neither changes the bits of a result. */
export interface ThreadOptions {
  /** How many worker threads. Default: one for each core. With 0 it works on this thread, a few milliseconds at a time. */
  workers?: number;
  /** Stops the work, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** The rules of `ThreadOptions`, to add to those of the work itself. */
export const THREAD_RULES: Rules<ThreadOptions> = { workers: WORKERS_RULE, signal };

/** `erodeGrid` on worker threads, with the same bits. The input is copied before this returns. */
export async function erodeGridAsync<P extends Process = never>(
  grid: TerrainWith<P>,
  options: Omit<ErodeOptions, "memory"> & ThreadOptions & WithProcesses<P> = {},
): Promise<ErodeResult & LayersOf<P>> {
  const { memory: _, ...rules } = ERODE_RULES;
  const checked = checkWithModel<ErodeOptions & ThreadOptions>(options, { ...rules, ...THREAD_RULES });
  const { workers = allCores(), signal } = checked[1];
  return await completeAsync(eroding<P>(grid, checked, onThreads(workers)), signal);
}
