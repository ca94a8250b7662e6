/**
 * Where things lie in the Wasm memory. A tile is a rectangle of cells that one call updates:
 *
 *     header | outboxes, two for each field | planes, one for each field
 *
 * A plane holds the tile's cells inside a halo. An outbox holds a copy of the tile's outermost cells. A kernel fills
 * the halos from its neighbours' outboxes, updates the planes in place, and then fills the tile's other outboxes, so
 * tiles can run in any order, or at once, and all still read the state from before the sweep.
 */
import { FIELD_COUNT, settings } from "../../processes/state.ts";
import { VIEWS } from "../../processes/view.ts";

/** How far a kernel can see, in cells. */
export const HALO = 2;
/** Cells in a SIMD vector, and the padding on either side of a row. */
export const LANES = 4;

/** Byte offsets in a tile's header. `neighbours` is 3 by 3 addresses, in rows, with the tile itself in the middle. */
export const HEADER = {
  neighbours: 0,
  // The ground's ledger, in 64-bit integers.
  exported: 40,
  uplifted: 48,
  // The water's, in 64-bit floats.
  rain: 56,
  evaporation: 64,
  sea: 72,
  border: 80,
  frontier: 88,
  sources: 96,
  drains: 104,
  progress: 112,
  changed: 116,
  bytes: 128,
} as const;
/** Room for the settings, at four bytes each, rounded up to whole cache lines. */
export const SETTINGS_BYTES: number = Math.ceil(Object.keys(settings).length / 16) * 64;

/** Room at the start of a thread's scratch memory for a vector of each constant. */
export const CONSTANT_BYTES = 1024;
/** Rows that the values kept between passes may take, beyond those of one plane. */
export const KEPT_ROWS = 128;

/** Sizes are in bytes unless named for cells. */
export interface Layout {
  readonly columns: number;
  readonly rows: number;
  /** Cells from one row of a plane to the next. */
  readonly stride: number;
  readonly rowBytes: number;
  readonly planeBytes: number;
  readonly outboxBytes: number;
  /** From a tile to its first plane. */
  readonly planes: number;
  /** From a plane to its cell (0, 0). */
  readonly corner: number;
  /** From a tile to its snapshot, if it has one: the start of a scratch memory, with its views as the outputs. */
  readonly snapshot: number;
  readonly tileBytes: number;
  /** From scratch memory to the planes that take a kernel's outputs. */
  readonly outputs: number;
  /** From scratch memory to the values kept between passes. */
  readonly kept: number;
  readonly scratchBytes: number;
}

/** Parts start on cache lines, which have this many bytes. */
const LINE_BYTES = 64;

const aligned = (bytes: number): number => Math.ceil(bytes / LINE_BYTES) * LINE_BYTES;

/** Both must be multiples of `LANES`. */
export function createLayout(columns: number, rows: number, snapshotViews: number = 0): Layout {
  const stride = columns + 2 * LANES;
  const rowBytes = 4 * stride;
  const planeBytes = aligned((rows + 2 * HALO) * rowBytes);
  const outboxBytes = aligned(4 * 2 * HALO * (columns + rows));
  const planes = HEADER.bytes + 2 * FIELD_COUNT * outboxBytes;
  const snapshot = planes + FIELD_COUNT * planeBytes;
  const kept = CONSTANT_BYTES + VIEWS.length * planeBytes;
  return {
    columns,
    rows,
    stride,
    rowBytes,
    planeBytes,
    outboxBytes,
    planes,
    corner: HALO * rowBytes + 4 * LANES,
    snapshot,
    tileBytes: snapshot + (snapshotViews && CONSTANT_BYTES + snapshotViews * planeBytes),
    outputs: CONSTANT_BYTES,
    kept,
    scratchBytes: kept + planeBytes + aligned(KEPT_ROWS * rowBytes),
  };
}
