/** The components that show the layers of a game's processes. */
import type { Model } from "../processes/model.ts";
import type { Known, LayerOf, Process } from "../processes/process.ts";
import { objectStores } from "./stores.ts";

/** One for each process, by its name. It is on every chunk, and has an array for each layer with the shape of the heights. */
export type ComponentsOf<P extends Process> = {
  readonly [Each in P as Known<Each["name"]>]: { readonly [Name in LayerOf<Each>]: Float32Array[] };
};

/** Empty stores, for one world. */
export const createLayerComponents = (model: Model): Record<string, object> =>
  Object.fromEntries(Object.entries(model.components).map(([name, layers]) => [name, objectStores(name, layers)]));
