/**
 * Where things lie in the Wasm memory. A tile is a rectangle of cells that one call updates:
 *
 *     tile:   header | totals | offsets of the blocks | marks | snapshot | a block for each resident field
 *     block:  outbox | outbox | plane
 *
 * A plane holds the tile's cells inside a halo. An outbox holds a copy of the tile's outermost cells. A kernel fills
 * the halos from its neighbours' outboxes, updates the planes in place, and then fills the tile's other outboxes, so
 * tiles can run in any order, or at once, and all still read the state from before the sweep.
 *
 * A field that is not resident gets its blocks when it is first used, wherever the memory has room then.
 */

/** How far a kernel can see, in cells. */
export const HALO = 2;
/** Cells in a SIMD vector, and the padding on either side of a row. */
export const LANES = 4;

/** Places in a tile's header, in words. It starts with 3 by 3 addresses, in rows: its neighbours, with itself in the middle. */
export const HEADER = {
  /** The first sweep of this batch that the tile has yet to do. */
  progress: 9,
  /** What its sweeps have returned. */
  changed: 10,
  /** The bits of the sweeps that must look at it again. */
  due: 11,
} as const;

/** From a tile to its totals for the ledgers, in bytes. */
export const TOTALS = 48;

/** Room at the start of a thread's scratch memory for a vector of each constant. */
export const CONSTANT_BYTES = 2048;
/** Rows that the values kept between passes may take, beyond those of one plane. */
export const KEPT_ROWS = 256;
/** A list of marks in scratch memory has this many spare rows before it, and as many after. */
export const SPARE_MARKS = 8;

/** What a layout has room for. Fields, uniforms and totals go by their names. */
export interface Contents {
  /** The first `resident` of them lie in the tile itself. Only those can be written by a kernel, and only the first 32. */
  readonly fields: readonly string[];
  readonly resident: number;
  /** The values that all cells share, at four bytes each in the block of settings. */
  readonly uniforms: readonly string[];
  /** The terms of the ledgers that each tile keeps its part of, at eight bytes each. */
  readonly terms: readonly string[];
  /** How many sweeps keep marks: see marks.ts. */
  readonly sweeps: number;
  /** The most outputs that a kernel has, and whether each tile has room for a snapshot of so many. */
  readonly outputs: number;
  readonly hasSnapshots?: boolean;
}

/** Sizes are in bytes unless named for cells. */
export interface Layout extends Contents {
  /** Layouts that have the same key run the same code. */
  readonly key: string;
  readonly columns: number;
  readonly rows: number;
  /** Cells from one row of a plane to the next. */
  readonly stride: number;
  readonly rowBytes: number;
  readonly planeBytes: number;
  readonly outboxBytes: number;
  readonly blockBytes: number;
  /** From a plane to its cell (0, 0), and from a block to that cell. */
  readonly corner: number;
  readonly firstCell: number;
  /** From a tile to each of its parts. Its snapshot is the start of a scratch memory, with its views as the outputs. */
  readonly offsets: number;
  readonly marks: number;
  readonly snapshot: number;
  readonly blocks: number;
  readonly tileBytes: number;
  /** From scratch memory to the values kept between passes, and to three lists of marks. The outputs follow its constants. */
  readonly kept: number;
  readonly lists: readonly number[];
  readonly scratchBytes: number;
}

/** Parts start on cache lines, which have this many bytes. */
const LINE_BYTES = 64;

/** So many bytes, rounded up to whole cache lines. */
export const aligned = (bytes: number): number => Math.ceil(bytes / LINE_BYTES) * LINE_BYTES;

/** Both sides must be multiples of `LANES`. */
export function createLayout(columns: number, rows: number, contents: Contents): Layout {
  const stride = columns + 2 * LANES;
  const rowBytes = 4 * stride;
  const planeBytes = aligned((rows + 2 * HALO) * rowBytes);
  const outboxBytes = aligned(4 * 2 * HALO * (columns + rows));
  const blockBytes = 2 * outboxBytes + planeBytes;
  const corner = HALO * rowBytes + 4 * LANES;
  const offsets = TOTALS + 8 * contents.terms.length;
  const marks = aligned(offsets + 4 * contents.fields.length);
  const snapshot = marks + 2 * contents.sweeps * 4 * rows;
  const kept = CONSTANT_BYTES + contents.outputs * planeBytes;
  const blocks = snapshot + (contents.hasSnapshots ? kept : 0);
  const listAt = (index: number): number =>
    kept + planeBytes + KEPT_ROWS * rowBytes + index * 4 * (rows + 2 * SPARE_MARKS);
  return {
    ...contents,
    key: JSON.stringify([columns, rows, contents]),
    columns,
    rows,
    stride,
    rowBytes,
    planeBytes,
    outboxBytes,
    blockBytes,
    corner,
    firstCell: 2 * outboxBytes + corner,
    offsets,
    marks,
    snapshot,
    blocks,
    tileBytes: blocks + contents.resident * blockBytes,
    kept,
    lists: [0, 1, 2].map((index) => listAt(index) + 4 * SPARE_MARKS),
    scratchBytes: aligned(listAt(3)),
  };
}

/** From a tile to its total of some term. */
export const totalAt = ({ terms }: Layout, term: string): number => TOTALS + 8 * terms.indexOf(term);

/** From a tile to the block of the resident field in some slot. */
export const blockAt = ({ blocks, blockBytes }: Layout, slot: number): number => blocks + slot * blockBytes;
