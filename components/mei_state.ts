/** A chunk's water, to read. The arrays have the shape of its heights and show the same tick. */
export interface MeiState {
  /** Depth, in height units. */
  readonly water: Float32Array[];
  /** The ground in the water, as the height it would add to the cell. */
  readonly sediment: Float32Array[];
  /** In world units a tick. */
  readonly velocityX: Float32Array[];
  readonly velocityY: Float32Array[];
}

export const createMeiState = (): MeiState => ({ water: [], sediment: [], velocityX: [], velocityY: [] });
