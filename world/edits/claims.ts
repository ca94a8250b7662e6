/** The ids of the edits that wait in the queue to be made or undone. It follows from the queue, and spares a search of it. */
import { waitingChanges } from "../changes.ts";
import { type Feature, type Live, stateOf } from "../live.ts";

/** The ids, by the kind of change. */
export interface Claims extends Readonly<Record<"edit" | "undo", Set<number>>> {
  /** For each edit that was made more than once for `tick`, by its first id: the last id that it was given. */
  readonly twins: Map<number, number>;
  tick: number;
}

const CLAIMS: Feature<Claims> = {
  create(live): Claims {
    const claims = { edit: new Set<number>(), undo: new Set<number>(), twins: new Map(), tick: 0 };
    for (const { kind, data, shown } of waitingChanges(live)) {
      if (kind.name === "edit") claims.edit.add((shown as { id: number }).id);
      if (kind.name === "undo") { for (const { id } of data as { id: number }[]) claims.undo.add(id); }
    }
    return claims;
  },
};

/** A world's claims. */
export const claimsOf = (live: Live): Claims => stateOf(live, CLAIMS);

/** Call it when the queue is replaced. */
export const dropClaims = (live: Live): void => void live.features.delete(CLAIMS);
