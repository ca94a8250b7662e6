/** The tiles and the memory that a grid takes. */
import { size } from "../../base/checks.ts";
import { createLayout, type Layout } from "../../kernels/emit/layout.ts";
import { PAGE_BYTES } from "../../kernels/emit/program.ts";
import { checkAddressable } from "../storage/arena.ts";
import { overheadBytes } from "../simulation.ts";

/**
 * Tiles' sides, in cells. A grid no more than `upTo` cells across gets small ones, as large ones would be largely
 * empty.
 */
const TILE_SIDES = { small: 32, upTo: 96, large: 128 };

/** Tiles come in few sizes, as each size needs its own programs. */
export function layoutFor(columns: number, rows: number): Layout {
  const side = Math.min(columns, rows) > TILE_SIDES.upTo ? TILE_SIDES.large : TILE_SIDES.small;
  return createLayout(side, side);
}

/** The size of the `WebAssembly.Memory` that `erodeGrid` needs: a whole number of 65,536-byte pages. */
export const stateBytes = (columns: number, rows: number): number => bytesFor(columns, rows, layoutFor(columns, rows));

/** Throws if the shape is not valid or is too large. */
export function bytesFor(columns: number, rows: number, layout: Layout): number {
  size("columns", columns);
  size("rows", rows);
  const tiles = Math.ceil(columns / layout.columns) * Math.ceil(rows / layout.rows);
  const bytes = Math.ceil((overheadBytes(layout) + tiles * layout.tileBytes) / PAGE_BYTES) * PAGE_BYTES;
  checkAddressable(bytes, `a grid of ${columns} columns by ${rows} rows`);
  return bytes;
}
