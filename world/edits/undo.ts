/** Taking edits back, and asking what they moved. */
import { arrayOf, count, objectWith } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import { MASKS } from "../../simulation/storage/layers.ts";
import { submit, type Timing } from "../changes.ts";
import { chunksOf, loadedIn } from "../chunks/chunks.ts";
import { type ErosionHandle, liveOf } from "../handle.ts";
import type { ChangeKind, Live } from "../live.ts";
import { latticeOf } from "../placement.ts";
import { claimsOf } from "./claims.ts";
import type { MadeEdit, Material } from "./edit.ts";
import { historyOf, mostBytesOf, setDeed, showPainted } from "./history.ts";
import { isPastGround, stopWaiting, waitToTakeBack } from "./pending.ts";
import { takeBack } from "./take_back.ts";
import { joined, type Trace } from "./traces.ts";

/** What names an edit that was made. */
export type Named = Pick<MadeEdit, "id" | "atTick">;

const NAMED = objectWith({ id: count, atTick: count });

function* undo(live: Live, id: number): Work {
  const deed = historyOf(live).deeds.get(id);
  if (!deed?.traces) return;
  setDeed(live, { ...deed, traces: null });
  stopWaiting(live, id);
  const loaded: Trace[] = [];
  for (const trace of deed.traces) {
    if (isPastGround(live, trace)) yield* waitToTakeBack(live, trace);
    else loaded.push(trace);
  }
  if (loaded.length === 0) return;
  // As one, so that it makes no difference how the ground is cut into chunks.
  const whole = yield* joined(loaded);
  yield* takeBack(live.sim, whole);
  if (MASKS.some((name) => whole.added[name])) showPainted(live, loadedIn(chunksOf(live), whole), whole);
}

/** The undoing of some edits, the last first. */
export const UNDO: ChangeKind<"undo", Named[], void> = {
  name: "undo",
  check: (_, edits) => arrayOf(NAMED)("edits", edits),
  after: (_, edits) => edits.reduce((last, { atTick }) => Math.max(last, atTick), 0),
  preview(live, edits): void {
    for (const { id } of edits) claimsOf(live).undo.add(id);
  },
  *apply(live, edits): Work {
    for (const { id } of [...edits].reverse()) yield* undo(live, id);
    for (const { id } of edits) claimsOf(live).undo.delete(id);
  },
};

function canUndo(live: Live, id: number): boolean {
  const claims = claimsOf(live);
  if (mostBytesOf(live) === 0 || claims.undo.has(id)) return false;
  return claims.edit.has(id) || historyOf(live).undoable.has(id);
}

/**
 * Takes back what `editTerrain` returned, or a stroke of many, and keeps what has happened since. Throws, and undoes
 * nothing, if one of them has been undone already or is further back than `undoBytes` reaches.
 */
export function undoEdit(erosion: ErosionHandle, edits: Named | readonly Named[], timing?: Timing): void {
  const live = liveOf(erosion);
  const all = [edits].flat();
  arrayOf(NAMED)("edits", all);
  const lost = all.find(({ id }) => !canUndo(live, id));
  if (lost) {
    throw new RangeError(
      `the edit of tick ${lost.atTick} cannot be undone: it has been already, or is of another world, or is past ` +
        `the history's undoBytes of ${mostBytesOf(live)}`,
    );
  }
  submit(live, UNDO, { data: all.map(({ id, atTick }) => ({ id, atTick })), timing });
}

/**
 * The volume of each material that an edit added, which is negative for what it dug. It is `undefined` until the edit has
 * taken effect, and again once more than a thousand edits have left the history since.
 */
export function movedBy(erosion: ErosionHandle, edit: Named): Record<Material, number> | undefined {
  const live = liveOf(erosion);
  NAMED("edit", edit);
  const { grain, cellSize } = latticeOf(live);
  const moved = claimsOf(live).edit.has(edit.id) ? undefined : historyOf(live).deeds.get(edit.id)?.moved;
  const volume = grain * cellSize * cellSize;
  return moved && { sand: moved.sand * volume, soil: moved.soil * volume, rock: moved.rock * volume };
}
