import { type MaskName, MASKS } from "../simulation/storage/layers.ts";
import { objectStores } from "./stores.ts";

/** A chunk's masks, to read. Each has the shape of its heights, and is `undefined` until the world first uses that mask. */
export type Masks = { readonly [Name in MaskName]: (Float32Array | undefined)[] };

/** Empty stores, for one world's `Masks`. */
export const createMasks = (): Masks => objectStores("Masks", MASKS);
