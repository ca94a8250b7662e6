/**
 * On a chunk in just the frames in which it has something new to draw. The stores give the rectangle of its cells that
 * changed, which is empty if only the edge that its mesh shares with a neighbour did.
 */
export interface Changed {
  readonly x: number[];
  readonly y: number[];
  readonly columns: number[];
  readonly rows: number[];
}

export const createChanged = (): Changed => ({ x: [], y: [], columns: [], rows: [] });
