import { textStore } from "./stores.ts";

/** A name of the game's own for a structure, a source or a river: some text or a whole number. */
export type Key = string | number;

/** On a structure, a source or a river that was given a `key`. */
export interface Keyed {
  /** As it was given. bitecs's serializers turn a number into text. */
  readonly key: Key[];
}

/** Empty stores, for one world's `Keyed`. */
export const createKeyed = (): Keyed => ({ key: textStore() });
