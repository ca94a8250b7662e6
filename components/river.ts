/** On a chunk that a river's channel crosses. */
export interface River {
  /** The ids of those river entities. */
  readonly rivers: number[][];
}

export const createRiverComponent = (): River => ({ rivers: [] });
