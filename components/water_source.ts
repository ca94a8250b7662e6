/** A spring, a drain or a storm. */
export interface WaterSource {
  readonly kind: ("spring" | "drain" | "storm")[];
  /** In world units. A storm's position follows it as it moves. */
  readonly x: number[];
  readonly y: number[];
  readonly radius: number[];
}

export const createWaterSource = (): WaterSource => ({ kind: [], x: [], y: [], radius: [] });
