/** Which part of the world an entity is. Every store is indexed by entity id. */
export interface Chunk {
  /** Counted in chunks from the origin: its first cell is (x, y) * `chunkSize`. */
  readonly x: number[];
  readonly y: number[];
  /** The shape of its arrays: `chunkSize`, or less at the far edges of a terrain. */
  readonly columns: number[];
  readonly rows: number[];
}

export const createChunk = (): Chunk => ({ x: [], y: [], columns: [], rows: [] });
