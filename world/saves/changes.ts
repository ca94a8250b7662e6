/** The table of changes, and the queue in a save. Only loading needs the table, so only that bundles every feature. */
import { arrayOf, count, objectWith, oneOf } from "../../base/checks.ts";
import { SET_AREA } from "../area/active_area.ts";
import { enqueue, waitingChanges } from "../changes.ts";
import { addSavedChunk } from "../chunks/add.ts";
import { REMOVE_CHUNK } from "../chunks/lifecycle.ts";
import { EDIT } from "../edits/edit_terrain.ts";
import { FORGET_EDITS } from "../edits/pending.ts";
import type { ChangeKind, ChangeName } from "../live.ts";
import { SET_OPTIONS } from "../options/set_options.ts";
import { ADD_RIVER, REMOVE_RIVER } from "../rivers/changes.ts";
import type { SavePart } from "../save_part.ts";
import { UNDO } from "../edits/undo.ts";
import { PLACE_SENSOR } from "../sensors/sensors.ts";
import { BUILD, DEMOLISH } from "../structures/structures.ts";
import { ADD_SOURCE, REMOVE_SOURCE, UPDATE_SOURCE } from "../sources/sources.ts";
import { MOVE_VIEWERS, STREAM_CHUNK } from "../streaming/changes.ts";
import { RESTORE_CHUNK, STORE_CHUNK } from "../streaming/store_chunk.ts";

/** Every kind of change, by name. */
export const CHANGES: { readonly [Name in ChangeName]: ChangeKind<Name> } = {
  options: SET_OPTIONS,
  area: SET_AREA,
  addChunk: addSavedChunk(),
  removeChunk: REMOVE_CHUNK,
  storeChunk: STORE_CHUNK,
  restoreChunk: RESTORE_CHUNK,
  viewers: MOVE_VIEWERS,
  stream: STREAM_CHUNK,
  edit: EDIT,
  undo: UNDO,
  forgetEdits: FORGET_EDITS,
  build: BUILD,
  demolish: DEMOLISH,
  sensor: PLACE_SENSOR,
  updateSource: UPDATE_SOURCE,
  addRiver: ADD_RIVER,
  removeRiver: REMOVE_RIVER,
  addSource: ADD_SOURCE,
  removeSource: REMOVE_SOURCE,
};

/** A change that waits for its tick, as a save holds it. */
export interface SavedChange {
  readonly tick: number;
  readonly kind: ChangeName;
  readonly data: unknown;
}

/** The changes that wait for later ticks. Loading makes each again, through the same checks as a call. */
export const QUEUE_PART: SavePart<SavedChange[]> = {
  save: (live) => waitingChanges(live).map(({ tick, kind, data }) => ({ tick, kind: kind.name, data })),
  load(live, saved, reader): void {
    arrayOf(objectWith({ tick: count, kind: oneOf(Object.keys(CHANGES)) }))("queue", saved);
    for (const [i, { tick, kind, data }] of saved.entries()) {
      enqueue(live, CHANGES[kind], { data: reader.unpacked(`queue[${i}].data`, data), timing: { atTick: tick } });
    }
  },
};
