/** The game's own names for structures, sources and rivers. Entity ids differ by machine and by load, and keys do not. */
import { type Check, optional, rule, show } from "../base/checks.ts";
import type { Key } from "../components/keyed.ts";
import { type Entity, setComponent } from "./entities.ts";
import { type ErosionHandle, liveOf } from "./handle.ts";
import { type Feature, type Live, stateOf } from "./live.ts";

/** What every structure, source and river may be given. */
export interface KeyOption {
  /** A name of your own to find it by, with `findByKey`: some text or a whole number. It is saved. No two may share one. */
  key?: Key;
}

const KEY = rule("a string or a whole number", (value) => typeof value === "string" || Number.isSafeInteger(value));

/** The rule for the option. */
export const KEY_RULE: Check = optional(KEY);

/** The entities that have each key. A queue that is being loaded may for a moment give one to two. */
const HOLDERS: Feature<Map<Key, Entity[]>> = { create: () => new Map() };

const holderOf = (live: Live, key: Key): Entity | undefined => stateOf(live, HOLDERS).get(key)?.at(-1);

/** Throws unless a key is left out, or is sound and not in use. */
export function checkKeyIsFree(live: Live, key: unknown): void {
  KEY_RULE("key", key);
  const holder = holderOf(live, key as Key);
  if (holder) throw new RangeError(`the key ${show(key)} is in use, by entity ${holder.eid}`);
}

/** Gives a new entity its key, if it has one. */
export function giveKey(live: Live, entity: Entity, key?: Key): void {
  if (key === undefined) return;
  const holders = stateOf(live, HOLDERS);
  holders.set(key, [...holders.get(key) ?? [], entity]);
  setComponent(live.entities, entity, ["Keyed", () => ({ key })]);
}

/** Frees the key of an entity that is being retired. */
export function takeKey(live: Live, entity: Entity): void {
  const key = entity.shown.Keyed?.().key;
  if (key === undefined) return;
  const holders = stateOf(live, HOLDERS);
  const others = holders.get(key)!.filter((other) => other !== entity);
  if (others.length > 0) holders.set(key, others);
  else holders.delete(key);
}

/** Throws if an update names a key, which is for life. */
export function checkKeepsKey(changed: KeyOption): void {
  if (changed.key !== undefined) throw new RangeError(`key cannot change, but is given as ${show(changed.key)}`);
}

/** The id of the structure, source or river that was given a key, or `undefined` if there is none. */
export function findByKey(erosion: ErosionHandle, key: Key): number | undefined {
  const live = liveOf(erosion);
  KEY("key", key);
  return holderOf(live, key)?.eid;
}
