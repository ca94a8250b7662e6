/** Which part of the world an entity is. Every store is indexed by entity id. */
export interface Chunk {
  /** Counted in chunks from the origin: its first cell is (x, y) * `chunkSize`. */
  readonly x: number[];
  /** Counted in chunks, like `x`. */
  readonly y: number[];
  /** The shape of its arrays: `chunkSize`, or less at the far edges of a terrain. */
  readonly columns: number[];
  /** The rows of its arrays: likewise `chunkSize`, or less. */
  readonly rows: number[];
}

/** Empty stores, for one world's `Chunk`. */
export const createChunk = (): Chunk => ({ x: [], y: [], columns: [], rows: [] });
