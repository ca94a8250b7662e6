/**
 * On a chunk in just the frames in which it has something new to draw. The stores give the rectangle of its cells that
 * changed, which is empty if only the edge that its mesh shares with a neighbour did.
 */
export interface Changed {
  /** The first column that changed, counted within the chunk. */
  readonly x: number[];
  /** The first row that changed, counted within the chunk. */
  readonly y: number[];
  /** How many columns the rectangle spans. */
  readonly columns: number[];
  /** How many rows the rectangle spans. */
  readonly rows: number[];
}

/** Empty stores, for one world's `Changed`. */
export const createChanged = (): Changed => ({ x: [], y: [], columns: [], rows: [] });
