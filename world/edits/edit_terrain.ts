/** Edits as changes to a world. */
import { checkOptions, flag, objectWith } from "../../base/checks.ts";
import type { Work } from "../../base/work.ts";
import type { LayerOf, Process } from "../../processes/process.ts";
import { prepareExtras } from "../../simulation/simulation.ts";
import { submit, type Timing, TIMING_RULES } from "../changes.ts";
import { chunksOf, loadedIn } from "../chunks/chunks.ts";
import { liveOf, type Running } from "../handle.ts";
import type { ChangeKind, Live } from "../live.ts";
import { checkCellSize } from "../placement.ts";
import { extrasFor } from "./apply.ts";
import { claimsOf } from "./claims.ts";
import { canvasOf, checkEdit, copyOf, type Edit, idOf, type MadeEdit, valuesOf } from "./edit.ts";
import { applyAndRecord, beginDeed, historyOf } from "./history.ts";
import { isPastGround, pendingOf, wait } from "./pending.ts";
import { endPreview, type Preview, startPreview } from "./preview.ts";
import { strokeOf } from "./stroke.ts";

/** When an edit takes effect, and whether it shows before then. */
export interface EditOptions extends Timing {
  /** Whether the chunks' arrays show it at once. That is the default for an edit that names no tick. */
  preview?: boolean;
}

/** Gives an edit its id. Identical edits of one tick count up from the first one's. */
function claimEdit(live: Live, edit: Edit, tick: number): number {
  const claims = claimsOf(live);
  if (claims.tick !== tick) claims.twins.clear();
  claims.tick = tick;
  const first = idOf(edit, tick);
  let id = claims.twins.get(first) ?? first;
  while (claims.edit.has(id) || historyOf(live).deeds.has(id)) id++;
  if (id !== first) claims.twins.set(first, id);
  claims.edit.add(id);
  return id;
}

/** An edit. */
export const EDIT: ChangeKind<"edit", { edit: Edit; preview: boolean }, { id: number; preview?: Preview }> = {
  name: "edit",
  check(live, data): void {
    objectWith({ preview: flag })("edit", data);
    checkCellSize(live);
    checkEdit(data.edit, canvasOf(live));
    prepareExtras(live.sim, extrasFor(strokeOf(data.edit, canvasOf(live))));
  },
  preview(live, { edit, preview }, tick) {
    const stroke = strokeOf(edit, canvasOf(live));
    // How deep a spade gets is not known until it meets the rock.
    const isLimited = edit.kind === "lower" && (edit.material ?? "rock") !== "rock";
    const isVisible = stroke.target === "bed" && !isLimited || live.sim.views.includes(stroke.target);
    const id = claimEdit(live, edit, tick);
    pendingOf(live);
    return { id, preview: preview && isVisible ? startPreview(live, edit, stroke) : undefined };
  },
  *apply(live, { edit }, { id, preview }): Work {
    const stroke = strokeOf(edit, canvasOf(live));
    beginDeed(live, id, edit.kind === "set" && isPastGround(live, stroke.rect) ? valuesOf(edit).length : 0);
    yield* applyAndRecord(live, id, stroke, loadedIn(chunksOf(live), stroke.rect));
    yield* wait(live, stroke.rect, { id, edit });
    claimsOf(live).edit.delete(id);
    if (preview) endPreview(live, preview);
  },
};

/**
 * Changes the ground, the water, a mask or a layer of some process. What reaches past the loaded ground is there when the rest loads. Returns the
 * edit with its tick and an id, as plain data to send, replay or undo.
 */
export function editTerrain<P extends Process = never>(
  erosion: Running<P>,
  change: Edit<LayerOf<P>>,
  options: EditOptions = {},
): MadeEdit<LayerOf<P>> {
  const edit = change as Edit;
  const live = liveOf(erosion);
  checkCellSize(live);
  checkEdit(edit, canvasOf(live));
  const given = checkOptions(options, { ...TIMING_RULES, preview: flag });
  const { atTick = edit.atTick, preview = atTick === undefined } = given;
  const { tick, shown } = submit(live, EDIT, { data: { edit: copyOf(edit), preview }, timing: { atTick } });
  return { ...copyOf(edit), atTick: tick, id: shown.id };
}
