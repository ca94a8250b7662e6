/** The tiles and the memory that a grid takes. */
import { size } from "../../base/checks.ts";
import type { Grid } from "../../grid/grid.ts";
import type { Layout } from "../../kernels/emit/layout.ts";
import { PAGE_BYTES } from "../../kernels/emit/program.ts";
import { modelOf, resolvePhysics } from "../../processes/model.ts";
import type { Process } from "../../processes/process.ts";
import { overheadBytes } from "../simulation.ts";
import { checkAddressable, MAX_BYTES } from "../storage/arena.ts";
import { type Kind, layoutOf } from "../storage/contents.ts";

/**
 * Tiles' sides, in cells. A grid no more than `upTo` cells across gets small ones, as large ones would be largely
 * empty.
 */
const TILE_SIDES = { small: 32, upTo: 96, large: 128 };

type Shape = Pick<Grid, "columns" | "rows">;

/** The layout for a grid. Tiles come in few sizes, as each size needs its own programs. */
export function layoutFor(kind: Kind, { columns, rows }: Shape): Layout {
  return layoutOf(kind, Math.min(columns, rows) > TILE_SIDES.upTo ? TILE_SIDES.large : TILE_SIDES.small);
}

/** The bytes that a grid takes with some extras in use, in whole pages. Throws if its shape is not valid. */
function bytesWith(layout: Layout, { columns, rows }: Shape, extras: readonly string[]): number {
  size("columns", columns);
  size("rows", rows);
  const tiles = Math.ceil(columns / layout.columns) * Math.ceil(rows / layout.rows);
  const late = extras.filter((name) => layout.fields.indexOf(name) >= layout.resident);
  const bytes = overheadBytes(layout) + tiles * (layout.tileBytes + late.length * layout.blockBytes);
  return Math.ceil(bytes / PAGE_BYTES) * PAGE_BYTES;
}

/** The same. Throws if the grid is too large. */
export function bytesFor(layout: Layout, shape: Shape, extras: readonly string[] = []): number {
  const bytes = bytesWith(layout, shape, extras);
  checkAddressable(bytes, `a grid of ${shape.columns} columns by ${shape.rows} rows`);
  return bytes;
}

/**
 * A size of `WebAssembly.Memory` that is enough for `erodeGrid`, with any layers and options: a whole number of 65,536-byte pages.
 * Give it the `processes` too, if there are any. Throws if the grid is too large even with no layers.
 */
export function stateBytes(columns: number, rows: number, processes: readonly Process[] = []): number {
  const shape = { columns, rows };
  const layout = layoutFor({ model: modelOf(processes), physics: resolvePhysics(1, { maps: true }) }, shape);
  bytesFor(layout, shape);
  return Math.min(MAX_BYTES, bytesWith(layout, shape, layout.fields));
}
