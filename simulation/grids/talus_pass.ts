/** The talus kernel on a plain array of integers, for voxel worlds and other integer heightmaps. */
import { checkArray, checkOptions, type Rules, size, wholeBetween } from "../../base/checks.ts";
import { complete } from "../../base/work.ts";
import { blocksOf, grown, intersection, positionsIn, type Rect } from "../../grid/rect.ts";
import { createLayout, HALO, LANES, type Layout } from "../../kernels/emit/layout.ts";
import { linking, type Movers, type Program } from "../../kernels/emit/program.ts";
import type { Kernel } from "../../kernels/expression.ts";
import { bed } from "../../processes/state.ts";
import {
  limitedTalusKernel,
  shareTalusKernel,
  TALUS_HEIGHT_LIMIT,
  voxelTalusKernel,
  WHOLE,
} from "../../processes/talus/sliding.ts";
import { allocate, type Arena, checkAddressable, createArena, reserve, writeSettings } from "../storage/arena.ts";

/** The shape of the heights that `talusPass` is given, and how they slide. Heights and `talus` share one unit. */
export interface TalusOptions {
  /** Cells in a row. Cell (i, j) is at index `j * columns + i`. */
  columns: number;
  /** The heights must have exactly `columns * rows` values. */
  rows: number;
  /** The greatest difference in height that stands between neighbours. */
  talus: number;
  /** The share of the excess over `talus` that moves, out of 16384. With 0, the default, exactly one unit moves. */
  fluxQ14?: number;
}

const RULES: Rules<TalusOptions> = {
  columns: size,
  rows: size,
  talus: wholeBetween(0, 2 ** 31 - 1),
  fluxQ14: wholeBetween(0, WHOLE),
};

/** Its windows are larger than any tile, and have the heights alone. */
const layoutOfWindow = (): Layout =>
  createLayout(512, 64, {
    fields: [bed.name],
    resident: 1,
    uniforms: ["overhang", "talusShare"],
    terms: [],
    sweeps: 0,
    outputs: 0,
  });

/** Up to a quarter, the shares to four neighbours cannot add up to more than the whole, so they need no limit. */
function kernelFor(fluxQ14: number): () => Kernel {
  if (fluxQ14 === 0) return voxelTalusKernel;
  return fluxQ14 <= WHOLE / 4 ? shareTalusKernel : limitedTalusKernel;
}

/** One tile, through which the heights pass a window at a time. The array before and after lies above it. */
interface Bench {
  readonly arena: Arena;
  readonly tile: number;
  readonly scratch: number;
  readonly settings: number;
  readonly layout: Layout;
  readonly programs: Map<() => Kernel, Program>;
}

/** Kept while passes follow each other, and collected when they stop. */
let lastBench: WeakRef<Bench> | undefined;

function createBench(): Bench {
  const arena = createArena();
  const layout = layoutOfWindow();
  const [tile, scratch, settings] = [layout.tileBytes, layout.scratchBytes, 4 * layout.uniforms.length].map((n) =>
    allocate(arena, n)
  );
  return { arena, tile, scratch, settings, layout, programs: new Map() };
}

/** Copies a window of the heights into the tile. Past the array's edge the halo repeats it, so nothing slides off. */
function loadWindow({ arena, layout, tile }: Bench, movers: Movers, whole: Rect, window: Rect): void {
  const { rowBytes, stride } = layout;
  const { x, y, columns, rows } = intersection(grown(window, HALO), whole);
  const start = tile + layout.blocks + layout.firstCell + (y - window.y) * rowBytes +
    4 * (x - window.x);
  movers.copy(start, rowBytes, arena.top + 4 * (y * whole.columns + x), 4 * whole.columns, 4 * columns, rows);
  if (y === window.y) movers.copy(start - rowBytes, 0, start, 0, 4 * columns, 1);
  if (y + rows < window.y + window.rows + HALO) {
    movers.copy(start + rows * rowBytes, 0, start + (rows - 1) * rowBytes, 0, 4 * columns, 1);
  }
  const { ints } = arena;
  const short = window.x + window.columns + HALO > x + columns;
  for (let row = 0, at = start / 4; row < rows; row++, at += stride) {
    if (x === window.x) ints[at - 1] = ints[at];
    if (short) ints[at + columns] = ints[at + columns - 1];
  }
}

function refuseHeights(heights: Int32Array): void {
  const at = heights.findIndex((height) => Math.abs(height) > TALUS_HEIGHT_LIMIT);
  if (at >= 0) throw new RangeError(`heights[${at}] is ${heights[at]}, past the limit of ±${TALUS_HEIGHT_LIMIT}`);
}

/**
 * One talus pass, in place, between each cell and its four neighbours. It conserves the sum of the heights, and a
 * transposed grid gives the transposed result.
 *
 * ```ts
 * const heights = Int32Array.of(0, 9, 0);
 * talusPass(heights, { columns: 3, rows: 1, talus: 2, fluxQ14: 0 }); // 1, 7, 1
 * ```
 */
export function talusPass(heights: Int32Array, options: TalusOptions): void {
  const { columns, rows, talus, fluxQ14 = 0 } = checkOptions(options, RULES);
  for (const name of ["columns", "rows", "talus"] as const) RULES[name](name, options[name]);
  const bench = lastBench?.deref() ?? createBench();
  const { arena, layout, programs, tile } = bench;
  lastBench = new WeakRef(bench);
  const bytes = 4 * columns * rows;
  checkAddressable(arena.top + 2 * bytes, `a grid of ${columns} columns by ${rows} rows`);
  checkArray("heights", heights, [Int32Array, columns * rows]);

  const build = kernelFor(fluxQ14);
  if (!programs.has(build)) programs.set(build, complete(linking(arena.memory, layout, build(), "alone")));
  const program = programs.get(build)!;
  writeSettings(bench, { overhang: talus, talusShare: fluxQ14 });
  reserve(arena, 2 * bytes);
  arena.ints.set(heights, arena.top / 4);

  const whole = { x: 0, y: 0, columns, rows };
  const after = arena.top + bytes;
  const cells = tile + layout.blocks + layout.firstCell;
  let suspect = 0;
  for (const [i, j] of positionsIn(blocksOf(whole, layout))) {
    const window = intersection({
      x: i * layout.columns,
      y: j * layout.rows,
      columns: layout.columns,
      rows: layout.rows,
    }, whole);
    loadWindow(bench, program, whole, window);
    const width = window.columns + LANES - 1 & -LANES;
    suspect |= program.run(tile, bench.scratch, bench.settings, 0, 0, 0, width, window.rows, 0, 0, 0);
    program.copy(
      after + 4 * (window.y * columns + window.x),
      4 * columns,
      cells,
      layout.rowBytes,
      4 * window.columns,
      window.rows,
    );
  }
  if (suspect) refuseHeights(heights);
  heights.set(arena.ints.subarray(after / 4, (after + bytes) / 4));
}
